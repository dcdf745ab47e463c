//! How wide the window is, and lines that are broken to fit it.

use std::os::fd::AsFd;

use anstream::adapter::strip_str;
use unicode_width::UnicodeWidthStr;

/// The width of a file or a pipe. Most messages stay on one line there, so that they can be searched.
pub const FILE_WIDTH: usize = 160;
/// How much further than its first line a paragraph's other lines are indented.
pub const HANGING_INDENT: usize = 2;

/// The number of columns of a terminal. For a file or a pipe, `COLUMNS` can set it.
pub fn width_of(stream: impl AsFd) -> usize {
    if let Some((width, _)) = terminal_size::terminal_size_of(stream) {
        return width.0.into();
    }

    let stated = std::env::var("COLUMNS").ok();
    match stated.and_then(|columns| columns.parse().ok()) {
        Some(0) | None => FILE_WIDTH,
        Some(columns) => columns,
    }
}

/// The columns that a text takes up, without its colours.
pub fn columns(text: &str) -> usize {
    strip_str(text).map(UnicodeWidthStr::width).sum()
}

/// Breaks each line that is too long. In a table's row, the rest goes under the last column.
pub fn wrap(text: &str, window: usize) -> String {
    let mut wrapped = Vec::new();
    for line in text.split('\n') {
        wrapped.extend(wrap_line(line, indent_of_rest(line, window), window));
    }
    wrapped.join("\n")
}

fn indent_of_rest(line: &str, window: usize) -> usize {
    let plain = strip_str(line).to_string();
    let content = plain.trim();
    let margin = plain.len() - plain.trim_start().len();

    if let Some(gap) = content.rfind("  ") {
        let last_column = margin + content[..gap + 2].width();
        if last_column <= window / 2 {
            return last_column;
        }
    }
    margin + HANGING_INDENT
}

/// Breaks a line at its spaces, and indents all but the first part. A word that is too long, such as
/// a path, stays whole so that it can be copied.
pub fn wrap_line(line: &str, indent: usize, window: usize) -> Vec<String> {
    let mut lines = Vec::new();
    let mut current = String::new();
    let mut used = 0;

    for piece in line.split_inclusive(' ') {
        let word_width = columns(piece.trim_end());
        let overflows = word_width > 0 && used + word_width > window;
        // A break does not help a word that is too long for any line, unless much comes before it.
        let gains_room = indent + word_width <= window || used > window / 2;
        if overflows && gains_room && used > indent {
            lines.push(current.trim_end().to_owned());
            current = " ".repeat(indent);
            used = indent;
        }
        current += piece;
        used += columns(piece);
    }

    lines.push(current);
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_lines_are_broken_at_spaces() {
        for (text, wrapped) in [
            ("fits in twenty cells\n\n", "fits in twenty cells\n\n"),
            (
                "  one two three four five",
                "  one two three four\n    five",
            ),
            (
                "  key  one two three four",
                "  key  one two three\n       four",
            ),
            ("a very late column  here", "a very late column\n  here"),
            (
                "in a/path/that/is/far/too/long b",
                "in a/path/that/is/far/too/long\n  b",
            ),
            ("名前名前名前 名前名前", "名前名前名前\n  名前名前"),
            (
                "\x1b[1mfits in\x1b[0m twenty cells",
                "\x1b[1mfits in\x1b[0m twenty cells",
            ),
        ] {
            assert_eq!(wrap(text, 20), wrapped);
        }
    }
}
