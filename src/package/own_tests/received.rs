//! A problem that `listen` has written. It has a `problem.toml`, but its tests are a contestant's.

use std::path::Path;

use super::offers;
use crate::language::Languages;
use crate::model::{Diagnostic, Package, TaskType};
use crate::package::{folder, formats, plain};
use crate::text;

/// The keys that `listen` writes, and those that a contestant may add. None of them is about
/// single tests or their points, so they hold for further tests too.
const KEYS: [&str; 17] = [
    "checker",
    "checker_protocol",
    "generator",
    "ignore_case",
    "input_file",
    "interactive",
    "interactor",
    "memory_limit",
    "output_file",
    "output_limit",
    "raw_input",
    "reference",
    "time_limit",
    "title",
    "tolerance",
    "url",
    "validator",
];

/// Whether a package was received from the browser, and has not been made into more than that.
pub fn is_received(package: &Path) -> bool {
    if formats::for_folder(package).marker != plain::SETTINGS_FILE {
        return false;
    }

    let path = folder::child(package, plain::SETTINGS_FILE).unwrap_or_default();
    let text = text::read_settings(&path).unwrap_or_default();
    let keys: toml::Table = text.parse().unwrap_or_default();
    keys.contains_key("url") && keys.keys().all(|key| KEYS.contains(&key.as_str()))
}

/// Gives a received problem the rules of a source's own tests, and the tests that are beside the
/// source.
pub fn join(
    mut problem: Package,
    beside: Package,
    source: &Path,
    languages: &Languages,
) -> Result<Package, Diagnostic> {
    problem.runs_unanswered = true;
    problem.spec.offered_files = beside.spec.offered_files;
    if let TaskType::Batch { files, .. } = &mut problem.spec.task {
        let stated = std::mem::take(files);
        offers::add_stated(&mut problem, stated, source, languages);
    }

    let mut tests = std::mem::take(&mut problem.tests);
    for test in beside.tests {
        if let Some(other) = tests.iter().find(|other| other.name == test.name) {
            let message = format!("gives a test the same name as {}", other.input.display());
            return Err(Diagnostic::new(&test.input, message).with_help("rename one"));
        }
        tests.push(test);
    }
    problem.set_tests(tests);

    problem.unmet = problem.unmet.or(beside.unmet);
    problem.warnings.extend(beside.warnings);
    problem.refusals.extend(beside.refusals);
    Ok(problem)
}
