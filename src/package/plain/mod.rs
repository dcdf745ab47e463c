//! A folder of inputs and answers, with an optional `problem.toml`.

mod naming;
mod pairing;
mod settings;

use std::path::{Path, PathBuf};

pub use naming::role_of_folder;
pub use pairing::holds_tests;
pub use settings::read as read_settings;

use super::folder;
use super::folder_kinds::{is_made_by_a_tool, is_test_folder};
use super::format::{Format, IsPackage};
use crate::model::{Diagnostic, Problem};

pub const SETTINGS_FILE: &str = "problem.toml";

pub const FORMAT: Format = Format {
    marker: SETTINGS_FILE,
    recognises: |folder| folder::child(folder, SETTINGS_FILE).is_some(),
    read,
    settings_files: &[SETTINGS_FILE],
    may_lack_tests: false,
};

/// Other judges' settings files.
const FOREIGN_FILES: [&str; 11] = [
    "task.yaml",
    "task.toml",
    "init.yml",
    "config.yaml",
    "config.yml",
    "config.ini",
    "info.toml",
    "problem.json",
    "problem.conf",
    "problem.yaml",
    "domjudge-problem.ini",
];

fn read(problem: &mut Problem, is_package: IsPackage) -> Result<(), Diagnostic> {
    problem.format = "plain".into();
    let files = folder::files(&problem.root, |folder| !is_package(folder) && !is_made_by_a_tool(folder))?;
    let is_foreign = |file: &&PathBuf| {
        FOREIGN_FILES.iter().any(|name| file.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name)))
    };
    let mut foreign: Vec<_> = files.iter().filter(is_foreign).map(|file| problem.root.join(file)).collect();
    foreign.extend(Some(problem.root.join(".timelimit")).filter(|file| file.exists()));
    if is_test_folder(&problem.root) {
        foreign.extend(FOREIGN_FILES.iter().filter_map(|name| folder::child(&problem.root.join(".."), name)));
    }
    let message = "is another judge's configuration: its limits, checker and scores are not applied";
    let help = "a problem.toml can set the limits and the checker";
    problem.warnings.extend(foreign.iter().map(|file| Diagnostic::new(file, message).with_help(help)));
    let mut tests = pairing::pair(&problem.root, &files, &mut problem.warnings)?;
    if is_test_folder(Path::new(&problem.name)) && naming::is_secret(&problem.name) {
        for test in &mut tests {
            test.is_sample = false;
        }
    }
    problem.set_tests(tests);
    Ok(())
}
