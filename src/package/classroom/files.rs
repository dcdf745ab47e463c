//! What the files in the teacher's folder are to a solution: data that it gets, or tests that it
//! must not replace.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use globset::GlobBuilder;

use super::commands::Start;
use super::tools::without_dot;
use crate::model::{Diagnostic, InvalidValue};
use crate::package::accounting::looks_like_settings;
use crate::package::folder;
use crate::package::folder_kinds::is_made_by_a_tool;
use crate::package::format::IsPackage;
use crate::text::has_extension;

const DATA_EXTENSIONS: [&str; 6] = ["csv", "dat", "in", "json", "tsv", "txt"];
const DATA_FOLDERS: [&str; 6] = ["assets", "data", "files", "input", "inputs", "resources"];
/// The words in the name of a file that may hold what a test expects.
const RESULT_WORDS: [&str; 12] = [
    "ans",
    "answer",
    "correct",
    "exp",
    "expected",
    "golden",
    "out",
    "output",
    "reference",
    "result",
    "sol",
    "solution",
];
/// The words in the name of a source that tests other code.
const TEST_WORDS: [&str; 11] = [
    "autograde",
    "autograder",
    "check",
    "checker",
    "driver",
    "grader",
    "spec",
    "test",
    "tester",
    "testing",
    "unittest",
];

/// Files by their names in the working folder.
pub type Data = BTreeMap<String, PathBuf>;

pub struct Files {
    pub root: PathBuf,
    /// They start from the folder.
    pub names: Vec<PathBuf>,
    /// What every test gets.
    common: Data,
}

impl Files {
    pub fn read(root: &Path, is_package: IsPackage) -> Result<Self, Diagnostic> {
        let names = folder::files(root, |it| !is_package(it) && !is_made_by_a_tool(it))?;

        let mut common = Data::new();
        for name in &names {
            let path = root.join(name);
            let is_in_place = name.parent() == Some(Path::new(""))
                || DATA_FOLDERS.iter().any(|folder| name.starts_with(folder));
            if is_in_place
                && has_extension(name, &DATA_EXTENSIONS)
                && !has_word(name, &RESULT_WORDS)
                && !looks_like_settings(&path)
            {
                common.insert(name.to_string_lossy().into(), path);
            }
        }

        Ok(Self {
            root: root.into(),
            names,
            common,
        })
    }

    /// The common data, and the files that a command names.
    pub fn data_for(&self, start: &Start) -> Result<Data, InvalidValue> {
        let mut data = self.common.clone();
        for call in start.calls() {
            for word in call.words.iter().chain(&call.stdin) {
                let name = without_dot(word);
                if !self.names.iter().any(|known| known == Path::new(name)) {
                    if call.stdin.as_ref() == Some(word) {
                        let why = format!("it reads {name}, which is not in this folder");
                        return Err(InvalidValue::new(why));
                    }
                } else if has_word(name.as_ref(), &RESULT_WORDS) {
                    return Err(InvalidValue::new(format!(
                        "it names {name}, which may hold a result that solutions must not see"
                    )));
                } else {
                    data.insert(name.into(), self.root.join(name));
                }
            }
        }
        Ok(data)
    }

    /// The files that a build's source or pattern stands for. A class's source may be in any folder.
    pub fn matching(&self, source: &str) -> Vec<&PathBuf> {
        let Ok(pattern) = GlobBuilder::new(source).literal_separator(true).build() else {
            return Vec::new();
        };

        let pattern = pattern.compile_matcher();
        let is_meant = |name: &&PathBuf| pattern.is_match(name) || name.ends_with(source);
        self.names.iter().filter(is_meant).collect()
    }

    /// One of those files that is named like a test.
    pub fn test_among(&self, source: &str) -> Option<&PathBuf> {
        self.matching(source).into_iter().find(|name| {
            let file_name = name.file_name().unwrap_or_default();
            has_word(file_name.as_ref(), &TEST_WORDS)
        })
    }
}

/// Whether a path has one of these words or its plural, as `SumTest.java` and `run_tests.py` have
/// `test`.
fn has_word(path: &Path, words: &[&str]) -> bool {
    let mut spaced = String::new();
    let mut follows_lower_case = false;
    for character in path.to_string_lossy().chars() {
        if follows_lower_case && character.is_uppercase() {
            spaced.push(' ');
        }
        follows_lower_case = character.is_lowercase();
        spaced.push(character.to_ascii_lowercase());
    }

    let mut own = spaced.split(|character: char| !character.is_alphabetic());
    own.any(|word| words.contains(&word) || words.contains(&word.trim_end_matches('s')))
}
