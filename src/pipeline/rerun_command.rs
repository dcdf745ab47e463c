//! The command line that judges one solution of a run again.

use std::path::Path;

use super::{RerunTarget, RunConfig};
use crate::class::submissions::Class;
use crate::language::{Languages, cargo_manifest};
use crate::model::{Program, Source};
use crate::package::Found;
use crate::plan::Entry;

pub fn words(
    entry: &Entry,
    config: &RunConfig,
    found: &Found,
    class: Option<&Class>,
    languages: &Languages,
) -> Vec<String> {
    let paths = problem_paths(entry);
    let with_file = |path| {
        let program = Program::Source(Source::new(path));
        (config.rerun_command)(&paths, RerunTarget::Program(&program))
    };

    let solution = entry.solution;
    let Program::Source(source) = &solution.program else {
        return (config.rerun_command)(&paths, RerunTarget::Program(&solution.program));
    };
    let (Some(class), Some(_)) = (class, &solution.contestant) else {
        return with_file(found.as_named(&source.path));
    };

    match class.file_of(source, languages) {
        // `-s` would build this file with Cargo, which `--submissions` does not.
        Some(path) if cargo_manifest(&Source::named(&path)).is_none() => with_file(path),
        _ => (config.rerun_command)(&paths, RerunTarget::Submissions(&class.path)),
    }
}

/// The paths that lead to the entry's problem and tests. A source file stands for its own tests.
fn problem_paths<'a>(entry: &Entry<'a>) -> Vec<&'a Path> {
    let problem = entry.problem;
    let requested = problem
        .requested
        .iter()
        .find(|own| own.program == entry.solution.program)
        .or(problem.requested.first());
    let place = match requested.map(|own| &own.program) {
        Some(Program::Source(source)) if !problem.is_from_checkout => &source.path,
        _ => &problem.location,
    };

    let mut paths = vec![place.as_path()];
    paths.extend(problem.given_inputs.iter().map(|input| input.as_path()));
    paths
}
