//! What a file's name and place say about its being a problem's program.

use super::names::{Named, ProblemNames, key, words};
use super::upload::HandedFile;
use crate::model::{OutputNames, Problem};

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
    /// It lies in a folder for the problem.
    Folder,
    /// It names no problem, or several.
    Open,
    /// It is for another problem.
    Elsewhere,
}

/// The problem for which a program is looked for.
pub struct Target<'a> {
    pub index: usize,
    pub problem: &'a Problem,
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
        let is_in_title = self.names.find(file.title()) == Some(own)
            || self.names.within(file.title()).iter().any(|(problem, _)| *problem == own);
        let fitting = if is_in_title { Fit::Title } else { Fit::Folder };
        if file.is_assigned {
            return fitting;
        }
        let mut named = Vec::new();
        for title in &file.titles {
            // In the folder for problem B, people still call their file a.cpp.
            if named.is_empty() || title.chars().count() > 1 {
                named.extend(self.names.find(title));
            }
        }
        if !named.is_empty() {
            // `hw1.zip` may hold `hw2_anna.py` too.
            named.extend(self.names.within(file.title()).into_iter().map(|(problem, _)| problem));
        } else {
            let mut mentions = file.titles.iter().rev().map(|title| self.names.within(title));
            named.extend(mentions.find(|found| !found.is_empty()).into_iter().flatten().map(|(problem, _)| problem));
        }
        match named.iter().filter(|problem| **problem == own).count() {
            0 if !named.is_empty() => Fit::Elsewhere,
            count if count > 0 && count == named.len() => fitting,
            _ => Fit::Open,
        }
    }

    /// Whether a file is taken to be for this problem without any sample to show it.
    pub fn owns(&self, file: &HandedFile) -> bool {
        let letters = |name: &str| key(name).replace(|character: char| character.is_numeric(), "");
        // `hw2.py` is hardly for `hw1`, even if that is the only problem here.
        let is_numbered_otherwise =
            letters(file.title()) == letters(&self.problem.name) && file.title().contains(char::is_numeric);
        match self.fit(file) {
            Fit::Title | Fit::Folder => true,
            Fit::Open => self.is_only && !is_numbered_otherwise,
            Fit::Elsewhere => false,
        }
    }

    /// Whether a title sounds like a test, a draft or a tool, in words that are not the problem's own.
    pub fn sounds_unlikely(&self, title: &str) -> bool {
        let own = words(&self.problem.name);
        words(title).iter().any(|word| UNLIKELY_WORDS.contains(&word.as_str()) && !own.contains(word))
    }

    pub fn is_unlikely(&self, file: &HandedFile) -> bool {
        // `com/example` is where Java's tools put every new project.
        let is_package = |title: &String| title == "example" && file.language().is_some_and(|own| own.needs("{class}"));
        file.titles.iter().any(|title| self.sounds_unlikely(title) && !is_package(title))
    }
}
