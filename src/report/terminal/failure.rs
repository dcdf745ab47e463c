//! What a user needs in order to fix a failure, in a bounded number of lines.

use super::paint::{self, BAD, BOLD, DIM, PLAIN, WARN, paint};
use super::window::{FILE_WIDTH, HANGING_INDENT, wrap, wrap_line};
use super::{board, diff};
use crate::model::{Crash, Detail, SolutionResult, TestResult, Verdict};
use crate::text::counted;

/// What stands before each line under a solution's own.
pub const INDENT: &str = "       ";
const OTHERS_NAMED: usize = 5;
const MESSAGE_LINES: usize = 20;
/// The width of the labels of excerpts, with the gap after them.
const LABEL_WIDTH: usize = 8;
/// The room in a report, whose lines are not wrapped.
const UNLIMITED: usize = usize::MAX;

/// What went wrong. If the streams `are_shown` in full, no excerpt repeats them.
pub fn detail(result: &SolutionResult, are_shown: bool, window: usize) -> String {
    indented(lines(result, are_shown, room_in(window)))
}

/// The same without colours, for a file.
pub fn plain_detail(result: &SolutionResult) -> String {
    without_colours(&lines(result, false, UNLIMITED))
}

pub fn plain_evidence(test: &TestResult) -> String {
    without_colours(&evidence(test, UNLIMITED))
}

/// What the compiler warned of.
pub fn warnings(result: &SolutionResult, window: usize) -> String {
    let mut lines = Vec::new();
    for line in result.warnings.iter().flat_map(|text| text.lines()) {
        let style = if line.contains("warning") { WARN } else { DIM };
        lines.extend(compiler_line(&paint(style, line), room_in(window)));
    }
    indented(lines)
}

/// The line of a crash that a second build has found.
pub fn explanation(solution: &str, test: &str, crash: &Crash, window: usize) -> String {
    let title = format!("  {solution} was built again to find where it fails on test {test}:");
    let title = wrap(&paint::line(DIM, title), window);
    format!("\n{title}{}", indented(crash_lines(crash, room_in(window))))
}

fn room_in(window: usize) -> usize {
    window.saturating_sub(INDENT.len())
}

fn indented(lines: Vec<String>) -> String {
    let indent = |line| format!("{INDENT}{line}\n");
    lines.into_iter().map(indent).collect()
}

fn without_colours(lines: &[String]) -> String {
    anstream::adapter::strip_str(&lines.join("\n")).to_string()
}

fn sentence(text: &str, room: usize) -> Vec<String> {
    wrap_line(text, HANGING_INDENT, room)
}

/// A compiler points at columns of the line above, so only its very long lines are wrapped.
fn compiler_line(line: &str, room: usize) -> Vec<String> {
    sentence(line, room.max(room_in(FILE_WIDTH)))
}

fn lines(result: &SolutionResult, are_shown: bool, room: usize) -> Vec<String> {
    let mut lines = Vec::new();
    if matches!(result.verdict(), Verdict::Ce | Verdict::Je)
        && let Some(message) = &result.message
    {
        lines.extend(message_lines(message, room));
    }

    let mut others: Vec<_> = result.failures().collect();
    if others.is_empty() {
        return lines;
    }

    let first = others.remove(0);
    lines.extend(headline(first, room));
    if are_shown {
        lines.extend(evidence(&without_excerpts(first), room));
    } else {
        lines.extend(evidence(first, room));
    }

    if first.verdict != Verdict::Je
        && let Some(index) = others.iter().position(|test| test.verdict == Verdict::Je)
    {
        lines.extend(headline(others.remove(index), room));
    }
    if !others.is_empty() {
        lines.extend(sentence(&also_failed(&others), room));
    }

    // The command stays on one line, so that it can be copied.
    if !are_shown {
        let command = paint(PLAIN, rerun_command(result, first));
        lines.push(format!("{} {command}", paint(DIM, "rerun:")));
    }
    lines
}

/// The start of what a compiler or the judge said.
fn message_lines(message: &str, room: usize) -> Vec<String> {
    let mut lines = Vec::new();
    for line in message.lines().take(MESSAGE_LINES) {
        lines.extend(compiler_line(&paint(PLAIN, line), room));
    }

    let rest = message.lines().skip(MESSAGE_LINES).count();
    if rest > 0 {
        let rest = counted(rest, "more line");
        lines.push(paint(DIM, format!("… and {rest}; see -r FILE.html")));
    }
    lines
}

/// Such as "wrong answer on test 3: line 1: expected 42, got 40".
fn headline(test: &TestResult, room: usize) -> Vec<String> {
    let verdict = paint::meaning(test.verdict);
    let mut text = format!(
        "{verdict} on {}",
        paint(BOLD, format!("test {}", test.name))
    );
    if let Some(message) = &test.message {
        text += &format!(": {}", paint(PLAIN, message));
    }
    sentence(&text, room)
}

fn also_failed(tests: &[&TestResult]) -> String {
    let mut names = Vec::new();
    for test in tests.iter().take(OTHERS_NAMED) {
        let verdict = paint::verdict(test.verdict, 0);
        names.push(format!("test {} ({verdict})", paint(PLAIN, &test.name)));
    }
    if tests.len() > OTHERS_NAMED {
        let rest = counted(tests.len() - OTHERS_NAMED, "more test");
        names.push(format!("and {rest}; -r FILE.html lists all"));
    }
    format!("{} {}", paint(DIM, "also failed:"), names.join(", "))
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

fn without_excerpts(test: &TestResult) -> TestResult {
    let mut test = test.clone();
    if let Some(detail) = &mut test.detail {
        detail.input.clear();
        detail.output.clear();
        detail.dialogue.clear();
        detail.stderr.clear();
        detail.trace.clear();
    }
    test
}

/// What shows why the test failed, in lines for `room` columns.
pub fn evidence(test: &TestResult, room: usize) -> Vec<String> {
    let mut lines = Vec::new();
    let Some(detail) = &test.detail else {
        return lines;
    };

    if let Some(crash) = &detail.crash {
        lines.extend(crash_lines(crash, room));
    }
    if let Some(difference) = &detail.difference {
        lines.extend(diff::lines(difference));
    }
    if let Some(explanation) = &detail.explanation {
        lines.extend(sentence(&paint(BOLD, &explanation.summary), room));
        lines.extend(board::side_by_side(&explanation.drawings));
    }
    lines.extend(excerpts(detail, room));

    for hint in detail.hint.iter().chain(&detail.advice) {
        let text = format!("{} {}", paint(WARN, "hint:"), paint(PLAIN, hint));
        lines.extend(sentence(&text, room));
    }
    lines
}

fn crash_lines(crash: &Crash, room: usize) -> Vec<String> {
    let place = paint(BOLD, format!("{}:{}:", crash.file, crash.line));
    let mut lines = sentence(&format!("{place} {}", paint(BAD, &crash.cause)), room);

    let margin = paint(DIM, format!("{} │", crash.line));
    lines.push(format!("  {margin} {}", paint(PLAIN, &crash.code)));
    lines
}

fn excerpts(detail: &Detail, room: usize) -> Vec<String> {
    // In an input or an output, a line break would look like part of the data.
    let parts = [
        ("run:", &detail.command, room),
        ("args:", &detail.arguments, room),
        ("input:", &detail.input, UNLIMITED),
        ("output:", &detail.output, UNLIMITED),
        ("talk:", &detail.dialogue, UNLIMITED),
        ("stderr:", &detail.stderr, room),
        ("trace:", &detail.trace, room),
    ];

    let mut lines = Vec::new();
    for (mut label, text, room) in parts {
        for line in text.lines() {
            let label_cell = paint(DIM, paint::padded(label, LABEL_WIDTH - 1));
            let line = format!("{label_cell} {}", paint(PLAIN, line));
            lines.extend(wrap_line(&line, LABEL_WIDTH + HANGING_INDENT, room));
            label = "";
        }
    }
    lines
}
