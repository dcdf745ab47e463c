//! The standings as a table. Problems that do not fit the window go into further tables.

use anstyle::Style;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::paint::{self, BOLD, DIM, PLAIN, WARN, padded, paint, verdict_style};
use crate::class::grading::{Row, Standings, StandingsCell};
use crate::text::visible;

const GAP: &str = "  ";
// What names and headings are cut to, if the whole table does not fit.
const MAX_NAME_WIDTH: usize = 32;
const MIN_NAME_WIDTH: usize = 10;
const MAX_HEADING_WIDTH: usize = 18;

struct Column {
    /// The heading first.
    cells: Vec<(Style, String)>,
    width: usize,
}

impl Column {
    fn new(heading: &str, rows: &[Row], cell: impl Fn(&Row) -> (Style, String)) -> Self {
        let heading = (BOLD.underline(), heading.to_owned());
        let cells: Vec<_> = [heading].into_iter().chain(rows.iter().map(cell)).collect();
        Self {
            width: cells
                .iter()
                .map(|(_, text)| text.width())
                .max()
                .unwrap_or(0),
            cells,
        }
    }

    fn width_with_gap(&self) -> usize {
        GAP.len() + self.width
    }
}

pub fn table(standings: &Standings, window: usize) -> String {
    let mut text = grid(standings, window);
    for remark in standings.remarks() {
        text += &paint::line(PLAIN, remark);
    }
    for note in standings.notes() {
        text += &paint::line(WARN, note);
    }

    for overview in standings.overviews() {
        text += &format!(
            "\n{}  {}\n",
            paint(BOLD, &overview.problem.name),
            paint(PLAIN, overview.headline())
        );
        for line in overview.lines() {
            text += &paint::line(PLAIN, format!("  {line}"));
        }
    }
    text
}

fn grid(standings: &Standings, window: usize) -> String {
    let rank = Column::new("#", &standings.rows, |row| (DIM, row.rank_text()));
    let totals = total_columns(standings);
    let fixed_columns = [&rank].into_iter().chain(&totals);
    let room = window.saturating_sub(fixed_columns.map(Column::width_with_gap).sum());

    let mut name = name_column(standings, usize::MAX);
    let mut problems = problem_columns(standings, usize::MAX);
    if name.width + problems.iter().map(Column::width_with_gap).sum::<usize>() > room {
        problems = problem_columns(standings, MAX_HEADING_WIDTH);
        let widest = problems.iter().map(Column::width_with_gap).max();
        let name_room = room.saturating_sub(widest.unwrap_or(0));
        name = name_column(standings, name_room.clamp(MIN_NAME_WIDTH, MAX_NAME_WIDTH));
    }

    let mut text = String::new();
    let mut rest = problems.iter().peekable();
    while let Some(first) = rest.next() {
        let mut columns = vec![&rank, &name, first];
        let mut used = name.width + first.width_with_gap();
        while let Some(next) = rest.next_if(|next| used + next.width_with_gap() <= room) {
            used += next.width_with_gap();
            columns.push(next);
        }
        if rest.peek().is_none() {
            columns.extend(&totals);
        }

        text.push('\n');
        text.extend((0..=standings.rows.len()).map(|index| line(&columns, index)));
    }
    text
}

fn name_column(standings: &Standings, max_width: usize) -> Column {
    Column::new(standings.person_noun, &standings.rows, |row| {
        (PLAIN, cut(&row.label(), max_width))
    })
}

fn problem_columns(standings: &Standings, max_heading_width: usize) -> Vec<Column> {
    let mut columns = Vec::new();
    for (index, problem) in standings.problems.iter().enumerate() {
        let heading = cut(&problem.name, max_heading_width);
        columns.push(Column::new(&heading, &standings.rows, |row| {
            cell(row.cells[index])
        }));
    }
    columns
}

fn total_columns(standings: &Standings) -> Vec<Column> {
    let rows = &standings.rows;
    let heading = standings.total_heading().to_lowercase();
    let mut columns = vec![Column::new(&heading, rows, |row| (BOLD, row.total_text()))];
    if standings.has_penalties {
        columns.push(Column::new("penalty", rows, |row| {
            (PLAIN, row.penalty().to_string())
        }));
    }
    columns
}

fn line(columns: &[&Column], index: usize) -> String {
    let cells = columns.iter().map(|column| {
        let (style, text) = &column.cells[index];
        paint(*style, text) + &padded("", column.width - text.width())
    });
    cells.collect::<Vec<_>>().join(GAP).trim_end().to_owned() + "\n"
}

fn cell(cell: Option<StandingsCell>) -> (Style, String) {
    cell.map_or((PLAIN, String::new()), |cell| {
        let style = if cell.is_partial() {
            WARN
        } else {
            verdict_style(cell.colour())
        };
        (style, cell.label())
    })
}

/// Keeps both ends, since names often differ only at one of them.
fn cut(text: &str, width: usize) -> String {
    let text = visible(text);
    if text.width() <= width {
        return text;
    }

    let take = |characters: &mut dyn Iterator<Item = char>, room: usize| {
        let mut used = 0;
        let fits = |character: &char| {
            used += character.width().unwrap_or(0);
            used <= room
        };
        characters.take_while(fits).collect::<Vec<_>>()
    };
    let start = take(&mut text.chars(), width / 2);
    let end = take(&mut text.chars().rev(), (width - 1) / 2);
    start.iter().chain(&['…']).chain(end.iter().rev()).collect()
}
