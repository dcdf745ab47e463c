//! What a folder is for, by its name or by a sign in it.

use std::path::Path;

use super::paths::lower_case_name;

/// The names of folders that sort one problem's tests, as opposed to being problems. A number may
/// follow.
const TEST_FOLDERS: [&str; 33] = [
    "case",
    "corner",
    "data",
    "easy",
    "edge",
    "example",
    "extra",
    "generated",
    "group",
    "hard",
    "hidden",
    "in",
    "input",
    "large",
    "main",
    "manual",
    "medium",
    "official",
    "out",
    "output",
    "pretest",
    "private",
    "public",
    "random",
    "sample",
    "secret",
    "small",
    "subtask",
    "system",
    "test",
    "testcase",
    "testdata",
    "testset",
];

/// Whether it is a build folder or a virtual environment. Those hold files such as `MANIFEST.in`.
pub fn is_made_by_a_tool(folder: &Path) -> bool {
    ["CACHEDIR.TAG", "pyvenv.cfg"]
        .iter()
        .any(|sign| folder.join(sign).exists())
}

/// Whether its name says that it sorts tests.
pub fn is_test_folder(folder: &Path) -> bool {
    let name = lower_case_name(folder);
    let mut words = name
        .split(|character: char| !character.is_alphabetic())
        .filter(|word| !word.is_empty())
        .peekable();
    words.peek().is_some()
        && words.all(|word| TEST_FOLDERS.contains(&word.strip_suffix('s').unwrap_or(word)))
}

/// Whether it is a test's `NAME.files` or `NAME.outfiles`, whose files are not tests themselves.
pub fn holds_a_tests_files(folder: &Path) -> bool {
    folder
        .extension()
        .is_some_and(|extension| extension == "files" || extension.eq_ignore_ascii_case("outfiles"))
}
