//! Keeps the files of tests in the cache, by their digests.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::{MakeError, Maker};
use crate::cache::Key;
use crate::sandbox::{Fault, Step};

const COPY_BUFFER_BYTES: usize = 256 << 10;

impl Maker<'_> {
    pub(super) fn text_file(&self, text: &str) -> Result<PathBuf, MakeError> {
        let digest = blake3::hash(text.as_bytes()).to_hex();
        match self.cache().received(&digest) {
            Some(path) => Ok(path),
            None => self.path_of(&self.store(&mut text.as_bytes())?),
        }
    }

    /// Keeps a stream in the cache, and gives its digest.
    pub(super) fn store(&self, content: &mut dyn Read) -> Result<String, Fault> {
        let mut draft = self.cache().draft_file().step("keep a test")?;
        let mut content = io::BufReader::with_capacity(COPY_BUFFER_BYTES, content);
        io::copy(&mut content, &mut draft).step("write a test to the cache")?;
        self.cache().keep(draft).step("keep a test")
    }

    /// The file that was kept under a key, if the cache still has it.
    pub(super) fn known_file(&self, key: &Key) -> Option<PathBuf> {
        let digest = self.cache().result(key)?;
        self.cache().received(str::from_utf8(&digest).ok()?)
    }

    pub(super) fn path_of(&self, digest: &str) -> Result<PathBuf, MakeError> {
        Ok(self
            .cache()
            .received(digest)
            .ok_or("it was removed from the cache")
            .step("read a test")?)
    }

    pub(super) fn digest_of(&self, path: &Path) -> Result<String, MakeError> {
        let digest = self.cache().file_digest(path);
        digest.map_err(|_| MakeError::Failed(format!("{} cannot be read", path.display())))
    }
}
