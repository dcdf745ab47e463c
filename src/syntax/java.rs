//! Java names a file after its public class and starts a program by its class, whatever the
//! author called the file.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::bytes::{Captures, Regex};
use tree_sitter::Node;

use super::tokens::{Kind, Token};
use super::{Code, Family, tree};

/// The nodes that declare a class.
const CLASSES: [&str; 5] = [
    "class_declaration",
    "interface_declaration",
    "enum_declaration",
    "record_declaration",
    "annotation_type_declaration",
];
/// Classes that are nested deeper than this are not searched for `main`.
const MAX_NESTING: usize = 16;

const MAIN: [&str; 3] = ["void", "main", "("];

/// The classes of a source file that decide its name and how it is started.
#[derive(Debug, Default, PartialEq)]
pub struct Classes {
    pub public: Option<String>,
    /// The class with `main`, and its package, as `java` wants it.
    pub main: Option<String>,
    pub package: Option<String>,
    /// The names of all classes that are in no other.
    pub top_level: Vec<String>,
    /// All classes with `main`, as `main` gives one.
    pub mains: Vec<String>,
    /// Whether `main` is outside any class, so that the compiler makes a class of the file's name.
    pub is_compact: bool,
}

impl Classes {
    pub fn has_main(&self) -> bool {
        self.main.is_some() || self.is_compact
    }

    /// The name of one of its classes, as `java` wants it.
    pub fn qualified(&self, class: &str) -> String {
        match &self.package {
            Some(package) => format!("{package}.{class}"),
            None => class.into(),
        }
    }
}

pub fn classes(source: &[u8]) -> Classes {
    let source = with_escapes_decoded(source);
    let code = Code::new(&source, Family::Java);
    if has_loose_main(&code) {
        return Classes {
            is_compact: true,
            ..Classes::default()
        };
    }

    let mut found = Classes {
        package: package(&code),
        ..Classes::default()
    };
    let Some(tree) = tree::parse(&code) else {
        return found;
    };

    let mut mains = Vec::new();

    for node in members(tree.root_node()) {
        if let Some(name) = class_name(&code, node) {
            found.top_level.push(name.into());
            if is_public(node) {
                found.public.get_or_insert(name.into());
            }
            add_mains(&code, node, &[name], &mut mains);
        }
    }

    let preferred = mains
        .iter()
        .min_by_key(|&name| (Some(name) != found.public.as_ref(), name != "Main"));
    found.main = preferred.map(|name| found.qualified(name));
    found.mains = mains.iter().map(|name| found.qualified(name)).collect();
    found
}

/// Whether a constructor calls `super(..)` or `this(..)` after another statement. It goes by
/// tokens, as such sources are newer than the grammar.
pub fn delegates_late(source: &[u8]) -> bool {
    let code = Code::new(source, Family::Java);
    let words = code.words();
    let is_class = |name: &str| {
        let mut pairs = words.windows(2);
        pairs.any(|pair| matches!(pair[0], "class" | "enum" | "record") && pair[1] == name)
    };

    // For each open brace, whether it starts a constructor.
    let mut blocks = Vec::new();
    let mut is_first = false;
    for part in words.split_inclusive(|word| matches!(*word, "{" | "}" | ";")) {
        let is_call = matches!(part, ["super" | "this", "(", ..]);
        if is_call && !is_first && blocks.last() == Some(&true) {
            return true;
        }

        is_first = part.ends_with(&["{"]);
        if is_first {
            let names_class = |pair: &[&str]| pair[1] == "(" && is_class(pair[0]);
            blocks.push(part.windows(2).any(names_class) && !part.contains(&"new"));
        } else if part.ends_with(&["}"]) {
            blocks.pop();
        }
    }
    false
}

pub fn package(code: &Code) -> Option<String> {
    statements(code, "package")
        .pop()
        .map(|package| package.name)
}

/// The compiler decodes escapes such as `\u000a` before all else, so one can end a comment.
fn with_escapes_decoded(source: &[u8]) -> Cow<'_, [u8]> {
    // Two backslashes cannot start an escape.
    static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?-u)\\\\|\\u+([0-9a-fA-F]{4})").expect("the pattern is tested")
    });

    let decode = |escape: &Captures| {
        let digits = escape
            .get(1)
            .and_then(|digits| str::from_utf8(digits.as_bytes()).ok());
        let character =
            digits.and_then(|digits| char::from_u32(u32::from_str_radix(digits, 16).ok()?));
        character.map_or_else(
            || escape[0].to_vec(),
            |character| character.to_string().into(),
        )
    };
    if source.contains_str(r"\u") {
        ESCAPE.replace_all(source, decode)
    } else {
        source.into()
    }
}

/// Whether `main` is outside all braces, and no stray one has put it there. It goes by tokens, as
/// such sources are newer than the grammar.
fn has_loose_main(code: &Code) -> bool {
    let words = code.words();
    let mut depth = 0isize;
    let mut is_loose = false;
    for (index, word) in words.iter().enumerate() {
        match *word {
            "{" => depth += 1,
            "}" => depth -= 1,
            _ => is_loose |= depth == 0 && words[index..].starts_with(&MAIN),
        }
    }
    is_loose && depth == 0
}

/// What is declared directly in a file or in a class's body.
fn members(body: Node) -> Vec<Node> {
    tree::descendants(body, |node| {
        node.is_error() || node.kind() == "enum_body_declarations"
    })
}

/// The name of the class that a node declares. Of a class that is not closed, the tree has only the
/// keyword and what follows it.
fn class_name<'c>(code: &'c Code, node: Node) -> Option<&'c str> {
    let name = if CLASSES.contains(&node.kind()) {
        node.child_by_field_name("name")
    } else if matches!(node.kind(), "class" | "interface" | "enum") {
        node.next_sibling()
    } else {
        None
    };
    name.filter(|name| name.kind() == "identifier")
        .map(|name| code.text_of(name))
}

fn is_public(class: Node) -> bool {
    let modifiers = class.child(0).or_else(|| class.prev_sibling());
    let words = modifiers.map(tree::children).unwrap_or_default();
    words.iter().any(|word| word.kind() == "public")
}

fn is_main(code: &Code, node: Node) -> bool {
    let field = |name| {
        node.child_by_field_name(name)
            .map(|part| code.text_of(part))
    };
    node.kind() == "method_declaration"
        && field("name") == Some("main")
        && field("type") == Some("void")
}

/// Adds a class and those within it, if they have `main`. `path` is its name and those around it.
fn add_mains(code: &Code, class: Node, path: &[&str], mains: &mut Vec<String>) {
    let body = class.child_by_field_name("body");
    let members = body.map(members).unwrap_or_default();
    if members.iter().any(|&member| is_main(code, member)) {
        mains.push(path.join("$"));
    }

    for member in members {
        if let Some(name) = class_name(code, member)
            && path.len() < MAX_NESTING
        {
            add_mains(code, member, &[path, &[name]].concat(), mains);
        }
    }
}

/// It goes by tokens, so that a source with a syntax error is still known as a program.
pub(super) fn has_main(code: &Code) -> bool {
    code.has_words(&MAIN)
}

/// Whether the source reads the second argument of its command line.
pub fn reads_second_argument(code: &Code) -> bool {
    code.has_words(&["args", "[", "1", "]"])
}

/// A statement such as `package a.b;` or `import a.b.*;`.
struct Statement {
    /// What follows the keyword and any `static`, without spaces.
    name: String,
    span: std::ops::Range<usize>,
}

/// The statements that start with a keyword. Kotlin's need no semicolon.
fn statements(code: &Code, keyword: &str) -> Vec<Statement> {
    let mut found = Vec::new();
    let mut tokens = code.tokens().peekable();
    while let Some(first) = tokens.find(|token| token.text == keyword) {
        tokens.next_if(|token| token.text == "static");

        let mut statement = Statement {
            name: String::new(),
            span: first.span(),
        };
        while let Some(part) = tokens.next_if(|token| continues(&statement.name, token)) {
            statement.name += part.text;
            statement.span.end = part.span().end;
        }
        if let Some(semicolon) = tokens.next_if(|token| token.text == ";") {
            statement.span.end = semicolon.span().end;
        }
        found.push(statement);
    }
    found
}

/// Whether a token is the next part of a name with dots.
fn continues(name: &str, token: &Token) -> bool {
    if name.is_empty() || name.ends_with('.') {
        token.kind == Kind::Name || token.text == "*"
    } else {
        token.text == "."
    }
}

/// What the source imports, such as `java.util.List` or `java.util.*`.
pub fn imports(code: &Code) -> Vec<String> {
    let imports = statements(code, "import").into_iter();
    imports.map(|import| import.name).collect()
}

/// The names in the source, each with all that is joined to it by dots.
pub fn dotted_names(code: &Code) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    let mut tokens = code.tokens().peekable();
    while let Some(first) = tokens.find(|token| token.kind == Kind::Name) {
        let mut name = first.text.to_owned();
        while let Some(part) = tokens.next_if(|token| continues(&name, token)) {
            name += part.text;
        }
        names.insert(name);
    }
    names
}

/// The source with another name wherever its code names a class.
pub fn with_class_renamed(source: &[u8], old: &str, new: &str) -> Vec<u8> {
    let code = Code::new(source, Family::Java);
    let mut edits = Vec::new();
    let mut is_member = false;
    for token in code.tokens() {
        if token.text == old && !is_member {
            edits.push((token.span(), new.into()));
        }
        is_member = token.text == ".";
    }
    code.edited(edits)
}

/// The source in another package, and without imports from the `dropped` ones. Its lines keep their
/// numbers.
pub fn in_package(source: &[u8], package: Option<&str>, dropped: &[String]) -> Vec<u8> {
    let code = Code::new(source, Family::Java);
    let is_dropped = |import: &Statement| {
        let from = import.name.rsplit_once('.').map(|(package, _)| package);
        dropped.iter().any(|name| from == Some(name))
    };
    let mut removed = statements(&code, "package");
    removed.extend(statements(&code, "import").into_iter().filter(is_dropped));
    removed.sort_by_key(|statement| statement.span.start);
    // In a broken source, one keyword may be a part of another's statement.
    removed.dedup_by(|later, earlier| later.span.start < earlier.span.end);

    let heading = package.map(|name| (0..0, format!("package {name}; ")));
    let removals = removed.into_iter().map(|statement| {
        let line_ends = code.text()[statement.span.clone()].matches('\n').collect();
        (statement.span, line_ends)
    });
    code.edited(heading.into_iter().chain(removals))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn classes_are_found_past_comments_and_literals() {
        let source = r#"package a.b; // public class Old {
            class Helper { char c = '{'; String s = "} void main("; }
            public final class Entrée { static class Inner {} public static void main(String[] a) {} }"#;

        let found = classes(source.as_bytes());
        assert_eq!(found.public.unwrap(), "Entrée");
        assert_eq!(found.main.unwrap(), "a.b.Entrée");
        assert_eq!(found.top_level, ["Helper", "Entrée"]);
        assert!(!found.is_compact);
    }

    #[test]
    fn main_is_found_wherever_it_may_be() {
        for (source, main) in [
            (
                "class A {} class B { static void main(String[] a) {} }",
                "B",
            ),
            ("class A { static class B { void main() {} } }", "A$B"),
            ("enum A { X; public static void main(String... a) {} }", "A"),
            ("record A(int x) { static void main(String[] a) {} }", "A"),
            ("// old line end\rclass A { void main() {} }", "A"),
            (
                r"// \u000d package a; class \u0041 { void main() {} }",
                "a.A",
            ),
            (
                r"class A { void main() {} } // \\u000d class B { void main() {} }",
                "A",
            ),
            // The grammar lacks these.
            ("import module java.base; class A { void main() {} }", "A"),
            (
                "class A { A() { int x = 1; super(); } void main() {} }",
                "A",
            ),
        ] {
            let found = classes(source.as_bytes()).main;
            assert_eq!(found.as_deref(), Some(main), "{source}");
        }
        assert!(classes(b"public class A {} void main() {}").is_compact);
        assert!(classes(b"import module java.base; record P() {} void main() {}").is_compact);
    }

    #[test]
    fn a_syntax_error_does_not_hide_the_public_class() {
        for source in [
            "public class A { void main() { int x = ; }",
            "public class A { void f() { if (x { } void main() {",
            "public class A { void f() {} } } void main() {} }",
        ] {
            let found = classes(source.as_bytes()).public;
            assert_eq!(found.as_deref(), Some("A"), "{source}");
        }
    }

    #[test]
    fn edits_leave_comments_literals_and_longer_names_alone() {
        let source =
            b"// package x;\npackage a;import a.B;\nclass Main { Mainly m = Main.of(\"Main\"); }";
        let edited = with_class_renamed(&in_package(source, None, &["a".into()]), "Main", "Main_");
        assert_eq!(
            edited,
            b"// package x;\n\nclass Main_ { Mainly m = Main_.of(\"Main\"); }"
        );
    }
}
