//! One solution on one test, in as many passes as its referee asks for.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::pass::{JobSandboxes, Pass};
use super::runner::solution_quota;
use super::{BuildError, Case, Executable, Judge, verdict};
use crate::checker::Deviation;
use crate::model::{CheckerScore, Problem, Test, TestResult, Verdict};
use crate::sandbox::{Fault, Finished, Stop};

/// Reruns hold up a whole host. After this many that changed nothing, a solution's tests get extra
/// time instead, and only those that end within it are run again.
pub const RERUNS_BEFORE_PATIENCE: usize = 3;
const NEAR_LIMIT: f64 = 0.8;

pub struct Job<'a> {
    pub case: Case<'a>,
    pub solution: &'a Arc<Executable>,
    pub jury: &'a Jury,
    /// Let it run well past the time limit, to learn whether it is anywhere near.
    pub patient: bool,
}

/// A problem's own programs, built.
pub struct Jury {
    pub checker: Option<Arc<Executable>>,
    pub interactor: Option<Arc<Executable>>,
    pub group_scorer: Option<Arc<Executable>>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Outcome {
    pub result: TestResult,
    pub doubt: Rerun,
    pub checker_score: Option<CheckerScore>,
    /// All that the checker said.
    pub feedback: String,
    pub deviation: Deviation,
}

/// Whether a failure on time could be the host's doing.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Rerun {
    None,
    /// Other programs may have slowed it down.
    IfCrowded,
    /// It may have waited for the harness to read its output.
    Always,
}

impl Rerun {
    /// Load must not decide a verdict, so such a test runs again with the host to itself.
    pub fn calls_for_rerun(self, was_crowded: bool) -> bool {
        self == Self::Always || (self == Self::IfCrowded && was_crowded)
    }
}

impl From<TestResult> for Outcome {
    fn from(result: TestResult) -> Self {
        Self {
            result,
            doubt: Rerun::None,
            checker_score: None,
            feedback: String::new(),
            deviation: Deviation::default(),
        }
    }
}

impl Outcome {
    pub fn judge_error(test: &Test, why: impl ToString) -> Self {
        TestResult::unmeasured(&test.name, Verdict::Je, Some(why.to_string())).into()
    }

    pub fn is_confirmed_timeout(&self) -> bool {
        self.result.rerun_alone && self.result.verdict == Verdict::Tle
    }
}

impl Judge<'_> {
    pub fn build_jury(&self, problem: &Problem) -> Result<Jury, BuildError> {
        let build = |role, source: Option<_>| source.map(|source| self.build_jury_program(role, source)).transpose();
        Ok(Jury {
            checker: build("checker", problem.judging.checker.program())?,
            interactor: build("interactor", problem.judging.interactor.as_ref())?,
            group_scorer: build("grader", problem.group_scorer.as_ref())?,
        })
    }
}

/// Whether a pass took so much of the limit that a slower host might fail it.
pub fn is_near_limit(result: &TestResult, limit: Duration) -> bool {
    result.verdict == Verdict::Ac && result.cpu_ms > limit.as_secs_f64() * 1000.0 * NEAR_LIMIT
}

impl Job<'_> {
    pub(super) fn run(&self, stage: &JobSandboxes) -> Result<Outcome, Fault> {
        let Case { problem, test } = self.case;
        let mut result = TestResult::unmeasured(&test.name, Verdict::Ac, None);
        let (mut input, mut earlier_passes) = (None, 0);
        let mut later_sandbox = None;
        let mut pass = loop {
            let solution = later_sandbox.as_ref().unwrap_or(stage.solution);
            let mut pass = Pass::run(self, &JobSandboxes { solution, ..*stage }, input.as_deref())?;
            let stats = pass.finished.stats;
            let milliseconds = |time: Duration| time.as_micros() as f64 / 1000.0;
            result.cpu_ms = result.cpu_ms.max(milliseconds(stats.cpu));
            result.wall_ms = result.wall_ms.max(milliseconds(stats.wall));
            result.memory_kib = result.memory_kib.max(stats.memory / 1024);
            let Some(next_input) = pass.check.next_input.take() else { break pass };
            if earlier_passes == problem.judging.extra_passes {
                let message = format!("the checker asked for more passes than the {} allowed", earlier_passes + 1);
                break Pass { check: (Verdict::Je, message).into(), ..pass };
            }
            (input, earlier_passes) = (Some(next_input), earlier_passes + 1);
            // An emptied sandbox would still tell the next pass how many files and processes this one made.
            later_sandbox.insert(stage.judge.sandbox_for(self.solution, solution_quota(self.case))?).clear()?;
        };
        if pass.check.verdict == Verdict::Wa
            && let Some(failure) = verdict::out_of_memory(&pass.finished, self.solution, problem.limits)
        {
            pass.check = failure.into();
        }
        if pass.check.verdict == Verdict::Rte
            && let Some(failure) = verdict::refused_by_landlock(&pass.finished, stage.judge.isolation)
        {
            pass.check = failure.into();
        }
        result.verdict = pass.check.verdict;
        result.near_limit = is_near_limit(&result, problem.limits.time);
        result.message = pass.check.message.take();
        if result.verdict.is_failure() {
            result.detail = Some(Box::new(self.detail(stage.judge, &pass, input.as_deref())));
            if problem.judging.extra_passes > 0 {
                result.message = result.message.map(|message| format!("pass {}: {message}", earlier_passes + 1));
            }
        }
        let doubt = if result.verdict == Verdict::Tle { self.doubt(&pass.finished) } else { Rerun::None };
        Ok(Outcome {
            result,
            doubt,
            checker_score: pass.check.checker_score,
            feedback: pass.check.feedback,
            deviation: pass.check.deviation,
        })
    }

    fn doubt(&self, finished: &Finished) -> Rerun {
        match finished.stats.stopped {
            Some(Stop::Wall) if finished.filled_pipe && self.jury.interactor.is_none() => Rerun::Always,
            Some(Stop::Wall) if finished.stats.cpu < self.case.problem.limits.time / 10 => Rerun::None,
            Some(Stop::Cpu) if self.patient => Rerun::None,
            _ => Rerun::IfCrowded,
        }
    }
}
