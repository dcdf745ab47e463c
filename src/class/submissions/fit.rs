//! What a file's name and place say about its being a problem's program.

use std::collections::HashSet;

use super::kinds::Kind;
use super::names::{Named, ProblemNames, key, words};
use super::upload::{HandedFile, Mentions};
use crate::model::{OutputNames, Package};
use crate::syntax::Family;

/// Words of the titles of tests, drafts, tools and build folders.
const UNLIKELY_WORDS: [&str; 30] = [
    "test",
    "tests",
    "tester",
    "testing",
    "spec",
    "conftest",
    "old",
    "backup",
    "bak",
    "copy",
    "draft",
    "scratch",
    "tmp",
    "temp",
    "example",
    "examples",
    "template",
    "starter",
    "skeleton",
    "gen",
    "generator",
    "brute",
    "stress",
    "setup",
    "build",
    "debug",
    "dist",
    "out",
    "target",
    "obj",
];

/// How a file's path ties it to a problem, from the closest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    /// Its own title names the problem.
    Title,
    /// It is in a folder for the problem.
    Folder,
    /// It names no problem, or several.
    Open,
    /// It is for another problem.
    Elsewhere,
}

/// The problem for which a program is looked for.
pub struct Target<'a> {
    pub index: usize,
    pub problem: &'a Package,
    pub names: &'a ProblemNames,
    /// The names of its outputs, if it is output-only.
    pub output_names: Option<&'a OutputNames>,
    /// The run has no other.
    pub is_only: bool,
    /// The run has no other that is output-only.
    pub is_only_one_with_outputs: bool,
}

impl Target<'_> {
    pub fn fit(&self, file: &HandedFile) -> Fit {
        let own = Named::Judged(self.index);
        let Mentions {
            in_title,
            deciding: named,
        } = file.mentions(self.names);
        let fitting = if in_title.contains(&own) {
            Fit::Title
        } else {
            Fit::Folder
        };
        if file.is_assigned {
            return fitting;
        }

        match named.iter().filter(|problem| **problem == own).count() {
            0 if !named.is_empty() => Fit::Elsewhere,
            count if count > 0 && count == named.len() => fitting,
            _ => Fit::Open,
        }
    }

    /// Whether a file is taken to be for this problem without any sample to show it.
    pub fn owns(&self, file: &HandedFile) -> bool {
        match self.fit(file) {
            Fit::Title | Fit::Folder => true,
            Fit::Open => self.is_only && !self.is_numbered_otherwise(file.title()),
            Fit::Elsewhere => false,
        }
    }

    /// `hw2` is hardly for `hw1`, even if that is the only problem here.
    fn is_numbered_otherwise(&self, title: &str) -> bool {
        let letters = |name: &str| key(name).replace(char::is_numeric, "");
        letters(title) == letters(&self.problem.name)
            && title.contains(char::is_numeric)
            && key(title) != key(&self.problem.name)
    }

    /// The files in which its program is looked for, and the sources that are left out although they
    /// may be it. A folder that is named after the problem beats the folders beside it, and `lab3` is
    /// never for `lab2`. A file with the problem's own name counts anywhere, and so does the hand-in
    /// if that folder lacks one.
    pub fn split_by_folders<'f, 'b>(
        &self,
        files: Vec<&'f HandedFile<'b>>,
    ) -> (Vec<&'f HandedFile<'b>>, Vec<&'f HandedFile<'b>>) {
        let own_depth = |file: &HandedFile| {
            file.folders()
                .iter()
                .position(|title| self.is_in_title(title))
        };
        let mut sources = files.clone();
        sources.retain(|file| file.language().is_some());
        let is_hand_in =
            |file: &&HandedFile| self.problem.hand_in().map(key) == Some(key(file.title()));
        if sources.iter().any(is_hand_in) {
            sources.retain(is_hand_in);
        }
        let parents: HashSet<_> = sources
            .into_iter()
            .filter_map(|file| Some(&file.folders()[..own_depth(file)?]))
            .collect();

        let name = &self.problem.name;
        let is_numbered = name.contains(char::is_numeric) && name.contains(char::is_alphabetic);
        let is_for_another = |file: &HandedFile| {
            is_numbered
                && file
                    .folders()
                    .iter()
                    .any(|title| self.is_numbered_otherwise(title))
        };
        let is_beside = |file: &HandedFile| {
            !parents.is_empty()
                && !parents
                    .iter()
                    .any(|parent| parent.starts_with(file.folders()))
        };
        let (kept, mut left_out): (Vec<_>, Vec<_>) = files.into_iter().partition(|file| {
            let is_named = own_depth(file).is_some() || self.is_in_title(file.title());
            is_named
                || matches!(file.kind, Kind::Unusable(_))
                || !(is_beside(file) || is_for_another(file))
        });

        let kept_names: HashSet<_> = kept.iter().map(|file| &file.file_name).collect();
        left_out.retain(|file| {
            file.language().is_some()
                && !is_for_another(file)
                && !self.is_unlikely(file)
                && !kept_names.contains(&file.file_name)
        });
        (kept, left_out)
    }

    /// Whether a title holds the problem's own name, and not only a label or its `hand_in`.
    fn is_in_title(&self, title: &str) -> bool {
        let name = key(&self.problem.name);
        let mut mentions = self.names.within(title).into_iter();
        key(title) == name || mentions.any(|(_, place)| key(&title[place]) == name)
    }

    /// Whether a title sounds like a test, a draft or a tool, in words that are not the problem's
    /// own.
    pub fn sounds_unlikely(&self, title: &str) -> bool {
        let own = words(&self.problem.name);
        words(title)
            .iter()
            .any(|word| UNLIKELY_WORDS.contains(&word.as_str()) && !own.contains(word))
    }

    pub fn is_unlikely(&self, file: &HandedFile) -> bool {
        // `com/example` is where Java's tools put every new project.
        let is_package = |title: &String| {
            title == "example"
                && file
                    .language()
                    .is_some_and(|own| own.family == Family::Java)
        };
        file.titles
            .iter()
            .any(|title| self.sounds_unlikely(title) && !is_package(title))
    }
}
