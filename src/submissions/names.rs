//! Names as people type them: in any letter case, with or without accents and separators.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use crate::model::Problem;

/// The problem that a name refers to.
#[derive(Clone, Copy)]
pub enum Named {
    /// A problem of this run, by its index.
    Judged(usize),
    /// A problem of the same set that this run leaves out.
    Other,
}

/// The problems' names, by their [`key`].
pub struct ProblemNames(HashMap<String, Vec<Name>>);

struct Name {
    exact: String,
    problem: Named,
}

/// The form of a name that all its spellings share.
pub fn key(name: &str) -> String {
    // Only the accents of European scripts: in others, a mark makes another letter.
    let is_noise = |c: char| c.is_whitespace() || matches!(c, '-' | '_' | '\'' | '’' | '/' | '\u{300}'..='\u{36f}');
    name.nfd().filter(|&c| !is_noise(c)).flat_map(char::to_lowercase).collect()
}

impl ProblemNames {
    pub fn new(problems: &[&Problem]) -> Self {
        let sets: BTreeSet<_> = problems.iter().filter_map(|problem| set_of(&problem.root)).collect();
        let judged = problems.iter().enumerate().map(|(index, problem)| (problem.name.clone(), Named::Judged(index)));
        let others = sets.iter().flat_map(|set| folder_names(set)).map(|name| (name, Named::Other));
        let mut names = HashMap::<_, Vec<Name>>::new();
        for (name, problem) in judged.chain(others) {
            let (exact, alike) = (name.nfc().collect::<String>(), names.entry(key(&name)).or_default());
            if matches!(problem, Named::Judged(_)) || alike.iter().all(|known| known.exact != exact) {
                alike.push(Name { exact, problem });
            }
        }
        Self(names)
    }

    /// The problem that a title names. A spelling that fits two problems names neither.
    pub fn find(&self, title: &str) -> Option<Named> {
        let alike = self.0.get(&key(title))?;
        alike.iter().find(|name| alike.len() == 1 || name.exact == title).map(|name| name.problem)
    }
}

/// The `problems` folder around a problem. Without its other names, work for another problem could be taken for the
/// only one that is judged.
fn set_of(root: &Path) -> Option<PathBuf> {
    let set = root.canonicalize().ok()?.parent()?.to_owned();
    set.file_name()?.eq_ignore_ascii_case("problems").then_some(set)
}

fn folder_names(set: &Path) -> Vec<String> {
    let entries = fs::read_dir(set).into_iter().flatten().flatten();
    entries.filter(|entry| entry.path().is_dir()).map(|entry| entry.file_name().to_string_lossy().into()).collect()
}
