//! One worker's sandboxes and files, and the trial of one input.

use std::{fs, io};

use tempfile::TempDir;

use super::{Cast, Generator};
use crate::cache::Cache;
use crate::judge::{Case, Doubt, Job, Station};
use crate::model::{Limits, Problem, Test, TestResult, Verdict};
use crate::sandbox::{Fault, Step};

/// A reference is often a brute force, and its speed is not what is being tested.
const REFERENCE_TIME_FACTOR: u32 = 10;

/// Each program has a station of its own, so that it keeps its sandbox from one input to the next.
pub struct Bench<'a> {
    pub(super) cast: &'a Cast<'a>,
    /// Within the cache, which no program can see.
    _folder: TempDir,
    test: Test,
    lenient: Problem,
    generator: Station<'a>,
    validators: Vec<Station<'a>>,
    reference: Station<'a>,
    solution: Station<'a>,
}

#[derive(Clone)]
pub struct Failure {
    pub input: Vec<u8>,
    pub answer: Vec<u8>,
    pub result: TestResult,
    /// It ran out of time, and load may be the cause.
    pub(super) is_in_doubt: bool,
}

pub(super) enum Trial {
    Passed,
    Failed(Box<Failure>),
    /// Why the input says nothing about the solution.
    Void(String),
}

impl<'a> Bench<'a> {
    pub fn new(cast: &'a Cast<'a>, cache: &Cache) -> io::Result<Self> {
        let folder = cache.draft_folder()?;
        // The last test has the arguments of the widest group, as a rule.
        let model = cast.problem.tests.last().cloned().unwrap_or_default();
        let (input, answer) = (folder.path().join("input"), Some(folder.path().join("answer")));
        let limits = Limits { time: cast.problem.limits.time * REFERENCE_TIME_FACTOR, ..cast.problem.limits };
        let station = || Station::new(cast.judge);
        Ok(Self {
            cast,
            _folder: folder,
            test: Test { input, answer, missing: None, ..model },
            lenient: Problem { limits, judging: cast.problem.judging.clone(), ..Problem::default() },
            generator: station(),
            validators: cast.validators.iter().map(|_| station()).collect(),
            reference: station(),
            solution: station(),
        })
    }

    pub(super) fn generate(&mut self, seed: u64) -> Result<Vec<u8>, Fault> {
        match &self.cast.generator {
            Generator::Builtin(puzzle) => Ok(puzzle.generate(seed).into()),
            Generator::Program(program) => {
                let limits = Limits { output: Limits::default().output, ..Limits::JURY };
                let reply =
                    self.generator.ask(program, &[seed.to_string()], limits, None, &|| Ok(Box::new(io::empty())))?;
                reply
                    .failure
                    .map_or(Ok(reply.stdout), |why| Err(Fault::Lasting(format!("the generator failed: {why}"))))
            }
        }
    }

    pub(super) fn try_input(&mut self, input: &[u8], patient: bool) -> Result<Trial, Fault> {
        let Cast { problem, validators, solution, jury, .. } = self.cast;
        fs::write(&self.test.input, input).step("write an input to the cache")?;
        for (validator, station) in validators.iter().zip(&mut self.validators) {
            if let Some(why) = validator.refusal(station, problem, &self.test)? {
                return Ok(Trial::Void(format!("the input is refused by {why}")));
            }
        }
        let answer = match self.answer()? {
            Ok(answer) => answer,
            Err((verdict, why)) => return Ok(Trial::Void(format!("the reference failed with {verdict}: {why}"))),
        };
        let job = Job { case: Case { problem, test: &self.test }, solution, jury, patient };
        let outcome = self.solution.judge(&job).ok_or(Fault::Cancelled)?;
        let (result, is_in_doubt) = (outcome.result, outcome.doubt != Doubt::None);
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
            _ => Trial::Failed(Box::new(Failure { input: input.into(), answer, result, is_in_doubt })),
        })
    }

    /// Where a referee leads the solution, there is no answer to make, but the reference must pass.
    fn answer(&mut self) -> Result<Result<Vec<u8>, (Verdict, String)>, Fault> {
        let Cast { problem, reference, jury, .. } = self.cast;
        let case = Case { problem: &self.lenient, test: &self.test };
        let path = self.test.answer.as_ref().expect("a generated test has a place for its answer");
        if problem.judging.is_one_pass() {
            let ending = self.reference.answer(reference, case, path)?;
            let answer = fs::read(path).step("read an answer from the cache")?;
            return Ok(ending.map(|()| answer));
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
