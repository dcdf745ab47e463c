//! The problems that a search has found, and the temporary files that they need.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::{Archive, folder, own_tests, plain};
use crate::language::Languages;
use crate::model::{Diagnostic, Package};
use crate::suite::protocol::Started;

/// The problems in some paths, and what went wrong in reading them.
#[derive(Default)]
pub struct Found {
    pub problems: Vec<Package>,
    /// Why problems could not be read. One broken problem does not stop the others.
    pub errors: Vec<Diagnostic>,
    /// Warnings about what is not a problem at all.
    pub(super) skipped: Vec<Diagnostic>,
    /// The zips that problems came in, which hold their unpacked files. One that was in another
    /// comes before that.
    pub(super) archives: Vec<Archive>,
    pub(super) embedded: own_tests::Embedded,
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
