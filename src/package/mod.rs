//! Finds problems and reads them. Every format gives the same [`Problem`].

mod archive;
mod discover;
mod folder;
mod folder_kinds;
mod format;
mod formats;
mod kattis;
mod plain;
mod polygon;
mod solutions;
#[cfg(test)]
mod tests;
mod writing;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

pub use archive::{Archive, entry_name, write_entry};
pub use folder::{is_junk, is_no_program, natural_order};
pub use folder_kinds::is_made_by_a_tool;
pub use formats::{is_hidden_settings_file, is_settings_file};
pub use solutions::{named_solution, own_solution, set_folder};
pub use writing::{add_test, answer_path, write_test_file};

use crate::language::Languages;
use crate::model::{Diagnostic, InvalidValue, Problem};

/// What a problem's settings may refer to by name.
#[derive(Clone, Copy)]
pub struct Known<'a> {
    /// The solvers that a problem may give as its reference.
    pub builtins: &'a [&'a str],
    pub languages: &'a Languages,
}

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

/// The problems in these folders and zips.
pub fn find(paths: &[PathBuf], known: Known) -> Found {
    Finder { known, allows_no_tests: false, seen: HashSet::new(), found: Found::default() }.find(paths)
}

/// As [`find`], but a lone folder with no tests in it is a problem too.
pub fn find_even_without_tests(paths: &[PathBuf], known: Known) -> Found {
    let allows_no_tests = matches!(paths, [only] if only.is_dir());
    Finder { known, allows_no_tests, seen: HashSet::new(), found: Found::default() }.find(paths)
}

struct Finder<'a> {
    known: Known<'a>,
    allows_no_tests: bool,
    /// The real paths of the problems so far.
    seen: HashSet<Option<PathBuf>>,
    found: Found,
}

impl Finder<'_> {
    fn find(mut self, paths: &[PathBuf]) -> Found {
        for path in paths {
            match Archive::containing(path).map(Archive::unpack) {
                None => self.add_folder(path, path),
                Some(Ok(archive)) => {
                    self.add_folder(&archive.unpacked(path).unwrap_or(archive.folder.clone()), path);
                    self.found.archives.push(archive);
                }
                Some(Err(error)) => self.found.errors.push(error),
            }
        }
        let mut found = self.found;
        if found.problems.is_empty() {
            found.errors.append(&mut found.skipped);
        }
        let paths: Vec<_> = found.problems.iter().map(|problem| real(&problem.root)).collect();
        let mut names: Vec<_> = found.problems.iter_mut().map(|problem| &mut problem.name).collect();
        tell_apart(&mut names, &paths);
        found
    }

    /// Adds the problems in `folder`, which the user calls `named`. The two differ for a zip.
    fn add_folder(&mut self, folder: &Path, named: &Path) {
        let errors_before = self.found.errors.len();
        let mut roots = discover::problem_roots(folder, &mut self.found.errors);
        if roots.is_empty() && self.found.errors.len() == errors_before {
            if !self.allows_no_tests {
                return self.found.errors.push(no_tests(folder));
            }
            roots.push(folder.into());
        }
        let is_alone = roots.len() == 1;
        for root in roots.into_iter().filter(|root| self.seen.insert(root.canonicalize().ok())) {
            let may_be_empty = self.allows_no_tests && is_alone && root == folder;
            let location = match root.strip_prefix(folder) {
                _ if folder == named => root.clone(),
                Ok(inner) if !is_alone => named.join(inner),
                _ => named.into(),
            };
            match load(&root, self.known) {
                Ok(problem) if may_be_empty || !problem.tests.is_empty() => {
                    self.found.problems.push(Problem { location, ..problem });
                }
                Ok(_) if root != folder && formats::for_folder(&root).may_lack_tests => {
                    self.found.skipped.push(no_tests(&root))
                }
                Ok(_) => self.found.errors.push(no_tests(&root)),
                Err(error) => self.found.errors.push(error),
            }
        }
    }
}

fn no_tests(folder: &Path) -> Diagnostic {
    Diagnostic::new(folder, "no tests found")
        .with_help("a test is a file such as 1.in with its answer in 1.out or 1.ans")
}

/// Reads a problem in its format. A `problem.toml` changes the settings of any format.
fn load(root: &Path, known: Known) -> Result<Problem, Diagnostic> {
    let name = real(root).file_name().map_or("problem".into(), |name| name.to_string_lossy().into());
    let format = formats::for_folder(root);
    let mut problem =
        Problem { name, root: root.into(), is_from_contest: format.has_scoring_rules, ..Problem::default() };
    (format.read)(&mut problem, formats::is_package)?;
    if let Some(path) = folder::child(root, plain::SETTINGS_FILE) {
        plain::read_settings(&path, &mut problem, known, format.has_scoring_rules)?;
    }
    solutions::add_reference_and_neighbours(&mut problem);
    Ok(problem)
}

/// The name of a file that takes the place of stdin or stdout.
fn scratch_file_name(name: &str) -> Result<String, InvalidValue> {
    let is_plain = Path::new(name).file_name().is_some_and(|own| own == name);
    if !is_plain {
        return Err(InvalidValue::new(format!("`{name}` must be a file's name, without a folder")));
    }
    Ok(name.into())
}

/// An absolute path that has a last part. A folder keeps the name that the user sees, even if it is a link.
fn real(path: &Path) -> PathBuf {
    let resolved = if path.file_name().is_some() { std::path::absolute(path) } else { path.canonicalize() };
    resolved.unwrap_or_else(|_| path.into())
}

/// Puts parent folders in front of equal names until they differ.
pub fn tell_apart(names: &mut [&mut String], paths: &[PathBuf]) {
    for _ in 0..paths.iter().map(|path| path.components().count()).max().unwrap_or(0) {
        let mut counts = HashMap::<String, usize>::new();
        for name in names.iter() {
            *counts.entry(name.to_string()).or_default() += 1;
        }
        for (name, path) in names.iter_mut().zip(paths).filter(|(name, _)| counts[name.as_str()] > 1) {
            if let Some(folder) = path.ancestors().nth(name.split('/').count()).and_then(Path::file_name) {
                name.insert_str(0, &format!("{}/", folder.display()));
            }
        }
    }
}
