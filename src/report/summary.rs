//! A whole run in a few phrases.

use super::changes;
use super::tone::Tone;
use crate::model::{Reason, Run, SolutionResult, Standing, Verdict};
use crate::text::counted;

pub const INTERRUPTED: &str = "interrupted: this run is incomplete";

type Phrase = (Tone, String);

pub fn phrases(run: &Run) -> Vec<Phrase> {
    let mut phrases = match only_solution(run) {
        Some(result) => on_one_solution(result),
        None => on_several_solutions(run),
    };
    phrases.extend(on_tests(run));

    phrases.extend(run.baseline.as_ref().map(changes::conclusion));
    if !run.errors.is_empty() {
        phrases.push((Tone::Bad, counted(run.errors.len(), "error")));
    }
    if !run.complete {
        phrases.push((Tone::Bad, INTERRUPTED.into()));
    }
    phrases
}

/// The result of a run that simply tries one program. Its summary is its verdict, in words.
pub fn only_solution(run: &Run) -> Option<&SolutionResult> {
    match &run.results[..] {
        [result] if is_simply_tried(result) => Some(result),
        _ => None,
    }
}

/// Whether it is neither a person's work nor a solution that is said to get a certain result.
fn is_simply_tried(result: &SolutionResult) -> bool {
    result.contestant.is_none() && !result.has_stated_expectation()
}

fn on_one_solution(result: &SolutionResult) -> Vec<Phrase> {
    let verdict = result.verdict();
    let mut phrases = vec![match verdict {
        Verdict::Skip if is_unchecked(result) => (Tone::Doubtful, "no verdict".into()),
        Verdict::Skip => (Tone::Doubtful, verdict.meaning().into()),
        Verdict::Ac if result.unchecked() > 0 => {
            let tests = counted(result.count(Verdict::Ac), "test");
            (Tone::Plain, format!("{tests} passed"))
        }
        Verdict::Ac => (Tone::Good, verdict.meaning().into()),
        _ if fails_only_as_known(result) => (Tone::Good, "no new failures".into()),
        _ => (Tone::Bad, verdict.meaning().into()),
    }];

    if verdict != Verdict::Je && result.has_judge_error() {
        phrases.push((Tone::Bad, Verdict::Je.meaning().into()));
    }
    phrases
}

fn on_several_solutions(run: &Run) -> Vec<Phrase> {
    let handed_in = run.results.iter().filter(|it| !it.is_missing()).count();
    let people = run.people().len();
    let mut phrases = Vec::new();
    if people == 0 {
        phrases.push((Tone::Plain, counted(handed_in, "solution")));
    } else {
        let noun = run.class.unwrap_or_default().person_noun();
        phrases.push((Tone::Plain, counted(people, noun)));
        phrases.push((Tone::Plain, counted(handed_in, "submission")));
    }

    let mut count = |tone, what: &str, applies: fn(&SolutionResult) -> bool| {
        let count = run.results.iter().filter(|result| applies(result)).count();
        if count > 0 {
            phrases.push((tone, format!("{count} {what}")));
        }
    };
    count(Tone::Good, "accepted", |it| {
        !it.has_stated_expectation() && it.verdict() == Verdict::Ac && it.unchecked() == 0
    });
    count(Tone::Plain, "passed the checked tests", |it| {
        !it.has_stated_expectation() && it.verdict() == Verdict::Ac && it.unchecked() > 0
    });
    count(Tone::Good, "with no new failures", |it| {
        is_simply_tried(it) && fails_only_as_known(it)
    });
    count(Tone::Bad, "failed", |it| {
        let has_failed = it.verdict().is_failure() && it.verdict() != Verdict::Je;
        is_simply_tried(it) && has_failed && !fails_only_as_known(it)
    });
    count(Tone::Good, "as expected", |it| {
        it.has_stated_expectation() && it.as_expected == Some(true)
    });
    count(Tone::Bad, "not as expected", |it| {
        it.has_stated_expectation() && it.as_expected == Some(false)
    });

    count(Tone::Plain, "missing", SolutionResult::is_missing);
    count(Tone::Bad, "with a judge error", |it| it.has_judge_error());
    count(Tone::Doubtful, "not judged", |it| {
        let is_open = matches!(it.standing, Standing::NotJudged(_)) && it.given_points().is_none();
        is_open && !is_unchecked(it)
    });
    count(Tone::Doubtful, "with no verdict", is_unchecked);

    count(Tone::Plain, "overridden", |it| it.given_points().is_some());
    count(Tone::Plain, "adjusted", |it| it.adjustment().is_some());
    phrases
}

/// The tests that the verdicts do not vouch for.
fn on_tests(run: &Run) -> Vec<Phrase> {
    let mut phrases = Vec::new();
    let unchecked = run.results.iter().map(SolutionResult::unchecked).sum();
    if unchecked > 0 {
        phrases.push((Tone::Doubtful, counted(unchecked, "unchecked test")));
    }

    let known_failures = run.results.iter().map(SolutionResult::known_failures).sum();
    if known_failures > 0 {
        phrases.push((Tone::Doubtful, counted(known_failures, "known failure")));
    }

    phrases.extend(on_left_out_tests(run));
    phrases
}

pub fn on_left_out_tests(run: &Run) -> Option<Phrase> {
    let left_out = run.problems.iter().filter_map(|it| it.tests_left_out).sum();
    if left_out == 0 {
        return None;
    }

    let tests = counted(left_out, "test");
    Some((Tone::Plain, format!("{tests} left out by --test")))
}

fn is_unchecked(result: &SolutionResult) -> bool {
    result.standing == Standing::NotJudged(Reason::Unchecked) && result.contestant.is_none()
}

fn fails_only_as_known(result: &SolutionResult) -> bool {
    result.verdict().is_failure()
        && result.known_failures() > 0
        && result.failures().next().is_none()
}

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
