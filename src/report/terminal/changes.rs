//! The changes since a baseline, a line each.

use unicode_width::UnicodeWidthStr;

use super::paint::{BOLD, DIM, PLAIN, WARN, padded, paint, tone_style};
use crate::model::Baseline;
use crate::report::changes::{conclusion, count, counts, extent, rows};
use crate::report::scores;
use crate::text::visible;

const MAX_LINES: usize = 50;

pub fn table(baseline: &Baseline) -> String {
    let mut text = format!(
        "{}  {}\n",
        paint(BOLD, "since the baseline"),
        paint(DIM, extent(baseline))
    );
    let counts: Vec<_> = counts(baseline)
        .into_iter()
        .map(|(tone, phrase)| paint(tone_style(tone), phrase))
        .collect();
    if !counts.is_empty() {
        text += &format!("  {}\n", counts.join(", "));
    }

    for note in baseline.notes.iter().take(MAX_LINES) {
        text += &format!("  {} {}\n", paint(WARN, "note:"), paint(PLAIN, note));
    }
    text += &rest(baseline.notes.len());

    text + &lines(baseline)
        + &rest(count(baseline))
        + &score_blocks(&scores::since_baseline(baseline))
}

fn lines(baseline: &Baseline) -> String {
    let rows: Vec<_> = rows(baseline).take(MAX_LINES).collect();
    let widths: [usize; 4] = std::array::from_fn(|column| {
        let cells = rows.iter().map(|row| visible(&row.cells[column]).width());
        cells.max().unwrap_or(0)
    });

    let mut text = String::new();
    for row in &rows {
        let [label, problem, solution, test] =
            std::array::from_fn(|column| padded(&row.cells[column], widths[column]));
        let label = paint(tone_style(row.tone), label);
        let readings = &row.cells[4];
        text += &format!("  {label}  {problem}  {solution}  {test}  {readings}\n");
    }
    text
}

/// The end of a list of this length, if it is cut short.
fn rest(length: usize) -> String {
    if length <= MAX_LINES {
        return String::new();
    }
    format!(
        "  and {} more; an HTML or JSON report has all\n",
        length - MAX_LINES
    )
}

/// Comparisons of scores, each under its title.
pub fn score_blocks(comparisons: &[Vec<String>]) -> String {
    let block = |lines: &Vec<String>| {
        let rest: String = lines[1..]
            .iter()
            .map(|line| format!("  {}\n", paint(PLAIN, line)))
            .collect();
        format!("\n{}\n{rest}", paint(BOLD, &lines[0]))
    };
    comparisons.iter().map(block).collect()
}

/// The table with a last line, for when nothing else of the run is shown.
pub fn comparison(baseline: &Baseline) -> String {
    let (tone, phrase) = conclusion(baseline);
    format!("{}\n{}\n", table(baseline), paint(tone_style(tone), phrase))
}
