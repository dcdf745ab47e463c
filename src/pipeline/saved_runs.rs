//! `report` and `compare`, which work on saved runs.

use std::path::Path;

use super::class_files::{ClassFiles, Membership};
use super::file_list::{FileList, FileRole};
use super::recorder::Recorder;
use super::report_files::ReportFiles;
use super::{ClassConfig, ReportConfig, Status, baseline, class};
use crate::class::gradebook::Gradebook;
use crate::class::submissions::ProblemNames;
use crate::event::{Event, Observer};
use crate::model::{ClassSummary, Diagnostic, Run};
use crate::regression::Thresholds;
use crate::report::load;

pub fn report(
    path: &Path,
    reports: &ReportConfig,
    class: &ClassConfig,
    observer: Observer,
) -> Result<Status, Diagnostic> {
    let run = Run {
        shows_times: reports.shows_times,
        ..load(path)?
    };
    if run.results.iter().all(|result| result.contestant.is_none())
        && (reports.feedback.is_some() || !class.is_empty())
    {
        let option = if reports.feedback.is_some() {
            "--feedback"
        } else {
            "grading"
        };
        let message = format!(
            "{option} needs the work of a class, and {} was judged without --submissions",
            path.display()
        );
        return Err(Diagnostic::general(message));
    }

    let (run, gradebook) = if class.is_empty() {
        (run, None)
    } else {
        regrade(run, class, observer)?
    };
    let files = ReportFiles::new(reports, gradebook, &run.people())?;

    let mut list = FileList::default();
    list.add_inputs(FileRole::SavedRun, [path]);
    list.add_inputs(FileRole::Roster, &class.roster);
    list.add_inputs(FileRole::Overrides, &class.overrides);
    files.add_to(&mut list);
    list.check(&[])?;
    files.check_places()?;

    observer(Event::Opened {
        run: &run,
        in_full: files.is_empty(),
    });
    observer(Event::Concluded(&run));
    files.save(&run, observer);
    Ok(Status::Success)
}

/// A saved run with another roster, other overrides or other standings.
fn regrade(
    run: Run,
    config: &ClassConfig,
    observer: Observer,
) -> Result<(Run, Option<Gradebook>), Diagnostic> {
    let by_problem = run.results_by_problem();
    let judged = run
        .problems
        .iter()
        .filter(|problem| by_problem.contains_key(problem.name.as_str()));
    let owned: Vec<_> = judged.map(|problem| problem.name.clone()).collect();
    let problems: Vec<_> = owned.iter().map(String::as_str).collect();

    let summary = run.class.unwrap_or_default();
    let names = ProblemNames::from_names(problems.iter().copied());
    let membership = Membership {
        people: run.people(),
        summary,
        problems: &problems,
        names: &names,
    };
    let register = ClassFiles::read(config)?.register(membership, observer)?;

    let standings = config.standings.unwrap_or(summary.standings);
    class::check_chosen_files(&run, &register)?;
    class::check_adjustments(&register, standings)?;

    let recorder = Recorder::resume(run);
    recorder.set_class(ClassSummary {
        standings,
        ..summary
    });
    class::add_unjudged(&recorder, Vec::new(), &register, &problems);
    if config.overrides.is_some() {
        class::apply_overrides(&recorder, &register);

        let warnings = recorder.read(|run| class::doubtful_overrides(run, &register));
        recorder.record(Event::Warnings(&warnings));
        observer(Event::Warnings(&warnings));
    }
    Ok((recorder.finish(), register.gradebook))
}

pub fn compare(
    [old_path, new_path]: [&Path; 2],
    thresholds: Thresholds,
    reports: &ReportConfig,
    observer: Observer,
) -> Result<Status, Diagnostic> {
    let old = baseline::load(old_path)?;
    let new = baseline::load(new_path)?;
    let files = ReportFiles::new(reports, None, &new.people())?;

    let mut list = FileList::default();
    list.add_inputs(FileRole::SavedRun, [old_path, new_path]);
    files.add_to(&mut list);
    list.check(&[])?;
    files.check_places()?;

    let baseline = baseline::compare(&old, &new, thresholds);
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
    Ok(if run.has_regressed() {
        Status::ExpectationFailed
    } else {
        Status::Success
    })
}
