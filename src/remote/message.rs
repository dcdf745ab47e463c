//! What the coordinator and the workers tell each other, as JSON.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::{Deserialize, Serialize};

use super::VERSION;
use super::requirement::{Offer, Requirement};
use crate::build::BuildError;
use crate::cache::Key;
use crate::judge::Outcome;
use crate::model::{Isolation, JobSpec, Test};
use crate::sandbox::name_and_kernel;

/// Wraps a heartbeat or its answer. Every version can read the envelope, but only the sender's
/// version can read the body.
#[derive(Serialize, Deserialize)]
pub struct Envelope<T> {
    pub version: String,
    pub host: String,
    pub body: Option<T>,
}

impl<T> Envelope<T> {
    /// A message from this host and version.
    pub fn new(body: Option<T>) -> Self {
        Self {
            version: VERSION.into(),
            host: name_and_kernel().0,
            body,
        }
    }
}

impl<T: serde::de::DeserializeOwned> Envelope<T> {
    /// Reads a message. There is no body if it is of another version.
    pub fn open(payload: &[u8]) -> Option<Self> {
        let Envelope {
            version,
            host,
            body,
        } = serde_json::from_slice::<Envelope<serde_json::Value>>(payload).ok()?;
        let body = if version == VERSION {
            body.and_then(|body| serde_json::from_value(body).ok())
        } else {
            None
        };
        Some(Self {
            version,
            host,
            body,
        })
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
        let names: Vec<_> = self.0.iter().map(Requirement::to_string).collect();
        formatter.write_str(&names.join(" and "))
    }
}

/// What a coordinator tells all workers, each second.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Heartbeat {
    pub run: String,
    /// The requirements to which workers are to answer.
    pub requirements: BTreeSet<Requirement>,
    pub lanes: BTreeSet<Lane>,
    /// How many tasks there have been. They are numbered from 0, and one that is not open has been
    /// withdrawn.
    pub issued: u64,
    pub open: BTreeSet<u64>,
}

/// A worker's answer to a heartbeat.
#[derive(Clone, Serialize, Deserialize)]
pub struct Presence {
    /// The worker's random id, since a host may have several.
    pub worker: u64,
    pub slots: usize,
    pub largest_stack: u64,
    /// Its answers. A requirement that it is still examining is left out.
    pub offers: Vec<(Requirement, Offer)>,
}

/// One solution on some of a problem's tests. Files and programs are named by their digests.
#[derive(Clone, Serialize, Deserialize)]
pub struct Task {
    pub run: String,
    pub number: u64,
    /// The task's name in the worker's log.
    pub label: String,
    /// The rules for judging. The programs in it are only file names.
    pub spec: JobSpec,
    pub solution: String,
    pub checker: Option<String>,
    pub interactor: Option<String>,
    /// The tests, each with its index in the problem.
    pub tests: Vec<(usize, SentTest)>,
    /// Stop at the first failure. The coordinator works out which later tests are still needed.
    pub ends_at_failure: bool,
    pub confirmed_timeouts: usize,
    /// Nothing else may run on the worker meanwhile.
    pub alone: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum SentTest {
    /// A test with digests in the place of paths.
    Ready(Box<Test>),
    /// Why a test cannot be run.
    Unusable(String),
}

/// A worker's message about a task.
#[derive(Serialize, Deserialize)]
pub struct Report<N = Update> {
    pub task: u64,
    pub host: String,
    pub isolation: Isolation,
    pub update: N,
}

#[derive(Serialize, Deserialize)]
pub enum Update {
    /// The build is over, and has given the solution's toolchain.
    Built(Result<Option<String>, BuildError>),
    Tested(usize, Box<Outcome>),
    /// The task is over. Its tests that have no result yet go back to the coordinator.
    Ended {
        /// The digests of files that did not come, each with the reason.
        missing: BTreeMap<String, String>,
    },
    /// The tests that have no result yet cannot be judged, for this reason.
    Failed(String),
}
