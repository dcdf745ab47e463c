//! The local headers and modules that a source file names.

use std::collections::{BTreeSet, HashSet};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::entry::Pattern;
use super::files::{MAX_BYTES, MAX_FILES};
use super::{Language, notebook};
use crate::syntax::{self, Code, Family};
use crate::text;

/// The file and all that it imports, directly or not. Only files with the language's own extensions
/// count, so an `#include` of an answer brings nothing along. Nothing outside `boundary` is read.
///
/// The search ends once it has found more than a program may have.
pub fn with_imports(
    file: &Path,
    language: &Language,
    boundary: Option<&Path>,
) -> BTreeSet<PathBuf> {
    with_imports_from(file, file.parent().unwrap_or(file), language, boundary)
}

/// The same for a file in a package, whose imports start at the folder `top`.
pub fn with_imports_from(
    file: &Path,
    top: &Path,
    language: &Language,
    boundary: Option<&Path>,
) -> BTreeSet<PathBuf> {
    let mut search = ImportSearch::new(language, boundary);
    let mut found = BTreeSet::from([file.to_owned()]);
    let mut unread = vec![file.to_owned()];

    while let Some(importer) = unread.pop() {
        for path in search.new_imports(&importer, &[importer.parent().unwrap_or(top), top]) {
            if found.insert(path.clone()) {
                unread.push(path);
            }
        }
        if found.len() > MAX_FILES {
            break;
        }
    }
    found
}

/// The relative paths and the modules that a source imports.
pub fn imported_names(source: &[u8], language: &Language) -> BTreeSet<String> {
    let mut names = match &language.imports {
        Some(pattern) => names_matching(pattern, &String::from_utf8_lossy(source)),
        None => syntax::local_imports(&Code::new(source, language.family)).unwrap_or_default(),
    };
    names.retain(|name| !name.is_empty() && !name.starts_with('/'));
    names
}

/// What the `imports` of a language's entry finds.
fn names_matching(pattern: &Pattern, text: &str) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for captures in pattern.0.captures_iter(text) {
        names.extend(captures.name("path").map(|path| path.as_str()));
        let list = captures.name("names").map_or("", |names| names.as_str());
        names
            .extend(list.split(|character: char| !character.is_alphanumeric() && character != '_'));
    }
    names.into_iter().map(String::from).collect()
}

/// A search that looks at each file and folder once, however many sources name it.
pub(super) struct ImportSearch<'a> {
    language: &'a Language,
    boundary: Option<&'a Path>,
    seen: HashSet<PathBuf>,
    bytes_left: u64,
}

impl<'a> ImportSearch<'a> {
    pub fn new(language: &'a Language, boundary: Option<&'a Path>) -> Self {
        Self {
            language,
            boundary,
            seen: HashSet::new(),
            bytes_left: MAX_BYTES,
        }
    }

    /// The files that `file` imports from any of `folders`, except those that were returned before.
    pub fn new_imports(&mut self, file: &Path, folders: &[&Path]) -> Vec<PathBuf> {
        let mut found = Vec::new();
        for name in self.imported_names(file) {
            for folder in folders {
                for extension in &self.language.extensions {
                    self.add(
                        &without_dots(&folder.join(format!("{name}.{extension}"))),
                        &mut found,
                    );
                }
                let mut path = without_dots(&folder.join(&name));
                if !path.exists() {
                    path = self.found_on_windows(folder, &name).unwrap_or(path);
                }
                if !folder.starts_with(&path) {
                    self.add(&path, &mut found);
                }
            }
        }
        found
    }

    /// The file that an import leads to only on Windows. Python's imports are case-sensitive there too.
    fn found_on_windows(&self, folder: &Path, name: &str) -> Option<PathBuf> {
        match self.language.family {
            Family::C | Family::Cpp => find_on_disk(folder, name),
            Family::JavaScript => {
                find_on_disk(folder, &format!("{name}.js")).or_else(|| find_on_disk(folder, name))
            }
            _ => None,
        }
    }

    fn imported_names(&mut self, file: &Path) -> BTreeSet<String> {
        if notebook::is_notebook(file) {
            let source = notebook::read(file).unwrap_or_default();
            return imported_names(source.as_bytes(), self.language);
        }

        let mut bytes = Vec::new();
        // A file that cannot be read is reported when the program's files are.
        let _ =
            File::open(file).and_then(|file| file.take(self.bytes_left).read_to_end(&mut bytes));
        self.bytes_left -= bytes.len() as u64;
        if self.bytes_left == 0 {
            return BTreeSet::new();
        }

        imported_names(&text::cleaned(&bytes), self.language)
    }

    /// Adds a source file, or those in a folder.
    fn add(&mut self, path: &Path, found: &mut Vec<PathBuf>) {
        if self.seen.contains(path) || !path.exists() || self.real(path).is_none() {
            return;
        }

        let mut walk = WalkDir::new(path).into_iter();
        while let Some(entry) = walk.next() {
            let Ok(entry) = entry else { continue };
            if !self.seen.insert(entry.path().to_owned()) {
                if entry.file_type().is_dir() {
                    walk.skip_current_dir();
                }
            } else if self.is_code(entry.path()) {
                found.push(entry.into_path());
            }
            if found.len() > MAX_FILES {
                return;
            }
        }
    }

    /// Whether a path and its target are both a source or header. A link with a header's name could
    /// lead to any file.
    fn is_code(&self, path: &Path) -> bool {
        self.language.may_import(path)
            && self
                .real(path)
                .is_some_and(|real| real.is_file() && self.language.may_import(&real))
    }

    /// The real path, or `None` if it is outside the boundary.
    fn real(&self, path: &Path) -> Option<PathBuf> {
        path.canonicalize().ok().filter(|real| {
            self.boundary
                .is_none_or(|boundary| real.starts_with(boundary))
        })
    }
}

/// The file that `written` means in a folder on Windows: in any letter case, and with either slash.
fn find_on_disk(folder: &Path, written: &str) -> Option<PathBuf> {
    let mut path = folder.to_owned();
    for part in written.split(['/', '\\']) {
        if path.join(part).exists() {
            path.push(part);
            continue;
        }

        let entries = path.read_dir().ok()?.flatten().map(|entry| entry.path());
        let is_meant = |entry: &PathBuf| {
            let name = entry.file_name().unwrap_or_default();
            name.to_string_lossy().to_lowercase() == part.to_lowercase()
        };
        path = entries.filter(is_meant).min()?;
    }
    Some(without_dots(&path))
}

pub(super) fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            std::path::Component::ParentDir => {
                plain.pop();
            }
            std::path::Component::CurDir => {}
            part => plain.push(part),
        }
    }
    plain
}
