//! The names that a source defines, as far as its tokens show them.

use std::collections::BTreeSet;

use super::functions::functions;
use super::outline::definitions;
use super::tokens::Kind;
use super::{Code, Family};

/// The names of a source's types, functions and global variables, in any language.
pub fn defined_names(code: &Code) -> BTreeSet<String> {
    let mut names = definitions(code).names;
    if code.family == Family::Java {
        names.extend(functions(code).into_iter().map(|function| function.name));
    }

    let tokens: Vec<_> = code.tokens().collect();
    for pair in tokens.windows(2) {
        let is_unindented = pair[0].start == 0 || code.text()[..pair[0].start].ends_with('\n');
        if matches!(pair[0].text, "def" | "fn" | "function") && pair[1].kind == Kind::Name {
            names.insert(pair[1].text.into());
        } else if is_unindented && pair[0].kind == Kind::Name && pair[1].text == "=" {
            names.insert(pair[0].text.into());
        }
    }
    names
}
