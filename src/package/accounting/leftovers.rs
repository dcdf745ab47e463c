//! Decides what each file and key means that a problem does not use.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use super::claims::{programs_of, test_files_of};
use super::ledger::Ledger;
use super::lost_tests::{self, PACKED};
use super::settings_files::{looks_like_settings, other_tool, states_rules};
use crate::language::Languages;
use crate::model::{Diagnostic, Package};
use crate::package::folder;
use crate::package::folder_kinds::is_test_folder;
use crate::package::format::Format;
use crate::package::plain;
use crate::text::{first_few, has_extension};

/// The extensions of a test's files, besides those that make plain tests.
const TEST_PARTS: [&str; 11] = [
    "answer", "args", "err", "exp", "expected", "files", "input", "outfiles", "rc", "run", "stdin",
];
/// Beside a test, these are for people to read, or come from building a source of its name.
const HARMLESS: [&str; 26] = [
    "bak",
    "bin",
    "class",
    "desc",
    "dialogue",
    "download",
    "exe",
    "gif",
    "h",
    "hint",
    "hpp",
    "html",
    "interaction",
    "jpeg",
    "jpg",
    "log",
    "md",
    "o",
    "orig",
    "pdf",
    "png",
    "pyc",
    "statement",
    "svg",
    "tex",
    "txt",
];
/// The folders of contest packages for solutions.
const SOLUTION_FOLDERS: [&str; 2] = ["solution", "submissions"];
/// How many more paths a message names, after the one that it is about.
const OTHERS_NAMED: usize = 3;

/// What a file that is left over looks like.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Leftover {
    /// Settings that decide results, with nothing in their place. It has their tool's name, if
    /// that is known.
    Rules(Option<&'static str>),
    /// A file that changes how its test is run or checked.
    TestRule,
    Settings,
    Companion,
    TestFile,
    Jury,
    Solution,
}

impl Leftover {
    fn changes_results(self) -> bool {
        matches!(self, Self::Rules(_) | Self::TestRule)
    }

    fn message(self) -> String {
        match self {
            Self::Rules(Some(tool)) => format!("holds settings of {tool}, which are not supported"),
            Self::Rules(None) => "holds settings that would change results, but is not read".into(),
            Self::TestRule => "would change the result of its test, but cannot be applied".into(),
            Self::Settings => "looks like settings, but is not read".into(),
            Self::Companion => "is named after a test, but is not used".into(),
            Self::TestFile => "looks like a test's file, but belongs to no test".into(),
            Self::Jury => "looks like a checker or an interactor, but is not used".into(),
            Self::Solution => "is not among the package's solutions, so it is not judged".into(),
        }
    }

    fn help(self) -> Option<&'static str> {
        match self {
            Self::Rules(_) => Some(TAKE_THEIR_PLACE),
            Self::TestRule => Some("a stored test takes one such file, under exactly its own name"),
            Self::TestFile => Some("a test needs an input file, which may be empty but not packed"),
            Self::Jury => Some("name it in problem.toml, as `checker` or `interactor`"),
            Self::Settings | Self::Companion | Self::Solution => None,
        }
    }
}

const TAKE_THEIR_PLACE: &str = "a problem.toml in the problem's folder takes their place: \
    state the limits and the checker there";

/// Refuses the problem for each leftover that would change a result, and warns of each other one
/// that looks like a test or a setting. `files` start from the problem's folder.
pub fn settle(
    problem: &mut Package,
    ledger: &Ledger,
    files: &[PathBuf],
    format: &Format,
    languages: &Languages,
) {
    let known = KnownFiles::new(problem, ledger, format, languages);
    let mut refusals = Vec::new();
    let mut warnings = Vec::new();
    let mut unused_jury = None;

    // A kind has one message for each extension, so that many of one sort hide no other.
    let mut by_kind = BTreeMap::<_, Vec<_>>::new();
    for file in files.iter().chain(&settings_outside(problem, files)) {
        if let Some(kind) = known.leftover(file) {
            let paths = by_kind.entry((kind, file.extension().map(PathBuf::from)));
            paths.or_default().push(problem.root.join(file));
        }
    }

    let test_files = by_kind
        .iter()
        .filter(|((kind, _), _)| *kind == Leftover::TestFile);
    let test_files = test_files.flat_map(|(_, paths)| paths);
    let lost_test = lost_tests::refusal(test_files, problem, files, languages);

    for ((kind, _), paths) in by_kind {
        if kind == Leftover::Jury {
            unused_jury = paths.first().cloned();
        }

        let mut diagnostic = named_together(paths, &kind.message());
        diagnostic.help = kind.help().map(String::from);
        if kind.changes_results() {
            refusals.push(diagnostic);
        } else {
            warnings.push(diagnostic);
        }
    }

    for key in ledger.unread_keys() {
        if key.decides_results() && !known.has_problem_toml {
            refusals.push(key.diagnostic().with_help(TAKE_THEIR_PLACE));
        } else {
            warnings.push(key.diagnostic());
        }
    }

    problem.refusals = refusals;
    problem.spec.unused_jury = unused_jury;
    problem.class_refusals.extend(lost_test);
    problem.warnings.extend(warnings);
}

/// One message about one or more paths.
pub fn named_together(mut paths: Vec<PathBuf>, message: &str) -> Diagnostic {
    folder::sort_naturally(&mut paths);
    let (first, others) = paths.split_first().expect("there is a path");
    if others.is_empty() {
        return Diagnostic::new(first, message);
    }

    let others: Vec<_> = others.iter().map(|path| path.to_string_lossy()).collect();
    let others = first_few(&others, OTHERS_NAMED);
    Diagnostic::new(first, format!("{message}; likewise {others}"))
}

/// The settings that no listing of the problem's folder has: a hidden file, and those above a
/// folder such as `tests/`, which is only a part of a problem.
fn settings_outside(problem: &Package, listed: &[PathBuf]) -> Vec<PathBuf> {
    let mut files = Vec::new();
    if problem.root.join(".timelimit").exists() {
        files.push(PathBuf::from(".timelimit"));
    }

    let is_whole = problem.is_from_contest
        || listed
            .iter()
            .any(|file| file.as_os_str().eq_ignore_ascii_case(plain::SETTINGS_FILE));
    if is_test_folder(&problem.root) && !is_whole {
        let above = folder::entries(&problem.root.join(".."));
        let settings = above.iter().filter(|path| looks_like_settings(path));
        files.extend(settings.filter_map(|path| Some(Path::new("..").join(path.file_name()?))));
    }
    files
}

/// What is known of a problem's files. Paths start from its folder and are in lower case, as a file
/// system may ignore case.
struct KnownFiles<'a> {
    problem: &'a Package,
    languages: &'a Languages,
    /// The files and folders that are used, or that a warning names already.
    explained: HashSet<PathBuf>,
    /// The folders that have tests in or below them.
    test_folders: HashSet<PathBuf>,
    /// The inputs and the answers, with and without their extensions.
    tests: HashSet<PathBuf>,
    has_problem_toml: bool,
    has_settings_of_its_format: bool,
}

fn lower_case(path: &Path) -> PathBuf {
    path.as_os_str().to_ascii_lowercase().into()
}

impl<'a> KnownFiles<'a> {
    fn new(
        problem: &'a Package,
        ledger: &Ledger,
        format: &Format,
        languages: &'a Languages,
    ) -> Self {
        let within = |path: &PathBuf| path.strip_prefix(&problem.root).ok().map(lower_case);
        let named = problem.warnings.iter().flat_map(|warning| &warning.path);
        let mut explained: HashSet<_> = test_files_of(problem)
            .into_iter()
            .chain(programs_of(problem))
            .chain(&ledger.files)
            .chain(named.filter(|path| path.is_file()))
            .filter_map(within)
            .collect();
        explained.remove(Path::new(""));

        let mut test_folders = HashSet::from(["".into(), "..".into()]);
        let mut tests = HashSet::new();
        for test in &problem.tests {
            let files = [&test.input].into_iter().chain(&test.answer);
            for file in files.filter_map(within) {
                test_folders.extend(file.ancestors().skip(1).map(PathBuf::from));
                tests.insert(file.with_extension(""));
                tests.insert(file);
            }
        }

        let marker_name = format.marker.rsplit('/').next().unwrap_or_default();
        Self {
            problem,
            languages,
            explained,
            test_folders,
            tests,
            has_problem_toml: ledger.has_read(plain::SETTINGS_FILE),
            has_settings_of_its_format: ledger.has_read(marker_name),
        }
    }

    /// What a file looks like, unless it is used or cannot matter.
    fn leftover(&self, file: &Path) -> Option<Leftover> {
        let name = lower_case(file);
        if name.ancestors().any(|part| self.explained.contains(part)) {
            return None;
        }

        let path = self.problem.root.join(file);
        let folder = name.parent()?;
        if !self.languages.for_file(&path).is_empty() {
            self.source(&name, folder)
        } else if self.test_folders.contains(folder) && looks_like_settings(&path) {
            Some(self.settings(&path, folder))
        } else if self.tests.contains(&name.with_extension("")) {
            self.companion(&path)
        } else {
            looks_like_a_test(file).then_some(Leftover::TestFile)
        }
    }

    fn source(&self, name: &Path, folder: &Path) -> Option<Leftover> {
        if self.problem.is_from_contest {
            let is_solution = SOLUTION_FOLDERS.iter().any(|known| folder == *known);
            // Beside listed solutions, juries keep drafts that they do not want judged.
            let has_solutions = !self.problem.solutions.is_empty();
            return (is_solution && !has_solutions).then_some(Leftover::Solution);
        }

        let stem = name.with_extension("");
        let is_jury = ["checker", "check", "interactor"]
            .iter()
            .any(|known| stem == **known);
        let has_jury = self.problem.spec.task.programs().next().is_some();
        (is_jury && !has_jury).then_some(Leftover::Jury)
    }

    fn settings(&self, path: &Path, folder: &Path) -> Leftover {
        // A package is often kept with its settings for a second judge.
        let is_at_the_top = folder.as_os_str().is_empty();
        let is_replaced =
            self.has_problem_toml || (self.has_settings_of_its_format && is_at_the_top);

        if !is_replaced && states_rules(path) {
            Leftover::Rules(other_tool(path))
        } else {
            Leftover::Settings
        }
    }

    fn companion(&self, path: &Path) -> Option<Leftover> {
        if path.extension().is_none() || has_extension(path, &HARMLESS) {
            return None;
        }

        let is_rule = has_extension(path, &["rc", "run", "outfiles"]);
        // The judge that a contest package is for ignores such a file too.
        if is_rule && !self.problem.is_from_contest {
            Some(Leftover::TestRule)
        } else {
            Some(Leftover::Companion)
        }
    }
}

/// Whether a file is named as a part of a test is, or as an archive of tests.
pub fn looks_like_a_test(file: &Path) -> bool {
    if has_extension(file, &PACKED) {
        let unpacked = file.with_extension("");
        return is_test_folder(&unpacked) || looks_like_a_test(&unpacked);
    }

    let is_part = plain::test_name(file).is_some() || has_extension(file, &TEST_PARTS);
    is_part && !file.ends_with("a.out")
}
