//! Reads a class with its roster and overrides, and applies those to a run.

use std::collections::HashMap;
use std::path::Path;

use super::class_files::{ClassFiles, Membership, Register};
use super::recorder::Recorder;
use super::{ClassConfig, unconfirmed};
use crate::class::grading::{StandingsCell, cells};
use crate::class::submissions::{Class, Download, is_called};
use crate::class::{absent, unjudged_error};
use crate::event::{Event, Observer};
use crate::language::Languages;
use crate::model::{Diagnostic, Package, Person, Ranking, Run, SolutionResult, rounded};

/// Reads the submissions for `problems`, and checks the other files against them. `lacks_problems`
/// says that further problems could not be read.
pub fn read(
    path: &Path,
    config: &ClassConfig,
    problems: &[&Package],
    lacks_problems: bool,
    languages: &Languages,
    observer: Observer,
) -> Result<(Class, Register), Diagnostic> {
    let files = ClassFiles::read(config)?;
    let mut download = Download::read(path, problems, languages, &files.names())?;
    download.summary.lacks_problems = lacks_problems;
    observer(Event::Warnings(&download.warnings));
    observer(Event::Errors(&download.errors()));

    let names: Vec<_> = problems
        .iter()
        .map(|problem| problem.name.as_str())
        .collect();
    let membership = Membership {
        people: download.people(),
        summary: download.summary,
        problems: &names,
        names: &download.names,
    };
    let register = files.register(membership, observer)?;

    let row_for = |person: &Person, problem: &Package| {
        register
            .overrides
            .get(&(person.clone(), problem.name.clone()))
    };
    let class = download.into_class(|person, problem| row_for(person, problem)?.file.as_deref())?;

    let attempts: HashMap<_, _> = class
        .contestants
        .iter()
        .map(|contestant| (&contestant.person, &contestant.attempts))
        .collect();
    for ((person, problem), row) in &register.overrides {
        let index = names
            .iter()
            .position(|name| name == problem)
            .expect("the row was checked");
        if let Some(file) = &row.file
            && !attempts
                .get(person)
                .is_some_and(|attempts| attempts[index].iter().any(|attempt| attempt.is_overridden))
        {
            return Err(row.error(format!("`{person}` handed in no program called `{file}`")));
        }
    }
    Ok((class, register))
}

/// Refuses a problem that may be a contestant's own copy of the tests.
pub fn check_origins(problems: &[&Package], submissions: &Path) -> Result<(), Diagnostic> {
    let Ok(submissions) = submissions.canonicalize() else {
        return Ok(());
    };

    for problem in problems.iter().filter(|problem| problem.is_in_each_work) {
        // A folder in a zip has no real path, but the zip has.
        let mut places = problem.location.ancestors().flat_map(Path::canonicalize);
        if places
            .next()
            .is_some_and(|real| real.starts_with(&submissions))
        {
            let why = "is among the submissions, so its tests may be a student's";
            return Err(Diagnostic::new(&problem.location, why)
                .with_help("keep your own copy outside that folder, and name only your copy"));
        }
    }
    Ok(())
}

/// Checks that no problem has a checker or an interactor that it leaves unused without saying so.
/// Right answers that differ from the reference's would fail.
pub fn check_juries(problems: &[&Package]) -> Result<(), Diagnostic> {
    for problem in problems {
        if let Some(path) = &problem.spec.unused_jury {
            let help = "name it in problem.toml, or write `checker = \"tokens\"` there";
            return Err(
                Diagnostic::new(path, "is not used, so the class is not graded").with_help(help),
            );
        }
    }
    Ok(())
}

/// Checks that no problem leaves a test out by oversight, or lets students replace its test code.
pub fn check_oversights(problems: &[&Package]) -> Result<(), Diagnostic> {
    for problem in problems {
        if let Some(refusal) = problem.class_refusals.first() {
            return Err(refusal.clone());
        }

        if let Some(path) = &problem.possible_driver {
            let name = path.strip_prefix(&problem.root).unwrap_or(path).display();
            let stem = path.file_stem().unwrap_or_default().display();
            let why = "may be a test that students can change, so the class is not graded";
            let help = format!(
                "to run your copy, write `driver = \"{name}\"` in problem.toml, with the name of \
                 the students' file as `hand_in`; to run theirs, write `hand_in = \"{stem}\"`"
            );
            return Err(Diagnostic::new(path, why).with_help(help));
        }
    }
    Ok(())
}

/// Checks that a saved run has judged each file that the overrides name.
pub fn check_chosen_files(run: &Run, register: &Register) -> Result<(), Diagnostic> {
    for result in &run.results {
        if let Some(row) = result
            .person()
            .and_then(|person| register.overrides.get(&(person, result.problem.clone())))
            && let Some(file) = row
                .file
                .as_ref()
                .filter(|file| !is_called(&result.solution, file))
        {
            return Err(row
                .error(format!("this run did not judge `{file}`"))
                .with_help("run again with --overrides"));
        }
    }
    Ok(())
}

/// Checks that the standings have points to adjust.
pub fn check_adjustments(register: &Register, standings: Ranking) -> Result<(), Diagnostic> {
    let adjusted = register
        .overrides
        .values()
        .filter(|row| row.decision.adjust.is_some());
    match adjusted.min_by_key(|row| row.line()) {
        Some(row) if standings == Ranking::Icpc => {
            let error = row
                .error("ICPC standings count solved problems, and have no points to adjust".into());
            Err(error.with_help("give `points` of 0 or 1, or choose `--standings points`"))
        }
        _ => Ok(()),
    }
}

/// A warning for each override that leaves points which the problem cannot give, or that has
/// nothing to adjust.
pub fn doubtful_overrides(run: &Run, register: &Register) -> Vec<Diagnostic> {
    let warning = |cell: StandingsCell| {
        let row = register
            .overrides
            .get(&(cell.result.person()?, cell.result.problem.clone()))?;
        row.decision.points.or(row.decision.adjust)?;

        let message = match (cell.points(), cell.max_points()) {
            (None, _) => "adjusts work that has no points, so it still has none".into(),
            _ if cell.result.is_missing() && row.decision.adjust.is_some() => {
                "adjusts work that was not handed in".into()
            }
            (Some(points), Some(most)) if points > rounded(most) => {
                format!(
                    "gives {points} points, and {} has at most {}",
                    cell.problem.name,
                    rounded(most)
                )
            }
            (Some(points), _) if points < 0.0 => {
                format!("leaves {points} points, which is below zero")
            }
            (Some(_), _) => return None,
        };
        Some(row.error(message))
    };
    cells(run)
        .filter(|cell| cell.result.overridden.is_some())
        .filter_map(warning)
        .collect()
}

/// Adds the results for which nothing ran and those of the absent, and puts all in the order of
/// `problems` and names.
pub fn add_unjudged(
    recorder: &Recorder,
    mut results: Vec<SolutionResult>,
    register: &Register,
    problems: &[&str],
) {
    for person in &register.absent {
        results.extend(problems.iter().map(|problem| absent(problem, person)));
    }

    let columns: HashMap<_, _> = problems.iter().copied().zip(0..).collect();
    let column = |result: &SolutionResult| columns.get(result.problem.as_str()).copied();
    recorder.add_unjudged(results, |left, right| {
        let by_name = || match (left.person(), right.person()) {
            (Some(left), Some(right)) => left.alphabetical_order(&right),
            (left, right) => left.is_some().cmp(&right.is_some()),
        };
        column(left).cmp(&column(right)).then_with(by_name)
    });
}

/// Records the overrides in place of any earlier ones. Also records and gives an error for each
/// problem and piece of work that is still not graded.
pub fn apply_overrides(recorder: &Recorder, register: &Register) -> Vec<Diagnostic> {
    recorder.set_overrides(|result| {
        register
            .overrides
            .get(&(result.person()?, result.problem.clone()))
            .map(|row| row.decision.clone())
    });

    let errors = recorder.read(|run| {
        let open = run
            .results
            .iter()
            .filter(|result| result.given_points().is_none() && run.complete);
        let mut errors = unconfirmed::errors(run);
        errors.extend(open.filter_map(unjudged_error));
        errors
    });
    recorder.set_unjudged_errors(&errors);
    errors
}
