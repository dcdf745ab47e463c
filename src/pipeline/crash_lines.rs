//! Runs debug builds after judging, to find the line of a fault.

use super::debugging::{can_be_sanitized, gains_assertions, widen_limits};
use super::judging::Judging;
use super::retrials::{self, Retrial};
use super::source_text;
use crate::driver::hide_driver;
use crate::event::{Event, Observer};
use crate::language::Languages;
use crate::model::{Package, Run, SolutionResult, Verdict};
use crate::plan::{Entry, Stopping};

/// The most crashes that are looked into unasked. Each costs a build.
const MAX_UNASKED: usize = 10;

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
) -> Vec<Retrial<'a>> {
    let by_problem = run.results_by_problem();
    let retrial = |entry: &Entry<'a>| {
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
        if !has_checks || names.is_empty() {
            return None;
        }
        Some(Retrial {
            entry: *entry,
            tests: names,
        })
    };
    entries.iter().filter_map(retrial).collect()
}

/// Runs debug builds of the same programs, and reports each fault that they find. Any other
/// outcome, such as a host without sanitizers, is ignored.
pub fn explain(judging: Judging, retrials: &[Retrial], languages: &Languages) {
    let (own, contestants): (Vec<_>, Vec<_>) = retrials
        .iter()
        .cloned()
        .partition(|retrial| retrial.entry.solution.contestant.is_none());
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

/// Gives those in which nothing was found.
fn look_for_faults<'a>(
    judging: Judging,
    retrials: &[Retrial<'a>],
    build: DebugBuild,
    languages: &Languages,
) -> Vec<Retrial<'a>> {
    let change = |problem: &mut Package| use_debug_build(problem, build);

    let mut unexplained = Vec::new();
    for (retrial, result) in retrials::judge(judging, retrials, Stopping::Never, change) {
        if !report_crashes(&retrial.entry, result, languages, judging.observer) {
            unexplained.push(retrial.clone());
        }
    }
    unexplained
}

/// Makes a problem give debug builds, with the limits that those need.
fn use_debug_build(problem: &mut Package, build: DebugBuild) {
    let overlay = &mut problem.overlay;
    match build {
        DebugBuild::AllChecks => overlay.is_debug = true,
        DebugBuild::CrashChecks => {
            overlay.is_debug = true;
            overlay.seeks_only_crashes = true;
        }
        DebugBuild::Traced => overlay.traces_crashes = true,
    }
    widen_limits(problem);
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
