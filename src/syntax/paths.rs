//! The files that a source may open, as far as its strings show.

use std::collections::BTreeSet;
use std::path::Path;

use super::Code;
use super::tokens::{Kind, Token};

/// The contents of the source's strings.
pub fn strings(code: &Code) -> BTreeSet<String> {
    code.tokens().filter_map(|token| content(&token)).collect()
}

/// The source with what `change` gives for the content of each plain string.
pub fn with_strings(code: &Code, change: impl Fn(&str) -> Option<String>) -> Vec<u8> {
    let plain = code
        .tokens()
        .filter(|token| token.text.starts_with(['"', '\'']));
    code.edited(plain.filter_map(|token| {
        let changed = change(&content(&token)?)?;
        let quote = &token.text[..1];
        Some((token.span(), format!("{quote}{changed}{quote}")))
    }))
}

/// The strings in the statements that put a file in the place of the standard input.
pub fn redirected_inputs(code: &Code) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    for line in code.lines() {
        let statements = line.split(|token| token.text == ";");
        for statement in statements.filter(|statement| redirects(statement, "stdin", "setIn")) {
            found.extend(statement.iter().filter_map(content));
        }
    }
    found
}

/// Whether a statement puts a file in the place of a standard stream. `setter` does that in Java.
pub(super) fn redirects(statement: &[Token], stream: &str, setter: &str) -> bool {
    let words: Vec<_> = statement.iter().map(|token| token.text).collect();
    let assigns = |three: &[&str]| three[..2] == [stream, "="] && three[2] != "=";

    (words.contains(&"freopen") && words.contains(&stream))
        || words.iter().any(|word| word.eq_ignore_ascii_case(setter))
        || words.windows(3).any(assigns)
}

/// Whether one of some strings is a path to a file of this name, or is its extension. Letter case
/// does not count.
pub fn may_name(strings: &BTreeSet<String>, file: &Path) -> bool {
    let name = lower_case_name(file);
    strings
        .iter()
        .map(|string| last_part(string))
        .any(|last| name == last || (last.starts_with('.') && name.ends_with(&last)))
}

/// Whether some strings have a file's name, whole or as its stem and its extension.
pub fn spell_out(strings: &BTreeSet<String>, file: &Path) -> bool {
    let name = lower_case_name(file);
    let has = |part: &str| strings.iter().any(|string| last_part(string) == part);
    has(&name)
        || name
            .rfind('.')
            .is_some_and(|dot| has(&name[..dot]) && has(&name[dot..]))
}

fn lower_case_name(file: &Path) -> String {
    let name = file.file_name().unwrap_or_default();
    name.to_string_lossy().to_lowercase()
}

fn last_part(path: &str) -> String {
    path.rsplit(['/', '\\'])
        .next()
        .unwrap_or_default()
        .to_lowercase()
}

/// What is between the quotes of a literal.
pub(super) fn content(token: &Token) -> Option<String> {
    const QUOTES: [char; 3] = ['"', '\'', '`'];

    if token.kind != Kind::Literal {
        return None;
    }
    let (_, rest) = token.text.split_once(QUOTES)?;
    Some(rest.trim_matches(QUOTES).replace(r"\\", r"\"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::Family::*;

    #[test]
    fn only_a_file_that_replaces_stdin_is_a_redirected_input() {
        for (family, source, names) in [
            (C, r#"fopen("a.txt"); freopen(N ".inp", m, stdin);"#, ".inp"),
            (C, r#"freopen("out.txt", "w", stdout);"#, ""),
            (Python, "sys.stdin = open('in.txt')\nopen('a')", "in.txt"),
            (Python, "a = sys.stdin == open('b')", ""),
            (Java, r#"System.setIn(new Stream("a\\b"));"#, r"a\b"),
        ] {
            let found = redirected_inputs(&Code::new(source.as_bytes(), family));
            assert_eq!(Vec::from_iter(found).join(" "), names, "{source}");
        }
    }
}
