//! Reads and checks all that `run` was given besides its problems, so that a mistake shows before
//! the long work.

use super::class_files::Register;
use super::file_list::{FileList, FileRole, Output, OutputKind};
use super::problems::chosen;
use super::report_files::ReportFiles;
use super::session::Startup;
use super::solutions::{self, RunSolutions};
use super::{BaselineSource, RunConfig, baseline, class, streams};
use crate::event::{Event, Observer};
use crate::launch::Authors;
use crate::model::{Diagnostic, Run};
use crate::package::{self, Known};
use crate::report::OutputFolder;

/// All that is settled before a program runs.
pub struct Inputs {
    pub solutions: RunSolutions,
    pub register: Register,
    pub earlier: Option<Run>,
    pub files: ReportFiles,
    /// The folder of `--keep`.
    pub kept: Option<OutputFolder>,
}

pub fn read(
    config: &RunConfig,
    startup: &mut Startup,
    observer: Observer,
) -> Result<Inputs, Diagnostic> {
    if config.reports.feedback.is_some() && config.submissions.is_none() {
        return Err(Diagnostic::general("--feedback needs the work of a class")
            .with_help("name it with --submissions"));
    }

    let earlier = saved_baseline(config)?;

    let named = solutions::named(&config.solutions, &mut startup.found)?;
    let known = Known {
        builtins: &[],
        languages: &startup.languages,
    };
    observer(Event::Warnings(&solutions::on_others_tests(
        &named,
        &startup.found,
        known,
    )));

    let problems = chosen(&startup.found.problems, &config.selection)?;
    let mut class = None;
    let mut register = Register::default();
    if let Some(path) = &config.submissions {
        let lacks_problems = !startup.found.errors().is_empty();
        let languages = &startup.languages;
        class::check_origins(&problems, path)?;
        class::check_juries(&problems)?;
        class::check_oversights(&problems)?;

        let (handed_in, its_register) = class::read(
            path,
            &config.class,
            &problems,
            lacks_problems,
            languages,
            observer,
        )?;
        class = Some(handed_in);
        register = its_register;
    }

    let solutions = RunSolutions { named, class };
    if solutions.are_the_problems_own() {
        observer(Event::Warnings(&solutions::idle_problems(&problems)?));
    }

    let people = solutions
        .class
        .iter()
        .flat_map(|class| &class.contestants)
        .map(|contestant| &contestant.person);
    let mut files = ReportFiles::new(
        &config.reports,
        register.gradebook.take(),
        people.chain(&register.absent),
    )?;
    if let Some(set) = package::set_folder(&startup.found.problems[0].root) {
        files.default_to_latest(&set.join("reports"), observer);
    }

    list_files(config, &solutions, &files, &mut startup.files);
    startup.files.check(&startup.found.problems)?;
    files.check_places()?;
    let kept = config
        .keep_in
        .as_deref()
        .map(streams::open_folder)
        .transpose()?;

    if solutions.class.is_some() {
        startup.authors = Authors::Contestants;
    }
    Ok(Inputs {
        solutions,
        register,
        earlier,
        files,
        kept,
    })
}

fn saved_baseline(config: &RunConfig) -> Result<Option<Run>, Diagnostic> {
    match &config.baseline {
        Some(BaselineSource::SavedRun(path)) => baseline::load(path).map(Some),
        Some(BaselineSource::Revision(_)) if config.submissions.is_some() => Err(
            Diagnostic::general("a class cannot be compared with a git revision")
                .with_help("save a run with -r FILE.json, and name that with --baseline"),
        ),
        Some(BaselineSource::Revision(_)) | None => Ok(None),
    }
}

/// Adds all that a run reads and writes, besides its problems.
fn list_files(
    config: &RunConfig,
    solutions: &RunSolutions,
    reports: &ReportFiles,
    list: &mut FileList,
) {
    list.add_programs(&config.solutions);
    if let Some(BaselineSource::SavedRun(path)) = &config.baseline {
        list.add_inputs(FileRole::Baseline, [path]);
    }
    list.add_inputs(FileRole::Submissions, &config.submissions);
    list.add_inputs(
        FileRole::Private,
        solutions.class.iter().map(|class| class.staging_folder()),
    );
    list.add_inputs(FileRole::Roster, &config.class.roster);
    list.add_inputs(FileRole::Overrides, &config.class.overrides);

    reports.add_to(list);
    if let Some(folder) = &config.keep_in {
        list.add_output(Output {
            role: FileRole::KeptOutputs,
            path: folder.clone(),
            kind: OutputKind::Folder,
        });
    }
}
