//! A folder that a user lets accolade write in, and that may hold other files too.
//!
//! A ledger in the folder has a line for each file that accolade wrote: its hash, and its name.
//! Only a file that still has such a hash is ever replaced or removed. The line is written before
//! the file, so a run that is killed leaves nothing that the next one would not know.

use std::collections::{BTreeMap, HashSet};
use std::fs::{self, File};
use std::io::ErrorKind::{NotADirectory, NotFound};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use crate::atomic::AtomicFile;
use crate::model::Diagnostic;

pub struct OutputFolder {
    pub path: PathBuf,
    ledger: PathBuf,
    /// The latest hash of each file in the ledger, by its name.
    files: BTreeMap<PathBuf, String>,
    /// All hashes in the ledger. A run may have been killed between a line and its file.
    hashes: HashSet<String>,
}

/// A writer that hashes what passes through it.
struct Hashing<'a> {
    out: &'a mut dyn Write,
    hasher: blake3::Hasher,
}

impl OutputFolder {
    /// Reads the folder's ledger, which has this name. Neither need exist yet.
    pub fn open(path: &Path, ledger: &str) -> Result<Self, Diagnostic> {
        let ledger = path.join(ledger);
        let text = match fs::read_to_string(&ledger) {
            Ok(text) => text,
            Err(error) if matches!(error.kind(), NotFound | NotADirectory) => String::new(),
            Err(error) => return Err(Diagnostic::new(&ledger, format!("cannot be read: {error}"))),
        };

        let mut folder = Self {
            path: path.into(),
            ledger,
            files: BTreeMap::new(),
            hashes: HashSet::new(),
        };
        for (hash, name) in text
            .lines()
            .flat_map(serde_json::from_str::<(String, PathBuf)>)
        {
            if name
                .components()
                .all(|part| matches!(part, Component::Normal(_)))
            {
                folder.hashes.insert(hash.clone());
                folder.files.insert(name, hash);
            }
        }
        Ok(folder)
    }

    /// Fails if a file of this name is there that accolade did not write, or that was changed
    /// since.
    pub fn check_free(&self, name: &Path) -> Result<(), Diagnostic> {
        let path = self.path.join(name);
        if path.symlink_metadata().is_err() || self.is_ours(name) {
            return Ok(());
        }
        let message =
            "is in the way: accolade has no record of writing it, or it was changed since";
        Err(Diagnostic::new(&path, message).with_help("move it away, or name another folder"))
    }

    fn is_ours(&self, name: &Path) -> bool {
        let path = self.path.join(name);
        let is_file = path.symlink_metadata().is_ok_and(|found| found.is_file());
        is_file && hash_of(&path).is_ok_and(|hash| self.hashes.contains(&hash))
    }

    /// The names of the files that accolade has written.
    pub fn names(&self) -> Vec<PathBuf> {
        self.files.keys().cloned().collect()
    }

    pub fn write(
        &mut self,
        name: &Path,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Diagnostic> {
        self.check_free(name)?;

        let path = self.path.join(name);
        let written = AtomicFile::create(&path).and_then(|file| {
            file.write(true, |out| {
                let mut hashing = Hashing {
                    out,
                    hasher: blake3::Hasher::new(),
                };
                fill(&mut hashing)?;
                self.record(name, hashing.hasher.finalize().to_string())
            })
        });
        written.map_err(|error| unwritable(&path, error))
    }

    fn record(&mut self, name: &Path, hash: String) -> io::Result<()> {
        let mut ledger = File::options()
            .append(true)
            .create(true)
            .open(&self.ledger)?;
        ledger.write_all(line(&hash, name)?.as_bytes())?;

        self.hashes.insert(hash.clone());
        self.files.insert(name.into(), hash);
        Ok(())
    }

    /// Removes a file if accolade wrote it. Any other stays.
    pub fn remove(&mut self, name: &Path) -> Result<(), Diagnostic> {
        if self.files.remove(name).is_some() && self.is_ours(name) {
            let path = self.path.join(name);
            fs::remove_file(&path).map_err(|error| unwritable(&path, error))?;
        }
        Ok(())
    }

    /// Drops the ledger's outdated lines.
    pub fn close(self) -> Result<(), Diagnostic> {
        if !self.ledger.exists() {
            return Ok(());
        }

        let fill = |out: &mut dyn Write| {
            self.files
                .iter()
                .try_for_each(|(name, hash)| out.write_all(line(hash, name)?.as_bytes()))
        };
        let written = AtomicFile::create(&self.ledger).and_then(|file| file.write(true, fill));
        written.map_err(|error| unwritable(&self.ledger, error))
    }
}

fn hash_of(path: &Path) -> io::Result<String> {
    let mut hasher = blake3::Hasher::new();
    hasher.update_reader(File::open(path)?)?;
    Ok(hasher.finalize().to_string())
}

fn line(hash: &str, name: &Path) -> io::Result<String> {
    Ok(serde_json::to_string(&(hash, name))? + "\n")
}

fn unwritable(path: &Path, error: io::Error) -> Diagnostic {
    Diagnostic::new(path, format!("cannot be written: {}", error.kind()))
}

impl Write for Hashing<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let count = self.out.write(bytes)?;
        self.hasher.update(&bytes[..count]);
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn write(folder: &mut OutputFolder, name: &str, text: &str) -> Result<(), Diagnostic> {
        folder.write(Path::new(name), |out| out.write_all(text.as_bytes()))
    }

    #[test]
    fn only_what_was_written_and_is_unchanged_is_replaced_or_removed() {
        let place = tempfile::tempdir().unwrap();
        let read = |name: &str| fs::read_to_string(place.path().join(name)).ok();
        let mut folder = OutputFolder::open(place.path(), "ledger").unwrap();
        for name in ["replaced", "removed", "edited"] {
            write(&mut folder, name, "first").unwrap();
        }
        // It is not closed, as in a run that is killed.
        fs::write(place.path().join("edited"), "notes").unwrap();
        fs::write(place.path().join("copied"), "first").unwrap();
        fs::write(place.path().join("foreign"), "mine").unwrap();

        let mut folder = OutputFolder::open(place.path(), "ledger").unwrap();
        let are_written = ["replaced", "edited", "foreign"]
            .map(|name| write(&mut folder, name, "second").is_ok());
        for name in ["removed", "edited", "copied", "foreign"] {
            folder.remove(Path::new(name)).unwrap();
        }
        folder.close().unwrap();

        assert_eq!(are_written, [true, false, false]);
        let texts = ["replaced", "removed", "edited", "copied", "foreign"]
            .map(|name| read(name).unwrap_or_default());
        assert_eq!(texts, ["second", "", "notes", "first", "mine"]);
        assert_eq!(read("ledger").unwrap().lines().count(), 1);
    }

    #[test]
    fn a_ledger_names_nothing_outside_its_folder() {
        let place = tempfile::tempdir().unwrap();
        fs::write(
            place.path().join("ledger"),
            "[\"0\",\"../a\"]\n[\"0\",\"/a\"]\nnoise\n[\"0\",\"a/b\"]\n",
        )
        .unwrap();
        assert_eq!(
            OutputFolder::open(place.path(), "ledger").unwrap().names(),
            [Path::new("a/b")]
        );
    }
}
