//! The view of `bless`.

use super::diff;
use super::paint::{self, BAD, BOLD, DIM, GOOD, PLAIN, WARN, paint};
use super::window::wrap;
use crate::event::{BlessEvent, BlessTotals, Blessing};
use crate::model::Test;
use crate::text::{counted, excerpt};

const STDERR_LINES: usize = 5;
const STDERR_WIDTH: usize = 120;
const EVIDENCE_INDENT: &str = "          ";

pub fn text(event: BlessEvent, window: usize) -> String {
    match event {
        BlessEvent::ProblemDone {
            problem,
            tests,
            blessings,
        } => {
            let mut text = paint::line(BOLD, &problem.name);
            for (test, own) in tests.iter().zip(blessings) {
                for blessing in own {
                    text += &wrap(&headline(test, blessing), window);
                    for line in evidence(blessing) {
                        text += &format!("{EVIDENCE_INDENT}{line}\n");
                    }
                }
            }
            text
        }
        BlessEvent::Ended { totals, overwrites } => wrap(&summary(totals, overwrites), window),
    }
}

fn summary(totals: BlessTotals, overwrites: bool) -> String {
    let written = counted(totals.written, "answer");
    let mut text = format!("{written} written, {} changed", totals.changed);
    if totals.failed > 0 {
        text += &paint(BAD, format!(", {} failed", totals.failed));
    }

    text += &format!(", {} kept", totals.kept);
    if totals.kept > 0 && !overwrites {
        text += &paint(DIM, "; --overwrite also replaces existing answers");
    }
    text + "\n"
}

fn headline(test: &Test, blessing: &Blessing) -> String {
    let name = &test.name;
    let line = |style, label: &str, text: String| {
        let label = paint(style, format!("{label:7}"));
        format!("  {label} {}", paint::line(PLAIN, text))
    };

    match blessing {
        Blessing::Unchanged | Blessing::Interrupted => String::new(),
        Blessing::Written(path) => line(GOOD, "wrote", path.display().to_string()),
        Blessing::Changed {
            path, line: first, ..
        } => line(
            WARN,
            "changed",
            format!("{}, from line {first}", path.display()),
        ),
        Blessing::NewExitCode { code, .. } => line(
            WARN,
            "note",
            format!("test {name} now expects exit code {code}"),
        ),
        Blessing::Refused { code, remedy, .. } => {
            let text = format!("test {name}: exit code {code}; if that is right, {remedy}");
            line(BAD, "failed", text)
        }
        Blessing::Failed { verdict, message } => {
            let text = format!("test {name}: {}, {message}", verdict.meaning());
            line(BAD, "failed", text)
        }
    }
}

fn evidence(blessing: &Blessing) -> Vec<String> {
    match blessing {
        Blessing::Changed {
            difference: Some(difference),
            ..
        } => diff::lines(difference),
        Blessing::NewExitCode { stderr, .. } | Blessing::Refused { stderr, .. } => {
            let start = excerpt(stderr, STDERR_LINES, 0, STDERR_WIDTH);
            start.lines().map(|line| paint(PLAIN, line)).collect()
        }
        _ => Vec::new(),
    }
}
