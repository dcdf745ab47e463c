//! A YAML settings file, read leniently, with faults that name their line.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::Value;
use serde_saphyr::DuplicateKeyPolicy;

use super::text_file::read_text;
use super::yaml_tree::{self, Lines};
use crate::model::{Diagnostic, InvalidValue, parse_size, parse_time};
use crate::text;

#[derive(Default)]
pub struct Yaml {
    pub path: PathBuf,
    lines: Lines,
    pub root: Value,
    /// The keys that `get` was asked for.
    asked: RefCell<BTreeSet<String>>,
}

impl Yaml {
    /// Reads a file. `edit` changes the text before it is parsed.
    pub fn read(path: &Path, edit: impl Fn(String) -> String) -> Result<Self, Diagnostic> {
        Self::read_with(path, edit, DuplicateKeyPolicy::Error)
    }

    fn read_with(
        path: &Path,
        edit: impl Fn(String) -> String,
        duplicate_keys: DuplicateKeyPolicy,
    ) -> Result<Self, Diagnostic> {
        let text = edit(read_text(path)?);
        let (root, lines) = yaml_tree::parse(&text, duplicate_keys).map_err(|error| {
            Diagnostic::new(path, yaml_tree::message(&error))
                .at(error.location().map(|location| location.line() as usize))
        })?;
        Ok(Self {
            path: path.into(),
            lines,
            root,
            ..Self::default()
        })
    }

    pub fn read_map(
        path: Option<PathBuf>,
        edit: impl Fn(String) -> String,
    ) -> Result<Self, Diagnostic> {
        let file = path.map_or(Ok(Self::default()), |path| Self::read(&path, edit))?;
        file.into_map()
    }

    /// As [`Self::read_map`], but of two equal keys the last counts, as with Python's YAML.
    pub fn read_map_with_repeats(
        path: &Path,
        edit: impl Fn(String) -> String,
    ) -> Result<Self, Diagnostic> {
        Self::read_with(path, edit, DuplicateKeyPolicy::LastWins)?.into_map()
    }

    fn into_map(self) -> Result<Self, Diagnostic> {
        if self.root.is_object() || self.root.is_null() {
            Ok(self)
        } else {
            Err(Diagnostic::new(
                &self.path,
                "must hold lines of the form `key: value`",
            ))
        }
    }

    /// Reads JSON, which is valid YAML except for its tabs.
    pub fn read_json(path: &Path) -> Result<Self, Diagnostic> {
        Self::read_map(Some(path.into()), |text| text.replace('\t', " "))
    }

    /// Settings that are nested in the file at `path`.
    pub fn within(path: &Path, root: Value) -> Self {
        Self {
            path: path.into(),
            root,
            ..Self::default()
        }
    }

    pub fn fault(&self, key: &str, message: impl std::fmt::Display) -> Diagnostic {
        Diagnostic::new(&self.path, format!("{key}: {message}")).at(self.line_of(key))
    }

    pub fn line_of(&self, key: &str) -> Option<usize> {
        let last = key.rsplit('.').next().unwrap_or(key);
        [key, last]
            .iter()
            .find_map(|key| self.lines.get(*key))
            .copied()
    }

    /// The value of a key, unless it is null. Dots in `key` lead into nested maps. The key
    /// then counts as read, with all that is nested in it.
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.asked.borrow_mut().insert(key.into());
        key.split('.')
            .try_fold(&self.root, |value, part| value.get(part))
            .filter(|value| !value.is_null())
    }

    /// The keys that have a value and were not read. Of a map that was read in part, it gives the
    /// other parts, as in `limits.colour`.
    pub fn unread_keys(&self) -> Vec<String> {
        let mut unread = Vec::new();
        self.add_unread_keys("", &self.root, &mut unread);
        unread
    }

    fn add_unread_keys(&self, prefix: &str, map: &Value, unread: &mut Vec<String>) {
        let asked = self.asked.borrow();
        for (name, value) in map.as_object().into_iter().flatten() {
            let key = format!("{prefix}{name}");
            if value.is_null() || asked.contains(&key) {
                continue;
            }

            let inner = format!("{key}.");
            if value.is_object() && asked.iter().any(|other| other.starts_with(&inner)) {
                self.add_unread_keys(&inner, value, unread);
            } else {
                unread.push(key);
            }
        }
    }

    /// The file read again with numbers as numbers, for the rare key where `'100'` is not `100`.
    pub fn with_types(&self) -> Value {
        let text = text::read_settings(&self.path).unwrap_or_default();
        serde_saphyr::from_str(&text).unwrap_or_default()
    }

    pub fn parse<T>(
        &self,
        key: &str,
        parse: impl Fn(&str) -> Result<T, InvalidValue>,
    ) -> Result<Option<T>, Diagnostic> {
        let parse = |value| {
            scalar(value)
                .ok_or(InvalidValue::new("must be a single value"))
                .and_then(|text| parse(&text))
        };
        self.get(key)
            .map(parse)
            .transpose()
            .map_err(|why| self.fault(key, why))
    }

    pub fn text(&self, key: &str) -> Result<Option<String>, Diagnostic> {
        self.parse(key, |text| Ok(text.into()))
    }

    pub fn number(&self, key: &str) -> Result<Option<f64>, Diagnostic> {
        self.parse(key, number)
    }

    pub fn time(&self, key: &str) -> Result<Option<Duration>, Diagnostic> {
        self.parse(key, parse_time)
    }

    pub fn size(&self, key: &str) -> Result<Option<u64>, Diagnostic> {
        self.parse(key, parse_size)
    }

    pub fn words(&self, key: &str) -> Result<Option<Vec<String>>, Diagnostic> {
        self.get(key)
            .map(|value| {
                words(value).ok_or_else(|| self.fault(key, "must be words or a list of them"))
            })
            .transpose()
    }
}

/// The value of a text, if that is YAML.
pub fn parse(text: &str) -> Option<Value> {
    yaml_tree::parse(text, DuplicateKeyPolicy::Error)
        .ok()
        .map(|(root, _)| root)
}

pub fn number(text: &str) -> Result<f64, InvalidValue> {
    text.trim()
        .parse()
        .ok()
        .filter(|number: &f64| number.is_finite())
        .ok_or(InvalidValue::new(format!("`{text}` is not a number")))
}

pub fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

/// A list, or one string that is split at white space.
pub fn words(value: &Value) -> Option<Vec<String>> {
    match value {
        Value::Array(items) => items.iter().map(scalar).collect(),
        single => Some(
            scalar(single)?
                .split_whitespace()
                .map(String::from)
                .collect(),
        ),
    }
}

/// A map as YAML, with a line for each key. Its values are written as JSON, which is YAML too.
pub fn to_text(map: &Value) -> String {
    let is_plain = |text: &str| {
        !text.is_empty()
            && text
                .chars()
                .all(|character| character.is_alphanumeric() || "_.".contains(character))
    };
    let plain = |value: &Value| match value.as_str() {
        // Numbers have become text on reading.
        Some(text)
            if number(text).is_ok()
                || (is_plain(text) && !["true", "false", "null"].contains(&text)) =>
        {
            text.into()
        }
        _ => value.to_string(),
    };

    map.as_object()
        .into_iter()
        .flatten()
        .map(|(key, value)| format!("{}: {}\n", plain(&key.as_str().into()), plain(value)))
        .collect()
}
