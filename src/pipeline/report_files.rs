//! The files that a run is saved in.

use std::path::{Path, PathBuf};

use super::file_list::{FileList, FileRole, Output, OutputKind};
use super::{ReportConfig, unconfirmed};
use crate::class::gradebook::{Gradebook, Mark};
use crate::class::grading::{Row, Standings, StandingsCell};
use crate::event::{Event, Observer};
use crate::model::{Diagnostic, Isolation, Person, Reason, Run, Standing};
use crate::report::{Destination, Feedback};

/// The reports, the gradebook and the feedback of a run.
pub struct ReportFiles {
    destinations: Vec<Destination>,
    feedback: Option<Feedback>,
    gradebook: Option<Gradebook>,
}

impl ReportFiles {
    /// `people` are those who get a page of feedback. Nothing is written yet.
    pub fn new<'a>(
        config: &ReportConfig,
        gradebook: Option<Gradebook>,
        people: impl IntoIterator<Item = &'a Person>,
    ) -> Result<Self, Diagnostic> {
        let destinations = config
            .files
            .iter()
            .map(|path| Destination::new(path))
            .collect::<Result<_, _>>()?;
        let feedback = config
            .feedback
            .as_ref()
            .map(|path| Feedback::new(path, config.reveals_tests, people));

        Ok(Self {
            destinations,
            feedback,
            gradebook,
        })
    }

    pub fn is_empty(&self) -> bool {
        self.destinations.is_empty() && self.feedback.is_none() && self.gradebook.is_none()
    }

    /// Adds `latest.json` and `latest.html` in an existing folder, if no report was asked for.
    /// A failure is only a warning, so that a read-only checkout can still be judged.
    pub fn default_to_latest(&mut self, folder: &Path, observer: Observer) {
        if !self.destinations.is_empty() || !folder.is_dir() {
            return;
        }

        let checked = |name: &&str| {
            let destination = Destination::new(&folder.join(name))?;
            destination.check_place().and(Ok(destination))
        };
        match ["latest.json", "latest.html"].iter().map(checked).collect() {
            Ok(destinations) => self.destinations = destinations,
            Err(error) => observer(Event::Warnings(&[error])),
        }
    }

    pub fn add_to(&self, list: &mut FileList) {
        let file = |role, path: &Path, is_earlier_output| Output {
            role,
            path: path.into(),
            kind: OutputKind::File { is_earlier_output },
        };

        for report in &self.destinations {
            let role = if report.is_json() {
                FileRole::JsonReport
            } else {
                FileRole::Report
            };
            list.add_output(file(role, &report.path, report.holds_a_report()));
        }
        if let Some(gradebook) = &self.gradebook {
            list.add_output(file(
                FileRole::Gradebook,
                &gradebook.path,
                gradebook.holds_an_earlier_one(),
            ));
        }

        match &self.feedback {
            Some(zip) if zip.is_zip => list.add_output(file(
                FileRole::Feedback,
                &zip.path,
                zip.holds_an_earlier_zip(),
            )),
            Some(folder) => {
                let output = |path, kind| Output {
                    role: FileRole::Feedback,
                    path,
                    kind,
                };
                list.add_output(output(folder.path.clone(), OutputKind::Folder));
                for path in folder.page_paths() {
                    list.add_output(output(path, OutputKind::InOutputFolder));
                }
            }
            None => {}
        }
    }

    /// Checks that each can be written, and that no other file is in the way.
    pub fn check_places(&self) -> Result<(), Diagnostic> {
        self.destinations
            .iter()
            .try_for_each(Destination::check_place)?;
        self.gradebook.iter().try_for_each(Gradebook::check_place)?;
        self.feedback.iter().try_for_each(Feedback::check_place)
    }

    /// Writes every file that it can, and reports an error for each other. An interrupted run
    /// replaces nothing, and its gradebook and feedback never get the names that somebody might
    /// upload.
    pub fn save(&self, run: &Run, observer: Observer) {
        for destination in &self.destinations {
            let mut path = destination.path.clone();
            if path.exists() {
                path = place_for(run, &path, observer);
            }
            match destination.write(run, &path) {
                Ok(()) => observer(Event::ReportSaved(&path)),
                Err(error) => observer(Event::Errors(&[error])),
            }
        }

        if let Some(gradebook) = &self.gradebook {
            save_gradebook(gradebook, run, observer);
        }
        if let Some(feedback) = &self.feedback {
            save_feedback(feedback, run, observer);
        }
    }
}

fn save_gradebook(gradebook: &Gradebook, run: &Run, observer: Observer) {
    if !unconfirmed::errors(run).is_empty() {
        let message = "is not written, since nothing is known to pass one of the problems";
        observer(Event::Errors(&[Diagnostic::new(&gradebook.path, message)]));
        return;
    }

    let path = place_for(run, &gradebook.path, observer);
    let marks = Standings::from_run(run).rows.iter().map(mark).collect();
    match gradebook.write(&marks, &path) {
        Ok(warnings) => {
            observer(Event::Warnings(&warnings));
            observer(Event::ReportSaved(&path));
        }
        Err(error) => observer(Event::Errors(&[error])),
    }
}

fn save_feedback(feedback: &Feedback, run: &Run, observer: Observer) {
    if run.sandbox == Isolation::Off {
        let message = "without a sandbox, a program could print hidden tests into its feedback";
        observer(Event::Warnings(&[Diagnostic::general(message)]));
    }

    observer(Event::Warnings(
        feedback.warning_of_no_samples(run).as_slice(),
    ));

    let path = place_for(run, &feedback.path, observer);
    match feedback.write(run, &path) {
        Ok(pages) => observer(Event::FeedbackSaved { path: &path, pages }),
        Err(error) => observer(Event::Errors(&[error])),
    }
}

/// The path that was asked for, or with a warning another one if the run was interrupted.
fn place_for(run: &Run, path: &Path, observer: Observer) -> PathBuf {
    if run.complete {
        return path.into();
    }

    let other = name_for_interrupted(path);
    let message = format!(
        "is not written, since the run was interrupted; see {}",
        other.display()
    );
    observer(Event::Warnings(&[Diagnostic::new(path, message)]));
    other
}

/// The first free name such as `run.interrupted.json` or `feedback.interrupted-2`, beside a file or
/// folder.
fn name_for_interrupted(path: &Path) -> PathBuf {
    // A folder such as `.` has no name of its own, and gets the new one inside it.
    let path = if path.file_name().is_some() {
        path.components().collect()
    } else {
        path.join("feedback")
    };

    let candidate = |number: usize| {
        let mut name = path.file_stem().unwrap_or_default().to_owned();
        name.push(if number == 1 {
            ".interrupted".into()
        } else {
            format!(".interrupted-{number}")
        });
        if let Some(extension) = path.extension() {
            name.extend([".".as_ref(), extension]);
        }
        path.with_file_name(name)
    };
    (1..)
        .map(candidate)
        .find(|other| other.symlink_metadata().is_err())
        .expect("names never run out")
}

fn mark(row: &Row) -> (Person, Mark) {
    let is_open = |cell: &StandingsCell, standing| {
        cell.result.standing == standing && cell.result.given_points().is_none()
    };
    let is_missing = |cell: &Option<_>| {
        cell.as_ref()
            .is_none_or(|cell| is_open(cell, Standing::Missing))
    };
    let unexplained = Standing::NotJudged(Reason::NoProgram);

    let mark = Mark {
        total: row.total(),
        max_total: row.max_total(),
        missing: row.cells.iter().map(is_missing).collect(),
        has_unexplained_work: row
            .cells
            .iter()
            .flatten()
            .any(|cell| is_open(cell, unexplained)),
    };
    (row.person(), mark)
}
