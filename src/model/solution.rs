//! Programs, and what is expected of them.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Verdict;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Program {
    /// A solver of ours, by name.
    Builtin(String),
    Source(Source),
    Command(Vec<String>),
}

/// A source file, an executable, or a folder that is one program.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Source {
    pub path: PathBuf,
    /// For a contestant's work: the real path within which all of its files must lie.
    pub boundary: Option<PathBuf>,
}

impl Source {
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), ..Self::default() }
    }

    pub fn may_use(&self, real: &Path) -> bool {
        self.boundary.as_ref().is_none_or(|boundary| real.starts_with(boundary))
    }

    pub fn file_name(&self) -> String {
        self.path.file_name().unwrap_or(self.path.as_os_str()).to_string_lossy().into()
    }
}

#[derive(Clone, Debug)]
pub struct Solution {
    pub name: String,
    pub contestant: Option<String>,
    pub program: Program,
    pub expectation: Option<Expectation>,
    /// The user asked for this one, so failing to judge it is an error.
    pub named: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Expectation {
    /// The solution's verdict is one of these.
    pub verdicts: Vec<Verdict>,
}

impl Solution {
    /// One that was merely found.
    pub fn new(name: String, program: Program, expectation: Option<Expectation>) -> Self {
        Self { name, contestant: None, program, expectation, named: false }
    }
}

impl Expectation {
    pub fn accepted() -> Self {
        Self { verdicts: vec![Verdict::Ac] }
    }

    /// What a folder's name says of the solutions in it.
    pub fn of_folder(name: &str) -> Option<Self> {
        let verdicts = match &*name.to_lowercase().replace(['-', ' '], "_") {
            "accepted" => vec![Verdict::Ac],
            "wrong_answer" => vec![Verdict::Wa],
            "time_limit_exceeded" => vec![Verdict::Tle],
            "memory_limit_exceeded" => vec![Verdict::Mle],
            "output_limit_exceeded" => vec![Verdict::Ole],
            "run_time_error" | "runtime_error" => vec![Verdict::Rte],
            "compile_error" | "compiler_error" | "compilation_error" => vec![Verdict::Ce],
            "rejected" => Verdict::REJECTIONS.into(),
            _ => return None,
        };
        Some(Self { verdicts })
    }
}

impl fmt::Display for Expectation {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let names: Vec<_> = self.verdicts.iter().map(Verdict::to_string).collect();
        formatter.write_str(&names.join(" or "))
    }
}
