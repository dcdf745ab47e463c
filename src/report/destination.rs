//! Report files: checked before the long work, and replaced in one step.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::{csv, html, junit, markdown, saved};
use crate::atomic::AtomicFile;
use crate::model::{Diagnostic, Run};
use crate::text::has_extension;

/// The bytes at the start of a report within which it has its signature.
const SIGNATURE_WITHIN: u64 = 256;

struct Format {
    extension: &'static str,
    write: fn(&Run, &mut dyn Write) -> io::Result<()>,
    /// Texts of which one is near the start of every such report.
    signatures: &'static [&'static str],
}

static FORMATS: [Format; 5] = [
    Format {
        extension: "json",
        write: saved::write,
        signatures: &[r#"{"schema": 1, "version":"#],
    },
    Format {
        extension: "html",
        write: html::write,
        signatures: &["default-src 'none'; style-src 'unsafe-inline'"],
    },
    Format {
        extension: "xml",
        write: junit::write,
        signatures: &["<testsuites name=\"accolade\""],
    },
    Format {
        extension: "csv",
        write: csv::write,
        signatures: &["\u{feff}contestant,", "\u{feff}solution,"],
    },
    Format {
        extension: "md",
        write: markdown::write,
        signatures: &["## accolade: "],
    },
];

/// A file that a report will go to.
pub struct Destination {
    pub path: PathBuf,
    format: &'static Format,
}

impl Destination {
    pub fn new(path: &Path) -> Result<Self, Diagnostic> {
        let extension = path.extension().unwrap_or_default();
        let Some(format) = FORMATS
            .iter()
            .find(|format| extension.eq_ignore_ascii_case(format.extension))
        else {
            let extensions = FORMATS
                .each_ref()
                .map(|format| format!(".{}", format.extension))
                .join(", ");
            return Err(Diagnostic::new(
                path,
                format!("a report's name must end in one of: {extensions}"),
            ));
        };

        Ok(Self {
            path: path.into(),
            format,
        })
    }

    pub fn is_json(&self) -> bool {
        self.format.extension == "json"
    }

    /// Whether a report of this format is in its place already.
    pub fn holds_a_report(&self) -> bool {
        has_signature(&self.path, self.format.signatures)
    }

    pub fn check_place(&self) -> Result<(), Diagnostic> {
        check_replaceable(&self.path, self.holds_a_report())
    }

    /// Writes the report to `path`, which is its own or one beside that.
    pub fn write(&self, run: &Run, path: &Path) -> Result<(), Diagnostic> {
        replace(path, |out| (self.format.write)(run, out))
    }
}

/// Whether a file has one of these texts near its start. White space is ignored, as git or a
/// formatter may have changed it.
pub fn has_signature(path: &Path, signatures: &[&str]) -> bool {
    if !path.is_file() {
        return false;
    }

    let mut start = Vec::new();
    let read =
        File::open(path).and_then(|file| file.take(SIGNATURE_WITHIN).read_to_end(&mut start));
    start.retain(|byte| !byte.is_ascii_whitespace());

    let is_there = |signature: &&str| {
        start.contains_str(String::from_iter(signature.split_ascii_whitespace()))
    };
    read.is_ok() && signatures.iter().any(is_there)
}

/// Checks that a report can be written, and would replace only an empty file or an earlier report.
pub fn check_replaceable(path: &Path, holds_a_report: bool) -> Result<(), Diagnostic> {
    let why = "it is not an earlier report of this kind";
    check_free(path, holds_a_report, why)
}

/// Checks that a file can be written, and is absent, empty or ours. `why` is said of any other.
pub fn check_free(path: &Path, is_ours: bool, why: &str) -> Result<(), Diagnostic> {
    check_writable(path)?;

    let has_content = path.metadata().is_ok_and(|file| file.len() > 0);
    if is_ours || !has_content {
        return Ok(());
    }

    let mut help = String::from("move it away, or choose another name");
    if has_extension(path, &["csv"]) {
        help += "; `run --gradebook` fills in a roster";
    }
    Err(Diagnostic::new(path, format!("is in the way: {why}")).with_help(help))
}

pub fn check_writable(path: &Path) -> Result<(), Diagnostic> {
    AtomicFile::create(path)
        .map(drop)
        .map_err(|error| unwritable(path, error))
}

pub fn replace(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Diagnostic> {
    AtomicFile::create(path)
        .and_then(|file| file.write(true, fill))
        .map_err(|error| unwritable(path, error))
}

fn unwritable(path: &Path, error: io::Error) -> Diagnostic {
    Diagnostic::new(path, format!("cannot write the report: {}", error.kind()))
}
