//! The line at which a program crashed, from the trace that it printed.

use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;

use bstr::ByteSlice;
use regex_lite::Regex;

use super::cause;
use crate::cache::files_of_build;
use crate::language::notebook;
use crate::launch::Executable;
use crate::model::Crash;
use crate::sandbox::ExitStatus;
use crate::text::{self, shortened, visible};

const WIDTH: usize = 160;
pub(super) const TRACEBACK: &str = "Traceback (most recent call last)";

/// The line with which a sanitizer or a runtime starts its report. What comes before is the
/// program's own.
static REPORT: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = concat!(
        r"(?m)^.*: runtime error: |==\d+==ERROR: \w+Sanitizer|",
        r"Traceback \(most recent call last\)|Exception in thread |",
        r"' (\(\d+\) )?panicked at |^panic: |^.*: Assertion [`'].*' failed|^\S+\.[cm]?js:\d+$|",
        r"^node:\S+:\d+$|^crash trace: signal "
    );
    Regex::new(pattern).expect("the pattern is tested")
});

/// The first line of what a sanitizer or a checked container prints.
static CHECK_OUTPUT: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = concat!(
        r"(?m)^(.*: runtime error: |={65}\n==\d|\w+Sanitizer:DEADLYSIGNAL|/\S+:\d+:\nIn function:|",
        r"crash trace: signal )"
    );
    Regex::new(pattern).expect("the pattern is tested")
});

/// A place in a trace: `a.cpp:17`, or Python's `File "a.py", line 17`.
static PLACE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(?:", line |:)(\d+)\b"#).expect("the pattern is tested"));

/// What a runtime or a sanitizer reported of a crash.
pub(super) struct Trace {
    /// The innermost place in the build's sources.
    pub crash: Crash,
    /// Each of the build's files that the report names.
    pub files: Vec<PathBuf>,
}

/// The innermost place in the program's own sources. `stderr` names them relative to the build's
/// folder. If the program exited with 0, only a crash in another thread counts.
pub fn find(stderr: &[u8], status: ExitStatus, program: &Executable) -> Option<Crash> {
    let folder = program.folder.as_ref()?;
    let mut crash = Trace::read(stderr, status, folder)?.crash;

    let source = text::read_settings(&folder.join(&crash.file)).unwrap_or_default();
    if let Some(place) = notebook::place(source.as_bytes(), crash.line) {
        crash.cause += &format!(" ({place})");
    }
    Some(crash)
}

impl Trace {
    pub fn read(stderr: &[u8], status: ExitStatus, folder: &Path) -> Option<Self> {
        let stderr = stderr.to_str_lossy();
        let first = REPORT.find(&stderr)?;
        let is_uncaught = match status {
            ExitStatus::Exited(0) => {
                first.as_str().starts_with("Exception in thread")
                    || first.as_str().contains("panicked")
            }
            // Python exits with 1 on an exception that nothing has caught.
            _ => status == ExitStatus::Exited(1) || !first.as_str().starts_with("Traceback"),
        };
        if !is_uncaught {
            return None;
        }

        // An exception may wrap the one that says where the fault is.
        let start = [TRACEBACK, "Caused by: "]
            .iter()
            .find_map(|sign| stderr.rfind(sign))
            .unwrap_or(0)
            .max(first.start());

        let sources: Vec<_> = files_of_build(folder).collect();
        let place_in = |line: &str| {
            PLACE.captures_iter(line).find_map(|place| {
                let before = &line[..place.get(0)?.start()];
                let (name, path) = sources
                    .iter()
                    .filter(|(name, _)| ends_with_name(before, name))
                    .min_by_key(|(name, _)| name.iter().count())?;
                Some((name, path, place[1].parse::<usize>().ok()?))
            })
        };
        let mut places = stderr[start..].lines().filter_map(place_in);
        let is_innermost_last = stderr[start..].starts_with(TRACEBACK);
        let (name, path, line) = if is_innermost_last {
            places.next_back()
        } else {
            places.next()
        }?;

        let source = text::read_settings(path).ok()?;
        let code = source.lines().nth(line.checked_sub(1)?)?;
        let code = code.trim().replace('\t', " ");
        let crash = Crash {
            file: visible(name.as_os_str().as_encoded_bytes()),
            line,
            code: shortened(code.as_bytes(), WIDTH),
            cause: shortened(cause::in_words(&stderr, start).as_bytes(), 2 * WIDTH),
        };

        let all_places = stderr[first.start()..].lines().filter_map(place_in);
        let files = all_places.map(|(name, ..)| name.clone()).collect();
        Some(Self { crash, files })
    }
}

/// What the program itself printed, before a sanitizer's report.
pub fn without_report(stderr: &[u8]) -> Vec<u8> {
    let text = stderr.to_str_lossy();
    CHECK_OUTPUT
        .find(&text)
        .map_or(stderr.into(), |start| text[..start.start()].into())
}

/// Whether a text ends with the path of one of the build's files. A library may have a file of the
/// same name.
fn ends_with_name(text: &str, name: &Path) -> bool {
    // A Java trace names files without their folders.
    let file_name = name.file_name().unwrap_or_default().to_string_lossy();
    if text
        .strip_suffix(&*file_name)
        .is_some_and(|rest| rest.ends_with('(') && file_name.ends_with(".java"))
    {
        return !text.contains("java.base/");
    }

    let Some(rest) = text.strip_suffix(&*name.to_string_lossy()) else {
        return false;
    };

    // Cargo builds in the project's own folder.
    if name.starts_with("src") && rest.ends_with('/') {
        return !["/rustc/", "/registry/", "/checkouts/"]
            .iter()
            .any(|library| rest.contains(library));
    }

    let folder = rest
        .rsplit([' ', '\t', '"', '('])
        .next()
        .unwrap_or_default();
    let is_scratch = |part: Component| part.as_os_str().to_string_lossy().starts_with("scratch");
    // A compiler records its working folder, which is the scratch folder.
    let parts = || {
        Path::new(folder)
            .components()
            .filter(|part| *part != Component::CurDir)
    };
    (folder.is_empty() || folder.ends_with('/'))
        && (folder == "file://" || parts().next_back().is_none_or(is_scratch))
}
