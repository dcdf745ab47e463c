//! Reads a package's small text files, with errors that name the file.

use std::path::Path;

use serde::de::DeserializeOwned;

use crate::model::Diagnostic;
use crate::text;

pub fn read_text(path: &Path) -> Result<String, Diagnostic> {
    text::read_settings(path).map_err(|error| Diagnostic::new(path, error))
}

/// `text` is the content of the file at `path`.
pub fn parse_json<T: DeserializeOwned>(path: &Path, text: &str) -> Result<T, Diagnostic> {
    serde_json::from_str(text).map_err(|error| Diagnostic::new(path, &error).at(Some(error.line())))
}
