//! Spreads builds and tests over workers, and gives their results in a fixed order.

mod board;
mod progress;

use std::sync::{Condvar, Mutex, MutexGuard, mpsc};
use std::thread;

use crate::judge::{BuildError, Job, Judge, Station};
use crate::model::{Checker, Program, SolutionResult};
use crate::plan::Entry;
use board::{Board, Next, Task};
use progress::Programs;

/// Calls `advanced` with the number of tests dealt with, from any thread, and `finished` with each
/// entry's result, in the order of the entries.
pub fn run(
    judge: &Judge,
    entries: &[Entry],
    workers: usize,
    advanced: &(dyn Fn(u64) + Sync),
    mut finished: impl FnMut(usize, SolutionResult),
) {
    let (sender, receiver) = mpsc::channel();
    let shared =
        Shared { judge, entries, board: Mutex::new(Board::new(entries, sender, advanced)), changed: Condvar::new() };
    thread::scope(|scope| {
        scope.spawn(|| {
            thread::scope(|workers_scope| (0..workers).for_each(|_| drop(workers_scope.spawn(|| shared.work()))));
            shared.board().close();
        });
        receiver.into_iter().enumerate().for_each(|(index, result)| finished(index, result));
    });
}

struct Shared<'a> {
    judge: &'a Judge<'a>,
    entries: &'a [Entry<'a>],
    board: Mutex<Board<'a>>,
    changed: Condvar,
}

impl<'a> Shared<'a> {
    fn board(&self) -> MutexGuard<'_, Board<'a>> {
        self.board.lock().unwrap_or_else(|_| std::process::exit(2))
    }

    fn work(&self) {
        let _guard = ExitOnPanic;
        let mut station = Station::new(self.judge);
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
                    let (solution, checker) = (&programs.solution, programs.checker.as_ref());
                    let job =
                        Job { problem: entry.problem, test: &entry.problem.tests[index], solution, checker, patient };
                    let outcome = station.judge(&job);
                    board = self.board();
                    board.tested(ticket, index, outcome);
                }
            }
            self.changed.notify_all();
        }
    }

    fn build(&self, entry: &Entry) -> Result<Programs, BuildError> {
        let solution = self.judge.build(&entry.solution.program)?;
        let Checker::Program(source) = &entry.problem.checker else { return Ok(Programs { solution, checker: None }) };
        match self.judge.build(&Program::Source(source.clone())) {
            Ok(checker) => Ok(Programs { solution, checker: Some(checker) }),
            Err(BuildError::Rejected(why) | BuildError::Unavailable(why) | BuildError::Fault(why)) => {
                Err(BuildError::Fault(format!("cannot build the checker {}:\n{why}", source.path.display())))
            }
            Err(BuildError::Cancelled) => Err(BuildError::Cancelled),
        }
    }
}

/// The other workers would wait for ever for the task that a panicking one holds.
struct ExitOnPanic;

impl Drop for ExitOnPanic {
    fn drop(&mut self) {
        if thread::panicking() {
            std::process::exit(2);
        }
    }
}
