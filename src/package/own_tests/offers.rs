//! Offers a contestant's source the files that it opens in place of stdin and stdout.

use std::path::Path;

use super::source_files::SourceFiles;
use crate::language::Languages;
use crate::model::{Diagnostic, NamedFiles, Package, Program};

/// Offers the files that the problem's judge uses. A brute force or a debug build may well use
/// neither.
pub fn add_stated(problem: &mut Package, stated: NamedFiles, source: &Path, languages: &Languages) {
    if stated == NamedFiles::default() {
        return;
    }

    let own = SourceFiles::read(source, languages);
    let mut names = stated.input.iter().chain(&stated.output);
    if let Some(name) = names.find(|name| !own.has(name)) {
        let message = format!("never names {name}, which the problem's judge uses");
        problem.warnings.push(Diagnostic::new(source, message));
    }

    let offered = problem.spec.offered_files.get_or_insert_default();
    offered.inputs.extend(stated.input);
    offered.outputs.extend(stated.output.clone());
    offered.stated_output = stated.output;
}

/// Adds the files that a program may open, unless the problem has a stated rule.
pub fn add(problem: &mut Package, program: &Program, languages: &Languages) {
    let (Some(offered), Program::Source(source)) = (&mut problem.spec.offered_files, program)
    else {
        return;
    };
    if languages.for_file(&source.path).is_empty() {
        return;
    }

    let files = SourceFiles::read(&source.path, languages).opened;
    offered.inputs.extend(files.inputs);
    offered.outputs.extend(files.outputs);

    // One program's input must not be taken for another's output.
    let inputs = &offered.inputs;
    offered.outputs.retain(|name| !inputs.contains(name));
}
