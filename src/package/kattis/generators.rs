//! The tests that BAPCtools' `generators.yaml` declares and `data/` lacks.
//!
//! BAPCtools has numbered tests in several ways, so a test is found by its name without those numbers.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::model::Diagnostic;
use crate::package::folder::child;
use crate::package::yaml::{Yaml, scalar};

/// The keys that make a map a test. Any other map is a folder.
const TEST_KEYS: [&str; 9] =
    ["generate", "copy", "count", "in", "ans", "out", "interaction", "in.statement", "in.download"];
/// The extensions that show a test. A sample may have no input of its own.
const TEST_EXTENSIONS: [&str; 4] = [".in", ".interaction", ".in.statement", ".in.download"];
/// BAPCtools' own limit on `count`.
const MAX_REPEATS: usize = 100;

#[derive(Default)]
struct Contents {
    tests: BTreeSet<String>,
    folders: BTreeSet<String>,
}

struct Search {
    /// Each folder's contents, by its path under `data/`.
    present: HashMap<PathBuf, Contents>,
    missing: Vec<PathBuf>,
}

/// The declared tests that are not among `files`. Both are paths under `data/`, and the result has no extensions.
pub fn missing_tests<'a>(root: &Path, files: impl Iterator<Item = &'a PathBuf>) -> Result<Vec<PathBuf>, Diagnostic> {
    let path = child(root, "generators").and_then(|folder| child(&folder, "generators.yaml"));
    let file = Yaml::read_map(path, |text| text)?;
    let Some(top) = file.get("data") else { return Ok(Vec::new()) };
    let mut search = Search { present: HashMap::new(), missing: Vec::new() };
    for name in files {
        search.note_file(name);
    }
    for (name, folder) in entries(top).filter(|(name, _)| ["sample", "secret"].contains(name)) {
        search.visit(folder, Path::new(name));
    }
    Ok(search.missing)
}

/// The keys and values of a map, or of a list of maps.
fn entries(data: &Value) -> impl Iterator<Item = (&str, &Value)> {
    let maps = data.as_array().map_or(std::slice::from_ref(data), Vec::as_slice);
    maps.iter().filter_map(Value::as_object).flatten().map(|(name, value)| (name.as_str(), value))
}

fn is_folder(entry: &Value) -> bool {
    entry.as_object().is_some_and(|map| !TEST_KEYS.iter().any(|key| map.contains_key(*key)))
}

/// How many tests an entry makes: its `count` is a number, a list, or a range such as `1..=3`.
fn repeats(entry: &Value) -> usize {
    let from_text = |text: String| match text.split_once("..=") {
        Some((low, high)) => high.trim().parse::<i64>().ok()?.checked_sub(low.trim().parse().ok()?)?.checked_add(1),
        None => text.parse().ok(),
    };
    let count = match &entry["count"] {
        Value::Array(values) => values.len(),
        other => scalar(other).and_then(from_text).and_then(|count| count.try_into().ok()).unwrap_or(1),
    };
    count.min(MAX_REPEATS)
}

/// `name` for `03-name`, and nothing left for `03`.
fn without_position(name: &str) -> &str {
    let rest = name.trim_start_matches(|character: char| character.is_ascii_digit());
    rest.strip_prefix('-').unwrap_or(rest)
}

/// `name` for `name-2`.
fn without_repeat(name: &str) -> &str {
    name.trim_end_matches(|character: char| character.is_ascii_digit()).trim_end_matches('-')
}

impl Search {
    fn note_file(&mut self, file: &Path) {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let Some(test) = TEST_EXTENSIONS.iter().find_map(|extension| name.strip_suffix(extension)) else { return };
        self.present.entry(file.parent().unwrap_or(file).into()).or_default().tests.insert(test.into());
        for folder in file.ancestors().skip(1) {
            if let (Some(parent), Some(name)) = (folder.parent(), folder.file_name()) {
                self.present.entry(parent.into()).or_default().folders.insert(name.to_string_lossy().into());
            }
        }
    }

    fn visit(&mut self, folder: &Value, path: &Path) {
        let Contents { tests, mut folders } = self.present.remove(path).unwrap_or_default();
        if tests.is_empty() && folder["include"].as_array().is_some_and(|names| !names.is_empty()) {
            self.missing.push(path.join("included"));
        }
        let is_numbered = folder["data"].is_array();
        let mut unclaimed = HashMap::<&str, usize>::new();
        for test in &tests {
            let name = if is_numbered { without_position(test) } else { test };
            for key in BTreeSet::from([name, without_repeat(name)]) {
                *unclaimed.entry(key).or_default() += 1;
            }
        }
        for (position, (key, entry)) in entries(&folder["data"]).enumerate() {
            let name = if is_numbered {
                format!("{}-{key}", position + 1).trim_end_matches('-').into()
            } else {
                key.to_owned()
            };
            // Such a name is never made, and must not lead out of the folder here.
            if name.contains('/') || name.starts_with('.') || name.is_empty() {
                continue;
            }
            if is_folder(entry) {
                let found = folders.iter().find(|own| is_numbered && without_position(own) == key).cloned();
                let name = found.unwrap_or(name);
                folders.remove(&name);
                self.visit(entry, &path.join(name));
                continue;
            }
            let (wanted, left) = (repeats(entry), unclaimed.entry(key).or_default());
            let found =
                if is_numbered || !entry["count"].is_null() { wanted.min(*left) } else { tests.contains(key).into() };
            *left = left.saturating_sub(found);
            for repeat in found..wanted {
                self.missing.push(path.join(if wanted > 1 { format!("{name}-{}", repeat + 1) } else { name.clone() }));
            }
        }
    }
}
