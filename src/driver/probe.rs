//! A second build that shows whether a solution ends the program before its driver has finished.
//!
//! In it the solution's own exits have a telling code, and what the driver prints has a mark. The
//! build that is judged stays as it was written.

use std::path::PathBuf;
use std::sync::LazyLock;

use regex_lite::Regex;

use crate::language::Project;
use crate::syntax::{Code, endings, printing};

/// A place for a value in a format string, or an escape such as `\t`.
static BLANK: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"%[-+#\d.]*[hlz]*[a-zA-Z]|\$?\{[^{}]*\}|\\.").expect("the pattern is tested")
});

pub struct Probe<'a> {
    pub project: Project<'a>,
    /// A pattern for each line that the driver prints in words of its own.
    pub lines: Vec<String>,
}

/// Whether a solution's own files have a call that may end the program with success.
pub fn may_exit(project: &Project, driver_files: &[PathBuf]) -> bool {
    let language = project.languages[0];
    let declared = declared_exits(project);
    project.files.iter().any(|(name, content)| {
        language.may_import(name)
            && !driver_files.contains(name)
            && endings::with_exit_status(&Code::new(content, language.family), 0, &declared)
                .is_some()
    })
}

/// Whether the driver and the solution both print, so that a line may come from either.
pub fn both_print(project: &Project, driver_files: &[PathBuf]) -> bool {
    let language = project.languages[0];
    let prints = |is_driver: bool| {
        project.files.iter().any(|(name, content)| {
            language.may_import(name)
                && driver_files.contains(name) == is_driver
                && printing::prints(&Code::new(content, language.family))
        })
    };
    prints(true) && prints(false)
}

fn declared_exits(project: &Project) -> Vec<&'static str> {
    let language = project.languages[0];
    let mut declared = Vec::new();
    for (name, content) in &project.files {
        if language.may_import(name) {
            declared.extend(endings::declared_exits(&Code::new(
                content,
                language.family,
            )));
        }
    }
    declared
}

/// The probe in which the solution's exits have the code `status`.
pub fn probe<'a>(
    project: &Project<'a>,
    driver_files: &[PathBuf],
    status: i32,
    mark: &str,
) -> Probe<'a> {
    let language = project.languages[0];
    let declared = declared_exits(project);
    let mut project = project.clone();
    let mut lines = Vec::new();

    for (name, content) in &mut project.files {
        if !language.may_import(name) {
            continue;
        }
        let code = Code::new(content, language.family);
        if driver_files.contains(name) {
            *content = marked(&code, mark, &mut lines);
        } else if let Some(changed) = endings::with_exit_status(&code, status, &declared) {
            *content = changed;
        }
    }

    Probe { project, lines }
}

/// A driver's source with a mark before each line of words that it prints. Adds their patterns to
/// `lines`.
fn marked(code: &Code, mark: &str, lines: &mut Vec<String>) -> Vec<u8> {
    let mut edits = Vec::new();
    for span in printing::printed_strings(code) {
        let mut start = span.start;
        for line in code.text()[span].split("\\n") {
            if let Some(pattern) = pattern_of(line) {
                lines.push(pattern);
                edits.push((start..start, mark.into()));
            }
            start += line.len() + "\\n".len();
        }
    }
    code.edited(edits)
}

/// The pattern for what a line of a format string prints, if it has any words.
fn pattern_of(line: &str) -> Option<String> {
    let parts: Vec<_> = BLANK.split(line.trim()).collect();
    if !parts.iter().any(|part| part.contains(char::is_alphabetic)) {
        return None;
    }
    let parts: Vec<_> = parts.into_iter().map(regex_lite::escape).collect();
    Some(format!("^{}$", parts.join(".*")))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::Family;

    #[test]
    fn words_are_marked_and_bare_values_are_not() {
        let source = br#"printf("%d\n", n); printf("\n%d passed.\nOK\n", n);"#;
        let mut lines = Vec::new();
        let found = marked(&Code::new(source, Family::C), "~", &mut lines);
        assert_eq!(
            found,
            br#"printf("%d\n", n); printf("\n~%d passed.\n~OK\n", n);"#
        );
        assert_eq!(lines, [r"^.* passed\.$", "^OK$"]);
    }
}
