//! Finds problems and reads them. Every format gives the same [`Problem`].

mod archive;
mod discover;
mod folder;
mod kattis;
mod plain;
mod polygon;
mod solutions;
#[cfg(test)]
mod tests;
mod writing;

use std::path::{Path, PathBuf};

pub use archive::Archive;
pub use discover::is_made_by_a_tool;
pub use folder::{is_junk, is_no_program};
pub use solutions::{named_solution, own_solution, set_folder};
pub use writing::{add_test, answer_path, write_test_file};

use crate::model::{Diagnostic, Problem};

#[derive(Default)]
pub struct Found {
    pub problems: Vec<Problem>,
    /// One broken problem does not stop the others.
    pub errors: Vec<Diagnostic>,
    /// About what is not a problem at all.
    skipped: Vec<Diagnostic>,
    /// Holds the files of the problems that came in zips.
    archives: Vec<Archive>,
}

impl Found {
    pub fn error_messages(&self) -> Vec<String> {
        self.errors.iter().map(|error| self.shown(error)).collect()
    }

    pub fn warning_messages(&self) -> Vec<String> {
        self.skipped
            .iter()
            .chain(self.problems.iter().flat_map(|problem| &problem.warnings))
            .map(|warning| self.shown(warning))
            .collect()
    }

    /// Where a file lies now that the user names within one of the problems' zips. Any other path stays.
    pub fn unpacked(&self, path: &Path) -> PathBuf {
        let inside = self.archives.iter().filter(|_| !path.exists()).find_map(|archive| archive.unpacked(path));
        inside.unwrap_or(path.into())
    }

    /// With the path of any zip in place of its temporary folder.
    pub fn shown(&self, message: impl ToString) -> String {
        self.archives.iter().fold(message.to_string(), |message, archive| archive.shown(&message))
    }
}

/// `builtins` are the names of the solvers that a problem may give as its reference.
pub fn find(paths: &[PathBuf], builtins: &[&str]) -> Found {
    let mut found = Found::default();
    let mut seen = std::collections::HashSet::new();
    for path in paths {
        let mut folder = path.clone();
        if let Some(zip) = Archive::containing(path) {
            let Ok(archive) = Archive::unpack(zip).map_err(|error| found.errors.push(error)) else { continue };
            folder = archive.unpacked(path).unwrap_or(archive.folder.clone());
            found.archives.push(archive);
        }
        let roots = discover::problem_roots(&folder, &mut found.errors);
        let is_alone = roots.len() == 1;
        for root in roots.into_iter().filter(|root| seen.insert(root.canonicalize().ok())) {
            match load(&root, builtins) {
                Ok(problem) if problem.tests.is_empty() => {
                    // A contest may hold a package whose tests are yet to be generated.
                    let list = if root != folder && kattis::is_package(&root) {
                        &mut found.skipped
                    } else {
                        &mut found.errors
                    };
                    list.push(Diagnostic::new(&root, discover::NO_TESTS));
                }
                Ok(problem) => {
                    let location = match root.strip_prefix(&folder) {
                        Ok(inner) if folder != *path && !is_alone => path.join(inner),
                        _ if folder != *path => path.clone(),
                        _ => root,
                    };
                    found.problems.push(Problem { location, ..problem });
                }
                Err(error) => found.errors.push(error),
            }
        }
    }
    if found.problems.is_empty() {
        found.errors.append(&mut found.skipped);
    }
    let paths: Vec<_> = found.problems.iter().map(|problem| real(&problem.root)).collect();
    let mut names: Vec<_> = found.problems.iter_mut().map(|problem| &mut problem.name).collect();
    tell_apart(&mut names, &paths);
    found
}

/// As [`find`], but a lone folder with no tests in it is a problem too.
pub fn find_even_without_tests(paths: &[PathBuf], builtins: &[&str]) -> Found {
    let mut found = find(paths, builtins);
    if let ([root], [], [error]) = (paths, &found.problems[..], &found.errors[..])
        && root.is_dir()
        && *error == Diagnostic::new(root, discover::NO_TESTS)
    {
        found.errors.clear();
        match load(root, builtins) {
            Ok(problem) => found.problems.push(Problem { location: root.clone(), ..problem }),
            Err(error) => found.errors.push(error),
        }
    }
    found
}

fn load(root: &Path, builtins: &[&str]) -> Result<Problem, Diagnostic> {
    let name = real(root).file_name().map_or("problem".into(), |name| name.to_string_lossy().into());
    let mut problem = Problem { name, root: root.into(), ..Problem::default() };
    if kattis::is_package(root) {
        kattis::read(&mut problem)?;
    } else if let Some(path) = folder::child(root, polygon::SETTINGS_FILE) {
        polygon::read(&path, &mut problem)?;
    } else {
        plain::read(&mut problem)?;
    }
    if let Some(path) = folder::child(root, plain::SETTINGS_FILE) {
        plain::read_settings(&path, &mut problem, builtins)?;
    }
    let judging = &problem.judging;
    if judging.interactor.is_some() && (judging.input_file.is_some() || judging.output_file.is_some()) {
        return Err(Diagnostic::new(root, "an interactive problem with named input or output files is not supported"));
    }
    solutions::add_reference_and_neighbours(&mut problem);
    Ok(problem)
}

/// The name of a file that takes the place of stdin or stdout.
fn scratch_file_name(name: &str) -> Result<String, String> {
    let is_plain = Path::new(name).file_name().is_some_and(|own| own == name);
    is_plain.then(|| name.into()).ok_or(format!("`{name}` must be a file's name, without a folder"))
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
