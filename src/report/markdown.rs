//! Markdown for a pull request or a CI summary: the outcome first, the evidence folded away.

use std::io::{self, Write};

use super::markdown_text::{inline, longest_backticks, table_cell};
use super::tone::Tone;
use super::{changes, figures, remarks, scores, summary, terminal, times};
use crate::class::grading::{Standings, StandingsCell, cells};
use crate::model::{Baseline, Run, SolutionResult};
use crate::text::{counted, excerpt, shortened};

/// What a comment on GitHub holds.
const MAX_CHARACTERS: usize = 65_536;
const MAX_NOTICE_WIDTH: usize = 600;
const MAX_OVERVIEWS: usize = 50;
const MAX_SOLUTIONS: usize = 200;
const MAX_CHANGES: usize = 100;
const MAX_TIME_TABLES: usize = 20;
const MAX_TIMED_TESTS: usize = 200;
const MAX_REMARKS: usize = 50;
const MAX_NOTICES: usize = 20;
const MAX_DETAILS: usize = 10;
const MAX_DETAIL_LINES: usize = 40;
const MAX_DETAIL_WIDTH: usize = 120;
/// The percentage of each list that is kept for the next try, if the text is too long.
const KEPT_PERCENT: usize = 85;

/// The percentage of each list's usual length that is shown.
#[derive(Clone, Copy)]
struct Share(usize);

impl Share {
    fn of(self, length: usize) -> usize {
        length * self.0 / 100
    }
}

/// Writes all lists as far as they fit into a comment.
pub fn write(run: &Run, out: &mut dyn Write) -> io::Result<()> {
    let mut share = Share(100);
    loop {
        let mut text = Vec::new();
        write_share(run, share, &mut text)?;
        if String::from_utf8_lossy(&text).encode_utf16().count() <= MAX_CHARACTERS || share.0 == 0 {
            return out.write_all(&text);
        }
        share = Share(share.of(KEPT_PERCENT));
    }
}

fn write_share(run: &Run, share: Share, out: &mut dyn Write) -> io::Result<()> {
    let phrases: Vec<_> = summary::phrases(run)
        .into_iter()
        .map(|(_, phrase)| phrase)
        .collect();
    writeln!(out, "## accolade: {}", phrases.join(", "))?;

    for (label, notices) in [("Error", &run.errors), ("Warning", &run.warnings)] {
        for notice in notices.iter().take(share.of(MAX_NOTICES)) {
            writeln!(
                out,
                "\n> **{label}:** {}",
                inline(&shortened(notice.as_bytes(), MAX_NOTICE_WIDTH))
            )?;
        }
        rest(
            out,
            notices.len(),
            share.of(MAX_NOTICES),
            &label.to_lowercase(),
        )?;
    }

    if let Some(baseline) = &run.baseline {
        since(baseline, share, out)?;
    }

    let standings = Standings::from_run(run);
    if standings.is_class {
        standings_table(&standings, share, out)?;
        class_remarks(&standings, share, out)?;
        overviews(&standings, share, out)?;
    }
    solutions(run, share, out)?;
    time_tables(run, share, out)?;

    for lines in scores::all(run).iter().take(share.of(MAX_DETAILS)) {
        writeln!(out, "\n**Scores:** {}", inline(&lines[0]))?;
        bullets(out, &lines[1..])?;
    }
    details(run, share, out)?;

    writeln!(
        out,
        "\n{}, sandbox: {}, accolade {}",
        summary::effort(run),
        run.sandbox,
        inline(&run.version)
    )
}

fn since(baseline: &Baseline, share: Share, out: &mut dyn Write) -> io::Result<()> {
    writeln!(
        out,
        "\n**Since the baseline:** {}",
        changes::extent(baseline)
    )?;
    let counts = changes::counts(baseline).into_iter();
    let counts: Vec<_> = counts
        .map(|(tone, phrase)| format!("{}{phrase}", tone.sign()))
        .collect();
    if !counts.is_empty() {
        writeln!(out, "\n{}", counts.join(", "))?;
    }

    for note in baseline.notes.iter().take(share.of(MAX_NOTICES)) {
        writeln!(out, "\n> **Note:** {}", inline(note))?;
    }
    rest(out, baseline.notes.len(), share.of(MAX_NOTICES), "note")?;

    if changes::count(baseline) > 0 {
        writeln!(
            out,
            "\n| {} |\n|{}",
            changes::HEADINGS.join(" | "),
            "---|".repeat(changes::HEADINGS.len())
        )?;
    }
    for row in changes::rows(baseline).take(share.of(MAX_CHANGES)) {
        let sign = row.tone.sign();
        writeln!(
            out,
            "| {sign}{} |",
            row.cells.map(|text| table_cell(&text)).join(" | ")
        )?;
    }
    rest(
        out,
        changes::count(baseline),
        share.of(MAX_CHANGES),
        "change",
    )
}

fn overviews(standings: &Standings, share: Share, out: &mut dyn Write) -> io::Result<()> {
    let overviews = standings.overviews();
    for overview in overviews.iter().take(share.of(MAX_OVERVIEWS)) {
        writeln!(
            out,
            "\n**{}:** {}",
            inline(&overview.problem.name),
            overview.headline()
        )?;
        bullets(out, &overview.lines())?;
    }

    rest(out, overviews.len(), share.of(MAX_OVERVIEWS), "problem")
}

fn standings_table(standings: &Standings, share: Share, out: &mut dyn Write) -> io::Result<()> {
    let mut headings = vec!["Rank".into(), standings.person_heading()];
    headings.extend(
        standings
            .problems
            .iter()
            .map(|problem| table_cell(&problem.name)),
    );
    headings.push(standings.total_heading().into());
    let mut rule = format!("|--:|---|{}--:|", "---|".repeat(standings.problems.len()));
    if standings.has_penalties {
        headings.push("Penalty".into());
        rule += "--:|";
    }
    writeln!(out, "\n| {} |\n{rule}", headings.join(" | "))?;

    let shown = share.of(standings.rows.len().min(MAX_CHARACTERS / 20));
    for row in &standings.rows[..shown] {
        let mut cells = vec![row.rank_text(), table_cell(&row.label())];
        for cell in &row.cells {
            cells.push(cell.as_ref().map(StandingsCell::label).unwrap_or_default());
        }
        cells.push(format!("**{}**", row.total_text()));
        if standings.has_penalties {
            cells.push(row.penalty().to_string());
        }
        writeln!(out, "| {} |", cells.join(" | "))?;
    }
    rest(out, standings.rows.len(), shown, standings.person_noun)
}

fn class_remarks(standings: &Standings, share: Share, out: &mut dyn Write) -> io::Result<()> {
    for note in standings.notes() {
        writeln!(out, "\n{note}")?;
    }

    let mut all = standings.remarks();
    for cell in standings.rows.iter().flat_map(|row| &row.cells).flatten() {
        let remarks = remarks::on_work(cell.result).join(", ");
        if !remarks.is_empty() {
            all.push(format!("{}: {remarks}", cell.result.solution));
        }
    }

    let shown = share.of(MAX_REMARKS).min(all.len());
    bullets(out, &all[..shown])?;
    rest(out, all.len(), shown, "remark")
}

fn solutions(run: &Run, share: Share, out: &mut dyn Write) -> io::Result<()> {
    let mut cells: Vec<_> = cells(run)
        .filter(|cell| cell.result.contestant.is_none())
        .collect();
    if cells.is_empty() {
        return Ok(());
    }
    cells.sort_by_key(|cell| {
        cell.result.as_expected == Some(true) && !cell.result.has_judge_error()
    });

    writeln!(
        out,
        "\n| Problem | Solution | Result | Expected | Time | Memory |\n|---|---|---|---|--:|--:|"
    )?;
    for cell in cells.iter().take(share.of(MAX_SOLUTIONS)) {
        let result = cell.result;
        let expected = stated_expectation(result);
        let usage = if result.tests_run() > 0 {
            format!(
                "{} | {}",
                figures::time(result.worst_cpu_ms()),
                figures::memory(result.worst_memory_kib())
            )
        } else {
            "|".into()
        };

        let problem = table_cell(&result.problem);
        let solution = table_cell(&result.solution);
        writeln!(
            out,
            "| {problem} | {solution} | {} | {expected} | {usage} |",
            cell.label()
        )?;
    }
    rest(out, cells.len(), share.of(MAX_SOLUTIONS), "solution")
}

fn stated_expectation(result: &SolutionResult) -> String {
    if !result.has_stated_expectation() {
        return String::new();
    }

    let expected = table_cell(result.expected.as_deref().unwrap_or_default());
    if result.as_expected == Some(false) {
        format!("{}{expected}", Tone::Bad.sign())
    } else {
        expected
    }
}

fn time_tables(run: &Run, share: Share, out: &mut dyn Write) -> io::Result<()> {
    let tables = times::tables(run, times::MAX_SOLUTIONS);
    for table in tables.iter().take(share.of(MAX_TIME_TABLES)) {
        let problem = inline(table.problem);
        writeln!(out, "\n**Times of {problem}:** {}", inline(&table.legend()))?;

        let columns = times::COLUMNS.join(" | ");
        write!(out, "\n| Test |")?;
        for solution in &table.solutions {
            write!(out, " {} {columns} |", table_cell(solution))?;
        }
        writeln!(out, "\n|---|{}", "--:|".repeat(table.total.cells.len()))?;

        let shown = share.of(MAX_TIMED_TESTS);
        for row in table.tests.iter().take(shown) {
            writeln!(
                out,
                "| {} | {} |",
                table_cell(row.name),
                row.cells.join(" | ")
            )?;
        }
        writeln!(
            out,
            "| **{}** | {} |",
            table.total.name,
            table.total.cells.join(" | ")
        )?;
        rest(out, table.tests.len(), shown, "test")?;
    }
    rest(out, tables.len(), share.of(MAX_TIME_TABLES), "table")
}

fn details(run: &Run, share: Share, out: &mut dyn Write) -> io::Result<()> {
    let is_news = |cell: &StandingsCell| {
        cell.result.has_judge_error()
            || (cell.result.as_expected != Some(true) && cell.result.verdict().is_failure())
    };
    let failed: Vec<_> = cells(run).filter(is_news).collect();
    if failed.is_empty() {
        return Ok(());
    }

    writeln!(
        out,
        "\n<details><summary>{}</summary>",
        counted(failed.len(), "failure")
    )?;
    for cell in failed.iter().take(share.of(MAX_DETAILS)) {
        let result = cell.result;
        let text = excerpt(
            terminal::plain_detail(result).as_bytes(),
            MAX_DETAIL_LINES,
            0,
            MAX_DETAIL_WIDTH,
        );
        let fence = "`".repeat(longest_backticks(&text).max(2) + 1);
        writeln!(
            out,
            "\n**{}** {} on {}",
            cell.outcome(),
            inline(&result.solution),
            inline(&result.problem)
        )?;
        writeln!(out, "\n{fence}text\n{text}\n{fence}")?;
    }

    rest(out, failed.len(), share.of(MAX_DETAILS), "failure")?;
    writeln!(out, "\n</details>")
}

fn bullets(out: &mut dyn Write, lines: &[String]) -> io::Result<()> {
    if !lines.is_empty() {
        writeln!(out)?;
    }
    for line in lines {
        writeln!(out, "- {}", inline(line))?;
    }
    Ok(())
}

fn rest(out: &mut dyn Write, count: usize, shown: usize, noun: &str) -> io::Result<()> {
    if count > shown {
        writeln!(
            out,
            "\nAnd {}.",
            counted(count - shown, &format!("more {noun}"))
        )
    } else {
        Ok(())
    }
}
