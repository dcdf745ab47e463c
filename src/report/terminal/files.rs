//! The lines about files that were generated or saved.

use std::path::Path;

use super::paint::{self, DIM, PLAIN};
use crate::event::{Exported, TestsWritten};
use crate::text::counted;

pub fn tests_made(problem: &str, files: usize) -> String {
    let files = counted(files, "file");
    paint::line(DIM, format!("{problem}: made {files} for its tests"))
}

pub fn tests_written(outcome: TestsWritten) -> String {
    let mut text = format!(
        "{}: {} written, {} unchanged",
        outcome.problem.name,
        counted(outcome.written, "file"),
        outcome.unchanged
    );
    if outcome.removed > 0 {
        text += &format!(", {} removed", outcome.removed);
    }
    if outcome.kept > 0 {
        text += &format!(", {} kept although out of date", outcome.kept);
    }
    paint::line(PLAIN, text)
}

pub fn exported(package: Exported) -> String {
    let mut text = String::new();
    for loss in package.losses {
        text += &paint::line(PLAIN, format!("note: {loss}"));
    }

    let check = if package.solutions == 0 {
        "it was not tried, as the problem has no solution".into()
    } else {
        let solutions = counted(package.solutions, "solution");
        format!("it gives the same results for {solutions} as the original")
    };
    let path = package.path.display();
    let tests = counted(package.tests, "test");
    text + &paint::line(PLAIN, format!("saved {path} with {tests}; {check}"))
}

pub fn report_saved(path: &Path) -> String {
    paint::line(DIM, format!("saved {}", without_dot(path)))
}

pub fn feedback_saved(path: &Path, pages: usize) -> String {
    let pages = counted(pages, "feedback page");
    paint::line(DIM, format!("saved {pages} in {}", without_dot(path)))
}

pub fn outputs_saved(path: &Path, tests: usize) -> String {
    let tests = counted(tests, "test");
    let folder = without_dot(path);
    paint::line(DIM, format!("saved the outputs of {tests} in {folder}"))
}

/// The path without a leading `./`.
pub fn without_dot(path: &Path) -> String {
    match path.strip_prefix(".") {
        Ok(rest) if rest.file_name().is_some() => rest.display().to_string(),
        _ => path.display().to_string(),
    }
}
