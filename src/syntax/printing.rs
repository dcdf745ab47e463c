//! The texts that a source prints.

use std::ops::Range;

use super::tokens::{Kind, Token};
use super::{Code, Family};

/// What prints, in lower case.
const PRINTS: [&str; 12] = [
    "print",
    "println",
    "printf",
    "fprintf",
    "puts",
    "fputs",
    "cout",
    "write",
    "writeln",
    "writeline",
    "log",
    "fprintln",
];

/// Whether a source has any statement that may print.
pub fn prints(code: &Code) -> bool {
    code.tokens()
        .any(|token| match &*token.text.to_lowercase() {
            // In the other languages it is a logarithm.
            "log" => code.family == Family::JavaScript,
            "stdout" | "putchar" | "pprint" => true,
            word => PRINTS.contains(&word),
        })
}

/// The spans of the strings in the statements that print, without their quotes. What such a
/// statement passes to another function is not printed.
pub fn printed_strings(code: &Code) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    let mut is_printing = false;
    // For each bracket that the statement has open, whether it is another function's.
    let mut brackets = Vec::new();
    let mut follows_function = false;

    for token in code.tokens() {
        let starts_statement = token.starts_line && !token.text.starts_with('<');
        if brackets.is_empty() && (starts_statement || matches!(token.text, ";" | ")")) {
            is_printing = false;
        }

        let prints = PRINTS.iter().any(|it| it.eq_ignore_ascii_case(token.text));
        match token.text {
            _ if !is_printing => is_printing = prints,
            "(" => brackets.push(follows_function),
            ")" => drop(brackets.pop()),
            _ if brackets.contains(&true) => {}
            _ => spans.extend(inside_of_string(&token, code.family)),
        }
        follows_function = token.kind == Kind::Name
            && !prints
            && !matches!(token.text, "else" | "format" | "Format");
    }
    spans
}

fn inside_of_string(token: &Token, family: Family) -> Option<Range<usize>> {
    if token.kind != Kind::Literal {
        return None;
    }
    let quotes: &[char] = match family {
        Family::Python | Family::JavaScript => &['"', '\'', '`'],
        _ => &['"'],
    };

    let quoted = &token.text[token.text.find(quotes)?..];
    let rest = quoted.trim_start_matches(quotes);
    let start = token.span().end - rest.len();
    Some(start..start + rest.trim_end_matches(quotes).len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_strings_of_a_printing_statement_are_found() {
        for (family, source, expected) in [
            (
                Family::Python,
                "print('a' if f('x') else\n\"b\")\ng('c')",
                "a b",
            ),
            (
                Family::Cpp,
                "f(\"a\"); cout << 'b'\n<< \"c\"; g(\"d\");",
                "c",
            ),
            (Family::Rust, "println!(\"a\"); f(\"b\");", "a"),
        ] {
            let spans = printed_strings(&Code::new(source.as_bytes(), family));
            let found: Vec<_> = spans.into_iter().map(|span| &source[span]).collect();
            assert_eq!(found.join(" "), expected, "{source}");
        }
    }
}
