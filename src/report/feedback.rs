//! A page for each contestant. What they may not see is never put into it.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::destination::{check_writable, replace};
use super::{figures, html};
use crate::grading::{StandingsCell, cells};
use crate::model::{CourseSystem, Diagnostic, Person, Run, SolutionResult, Verdict};
use crate::text::has_extension;

const MAX_STEM_LENGTH: usize = 50;

/// The folder or zip for the contestants' pages, and whether those may show the tests.
pub struct Feedback {
    pub path: PathBuf,
    is_zip: bool,
    reveals_tests: bool,
}

/// One contestant's page.
struct Page {
    person: Person,
    file_name: String,
    /// All that it may show.
    run: Run,
}

impl Feedback {
    /// Checks that the folder or zip can be written.
    pub fn check(path: &Path, reveals_tests: bool) -> Result<Self, Diagnostic> {
        let is_zip = has_extension(path, &["zip"]) && !path.is_dir();
        let file = if is_zip { path.into() } else { path.join("page.html") };
        check_writable(&file).map_err(|error| Diagnostic { path: Some(path.into()), ..error })?;
        Ok(Self { path: path.into(), is_zip, reveals_tests })
    }

    /// Writes the pages, and returns their number.
    pub fn write(&self, run: &Run) -> Result<usize, Diagnostic> {
        let pages = self.pages(run);
        if self.is_zip {
            let is_for_moodle = run.class.is_some_and(|class| class.system == Some(CourseSystem::Moodle));
            replace(&self.path, |out| write_zip(&pages, is_for_moodle, out))?;
        } else {
            for Page { person, file_name, run } in &pages {
                replace(&self.path.join(file_name), |out| html::write_feedback(run, &person.name, out))?;
            }
        }
        Ok(pages.len())
    }

    fn pages(&self, run: &Run) -> Vec<Page> {
        let mut work = BTreeMap::<Person, Vec<_>>::new();
        for cell in cells(run) {
            if let Some(person) = cell.result.person() {
                work.entry(person).or_default().push(self.censored(cell));
            }
        }
        let mut namesakes = HashMap::<_, usize>::new();
        for person in work.keys() {
            *namesakes.entry(title(person).to_lowercase()).or_default() += 1;
        }
        let page = |(person, results)| {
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
            Page { file_name: file_name(&person, namesakes[&title(&person).to_lowercase()] > 1), person, run: own }
        };
        work.into_iter().map(page).collect()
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
            let is_hidden = !(self.reveals_tests || problem.samples.contains(&test.name));
            if test.verdict == Verdict::Je || (is_hidden && test.verdict != Verdict::Skip) {
                // That tells no more of the test than the times do.
                let has_waited = test.verdict == Verdict::Tle && test.cpu_ms < test.wall_ms / 2.0;
                let waiting =
                    format!("still running after {}, asleep or waiting for input", figures::time(test.wall_ms));
                (test.message, test.detail) = (has_waited.then_some(waiting), None);
            }
        }
        own
    }
}

/// Moodle finds the owner of a file by the id in its folder's name, after the first underscore.
fn write_zip(pages: &[Page], is_for_moodle: bool, out: &mut dyn Write) -> io::Result<()> {
    // Not every reader takes a zip that was written as a stream.
    let mut zip = ZipWriter::new(io::Cursor::new(Vec::new()));
    for Page { person, file_name, run } in pages {
        let name = match person.id.as_ref().filter(|id| is_for_moodle && id.bytes().all(|byte| byte.is_ascii_digit())) {
            Some(id) => {
                let name = person.name.replace(|character: char| !character.is_alphanumeric() && character != '-', " ");
                format!("{name}_{id}_assignsubmission_file/feedback.html")
            }
            None => file_name.clone(),
        };
        zip.start_file(name, SimpleFileOptions::default())?;
        html::write_feedback(run, &person.name, &mut zip)?;
    }
    out.write_all(zip.finish()?.get_ref())
}

/// The name, and the id if there is one.
fn title(person: &Person) -> String {
    match &person.id {
        Some(id) if *id != person.name => format!("{} {id}", person.name),
        _ => person.name.clone(),
    }
}

/// The name of a contestant's page. It stays in the folder, and differs from every other contestant's, also where
/// letter case is ignored.
fn file_name(person: &Person, has_namesake: bool) -> String {
    let contestant = title(person);
    let safe =
        |(index, c): (usize, char)| if c.is_alphanumeric() || (index > 0 && " -.,'".contains(c)) { c } else { '_' };
    let stem: String = contestant.chars().take(MAX_STEM_LENGTH).enumerate().map(safe).collect();
    if stem == contestant && !stem.is_empty() && !has_namesake {
        return format!("{stem}.html");
    }
    format!("{stem}~{:.12}.html", blake3::hash(person.to_string().as_bytes()).to_hex().as_str())
}
