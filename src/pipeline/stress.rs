//! `stress`.

use std::io::Read;
use std::time::Instant;

use super::file_list::FileRole;
use super::found_tests::Saving;
use super::new_inputs::{check_save_folder, only_problem, uncompared};
use super::prepare::{Preparer, Purpose, controls};
use super::problems::Required;
use super::session::Startup;
use super::stress_programs::{self, NAME_A_REFERENCE, OldSolution, check_controls, find_test};
use super::{Reference, Status, StressConfig, built_in, generators};
use crate::event::{Activity, Event, InputSource, Observer, Progress, StressEvent};
use crate::execute::LocalExecutor;
use crate::judge::Case;
use crate::model::{Diagnostic, Package, Problem, Program, Test};
use crate::package;
use crate::stress::{
    FailingInput, Search, StressPrograms, StressWorker, is_repeatable, search, shrink, try_test,
};
use crate::text::counted;

/// With more runs than this for each different input, most of them tried nothing new.
const RUNS_PER_INPUT: usize = 4;

/// How many inputs are made for the controls of a problem that has no tests.
const CONTROL_INPUTS: u64 = 5;

pub fn stress(config: &StressConfig, observer: Observer) -> Result<Status, Diagnostic> {
    let startup =
        Startup::with_problems(&config.host, &config.problems, Required::Nothing, observer)?;
    let Some(mut startup) = startup.filter(|startup| startup.found.errors.is_empty()) else {
        return Ok(Status::CouldNotJudge);
    };
    let _own_tests = match &config.reference {
        Some(Reference::Program(Program::Builtin(name))) => {
            let has_test = |own: &Package| {
                let name = config.from_test.as_ref();
                name.is_some_and(|name| find_test(own, name).is_ok())
            };
            built_in::replace_own_problem(&mut startup, name, &config.problems, has_test)?
        }
        _ => None,
    };
    check_config(config, &startup.found.problems)?;
    startup.files.add_inputs(FileRole::Private, &config.save_in);
    if let Some(Reference::Program(program)) = &config.reference {
        package::offer_files(&mut startup.found.problems[0], program, &startup.languages);
    }

    let (session, mut found) = startup.open()?;
    let builder = session.builder();
    let executor = LocalExecutor::new(&builder, session.jobs);
    let preparer = Preparer::on_this_host(&executor, &session, observer);

    let purpose = Purpose::Stress(config.validator.as_ref());
    let prepared = preparer.prepare(found.problems.remove(0), purpose)?;
    prepared.findings.require_tests_and_limit()?;
    check_controls(config, &builder, &prepared.problem)?;

    // A revision's files must outlast the programs that run among them.
    let old = match &config.reference {
        Some(Reference::Revision(name)) => Some(OldSolution::check_out(
            name,
            config,
            &builder,
            &prepared.problem,
        )?),
        Some(Reference::Program(_)) | None => None,
    };
    let reference_builder = session.builder_in(
        old.as_ref()
            .map_or(&session.sandboxes, |old| &old.sandboxes),
    );
    let reference_executor = LocalExecutor::new(&reference_builder, session.jobs);
    let programs = stress_programs::build(
        config,
        &executor,
        &reference_executor,
        &prepared.problem,
        old.as_ref(),
        observer,
    )?;

    let workers: Result<Vec<_>, _> = (0..executor.jobs())
        .map(|_| StressWorker::new(&programs))
        .collect();
    let mut workers = workers.map_err(|error| session.cache.unwritable(error))?;
    if config.from_test.is_some()
        && let Some(test) = programs.model
    {
        return shrink_test(config, &programs, &mut workers, test, observer);
    }

    try_controls_without_tests(config, &preparer, &prepared.problem, &mut workers[0])?;
    search_and_shrink(config, &programs, &mut workers, observer)
}

fn search_and_shrink(
    config: &StressConfig,
    programs: &StressPrograms,
    workers: &mut [StressWorker],
    observer: Observer,
) -> Result<Status, Diagnostic> {
    let progress = Progress::start(observer, Activity::Judging { tests: config.runs });
    let (end, passed, distinct_inputs) = search(workers, config.first_seed, config.runs, observer);
    drop(progress);
    observer(Event::Warnings(
        few_inputs(distinct_inputs, passed).as_slice(),
    ));

    match end {
        Search::Failed { seed, failure } => {
            let origin = InputSource::Seed(seed);
            shrink_and_save(config, programs, workers, origin, &failure, observer)?;
            Ok(Status::ExpectationFailed)
        }
        Search::Passed => {
            let StressConfig {
                first_seed, runs, ..
            } = *config;
            let has_checked_output = programs.checks_output();
            observer(Event::Warnings(
                uncompared(&programs.problem.tests).as_slice(),
            ));
            observer(Event::Stress(StressEvent::NoFailure {
                first_seed,
                runs,
                distinct_inputs,
                has_checked_output,
            }));
            Ok(Status::Success)
        }
        Search::Stuck { seed, why, input } => {
            observer(Event::Stress(StressEvent::UnusableInput(&input)));
            Err(Diagnostic::general(format!("seed {seed}: {why}")))
        }
        Search::Interrupted => Err(Diagnostic::general(format!(
            "interrupted, with no failure in {}",
            counted(passed, "run")
        ))),
    }
}

fn shrink_test(
    config: &StressConfig,
    programs: &StressPrograms,
    workers: &mut [StressWorker],
    test: &Test,
    observer: Observer,
) -> Result<Status, Diagnostic> {
    let fault = |why: String| Diagnostic::general(format!("test {}: {why}", test.name));
    let case = Case::new(programs.problem, test);
    if test.lacks_input() {
        return Err(fault(
            "it is only a command, and has no input to shrink".into(),
        ));
    }

    let mut input = Vec::new();
    let mut file = case.input().map_err(|why| fault(why.to_string()))?;
    file.read_to_end(&mut input)
        .map_err(|why| fault(why.to_string()))?;

    let tried = try_test(workers, &input).ok_or_else(|| fault("interrupted".into()))?;
    match tried.map_err(fault)? {
        Some(failure) => {
            let origin = InputSource::Test(&test.name);
            shrink_and_save(config, programs, workers, origin, &failure, observer)?;
            Ok(Status::ExpectationFailed)
        }
        None if programs.reference.is_some() => Err(fault(
            "the solution agrees with the reference, so there is nothing to shrink".into(),
        )),
        None if programs.checks_output() => Err(fault(
            "the solution passes, so there is nothing to shrink".into(),
        )),
        None => {
            let why = "the solution does not crash, and a wrong output cannot be shrunk without a \
                       reference";
            Err(fault(why.into()).with_help(NAME_A_REFERENCE))
        }
    }
}

/// Where the controls have had no test, tries them on the generator's first inputs.
fn try_controls_without_tests(
    config: &StressConfig,
    preparer: &Preparer,
    problem: &Problem,
    worker: &mut StressWorker,
) -> Result<(), Diagnostic> {
    let has_files = |test| controls::has_files(&problem.spec, test);
    if !controls::are_needed(problem) || problem.tests.iter().any(has_files) {
        return Ok(());
    }

    let builder = preparer.local.builder;
    let folder = builder.cache.draft_folder();
    let folder = folder.map_err(|error| builder.cache.unwritable(error))?;
    // The search says why a seed gives no test.
    let seeds = (0..CONTROL_INPUTS).map(|index| config.first_seed.wrapping_add(index));
    let tests = seeds.map_while(|seed| worker.make_test(seed, folder.path()));

    let mut package = Package {
        scoring: None,
        group_scorer: None,
        ..Package::clone(problem)
    };
    package.set_tests(tests.collect());
    preparer.try_controls(&mut package)?;
    check_controls(config, builder, &Problem::new(package))
}

fn few_inputs(distinct: usize, runs: usize) -> Option<Diagnostic> {
    let message = if distinct == 1 && runs > 1 {
        "the generator gave the same input for every seed".into()
    } else if runs > distinct * RUNS_PER_INPUT {
        format!("the generator gave only {distinct} different inputs in {runs} runs")
    } else {
        return None;
    };

    Some(
        Diagnostic::general(message)
            .with_help("it gets the seed as an argument; seed it with that, and not with the time"),
    )
}

/// Checks that there is one problem, one solution and a generator, and that tests can be saved.
fn check_config(config: &StressConfig, problems: &[Package]) -> Result<(), Diagnostic> {
    let problem = only_problem(problems)?;
    if problem.overlay.suite.is_some() {
        return Err(Diagnostic::new(
            &problem.root,
            "has a suite, whose cases take no generated input",
        ));
    }
    if config.solution.iter().count() + problem.requested.len() != 1 {
        return Err(Diagnostic::general("name one solution")
            .with_help("`accolade stress FILE`, -s FILE or -c COMMAND"));
    }
    if problem.spec.task.answers_are_patterns() {
        let message =
            "a reference's output is not a pattern, so the checker `regex` cannot be used";
        return Err(Diagnostic::general(message).with_help("choose another with --checker"));
    }
    let has_generator = config.generator.is_some()
        || problem.generator.is_some()
        || !generators::seeded_commands(problem).is_empty();
    if config.from_test.is_none() && !has_generator {
        let message = format!("{} has no generator", problem.name);
        return Err(Diagnostic::general(message)
            .with_help("name one with --generator FILE, or in problem.toml"));
    }

    check_save_folder(config.save_in.as_deref())
}

fn shrink_and_save(
    config: &StressConfig,
    programs: &StressPrograms,
    workers: &mut [StressWorker],
    origin: InputSource,
    original: &FailingInput,
    observer: Observer,
) -> Result<(), Diagnostic> {
    let problem = programs.problem;
    let warn = |warning| observer(Event::Warnings(&[warning]));
    observer(Event::Stress(StressEvent::Failed {
        origin,
        verdict: original.outcome.verdict(),
        input: &original.input,
    }));
    if let InputSource::Seed(seed) = origin
        && !is_repeatable(&mut workers[0], seed, &original.input)
    {
        warn(Diagnostic::general(
            "the generator gives another input for the same seed, so the seed will not repeat this",
        ));
    }

    let mut model = programs.model;
    if let InputSource::Seed(seed) = origin {
        model = programs.model_for(seed);
        for worker in workers.iter_mut() {
            worker.use_settings_of(seed);
        }
    }

    let progress = Progress::start(observer, Activity::Shrinking);
    let shrunk = shrink(
        workers,
        original,
        Instant::now() + config.shrink_time,
        observer,
    );
    drop(progress);

    let small = &shrunk.failure;
    let was_shrunk = small.input != original.input;
    let is_unchecked =
        was_shrunk && (programs.validators.is_empty() || !problem.self_checks.scripts.is_empty());
    if is_unchecked {
        observer(Event::Stress(StressEvent::OriginalInput(&original.input)));
    }
    let result = &small
        .outcome
        .to_result(Case::new(problem, &Test::default()));
    observer(Event::Stress(StressEvent::SmallestInput {
        input: &small.input,
        result,
        was_shrunk,
    }));

    if !shrunk.is_finished {
        let message = "shrinking was cut short, so a smaller input may fail too";
        warn(Diagnostic::general(message).with_help("--shrink-time gives it longer"));
    }
    if is_unchecked {
        let message = "without a validator the small input may be illegal";
        warn(Diagnostic::general(message).with_help("--validator FILE checks each step"));
    }
    observer(Event::Stress(StressEvent::Ended { origin }));

    let Some(folder) = &config.save_in else {
        return Ok(());
    };
    let saving = Saving::new(problem, model, origin, folder)?;
    let save = |ending: &str, test: &FailingInput| {
        observer(Event::Stress(StressEvent::Saved {
            input: &saving.save(ending, test)?,
            has_answer: test.answer.is_some(),
        }));
        Ok(())
    };

    save("", small)?;
    // An original that came from a test is stored already.
    if is_unchecked && matches!(origin, InputSource::Seed(_)) {
        save("-original", original)
    } else {
        Ok(())
    }
}
