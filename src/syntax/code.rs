//! The text of one source file.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::Range;

use super::Family;
use super::tokens::{Kind, Lexer, Token};

/// A source in any encoding that extends ASCII. Spans count the bytes of the source itself.
pub struct Code<'a> {
    pub family: Family,
    source: &'a [u8],
    text: Cow<'a, str>,
}

/// What a source defines for the other sources that are built with it.
#[derive(Default)]
pub struct Definitions {
    pub names: BTreeSet<String>,
    /// Those of them that are variables of C or C++, which another source must declare as `extern`.
    pub variables: BTreeSet<String>,
}

/// A span of a source, and the text that replaces it.
pub type Edit = (Range<usize>, String);

impl<'a> Code<'a> {
    pub fn new(source: &'a [u8], family: Family) -> Self {
        let text = str::from_utf8(source).map_or_else(|_| masked(source, family).into(), Cow::from);
        Self {
            family,
            source,
            text,
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub(super) fn tokens_with_comments(&self) -> Lexer<'_> {
        Lexer::new(&self.text, self.family)
    }

    pub(super) fn tokens(&self) -> impl Iterator<Item = Token<'_>> {
        self.tokens_with_comments()
            .filter(|token| token.kind != Kind::Comment)
    }

    /// The texts of its tokens.
    pub(super) fn words(&self) -> Vec<&str> {
        self.tokens().map(|token| token.text).collect()
    }

    /// The same, without the lines of a preprocessor.
    pub(super) fn words_outside_directives(&self) -> Vec<&str> {
        let lines = self.lines().filter(|line| line[0].text != "#");
        lines.flatten().map(|token| token.text).collect()
    }

    /// Whether it has these tokens in a row, such as `["def", "add"]`.
    pub fn has_words(&self, wanted: &[&str]) -> bool {
        self.words()
            .windows(wanted.len())
            .any(|words| words == wanted)
    }

    /// The tokens of each line that has any.
    pub(super) fn lines(&self) -> impl Iterator<Item = Vec<Token<'_>>> {
        let mut tokens = self.tokens().peekable();
        std::iter::from_fn(move || {
            let mut line = vec![tokens.next()?];
            while let Some(token) = tokens.next_if(|token| !token.starts_line) {
                line.push(token);
            }
            Some(line)
        })
    }

    /// All names and keywords, except those in the paths of included files.
    pub fn names(&self) -> BTreeSet<String> {
        let tokens = self.lines().filter(|line| !is_include(line)).flatten();
        let names: BTreeSet<_> = tokens
            .filter(|token| token.kind == Kind::Name)
            .map(|token| token.text)
            .collect();
        names.into_iter().map(String::from).collect()
    }

    /// Its strings and characters, with their quotes.
    pub fn literals(&self) -> impl Iterator<Item = &str> {
        let literals = self.tokens().filter(|token| token.kind == Kind::Literal);
        literals.map(|token| token.text)
    }

    /// The text with spaces in place of its comments and literals.
    pub fn without_prose(&self) -> String {
        let blanks = self
            .tokens_with_comments()
            .filter(|token| matches!(token.kind, Kind::Comment | Kind::Literal))
            .map(|token| (token.span(), " ".into()));
        String::from_utf8_lossy(&self.edited(blanks)).into_owned()
    }

    /// The source after some edits, which must be in order and not overlap.
    pub fn edited(&self, edits: impl IntoIterator<Item = Edit>) -> Vec<u8> {
        let mut edited = Vec::new();
        let mut kept_from = 0;
        for (span, text) in edits {
            edited.extend(&self.source[kept_from..span.start]);
            edited.extend(text.as_bytes());
            kept_from = span.end;
        }

        edited.extend(&self.source[kept_from..]);
        edited
    }
}

fn is_include(line: &[Token]) -> bool {
    matches!(line, [first, second, ..] if first.text == "#" && second.text == "include")
}

/// A source in an unknown encoding, with `_` for each byte that is not ASCII. That includes a
/// backslash after such a byte, which may be the second half of a letter in GBK and Shift JIS.
/// Compilers of C and C++ take it for a backslash all the same.
fn masked(source: &[u8], family: Family) -> String {
    let mut text = String::with_capacity(source.len());
    let mut follows_other = false;
    for &byte in source {
        if !byte.is_ascii() || (follows_other && byte == b'\\' && !family.is_c_or_cpp()) {
            text.push('_');
        } else {
            text.push(byte.into());
        }
        follows_other = !byte.is_ascii();
    }
    text
}
