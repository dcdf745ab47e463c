//! `report` and `compare`, which work on saved runs.

use std::path::Path;

use super::recorder::Recorder;
use super::report_files::ReportFiles;
use super::{ReportConfig, Status, baseline};
use crate::event::{Event, Observer};
use crate::model::Diagnostic;
use crate::regression::{self, Thresholds};
use crate::report::load;

pub fn report(path: &Path, reports: &ReportConfig, observer: Observer) -> Result<Status, Diagnostic> {
    let run = load(path)?;
    if reports.feedback.is_some() && run.results.iter().all(|result| result.contestant.is_none()) {
        let message = format!("--feedback needs contestants, and {} was judged without --submissions", path.display());
        return Err(Diagnostic::general(message));
    }
    let files = ReportFiles::check(reports)?;
    observer(Event::Opened { run: &run, in_full: files.is_empty() });
    observer(Event::Concluded(&run));
    files.save(&run, observer);
    Ok(Status::Success)
}

pub fn compare(
    [old_path, new_path]: [&Path; 2],
    thresholds: Thresholds,
    reports: &ReportConfig,
    observer: Observer,
) -> Result<Status, Diagnostic> {
    let (old, new) = (load(old_path)?, load(new_path)?);
    let files = ReportFiles::check(reports)?;
    let baseline = regression::compare(&old, &new, thresholds);
    observer(Event::ComparedSavedRuns(&baseline));
    if new.could_not_judge() {
        let message = format!("{} has parts that could not be judged", new_path.display());
        observer(Event::Errors(&[Diagnostic::general(message)]));
    }
    let recorder = Recorder::resume(new);
    baseline::report(&baseline, &recorder, &|event| {
        recorder.record(event);
        observer(event);
    });
    let run = recorder.finish();
    files.save(&run, observer);
    Ok(if run.has_regressed() { Status::ExpectationFailed } else { Status::Success })
}
