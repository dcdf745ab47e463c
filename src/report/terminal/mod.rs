//! The report on a terminal: a line for each solution, and the detail of what went wrong.

mod board;
mod diff;
mod failure;
pub mod paint;

use unicode_width::UnicodeWidthStr;

use super::figures;
use crate::model::{Isolation, ProblemSummary, Run, SolutionResult, Verdict};
use crate::text::{counted, visible};
use paint::{BAD, BOLD, DIM, GOOD, WARN, paint};

const WIDEST_NAME: usize = 44;
/// Beyond this many, failures get their line only.
const MOST_DETAILS: usize = 10;

/// Writes a run a solution at a time, so that it can be shown while judging goes on.
pub struct Terminal {
    name_width: usize,
    problem: Option<String>,
    details_shown: usize,
    /// Show a failure in detail even if it was expected.
    explain_all: bool,
}

impl Terminal {
    pub fn new<'a>(names: impl Iterator<Item = &'a str>, explain_all: bool) -> Self {
        let name_width = names.map(|name| visible(name).width()).max().unwrap_or(0).min(WIDEST_NAME);
        Self { name_width, problem: None, details_shown: 0, explain_all }
    }

    pub fn solution(&mut self, problem: &ProblemSummary, result: &SolutionResult) -> String {
        let mut text = String::new();
        if self.problem.as_ref() != Some(&problem.name) {
            let gap = if self.problem.replace(problem.name.clone()).is_some() { "\n" } else { "" };
            text += &format!("{gap}{}  {}\n", paint(BOLD, &problem.name), paint(DIM, figures::conditions(problem)));
        }
        text += &self.line(result);
        let is_news = self.explain_all || result.as_expected != Some(true) || result.has_judge_error();
        if is_news && self.details_shown < MOST_DETAILS {
            let detail = failure::detail(result);
            self.details_shown += usize::from(!detail.is_empty());
            text += &detail;
        }
        text
    }

    fn line(&self, result: &SolutionResult) -> String {
        let (total, not_run) = (result.tests.len(), result.count(Verdict::Skip));
        let mut line =
            format!("  {} {}", paint::verdict(result.verdict, 4), paint::padded(&result.solution, self.name_width));
        if not_run < total {
            let passed = format!("{}/{total}", result.count(Verdict::Ac));
            let (time, memory) = (figures::time(result.worst_cpu_ms()), figures::memory(result.worst_memory_kib()));
            line += &format!("  {passed:>width$}  {time:>7}  {memory:>9}", width = 2 * total.to_string().len() + 1);
        }
        let mut notes = Vec::new();
        match (result.as_expected, &result.expected) {
            (Some(true), _) if result.verdict != Verdict::Ac => notes.push(paint(DIM, "as expected")),
            (Some(false), Some(expected)) => notes.push(paint(BAD, format!("expected {expected}"))),
            _ => {}
        }
        if result.verdict == Verdict::Skip {
            notes.extend(result.message.iter().map(|reason| paint(DIM, reason)));
        } else if result.verdict == Verdict::Ac && not_run > 0 {
            notes.push(paint(WARN, format!("{not_run} not run")));
        }
        if result.tests.iter().any(|test| test.near_limit) {
            notes.push(paint(WARN, "near the time limit"));
        }
        format!("{line}  {}", notes.join(", ")).trim_end().to_owned() + "\n"
    }
}

pub fn summary(run: &Run) -> String {
    let count = |has: &dyn Fn(&SolutionResult) -> bool| run.results.iter().filter(|result| has(result)).count();
    let tests_run = run.results.iter().map(|result| result.tests.len() - result.count(Verdict::Skip)).sum();
    let parts = [
        (GOOD, count(&|result| result.as_expected == Some(true)), "as expected"),
        (BAD, run.unexpected().count(), "not as expected"),
        (BAD, count(&SolutionResult::has_judge_error), "with a judge error"),
        (WARN, count(&|result| result.verdict == Verdict::Skip), "not judged"),
    ];
    let parts = parts
        .iter()
        .filter(|(_, count, _)| *count > 0)
        .map(|&(style, count, what)| paint(style, format!("{count} {what}")));
    let mut parts: Vec<_> = [counted(run.results.len(), "solution")].into_iter().chain(parts).collect();
    if !run.errors.is_empty() {
        parts.push(paint(BAD, counted(run.errors.len(), "error")));
    }
    if !run.complete {
        parts.push(paint(BAD, "interrupted: this run is incomplete"));
    }
    let sandbox = paint(if run.sandbox == Isolation::Off { WARN } else { DIM }, format!("sandbox: {}", run.sandbox));
    let effort = paint(DIM, format!("{} in {:.2} s,", counted(tests_run, "test"), run.duration_ms / 1000.0));
    format!("\n{}  {effort} {sandbox}\n", parts.join(", "))
}
