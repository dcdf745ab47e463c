//! The local headers and modules that a source file names.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::Language;

/// The file and all that it imports, directly or not. Only files with the language's own endings
/// count, so an `#include` of an answer brings nothing along.
pub fn with_imports(file: &Path, language: &Language) -> BTreeSet<PathBuf> {
    let mut found = BTreeSet::from([file.to_owned()]);
    let mut unread = vec![file.to_owned()];
    let top = file.parent().unwrap_or(file);
    while let Some(importer) = unread.pop() {
        for folder in BTreeSet::from([importer.parent().unwrap_or(top), top]) {
            let imported = imports_of(&importer, folder, language);
            unread.extend(imported.into_iter().filter(|path| found.insert(path.clone())));
        }
    }
    found
}

pub(super) fn imports_of(file: &Path, folder: &Path, language: &Language) -> Vec<PathBuf> {
    let (Some(pattern), Ok(bytes)) = (&language.imports, fs::read(file)) else { return Vec::new() };
    let text = String::from_utf8_lossy(&bytes);
    let mut names = BTreeSet::new();
    for captures in pattern.0.captures_iter(text.trim_start_matches('\u{feff}')) {
        names.extend(captures.name("path").map(|path| path.as_str()));
        let list = captures.name("names").map_or("", |names| names.as_str());
        names.extend(list.split(|character: char| !character.is_alphanumeric() && character != '_'));
    }
    let mut candidates = Vec::new();
    for name in names.into_iter().filter(|name| !name.is_empty() && !name.starts_with('/')) {
        let path = without_dots(&folder.join(name));
        candidates.extend(language.endings.iter().map(|ending| without_dots(&folder.join(format!("{name}.{ending}")))));
        if folder.starts_with(&path) {
            continue;
        }
        candidates.extend(WalkDir::new(path).into_iter().flatten().map(walkdir::DirEntry::into_path));
    }
    // A link with a header's name could lead to any file.
    let is_code = |path: &Path| path.canonicalize().is_ok_and(|real| real.is_file() && language.may_import(&real));
    candidates.retain(|path| language.may_import(path) && is_code(path));
    candidates
}

fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            std::path::Component::ParentDir => drop(plain.pop()),
            part => plain.push(part),
        }
    }
    plain
}
