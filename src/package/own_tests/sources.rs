//! Which files are sources that may be judged on tests of their own.

use std::path::{Path, PathBuf};

use super::names;
use crate::language::{Languages, Shebang, is_binary};
use crate::package::folder;

/// Whether a path is a program in one file, and so stands for that program's own tests.
pub fn is_source_file(path: &Path, languages: &Languages) -> bool {
    path.is_file()
        && (!languages.for_file(path).is_empty()
            || is_binary(path)
            || Shebang::read(path).is_some())
}

/// The sources in a folder, or in its Cargo project, that may be solutions.
pub fn sources_in(folder: &Path, languages: &Languages) -> Vec<PathBuf> {
    let mut files = folder::entries(folder);
    files.extend(folder::entries(&folder.join("src/bin")));
    files.push(folder.join("src/main.rs"));
    files.retain(|file| {
        !languages.for_file(file).is_empty() && file.is_file() && !names::is_tool(file)
    });
    files
}
