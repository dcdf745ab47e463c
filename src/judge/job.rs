//! One solution on one test.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::check::Reading;
use super::{Executable, Judge, verdict};
use crate::model::{Checker, Comparison, Problem, Spacing, Test, TestResult, Verdict};
use crate::sandbox::{Fault, Finished, Input, Sandbox, Step, Stop};
use crate::text;

/// How much of an output is kept, to explain it.
const OUTPUT_KEPT: usize = 1 << 20;
const NEAR_LIMIT: f64 = 0.8;
const PATIENCE: f64 = 1.5;

pub struct Job<'a> {
    pub problem: &'a Problem,
    pub test: &'a Test,
    pub solution: &'a Arc<Executable>,
    pub checker: Option<&'a Arc<Executable>>,
    /// Let it run well past the time limit, to learn whether it is anywhere near.
    pub patient: bool,
}

pub struct Outcome {
    pub result: TestResult,
    pub doubt: Doubt,
}

/// Whether a failure on time could be the host's doing.
#[derive(Clone, Copy, PartialEq)]
pub enum Doubt {
    None,
    /// Other programs may have slowed it down.
    IfCrowded,
    /// It may have waited for the harness to read its output.
    Always,
}

impl From<TestResult> for Outcome {
    fn from(result: TestResult) -> Self {
        Self { result, doubt: Doubt::None }
    }
}

impl Job<'_> {
    pub(super) fn run(&self, judge: &Judge, sandbox: &Sandbox, checker: Option<&Sandbox>) -> Result<Outcome, Fault> {
        let limits = self.problem.limits;
        let answer = self.open_answer()?;
        let input = Input::copy(self.open_input()?).step(&format!("read {}", self.test.input.display()))?;
        let mut command = self.solution.command(limits, sandbox.working_folder());
        if self.patient {
            command.cpu = limits.time.mul_f64(PATIENCE);
        }
        let mut running = sandbox.start(command, &input, judge.cancel)?;
        let mut output = Keeping { source: &mut running, start: Vec::new() };
        let reading = Reading::of(self, answer, &mut output, checker)?;
        let room = OUTPUT_KEPT - output.start.len();
        io::copy(&mut output.by_ref().take(room as u64), &mut io::sink()).step("read the output")?;
        let output = output.start;
        let finished = running.finish()?;

        let mut check = match verdict::of_run(&finished, self.solution, limits) {
            Some(failure) => failure.into(),
            None => reading.conclude(self, judge)?,
        };
        if check.verdict == Verdict::Wa
            && let Some(failure) = verdict::out_of_memory(&finished, self.solution, limits)
        {
            check = failure.into();
        }
        let milliseconds = |time: Duration| time.as_micros() as f64 / 1000.0;
        let facts = finished.facts;
        let result = TestResult {
            cpu_ms: milliseconds(facts.cpu),
            wall_ms: milliseconds(facts.wall),
            memory_kib: facts.memory / 1024,
            near_limit: check.verdict == Verdict::Ac && facts.cpu > limits.time.mul_f64(NEAR_LIMIT),
            detail: check.verdict.is_failure().then(|| Box::new(self.detail(judge, &check, &output, &finished))),
            ..TestResult::unmeasured(&self.test.name, check.verdict, check.message)
        };
        let doubt = if result.verdict == Verdict::Tle { self.doubt(&finished) } else { Doubt::None };
        Ok(Outcome { result, doubt })
    }

    fn doubt(&self, finished: &Finished) -> Doubt {
        match finished.facts.stopped {
            Some(Stop::Wall) if finished.filled_pipe => Doubt::Always,
            Some(Stop::Wall) if finished.facts.cpu < self.problem.limits.time / 10 => Doubt::None,
            Some(Stop::Cpu) if self.patient => Doubt::None,
            _ => Doubt::IfCrowded,
        }
    }

    pub(super) fn open_input(&self) -> Result<Box<dyn Read>, Fault> {
        let mut file = io::BufReader::new(open(&self.test.input)?);
        let start = io::BufRead::fill_buf(&mut file).step(&format!("read {}", self.test.input.display()))?;
        let is_binary = start.contains(&0) && !matches!(start, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]);
        Ok(if self.problem.raw_input || is_binary { Box::new(file) } else { Box::new(text::clean(file)) })
    }

    pub(super) fn open_answer(&self) -> Result<Box<dyn Read>, Fault> {
        let missing = || Fault::Lasting(format!("{} has no answer file", self.test.input.display()));
        let file = open(self.test.answer.as_ref().ok_or_else(missing)?)?;
        Ok(match (&self.problem.checker, self.problem.raw_input) {
            (Checker::Compare(Comparison { spacing: Spacing::Exact, .. }) | Checker::Program(_), true) => {
                Box::new(file)
            }
            (Checker::Compare(_), _) => Box::new(text::decode(file)),
            (Checker::Program(_), false) => Box::new(text::clean(file)),
        })
    }
}

fn open(path: &Path) -> Result<File, Fault> {
    File::open(path).step(&format!("read {}", path.display()))
}

/// Keeps the start of what passes through.
struct Keeping<R> {
    source: R,
    start: Vec<u8>,
}

impl<R: Read> Read for Keeping<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.source.read(buffer)?;
        self.start.extend(&buffer[..count.min(OUTPUT_KEPT - self.start.len())]);
        Ok(count)
    }
}
