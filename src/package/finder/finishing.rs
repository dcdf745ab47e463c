//! The last step of a search: reports what was left out, and gives each problem a name of its own.

use std::collections::HashSet;
use std::path::PathBuf;

use crate::language::Languages;
use crate::model::{Diagnostic, Package};
use crate::package::accounting::{named_together, programs_of, test_files_of};
use crate::package::{Found, own_tests, real, tell_apart};

/// `left_out` are the paths that the search took for no problem.
pub fn finish(mut found: Found, left_out: Vec<PathBuf>, languages: &Languages) -> Found {
    if found.problems.is_empty() {
        found.errors.append(&mut found.skipped);
    } else {
        let warning = warning_of_unused(left_out, &found.problems);
        found.skipped.extend(warning);
    }
    take_out_the_refused(&mut found);

    for problem in &mut found.problems {
        for solution in problem.requested.clone() {
            own_tests::offer_files(problem, &solution.program, languages);
        }
    }

    let places: Vec<_> = found
        .problems
        .iter()
        .map(|problem| place_of(problem, &found))
        .collect();
    let mut names: Vec<_> = found
        .problems
        .iter_mut()
        .map(|problem| &mut problem.name)
        .collect();
    tell_apart(&mut names, &places);
    refuse_namesakes(&mut found);
    found
}

/// One warning for those of the paths that no problem has a file in.
fn warning_of_unused(mut paths: Vec<PathBuf>, problems: &[Package]) -> Option<Diagnostic> {
    if paths.is_empty() {
        return None;
    }

    let mut used = HashSet::new();
    for problem in problems {
        let files = [test_files_of(problem), programs_of(problem)].concat();
        for real in files.iter().flat_map(|path| path.canonicalize()) {
            used.extend(real.ancestors().map(PathBuf::from));
        }
    }

    paths.retain(|path| !path.canonicalize().is_ok_and(|real| used.contains(&real)));
    if paths.is_empty() {
        return None;
    }
    let warning = named_together(paths, "is part of no problem, so it is left out");
    Some(warning.with_help("name it by itself to judge it, or to see what it lacks"))
}

/// Turns the refusals of each problem that has any into errors.
fn take_out_the_refused(found: &mut Found) {
    let is_refused = |problem: &mut Package| !problem.refusals.is_empty();
    for problem in found.problems.extract_if(.., is_refused) {
        found.errors.extend(problem.refusals);
        found.skipped.extend(problem.warnings);
    }
}

/// A path that ends in a problem's name, and that is the same in every run.
fn place_of(problem: &Package, found: &Found) -> PathBuf {
    let folder = real(&found.as_named(&problem.root));
    let is_named_after_folder = real(&problem.root).ends_with(&problem.name);
    if is_named_after_folder {
        folder.with_file_name(&problem.name)
    } else {
        folder.join(&problem.name)
    }
}

/// Turns each problem that still has another's name into an error, as results are matched by that
/// name.
fn refuse_namesakes(found: &mut Found) {
    let mut names = HashSet::new();
    for problem in found
        .problems
        .extract_if(.., |problem| !names.insert(problem.name.clone()))
    {
        let error = Diagnostic::new(
            &problem.location,
            format!("has the name {}, as another problem does", problem.name),
        );
        found
            .errors
            .push(error.with_help("rename one of them, or judge each by itself"));
    }
}
