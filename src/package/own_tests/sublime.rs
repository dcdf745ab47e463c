//! The tests of FastOlympicCoding, a plugin for Sublime Text.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::embedded::Embedded;
use crate::model::{Diagnostic, MarkedOutputs, Package, Test};
use crate::package::accounting::Ledger;
use crate::package::folder;
use crate::package::folder_kinds::is_test_folder;
use crate::package::text_file::{parse_json, read_text};

/// What follows the source's name. The first is the plugin's default, which Windows cannot store.
const SUFFIXES: [&str; 2] = [":tests", "__tests"];

#[derive(Deserialize)]
struct TestKeys {
    test: String,
    /// The outputs that the user has accepted, without the space around them.
    #[serde(default)]
    correct_answers: Vec<String>,
    #[serde(default)]
    uncorrect_answers: Vec<String>,
}

/// Gives the source's tests.
pub fn read(
    source: &Path,
    problem: &mut Package,
    ledger: &mut Ledger,
    embedded: &mut Embedded,
) -> Result<Vec<Test>, Diagnostic> {
    let mut tests = Vec::new();
    let mut number = 0;
    for path in files_of(source, &problem.root) {
        ledger.add_file(path.clone());

        // The plugin drops a test with a blank input, and does not count it.
        for keys in parse(&path)? {
            if !keys.test.trim().is_empty() {
                number += 1;
                tests.push(test(keys, &path, number, embedded)?);
            }
        }
    }

    if !tests.is_empty() {
        problem.format = "FastOlympicCoding".into();
    }
    Ok(tests)
}

fn test(
    keys: TestKeys,
    path: &Path,
    number: usize,
    embedded: &mut Embedded,
) -> Result<Test, Diagnostic> {
    let as_lines = |answer: &String| answer.replace("\r\n", "\n") + "\n";
    let mut answers = keys.correct_answers.iter().map(as_lines);
    let first = answers.next();

    // An answer that is in both lists is right.
    let mut wrong = keys.uncorrect_answers;
    wrong.retain(|answer| !keys.correct_answers.contains(answer));

    let name = format!("sublime/{number}");
    Ok(Test {
        marked_outputs: MarkedOutputs {
            right: answers.collect(),
            wrong,
        },
        ..embedded.test(path, name, &keys.test, first.as_deref())?
    })
}

/// The source's files in its home, and in the folders of tests there.
fn files_of(source: &Path, home: &Path) -> Vec<PathBuf> {
    let own = source.file_name().unwrap_or_default().display();
    let mut folders = folder::entries(home);
    folders.retain(|folder| is_test_folder(folder));
    folders.insert(0, home.into());

    let in_folder =
        |folder: &PathBuf| SUFFIXES.map(|suffix| folder::child(folder, &format!("{own}{suffix}")));
    folders.iter().flat_map(in_folder).flatten().collect()
}

fn parse(path: &Path) -> Result<Vec<TestKeys>, Diagnostic> {
    let text = read_text(path)?;
    if text.trim().is_empty() {
        return Ok(Vec::new());
    }
    parse_json(path, &text)
}
