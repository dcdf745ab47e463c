//! Report files: checked before the long work, and replaced in one step.

use std::io::{self, BufWriter, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::{csv, html, junit, markdown, saved};
use crate::model::{Diagnostic, Run};

type Writer = fn(&Run, &mut dyn Write) -> io::Result<()>;

const FORMATS: [(&str, Writer); 5] = [
    ("json", saved::write),
    ("html", html::write),
    ("xml", junit::write),
    ("csv", csv::write),
    ("md", markdown::write),
];

/// A file that a report will go to.
pub struct Destination {
    pub path: PathBuf,
    writer: Writer,
}

impl Destination {
    pub fn check(path: &Path) -> Result<Self, Diagnostic> {
        let ending = path.extension().unwrap_or_default();
        let Some(&(_, writer)) = FORMATS.iter().find(|(known, _)| ending.eq_ignore_ascii_case(known)) else {
            let endings = FORMATS.map(|(ending, _)| format!(".{ending}")).join(", ");
            return Err(Diagnostic::new(path, format!("a report's name must end in one of: {endings}")));
        };
        check_writable(path)?;
        Ok(Self { path: path.into(), writer })
    }

    pub fn write(&self, run: &Run) -> Result<(), Diagnostic> {
        replace(&self.path, |out| (self.writer)(run, out))
    }
}

pub fn check_writable(path: &Path) -> Result<(), Diagnostic> {
    draft_of(path).map(drop).map_err(|error| unwritable(path, error))
}

pub fn replace(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Diagnostic> {
    let write = || {
        let mut out = BufWriter::new(draft_of(path)?);
        fill(&mut out)?;
        let draft = out.into_inner()?;
        draft.as_file().sync_all()?;
        draft.persist(path)?;
        Ok(())
    };
    write().map_err(|error| unwritable(path, error))
}

/// A file beside `path` that can take its place in one step.
fn draft_of(path: &Path) -> io::Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(path);
    match path.metadata() {
        Ok(metadata) if metadata.is_dir() => return Err(io::ErrorKind::IsADirectory.into()),
        Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
        _ if path.as_os_str().as_encoded_bytes().ends_with(b"/") => return Err(io::ErrorKind::IsADirectory.into()),
        _ => std::fs::create_dir_all(folder)?,
    }
    tempfile::Builder::new().permissions(std::fs::Permissions::from_mode(0o666)).tempfile_in(folder)
}

fn unwritable(path: &Path, error: io::Error) -> Diagnostic {
    Diagnostic::new(path, format!("cannot write the report: {}", error.kind()))
}
