//! The time limit of a package that states none, from how long its jury's solutions take.

use std::collections::BTreeSet;
use std::time::Duration;

use globset::{Glob, GlobSet};

use super::EntryResult;
use crate::judge::is_near_limit;
use crate::model::{Problem, Solution, SolutionResult, TimeBound, Verdict, show_time};
use crate::plan::{Selection, Stopping};

/// What those solutions get while the limit is unknown.
pub const PROVISIONAL_LIMIT: Duration = Duration::from_secs(60);

pub fn bounds(problem: &Problem, solution: &Solution, side: TimeBound) -> Vec<Vec<usize>> {
    solution.expectation.as_ref().map(|expected| expected.bounds(side, problem.tests.len())).unwrap_or_default()
}

/// The tests on which a solution must be fast enough, if there are any. It may be very slow on others.
pub fn selection(problem: &Problem, solution: &Solution, stopping: Stopping) -> Option<Selection> {
    let tests: BTreeSet<_> = bounds(problem, solution, TimeBound::FastEnough).into_iter().flatten().collect();
    let some = tests.iter().filter(|_| tests.len() < problem.tests.len());
    let names = some.filter_map(|&index| Glob::new(&globset::escape(&problem.tests[index].name)).ok());
    Some(Selection { tests: GlobSet::new(names).ok()?, stopping }).filter(|_| !tests.is_empty())
}

/// The longest of the runs that must be fast enough, with its solution's name.
pub fn slowest<'a>(
    problem: &Problem,
    results: impl Iterator<Item = (&'a Solution, &'a SolutionResult)>,
) -> Option<(Duration, &'a str)> {
    let runs = results.flat_map(|(solution, result)| {
        let tests =
            bounds(problem, solution, TimeBound::FastEnough).into_iter().flatten().map(|index| &result.tests[index]);
        let measured = tests.filter(|test| !matches!(test.verdict, Verdict::Skip | Verdict::Tle) && test.wall_ms > 0.0);
        measured.map(|test| (Duration::from_secs_f64(test.cpu_ms / 1000.0), result.solution.as_str()))
    });
    runs.max()
}

/// Says whether there was anything to infer it from.
pub fn set_limit(problem: &mut Problem, slowest: Option<(Duration, String)>) -> bool {
    let (Some(step), Some((time, solution))) = (problem.timing.infer_in_steps_of.take(), slowest) else {
        problem.limits.time = crate::model::Limits::default().time;
        return false;
    };
    problem.limits.time = problem.timing.limit_for(time, step);
    let origin = format!("{} times the {} of {solution}, rounded up", problem.timing.accepted_margin, show_time(time));
    problem.origins.insert("time_limit", origin);
    true
}

/// A result from the provisional limit stands if every run in it kept the real one.
pub fn under_real_limit(problem: &Problem, mut judged: EntryResult) -> Option<EntryResult> {
    let limits = problem.limits;
    for test in &mut judged.result.tests {
        if test.cpu_ms > limits.time.as_secs_f64() * 1000.0 || test.wall_ms > limits.wall().as_secs_f64() * 1000.0 {
            return None;
        }
        test.near_limit = is_near_limit(test, limits.time);
    }
    Some(judged)
}
