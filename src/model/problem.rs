//! A problem, whatever format it came in.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Checker, Comparison, Diagnostic, Limits, ProblemSummary, Program, Solution, Spacing, Tolerance};

#[derive(Clone, Debug)]
pub struct Problem {
    pub name: String,
    pub title: Option<String>,
    pub root: PathBuf,
    pub limits: Limits,
    pub checker: Checker,
    /// Where each setting that is not the default came from, by its key in `problem.toml`.
    pub origins: BTreeMap<&'static str, String>,
    /// Tests reach programs byte for byte.
    pub raw_input: bool,
    pub reference: Option<Program>,
    pub tests: Vec<Test>,
    /// What a run judges when the user names nothing.
    pub solutions: Vec<Solution>,
    pub warnings: Vec<Diagnostic>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Test {
    pub name: String,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
    pub is_sample: bool,
}

/// What a file or the command line says about judging.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<u64>,
    pub output_limit: Option<u64>,
    pub checker: Option<Checker>,
    pub tolerance: Option<Tolerance>,
}

impl Problem {
    pub fn new(name: String, root: PathBuf) -> Self {
        Self {
            name,
            title: None,
            root,
            limits: Limits::default(),
            checker: Checker::Compare(Comparison::default()),
            origins: BTreeMap::new(),
            raw_input: false,
            reference: None,
            tests: Vec::new(),
            solutions: Vec::new(),
            warnings: Vec::new(),
        }
    }

    pub fn apply(&mut self, settings: &Settings, origin: &str) -> Result<(), String> {
        let mut note = |key| drop(self.origins.insert(key, origin.into()));
        if let Some(time) = settings.time_limit {
            self.limits.time = time;
            note("time_limit");
        }
        if let Some(memory) = settings.memory_limit {
            self.limits.memory = memory;
            note("memory_limit");
        }
        if let Some(output) = settings.output_limit {
            self.limits.output = output;
            note("output_limit");
        }
        if let Some(checker) = &settings.checker {
            match (&mut self.checker, checker) {
                // A tolerance is a setting of its own, so it outlasts a change of spacing.
                (Checker::Compare(old), Checker::Compare(new)) if new.spacing != Spacing::Exact => {
                    *old = Comparison { tolerance: old.tolerance, ..*new };
                }
                (old, new) => *old = new.clone(),
            }
            note("checker");
        }
        if let Some(tolerance) = settings.tolerance {
            match &mut self.checker {
                Checker::Compare(comparison) if comparison.spacing != Spacing::Exact => {
                    comparison.tolerance = Some(tolerance);
                }
                other => return Err(format!("a tolerance needs the checker `tokens` or `lines`, not `{other}`")),
            }
            note("tolerance");
        }
        Ok(())
    }
}

impl From<&Problem> for ProblemSummary {
    fn from(problem: &Problem) -> Self {
        Self {
            name: problem.name.clone(),
            title: problem.title.clone(),
            test_count: problem.tests.len(),
            time_limit_ms: problem.limits.time.as_millis() as u64,
            memory_limit_kib: problem.limits.memory / 1024,
            output_limit_kib: problem.limits.output / 1024,
            checker: problem.checker.to_string(),
            max_score: None,
            samples: problem.tests.iter().filter(|test| test.is_sample).map(|test| test.name.clone()).collect(),
        }
    }
}
