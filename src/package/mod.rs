//! Finds problems and reads them. Every format gives the same [`Package`].

mod accounting;
mod archive;
mod built_in;
mod classroom;
mod contest;
mod discover;
mod finder;
mod folder;
mod folder_kinds;
mod format;
mod formats;
mod kattis;
mod library_checker;
mod library_tests;
mod olympiad;
mod own_tests;
mod plain;
mod points;
mod polygon;
mod received;
mod recipes;
mod record;
mod solutions;
#[cfg(test)]
mod tests;
mod toml_file;
mod writing;
mod yaml;
mod yaml_tree;

use std::collections::{BTreeSet, HashMap};
use std::path::{Component, Path, PathBuf};

pub use archive::{Archive, entry_name, write_entry};
pub use built_in::is_built_in;
pub use finder::{Search, find, is_source_file};
pub use folder::{is_junk, is_no_program, natural_order};
pub use folder_kinds::is_made_by_a_tool;
pub use formats::{is_hidden_settings_file, is_settings_file};
pub use kattis::apply_generated_settings;
pub use library_tests::{find_checkout, names_a_problem};
pub use own_tests::offer_files;
pub use received::{ReceivedProblem, ReceivedSettings, ReceivedTest};
pub use record::Record;
pub use solutions::{named_solution, own_solution, set_folder};
pub use writing::{add_test, answer_path, result_path, write_test_file};

use self::accounting::Ledger;
use crate::language::Languages;
use crate::model::{Diagnostic, InvalidValue, Package};
use crate::suite::protocol::Started;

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
    pub problems: Vec<Package>,
    /// Why problems could not be read. One broken problem does not stop the others.
    pub errors: Vec<Diagnostic>,
    /// Warnings about what is not a problem at all.
    skipped: Vec<Diagnostic>,
    /// The zips that problems came in, which hold their unpacked files. One that was in another
    /// comes before that.
    archives: Vec<Archive>,
    embedded: own_tests::Embedded,
}

impl Found {
    /// The errors, as the user is to see them.
    pub fn errors(&self) -> Vec<Diagnostic> {
        self.each_once(self.errors.iter())
    }

    /// The warnings, as the user is to see them.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        let warnings = self
            .skipped
            .iter()
            .chain(self.problems.iter().flat_map(|problem| &problem.warnings));
        self.each_once(warnings)
    }

    /// Problems that share a folder or a settings file may all have the same thing to say.
    fn each_once<'a>(&self, diagnostics: impl Iterator<Item = &'a Diagnostic>) -> Vec<Diagnostic> {
        let mut seen = BTreeSet::new();
        let new = diagnostics.filter(|diagnostic| seen.insert(*diagnostic));
        new.map(|diagnostic| self.relocated(diagnostic)).collect()
    }

    /// Completes a problem with the cases of its suite. See [`plain::add_cases`].
    pub fn add_cases(
        &mut self,
        problem: &mut Package,
        cases: &[Started],
        keeps_limits: bool,
        languages: &Languages,
    ) -> Result<(), Diagnostic> {
        let path = folder::child(&problem.root, plain::SETTINGS_FILE).unwrap_or_default();
        plain::add_cases(
            &path,
            problem,
            cases,
            keeps_limits,
            languages,
            &mut self.embedded,
        )
    }

    /// Unpacks a solution that is a zip of outputs, if any problem takes those.
    pub fn unpack_outputs(&mut self, path: &Path) -> Result<(), Diagnostic> {
        if Archive::is_zip(path) && self.problems.iter().any(|problem| problem.is_output_only) {
            self.archives.push(Archive::unpack(path)?);
        }
        Ok(())
    }

    /// Where a path into one of the zips is after unpacking. Any other path is unchanged.
    pub fn unpacked(&self, path: &Path) -> PathBuf {
        if path.exists() && !Archive::is_zip(path) {
            return path.into();
        }
        let unpack = |path: PathBuf, archive: &Archive| archive.unpacked(&path).unwrap_or(path);
        self.archives.iter().rfold(path.into(), unpack)
    }

    /// The reverse of [`Self::unpacked`]: the path by which the user would name a file.
    pub fn as_named(&self, path: &Path) -> PathBuf {
        let rename = |path: PathBuf, archive: &Archive| archive.as_named(&path).unwrap_or(path);
        self.archives.iter().fold(path.into(), rename)
    }

    /// The diagnostic, with its place in the zip that it came from.
    pub fn relocated(&self, diagnostic: &Diagnostic) -> Diagnostic {
        let path = diagnostic.path.as_ref().map(|path| self.as_named(path));
        Diagnostic {
            path,
            message: self.with_named_paths(&diagnostic.message),
            ..diagnostic.clone()
        }
    }

    /// A text for people, with the path of each zip wherever it quotes that zip's temporary folder.
    pub fn with_named_paths(&self, text: &str) -> String {
        let replace = |text: String, archive: &Archive| {
            text.replace(
                &*archive.folder.to_string_lossy(),
                &archive.zip.to_string_lossy(),
            )
        };
        self.archives.iter().fold(text.into(), replace)
    }
}

/// Reads a problem in its format. A `problem.toml` changes the settings of any format. `zip` is the
/// one that the folder was unpacked from, and `input_patterns` are those of the command line.
fn load(
    root: &Path,
    zip: Option<&Path>,
    input_patterns: &[String],
    known: Known,
    embedded: &mut own_tests::Embedded,
) -> Result<Package, Diagnostic> {
    let name = real(root)
        .file_name()
        .map_or("problem".into(), |name| name.to_string_lossy().into());
    let format = formats::for_folder(root);
    if format.has_scoring_rules && !input_patterns.is_empty() {
        let why = "is a contest package, which has its own tests and takes no --inputs";
        return Err(Diagnostic::new(root, why));
    }

    let mut problem = Package {
        name,
        input_patterns: input_patterns.into(),
        root: root.into(),
        location: zip.unwrap_or(root).into(),
        is_from_contest: format.has_scoring_rules,
        ..Package::default()
    };

    let mut ledger = Ledger::default();
    (format.read)(&mut problem, &mut ledger, formats::is_package, embedded)?;
    contest::apply_time_limit(&mut problem)?;
    if let Some(path) = folder::child(root, plain::SETTINGS_FILE) {
        plain::read_settings(
            &path,
            &mut problem,
            known,
            format.has_scoring_rules,
            embedded,
        )?;
        ledger.add_file(path);
    }
    solutions::add_reference_and_neighbours(&mut problem);
    // A suite has no groups before its cases are listed.
    if let Some(path) = folder::child(root, plain::SETTINGS_FILE)
        && problem.overlay.suite.is_none()
    {
        plain::read_expectations(&path, &mut problem)?;
    }
    Record::read(root)?.apply(&mut problem);
    if problem.tests.iter().any(|test| test.command.is_some()) {
        let files = plain::files_of(root, formats::is_package)?;
        plain::lay_out_commands(&mut problem, &files, known.languages)?;
    }

    let files = accounting::files_in(root, format)?;
    accounting::settle(&mut problem, &ledger, &files, format, known.languages);
    Ok(problem)
}

/// The name of a file that takes the place of stdin or stdout.
fn scratch_file_name(name: &str) -> Result<String, InvalidValue> {
    let is_plain = Path::new(name).file_name().is_some_and(|own| own == name);
    if !is_plain {
        return Err(InvalidValue::new(format!(
            "`{name}` must be a file's name, without a folder"
        )));
    }
    Ok(name.into())
}

/// Whether a pattern matches the name of a test or a solution, or a folder that it is in.
fn matches_name_or_folder(pattern: &globset::GlobMatcher, name: &str) -> bool {
    Path::new(name)
        .ancestors()
        .any(|part| !part.as_os_str().is_empty() && pattern.is_match(part))
}

/// Whether a relative path leads to something below the folder that it starts from.
fn stays_within(path: &Path) -> bool {
    path.file_name().is_some()
        && path
            .components()
            .all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}

/// An absolute path that has a last part. A folder keeps the name that the user sees, even if it is
/// a link.
fn real(path: &Path) -> PathBuf {
    let resolved = if path.file_name().is_some() {
        std::path::absolute(path)
    } else {
        path.canonicalize()
    };
    resolved.unwrap_or_else(|_| path.into())
}

/// Puts parent folders in front of equal names until they differ.
pub fn tell_apart(names: &mut [&mut String], paths: &[PathBuf]) {
    let depths = paths.iter().map(|path| path.components().count());
    for _ in 0..depths.max().unwrap_or(0) {
        let mut counts = HashMap::<String, usize>::new();
        for name in names.iter() {
            *counts.entry(name.to_string()).or_default() += 1;
        }

        for (name, path) in names
            .iter_mut()
            .zip(paths)
            .filter(|(name, _)| counts[name.as_str()] > 1)
        {
            if let Some(folder) = path
                .ancestors()
                .nth(name.split('/').count())
                .and_then(Path::file_name)
            {
                name.insert_str(0, &format!("{}/", folder.display()));
            }
        }
    }
}
