//! The tables of `--times`.

use unicode_width::UnicodeWidthStr;

use super::paint::{self, BOLD, DIM, padded, paint};
use crate::model::Run;
use crate::report::times::{self, COLUMNS, MAX_SOLUTIONS, Row, Table};
use crate::text::visible;

/// The width of a cell, with the gap before it.
const CELL_WIDTH: usize = 11;
const SOLUTION_WIDTH: usize = CELL_WIDTH * COLUMNS.len();
/// The room that is left for the tests' names.
const USUAL_NAME_WIDTH: usize = 20;

pub fn tables(run: &Run, window: usize) -> String {
    let fitting = window.saturating_sub(USUAL_NAME_WIDTH) / SOLUTION_WIDTH;
    times::tables(run, fitting.clamp(1, MAX_SOLUTIONS))
        .iter()
        .map(text)
        .collect()
}

fn text(table: &Table) -> String {
    let rows = table.tests.iter().chain([&table.total]);
    let name_width = paint::widest(rows.map(|row| row.name));
    let line = |row: &Row| {
        let mut line = format!("  {}", padded(row.name, name_width));
        for cell in &row.cells {
            line += &format!("{cell:>CELL_WIDTH$}");
        }
        line.trim_end().to_owned()
    };

    let mut names = " ".repeat(2 + name_width);
    let mut headings = Row {
        name: "test",
        cells: Vec::new(),
    };
    for solution in &table.solutions {
        let name = visible(solution);
        names += &" ".repeat(SOLUTION_WIDTH.saturating_sub(name.width()).max(2));
        names += &paint(BOLD, solution);
        headings.cells.extend(COLUMNS.map(String::from));
    }

    let title = paint(BOLD, format!("times of {}", table.problem));
    let mut lines = vec![
        format!("{title}  {}", paint(DIM, table.legend())),
        names,
        paint(DIM, line(&headings)),
    ];
    lines.extend(table.tests.iter().map(line));
    lines.push(paint(BOLD, line(&table.total)));
    format!("\n{}\n", lines.join("\n"))
}
