//! Lets only one transfer of each file run at a time.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use tokio::sync::OwnedMutexGuard;

/// A lock for each file, by its digest.
#[derive(Default)]
pub struct FileLocks(Mutex<HashMap<String, Arc<tokio::sync::Mutex<()>>>>);

impl FileLocks {
    /// Waits for the file's lock, which is held until the result is dropped.
    pub fn lock(&self, digest: &str) -> impl Future<Output = OwnedMutexGuard<()>> + use<> {
        let mut locks = self.0.lock().expect("no thread panics");
        let lock = locks.entry(digest.into()).or_default();
        lock.clone().lock_owned()
    }
}
