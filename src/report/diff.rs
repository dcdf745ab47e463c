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
    for (side, longer, shorter) in [(Side::Expected, expected, actual), (Side::Actual, actual, expected)] {
        if let Some(count) = further_lines(&longer.lines, &shorter.lines) {
            let further = longer.lines[..count].iter().zip(longer.line..);
            rows.extend(further.map(|(text, line)| Row { side, line, pieces: vec![(true, text.clone())] }));
            let next = actual.line.saturating_add(if side == Side::Actual { count as u64 } else { 0 });
            rows.extend(longer.lines[count..].iter().zip(next..).map(|(text, line)| same(line, text)));
            return rows;
        }
    }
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

/// How many lines one text has before it goes on as the other does, if that explains more than changed lines would.
fn further_lines(longer: &[String], shorter: &[String]) -> Option<usize> {
    // A window cuts its first line at another place than the others.
    let is_same = |one: &String, other: &String| match (one.strip_suffix('…'), other.strip_suffix('…')) {
        (None, None) => one == other,
        (one_cut, other_cut) => {
            one_cut.is_some_and(|start| other.starts_with(start))
                || other_cut.is_some_and(|start| one.starts_with(start))
        }
    };
    let differs = |index: &usize| longer.get(*index) != shorter.get(*index);
    let changed = (0..longer.len().max(shorter.len())).filter(differs).count();
    let goes_on = |count: &usize| {
        let rest = &longer[*count..];
        rest.len() <= shorter.len() && rest.iter().zip(shorter).all(|(one, other)| is_same(one, other))
    };
    (1..longer.len().min(changed)).filter(|_| longer.len() >= shorter.len()).find(goes_on)
}
