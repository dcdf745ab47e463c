//! The typed result of a job.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Case, DriverDoubt, Recording, TimeBudget};
use crate::checker::{Deviation, OutputSummary};
use crate::launch::Failure;
use crate::model::{CheckerScore, Detail, TestResult, Timeout, Verdict};
use crate::sandbox::{ExitStatus, Finished, Stop};

/// The result of a job. Unlike a [`TestResult`] it is not part of the JSON report, so it may change
/// freely.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Outcome {
    pub failure: Option<Failure>,
    /// Why the failure may be the driver's.
    pub driver_doubt: Option<DriverDoubt>,
    /// The number of the pass that failed, from 1, if the task has several.
    pub failed_pass: Option<u32>,
    /// A suite failed in an import or a fixture, before the case started.
    pub failed_in_setup: bool,
    /// What the checker said of an output that it accepted.
    pub remark: Option<String>,
    /// It ran within its limits, and its output was not checked.
    pub is_unchecked: bool,
    #[serde(skip)]
    pub recording: Option<Arc<Recording>>,
    pub cpu: Duration,
    pub wall: Duration,
    pub memory: u64,
    pub detail: Option<Box<Detail>>,
    pub checker_score: Option<CheckerScore>,
    /// All that the checker said.
    pub feedback: String,
    pub deviation: Deviation,
    /// What the solution printed, if `contains` searched that.
    pub summary: Option<Box<OutputSummary>>,
    pub rerun: Rerun,
    /// It is the result of a second run, with the host to itself.
    pub rerun_alone: bool,
    /// It comes from the cache.
    pub reused: bool,
    /// The name of the worker's machine, if it ran on one.
    pub host: Option<String>,
}

/// Whether a result may be caused by the host's load, so that the test should run again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Rerun {
    #[default]
    Never,
    /// Other programs may have slowed it down, or filled the disk.
    IfHostWasShared,
    /// It may have waited for the harness to read its output.
    Always,
}

impl Rerun {
    pub(super) fn after(
        failure: &Failure,
        finished: &Finished,
        case: Case,
        budget: TimeBudget,
    ) -> Self {
        if failure.verdict() != Verdict::Tle {
            return Self::Never;
        }

        match finished.stats.stopped {
            Some(Stop::Wall) if finished.filled_pipe && case.spec.task.interactor().is_none() => {
                Self::Always
            }
            Some(Stop::Wall) if finished.stats.cpu < case.limits().time / 10 => Self::Never,
            Some(Stop::Cpu) if budget == TimeBudget::Extended => Self::Never,
            _ => Self::IfHostWasShared,
        }
    }
}

impl Outcome {
    pub fn judge_error(why: impl ToString) -> Self {
        Self {
            failure: Some(Failure::JudgeError(why.to_string())),
            ..Self::default()
        }
    }

    pub fn verdict(&self) -> Verdict {
        match &self.failure {
            Some(failure) => failure.verdict(),
            None if self.is_unchecked => Verdict::Skip,
            None => Verdict::Ac,
        }
    }

    pub fn is_killed_by_signal(&self) -> bool {
        matches!(self.failure, Some(Failure::Crash(ExitStatus::Signalled(_))))
    }

    /// Whether it was too slow even with the host to itself.
    pub fn is_confirmed_timeout(&self) -> bool {
        self.rerun_alone && self.verdict() == Verdict::Tle
    }

    pub fn message(&self) -> Option<String> {
        match (&self.failure, self.failed_pass) {
            (Some(failure), Some(pass)) => Some(format!("pass {pass}: {failure}")),
            (Some(failure), None) => Some(failure.to_string()),
            (None, _) if self.is_unchecked => Some("unchecked: it has no answer".into()),
            (None, _) => self.remark.clone(),
        }
    }

    fn timeout(&self) -> Option<Timeout> {
        let cause = match self.failure {
            Some(Failure::CpuTime(_)) => Timeout::Cpu,
            Some(Failure::WallTime(_)) => Timeout::Wall,
            Some(Failure::OwnTimeout(_)) => Timeout::Own,
            _ => return None,
        };
        Some(if self.failed_in_setup {
            Timeout::Setup
        } else {
            cause
        })
    }

    /// The outcome as a report holds it, without a score.
    pub fn to_result(&self, case: Case) -> TestResult {
        let milliseconds = |time: Duration| time.as_micros() as f64 / 1000.0;
        let mut result = TestResult {
            name: case.test.name.clone(),
            verdict: self.verdict(),
            cpu_ms: milliseconds(self.cpu),
            wall_ms: milliseconds(self.wall),
            memory_kib: self.memory / 1024,
            message: self.message(),
            timeout: self.timeout(),
            score: None,
            unchecked: self.is_unchecked,
            near_limit: false,
            partial_credit: false,
            known_failure: false,
            rerun_alone: self.rerun_alone,
            reused: self.reused,
            host: self.host.clone(),
            detail: self.detail.clone(),
        };

        result.mark_if_near(case.limits().time);
        result
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cause_of_a_timeout_is_the_failure_and_not_the_times() {
        let limit = Duration::from_secs(1);
        for (failure, failed_in_setup, expected) in [
            (Failure::CpuTime(limit), false, Some(Timeout::Cpu)),
            (Failure::WallTime(limit), false, Some(Timeout::Wall)),
            (
                Failure::OwnTimeout("late".into()),
                false,
                Some(Timeout::Own),
            ),
            (Failure::WallTime(limit), true, Some(Timeout::Setup)),
            (Failure::Memory(1), true, None),
        ] {
            let outcome = Outcome {
                failure: Some(failure),
                failed_in_setup,
                cpu: limit,
                wall: limit * 9,
                ..Outcome::default()
            };
            assert_eq!(outcome.timeout(), expected);
        }
    }
}
