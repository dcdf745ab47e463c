//! Checks of a problem itself. Every check runs, whatever the others find.

mod checker;
mod data;
pub mod solutions;
mod validators;

use crate::judge::{BuildError, Judge, Runner};
use crate::model::Problem;
use crate::schedule;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Good,
    /// Worth knowing, or left unchecked for a reason that is no fault.
    Note,
    Fault,
    /// The check could not be made.
    Unknown,
}

pub struct Finding {
    pub severity: Severity,
    pub topic: &'static str,
    pub text: String,
}

/// The findings on one topic.
struct Findings {
    topic: &'static str,
    list: Vec<Finding>,
}

impl Findings {
    fn on(topic: &'static str) -> Self {
        Self { topic, list: Vec::new() }
    }

    fn add(&mut self, severity: Severity, text: impl Into<String>) {
        self.list.push(Finding { severity, topic: self.topic, text: text.into() });
    }

    fn unbuilt(&mut self, error: BuildError) {
        match error {
            BuildError::Rejected(why) | BuildError::Unavailable(why) | BuildError::Fault(why) => {
                self.add(Severity::Unknown, why.lines().take(4).collect::<Vec<_>>().join(" "));
            }
            BuildError::Cancelled => self.add(Severity::Unknown, "interrupted"),
        }
    }

    /// `good` is said only if nothing was wrong or unknown.
    fn or_good(mut self, good: impl Into<String>) -> Vec<Finding> {
        if self.list.iter().all(|finding| finding.severity < Severity::Fault) {
            self.add(Severity::Good, good);
            self.list.rotate_right(1);
        }
        self.list
    }
}

/// All that can be checked without running a solution.
pub fn tests_and_jury(judge: &Judge, problem: &Problem, workers: usize) -> Vec<Finding> {
    let checks =
        [data::check(problem), validators::check(judge, problem, workers), checker::check(judge, problem, workers)];
    checks.into_iter().flatten().collect()
}

/// Keeps the order of `items`.
fn in_parallel<T: Sync, R: Send>(
    judge: &Judge,
    workers: usize,
    items: &[T],
    work: impl Fn(&mut Runner, &T) -> R + Sync,
) -> Vec<R> {
    let mut runners: Vec<_> = (0..workers).map(|_| Runner::new(judge)).collect();
    schedule::in_parallel(judge, &mut runners, items.len(), |runner, index| work(runner, &items[index]), |_| false)
}
