//! Where a run's tests are judged.

use super::output;
use crate::judge::{Case, Job, Judge, Runner};
use crate::model::{Isolation, TestResult};
use crate::plan::Entry;
#[cfg(feature = "queue")]
use crate::remote::{Address, Coordinator};
use crate::report::Progress;
use crate::schedule::{self, EntryResult, Observer, Settled};

pub enum Venue<'a> {
    /// With this many programs at once.
    Here(&'a Judge<'a>, usize),
    #[cfg(feature = "queue")]
    Queue(Box<Coordinator<'a>>),
}

impl<'a> Venue<'a> {
    #[cfg(feature = "queue")]
    pub fn queue(address: &Address, judge: &'a Judge<'a>, asked: Option<Isolation>) -> anyhow::Result<Self> {
        let coordinator = Coordinator::connect(address, judge, asked == Some(Isolation::Namespaces));
        Ok(Self::Queue(Box::new(coordinator.map_err(anyhow::Error::msg)?)))
    }

    pub fn run(
        &self,
        entries: &[Entry],
        settled: Settled,
        progress: &Progress,
        finished: impl FnMut(usize, EntryResult),
    ) {
        let observer = Observer { settled, advanced: &|tests| progress.advance(tests) };
        match self {
            Self::Here(judge, workers) => schedule::run(judge, entries, *workers, observer, finished),
            #[cfg(feature = "queue")]
            Self::Queue(coordinator) => {
                coordinator.run(entries, observer, &|text| progress.above(|| output::warnings(&[text])), finished);
            }
        }
    }

    /// Runs one test afresh, with its host to itself.
    pub fn measure(&self, entry: &Entry, test: usize) -> Option<TestResult> {
        let Entry { problem, solution, .. } = entry;
        match self {
            Self::Here(judge, _) => {
                let solution = &judge.build_solution(&solution.program, problem).ok()?;
                let (case, jury) = (Case { problem, test: &problem.tests[test] }, &judge.build_jury(problem).ok()?);
                Some(Runner::new(judge).judge(&Job { case, solution, jury, patient: false })?.result)
            }
            #[cfg(feature = "queue")]
            Self::Queue(coordinator) => coordinator.measure(entry, test),
        }
    }

    /// The level at which the tests ran, and what readers of the report should know of their hosts.
    pub fn conditions(&self) -> (Isolation, Vec<String>) {
        match self {
            Self::Here(judge, _) => (judge.isolation, Vec::new()),
            #[cfg(feature = "queue")]
            Self::Queue(coordinator) => coordinator.conditions(),
        }
    }
}
