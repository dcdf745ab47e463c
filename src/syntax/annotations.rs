//! Python's type annotations, which do not change what a program does.

use super::nesting::{length_until, nesting};
use super::tokens::{Kind, Token};

/// The tokens of a line without the types of its parameters, its result or the variable it sets.
pub fn without_annotations<'a>(line: &[Token<'a>]) -> Vec<Token<'a>> {
    if line.iter().take(2).any(|token| token.text == "def") {
        return of_function(line);
    }

    let colon = length_until(line, |ahead| matches!(ahead[0].text, ":" | "="));
    let sign = length_until(line, |ahead| ahead[0].text == "=");
    let is_variable = match &line[..colon] {
        [name] => {
            name.kind == Kind::Name && !matches!(name.text, "else" | "try" | "except" | "finally")
        }
        [_, dot, _] => dot.text == ".",
        _ => false,
    };
    if is_variable && sign < line.len() {
        return [&line[..colon], &line[sign..]].concat();
    }
    line.to_vec()
}

fn of_function<'a>(line: &[Token<'a>]) -> Vec<Token<'a>> {
    let mut kept = Vec::new();
    let mut depth = 0;
    let mut rest = line;
    while let [token, after @ ..] = rest {
        let ends: &[&str] = match (depth, token.text) {
            (0, ":") => break,
            (0, "-") => &[":"],
            (1, ":") => &[",", "="],
            _ => {
                depth += nesting(token);
                kept.push(*token);
                rest = after;
                continue;
            }
        };
        rest = &after[length_until(after, |ahead| ends.contains(&ahead[0].text))..];
    }
    kept.extend(rest);
    kept
}
