//! From two runs to their changes.

mod conditions;
mod pair;
mod thresholds;

use std::collections::HashMap;

pub use thresholds::{Threshold, Thresholds};

use crate::model::{Baseline, ChangeKind, Run, SolutionResult};
use pair::{Pair, whole_change};

pub fn compare(old: &Run, new: &Run, thresholds: Thresholds) -> Baseline {
    let mut baseline =
        Baseline { started: old.started.clone(), notes: conditions::of_runs(old, new), ..Baseline::default() };
    for problem in &new.problems {
        let after = results_of(new, &problem.name);
        let Some(earlier) = old.problems.iter().find(|earlier| earlier.name == problem.name) else {
            baseline.changes.extend(after.iter().map(|result| whole_change(result, ChangeKind::Appeared)));
            continue;
        };
        baseline.notes.extend(conditions::of_problems(earlier, problem));
        let before = results_of(old, &problem.name);
        let mut unmatched: HashMap<_, _> = before.iter().map(|&result| (identity(result, &before), result)).collect();
        for &result in &after {
            let partner = match before[..] {
                [only] if after.len() == 1 && only.contestant == result.contestant => identity(only, &before),
                _ => identity(result, &after),
            };
            match unmatched.remove(&partner) {
                Some(old) => Pair { old, new: result, problems: [earlier, problem], thresholds }.add_to(&mut baseline),
                None => baseline.changes.push(whole_change(result, ChangeKind::Appeared)),
            }
        }
        let gone = before.iter().filter(|result| unmatched.contains_key(&identity(result, &before)));
        baseline.changes.extend(gone.map(|result| whole_change(result, ChangeKind::Went)));
    }
    for earlier in old.problems.iter().filter(|earlier| new.problems.iter().all(|other| other.name != earlier.name)) {
        let gone = results_of(old, &earlier.name);
        baseline.changes.extend(gone.iter().map(|result| whole_change(result, ChangeKind::Went)));
    }
    baseline.changes.sort_by_key(|change| !change.regression);
    baseline
}

fn results_of<'a>(run: &'a Run, problem: &str) -> Vec<&'a SolutionResult> {
    run.results.iter().filter(|result| result.problem == problem && !result.missing).collect()
}

/// A contestant's only submission is the same one under any file name.
fn identity<'a>(result: &'a SolutionResult, all: &[&SolutionResult]) -> (Option<&'a str>, &'a str) {
    let is_only = || all.iter().filter(|other| other.contestant == result.contestant).count() == 1;
    (result.contestant.as_deref(), if result.contestant.is_some() && is_only() { "" } else { &result.solution })
}
