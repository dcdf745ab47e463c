//! The view of `harden`.

use super::paint::{self, BAD, BOLD, DIM, GOOD, PLAIN, WARN, paint};
use super::window::wrap;
use crate::event::HardenEvent;
use crate::model::{Catch, Hardening, NewTest, SuspectName};
use crate::report::hardening::{
    accounts, fault_text, headline, survivor_trials, survivors_title, test_title,
};
use crate::text::{counted, excerpt, shortened};

const SHOWN_LINES: usize = 20;
const SHOWN_WIDTH: usize = 160;

/// Each list is cut off after this many mutants. People and the jury's solutions are all named.
const SHOWN_MUTANTS: usize = 8;

const MUTANTS: &str = "A mutant is a copy of a trusted solution with one small mistake put in.";

pub fn text(event: HardenEvent, window: usize) -> String {
    match event {
        HardenEvent::Started {
            problem,
            reference,
            isolation,
        } => {
            let facts = format!("answers from {reference}, sandbox: {isolation}");
            wrap(&paint::heading(problem, facts), window)
        }
        HardenEvent::Screened { suspects, left } => {
            let programs = counted(suspects, "program");
            let text =
                format!("{programs} that may be wrong; the quick tests leave {left} to examine");
            wrap(&paint::line(DIM, text), window)
        }
        HardenEvent::Ended(report) => {
            findings(report, window) + &wrap(&(survivors(report) + &summary(report)), window)
        }
    }
}

fn findings(report: &Hardening, window: usize) -> String {
    let mut text = String::new();
    for (index, test) in report.tests.iter().enumerate() {
        let title = test_title(index, test, str::to_owned);
        text += &format!("\n{}{}", paint::line(BOLD, title + ":"), block(&test.input));
        text += &wrap(&catches(test), window);
        if let Some(path) = &test.saved_as {
            text += &paint::line(DIM, format!("saved {} and its answer", path.display()));
        }
    }

    for fault in &report.faults {
        let label = paint(BAD.bold(), "fault in the problem:");
        let headline = format!("\n{label} {}", paint::line(PLAIN, fault_text(fault)));
        text += &wrap(&headline, window);
        text += &block(&fault.input);
    }
    text
}

/// An input. It is not indented, so that it can be copied.
fn block(input: &str) -> String {
    let shown = excerpt(input.as_bytes(), SHOWN_LINES, 0, SHOWN_WIDTH);
    shown.lines().map(|it| paint::line(PLAIN, it)).collect()
}

fn catches(test: &NewTest) -> String {
    let is_mutant = |catch: &&Catch| matches!(catch.suspect, SuspectName::Mutant(_));
    let (mutants, others): (Vec<_>, Vec<_>) = test.catches.iter().partition(is_mutant);

    let mut text = String::new();
    for catch in others.iter().chain(mutants.iter().take(SHOWN_MUTANTS)) {
        let verdict = paint::meaning(catch.verdict);
        let name = paint(PLAIN, catch.suspect.to_string());
        text += &match &catch.suspect {
            SuspectName::Mutant(_) => {
                format!("  {verdict}: mutant {name}\n{}", change(&catch.suspect))
            }
            _ => format!(
                "  {verdict}: {name}  {}\n",
                paint(DIM, line(&catch.message))
            ),
        };
    }
    text + &rest(mutants.len())
}

/// A mutant's line, before and after.
fn change(suspect: &SuspectName) -> String {
    let SuspectName::Mutant(mutant) = suspect else {
        return String::new();
    };
    let original = paint(DIM, format!("- {}", line(&mutant.original)));
    let changed = paint(WARN, format!("+ {}", line(&mutant.changed)).trim_end());
    format!("      {original}\n      {changed}\n")
}

fn line(text: &str) -> String {
    shortened(text.as_bytes(), SHOWN_WIDTH)
}

fn rest(mutants: usize) -> String {
    if mutants <= SHOWN_MUTANTS {
        return String::new();
    }
    let more = counted(mutants - SHOWN_MUTANTS, "more mutant");
    paint::line(DIM, format!("  and {more}; -r FILE.md lists all"))
}

/// Submissions that seem right are only counted.
fn survivors(report: &Hardening) -> String {
    let mut lines = String::new();
    let mut mutants = 0;
    for survivor in &report.survivors {
        let is_shown = match survivor.suspect {
            SuspectName::Mutant(_) => {
                mutants += 1;
                mutants <= SHOWN_MUTANTS
            }
            SuspectName::Jury { .. } => true,
            SuspectName::Submission { .. } => false,
        };
        if is_shown {
            let name = paint(PLAIN, survivor.suspect.to_string());
            let trials = paint(DIM, survivor_trials(survivor));
            lines += &format!("  {name}  {trials}\n{}", change(&survivor.suspect));
        }
    }

    if lines.is_empty() {
        return lines;
    }
    let title = paint(BOLD, survivors_title(report) + ":");
    format!("\n{title}\n{lines}{}", rest(mutants))
}

fn summary(report: &Hardening) -> String {
    let catches = report.tests.iter().flat_map(|test| &test.catches);
    let caught = catches.map(|catch| &catch.suspect);
    let mut named = caught.chain(report.survivors.iter().map(|it| &it.suspect));

    let mut lines = String::new();
    if named.any(|suspect| matches!(suspect, SuspectName::Mutant(_))) {
        lines += &paint::line(DIM, MUTANTS);
    }
    for note in &report.notes {
        lines += &paint::line(DIM, note);
    }
    for account in accounts(report) {
        lines += &paint::line(PLAIN, account);
    }

    let style = if report.has_findings() {
        BAD
    } else if report.is_conclusive() {
        GOOD
    } else {
        WARN
    };
    format!("\n{lines}{}\n", paint(style, headline(report)))
}
