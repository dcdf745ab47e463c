//! Which source a test is named after.

use std::path::{Path, PathBuf};

const SEPARATORS: [char; 4] = ['_', '-', '.', ' '];

/// How the names of programs start that help with solving, and solve nothing that has tests of its own.
const TOOLS: [&str; 16] = [
    "brute",
    "check",
    "checker",
    "gen",
    "generate",
    "generator",
    "interactor",
    "judge",
    "naive",
    "run",
    "sample",
    "stress",
    "template",
    "test",
    "tester",
    "validator",
];

/// A source's name among those of the sources beside it, all without extensions and in lower case.
#[derive(Clone)]
pub struct Names {
    /// Its name as it is written.
    pub shown: String,
    own: String,
    others: Vec<String>,
}

/// Whether a source is named as generators, checkers and the like are.
pub fn is_tool(source: &Path) -> bool {
    let name = stem(source).to_lowercase();
    TOOLS.contains(&name.split(|character: char| !character.is_alphabetic()).next().unwrap_or_default())
}

/// A source's name. Cargo's `src/bin/a/main.rs` is named `a`.
fn stem(source: &Path) -> String {
    let folder = source.parent().filter(|folder| folder.parent().is_some_and(|above| above.ends_with("src/bin")));
    folder.unwrap_or(source).file_stem().unwrap_or_default().to_string_lossy().into()
}

/// Whether a test's name, or that of a folder on its way, is a source's name with a number or a further word.
fn is_named_after(test: &str, source: &str) -> bool {
    let test = test.to_lowercase();
    let (folders, file) = test.rsplit_once('/').unwrap_or(("", &test));
    let fits = |rest: &str| {
        // The test 12 is no test of the problem 1.
        let is_number = rest.bytes().all(|byte| byte.is_ascii_digit()) && source.contains(char::is_alphabetic);
        rest.is_empty() || rest.starts_with(SEPARATORS) || is_number
    };
    folders.split('/').any(|folder| folder == source) || file.strip_prefix(source).is_some_and(fits)
}

impl Names {
    pub fn new(source: &Path, siblings: &[PathBuf]) -> Self {
        let others: Vec<_> = siblings.iter().map(|file| stem(file).to_lowercase()).collect();
        let name = stem(source);
        // Beside `a.cpp`, `a2.cpp` is another try at the same problem.
        let base = name.trim_end_matches(|character: char| character.is_ascii_digit());
        let shown = if others.contains(&base.to_lowercase()) { base.into() } else { name };
        Self { own: shown.to_lowercase(), shown, others }
    }

    /// These names, and then the same with the first word of its own, by which `a_slow.cpp` gets the tests of `a`.
    pub fn with_shorter(self) -> Vec<Self> {
        let first = self.shown.split_once(SEPARATORS).map(|(first, _)| first).filter(|first| !first.is_empty());
        let shorter = first.map(|first| Self { shown: first.into(), own: first.to_lowercase(), ..self.clone() });
        [self].into_iter().chain(shorter).collect()
    }

    pub fn own(&self) -> &str {
        &self.own
    }

    pub fn is_own_folder(&self, folder: &Path) -> bool {
        folder.file_name().is_some_and(|name| name.to_string_lossy().to_lowercase() == self.own)
    }

    pub fn is_own(&self, test: &str) -> bool {
        let fits_better = |other: &String| {
            let rest = other.strip_prefix(&self.own).unwrap_or_default();
            rest.contains(char::is_alphabetic) && is_named_after(test, other)
        };
        is_named_after(test, &self.own) && !self.others.iter().any(fits_better)
    }

    /// Whether a test is for another problem. In a contest, that one's source may be yet to be written.
    pub fn is_of_another(&self, test: &str) -> bool {
        let is_letter = self.own.len() == 1 && self.own.starts_with(|first: char| first.is_ascii_alphabetic());
        self.others.iter().any(|other| is_named_after(test, other))
            // A folder `t` holds tests.
            || (is_letter && ('a'..='z').filter(|&letter| letter != 't').any(|letter| is_named_after(test, &letter.to_string())))
    }

    /// Whether a test is named after no problem at all, and so may be for this one.
    pub fn is_stray(&self, test: &str) -> bool {
        !self.is_own(test) && !self.is_of_another(test)
    }
}
