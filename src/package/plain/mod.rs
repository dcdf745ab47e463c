//! A folder of inputs and answers, with an optional `problem.toml`.

mod building;
mod command_words;
mod commands;
mod companions;
mod expect;
mod generated;
mod groups;
mod inline_tests;
mod inputs;
mod judging;
mod keys;
mod models;
mod naming;
mod pairing;
mod scoring;
mod settings;
mod suite;
mod test_patterns;
mod unanswered;

use std::path::{Path, PathBuf};

pub use commands::lay_out as lay_out_commands;

pub use naming::role_of_folder;
pub use pairing::holds_tests;
pub use settings::{add_cases, read as read_settings, read_expectations};

use super::accounting::Ledger;
use super::folder;
use super::folder_kinds::{holds_a_tests_files, is_made_by_a_tool, is_test_folder};
use super::format::{Format, IsPackage};
use crate::language::Languages;
use crate::model::{Diagnostic, Package, Test};
use crate::text;

pub const SETTINGS_FILE: &str = "problem.toml";

pub const FORMAT: Format = Format {
    marker: SETTINGS_FILE,
    recognises: |folder| folder::child(folder, SETTINGS_FILE).is_some(),
    read: |problem, ledger, is_package, _| read(problem, ledger, is_package),
    keeps_tests_in: |_| true,
    settings_files: &[SETTINGS_FILE, ".args", ".rc", ".run", ".pre"],
    may_lack_tests: false,
    has_scoring_rules: false,
};

fn read(
    problem: &mut Package,
    ledger: &mut Ledger,
    is_package: IsPackage,
) -> Result<(), Diagnostic> {
    let root = &problem.root;
    let files = files_of(root, is_package)?;
    let stated = match folder::child(root, SETTINGS_FILE) {
        Some(path) => settings::read_layout(&path)?,
        None => settings::Layout::default(),
    };
    if stated.has_suite {
        if !problem.input_patterns.is_empty() {
            return Err(Diagnostic::new(
                root,
                "has a suite, and so takes no --inputs",
            ));
        }
        return add_tests(problem, ledger, &files, Vec::new());
    }
    if problem.input_patterns.is_empty() {
        problem.input_patterns = stated.input_patterns;
    }

    let mut tests = if problem.input_patterns.is_empty() {
        usual_tests(root, &files)?
    } else {
        inputs::matching(root, &files, &problem.input_patterns)?
    };
    if tests.is_empty() && stated.has_objective {
        tests = pairing::lone_inputs(root, &files)?;
    }
    add_tests(problem, ledger, &files, tests)
}

/// Whether a folder has a `problem.toml`, and tests that are in that file or beside it.
pub fn states_tests(root: &Path) -> bool {
    let Some(path) = folder::child(root, SETTINGS_FILE) else {
        return false;
    };

    settings::read_layout(&path).is_ok_and(|layout| layout.has_tests)
        || files_of(root, |_| false).is_ok_and(|files| holds_tests(&files, false))
}

/// The files that may be tests, from the problem's folder.
pub fn files_of(root: &Path, is_package: IsPackage) -> Result<Vec<PathBuf>, Diagnostic> {
    folder::files(root, |folder| {
        !is_package(folder) && !holds_a_tests_files(folder) && !is_made_by_a_tool(folder)
    })
}

/// The name of the test that a file may be a part of.
pub fn test_name(file: &Path) -> Option<String> {
    if text::has_extension(file, &["args", "run"]) {
        return Some(file.with_extension("").to_string_lossy().into());
    }
    naming::classify(file).map(|file| file.name)
}

/// Whether a file is named as a test's input is.
pub fn is_input(file: &Path) -> bool {
    naming::classify(file).is_some_and(|file| file.role == naming::Role::Input)
}

/// Gives a problem without settings the tests among these files of its folder.
pub fn read_files(
    problem: &mut Package,
    ledger: &mut Ledger,
    files: &[PathBuf],
    languages: &Languages,
) -> Result<(), Diagnostic> {
    let tests = usual_tests(&problem.root, files)?;
    add_tests(problem, ledger, files, tests)?;
    lay_out_commands(problem, files, languages)
}

/// Gives a problem one test: an input in its folder, whatever its name, with the files that are
/// named after it.
pub fn read_one(
    problem: &mut Package,
    input: &Path,
    languages: &Languages,
) -> Result<(), Diagnostic> {
    let root = &problem.root;
    let own = Path::new(input.file_name().unwrap_or_default());
    let stem = own.with_extension("").to_string_lossy().into_owned();
    let test_of = |file: &Path| test_name(file).map(|name| name.to_lowercase());
    let is_related = |file: &PathBuf| match test_of(file) {
        Some(test) if test_of(own).as_ref() == Some(&test) => true,
        _ => file == own || file.to_string_lossy().starts_with(&format!("{stem}.")),
    };
    let mut files = folder::files(root, |_| false)?;
    files.retain(is_related);
    files.retain(|file| !folder::is_compiled_a_out(root, file));

    // The other tests are read too, so that `a.txt` does not get the answer of `a.in`.
    let input = root.join(own);
    let mut tests = pairing::pair(root, &files)?;
    if !tests.iter().any(|test| test.input == input) {
        files.retain(|file| file != own);
        tests.push(pairing::unanswered(stem, input.clone()));
    }
    add_tests(problem, &mut Ledger::default(), &files, tests)?;

    let mut tests = std::mem::take(&mut problem.tests);
    tests.retain(|test| test.input == input);
    problem.set_tests(tests);
    lay_out_commands(problem, &files, languages)
}

/// The tests that are named as in one of the known layouts, and those that are only a command.
fn usual_tests(root: &Path, files: &[PathBuf]) -> Result<Vec<Test>, Diagnostic> {
    let mut tests = pairing::pair(root, files)?;
    let commands = companions::lone_commands(root, files, &tests);
    if commands.is_empty() {
        return Ok(tests);
    }

    for file in commands {
        let name = file.with_extension("").to_string_lossy().into();
        tests.push(pairing::unanswered(name, root.join(file)));
    }
    pairing::in_order(tests)
}

/// Gives the problem these tests, each with the files that are named after it.
fn add_tests(
    problem: &mut Package,
    ledger: &mut Ledger,
    files: &[PathBuf],
    mut tests: Vec<Test>,
) -> Result<(), Diagnostic> {
    problem.format = "plain".into();

    let is_secret = is_test_folder(Path::new(&problem.name)) && naming::is_secret(&problem.name);
    let companions = companions::Companions::new(&problem.root, files, &tests);
    for test in &mut tests {
        test.is_sample &= !is_secret;
        companions.attach(test, ledger)?;
    }

    problem.set_tests(tests);
    Ok(())
}
