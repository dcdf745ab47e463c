//! The files that a run is saved in.

use std::path::Path;

use super::ReportConfig;
use crate::event::{Event, Observer};
use crate::gradebook::{Gradebook, Mark};
use crate::grading::{Row, Standings};
use crate::model::{Diagnostic, Isolation, Person, Run};
use crate::report::{Destination, Feedback};

/// Report files and feedback pages that have been found writable.
pub struct ReportFiles {
    destinations: Vec<Destination>,
    feedback: Option<Feedback>,
    gradebook: Option<Gradebook>,
}

impl ReportFiles {
    pub fn check(config: &ReportConfig, gradebook: Option<Gradebook>) -> Result<Self, Diagnostic> {
        let destinations = config.files.iter().map(|path| Destination::check(path)).collect::<Result<_, _>>()?;
        let feedback = config.feedback.as_ref().map(|folder| Feedback::check(folder, config.reveals_tests));
        Ok(Self { destinations, feedback: feedback.transpose()?, gradebook })
    }

    pub fn is_empty(&self) -> bool {
        self.destinations.is_empty() && self.feedback.is_none() && self.gradebook.is_none()
    }

    /// Adds `latest.json` and `latest.html` in an existing folder, if no report was asked for. Failing to is only a
    /// warning, so that a read-only checkout can still be judged.
    pub fn default_to_latest(&mut self, folder: &Path, observer: Observer) {
        if self.destinations.is_empty() && folder.is_dir() {
            match ["latest.json", "latest.html"].iter().map(|name| Destination::check(&folder.join(name))).collect() {
                Ok(destinations) => self.destinations = destinations,
                Err(error) => observer(Event::Warnings(&[error])),
            }
        }
    }

    /// Writes every file that it can, and reports an error for each other.
    pub fn save(&self, run: &Run, observer: Observer) {
        for destination in &self.destinations {
            match destination.write(run) {
                Ok(()) => observer(Event::ReportSaved(&destination.path)),
                Err(error) => observer(Event::Errors(&[error])),
            }
        }
        if let Some(gradebook) = &self.gradebook {
            match gradebook.write(&Standings::from_run(run).rows.iter().map(mark).collect()) {
                Ok(warnings) => {
                    observer(Event::Warnings(&warnings));
                    observer(Event::ReportSaved(&gradebook.path));
                }
                Err(error) => observer(Event::Errors(&[error])),
            }
        }
        let Some(feedback) = &self.feedback else { return };
        if run.sandbox == Isolation::Off {
            let message = "without a sandbox, a program could print hidden tests into its feedback";
            observer(Event::Warnings(&[Diagnostic::general(message)]));
        }
        match feedback.write(run) {
            Ok(pages) => observer(Event::FeedbackSaved { path: &feedback.path, pages }),
            Err(error) => observer(Event::Errors(&[error])),
        }
    }
}

fn mark(row: &Row) -> (Person, Mark) {
    let handed_in_nothing =
        row.cells.iter().flatten().all(|cell| cell.result.missing && cell.result.given_points().is_none());
    (row.person(), Mark { total: row.total(), max_total: row.max_total(), handed_in_nothing })
}
