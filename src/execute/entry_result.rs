//! From an entry's outcomes to its result.

use std::sync::Arc;

use super::progress::{Built, EntryProgress};
use crate::build::BuildError;
use crate::checker::{Deviation, OutputSummary, find_hedges, result_hashes};
use crate::judge::{Case, DriverDoubt, Outcome, Recording};
use crate::launch::{Executable, Failure};
use crate::model::{
    BuildCause, CheckerScoreRule, Grade, Problem, SCORE_ROUNDING, ScoreError, SolutionResult, Test,
    TestResult, Verdict,
};
use crate::plan::{Entry, Scorer};

/// Runs a package's group scorer with some arguments on the grades of a group's items.
pub type RunScorer<'a> =
    &'a mut dyn FnMut(&Arc<Executable>, &[String], &[Grade]) -> Result<Grade, ScoreError>;

/// An entry's result, with what only the pipeline needs to know of it.
#[derive(Clone)]
pub struct EntryResult {
    pub result: SolutionResult,
    /// What the compiler objected to, if it rejected the solution.
    pub build_causes: Vec<BuildCause>,
    /// How near its numbers were to the answers.
    pub deviation: Deviation,
    /// Its judge errors all come from the package's scores or missing tests.
    pub package_is_at_fault: bool,
    /// It could not import a library on some test.
    pub lacks_library: bool,
    /// The index of each test on which its crash may be the driver's.
    pub driver_doubts: Vec<(usize, DriverDoubt)>,
    /// The index of the first test on which a signal ended it.
    pub first_crash: Option<usize>,
    /// The streams of each test that ran, by its index, if they were recorded.
    pub recordings: Vec<(usize, Arc<Recording>)>,
}

impl EntryResult {
    pub fn new(mut progress: EntryProgress, run_scorer: RunScorer) -> Self {
        let error = match progress.built.take() {
            Some(Ok(built)) => return Self::from_outcomes(&progress, built, run_scorer),
            Some(Err(error)) => error,
            None => BuildError::Cancelled,
        };
        Self::unbuilt(progress.entry, &error)
    }

    /// The result of an entry that has no program to run.
    pub fn unbuilt(entry: &Entry, error: &BuildError) -> Self {
        let verdict = match error {
            BuildError::Rejected(_) => Verdict::Ce,
            BuildError::Unavailable(_) | BuildError::Cancelled => Verdict::Skip,
            BuildError::Fault(_) => Verdict::Je,
        };

        let scorer = Scorer::unjudged(entry, verdict, error.reason().into());
        Self {
            build_causes: error.causes(),
            ..Self::with_result(entry.result(scorer, &[]))
        }
    }

    fn from_outcomes(progress: &EntryProgress, built: Built, run_scorer: RunScorer) -> Self {
        let entry = progress.entry;
        let problem = entry.problem;
        let mut outcomes: Vec<_> = (0..problem.tests.len())
            .map(|test| progress.outcome(test))
            .collect();
        let rejections = rejected_hedges(problem, &outcomes);
        for (test, rejection) in &rejections {
            outcomes[*test] = Some(rejection);
        }

        let results = problem
            .tests
            .iter()
            .zip(&outcomes)
            .map(|(test, outcome)| Some(scored(problem, test, (*outcome)?)));
        let mut results: Vec<_> = results.collect();
        add_result_hashes(problem, &outcomes, &mut results);

        let scorer = Scorer::new(entry, results, &mut |arguments, grades| {
            let executable = built.group_scorer.as_ref();
            let executable = executable.expect("a package that asks for one has one");
            run_scorer(executable, arguments, grades)
        });
        let is_out_of_bounds = scorer.is_out_of_bounds;

        let feedback: Vec<_> = outcomes
            .iter()
            .map(|outcome| outcome.map_or("", |outcome| &outcome.feedback))
            .collect();
        let result = SolutionResult {
            toolchain: built.toolchain,
            warnings: built.warnings,
            ..entry.result(scorer, &feedback)
        };

        let mut judged = Self::with_result(result);
        judged.package_is_at_fault =
            is_fault_of_package(problem, &judged.result, &outcomes, is_out_of_bounds);
        judged.deviation = largest_deviation(progress);
        for (test, outcome) in outcomes.into_iter().enumerate() {
            if let Some(outcome) = outcome
                && judged.result.tests[test].has_run()
            {
                judged.add_outcome(test, outcome);
            }
        }
        judged
    }

    fn with_result(result: SolutionResult) -> Self {
        Self {
            result,
            build_causes: Vec::new(),
            deviation: Deviation::default(),
            package_is_at_fault: false,
            lacks_library: false,
            driver_doubts: Vec::new(),
            first_crash: None,
            recordings: Vec::new(),
        }
    }

    /// Takes over what the pipeline needs of a test that counts.
    fn add_outcome(&mut self, test: usize, outcome: &Outcome) {
        self.lacks_library |= matches!(outcome.failure, Some(Failure::LacksLibrary(_)));
        if outcome.is_killed_by_signal() {
            self.first_crash.get_or_insert(test);
        }
        if let Some(doubt) = outcome.driver_doubt {
            self.driver_doubts.push((test, doubt));
        }
        if let Some(recording) = &outcome.recording {
            self.recordings.push((test, recording.clone()));
        }
    }
}

/// Whether a result's judge errors all come from the package's scores or missing tests.
fn is_fault_of_package(
    problem: &Problem,
    result: &SolutionResult,
    outcomes: &[Option<&Outcome>],
    is_out_of_bounds: bool,
) -> bool {
    let errors: Vec<_> = (0..result.tests.len())
        .filter(|&test| result.tests[test].verdict == Verdict::Je)
        .collect();
    if errors.is_empty() {
        return is_out_of_bounds;
    }

    // A test that passed is a judge error only for its score.
    errors.into_iter().all(|test| {
        problem.tests[test].missing.is_some()
            || outcomes[test].is_some_and(|outcome| outcome.failure.is_none())
    })
}

fn largest_deviation(progress: &EntryProgress) -> Deviation {
    let mut deviation = Deviation::default();
    for outcome in progress.outcomes() {
        deviation.largest = deviation.largest.max(outcome.deviation.largest);
        if deviation.inexact_integer.is_none() {
            deviation.inexact_integer = outcome.deviation.inexact_integer.clone();
        }
    }
    deviation
}

/// The indices of the tests whose outputs `contains` searched, and their summaries.
fn searched<'a>(outcomes: &[Option<&'a Outcome>]) -> (Vec<usize>, Vec<&'a OutputSummary>) {
    let summary = |test: usize| Some((test, outcomes[test]?.summary.as_deref()?));
    (0..outcomes.len()).filter_map(summary).unzip()
}

fn add_result_hashes(
    problem: &Problem,
    outcomes: &[Option<&Outcome>],
    results: &mut [Option<TestResult>],
) {
    let Some(rules) = problem.spec.task.comparison() else {
        return;
    };
    let (tests, summaries) = searched(outcomes);

    for (test, hash) in tests.into_iter().zip(result_hashes(&summaries, rules)) {
        if let Some(result) = &mut results[test]
            && let Some(detail) = &mut result.detail
        {
            detail.result_hash = hash;
        }
    }
}

/// The outcomes of the tests that passed `contains` only because the solution prints their answers
/// on others too.
fn rejected_hedges(problem: &Problem, outcomes: &[Option<&Outcome>]) -> Vec<(usize, Outcome)> {
    let Some(rules) = problem.spec.task.comparison() else {
        return Vec::new();
    };
    let (tests, summaries) = searched(outcomes);

    let mut rejections = Vec::new();
    for (test, hedge) in tests.into_iter().zip(find_hedges(&summaries, rules)) {
        if let (Some(hedge), Some(outcome @ Outcome { failure: None, .. })) =
            (hedge, outcomes[test])
        {
            let failure = if hedge.is_wrong() {
                Failure::WrongAnswer(hedge.to_string())
            } else {
                Failure::JudgeError(hedge.to_string())
            };
            let rejected = Outcome {
                failure: Some(failure),
                ..outcome.clone()
            };
            rejections.push((test, rejected));
        }
    }
    rejections
}

/// A test's result with its score. One run may be worth different points in each group that shares
/// it.
fn scored(problem: &Problem, test: &Test, outcome: &Outcome) -> TestResult {
    let mut result = outcome.to_result(Case::new(problem, test));
    let score = match outcome.failure {
        None if outcome.is_unchecked => return result,
        None => test.points.score(outcome.checker_score),
        // A case keeps the points that it gave before it failed.
        Some(_) if test.case.is_some() && outcome.checker_score.is_some() => {
            test.points.score(outcome.checker_score)
        }
        Some(_) => Ok(test.points.rejected),
    };

    match score {
        Ok(score) if problem.scoring.is_some() => {
            let is_bounded = matches!(
                test.points.checker_score,
                CheckerScoreRule::Optional | CheckerScoreRule::Percent
            );
            let is_short = score < test.points.accepted - SCORE_ROUNDING;
            result.partial_credit = outcome.failure.is_none() && is_bounded && is_short;
            result.score = Some(score);
        }
        Ok(_) => {}
        Err(why) => {
            result.verdict = Verdict::Je;
            result.message = Some(why.to_string());
        }
    }
    result
}
