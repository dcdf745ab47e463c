//! Pairs the tests of a library with the problems that they name in a checkout of Library Checker.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::folder::{self, entries};
use super::folder_kinds::is_made_by_a_tool;
use super::library_checker;
use crate::language::Languages;
use crate::model::Diagnostic;
use crate::syntax::{self, Code, ProblemMarks};
use crate::text;

/// What comes between the scheme and a problem's name in its address.
const SITES: [&str; 2] = ["judge.yosupo.jp/problem/", "old.yosupo.jp/problem/"];

/// What the paths of a command line mean if they are a checkout and a library's tests.
#[derive(Default)]
pub struct LibraryTests {
    /// The sources for each problem's folder.
    pub by_problem: BTreeMap<PathBuf, Vec<PathBuf>>,
    /// The paths that are neither the checkout nor of the library.
    pub other_paths: Vec<PathBuf>,
    pub errors: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
}

/// A program of the library.
struct MarkedSource {
    path: PathBuf,
    marks: ProblemMarks,
    /// The user named this file, and not a folder around it.
    is_named: bool,
}

/// The programs at or below a path, and what could not be read there.
#[derive(Default)]
struct Listing {
    sources: Vec<MarkedSource>,
    errors: Vec<Diagnostic>,
}

/// The first of the paths that is the top of Library Checker's repository.
pub fn find_checkout(paths: &[PathBuf]) -> Option<&PathBuf> {
    let is_checkout =
        |path: &&PathBuf| path.join("common").is_dir() && problem_folders(path).next().is_some();
    paths.iter().find(is_checkout)
}

/// Whether a source, or any below a folder, names a problem.
pub fn names_a_problem(path: &Path, checkout: &Path, languages: &Languages) -> bool {
    Listing::read(path, checkout, languages).names_a_problem()
}

fn problem_folders(checkout: &Path) -> impl Iterator<Item = PathBuf> {
    let folders = entries(checkout)
        .into_iter()
        .flat_map(|category| entries(&category));
    folders.filter(|folder| (library_checker::FORMAT.recognises)(folder))
}

impl LibraryTests {
    /// Gives nothing unless there is a checkout, and a source or a library beside it.
    pub fn find(paths: &[PathBuf], languages: &Languages) -> Option<Self> {
        if paths.len() < 2 {
            return None;
        }
        let checkout = find_checkout(paths)?;

        let mut tests = Self::default();
        let mut sources = Vec::new();
        for path in paths.iter().filter(|&path| path != checkout) {
            let listing = Listing::read(path, checkout, languages);
            if listing.names_a_problem() || (path.is_file() && !listing.sources.is_empty()) {
                sources.extend(listing.sources);
                tests.errors.extend(listing.errors);
            } else {
                tests.other_paths.push(path.clone());
            }
        }
        if sources.is_empty() {
            return None;
        }

        let problems: Vec<_> = problem_folders(checkout).collect();
        for source in sources {
            tests.add(source, &problems);
        }
        Some(tests)
    }

    fn add(&mut self, source: MarkedSource, problems: &[PathBuf]) {
        let Some(address) = source.marks.addresses.first() else {
            return self.leave_out(&source, "has no `#define PROBLEM` with an address");
        };
        if source.marks.is_ignored && !source.is_named {
            return self.leave_out(&source, "is marked with IGNORE");
        }

        let error = |message: &str| Diagnostic::new(&source.path, message);
        if source.marks.addresses.len() > 1 {
            return self.errors.push(error("names several problems"));
        }
        let Some(name) = problem_name(address) else {
            let why = format!("is for {address}, outside Library Checker");
            return self.leave_out(&source, &why);
        };

        let has_name = |folder: &&PathBuf| folder.file_name().is_some_and(|own| own == name);
        let folders: Vec<_> = problems.iter().filter(has_name).collect();
        match folders[..] {
            [only] => self.request(only, source.path),
            [] => {
                let missing = error(&format!("the checkout has no problem `{name}`"));
                let help = "correct the address, or update the checkout";
                self.errors.push(missing.with_help(help));
            }
            _ => {
                let message = format!("the checkout has several problems `{name}`");
                self.errors.push(error(&message));
            }
        }
    }

    fn request(&mut self, problem: &Path, source: PathBuf) {
        let sources = self.by_problem.entry(problem.into()).or_default();
        let real = source.canonicalize().ok();
        if !sources
            .iter()
            .any(|other| other.canonicalize().ok() == real)
        {
            sources.push(source);
        }
    }

    /// Most libraries also have tests for other judges, so only a named source is an error.
    fn leave_out(&mut self, source: &MarkedSource, why: &str) {
        let diagnostic = Diagnostic::new(&source.path, format!("{why}, so it is not judged"));
        if source.is_named {
            self.errors.push(diagnostic);
        } else {
            self.warnings.push(diagnostic);
        }
    }
}

impl Listing {
    fn read(path: &Path, checkout: &Path, languages: &Languages) -> Self {
        let mut listing = Self::default();
        if path.is_file() {
            listing.add(path.into(), true, languages);
            return listing;
        }

        let checkout = checkout.canonicalize().ok();
        let is_wanted =
            |folder: &Path| !is_made_by_a_tool(folder) && folder.canonicalize().ok() != checkout;
        // A folder that cannot be listed is no library, and the search for problems says why.
        let mut files = folder::files(path, is_wanted).unwrap_or_default();
        folder::sort_naturally(&mut files);
        for file in files {
            listing.add(path.join(file), false, languages);
        }
        listing
    }

    /// Adds a file, unless it is only a part of the library or no source at all.
    fn add(&mut self, path: PathBuf, is_named: bool, languages: &Languages) {
        let Some(family) = languages
            .for_file(&path)
            .first()
            .map(|language| language.family)
        else {
            return;
        };
        let text = match text::read_settings(&path) {
            Ok(text) => text,
            Err(error) => {
                let message = format!("cannot be read: {error}");
                return self.errors.push(Diagnostic::new(&path, message));
            }
        };

        let code = Code::new(text.as_bytes(), family);
        let marks = ProblemMarks::read(&code);
        if is_named || !marks.addresses.is_empty() || syntax::has_main(&code) == Some(true) {
            self.sources.push(MarkedSource {
                path,
                marks,
                is_named,
            });
        }
    }

    fn names_a_problem(&self) -> bool {
        self.sources
            .iter()
            .any(|source| !source.marks.addresses.is_empty())
    }
}

/// The name in the address of one of Library Checker's problems.
fn problem_name(address: &str) -> Option<&str> {
    let address = address.trim();
    let rest = address.split_once("://").map_or(address, |(_, rest)| rest);
    let path = SITES.iter().find_map(|site| rest.strip_prefix(site))?;
    Some(path.split(['?', '#']).next()?.trim_end_matches('/'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_library_checkers_addresses_have_a_name() {
        for (address, name) in [
            ("https://judge.yosupo.jp/problem/scc", Some("scc")),
            (
                "http://judge.yosupo.jp/problem/scc/?lang=en#top",
                Some("scc"),
            ),
            ("https://judge.yosupo.jp/submission/1", None),
            ("https://example.com/judge.yosupo.jp/problem/scc", None),
        ] {
            assert_eq!(problem_name(address), name);
        }
    }
}
