//! Says when `LOCAL`, which `--debug` defines, has changed a result.

use bstr::ByteSlice;

use super::debugging::{LOCAL, can_be_sanitized};
use super::judging::Judging;
use super::source_text;
use crate::event::Event;
use crate::language::Languages;
use crate::model::{Diagnostic, Package, Problem, Reason, Run, SolutionResult, Standing, Verdict};
use crate::plan::Entry;

/// The entries whose code may depend on the macro, each with its result.
pub fn suspects<'a>(
    entries: &[Entry<'a>],
    run: &Run,
    languages: &Languages,
) -> Vec<(Entry<'a>, SolutionResult)> {
    let mut suspects = Vec::new();
    for entry in entries {
        let Entry {
            problem, solution, ..
        } = *entry;
        let overlay = &problem.overlay;
        let is_defined = overlay.is_debug && !overlay.undefines.iter().any(|name| name == LOCAL);
        if !is_defined || !can_be_sanitized(&solution.program, languages) {
            continue;
        }

        let files = source_text::whole_files(&solution.program, languages);
        let may_test_it = !overlay.include_folders.is_empty()
            || files.iter().any(|(_, text)| text.contains_str(LOCAL));
        let result = run.results.iter().find(|it| it.is_of(problem, solution));
        if may_test_it
            && let Some(result) = result
            && is_comparable(result)
        {
            suspects.push((*entry, result.clone()));
        }
    }
    suspects
}

/// Judges the suspects again without the macro, and warns of each other result.
pub fn warn(judging: Judging, suspects: &[(Entry, SolutionResult)]) {
    for (entry, with_macro) in suspects {
        let mut copy = Package::clone(entry.problem);
        copy.overlay.undefines.push(LOCAL.into());
        let problem = &Problem::new(copy);
        let results = judging.results(&[Entry { problem, ..*entry }]);

        if let [judged] = &results[..]
            && !judging.cancel.is_set()
            && let Some(warning) = difference(with_macro, &judged.result)
        {
            (judging.observer)(Event::Warnings(&[warning]));
        }
    }
}

/// Whether a result says something about the program, and not about the host.
fn is_comparable(result: &SolutionResult) -> bool {
    match result.standing {
        Standing::Judged(verdict) => verdict != Verdict::Je,
        Standing::NotJudged(reason) => reason == Reason::Unchecked,
        Standing::Missing => false,
    }
}

fn difference(with_macro: &SolutionResult, without: &SolutionResult) -> Option<Diagnostic> {
    let shown = |result: &SolutionResult| match result.failures().next() {
        Some(test) => format!("{} on test {}", test.verdict, test.name),
        None => result.verdict().to_string(),
    };
    let outline = |result: &SolutionResult| {
        let first = result.failures().next();
        (result.verdict(), first.map(|test| test.name.clone()))
    };
    if outline(with_macro) == outline(without) || !is_comparable(without) {
        return None;
    }

    let message = format!(
        "{} gets {} because --debug defines {LOCAL}; without that it gets {}",
        with_macro.solution,
        shown(with_macro),
        shown(without)
    );
    Some(Diagnostic::general(message).with_help(format!("add -U{LOCAL} to leave it undefined")))
}
