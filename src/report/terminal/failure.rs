//! What a user needs in order to fix a failure, in a bounded number of lines.

use super::paint::{self, BOLD, DIM, PLAIN, WARN, paint};
use super::{board, diff};
use crate::model::{SolutionResult, TestResult, Verdict};

const INDENT: &str = "       ";
const OTHERS_NAMED: usize = 5;
const MESSAGE_LINES: usize = 20;

pub fn detail(result: &SolutionResult) -> String {
    lines(result).iter().map(|line| format!("{INDENT}{line}\n")).collect()
}

/// The same without colours, for a file.
pub fn plain_detail(result: &SolutionResult) -> String {
    anstream::adapter::strip_str(&lines(result).join("\n")).to_string()
}

pub fn plain_evidence(test: &TestResult) -> String {
    anstream::adapter::strip_str(&evidence(test).join("\n")).to_string()
}

fn lines(result: &SolutionResult) -> Vec<String> {
    let mut lines = Vec::new();
    if matches!(result.verdict, Verdict::Ce | Verdict::Je) {
        let message: Vec<_> = result.message.iter().flat_map(|message| message.lines()).collect();
        lines.extend(message.iter().take(MESSAGE_LINES).map(|line| paint(PLAIN, line)));
        lines.extend((message.len() > MESSAGE_LINES).then(|| paint(DIM, "…")));
    }
    let mut failures: Vec<_> = result.failures().collect();
    if !failures.is_empty() {
        let first = failures.remove(0);
        lines.push(headline(first));
        lines.extend(evidence(first));
        if first.verdict != Verdict::Je
            && let Some(index) = failures.iter().position(|test| test.verdict == Verdict::Je)
        {
            lines.push(headline(failures.remove(index)));
        }
        if !failures.is_empty() {
            let name = |test: &&TestResult| format!("{} {}", paint(PLAIN, &test.name), paint::verdict(test.verdict, 0));
            let mut names: Vec<_> = failures.iter().take(OTHERS_NAMED).map(name).collect();
            names
                .extend((failures.len() > OTHERS_NAMED).then(|| format!("and {} more", failures.len() - OTHERS_NAMED)));
            lines.push(format!("{} {}", paint(DIM, "also failed:"), names.join(", ")));
        }
        let only_this = format!("--test={}", globset::escape(&first.name));
        let only_this = if first.name.starts_with('-') {
            shell_words::quote(&only_this).into()
        } else {
            format!("--test {}", shell_words::quote(&only_this[7..]))
        };
        lines.push(format!("{} {}", paint(DIM, "rerun:"), paint(PLAIN, format!("{} {only_this}", result.rerun))));
    }
    lines
}

fn headline(test: &TestResult) -> String {
    let message = paint(PLAIN, test.message.as_deref().unwrap_or_default());
    format!("{} {}: {message}", paint(BOLD, format!("test {}", test.name)), paint::verdict(test.verdict, 0))
}

pub fn evidence(test: &TestResult) -> Vec<String> {
    let mut lines = Vec::new();
    let Some(detail) = &test.detail else { return lines };
    lines.extend(detail.difference.iter().flat_map(diff::lines));
    if let Some(explanation) = &detail.explanation {
        lines.push(paint(BOLD, &explanation.summary));
        lines.extend(board::side_by_side(&explanation.drawings));
    }
    for (label, text) in [
        ("args:", &detail.arguments),
        ("input:", &detail.input),
        ("output:", &detail.output),
        ("talk:", &detail.dialogue),
        ("stderr:", &detail.stderr),
    ] {
        for (index, line) in text.lines().enumerate() {
            let label = if index == 0 { label } else { "" };
            lines.push(format!("{} {}", paint(DIM, format!("{label:7}")), paint(PLAIN, line)));
        }
    }
    lines.extend(
        detail.hint.iter().chain(&detail.advice).map(|hint| format!("{} {}", paint(WARN, "hint:"), paint(PLAIN, hint))),
    );
    lines
}
