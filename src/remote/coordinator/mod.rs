//! The side of `run --queue`: hands tasks out and adds their results up.

mod dispatch;
mod outbox;
mod packing;
mod registry;
mod reports;

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use globset::{Glob, GlobSet};
use tokio::runtime::Runtime;

use super::Address;
use super::link::{self, Link, REPORTS, RETRY_PAUSE, TASKS};
use super::message::Report;
use crate::judge::Judge;
use crate::model::{Isolation, TestResult};
use crate::plan::{Entry, Selection, Stopping};
use crate::sandbox::Cancel;
use crate::schedule::{EntryResult, Observer, ResultCollector};
use dispatch::Dispatch;
use registry::WorkerRegistry;

/// How long a run waits for a server or workers that have gone.
const GIVE_UP_AFTER: Duration = Duration::from_secs(120);
/// The server's words for its own limit, an account's and a stream's. The client gives them only as text.
const STORE_IS_FULL: [&str; 3] = ["insufficient resources", "resource limits exceeded", "maximum bytes exceeded"];
/// How often a wait looks for Ctrl-C.
const TICK: Duration = Duration::from_millis(50);

pub struct Coordinator<'a> {
    judge: &'a Judge<'a>,
    run: String,
    link: Link,
    registry: WorkerRegistry,
    reports: Receiver<Report>,
    connection_warnings: Receiver<String>,
    outbox: RefCell<outbox::Sent>,
    insists_on_namespaces: bool,
    weakest_isolation: Cell<Option<Isolation>>,
    /// Since when the server has not taken anything.
    stalled: Cell<Option<Instant>>,
    warned: RefCell<BTreeSet<String>>,
    runtime: Runtime,
}

/// Why something was not sent.
#[derive(Clone)]
enum SendError {
    Cancelled,
    Fault(String),
}

impl<'a> Coordinator<'a> {
    /// Fails unless a worker of this version answers within seconds.
    pub fn connect(address: &Address, judge: &'a Judge<'a>, insists_on_namespaces: bool) -> Result<Self, String> {
        let (warning_sender, connection_warnings) = mpsc::channel();
        let (runtime, link) = Link::open(address, move |warning| drop(warning_sender.send(warning)))?;
        let run = format!("{:032x}", fastrand::u128(..));
        let (sender, reports) = mpsc::channel();
        runtime.spawn(reports::listen(link.clone(), run.clone(), sender));
        let registry = WorkerRegistry::new(&run);
        runtime.spawn(registry.clone().send_heartbeats(link.clone()));
        let (outbox, weakest_isolation, stalled, warned) = Default::default();
        let coordinator = Self {
            judge,
            run,
            link,
            registry,
            reports,
            connection_warnings,
            outbox,
            insists_on_namespaces,
            weakest_isolation,
            stalled,
            warned,
            runtime,
        };
        coordinator.registry.await_workers(judge.cancel).map_err(|why| format!("no worker at {address}: {why}"))?;
        Ok(coordinator)
    }

    /// As [`crate::schedule::run`].
    pub fn run(
        &self,
        entries: &[Entry],
        observer: Observer,
        warn: &dyn Fn(&str),
        finished: impl FnMut(usize, EntryResult),
    ) {
        self.dispatch(entries, false, observer, warn, finished);
    }

    /// Runs one test with a worker to itself.
    pub fn measure(&self, &Entry { problem, solution, .. }: &Entry, test: usize) -> Option<TestResult> {
        let tests = GlobSet::new(Glob::new(&globset::escape(&problem.tests[test].name))).ok()?;
        let entries = [Entry { problem, solution, selection: &Selection { tests, stopping: Stopping::Never } }];
        let (observer, mut result) = (Observer { settled: &|_| None, advanced: &|_| {} }, None);
        self.dispatch(&entries, true, observer, &|_| {}, |_, judged| {
            result = judged.result.tests.into_iter().nth(test)
        });
        result
    }

    fn dispatch(
        &self,
        entries: &[Entry],
        alone: bool,
        observer: Observer,
        warn: &dyn Fn(&str),
        mut finished: impl FnMut(usize, EntryResult),
    ) {
        let (sender, receiver) = mpsc::channel();
        let mut dispatch =
            Dispatch::new(self, entries, alone, ResultCollector::new(self.judge, entries, observer, sender), warn);
        let mut indices = 0..;
        loop {
            let goes_on = dispatch.step();
            receiver.try_iter().zip(&mut indices).for_each(|(judged, index)| finished(index, judged));
            if !goes_on {
                return;
            }
        }
    }

    /// The weakest level at which a worker has judged, and how the workers differ.
    pub fn conditions(&self) -> (Isolation, Vec<String>) {
        (self.weakest_isolation.get().unwrap_or(self.judge.isolation), self.warned.borrow().iter().cloned().collect())
    }

    /// Tries until it works, Ctrl-C comes, or the server has taken nothing for too long.
    async fn retry_until_sent<T>(&self, attempt: impl AsyncFn() -> Result<T, link::Error>) -> Result<T, SendError> {
        let tries = async {
            loop {
                let is_hopeless = self.stalled.get().is_some_and(|since| since.elapsed() > GIVE_UP_AFTER);
                let error = match self.link.is_connected() {
                    true => match attempt().await {
                        Ok(value) => return Ok(value),
                        Err(error) => error.to_string(),
                    },
                    false => "it is gone".into(),
                };
                // Each further try would only leave more pieces of a file behind.
                if STORE_IS_FULL.iter().any(|words| error.contains(words)) {
                    return Err(SendError::Fault("the NATS server's store is full".into()));
                }
                if is_hopeless {
                    return Err(SendError::Fault(format!("cannot send to the NATS server: {error}")));
                }
                self.stalled.set(self.stalled.get().or(Some(Instant::now())));
                tokio::time::sleep(RETRY_PAUSE).await;
            }
        };
        tokio::select! {
            result = tries => result.inspect(|_| self.stalled.set(None)),
            () = cancelled(self.judge.cancel) => Err(SendError::Cancelled),
        }
    }
}

async fn cancelled(cancel: &Cancel) {
    while !cancel.is_set() {
        tokio::time::sleep(TICK).await;
    }
}

/// Withdraws the run. Whatever a lost server keeps of it expires.
impl Drop for Coordinator<'_> {
    fn drop(&mut self) {
        let Self { link, run, .. } = &*self;
        let withdraw = async {
            self.registry.dismiss(link).await?;
            link.streams.get_stream_no_info(TASKS).await?.purge().filter(link::task_subject("*", run)).await?;
            let reports = link.streams.get_stream_no_info(REPORTS).await?;
            reports.purge().filter(link::report_subject(run)).await?;
            reports.delete_consumer(run).await?;
            Ok::<_, link::Error>(())
        };
        if link.is_connected() {
            let _ = self.runtime.block_on(async { tokio::time::timeout(Duration::from_secs(2), withdraw).await });
        }
    }
}
