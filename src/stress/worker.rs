//! One worker's sandboxes and files, and the trial of one input.

use std::{fs, io};

use tempfile::TempDir;

use super::{Generator, StressPrograms};
use crate::cache::Cache;
use crate::judge::{Case, Job, Rerun, Runner};
use crate::model::{Limits, Problem, Test, TestResult, Verdict};
use crate::sandbox::{Fault, Step};

/// A reference is often a brute force, and its speed is not what is being tested.
const REFERENCE_TIME_FACTOR: u32 = 10;

/// Each program has a station of its own, so that it keeps its sandbox from one input to the next.
pub struct StressWorker<'a> {
    pub(super) programs: &'a StressPrograms<'a>,
    /// Within the cache, which no program can see.
    _folder: TempDir,
    test: Test,
    lenient: Problem,
    generator: Runner<'a>,
    validators: Vec<Runner<'a>>,
    reference: Runner<'a>,
    solution: Runner<'a>,
}

#[derive(Clone)]
pub struct FailingInput {
    pub input: Vec<u8>,
    pub answer: Vec<u8>,
    pub result: TestResult,
    /// It ran out of time, and load may be the cause.
    pub(super) is_in_doubt: bool,
}

pub(super) enum Trial {
    Passed,
    Failed(Box<FailingInput>),
    /// Why the input says nothing about the solution.
    Void(String),
}

impl<'a> StressWorker<'a> {
    pub fn new(programs: &'a StressPrograms<'a>, cache: &Cache) -> io::Result<Self> {
        let folder = cache.draft_folder()?;
        // The last test has the arguments of the widest group, as a rule.
        let model = programs.problem.tests.last().cloned().unwrap_or_default();
        let (input, answer) = (folder.path().join("input"), Some(folder.path().join("answer")));
        let limits = Limits { time: programs.problem.limits.time * REFERENCE_TIME_FACTOR, ..programs.problem.limits };
        let runner = || Runner::new(programs.judge);
        Ok(Self {
            programs,
            _folder: folder,
            test: Test { input, answer, missing: None, ..model },
            lenient: Problem { limits, judging: programs.problem.judging.clone(), ..Problem::default() },
            generator: runner(),
            validators: programs.validators.iter().map(|_| runner()).collect(),
            reference: runner(),
            solution: runner(),
        })
    }

    pub(super) fn generate(&mut self, seed: u64) -> Result<Vec<u8>, Fault> {
        match &self.programs.generator {
            Generator::Builtin(puzzle) => Ok(puzzle.generate(seed).into()),
            Generator::Program(program) => {
                let limits = Limits { output: Limits::default().output, ..Limits::JURY };
                let reply =
                    self.generator.ask(program, &[seed.to_string()], limits, None, &|| Ok(Box::new(io::empty())))?;
                reply
                    .failure
                    .map_or(Ok(reply.stdout), |why| Err(Fault::Permanent(format!("the generator failed: {why}"))))
            }
        }
    }

    pub(super) fn try_input(&mut self, input: &[u8], patient: bool) -> Result<Trial, Fault> {
        let StressPrograms { problem, validators, solution, jury, .. } = self.programs;
        fs::write(&self.test.input, input).step("write an input to the cache")?;
        for (validator, runner) in validators.iter().zip(&mut self.validators) {
            if let Some(why) = validator.refusal(runner, problem, &self.test)? {
                return Ok(Trial::Void(format!("the input is refused by {why}")));
            }
        }
        let answer = match self.answer()? {
            Ok(answer) => answer,
            Err((verdict, why)) => return Ok(Trial::Void(format!("the reference failed with {verdict}: {why}"))),
        };
        let job = Job { case: Case { problem, test: &self.test }, solution, jury, patient };
        let outcome = self.solution.judge(&job).ok_or(Fault::Cancelled)?;
        let (result, is_in_doubt) = (outcome.result, outcome.doubt != Rerun::None);
        if result.verdict == Verdict::Wa && jury.checker.is_some() && problem.judging.is_one_pass() {
            // A checker may want answers of another form than outputs, and then it rejects everything.
            let check = self.reference.check(job.case, jury, &|| job.case.answer())?;
            if check.verdict != Verdict::Ac {
                let why = check.message.unwrap_or_default();
                return Ok(Trial::Void(format!("the checker does not accept the reference's output either: {why}")));
            }
        }
        Ok(match result.verdict {
            Verdict::Ac => Trial::Passed,
            Verdict::Je => Trial::Void(result.message.unwrap_or_default()),
            _ => Trial::Failed(Box::new(FailingInput { input: input.into(), answer, result, is_in_doubt })),
        })
    }

    /// Where a referee leads the solution, there is no answer to make, but the reference must pass.
    fn answer(&mut self) -> Result<Result<Vec<u8>, (Verdict, String)>, Fault> {
        let StressPrograms { problem, reference, jury, .. } = self.programs;
        let case = Case { problem: &self.lenient, test: &self.test };
        let path = self.test.answer.as_ref().expect("a generated test has a place for its answer");
        if problem.judging.is_one_pass() {
            let end = self.reference.answer(reference, case, path)?;
            let answer = fs::read(path).step("read an answer from the cache")?;
            return Ok(end.map(|()| answer));
        }
        fs::write(path, "").step("write an answer to the cache")?;
        let job = Job { case, solution: reference, jury, patient: false };
        let result = self.reference.judge(&job).ok_or(Fault::Cancelled)?.result;
        Ok(if result.verdict == Verdict::Ac {
            Ok(Vec::new())
        } else {
            Err((result.verdict, result.message.unwrap_or_default()))
        })
    }
}
