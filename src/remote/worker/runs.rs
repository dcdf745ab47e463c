//! What the coordinators' heartbeats have said, and this worker's answer to them.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use futures_util::StreamExt;
use tokio::sync::Notify;

use crate::model::Diagnostic;
use crate::remote::VERSION;
use crate::remote::link::{Error, HEARTBEAT, Link, json};
use crate::remote::message::{Envelope, Heartbeat, Lane, Presence, Task};
use crate::remote::requirement::{Offer, Requirement};
use crate::sandbox::largest_stack;

/// The silence after which a coordinator may have been killed.
const SILENCE: Duration = Duration::from_secs(15);
/// The silence after which a run is forgotten.
const FORGET_AFTER: Duration = Duration::from_secs(3600);

#[derive(Clone, Copy, PartialEq)]
pub enum TaskState {
    Wanted,
    Withdrawn,
    /// Its coordinator is silent.
    Orphaned,
}

#[derive(Clone, Default)]
pub struct Runs {
    state: Arc<Mutex<State>>,
    heard: Arc<Notify>,
}

#[derive(Default)]
struct State {
    heartbeats: HashMap<String, (Heartbeat, Instant)>,
    /// This worker's answer to each requirement, or `None` while that is being examined.
    offers: BTreeMap<Requirement, Option<Offer>>,
}

impl State {
    fn living(&self) -> impl Iterator<Item = &Heartbeat> {
        self.heartbeats
            .values()
            .filter(|(_, heard)| heard.elapsed() < SILENCE)
            .map(|(heartbeat, _)| heartbeat)
    }
}

impl Runs {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("no thread panics")
    }

    /// Starts to answer heartbeats. Returns once the server will pass them on.
    pub async fn listen(
        &self,
        link: &Link,
        slots: usize,
        warnings: Sender<Diagnostic>,
    ) -> Result<(), Error> {
        let mut heartbeats = link.client.subscribe(HEARTBEAT).await?;
        link.client.flush().await?;

        let runs = self.clone();
        let client = link.client.clone();
        let worker = fastrand::u64(..);
        let mut other_versions = BTreeSet::new();
        tokio::spawn(async move {
            while let Some(message) = heartbeats.next().await {
                let Some(Envelope {
                    version,
                    host,
                    body,
                }) = Envelope::open(&message.payload)
                else {
                    continue;
                };
                if body.is_none() && other_versions.insert((host.clone(), version.clone())) {
                    let why = format!(
                        "refusing a run from {host}: it is accolade {version}, \
                         and this is {VERSION}"
                    );
                    let _ = warnings.send(Diagnostic::general(why));
                }

                let body = body.map(|heartbeat| Presence {
                    worker,
                    slots,
                    largest_stack: largest_stack(),
                    offers: runs.note(heartbeat),
                });
                if let Some(inbox) = message.reply {
                    let answer = Envelope::new(body);
                    let _ = client.publish(inbox, json(&answer).into()).await;
                }
            }
        });
        Ok(())
    }

    fn note(&self, heartbeat: Heartbeat) -> Vec<(Requirement, Offer)> {
        let mut state = self.state();
        let offer = |requirement: &Requirement| {
            Some((requirement.clone(), state.offers.get(requirement)?.clone()?))
        };
        let offers = heartbeat.requirements.iter().filter_map(offer).collect();

        state
            .heartbeats
            .retain(|_, (_, heard)| heard.elapsed() < FORGET_AFTER);
        state
            .heartbeats
            .insert(heartbeat.run.clone(), (heartbeat, Instant::now()));
        self.heard.notify_one();
        offers
    }

    /// Waits until a heartbeat has come.
    pub async fn heard(&self) {
        self.heard.notified().await;
    }

    /// The requirements that have no answer yet. Each is returned only once.
    pub fn take_unexamined(&self) -> BTreeSet<Requirement> {
        let mut state = self.state();
        let asked = state.living().flat_map(|heartbeat| &heartbeat.requirements);
        let new: BTreeSet<_> = asked
            .filter(|requirement| !state.offers.contains_key(requirement))
            .cloned()
            .collect();
        state
            .offers
            .extend(new.iter().map(|requirement| (requirement.clone(), None)));
        new
    }

    pub fn examined(&self, offer: Offer, requirement: Requirement) {
        self.state().offers.insert(requirement, Some(offer));
    }

    /// The lanes of living runs whose requirements this worker meets.
    pub fn lanes(&self) -> Vec<Lane> {
        let state = self.state();
        let is_met = |requirement| matches!(state.offers.get(requirement), Some(Some(Ok(_))));
        let served = state
            .living()
            .flat_map(|heartbeat| &heartbeat.lanes)
            .filter(|lane| lane.0.iter().all(is_met));
        served
            .collect::<BTreeSet<_>>()
            .into_iter()
            .cloned()
            .collect()
    }

    pub fn is_idle(&self) -> bool {
        self.state()
            .living()
            .all(|heartbeat| heartbeat.lanes.is_empty())
    }

    pub fn task_state(&self, task: &Task) -> TaskState {
        let mut state = self.state();
        // A task may come before its run's first heartbeat.
        let (heartbeat, heard) = state
            .heartbeats
            .entry(task.run.clone())
            .or_insert_with(|| (Heartbeat::default(), Instant::now()));
        if task.number < heartbeat.issued && !heartbeat.open.contains(&task.number) {
            TaskState::Withdrawn
        } else if heard.elapsed() > SILENCE {
            TaskState::Orphaned
        } else {
            TaskState::Wanted
        }
    }
}
