//! Tells a library that this host lacks from a misspelt name or a forgotten file of the program's
//! own. A name that could be either counts as a library, since a zero needs evidence.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex_lite::Regex;

use super::Files;
use super::library_names::{is_misspelt, is_one_typo_from, is_standard, is_well_known};
use crate::syntax::{self, Code, Family, java};

/// How compilers say that they cannot find something. The group that matches is its name.
const IN_BUILDS: [(Family, &str); 6] = [
    (
        Family::Cpp,
        r"\d: fatal error: (?:'([^']+)' file not found|([^:\n]+): No such file)",
    ),
    (Family::Java, r"error: package (\S+) does not exist"),
    (Family::Kotlin, r"error: unresolved reference:? '?(\w+)"),
    (
        Family::Rust,
        r"(?:undeclared crate or module|unlinked crate|missing crate|find crate for) `(\w+)`",
    ),
    (
        Family::Go,
        r#"cannot find package "([^"]+)"|package (\S+) is not in |provides package ([^\s:;]+)"#,
    ),
    (
        Family::CSharp,
        r"CS0246: The type or namespace name [`'](\w+)'",
    ),
];

/// The same for interpreters.
const IN_RUNS: [(Family, &str); 2] = [
    (
        Family::Python,
        r"(?m)^ModuleNotFoundError: No module named '([\w.]+)'",
    ),
    (
        Family::JavaScript,
        r"(?m)^Error[^:\n]*: Cannot find (?:module|package) '([^'\s]+)'",
    ),
];

const HEADER_EXTENSIONS: [&str; 4] = ["h", "hh", "hpp", "hxx"];
/// The starts of Java packages that unrelated authors share.
const DOMAINS: [&str; 6] = ["com", "edu", "io", "javax", "net", "org"];

type Patterns = LazyLock<Vec<(Family, Regex)>>;
static BUILD_PATTERNS: Patterns = LazyLock::new(|| compiled(&IN_BUILDS));
static RUN_PATTERNS: Patterns = LazyLock::new(|| compiled(&IN_RUNS));

/// A library that a build needs, and that this host does not have.
pub struct Lack {
    pub library: String,
    pub is_header: bool,
    /// The program's files that import it. There are none if another library does.
    importers: Vec<PathBuf>,
}

impl Lack {
    pub fn is_imported_by(&self, files: &[PathBuf]) -> bool {
        self.importers.iter().any(|file| files.contains(file))
    }
}

/// The first library that a compiler's message says is missing, for a program with these files.
pub fn lack_in_build(message: &str, files: &Files) -> Option<Lack> {
    names_in(message, &BUILD_PATTERNS).find_map(|(family, name)| {
        let importers = importers(name, family, files);
        let is_header = family == Family::Cpp;
        let is_library = if is_header {
            is_library_header(name, &importers, files)
        } else {
            !importers.is_empty() && is_library_package(name, family, files)
        };

        is_library.then(|| Lack {
            library: name.into(),
            is_header,
            importers,
        })
    })
}

/// The first library that a program's stderr says is missing. `files` are the names of its own.
pub fn lack_in_run(stderr: &str, files: &[PathBuf]) -> Option<String> {
    let (_, name) = names_in(stderr, &RUN_PATTERNS)
        .find(|&(family, name)| is_library_module(name, family, files))?;
    Some(name.into())
}

fn compiled(table: &[(Family, &str)]) -> Vec<(Family, Regex)> {
    let compile = |pattern| Regex::new(pattern).expect("the pattern is tested");
    let rows = table.iter();
    rows.map(|&(family, pattern)| (family, compile(pattern)))
        .collect()
}

fn names_in<'a>(
    message: &'a str,
    patterns: &'a [(Family, Regex)],
) -> impl Iterator<Item = (Family, &'a str)> {
    patterns.iter().flat_map(move |(family, pattern)| {
        pattern.captures_iter(message).filter_map(|groups| {
            let name = groups.iter().skip(1).flatten().next()?;
            Some((*family, name.as_str()))
        })
    })
}

fn importers(name: &str, family: Family, files: &Files) -> Vec<PathBuf> {
    let is_in_it = |import: &String| {
        let rest = import.strip_prefix(name);
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    };

    let mut importers = Vec::new();
    for (path, content) in files {
        let imports = syntax::libraries(&Code::new(content, family));
        if imports.iter().any(is_in_it) {
            importers.push(path.clone());
        }
    }
    importers
}

fn is_library_header(name: &str, importers: &[PathBuf], files: &Files) -> bool {
    // Windows and macOS find a header in any letter case.
    let lower = name.to_lowercase();
    if is_well_known(&lower) || is_standard(&lower, Family::Cpp) {
        return true;
    }

    let is_quoted = |importer: &PathBuf| {
        let local = syntax::local_imports(&Code::new(&files[importer], Family::Cpp));
        local.is_some_and(|local| local.contains(name))
    };
    let extension = Path::new(&lower).extension();
    let may_be_header = extension.is_none_or(|own| HEADER_EXTENSIONS.iter().any(|it| own == *it));
    may_be_header && !importers.iter().any(is_quoted) && !is_misspelt(&lower, Family::Cpp)
}

fn is_library_package(name: &str, family: Family, files: &Files) -> bool {
    let is_own = match family {
        Family::Java => name.starts_with("java.") || is_beside_own_package(name, files),
        Family::Rust => {
            let declares = |content: &Vec<u8>| Code::new(content, family).has_words(&["mod", name]);
            is_standard(name, family) || files.values().any(declares)
        }
        _ => name.starts_with('.'),
    };
    !is_own && !is_misspelt(name, family)
}

/// Whether a Java package has the same root as one that the program declares.
fn is_beside_own_package(name: &str, files: &Files) -> bool {
    let root = |package: &str| -> Vec<String> {
        let is_shared = DOMAINS.contains(&package.split('.').next().unwrap_or_default());
        let length = if is_shared { 2 } else { 1 };
        package.split('.').take(length).map(String::from).collect()
    };
    let mut packages = files
        .values()
        .filter_map(|content| java::package(&Code::new(content, Family::Java)));
    packages.any(|own| root(&own) == root(name))
}

fn is_library_module(name: &str, family: Family, files: &[PathBuf]) -> bool {
    if name.starts_with(['.', '/']) {
        return false;
    }

    let parts = files.iter().flat_map(|path| path.iter());
    let own: Vec<_> = parts
        .filter_map(|part| Path::new(part).file_stem()?.to_str())
        .collect();
    if family == Family::Python
        && let Some((found, _)) = name.split_once('.')
    {
        return !own.contains(&found) && !is_standard(found, family);
    }

    // A file such as `numpy2.py` is named after the library that it uses.
    let is_meant =
        |stem: &&str| stem.chars().all(char::is_alphabetic) && is_one_typo_from(name, stem);
    is_well_known(name)
        || is_standard(name, family)
        || !(is_misspelt(name, family) || own.iter().any(is_meant))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lacks(message: &str, source: &str) -> bool {
        lack_in_build(message, &Files::from([("a".into(), source.into())])).is_some()
    }

    #[test]
    fn a_header_is_the_hosts_unless_it_is_quoted_or_misspelt() {
        for (include, is_lacking) in [
            ("<gmp.h>", true),
            ("<conio.h>", true),
            ("<print>", true),
            ("<Stdio.h>", true),
            ("<some/library.hpp>", true),
            ("\"gtest/gtest.h\"", true),
            ("\"list.h\"", false),
            ("<studio.h>", false),
            ("<iostraem>", false),
            ("<1.out>", false),
        ] {
            let name = &include[1..include.len() - 1];
            let source = format!("#include {include}\n");
            let gcc = format!("a:1:10: fatal error: {name}: No such file or directory");
            let clang = format!("a:1:10: fatal error: '{name}' file not found");
            assert_eq!(lacks(&gcc, &source), is_lacking, "{include}");
            assert_eq!(lacks(&clang, &source), is_lacking, "{include}");
        }
    }

    #[test]
    fn a_package_is_the_hosts_only_if_it_is_imported_and_not_the_programs_own() {
        let java = |name| format!("A.java:1: error: package {name} does not exist");
        let rust = |name| format!("use of unresolved module or unlinked crate `{name}`");
        let go = |name| format!("main.go:2:8: cannot find package \"{name}\" in any of:");
        let csharp = |name| format!("error CS0246: The type or namespace name `{name}' could not");

        for (message, source, is_lacking) in [
            (java("org.junit"), "import org.junit.Test;", true),
            (
                java("org.junit"),
                "package org.me; import org.junit.*;",
                true,
            ),
            (
                java("hw.model"),
                "package hw.app; import hw.model.A;",
                false,
            ),
            (java("java.utils"), "import java.utils.*;", false),
            (
                java("system"),
                "class A { { system.out.print(1); } }",
                false,
            ),
            (rust("rand"), "use rand::Rng;", true),
            (rust("io"), "use io::Read;", false),
            (rust("sdt"), "use sdt::io;", false),
            (rust("own"), "mod own {} mod b { use own::f; }", false),
            (go("github.com/a/b"), "import \"github.com/a/b\"", true),
            (go("fnt"), "import \"fnt\"", false),
            (csharp("NUnit"), "using NUnit.Framework;", true),
            (csharp("Strng"), "class A { Strng a; }", false),
            (
                "error: unresolved reference: kotlinx".into(),
                "import kotlinx.a.B",
                true,
            ),
        ] {
            assert_eq!(lacks(&message, source), is_lacking, "{source}");
        }
    }

    #[test]
    fn a_module_is_the_hosts_unless_it_is_plainly_the_programs_own() {
        let python = |name| format!("ModuleNotFoundError: No module named '{name}'");
        let node = |name| format!("Error: Cannot find module '{name}'");
        let files = ["helper.py", "shapes/box.py", "torchy2.py"].map(PathBuf::from);

        for (stderr, is_lacking) in [
            (python("numpy"), true),
            (python("ujson"), true),
            (python("tkinter"), true),
            (python("torchy"), true),
            (python("scipy.special"), true),
            (python("maths"), false),
            (python("Random"), false),
            (python("helpr"), false),
            (python("shapes.ball"), false),
            (python("os.pth"), false),
            (node("lodash"), true),
            (node("./helper"), false),
            (node("readlines"), false),
            ("it said: No module named 'numpy'".into(), false),
        ] {
            let found = lack_in_run(&stderr, &files);
            assert_eq!(found.is_some(), is_lacking, "{stderr}");
        }
    }
}
