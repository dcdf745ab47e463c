//! The step between loading and planning: makes the tests that packages lack.

use std::collections::HashSet;

use crate::event::{Activity, Event, Observer, Progress};
use crate::execute::LocalExecutor;
use crate::generate::{Files, MakeError, Maker, Stored};
use crate::model::{Diagnostic, Problem, Test};
use crate::plan::Selection;
use crate::sandbox::Fault;

/// Points each chosen test to its files. One that cannot be made is marked as missing, so that nothing passes without
/// it. Gives the errors.
pub fn make_missing(
    executor: &LocalExecutor,
    problem: &mut Problem,
    selection: &Selection,
    observer: Observer,
) -> Vec<Diagnostic> {
    // A time limit is inferred from all tests.
    let needs_all = problem.timing.infer_in_steps_of.is_some() && selection.touches(problem);
    let mut wanted: Vec<_> = problem.tests.iter().map(|test| needs_all || selection.includes(&test.name)).collect();
    for (index, test) in problem.tests.iter().enumerate() {
        if let Some(first) = test.same_as {
            wanted[first] |= wanted[index];
        }
    }
    let faults =
        problem.tests.iter().zip(&wanted).filter_map(|(test, &is_wanted)| test.missing.as_ref().filter(|_| is_wanted));
    let mut errors: Vec<_> = faults.map(|why| Diagnostic::new(&problem.location, why)).collect();
    let indices: Vec<_> =
        (0..wanted.len()).filter(|&index| wanted[index] && problem.tests[index].is_unmade()).collect();
    let tests: Vec<_> = indices.iter().map(|&index| &problem.tests[index]).collect();
    let (results, new_errors) = make(executor, problem, &tests, (Stored::Used, true), observer);
    errors.extend(new_errors);
    for (index, result) in indices.into_iter().zip(results) {
        settle(&mut problem.tests[index], result);
    }
    errors
}

/// The same for the inputs that validators must refuse.
pub fn make_invalid_inputs(executor: &LocalExecutor, problem: &mut Problem, observer: Observer) -> Vec<Diagnostic> {
    let tests: Vec<_> = problem.self_checks.invalid_inputs.iter().filter(|test| test.is_unmade()).collect();
    let (results, errors) = make(executor, problem, &tests, (Stored::Used, false), observer);
    for (test, result) in problem.self_checks.invalid_inputs.iter_mut().filter(|test| test.is_unmade()).zip(results) {
        settle(test, result);
    }
    errors
}

fn settle(test: &mut Test, result: Result<Files, String>) {
    match result {
        Ok(Files { input, answer }) => (test.input, test.answer) = (input, answer),
        Err(why) => test.missing = Some(why),
    }
}

/// Each test's files or why it has none, and the errors. A program that does not build is one error for all its tests.
pub fn make(
    executor: &LocalExecutor,
    problem: &Problem,
    tests: &[&Test],
    (stored, must_be_legal): (Stored, bool),
    observer: Observer,
) -> (Vec<Result<Files, String>>, Vec<Diagnostic>) {
    if tests.is_empty() {
        return (Vec::new(), Vec::new());
    }
    let maker = Maker::new(executor, problem);
    let progress = Progress::start(observer, Activity::Making { tests: tests.len() });
    let mut results = maker.make(tests, stored, must_be_legal, observer);
    drop(progress);
    results.resize(tests.len(), Err(Fault::Cancelled.into()));
    if maker.runs() > 0 {
        observer(Event::TestsMade { problem, files: maker.runs() });
    }
    let (mut errors, mut told) = (Vec::new(), HashSet::new());
    let mut describe = |test: &Test, error: MakeError| {
        let why = format!("test {} cannot be made: {error}", test.name);
        let is_news = match error {
            MakeError::Fault(Fault::Cancelled) => false,
            MakeError::Unbuilt(why) => told.insert(why),
            MakeError::Failed(_) | MakeError::Fault(_) => true,
        };
        errors.extend(is_news.then(|| Diagnostic::new(&problem.location, &why)));
        why.lines().next().unwrap_or_default().to_owned()
    };
    let results =
        tests.iter().zip(results).map(|(test, result)| result.map_err(|error| describe(test, error))).collect();
    (results, errors)
}
