//! What changed between two runs.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{ScoreComparison, Verdict};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Baseline {
    /// When the earlier run started.
    pub started: String,
    /// How many results the two runs have in common: of tests, and of solutions that ran none.
    pub compared: usize,
    /// How the conditions of the two runs differ.
    pub notes: Vec<String>,
    /// Regressions first.
    pub changes: Vec<Change>,
    /// The contestants' points that differ.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub grades: Vec<GradeChange>,
    /// Each solution's scores against its earlier ones, where a score has no maximum.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub scores: Vec<ScoreComparison>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub times: Vec<EarlierTimes>,
}

/// The CPU times of a solution that is no contestant's.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct EarlierTimes {
    pub problem: String,
    pub solution: String,
    /// The earlier run's milliseconds, for each test that passed in both runs with the same data.
    pub cpu_ms: BTreeMap<String, f64>,
}

/// A contestant's points for a problem in both runs. Null stands for work that was not judged.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct GradeChange {
    pub problem: String,
    pub contestant: String,
    pub contestant_id: Option<String>,
    pub old: Option<f64>,
    pub new: Option<f64>,
    /// The most points in the earlier run. Present only if the maximum has changed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub old_max: Option<f64>,
    /// The same for the later run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub new_max: Option<f64>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub lower_is_better: bool,
}

impl GradeChange {
    /// The old and the new grade on one scale: in points, or in percent if the maximum has changed.
    pub fn comparable(&self) -> [Option<f64>; 2] {
        let scaled = |points: Option<f64>, max: Option<f64>| match max {
            Some(max) => Some(super::rounded(100.0 * points? / max)),
            None => points,
        };
        [
            scaled(self.old, self.old_max),
            scaled(self.new, self.new_max),
        ]
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Change {
    pub problem: String,
    pub solution: String,
    pub contestant: Option<String>,
    /// Null for a change of the whole solution.
    pub test: Option<String>,
    pub kind: ChangeKind,
    pub old: Option<Reading>,
    pub new: Option<Reading>,
    pub regression: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum ChangeKind {
    Broke,
    #[serde(rename = "mended")]
    Fixed,
    /// Any other change of verdict.
    Verdict,
    Appeared,
    Went,
    Score,
    /// In milliseconds of CPU time. Without a test, the total of those that passed in both runs.
    Time,
    /// The same for wall time.
    Wall,
    /// In KiB.
    Memory,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(untagged)]
pub enum Reading {
    Verdict(Verdict),
    Number(f64),
}

impl Change {
    /// Whether it is a change of this solution.
    pub fn is_of(&self, problem: &str, solution: &str, contestant: &Option<String>) -> bool {
        self.problem == problem && self.solution == solution && self.contestant == *contestant
    }
}

impl Baseline {
    pub fn regressions(&self) -> usize {
        self.changes
            .iter()
            .filter(|change| change.regression)
            .count()
    }
}
