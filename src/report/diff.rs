//! Lines up the expected and the actual text around their first difference.

use std::time::Duration;

use serde::Serialize;
use similar::{ChangeTag, TextDiff};

use crate::model::Difference;

/// The time allowed for a diff. The windows are small, so this matters only for a report that was edited by hand.
const DEADLINE: Duration = Duration::from_millis(100);

/// The text that a row comes from.
#[derive(Clone, Copy, PartialEq, Serialize)]
pub enum Side {
    Both,
    Expected,
    Actual,
}

/// One line of a diff.
#[derive(Serialize)]
pub struct Row {
    pub side: Side,
    pub line: u64,
    /// Pieces of text, and whether each is changed.
    pub pieces: Vec<(bool, String)>,
}

pub fn rows(difference: &Difference) -> Vec<Row> {
    let Difference { expected, actual } = difference;
    let same = |line, text: &String| Row { side: Side::Both, line, pieces: vec![(false, text.clone())] };
    let first = actual.line.saturating_sub(actual.before.len() as u64);
    let mut rows: Vec<_> = actual.before.iter().zip(first..).map(|(text, line)| same(line, text)).collect();
    for index in 0..expected.lines.len().max(actual.lines.len()) {
        let lines = [expected, actual].map(|window| window.line.saturating_add(index as u64));
        match (expected.lines.get(index), actual.lines.get(index)) {
            (Some(old), Some(new)) if index > 0 && old == new => rows.push(same(lines[1], new)),
            (old, new) => {
                let [old_text, new_text] = [old, new].map(|text| text.map_or("", String::as_str));
                let words = TextDiff::configure().timeout(DEADLINE).diff_words(old_text, new_text);
                let row = |side, line, other_side| {
                    let changes = words.iter_all_changes().filter(|change| change.tag() != other_side);
                    Row {
                        side,
                        line,
                        pieces: changes
                            .map(|change| (change.tag() != ChangeTag::Equal, change.value().into()))
                            .collect(),
                    }
                };
                rows.extend(old.map(|_| row(Side::Expected, lines[0], ChangeTag::Insert)));
                rows.extend(new.map(|_| row(Side::Actual, lines[1], ChangeTag::Delete)));
            }
        }
    }
    rows
}
