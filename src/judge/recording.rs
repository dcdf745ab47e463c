//! All that a solution read and printed on one test, in temporary files.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use tempfile::TempDir;

use crate::cache::Cache;
use crate::model::Stream;
use crate::sandbox::{Fault, Step};

/// The streams of one job. Each pass adds to them, and they are deleted when it is dropped.
pub struct Recording {
    folder: TempDir,
    /// The most that is kept of each of the program's own streams. Stderr and a dialogue have no
    /// limit of their own.
    limit: u64,
    failure: Arc<OnceLock<String>>,
}

impl Recording {
    pub(super) fn new(cache: &Cache, limit: u64) -> Result<Self, Fault> {
        let folder = cache.draft_folder().step("make a folder for the outputs")?;
        Ok(Self {
            folder,
            limit,
            failure: Arc::default(),
        })
    }

    /// The file of each stream that the job had.
    pub fn files(&self) -> Vec<(Stream, PathBuf)> {
        Stream::ALL
            .into_iter()
            .map(|stream| (stream, self.path(stream)))
            .filter(|(_, path)| path.exists())
            .collect()
    }

    fn path(&self, stream: Stream) -> PathBuf {
        self.folder.path().join(stream.name())
    }

    pub(super) fn writer(&self, stream: Stream) -> Result<Box<dyn Write>, Fault> {
        let file = fs::OpenOptions::new()
            .create(true)
            .append(true)
            .open(self.path(stream))
            .step("record an output")?;

        let room = if matches!(stream, Stream::Input | Stream::Answer) {
            u64::MAX
        } else {
            self.limit
        };
        Ok(Box::new(StreamWriter {
            file: BufWriter::new(file),
            room: Some(room),
            failure: self.failure.clone(),
        }))
    }

    pub(super) fn copy(&self, stream: Stream, mut source: impl Read) -> Result<(), Fault> {
        io::copy(&mut source, &mut self.writer(stream)?)
            .map(drop)
            .step("record a test")
    }

    /// Makes all that has been written to one stream that of another.
    pub(super) fn rename(&self, from: Stream, to: Stream) -> Result<(), Fault> {
        fs::rename(self.path(from), self.path(to)).step("record an output")
    }

    /// Fails if a stream could not be written in full, as on a full disk.
    pub(super) fn check(&self) -> Result<(), Fault> {
        self.failure
            .get()
            .map_or(Ok(()), Err)
            .step("record an output")
    }
}

/// A writer that never fails, so that its own errors cannot be mistaken for the program's.
struct StreamWriter {
    file: BufWriter<File>,
    /// How much more it takes, until it has been cut off.
    room: Option<u64>,
    failure: Arc<OnceLock<String>>,
}

impl StreamWriter {
    fn note(&self, result: io::Result<()>) {
        if let Err(error) = result {
            self.failure.get_or_init(|| error.to_string());
        }
    }
}

impl Write for StreamWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let Some(room) = self.room else {
            return Ok(bytes.len());
        };

        self.room = room.checked_sub(bytes.len() as u64);
        let result = match self.room {
            Some(_) => self.file.write_all(bytes),
            None => {
                let kept = &bytes[..room as usize];
                self.file
                    .write_all(&[kept, b"\n[cut off at the output limit]\n"].concat())
            }
        };

        self.note(result);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        let result = self.file.flush();
        self.note(result);
        Ok(())
    }
}

impl Drop for StreamWriter {
    fn drop(&mut self) {
        let _ = self.flush();
    }
}
