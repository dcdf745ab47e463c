//! Reading folders as people leave them: any letter case, with junk among the files.

use std::cmp::Ordering;
use std::collections::HashMap;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::language::is_binary;
use crate::model::Diagnostic;
use crate::text::has_extension;

const JUNK_NAMES: [&str; 5] = [
    "__MACOSX",
    "__pycache__",
    "node_modules",
    "Thumbs.db",
    "desktop.ini",
];
const MAX_DEPTH: usize = 32;
const MAX_ENTRIES: usize = 2_000_000;
/// The most links to one folder. Folders that each link twice to the next give more paths than
/// could be listed.
const MAX_LINKS_TO_A_FOLDER: usize = 256;

pub fn is_junk(name: &OsStr) -> bool {
    let name = name.as_encoded_bytes();
    name.starts_with(b".")
        || name.ends_with(b"~")
        || JUNK_NAMES
            .iter()
            .any(|known| name.eq_ignore_ascii_case(known.as_bytes()))
}

/// Whether a file is one of the notes, headers, test data and stale binaries that are kept among
/// programs.
pub fn is_no_program(file: &Path) -> bool {
    let notes = ["md", "txt", "pdf", "tex", "desc"];
    let data = ["in", "out", "ans", "yaml", "json"];
    let headers = ["h", "hpp"];
    let binaries = ["o", "class", "pyc", "exe", "bin"];
    let copies = ["template", "bak", "orig"];
    has_extension(
        file,
        &[&notes[..], &data, &headers, &binaries, &copies].concat(),
    )
}

/// Whether a file in `root` is a compiler's `a.out`, and not the answer of a test `a`.
pub fn is_compiled_a_out(root: &Path, file: &Path) -> bool {
    file.ends_with("a.out") && is_binary(&root.join(file))
}

/// The order of names as people mean it: 2 before 10, whatever the letter case, and a folder's
/// files together.
pub fn natural_order(left: &str, right: &str) -> Ordering {
    let lower_left = left.to_lowercase();
    let lower_right = right.to_lowercase();
    let mut parts = lower_left
        .split('/')
        .zip(lower_right.split('/'))
        .map(|(left, right)| alphanumeric_sort::compare_str(left, right));
    parts
        .find(|order| order.is_ne())
        .unwrap_or_else(|| left.len().cmp(&right.len()).then(left.cmp(right)))
}

pub fn sort_naturally(paths: &mut [PathBuf]) {
    paths.sort_by(|left, right| natural_order(&left.to_string_lossy(), &right.to_string_lossy()));
}

/// A folder's entries in natural order; none if it cannot be read.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .filter(|entry| !is_junk(&entry.file_name()));
    let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
    sort_naturally(&mut paths);
    paths
}

/// The entry of that name, in any letter case.
pub fn child(folder: &Path, name: &str) -> Option<PathBuf> {
    let exact = folder.join(name);
    if exact.exists() {
        return Some(exact);
    }

    let mut entries = fs::read_dir(folder).ok()?.flatten();
    let entry = entries.find(|entry| entry.file_name().eq_ignore_ascii_case(name))?;
    Some(entry.path())
}

/// The files at any depth, relative to `root`. A broken link counts as a file, so that a lost test
/// is noticed. `enter` says which folders to look into.
pub fn files(
    root: &Path,
    mut enter: impl FnMut(&Path) -> bool,
) -> Result<Vec<PathBuf>, Diagnostic> {
    let is_wanted = |entry: &walkdir::DirEntry| {
        entry.depth() == 0
            || (!is_junk(entry.file_name()) && (!entry.file_type().is_dir() || enter(entry.path())))
    };
    let walk = WalkDir::new(root)
        .follow_links(true)
        .into_iter()
        .filter_entry(is_wanted);

    let mut files = Vec::new();
    let mut visits = HashMap::<_, usize>::new();
    for (count, entry) in walk.enumerate() {
        if count > MAX_ENTRIES {
            return Err(Diagnostic::new(
                root,
                format!("holds more than {MAX_ENTRIES} files"),
            ));
        }

        match entry {
            Ok(entry) if entry.depth() > MAX_DEPTH => {
                return Err(Diagnostic::new(
                    root,
                    format!("is more than {MAX_DEPTH} folders deep"),
                ));
            }
            Ok(entry) if entry.file_type().is_file() => {
                files.push(entry.relative_path().to_owned())
            }
            Ok(entry) if entry.file_type().is_dir() && entry.path_is_symlink() => {
                let visits = visits.entry(entry.path().canonicalize().ok()).or_default();
                *visits += 1;
                if *visits > MAX_LINKS_TO_A_FOLDER {
                    let message = format!(
                        "has links that lead to one folder in more than \
                         {MAX_LINKS_TO_A_FOLDER} ways"
                    );
                    return Err(Diagnostic::new(root, message));
                }
            }
            Ok(_) => {}
            Err(error) => {
                let path = error.path().unwrap_or(root);
                let name = path.file_name().unwrap_or_default();
                if error.loop_ancestor().is_some() || is_junk(name) {
                    // What a loop leads to is listed already.
                } else if path.is_symlink() && !path.exists() {
                    files.push(path.strip_prefix(root).unwrap_or(path).to_owned());
                } else {
                    let cause = error
                        .io_error()
                        .map_or(error.to_string(), ToString::to_string);
                    return Err(Diagnostic::new(path, format!("cannot be read: {cause}")));
                }
            }
        }
    }
    Ok(files)
}
