//! Report files: checked before the long work, and replaced in one step.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::{csv, html, junit, markdown, saved};
use crate::atomic::AtomicFile;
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
        let extension = path.extension().unwrap_or_default();
        let Some(&(_, writer)) = FORMATS.iter().find(|(known, _)| extension.eq_ignore_ascii_case(known)) else {
            let extensions = FORMATS.map(|(extension, _)| format!(".{extension}")).join(", ");
            return Err(Diagnostic::new(path, format!("a report's name must end in one of: {extensions}")));
        };
        check_writable(path)?;
        Ok(Self { path: path.into(), writer })
    }

    pub fn write(&self, run: &Run) -> Result<(), Diagnostic> {
        replace(&self.path, |out| (self.writer)(run, out))
    }
}

pub fn check_writable(path: &Path) -> Result<(), Diagnostic> {
    AtomicFile::create(path).map(drop).map_err(|error| unwritable(path, error))
}

pub fn replace(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Diagnostic> {
    AtomicFile::create(path).and_then(|file| file.write(true, fill)).map_err(|error| unwritable(path, error))
}

fn unwritable(path: &Path, error: io::Error) -> Diagnostic {
    Diagnostic::new(path, format!("cannot write the report: {}", error.kind()))
}
