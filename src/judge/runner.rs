//! The type that runs a test.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tempfile::TempDir;

use super::cached_sandbox::CachedSandbox;
use super::check::Check;
use super::pass::JobSandboxes;
use super::quota::solution_quota;
use super::suite::{self, Listing, SuiteRuns};
use super::{
    AcceptedOutputs, AnswerFailure, Case, Job, Observed, Outcome, Recording, Rerun, answer, batch,
    command_setup, excuses, generator, passes, stray_files,
};
use crate::build::{Builder, Jury, Programs, Role};
use crate::cache::Cache;
use crate::checker::protocol;
use crate::launch::{Captured, Executable, Quota, SandboxFactory, capture, retrying, store_files};
use crate::model::{Limits, Setup, Stream, SuiteTask, TaskType, Test, Verdict};
use crate::sandbox::{Cancel, Fault, Step};

/// Opens a stream, once for each attempt.
type Open<'a> = &'a dyn Fn() -> Result<Box<dyn Read>, Fault>;

/// Runs jobs one after another, on one thread. It keeps each program's sandbox for as long as that
/// program has work.
pub struct Runner<'a> {
    factory: &'a SandboxFactory,
    cache: &'a Cache,
    cancel: &'a Cancel,
    solution: CachedSandbox,
    /// Those of the solution's further processes.
    further: Vec<CachedSandbox>,
    checker: CachedSandbox,
    interactor: CachedSandbox,
    /// What it knows of the cases of the last solution that had a suite.
    suite: Option<SuiteRuns>,
    /// Its sandboxes have run a test that is not a sample.
    has_run_hidden_test: bool,
    records_streams: bool,
    accepted: Option<Arc<AcceptedOutputs>>,
}

impl<'a> Runner<'a> {
    pub fn new(builder: &Builder<'a>, cancel: &'a Cancel) -> Self {
        Self {
            factory: builder.sandboxes,
            cache: builder.cache,
            cancel,
            solution: CachedSandbox::default(),
            further: Vec::new(),
            checker: CachedSandbox::default(),
            interactor: CachedSandbox::default(),
            suite: None,
            has_run_hidden_test: false,
            records_streams: false,
            accepted: None,
        }
    }

    /// Makes it give each outcome a [`Recording`].
    pub fn recording_streams(self) -> Self {
        Self {
            records_streams: true,
            ..self
        }
    }

    /// Makes it accept these outputs without the checker, and add to them. All its jobs must be of
    /// one problem.
    pub fn remembering(self, accepted: &Arc<AcceptedOutputs>) -> Self {
        Self {
            accepted: Some(Arc::clone(accepted)),
            ..self
        }
    }

    /// The job's outcome, or nothing if it was cancelled.
    pub fn judge(&mut self, job: &Job) -> Option<Outcome> {
        let outcome = match self.with_retries(|runner| runner.attempt(job)) {
            Ok(outcome) => excuses::apply(outcome, job.case),
            Err(Fault::Cancelled) => return None,
            Err(fault @ Fault::DiskFull(_)) => Outcome {
                rerun: Rerun::IfHostWasShared,
                ..Outcome::judge_error(fault)
            },
            Err(fault) => Outcome::judge_error(fault),
        };

        let Outcome {
            failure,
            cpu,
            wall,
            memory,
            ..
        } = &outcome;
        let argv = &job.programs.solution.argv;
        let test = &job.case.test.name;
        tracing::debug!(
            ?argv, ?test, budget = ?job.budget, ?failure, ?cpu, ?wall, memory,
            "ran a test"
        );
        Some(outcome)
    }

    /// Checks an output that no solution wrote.
    pub fn check(&mut self, case: Case, jury: &Jury, output: Open) -> Result<Check, Fault> {
        self.with_retries(|runner| {
            let program = case.spec.task.checker_program().zip(jury.checker.as_ref());
            let checker = runner.checker.checker_process(
                runner.factory,
                Role::Checker,
                program,
                case,
                None,
            )?;
            batch::check_output(case, checker, output()?, runner.cancel)
        })
    }

    /// Runs one of the jury's programs from stdin to stdout, with a test's `files` in its working
    /// folder.
    pub fn capture(
        &mut self,
        program: &Arc<Executable>,
        arguments: &[String],
        limits: Limits,
        files: &[PathBuf],
        input: Open,
    ) -> Result<Captured, Fault> {
        self.with_retries(|runner| {
            let sandbox = runner
                .checker
                .get(runner.factory, program, Quota::JURY, None)?;
            store_files(sandbox, files)?;
            capture(sandbox, program, arguments, limits, input()?, runner.cancel)
        })
    }

    /// The text of a file that the program of the last [`Self::capture`] left in its folder.
    pub fn captured_file(&self, name: &str) -> Result<Option<String>, Fault> {
        let Some(sandbox) = self.checker.last() else {
            return Ok(None);
        };
        let Some(file) = sandbox.scratch().open(Path::new(name))? else {
            return Ok(None);
        };

        let mut bytes = Vec::new();
        file.take(Limits::JURY.output)
            .read_to_end(&mut bytes)
            .step("read a program's file")?;
        Ok(Some(String::from_utf8_lossy(&bytes).into()))
    }

    /// Runs a trusted solution on a test, and checks only that it ends well. Its output replaces
    /// the file `output`.
    pub fn write_answer(
        &mut self,
        program: &Arc<Executable>,
        case: Case,
        output: &Path,
    ) -> Result<Result<(), AnswerFailure>, Fault> {
        Ok(self.observe(program, case, output)?.map(drop))
    }

    /// [`Self::write_answer`], which also gives the run's other results.
    pub fn observe(
        &mut self,
        program: &Arc<Executable>,
        case: Case,
        output: &Path,
    ) -> Result<Result<Observed, AnswerFailure>, Fault> {
        self.with_retries(|runner| {
            let quota = solution_quota(program, case);
            let sandbox = runner.solution.get(runner.factory, program, quota, None)?;
            answer::write(program, case, sandbox, runner.cancel, output)
        })
    }

    /// Runs a job of an interactive task without its checker. What the interactor wrote replaces
    /// the file `output`.
    pub fn write_interactors_answer(&mut self, job: &Job, output: &Path) -> Result<Outcome, Fault> {
        let programs = &Programs {
            jury: Jury {
                checker: None,
                ..job.programs.jury.clone()
            },
            ..job.programs.clone()
        };
        let outcome = self
            .judge(&Job { programs, ..*job })
            .ok_or(Fault::Cancelled)?;

        if let Some(sandbox) = self.interactor.last()
            && let Some(mut written) = sandbox.scratch().open(Path::new(protocol::OUTPUT))?
        {
            File::create(output)
                .and_then(|mut file| io::copy(&mut written, &mut file))
                .step("write an answer to the cache")?;
        }
        Ok(outcome)
    }

    /// Runs a generator with some arguments, and gives how it failed, if it did.
    pub fn generate(
        &mut self,
        program: &Arc<Executable>,
        run: generator::GeneratorRun,
        store: generator::Store,
    ) -> Result<Option<String>, Fault> {
        self.with_retries(|runner| {
            let sandbox = runner
                .interactor
                .get(runner.factory, program, Quota::JURY, None)?;
            generator::run(program, run, sandbox, runner.cancel, store)
        })
    }

    /// Runs all cases of the suite that a trusted solution has been built with.
    pub fn list_cases(&mut self, program: &Executable, case: Case) -> Result<Listing, Fault> {
        let TaskType::Suite(task) = &case.spec.task else {
            return Ok(Listing::default());
        };
        let quota = solution_quota(program, case);
        retrying(|| suite::list(program, task, case, self.factory, quota, self.cancel))
    }

    fn run_case_of_suite(&mut self, job: &Job, task: &SuiteTask) -> Result<Outcome, Fault> {
        if let Some(why) = &job.case.spec.checker_fault {
            return Ok(Outcome::judge_error(why));
        }

        self.suite.take_if(|runs| !runs.are_for(job));
        let runs = self.suite.get_or_insert_with(|| SuiteRuns::new(job, task));
        runs.outcome(&suite::Request {
            job,
            task,
            factory: self.factory,
            cancel: self.cancel,
            quota: &|| solution_quota(&job.programs.solution, job.case),
        })
    }

    fn drop_sandboxes(&mut self) {
        self.solution = CachedSandbox::default();
        self.further = Vec::new();
        self.checker = CachedSandbox::default();
        self.interactor = CachedSandbox::default();
        self.has_run_hidden_test = false;
    }

    fn with_retries<T>(
        &mut self,
        mut attempt: impl FnMut(&mut Self) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        retrying(|| attempt(self).inspect_err(|_| self.drop_sandboxes()))
    }

    fn attempt(&mut self, job: &Job) -> Result<Outcome, Fault> {
        let case = job.case;
        if let TaskType::Suite(task) = &case.spec.task {
            return self.run_case_of_suite(job, task);
        }

        let Some(command) = &case.test.command else {
            return self.run_passes(job);
        };
        let Some(setup) = &command.setup else {
            return self.run_passes(job);
        };

        if setup.results().next().is_some() {
            let (test, _results) = &self.run_setup(setup, job)?;
            let case = Case { test, ..case };
            return self.run_passes(&Job { case, ..*job });
        }

        // The command's shell discards what the setup says, which may be that it lacks a tool.
        let outcome = self.run_passes(job)?;
        if Verdict::REJECTIONS.contains(&outcome.verdict()) && !command.setup_calls_program() {
            self.run_setup(setup, job)?;
        }
        Ok(outcome)
    }

    /// Runs a setup in a sandbox to itself, so that the solution finds no trace of its results.
    /// Gives the test with those results, and the folder that holds them.
    fn run_setup(&self, setup: &Setup, job: &Job) -> Result<(Test, TempDir), Fault> {
        let solution = &job.programs.solution;
        let quota = solution_quota(solution, job.case);
        let sandbox = self.factory.create_ready(solution, quota)?;
        let folder = self
            .cache
            .draft_folder()
            .step("make a folder for the answers")?;

        let test = command_setup::run(
            setup,
            solution,
            job.case,
            &sandbox,
            self.cancel,
            folder.path(),
        )?;
        Ok((test, folder))
    }

    fn run_passes(&mut self, job: &Job) -> Result<Outcome, Fault> {
        let factory = self.factory;
        let case = job.case;
        let Programs { solution, jury } = job.programs;

        // Whatever one contestant's output did to a checker must not affect the next contestant.
        // Nor may a hidden test leak data to a sample, as it could through the numbers that the
        // next file and the next process get.
        let is_other_solution = self.solution.is_for_other_than(solution);
        if is_other_solution || (self.has_run_hidden_test && case.test.is_sample) {
            self.drop_sandboxes();
        }
        self.has_run_hidden_test |= !case.test.is_sample;

        let quota = solution_quota(solution, case);
        let shown = if case.spec.shows_submission {
            solution.folder.as_deref()
        } else {
            None
        };
        let checker = case.spec.task.checker_program().zip(jury.checker.as_ref());
        let interactor = case.spec.task.interactor().zip(jury.interactor.as_ref());
        let recording = if self.records_streams || case.test.is_shown {
            Some(Recording::new(self.cache, case.limits().output)?)
        } else {
            None
        };

        self.further
            .resize_with(case.spec.task.processes() - 1, CachedSandbox::default);
        let further = self
            .further
            .iter_mut()
            .map(|cached| cached.get(factory, solution, quota, None));
        let role = Role::of_interactor(&case.spec.task);
        let sandboxes = JobSandboxes {
            further: &further.collect::<Result<Vec<_>, _>>()?,
            recording: recording.as_ref(),
            accepted: self.accepted.as_deref(),
            solution: self.solution.get(factory, solution, quota, None)?,
            checker: self
                .checker
                .checker_process(factory, Role::Checker, checker, case, shown)?,
            interactor: self
                .interactor
                .checker_process(factory, role, interactor, case, shown)?,
            cancel: self.cancel,
        };
        let outcome = passes::run(job, sandboxes, factory, quota)?;
        let outcome = stray_files::conceal(outcome, job, sandboxes, factory, quota)?;

        if outcome.failure.is_some() {
            self.check_builds(job.programs)?;
        }
        if let Some(recording) = &recording {
            if outcome.verdict() == Verdict::Wa && case.test.answer.is_some() {
                recording.copy(Stream::Answer, case.answer()?)?;
            }
            recording.check()?;
        }

        Ok(Outcome {
            recording: recording.map(Arc::new),
            ..outcome
        })
    }

    /// A solution is blamed only if its build and the jury's are as they were stored.
    fn check_builds(&self, programs: &Programs) -> Result<(), Fault> {
        let Programs { solution, jury } = programs;
        let all = [solution]
            .into_iter()
            .chain(&jury.checker)
            .chain(&jury.interactor);
        let mut builds = all.filter_map(|program| program.folder.as_deref());
        if builds.all(|build| self.cache.is_intact(build)) {
            return Ok(());
        }
        Err(Fault::Permanent(
            "a build was changed or removed in the cache during the run".into(),
        ))
    }
}
