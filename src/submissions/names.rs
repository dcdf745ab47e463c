//! Names as people type them: in any letter case, with or without accents and separators.

use std::fs;
use std::path::Path;

use unicode_normalization::UnicodeNormalization;

use crate::model::Problem;

#[derive(Clone, Copy)]
pub enum Named {
    /// By its index.
    Judged(usize),
    /// A problem of the same set that this run leaves out.
    Other,
}

pub struct ProblemNames(Vec<Name>);

struct Name {
    exact: String,
    key: String,
    problem: Named,
}

/// Equal for all spellings of a name.
pub fn key(name: &str) -> String {
    // Only the accents of European scripts: in others, a mark makes another letter.
    let is_noise = |c: char| c.is_whitespace() || matches!(c, '-' | '_' | '\'' | '’' | '/' | '\u{300}'..='\u{36f}');
    name.nfd().filter(|&c| !is_noise(c)).flat_map(char::to_lowercase).collect()
}

impl ProblemNames {
    pub fn new(problems: &[&Problem]) -> Self {
        let name = |name: &str, problem| Name { exact: name.nfc().collect(), key: key(name), problem };
        let mut names: Vec<_> =
            problems.iter().enumerate().map(|(index, problem)| name(&problem.name, Named::Judged(index))).collect();
        for other in problems.iter().flat_map(|problem| rest_of_set(&problem.root)) {
            let other = name(&other, Named::Other);
            if names.iter().all(|known| known.exact != other.exact) {
                names.push(other);
            }
        }
        Self(names)
    }

    /// A spelling that fits two problems names neither.
    pub fn find(&self, title: &str) -> Option<Named> {
        let key = key(title);
        let alike: Vec<_> = self.0.iter().filter(|name| name.key == key).collect();
        alike.iter().find(|name| alike.len() == 1 || name.exact == title).map(|name| name.problem)
    }
}

/// Without these, work for another problem could be taken for the only one that is judged.
fn rest_of_set(root: &Path) -> Vec<String> {
    let root = root.canonicalize().unwrap_or_default();
    let set = root.parent().filter(|set| set.file_name().is_some_and(|name| name.eq_ignore_ascii_case("problems")));
    let entries = set.and_then(|set| fs::read_dir(set).ok()).into_iter().flatten().flatten();
    entries.filter(|entry| entry.path().is_dir()).map(|entry| entry.file_name().to_string_lossy().into()).collect()
}
