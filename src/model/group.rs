//! How the results of tests add up to a verdict and a score.

use serde::{Deserialize, Serialize};

/// A problem's groups form a tree whose root is the first. A group comes after its parent, and
/// after the groups that it requires.
#[derive(Clone, Debug, Default)]
pub struct Group {
    pub name: String,
    pub items: Vec<Item>,
    /// The items after one that fails do not count.
    pub stops_at_failure: bool,
    /// It is not run, and scores nothing, unless these pass.
    pub requires: Vec<usize>,
    pub verdict: VerdictRule,
    pub accepts_if_any_does: bool,
    pub aggregation: Aggregation,
    /// An item that has no say in the group's score.
    pub unscored: Option<Item>,
    /// Nor has that item a say in its verdict.
    pub ignores_unscored: bool,
    /// If present, the problem's grader decides in place of the rules above.
    pub scorer_arguments: Option<Vec<String>>,
    /// A score outside these bounds is the package's fault.
    pub min_score: Option<f64>,
    pub max_score: Option<f64>,
    /// If present, what it scores unless it is accepted, whatever its items score.
    pub rejected_score: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Item {
    Test(usize),
    Group(usize),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum VerdictRule {
    #[default]
    FirstFailure,
    WorstFailure,
    AlwaysAccept,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Aggregation {
    #[default]
    Sum,
    Average,
    Min,
    Max,
    /// The group's own maximum if it is accepted, and else nothing.
    PassFail,
}

/// What a test scores.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TestPoints {
    pub accepted: f64,
    pub rejected: f64,
    pub checker_score: CheckerScoreRule,
}

/// Whether the checker gives points of its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum CheckerScoreRule {
    #[default]
    Never,
    /// Points without a bound, for every accepted test.
    Always,
    /// As `Always`, but never below zero.
    NonNegative,
    /// Up to the test's worth.
    Optional,
    /// As `Optional`, but its points are percent of the test's worth.
    Percent,
    /// The test scores nothing, whatever the checker gives.
    Ignored,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum CheckerScore {
    Points(f64),
    Fraction(f64),
}

impl TestPoints {
    /// The score of an accepted test, or what the checker did wrong.
    pub fn score(&self, checker_score: Option<CheckerScore>) -> Result<f64, String> {
        let score = match (self.checker_score, checker_score) {
            (CheckerScoreRule::NonNegative, Some(CheckerScore::Points(points))) if points < 0.0 => {
                return Err(format!("the checker gave {points} points, and a score cannot be negative"));
            }
            (CheckerScoreRule::Always | CheckerScoreRule::NonNegative, Some(CheckerScore::Points(points))) => {
                return Ok(points);
            }
            (CheckerScoreRule::Always | CheckerScoreRule::NonNegative, _) => {
                return Err("the checker gave no points, which this test needs".into());
            }
            (_, None) | (CheckerScoreRule::Ignored, _) => return Ok(self.accepted),
            (CheckerScoreRule::Never, Some(_)) => {
                return Err("the checker gave points, which this test does not take".into());
            }
            (CheckerScoreRule::Percent, Some(CheckerScore::Points(percent))) => self.accepted * percent / 100.0,
            (_, Some(CheckerScore::Points(points))) => points,
            (_, Some(CheckerScore::Fraction(fraction))) => self.accepted * fraction,
        };
        if (0.0..=self.accepted + SCORE_ROUNDING).contains(&score) {
            Ok(score)
        } else {
            Err(format!("the checker gave {score} points to a test that is worth {}", self.accepted))
        }
    }
}

/// Scores that differ by less are equal: graders print six decimals.
pub const SCORE_ROUNDING: f64 = 1e-6;

/// To six decimals, and never a negative zero.
pub fn rounded(points: f64) -> f64 {
    (points * 1e6).round() / 1e6 + 0.0
}
