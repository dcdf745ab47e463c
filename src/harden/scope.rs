//! The kinds of test that a problem has. A new input is of one kind, and gets its arguments.

use std::collections::BTreeSet;
use std::time::Duration;

use crate::model::{Package, Test};

/// Tests that are run and validated in the same way.
pub(super) struct Scope<'a> {
    /// The test whose arguments, files and command a new input gets.
    pub model: &'a Test,
    /// The tests that new inputs are made from, the smallest first.
    pub sources: Vec<&'a Test>,
    /// The subtask that an input belongs to if the validators accept it.
    pub group: Option<&'a str>,
    /// The tests that a suspect must pass to count.
    pub must_pass: BTreeSet<usize>,
    /// The reference ignores text after the end of these tests. If such text changes its answer to
    /// a new input, that input lacks something.
    pub ignores_extra_text: bool,
    /// The reference's longest time on the smallest tests, once it is known.
    pub usual_time: Option<Duration>,
}

/// The indices of the tests of each kind, the largest kind first.
pub(super) fn kinds(problem: &Package) -> Vec<Vec<usize>> {
    let tests = &problem.tests;
    let mut kinds: Vec<Vec<usize>> = Vec::new();
    for index in usable_tests(problem).filter(|&index| !tests[index].lacks_input()) {
        let test = &tests[index];
        let is_alike = |other: &Test| is_run_alike(test, other) && is_validated_alike(test, other);
        match kinds.iter_mut().find(|kind| is_alike(&tests[kind[0]])) {
            Some(kind) => kind.push(index),
            None => kinds.push(vec![index]),
        }
    }

    // Samples are often validated less strictly than the tests that count.
    let hidden: Vec<_> = tests.iter().filter(|test| !test.is_sample).collect();
    kinds.retain(|kind| {
        kind.iter().any(|&index| !tests[index].is_sample)
            || !hidden
                .iter()
                .any(|test| is_run_alike(test, &tests[kind[0]]))
    });
    kinds.sort_by_key(|kind| std::cmp::Reverse(kind.len()));
    kinds
}

/// The tests that a right solution passes.
pub(super) fn usable_tests(problem: &Package) -> impl Iterator<Item = usize> {
    (0..problem.tests.len())
        .filter(|&index| !problem.known_failures.contains(&problem.tests[index].name))
}

pub(super) fn is_run_alike(one: &Test, other: &Test) -> bool {
    let command = |test: &Test| test.command.as_ref().map(|command| command.text.clone());
    one.solution_arguments == other.solution_arguments
        && one.files == other.files
        && one.checker_arguments == other.checker_arguments
        && one.comparison == other.comparison
        && command(one) == command(other)
}

pub(super) fn is_validated_alike(one: &Test, other: &Test) -> bool {
    one.validator_settings() == other.validator_settings()
}

/// The tests of a group, and of the groups that it requires.
pub(super) fn tests_needed_for(problem: &Package, group: usize) -> BTreeSet<usize> {
    let mut groups = BTreeSet::from([group]);
    for index in (0..=group).rev() {
        if groups.contains(&index) {
            groups.extend(&problem.groups[index].requires);
        }
    }
    let tests = groups.into_iter().flat_map(|it| problem.tests_below(it));
    tests.collect()
}
