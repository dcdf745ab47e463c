//! Finds the contestants whose C or C++ fails only because it is optimized. An IDE builds without
//! that, so they have seen it work.

use std::collections::HashMap;

use super::crash_lines::Suspect;
use super::debugging::can_be_sanitized;
use super::judging::Judging;
use crate::event::Event;
use crate::language::Languages;
use crate::model::{Diagnostic, Package, Problem, Run, TestResult, Verdict};
use crate::plan::{Entry, Selection, Stopping};

const OPTION: &str = "-O0";
/// The codes of the languages that take it.
const LANGUAGES: [&str; 2] = ["c", "cpp"];

/// The attempts that count and are built with optimization, each with the tests that it failed.
pub fn suspects<'a>(entries: &[Entry<'a>], run: &Run, languages: &Languages) -> Vec<Suspect<'a>> {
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
        let failed = own
            .flat_map(|result| &result.tests)
            .filter(|test| has_failed(test));
        let names: Vec<_> = failed.map(|test| test.name.clone()).collect();
        if !names.is_empty() {
            suspects.push((*entry, names));
        }
    }
    suspects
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
pub fn advise(judging: Judging, suspects: &[Suspect]) {
    let mut problems = HashMap::new();
    let mut selections = Vec::new();
    for (entry, tests) in suspects {
        problems
            .entry(&entry.problem.name)
            .or_insert_with(|| unoptimized_copy(entry.problem));

        let names = tests.iter().map(String::as_str);
        if let Some(selection) = Selection::named(names, Stopping::AtFirstFailure) {
            selections.push((entry, selection));
        }
    }

    let entries: Vec<_> = selections
        .iter()
        .map(|(entry, selection)| Entry {
            problem: &problems[&entry.problem.name],
            solution: entry.solution,
            selection,
        })
        .collect();
    if entries.is_empty() || judging.cancel.is_set() {
        return;
    }

    let mut warnings = Vec::new();
    for (entry, judged) in entries.iter().zip(judging.results(&entries)) {
        let tests = judged.result.tests.iter();
        let mut chosen = tests.filter(|test| entry.selection.includes(&test.name));
        if judged.result.count(Verdict::Ac) > 0 && chosen.all(|test| test.verdict == Verdict::Ac) {
            warnings.push(advice(entry));
        }
    }
    (judging.observer)(Event::Warnings(&warnings));
}

fn unoptimized_copy(problem: &Problem) -> Problem {
    let mut copy = Package::clone(problem);
    for code in LANGUAGES {
        let flags = copy.overlay.flags.entry(code.into()).or_default();
        flags.push(OPTION.into());
    }
    Problem::new(copy)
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
