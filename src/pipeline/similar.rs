//! `similar`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::file_list::FileRole;
use super::problems::{Required, find_problems};
use super::session::Startup;
use super::similar_starter::{authors_code, read_starter};
use super::similar_teams::join_teams;
use super::similar_works::{Works, read_works};
use super::{HostConfig, ProblemConfig, Status};
use crate::class::gradebook::Roster;
use crate::class::submissions::{Download, stated_problems};
use crate::event::{Event, Observer};
use crate::model::{Diagnostic, Package};
use crate::report::SimilarityFile;
use crate::similar::{Exercise, compare};

/// The problem that all work is for, if neither the user nor the download names any.
const ONLY_PROBLEM: &str = "all";

/// The configuration of `similar`.
pub struct SimilarConfig {
    pub problems: Vec<PathBuf>,
    pub host: HostConfig,
    pub submissions: PathBuf,
    pub starter: Vec<PathBuf>,
    pub roster: Option<PathBuf>,
    pub reports: Vec<PathBuf>,
}

pub fn similar(config: &SimilarConfig, observer: Observer) -> Result<Status, Diagnostic> {
    let mut startup = Startup::new(&config.host, observer)?;
    if !config.problems.is_empty() {
        find_named_problems(config, &mut startup);
        observer(Event::Errors(&startup.found.errors()));
        if startup.found.problems.is_empty() {
            return Ok(Status::CouldNotJudge);
        }
    }
    let reports = check_outputs(config, &mut startup)?;
    let languages = &startup.languages;
    let mut starter = Vec::new();
    for path in &config.starter {
        starter.extend(read_starter(path, &config.submissions, languages)?);
    }
    let roster = config.roster.as_deref().map(Roster::read).transpose()?;

    let problems = if config.problems.is_empty() {
        &assumed_problems(&config.submissions)?
    } else {
        &startup.found.problems
    };
    let problems: Vec<_> = problems.iter().collect();
    let known = roster.as_ref().map(Roster::names).unwrap_or_default();
    let download = Download::read(&config.submissions, &problems, languages, &known)?;
    observer(Event::Warnings(&download.warnings));

    let mut groups = HashMap::new();
    if let Some(roster) = &roster {
        let matches = roster.find(&download.people(), download.summary.system)?;
        groups = roster.groups(&matches)?;
        observer(Event::Warnings(&matches.warnings));
    }
    let class = download.into_class(|_, _| None)?;

    let is_assumed = config.problems.is_empty() && problems[0].name == ONLY_PROBLEM;
    let Works {
        mut programs,
        uncompared,
        warnings,
    } = read_works(&class, problems.len(), is_assumed, languages);
    observer(Event::Warnings(&warnings));
    join_teams(&mut programs, &class.contestants, &groups);

    let mut exercises = Vec::new();
    for (problem, programs) in problems.iter().zip(programs) {
        exercises.push(Exercise {
            name: problem.name.clone(),
            programs,
            starter: [starter.clone(), authors_code(problem, languages)?].concat(),
            calls_programs: problem.overlay.calls_solution(),
        });
    }

    let mut found = compare(exercises, reports.iter().any(SimilarityFile::is_page));
    found.uncompared.extend(uncompared);
    found.uncompared.sort();
    found.uncompared.dedup();

    observer(Event::Similar(&found));
    for file in &reports {
        file.write(&found)?;
        observer(Event::ReportSaved(&file.path));
    }
    Ok(Status::Success)
}

/// Unlike the usual start-up, it does not list the cases of suites, as that runs them.
fn find_named_problems(config: &SimilarConfig, startup: &mut Startup) {
    let problems = ProblemConfig::for_paths(config.problems.clone());
    startup.found = find_problems(&problems, Required::Nothing, &startup.languages);
}

/// Problems that have nothing but a name.
fn assumed_problems(submissions: &Path) -> Result<Vec<Package>, Diagnostic> {
    let mut names = stated_problems(submissions)?;
    if names.is_empty() {
        names.push(ONLY_PROBLEM.into());
    }

    let problem = |name| Package {
        name,
        ..Package::default()
    };
    Ok(names.into_iter().map(problem).collect())
}

/// Checks that all can be written without harm. Gives the reports.
fn check_outputs(
    config: &SimilarConfig,
    startup: &mut Startup,
) -> Result<Vec<SimilarityFile>, Diagnostic> {
    let reports = config.reports.iter().map(|path| SimilarityFile::new(path));
    let reports = reports.collect::<Result<Vec<_>, _>>()?;

    let files = &mut startup.files;
    files.add_inputs(FileRole::Problem, &config.problems);
    files.add_inputs(FileRole::Submissions, [&config.submissions]);
    files.add_inputs(FileRole::Starter, &config.starter);
    files.add_inputs(FileRole::Roster, &config.roster);
    for report in &reports {
        files.add_report(&report.path, report.holds_a_report());
    }
    files.check(&startup.found.problems)?;

    for report in &reports {
        report.check_place()?;
    }
    Ok(reports)
}
