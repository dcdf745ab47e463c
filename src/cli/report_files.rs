//! The options that ask for report files, and the last things that a run shows.

use std::path::{Path, PathBuf};

use super::output;
use crate::model::{Diagnostic, Isolation, Run};
use crate::report::terminal::paint::{DIM, paint};
use crate::report::{Destination, Feedback, terminal};
use crate::text::counted;

#[derive(clap::Args)]
pub struct ReportOptions {
    /// Write a report, in the format that its ending names: .json .html .csv .md .xml (JUnit); repeatable
    #[arg(short, long = "report", value_name = "FILE", help_heading = "Output")]
    reports: Vec<PathBuf>,
    /// Write a page for each contestant into this folder, with only their own work
    #[arg(long, value_name = "DIR", help_heading = "Output")]
    feedback: Option<PathBuf>,
    /// Let the feedback show the contents of all tests, not only of samples
    #[arg(long, requires = "feedback", help_heading = "Output")]
    reveal_tests: bool,
}

pub struct ReportFiles {
    destinations: Vec<Destination>,
    feedback: Option<Feedback>,
}

impl ReportOptions {
    pub fn wants_feedback(&self) -> bool {
        self.feedback.is_some()
    }

    pub fn check(&self) -> Result<ReportFiles, Diagnostic> {
        let files = ReportFiles::at(&self.reports)?;
        let feedback = self.feedback.as_ref().map(|folder| Feedback::check(folder, self.reveal_tests)).transpose()?;
        Ok(ReportFiles { feedback, ..files })
    }
}

impl ReportFiles {
    pub fn at(paths: &[PathBuf]) -> Result<Self, Diagnostic> {
        let destinations = paths.iter().map(|path| Destination::check(path)).collect::<Result<_, _>>()?;
        Ok(Self { destinations, feedback: None })
    }

    pub fn is_empty(&self) -> bool {
        self.destinations.is_empty() && self.feedback.is_none()
    }

    /// The user did not ask for these, so a read-only checkout can still be judged.
    pub fn default_to_latest(&mut self, folder: &Path, warnings: &mut Vec<String>) {
        if self.destinations.is_empty() && folder.is_dir() {
            match ["latest.json", "latest.html"].iter().map(|name| Destination::check(&folder.join(name))).collect() {
                Ok(destinations) => self.destinations = destinations,
                Err(error) => warnings.push(error.to_string()),
            }
        }
    }

    /// Shows the standings and the summary, and saves the run.
    pub fn conclude(&self, run: &Run) -> bool {
        output::print(&terminal::summary(run, window_width()));
        self.save(run)
    }

    /// Writes every file that it can. Says whether all were written.
    pub fn save(&self, run: &Run) -> bool {
        let reports = self.destinations.iter().map(|report| report.write(run).map(|()| shown(&report.path)));
        let feedback = self.feedback.iter().map(|feedback| {
            if run.sandbox == Isolation::Off {
                output::warnings(&["without a sandbox, a program could print hidden tests into its feedback"]);
            }
            Ok(format!("{} in {}", counted(feedback.write(run)?, "feedback page"), shown(&feedback.folder)))
        });
        let mut is_saved = true;
        for saved in reports.chain(feedback) {
            is_saved &= saved.is_ok();
            saved.map_or_else(output::error, |what| output::print(&(paint(DIM, format!("saved {what}")) + "\n")));
        }
        is_saved
    }
}

fn shown(path: &Path) -> String {
    path.strip_prefix(".").ok().filter(|rest| rest.file_name().is_some()).unwrap_or(path).display().to_string()
}

/// A file or a pipe has no edge.
fn window_width() -> usize {
    let measured = rustix::termios::tcgetwinsize(std::io::stdout()).ok().map(|size| usize::from(size.ws_col));
    let stated = || std::env::var("COLUMNS").ok()?.parse().ok();
    measured.filter(|&width| width > 0).or_else(stated).unwrap_or(usize::MAX)
}
