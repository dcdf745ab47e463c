//! How a test of a library names the problem that it solves.

use std::collections::BTreeSet;

use super::Code;
use super::tokens::{Kind, Token};

/// The tools whose marks are comments, as in `// competitive-verifier: PROBLEM https://…`.
const TOOLS: [&str; 3] = [
    "competitive-verifier:",
    "verification-helper:",
    "verify-helper:",
];

#[derive(Default)]
pub struct ProblemMarks {
    /// The values of `PROBLEM`, under whichever conditions.
    pub addresses: BTreeSet<String>,
    /// It has `IGNORE`, under no condition.
    pub is_ignored: bool,
}

impl ProblemMarks {
    pub fn read(code: &Code) -> Self {
        let mut marks = Self::default();
        if code.family.is_c_or_cpp() {
            marks.add_macros(code);
        }
        for token in code.tokens_with_comments() {
            if token.kind == Kind::Comment {
                marks.add_comment(token.text);
            }
        }
        marks
    }

    fn add_macros(&mut self, code: &Code) {
        let mut conditions = 0usize;
        for line in code.lines() {
            let words: Vec<_> = line.iter().take(3).map(|token| token.text).collect();
            match words[..] {
                ["#", "if" | "ifdef" | "ifndef", ..] => conditions += 1,
                ["#", "endif", ..] => conditions = conditions.saturating_sub(1),
                ["#", "define", "IGNORE"] if conditions == 0 => self.is_ignored = true,
                ["#", "define", "PROBLEM"] => self.addresses.extend(joined_strings(&line[3..])),
                _ => {}
            }
        }
    }

    fn add_comment(&mut self, comment: &str) {
        let text = comment.trim_start_matches(['/', '*', '#']);
        let words: Vec<_> = text.split_whitespace().take(3).collect();
        match words[..] {
            [tool, "PROBLEM", address] if TOOLS.contains(&tool) => {
                self.addresses.insert(address.trim_matches('"').into());
            }
            [tool, "IGNORE", ..] if TOOLS.contains(&tool) => self.is_ignored = true,
            _ => {}
        }
    }
}

/// The text of strings in a row, which the compiler joins. Gives nothing for any other tokens.
fn joined_strings(tokens: &[Token]) -> Option<String> {
    if tokens.is_empty() {
        return None;
    }
    let texts = tokens.iter().map(|token| token.text);
    texts
        .map(|text| text.strip_prefix('"')?.strip_suffix('"'))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::Family::{self, Cpp, Python, Rust};

    fn read(source: &str, family: Family) -> ProblemMarks {
        ProblemMarks::read(&Code::new(source.as_bytes(), family))
    }

    #[test]
    fn an_address_is_found_however_it_is_laid_out() {
        for (family, source) in [
            (Cpp, "\u{feff}#define PROBLEM \"https://a/b\" // note\r\n"),
            (
                Cpp,
                "# define PROBLEM \\\r\n  \"https://a\" \\\n \"/b\"\nint a;",
            ),
            (
                Cpp,
                "// #define PROBLEM \"x\"\n#define PROBLEM \"https://a/b\"",
            ),
            (Python, "# verification-helper: PROBLEM https://a/b\n"),
            (Rust, "// competitive-verifier: PROBLEM https://a/b\r\n"),
        ] {
            let addresses = Vec::from_iter(read(source, family).addresses);
            assert_eq!(addresses, ["https://a/b"], "{source}");
        }
    }

    #[test]
    fn other_text_is_not_a_mark() {
        let source = "#define PROBLEMS \"x\"\n#define PROBLEM 3\n/*\n#define PROBLEM \"x\"\n*/";
        assert!(read(source, Cpp).addresses.is_empty());
        assert!(!read("#ifdef __clang__\n#define IGNORE\n#endif", Cpp).is_ignored);
        assert!(read("#if A\n#endif\n#define IGNORE", Cpp).is_ignored);
    }
}
