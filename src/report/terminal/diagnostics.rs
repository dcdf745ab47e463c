//! Errors and warnings.

use anstyle::Style;

use super::paint::{BAD, BOLD, PLAIN, WARN, paint};
use super::window::wrap_line;
use crate::model::Diagnostic;
use crate::text::visible;

/// How many errors or warnings of one batch are shown. The rest are counted and logged.
const MAX_MESSAGES: usize = 20;
/// A message's later lines are indented, so that none can pass for a message of its own.
const INDENT: &str = "    ";

pub fn errors(errors: &[Diagnostic], window: usize) -> String {
    batch(BAD, "error:", errors, window)
}

pub fn warnings(warnings: &[Diagnostic], window: usize) -> String {
    batch(WARN, "warning:", warnings, window)
}

fn batch(style: Style, label: &str, diagnostics: &[Diagnostic], window: usize) -> String {
    let label = paint(style.bold(), label);
    let help_label = format!("  {}", paint(BOLD, "help:"));
    let (shown, rest) = diagnostics.split_at(diagnostics.len().min(MAX_MESSAGES));

    let mut text = String::new();
    for same_help in shown.chunk_by(|one, next| one.help == next.help) {
        for diagnostic in same_help {
            text += &message(&label, &diagnostic.headline(), window);
        }
        if let Some(help) = &same_help[0].help {
            text += &message(&help_label, help, window);
        }
    }

    if !rest.is_empty() {
        let more = format!("and {} more; set ACCOLADE_LOG=warn to see them", rest.len());
        text += &message(&label, &more, window);
    }
    for diagnostic in rest {
        tracing::warn!("{}", visible(diagnostic.to_string()));
    }
    text
}

fn message(label: &str, content: &str, window: usize) -> String {
    let mut lines = Vec::new();
    for line in content.split('\n') {
        let line = paint(PLAIN, line);
        let line = if lines.is_empty() {
            format!("{label} {line}")
        } else {
            format!("{INDENT}{line}")
        };
        lines.extend(wrap_line(&line, INDENT.len(), window));
    }
    lines.join("\n") + "\n"
}
