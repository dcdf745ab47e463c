//! How BAPCtools names and counts the entries of `generators.yaml`.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::rule::EXTENSIONS;
use crate::model::InvalidValue;
use crate::package::yaml::scalar;

/// The keys that make a map a test, besides its files' extensions. Any other map is a folder.
const TEST_KEYS: [&str; 4] = ["generate", "copy", "count", "match"];

/// BAPCtools' own limit on `count`.
const MAX_REPEATS: usize = 100;

/// The keys and values of a map, or of a list of maps.
pub fn entries(data: &Value) -> impl Iterator<Item = (&str, &Value)> {
    let maps = data
        .as_array()
        .map_or(std::slice::from_ref(data), Vec::as_slice);
    maps.iter()
        .filter_map(Value::as_object)
        .flatten()
        .map(|(name, value)| (name.as_str(), value))
}

pub fn is_test(entry: &Value) -> bool {
    entry.as_object().is_none_or(|map| {
        TEST_KEYS
            .iter()
            .chain(&EXTENSIONS)
            .any(|key| map.contains_key(*key))
    })
}

/// How many tests are in lists, in a folder and below it. They share one series of numbers.
pub fn numbered_tests(folder: &Value) -> Result<usize, InvalidValue> {
    let own = |(_, entry)| match is_test(entry) {
        true if folder["data"].is_array() => counts(entry).map(|counts| counts.len()),
        true => Ok(0),
        false => numbered_tests(entry),
    };
    entries(&folder["data"]).map(own).sum()
}

pub fn name(number: usize, width: usize, key: &str) -> String {
    if key.is_empty() {
        format!("{number:0width$}")
    } else {
        format!("{number:0width$}-{key}")
    }
}

/// The value of `{count}` for each test of an entry, with the end of that test's name.
pub fn counts(entry: &Value) -> Result<Vec<(i64, String)>, InvalidValue> {
    let number = |text: &str| {
        text.trim()
            .parse::<i64>()
            .map_err(|_| InvalidValue::new(format!("`{text}` is not a whole number")))
    };
    let values: Vec<_> = match (&entry["count"], scalar(&entry["count"])) {
        (Value::Array(values), _) => values
            .iter()
            .map(|value| number(&scalar(value).unwrap_or_default()))
            .collect::<Result<_, _>>()?,
        (_, Some(text)) => {
            let (low, high) = text.split_once("..=").unwrap_or(("1", &text));
            (number(low)?..=number(high)?)
                .take(MAX_REPEATS + 1)
                .collect()
        }
        (_, None) => return Ok(vec![(1, String::new())]),
    };

    let (Some(low), Some(high), ..=MAX_REPEATS) =
        (values.iter().min(), values.iter().max(), values.len())
    else {
        return Err(InvalidValue::new(format!(
            "must give from 1 to {MAX_REPEATS} tests"
        )));
    };

    let is_consecutive = high.abs_diff(*low) == values.len() as u64 - 1;
    let width = if is_consecutive {
        low.to_string().len().max(high.to_string().len())
    } else {
        0
    };
    Ok(values
        .iter()
        .map(|&value| (value, format!("-{value:0width$}")))
        .collect())
}

/// A test's path without the numbers that BAPCtools adds. Its versions have added different ones.
pub fn without_numbers(test: &Path) -> PathBuf {
    let is_numbering = |character: char| character.is_ascii_digit() || character == '-';
    let mut parts: Vec<_> = test
        .iter()
        .map(|part| {
            part.to_string_lossy()
                .trim_start_matches(is_numbering)
                .to_owned()
        })
        .collect();
    if let Some(name) = parts.last_mut() {
        name.truncate(name.trim_end_matches(is_numbering).len());
    }
    parts.iter().map(|part| format!("{part}-")).collect()
}
