//! The reports of `harden`, and the sentences that they share with the terminal.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::destination::{check_replaceable, has_signature, replace};
use super::markdown_text::{inline, longest_backticks};
use crate::model::{Diagnostic, Hardening, NewTest, Survivor, SuspectName, TrustedFault};
use crate::text::{counted, excerpt, has_extension};

const JSON_VERSION: u32 = 1;
const JSON_SIGNATURE: &str = "{\n  \"harden\": ";
const MARKDOWN_SIGNATURE: &str = "## accolade harden: ";

const SHOWN_LINES: usize = 40;
const SHOWN_WIDTH: usize = 200;

/// A file that a report of `harden` will go to.
pub struct HardeningFile {
    pub path: PathBuf,
    is_json: bool,
}

#[derive(Serialize)]
struct Saved<'a> {
    harden: u32,
    #[serde(flatten)]
    report: &'a Hardening,
}

impl HardeningFile {
    pub fn new(path: &Path) -> Result<Self, Diagnostic> {
        if !has_extension(path, &["json", "md"]) {
            let message = "a report of `harden` must end in .json or .md";
            return Err(Diagnostic::new(path, message));
        }
        Ok(Self {
            path: path.into(),
            is_json: has_extension(path, &["json"]),
        })
    }

    pub fn holds_a_report(&self) -> bool {
        has_signature(&self.path, &[JSON_SIGNATURE, MARKDOWN_SIGNATURE])
    }

    pub fn check_place(&self) -> Result<(), Diagnostic> {
        check_replaceable(&self.path, self.holds_a_report())
    }

    pub fn write(&self, report: &Hardening) -> Result<(), Diagnostic> {
        replace(&self.path, |out| {
            if !self.is_json {
                return markdown(report, out);
            }
            let saved = Saved {
                harden: JSON_VERSION,
                report,
            };
            serde_json::to_writer_pretty(&mut *out, &saved)?;
            writeln!(out)
        })
    }
}

fn markdown(report: &Hardening, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{MARKDOWN_SIGNATURE}{}", inline(&report.problem))?;
    writeln!(out, "\n**{}**\n", headline(report))?;
    for line in accounts(report) {
        writeln!(out, "- {line}")?;
    }
    for note in &report.notes {
        writeln!(out, "- {}", inline(note))?;
    }

    for (index, test) in report.tests.iter().enumerate() {
        writeln!(out, "\n### {}", test_title(index, test, inline))?;
        block(out, &test.input)?;
        if !test.answer.is_empty() {
            writeln!(out, "\nAnswer:")?;
            block(out, &test.answer)?;
        }

        writeln!(out)?;
        for catch in &test.catches {
            writeln!(out, "- **{}** {}", catch.verdict, suspect(&catch.suspect))?;
        }
    }

    for fault in &report.faults {
        writeln!(out, "\n### A fault in the problem\n")?;
        writeln!(out, "{}", inline(&fault_text(fault)))?;
        block(out, &fault.input)?;
    }

    if !report.survivors.is_empty() {
        writeln!(out, "\n### {}\n", survivors_title(report))?;
    }
    for survivor in &report.survivors {
        let name = suspect(&survivor.suspect);
        writeln!(out, "- {name} ({})", survivor_trials(survivor))?;
    }
    Ok(())
}

fn block(out: &mut dyn Write, text: &str) -> io::Result<()> {
    let text = excerpt(text.as_bytes(), SHOWN_LINES, 0, SHOWN_WIDTH);
    let fence = "`".repeat(longest_backticks(&text).max(2) + 1);
    writeln!(out, "\n{fence}text\n{text}\n{fence}")
}

fn suspect(name: &SuspectName) -> String {
    let shown = inline(&name.to_string());
    match name {
        SuspectName::Mutant(mutant) if mutant.changed.is_empty() => {
            format!("{shown}: without {}", inline(&mutant.original))
        }
        SuspectName::Mutant(mutant) => {
            let (changed, original) = (inline(&mutant.changed), inline(&mutant.original));
            format!("{shown}: {changed} in place of {original}")
        }
        SuspectName::Jury { .. } | SuspectName::Submission { .. } => shown,
    }
}

/// What was found, in one line. It holds no text of the user's.
pub(super) fn headline(report: &Hardening) -> String {
    let mut parts = Vec::new();
    if !report.tests.is_empty() {
        parts.push(format!(
            "the tests miss {}, which {} would catch",
            counted(report.suspects.caught_by_new_inputs, "wrong program"),
            counted(report.tests.len(), "new test")
        ));
    }
    if !report.faults.is_empty() {
        let faults = counted(report.faults.len(), "trusted solution");
        parts.push(format!("{faults} failed on a new input"));
    }

    if !parts.is_empty() {
        parts.join("; ")
    } else if report.is_conclusive() {
        let suspects = counted(report.suspects.total(), "program");
        let inputs = counted(report.inputs.used, "new input");
        format!("no findings among {suspects}, on {inputs}")
    } else {
        "not finished, and nothing found so far".into()
    }
}

/// What became of all suspects and inputs, a line for each. They hold no text of the user's.
pub(super) fn accounts(report: &Hardening) -> Vec<String> {
    let (suspects, inputs) = (&report.suspects, &report.inputs);
    let mut lines = vec![
        breakdown(
            counted(suspects.total(), "program"),
            &[
                (suspects.caught_by_tests, "caught by the tests"),
                (suspects.too_slow, "stopped as far too slow"),
                (suspects.caught_by_new_inputs, "caught only by new inputs"),
                (suspects.survived, "never caught"),
                (
                    suspects.unconfirmed,
                    "with a failure that was not confirmed",
                ),
                (suspects.not_examined, "not examined"),
            ],
        ),
        breakdown(
            format!(
                "{} from seed {}",
                counted(inputs.tries, "input"),
                report.seed
            ),
            &[
                (inputs.used, "used"),
                (inputs.repeated, "repeated"),
                (inputs.refused, "refused by the validator"),
                (
                    inputs.set_aside,
                    "too large, too slow or without a trusted answer",
                ),
            ],
        ),
    ];

    if report.unchecked_slow_inputs > 0 {
        let slow = counted(report.unchecked_slow_inputs, "slow input");
        lines.push(format!("{slow} not tried under the full time limit"));
    }
    lines.extend(submissions(report));
    if !report.legality_checked {
        let caveat =
            "no validator checked the new inputs, so compare each with the problem's statement";
        lines.push(caveat.into());
    }
    lines
}

fn breakdown(whole: String, parts: &[(usize, &str)]) -> String {
    let parts: Vec<_> = parts
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, what)| format!("{count} {what}"))
        .collect();
    if parts.is_empty() {
        whole
    } else {
        format!("{whole}: {}", parts.join(", "))
    }
}

fn submissions(report: &Hardening) -> Option<String> {
    let is_submission = |name: &&SuspectName| matches!(name, SuspectName::Submission { .. });
    let catches = report.tests.iter().flat_map(|test| &test.catches);
    let caught = catches.map(|catch| &catch.suspect).filter(is_submission);
    let caught: BTreeSet<_> = caught.map(ToString::to_string).collect();
    let survivors = report.survivors.iter().map(|survivor| &survivor.suspect);
    let survivors = survivors.filter(is_submission).count();

    (!caught.is_empty() || survivors > 0).then(|| {
        let caught = caught.len();
        format!("submissions that pass the tests: {caught} shown to be wrong, {survivors} not")
    })
}

/// `show` makes a group's name safe for the place of the title.
pub(super) fn test_title(index: usize, test: &NewTest, show: fn(&str) -> String) -> String {
    let group = test.group.as_deref().map(show);
    let group = group.map_or(String::new(), |group| format!(", for group {group},"));
    let suspects = counted(test.catches.len(), "program");
    format!("new test {}{group} catches {suspects}", index + 1)
}

pub(super) fn fault_text(fault: &TrustedFault) -> String {
    let TrustedFault {
        solution,
        reference,
        verdict,
        message,
        ..
    } = fault;
    if solution == reference {
        format!("{solution} is trusted, but gets {verdict}: {message}")
    } else {
        format!("{solution} is trusted, but gets {verdict} against {reference}: {message}")
    }
}

pub(super) fn survivors_title(report: &Hardening) -> String {
    let suspects = counted(report.survivors.len(), "program");
    format!("{suspects} gave the same results as the reference")
}

pub(super) fn survivor_trials(survivor: &Survivor) -> String {
    let inputs = counted(survivor.inputs, "input");
    if survivor.ran_all_tests {
        format!("passed {inputs}")
    } else {
        format!("passed {inputs}, but was not run on every test")
    }
}
