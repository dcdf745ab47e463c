//! Programs, and what is expected of them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{AttemptId, Expectation, OutputNames, Person, Suite};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Program {
    /// A solver of ours, by name.
    Builtin(String),
    Source(Source),
    Command(Vec<String>),
}

/// What stands for the seed in a generator's arguments.
pub const SEED: &str = "{seed}";

/// A source file, an executable, or a folder that is one program.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Source {
    pub path: PathBuf,
    /// The real path that all of its files must be in, if it is a contestant's work.
    pub boundary: Option<PathBuf>,
    /// The further files of a program that is named by its main file: sources to build with it,
    /// and headers.
    pub companions: Vec<PathBuf>,
    /// The files that such a program may open when it runs, if it has any.
    pub data: Option<Box<DataFiles>>,
    /// Headers that the package's own tool would write before a build: the real path and the text
    /// of each.
    pub made_files: Vec<(PathBuf, String)>,
    /// Its language, if the package says.
    pub language: Option<String>,
    /// The year of its C++ standard, such as 17, if the package says.
    pub cpp_standard: Option<u32>,
    /// Entries of its folder that the package's format says to ignore.
    pub ignored: Vec<PathBuf>,
    /// The file or class that starts it, if the package says.
    pub entry: Option<String>,
    /// The jury wrote it: constants are filled in, and its `build` and `run` scripts are used.
    pub is_jury_program: bool,
    /// Its assertions are on, also in a language where they are off by default.
    pub turns_assertions_on: bool,
    /// The user named it, so its build follows the user's own setup: include paths, Java packages
    /// and Cargo.
    pub is_named: bool,
    pub overlay: Box<Overlay>,
}

/// A contestant's files that are not code, and that their program finds beside it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct DataFiles {
    pub paths: Vec<PathBuf>,
    /// Those of them that its code names.
    pub named: Vec<PathBuf>,
    /// The folder that the program is started in, unless the problem settles that.
    pub home: Option<PathBuf>,
}

/// What a package adds to a program, and demands of it. Languages go by the Kattis format's codes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Overlay {
    /// Folders whose files replace the program's, by language or `default`.
    pub include: BTreeMap<String, PathBuf>,
    pub driver: Option<Driver>,
    pub suite: Option<Suite>,
    /// The names of outputs that may take the program's place.
    pub output_names: Option<OutputNames>,
    /// The words that are added to the build command, by language.
    pub flags: BTreeMap<String, Vec<String>>,
    /// The absolute paths of further folders with headers.
    pub include_folders: Vec<PathBuf>,
    /// The macros that are defined, each as `NAME` or `NAME=VALUE`.
    pub defines: Vec<String>,
    /// The macros that are not defined, whatever else defines them.
    pub undefines: Vec<String>,
    /// It is built with sanitizers and warnings, where its language has any.
    pub is_debug: bool,
    /// Those sanitizers ignore faults that cause no crash by themselves, such as the overflow in a
    /// hash.
    pub seeks_only_crashes: bool,
    /// C and C++ are built as usual, but print the source lines of a crash.
    pub traces_crashes: bool,
    /// Files that go beside the main file, such as `testlib.h`.
    pub resources: Vec<PathBuf>,
    /// Values for `{{name}}`.
    pub constants: BTreeMap<String, String>,
    pub prefers_pypy: bool,
    /// A jury's program of several files finds links to them in its working folder.
    pub runs_among_its_files: bool,
    /// The languages that are allowed. Empty allows all.
    pub languages: Vec<String>,
    pub code_bytes: Option<u64>,
    pub build_time: Option<Duration>,
    pub build_memory: Option<u64>,
}

/// The author's code that is built with each solution, and holds the entry point.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Driver {
    /// A source file, or a folder with the files for any number of languages.
    pub path: PathBuf,
    /// The entries of that folder that are not part of it.
    pub ignored: Vec<PathBuf>,
    /// The name, without an extension, under which it expects the solution.
    pub hand_in: Option<String>,
    /// The solutions that are meant to be right. One that builds shows that the driver is sound.
    pub trusted: Vec<PathBuf>,
    /// Why it cannot test solutions in a language, by the language's code.
    pub faults: BTreeMap<String, String>,
}

impl Driver {
    pub fn source(&self) -> Source {
        Source {
            ignored: self.ignored.clone(),
            ..Source::new(&self.path)
        }
    }
}

impl Overlay {
    /// Whether the problem's own code calls the solution, which then needs no entry point.
    pub fn calls_solution(&self) -> bool {
        self.driver.is_some() || self.suite.is_some()
    }

    /// Puts each constant's value in the place of its `{{name}}`.
    pub fn fill_constants(&self, text: &[u8]) -> Vec<u8> {
        let mut filled = Vec::with_capacity(text.len());
        for piece in text.split_inclusive(|&byte| byte == b'}') {
            filled.extend(piece);
            let Some(before) = filled.strip_suffix(b"}}") else {
                continue;
            };

            let is_in_name = |byte: &&u8| !b"{}".contains(byte);
            let name_length = before.iter().rev().take_while(is_in_name).count();
            let start = before.len() - name_length;
            let value = str::from_utf8(&before[start..])
                .ok()
                .and_then(|name| self.constants.get(name));
            if let Some(value) = value
                && before[..start].ends_with(b"{{")
            {
                filled.truncate(start - 2);
                filled.extend(value.as_bytes());
            }
        }
        filled
    }
}

impl Program {
    pub fn name(&self) -> String {
        match self {
            Self::Builtin(name) => format!("the built-in {name}"),
            Self::Source(source) => source.file_name(),
            Self::Command(words) => words.join(" "),
        }
    }
}

impl Source {
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self {
            path: path.into(),
            ..Self::default()
        }
    }

    /// A program that the user names.
    pub fn named(path: impl Into<PathBuf>) -> Self {
        Self {
            is_named: true,
            ..Self::new(path)
        }
    }

    pub fn with_assertions(&self) -> Self {
        Self {
            turns_assertions_on: true,
            ..self.clone()
        }
    }

    pub fn may_use(&self, real: &Path) -> bool {
        self.boundary
            .as_ref()
            .is_none_or(|boundary| real.starts_with(boundary))
    }

    pub fn file_name(&self) -> String {
        self.path
            .file_name()
            .unwrap_or(self.path.as_os_str())
            .to_string_lossy()
            .into()
    }
}

/// A program that is to be judged.
#[derive(Clone, Debug)]
pub struct Solution {
    pub name: String,
    pub contestant: Option<Person>,
    /// The contestant's attempt that it is the program of.
    pub attempt: Option<AttemptId>,
    pub program: Program,
    pub expectation: Option<Expectation>,
    /// The user asked for this one, so failing to judge it is an error.
    pub named: bool,
}

impl Solution {
    /// A solution that was found, and not named by the user.
    pub fn new(name: String, program: Program, expectation: Option<Expectation>) -> Self {
        Self {
            name,
            contestant: None,
            attempt: None,
            program,
            expectation,
            named: false,
        }
    }
}

/// A language, and the version of its compiler or interpreter if that reports one.
pub struct ToolchainName {
    pub language: String,
    pub version: Option<String>,
}

impl std::fmt::Display for ToolchainName {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match &self.version {
            Some(version) => write!(formatter, "{}: {version}", self.language),
            None => formatter.write_str(&self.language),
        }
    }
}
