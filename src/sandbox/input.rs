//! A program's standard input.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek};
use std::os::fd::{AsFd, BorrowedFd};

use rustix::fs::{MemfdFlags, SealFlags, fcntl_add_seals, memfd_create};

use super::{Fault, Step};

/// A sealed copy of an input, in memory. It can be reopened, sought and mapped like the file itself, but it cannot be
/// written, and `/proc/self/fd/0` does not give away the test's folder.
pub struct Input(File);

impl Input {
    pub fn empty() -> Result<Self, Fault> {
        Self::copy(io::empty()).step("make an empty input")
    }

    pub fn copy(mut source: impl Read) -> io::Result<Self> {
        let flags = MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING;
        let mut writer = BufWriter::with_capacity(1 << 16, File::from(memfd_create("input", flags)?));
        io::copy(&mut source, &mut writer)?;
        let mut file = writer.into_inner()?;
        // Unlike `WRITE`, `FUTURE_WRITE` allows a read-only shared mapping on every kernel.
        let seals = SealFlags::FUTURE_WRITE | SealFlags::GROW | SealFlags::SHRINK | SealFlags::SEAL;
        fcntl_add_seals(&file, seals)?;
        file.rewind()?;
        Ok(Self(file))
    }

    /// Whether it holds something, and the program that got it has read none of that.
    pub fn is_unread(&self) -> bool {
        let is_at_start = (&self.0).stream_position().is_ok_and(|position| position == 0);
        is_at_start && self.0.metadata().is_ok_and(|found| found.len() > 0)
    }
}

impl AsFd for Input {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}
