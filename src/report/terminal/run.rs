//! The view of a run while it is judged: a line for each solution, and the detail of what went
//! wrong.

use super::failure::{self, INDENT};
use super::paint::{self, BAD, BOLD, DIM, WARN, paint};
use super::window::{columns, wrap, wrap_line};
use crate::class::grading::cells;
use crate::model::{ProblemSummary, Run, SolutionResult, Verdict, rounded};
use crate::report::{figures, remarks};
use crate::text::counted;

const MAX_NAME_WIDTH: usize = 44;
/// How many failures are shown in detail. The rest get their line only.
const MAX_DETAILS: usize = 10;

/// The text of a run, a solution at a time, so that it can be shown while judging goes on.
#[derive(Default)]
pub struct SolutionLines {
    name_width: usize,
    problem: Option<String>,
    /// The problem's choice of PyPy has been pointed out.
    has_named_toolchain: bool,
    /// How many solutions so far had a failure to explain.
    failures: usize,
    /// Show a failure in detail even if it was expected.
    explain_all: bool,
    pub has_shown_streams: bool,
}

impl SolutionLines {
    pub fn new<'a>(names: impl Iterator<Item = &'a str>, explain_all: bool) -> Self {
        Self {
            name_width: paint::widest(names).min(MAX_NAME_WIDTH),
            explain_all,
            ..Self::default()
        }
    }

    pub fn solution(
        &mut self,
        problem: &ProblemSummary,
        result: &SolutionResult,
        window: usize,
    ) -> String {
        let mut text = wrap(&self.heading(problem, result), window);
        text += &self.line(problem, result, window);
        text += &failure::warnings(result, window);
        text + &self.detail(result, window)
    }

    /// What has not yet been said about the problem.
    fn heading(&mut self, problem: &ProblemSummary, result: &SolutionResult) -> String {
        let mut text = String::new();
        if self.problem.as_ref() != Some(&problem.name) {
            if self.problem.is_some() {
                text += "\n";
            }
            text += &paint::heading(&problem.name, figures::conditions(problem));
            self.problem = Some(problem.name.clone());
            self.has_named_toolchain = false;
        }

        if result.prefers_pypy
            && !self.has_named_toolchain
            && let Some(toolchain) = &result.toolchain
        {
            let note = format!("  this problem prefers PyPy; Python runs on {toolchain}");
            text += &paint::line(DIM, note);
            self.has_named_toolchain = true;
        }
        text
    }

    /// The solution's line. Notes that do not fit go below it.
    fn line(&self, problem: &ProblemSummary, result: &SolutionResult, window: usize) -> String {
        let start = format!(
            "  {} {}{}",
            paint::verdict(result.verdict(), 4),
            paint::padded(&result.solution, self.name_width),
            measurements(problem, result)
        );

        let notes = [
            notes_on_the_result(problem, result),
            notes_on_the_tests(problem, result),
            notes_on_the_judging(result),
        ];
        let notes = notes.concat().join(", ");
        if notes.is_empty() {
            return format!("{}\n", start.trim_end());
        }

        let line = format!("{start}  {notes}");
        if columns(&line) <= window {
            return line + "\n";
        }
        let below = wrap_line(&format!("{INDENT}{notes}"), INDENT.len(), window);
        format!("{}\n{}\n", start.trim_end(), below.join("\n"))
    }

    fn detail(&mut self, result: &SolutionResult, window: usize) -> String {
        // A class's failures are for the report and the feedback: here they would bury the
        // standings.
        let is_news =
            result.contestant.is_none() && (self.explain_all || result.as_expected != Some(true));
        if !is_news && !result.has_judge_error() {
            return String::new();
        }

        let detail = failure::detail(result, self.has_shown_streams, window);
        if detail.is_empty() {
            return detail;
        }

        self.failures += 1;
        if self.failures <= MAX_DETAILS {
            detail
        } else if self.failures == MAX_DETAILS + 1 {
            let note =
                format!("only {MAX_DETAILS} failures are explained here; -r FILE.html has all");
            paint::line(DIM, format!("{INDENT}{note}"))
        } else {
            String::new()
        }
    }
}

/// The tests that it passed, its longest time and its most memory, if it ran.
fn measurements(problem: &ProblemSummary, result: &SolutionResult) -> String {
    if result.tests_run() == 0 {
        return String::new();
    }

    let chosen = chosen_tests(problem, result);
    let passed = match chosen - result.unchecked() {
        0 => "-".into(),
        checked => format!("{}/{checked}", result.count(Verdict::Ac)),
    };
    let width = format!("{chosen}/{chosen}").len();
    let time = figures::time(result.worst_cpu_ms());
    let memory = figures::memory(result.worst_memory_kib());
    format!("  {passed:>width$}  {time:>7}  {memory:>9}")
}

/// The number of tests, without those that `--test` left out.
fn chosen_tests(problem: &ProblemSummary, result: &SolutionResult) -> usize {
    let left_out = problem.tests_left_out.unwrap_or(0);
    let chosen = result.tests.len().saturating_sub(left_out);
    chosen.max(result.tests_run())
}

fn notes_on_the_result(problem: &ProblemSummary, result: &SolutionResult) -> Vec<String> {
    let mut notes = Vec::new();
    let partial = result.tests.iter().filter(|it| it.partial_credit).count();
    if let Some(score) = result.score {
        let mut text = format!("score {}", rounded(score));
        if let Some(most) = problem.max_score {
            text += &format!("/{}", rounded(most));
        }
        if problem.lower_is_better && result.verdict() != Verdict::Ac {
            text += " without its failed tests";
        }
        notes.push(paint(BOLD, text));
    } else if partial > 0 {
        // Without a total, as with `--test`, nothing else would show it.
        let tests = counted(partial, "test");
        notes.push(paint(WARN, format!("partial credit on {tests}")));
    }

    if result.has_stated_expectation() {
        match (result.as_expected, &result.expected) {
            (Some(true), _) if result.verdict() != Verdict::Ac => {
                notes.push(paint(DIM, "as expected"));
            }
            (Some(false), Some(expected)) => notes.push(paint(BAD, format!("expected {expected}"))),
            _ => {}
        }
    }
    if result.known_failures() > 0 {
        let known = counted(result.known_failures(), "known failure");
        notes.push(paint(DIM, known));
    }
    notes
}

/// Why it has no verdict, or else the tests that its verdict does not cover.
fn notes_on_the_tests(problem: &ProblemSummary, result: &SolutionResult) -> Vec<String> {
    let mut notes = Vec::new();
    if result.verdict() == Verdict::Skip {
        let reason = result.message.as_deref().and_then(|it| it.lines().next());
        notes.extend(reason.map(|reason| paint(DIM, reason)));
        return notes;
    }

    let not_run = chosen_tests(problem, result) - result.tests_run();
    if not_run > 0 && result.tests_run() > 0 {
        let style = if result.verdict() == Verdict::Ac {
            WARN
        } else {
            DIM
        };
        let tests = counted(not_run, "test");
        notes.push(paint(style, format!("{tests} not run")));
    }
    if result.unchecked() > 0 {
        let tests = counted(result.unchecked(), "unchecked test");
        let note = format!("not counting {tests} without an answer");
        notes.push(paint(WARN, note));
    }
    notes
}

fn notes_on_the_judging(result: &SolutionResult) -> Vec<String> {
    let mut notes = Vec::new();
    if result.tests.iter().any(|test| test.near_limit) {
        notes.push(paint(WARN, "near the time limit"));
    }
    for remark in remarks::on_work(result) {
        notes.push(paint(DIM, remark));
    }
    if result.reused() > 0 {
        notes.push(paint(DIM, counted(result.reused(), "reused result")));
    }
    match result.hosts()[..] {
        [] => {}
        [host] => notes.push(paint(DIM, format!("on {host}"))),
        ref several => notes.push(paint(DIM, format!("on {} hosts", several.len()))),
    }
    notes
}

/// What was shown while the run was judged.
pub fn solutions(run: &Run, window: usize) -> String {
    let handed_in = || cells(run).filter(|cell| !cell.result.is_missing());
    let names = handed_in().map(|cell| cell.result.solution.as_str());

    let mut lines = SolutionLines::new(names, false);
    handed_in()
        .map(|cell| lines.solution(cell.problem, cell.result, window))
        .collect()
}
