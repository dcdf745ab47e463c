//! The checks of a scratch folder that has no file system of its own. It is the helper's working folder.

use std::io::ErrorKind;

use walkdir::WalkDir;

use crate::model::{MIB, show_size};
use crate::sandbox::Fault;
use crate::sandbox::protocol::Setup;
use crate::sandbox::scratch::MAX_ENTRIES;

/// The deepest nesting in the scratch folder, since walking it takes an open file for each level.
const MAX_FOLDER_DEPTH: usize = 100;
/// The most free disk space that a run demands. Compilers and checkers may write gigabytes, but hardly any needs more
/// than this.
const MAX_ROOM_REQUIRED: u64 = 256 * MIB;

/// Fails if the disk is nearly full. After the run is too late to ask: a program that finds the disk full may clean up,
/// then fail.
pub fn require_room(setup: &Setup) -> Result<(), Fault> {
    let required = setup.scratch_bytes.min(MAX_ROOM_REQUIRED);
    // Some file systems report no size at all.
    if rustix::fs::statvfs(".").is_ok_and(|disk| disk.f_blocks > 0 && disk.f_bavail * disk.f_frsize < required) {
        let required = show_size(required);
        return Err(Fault::Permanent(format!(
            "the cache's disk has less than {required} free; set ACCOLADE_CACHE_DIR to a folder with room"
        )));
    }
    Ok(())
}

/// Whether the scratch folder holds too much.
pub fn overflows(setup: &Setup) -> bool {
    let mut bytes = 0;
    WalkDir::new(".").into_iter().zip(0..).any(|(entry, count)| {
        // A folder that is locked, or too deep to walk, could hold any amount.
        match entry.and_then(|entry| Ok((entry.depth(), entry.metadata()?))) {
            Ok((depth, _)) if depth > MAX_FOLDER_DEPTH => return true,
            Ok((_, found)) => bytes += found.len(),
            Err(error) => {
                let kind = error.io_error().map(std::io::Error::kind);
                return matches!(kind, Some(ErrorKind::PermissionDenied | ErrorKind::InvalidFilename));
            }
        }
        count > MAX_ENTRIES || bytes > setup.scratch_bytes
    })
}
