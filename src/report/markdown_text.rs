//! Keeps users' text from being read as Markdown.

use crate::text::visible;

pub fn longest_backticks(text: &str) -> usize {
    text.split(|character| character != '`')
        .map(str::len)
        .max()
        .unwrap_or(0)
}

/// Text that is safe within a line. Unless it is plain it becomes a code span, as only that also
/// keeps GitHub from making links and @mentions.
pub fn inline(text: &str) -> String {
    let text = visible(text);
    let is_plain = |character: char| character.is_alphanumeric() || " -/.,'".contains(character);
    if text.chars().all(is_plain) && !text.to_lowercase().contains("www.") {
        return text;
    }
    let ticks = "`".repeat(longest_backticks(&text) + 1);
    let space = if text.contains('`') { " " } else { "" };
    format!("{ticks}{space}{text}{space}{ticks}")
}

/// Text that is safe in a table, which is split into cells before anything else is read. Parsers
/// differ on a backslash before an escaped bar, so none is left there.
pub fn table_cell(text: &str) -> String {
    inline(text).replace("\\|", "\\ |").replace('|', "\\|")
}
