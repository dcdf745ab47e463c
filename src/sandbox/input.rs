//! A program's standard input.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, Write};
use std::os::fd::{AsFd, BorrowedFd};

use super::{Fault, Step, os};

/// A copy of an input. It can be reopened, sought and mapped like the file itself, but `/proc/self/fd/0` does not give
/// away the test's folder. Wherever programs can be isolated, it is in memory and sealed against writing.
pub struct Input(File);

impl Input {
    pub fn empty() -> Result<Self, Fault> {
        Self::copy(io::empty()).step("make an empty input")
    }

    pub fn copy(mut source: impl Read) -> io::Result<Self> {
        let mut file = os::input_file(|file| {
            let mut writer = BufWriter::with_capacity(1 << 16, file);
            io::copy(&mut source, &mut writer)?;
            writer.flush()
        })?;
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
