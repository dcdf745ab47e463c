//! The folders in which a source's tests are looked for.

use std::path::{Path, PathBuf};

use crate::package::formats::is_package;
use crate::package::{real, solutions};

/// The folder in which a source's tests are looked for: its own, or the one that has `src/` in it.
pub fn home_of(source: &Path) -> PathBuf {
    let folder = source.parent().unwrap_or(source);
    let is_sources = |part: &Path| part.ends_with("src") || part.ends_with("src/bin");
    let is_rust = source
        .extension()
        .is_some_and(|extension| extension == "rs");
    let real = real(source);
    let sources_index = real.ancestors().skip(1).take(2).position(is_sources);

    let home = if is_rust && let Some(index) = sources_index {
        let levels = real
            .ancestors()
            .skip(1 + index)
            .take_while(|part| is_sources(part))
            .count();
        (0..index + levels).fold(folder.to_owned(), |folder, _| above(&folder))
    } else {
        folder.into()
    };

    or_current(home)
}

/// The package that a folder of solutions is in, or belongs to.
pub fn package_above(home: &Path) -> Option<PathBuf> {
    let folders =
        std::iter::successors(Some(home.to_owned()), |folder| Some(above(folder))).take(4);
    folders.map(or_current).find_map(|folder| {
        if is_package(&folder) {
            Some(folder)
        } else {
            solutions::problem_beside(&above(&above(&folder)), &folder)
        }
    })
}

/// The parent of a folder, as the user would write it.
fn above(folder: &Path) -> PathBuf {
    match (folder.parent(), folder.file_name()) {
        (Some(parent), Some(_)) => parent.into(),
        _ => folder.join(".."),
    }
}

/// The folder, or `.` for the empty path.
fn or_current(folder: PathBuf) -> PathBuf {
    if folder.as_os_str().is_empty() {
        ".".into()
    } else {
        folder
    }
}
