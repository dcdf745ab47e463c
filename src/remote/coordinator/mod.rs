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

use tokio::runtime::Runtime;

use super::Address;
use super::link::{self, Link, REPORTS, RETRY_PAUSE, TASKS};
use super::message::Report;
use crate::build::Builder;
use crate::event::Observer;
use crate::execute::{EntryResult, Executor, ResultCollector};
use crate::judge::Runner;
use crate::model::{Diagnostic, Isolation, TestResult};
use crate::plan::{Entry, Selection, Stopping};
use crate::sandbox::Cancel;
use dispatch::Dispatch;
use registry::WorkerRegistry;

/// The server's words for its own limit, an account's and a stream's. The client gives them only as
/// text.
const STORE_IS_FULL: [&str; 3] = [
    "insufficient resources",
    "resource limits exceeded",
    "maximum bytes exceeded",
];
/// How often a wait checks for Ctrl-C.
const TICK: Duration = Duration::from_millis(50);

/// The executor that hands tasks to the workers of a queue.
pub struct Coordinator<'a> {
    builder: &'a Builder<'a>,
    /// The run's random id.
    run: String,
    link: Link,
    registry: WorkerRegistry,
    reports: Receiver<Report>,
    connection_warnings: Receiver<Diagnostic>,
    outbox: RefCell<outbox::Sent>,
    insists_on_namespaces: bool,
    weakest_isolation: Cell<Option<Isolation>>,
    /// When the server stopped accepting what is sent, if it has.
    stalled: Cell<Option<Instant>>,
    /// The warnings about hosts that have been given.
    warned: RefCell<BTreeSet<Diagnostic>>,
    runtime: Runtime,
}

/// Why something was not sent.
#[derive(Clone)]
enum SendError {
    Cancelled,
    Fault(String),
}

impl<'a> Coordinator<'a> {
    /// Connects to the server. Fails unless a worker of this version answers within seconds.
    pub fn connect(
        address: &Address,
        builder: &'a Builder<'a>,
        insists_on_namespaces: bool,
    ) -> Result<Self, Diagnostic> {
        let (warning_sender, connection_warnings) = mpsc::channel();
        let (runtime, link) = Link::open(address, warning_sender)?;

        let run = format!("{:032x}", fastrand::u128(..));
        let (sender, reports) = mpsc::channel();
        runtime.spawn(reports::listen(link.clone(), run.clone(), sender));

        let registry = WorkerRegistry::new(&run, link.timeouts.give_up);
        runtime.spawn(registry.clone().send_heartbeats(link.clone()));

        let coordinator = Self {
            builder,
            run,
            link,
            registry,
            reports,
            connection_warnings,
            outbox: RefCell::default(),
            insists_on_namespaces,
            weakest_isolation: Cell::default(),
            stalled: Cell::default(),
            warned: RefCell::default(),
            runtime,
        };
        coordinator
            .registry
            .await_workers(address, builder.cancel)?;
        Ok(coordinator)
    }

    /// [`Executor::run`]. If `alone`, each task has its worker to itself.
    fn dispatch(
        &self,
        entries: &[Entry],
        alone: bool,
        observer: Observer,
        finished: &mut dyn FnMut(EntryResult),
    ) {
        let (sender, receiver) = mpsc::channel();
        let collector = ResultCollector::new(entries, observer, sender);
        let mut dispatch = Dispatch::new(self, entries, alone, collector, observer);

        let mut goes_on = true;
        while goes_on {
            goes_on = dispatch.step();
            for progress in receiver.try_iter() {
                let mut runner = Runner::new(self.builder, self.builder.cancel);
                let result = EntryResult::new(progress, &mut |scorer, arguments, grades| {
                    runner.score_group(scorer, arguments, grades)
                });
                finished(result);
            }
        }
    }

    /// Tries until it works, Ctrl-C comes, or the server has accepted nothing for too long.
    async fn retry_until_sent<T>(
        &self,
        attempt: impl AsyncFn() -> Result<T, link::Error>,
    ) -> Result<T, SendError> {
        let tries = async {
            loop {
                let is_last_try = self
                    .stalled
                    .get()
                    .is_some_and(|since| since.elapsed() > self.link.timeouts.give_up);
                let result = if self.link.is_connected() {
                    attempt().await
                } else {
                    Err("it is gone".into())
                };
                let error = match result {
                    Ok(value) => return Ok(value),
                    Err(error) => error.to_string(),
                };

                // Each further try would only leave more pieces of a file behind.
                if STORE_IS_FULL.iter().any(|words| error.contains(words)) {
                    return Err(SendError::Fault("the NATS server's store is full".into()));
                }
                if is_last_try {
                    return Err(SendError::Fault(format!(
                        "cannot send to the NATS server: {error}"
                    )));
                }

                if self.stalled.get().is_none() {
                    self.stalled.set(Some(Instant::now()));
                }
                tokio::time::sleep(RETRY_PAUSE).await;
            }
        };

        tokio::select! {
            result = tries => result.inspect(|_| self.stalled.set(None)),
            () = cancelled(self.builder.cancel) => Err(SendError::Cancelled),
        }
    }
}

impl Executor for Coordinator<'_> {
    fn run(&self, entries: &[Entry], observer: Observer, finished: &mut dyn FnMut(EntryResult)) {
        self.dispatch(entries, false, observer, finished);
    }

    fn measure(&self, entry: &Entry, test: usize) -> Option<TestResult> {
        let selection =
            &Selection::named([entry.problem.tests[test].name.as_str()], Stopping::Never)?;
        let entry = Entry {
            selection,
            ..*entry
        };

        let mut result = None;
        self.dispatch(&[entry], true, &|_| {}, &mut |judged| {
            result = judged.result.tests.into_iter().nth(test);
        });
        result
    }

    fn isolation(&self) -> Isolation {
        self.weakest_isolation
            .get()
            .unwrap_or(self.builder.sandboxes.isolation)
    }
}

async fn cancelled(cancel: &Cancel) {
    while !cancel.is_set() {
        tokio::time::sleep(TICK).await;
    }
}

/// Withdraws the run. If the server cannot be reached, what it keeps of the run expires later.
impl Drop for Coordinator<'_> {
    fn drop(&mut self) {
        let Self { link, run, .. } = &*self;
        let withdraw = async {
            self.registry.dismiss(link).await?;
            link.streams
                .get_stream_no_info(TASKS)
                .await?
                .purge()
                .filter(link::task_subject("*", run))
                .await?;
            let reports = link.streams.get_stream_no_info(REPORTS).await?;
            reports.purge().filter(link::report_subject(run)).await?;
            reports.delete_consumer(run).await?;
            Ok::<_, link::Error>(())
        };

        if link.is_connected() {
            let _ = self
                .runtime
                .block_on(async { tokio::time::timeout(Duration::from_secs(2), withdraw).await });
        }
    }
}
