//! The executor that uses this host.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use super::progress::EntryProgress;
use super::threads::{ExitOnPanic, TaskRunner, Threads};
use super::{EntryResult, Executor, SlotPool};
use crate::build::{BuildError, Builder, Programs};
use crate::event::Observer;
use crate::judge::{Case, Job, Outcome, Rerun, ResultCache, Runner, TimeBudget};
use crate::model::{Isolation, TestResult};
use crate::plan::Entry;

/// Runs programs on this host, a fixed number at once.
pub struct LocalExecutor<'a> {
    pub builder: &'a Builder<'a>,
    slots: SlotPool,
    result_cache: Option<ResultCache<'a>>,
    records_streams: bool,
}

impl<'a> LocalExecutor<'a> {
    /// `jobs` programs must fit in memory at once.
    pub fn new(builder: &'a Builder<'a>, jobs: usize) -> Self {
        Self {
            builder,
            slots: SlotPool::new(jobs, u64::MAX),
            result_cache: None,
            records_streams: false,
        }
    }

    /// Makes it keep outcomes, and run only the tests for which something has changed.
    pub fn reusing_results(self) -> Self {
        let result_cache = Some(ResultCache {
            cache: self.builder.cache,
            sandboxes: self.builder.sandboxes,
        });
        Self {
            result_cache,
            ..self
        }
    }

    /// Makes it keep all that each solution reads and prints.
    pub fn recording_streams(self) -> Self {
        Self {
            records_streams: true,
            ..self
        }
    }

    pub fn jobs(&self) -> usize {
        self.slots.slots()
    }

    pub fn runner(&self) -> Runner<'a> {
        Runner::new(self.builder, self.builder.cancel)
    }

    /// Does `work` for each item, with a runner for each thread, and gives the results in order.
    /// After Ctrl-C there are fewer results than items.
    pub fn map<T: Sync, R: Send>(
        &self,
        items: &[T],
        work: impl Fn(&mut Runner, &T) -> (R, Rerun) + Sync,
    ) -> Vec<R> {
        let mut runners: Vec<_> = (0..self.jobs()).map(|_| self.runner()).collect();
        self.map_until(
            &mut runners,
            items.len(),
            |runner, index| work(runner, &items[index]),
            |_| false,
        )
    }

    /// Does `work` for `0..count`, and gives the results in order, up to the first for which
    /// `is_last` holds. They do not depend on timing. Each thread has one of `workers` to itself.
    pub fn map_until<W: Send, R: Send>(
        &self,
        workers: &mut [W],
        count: usize,
        work: impl Fn(&mut W, usize) -> (R, Rerun) + Sync,
        is_last: impl Fn(&R) -> bool + Sync,
    ) -> Vec<R> {
        let next = AtomicUsize::new(0);
        let end = AtomicUsize::new(count);
        let take_turns = |worker: &mut W| {
            let _guard = ExitOnPanic;
            let mut results = Vec::new();
            while !self.builder.cancel.is_set() {
                let index = next.fetch_add(1, Ordering::Relaxed);
                if index >= end.load(Ordering::Relaxed) {
                    break;
                }
                let result = self.slots.timed(0, |_| work(worker, index));
                if is_last(&result) {
                    end.fetch_min(index + 1, Ordering::Relaxed);
                }
                results.push((index, result));
            }
            results
        };

        let mut results: Vec<_> = thread::scope(|scope| {
            let threads: Vec<_> = workers
                .iter_mut()
                .map(|worker| scope.spawn(|| take_turns(worker)))
                .collect();
            threads
                .into_iter()
                .flat_map(|thread| thread.join().expect("a panic ends the process"))
                .collect()
        });

        results.sort_by_key(|(index, _)| *index);
        results
            .into_iter()
            .take(end.into_inner())
            .map(|(_, result)| result)
            .collect()
    }
}

impl Executor for LocalExecutor<'_> {
    fn run(&self, entries: &[Entry], observer: Observer, finished: &mut dyn FnMut(EntryResult)) {
        let threads = Threads {
            slots: &self.slots,
            cancel: self.builder.cancel,
            result_cache: self.result_cache.as_ref(),
        };

        let new_runner = || {
            let runner = if self.records_streams {
                self.runner().recording_streams()
            } else {
                self.runner()
            };
            SandboxedRunner {
                builder: self.builder,
                runner,
            }
        };

        let conclude = |progress: EntryProgress| {
            let mut runner = self.runner();
            let result = EntryResult::new(progress, &mut |scorer, arguments, grades| {
                self.slots
                    .shared(0, || runner.score_group(scorer, arguments, grades))
            });
            finished(result);
        };

        thread::scope(|scope| {
            if entries.len() > 1 {
                scope.spawn(|| {
                    let _guard = ExitOnPanic;
                    let programs = entries
                        .iter()
                        .map(|entry| (&entry.solution.program, &**entry.problem));
                    self.slots
                        .shared(0, || self.builder.build_shared_parts(programs));
                });
            }
            threads.run(entries, observer, new_runner, conclude);
        });
    }

    fn measure(&self, entry: &Entry, test: usize) -> Option<TestResult> {
        let Entry {
            problem, solution, ..
        } = entry;
        let programs = &self
            .builder
            .build_programs(&solution.program, problem)
            .ok()?;

        let case = Case::new(problem, &problem.tests[test]);
        let job = Job {
            case,
            programs,
            budget: TimeBudget::Normal,
        };
        let outcome = self.slots.alone(|| self.runner().judge(&job))?;
        Some(outcome.to_result(case))
    }

    fn isolation(&self) -> Isolation {
        self.builder.sandboxes.isolation
    }
}

/// The task runner that starts real programs.
struct SandboxedRunner<'a> {
    builder: &'a Builder<'a>,
    runner: Runner<'a>,
}

impl TaskRunner for SandboxedRunner<'_> {
    fn build(&mut self, entry: &Entry) -> Result<Programs, BuildError> {
        self.builder
            .build_programs(&entry.solution.program, entry.problem)
    }

    fn judge(&mut self, job: &Job) -> Option<Outcome> {
        self.runner.judge(job)
    }
}
