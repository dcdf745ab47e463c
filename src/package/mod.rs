//! Finds problems and reads them. Every format gives the same [`Problem`].

mod archive;
mod discover;
mod folder;
mod plain;
mod solutions;

use std::path::{Path, PathBuf};

pub use archive::Archive;
pub use solutions::{named_solution, set_folder};

use crate::model::{Diagnostic, Problem};

#[derive(Default)]
pub struct Found {
    pub problems: Vec<Problem>,
    /// One broken problem does not stop the others.
    pub errors: Vec<Diagnostic>,
    /// Holds the files of the problems that came in zips.
    pub archives: Vec<Archive>,
}

/// `builtins` are the names of the solvers that a problem may give as its reference.
pub fn find(paths: &[PathBuf], builtins: &[&str]) -> Found {
    let mut found = Found::default();
    let mut seen = std::collections::HashSet::new();
    for path in paths {
        let mut folder = path.clone();
        if Archive::is_zip(path) {
            let Ok(archive) = Archive::unpack(path).map_err(|error| found.errors.push(error)) else { continue };
            folder.clone_from(&archive.folder);
            found.archives.push(archive);
        }
        let roots = discover::problem_roots(&folder, &mut found.errors);
        for root in roots.into_iter().filter(|root| seen.insert(root.canonicalize().ok())) {
            match load(&root, builtins) {
                Ok(problem) => found.problems.push(problem),
                Err(error) => found.errors.push(error),
            }
        }
    }
    let paths: Vec<_> = found.problems.iter().map(|problem| real(&problem.root)).collect();
    let mut names: Vec<_> = found.problems.iter_mut().map(|problem| &mut problem.name).collect();
    tell_apart(&mut names, &paths);
    found
}

fn load(root: &Path, builtins: &[&str]) -> Result<Problem, Diagnostic> {
    let name = real(root).file_name().map_or("problem".into(), |name| name.to_string_lossy().into());
    let mut problem = Problem::new(name, root.into());
    plain::read(&mut problem, builtins)?;
    if problem.tests.is_empty() {
        return Err(Diagnostic::new(root, discover::NO_TESTS));
    }
    solutions::add_reference_and_neighbours(&mut problem);
    Ok(problem)
}

/// A folder keeps the name that the user sees, even if it is a link.
fn real(path: &Path) -> PathBuf {
    let resolved = if path.file_name().is_some() { std::path::absolute(path) } else { path.canonicalize() };
    resolved.unwrap_or_else(|_| path.into())
}

/// Puts parent folders in front of equal names until they differ.
pub fn tell_apart(names: &mut [&mut String], paths: &[PathBuf]) {
    for _ in 0..paths.iter().map(|path| path.components().count()).max().unwrap_or(0) {
        let mut counts = std::collections::HashMap::<String, usize>::new();
        names.iter().for_each(|name| *counts.entry(name.to_string()).or_default() += 1);
        for (name, path) in names.iter_mut().zip(paths).filter(|(name, _)| counts[name.as_str()] > 1) {
            if let Some(folder) = path.ancestors().nth(name.split('/').count()).and_then(Path::file_name) {
                name.insert_str(0, &format!("{}/", folder.display()));
            }
        }
    }
}
