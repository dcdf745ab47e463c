//! The grade sheet. Points are plain numbers, since a spreadsheet takes 3/5 for a date.

use std::io::{self, Write};

use csv::{Terminator, WriterBuilder};

use super::remarks;
use crate::class::grading::{Row, Standings, StandingsCell};
use crate::model::Run;
use crate::text::visible;

/// The mark of UTF-8, without which Excel reads the file in the system's old encoding.
pub const BYTE_ORDER_MARK: &str = "\u{feff}";

/// A heading, and a cell for each row of the standings.
struct Column {
    heading: String,
    cells: Vec<String>,
}

pub fn write(run: &Run, out: &mut dyn Write) -> io::Result<()> {
    let standings = Standings::with_solutions(run);
    let columns = columns(&standings);

    out.write_all(BYTE_ORDER_MARK.as_bytes())?;
    let mut sheet = WriterBuilder::new()
        .terminator(Terminator::CRLF)
        .from_writer(out);
    sheet.write_record(columns.iter().map(|column| &column.heading))?;
    for index in 0..standings.rows.len() {
        sheet.write_record(columns.iter().map(|column| &column.cells[index]))?;
    }
    sheet.flush()
}

/// Scripts rely on the headings and their places, so a new column goes at the end.
fn columns(standings: &Standings) -> Vec<Column> {
    let column = |heading: &str, text: fn(&Row) -> String| Column {
        heading: heading.into(),
        cells: standings.rows.iter().map(text).collect(),
    };
    let is_class = standings.is_class;

    let first_heading = if is_class { "contestant" } else { "solution" };
    let mut columns = vec![column(first_heading, |row| inert(row.name))];
    columns.extend(per_problem(standings, "", |cell| number(cell.points())));
    columns.push(column("total", |row| number(row.total())));
    if is_class {
        columns.push(column("rank", |row| number(row.rank)));
    }
    columns.extend(per_problem(standings, " verdict", verdict));

    if is_class {
        columns.push(column("id", |row| inert(row.id.unwrap_or_default())));
        columns.push(column("max", |row| number(row.max_total())));
        columns.push(column("percent", |row| number(row.share().map(percent))));
    }
    if standings.has_penalties {
        columns.push(column("penalty", penalty));
    }

    let cells = standings.rows.iter().flat_map(|row| &row.cells).flatten();
    if cells.clone().any(|cell| cell.result.is_late()) {
        columns.extend(per_problem(standings, " late", late));
    }
    if cells.clone().any(|cell| cell.result.attempt_count() > 1) {
        columns.extend(per_problem(standings, " attempts", |cell| {
            cell.result.attempt_count().to_string()
        }));
    }
    columns
}

/// A column for each problem, headed by its name and the suffix.
fn per_problem(
    standings: &Standings,
    suffix: &str,
    text: fn(StandingsCell) -> String,
) -> Vec<Column> {
    let mut columns = Vec::new();
    for (index, problem) in standings.problems.iter().enumerate() {
        let cell = |row: &Row| row.cells[index].map(text).unwrap_or_default();
        columns.push(Column {
            heading: inert(&format!("{}{suffix}", problem.name)),
            cells: standings.rows.iter().map(cell).collect(),
        });
    }
    columns
}

fn number(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// With two decimals. Adding 0 turns -0 into 0.
fn percent(share: f64) -> f64 {
    (share * 10_000.0).round() / 100.0 + 0.0
}

fn penalty(row: &Row) -> String {
    if row.total().is_some() {
        row.penalty().to_string()
    } else {
        String::new()
    }
}

fn late(cell: StandingsCell) -> String {
    if cell.result.is_late() { "yes" } else { "" }.into()
}

fn verdict(cell: StandingsCell) -> String {
    let decision = cell.result.overridden.as_ref();
    match decision.and_then(remarks::on_override) {
        Some(remark) if cell.is_settled_by_override() => inert(&remark),
        Some(remark) => inert(&format!("{} ({remark})", cell.outcome())),
        // A sheet has no summary, so this includes the tests that `--test` left out.
        None => match cell.tests_not_run() {
            0 => cell.outcome(),
            count => format!("{} ({count} not run)", cell.outcome()),
        },
    }
}

/// Text that no spreadsheet runs as a formula, even where a semicolon starts a new cell.
pub fn inert(text: &str) -> String {
    let is_formula = |cell: &str| {
        cell.trim_start_matches([' ', '"'])
            .starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
    };
    let guard = |cell: &str| {
        if is_formula(cell) {
            format!("'{cell}")
        } else {
            cell.into()
        }
    };

    visible(text)
        .split(';')
        .map(guard)
        .collect::<Vec<_>>()
        .join(";")
}
