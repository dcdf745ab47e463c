//! Puts a recipe's header and footer around an input.

use std::io::{self, Read};
use std::path::PathBuf;

use super::{MakeError, Maker};
use crate::cache::Key;
use crate::launch::open;
use crate::model::Recipe;

impl Maker<'_> {
    /// The whole input, of which `body` is the part that the recipe's origin gives.
    pub(super) fn framed(&self, recipe: &Recipe, body: PathBuf) -> Result<PathBuf, MakeError> {
        if recipe.header.is_none() && recipe.footer.is_none() {
            return Ok(body);
        }

        let parts = || recipe.header.iter().chain([&body]).chain(&recipe.footer);
        let mut key = Key::new();
        key.add("joined");
        for part in parts() {
            key.add(self.digest_of(part)?);
        }
        if let Some(known) = self.known_file(&key) {
            return Ok(known);
        }

        let mut content: Box<dyn Read> = Box::new(io::empty());
        for part in parts() {
            content = Box::new(content.chain(open(part)?));
        }
        let digest = self.store(&mut content)?;
        self.cache().store_result(&key, digest.as_bytes());
        self.path_of(&digest)
    }

    /// What the header and the footer add to the hashes of an input's provenance. It is empty if
    /// there are none.
    pub(super) fn frame_digest(&self, recipe: &Recipe) -> String {
        if recipe.header.is_none() && recipe.footer.is_none() {
            return String::new();
        }

        let digest = |part: &Option<PathBuf>| self.digest_of(part.as_ref()?).ok();
        let digests = [digest(&recipe.header), digest(&recipe.footer)];
        Key::timeless().add_value(&digests).name()
    }
}
