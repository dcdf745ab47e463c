//! Tokens that can be added to a program without changing what it does.

use std::collections::{HashMap, HashSet};

use super::Family;
use super::nesting::{length_until, nesting};
use super::reach::Piece;
use super::tokens::{Kind, Token};

/// A statement, as the variables that it may declare or set.
struct Statement<'t, 'a> {
    /// The words before the first variable, such as its type.
    head: &'t [Token<'a>],
    /// Each with the comma or semicolon after it.
    parts: Vec<&'t [Token<'a>]>,
    declares: bool,
}

impl<'t, 'a> Statement<'t, 'a> {
    fn new(tokens: &'t [Token<'a>]) -> Self {
        let words = tokens.iter().take_while(|it| it.kind == Kind::Name).count();
        let (head, mut rest) = tokens.split_at(words.saturating_sub(1));
        let declares = head.iter().any(|word| is_basic_type(word.text));

        let mut parts = Vec::new();
        while !rest.is_empty() {
            let mut length = rest.len();
            if declares {
                length = length.min(length_until(rest, |ahead| ahead[0].text == ",") + 1);
            }
            parts.push(&rest[..length]);
            rest = &rest[length..];
        }
        Self {
            head,
            parts,
            declares,
        }
    }

    /// The variable that a part declares or sets, if it does nothing else.
    fn target(&self, part: &[Token<'a>]) -> Option<&'a str> {
        let part = match part {
            [rest @ .., end] if matches!(end.text, "," | ";") => rest,
            _ => part,
        };
        let (name, mut rest) = match part {
            [one, two, name] if is_step(one, two) => return Some(name.text),
            [name, rest @ ..] if name.kind == Kind::Name => (name.text, rest),
            _ => return None,
        };
        while let [open, inside @ ..] = rest
            && open.text == "["
        {
            rest = inside.get(length_until(inside, |_| false) + 1..)?;
        }

        let is_set = match rest {
            [] => self.declares,
            [one, two] if is_step(one, two) => true,
            [sign, next, ..] if sign.text == "=" => next.text != "=",
            [sign, next, ..] => next.text == "=" && "+-*/%^|&".contains(sign.text),
            _ => false,
        };
        let is_call = |pair: &[Token]| pair[0].kind == Kind::Name && pair[1].text == "(";
        (is_set && !part.windows(2).any(is_call)).then_some(name)
    }

    /// Its tokens without the parts that only set a name in `unread`.
    fn without(&self, unread: &HashSet<&str>) -> Vec<Token<'a>> {
        let mut kept = self.head.to_vec();
        for part in &self.parts {
            if !self.target(part).is_some_and(|name| unread.contains(name)) {
                kept.extend(*part);
            }
        }
        if kept.len() == self.head.len() {
            return Vec::new();
        }

        // The last part may be gone, and its semicolon with it.
        let end = self.parts.last().and_then(|part| part.last());
        if let Some(end) = end
            && kept.pop_if(|last| last.text == ",").is_some()
        {
            kept.push(*end);
        }
        kept
    }
}

/// Whether two tokens are `++` or `--`.
fn is_step(one: &Token, two: &Token) -> bool {
    one.text == two.text && matches!(one.text, "+" | "-")
}

fn statements<'t, 'a>(
    tokens: &'t [Token<'a>],
    family: Family,
) -> impl Iterator<Item = &'t [Token<'a>]> {
    tokens.chunk_by(move |last, next| match last.text {
        ";" => false,
        _ if family == Family::Python => !next.starts_line,
        text => !matches!(text, "{" | "}"),
    })
}

/// The variables that are mentioned only where they are declared or set.
pub fn unread_names<'a>(pieces: &[Piece<'a>], family: Family) -> HashSet<&'a str> {
    let mut is_read = HashMap::<_, bool>::new();
    for tokens in pieces.iter().flat_map(|it| statements(&it.tokens, family)) {
        let statement = Statement::new(tokens);
        let parts = statement.parts.iter();
        let parts = parts.map(|part| (*part, statement.target(part)));
        for (part, target) in parts.chain([(statement.head, None)]) {
            for name in part.iter().filter(|token| token.kind == Kind::Name) {
                *is_read.entry(name.text).or_default() |= target != Some(name.text);
            }
        }
    }

    is_read.retain(|_, is_read| !*is_read);
    is_read.into_keys().collect()
}

/// The tokens without the variables in `unread`, empty statements, braces, needless brackets,
/// modifiers and `std::`.
pub fn without_noise<'a>(
    tokens: &[Token<'a>],
    family: Family,
    unread: &HashSet<&str>,
) -> Vec<Token<'a>> {
    let is_python = family == Family::Python;
    let mut kept = Vec::with_capacity(tokens.len());
    for statement in statements(tokens, family) {
        if matches!(statement, [only] if only.text == ";") {
            continue;
        }
        let mut statement = Statement::new(statement).without(unread);
        unwrap_value(&mut statement, is_python);

        let mut rest = &statement[..];
        while let [token, after @ ..] = rest {
            rest = after;
            match (token.text, after) {
                ("std", [one, two, ..]) if one.text == ":" && two.text == ":" => rest = &after[2..],
                ("this", [dot, ..]) if dot.text == "." => rest = &after[1..],
                (";" | "pass", _) if is_python => {}
                ("{" | "}", _) if !is_python => {}
                (
                    "public" | "private" | "protected" | "static" | "final" | "const" | "inline",
                    _,
                ) => {}
                (word, [next, ..]) if is_basic_type(word) && is_basic_type(next.text) => {}
                _ => kept.push(*token),
            }
        }
    }
    kept
}

/// Takes away the brackets around all that a statement assigns, returns or, in Python, tests.
fn unwrap_value(statement: &mut Vec<Token>, is_python: bool) {
    let close = match statement[..] {
        [.., last] if last.text == ")" => statement.len() - 1,
        [.., last, end] if last.text == ")" && matches!(end.text, ";" | ":") => statement.len() - 2,
        _ => return,
    };

    let mut depth = 0;
    let open = statement[..=close].iter().rposition(|token| {
        depth += nesting(token);
        depth == 0
    });
    let Some(open @ 1..) = open else {
        return;
    };

    let is_needless = match statement[open - 1].text {
        "=" | "return" => true,
        "if" | "elif" | "while" => is_python,
        _ => false,
    };
    if is_needless {
        statement.remove(close);
        statement.remove(open);
    }
}

#[rustfmt::skip]
pub fn is_basic_type(word: &str) -> bool {
    matches!(
        word,
        "auto" | "bool" | "boolean" | "byte" | "char" | "double" | "Double" | "float" | "int"
            | "Integer" | "long" | "Long" | "short" | "signed" | "size_t" | "string" | "String"
            | "unsigned" | "var" | "void" | "i32" | "i64" | "u32" | "u64" | "usize" | "f64"
    )
}
