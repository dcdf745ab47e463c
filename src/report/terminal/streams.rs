//! The view of `--show`. Nothing is indented, so that it can be copied.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::paint::{self, BOLD, DIM, WARN, paint};
use crate::model::{SolutionResult, Stream, TestResult};
use crate::text::visible;

const CHUNK: u64 = 64 << 10;
/// How much of each stream a brief view has.
const BRIEF_LINES: usize = 20;
const BRIEF_BYTES: u64 = 2000;

/// Gives a test's streams to `print`, a piece at a time.
pub fn show(
    result: &SolutionResult,
    test: &TestResult,
    files: &[(Stream, PathBuf)],
    is_brief: bool,
    print: &dyn Fn(&str),
) {
    let verdict = if test.unchecked {
        paint(WARN, "unchecked")
    } else {
        paint::meaning(test.verdict)
    };
    let message = match &test.message {
        Some(message) if !test.unchecked => format!(": {}", visible(message)),
        _ => String::new(),
    };
    let title = paint(BOLD, format!("══ {}, test {}:", result.solution, test.name));
    print(&format!("{title} {verdict}{message}\n"));

    for (stream, path) in files {
        let name = if *stream == Stream::Dialogue {
            "dialogue: < judge, > solution"
        } else {
            stream.name()
        };
        if path.metadata().is_ok_and(|file| file.len() == 0) {
            if matches!(stream, Stream::Input | Stream::Output | Stream::Dialogue) {
                print(&paint::line(DIM, format!("── {name}: empty")));
            }
            continue;
        }

        print(&paint::line(DIM, format!("── {name}")));
        let shown = if is_brief {
            show_start(path, print)
        } else {
            File::open(path).and_then(|file| show_text(file, print))
        };
        if let Err(error) = shown {
            print(&paint::line(WARN, format!("cannot be read: {error}")));
        }
    }
    print("\n");
}

fn show_start(path: &Path, print: &dyn Fn(&str)) -> io::Result<()> {
    let mut start = Vec::new();
    File::open(path)?
        .take(BRIEF_BYTES)
        .read_to_end(&mut start)?;
    let lines = start.split_inclusive(|&byte| byte == b'\n');
    let length = lines.take(BRIEF_LINES).map(<[u8]>::len).sum();

    show_text(&start[..length], print)?;
    if path.metadata()?.len() > length as u64 {
        print(&paint::line(DIM, "… --show prints the rest"));
    }
    Ok(())
}

fn show_text(mut file: impl Read, print: &dyn Fn(&str)) -> io::Result<()> {
    let mut bytes = Vec::new();
    let mut ends_line = true;

    loop {
        let is_last = file.by_ref().take(CHUNK).read_to_end(&mut bytes)? == 0;
        // A character may go on in the next chunk.
        let held = if is_last {
            0
        } else {
            bytes
                .utf8_chunks()
                .last()
                .map_or(0, |chunk| chunk.invalid().len())
        };

        let ready: Vec<_> = bytes.drain(..bytes.len() - held).collect();
        ends_line = ready.last().map_or(ends_line, |&byte| byte == b'\n');
        print(
            &ready
                .split(|&byte| byte == b'\n')
                .map(visible)
                .collect::<Vec<_>>()
                .join("\n"),
        );

        if is_last {
            print(if ends_line { "" } else { "\n" });
            return Ok(());
        }
    }
}
