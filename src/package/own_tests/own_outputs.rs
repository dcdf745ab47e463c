//! Keeps a program's own last output from being taken for the answer.

use std::path::{Path, PathBuf};

use super::source_files::SourceFiles;
use super::sources_in;
use crate::language::Languages;
use crate::model::{Diagnostic, Package};
use crate::syntax::paths;
use crate::text::has_extension;

/// Takes each answer away that is named in one of the sources, as by `freopen("output.txt", …)`.
/// Every program would agree with what it wrote itself.
pub fn discard(problem: &mut Package, sources: &[PathBuf], languages: &Languages) {
    for source in sources {
        if problem.tests.iter().all(|test| test.answer.is_none()) {
            return;
        }

        let files = SourceFiles::read(source, languages);
        take_answers(problem, source, |answer| {
            paths::spell_out(&files.strings, answer) || files.may_write(answer)
        });
    }
}

/// [`discard`] for one source, and for each `NAME.out` that another solution beside it writes. A
/// numbered one is left alone, as people make such answers with a solution that they trust.
pub fn discard_with_siblings(problem: &mut Package, source: &Path, languages: &Languages) {
    discard(problem, &[source.into()], languages);

    let root = problem.root.clone();
    let is_at_risk = |answer: &Path| {
        let stem = answer.file_stem().unwrap_or_default().to_string_lossy();
        let is_numbered = stem.ends_with(|last: char| last.is_ascii_digit());
        answer.parent() == Some(&root) && has_extension(answer, &["out"]) && !is_numbered
    };
    let mut answers = problem.tests.iter().flat_map(|test| &test.answer);
    if !answers.any(|answer| is_at_risk(answer)) {
        return;
    }

    for sibling in sources_in(&root, languages) {
        let files = SourceFiles::read(&sibling, languages);
        take_answers(problem, &sibling, |answer| {
            is_at_risk(answer) && files.may_write(answer)
        });
    }
}

fn take_answers(problem: &mut Package, writer: &Path, is_its: impl Fn(&Path) -> bool) {
    let writer = writer.file_name().unwrap_or_default().display();
    for test in &mut problem.tests {
        let Some(answer) = test.answer.take_if(|answer| is_its(answer)) else {
            continue;
        };

        let message = format!("is opened by {writer}, so it is its last output and not an answer");
        let help = "keep the answer in a file of its own, such as expected.txt or NAME.ans";
        problem
            .warnings
            .push(Diagnostic::new(&answer, message).with_help(help));
    }
}
