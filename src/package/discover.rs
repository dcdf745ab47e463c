//! Decides which folders and zips are problems, and which are left out.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::accounting::{looks_like_a_test, looks_like_settings, other_tool};
use super::folder::{self, is_junk};
use super::folder_kinds::{holds_a_tests_files, is_made_by_a_tool, is_test_folder};
use super::formats::{has_marker, is_marker, is_package};
use super::own_tests::{self, Embedded, Pairs};
use super::{Archive, Known, plain};
use crate::model::Diagnostic;

const MAX_DEPTH: usize = 16;

/// What the search has found.
pub enum Place {
    /// A problem's folder.
    Root(PathBuf),
    /// A zip that holds a package.
    Zip(PathBuf),
    /// The sources of one folder, with their own tests.
    Pairs(Pairs),
    /// Sources, tests or settings that are part of no problem.
    LeftOut(PathBuf),
}

impl Place {
    pub fn is_left_out(&self) -> bool {
        matches!(self, Self::LeftOut(_))
    }
}

/// What a search does with the sources that it finds.
#[derive(Clone, Copy, PartialEq)]
pub enum Sources {
    /// The user names the solutions.
    Ignored,
    /// The problems bring their solutions, so a folder of other sources is left out.
    Noted,
    /// Each is paired with its own tests.
    Paired,
}

/// A search through folders.
pub struct Walk<'a> {
    pub known: Known<'a>,
    pub sources: Sources,
    pub embedded: &'a mut Embedded,
    /// What cannot be read is added here.
    pub errors: &'a mut Vec<Diagnostic>,
    /// The real paths of the folders so far.
    pub seen: HashSet<PathBuf>,
}

/// A folder's entries.
struct Listing {
    /// Its files from the folder itself, with those in folders such as `in/` and `out/`, which each
    /// hold one half of its tests.
    files: Vec<PathBuf>,
    /// The paths of its other folders.
    folders: Vec<PathBuf>,
}

impl Walk<'_> {
    /// All that is at or below a path.
    pub fn places(mut self, path: &Path) -> Vec<Place> {
        if path.is_file() {
            self.errors.push(
                Diagnostic::new(path, "is a file")
                    .with_help("give a problem's folder here, and a solution after -s"),
            );
            return Vec::new();
        }
        self.visit(path, 0)
    }

    fn visit(&mut self, folder: &Path, depth: usize) -> Vec<Place> {
        let Some(Listing { files, mut folders }) = self.list(folder) else {
            return Vec::new();
        };
        if is_package(folder) {
            return vec![Place::Root(folder.into())];
        }
        if depth == MAX_DEPTH && !folders.is_empty() {
            let message = format!("is more than {MAX_DEPTH} folders deep");
            self.errors.push(Diagnostic::new(folder, message));
            folders.clear();
        }

        let is_of_another_tool = is_of_another_tool(folder, &files);
        if self.sources == Sources::Paired
            && !is_of_another_tool
            && let Some(pairs) = own_tests::pair_all(folder, self.known, self.embedded)
        {
            return self.with_those_below(pairs, &folders, depth);
        }

        let mut below: Vec<_> = folders
            .iter()
            .flat_map(|folder| self.visit(folder, depth + 1))
            .collect();

        // A package's template has samples to hand out and programs' own tests, but no data.
        let is_template = depth > 0
            && has_marker(folder)
            && !folders.iter().any(|folder| is_test_folder(folder))
            && !plain::holds_tests(&files, false);
        let is_problem =
            is_of_another_tool || (!is_template && has_own_tests(folder, &files, &below));
        if !is_problem && !is_template {
            return self.without_a_problem(folder, &files, below, depth);
        }

        below.retain(stands_by_itself);
        let own = if is_problem {
            Place::Root(folder.into())
        } else {
            Place::LeftOut(folder.into())
        };
        below.insert(0, own);
        below
    }

    /// Gives nothing for a folder that was seen before, or that cannot be read.
    fn list(&mut self, folder: &Path) -> Option<Listing> {
        let opened = folder
            .canonicalize()
            .and_then(|real| Ok((self.seen.insert(real), fs::read_dir(folder)?)));
        let entries = match opened {
            Ok((true, entries)) => entries,
            Ok((false, _)) => return None,
            Err(error) => {
                self.errors
                    .push(Diagnostic::new(folder, format!("cannot be read: {error}")));
                return None;
            }
        };

        let mut files = Vec::new();
        let mut folders = Vec::new();
        for entry in entries.flatten() {
            let name = PathBuf::from(entry.file_name());
            let path = entry.path();
            let is_folder = entry
                .file_type()
                .is_ok_and(|kind| kind.is_dir() || (kind.is_symlink() && path.is_dir()));

            if is_junk(name.as_os_str()) {
                continue;
            } else if !is_folder {
                files.push(name);
            } else if is_made_by_a_tool(&path) || holds_a_tests_files(&path) {
                continue;
            } else if holds_inputs_or_answers(&path) {
                let inner = folder::files(&path, |_| true).unwrap_or_default();
                files.extend(inner.iter().map(|file| name.join(file)));
            } else {
                folders.push(path);
            }
        }

        folder::sort_naturally(&mut folders);
        Some(Listing { files, folders })
    }

    /// The sources of a folder, and what is in those of its folders that they do not use.
    fn with_those_below(&mut self, pairs: Pairs, folders: &[PathBuf], depth: usize) -> Vec<Place> {
        let mut places = Vec::new();
        for folder in folders {
            if !is_test_folder(folder) && !folder.ends_with("t") {
                if !pairs.uses(folder) {
                    places.extend(self.visit(folder, depth + 1));
                }
                continue;
            }

            // Such as `tests/c/`, where there is no source `c`.
            for inner in folder::entries(folder) {
                let is_unused = inner.is_dir() && !is_test_folder(&inner) && !pairs.uses(&inner);
                if is_unused && !self.visit(&inner, depth + 1).is_empty() {
                    places.push(Place::LeftOut(inner));
                }
            }
        }

        places.insert(0, Place::Pairs(pairs));
        places
    }

    /// What is found in a folder that is no problem itself.
    fn without_a_problem(
        &self,
        folder: &Path,
        files: &[PathBuf],
        mut below: Vec<Place>,
        depth: usize,
    ) -> Vec<Place> {
        let has_problems = !below.iter().all(Place::is_left_out);
        let mut zips: Vec<_> = files.iter().map(|name| folder.join(name)).collect();
        zips.retain(|path| is_zipped_package(path));
        folder::sort_naturally(&mut zips);

        // Beside other problems, a zip is most often a copy of one of them.
        if has_problems {
            zips.retain(|zip| !zip.with_extension("").is_dir());
            below.extend(zips.into_iter().map(Place::LeftOut));
        } else if !zips.is_empty() {
            below.extend(zips.into_iter().map(Place::Zip));
            return below;
        }

        let sources = match self.sources {
            Sources::Ignored => Vec::new(),
            Sources::Noted | Sources::Paired => own_tests::sources_in(folder, self.known.languages),
        };
        let may_matter =
            |name: &PathBuf| looks_like_a_test(name) || looks_like_settings(&folder.join(name));
        if !has_problems
            && depth > 0
            && (!sources.is_empty() || !below.is_empty() || files.iter().any(may_matter))
        {
            return vec![Place::LeftOut(folder.into())];
        }

        // Beside problems that have solutions, sources are usually the jury's scripts.
        if self.sources == Sources::Paired || own_tests::has_cph(folder) {
            below.extend(sources.into_iter().map(Place::LeftOut));
        }
        below
    }
}

/// Whether a folder is named like `in/` or `out/`, and is no package and has no tests by itself.
fn holds_inputs_or_answers(folder: &Path) -> bool {
    let name = folder.file_name().and_then(|name| name.to_str());
    if name.and_then(plain::role_of_folder).is_none() || is_package(folder) {
        return false;
    }
    !folder::files(folder, |_| true).is_ok_and(|files| plain::holds_tests(&files, false))
}

fn is_of_another_tool(folder: &Path, files: &[PathBuf]) -> bool {
    files
        .iter()
        .any(|name| other_tool(&folder.join(name)).is_some())
}

/// Whether a place is no part of a plain problem that is around it.
fn stands_by_itself(place: &Place) -> bool {
    match place {
        Place::Root(root) => {
            let is_of_a_tool = |path: &PathBuf| other_tool(path).is_some();
            is_package(root)
                || (!is_test_folder(root) && folder::entries(root).iter().any(is_of_a_tool))
        }
        Place::Pairs(_) | Place::Zip(_) => true,
        Place::LeftOut(_) => false,
    }
}

/// Whether a folder is one plain problem, with the tests in it and below it.
fn has_own_tests(folder: &Path, files: &[PathBuf], below: &[Place]) -> bool {
    let mut parts = Vec::new();
    for place in below.iter().filter(|place| !stands_by_itself(place)) {
        if let Place::Root(root) = place {
            parts.push(root);
        }
    }

    let sorts_tests = |root: &&PathBuf| root.parent() == Some(folder) && is_test_folder(root);
    let has_statement = files.iter().any(|name| {
        name.file_stem()
            .is_some_and(|stem| stem.eq_ignore_ascii_case("statement"))
    });
    let owns_those_below = !parts.is_empty() && (has_statement || parts.iter().all(sorts_tests));
    owns_those_below || plain::holds_tests(files, below.iter().all(Place::is_left_out))
}

/// Whether a zip has a format's settings at its top or in a folder there. `problems/ID/ID.zip` of
/// an ICPC contest package always counts, so that a damaged one is reported.
fn is_zipped_package(path: &Path) -> bool {
    if !Archive::is_zip(path) {
        return false;
    }

    let stem = path.file_stem().unwrap_or_default();
    let usual_folder = Path::new("problems").join(stem);
    let is_settings = |name: &PathBuf| name.iter().count() <= 2 && is_marker(name);
    super::real(path).with_file_name("").ends_with(usual_folder)
        || Archive::names(path).is_ok_and(|names| names.iter().any(is_settings))
}
