//! Failures that may come from where we run a program: not in its author's IDE or notebook, not on
//! Windows, and not in the newest version of its language.

use std::path::Path;

use regex_lite::Regex;

use crate::language::{newer, notebook};
use crate::model::{Crash, HandedIn, Nature, Problem, SolutionResult, Source, Verdict};
use crate::syntax::{Code, Family, printing, python};
use crate::text::{self, has_extension};

/// What stderr may say, and what the program then needs.
const SIGNS: [(&str, &str); 4] = [
    ("PlatformNotSupportedException", "Windows"),
    ("Cannot run program \"cmd", "Windows"),
    ("UnicodeDecodeError", "another default encoding"),
    ("attempted relative import", "to be started as a package"),
];
/// How runtimes say that a file or a folder is not there.
const NOT_FOUND: [&str; 4] = [
    "No such file",
    "ENOENT",
    "NotFoundException",
    "NoSuchFileException",
];

/// What a program that failed had at home and lacks here, if its failure points to that. `files` are
/// all that its author handed in.
pub fn need(
    result: &SolutionResult,
    source: &Source,
    files: &[HandedIn],
    problem: &Problem,
) -> Option<String> {
    let details = result.failures().filter_map(|test| test.detail.as_ref());
    let mut lines = details.flat_map(|detail| detail.stderr.lines().chain(detail.trace.lines()));
    if let Some(need) = lines.find_map(|line| need_in(line, files)) {
        return Some(need);
    }
    if let Some(need) = newer_version(result, source) {
        return Some(need);
    }

    let is_a_program = !problem.overlay.calls_solution();
    if is_a_program && result.verdict() == Verdict::Wa && only_shows_values(source) {
        return Some("Jupyter to show its result, as it never calls `print`".into());
    }
    writes_utf_16(source).then(|| "Windows' console".into())
}

/// The version of its language in which a program would not have failed so.
fn newer_version(result: &SolutionResult, source: &Source) -> Option<String> {
    let text = text::read_settings(&source.path).unwrap_or_default();
    for test in result.failures() {
        let Some(detail) = &test.detail else {
            continue;
        };

        // A unit test's exception is in its message.
        let mut lines = detail.stderr.lines().chain(test.message.as_deref());
        if let Some(name) = lines.find_map(newer::python_name) {
            return Some(format!("a newer Python, which has `{name}`"));
        }
        if detail
            .crash
            .as_ref()
            .is_some_and(|crash| annotates_too_early(crash, &text))
        {
            return Some("Python 3.14, in which an annotation may name a later class".into());
        }
        if detail.stderr.contains("Error: Main method") && has_newer_main(&text) {
            return Some("Java 25, in which `main` has more forms".into());
        }
    }
    None
}

/// Whether Python stopped at an annotation with a class that the source defines only later.
fn annotates_too_early(crash: &Crash, source: &str) -> bool {
    let name = crash.cause.strip_prefix("NameError: name '");
    let Some((name, _)) = name.and_then(|rest| rest.split_once('\'')) else {
        return false;
    };

    is_in_annotation(name, &crash.code)
        && Code::new(source.as_bytes(), Family::Python).has_words(&["class", name])
}

/// Whether a line of Python has the name, and no call of it, in the type after `->` or `variable:`.
fn is_in_annotation(name: &str, line: &str) -> bool {
    let name = regex_lite::escape(name);
    let start = r"(->|(^|[(,])\s*\**[^\s(),:]+\s*:)";
    let pattern = format!(r"{start}[^=:(]*{name}(\.[\w.]+)?\s*([,\[\])=:|]|$)");

    let line = Code::new(line.as_bytes(), Family::Python).without_prose();
    Regex::new(&pattern).is_ok_and(|regex| regex.is_match(&line))
}

/// Whether a Java source has a `main` that Java 25 starts even if it is not public and static.
fn has_newer_main(source: &str) -> bool {
    let code = Code::new(source.as_bytes(), Family::Java);
    code.has_words(&["void", "main", "(", ")"])
        || code.has_words(&["void", "main", "(", "String", "["])
}

/// Whether it is a notebook that prints nothing, and has an expression that Jupyter would show.
fn only_shows_values(source: &Source) -> bool {
    if !notebook::is_notebook(&source.path) {
        return false;
    }

    let text = notebook::read(&source.path).unwrap_or_default();
    let code = Code::new(text.as_bytes(), Family::Python);
    !printing::prints(&code) && python::has_bare_expression(&code)
}

fn need_in(line: &str, files: &[HandedIn]) -> Option<String> {
    if let Some((_, need)) = SIGNS.iter().find(|(sign, _)| line.contains(sign)) {
        return Some((*need).into());
    }
    if !NOT_FOUND.iter().any(|sign| line.contains(sign)) {
        return None;
    }

    let line = line.to_lowercase();
    let parts: Vec<_> = line.split(['/', '\\', '\'', '"', ' ', ':']).collect();
    let is_sought = |name: &str| parts.contains(&name.to_lowercase().as_str());
    let data = files
        .iter()
        .filter(|file| !matches!(file.nature, Nature::Program | Nature::Module));
    for file in data {
        // A folder that the program writes into may hold only a placeholder.
        let names = file.name.rsplit('/');
        let is_placeholder = file.nature == Nature::Boilerplate;
        if names.take(1 + usize::from(is_placeholder)).any(is_sought) {
            return Some(format!("{} in another place", file.name));
        }
    }
    None
}

/// Whether a program in C# sets an encoding that only Windows' console shows as text.
fn writes_utf_16(source: &Source) -> bool {
    let sets_it = |path: &Path| {
        let text = text::read_settings(path).unwrap_or_default();
        let code = Code::new(text.as_bytes(), Family::CSharp);
        code.has_words(&["OutputEncoding", "="]) && code.has_words(&["Encoding", ".", "Unicode"])
    };
    has_extension(&source.path, &["cs"]) && sets_it(&source.path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_use_of_a_class_is_no_annotation() {
        for (line, expected) in [
            ("def add(self, other: Box):", true),
            ("def copy(self) -> Box:", true),
            ("def f(a=1, *rest: dict[str, Box]): pass", true),
            ("next: Box | None = None", true),
            ("kind: Box.Kind  # of what", true),
            ("def f(n): return Box(n).v", false),
            ("def f(n: int, kind=Box):", false),
            ("if n>0: Box(n).show()", false),
            ("else: Box.show()", false),
            ("kinds = [Box]", false),
        ] {
            assert_eq!(is_in_annotation("Box", line), expected, "{line}");
        }
    }

    #[test]
    fn only_a_file_that_was_handed_in_may_be_in_another_place() {
        let file = |name: &str, nature| HandedIn {
            name: name.into(),
            path: name.into(),
            nature,
            problems: Vec::new(),
            is_assigned: false,
        };
        let files = [
            file("ann/lab/Data.txt", Nature::Document),
            file("ann/logs/.gitkeep", Nature::Boilerplate),
        ];

        for (line, is_doubtful) in [
            (
                "FileNotFoundError: [Errno 2] No such file or directory: 'lab/data.txt'",
                true,
            ),
            (
                "java.io.FileNotFoundException: logs/run.log (No such file or directory)",
                true,
            ),
            (
                "FileNotFoundError: [Errno 2] No such file or directory: 'lab/input.txt'",
                false,
            ),
            ("ValueError: bad line in data.txt", false),
            (
                "System.PlatformNotSupportedException: Operation is not supported",
                true,
            ),
        ] {
            assert_eq!(need_in(line, &files).is_some(), is_doubtful, "{line}");
        }
    }
}
