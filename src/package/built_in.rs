//! The problems in the repository's `problems/`, which the program carries with it.

use std::path::Path;

use super::Archive;
use crate::model::Diagnostic;

/// Each file's problem, name and content. `build.rs` lists them.
const FILES: &[(&str, &str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/problems.rs"));

/// Whether a path stands for a built-in problem: it is one's name, and nothing has that name here.
pub fn is_built_in(path: &Path) -> bool {
    files_of(path).next().is_some() && path.symlink_metadata().is_err()
}

pub fn unpack(name: &Path) -> Result<Archive, Diagnostic> {
    Archive::of_files(name, files_of(name))
        .map_err(|error| Diagnostic::new(name, format!("cannot unpack: {error}")))
}

fn files_of(name: &Path) -> impl Iterator<Item = (&'static str, &'static [u8])> {
    let own = FILES
        .iter()
        .filter(move |(problem, ..)| name == Path::new(problem));
    own.map(|&(_, file, content)| (file, content))
}
