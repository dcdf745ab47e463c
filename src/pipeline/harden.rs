//! `harden`.

use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use super::file_list::FileRole;
use super::found_tests::Saving;
use super::new_inputs::{build_validators, check_save_folder, only_problem, uncompared};
use super::prepare::{Prepared, Preparer, Purpose};
use super::problems::Required;
use super::session::Startup;
use super::suspects::Gathering;
use super::{ClassConfig, HostConfig, ProblemConfig, Status, class, class_trials, generators};
use crate::build::FoundProgram;
use crate::class::submissions::Class;
use crate::event::{Event, HardenEvent, InputSource, Observer};
use crate::execute::{Executor, LocalExecutor};
use crate::harden::{self, Clock, Findings, InputGenerator, Workbench};
use crate::judge::Validator;
use crate::launch::Authors;
use crate::model::{Diagnostic, Hardening, Package, Problem, Program, Solution};
use crate::report::HardeningFile;
use crate::text::counted;

/// The configuration of `harden`.
pub struct HardenConfig {
    pub problems: ProblemConfig,
    pub host: HostConfig,
    /// The trusted solution that takes the place of the problem's reference.
    pub reference: Option<Program>,
    pub submissions: Option<PathBuf>,
    pub budget: Duration,
    pub seed: u64,
    /// The most new inputs that are made. With it, a search is repeatable.
    pub tries: Option<usize>,
    /// The folder in which the new tests are saved.
    pub save_in: Option<PathBuf>,
    pub reports: Vec<PathBuf>,
}

pub fn harden(config: &HardenConfig, observer: Observer) -> Result<Status, Diagnostic> {
    let required = Required::TestsWithAnswers;
    let startup = Startup::with_problems(&config.host, &config.problems, required, observer)?;
    let Some(mut startup) = startup.filter(|startup| startup.found.errors.is_empty()) else {
        return Ok(Status::CouldNotJudge);
    };
    if let Some(reference) = &config.reference {
        startup.found.problems[0].reference = Some(reference.clone());
    }
    check_problems(&startup.found.problems)?;
    let class = read_class(config, &mut startup, observer)?;
    let reports = check_outputs(config, &mut startup)?;

    let (session, mut found) = startup.open()?;
    let builder = session.builder();
    let executor = LocalExecutor::new(&builder, session.jobs);
    let preparer = Preparer::on_this_host(&executor, &session, observer);
    let problem = &ready(preparer.prepare(found.problems.remove(0), Purpose::Harden)?)?;
    let handed_in = class
        .as_ref()
        .map(|class| programs_of(class, problem, &preparer));

    let mut findings = examine(config, &executor, problem, handed_in, observer)?;
    if let Some(folder) = &config.save_in {
        let errors = save_tests(problem, folder, &mut findings);
        observer(Event::Errors(&errors));
    }

    let report = &findings.report;
    observer(Event::Harden(HardenEvent::Ended(report)));
    for file in &reports {
        file.write(report)?;
        observer(Event::ReportSaved(&file.path));
    }
    status(report)
}

/// Checks that there is one problem, and that it can take new inputs.
fn check_problems(problems: &[Package]) -> Result<(), Diagnostic> {
    let problem = only_problem(problems)?;

    let refusal = |why: &str| Diagnostic::new(&problem.location, why);
    if problem.overlay.suite.is_some() {
        return Err(refusal("has a suite, whose cases take no new input"));
    }
    if problem.is_output_only {
        return Err(refusal(
            "is output-only, so there is no program to run on new inputs",
        ));
    }
    if problem.spec.task.answers_are_patterns() {
        return Err(
            refusal("has patterns for answers, which no solution can write")
                .with_help("choose another checker with --checker"),
        );
    }
    if problem.trusted().next().is_none() {
        return Err(refusal("has no trusted solution to answer new inputs")
            .with_help("name one with --against FILE, or as `reference` in problem.toml"));
    }
    Ok(())
}

fn read_class(
    config: &HardenConfig,
    startup: &mut Startup,
    observer: Observer,
) -> Result<Option<Class>, Diagnostic> {
    let Some(path) = &config.submissions else {
        return Ok(None);
    };
    let problems = [&startup.found.problems[0]];
    class::check_origins(&problems, path)?;
    class::check_juries(&problems)?;

    let plain = &ClassConfig::default();
    let (class, _) = class::read(path, plain, &problems, false, &startup.languages, observer)?;
    startup.authors = Authors::Contestants;
    startup.files.add_inputs(FileRole::Submissions, [path]);
    startup
        .files
        .add_inputs(FileRole::Private, [class.staging_folder()]);
    Ok(Some(class))
}

/// Checks that all can be written without harm, before the long work. Gives the reports.
fn check_outputs(
    config: &HardenConfig,
    startup: &mut Startup,
) -> Result<Vec<HardeningFile>, Diagnostic> {
    let reports = config.reports.iter().map(|path| HardeningFile::new(path));
    let reports = reports.collect::<Result<Vec<_>, _>>()?;

    let files = &mut startup.files;
    files.add_programs(&config.reference);
    for report in &reports {
        files.add_report(&report.path, report.holds_a_report());
    }
    files.add_inputs(FileRole::Private, &config.save_in);
    files.check(&startup.found.problems)?;

    for report in &reports {
        report.check_place()?;
    }
    check_save_folder(config.save_in.as_deref())?;
    Ok(reports)
}

/// The problem, unless preparing it has shown that it cannot judge.
fn ready(prepared: Prepared) -> Result<Problem, Diagnostic> {
    prepared.findings.require_tests_and_limit()?;
    match &prepared.problem.spec.checker_fault {
        Some(why) => Err(Diagnostic::general(why)),
        None => Ok(prepared.problem),
    }
}

/// The program of each attempt of a class, as `run` would choose it.
fn programs_of(class: &Class, problem: &Problem, preparer: &Preparer) -> Vec<Solution> {
    let trials = class_trials::try_samples(preparer.judging, class, &[problem]);
    let works = crate::class::plan(class, &[problem], &trials, preparer.languages);
    works
        .iter()
        .flat_map(|it| it.solutions())
        .cloned()
        .collect()
}

/// Builds all programs, and searches within the budget.
fn examine(
    config: &HardenConfig,
    executor: &LocalExecutor,
    problem: &Problem,
    handed_in: Option<Vec<Solution>>,
    observer: Observer,
) -> Result<Findings, Diagnostic> {
    let builder = executor.builder;
    let mut validators = build_validators(builder, problem).map_err(Diagnostic::general)?;
    let mut unbuilt_scripts = Vec::new();
    for script in &problem.self_checks.scripts {
        match Validator::of_script(builder, script, &problem.overlay) {
            Ok(validator) => validators.push(validator),
            Err(error) => unbuilt_scripts.push(error.reason().to_string()),
        }
    }

    let seeded = generators::seeded_generators(builder, problem).map_err(Diagnostic::general)?;
    let generators = seeded.into_iter().map(|seeded| InputGenerator {
        generator: seeded.generator,
        test: seeded.test,
    });
    let folder = builder.cache.draft_folder();
    let folder = folder.map_err(|error| builder.cache.unwritable(error))?;

    let (gathering, clock) = thread::scope(|scope| {
        // A core is free while the reference is built, and its mutants share this header.
        if executor.jobs() > 1
            && let Some(reference) = problem.trusted().next()
            && let Ok(FoundProgram::Project(project, ..)) =
                builder.find(&problem.overlaid(reference))
        {
            scope.spawn(move || builder.precompile_for_variants(&project));
        }

        let mut gathering = Gathering::with_reference(executor, problem)?;
        observer(Event::Harden(HardenEvent::Started {
            problem: &problem.name,
            reference: &gathering.trusted[0].name,
            isolation: executor.isolation(),
        }));
        observer(Event::Warnings(uncompared(&problem.tests).as_slice()));

        let clock = Clock::start(config.budget, builder.cancel, observer);
        gathering.add_all(handed_in.as_deref(), &clock);
        Ok::<_, Diagnostic>((gathering, clock))
    })?;

    let bench = Workbench {
        executor,
        problem,
        clock: &clock,
        trusted: gathering.trusted,
        validators,
        has_all_validators: unbuilt_scripts.is_empty(),
        generators: generators.collect(),
        folder: folder.path(),
    };

    let suspects = &gathering.suspects;
    let mut findings = harden::harden(&bench, suspects, config.seed, config.tries, observer)?;
    findings.report.suspects.not_examined += gathering.unbuilt_suspects;
    findings.report.notes.splice(..0, gathering.notes);
    findings.report.notes.extend(unbuilt_scripts);
    Ok(findings)
}

/// Writes the new tests, and notes in the report where. Gives an error for each that is not saved.
fn save_tests(problem: &Problem, folder: &Path, findings: &mut Findings) -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    let tests = findings.report.tests.iter_mut().zip(&findings.files);
    for (index, (test, files)) in tests.enumerate() {
        let model = &files.model;
        let origin = InputSource::Test(&model.name);
        let name = match &test.group {
            Some(group) => format!("harden-{group}-{}", index + 1),
            None => format!("harden-{}", index + 1),
        };

        let saving = Saving::with_name(problem, Some(model), origin, folder, &name);
        match saving.and_then(|saving| saving.save("", &files.content)) {
            Ok(path) => test.saved_as = Some(path),
            Err(error) => errors.push(error),
        }
    }
    errors
}

fn status(report: &Hardening) -> Result<Status, Diagnostic> {
    if report.interrupted {
        return Err(Diagnostic::general("interrupted"));
    }
    if report.has_findings() {
        return Ok(Status::ExpectationFailed);
    }
    if report.is_conclusive() {
        return Ok(Status::Success);
    }

    if let Some(name) = report.uncaught_wrong_solution() {
        let message = format!("{name} is meant to fail, but passes every test and every new input");
        return Err(Diagnostic::general(message)
            .with_help("write a test that it fails, or try a larger --budget or a generator"));
    }
    if report.unchecked_slow_inputs > 0 {
        let slow = counted(report.unchecked_slow_inputs, "slow input");
        let message = format!("time ran out before {slow}, on which a trusted solution may hang");
        return Err(Diagnostic::general(message).with_help(
            "raise --budget, or use --tries N, which gives every input the full limit",
        ));
    }
    if report.suspects.total() == 0 {
        return Err(
            Diagnostic::general("there was no program to examine").with_help(
                "add a trusted solution in C, C++, Java or Python, or name work with --submissions",
            ),
        );
    }
    let count = counted(report.suspects.not_examined, "program");
    let message = format!("{count} could not be examined");
    Err(Diagnostic::general(message).with_help("a larger --budget may help"))
}
