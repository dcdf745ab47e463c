//! Judges solutions again on some of their tests, with another build. No result of the run changes.

use std::collections::HashMap;

use super::judging::Judging;
use crate::model::{Package, Problem, SolutionResult};
use crate::plan::{Entry, Selection, Stopping};

/// An entry, with the names of the tests that are to run again.
#[derive(Clone)]
pub struct Retrial<'a> {
    pub entry: Entry<'a>,
    pub tests: Vec<String>,
}

/// Judges each on a copy of its problem that `change` has been applied to.
pub fn judge<'r, 'a>(
    judging: Judging,
    retrials: &'r [Retrial<'a>],
    stopping: Stopping,
    change: impl Fn(&mut Package),
) -> Vec<(&'r Retrial<'a>, SolutionResult)> {
    let mut copies = HashMap::new();
    let mut planned = Vec::new();
    for retrial in retrials {
        let problem = retrial.entry.problem;
        copies.entry(&problem.name).or_insert_with(|| {
            let mut copy = Package::clone(problem);
            change(&mut copy);
            Problem::new(copy)
        });

        let names = retrial.tests.iter().map(String::as_str);
        if let Some(selection) = Selection::named(names, stopping) {
            planned.push((retrial, selection));
        }
    }
    if planned.is_empty() || judging.cancel.is_set() {
        return Vec::new();
    }

    let entries: Vec<_> = planned
        .iter()
        .map(|(retrial, selection)| Entry {
            problem: &copies[&retrial.entry.problem.name],
            solution: retrial.entry.solution,
            selection,
        })
        .collect();
    let results = judging.results(&entries).into_iter().map(|it| it.result);
    let retrials = planned.iter().map(|(retrial, _)| *retrial);
    retrials.zip(results).collect()
}
