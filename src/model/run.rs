//! A run's results: all that any report needs. The types that can be serialized are part of the
//! public schema.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Baseline, ClassSummary, Person, Ranking, SolutionResult, TrustedTrial};

/// All that one `accolade run` found.
#[derive(Clone, Debug)]
pub struct Run {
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
    /// The indices of the errors about contestants' work that was not judged, which overrides can
    /// settle.
    pub unjudged_errors: Vec<usize>,
    pub warnings: Vec<String>,
    /// What changed since an earlier run, if this one was compared with one.
    pub baseline: Option<Baseline>,
    /// Present if the run has contestants.
    pub class: Option<ClassSummary>,
    /// Its reports have tables of times. This is asked for each time, and is not saved.
    pub shows_times: bool,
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
    /// Solutions talk with an interactor or a manager.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub interactive: bool,
    /// Its tests are the cases of a suite of unit tests.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub suite: bool,
    /// Null unless the problem has scoring rules with a bound.
    pub max_score: Option<f64>,
    /// The tests that contestants may see.
    pub samples: Vec<String>,
    /// A lower score is the better one.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub lower_is_better: bool,
    /// A contestant gets one point for solving it, and none for passing some tests.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub pass_fail: bool,
    /// How many of its tests `--test` did not choose.
    #[serde(default)]
    pub tests_left_out: Option<usize>,
    /// How its trusted solutions did, if a class was judged.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub trusted: Option<TrustedTrial>,
    /// The indices of the tests that lie directly in each of the groups that make up the score.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub group_tests: BTreeMap<String, Vec<usize>>,
    /// The groups that an attempt's `subtask_points` are for. Those end with the points of the
    /// tests that are in none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub subtasks: Vec<String>,
    /// A hash of each test's data, by its name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub fingerprints: BTreeMap<String, String>,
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

impl Ranking {
    /// The ranking for these problems, unless the user chooses one.
    pub fn usual_for(problems: &[ProblemSummary]) -> Self {
        if problems.iter().all(|problem| problem.pass_fail) {
            Self::Icpc
        } else {
            Self::Points
        }
    }
}

impl Run {
    pub fn could_not_judge(&self) -> bool {
        let is_open =
            |result: &SolutionResult| result.has_judge_error() && result.given_points().is_none();
        !self.complete || !self.errors.is_empty() || self.results.iter().any(is_open)
    }

    /// The contestants, in the order of their first results.
    pub fn people(&self) -> Vec<Person> {
        let mut seen = HashSet::new();
        self.results
            .iter()
            .filter_map(SolutionResult::person)
            .filter(|person| seen.insert(person.clone()))
            .collect()
    }

    pub fn has_regressed(&self) -> bool {
        self.baseline
            .as_ref()
            .is_some_and(|baseline| baseline.regressions() > 0)
    }

    pub fn results_by_problem(&self) -> HashMap<&str, Vec<&SolutionResult>> {
        let mut groups = HashMap::<_, Vec<_>>::new();
        for result in &self.results {
            groups.entry(&*result.problem).or_default().push(result);
        }
        groups
    }

    pub fn unexpected(&self) -> impl Iterator<Item = &SolutionResult> {
        self.results
            .iter()
            .filter(|result| result.as_expected == Some(false))
    }
}
