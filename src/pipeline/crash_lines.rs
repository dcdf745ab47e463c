//! Runs debug builds after judging, to find the line of a fault.

use std::collections::HashMap;

use super::debugging::{can_be_sanitized, gains_assertions, widen_limits};
use super::judging::Judging;
use super::source_text;
use crate::driver::hide_driver;
use crate::event::{Event, Observer};
use crate::language::Languages;
use crate::model::{Package, Problem, Run, SolutionResult, Verdict};
use crate::plan::{Entry, Selection, Stopping};

/// The most crashes that are looked into unasked. Each costs a build.
const MAX_UNASKED: usize = 10;

/// An entry, with the names of the tests on which its faults are looked for.
pub type Suspect<'a> = (Entry<'a>, Vec<String>);

/// Whether the line of an entry's crash is to be found unasked, after this many others.
pub fn is_worth_explaining(entry: &Entry, others: usize, languages: &Languages) -> bool {
    let Entry {
        problem, solution, ..
    } = entry;
    let is_users_own = solution.named && solution.contestant.is_none();
    is_users_own
        && !problem.overlay.is_debug
        && others < MAX_UNASKED
        && can_be_sanitized(&solution.program, languages)
}

/// The attempts that count, in languages with debug builds, each with the samples that it ran.
pub fn class_samples<'a>(
    entries: &[Entry<'a>],
    run: &Run,
    languages: &Languages,
) -> Vec<Suspect<'a>> {
    let by_problem = run.results_by_problem();
    let suspect = |entry: &Entry<'a>| {
        let Entry {
            problem, solution, ..
        } = entry;
        let result = by_problem
            .get(&*problem.name)?
            .iter()
            .find(|result| result.is_of(problem, solution))?;
        let samples = problem
            .tests
            .iter()
            .zip(&result.tests)
            .filter(|(test, result)| test.is_sample && result.has_run());
        let names: Vec<_> = samples.map(|(test, _)| test.name.clone()).collect();

        let has_checks = can_be_sanitized(&solution.program, languages)
            || gains_assertions(&solution.program, languages);
        (has_checks && !names.is_empty()).then_some((*entry, names))
    };
    entries.iter().filter_map(suspect).collect()
}

/// Runs debug builds of the same programs, and reports each fault that they find. Any other
/// outcome, such as a host without sanitizers, is ignored.
pub fn explain(judging: Judging, suspects: &[Suspect], languages: &Languages) {
    let (own, contestants): (Vec<_>, Vec<_>) = suspects
        .iter()
        .partition(|(entry, _)| entry.solution.contestant.is_none());
    look_for_faults(judging, &contestants, DebugBuild::AllChecks, languages);

    // Sanitizers lay out memory in another way, so a wild read may not fail under them.
    let unexplained = look_for_faults(judging, &own, DebugBuild::CrashChecks, languages);
    look_for_faults(judging, &unexplained, DebugBuild::Traced, languages);
}

#[derive(Clone, Copy)]
enum DebugBuild {
    AllChecks,
    /// With sanitizers that ignore faults which cause no crash by themselves.
    CrashChecks,
    /// Optimized as usual, with debug information.
    Traced,
}

/// Gives the suspects in which nothing was found.
fn look_for_faults<'s, 'a>(
    judging: Judging,
    suspects: &[&'s Suspect<'a>],
    build: DebugBuild,
    languages: &Languages,
) -> Vec<&'s Suspect<'a>> {
    let mut problems = HashMap::new();
    let mut selections = Vec::new();
    for &suspect in suspects {
        let (entry, tests) = suspect;
        problems
            .entry(&entry.problem.name)
            .or_insert_with(|| debug_copy(entry.problem, build));

        let names = tests.iter().map(String::as_str);
        if let Some(selection) = Selection::named(names, Stopping::Never) {
            selections.push((suspect, selection));
        }
    }

    let entries: Vec<_> = selections
        .iter()
        .map(|((entry, _), selection)| Entry {
            problem: &problems[&entry.problem.name],
            solution: entry.solution,
            selection,
        })
        .collect();
    if entries.is_empty() || judging.cancel.is_set() {
        return Vec::new();
    }

    let mut unexplained = Vec::new();
    for (index, judged) in judging.results(&entries).into_iter().enumerate() {
        if !report_crashes(&entries[index], judged.result, languages, judging.observer) {
            unexplained.push(selections[index].0);
        }
    }
    unexplained
}

/// A copy of a problem that gives debug builds, with the limits that those need.
fn debug_copy(problem: &Problem, build: DebugBuild) -> Problem {
    let mut copy = Package::clone(problem);
    let overlay = &mut copy.overlay;
    match build {
        DebugBuild::AllChecks => overlay.is_debug = true,
        DebugBuild::CrashChecks => {
            overlay.is_debug = true;
            overlay.seeks_only_crashes = true;
        }
        DebugBuild::Traced => overlay.traces_crashes = true,
    }
    widen_limits(&mut copy);
    Problem::new(copy)
}

/// Reports each crash that has a line, and says whether there was any.
fn report_crashes(
    entry: &Entry,
    mut result: SolutionResult,
    languages: &Languages,
    observer: Observer,
) -> bool {
    let Entry {
        problem, solution, ..
    } = *entry;
    if let Some(driver) = &problem.overlay.driver
        && solution.contestant.is_some()
    {
        result.source = source_text::read(&solution.program, languages);
        hide_driver(&mut result, driver, languages);
    }

    let mut has_reported = false;
    for test in &result.tests {
        if test.verdict == Verdict::Rte
            && let Some(detail) = &test.detail
            && let Some(crash) = &detail.crash
        {
            observer(Event::Explained {
                problem,
                solution,
                test: &test.name,
                crash,
            });
            has_reported = true;
        }
    }
    has_reported
}
