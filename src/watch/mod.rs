//! Notices when files are saved, by looking at their stamps. That works on every file system, and
//! does not care whether an editor writes in place or renames.

mod files;

use std::collections::BTreeMap;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::thread;
use std::time::{Duration, Instant};

pub use files::Watched;

const PAUSE: Duration = Duration::from_millis(100);
/// Looking may take at most this small a share of the time, however many files there are.
const PAUSE_PER_LOOK: u32 = 10;

/// Nothing for a file that is absent.
type Stamps = BTreeMap<PathBuf, Option<(u64, u64, i64, i64)>>;

pub struct Watcher<'a> {
    list: &'a (dyn Fn() -> Watched + Sync),
    files: Stamps,
    folders: Stamps,
}

fn stamps<'a>(paths: impl IntoIterator<Item = &'a PathBuf>) -> Stamps {
    let stamp = |path: &PathBuf| {
        path.metadata().ok().map(|found| (found.ino(), found.len(), found.ctime(), found.ctime_nsec()))
    };
    paths.into_iter().map(|path| (path.clone(), stamp(path))).collect()
}

impl<'a> Watcher<'a> {
    pub fn new(list: &'a (dyn Fn() -> Watched + Sync)) -> Self {
        let watched = list();
        Self { list, files: stamps(&watched.files), folders: stamps(&watched.folders) }
    }

    /// Says whether something changed before `must_stop` held.
    pub fn wait(&mut self, must_stop: impl Fn() -> bool) -> bool {
        while !must_stop() {
            let start = Instant::now();
            if self.has_changed() {
                return true;
            }
            thread::sleep(PAUSE.max(start.elapsed() * PAUSE_PER_LOOK).min(PAUSE * PAUSE_PER_LOOK));
        }
        false
    }

    /// Waits for the end of a save that takes several steps.
    pub fn wait_for_quiet(&mut self, must_stop: impl Fn() -> bool) {
        thread::sleep(PAUSE);
        while !must_stop() && self.has_changed() {
            thread::sleep(PAUSE);
        }
    }

    /// A folder changes with every report and swap file too, so it is only a reason to list the files anew.
    fn has_changed(&mut self) -> bool {
        let folders = stamps(self.folders.keys());
        if stamps(self.files.keys()) == self.files && folders == self.folders {
            return false;
        }
        let before = std::mem::replace(self, Self::new(self.list));
        // As they were before the listing, so that a file that came during it is noticed next time.
        self.folders.iter_mut().for_each(|(path, stamp)| *stamp = folders.get(path).copied().flatten());
        before.files != self.files
    }
}
