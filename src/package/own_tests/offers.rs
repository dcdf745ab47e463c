//! Offers a contestant's source the files that it opens in place of stdin and stdout.

use crate::language::Languages;
use crate::model::{Package, Program};
use crate::syntax::{Code, io_files};
use crate::text;

/// Adds the files that a program may open, unless the problem has a stated rule.
pub fn add(problem: &mut Package, program: &Program, languages: &Languages) {
    let (Some(offered), Program::Source(source)) = (&mut problem.spec.offered_files, program)
    else {
        return;
    };
    let Some(language) = languages.for_file(&source.path).into_iter().next() else {
        return;
    };

    // A source that cannot be read is reported when it is built.
    let text = text::read_settings(&source.path).unwrap_or_default();
    let files = io_files::find(&Code::new(text.as_bytes(), language.family));
    offered.inputs.extend(files.inputs);
    offered.outputs.extend(files.outputs);

    // One program's input must not be taken for another's output.
    let inputs = &offered.inputs;
    offered.outputs.retain(|name| !inputs.contains(name));
}
