//! What the coordinator and the workers tell each other, as JSON.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::{Deserialize, Serialize};

use super::VERSION;
use crate::cache::Key;
use crate::judge::{BuildError, Outcome, Requirement};
use crate::model::{Isolation, Judging, Limits, Test};

/// Wraps a roll call or its answer. Every version reads this much, and the body only of its own.
#[derive(Serialize, Deserialize)]
pub struct Envelope<T> {
    pub version: String,
    pub host: String,
    pub body: Option<T>,
}

impl<T: serde::de::DeserializeOwned> Envelope<T> {
    /// There is no body if it is of another version.
    pub fn open(payload: &[u8]) -> Option<Self> {
        let Envelope { version, host, body } = serde_json::from_slice::<Envelope<serde_json::Value>>(payload).ok()?;
        let body = body.filter(|_| version == VERSION).and_then(|body| serde_json::from_value(body).ok());
        Some(Self { version, host, body })
    }
}

/// All that a worker needs for a task.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Lane(pub BTreeSet<Requirement>);

impl Lane {
    pub fn name(&self) -> String {
        Key::new().add(VERSION).add_value(&self.0).name()
    }
}

impl fmt::Display for Lane {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0.iter().map(Requirement::to_string).collect::<Vec<_>>().join(" and "))
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Heartbeat {
    pub run: String,
    /// Workers say which of these they can meet.
    pub requirements: BTreeSet<Requirement>,
    pub lanes: BTreeSet<Lane>,
    /// Tasks are numbered from 0. One below this that is not open has been withdrawn.
    pub issued: u64,
    pub open: BTreeSet<u64>,
}

/// A toolchain, or why the need cannot be met.
pub type Offer = Result<Option<String>, String>;

#[derive(Clone, Serialize, Deserialize)]
pub struct Presence {
    /// A host may have several.
    pub worker: u64,
    pub slots: usize,
    pub largest_stack: u64,
    /// A need that is still being examined is left out.
    pub offers: Vec<(Requirement, Offer)>,
}

/// One solution on some of a problem's tests. Files and programs go by their digests.
#[derive(Clone, Serialize, Deserialize)]
pub struct Task {
    pub run: String,
    pub number: u64,
    /// For the worker's log.
    pub label: String,
    pub limits: Limits,
    /// Its programs are mere file names.
    pub judging: Judging,
    /// The built-in solver that can explain a wrong answer.
    pub explainer: Option<String>,
    pub solution: String,
    pub checker: Option<String>,
    pub interactor: Option<String>,
    /// Each with its index, and digests for paths. An error says why it cannot be run.
    pub tests: Vec<(usize, Result<Test, String>)>,
    /// A failure may spare later tests, which the coordinator works out.
    pub ends_at_failure: bool,
    pub confirmed_timeouts: usize,
    /// Nothing else may run on the worker meanwhile.
    pub alone: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Report<N = Update> {
    pub task: u64,
    pub host: String,
    pub isolation: Isolation,
    pub update: N,
}

#[derive(Serialize, Deserialize)]
pub enum Update {
    /// With the solution's toolchain.
    Built(Result<Option<String>, BuildError>),
    Tested(usize, Box<Outcome>),
    /// Its tests that have no result yet are the coordinator's again.
    Ended {
        /// The digests of files that did not come, each with the reason.
        missing: BTreeMap<String, String>,
    },
    /// Those tests cannot be judged, for this reason.
    Failed(String),
}
