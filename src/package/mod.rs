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

/// The problems in some paths, and what went wrong in reading them.
#[derive(Default)]
pub struct Found {
    pub problems: Vec<Problem>,
    /// Why problems could not be read. One broken problem does not stop the others.
    pub errors: Vec<Diagnostic>,
    /// Warnings about what is not a problem at all.
    skipped: Vec<Diagnostic>,
    /// The zips that problems came in, which hold their unpacked files.
    archives: Vec<Archive>,
}

impl Found {
    /// The errors, as the user is to see them.
    pub fn errors(&self) -> Vec<Diagnostic> {
        self.errors.iter().map(|error| self.relocated(error)).collect()
    }

    /// The warnings, as the user is to see them.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        let warnings = self.skipped.iter().chain(self.problems.iter().flat_map(|problem| &problem.warnings));
        warnings.map(|warning| self.relocated(warning)).collect()
    }

    /// Where a file lies now that the user names within one of the problems' zips. Any other path stays.
    pub fn unpacked(&self, path: &Path) -> PathBuf {
        if path.exists() {
            return path.into();
        }
        self.archives.iter().find_map(|archive| archive.unpacked(path)).unwrap_or(path.into())
    }

    /// The reverse of [`Self::unpacked`]: the path by which the user would name a file.
    pub fn as_named(&self, path: &Path) -> PathBuf {
        self.archives.iter().find_map(|archive| archive.as_named(path)).unwrap_or(path.into())
    }

    /// The diagnostic, with its place in the zip that it came from.
    pub fn relocated(&self, diagnostic: &Diagnostic) -> Diagnostic {
        let path = diagnostic.path.as_ref().map(|path| self.as_named(path));
        Diagnostic { path, message: self.with_named_paths(&diagnostic.message), ..diagnostic.clone() }
    }

    /// A text for people, with the path of each zip wherever it quotes that zip's temporary folder.
    pub fn with_named_paths(&self, text: &str) -> String {
        let replace = |text: String, archive: &Archive| {
            text.replace(&*archive.folder.to_string_lossy(), &archive.zip.to_string_lossy())
        };
        self.archives.iter().fold(text.into(), replace)
    }
}

/// The problems in these folders and zips. `builtins` are the names of the solvers that a problem may give as its reference.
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
