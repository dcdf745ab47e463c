//! Decides which folders are problems.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::folder::{self, child, is_junk, natural_order};
use super::{kattis, plain, polygon};
use crate::model::Diagnostic;

pub const NO_TESTS: &str = "no tests found; a test is a file such as 1.in with its answer in 1.out or 1.ans";
const MAX_DEPTH: usize = 16;

/// Folders that sort one problem's tests, as opposed to being problems. A number may follow.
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

pub fn is_marked(folder: &Path) -> bool {
    [plain::SETTINGS_FILE, polygon::SETTINGS_FILE].iter().any(|name| child(folder, name).is_some())
        || kattis::is_package(folder)
}

/// Build folders and virtual environments hold files such as `MANIFEST.in`.
pub fn is_made_by_a_tool(folder: &Path) -> bool {
    ["CACHEDIR.TAG", "pyvenv.cfg"].iter().any(|sign| folder.join(sign).exists())
}

pub fn problem_roots(path: &Path, errors: &mut Vec<Diagnostic>) -> Vec<PathBuf> {
    let errors_before = errors.len();
    if path.is_file() {
        errors.push(Diagnostic::new(path, "is a file; give a problem's folder here, and a solution after -s"));
        return Vec::new();
    }
    let roots = Search { errors, seen: HashSet::new() }.visit(path, 0);
    if roots.is_empty() && errors.len() == errors_before {
        errors.push(Diagnostic::new(path, NO_TESTS));
    }
    roots
}

struct Search<'a> {
    errors: &'a mut Vec<Diagnostic>,
    seen: HashSet<PathBuf>,
}

impl Search<'_> {
    fn visit(&mut self, folder: &Path, depth: usize) -> Vec<PathBuf> {
        let entries = match folder.canonicalize().and_then(|real| Ok((self.seen.insert(real), fs::read_dir(folder)?))) {
            Ok((true, entries)) => entries,
            Ok((false, _)) => return Vec::new(),
            Err(error) => {
                self.errors.push(Diagnostic::new(folder, format!("cannot be read: {error}")));
                return Vec::new();
            }
        };
        let (mut files, mut folders) = (Vec::new(), Vec::new());
        for entry in entries.flatten().filter(|entry| !is_junk(&entry.file_name())) {
            let is_folder =
                entry.file_type().is_ok_and(|kind| kind.is_dir() || (kind.is_symlink() && entry.path().is_dir()));
            if is_folder { folders.push(entry.path()) } else { files.push(PathBuf::from(entry.file_name())) }
        }
        folders.retain(|folder| !is_made_by_a_tool(folder));
        if is_marked(folder) {
            return vec![folder.into()];
        }
        let is_half =
            |folder: &PathBuf| folder.file_name().and_then(|name| plain::role_of_folder(name.to_str()?)).is_some();
        for half in folders.iter().filter(|folder| is_half(folder)) {
            let name = Path::new(half.file_name().unwrap_or_default());
            files.extend(folder::files(half, |_| true).unwrap_or_default().iter().map(|file| name.join(file)));
        }
        folders.retain(|folder| !is_half(folder));
        // A package's template has samples to hand out and programs' own tests, but no data.
        if depth > 0
            && child(folder, "problem.yaml").is_some()
            && !folders.iter().any(|folder| is_test_folder(folder))
            && !plain::holds_tests(&files, false)
        {
            return Vec::new();
        }
        if depth == MAX_DEPTH && !folders.is_empty() {
            self.errors.push(Diagnostic::new(folder, format!("is more than {MAX_DEPTH} folders deep")));
            folders.clear();
        }
        folders.sort_by(|left, right| natural_order(&left.to_string_lossy(), &right.to_string_lossy()));
        let below: Vec<_> = folders.iter().flat_map(|folder| self.visit(folder, depth + 1)).collect();
        let (marked, unmarked): (Vec<_>, Vec<_>) = below.iter().cloned().partition(|root| is_marked(root));
        let sorts_tests = |root: &PathBuf| root.parent() == Some(folder) && is_test_folder(root);
        let has_statement =
            files.iter().any(|name| name.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("statement")));
        let owns_those_below = !unmarked.is_empty() && (has_statement || unmarked.iter().all(sorts_tests));
        if owns_those_below || plain::holds_tests(&files, below.is_empty()) {
            [folder.into()].into_iter().chain(marked).collect()
        } else {
            below
        }
    }
}

pub fn is_test_folder(folder: &Path) -> bool {
    let name = folder.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let mut words = name.split(|character: char| !character.is_alphabetic()).filter(|word| !word.is_empty()).peekable();
    words.peek().is_some() && words.all(|word| TEST_FOLDERS.contains(&word.strip_suffix('s').unwrap_or(word)))
}
