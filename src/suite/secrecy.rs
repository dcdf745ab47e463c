//! Keeps the source of hidden cases from those who are graded by them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use bstr::ByteSlice;
use regex_lite::Regex;

use super::{hidden_data, pytest};
use crate::language::{Files, ProjectError};
use crate::model::{Definition, Suite};
use crate::syntax::{Code, Family, Function, functions};
use crate::text::has_extension;

const SOURCES: [&str; 2] = ["py", "java"];
/// The lines with which javac explains an error, and which quote no source.
const LABELS: [&str; 5] = ["symbol:", "location:", "required:", "found:", "reason:"];
/// What goes before an error in the suite, for the solution's author.
pub const CODE_LACKS: &str =
    "the tests need something that the code lacks, or declares in another way:";

static HEADING: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(?:\./)?(\S+\.java):\d+: (?:error|warning): ").expect("the pattern is tested")
});

/// A suite's files without its hidden cases. A file that has only such cases or copies of them is
/// left out, unless it is a source that another needs. In the rest, each line keeps its number.
pub fn without_hidden(whole: &Files, suite: &Suite, family: Family) -> Result<Files, ProjectError> {
    let has_case = |cases: &[Definition], name: &Path| cases.iter().any(|case| case.file == name);
    let mut secret = suite.hidden.clone();
    secret.retain(|case| !suite.visible.contains(case));

    let is_spare = |(name, content): &(PathBuf, Vec<u8>)| {
        let is_setting = pytest::SETTINGS.iter().any(|file| name.ends_with(file));
        !has_case(&suite.visible, name)
            && (has_case(&secret, name) || (!is_setting && quotes_any(content, &secret, family)))
    };
    let (mut spare, mut files): (Files, Files) = whole.clone().into_iter().partition(is_spare);
    spare.retain(|name, _| has_extension(name, &SOURCES));
    loop {
        let named = names_in(&files, family);
        let is_named = |name: &Path| {
            name.file_stem()
                .is_some_and(|stem| named.contains(&*stem.to_string_lossy()))
        };
        let Some(needed) = spare.keys().find(|name| is_named(name)).cloned() else {
            break;
        };
        files.extend(spare.remove_entry(&needed));
    }

    for (name, content) in &mut files {
        if !has_case(&secret, name) {
            continue;
        }

        let code = Code::new(content, family);
        let mut found = functions(&code);
        let cases: Vec<_> = secret.iter().filter(|case| case.file == *name).collect();
        let is_found = |case: &Definition| found.iter().any(|function| defines(function, case));
        if let Some(case) = cases.iter().find(|case| !is_found(case)) {
            return Err(ProjectError::Unusable(format!(
                "the hidden case {} is not written as a function, so it cannot be taken out of {}; \
                 give it a file without visible cases",
                case.name,
                name.display()
            )));
        }

        found.retain(|function| cases.iter().any(|case| defines(function, case)));
        *content = code.edited(found.into_iter().map(|function| {
            let filler = filler(&code.text()[function.span.clone()], family);
            (function.span, filler)
        }));
    }

    hidden_data::remove(&mut files, whole, family);
    Ok(files)
}

/// Whether a file of any kind has the first line of one of these cases, as a backup or a patch does.
fn quotes_any(content: &[u8], cases: &[Definition], family: Family) -> bool {
    let keyword = if family == Family::Java {
        "void"
    } else {
        "def"
    };
    let names: BTreeSet<_> = cases.iter().map(|case| case.name.as_bytes()).collect();
    content.find_iter(keyword).any(|start| {
        let rest = content[start + keyword.len()..].trim_ascii_start();
        let length = rest.find_byteset(b"( \t\n").unwrap_or(rest.len());
        names.contains(&rest[..length]) && rest[length..].trim_ascii_start().starts_with(b"(")
    })
}

/// As many lines as a function has. In Python, `pass` stands where its code started, since the
/// comments above that may have any indentation.
fn filler(function: &str, family: Family) -> String {
    let mut needs_pass = family == Family::Python;
    let mut lines = Vec::new();
    for line in function.split('\n') {
        let statement = line.trim_start();
        if needs_pass && !statement.is_empty() && !statement.starts_with('#') {
            let indentation = &line[..line.len() - statement.len()];
            lines.push(format!("{indentation}pass"));
            needs_pass = false;
        } else {
            lines.push(String::new());
        }
    }
    lines.join("\n")
}

fn names_in(files: &Files, family: Family) -> BTreeSet<String> {
    let sources = files
        .iter()
        .filter(|(name, _)| has_extension(name, &SOURCES));
    sources
        .flat_map(|(_, source)| Code::new(source, family).names())
        .collect()
}

fn defines(function: &Function, case: &Definition) -> bool {
    function.name == case.name && function.owner == case.owner && !function.is_helper
}

/// The text of each of these cases, or nothing for one that is not found.
pub fn source_of(cases: &[Definition], files: &Files, family: Family) -> Vec<String> {
    let mut texts = vec![String::new(); cases.len()];
    for (name, content) in files
        .iter()
        .filter(|(name, _)| has_extension(name, &SOURCES))
    {
        let code = Code::new(content, family);
        for function in functions(&code) {
            for (case, text) in cases.iter().zip(&mut texts) {
                if case.file.file_name() == name.file_name() && defines(&function, case) {
                    *text += &code.text()[function.span.clone()];
                }
            }
        }
    }
    texts
}

/// javac's message, without any line of source that is not the solution's `own`.
pub fn without_source(message: &str, own: &Files) -> String {
    let mut kept = Vec::new();
    let mut quoted_lines = 0;
    let mut is_about_the_suite = false;
    for line in message.lines() {
        if let Some(heading) = HEADING.captures(line) {
            let is_own = own.contains_key(Path::new(&heading[1]));
            is_about_the_suite |= !is_own && kept.is_empty();
            // The line of source, and the one that points into it.
            quoted_lines = if is_own { 2 } else { 0 };
            kept.push(line);
        } else if line == "…" {
            quoted_lines = 0;
            kept.push(line);
        } else if quoted_lines > 0 {
            quoted_lines -= 1;
            kept.push(line);
        } else if LABELS
            .iter()
            .any(|label| line.trim_start().starts_with(label))
        {
            kept.push(line);
        }
    }

    if kept.is_empty() {
        return message.lines().next().unwrap_or_default().into();
    }
    if is_about_the_suite {
        kept.insert(0, CODE_LACKS);
    }
    kept.join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Framework;

    fn case(file: &str, owner: &str, name: &str) -> Definition {
        Definition {
            file: file.into(),
            owner: owner.into(),
            name: name.into(),
        }
    }

    fn shown(
        files: &[(&str, &str)],
        family: Family,
        visible: Definition,
        hidden: &[Definition],
    ) -> Result<Vec<String>, ProjectError> {
        let suite = Suite {
            path: "tests".into(),
            framework: Framework::Pytest,
            extras: Vec::new(),
            reference: "box.py".into(),
            hand_in: "box".into(),
            modules: Vec::new(),
            places: Vec::new(),
            functions: BTreeSet::new(),
            package: None,
            hidden: hidden.into(),
            visible: vec![visible],
        };
        let files = files.iter().map(|&(name, text)| (name.into(), text.into()));
        let files = without_hidden(&files.collect(), &suite, family)?;
        Ok(files.into_values().flat_map(String::from_utf8).collect())
    }

    #[test]
    fn hidden_cases_go_with_their_decorators_and_comments() {
        let mixed = "class A:\n  # 7\n  @given(7)\n  def test(self):\n    f(7)  # 7\n\
                     class B:\n  def test(self): f(1)\n";
        let files = [
            ("a.py", mixed),
            ("b.py", "TABLE = [8]\ndef test(): f(TABLE)\n"),
        ];
        let hidden = [case("a.py", "A", "test"), case("b.py", "", "test")];
        assert_eq!(
            shown(&files, Family::Python, case("a.py", "B", "test"), &hidden).unwrap(),
            ["class A:\n  \n  pass\n\n\nclass B:\n  def test(self): f(1)\n"]
        );

        let java = "class A {\n  /** 7 */\n  @Test void a() { f(7); }\n  @Test void b() {}\n}";
        let hidden = [case("A.java", "A", "a")];
        assert_eq!(
            shown(
                &[("A.java", java)],
                Family::Java,
                case("A.java", "A", "b"),
                &hidden
            )
            .unwrap(),
            ["class A {\n  \n\n  @Test void b() {}\n}"]
        );
    }

    #[test]
    fn comments_between_hidden_cases_may_have_any_indentation() {
        let hidden = [case("a.py", "A", "a"), case("a.py", "A", "b")];
        for margin in ["", "  ", "    "] {
            let source = format!(
                "class A:\n  def a(self):\n    f(7)\n{margin}# 8\n  def b(self): f(8)\n  def c(self): f(1)\n"
            );
            let visible = case("a.py", "A", "c");
            assert_eq!(
                shown(&[("a.py", &source)], Family::Python, visible, &hidden).unwrap(),
                [format!(
                    "class A:\n  pass\n\n{margin}\n  pass\n  def c(self): f(1)\n"
                )]
            );
        }
    }

    #[test]
    fn a_copy_of_a_hidden_case_is_left_out_under_any_name() {
        let source = "def test_a(): f(1)\ndef test_b(): f(7)\n";
        let files = [
            ("a.py", source),
            ("a.txt", source),
            ("earlier.py", source),
            ("fix.patch", "+def test_b (): f(7)"),
            ("notes.txt", "test_b"),
        ];
        let hidden = [case("a.py", "", "test_b")];
        assert_eq!(
            shown(&files, Family::Python, case("a.py", "", "test_a"), &hidden).unwrap(),
            ["def test_a(): f(1)\npass\n", "test_b"]
        );
    }

    #[test]
    fn a_helper_with_a_hidden_cases_name_stays_and_its_source_of_parameters_goes() {
        let helper = "@SafeVarargs static void a(int... n) {}\n@Test void b() { a(1); }\n}";
        let java = format!(
            "class A {{\n@ParameterizedTest @MethodSource void a(int n) {{}}\n\
             static int[] a() {{ return f(7); }}\n{helper}"
        );
        let hidden = [case("A.java", "A", "a")];
        let visible = case("A.java", "A", "b");
        assert_eq!(
            shown(&[("A.java", &java)], Family::Java, visible, &hidden).unwrap(),
            [format!("class A {{\n\n\n{helper}")]
        );
    }

    #[test]
    fn a_hidden_case_that_cannot_be_taken_out_is_refused() {
        let files = [("a.py", "def test_a(): pass\ntest_b = lambda: f(7)\n")];
        let hidden = [case("a.py", "", "test_b")];
        assert!(shown(&files, Family::Python, case("a.py", "", "test_a"), &hidden).is_err());
    }

    #[test]
    fn a_compilers_message_quotes_only_the_solution() {
        let message = "./T.java:3: error: cannot find symbol\n  f(7);\n  ^\n  symbol: method f(int)\n\
                       ./A.java:1: error: oops\n  own\n  ^\n…\n  g(8);\n  ^";
        let own = Files::from([("A.java".into(), Vec::new())]);
        assert_eq!(
            without_source(message, &own),
            "the tests need something that the code lacks, or declares in another way:\n\
             ./T.java:3: error: cannot find symbol\n  symbol: method f(int)\n\
             ./A.java:1: error: oops\n  own\n  ^\n…"
        );
    }
}
