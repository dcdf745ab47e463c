//! The files beside a test that are named after it: its arguments, command and expected results.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use crate::language::is_binary;
use crate::model::{Diagnostic, Setup, Test, TestCommand, parse_exit_code};
use crate::package::accounting::Ledger;
use crate::package::folder;
use crate::package::folder_kinds::holds_a_tests_files;
use crate::package::paths::with_ending;
use crate::package::text_file::read_text;
use crate::text::has_extension;

/// The extensions of answers, the preferred first.
const ANSWERS: [&str; 4] = ["ans", "expected", "out", "a"];
/// Other tools' extensions for answers. One counts if the test has no other answer of any kind.
const RARER_ANSWERS: [&str; 3] = ["golden", "ok", "stdout"];
/// The extensions of all files that hold expected results.
pub const RESULTS: [&str; 9] = [
    "ans", "expected", "out", "golden", "ok", "stdout", "err", "stderr", "rc",
];
/// The folder that OSTEP's runner makes, and that its tests write to.
pub const OUTPUT_FOLDER: &str = "tests-out";

/// Whether a file has an extension that makes it a part of a test, other than its input.
pub fn is_companion(file: &Path) -> bool {
    has_extension(file, &RESULTS) || has_extension(file, &["a", "args", "run", "pre"])
}

/// Whether the files hold a command with an expected result, which makes a test without an input.
pub fn has_command_with_result(files: &[PathBuf]) -> bool {
    let stems = |extensions: &[&str]| -> HashSet<_> {
        let files = files.iter().filter(|file| has_extension(file, extensions));
        files.map(|file| file.with_extension("")).collect()
    };
    !stems(&["run"]).is_disjoint(&stems(&RESULTS))
}

/// The commands that belong to none of the tests, and so are tests by themselves.
pub fn lone_commands<'a>(root: &Path, files: &'a [PathBuf], tests: &[Test]) -> Vec<&'a PathBuf> {
    let lower_case = |stem: PathBuf| stem.as_os_str().to_ascii_lowercase();
    let taken = tests.iter().flat_map(|test| stems(root, test));
    let taken: HashSet<_> = taken.map(lower_case).collect();

    let is_lone = |file: &&PathBuf| {
        has_extension(file, &["run"])
            && !taken.contains(&lower_case(root.join(file).with_extension("")))
            && !is_binary(&root.join(file))
    };
    files.iter().filter(is_lone).collect()
}

/// The paths to which an extension may be added to name one of a test's files.
fn stems(root: &Path, test: &Test) -> Vec<PathBuf> {
    let mut stems = Vec::new();
    let usual = [
        test.input.with_extension(""),
        root.join(&test.name),
        test.input.clone(),
    ];
    let of_answer = test.answer.as_ref().map(|path| path.with_extension(""));
    for stem in usual.into_iter().chain(of_answer) {
        if !stems.contains(&stem) {
            stems.push(stem);
        }
    }
    stems
}

/// A problem's files, ready to be found by the tests that they are named after.
pub struct Companions<'a> {
    root: &'a Path,
    /// The files by their paths without the extension.
    by_stem: HashMap<PathBuf, Vec<PathBuf>>,
    /// The stems that several tests have. Their files belong to none.
    shared: HashSet<PathBuf>,
    /// Some test may have a `NAME.files` or `NAME.outfiles`.
    has_folders: bool,
}

impl<'a> Companions<'a> {
    pub fn new(root: &'a Path, files: &[PathBuf], tests: &[Test]) -> Self {
        let mut by_stem = HashMap::<_, Vec<_>>::new();
        let has_stamps = has_stamps(root, files);
        for file in files.iter().filter(|file| is_companion(file)) {
            if has_stamps && has_extension(file, &["ok"]) {
                continue;
            }

            let path = root.join(file);
            by_stem
                .entry(path.with_extension(""))
                .or_default()
                .push(path);
        }

        let all_stems: Vec<_> = tests.iter().flat_map(|test| stems(root, test)).collect();
        let mut seen = HashSet::new();
        let shared = all_stems.iter().filter(|stem| !seen.insert(*stem));
        let shared = shared.cloned().collect();

        // One listing of a folder costs less than three look-ups for each of its tests.
        let parents: HashSet<_> = all_stems.iter().filter_map(|stem| stem.parent()).collect();
        Self {
            root,
            by_stem,
            shared,
            has_folders: parents.into_iter().any(has_a_tests_folder),
        }
    }

    fn own_stems(&self, test: &Test) -> Vec<PathBuf> {
        let mut stems = stems(self.root, test);
        stems.retain(|stem| !self.shared.contains(stem));
        stems
    }

    /// Gives a test all that is named after it.
    pub fn attach(&self, test: &mut Test, ledger: &mut Ledger) -> Result<(), Diagnostic> {
        let stems = self.own_stems(test);
        let own = stems.iter().filter_map(|stem| self.by_stem.get(stem));
        let own: Vec<_> = own.flatten().collect();
        let find = |extension: &str| {
            let mut paths = own.iter().copied();
            paths
                .find(|path| has_extension(path, &[extension]))
                .cloned()
        };

        let input_name = test.input.file_name().unwrap_or_default();
        test.original_input_name = Some(input_name.to_string_lossy().into());
        if test.answer.is_none() {
            // `1.in.out` is what a loop such as `./a < $f > $f.out` leaves.
            let is_old_output = |path: &PathBuf| {
                has_extension(&test.input, &["in"])
                    && has_extension(path, &["out"])
                    && path.with_extension("") == test.input
            };
            test.answer = ANSWERS
                .into_iter()
                .filter_map(find)
                .find(|path| !is_old_output(path));
        }
        if test.answer.is_none() {
            let mut rarer = own
                .iter()
                .filter(|path| has_extension(path, &RARER_ANSWERS));
            if let (Some(only), None) = (rarer.next(), rarer.next()) {
                test.answer = Some(only.to_path_buf());
            }
        }

        test.expected.stderr = find("err");
        if test.expected.stderr.is_none() && test.answer.is_some() && test.answer == find("stdout")
        {
            test.expected.stderr = find("stderr");
        }
        if let Some(path) = &test.expected.stderr {
            test.expected.has_stderr_text = path.metadata().is_ok_and(|file| file.len() > 0);
        }

        if let Some(path) = find("args") {
            let words = shell_words::split(&read_text(&path)?);
            test.solution_arguments = words.map_err(|error| Diagnostic::new(&path, error))?;
            ledger.add_file(path);
        }
        if let Some(path) = find("rc") {
            let code = parse_exit_code(&read_text(&path)?);
            test.exit_code = code.map_err(|why| Diagnostic::new(&path, why))?;
            test.expected.has_exit_code = true;
            test.expected.exit_code_file = Some(path);
        }
        if let Some(path) = find("run").filter(|path| !is_binary(path)) {
            let mut command = TestCommand {
                text: read_text(&path)?,
                file: Some(path),
                ..TestCommand::default()
            };
            if let Some(path) = find("pre") {
                command.setup = Some(Setup {
                    text: read_text(&path)?,
                    ..Setup::default()
                });
                ledger.add_file(path);
            }
            test.command = Some(Box::new(command));
        }

        attach_other_result(test, ledger);
        if self.has_folders {
            attach_folders(test, &stems)?;
        }
        Ok(())
    }
}

fn has_a_tests_folder(parent: &Path) -> bool {
    // The parent of a bare name is empty.
    let entries = fs::read_dir(Path::new(".").join(parent));
    let mut entries = entries.into_iter().flatten().flatten();
    entries.any(|entry| holds_a_tests_files(entry.file_name().as_ref()))
}

/// Whether all `.ok` files are empty, as those are with which a Makefile marks the tests that passed.
fn has_stamps(root: &Path, files: &[PathBuf]) -> bool {
    let mut marks = files.iter().filter(|file| has_extension(file, &["ok"]));
    marks.all(|file| root.join(file).metadata().is_ok_and(|file| file.len() == 0))
}

/// OSTEP's runner compares `X.other` with the file of that name in its output folder.
fn attach_other_result(test: &mut Test, ledger: &mut Ledger) {
    let Some(command) = &test.command else { return };
    let Some(file) = &command.file else { return };

    let path = file.with_extension("other");
    if path.is_file() && command.text.contains(OUTPUT_FOLDER) {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let name = format!("{OUTPUT_FOLDER}/{name}");
        test.expected.files.insert(name, path.clone());
        ledger.add_file(path);
    }
}

fn attach_folders(test: &mut Test, stems: &[PathBuf]) -> Result<(), Diagnostic> {
    let given = test.input.with_extension("files");
    if given.is_dir() {
        // It is copied for every run, so its links must not multiply.
        folder::files(&given, |_| true)?;
        test.files.push(given);
    }

    let mut folders = stems.iter().map(|stem| with_ending(stem, "outfiles"));
    if let Some(expected) = folders.find(|folder| folder.is_dir()) {
        for name in folder::files(&expected, |_| true)? {
            let path = expected.join(&name);
            let Some(name) = name.to_str() else {
                return Err(Diagnostic::new(&path, "has a name that is not UTF-8"));
            };
            test.expected.files.insert(name.into(), path);
        }
        test.expected.folder = Some(expected);
    }
    Ok(())
}
