//! The calls with which a source ends its program.

use std::ops::Range;

use super::code::Edit;
use super::tokens::{Kind, Token};
use super::{Code, Family};

const EXITS: [&str; 9] = [
    "exit",
    "_exit",
    "_Exit",
    "quick_exit",
    "quit",
    "SystemExit",
    "Exit",
    "exitProcess",
    "halt",
];
/// The words before a function's name where it is declared.
const DECLARATIONS: [&str; 6] = ["void", "def", "fn", "fun", "func", "function"];
/// The words before a call that are not a type, in the languages that declare a function by its type.
const BEFORE_CALLS: [&str; 3] = ["return", "else", "do"];
/// The modules and classes in which the languages have their exits.
const RUNTIMES: [&str; 8] = [
    "sys",
    "os",
    "builtins",
    "std",
    "process",
    "System",
    "getRuntime",
    "Environment",
];
/// How far after a function's name its body is looked for.
const MAX_HEAD_TOKENS: usize = 100;

/// The names of exits that a source gives to functions or methods of its own.
pub fn declared_exits(code: &Code) -> Vec<&'static str> {
    let tokens: Vec<_> = code.tokens().collect();
    let mut names = Vec::new();
    for (index, pair) in tokens.windows(2).enumerate() {
        if let Some(name) = EXITS.iter().find(|name| **name == pair[0].text)
            && pair[1].text == "("
            && is_declaration(&tokens, index, code.family)
        {
            names.push(*name);
        }
    }
    names
}

/// Whether the name at `index`, which a bracket follows, is being declared.
fn is_declaration(tokens: &[Token], index: usize, family: Family) -> bool {
    let Some(previous) = tokens[..index].last() else {
        return false;
    };
    let is_type = previous.kind == Kind::Name
        && !tokens[index].starts_line
        && !BEFORE_CALLS.contains(&previous.text)
        && tokens[..index]
            .iter()
            .rev()
            .nth(1)
            .is_none_or(|it| it.text != "define");
    let mut after_brackets = tokens[index..]
        .iter()
        .take(MAX_HEAD_TOKENS)
        .skip_while(|it| it.text != ")");
    let has_body = after_brackets.nth(1).is_some_and(|it| it.text == "{");

    DECLARATIONS.contains(&previous.text)
        || match family {
            Family::C | Family::Cpp | Family::Java | Family::CSharp => is_type || has_body,
            Family::JavaScript | Family::Go => has_body,
            _ => false,
        }
}

/// Whether the name at `index`, which a bracket follows, calls one of the language's exits.
fn is_exit(tokens: &[Token], index: usize, family: Family, declared: &[&str]) -> bool {
    let name = tokens[index].text;
    if !EXITS.contains(&name) || is_declaration(tokens, index, family) {
        return false;
    }

    let mut before = tokens[..index].iter().rev().peekable();
    let is_member = before.peek().is_some_and(|it| it.text == ".");
    let is_qualified = before
        .peek()
        .is_some_and(|it| matches!(it.text, "." | ":" | "::"));
    let owner = before.find(|it| it.kind == Kind::Name);
    if is_qualified && owner.is_some_and(|it| RUNTIMES.contains(&it.text)) {
        return true;
    }

    // A method hides no built-in function in Python, which alone has `quit`.
    if family == Family::Python && !is_member {
        return true;
    }
    // In C, a declaration of an exit is that of the library's.
    name != "quit" && (family == Family::C || !declared.contains(&name))
}

/// The source with `status` as the exit code of each call that may end the program with success.
/// Their arguments are still evaluated. Gives nothing if there is no such call. `declared` has the
/// [`declared_exits`] of the whole program.
pub fn with_exit_status(code: &Code, status: i32, declared: &[&str]) -> Option<Vec<u8>> {
    let tokens: Vec<_> = code.tokens().collect();
    let mut edits: Vec<Edit> = Vec::new();
    // For each open bracket, what goes before its partner.
    let mut closings = Vec::new();
    let text_at = |index: usize| tokens.get(index).map_or("", |token| token.text);

    for (index, token) in tokens.iter().enumerate() {
        let Range { start, end } = token.span();
        let previous = text_at(index.wrapping_sub(1));
        let next = text_at(index + 1);

        match token.text {
            "SystemExit" if previous == "raise" && next != "(" => {
                edits.push((end..end, format!("({status})")));
            }
            "(" => {
                let is_exit = index > 0 && is_exit(&tokens, index - 1, code.family, declared);
                let is_failure = text_at(index + 2) == ")"
                    && (next == "EXIT_FAILURE" || next.parse().is_ok_and(|code: u8| code > 0));
                if !is_exit || is_failure {
                    closings.push(None);
                } else if next == ")" {
                    closings.push(Some(status.to_string()));
                } else if code.family == Family::Python {
                    edits.push((end..end, "((".into()));
                    closings.push(Some(format!("), {status})[1]")));
                } else {
                    edits.push((end..end, format!("{status} + 0 * (")));
                    closings.push(Some(")".into()));
                }
            }
            ")" => edits.extend(closings.pop().flatten().map(|text| (start..start, text))),
            _ => {}
        }
    }

    if edits.is_empty() {
        return None;
    }
    Some(code.edited(edits))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_exit_that_may_succeed_gets_the_status() {
        for (family, source, expected) in [
            (Family::Python, "exit()", "exit(9)"),
            (Family::Python, "sys.exit(f(1))", "sys.exit(((f(1)), 9)[1])"),
            (Family::Python, "raise SystemExit", "raise SystemExit(9)"),
            (Family::Python, "def exit(a): 'exit()' # exit()", ""),
            (
                Family::C,
                "void exit(int); exit(1); exit(EXIT_FAILURE);",
                "",
            ),
            (Family::Java, "System.exit(0);", "System.exit(9 + 0 * (0));"),
            (Family::Go, "os.Exit(n)", "os.Exit(9 + 0 * (n))"),
            (
                Family::Python,
                "game.quit(); quit()",
                "game.quit(); quit(9)",
            ),
            (
                Family::Python,
                "def exit(a): b.exit(); sys.exit()",
                "def exit(a): b.exit(); sys.exit(9)",
            ),
            (Family::Java, "boolean quit() { a.quit(); }", ""),
            (
                Family::Java,
                "int exit(Car c) { a.exit(c); System.exit(0); }",
                "int exit(Car c) { a.exit(c); System.exit(9 + 0 * (0)); }",
            ),
            (
                Family::Cpp,
                "bool exit(); a->exit(); std::exit(0);",
                "bool exit(); a->exit(); std::exit(9 + 0 * (0));",
            ),
            (
                Family::C,
                "void exit(int); if (a) b(); else exit(0);",
                "void exit(int); if (a) b(); else exit(9 + 0 * (0));",
            ),
            (Family::JavaScript, "class A { exit() {} } a.exit()", ""),
        ] {
            let code = Code::new(source.as_bytes(), family);
            let found = with_exit_status(&code, 9, &declared_exits(&code));
            assert_eq!(found.unwrap_or_default(), expected.as_bytes(), "{source}");
        }
    }
}
