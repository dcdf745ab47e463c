//! Folders of built programs, each sealed with a hash of its files.

use std::collections::BTreeMap;
use std::fs::{self, Permissions};
use std::io::{self, Read};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use walkdir::WalkDir;

use super::{BUILDS, Cache, Key, digest, touch};
use crate::model::Diagnostic;

const SEAL: &str = ".accolade-seal";

fn seal_of(folder: &Path) -> io::Result<String> {
    digest::digest_tree(WalkDir::new(folder), usize::MAX, &|path| path != folder.join(SEAL), &digest::content_digest)
}

/// The stamps that each build had when it was last found intact.
static CHECKED: Mutex<BTreeMap<PathBuf, String>> = Mutex::new(BTreeMap::new());

/// Whether a build is still as it was stored. One that is untouched since the last look is not read again.
pub fn is_intact(folder: &Path) -> bool {
    let checked = || CHECKED.lock().expect("no holder panics");
    let stamps = digest::settled_stamps(folder);
    if stamps.is_some() && checked().get(folder) == stamps.as_ref() {
        return true;
    }
    let is_intact =
        fs::read_to_string(folder.join(SEAL)).is_ok_and(|seal| seal_of(folder).is_ok_and(|actual| actual == seal));
    if let (true, Some(stamps)) = (is_intact, stamps) {
        checked().insert(folder.into(), stamps);
    }
    is_intact
}

/// Each file's name within the build, and its path.
pub fn files_of_build(folder: &Path) -> impl Iterator<Item = (PathBuf, PathBuf)> + use<> {
    let files = WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
    let files = files.filter(|entry| entry.file_type().is_file() && entry.file_name() != SEAL);
    files.map(|entry| (entry.relative_path().into(), entry.into_path()))
}

impl Cache {
    /// The folder of a stored build. A damaged build is thrown away.
    pub fn build(&self, key: &Key) -> Option<PathBuf> {
        let folder = self.root.join(BUILDS).join(key.name());
        let _no_trimming = self.hold_off_trimming();
        folder.symlink_metadata().ok()?;
        if !is_intact(&folder) {
            self.discard(&folder);
            return None;
        }
        touch(&folder);
        Some(folder)
    }

    /// Stores a build and returns its folder. That appears whole or not at all, and a sandbox's user can read and run
    /// what is in it.
    pub fn store_build(
        &self,
        key: &Key,
        files: impl Iterator<Item = Result<(PathBuf, impl Read), Diagnostic>>,
    ) -> Result<PathBuf, Diagnostic> {
        let draft = self.draft_folder().map_err(|error| self.unwritable(error))?;
        for file in files {
            let (name, content) = file?;
            self.add_to_build(draft.path(), &name, content).map_err(|error| self.unwritable(error))?;
        }
        let store = || {
            fs::write(draft.path().join(SEAL), seal_of(draft.path())?)?;
            let folder = self.root.join(BUILDS).join(key.name());
            // Another run may have stored the same build first.
            let move_into_place = || match fs::rename(draft.path(), &folder) {
                Err(_) if self.build(key).is_some() => Ok(()),
                result => result,
            };
            // If that build was damaged, it is gone now.
            if move_into_place().is_err() {
                move_into_place()?;
            }
            io::Result::Ok(folder)
        };
        store().map_err(|error| self.unwritable(error))
    }

    fn add_to_build(&self, folder: &Path, name: &Path, mut content: impl Read) -> io::Result<()> {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(&path))?;
        self.count_written(io::copy(&mut content, &mut fs::File::create(&path)?)?);
        for part in name.ancestors() {
            fs::set_permissions(folder.join(part), Permissions::from_mode(0o755))?;
        }
        Ok(())
    }
}
