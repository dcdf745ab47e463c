//! The questions that are asked of a source in any language.

use std::collections::BTreeSet;
use std::ops::Range;

use super::c::Include;
use super::paths::content;
use super::tokens::{Kind, Token};
use super::{Code, Definitions, Family, c, java, python};

/// The relative paths and the modules that a source may import from its own folder. `None` for a
/// language whose entry in the table has to say that.
pub fn local_imports(code: &Code) -> Option<BTreeSet<String>> {
    match code.family {
        Family::C | Family::Cpp => {
            let local = c::includes(code).filter_map(|include| match include {
                Include::Local(path) => Some(path.into()),
                Include::Library(_) => None,
            });
            Some(local.collect())
        }
        Family::Python => Some(python::imports(code)),
        _ => None,
    }
}

/// The names by which a source may import libraries.
pub fn libraries(code: &Code) -> Vec<String> {
    match code.family {
        Family::C | Family::Cpp => c::includes(code)
            .map(|(Include::Local(path) | Include::Library(path))| path.into())
            .collect(),
        Family::Python => python::imports(code).into_iter().collect(),
        Family::Java | Family::Kotlin => java::imports(code),
        Family::CSharp => {
            let usings = code.lines().filter(|line| line[0].text == "using");
            usings
                .filter_map(|line| Some(line.get(1)?.text.into()))
                .collect()
        }
        Family::Go => {
            let is_import =
                |token: &Token| !matches!(token.text, "func" | "type" | "var" | "const");
            code.tokens()
                .take_while(is_import)
                .filter_map(|token| content(&token))
                .collect()
        }
        Family::JavaScript => {
            let tokens: Vec<_> = code.tokens().filter(|token| token.text != "(").collect();
            let imports = tokens
                .windows(2)
                .filter(|pair| matches!(pair[0].text, "require" | "import" | "from"));
            imports.filter_map(|pair| content(&pair[1])).collect()
        }
        Family::Rust => {
            let pairs = code.tokens().zip(code.tokens().skip(1));
            pairs
                .filter(|(keyword, _)| matches!(keyword.text, "use" | "crate"))
                .map(|(_, name)| name.text.into())
                .collect()
        }
        Family::Shell | Family::Other => Vec::new(),
    }
}

/// Whether a source imports a framework for unit tests.
pub fn uses_test_framework(code: &Code) -> bool {
    let frameworks: &[&str] = match code.family {
        Family::C | Family::Cpp => &[
            "gtest",
            "catch",
            "catch2",
            "doctest",
            "CUnit",
            "unity",
            "criterion",
        ],
        Family::Java | Family::Kotlin => &["org.junit", "junit", "org.testng", "kotlin.test"],
        Family::Python => &["pytest", "unittest"],
        Family::CSharp => &["NUnit", "Xunit"],
        Family::Go => &["testing"],
        Family::JavaScript => &["node:test", "@jest/globals", "vitest", "mocha", "chai"],
        Family::Rust | Family::Shell | Family::Other => &[],
    };

    let is_in = |library: &str, framework: &str| {
        let starts = library
            .match_indices('/')
            .map(|(slash, _)| slash + 1)
            .chain([0]);
        let mut rests = starts.filter_map(|start| library[start..].strip_prefix(framework));
        rests.any(|rest| rest.is_empty() || rest.starts_with(['.', '/']))
    };
    libraries(code)
        .iter()
        .any(|library| frameworks.iter().any(|framework| is_in(library, framework)))
}

/// Whether a source starts a program. `None` for a language whose entry in the table has to say
/// that.
pub fn has_main(code: &Code) -> Option<bool> {
    match code.family {
        Family::C | Family::Cpp => Some(c::has_main(code)),
        Family::Java => Some(java::has_main(code)),
        Family::Python => Some(python::has_main(code)),
        _ => None,
    }
}

/// For Java, see [`java::classes`].
pub fn definitions(code: &Code) -> Definitions {
    match code.family {
        Family::C | Family::Cpp => c::definitions(code),
        _ => Definitions {
            names: names_after_keywords(code),
            ..Definitions::default()
        },
    }
}

/// The names that a keyword introduces outside all braces but those of namespaces.
fn names_after_keywords(code: &Code) -> BTreeSet<String> {
    const KEYWORDS: [&str; 12] = [
        "class",
        "const",
        "enum",
        "fun",
        "func",
        "interface",
        "object",
        "record",
        "struct",
        "type",
        "val",
        "var",
    ];

    let mut names = BTreeSet::new();
    let mut depth = 0usize;
    let mut opens_namespace = false;
    let mut previous = "";
    for token in code.tokens() {
        match token.text {
            "namespace" => opens_namespace = true,
            ";" => opens_namespace = false,
            "{" if opens_namespace => opens_namespace = false,
            "{" => depth += 1,
            "}" => depth = depth.saturating_sub(1),
            name if KEYWORDS.contains(&name) => {}
            name if depth == 0 && token.kind == Kind::Name && KEYWORDS.contains(&previous) => {
                names.insert(name.into());
            }
            _ => {}
        }
        previous = token.text;
    }
    names
}

/// The spans of a source's comments and docstrings.
pub fn comments(code: &Code) -> Vec<Range<usize>> {
    let mut spans: Vec<_> = code
        .tokens_with_comments()
        .filter(|token| token.kind == Kind::Comment)
        .map(|token| token.span())
        .collect();
    if code.family == Family::Python {
        spans.extend(python::docstrings(code));
    }
    spans
}

#[cfg(test)]
mod tests {
    use super::Family::*;
    use super::*;

    #[test]
    fn a_framework_is_known_by_its_import() {
        for (family, source, uses_one) in [
            (Cpp, "#include <gtest/gtest.h>", true),
            (C, "#include \"unity.h\"", true),
            (Cpp, "#include \"../../catch2/catch.hpp\"", true),
            (
                C,
                "#include \"catcher.h\"\n// #include <gtest/gtest.h>",
                false,
            ),
            (Java, "import static org.junit.Assert.*;", true),
            (Kotlin, "import a.B\nimport kotlin.test.Test", true),
            (Python, "from unittest import TestCase", true),
            (Python, "print('import pytest')", false),
            (CSharp, "using NUnit.Framework;", true),
            (Go, "import (\n\t\"testing\"\n)", true),
            (Go, "func main() { print(\"testing...\") }", false),
            (JavaScript, "console.log('chai')", false),
            (JavaScript, "const test = require('node:test');", true),
        ] {
            let code = Code::new(source.as_bytes(), family);
            assert_eq!(uses_test_framework(&code), uses_one, "{source}");
        }
    }

    #[test]
    fn other_languages_define_what_a_keyword_introduces() {
        for (family, source, names) in [
            (
                Go,
                "func add(a int) { var b int }\ntype T struct {}",
                "T add",
            ),
            (CSharp, "namespace A.B { class C { class D {} } }", "C"),
            (CSharp, "namespace A; class C { class D {} }", "C"),
            (Kotlin, "const val A = 1\nenum class B {}", "A B"),
        ] {
            let found = Vec::from_iter(definitions(&Code::new(source.as_bytes(), family)).names);
            assert_eq!(found.join(" "), names, "{source}");
        }
    }
}
