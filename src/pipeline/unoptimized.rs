//! Finds the contestants whose C or C++ fails only because it is optimized. An IDE builds without
//! that, so they have seen it work.

use super::debugging::can_be_sanitized;
use super::judging::Judging;
use super::retrials::{self, Retrial};
use crate::event::Event;
use crate::language::Languages;
use crate::model::{Diagnostic, Method, Package, Run, TestResult, Verdict};
use crate::plan::{Entry, Stopping};

const OPTION: &str = "-O0";
/// The codes of the languages that take it.
const LANGUAGES: [&str; 2] = ["c", "cpp"];

/// The attempts that count and are built with optimization, each with the tests to run again.
pub fn suspects<'a>(entries: &[Entry<'a>], run: &Run, languages: &Languages) -> Vec<Retrial<'a>> {
    let by_problem = run.results_by_problem();
    let mut suspects = Vec::new();
    for entry in entries {
        let Entry {
            problem, solution, ..
        } = entry;
        if solution.contestant.is_none()
            || !leaves_optimization_open(problem)
            || !can_be_sanitized(&solution.program, languages)
        {
            continue;
        }

        let results = by_problem.get(&*problem.name).into_iter().flatten();
        let own = results.filter(|result| result.is_of(problem, solution));
        let mut tests: Vec<_> = own.flat_map(|result| &result.tests).collect();
        if tests.iter().any(|test| has_failed(test)) {
            if !compares_tests(problem) {
                tests.retain(|test| has_failed(test));
            }
            suspects.push(Retrial {
                entry: *entry,
                tests: tests.iter().map(|test| test.name.clone()).collect(),
            });
        }
    }
    suspects
}

/// Whether a test may fail only in view of the others, so that it would pass alone.
fn compares_tests(problem: &Package) -> bool {
    let comparison = problem.spec.task.comparison();
    comparison.is_some_and(|rules| rules.method == Method::Contains)
}

fn leaves_optimization_open(problem: &Package) -> bool {
    let mut flags = problem.overlay.flags.values().flatten();
    !problem.is_from_contest
        && !problem.overlay.is_debug
        && !flags.any(|word| word.starts_with("-O"))
}

fn has_failed(test: &TestResult) -> bool {
    use Verdict::{Mle, Ole, Rte, Tle, Wa};
    matches!(test.verdict, Wa | Rte | Tle | Mle | Ole)
}

/// Runs those tests without optimization, and names the setting for each program that passes them
/// all. No result changes.
pub fn advise(judging: Judging, suspects: &[Retrial]) {
    let results = retrials::judge(
        judging,
        suspects,
        Stopping::AtFirstFailure,
        turn_off_optimization,
    );

    let mut warnings = Vec::new();
    for (retrial, result) in results {
        let tests = result.tests.iter();
        let mut chosen = tests.filter(|test| retrial.tests.contains(&test.name));
        if result.count(Verdict::Ac) > 0 && chosen.all(|test| test.verdict == Verdict::Ac) {
            warnings.push(advice(&retrial.entry));
        }
    }
    (judging.observer)(Event::Warnings(&warnings));
}

fn turn_off_optimization(problem: &mut Package) {
    for code in LANGUAGES {
        let flags = problem.overlay.flags.entry(code.into()).or_default();
        flags.push(OPTION.into());
    }
}

fn advice(entry: &Entry) -> Diagnostic {
    let message = format!(
        "{}: {} passes its failed tests when it is built with {OPTION}; its behaviour may be \
         undefined",
        entry.problem.name, entry.solution.name
    );
    Diagnostic::general(message).with_help(format!(
        "`flags = {{ c = \"{OPTION}\", cpp = \"{OPTION}\" }}` in problem.toml would allow that"
    ))
}
