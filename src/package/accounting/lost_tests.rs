//! Finds the unused files which show that a problem has more tests than were read.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::language::{Languages, is_binary};
use crate::model::{Diagnostic, Package};
use crate::package::plain;
use crate::text::has_extension;

pub const PACKED: [&str; 8] = ["7z", "bz2", "gz", "tar", "tgz", "xz", "zip", "zst"];
/// The extensions of inputs and answers that no layout reads.
const UNREAD_PARTS: [&str; 4] = ["answer", "exp", "input", "stdin"];

/// The error for a class, if one of the `unused` files of tests is a test that nobody would be
/// graded on. `files` are all of the problem's, from its folder.
pub fn refusal<'a>(
    unused: impl Iterator<Item = &'a PathBuf>,
    problem: &Package,
    files: &[PathBuf],
    languages: &Languages,
) -> Option<Diagnostic> {
    let mut unused = unused.peekable();
    // These formats do not keep their tests as inputs and answers.
    if unused.peek().is_none() || problem.is_in_each_work || problem.overlay.suite.is_some() {
        return None;
    }

    let owners = owners(problem, files, languages);
    let is_lost = |path: &&PathBuf| {
        if has_extension(path, &PACKED) {
            return !unpacked(path).is_dir();
        }
        let is_part = plain::test_name(path.strip_prefix(&problem.root).unwrap_or(path)).is_some()
            || has_extension(path, &UNREAD_PARTS);
        let output_file = problem.spec.task.output_file();
        let is_product = is_binary(path) || output_file.is_some_and(|name| path.ends_with(name));
        is_part && !is_product && !owners.contains(&path.with_extension(""))
    };

    let lost = unused.find(is_lost)?;
    let why = "may be a test that is left out, so the class is not graded";
    let help = if has_extension(lost, &PACKED) {
        "unpack it; if it is already unpacked, move it out of the problem's folder"
    } else {
        "add its other file, or move it out of the problem's folder"
    };
    Some(Diagnostic::new(lost, why).with_help(help))
}

/// The paths, without extensions, of the files that explain another of their name. A source or a
/// document leaves an `.out` file, and an input that the user's patterns leave out has an answer.
fn owners(problem: &Package, files: &[PathBuf], languages: &Languages) -> HashSet<PathBuf> {
    let mut owners = HashSet::new();
    for file in files {
        let is_source = !languages.for_file(file).is_empty() || has_extension(file, &["tex"]);
        let may_be_input = plain::is_input(file)
            || (plain::test_name(file).is_none() && !has_extension(file, &PACKED));
        if is_source || (may_be_input && !problem.input_patterns.is_empty()) {
            let path = problem.root.join(file);
            owners.extend([path.with_extension(""), path]);
        }
    }
    owners
}

fn unpacked(archive: &Path) -> PathBuf {
    let mut path = archive.to_owned();
    while has_extension(&path, &PACKED) {
        path.set_extension("");
    }
    path
}
