//! The view of `run --watch`.

use std::io::{IsTerminal, Write};

use super::paint::{self, PLAIN, paint};
use crate::model::{SolutionResult, Verdict};

/// The line for a solution's result on the tests that it failed before, unless it did not get as
/// far as those.
pub fn preview(result: &SolutionResult) -> Option<String> {
    let news = match result.failures().next() {
        Some(test) => format!(
            "test {}: {}",
            test.name,
            test.message.as_deref().unwrap_or_default()
        ),
        None if result.verdict() == Verdict::Ac => "they pass now".into(),
        None => return None,
    };
    let line = paint(
        PLAIN,
        format!("{}  {}  {news}", result.problem, result.solution),
    );
    Some(format!(
        "  {} {line}\n",
        paint::verdict(result.verdict(), 4)
    ))
}

/// Clears a terminal, also one without colours. A file or a pipe keeps every round.
pub fn clear_screen() {
    let mut stdout = std::io::stdout();
    let is_dumb = std::env::var_os("TERM").is_none_or(|name| name == "dumb");
    if stdout.is_terminal() && !is_dumb {
        // The next write reports a failure.
        let _ = stdout.write_all(b"\x1b[H\x1b[2J");
    }
}
