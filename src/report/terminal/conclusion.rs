//! The end of a run: its tables, what the verdicts stand for, and a summary.

use std::collections::BTreeSet;

use super::paint::{self, DIM, WARN, paint, tone_style};
use super::window::{columns, wrap};
use super::{changes, groups, standings, times};
use crate::class::grading::Standings;
use crate::model::{Isolation, Run, Verdict};
use crate::report::{scores, summary};

pub fn text(run: &Run, window: usize) -> String {
    let mut text = groups::tables(run, window) + &times::tables(run, window);

    let standings = Standings::from_run(run);
    if standings.is_class {
        text += &standings::table(&standings, window);
    }
    text += &changes::score_blocks(&scores::between_solutions(run));
    if let Some(baseline) = &run.baseline {
        text += &format!("\n{}", changes::table(baseline));
    }

    text += &format!("\n{}{}", legend(run), last_line(run, window));
    wrap(&text, window)
}

/// Spells out the verdicts of the run, unless the summary does.
fn legend(run: &Run) -> String {
    let mut verdicts = BTreeSet::new();
    for result in &run.results {
        verdicts.extend(result.failures().map(|test| test.verdict));
        // The standings say in words why a person's work has no verdict.
        if result.verdict() != Verdict::Skip || result.contestant.is_none() {
            verdicts.insert(result.verdict());
        }
    }
    if verdicts.is_empty() || (verdicts.len() == 1 && summary::only_solution(run).is_some()) {
        return String::new();
    }

    let entries: Vec<_> = verdicts
        .iter()
        .map(|verdict| format!("{verdict} = {}", verdict.meaning()))
        .collect();
    paint::line(DIM, entries.join(", "))
}

/// The summary and what the run took, which gets a line of its own in a narrow window.
fn last_line(run: &Run, window: usize) -> String {
    let phrases: Vec<_> = summary::phrases(run)
        .into_iter()
        .map(|(tone, phrase)| paint(tone_style(tone), phrase))
        .collect();
    let outcome = phrases.join(", ");

    let sandbox_style = if run.sandbox == Isolation::Off {
        WARN
    } else {
        DIM
    };
    let effort = format!(
        "{} {}",
        paint(DIM, summary::effort(run) + ","),
        paint(sandbox_style, format!("sandbox: {}", run.sandbox))
    );

    let line = format!("{outcome}  {effort}");
    if columns(&line) <= window {
        line + "\n"
    } else {
        format!("{outcome}\n{effort}\n")
    }
}
