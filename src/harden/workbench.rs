//! The problem's own programs, and the threads that run them.

use std::io::Read;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::Clock;
use crate::build::Programs;
use crate::execute::LocalExecutor;
use crate::judge::{Case, Job, Outcome, Rerun, Runner, TimeBudget, Validator};
use crate::model::{Problem, Test};
use crate::stress::Generator;

/// A mutant may take this many times as long as its original, and the slack on top.
const SHORT_LIMIT_FACTOR: u32 = 5;
const SHORT_LIMIT_SLACK: Duration = Duration::from_millis(40);

/// All that takes part besides the suspects, built.
pub struct Workbench<'a> {
    pub executor: &'a LocalExecutor<'a>,
    pub problem: &'a Problem,
    pub clock: &'a Clock<'a>,
    /// The first is the reference, which gives the answers.
    pub trusted: Vec<Trusted>,
    pub validators: Vec<Validator>,
    /// If not, the problem has a script that cannot be run here.
    pub has_all_validators: bool,
    pub generators: Vec<InputGenerator<'a>>,
    /// Where new inputs are kept. No program can see it.
    pub folder: &'a Path,
}

pub struct InputGenerator<'a> {
    pub generator: Generator,
    /// A test that it makes. Its inputs are only for tests of that kind.
    pub test: Option<&'a Test>,
}

pub struct Trusted {
    pub name: String,
    pub programs: Programs,
    pub is_mutated: bool,
}

/// One thread's runners. Each keeps its sandbox for as long as its program stays the same.
pub(super) struct Worker<'a> {
    pub generator: Runner<'a>,
    pub validators: Vec<Runner<'a>>,
    pub trusted: Vec<Runner<'a>>,
    pub suspect: Runner<'a>,
}

impl<'a> Workbench<'a> {
    pub(super) fn workers(&self) -> Vec<Worker<'a>> {
        let accepted = Arc::default();
        let runner = || self.executor.runner().remembering(&accepted);
        let runners = |count| (0..count).map(|_| runner()).collect();
        let worker = |_| Worker {
            generator: runner(),
            validators: runners(self.validators.len()),
            trusted: runners(self.trusted.len()),
            suspect: runner(),
        };
        (0..self.executor.jobs()).map(worker).collect()
    }

    /// Does `work` for each item, and gives the results in order. After Ctrl-C there are fewer.
    pub(super) fn map<T: Sync, R: Send>(
        &self,
        workers: &mut [Worker<'a>],
        items: &[T],
        work: impl Fn(&mut Worker<'a>, &T) -> (R, Rerun) + Sync,
    ) -> Vec<R> {
        let work = |worker: &mut Worker<'a>, index: usize| work(worker, &items[index]);
        self.executor
            .map_until(workers, items.len(), work, |_| false)
    }

    pub(super) fn case<'t>(&'t self, test: &'t Test) -> Case<'t> {
        Case {
            spec: &self.problem.spec,
            test,
        }
    }

    /// A test's input as programs get it, unless it is longer than `most` bytes.
    pub(super) fn read_input(&self, test: &Test, most: u64) -> Option<Vec<u8>> {
        if input_size(test) > most {
            return None;
        }
        let mut input = Vec::new();
        self.case(test).input().ok()?.read_to_end(&mut input).ok()?;
        Some(input)
    }

    /// Gives nothing if it was interrupted.
    pub(super) fn judge(
        &self,
        runner: &mut Runner,
        programs: &Programs,
        test: &Test,
        budget: TimeBudget,
    ) -> Option<Outcome> {
        runner.judge(&Job {
            case: self.case(test),
            programs,
            budget,
        })
    }

    /// The test with a time limit that soon ends an endless loop, given the time that a right
    /// program needs. It is never above the real limit.
    pub(super) fn with_short_limit(&self, test: &Test, needed: Duration) -> Test {
        self.with_limit(test, needed * SHORT_LIMIT_FACTOR + SHORT_LIMIT_SLACK)
    }

    /// The test with this time limit, unless its own is lower.
    pub(super) fn with_limit(&self, test: &Test, limit: Duration) -> Test {
        Test {
            time_limit: Some(limit.min(self.case(test).limits().time)),
            ..test.clone()
        }
    }

    /// Whether all of the problem's validators can be run, and there is one.
    pub(super) fn checks_legality(&self) -> bool {
        !self.validators.is_empty() && self.has_all_validators
    }
}

pub(super) fn input_size(test: &Test) -> u64 {
    test.input.metadata().map_or(0, |file| file.len())
}
