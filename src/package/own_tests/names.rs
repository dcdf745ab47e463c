//! Which source a test is named after.

use std::path::{Path, PathBuf};

use crate::package::folder_kinds::is_test_folder;

const SEPARATORS: [char; 4] = ['_', '-', '.', ' '];

/// The names of helper programs. They are not solutions, and have no tests of their own.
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

/// The words by which people tell one version of a solution from another.
const VERSION_WORDS: [&str; 16] = [
    "ac", "alt", "brute", "copy", "fast", "final", "naive", "new", "old", "opt", "slow", "sol",
    "tle", "v", "wa", "wrong",
];

/// A source's name among those of the sources beside it, all without extensions and in lower case.
#[derive(Clone)]
pub struct Names {
    /// Its name as it is written.
    pub shown: String,
    own: String,
    others: Vec<String>,
    /// The name of a source that it may be another version of, as `a2` is of `a`.
    base: Option<String>,
}

/// Whether a source is named as generators, checkers and the like are.
pub fn is_tool(source: &Path) -> bool {
    let name = stem(source).to_lowercase();
    match words(&name)[..] {
        [only] => TOOLS.contains(&only),
        [first, ..] => ["gen", "brute"].contains(&first),
        [] => false,
    }
}

/// Whether a test is named as a problem is, like `fence`, and not like `2`, `sample1` or `tests/a`.
pub fn has_a_problems_name(test: &str) -> bool {
    !test.contains('/') && !words(test).is_empty() && !is_test_folder(Path::new(test))
}

fn words(name: &str) -> Vec<&str> {
    name.split(|character: char| !character.is_alphabetic())
        .filter(|word| !word.is_empty())
        .collect()
}

/// A source's name. Cargo's `src/bin/a/main.rs` is named `a`.
fn stem(source: &Path) -> String {
    let folder = source.parent().filter(|folder| {
        folder
            .parent()
            .is_some_and(|above| above.ends_with("src/bin"))
    });
    folder
        .unwrap_or(source)
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .into()
}

/// Whether a test's name, or that of a folder on its way, is a source's name with a number or a
/// further word.
fn is_named_after(test: &str, source: &str) -> bool {
    let test = test.to_lowercase();
    let (folders, file) = test.rsplit_once('/').unwrap_or(("", &test));
    let fits = |rest: &str| {
        // The test 12 does not belong to the problem 1.
        let is_number =
            rest.bytes().all(|byte| byte.is_ascii_digit()) && source.contains(char::is_alphabetic);
        rest.is_empty() || rest.starts_with(SEPARATORS) || is_number
    };
    folders.split('/').any(|folder| folder == source) || file.strip_prefix(source).is_some_and(fits)
}

impl Names {
    pub fn new(source: &Path, siblings: &[PathBuf]) -> Self {
        let others: Vec<_> = siblings
            .iter()
            .map(|file| stem(file).to_lowercase())
            .collect();
        let shown = stem(source);
        let own = shown.to_lowercase();
        let base = own.trim_end_matches(|character: char| character.is_ascii_digit());
        let base = others
            .iter()
            .find(|other| *other == base && **other != own)
            .cloned();
        Self {
            shown,
            own,
            others,
            base,
        }
    }

    /// These names, and then the shorter ones by which `a2.cpp` and `a_slow.cpp` get the tests of
    /// `a`.
    pub fn with_shorter(self) -> Vec<Self> {
        let is_short = |first: &str| words(first).concat().len() == 1;
        let is_a_version = |rest: &str| {
            words(&rest.to_lowercase())
                .iter()
                .all(|word| VERSION_WORDS.contains(word))
        };
        let first = self
            .shown
            .split_once(SEPARATORS)
            .filter(|(first, rest)| !first.is_empty() && (is_short(first) || is_a_version(rest)));
        let base = self.base.as_ref().map(|_| {
            self.shown
                .trim_end_matches(|character: char| character.is_ascii_digit())
        });

        let named = |name: &str| Self {
            shown: name.into(),
            own: name.to_lowercase(),
            base: None,
            ..self.clone()
        };
        let shorter: Vec<_> = base
            .into_iter()
            .chain(first.map(|(first, _)| first))
            .map(named)
            .collect();
        [self].into_iter().chain(shorter).collect()
    }

    pub fn own(&self) -> &str {
        &self.own
    }

    pub fn is_own_folder(&self, folder: &Path) -> bool {
        folder
            .file_name()
            .is_some_and(|name| name.to_string_lossy().to_lowercase() == self.own)
    }

    pub fn is_own(&self, test: &str) -> bool {
        let fits_better = |other: &String| {
            let rest = other.strip_prefix(&self.own).unwrap_or_default();
            // `p11` is another problem than `p1`, but `a2` may be another version of `a`.
            let is_other = rest.contains(char::is_alphabetic)
                || self.own.ends_with(|last: char| last.is_ascii_digit());
            !rest.is_empty() && is_other && is_named_after(test, other)
        };
        let is_of_base = self
            .base
            .as_ref()
            .is_some_and(|base| is_named_after(test, base));
        is_named_after(test, &self.own) && !is_of_base && !self.others.iter().any(fits_better)
    }

    /// Whether a test is for another problem. In a contest, that one's source may be yet to be
    /// written.
    pub fn is_of_another(&self, test: &str) -> bool {
        let contest = self
            .own
            .strip_suffix(|last: char| last.is_ascii_alphabetic());
        let contest = contest.filter(|contest| !contest.ends_with(char::is_alphabetic));
        // A folder `t` holds tests.
        let mut letters = ('a'..='z').filter(|&letter| letter != 't');
        self.others.iter().any(|other| is_named_after(test, other))
            || contest.is_some_and(|contest| {
                letters.any(|letter| is_named_after(test, &format!("{contest}{letter}")))
            })
    }

    /// Whether a source beside it is not a version of the same solution.
    pub fn has_other_problems(&self) -> bool {
        let is_a_version =
            |other: &String| is_named_after(other, &self.own) || is_named_after(&self.own, other);
        !self.others.iter().all(is_a_version)
    }

    /// Whether a test is named after no problem at all, and so may be for this one.
    pub fn is_stray(&self, test: &str) -> bool {
        !self.is_own(test) && !self.is_of_another(test)
    }
}
