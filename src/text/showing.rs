//! Makes any bytes safe and short enough to show.

use std::fmt::Write;

use bstr::ByteSlice;

/// The most characters of one line that a message quotes.
const INLINE_WIDTH: usize = 200;

/// The bytes as one line, with control characters and invisible characters escaped. Applying it
/// again changes nothing.
pub fn visible(bytes: impl AsRef<[u8]>) -> String {
    let mut text = String::new();
    for chunk in bytes.as_ref().utf8_chunks() {
        for character in chunk.valid().chars() {
            let _ = match character {
                '\t' | '\r' | '\n' => write!(text, "{}", character.escape_default()),
                _ if character.is_ascii_control() => write!(text, "\\x{:02X}", character as u8),
                _ if is_invisible(character) => write!(text, "{}", character.escape_unicode()),
                _ => text.write_char(character),
            };
        }
        for byte in chunk.invalid() {
            let _ = write!(text, "\\x{byte:02X}");
        }
    }
    text
}

fn is_invisible(character: char) -> bool {
    character.is_control()
        || (character.is_whitespace() && character != ' ')
        || matches!(
            character,
            '\u{ad}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}'
                | '\u{2060}'..='\u{206f}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}'
        )
}

/// The first `width` characters, made visible, with an ellipsis if there were more.
pub fn shortened(bytes: &[u8], width: usize) -> String {
    match bytes.char_indices().nth(width) {
        Some((end, ..)) => visible(&bytes[..end]) + "…",
        None => visible(bytes),
    }
}

/// The first and last lines of a text, each shortened.
pub fn excerpt(bytes: &[u8], first: usize, last: usize, width: usize) -> String {
    let lines: Vec<_> = ByteSlice::lines(bytes.trim_ascii_end()).collect();
    let show = |line: &&[u8]| shortened(&line.replace("\t", "    "), width);

    let shown: Vec<_> = if lines.len() <= first + last {
        lines.iter().map(show).collect()
    } else {
        let start = &lines[..first];
        let end = &lines[lines.len() - last..];
        start
            .iter()
            .map(show)
            .chain(["…".into()])
            .chain(end.iter().map(show))
            .collect()
    };
    shown.join("\n")
}

/// The first and last lines of what a program said, as one line within a message.
pub fn inline_excerpt(bytes: &[u8], first: usize, last: usize) -> String {
    excerpt(bytes, first, last, INLINE_WIDTH).replace('\n', " ")
}

/// The last line of what a program said, for a message.
pub fn last_line(bytes: &[u8]) -> String {
    let line = ByteSlice::lines(bytes.trim_ascii_end()).next_back();
    inline_excerpt(line.unwrap_or_default(), 1, 0)
}

/// A number and its noun, such as "1 test" or "3 tests".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The first `most` names and the number of the others, such as "a, b and 3 more".
pub fn first_few(names: &[impl AsRef<str>], most: usize) -> String {
    let named: Vec<_> = names.iter().take(most).map(AsRef::as_ref).collect();
    let named = named.join(", ");
    if names.len() > most {
        format!("{named} and {} more", names.len() - most)
    } else {
        named
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn invisible_bytes_are_escaped_once() {
        let shown = visible(b"\xC3\xA9\0\x1b[1m\xFF\t\xC2\xA0\xEF\xBB\xBF");
        assert_eq!(shown, r"é\x00\x1B[1m\xFF\t\u{a0}\u{feff}");
        assert_eq!(visible(&shown), shown);
    }

    #[test]
    fn names_beyond_the_first_few_are_counted() {
        assert_eq!(first_few(&["a", "b"], 2), "a, b");
        assert_eq!(first_few(&["a", "b", "c"], 2), "a, b and 1 more");
    }

    #[test]
    fn an_excerpt_keeps_both_ends() {
        assert_eq!(excerpt(b"first line\n2\n3\n4\n", 1, 1, 5), "first…\n…\n4");
        assert_eq!(inline_excerpt(b"1\n2\n3\n", 1, 1), "1 … 3");
        assert_eq!(last_line(b"1\n2\r\n\n"), "2");
    }
}
