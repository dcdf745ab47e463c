//! Puts files in the object store under their digests, unless they are there.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use async_nats::jetstream::object_store::ObjectStore;
use futures_util::{StreamExt, stream};

use super::{Coordinator, SendError};
use crate::cache::{Bundle, content_digest};
use crate::judge::Case;
use crate::launch::Contents;
use crate::model::{Package, Test};
use crate::remote::file_locks::FileLocks;
use crate::remote::link::{Error, LIFETIME};
use crate::remote::message::SentTest;

const TESTS_AT_ONCE: usize = 8;

/// What is known of the files in the object store, by their digests.
#[derive(Default)]
pub struct Sent {
    digests: HashMap<PathBuf, String>,
    /// When each was stored. This holds only for one connection.
    stored: HashMap<String, SystemTime>,
    /// The files that a worker could not get, whatever the server says it has.
    suspect: HashSet<String>,
    store: Option<(u64, ObjectStore)>,
    /// Storing a file again removes the copy that a worker may be reading.
    locks: FileLocks,
}

#[derive(Clone, Copy)]
enum Content<'a> {
    File(&'a Path),
    Bytes(&'a [u8]),
}

/// Whether a file need not be stored again. It must outlast every task that names it.
fn is_fresh(stored: SystemTime) -> bool {
    stored.elapsed().unwrap_or_default() < LIFETIME / 2
}

impl Sent {
    pub fn mark_missing(&mut self, digests: impl Iterator<Item = String>) {
        self.suspect.extend(digests);
        self.stored.clear();
    }
}

impl Coordinator<'_> {
    /// Stores the files of the tests with these indices.
    pub(super) async fn send_tests(
        &self,
        problem: &Package,
        tests: &[usize],
    ) -> Result<Vec<(usize, SentTest)>, SendError> {
        let send = async |&index: &usize| {
            let case = Case {
                spec: &problem.spec,
                test: &problem.tests[index],
            };
            match self.send_test(case).await {
                Ok(test) => Ok((index, SentTest::Ready(Box::new(test)))),
                Err(SendError::Fault(why)) => Ok((index, SentTest::Unusable(why))),
                Err(SendError::Cancelled) => Err(SendError::Cancelled),
            }
        };

        stream::iter(tests)
            .map(send)
            .buffered(TESTS_AT_ONCE)
            .collect::<Vec<_>>()
            .await
            .into_iter()
            .collect()
    }

    async fn send_test(&self, case: Case<'_>) -> Result<Test, SendError> {
        let mut sent = for_worker(case.test);
        if sent.answer.is_none() && !case.ignores_output() {
            case.answer()
                .map_err(|fault| SendError::Fault(fault.to_string()))?;
        }

        for path in sent.paths_mut() {
            *path = self.send_file(path).await?.into();
        }
        if case.test.lacks_input() {
            sent.input = self.send_bytes(&[]).await?.into();
        }
        if !sent.files.is_empty() {
            sent.files = vec![self.send_bytes(&bundled(&sent.files)?).await?.into()];
        }
        Ok(sent)
    }

    async fn send_file(&self, path: &Path) -> Result<String, SendError> {
        let known = self.outbox.borrow().digests.get(path).cloned();
        let digest = known.map_or_else(|| content_digest(path), Ok);
        let digest = digest.map_err(|error| {
            SendError::Fault(format!("cannot read {}: {error}", path.display()))
        })?;
        self.outbox
            .borrow_mut()
            .digests
            .insert(path.into(), digest.clone());

        self.retry_until_sent(async || self.store(&digest, Content::File(path)).await)
            .await
            .and(Ok(digest))
    }

    pub(super) async fn send_bytes(&self, bytes: &[u8]) -> Result<String, SendError> {
        let digest = blake3::hash(bytes).to_hex().to_string();
        self.retry_until_sent(async || self.store(&digest, Content::Bytes(bytes)).await)
            .await
            .and(Ok(digest))
    }

    async fn store(&self, digest: &str, content: Content<'_>) -> Result<(), Error> {
        let store = self.object_store().await?;
        let lock = self.outbox.borrow().locks.lock(digest);
        let _lock = lock.await;

        let known = self.outbox.borrow().stored.get(digest).copied();
        if known.is_some_and(is_fresh) {
            return Ok(());
        }

        let stored = match self.stored_at(&store, digest).await {
            Some(stored) if is_fresh(stored) => stored,
            _ => {
                put(&store, digest, content).await?;
                SystemTime::now()
            }
        };

        let mut sent = self.outbox.borrow_mut();
        sent.suspect.remove(digest);
        sent.stored.insert(digest.into(), stored);
        Ok(())
    }

    /// When the server got its copy of a file, if it has one that workers can read.
    async fn stored_at(&self, store: &ObjectStore, digest: &str) -> Option<SystemTime> {
        let info = store.info(digest).await.ok()?;
        if info.deleted || self.outbox.borrow().suspect.contains(digest) {
            return None;
        }
        info.modified.map(SystemTime::from)
    }

    async fn object_store(&self) -> Result<ObjectStore, Error> {
        let connections = self.link.connections();
        if let Some((since, store)) = &self.outbox.borrow().store
            && *since == connections
        {
            return Ok(store.clone());
        }

        let store = self.link.files().await?;
        let mut sent = self.outbox.borrow_mut();
        sent.stored.clear();
        Ok(sent.store.insert((connections, store)).1.clone())
    }
}

async fn put(store: &ObjectStore, digest: &str, content: Content<'_>) -> Result<(), Error> {
    tracing::debug!(digest, "sending a file");
    match content {
        Content::File(path) => {
            let mut file = tokio::fs::File::open(path).await?;
            store.put(digest, &mut file).await?
        }
        Content::Bytes(mut bytes) => store.put(digest, &mut bytes).await?,
    };
    Ok(())
}

/// A test without the paths that no worker opens. JSON cannot hold a path that is not UTF-8.
fn for_worker(test: &Test) -> Test {
    let as_text = |path: &PathBuf| path.display().to_string().into();
    Test {
        original_input_name: Some(test.input_name()),
        embedded_in: test.embedded_in.as_ref().map(as_text),
        validator_arguments: Default::default(),
        validator_files: Vec::new(),
        ..test.clone()
    }
}

fn bundled(places: &[PathBuf]) -> Result<Vec<u8>, SendError> {
    let Contents { folders, files } =
        Contents::of(places).map_err(|fault| SendError::Fault(fault.to_string()))?;
    let bundle =
        Bundle::read(files.into_iter()).map_err(|why| SendError::Fault(why.to_string()))?;
    let bundle = bundle.with_folders(folders);
    Ok(postcard::to_stdvec(&bundle).expect("a bundle is plain data"))
}

#[cfg(test)]
mod tests {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;

    use super::*;

    #[test]
    fn a_test_can_be_sent_from_a_folder_whose_name_is_not_utf8() {
        let folder = Path::new(OsStr::from_bytes(b"caf\xe9"));
        let test = Test {
            embedded_in: Some(folder.join("problem.toml")),
            validator_files: vec![folder.join("limits.py")],
            ..Test::default()
        };

        let sent = serde_json::to_value(for_worker(&test)).unwrap();
        assert_eq!(sent["embedded_in"], "caf\u{fffd}/problem.toml");
    }
}
