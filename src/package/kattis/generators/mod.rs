//! The tests that BAPCtools' `generators.yaml` declares.

mod numbering;
mod rule;

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use serde_json::Value;

pub use numbering::without_numbers;
use numbering::{counts, entries, is_test, numbered_tests};
use rule::{Inherited, Rule};

use super::Kattis;
use crate::model::{Diagnostic, InputOrigin, Recipe};
use crate::package::accounting::Ledger;
use crate::package::folder::child;
use crate::package::recipes::MAX_DECLARED_TESTS;
use crate::package::yaml::{Yaml, scalar};

/// The top folders, in the order in which their tests are numbered.
const TOP_FOLDERS: [&str; 8] = [
    "sample",
    "secret",
    "invalid_output",
    "invalid_answer",
    "invalid_input",
    "valid_output",
    "testing_tool_test",
    "fuzz",
];

/// The keys of folders and tests. Some are only for what BAPCtools shows or checks.
const FOLDER_KEYS: &str = "data generators gitignore_generated include parallel random_salt \
    retries solution test_group.yaml testdata.yaml type version visualizer";
const TEST_KEYS: &str = "ans ans.* copy count desc generate hint in in.* interaction match out \
    random_salt retries solution type visualizer yaml";

/// All that the file declares. Paths start from `data/`, and those of tests have no extension.
#[derive(Default)]
pub struct Declared {
    pub path: PathBuf,
    pub tests: BTreeMap<PathBuf, DeclaredTest>,
    /// The settings of each folder that has any, with the name of their file.
    pub groups: BTreeMap<PathBuf, (&'static str, Value)>,
}

#[derive(Clone)]
pub struct DeclaredTest {
    /// How it is made, or why it cannot be. A sample that is only shown has no input, and so no
    /// recipe.
    pub recipe: Result<Option<Recipe>, String>,
    /// Its further files, by their extensions.
    pub others: BTreeMap<String, InputOrigin>,
    pub settings: Value,
}

struct Reader<'a> {
    kattis: &'a Kattis,
    file: &'a Yaml,
    data: &'a Path,
    ledger: &'a mut Ledger,
    declared: Declared,
    /// The digits of a test's number, and the last number that was given.
    width: usize,
    last_number: usize,
    /// The tests that each key stands for, once for each use of that key.
    by_key: HashMap<String, Vec<Vec<PathBuf>>>,
}

pub fn file_in(root: &Path) -> Option<PathBuf> {
    child(&child(root, "generators")?, "generators.yaml")
}

pub fn read(
    kattis: &Kattis,
    root: &Path,
    data: &Path,
    ledger: &mut Ledger,
) -> Result<Declared, Diagnostic> {
    let file = &Yaml::read_map(file_in(root), |text| text)?;
    let total = numbered_tests(&file.root).map_err(|why| file.fault("count", why))?;
    let declared = Declared {
        path: file.path.clone(),
        ..Declared::default()
    };
    let mut reader = Reader {
        kattis,
        file,
        data,
        ledger,
        declared,
        width: total.to_string().len(),
        last_number: 0,
        by_key: HashMap::new(),
    };
    reader.add_folder(&file.root, Path::new(""), &Inherited::default())?;
    Ok(reader.declared)
}

impl Reader<'_> {
    /// Gives the tests in the folder and below it.
    fn add_folder(
        &mut self,
        folder: &Value,
        path: &Path,
        inherited: &Inherited,
    ) -> Result<Vec<PathBuf>, Diagnostic> {
        self.ledger.add_entry(self.file, folder, FOLDER_KEYS);
        let inherited = &inherited.with(folder);
        for name in ["testdata.yaml", "test_group.yaml"]
            .into_iter()
            .filter(|name| folder[name].is_object())
        {
            self.declared
                .groups
                .insert(path.into(), (name, folder[name].clone()));
        }
        let included = self.included(folder)?;

        let is_numbered = folder["data"].is_array();
        let mut children: Vec<_> = entries(&folder["data"]).collect();
        if path.as_os_str().is_empty() {
            children.sort_by_key(|(key, _)| {
                TOP_FOLDERS
                    .iter()
                    .position(|top| top == key)
                    .unwrap_or(usize::MAX)
            });
        }
        let folder_width = children
            .iter()
            .filter(|(_, entry)| !is_test(entry))
            .count()
            .to_string()
            .len();

        let mut tests = Vec::new();
        let mut last_folder = 0;
        for (key, entry) in children {
            if key.contains('/') || key.starts_with('.') || (key.is_empty() && !is_numbered) {
                return Err(self
                    .file
                    .fault(key, "is not a valid name for a test or a folder"));
            }
            if is_test(entry) {
                let own = self.add_tests(key, entry, path, is_numbered, inherited)?;
                self.by_key
                    .entry(key.into())
                    .or_default()
                    .extend(own.iter().map(|test| vec![test.clone()]));
                tests.extend(own);
            } else {
                last_folder += 1;
                let name = if is_numbered {
                    numbering::name(last_folder, folder_width, key)
                } else {
                    key.into()
                };
                let own = self.add_folder(entry, &path.join(name), inherited)?;
                self.by_key.entry(key.into()).or_default().push(own.clone());
                tests.extend(own);
            }
        }

        for original in included {
            let own = path.join(original.file_name().unwrap_or_default());
            if !self.declared.tests.contains_key(&own) {
                self.insert(own.clone(), self.linked(&original, &own))?;
                tests.push(own);
            }
        }
        Ok(tests)
    }

    fn included(&self, folder: &Value) -> Result<Vec<PathBuf>, Diagnostic> {
        let mut tests = Vec::new();
        for key in folder["include"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(scalar)
        {
            match self.by_key.get(&key).map(Vec::as_slice) {
                Some([only]) => tests.extend(only.iter().cloned()),
                _ => {
                    return Err(self.file.fault(
                        "include",
                        format!("`{key}` is not the key of one earlier test or folder"),
                    ));
                }
            }
        }
        Ok(tests)
    }

    fn add_tests(
        &mut self,
        key: &str,
        entry: &Value,
        folder: &Path,
        is_numbered: bool,
        inherited: &Inherited,
    ) -> Result<Vec<PathBuf>, Diagnostic> {
        self.ledger.add_entry(self.file, entry, TEST_KEYS);

        let mut tests = Vec::new();
        for (count, suffix) in counts(entry).map_err(|why| self.file.fault("count", why))? {
            let name = if is_numbered {
                self.last_number += 1;
                numbering::name(self.last_number, self.width, key)
            } else {
                key.into()
            };
            let path = folder.join(name + &suffix);

            let rule = Rule {
                kattis: self.kattis,
                file: self.file,
                entry,
                count,
                inherited: inherited.with(entry),
            };
            self.insert(path.clone(), rule.test(&path, self.places(&path)))?;
            tests.push(path);
        }
        Ok(tests)
    }

    fn insert(&mut self, path: PathBuf, test: DeclaredTest) -> Result<(), Diagnostic> {
        self.declared.tests.insert(path, test);
        if self.declared.tests.len() > MAX_DECLARED_TESTS {
            return Err(Diagnostic::new(
                &self.file.path,
                format!("declares more than {MAX_DECLARED_TESTS} tests"),
            ));
        }
        Ok(())
    }

    fn places(&self, test: &Path) -> [PathBuf; 2] {
        ["in", "ans"].map(|extension| self.data.join(format!("{}.{extension}", test.display())))
    }

    /// The test `original` again, under the path `own`.
    fn linked(&self, original: &Path, own: &Path) -> DeclaredTest {
        let mut test = self.declared.tests[original].clone();
        if let Ok(Some(recipe)) = &mut test.recipe {
            recipe.link_to.get_or_insert(self.places(original));
            [recipe.input_place, recipe.answer_place] = self.places(own);
        }
        test
    }
}
