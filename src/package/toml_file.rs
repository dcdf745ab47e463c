//! The values of a TOML settings file, with errors that name their line.

use std::fmt::Display;
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use toml::{Spanned, Value};

use crate::model::{Diagnostic, InvalidValue, Source};
use crate::package::folder;
use crate::package::text_file::read_text;
use crate::text;

/// A key's value with its place, if the key is given.
pub type Entry = Option<Spanned<Value>>;

pub struct TomlFile<'a> {
    pub path: &'a Path,
    pub text: String,
}

impl<'a> TomlFile<'a> {
    /// A file, and its keys.
    pub fn read<Keys: DeserializeOwned>(path: &'a Path) -> Result<(Self, Keys), Diagnostic> {
        let file = Self {
            path,
            text: read_text(path)?,
        };
        let keys = toml::from_str(&file.text)
            .map_err(|error| file.fault(error.span(), error.message()))?;
        Ok((file, keys))
    }

    pub fn fault(&self, span: Option<Range<usize>>, message: impl Display) -> Diagnostic {
        Diagnostic::new(self.path, message)
            .at(span.map(|span| text::line_at(&self.text, span.start)))
    }

    pub fn fault_at(&self, entry: &Entry, message: impl Display) -> Diagnostic {
        self.fault(entry.as_ref().map(Spanned::span), message)
    }

    /// The value of a key, if it is given. A number means the same with or without quotes.
    pub fn parse<T>(
        &self,
        entry: &Entry,
        parse: impl Fn(&str) -> Result<T, InvalidValue>,
    ) -> Result<Option<T>, Diagnostic> {
        let parsed = entry.as_ref().map(|entry| parse(&as_text(entry.get_ref())));
        parsed.transpose().map_err(|why| self.fault_at(entry, why))
    }

    /// The values of a key that takes one value or a list.
    pub fn parse_list<T>(
        &self,
        entry: &Entry,
        parse: impl Fn(&str) -> Result<T, InvalidValue>,
    ) -> Result<Vec<T>, Diagnostic> {
        let values = match entry.as_ref().map(Spanned::get_ref) {
            Some(Value::Array(values)) => &values[..],
            Some(value) => std::slice::from_ref(value),
            None => &[],
        };
        values
            .iter()
            .map(|value| parse(&as_text(value)).map_err(|why| self.fault_at(entry, why)))
            .collect()
    }

    /// The path of a name that starts from the problem's folder.
    pub fn beside(&self, name: &str) -> PathBuf {
        self.path.with_file_name(name.replace('\\', "/"))
    }

    pub fn program(&self, name: &str, other_choices: &[&str]) -> Result<Source, InvalidValue> {
        let path = self.beside(name);
        if name.is_empty() || !path.exists() {
            return Err(InvalidValue::new(match other_choices {
                [] => format!("`{name}` is not a file in the problem's folder"),
                _ => format!(
                    "`{name}` is neither a file in the problem's folder nor one of: {}",
                    other_choices.join(", ")
                ),
            }));
        }
        Ok(Source::new(path))
    }

    /// The value of `files`.
    pub fn data_files(&self, entry: &Entry) -> Result<Vec<PathBuf>, Diagnostic> {
        self.parse_list(entry, |name| self.path_within(name))
    }

    /// A file or folder that solutions get a copy of.
    pub fn path_within(&self, name: &str) -> Result<PathBuf, InvalidValue> {
        let path = self.program(name, &[])?.path;
        let real = |path: &Path| path.canonicalize().unwrap_or_default();
        if real(self.path).starts_with(real(&path)) {
            return Err(InvalidValue::new(format!(
                "`{name}` holds the problem itself, and so its answers"
            )));
        }

        // Its links must not multiply.
        folder::files(&path, |_| true).map_err(InvalidValue::new)?;
        Ok(path)
    }
}

fn as_text(value: &Value) -> String {
    value
        .as_str()
        .map_or_else(|| value.to_string(), String::from)
}

pub fn parse_points(text: &str) -> Result<f64, InvalidValue> {
    match text.trim().parse() {
        Ok(points @ 0.0..=1e9) => Ok(points),
        _ => Err(InvalidValue::new(format!(
            "`{text}` is not a number of points from 0 to 1e9"
        ))),
    }
}
