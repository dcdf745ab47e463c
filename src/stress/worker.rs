//! One thread's sandboxes and files, and the trial of one input.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

use tempfile::TempDir;

use super::StressPrograms;
use crate::build::Programs;
use crate::judge::{AnswerFailure, Case, DriverDoubt, Job, Outcome, Rerun, Runner, TimeBudget};
use crate::launch::Failure;
use crate::model::{ExpectedExit, ExpectedResults, JobSpec, MarkedOutputs, Test, Verdict};
use crate::sandbox::{ExitStatus, Fault, Step};

/// How many times the time limit the reference gets. It is often a brute force, and its speed is
/// not being tested.
const REFERENCE_TIME_FACTOR: u32 = 10;

/// Tries inputs, on one thread. Each program has a runner of its own, and so keeps its sandbox from
/// one to the next.
pub struct StressWorker<'a> {
    pub(super) programs: &'a StressPrograms<'a>,
    /// The folder of the test's files. It is in the cache, which no program can see.
    _folder: TempDir,
    test: Test,
    /// The exit code that each trial starts with, whatever the last one ended with.
    usual_exit_code: ExpectedExit,
    /// Those of the reference's last run.
    others: OtherResults,
    spec: JobSpec,
    reference_spec: JobSpec,
    generator: Runner<'a>,
    validators: Vec<Runner<'a>>,
    reference: Runner<'a>,
    solution: Runner<'a>,
}

/// An input on which the solution fails.
#[derive(Clone)]
pub struct FailingInput {
    pub input: Vec<u8>,
    /// The reference's answer, if there is a reference.
    pub answer: Option<Vec<u8>>,
    /// The exit code that goes with that answer.
    pub exit_code: ExpectedExit,
    /// The reference's stderr and files, as far as they were compared.
    pub others: OtherResults,
    pub outcome: Outcome,
}

/// What a program gave besides its output and its exit code.
#[derive(Clone, Default)]
pub struct OtherResults {
    pub stderr: Option<Vec<u8>>,
    pub files: BTreeMap<String, Vec<u8>>,
}

pub(super) enum Trial {
    Passed,
    Failed(Box<FailingInput>),
    /// The input says nothing about the solution.
    Unusable {
        why: String,
        rerun: Rerun,
    },
}

impl Trial {
    fn unusable(why: String) -> Self {
        Self::Unusable {
            why,
            rerun: Rerun::Never,
        }
    }

    fn reference_failed(verdict: Verdict, message: String, rerun: Rerun) -> Self {
        Self::Unusable {
            why: format!("the reference failed with {verdict}: {message}"),
            rerun,
        }
    }
}

impl<'a> StressWorker<'a> {
    pub fn new(programs: &'a StressPrograms<'a>) -> io::Result<Self> {
        let executor = programs.executor;
        let folder = executor.builder.cache.draft_folder()?;
        let input = folder.path().join("input");
        let answer = programs
            .reference
            .as_ref()
            .map(|_| folder.path().join("answer"));

        let mut model = programs.model.cloned().unwrap_or_else(|| Test {
            exit_code: programs.problem.exit_code,
            ..Test::default()
        });
        // Such a command would not read the new input.
        if model.lacks_input() {
            model.command = None;
        }

        // A test that is shrunk keeps its own time limit.
        let mut spec = programs.problem.spec.clone();
        if programs.generator.is_none() {
            spec.limits.time = model.time_limit.unwrap_or(spec.limits.time);
        }
        let mut reference_spec = spec.clone();
        reference_spec.limits.time *= REFERENCE_TIME_FACTOR;

        // It also keeps the kinds of result that it expects, which the reference then gives.
        let mut expected = ExpectedResults::default();
        if programs.generator.is_none() && answer.is_some() && spec.task.output_is_answer() {
            expected = same_kinds_of_result(&model.expected, folder.path());
        }

        // A solver may tell the format by the name.
        if programs.model.is_some() && !programs.problem.input_patterns.is_empty() {
            model.original_input_name = Some(model.input_name());
        }

        Ok(Self {
            others: OtherResults::default(),
            programs,
            _folder: folder,
            usual_exit_code: model.exit_code,
            test: Test {
                input,
                answer,
                marked_outputs: MarkedOutputs::default(),
                is_unchecked: !programs.checks_output(),
                expected,
                missing: None,
                time_limit: None,
                ..model
            },
            spec,
            reference_spec,
            generator: executor.runner(),
            validators: programs
                .validators
                .iter()
                .map(|_| executor.runner())
                .collect(),
            reference: programs.reference_executor.runner(),
            solution: executor.runner(),
        })
    }

    pub(super) fn generate(&mut self, seed: u64) -> Result<Vec<u8>, Fault> {
        let Some(generator) = &self.programs.generator else {
            return Err(Fault::Permanent("there is no generator".into()));
        };
        self.use_settings_of(seed);
        generator.generate(&mut self.generator, seed)
    }

    /// Gives the next inputs the arguments, files and time limit of the test that the seed's
    /// command comes from, if there is one.
    pub fn use_settings_of(&mut self, seed: u64) {
        let generator = self.programs.generator.as_ref();
        let Some(model) = generator.and_then(|it| it.model(seed)) else {
            return;
        };

        let usual_time = self.programs.problem.spec.limits.time;
        self.spec.limits.time = model.time_limit.unwrap_or(usual_time);
        self.reference_spec.limits.time = self.spec.limits.time * REFERENCE_TIME_FACTOR;
        self.usual_exit_code = model.exit_code;

        let own = std::mem::take(&mut self.test);
        self.test = Test {
            input: own.input,
            original_input_name: own.original_input_name,
            answer: own.answer,
            is_unchecked: own.is_unchecked,
            expected: own.expected,
            missing: None,
            time_limit: None,
            ..model.clone()
        };
    }

    /// A seed's input with the reference's answer, as a test whose files are in `folder`.
    pub fn make_test(&mut self, seed: u64, folder: &Path) -> Option<Test> {
        let input = self.generate(seed).ok()?;
        let mut test = Test {
            name: seed.to_string(),
            input: folder.join(format!("{seed}.in")),
            answer: None,
            recipe: None,
            same_as: None,
            ..self.test.clone()
        };
        fs::write(&test.input, &input).ok()?;

        if let Some(reference) = &self.programs.reference {
            fs::write(&self.test.input, &input).ok()?;
            let answer = self.run_reference(reference).ok()?.ok()?;
            test.exit_code = self.test.exit_code;
            fs::write(
                test.answer.insert(folder.join(format!("{seed}.ans"))),
                answer,
            )
            .ok()?;
        }
        Some(test)
    }

    pub(super) fn try_input(&mut self, input: &[u8], budget: TimeBudget) -> Result<Trial, Fault> {
        let StressPrograms {
            problem,
            validators,
            tested,
            ..
        } = self.programs;
        let spec = &problem.spec;
        fs::write(&self.test.input, input).step("write an input to the cache")?;
        self.test.exit_code = self.usual_exit_code;

        for (validator, runner) in validators.iter().zip(&mut self.validators) {
            let case = Case {
                spec,
                test: &self.test,
            };
            if let Some(why) = validator.refusal(runner, case)? {
                return Ok(Trial::unusable(format!("the input is refused by {why}")));
            }
        }

        let answer = match &self.programs.reference {
            Some(reference) => match self.run_reference(reference)? {
                Ok(answer) => Some(answer),
                Err(unusable) => return Ok(unusable),
            },
            None => None,
        };

        // Without a reference, any exit code that the problem knows may be the right one.
        let mut outcome = self.run_solution(budget)?;
        if answer.is_none()
            && let Some(failure) = &outcome.failure
            && self.adopt_exit_code(failure)
        {
            outcome = self.run_solution(budget)?;
        }
        let case = Case {
            spec,
            test: &self.test,
        };

        // A checker may want answers of another form than outputs, and then it rejects everything.
        if outcome.verdict() == Verdict::Wa
            && answer.is_some()
            && tested.jury.checker.is_some()
            && spec.task.output_is_answer()
            && let Some(why) = self
                .reference
                .check(case, &tested.jury, &|| case.answer())?
                .failure
        {
            return Ok(Trial::unusable(format!(
                "the checker does not accept the reference's output either: {why}"
            )));
        }

        // A reference in the same language has just got through the driver.
        let reference = self.programs.reference.as_ref();
        if outcome.driver_doubt == Some(DriverDoubt::TracedToDriver)
            && reference.is_none_or(|it| it.solution.toolchain != tested.solution.toolchain)
        {
            let why = "the driver crashed; a reference in the solution's language would show \
                       whose fault that is";
            return Ok(Trial::unusable(why.into()));
        }

        Ok(match outcome.verdict() {
            Verdict::Ac | Verdict::Skip => Trial::Passed,
            Verdict::Je => Trial::unusable(outcome.message().unwrap_or_default()),
            _ => Trial::Failed(Box::new(FailingInput {
                input: input.into(),
                answer,
                exit_code: self.test.exit_code,
                others: self.others.clone(),
                outcome,
            })),
        })
    }

    fn run_solution(&mut self, budget: TimeBudget) -> Result<Outcome, Fault> {
        let job = Job {
            case: Case {
                spec: &self.spec,
                test: &self.test,
            },
            programs: &self.programs.tested,
            budget,
        };
        self.solution.judge(&job).ok_or(Fault::Cancelled)
    }

    /// If a run failed by an exit code that the problem or one of its tests expects, expects that
    /// code from now on. Only another run then shows whether all else was right.
    fn adopt_exit_code(&mut self, failure: &Failure) -> bool {
        let (Failure::WrongExitCode { code, .. } | Failure::Crash(ExitStatus::Exited(code))) =
            *failure
        else {
            return false;
        };

        let problem = self.programs.problem;
        let is_known = if problem.tests.is_empty() {
            problem.exit_code.allows(code)
        } else {
            problem.tests.iter().any(|test| test.exit_code.allows(code))
        };

        let is_adopted = is_known && !self.test.exit_code.allows(code);
        if is_adopted {
            self.test.exit_code = ExpectedExit::Code(code);
        }
        is_adopted
    }

    fn write_answer(
        &mut self,
        programs: &Programs,
        path: &Path,
    ) -> Result<Result<(), AnswerFailure>, Fault> {
        let case = Case {
            spec: &self.reference_spec,
            test: &self.test,
        };
        let observed = match self.reference.observe(&programs.solution, case, path)? {
            Ok(observed) => observed,
            Err(failure) => return Ok(Err(failure)),
        };

        // Of a list of exit codes, only the reference's is right for this input.
        if matches!(self.test.exit_code, ExpectedExit::OneOf(_)) {
            self.test.exit_code = ExpectedExit::Code(observed.exit_code);
        }

        let expected = &self.test.expected;
        if let Some(path) = &expected.stderr {
            let stderr = match observed.stderr {
                Ok(stderr) => stderr,
                Err(failure) => return Ok(Err(failure.into())),
            };
            fs::write(path, &stderr).step("write an answer to the cache")?;
            self.others.stderr = Some(stderr);
        }
        for (name, content) in &observed.files {
            fs::write(&expected.files[name], content).step("write an answer to the cache")?;
        }
        self.others.files = observed.files;
        Ok(Ok(()))
    }

    /// Writes the answer and gives it, and makes the reference's exit code the expected one. An
    /// interactive or multi-pass task has no answer, but the reference must pass.
    fn run_reference(&mut self, programs: &Programs) -> Result<Result<Vec<u8>, Trial>, Fault> {
        let path = &self
            .test
            .answer
            .clone()
            .expect("a generated test has a place for its answer");

        if self.reference_spec.task.output_is_answer() {
            let mut written = self.write_answer(programs, path)?;
            if let Err(failed) = &written
                && self.adopt_exit_code(&failed.failure)
            {
                written = self.write_answer(programs, path)?;
            }
            return Ok(match written {
                Ok(()) => Ok(fs::read(path).step("read an answer from the cache")?),
                Err(failed) => Err(Trial::reference_failed(
                    failed.failure.verdict(),
                    failed.to_string(),
                    failed.rerun,
                )),
            });
        }

        fs::write(path, "").step("write an answer to the cache")?;
        let job = Job {
            case: Case {
                spec: &self.reference_spec,
                test: &self.test,
            },
            programs,
            budget: TimeBudget::Normal,
        };
        let outcome = self.reference.judge(&job).ok_or(Fault::Cancelled)?;

        Ok(match outcome.verdict() {
            Verdict::Ac => Ok(Vec::new()),
            verdict => Err(Trial::reference_failed(
                verdict,
                outcome.message().unwrap_or_default(),
                outcome.rerun,
            )),
        })
    }
}

/// The stderr and the files that `own` expects, with new places in `folder` for their contents.
fn same_kinds_of_result(own: &ExpectedResults, folder: &Path) -> ExpectedResults {
    let mut expected = ExpectedResults::default();
    if own.stderr.is_some() {
        expected.stderr = Some(folder.join("stderr"));
    }
    for (index, name) in own.files.keys().enumerate() {
        let place = folder.join(format!("file-{index}"));
        expected.files.insert(name.clone(), place);
    }
    expected
}
