//! Stdout and stderr. A reader that goes away early, such as `head`, is not an error.

use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::sync::OnceLock;

use clap::ColorChoice;

use crate::report::terminal::paint::{BAD, PLAIN, WARN, paint};
use crate::text::counted;

const MAX_MESSAGES: usize = 20;

static WRITE_FAILURE: OnceLock<String> = OnceLock::new();

pub fn choose_colors(choice: ColorChoice) {
    match choice {
        ColorChoice::Auto => {}
        ColorChoice::Always => anstream::ColorChoice::Always.write_global(),
        ColorChoice::Never => anstream::ColorChoice::Never.write_global(),
    }
}

/// Judging goes on after a failure here, so that the report files still get written.
pub fn print(text: &str) {
    let mut stdout = anstream::stdout().lock();
    if let Err(error) = stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush())
        && error.kind() != ErrorKind::BrokenPipe
    {
        WRITE_FAILURE.get_or_init(|| error.to_string());
    }
}

pub fn finish() -> anyhow::Result<()> {
    WRITE_FAILURE.get().map_or(Ok(()), |error| anyhow::bail!("cannot write to stdout: {error}"))
}

pub fn error(message: impl Display) {
    errors(&[message]);
}

pub fn errors(messages: &[impl Display]) {
    tell(paint(BAD.bold(), "error:"), messages);
}

pub fn warnings(messages: &[impl Display]) {
    tell(paint(WARN.bold(), "warning:"), messages);
}

fn tell(label: String, messages: &[impl Display]) {
    let shown = messages.iter().take(MAX_MESSAGES).map(ToString::to_string);
    let rest =
        (messages.len() > MAX_MESSAGES).then(|| format!("and {}", counted(messages.len() - MAX_MESSAGES, "other")));
    for message in shown.chain(rest) {
        // Later lines are indented, so that none can pass for a message of its own.
        let lines: Vec<_> = message.split('\n').map(|line| paint(PLAIN, line)).collect();
        let _ = writeln!(anstream::stderr(), "{label} {}", lines.join("\n    "));
    }
}
