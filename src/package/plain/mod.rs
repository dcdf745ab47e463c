//! A folder of inputs and answers, with an optional `problem.toml`.

mod pairing;
mod settings;

pub use pairing::holds_tests;

use super::{discover, folder};
use crate::model::{Diagnostic, Problem};

pub const SETTINGS_FILE: &str = "problem.toml";

pub fn read(problem: &mut Problem, builtins: &[&str]) -> Result<(), Diagnostic> {
    if let Some(path) = folder::child(&problem.root, SETTINGS_FILE) {
        settings::read(&path, problem, builtins)?;
    }
    let files =
        folder::files(&problem.root, |folder| !discover::is_marked(folder) && !discover::is_made_by_a_tool(folder))?;
    problem.tests = pairing::pair(&problem.root, &files, &mut problem.warnings)?;
    Ok(())
}
