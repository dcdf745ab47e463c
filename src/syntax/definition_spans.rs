//! Where a source's functions, classes and macros start and end, found from its tokens alone.

use std::ops::Range;

use super::Family;
use super::dead::false_header;
use super::nesting::indentation;
use super::tokens::{Kind, Token};

/// Functions that a library or the language calls, so that no source has to mention them.
const CALLED_IMPLICITLY: &str = "accept apply begin call close compare compareTo cmp default drop end eq \
    equals fmt from hasNext hashCode init iterator Len Less operator partial_cmp Pop Push run Swap \
    toString";

const NOT_FUNCTIONS: &str =
    "catch for foreach func function if switch synchronized using when while";

/// The tokens of one file, without comments.
pub struct Text<'a> {
    pub text: &'a str,
    pub family: Family,
    pub tokens: Vec<Token<'a>>,
}

/// When a definition is reached, given that the one around it is.
#[derive(Clone, Copy, PartialEq)]
pub enum Entry {
    Always,
    ByName,
    /// The preprocessor turns it off.
    Never,
}

pub struct Definition<'a> {
    pub name: &'a str,
    pub entry: Entry,
    pub tokens: Range<usize>,
}

/// A file's definitions, in the order in which they start.
pub fn definitions_in<'a>(file: &Text<'a>) -> Vec<Definition<'a>> {
    let mut definitions = match file.family {
        Family::Python => by_indentation(file),
        _ => by_braces(file),
    };
    definitions.sort_by_key(|definition| definition.tokens.start);
    definitions
}

fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// `is_free` says that it is outside any class in C, C++ or Python, where no library calls it.
fn function_entry(name: &str, is_free: bool) -> Entry {
    let is_called = if is_free {
        name == "operator"
    } else {
        is_among(name, CALLED_IMPLICITLY)
    };
    if is_called || name.starts_with("__") {
        Entry::Always
    } else {
        Entry::ByName
    }
}

/// The definitions of a language that has braces.
fn by_braces<'a>(file: &Text<'a>) -> Vec<Definition<'a>> {
    let tokens = &file.tokens;
    let mut definitions = Vec::new();
    // For each open brace: what it defines, and whether statements are in it.
    let mut open: Vec<(Option<Definition>, bool)> = Vec::new();
    let mut start = 0;

    for (position, token) in tokens.iter().enumerate() {
        if position < start {
            continue;
        }
        let is_in_function = open.last().is_some_and(|(_, is_code)| *is_code);
        let header = &tokens[start..position];

        match token.text {
            "#" if token.starts_line && file.family.is_c_or_cpp() => {
                let (end, definition) = directive(tokens, position);
                definitions.extend(definition);
                start = end;
                continue;
            }
            "{" => {
                let function = function_name(header);
                let is_free = open.is_empty() && file.family.is_c_or_cpp();
                let named = match function {
                    _ if is_in_function => None,
                    Some(name) if is_override(header) => Some((name, Entry::Always)),
                    Some(name) => Some((name, function_entry(name, is_free))),
                    None => class_name(header).map(|name| (name, Entry::ByName)),
                };
                let definition = named.map(|(name, entry)| Definition {
                    name,
                    entry,
                    tokens: start..tokens.len(),
                });
                open.push((definition, is_in_function || function.is_some()));
            }
            "}" => {
                if let Some((Some(mut definition), is_code)) = open.pop() {
                    definition.tokens.end = position + 1;
                    if !is_code && file.family.is_c_or_cpp() {
                        end_struct(&mut definition, tokens);
                    }
                    definitions.push(definition);
                }
            }
            // A prototype must not keep its function alive.
            ";" if !is_in_function && file.family.is_c_or_cpp() => {
                definitions.extend(function_name(header).map(|name| Definition {
                    name,
                    entry: Entry::ByName,
                    tokens: start..position + 1,
                }));
            }
            ";" => {}
            _ => continue,
        }
        start = position + 1;
    }
    definitions
}

/// In `struct A { .. } a;`, the struct is used without its name.
fn end_struct(definition: &mut Definition, tokens: &[Token]) {
    let next = tokens.get(definition.tokens.end);
    if next.is_some_and(|next| next.text != ";") {
        definition.entry = Entry::Always;
    }
}

/// The end of the preprocessor's line that starts at `start`, and the macro that it defines or the
/// lines that it turns off.
fn directive<'a>(tokens: &[Token<'a>], start: usize) -> (usize, Option<Definition<'a>>) {
    let line_end = |from: usize| {
        let mut rest = from + 1..tokens.len();
        rest.find(|&next| tokens[next].starts_line)
            .unwrap_or(tokens.len())
    };
    let mut end = line_end(start);

    let (name, entry) = match &tokens[start + 1..end] {
        [word, name, ..] if word.text == "define" => (name.text, Entry::ByName),
        condition if false_header(condition) == Some(condition.len()) => {
            let closes = |line: &[Token]| {
                matches!(line, [mark, word, ..]
                    if mark.text == "#" && is_among(word.text, "else elif endif"))
            };
            while end < tokens.len() && !closes(&tokens[end..]) {
                end = line_end(end);
            }
            ("", Entry::Never)
        }
        _ => return (end, None),
    };
    let tokens = start..end;
    let definition = Definition {
        name,
        entry,
        tokens,
    };
    (end, Some(definition))
}

/// The function that the tokens before a brace declare.
fn function_name<'a>(header: &[Token<'a>]) -> Option<&'a str> {
    let mut name = None;
    let mut depth = 0;
    let mut before = "";
    for (position, token) in header.iter().enumerate() {
        let opens = header.get(position + 1).is_some_and(|it| it.text == "(");
        match token.text {
            "(" => depth += 1,
            ")" => depth -= 1,
            _ if depth != 0 || name.is_some() => {}
            "=" => return None,
            "operator" => name = Some(token.text),
            word if token.kind == Kind::Name
                && opens
                && !matches!(before, "@" | "." | "[" | "new")
                && !is_among(word, NOT_FUNCTIONS) =>
            {
                name = Some(word);
            }
            _ => {}
        }
        before = token.text;
    }
    if depth == 0 { name } else { None }
}

fn is_override(header: &[Token]) -> bool {
    let mut words = header.iter().map(|token| token.text);
    words.any(|word| matches!(word, "Override" | "override"))
}

fn class_name<'a>(header: &[Token<'a>]) -> Option<&'a str> {
    if header.iter().any(|token| token.text == "=") {
        return None;
    }

    // The last one, as a template's parameters come first.
    let declares = |pair: &&[Token]| {
        matches!(pair[0].text, "class" | "struct" | "interface") && pair[1].kind == Kind::Name
    };
    Some(header.windows(2).rfind(declares)?[1].text)
}

/// The definitions of Python.
fn by_indentation<'a>(file: &Text<'a>) -> Vec<Definition<'a>> {
    let tokens = &file.tokens;
    let mut definitions: Vec<Definition> = Vec::new();
    // The indentation and the index of each definition that has not ended.
    let mut open: Vec<(usize, usize)> = Vec::new();
    let mut is_decorated = false;
    let mut start = 0;

    for line in tokens.chunk_by(|_, next| !next.starts_line) {
        let indentation = indentation(file.text, &line[0]);
        while let Some((_, index)) = open.pop_if(|(own, _)| *own >= indentation) {
            definitions[index].tokens.end = start;
        }

        if let [word, name, ..] = line
            && matches!(word.text, "def" | "class")
        {
            // A decorator may register its function.
            let entry = if is_decorated {
                Entry::Always
            } else {
                function_entry(name.text, open.is_empty())
            };
            open.push((indentation, definitions.len()));
            definitions.push(Definition {
                name: name.text,
                entry,
                tokens: start..tokens.len(),
            });
        }

        is_decorated = line[0].text == "@";
        start += line.len();
    }
    definitions
}
