//! Spreads builds and tests over workers, and gives their results in a fixed order.

mod board;
mod collector;
pub mod inference;
mod parallel;
mod progress;

use std::sync::{Condvar, Mutex, MutexGuard, mpsc};
use std::thread;

use crate::judge::{BuildError, Case, Job, Judge, Rerun, Runner};
use crate::plan::Entry;
use board::{Next, Programs, RunningTask, Task, TaskQueue};
pub use collector::ResultCollector;
pub use parallel::in_parallel;
pub use progress::{Built, EntryResult};

/// Gives the result of an entry that needs no judging.
pub type Settled<'a> = &'a (dyn Fn(&Entry) -> Option<EntryResult> + Sync);

/// What the caller is asked and told meanwhile, from any thread.
#[derive(Clone, Copy)]
pub struct Observer<'a> {
    pub settled: Settled<'a>,
    /// Gets the number of tests dealt with.
    pub advanced: &'a (dyn Fn(u64) + Sync),
}

/// Calls `finished` with each entry's result, in the order of the entries.
pub fn run(
    judge: &Judge,
    entries: &[Entry],
    workers: usize,
    observer: Observer,
    mut finished: impl FnMut(usize, EntryResult),
) {
    let workers = workers.min(entries.iter().map(|entry| entry.problem.tests.len().max(1)).sum());
    let (sender, receiver) = mpsc::channel();
    let board = Mutex::new(TaskQueue::new(ResultCollector::new(judge, entries, observer, sender)));
    let shared = Shared { judge, entries, board, changed: Condvar::new() };
    thread::scope(|scope| {
        scope.spawn(|| {
            thread::scope(|others| {
                (1..workers).for_each(|_| drop(others.spawn(|| shared.work())));
                shared.work();
            });
            shared.board().collector.close();
        });
        receiver.into_iter().enumerate().for_each(|(index, result)| finished(index, result));
    });
}

struct Shared<'a> {
    judge: &'a Judge<'a>,
    entries: &'a [Entry<'a>],
    board: Mutex<TaskQueue<'a>>,
    changed: Condvar,
}

impl<'a> Shared<'a> {
    fn board(&self) -> MutexGuard<'_, TaskQueue<'a>> {
        self.board.lock().unwrap_or_else(|_| std::process::exit(2))
    }

    fn work(&self) {
        let _guard = ExitOnPanic;
        let mut runner = Runner::new(self.judge);
        let mut current = None;
        let mut board = self.board();
        while !self.judge.cancel.is_set() {
            let (task, ticket) = match board.next(current) {
                Next::Task(task, ticket) => (task, ticket),
                Next::Wait => {
                    board = self.changed.wait(board).unwrap_or_else(|_| std::process::exit(2));
                    continue;
                }
                Next::Done => break,
            };
            drop(board);
            let entry = &self.entries[ticket.entry];
            current = Some(ticket.entry);
            match task {
                Task::Build => {
                    let programs = self.build(entry);
                    board = self.board();
                    board.built(ticket, programs);
                }
                Task::Test { index, programs, patient } => {
                    let case = Case { problem: entry.problem, test: &entry.problem.tests[index] };
                    let job = Job { case, solution: &programs.solution, jury: &programs.jury, patient };
                    let key = self.judge.result_key(&job);
                    let outcome = key.as_ref().and_then(|key| self.judge.recall(key)).or_else(|| runner.judge(&job));
                    if let (Some(key), Some(outcome)) = (&key, &outcome)
                        && !outcome.result.reused
                        && self.stands(&ticket, outcome.doubt)
                    {
                        self.judge.keep(&job, key, outcome);
                    }
                    board = self.board();
                    board.tested(ticket, index, outcome);
                }
            }
            self.changed.notify_all();
        }
    }

    fn stands(&self, ticket: &RunningTask, doubt: Rerun) -> bool {
        !self.board().needs_rerun(ticket, doubt)
    }

    fn build(&self, entry: &Entry) -> Result<Programs, BuildError> {
        let jury = self.judge.build_jury(entry.problem)?;
        Ok(Programs { solution: self.judge.build_solution(&entry.solution.program, entry.problem)?, jury })
    }
}

/// The other workers would wait for ever for the task that a panicking one holds.
pub struct ExitOnPanic;

impl Drop for ExitOnPanic {
    fn drop(&mut self) {
        if thread::panicking() {
            std::process::exit(2);
        }
    }
}
