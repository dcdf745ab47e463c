//! A run in the forms that people and programs read. Each depends on the [`Run`] alone.

mod diff;
mod figures;
mod progress;
pub mod terminal;

use std::io::{self, BufWriter, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

pub use progress::Progress;

use crate::model::{Diagnostic, Run};

type Writer = fn(&Run, &mut dyn Write) -> io::Result<()>;

const FORMATS: [(&str, Writer); 1] = [("json", json)];

fn json(run: &Run, out: &mut dyn Write) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, run)?;
    writeln!(out)
}

/// A file that a report will go to.
pub struct Destination {
    pub path: PathBuf,
    writer: Writer,
}

impl Destination {
    /// Fails now, before the long work, if the report could not be written later.
    pub fn check(path: &Path) -> Result<Self, Diagnostic> {
        let ending = path.extension().unwrap_or_default();
        let Some(&(_, writer)) = FORMATS.iter().find(|(known, _)| ending.eq_ignore_ascii_case(known)) else {
            let endings = FORMATS.map(|(ending, _)| format!(".{ending}")).join(", ");
            return Err(Diagnostic::new(path, format!("a report's name must end in one of: {endings}")));
        };
        draft_of(path).map_err(|error| unwritable(path, error))?;
        Ok(Self { path: path.into(), writer })
    }

    pub fn write(&self, run: &Run) -> Result<(), Diagnostic> {
        let write = || {
            let mut out = BufWriter::new(draft_of(&self.path)?);
            (self.writer)(run, &mut out)?;
            let draft = out.into_inner()?;
            draft.as_file().sync_all()?;
            draft.persist(&self.path)?;
            Ok(())
        };
        write().map_err(|error| unwritable(&self.path, error))
    }
}

/// A file beside `path` that can take its place in one step.
fn draft_of(path: &Path) -> io::Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(path);
    if path.is_dir() {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    std::fs::create_dir_all(folder)?;
    tempfile::Builder::new().permissions(std::fs::Permissions::from_mode(0o666)).tempfile_in(folder)
}

fn unwritable(path: &Path, error: io::Error) -> Diagnostic {
    Diagnostic::new(path, format!("cannot write the report: {}", error.kind()))
}
