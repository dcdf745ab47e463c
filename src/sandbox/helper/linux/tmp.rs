//! `/tmp` under Landlock, which cannot give a program one of its own.
//!
//! A file without a name, as `tmpfile` asks for, is made in the scratch folder instead. Anything
//! else is refused by Landlock, and noted here so that the program is not blamed for what follows.

use std::os::fd::{FromRawFd, OwnedFd};
use std::path::Path;

use super::checked;
use super::requests::{Answer, Request};
use crate::sandbox::protocol::Setup;
use crate::sandbox::scratch::{TMP, VAR_TMP};

/// The flags of `open` that an unnamed file takes over. The others mean nothing for a new regular
/// file.
const KEPT_FLAGS: i32 = libc::O_ACCMODE | libc::O_APPEND | libc::O_CLOEXEC;
/// The start of the name of a folder that a JVM always tries to make, but does not need.
const JVM_FOLDER: &[u8] = b"hsperfdata_";

/// What a call that creates a file or folder asks for in `/tmp`.
pub enum TmpUse {
    None,
    UnnamedFile,
    NewName,
}

/// `path` is the address of the call's path, which starts from the descriptor `folder`.
pub fn use_of(request: &Request, folder: i32, path: u64, flags: i32, setup: &Setup) -> TmpUse {
    let Ok(path) = request.path_at(folder, path) else {
        return TmpUse::None;
    };
    let is_unnamed = flags & libc::O_TMPFILE == libc::O_TMPFILE;
    let parent = if is_unnamed {
        Some(&*path)
    } else {
        path.parent()
    };

    if !parent.is_some_and(|parent| would_be_private(parent, setup)) {
        TmpUse::None
    } else if is_unnamed {
        TmpUse::UnnamedFile
    } else if path
        .file_name()
        .is_some_and(|name| name.as_encoded_bytes().starts_with(JVM_FOLDER))
    {
        TmpUse::None
    } else {
        TmpUse::NewName
    }
}

/// Whether a program could write in this folder if it had a `/tmp` of its own. What is in view
/// there is read-only.
fn would_be_private(folder: &Path, setup: &Setup) -> bool {
    let Ok(real) = folder.canonicalize() else {
        return false;
    };
    let mut tops = [TMP, VAR_TMP]
        .into_iter()
        .flat_map(|top| Path::new(top).canonicalize());
    let Some(top) = tops.find(|top| real.starts_with(top)) else {
        return false;
    };

    let Some(entry) = real.ancestors().find(|path| path.parent() == Some(&top)) else {
        return true;
    };
    let mut in_view = setup.view.trees.iter().chain([&setup.scratch]);
    !in_view.any(|path| Path::new(path).starts_with(entry))
}

/// Answers with a new file in the helper's working folder, which is the scratch folder.
pub fn give_unnamed_file(request: &Request, flags: i32, password: u64) -> Answer {
    let own_flags = flags & KEPT_FLAGS | libc::O_TMPFILE | libc::O_EXCL | libc::O_CLOEXEC;
    // SAFETY: the path is a C string; the filter reads the password beside the call's own
    // arguments.
    let opened = checked(unsafe {
        libc::syscall(
            libc::SYS_openat,
            libc::AT_FDCWD,
            c".".as_ptr(),
            own_flags,
            0o600,
            password,
        )
    });
    let fd = match opened {
        Ok(fd) => fd,
        Err(error) => return error.into(),
    };

    // SAFETY: the call has just returned this new descriptor.
    let file = unsafe { OwnedFd::from_raw_fd(fd) };
    match request.add_descriptor(&file, None, flags) {
        Ok(number) => Answer::Return(number),
        Err(error) => error.into(),
    }
}
