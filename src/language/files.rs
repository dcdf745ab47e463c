//! Reads a program's files, within limits.

use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::notebook::{self, is_notebook};
use super::{Language, Languages, ProjectError};
use crate::model::{MIB, Source};
use crate::text;

pub const MAX_FILES: usize = 4000;
pub const MAX_BYTES: u64 = 64 * MIB;

/// The path of each file, by its name in the program.
pub type Paths = BTreeMap<PathBuf, PathBuf>;
/// The content of each file, by its name in the program.
pub type Files = BTreeMap<PathBuf, Vec<u8>>;

/// The real path, except that a file keeps its own name even if it is a link.
pub fn absolute(path: &Path) -> io::Result<PathBuf> {
    match (std::path::absolute(path)?.parent(), path.file_name()) {
        (Some(folder), Some(name)) if path.metadata()?.is_file() => {
            Ok(folder.canonicalize()?.join(name))
        }
        _ => path.canonicalize(),
    }
}

pub fn unreadable(path: &Path, error: impl std::fmt::Display) -> ProjectError {
    ProjectError::Unusable(format!("cannot read {}: {error}", path.display()))
}

/// The files of a program that is a folder, without junk and hidden files.
pub fn files_in(
    folder: &Path,
    source: &Source,
    table: &Languages,
    is_hidden: &dyn Fn(&Path) -> bool,
) -> Result<Paths, ProjectError> {
    let is_junk = |entry: &walkdir::DirEntry| {
        let is_made_by_a_tool = ["__MACOSX", "__pycache__", "target"]
            .iter()
            .any(|name| entry.file_name() == *name);
        let is_ignored = source
            .ignored
            .iter()
            .any(|name| name == entry.relative_path());
        entry.depth() > 0 && (entry.is_hidden() || is_made_by_a_tool || is_ignored)
    };

    let mut files = BTreeMap::new();
    for entry in WalkDir::new(folder)
        .into_iter()
        .filter_entry(|entry| !is_junk(entry))
    {
        let entry = entry.map_err(|error| unreadable(folder, error))?;
        // A link out of the folder could bring any of the user's files into the sandbox.
        let is_shared_code = |real: &Path| source.may_use(real) && table.is_code(real);
        let is_inside = entry.path().canonicalize().is_ok_and(|real| {
            real.is_file() && (real.starts_with(folder) || is_shared_code(&real))
        });
        if is_inside && !is_hidden(entry.path()) {
            files.insert(entry.relative_path().to_owned(), entry.into_path());
        }
        check_count(&files)?;
    }
    Ok(files)
}

fn check_count(paths: &Paths) -> Result<(), ProjectError> {
    if paths.len() > MAX_FILES {
        return Err(ProjectError::Unusable(format!(
            "a program may have at most {MAX_FILES} files"
        )));
    }
    Ok(())
}

/// Whether a file starts with a `#!` line that ends in CRLF.
pub fn is_windows_script(content: &[u8]) -> bool {
    let mut lines = content.split(|&byte| byte == b'\n');
    lines
        .next()
        .is_some_and(|line| line.starts_with(b"#!") && line.ends_with(b"\r"))
}

/// The contents of the files, with sources, headers and scripts cleaned by [`text::clean`].
pub fn read_files(paths: &Paths, language: &Language) -> Result<Files, ProjectError> {
    check_count(paths)?;
    let size: u64 = paths
        .values()
        .filter_map(|path| Some(path.metadata().ok()?.len()))
        .sum();
    if size > MAX_BYTES {
        return Err(ProjectError::Unusable(format!(
            "a program's files may hold at most {} MiB",
            MAX_BYTES / MIB
        )));
    }

    let mut files = Files::new();
    for (name, path) in paths {
        let content = if is_notebook(path) && !is_notebook(name) {
            let file_name = path.file_name().unwrap_or_default().display();
            let unusable = |why| ProjectError::Unusable(format!("{file_name} {why}"));
            notebook::read(path).map_err(unusable)?.into()
        } else {
            let bytes = fs::read(path).map_err(|error| unreadable(path, error))?;
            if language.may_import(path) || is_windows_script(&bytes) {
                text::cleaned(&bytes)
            } else {
                bytes
            }
        };
        files.insert(name.clone(), content);
    }
    Ok(files)
}
