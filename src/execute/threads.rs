//! Works through entries on this host's threads.

use std::panic::{self, AssertUnwindSafe};
use std::sync::{Condvar, Mutex, MutexGuard, mpsc};
use std::thread;

use super::progress::EntryProgress;
use super::task_queue::{Next, TaskQueue};
use super::{ResultCollector, SlotPool};
use crate::build::{BuildError, Programs};
use crate::event::Observer;
use crate::judge::{Case, Job, Outcome, ResultCache, TimeBudget};
use crate::plan::Entry;
use crate::sandbox::Cancel;

const PANICKED: &str = "accolade itself failed here; please report that as a bug";

/// What a thread builds and runs programs with. Unit tests have one that starts no process.
pub trait TaskRunner {
    fn build(&mut self, entry: &Entry) -> Result<Programs, BuildError>;

    /// The job's outcome, or nothing if it was cancelled.
    fn judge(&mut self, job: &Job) -> Option<Outcome>;
}

/// A thread for each slot.
pub struct Threads<'a> {
    pub slots: &'a SlotPool,
    pub cancel: &'a Cancel,
    pub result_cache: Option<&'a ResultCache<'a>>,
}

/// What the threads share.
struct Shared<'a> {
    entries: &'a [Entry<'a>],
    queue: Mutex<TaskQueue<'a>>,
    changed: Condvar,
}

impl Threads<'_> {
    /// Calls `finished` on this thread with each entry that has nothing left to run, in the order
    /// of the entries.
    pub fn run<R: TaskRunner>(
        &self,
        entries: &[Entry],
        observer: Observer,
        new_runner: impl Fn() -> R + Sync,
        finished: impl FnMut(EntryProgress),
    ) {
        let tasks = entries
            .iter()
            .map(|entry| entry.problem.tests.len().max(1))
            .sum();
        let (sender, receiver) = mpsc::channel();
        let collector = ResultCollector::new(entries, observer, sender);
        let shared = Shared {
            entries,
            queue: Mutex::new(TaskQueue::new(collector)),
            changed: Condvar::new(),
        };

        thread::scope(|scope| {
            scope.spawn(|| {
                let _guard = ExitOnPanic;
                thread::scope(|others| {
                    for _ in 1..self.slots.slots().min(tasks) {
                        others.spawn(|| self.work(&shared, new_runner()));
                    }
                    self.work(&shared, new_runner());
                });
                shared.queue().collector.close();
            });
            receiver.into_iter().for_each(finished);
        });
    }

    fn work(&self, shared: &Shared, mut runner: impl TaskRunner) {
        let _guard = ExitOnPanic;
        let mut current = None;
        let mut queue = shared.queue();

        while !self.cancel.is_set() {
            match queue.next(current) {
                Next::Build { entry } => {
                    drop(queue);
                    let programs = self
                        .slots
                        .shared(0, || catch_panic(|| runner.build(&shared.entries[entry])));
                    let programs = programs.unwrap_or(Err(BuildError::Fault(PANICKED.into())));
                    queue = shared.queue();
                    queue.built(entry, programs);
                    current = Some(entry);
                }
                Next::Test {
                    entry,
                    test,
                    programs,
                } => {
                    drop(queue);
                    let outcome = self.test(shared, &mut runner, entry, test, &programs);
                    queue = shared.queue();
                    queue.tested(entry, test, outcome);
                    current = Some(entry);
                }
                Next::Wait => {
                    queue = shared
                        .changed
                        .wait(queue)
                        .expect("a panic ends the process");
                    continue;
                }
                Next::Done => break,
            }
            shared.changed.notify_all();
        }
    }

    /// The test's outcome, or nothing if it was cancelled or is no longer needed.
    fn test(
        &self,
        shared: &Shared,
        runner: &mut impl TaskRunner,
        entry: usize,
        test: usize,
        programs: &Programs,
    ) -> Option<Outcome> {
        let problem = shared.entries[entry].problem;
        let case = Case::new(problem, &problem.tests[test]);
        let job = Job {
            case,
            programs,
            budget: TimeBudget::Normal,
        };

        let mut run = || {
            self.slots.judge(problem.spec.limits.memory, |attempt| {
                let mut queue = shared.queue();
                let progress = queue.collector.progress(entry);
                // Another test may have failed while this one waited for its slots.
                if !progress.wants(test) {
                    return None;
                }

                let job = Job {
                    budget: attempt.budget(progress.confirmed_timeouts),
                    ..job
                };
                drop(queue);
                catch_panic(|| runner.judge(&job))
                    .unwrap_or_else(|| Some(Outcome::judge_error(PANICKED)))
            })
        };

        match self.result_cache {
            Some(cache) => cache.get_or_run(&job, run),
            None => run(),
        }
    }
}

impl<'a> Shared<'a> {
    fn queue(&self) -> MutexGuard<'_, TaskQueue<'a>> {
        self.queue.lock().expect("a panic ends the process")
    }
}

/// The work's result, or nothing if it panicked. A bug then costs one result, and not the report of
/// a whole class.
fn catch_panic<T>(work: impl FnOnce() -> T) -> Option<T> {
    panic::catch_unwind(AssertUnwindSafe(work)).ok()
}

/// Ends the process if its thread panics. The others would wait forever for the task that this one
/// holds.
pub struct ExitOnPanic;

impl Drop for ExitOnPanic {
    fn drop(&mut self) {
        if thread::panicking() {
            std::process::exit(2);
        }
    }
}
