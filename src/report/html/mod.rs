//! One page that needs no network. The standings and the figures are markup; the script draws the
//! rest from data, and only what is looked at, so that a large class opens quickly.

mod changes;
mod data;
mod feedback;
mod histogram;
mod override_rows;
pub mod similarity;

use std::io::{self, Write};

use askama::Template;

use super::tone::Tone;
use super::{remarks, scores, summary, terminal, times};
use crate::class::grading::{Objective, Row, Standings, StandingsCell};
use crate::model::Run;
use crate::text::{counted, visible};
use changes::LinkedRow;
use data::Data;

// With more problems than this, or more tests in a problem, the page is laid out densely.
const MAX_ROOMY_PROBLEMS: usize = 6;
const MAX_ROOMY_TESTS: usize = 20;
/// A longer list of notices or remarks starts folded.
const MAX_UNFOLDED: usize = 5;

#[derive(Template)]
#[template(path = "page.html")]
struct Page<'a> {
    run: &'a Run,
    title: String,
    is_feedback: bool,
    phrases: Vec<(Tone, String)>,
    standings: Standings<'a>,
    changes: Vec<LinkedRow<'a>>,
    data: Data,
}

impl<'a> Page<'a> {
    fn new(run: &'a Run, title: String, is_feedback: bool, phrases: Vec<(Tone, String)>) -> Self {
        let changes = changes::rows(run);
        let data = Data::new(run, &changes);
        Self {
            run,
            title,
            is_feedback,
            phrases,
            standings: Standings::from_run(run),
            changes,
            data,
        }
    }

    /// It needs the whole window, and smaller cells.
    fn is_dense(&self) -> bool {
        self.standings.problems.len() > MAX_ROOMY_PROBLEMS
            || self
                .standings
                .problems
                .iter()
                .any(|problem| problem.test_count > MAX_ROOMY_TESTS)
    }

    /// Each row's place in the alphabetical order, so that the script need not know that order.
    fn alphabetical_places(&self) -> Vec<usize> {
        let people: Vec<_> = self.standings.rows.iter().map(Row::person).collect();
        let mut sorted: Vec<_> = people.iter().collect();
        sorted.sort_by(|left, right| left.alphabetical_order(right));

        let place =
            |person| sorted.partition_point(|other| other.alphabetical_order(person).is_lt());
        people.iter().map(place).collect()
    }

    fn is_highest_total_best(&self) -> bool {
        let mut rows = self.standings.rows.iter();
        rows.all(|row| row.objective == Objective::Highest)
    }

    fn notices(&self) -> [(&str, &[String]); 2] {
        [("error", &self.run.errors), ("warning", &self.run.warnings)]
    }

    /// The cells of a page of feedback.
    fn own_cells(&self) -> impl Iterator<Item = &StandingsCell<'a>> {
        self.standings
            .rows
            .iter()
            .flat_map(|row| &row.cells)
            .flatten()
    }
}

pub fn write(run: &Run, out: &mut dyn Write) -> io::Result<()> {
    let is_class = run.results.iter().any(|result| result.contestant.is_some());
    let title = if is_class {
        "Results"
    } else {
        "Judging report"
    }
    .into();
    Page::new(run, title, false, summary::phrases(run)).write_into(out)
}

/// `run` holds nothing but what this contestant may see.
pub fn write_feedback(run: &Run, contestant: &str, out: &mut dyn Write) -> io::Result<()> {
    let mut phrases = Vec::from_iter(summary::on_left_out_tests(run));
    if !run.complete {
        phrases.push((Tone::Bad, summary::INTERRUPTED.into()));
    }

    let title = format!("Feedback for {}", visible(contestant));
    Page::new(run, title, true, phrases).write_into(out)
}

/// Such as "2026-03-01 14:05 UTC".
fn date(run: &Run) -> String {
    let to_the_minute = run.started.get(..16).unwrap_or(&run.started);
    visible(to_the_minute.replace('T', " ")) + " UTC"
}

/// A text of several lines in which nothing is invisible.
fn lines(text: &str) -> String {
    text.lines().map(visible).collect::<Vec<_>>().join("\n")
}

fn percent(part: &usize, whole: &usize) -> usize {
    100 * part / whole.max(&1)
}
