//! `bless`.

use std::collections::HashMap;

use super::answers::Renewal;
use super::prepare::{Preparer, Purpose, controls};
use super::problems::{Required, chosen};
use super::session::Startup;
use super::{HostConfig, ProblemConfig, Status, solutions};
use crate::build::BuildError;
use crate::event::{Activity, BlessEvent, BlessTotals, Blessing, Event, Observer, Progress};
use crate::execute::LocalExecutor;
use crate::model::{Diagnostic, Method, Package, Problem, Program, Refusal, Test};
use crate::package::{check_writable, is_settings_file};
use crate::plan::Selection;
use crate::text::counted;

/// The configuration of `bless`.
pub struct BlessConfig {
    pub problems: ProblemConfig,
    pub host: HostConfig,
    pub selection: Selection,
    /// The trusted solution, if not each problem's reference.
    pub solution: Option<Program>,
    /// Answers that exist are replaced if they differ.
    pub overwrites: bool,
}

pub fn bless(config: &BlessConfig, observer: Observer) -> Result<Status, Diagnostic> {
    let startup =
        Startup::with_problems(&config.host, &config.problems, Required::Tests, observer)?;
    let Some(startup) = startup else {
        return Ok(Status::CouldNotJudge);
    };
    let problems = chosen(&startup.found.problems, &config.selection)?;
    if problems
        .iter()
        .all(|problem| problem.overlay.suite.is_some())
    {
        return Err(Diagnostic::general(
            "a suite has no answers to write, as its cases decide",
        ));
    }

    let (session, mut found) = startup.open()?;
    let builder = session.builder();
    let executor = LocalExecutor::new(&builder, session.jobs);
    let preparer = Preparer::on_this_host(&executor, &session, observer);

    let mut totals = BlessTotals::default();
    for loaded in std::mem::take(&mut found.problems) {
        let prepared = preparer.prepare(loaded, Purpose::Bless)?;
        let problem = &prepared.problem;
        if !problem.spec.task.has_answers() {
            continue;
        }

        let (tests, kept) = split_tests(config, problem);
        totals.kept += kept.len();
        if kept.iter().any(|test| has_generated_answer(test)) {
            let warning =
                Diagnostic::new(&problem.root, "the answers that `generate` wrote are kept")
                    .with_help("`accolade generate --overwrite` writes those again");
            observer(Event::Warnings(&[warning]));
        }
        if tests.is_empty() {
            continue;
        }

        match bless_problem(&executor, problem, config, &tests, observer) {
            Ok(blessings) => {
                for own in &blessings {
                    totals.add(own);
                }
                observer(Event::Bless(BlessEvent::ProblemDone {
                    problem,
                    tests: &tests,
                    blessings: &blessings,
                }));
                observer(Event::Warnings(
                    errors_warning(problem, &blessings).as_slice(),
                ));
                observer(Event::Warnings(prompts_warning(problem).as_slice()));
                observer(Event::Errors(&control_errors(
                    &preparer, problem, &tests, &blessings,
                )?));
            }
            Err(_) if session.cancel.is_set() => {}
            Err(error) => observer(Event::Errors(&[error])),
        }

        if session.cancel.is_set() {
            let message = "interrupted; the answers that are not listed are as they were";
            return Err(Diagnostic::general(message));
        }
    }

    observer(Event::Bless(BlessEvent::Ended {
        totals,
        overwrites: config.overwrites,
    }));
    Ok(match (totals.judge_errors, totals.failed) {
        (0, 0) => Status::Success,
        (0, _) => Status::ExpectationFailed,
        _ => Status::CouldNotJudge,
    })
}

/// The chosen tests whose answers may be written, and those whose answers are kept.
fn split_tests<'a>(config: &BlessConfig, problem: &'a Problem) -> (Vec<&'a Test>, Vec<&'a Test>) {
    let is_chosen = |test: &&Test| {
        test.copy_of.is_none() && !test.is_generated && config.selection.includes(&test.name)
    };
    let may_write = |test: &&Test| {
        let is_in_settings = test.embedded_in.as_deref().is_some_and(is_settings_file);
        test.answer.is_none()
            || (config.overwrites && !has_generated_answer(test) && !is_in_settings)
    };
    problem.tests.iter().filter(is_chosen).partition(may_write)
}

/// The faults that the controls find with the new answers, and with which `run` would not judge.
fn control_errors(
    preparer: &Preparer,
    problem: &Problem,
    tests: &[&Test],
    blessings: &[Vec<Blessing>],
) -> Result<Vec<Diagnostic>, Diagnostic> {
    if !controls::are_needed(problem) {
        return Ok(Vec::new());
    }

    let mut written = HashMap::new();
    for (test, own) in tests.iter().zip(blessings) {
        if let Some(Blessing::Written(answer)) = own.first() {
            written.insert(&test.input, answer);
        }
    }
    let mut blessed = Package::clone(problem);
    for test in &mut blessed.tests {
        if let Some(&answer) = written.get(&test.input) {
            test.answer = Some(answer.clone());
        }
    }

    let faults = preparer.try_controls(&mut blessed)?.into_iter();
    let messages = faults.map(|fault| format!("{}: {}", problem.name, fault.message));
    Ok(messages.map(Diagnostic::general).collect())
}

/// An error, recorded or not, may be the sandbox's doing.
fn errors_warning(problem: &Problem, blessings: &[Vec<Blessing>]) -> Option<Diagnostic> {
    let is_error = |blessing: &&Blessing| match blessing {
        Blessing::NewExitCode { stderr, .. } | Blessing::Refused { stderr, .. } => {
            !stderr.is_empty()
        }
        _ => false,
    };
    let errors = blessings.iter().flatten().filter(is_error).count();
    if errors == 0 {
        return None;
    }

    let message = format!(
        "the solution reports an error on {}; check that it is meant",
        counted(errors, "test")
    );
    let help = format!("{}; {}", Refusal::File.hint(), Refusal::ADVICE);
    Some(Diagnostic::new(&problem.root, message).with_help(help))
}

/// With `contains`, a solution must print all of its answer, and so the prompts in it too.
fn prompts_warning(problem: &Problem) -> Option<Diagnostic> {
    if problem.spec.task.comparison()?.method != Method::Contains {
        return None;
    }

    let warning = Diagnostic::new(
        &problem.root,
        "the answers hold all that the solution printed",
    );
    Some(warning.with_help("delete its prompts from them, or others must print the same"))
}

/// Whether `generate` has recorded the test's answer. Once changed, it would pass for the user's
/// own, and go stale.
fn has_generated_answer(test: &Test) -> bool {
    test.recipe
        .as_ref()
        .is_some_and(|recipe| recipe.written_answer.is_some())
}

fn bless_problem(
    executor: &LocalExecutor,
    problem: &Problem,
    config: &BlessConfig,
    tests: &[&Test],
    observer: Observer,
) -> Result<Vec<Vec<Blessing>>, Diagnostic> {
    let error = |message: &str| Diagnostic::general(format!("{}: {message}", problem.name));
    check_writable(problem)?;
    if problem.spec.task.answers_are_patterns() {
        return Err(error("the answers are patterns, which no solution prints"));
    }
    if !problem.spec.task.output_is_answer() {
        return Err(error(
            "one run of a solution does not give the answer of a multi-pass problem",
        ));
    }
    if let Some(file) = tests.iter().find_map(|test| test.embedded_in.as_ref()) {
        return Err(Diagnostic::new(
            file,
            "holds its tests as text, and answers cannot be written into it",
        ));
    }

    let can_run = |program: &&Program| {
        !matches!(
            executor.builder.build_solution(program, problem),
            Err(BuildError::Unavailable(_))
        )
    };
    let requested = problem.requested.first().map(|solution| &solution.program);
    let Some(program) = config
        .solution
        .as_ref()
        .or(requested)
        .or_else(|| problem.trusted().find(can_run).or(problem.trusted().next()))
    else {
        return Err(error("has no reference or accepted solution")
            .with_help("name a trusted solution with -s FILE"));
    };

    let program = &solutions::as_in_problem(problem, program);
    let executable = executor.builder.build_solution(program, problem);
    let executable =
        executable.map_err(|why| error(&format!("cannot run {}: {why}", program.name())))?;

    let renew = |renewal: &Renewal, tests: &[&Test]| {
        let _progress = Progress::start(observer, Activity::Judging { tests: tests.len() });
        executor.map(tests, |runner, test| {
            let blessed = renewal.renew(runner, executor.builder.cache, &executable, test);
            observer(Event::Advanced(1));
            blessed
        })
    };
    let mut renewal = Renewal::new(problem, config.overwrites);
    let mut blessings = renew(&renewal, tests);

    // An answer shows that the solution can run, so its errors on other tests are results.
    let is_written = |own: &Vec<Blessing>| matches!(own[..], [Blessing::Written(_), ..]);
    if !renewal.records_errors && blessings.iter().any(is_written) {
        renewal.records_errors = true;

        // After Ctrl-C there are fewer blessings than tests.
        let refused: Vec<usize> = (0..blessings.len())
            .filter(|&index| matches!(blessings[index][..], [Blessing::Refused { .. }]))
            .collect();
        let refused_tests: Vec<_> = refused.iter().map(|&index| tests[index]).collect();
        for (index, again) in refused.into_iter().zip(renew(&renewal, &refused_tests)) {
            blessings[index] = again;
        }
    }
    Ok(blessings)
}
