//! When precompiling a header is worth its cost.

use std::collections::HashSet;
use std::sync::{Arc, OnceLock};

use crate::cache::Key;

/// Precompiling costs about three builds, so a run starts it only once it knows of this many.
pub const WORTHWHILE_BUILDS: usize = 3;

/// What would use a header.
#[derive(Clone, Copy)]
pub enum Demand<'a> {
    /// The build with this key.
    Build(&'a Key),
    ManyBuilds,
}

/// What has asked for one header so far.
#[derive(Default)]
pub struct HeaderUse {
    builds: HashSet<String>,
    is_started: bool,
    making: Arc<OnceLock<()>>,
}

impl HeaderUse {
    /// Records a demand. Gives the step that makes the header, if the caller is to run it or to wait
    /// for it. A single build never waits for another thread.
    pub fn record(&mut self, demand: Demand) -> Option<Arc<OnceLock<()>>> {
        if let Demand::Build(key) = demand {
            self.builds.insert(key.name());
            if self.is_started || self.builds.len() < WORTHWHILE_BUILDS {
                return None;
            }
        }

        self.is_started = true;
        Some(Arc::clone(&self.making))
    }
}
