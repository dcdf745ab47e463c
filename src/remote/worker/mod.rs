//! The side of `accolade worker`: pulls a task whenever a slot is free.

mod inbox;
mod lease;
mod runs;
mod task_run;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use async_nats::jetstream::Message;
use async_nats::jetstream::consumer::PullConsumer;
use futures_util::StreamExt;
use tokio::runtime::Runtime;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::timeout;

use super::Address;
use super::link::{Error, Link, RETRY_PAUSE};
use super::message::{Lane, Task};
use crate::build::{BuildError, Builder, Memo};
use crate::event::{Event, Observer};
use crate::execute::{ExitOnPanic, SlotPool};
use crate::launch::Executable;
use crate::model::Diagnostic;
use crate::sandbox::available_memory;
use runs::Runs;
use task_run::TaskRun;

/// How long one wait lasts, before the other lanes and Ctrl-C are checked.
const TICK: Duration = Duration::from_millis(100);

/// A connection to a queue, from which this host takes tasks.
pub struct Worker<'a> {
    link: Link,
    runs: Runs,
    slots: usize,
    observer: Observer<'a>,
    /// The warnings from the network's thread.
    warnings: Mutex<Receiver<Diagnostic>>,
    runtime: Runtime,
}

/// What a worker holds for as long as it keeps the cache open. The cache is trimmed between two
/// sessions.
struct CacheSession<'a> {
    worker: &'a Worker<'a>,
    builder: &'a Builder<'a>,
    slot_pool: SlotPool,
    inbox: inbox::Downloads,
    /// The builds of packed programs, by file. A file's name is a hash of its content.
    builds: Memo<PathBuf, Result<Arc<Executable>, BuildError>>,
}

/// The consumers of the lanes that this worker serves.
#[derive(Default)]
struct Lanes {
    consumers: BTreeMap<Lane, PullConsumer>,
    turn: usize,
}

impl<'a> Worker<'a> {
    pub fn connect(
        address: &Address,
        slots: usize,
        observer: Observer<'a>,
    ) -> Result<Self, Diagnostic> {
        let (sender, warnings) = mpsc::channel();
        let (runtime, link) = Link::open(address, sender.clone())?;

        let runs = Runs::default();
        let listening = runtime.block_on(runs.listen(&link, slots, sender));
        listening
            .map_err(|error| Diagnostic::general(format!("cannot listen at {address}: {error}")))?;

        Ok(Self {
            link,
            runs,
            slots,
            observer,
            warnings: Mutex::new(warnings),
            runtime,
        })
    }

    fn report_warnings(&self) {
        for warning in self.warnings.lock().expect("no thread panics").try_iter() {
            (self.observer)(Event::Notice(&warning));
        }
    }

    /// Works until Ctrl-C, or until it is time to trim the cache. If that cannot be written, every
    /// further task would fail too, so it stops and leaves them to other workers.
    pub fn work_until_trim(&self, builder: &Builder) -> Result<(), Diagnostic> {
        let cache = builder.cache;
        let session = &CacheSession {
            worker: self,
            builder,
            slot_pool: SlotPool::new(self.slots, available_memory().unwrap_or(u64::MAX)),
            inbox: inbox::Downloads::default(),
            builds: Memo::default(),
        };
        let free = Arc::new(Semaphore::new(self.slots));
        let mut lanes = Lanes::default();
        let mut has_worked = false;

        thread::scope(|scope| {
            while !builder.cancel.is_set()
                && cache.write_failure().is_none()
                && !cache.is_due_for_trimming()
            {
                self.report_warnings();
                for requirement in self.runs.take_unexamined() {
                    scope
                        .spawn(move || self.runs.examined(requirement.offer(builder), requirement));
                }

                let served = self.runs.lanes();
                if served.is_empty() {
                    if has_worked && self.runs.is_idle() {
                        break;
                    }
                    let _ = self
                        .runtime
                        .block_on(async { timeout(TICK, self.runs.heard()).await });
                    continue;
                }

                let Some(slot) = self.free_slot(&free) else {
                    continue;
                };
                let Some((task, message)) = self.pull_task(&mut lanes, served) else {
                    continue;
                };
                has_worked = true;

                // If this fails, the task is not acknowledged, and goes to another worker.
                let Ok(task_run) = TaskRun::new(session, task, message) else {
                    continue;
                };

                // A last try takes every slot: if it kills this worker too, no other task is lost.
                let others = if task_run.is_last_try() {
                    self.slots as u32 - 1
                } else {
                    0
                };
                let others = self
                    .runtime
                    .block_on(free.clone().acquire_many_owned(others));
                scope.spawn(move || {
                    let _held = (slot, others, ExitOnPanic);
                    task_run.run();
                });
            }
        });

        self.report_warnings();
        cache.write_failure().cloned().map_or(Ok(()), Err)
    }

    /// Takes a slot, if one is free within a tick.
    fn free_slot(&self, free: &Arc<Semaphore>) -> Option<OwnedSemaphorePermit> {
        let wait = async { timeout(TICK, free.clone().acquire_owned()).await };
        self.runtime.block_on(wait).ok()?.ok()
    }

    /// The next task in one of the lanes. A message that is not a task is taken off the queue.
    fn pull_task(&self, lanes: &mut Lanes, served: Vec<Lane>) -> Option<(Task, Message)> {
        let message = self.runtime.block_on(lanes.pull(&self.link, served))?;
        let Ok(task) = serde_json::from_slice(&message.payload) else {
            let _ = self.runtime.block_on(message.ack());
            return None;
        };
        Some((task, message))
    }
}

impl Lanes {
    /// Takes the lanes in turn, and waits on only one, since each wait could bring a task of its
    /// own.
    async fn pull(&mut self, link: &Link, served: Vec<Lane>) -> Option<Message> {
        self.consumers.retain(|lane, _| served.contains(lane));
        let quick_looks = if served.len() == 1 { 0 } else { served.len() };
        for look in 0..=quick_looks {
            let waits = look == quick_looks;
            self.turn += 1;
            let lane = &served[self.turn % served.len()];
            match timeout(link.timeouts.lease / 4, self.pull_from(link, lane, waits)).await {
                Ok(Ok(None)) => {}
                Ok(Ok(message)) => return message,
                _ => {
                    self.consumers.remove(lane);
                    tokio::time::sleep(RETRY_PAUSE).await;
                    return None;
                }
            }
        }
        None
    }

    async fn pull_from(
        &mut self,
        link: &Link,
        lane: &Lane,
        waits: bool,
    ) -> Result<Option<Message>, Error> {
        if !link.is_connected() {
            return Err("not connected".into());
        }
        if !self.consumers.contains_key(lane) {
            self.consumers
                .insert(lane.clone(), link.tasks_in(lane).await?);
        }

        let consumer = &self.consumers[lane];
        let mut batch = if waits {
            consumer
                .batch()
                .max_messages(1)
                .expires(TICK)
                .messages()
                .await?
        } else {
            consumer.fetch().max_messages(1).messages().await?
        };
        batch.next().await.transpose()
    }
}
