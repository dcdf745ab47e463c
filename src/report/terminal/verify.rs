//! The view of `verify`.

use super::paint::{self, BAD, DIM, GOOD, PLAIN, WARN, paint};
use crate::event::{Finding, Severity, Tally, VerifyEvent};
use crate::text::counted;

/// How many findings with the same topic and severity are shown. The rest are counted.
const MAX_ALIKE: usize = 25;

pub fn text(event: VerifyEvent) -> String {
    match event {
        VerifyEvent::ProblemStarted(problem) => {
            paint::heading(&problem.name, format!("format: {}", problem.format))
        }
        VerifyEvent::Found(findings) => lines(findings),
        VerifyEvent::ProblemDone => "\n".into(),
        VerifyEvent::Ended {
            problems,
            tests_left_out,
            tally,
            isolation,
        } => {
            let mut phrases = vec![counted(problems, "problem")];
            phrases.extend(totals(tally));
            if tests_left_out > 0 {
                phrases.push(format!("{} left out", counted(tests_left_out, "test")));
            }

            let sandbox = paint(DIM, format!("sandbox: {isolation}"));
            format!("{}  {sandbox}\n", phrases.join(", "))
        }
    }
}

fn totals(tally: Tally) -> Vec<String> {
    let mut phrases = vec![if tally.faults > 0 {
        paint(BAD, counted(tally.faults, "fault"))
    } else if tally.unchecked > 0 {
        paint(PLAIN, "no faults in what was checked")
    } else {
        paint(GOOD, "no faults found")
    }];

    if tally.unchecked > 0 {
        let checks = counted(tally.unchecked, "check");
        phrases.push(paint(BAD, format!("{checks} could not be made")));
    }
    if tally.warnings > 0 {
        let warnings = counted(tally.warnings, "warning");
        phrases.push(paint(WARN, format!("{warnings} to look at")));
    }
    phrases
}

fn lines(findings: &[Finding]) -> String {
    let mut text = String::new();
    for alike in findings
        .chunk_by(|left, right| (left.topic, left.severity) == (right.topic, right.severity))
    {
        let label = match alike[0].severity {
            Severity::Good => paint(GOOD, "ok   "),
            Severity::Note => paint(WARN, "note "),
            Severity::Warning => paint(WARN.bold(), "WARN "),
            Severity::Fault => paint(BAD.bold(), "FAULT"),
            Severity::Unknown => paint(BAD.invert(), "ERROR"),
        };

        let line = |content: &str| {
            format!(
                "  {label} {:10}  {}\n",
                alike[0].topic,
                paint(PLAIN, content)
            )
        };

        // No report lists what is in order, so none of that is cut.
        let shown = if alike[0].severity == Severity::Good {
            alike.len()
        } else {
            alike.len().min(MAX_ALIKE)
        };
        text.extend(alike[..shown].iter().map(|finding| line(&finding.text)));
        if shown < alike.len() {
            let rest = alike.len() - shown;
            text += &line(&format!("and {rest} more; -r FILE.json lists all"));
        }
    }
    text
}
