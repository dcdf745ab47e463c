//! The known workers. A heartbeat tells them what the run wants, and their answers say what they
//! have.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread;
use std::time::{Duration, Instant};

use futures_util::StreamExt;
use tokio::sync::Notify;
use tokio::time::MissedTickBehavior;

use super::TICK;
use crate::build::BuildError;
use crate::model::{Diagnostic, show_size};
use crate::remote::link::{Error, HEARTBEAT, Link, json};
use crate::remote::message::{Envelope, Heartbeat, Lane, Presence};
use crate::remote::requirement::{Offer, Requirement};
use crate::remote::{Address, VERSION};
use crate::sandbox::Cancel;

const INTERVAL: Duration = Duration::from_secs(1);
/// The silence after which a worker counts as absent.
const ABSENCE: Duration = Duration::from_secs(3);
/// The time between heartbeats while an answer is awaited.
const FAST_POLL: Duration = Duration::from_millis(10);

#[derive(Clone)]
pub struct WorkerRegistry {
    state: Arc<Mutex<State>>,
    urgent: Arc<Notify>,
    started: Instant,
    /// The silence after which a worker has gone for good.
    give_up: Duration,
}

#[derive(Default)]
struct State {
    heartbeat: Heartbeat,
    /// The time for which heartbeats have been sent. Unlike a clock, it stands still while this
    /// process is suspended.
    now: Duration,
    workers: BTreeMap<u64, KnownWorker>,
    /// Workers of other versions: host and version.
    other_versions: BTreeSet<(String, String)>,
}

struct KnownWorker {
    host: String,
    presence: Presence,
    heard: Duration,
}

impl KnownWorker {
    fn offer(&self, requirement: &Requirement) -> Option<&Offer> {
        self.presence
            .offers
            .iter()
            .find(|(known, _)| known == requirement)
            .map(|(_, offer)| offer)
    }

    fn serves(&self, lane: &Lane) -> bool {
        lane.0
            .iter()
            .all(|requirement| self.offer(requirement).is_some_and(Result::is_ok))
    }

    fn refusal(&self, lane: &Lane) -> Option<String> {
        lane.0.iter().find_map(|requirement| {
            Some(format!(
                "{}: {}",
                self.host,
                self.offer(requirement)?.as_ref().err()?
            ))
        })
    }
}

impl State {
    fn heard_within(&self, time: Duration) -> impl Iterator<Item = &KnownWorker> + Clone {
        self.workers
            .values()
            .filter(move |worker| self.now - worker.heard <= time)
    }
}

impl WorkerRegistry {
    pub fn new(run: &str, give_up: Duration) -> Self {
        let state = State {
            heartbeat: Heartbeat {
                run: run.into(),
                ..Heartbeat::default()
            },
            ..State::default()
        };
        Self {
            state: Arc::new(Mutex::new(state)),
            urgent: Arc::default(),
            started: Instant::now(),
            give_up,
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("no thread panics")
    }

    fn payload(&self) -> Vec<u8> {
        json(&Envelope::new(Some(&self.state().heartbeat)))
    }

    pub async fn send_heartbeats(self, link: Link) -> Result<(), Error> {
        let inbox = link.client.new_inbox();
        let mut answers = link.client.subscribe(inbox.clone()).await?;
        let mut ticks = tokio::time::interval(INTERVAL);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);

        loop {
            tokio::select! {
                Some(answer) = answers.next() => {
                    if let Some(answer) = Envelope::open(&answer.payload) {
                        self.note(answer);
                    }
                    continue;
                }
                _ = ticks.tick() => self.state().now += INTERVAL,
                () = self.urgent.notified() => {}
            }

            if link.is_connected() {
                link.client
                    .publish_with_reply(HEARTBEAT, inbox.clone(), self.payload().into())
                    .await?;
            }
        }
    }

    fn note(&self, answer: Envelope<Presence>) {
        let Envelope {
            version,
            host,
            body,
        } = answer;
        let mut state = self.state();
        let heard = state.now;

        if let Some(presence) = body {
            state.workers.insert(
                presence.worker,
                KnownWorker {
                    host,
                    presence,
                    heard,
                },
            );
        } else {
            state.other_versions.insert((host, version));
        }
    }

    pub fn await_workers(&self, address: &Address, cancel: &Cancel) -> Result<(), Diagnostic> {
        while self.state().workers.is_empty() {
            if cancel.is_set() || self.started.elapsed() > ABSENCE {
                let nobody = format!("no worker at {address}");
                return Err(match self.state().other_versions.first() {
                    Some(other) => version_mismatch(&nobody, other),
                    None => Diagnostic::general(nobody)
                        .with_help("start one with `accolade worker --queue URL`"),
                });
            }
            self.urgent.notify_one();
            thread::sleep(FAST_POLL);
        }
        Ok(())
    }

    /// Adds to `lane` the first of `requirements` that some worker meets along with the rest of the
    /// lane, and returns its index.
    pub fn extend(
        &self,
        lane: &mut Lane,
        requirements: &[Requirement],
        cancel: &Cancel,
    ) -> Result<usize, BuildError> {
        self.state()
            .heartbeat
            .requirements
            .extend(requirements.iter().cloned());

        let mut reason = BuildError::Cancelled;
        for (index, requirement) in requirements.iter().enumerate() {
            let wider = Lane(lane.0.iter().chain([requirement]).cloned().collect());
            reason = loop {
                match self.capability(&wider) {
                    Some(Ok(())) => {
                        *lane = wider;
                        return Ok(index);
                    }
                    Some(Err(reason)) => break reason,
                    None if cancel.is_set() => return Err(BuildError::Cancelled),
                    None => self.urgent.notify_one(),
                }

                let is_starting = self.started.elapsed() < INTERVAL;
                thread::sleep(if is_starting { FAST_POLL } else { TICK });
            };
        }
        Err(reason)
    }

    /// Whether some worker serves the lane, or `None` while one may still say so. A worker that
    /// answered recently counts, as it may be restarting.
    fn capability(&self, lane: &Lane) -> Option<Result<(), BuildError>> {
        let state = self.state();
        if state
            .heard_within(self.give_up)
            .any(|worker| worker.serves(lane))
        {
            return Some(Ok(()));
        }
        if self.started.elapsed() <= INTERVAL {
            return None;
        }

        let mut refusals: Vec<_> = state
            .heard_within(ABSENCE)
            .map(|worker| worker.refusal(lane))
            .collect::<Option<_>>()?;
        let reason = match refusals.pop() {
            Some(why) => format!("no worker has {lane} ({why})"),
            None if state.heard_within(self.give_up).next().is_none() => "no worker is left".into(),
            None => return None,
        };
        Some(Err(BuildError::Unavailable(reason)))
    }

    /// How long ago a worker for the lane last answered.
    pub fn silence(&self, lane: &Lane) -> Duration {
        let state = self.state();
        let serving = state.workers.values().filter(|worker| worker.serves(lane));
        serving
            .map(|worker| state.now - worker.heard)
            .min()
            .unwrap_or(Duration::MAX)
    }

    pub fn slots(&self) -> usize {
        self.state()
            .heard_within(ABSENCE)
            .map(|worker| worker.presence.slots)
            .sum()
    }

    /// Opens a new task, and returns its number.
    pub fn issue(&self, lane: &Lane) -> u64 {
        let heartbeat = &mut self.state().heartbeat;
        if heartbeat.lanes.insert(lane.clone()) {
            self.urgent.notify_one();
        }

        let number = heartbeat.issued;
        heartbeat.open.insert(number);
        heartbeat.issued += 1;
        number
    }

    /// Closes a task. A worker that still has it drops it at the next heartbeat, which is at once
    /// if `withdrawn`.
    pub fn close(&self, task: u64, withdrawn: bool) {
        self.state().heartbeat.open.remove(&task);
        if withdrawn {
            self.urgent.notify_one();
        }
    }

    pub async fn dismiss(&self, link: &Link) -> Result<(), Error> {
        let run = self.state().heartbeat.run.clone();
        self.state().heartbeat = Heartbeat {
            run,
            issued: u64::MAX,
            ..Heartbeat::default()
        };
        Ok(link
            .client
            .publish(HEARTBEAT, self.payload().into())
            .await?)
    }

    /// Differences between workers, and from this host, that may affect a verdict.
    pub fn host_warnings(&self, memory_limit: u64) -> Vec<Diagnostic> {
        let state = self.state();
        let mut found: Vec<_> = state
            .other_versions
            .iter()
            .map(|other| version_mismatch("ignoring a worker", other))
            .collect();

        for KnownWorker { host, presence, .. } in state.workers.values() {
            if presence.largest_stack < memory_limit {
                let stack = show_size(presence.largest_stack);
                let message = format!(
                    "the worker on {host} caps the stack at {stack}, so deep recursion may crash"
                );
                found.push(Diagnostic::general(message));
            }
        }

        for requirement in state.heartbeat.lanes.iter().flat_map(|lane| &lane.0) {
            let toolchains = state
                .workers
                .values()
                .filter_map(|worker| worker.offer(requirement)?.as_ref().ok()?.as_deref());
            let toolchains: BTreeSet<_> = toolchains.collect();
            let toolchains: Vec<_> = toolchains.into_iter().collect();
            if toolchains.len() > 1 {
                let message = format!(
                    "the workers have different toolchains: {}",
                    toolchains.join("; ")
                );
                found.push(Diagnostic::general(message));
            }
        }
        found
    }
}

fn version_mismatch(consequence: &str, (host, version): &(String, String)) -> Diagnostic {
    Diagnostic::general(format!(
        "{consequence}: the one on {host} is accolade {version}, and this is {VERSION}"
    ))
    .with_help("install the same version on both")
}
