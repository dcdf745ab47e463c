//! Decides when and where each build and test runs, and gives the results in a fixed order.

mod collector;
mod entry_result;
mod local;
mod progress;
mod slot_pool;
mod task_queue;
#[cfg(test)]
mod tests;
mod threads;

pub use collector::ResultCollector;
pub use entry_result::EntryResult;
pub use local::LocalExecutor;
pub use progress::Built;
pub use slot_pool::SlotPool;
pub use threads::ExitOnPanic;

use crate::event::Observer;
use crate::model::{Isolation, TestResult};
use crate::plan::Entry;

/// A place where entries are judged: this host's threads, or the workers of a queue.
pub trait Executor {
    /// Judges the entries, and calls `finished` with each one's result, in their order.
    fn run(&self, entries: &[Entry], observer: Observer, finished: &mut dyn FnMut(EntryResult));

    /// Runs the entry's test of this index afresh, with its host to itself.
    fn measure(&self, entry: &Entry, test: usize) -> Option<TestResult>;

    /// The weakest level at which a test has run.
    fn isolation(&self) -> Isolation;
}
