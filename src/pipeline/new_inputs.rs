//! What `stress` and `harden` share, as both try programs on new inputs.

use std::path::Path;

use crate::build::{BuildError, Builder};
use crate::judge::Validator;
use crate::model::{Diagnostic, Package, Problem, Test};
use crate::text::counted;

pub fn only_problem(problems: &[Package]) -> Result<&Package, Diagnostic> {
    let [problem] = problems else {
        let message = format!("there are {}", counted(problems.len(), "problem"));
        return Err(Diagnostic::general(message).with_help("name the folder of one"));
    };
    Ok(problem)
}

/// Checks that the folder of `--save` can be written, if it exists.
pub fn check_save_folder(folder: Option<&Path>) -> Result<(), Diagnostic> {
    if let Some(folder) = folder
        && folder.exists()
        && let Err(error) = tempfile::tempfile_in(folder)
    {
        return Err(Diagnostic::general(format!(
            "--save {}: {error}",
            folder.display()
        )));
    }
    Ok(())
}

pub fn build_validators(
    builder: &Builder,
    problem: &Problem,
) -> Result<Vec<Validator>, BuildError> {
    let checks = &problem.self_checks;
    let build = |program| Validator::build(builder, program, checks.protocol);
    checks.validators.iter().map(build).collect()
}

/// A search compares neither stderr nor files, which matters if the problem's tests do.
pub fn uncompared(tests: &[Test]) -> Option<Diagnostic> {
    let expects_more =
        |test: &Test| test.expected.stderr.is_some() || !test.expected.files.is_empty();
    if !tests.iter().any(expects_more) {
        return None;
    }

    let warning = Diagnostic::general("stderr and written files were not compared");
    Some(warning.with_help("`--from TEST` compares those that the test expects"))
}
