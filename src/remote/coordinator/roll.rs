//! The roll call: tells workers what the run wants, and learns who is there and what they have.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread;
use std::time::{Duration, Instant};

use futures_util::StreamExt;
use tokio::sync::Notify;
use tokio::time::MissedTickBehavior;

use super::{PATIENCE, TICK};
use crate::judge::{BuildError, Need};
use crate::model::show_size;
use crate::remote::VERSION;
use crate::remote::link::{Error, Link, ROLL_CALL, json};
use crate::remote::message::{Call, Envelope, Lane, Offer, Presence};
use crate::sandbox::{Cancel, name_and_kernel};

const INTERVAL: Duration = Duration::from_secs(1);
/// A worker that has not answered for this long is not counted on.
const ABSENCE: Duration = Duration::from_secs(3);
/// Between calls while an answer is awaited.
const HASTE: Duration = Duration::from_millis(10);

#[derive(Clone)]
pub struct Roll {
    state: Arc<Mutex<State>>,
    urgent: Arc<Notify>,
    started: Instant,
}

#[derive(Default)]
struct State {
    call: Call,
    /// The time spent calling. Unlike a clock, it stands still while this process is suspended.
    now: Duration,
    workers: BTreeMap<u64, Member>,
    /// Workers of other versions: host and version.
    strangers: BTreeSet<(String, String)>,
}

struct Member {
    host: String,
    presence: Presence,
    heard: Duration,
}

impl Member {
    fn offer(&self, need: &Need) -> Option<&Offer> {
        self.presence.offers.iter().find(|(known, _)| known == need).map(|(_, offer)| offer)
    }

    fn serves(&self, lane: &Lane) -> bool {
        lane.0.iter().all(|need| self.offer(need).is_some_and(Result::is_ok))
    }

    fn refusal(&self, lane: &Lane) -> Option<String> {
        lane.0.iter().find_map(|need| Some(format!("{}: {}", self.host, self.offer(need)?.as_ref().err()?)))
    }
}

impl State {
    fn heard_within(&self, time: Duration) -> impl Iterator<Item = &Member> + Clone {
        self.workers.values().filter(move |member| self.now - member.heard <= time)
    }
}

impl Roll {
    pub fn new(run: &str) -> Self {
        let state = State { call: Call { run: run.into(), ..Call::default() }, ..State::default() };
        Self { state: Arc::new(Mutex::new(state)), urgent: Arc::default(), started: Instant::now() }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("no thread panics")
    }

    fn payload(&self) -> Vec<u8> {
        json(&Envelope { version: VERSION.into(), host: name_and_kernel().0, body: Some(&self.state().call) })
    }

    pub async fn keep_calling(self, link: Link) -> Result<(), Error> {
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
                link.client.publish_with_reply(ROLL_CALL, inbox.clone(), self.payload().into()).await?;
            }
        }
    }

    fn note(&self, Envelope { version, host, body }: Envelope<Presence>) {
        let mut state = self.state();
        let heard = state.now;
        match body {
            Some(presence) => drop(state.workers.insert(presence.worker, Member { host, presence, heard })),
            None => drop(state.strangers.insert((host, version))),
        }
    }

    pub fn await_workers(&self, cancel: &Cancel) -> Result<(), String> {
        while self.state().workers.is_empty() {
            if cancel.is_set() || self.started.elapsed() > ABSENCE {
                let hint = "start one with `accolade worker --queue URL`";
                return Err(self.state().strangers.first().map_or(hint.into(), stranger));
            }
            self.urgent.notify_one();
            thread::sleep(HASTE);
        }
        Ok(())
    }

    /// Adds to `lane` the first of `needs` that some worker meets along with the rest, and gives its index.
    pub fn extend(&self, lane: &mut Lane, needs: &[Need], cancel: &Cancel) -> Result<usize, BuildError> {
        self.state().call.needs.extend(needs.iter().cloned());
        let mut reason = String::new();
        for (index, need) in needs.iter().enumerate() {
            let wider = Lane(lane.0.iter().chain([need]).cloned().collect());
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
                thread::sleep(if self.started.elapsed() < INTERVAL { HASTE } else { TICK });
            };
        }
        Err(BuildError::Unavailable(reason))
    }

    /// Nothing while a worker may yet say yes. One that was here lately counts, as it may be restarting.
    fn capability(&self, lane: &Lane) -> Option<Result<(), String>> {
        let state = self.state();
        if state.heard_within(PATIENCE).any(|member| member.serves(lane)) {
            return Some(Ok(()));
        }
        let refusals: Option<Vec<_>> = state.heard_within(ABSENCE).map(|member| member.refusal(lane)).collect();
        let is_settled = |refusals: &Vec<_>| !refusals.is_empty() || state.heard_within(PATIENCE).next().is_none();
        let why = refusals.filter(|refusals| self.started.elapsed() > INTERVAL && is_settled(refusals))?.pop();
        Some(Err(why.map_or("no worker is left".into(), |why| format!("no worker has {lane} ({why})"))))
    }

    /// How long ago a worker for the lane last answered.
    pub fn silence(&self, lane: &Lane) -> Duration {
        let state = self.state();
        let serving = state.workers.values().filter(|member| member.serves(lane));
        serving.map(|member| state.now - member.heard).min().unwrap_or(Duration::MAX)
    }

    pub fn slots(&self) -> usize {
        self.state().heard_within(ABSENCE).map(|member| member.presence.slots).sum()
    }

    /// Gives the number of a new task.
    pub fn issue(&self, lane: &Lane) -> u64 {
        let call = &mut self.state().call;
        if call.lanes.insert(lane.clone()) {
            self.urgent.notify_one();
        }
        call.open.insert(call.issued);
        call.issued += 1;
        call.issued - 1
    }

    /// A worker that still has the task drops it at the next call, which is at once if it is `withdrawn`.
    pub fn close(&self, task: u64, withdrawn: bool) {
        self.state().call.open.remove(&task);
        if withdrawn {
            self.urgent.notify_one();
        }
    }

    pub async fn dismiss(&self, link: &Link) -> Result<(), Error> {
        let run = self.state().call.run.clone();
        self.state().call = Call { run, issued: u64::MAX, ..Call::default() };
        Ok(link.client.publish(ROLL_CALL, self.payload().into()).await?)
    }

    /// Differences between workers, and from this host, that may bear on a verdict.
    pub fn misgivings(&self, memory_limit: u64) -> Vec<String> {
        let state = self.state();
        let mut found: Vec<_> =
            state.strangers.iter().map(|other| format!("ignoring a worker: {}", stranger(other))).collect();
        for Member { host, presence, .. } in state.workers.values() {
            if presence.largest_stack < memory_limit {
                let stack = show_size(presence.largest_stack);
                found.push(format!("the worker on {host} caps the stack at {stack}, so deep recursion may crash"));
            }
        }
        for need in state.call.lanes.iter().flat_map(|lane| &lane.0) {
            let toolchains = state.workers.values().filter_map(|member| member.offer(need)?.as_ref().ok()?.as_deref());
            let toolchains = Vec::from_iter(toolchains.collect::<BTreeSet<_>>());
            if toolchains.len() > 1 {
                found.push(format!("the workers have different toolchains: {}", toolchains.join("; ")));
            }
        }
        found
    }
}

fn stranger((host, version): &(String, String)) -> String {
    format!("the one on {host} is accolade {version}, and this is {VERSION}; install the same version on both")
}
