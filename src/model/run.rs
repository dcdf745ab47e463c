//! A run's results: the JSON report, and all that any other report needs.
//!
//! These types, with all that they hold, are the public schema: a field's name must never change.
//! A test compares them with `docs/run.schema.json`. Results on their way have types of their own.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Baseline, Detail, Verdict};

pub const SCHEMA: u32 = 1;
/// The share of the time limit above which a test is near it.
const NEAR_LIMIT: f64 = 0.8;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Run {
    pub schema: u32,
    /// The version of accolade that judged.
    pub version: String,
    /// In UTC, as RFC 3339.
    pub started: String,
    pub duration_ms: f64,
    pub host: Host,
    pub sandbox: Isolation,
    /// False if the run was interrupted.
    pub complete: bool,
    pub problems: Vec<ProblemSummary>,
    pub results: Vec<SolutionResult>,
    /// What could not be judged.
    pub errors: Vec<String>,
    pub warnings: Vec<String>,
    /// What changed since an earlier run, if this one was compared with one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub baseline: Option<Baseline>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Host {
    pub name: String,
    pub kernel: String,
    pub cores: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Isolation {
    Namespaces,
    Landlock,
    Off,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct ProblemSummary {
    pub name: String,
    pub title: Option<String>,
    pub test_count: usize,
    pub time_limit_ms: u64,
    pub memory_limit_kib: u64,
    pub output_limit_kib: u64,
    pub checker: String,
    /// Null unless the problem has scoring rules with a bound.
    pub max_score: Option<f64>,
    /// The tests that contestants may see.
    pub samples: Vec<String>,
    /// A lower score is the better one.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub lower_is_better: bool,
    /// A hash of each test's data, by its name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub fingerprints: BTreeMap<String, String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct SolutionResult {
    pub problem: String,
    pub solution: String,
    pub contestant: Option<String>,
    pub verdict: Verdict,
    /// The expectation in words.
    pub expected: Option<String>,
    /// The expectation as data.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expectation: Option<ExpectationSummary>,
    /// Null without an expectation, or when too little was judged to tell.
    pub as_expected: Option<bool>,
    /// Null unless the problem has scoring rules.
    pub score: Option<f64>,
    /// The groups of tests that make up the score.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<GroupResult>,
    /// The compiler's message, or why the solution was not judged.
    pub message: Option<String>,
    /// The language, and the version of its compiler or interpreter.
    pub toolchain: Option<String>,
    /// It is in Python, which the problem's package has PyPy run if that is installed.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub prefers_pypy: bool,
    /// The command that judges this solution again.
    pub rerun: String,
    /// The contestant handed in nothing for this problem. The verdict is then SKIP.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub missing: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub source: Vec<SourceFile>,
    pub tests: Vec<TestResult>,
}

/// What a solution is meant to get, without a package's rules on single tests.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct ExpectationSummary {
    /// One of these verdicts. Empty allows any.
    pub verdicts: Vec<Verdict>,
    /// A score short of the best.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub partial: bool,
    /// A score within each of these pairs of bounds.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub scores: Vec<[f64; 2]>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct SourceFile {
    pub name: String,
    /// With its invisible bytes escaped. Ends in an ellipsis if there is more.
    pub text: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct GroupResult {
    pub name: String,
    pub verdict: Verdict,
    pub score: f64,
    pub max_score: Option<f64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct TestResult {
    pub name: String,
    pub verdict: Verdict,
    pub cpu_ms: f64,
    pub wall_ms: f64,
    pub memory_kib: u64,
    pub message: Option<String>,
    /// The points that the checker gave, if it gives any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
    /// Passed, but with more than four fifths of the time limit.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub near_limit: bool,
    /// Too slow beside other tests, so this is the result of a second run, alone.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub rerun_alone: bool,
    /// Taken from the cache, with the time and memory of the run that made it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub reused: bool,
    /// The machine of the worker that ran it, in a run with `--queue`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub host: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<Box<Detail>>,
}

impl fmt::Display for Isolation {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Self::Namespaces => "namespaces",
            Self::Landlock => "landlock",
            Self::Off => "off",
        })
    }
}

impl Run {
    pub fn could_not_judge(&self) -> bool {
        !self.complete || !self.errors.is_empty() || self.results.iter().any(SolutionResult::has_judge_error)
    }

    pub fn has_regressed(&self) -> bool {
        self.baseline.as_ref().is_some_and(|baseline| baseline.regressions() > 0)
    }

    pub fn results_by_problem(&self) -> HashMap<&str, Vec<&SolutionResult>> {
        let mut groups = HashMap::<_, Vec<_>>::new();
        for result in &self.results {
            groups.entry(&*result.problem).or_default().push(result);
        }
        groups
    }

    pub fn unexpected(&self) -> impl Iterator<Item = &SolutionResult> {
        self.results.iter().filter(|result| result.as_expected == Some(false))
    }
}

impl SolutionResult {
    pub fn count(&self, verdict: Verdict) -> usize {
        self.tests.iter().filter(|test| test.verdict == verdict).count()
    }

    pub fn reused(&self) -> usize {
        self.tests.iter().filter(|test| test.reused).count()
    }

    /// The workers' machines on which its tests ran.
    pub fn hosts(&self) -> Vec<&str> {
        Vec::from_iter(self.tests.iter().filter_map(|test| test.host.as_deref()).collect::<BTreeSet<_>>())
    }

    pub fn has_judge_error(&self) -> bool {
        self.verdict == Verdict::Je || self.count(Verdict::Je) > 0
    }

    pub fn failures(&self) -> impl Iterator<Item = &TestResult> {
        self.tests.iter().filter(|test| test.verdict.is_failure())
    }

    pub fn worst_cpu_ms(&self) -> f64 {
        self.tests.iter().map(|test| test.cpu_ms).fold(0.0, f64::max)
    }

    pub fn worst_memory_kib(&self) -> u64 {
        self.tests.iter().map(|test| test.memory_kib).max().unwrap_or(0)
    }
}

impl TestResult {
    /// Sets `near_limit`, for a pass that a slower host might fail.
    pub fn mark_if_near(&mut self, time_limit: Duration) {
        self.near_limit = self.verdict == Verdict::Ac && self.cpu_ms > time_limit.as_secs_f64() * 1000.0 * NEAR_LIMIT;
    }

    /// A result for which no program ran.
    pub fn unmeasured(name: &str, verdict: Verdict, message: Option<String>) -> Self {
        Self {
            name: name.into(),
            verdict,
            cpu_ms: 0.0,
            wall_ms: 0.0,
            memory_kib: 0,
            message,
            score: None,
            near_limit: false,
            rerun_alone: false,
            reused: false,
            host: None,
            detail: None,
        }
    }
}
