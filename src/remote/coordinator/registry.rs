//! The roll call: tells workers what the run wants, and learns who is there and what they have.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread;
use std::time::{Duration, Instant};

use futures_util::StreamExt;
use tokio::sync::Notify;
use tokio::time::MissedTickBehavior;

use super::{GIVE_UP_AFTER, TICK};
use crate::judge::{BuildError, Requirement};
use crate::model::show_size;
use crate::remote::VERSION;
use crate::remote::link::{Error, HEARTBEAT, Link, json};
use crate::remote::message::{Envelope, Heartbeat, Lane, Offer, Presence};
use crate::sandbox::{Cancel, name_and_kernel};

const INTERVAL: Duration = Duration::from_secs(1);
/// A worker that has not answered for this long is not counted on.
const ABSENCE: Duration = Duration::from_secs(3);
/// Between calls while an answer is awaited.
const FAST_POLL: Duration = Duration::from_millis(10);

#[derive(Clone)]
pub struct WorkerRegistry {
    state: Arc<Mutex<State>>,
    urgent: Arc<Notify>,
    started: Instant,
}

#[derive(Default)]
struct State {
    heartbeat: Heartbeat,
    /// The time spent calling. Unlike a clock, it stands still while this process is suspended.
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
        self.presence.offers.iter().find(|(known, _)| known == requirement).map(|(_, offer)| offer)
    }

    fn serves(&self, lane: &Lane) -> bool {
        lane.0.iter().all(|requirement| self.offer(requirement).is_some_and(Result::is_ok))
    }

    fn refusal(&self, lane: &Lane) -> Option<String> {
        lane.0
            .iter()
            .find_map(|requirement| Some(format!("{}: {}", self.host, self.offer(requirement)?.as_ref().err()?)))
    }
}

impl State {
    fn heard_within(&self, time: Duration) -> impl Iterator<Item = &KnownWorker> + Clone {
        self.workers.values().filter(move |worker| self.now - worker.heard <= time)
    }
}

impl WorkerRegistry {
    pub fn new(run: &str) -> Self {
        let state = State { heartbeat: Heartbeat { run: run.into(), ..Heartbeat::default() }, ..State::default() };
        Self { state: Arc::new(Mutex::new(state)), urgent: Arc::default(), started: Instant::now() }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("no thread panics")
    }

    fn payload(&self) -> Vec<u8> {
        json(&Envelope { version: VERSION.into(), host: name_and_kernel().0, body: Some(&self.state().heartbeat) })
    }

    pub async fn send_heartbeats(self, link: Link) -> Result<(), Error> {
        let inbox = link.client.new_inbox();
        let mut answers = link.client.subscribe(inbox.clone()).await?;
        let mut ticks = tokio::time::interval(INTERVAL);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            tokio::select! {
                Some(answer) = answers.next() => {
                    Envelope::open(&answer.payload).into_iter().for_each(|answer| self.note(answer));
                    continue;
                }
                _ = ticks.tick() => self.state().now += INTERVAL,
                () = self.urgent.notified() => {}
            }
            if link.is_connected() {
                link.client.publish_with_reply(HEARTBEAT, inbox.clone(), self.payload().into()).await?;
            }
        }
    }

    fn note(&self, Envelope { version, host, body }: Envelope<Presence>) {
        let mut state = self.state();
        let heard = state.now;
        match body {
            Some(presence) => drop(state.workers.insert(presence.worker, KnownWorker { host, presence, heard })),
            None => drop(state.other_versions.insert((host, version))),
        }
    }

    pub fn await_workers(&self, cancel: &Cancel) -> Result<(), String> {
        while self.state().workers.is_empty() {
            if cancel.is_set() || self.started.elapsed() > ABSENCE {
                let hint = "start one with `accolade worker --queue URL`";
                return Err(self.state().other_versions.first().map_or(hint.into(), describe_other_version));
            }
            self.urgent.notify_one();
            thread::sleep(FAST_POLL);
        }
        Ok(())
    }

    /// Adds to `lane` the first of `needs` that some worker meets along with the rest, and gives its index.
    pub fn extend(&self, lane: &mut Lane, requirements: &[Requirement], cancel: &Cancel) -> Result<usize, BuildError> {
        self.state().heartbeat.requirements.extend(requirements.iter().cloned());
        let mut reason = String::new();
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
                thread::sleep(if self.started.elapsed() < INTERVAL { FAST_POLL } else { TICK });
            };
        }
        Err(BuildError::Unavailable(reason))
    }

    /// Nothing while a worker may yet say yes. One that was here lately counts, as it may be restarting.
    fn capability(&self, lane: &Lane) -> Option<Result<(), String>> {
        let state = self.state();
        if state.heard_within(GIVE_UP_AFTER).any(|worker| worker.serves(lane)) {
            return Some(Ok(()));
        }
        let refusals: Option<Vec<_>> = state.heard_within(ABSENCE).map(|worker| worker.refusal(lane)).collect();
        let is_settled = |refusals: &Vec<_>| !refusals.is_empty() || state.heard_within(GIVE_UP_AFTER).next().is_none();
        let why = refusals.filter(|refusals| self.started.elapsed() > INTERVAL && is_settled(refusals))?.pop();
        Some(Err(why.map_or("no worker is left".into(), |why| format!("no worker has {lane} ({why})"))))
    }

    /// How long ago a worker for the lane last answered.
    pub fn silence(&self, lane: &Lane) -> Duration {
        let state = self.state();
        let serving = state.workers.values().filter(|worker| worker.serves(lane));
        serving.map(|worker| state.now - worker.heard).min().unwrap_or(Duration::MAX)
    }

    pub fn slots(&self) -> usize {
        self.state().heard_within(ABSENCE).map(|worker| worker.presence.slots).sum()
    }

    /// Gives the number of a new task.
    pub fn issue(&self, lane: &Lane) -> u64 {
        let heartbeat = &mut self.state().heartbeat;
        if heartbeat.lanes.insert(lane.clone()) {
            self.urgent.notify_one();
        }
        heartbeat.open.insert(heartbeat.issued);
        heartbeat.issued += 1;
        heartbeat.issued - 1
    }

    /// A worker that still has the task drops it at the next call, which is at once if it is `withdrawn`.
    pub fn close(&self, task: u64, withdrawn: bool) {
        self.state().heartbeat.open.remove(&task);
        if withdrawn {
            self.urgent.notify_one();
        }
    }

    pub async fn dismiss(&self, link: &Link) -> Result<(), Error> {
        let run = self.state().heartbeat.run.clone();
        self.state().heartbeat = Heartbeat { run, issued: u64::MAX, ..Heartbeat::default() };
        Ok(link.client.publish(HEARTBEAT, self.payload().into()).await?)
    }

    /// Differences between workers, and from this host, that may bear on a verdict.
    pub fn host_warnings(&self, memory_limit: u64) -> Vec<String> {
        let state = self.state();
        let mut found: Vec<_> = state
            .other_versions
            .iter()
            .map(|other| format!("ignoring a worker: {}", describe_other_version(other)))
            .collect();
        for KnownWorker { host, presence, .. } in state.workers.values() {
            if presence.largest_stack < memory_limit {
                let stack = show_size(presence.largest_stack);
                found.push(format!("the worker on {host} caps the stack at {stack}, so deep recursion may crash"));
            }
        }
        for requirement in state.heartbeat.lanes.iter().flat_map(|lane| &lane.0) {
            let toolchains =
                state.workers.values().filter_map(|worker| worker.offer(requirement)?.as_ref().ok()?.as_deref());
            let toolchains = Vec::from_iter(toolchains.collect::<BTreeSet<_>>());
            if toolchains.len() > 1 {
                found.push(format!("the workers have different toolchains: {}", toolchains.join("; ")));
            }
        }
        found
    }
}

fn describe_other_version((host, version): &(String, String)) -> String {
    format!("the one on {host} is accolade {version}, and this is {VERSION}; install the same version on both")
}
