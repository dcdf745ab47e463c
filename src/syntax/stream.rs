//! A program as tokens that renaming, layout, comments and unused code do not change.

use std::collections::{HashMap, HashSet};

use super::Family;
use super::annotations::without_annotations;
use super::dead::without_dead_code;
use super::definition_spans::Text;
use super::noise::{is_basic_type, unread_names, without_noise};
use super::reach::reached;
use super::tokens::{Kind, Lexer, Token};

#[derive(Clone, Copy)]
pub struct Element {
    /// A hash of what kind of token it is. All own names have one shape, and so have all numbers,
    /// all strings, all basic types and all loops.
    pub shape: u32,
    /// Like `shape`, but it tells literals apart.
    pub word: u32,
    /// The number of a name that the author chose.
    pub name: Option<u32>,
    /// Counted from 0.
    pub line: u32,
}

/// The elements that are directly in one function, class or file.
pub struct Passage {
    pub file: usize,
    pub elements: Vec<Element>,
}

pub struct Stream {
    pub passages: Vec<Passage>,
    /// The names of its functions, classes and macros.
    pub defined: Vec<String>,
    /// Those of them that were left out.
    pub unreached: Vec<String>,
}

/// How a name is used in the reached code.
struct Uses {
    number: u32,
    is_only_called: bool,
}

struct Names<'a> {
    uses: HashMap<&'a str, Uses>,
    defined: &'a HashSet<&'a str>,
}

impl Stream {
    /// `files` have LF for line ends. `is_called` says which names other code may call.
    pub fn new(files: &[&str], family: Family, is_called: &dyn Fn(&str) -> bool) -> Self {
        let read = |&text| Text {
            text,
            family,
            tokens: without_dead_code(text, code_tokens(text, family), family),
        };
        let texts: Vec<_> = files.iter().map(read).collect();
        let line_ends: Vec<Vec<_>> = files
            .iter()
            .map(|text| memchr::memchr_iter(b'\n', text.as_bytes()).collect())
            .collect();

        let reached = reached(&texts, is_called);
        let mut names = Names {
            uses: HashMap::new(),
            defined: &reached.defined,
        };
        for piece in &reached.pieces {
            names.count(&piece.tokens);
        }

        let unread = unread_names(&reached.pieces, family);
        let passages = reached.pieces.iter().map(|piece| {
            let tokens = without_noise(&piece.tokens, family, &unread);
            Passage {
                file: piece.file,
                elements: names.elements(&tokens, &line_ends[piece.file]),
            }
        });
        Self {
            passages: passages.collect(),
            defined: reached.defined.iter().map(|&name| name.into()).collect(),
            unreached: reached.unreached.iter().map(|&name| name.into()).collect(),
        }
    }

    pub fn length(&self) -> usize {
        self.passages.iter().map(|it| it.elements.len()).sum()
    }
}

/// The tokens without comments, imports and type annotations. In Python, brackets continue a line.
fn code_tokens(text: &str, family: Family) -> Vec<Token<'_>> {
    let mut tokens: Vec<_> = Lexer::new(text, family)
        .filter(|token| token.kind != Kind::Comment)
        .collect();

    if family == Family::Python {
        let mut depth = 0_usize;
        for token in &mut tokens {
            // A bracket that is never closed must not swallow the functions after it.
            if matches!(token.text, "def" | "class") {
                depth = 0;
            }
            token.starts_line &= depth == 0;
            match token.text {
                "(" | "[" | "{" => depth += 1,
                ")" | "]" | "}" => depth = depth.saturating_sub(1),
                _ => {}
            }
        }
    }

    let mut kept = Vec::with_capacity(tokens.len());
    for line in tokens.chunk_by(|_, next| !next.starts_line) {
        let is_docstring =
            family == Family::Python && line.len() == 1 && line[0].kind == Kind::Literal;
        if is_docstring {
            continue;
        }
        let line = match family {
            Family::Python => &without_annotations(line),
            _ => line,
        };
        let statements = line.split_inclusive(|token| token.text == ";");
        kept.extend(statements.skip_while(|it| is_import(it, family)).flatten());
    }
    kept
}

fn is_import(statement: &[Token], family: Family) -> bool {
    let [first, second, ..] = statement else {
        return false;
    };
    match first.text {
        "#" => matches!(second.text, "include" | "pragma"),
        "import" | "package" | "using" => second.kind != Kind::Symbol,
        "from" => family == Family::Python,
        "use" => family == Family::Rust,
        _ => false,
    }
}

impl<'a> Names<'a> {
    fn count(&mut self, tokens: &[Token<'a>]) {
        for (position, token) in tokens.iter().enumerate() {
            if token.kind != Kind::Name {
                continue;
            }

            let number = self.uses.len() as u32;
            let uses = self.uses.entry(token.text).or_insert(Uses {
                number,
                is_only_called: true,
            });
            uses.is_only_called &= is_call(tokens, position);
        }
    }

    fn elements(&self, tokens: &[Token], line_ends: &[usize]) -> Vec<Element> {
        let element = |(position, token): (usize, &Token)| {
            let mut name = None;
            let shape = match (token.kind, token.text) {
                (Kind::Number, _) => "0",
                (Kind::Literal, _) => "\"",
                (Kind::Name, "for" | "while") => "for",
                (Kind::Name, word) if is_basic_type(word) => "int",
                (Kind::Name, word)
                    if !is_keyword(word) && !self.is_of_library(tokens, position) =>
                {
                    name = Some(self.uses[word].number);
                    ""
                }
                (_, text) => text,
            };

            let word = match token.kind {
                Kind::Number => hash(token.text),
                Kind::Literal => !hash(token.text.trim_matches(['"', '\''])),
                _ => hash(shape),
            };
            Element {
                shape: hash(shape),
                word,
                name,
                line: line_ends.partition_point(|&end| end < token.start) as u32,
            }
        };
        tokens.iter().enumerate().map(element).collect()
    }

    /// A function that is called and not defined cannot be renamed.
    fn is_of_library(&self, tokens: &[Token], position: usize) -> bool {
        let name = tokens[position].text;
        let is_method = position > 0 && tokens[position - 1].text == ".";
        is_call(tokens, position)
            && !self.defined.contains(name)
            && (is_method || self.uses[name].is_only_called)
    }
}

fn is_call(tokens: &[Token], position: usize) -> bool {
    tokens
        .get(position + 1)
        .is_some_and(|next| next.text == "(")
}

#[rustfmt::skip]
fn is_keyword(word: &str) -> bool {
    matches!(
        word,
        "and" | "break" | "case" | "catch" | "class" | "continue" | "def" | "default" | "do"
            | "elif" | "else" | "except" | "false" | "False" | "fn" | "fun" | "func" | "function"
            | "if" | "in" | "lambda" | "let" | "new" | "None" | "not" | "null" | "or" | "return"
            | "struct" | "switch" | "true" | "True" | "try" | "yield"
    )
}

/// FNV-1a.
fn hash(text: &str) -> u32 {
    let step = |hash: u32, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
    text.bytes().fold(0x811c_9dc5, step)
}

#[cfg(test)]
mod tests {
    use super::Family::*;
    use super::*;

    fn unreached(source: &str, family: Family) -> String {
        let mut names = Stream::new(&[source], family, &|_| false).unreached;
        names.sort();
        names.dedup();
        names.join(" ")
    }

    #[test]
    fn only_what_nothing_reaches_is_left_out() {
        for (family, source, expected) in [
            (
                C,
                "int a(); int b(); int main() { b(); } int a() { c(); } int b() {} int c() {}",
                "a c",
            ),
            (
                C,
                "#define A b()\n#define C 1\nint b() {} int main() { A; if (0) { C; } }",
                "C",
            ),
            (C, "int a() {} int main() {\n#if 0\na();\n#endif\n}", "a"),
            (C, "int a() {} int b() {}", ""),
            (C, "int init() {} int main() {}", "init"),
            (Python, "def run(): pass\ninput()", "run"),
            (
                Cpp,
                "struct A { bool operator<(A) {} } x; struct B {}; int main() {}",
                "B",
            ),
            (
                Java,
                "class M { void main() { new A(); } class A { int compareTo() {} int b() {} } }",
                "b",
            ),
            (
                Python,
                "def a():\n  b(\n1)\ndef b(): pass\n@route\ndef c(): pass\ninput()",
                "a b",
            ),
            (Python, "def a(): pass\ndef b(): pass", ""),
        ] {
            assert_eq!(unreached(source, family), expected, "{source}");
        }
    }

    fn words(body: &str, family: Family) -> Vec<u32> {
        let source = match family {
            Python => format!("def main():\n {}\nmain()", body.replace('\n', "\n ")),
            _ => format!("int main() {{ {body} }}"),
        };
        let stream = Stream::new(&[&source], family, &|_| false);
        let elements = stream.passages.iter().flat_map(|it| &it.elements);
        elements.map(|element| element.word).collect()
    }

    #[test]
    fn statements_that_do_nothing_are_left_out() {
        for (family, padded, plain) in [
            (C, "if (0) g(1); f();", "f();"),
            (C, "if (1 > 2) { g(); } else { f(); }", "f();"),
            (Java, "while (!true) g(); f();;", "f();"),
            (C, "int u = (1 + 2); u++; --u; u += u * 2; f();", "f();"),
            (
                C,
                "int u[9], a, v = 1, b, w; f(a, b);",
                "int a, b; f(a, b);",
            ),
            (C, "return (a); g(); if (a) { g(); }", "return a;"),
            (
                Python,
                "a: list[int] = f()\nb.c: int = a",
                "a = f()\nb.c = a",
            ),
            (
                Python,
                "def f(a: d[i, j], b: int = 1) -> int: a\nf()",
                "def f(a, b=1): a\nf()",
            ),
            (Python, "if False: g()\npass\nf()", "f()"),
            (Python, "if 1 == 0:\n g()\nelse:\n f()", "f()"),
            (Python, "u = 0\nu += (1)\nif (a):\n f()", "if a:\n f()"),
            (Python, "if a:\n return\n g()\nf()", "if a:\n return\nf()"),
        ] {
            assert_eq!(words(padded, family), words(plain, family), "{padded}");
        }
    }

    #[test]
    fn statements_that_may_run_are_kept() {
        for (family, source) in [
            (C, "if (0 < a) g();"),
            (C, "if (0 || a) g();"),
            (C, "if (1 < 2) g();"),
            (C, "if (a) return 1; g();"),
            (C, "do { f(); } while (0); g();"),
            (C, "\n#define A do { f(); } while (0)\ng();"),
            (C, "switch (a) { case 1: f(); break; case 2: g(); }"),
            (C, "goto end; return 1; end: g();"),
            (C, "if (a) { return 1; g();"),
            (C, "int u = g();"),
            (Python, "if 0 < a: g()"),
            (Python, "try: g().a = 1"),
            (Python, "if a: return\ng()"),
        ] {
            assert!(words(source, family).contains(&hash("g")), "{source}");
        }
    }

    #[test]
    fn any_text_gives_a_stream() {
        let pieces: Vec<_> =
            "{ } ( ) ; \n \n # define if 0 return else [ ] , + def class a main = int std : é \" import"
                .split(' ')
                .collect();
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let words: Vec<_> = (0..16).map(|_| *random.choice(&pieces).unwrap()).collect();
            for family in [Cpp, Java, Python] {
                assert!(Stream::new(&[&words.join(" ")], family, &|_| false).length() <= 16);
            }
        }
    }
}
