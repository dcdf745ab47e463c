//! `export`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::judging::Judging;
use super::prepare::{Prepared, Preparer, Purpose};
use super::problems::{Required, find_problems};
use super::session::Startup;
use super::{HostConfig, ProblemConfig, Status};
use crate::event::{Event, Exported, Observer};
use crate::execute::LocalExecutor;
use crate::export::{self, Draft, Placed, Target, Writer};
use crate::model::{Diagnostic, Expectation, Problem, Program, Solution, SolutionResult, Verdict};
use crate::plan::{Entry, Selection, Stopping};

pub struct ExportConfig {
    pub problems: ProblemConfig,
    pub host: HostConfig,
    pub target: Target,
    pub output: PathBuf,
}

pub fn export(config: &ExportConfig, observer: Observer) -> Result<Status, Diagnostic> {
    let required = Required::TestsWithAnswers;
    let Some(startup) = Startup::with_problems(&config.host, &config.problems, required, observer)?
    else {
        return Ok(Status::CouldNotJudge);
    };
    let [package] = &startup.found.problems[..] else {
        let count = startup.found.problems.len();
        return Err(Diagnostic::general(format!(
            "found {count} problems, and a package holds one"
        ))
        .with_help("name the folder of one problem"));
    };
    let refusals = export::unsupported(package, config.target);
    observer(Event::Errors(&refusals));
    if !refusals.is_empty() || !startup.found.errors.is_empty() {
        return Ok(Status::CouldNotJudge);
    }

    let (session, mut found) = startup.open()?;
    let mut package = found.problems.remove(0);
    let draft = Draft::new(&config.output, &package.root)?;
    let builder = session.builder();
    let executor = LocalExecutor::new(&builder, session.jobs);
    let preparer = Preparer::on_this_host(&executor, &session, observer);

    let mut losses = Vec::new();
    if let Some(worth) = package.worth.take() {
        losses.push(format!("its score is not scaled to {worth} points"));
    }
    let prepared = preparer.prepare(package, Purpose::Export)?;
    let faults = faults_in_preparing(&prepared);
    if !faults.is_empty() {
        let faults: Vec<_> = faults.iter().map(|it| found.relocated(it)).collect();
        observer(Event::Errors(&faults));
        return Ok(Status::CouldNotJudge);
    }

    let problem = &prepared.problem;
    let solutions = solutions_with_reference(problem);
    let results = judge(preparer.judging, problem, &solutions)?;
    let judged: Vec<_> = solutions.iter().zip(results).collect();
    require_sound(problem, &judged)?;

    let mut writer = Writer {
        target: config.target,
        problem,
        judged: &judged,
        builder: &builder,
        draft: &draft,
        placed: Placed::default(),
        losses,
    };
    export::write(&mut writer)?;

    let differences = read_back(preparer, &writer)?;
    if !differences.is_empty() {
        observer(Event::Errors(&differences));
        return Err(Diagnostic::new(
            &config.output,
            "is not written, as the results must stay the same",
        ));
    }

    draft.publish(config.target)?;
    observer(Event::Exported(Exported {
        path: &config.output,
        tests: writer.placed.tests.len(),
        solutions: writer.placed.solutions.len(),
        losses: &writer.losses,
    }));
    Ok(Status::Success)
}

fn faults_in_preparing(prepared: &Prepared) -> Vec<Diagnostic> {
    let findings = &prepared.findings;
    let mut faults = findings.unmade.errors();
    faults.extend(findings.limit_error.clone());
    for fault in &findings.control_faults {
        faults.push(Diagnostic::new(&prepared.problem.location, &fault.message));
    }
    faults
}

fn solutions_with_reference(problem: &Problem) -> Vec<Solution> {
    let mut solutions = problem.to_judge().to_vec();
    if let Some(reference) = &problem.reference
        && !solutions
            .iter()
            .any(|it| it.program.name() == reference.name())
    {
        let expectation = Some(Expectation::accepted());
        solutions.insert(
            0,
            Solution::new(reference.name(), reference.clone(), expectation),
        );
    }
    solutions
}

fn judge(
    judging: Judging,
    problem: &Problem,
    solutions: &[Solution],
) -> Result<Vec<SolutionResult>, Diagnostic> {
    let selection = &Selection::all(Stopping::Never);
    let entries = Entry::of_solutions(solutions, problem, selection);

    let results = judging.results(&entries);
    if judging.cancel.is_set() {
        return Err(Diagnostic::general("interrupted"));
    }
    Ok(results.into_iter().map(|judged| judged.result).collect())
}

/// Refuses a problem that cannot judge, or fails a solution that is meant to be right. One that
/// cannot be built may only lack its compiler here.
fn require_sound(
    problem: &Problem,
    judged: &[(&Solution, SolutionResult)],
) -> Result<(), Diagnostic> {
    for (solution, result) in judged {
        let is_trusted = problem.trusted().any(|it| *it == solution.program);
        let fails_unexpectedly = result.tests_run() > 0
            && result.verdict().is_failure()
            && result.as_expected == Some(false);
        let fails = result.verdict() == Verdict::Wa || fails_unexpectedly;
        if result.has_judge_error() || (is_trusted && fails) {
            let message = format!(
                "is not exported, as {} gets {}",
                solution.name,
                result.verdict()
            );
            return Err(Diagnostic::new(&problem.location, message)
                .with_help("`accolade verify` shows why"));
        }
    }
    Ok(())
}

/// Reads the draft as any other package, judges its solutions, and gives an error for each whose
/// results have changed.
fn read_back(preparer: Preparer, writer: &Writer) -> Result<Vec<Diagnostic>, Diagnostic> {
    let root = writer.draft.root();
    let fault = |why: String| Diagnostic::new(&writer.problem.location, why);
    let config = ProblemConfig::for_paths(vec![root.clone()]);
    let mut found = find_problems(&config, Required::TestsWithAnswers, preparer.languages);
    if !found.errors.is_empty() {
        return Ok(found.errors());
    }
    let mut package = found
        .problems
        .pop()
        .ok_or(fault("its export cannot be read".into()))?;

    // The real judges clean no files. Which Python runs is the judge's choice, not the package's.
    package.spec.raw_input = true;
    package.overlay.prefers_pypy = writer.problem.overlay.prefers_pypy;
    let problem = Problem::new(package);
    let builder = preparer.local.builder;
    builder
        .build_jury(&problem)
        .map_err(|error| fault(error.reason().to_string()))?;

    let placed = &writer.placed;
    let in_draft = |path: &Path| path.strip_prefix(&root).unwrap_or(path).to_owned();
    let origins: Vec<_> = problem
        .tests
        .iter()
        .filter_map(|test| placed.tests.get(&in_draft(&test.input)).copied())
        .collect();
    // A test that is in several subtasks is read once for each.
    let inputs: BTreeSet<_> = problem.tests.iter().map(|test| &test.input).collect();
    if inputs.len() != placed.tests.len() || origins.len() != problem.tests.len() {
        return Err(fault(
            "its export does not have the tests that were written".into(),
        ));
    }

    let results = judge(preparer.judging, &problem, &problem.solutions)?;
    let keeps_points = export::keeps_points(writer);
    let mut differences = Vec::new();
    for (path, &index) in &placed.solutions {
        let (original, before) = &writer.judged[index];
        let is_its_copy = |solution: &Solution| match &solution.program {
            Program::Source(source) => in_draft(&source.path) == *path,
            _ => false,
        };
        let difference = match problem.solutions.iter().position(is_its_copy) {
            Some(found) => export::differences(
                writer.target,
                keeps_points,
                before,
                &results[found],
                &origins,
            ),
            None => Some("is not found in the export".into()),
        };
        differences.extend(difference.map(|it| fault(format!("{} {it}", original.name))));
    }
    Ok(differences)
}
