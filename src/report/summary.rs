//! A whole run in a few phrases.

use super::changes;
use super::tone::Tone;
use crate::model::{Reason, Run, SolutionResult, Standing, Verdict};
use crate::text::counted;

pub fn phrases(run: &Run) -> Vec<(Tone, String)> {
    let count = |has: &dyn Fn(&SolutionResult) -> bool| {
        run.results.iter().filter(|result| has(result)).count()
    };
    let handed_in = count(&|result| !result.is_missing());
    let mut phrases = match run.people().len() {
        0 => vec![(Tone::Plain, counted(handed_in, "solution"))],
        size => vec![
            (Tone::Plain, counted(size, "contestant")),
            (Tone::Plain, counted(handed_in, "submission")),
        ],
    };

    let is_unchecked = |result: &SolutionResult| {
        result.standing == Standing::NotJudged(Reason::Unchecked) && result.contestant.is_none()
    };
    let counts = [
        (
            Tone::Good,
            count(&|result| result.contestant.is_some() && result.verdict() == Verdict::Ac),
            "accepted",
        ),
        (
            Tone::Good,
            count(&|result| result.as_expected == Some(true)),
            "as expected",
        ),
        (Tone::Bad, run.unexpected().count(), "not as expected"),
        (Tone::Plain, count(&|result| result.is_missing()), "missing"),
        (
            Tone::Bad,
            count(&SolutionResult::has_judge_error),
            "with a judge error",
        ),
        (
            Tone::Doubtful,
            count(&|result| {
                matches!(result.standing, Standing::NotJudged(_))
                    && !is_unchecked(result)
                    && result.given_points().is_none()
            }),
            "not judged",
        ),
        (Tone::Doubtful, count(&is_unchecked), "unchecked"),
        (
            Tone::Plain,
            count(&|result| result.given_points().is_some()),
            "overridden",
        ),
        (
            Tone::Plain,
            count(&|result| result.adjustment().is_some()),
            "adjusted",
        ),
    ];
    for (tone, count, what) in counts {
        if count > 0 {
            phrases.push((tone, format!("{count} {what}")));
        }
    }

    let known_failures = run.results.iter().map(SolutionResult::known_failures).sum();
    if known_failures > 0 {
        phrases.push((Tone::Doubtful, counted(known_failures, "known failure")));
    }

    phrases.extend(run.baseline.as_ref().map(changes::conclusion));
    if !run.errors.is_empty() {
        phrases.push((Tone::Bad, counted(run.errors.len(), "error")));
    }
    if !run.complete {
        phrases.push((Tone::Bad, INTERRUPTED.into()));
    }
    phrases
}

pub const INTERRUPTED: &str = "interrupted: this run is incomplete";

/// Such as "12 tests in 0.52 s".
pub fn effort(run: &Run) -> String {
    let tests_run = run.results.iter().map(SolutionResult::tests_run).sum();
    let reused = match run.results.iter().map(SolutionResult::reused).sum() {
        0usize => String::new(),
        count => format!(" ({count} reused)"),
    };
    format!(
        "{}{reused} in {:.2} s",
        counted(tests_run, "test"),
        run.duration_ms / 1000.0
    )
}
