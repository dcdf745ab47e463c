//! Gets files from the object store into the cache, unless they are there.

use std::io::Write;
use std::path::PathBuf;

use async_nats::jetstream::object_store::ObjectStore;
use tokio::io::AsyncReadExt;
use tokio::sync::OnceCell;
use tokio::time::timeout;

use super::CacheSession;
use crate::cache::{Bundle, Key, stays_inside};
use crate::model::Test;
use crate::remote::file_locks::FileLocks;
use crate::remote::link::{Error, RETRY_PAUSE};
use crate::sandbox::Cancel;

const BUFFER_BYTES: usize = 128 << 10;

#[derive(Default)]
pub struct Downloads {
    store: OnceCell<ObjectStore>,
    /// Slots that want the same file wait for one download.
    locks: FileLocks,
}

pub enum FetchError {
    /// The task was stopped, or the cache cannot be written.
    Abandoned,
    /// The coordinator may be able to send it again.
    Missing {
        digest: String,
        why: String,
    },
    Unusable(String),
}

enum Failure {
    Network(Error),
    Damaged,
    Cache,
}

/// Whether all that a test has written into a working folder stays there.
fn names_stay_inside(test: &Test) -> bool {
    let mut names = Vec::from_iter(&test.original_input_name);
    if let Some(command) = &test.command {
        names.extend(&command.program_names);
        names.extend(&command.input_names);
        names.extend(command.files.keys());
        if !command.folder.is_empty() {
            names.push(&command.folder);
        }
    }
    names.iter().all(|name| stays_inside(name.as_ref()))
}

impl CacheSession<'_> {
    /// Replaces a test's digests with paths on this host.
    pub(super) async fn fetch_test(
        &self,
        mut test: Test,
        cancel: &Cancel,
    ) -> Result<Test, FetchError> {
        if !names_stay_inside(&test) {
            let why = "one of the test's files is outside the working folder";
            return Err(FetchError::Unusable(why.into()));
        }

        for path in test.paths_mut() {
            *path = self.fetch(&path.to_string_lossy(), cancel).await?;
        }

        for folder in &mut test.files {
            let digest = folder.to_string_lossy().into_owned();
            let file = self.fetch(&digest, cancel).await?;
            let key = Key::new().add(digest).clone();
            let unpack = || {
                let bundle: Bundle = postcard::from_bytes(&std::fs::read(file)?)?;
                Ok::<_, Box<dyn std::error::Error>>(bundle.unpack(self.builder.cache, &key)?)
            };
            let unpacked = self.builder.cache.build(&key).map_or_else(unpack, Ok);
            *folder = unpacked.map_err(|why| FetchError::Unusable(why.to_string()))?;
        }
        Ok(test)
    }

    pub(super) async fn fetch(&self, digest: &str, cancel: &Cancel) -> Result<PathBuf, FetchError> {
        let _lock = self.inbox.locks.lock(digest).await;

        let link = &self.worker.link;
        while !cancel.is_set() {
            if let Some(path) = self.builder.cache.received(digest) {
                return Ok(path);
            }

            let connections = link.connections();
            let why = match self.download(digest, cancel).await {
                Ok(path) => return Ok(path),
                Err(Failure::Network(error)) => error.to_string(),
                Err(Failure::Damaged) => {
                    "it does not match its hash; was it changed during the run?".into()
                }
                Err(Failure::Cache) => break,
            };

            // A try that failed because the server was away does not show that the file is missing.
            if link.is_connected() && link.connections() == connections && !cancel.is_set() {
                return Err(FetchError::Missing {
                    digest: digest.into(),
                    why,
                });
            }
            tokio::time::sleep(RETRY_PAUSE).await;
        }
        Err(FetchError::Abandoned)
    }

    async fn download(&self, digest: &str, cancel: &Cancel) -> Result<PathBuf, Failure> {
        let link = &self.worker.link;
        if !link.is_connected() {
            return Err(Failure::Network("not connected".into()));
        }

        let store = self
            .inbox
            .store
            .get_or_try_init(|| link.files())
            .await
            .map_err(Failure::Network)?;
        let mut object = store
            .get(digest)
            .await
            .map_err(|error| Failure::Network(error.into()))?;

        let cache = self.builder.cache;
        let mut draft = cache.draft_file().or(Err(Failure::Cache))?;
        let mut buffer = vec![0; object.info.size.clamp(1, BUFFER_BYTES)];
        while !cancel.is_set() {
            let count = timeout(link.timeouts.lease, object.read(&mut buffer))
                .await
                .unwrap_or_else(|late| Err(late.into()))
                .map_err(|error| Failure::Network(error.into()))?;
            if count == 0 {
                let received = cache.receive(digest, draft).or(Err(Failure::Cache))?;
                return received.ok_or(Failure::Damaged);
            }

            draft
                .write_all(&buffer[..count])
                .map_err(|error| cache.unwritable(error))
                .or(Err(Failure::Cache))?;
        }
        Err(Failure::Network("interrupted".into()))
    }
}
