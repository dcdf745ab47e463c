//! A folder of inputs and answers, with an optional `problem.toml`.

mod naming;
mod pairing;
mod settings;

use std::path::{Path, PathBuf};

pub use naming::role_of_folder;
pub use pairing::holds_tests;
pub use settings::read as read_settings;

use super::{discover, folder};
use crate::model::{Diagnostic, Problem};

pub const SETTINGS_FILE: &str = "problem.toml";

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

pub fn read(problem: &mut Problem) -> Result<(), Diagnostic> {
    problem.format = "plain".into();
    let files =
        folder::files(&problem.root, |folder| !discover::is_marked(folder) && !discover::is_made_by_a_tool(folder))?;
    let is_foreign = |file: &&PathBuf| {
        FOREIGN_FILES.iter().any(|name| file.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name)))
    };
    let mut foreign: Vec<_> = files.iter().filter(is_foreign).map(|file| problem.root.join(file)).collect();
    foreign.extend(Some(problem.root.join(".timelimit")).filter(|file| file.exists()));
    if discover::is_test_folder(&problem.root) {
        foreign.extend(FOREIGN_FILES.iter().filter_map(|name| folder::child(&problem.root.join(".."), name)));
    }
    let message = "is another judge's configuration: its limits, checker and scores are not applied; a problem.toml can set the first two";
    problem.warnings.extend(foreign.iter().map(|file| Diagnostic::new(file, message)));
    let mut tests = pairing::pair(&problem.root, &files, &mut problem.warnings)?;
    if discover::is_test_folder(Path::new(&problem.name)) && naming::is_secret(&problem.name) {
        tests.iter_mut().for_each(|test| test.is_sample = false);
    }
    problem.set_tests(tests);
    Ok(())
}
