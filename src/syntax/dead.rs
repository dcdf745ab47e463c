//! Statements that plainly never run: those under a false condition, and those after a jump.

use super::Family;
use super::nesting::{indentation, length_until, nesting};
use super::tokens::{Kind, Token};

/// The most tokens in a branch without braces. It keeps the time linear if semicolons are missing.
const MAX_BARE_BRANCH: usize = 200;

/// The tokens of `text` without such statements.
pub fn without_dead_code<'a>(text: &str, tokens: Vec<Token<'a>>, family: Family) -> Vec<Token<'a>> {
    if family == Family::Python {
        return by_indentation(text, &tokens);
    }

    // Where a brace is missing, nothing says where a block ends.
    let count = |brace| tokens.iter().filter(|token| token.text == brace).count();
    if count("{") != count("}") {
        return tokens;
    }
    by_braces(&tokens, family)
}

/// The length of the `if` or `while` and its false condition, if `tokens` start with those.
pub fn false_header(tokens: &[Token]) -> Option<usize> {
    if !matches!(tokens.first()?.text, "if" | "while") {
        return None;
    }

    let brackets = tokens[1..].iter().take_while(|it| it.text == "(").count();
    let end = 1 + brackets + false_value(&tokens[1 + brackets..])?;
    let closing = tokens.get(end..end + brackets)?;
    let is_closed = closing.iter().all(|token| token.text == ")");
    is_closed.then_some(end + brackets)
}

/// The length of the false constant that `tokens` start with, such as `!true` or `1 > 2`.
fn false_value(tokens: &[Token]) -> Option<usize> {
    if let Some(length) = false_comparison(tokens) {
        return Some(length);
    }
    match (tokens.first()?.text, tokens.get(1).map(|next| next.text)) {
        ("0" | "false" | "False", _) => Some(1),
        ("!" | "not", Some("1" | "true" | "True")) => Some(2),
        _ => None,
    }
}

fn false_comparison(tokens: &[Token]) -> Option<usize> {
    let left: u64 = tokens.first()?.text.parse().ok()?;
    let signs = tokens[1..].iter().take_while(|it| it.kind == Kind::Symbol);
    let signs: Vec<_> = signs.take(2).map(|token| token.text).collect();
    let right: u64 = tokens.get(1 + signs.len())?.text.parse().ok()?;

    let holds = match signs[..] {
        ["<"] => left < right,
        [">"] => left > right,
        ["<", "="] => left <= right,
        [">", "="] => left >= right,
        ["=", "="] => left == right,
        ["!", "="] => left != right,
        _ => return None,
    };
    (!holds).then_some(signs.len() + 2)
}

fn is_jump(token: &Token) -> bool {
    matches!(token.text, "return" | "break" | "continue")
}

fn by_indentation<'a>(text: &str, tokens: &[Token<'a>]) -> Vec<Token<'a>> {
    let mut kept = Vec::with_capacity(tokens.len());
    let mut lines = tokens.chunk_by(|_, next| !next.starts_line).peekable();
    let depth = |line: &[Token]| indentation(text, &line[0]);

    while let Some(line) = lines.next() {
        let own = depth(line);
        let after_header = false_header(line).and_then(|length| line.get(length));
        if after_header.is_some_and(|token| token.text == ":") {
            while lines.next_if(|next| depth(next) > own).is_some() {}
            lines.next_if(|next| depth(next) == own && next.len() == 2 && next[0].text == "else");
            continue;
        }

        kept.extend(line);
        if is_jump(&line[0]) && own > 0 {
            while lines.next_if(|next| depth(next) >= own).is_some() {}
        }
    }
    kept
}

fn by_braces<'a>(tokens: &[Token<'a>], family: Family) -> Vec<Token<'a>> {
    let has_semicolons = family.is_c_or_cpp() || family == Family::Java;
    let mut kept: Vec<Token> = Vec::with_capacity(tokens.len());
    let mut depth = 0;
    let mut rest = tokens;

    while let [token, after @ ..] = rest {
        let before = kept.last().map_or("", |last| last.text);
        if let Some(length) = false_branch(rest, before, has_semicolons) {
            rest = &rest[length..];
            continue;
        }

        if has_semicolons && depth > 0 && is_jump(token) && matches!(before, ";" | "{" | "}") {
            let length = length_until(rest, |ahead| ahead[0].text == ";") + 1;
            if rest.get(length - 1).is_some_and(|end| end.text == ";") {
                kept.extend(&rest[..length]);
                rest = &rest[length..];
                rest = &rest[length_until(rest, may_be_entered)..];
            } else {
                kept.extend(&rest[..length - 1]);
                rest = &rest[length - 1..];
            }
            continue;
        }

        depth += nesting(token);
        kept.push(*token);
        rest = after;
    }
    kept
}

/// The length of the branch that never runs, with its `else`, if `tokens` start with one.
fn false_branch(tokens: &[Token], before: &str, has_semicolons: bool) -> Option<usize> {
    let header = false_header(tokens)?;
    let body = &tokens[header..];
    let first = body.first()?;

    // A macro may end in `do { .. } while (0)`.
    let is_no_statement = before == "#" || (before == "}" && tokens[0].text == "while");
    let length = if first.text == "{" && before != "#" {
        length_until(&body[1..], |_| false) + 2
    } else if has_semicolons && first.kind == Kind::Name && !is_no_statement {
        let body = &body[..body.len().min(MAX_BARE_BRANCH)];
        let length = length_until(body, |ahead| matches!(ahead[0].text, ";" | "{"));
        if body.get(length)?.text != ";" {
            return None;
        }
        length + 1
    } else {
        return None;
    };

    let has_else = body.get(length).is_some_and(|next| next.text == "else");
    Some(tokens.len().min(header + length + usize::from(has_else)))
}

/// Whether code can be reached without the statement before it.
fn may_be_entered(ahead: &[Token]) -> bool {
    match ahead {
        [first, ..] if matches!(first.text, "case" | "default" | "#") => true,
        [label, colon, next, ..] => {
            label.kind == Kind::Name && colon.text == ":" && next.text != ":"
        }
        _ => false,
    }
}
