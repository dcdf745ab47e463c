//! What a user needs in order to fix a failure, in a bounded number of lines.

use super::paint::{self, BAD, BOLD, DIM, PLAIN, WARN, paint};
use super::{board, diff};
use crate::model::{Crash, SolutionResult, TestResult, Verdict};

const INDENT: &str = "       ";
const OTHERS_NAMED: usize = 5;
const MESSAGE_LINES: usize = 20;

/// What went wrong. If the streams `are_shown` in full, no excerpt repeats them.
pub fn detail(result: &SolutionResult, are_shown: bool) -> String {
    lines(result, are_shown)
        .iter()
        .map(|line| format!("{INDENT}{line}\n"))
        .collect()
}

pub fn warnings(result: &SolutionResult) -> String {
    let warnings = result.warnings.iter().flat_map(|text| text.lines());
    warnings
        .map(|line| {
            format!(
                "{INDENT}{}\n",
                paint(if line.contains("warning") { WARN } else { DIM }, line)
            )
        })
        .collect()
}

/// The line of a crash that a second build has found.
pub fn explanation(solution: &str, test: &str, crash: &Crash) -> String {
    let title = paint(
        DIM,
        format!("{solution} on test {test}, built again to find the line:"),
    );
    format!(
        "\n  {title}\n{}",
        crash_lines(crash)
            .map(|line| format!("{INDENT}{line}\n"))
            .concat()
    )
}

fn crash_lines(crash: &Crash) -> [String; 2] {
    let Crash {
        file,
        line,
        code,
        cause,
    } = crash;

    [
        format!(
            "{} {}",
            paint(BOLD, format!("{file}:{line}:")),
            paint(BAD, cause)
        ),
        format!(
            "  {} {}",
            paint(DIM, format!("{line} │")),
            paint(PLAIN, code)
        ),
    ]
}

/// The same without colours, for a file.
pub fn plain_detail(result: &SolutionResult) -> String {
    anstream::adapter::strip_str(&lines(result, false).join("\n")).to_string()
}

pub fn plain_evidence(test: &TestResult) -> String {
    anstream::adapter::strip_str(&evidence(test).join("\n")).to_string()
}

fn lines(result: &SolutionResult, are_shown: bool) -> Vec<String> {
    let mut lines = Vec::new();
    if matches!(result.verdict(), Verdict::Ce | Verdict::Je) {
        let message: Vec<_> = result
            .message
            .iter()
            .flat_map(|message| message.lines())
            .collect();
        lines.extend(
            message
                .iter()
                .take(MESSAGE_LINES)
                .map(|line| paint(PLAIN, line)),
        );
        if message.len() > MESSAGE_LINES {
            lines.push(paint(DIM, "…"));
        }
    }

    let mut failures: Vec<_> = result.failures().collect();
    if failures.is_empty() {
        return lines;
    }

    let first = failures.remove(0);
    lines.push(headline(first));
    lines.extend(if are_shown {
        findings(first)
    } else {
        evidence(first)
    });

    if first.verdict != Verdict::Je
        && let Some(index) = failures.iter().position(|test| test.verdict == Verdict::Je)
    {
        lines.push(headline(failures.remove(index)));
    }
    if !failures.is_empty() {
        let name = |test: &&TestResult| {
            format!(
                "{} {}",
                paint(PLAIN, &test.name),
                paint::verdict(test.verdict, 0)
            )
        };
        let mut names: Vec<_> = failures.iter().take(OTHERS_NAMED).map(name).collect();
        if failures.len() > OTHERS_NAMED {
            names.push(format!("and {} more", failures.len() - OTHERS_NAMED));
        }
        lines.push(format!(
            "{} {}",
            paint(DIM, "also failed:"),
            names.join(", ")
        ));
    }

    if !are_shown {
        lines.push(format!(
            "{} {}",
            paint(DIM, "rerun:"),
            paint(PLAIN, rerun_command(result, first))
        ));
    }
    lines
}

/// The command that shows a failure again, in full.
fn rerun_command(result: &SolutionResult, test: &TestResult) -> String {
    // A wrong answer has no evidence of its own if it follows from the other tests' outputs.
    if test.verdict == Verdict::Wa && test.detail.is_none() {
        return format!("{} --show", result.rerun);
    }

    let name = globset::escape(&test.name);
    let only_this = if name.starts_with('-') {
        shell_words::quote(&format!("--test={name}")).into_owned()
    } else {
        format!("--test {}", shell_words::quote(&name))
    };
    format!("{} {only_this} --show", result.rerun)
}

fn headline(test: &TestResult) -> String {
    let message = paint(PLAIN, test.message.as_deref().unwrap_or_default());
    format!(
        "{} {}: {message}",
        paint(BOLD, format!("test {}", test.name)),
        paint::verdict(test.verdict, 0)
    )
}

/// The evidence without its excerpts.
fn findings(test: &TestResult) -> Vec<String> {
    let mut test = test.clone();
    if let Some(detail) = &mut test.detail {
        for excerpt in [
            &mut detail.input,
            &mut detail.output,
            &mut detail.dialogue,
            &mut detail.stderr,
            &mut detail.trace,
        ] {
            excerpt.clear();
        }
    }
    evidence(&test)
}

pub fn evidence(test: &TestResult) -> Vec<String> {
    let mut lines = Vec::new();
    let Some(detail) = &test.detail else {
        return lines;
    };

    lines.extend(detail.crash.iter().flat_map(crash_lines));
    lines.extend(detail.difference.iter().flat_map(diff::lines));
    if let Some(explanation) = &detail.explanation {
        lines.push(paint(BOLD, &explanation.summary));
        lines.extend(board::side_by_side(&explanation.drawings));
    }

    for (label, text) in [
        ("run:", &detail.command),
        ("args:", &detail.arguments),
        ("input:", &detail.input),
        ("output:", &detail.output),
        ("talk:", &detail.dialogue),
        ("stderr:", &detail.stderr),
        ("trace:", &detail.trace),
    ] {
        for (index, line) in text.lines().enumerate() {
            let label = if index == 0 { label } else { "" };
            lines.push(format!(
                "{} {}",
                paint(DIM, format!("{label:7}")),
                paint(PLAIN, line)
            ));
        }
    }

    lines.extend(
        detail
            .hint
            .iter()
            .chain(&detail.advice)
            .map(|hint| format!("{} {}", paint(WARN, "hint:"), paint(PLAIN, hint))),
    );
    lines
}
