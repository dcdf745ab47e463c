//! A page for each contestant. What they may not see is never put into it.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use super::destination::{check_writable, replace};
use super::html;
use crate::grading::{StandingsCell, cells};
use crate::model::{Diagnostic, Run, SolutionResult, Verdict};

const MAX_STEM_LENGTH: usize = 50;

/// The folder for the contestants' pages, and whether those may show the tests.
pub struct Feedback {
    pub folder: PathBuf,
    reveals_tests: bool,
}

impl Feedback {
    /// Checks that the folder can be written.
    pub fn check(folder: &Path, reveals_tests: bool) -> Result<Self, Diagnostic> {
        check_writable(&folder.join("page.html")).map_err(|error| Diagnostic { path: Some(folder.into()), ..error })?;
        Ok(Self { folder: folder.into(), reveals_tests })
    }

    /// Writes the pages, and returns their number.
    pub fn write(&self, run: &Run) -> Result<usize, Diagnostic> {
        let mut work = BTreeMap::<&str, Vec<_>>::new();
        for cell in cells(run) {
            if let Some(contestant) = &cell.result.contestant {
                work.entry(contestant).or_default().push(self.censored(cell));
            }
        }
        let mut namesakes = HashMap::<_, usize>::new();
        for name in work.keys() {
            *namesakes.entry(name.to_lowercase()).or_default() += 1;
        }
        let pages = work.len();
        for (contestant, results) in work {
            let own = Run {
                version: run.version.clone(),
                started: run.started.clone(),
                host: run.host.clone(),
                problems: run.problems.clone(),
                results,
                errors: Vec::new(),
                warnings: Vec::new(),
                baseline: None,
                ..*run
            };
            let path = self.folder.join(file_name(contestant, namesakes[&contestant.to_lowercase()] > 1));
            replace(&path, |out| html::write_feedback(&own, contestant, out))?;
        }
        Ok(pages)
    }

    fn censored(&self, StandingsCell { problem, result, .. }: StandingsCell) -> SolutionResult {
        let mut own = SolutionResult { rerun: String::new(), ..result.clone() };
        // Any other message may quote the checker, its source or a test.
        own.message.take_if(|_| !matches!(result.verdict, Verdict::Ce | Verdict::Skip));
        for test in &mut own.tests {
            if let Some(detail) = &mut test.detail {
                detail.advice = None;
            }
            // Even an exit code can be made to carry a piece of the input.
            if test.verdict == Verdict::Je || !(self.reveals_tests || problem.samples.contains(&test.name)) {
                (test.message, test.detail) = (None, None);
            }
        }
        own
    }
}

/// The name of a contestant's page. It stays in the folder, and differs from every other contestant's, also where
/// letter case is ignored.
fn file_name(contestant: &str, has_namesake: bool) -> String {
    let safe =
        |(index, c): (usize, char)| if c.is_alphanumeric() || (index > 0 && " -.,'".contains(c)) { c } else { '_' };
    let stem: String = contestant.chars().take(MAX_STEM_LENGTH).enumerate().map(safe).collect();
    if stem == contestant && !stem.is_empty() && !has_namesake {
        return format!("{stem}.html");
    }
    format!("{stem}~{:.12}.html", blake3::hash(contestant.as_bytes()).to_hex().as_str())
}
