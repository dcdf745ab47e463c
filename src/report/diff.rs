//! Lines up the expected and the actual text around their first difference.

use std::time::{Duration, Instant};

use serde::Serialize;
use similar::algorithms::{Capture, lcs};
use similar::{DiffOp, DiffableStr};

use crate::model::Difference;

/// The time allowed for a diff. The windows are small, so this matters only for a report that was
/// edited by hand.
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
    let first = actual.line.saturating_sub(actual.before.len() as u64);
    let mut rows = whole_lines(Side::Both, first, &actual.before);

    let lacking = further_lines(&expected.lines, &actual.lines);
    let extra = if lacking > 0 {
        0
    } else {
        further_lines(&actual.lines, &expected.lines)
    };
    rows.extend(whole_lines(
        Side::Expected,
        expected.line,
        &expected.lines[..lacking],
    ));
    rows.extend(whole_lines(
        Side::Actual,
        actual.line,
        &actual.lines[..extra],
    ));

    let old_lines = &expected.lines[lacking..];
    let new_lines = &actual.lines[extra..];
    let is_shifted = lacking + extra > 0;
    // After a shift, one window ends before the other.
    let count = if is_shifted {
        old_lines.len().min(new_lines.len())
    } else {
        old_lines.len().max(new_lines.len())
    };

    for index in 0..count {
        let old = old_lines.get(index);
        let new = new_lines.get(index);
        let old_number = expected.line.saturating_add((lacking + index) as u64);
        let new_number = actual.line.saturating_add((extra + index) as u64);

        // The first lines hold the difference, unless a shift explains it.
        let is_same = if index == 0 { is_shifted } else { old == new };
        if is_same {
            rows.extend(whole_lines(
                Side::Both,
                new_number,
                &new_lines[index..=index],
            ));
            continue;
        }

        let [old_pieces, new_pieces] =
            changed_words([old, new].map(|text| text.map_or("", String::as_str)));
        if old.is_some() {
            rows.push(Row {
                side: Side::Expected,
                line: old_number,
                pieces: old_pieces,
            });
        }
        if new.is_some() {
            rows.push(Row {
                side: Side::Actual,
                line: new_number,
                pieces: new_pieces,
            });
        }
    }
    rows
}

/// Rows for lines that both texts have, or only one. They are numbered from `first`.
fn whole_lines(side: Side, first: u64, lines: &[String]) -> Vec<Row> {
    let row = |(text, offset): (&String, u64)| Row {
        side,
        line: first.saturating_add(offset),
        pieces: vec![(side != Side::Both, text.clone())],
    };
    lines.iter().zip(0..).map(row).collect()
}

/// The words and spaces of two lines, each with whether it is changed.
fn changed_words(lines: [&str; 2]) -> [Vec<(bool, String)>; 2] {
    let [old, new] = lines.map(str::tokenize_words);

    // Not `TextDiff`, which would compile every algorithm many times over.
    let mut steps = Capture::new();
    let deadline = Some(Instant::now() + DEADLINE);
    let Ok(()) = lcs::diff_deadline(&mut steps, &old, 0..old.len(), &new, 0..new.len(), deadline);

    let mut pieces = [old, new].map(|words| {
        words
            .into_iter()
            .map(|word| (true, word.to_owned()))
            .collect::<Vec<_>>()
    });
    for step in steps
        .ops()
        .iter()
        .filter(|step| matches!(step, DiffOp::Equal { .. }))
    {
        for (old_index, new_index) in step.old_range().zip(step.new_range()) {
            pieces[0][old_index].0 = false;
            pieces[1][new_index].0 = false;
        }
    }
    pieces
}

/// How many lines one text has before it goes on as the other does, if that explains more than
/// changed lines would.
fn further_lines(longer: &[String], shorter: &[String]) -> usize {
    if longer.len() < shorter.len() {
        return 0;
    }

    // A window cuts its first line at another place than the others.
    let is_same =
        |one: &String, other: &String| match (one.strip_suffix('…'), other.strip_suffix('…')) {
            (None, None) => one == other,
            (one_cut, other_cut) => {
                one_cut.is_some_and(|start| other.starts_with(start))
                    || other_cut.is_some_and(|start| one.starts_with(start))
            }
        };

    let differs = |index: &usize| longer.get(*index) != shorter.get(*index);
    let changed = (0..longer.len().max(shorter.len())).filter(differs).count();
    let explains_more = |count: &usize| {
        let same: Vec<_> = longer[*count..]
            .iter()
            .zip(shorter)
            .map(|(one, other)| is_same(one, other))
            .collect();
        same.first() == Some(&true)
            && count + same.iter().filter(|is_same| !**is_same).count() < changed
    };
    (1..longer.len()).find(explains_more).unwrap_or(0)
}
