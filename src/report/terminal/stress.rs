//! The view of `stress`.

use super::failure::evidence;
use super::paint::{self, BAD, BOLD, DIM, GOOD, PLAIN, WARN, paint};
use super::window::wrap;
use crate::event::{InputSource, StressEvent};
use crate::model::TestResult;
use crate::text::{counted, excerpt, visible};

const SHOWN_LINES: usize = 40;
const SHOWN_WIDTH: usize = 200;
const INDENT: &str = "  ";

pub fn text(event: StressEvent, window: usize) -> String {
    let sentences = match event {
        StressEvent::UnusableInput(input) => return block("input:", input),
        StressEvent::OriginalInput(input) => return block("original input:", input),
        StressEvent::SmallestInput {
            input,
            result,
            was_shrunk,
        } => return smallest_input(input, was_shrunk) + &failure(result, window),

        StressEvent::Started {
            problem,
            solution,
            reference,
            isolation,
        } => {
            let against = match reference {
                Some(reference) => format!("against {reference}"),
                None => "without a reference".into(),
            };
            paint::heading(
                problem,
                format!("{solution} {against}, sandbox: {isolation}"),
            )
        }
        StressEvent::NoFailure {
            first_seed,
            runs,
            distinct_inputs,
            has_checked_output,
        } => {
            let last_seed = first_seed.wrapping_add(runs as u64 - 1);
            let inputs = counted(distinct_inputs, "different input");
            let runs = counted(runs, "run");
            let extent = format!("{runs}: seeds {first_seed} to {last_seed}, {inputs}");
            no_failure(&extent, has_checked_output)
        }
        StressEvent::Failed {
            origin,
            verdict,
            input,
        } => {
            let origin = match origin {
                InputSource::Seed(seed) => format!("seed {seed}"),
                InputSource::Test(name) => format!("test {}", visible(name)),
            };
            let size = counted(input.len(), "byte");
            format!(
                "  {} on {origin}, an input of {size}\n",
                paint::meaning(verdict)
            )
        }
        StressEvent::Ended { origin } => {
            let again = match origin {
                InputSource::Seed(seed) => format!("; --seed {seed} finds it again"),
                InputSource::Test(_) => String::new(),
            };
            format!("\n{}{again}\n", paint(BAD, "found a failing input"))
        }
        StressEvent::Saved { input, has_answer } => {
            let answer = if has_answer {
                " and its answer"
            } else {
                ", which has no answer"
            };
            paint::line(DIM, format!("saved {}{answer}", input.display()))
        }
    };
    wrap(&sentences, window)
}

fn no_failure(extent: &str, has_checked_output: bool) -> String {
    if has_checked_output {
        return format!("{} in {extent}\n", paint(GOOD, "no failure"));
    }

    let outcome = paint(WARN, "no crash or exceeded limit");
    let caveat = "no output was checked; name a solution that you trust with --against FILE";
    format!("{outcome} in {extent}\n{}", paint::line(WARN, caveat))
}

fn smallest_input(input: &[u8], was_shrunk: bool) -> String {
    let title = if was_shrunk {
        format!("shrunk to {}:", counted(input.len(), "byte"))
    } else {
        "input:".into()
    };
    block(&title, if input.is_empty() { b"\n" } else { input })
}

/// An input under a title. It is not indented, so that it can be copied.
fn block(title: &str, input: &[u8]) -> String {
    if input.is_empty() {
        return String::new();
    }

    let mut text = format!("\n{}", paint::line(BOLD, title));
    for line in excerpt(input, SHOWN_LINES, 0, SHOWN_WIDTH).lines() {
        text += &paint::line(PLAIN, line);
    }
    text
}

/// The message and the evidence, without the input that is shown above them.
fn failure(result: &TestResult, window: usize) -> String {
    let mut result = result.clone();
    if let Some(detail) = &mut result.detail {
        detail.input.clear();
    }

    let message = paint(PLAIN, result.message.as_deref().unwrap_or_default());
    let headline = format!("\n{}: {message}\n", paint::meaning(result.verdict));
    let mut text = wrap(&headline, window);
    for line in evidence(&result, window.saturating_sub(INDENT.len())) {
        text += &format!("{INDENT}{line}\n");
    }
    text
}
