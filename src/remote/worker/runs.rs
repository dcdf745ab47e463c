//! What the coordinators' roll calls have said, and this worker's answer to them.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use futures_util::StreamExt;
use tokio::sync::Notify;

use super::Notice;
use crate::judge::Need;
use crate::remote::VERSION;
use crate::remote::link::{Error, Link, ROLL_CALL, json};
use crate::remote::message::{Call, Envelope, Lane, Offer, Presence, Task};
use crate::sandbox::{largest_stack, name_and_kernel};

/// A coordinator that is silent this long may have been killed.
const SILENCE: Duration = Duration::from_secs(15);
const MEMORY: Duration = Duration::from_secs(3600);

#[derive(Clone, Copy, PartialEq)]
pub enum Standing {
    Wanted,
    Withdrawn,
    /// Its coordinator is silent.
    Orphaned,
}

#[derive(Clone, Default)]
pub struct Runs {
    state: Arc<Mutex<State>>,
    called: Arc<Notify>,
}

#[derive(Default)]
struct State {
    calls: HashMap<String, (Call, Instant)>,
    /// Nothing while a need is being examined.
    offers: BTreeMap<Need, Option<Offer>>,
}

impl State {
    fn living(&self) -> impl Iterator<Item = &Call> {
        self.calls.values().filter(|(_, heard)| heard.elapsed() < SILENCE).map(|(call, _)| call)
    }
}

impl Runs {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("no thread panics")
    }

    /// Returns once the server will pass calls on.
    pub async fn listen(&self, link: &Link, slots: usize, notify: fn(Notice)) -> Result<(), Error> {
        let mut calls = link.client.subscribe(ROLL_CALL).await?;
        link.client.flush().await?;
        let (runs, client, worker) = (self.clone(), link.client.clone(), fastrand::u64(..));
        let mut strangers = BTreeSet::new();
        tokio::spawn(async move {
            while let Some(message) = calls.next().await {
                let Some(Envelope { version, host, body }) = Envelope::open(&message.payload) else { continue };
                if body.is_none() && strangers.insert((host.clone(), version.clone())) {
                    let why = format!("refusing a run from {host}: it is accolade {version}, and this is {VERSION}");
                    notify(Notice::Warning(why));
                }
                let body = body.map(|call| Presence {
                    worker,
                    slots,
                    largest_stack: largest_stack(),
                    offers: runs.note(call),
                });
                if let Some(inbox) = message.reply {
                    let answer = Envelope { version: VERSION.into(), host: name_and_kernel().0, body };
                    let _ = client.publish(inbox, json(&answer).into()).await;
                }
            }
        });
        Ok(())
    }

    fn note(&self, call: Call) -> Vec<(Need, Offer)> {
        let mut state = self.state();
        let offer = |need: &Need| Some((need.clone(), state.offers.get(need)?.clone()?));
        let offers = call.needs.iter().filter_map(offer).collect();
        state.calls.retain(|_, (_, heard)| heard.elapsed() < MEMORY);
        state.calls.insert(call.run.clone(), (call, Instant::now()));
        self.called.notify_one();
        offers
    }

    pub async fn called(&self) {
        self.called.notified().await;
    }

    /// Each need is given once.
    pub fn take_unexamined(&self) -> BTreeSet<Need> {
        let mut state = self.state();
        let asked = state.living().flat_map(|call| &call.needs);
        let new: BTreeSet<_> = asked.filter(|need| !state.offers.contains_key(need)).cloned().collect();
        state.offers.extend(new.iter().map(|need| (need.clone(), None)));
        new
    }

    pub fn examined(&self, offer: Offer, need: Need) {
        self.state().offers.insert(need, Some(offer));
    }

    /// Those of living runs whose needs this worker meets.
    pub fn lanes(&self) -> Vec<Lane> {
        let state = self.state();
        let is_met = |need| matches!(state.offers.get(need), Some(Some(Ok(_))));
        let served = state.living().flat_map(|call| &call.lanes).filter(|lane| lane.0.iter().all(is_met));
        served.collect::<BTreeSet<_>>().into_iter().cloned().collect()
    }

    pub fn is_idle(&self) -> bool {
        self.state().living().all(|call| call.lanes.is_empty())
    }

    pub fn standing(&self, task: &Task) -> Standing {
        let mut state = self.state();
        // A task may come before its run's first call.
        let (call, heard) = state.calls.entry(task.run.clone()).or_insert_with(|| (Call::default(), Instant::now()));
        if task.number < call.issued && !call.open.contains(&task.number) {
            Standing::Withdrawn
        } else if heard.elapsed() > SILENCE {
            Standing::Orphaned
        } else {
            Standing::Wanted
        }
    }
}
