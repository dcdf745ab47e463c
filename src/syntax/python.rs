//! Python.

use std::collections::BTreeSet;
use std::ops::Range;

use tree_sitter::Node;

use super::paths::content;
use super::tokens::Kind;
use super::{Code, tree};

/// Every name in the source's imports that may be a module or a package.
pub(super) fn imports(code: &Code) -> BTreeSet<String> {
    let modules = modules(code);
    let names = modules.iter().flat_map(|module| module.split('.'));
    names.map(String::from).collect()
}

/// The dotted names of all that the source imports. `from a import b` gives `a` and `a.b`.
pub fn modules(code: &Code) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    let mut parts = Vec::new();
    let mut parts_after_from = 0;
    let mut is_in_import = false;
    let mut is_in_brackets = false;
    let mut previous = "";

    for token in code.tokens() {
        if (token.starts_line && !is_in_brackets) || matches!(previous, ";" | ":") {
            is_in_import = matches!(token.text, "import" | "from");
            parts.clear();
        }
        if is_in_import {
            match token.text {
                "(" => is_in_brackets = true,
                ")" => is_in_brackets = false,
                "import" => parts_after_from = parts.len(),
                "," => parts.truncate(parts_after_from),
                "from" | "as" => {}
                name if token.kind == Kind::Name && previous != "as" => {
                    parts.push(name);
                    names.insert(parts.join("."));
                }
                _ => {}
            }
        }
        previous = token.text;
    }

    let mut tokens = code.tokens();
    while tokens.any(|token| matches!(token.text, "import_module" | "__import__")) {
        names.extend(tokens.nth(1).and_then(|argument| content(&argument)));
    }
    names
}

/// The source with the module `new` imported wherever it imports `old`, and under that name.
pub fn with_module_renamed(code: &Code, old: &str, new: &str) -> Vec<u8> {
    let tokens: Vec<_> = code.tokens().collect();
    let mut edits = Vec::new();
    // The first word of the statement.
    let mut keyword = "";
    let mut previous = "";

    for (index, token) in tokens.iter().enumerate() {
        if token.starts_line || matches!(previous, ";" | ":") {
            keyword = token.text;
        }
        let has_alias = tokens.get(index + 1).is_some_and(|next| next.text == "as");
        let is_imported = keyword == "import" && matches!(previous, "import" | ",");
        if token.text == old && is_imported && !has_alias {
            edits.push((token.span(), format!("{new} as {old}")));
        } else if token.text == old && (is_imported || (keyword == "from" && previous == "from")) {
            edits.push((token.span(), new.into()));
        }
        previous = token.text;
    }
    code.edited(edits)
}

/// Whether a statement at the top is only an expression, whose value a notebook would show.
pub fn has_bare_expression(code: &Code) -> bool {
    let Some(tree) = tree::parse(code) else {
        return false;
    };

    let is_bare = |statement: &Node| {
        let kind = statement.child(0).map_or("", |first| first.kind());
        statement.kind() == "expression_statement"
            && !matches!(kind, "assignment" | "augmented_assignment")
    };
    tree::children(tree.root_node()).iter().any(is_bare)
}

/// Whether the source asks if it is the module that was started.
pub(super) fn has_main(code: &Code) -> bool {
    code.tokens()
        .any(|token| token.kind == Kind::Literal && token.text.contains("__main__"))
}

/// The strings that are statements by themselves, and so serve as comments.
pub(super) fn docstrings(code: &Code) -> Vec<Range<usize>> {
    let Some(tree) = tree::parse(code) else {
        return Vec::new();
    };

    let is_docstring = |node: &Node| {
        node.kind() == "expression_statement"
            && matches!(tree::children(*node)[..], [only] if only.kind() == "string")
    };
    let nodes = tree::descendants(tree.root_node(), |_| true).into_iter();
    nodes
        .filter(is_docstring)
        .map(|node| node.byte_range())
        .collect()
}

/// The encoding that a comment in one of the first two lines names, as PEP 263 has it.
pub fn declared_encoding<'c>(code: &'c Code) -> Option<&'c str> {
    let comments = code.text().lines().take(2);
    let mut comments = comments.filter(|line| line.trim_start().starts_with('#'));
    let (_, rest) =
        comments.find_map(|line| line.split_once("coding:").or(line.split_once("coding=")))?;
    rest.split_whitespace().next()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::Family;

    fn python(source: &str) -> Code<'_> {
        Code::new(source.as_bytes(), Family::Python)
    }

    #[test]
    fn imports_are_found_however_they_are_laid_out() {
        for (source, names) in [
            ("import a.b as c, d\nprint(e)", "a b d"),
            ("from . import (\n  a,  # b\n  c,\n)\nd()", "a c"),
            ("importlib.import_module('a.b')", "a b"),
            ("import a,  \\\n  b", "a b"),
            ("x = 1; import a; y = 2\ntry: import b\nexcept: z", "a b"),
            ("'''\nimport a\n'''\nraise X from b\n# import c", ""),
        ] {
            let found = Vec::from_iter(imports(&python(source)));
            assert_eq!(found.join(" "), names, "{source}");
        }
    }

    #[test]
    fn only_the_imports_of_a_module_are_renamed() {
        for (source, expected) in [
            ("import b, a\nf(b, a)", "import b, z as a\nf(b, a)"),
            ("import a as b", "import z as b"),
            ("if x: from a import b, a", "if x: from z import b, a"),
            (
                "from b import a\nyield from a",
                "from b import a\nyield from a",
            ),
        ] {
            let found = with_module_renamed(&python(source), "a", "z");
            assert_eq!(found, expected.as_bytes(), "{source}");
        }
    }

    #[test]
    fn modules_have_their_whole_names() {
        let found = modules(&python("import a.b as c, d\nfrom e.f import (g as h,\n i)"));
        assert_eq!(Vec::from_iter(found).join(" "), "a a.b d e e.f e.f.g e.f.i");
    }

    #[test]
    fn a_string_that_is_used_is_no_docstring() {
        let source = "def f():\n    '''a'''\n    print(\n    '''b''')\n";
        let spans = docstrings(&python(source));
        let found: Vec<_> = spans.into_iter().map(|span| &source[span]).collect();
        assert_eq!(found, ["'''a'''"]);
    }
}
