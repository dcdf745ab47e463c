//! The one test of a folder that has only `input.txt`.

use std::path::{Path, PathBuf};

use super::own_outputs;
use crate::language::Languages;
use crate::model::{Diagnostic, Package, Test};
use crate::package::folder;

/// The names of a lone input and of its answer, the preferred first.
const LONE_INPUTS: [&str; 2] = ["input.txt", "in.txt"];
const LONE_ANSWERS: [&str; 8] = [
    "expected.txt",
    "expected_output.txt",
    "expected-output.txt",
    "expectedoutput.txt",
    "answer.txt",
    "ans.txt",
    "input.ans",
    "in.ans",
];
/// Without those, one of these may be the answer, or else what a program last printed.
const LONE_OUTPUTS: [&str; 2] = ["output.txt", "out.txt"];

/// The test that `input.txt` is, if it exists.
pub fn find(folder: &Path) -> Option<Test> {
    let find = |names: &[&str]| names.iter().find_map(|name| folder::child(folder, name));
    let input = find(&LONE_INPUTS)?;
    let name = input.file_name()?.to_string_lossy().into();
    Some(Test {
        name,
        input,
        answer: find(&LONE_ANSWERS).or_else(|| find(&LONE_OUTPUTS)),
        ..Test::default()
    })
}

/// Whether a lone test has an answer that is not named as a program's output is.
pub fn has_sure_answer(test: &Test) -> bool {
    let name = test.answer.as_deref().and_then(Path::file_name);
    name.is_some_and(|name| !LONE_OUTPUTS.iter().any(|it| name.eq_ignore_ascii_case(it)))
}

/// Makes `input.txt` the only test. Any of the sources may have been the last to write beside it.
pub fn take(problem: &mut Package, test: Test, sources: &[PathBuf], languages: &Languages) {
    let is_sure = has_sure_answer(&test);
    problem.set_tests(vec![test]);
    let Some(answer) = problem.tests[0].answer.clone() else {
        return;
    };
    if is_sure {
        return;
    }

    own_outputs::discard(problem, sources, languages);
    if problem.tests[0].answer.is_some() {
        let message = "is taken for the answer, though it may be a program's own last output";
        let warning = Diagnostic::new(&answer, message);
        problem
            .warnings
            .push(warning.with_help("if it is the answer, rename it to expected.txt"));
    }
}
