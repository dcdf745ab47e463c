//! What a solution is meant to get.

use std::collections::BTreeSet;
use std::fmt;
use std::ops::RangeInclusive;

use super::{ExpectationSummary, SCORE_ROUNDING, Verdict};

/// What a solution is meant to get.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Expectation {
    /// The solution's verdict is one of these. Empty allows any but CE.
    pub verdicts: Vec<Verdict>,
    /// Its score is in every one of these.
    pub scores: Vec<RangeInclusive<f64>>,
    /// Its score falls short of the best possible.
    pub is_partial: bool,
    pub rules: Vec<Rule>,
    /// The rules are about each group's tests up to its first failure, so the rest need not run.
    pub stops_with_groups: bool,
    /// Nobody stated it.
    pub is_assumed: bool,
}

/// A demand on some of the tests.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rule {
    /// The group that `[expect]` states it for.
    pub group: Option<String>,
    pub tests: Vec<usize>,
    /// Every test has one of these. Empty allows any.
    pub permitted: Vec<Verdict>,
    /// Some test has one of these. Empty demands nothing.
    pub required: Vec<Verdict>,
    /// Part of what the checker says of some test.
    pub message: Option<String>,
    /// The score of each of the named groups or tests.
    pub scores: Vec<(String, RangeInclusive<f64>)>,
    pub bound: Option<TimeBound>,
}

/// Which side of the time limit the slowest of some tests must be on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TimeBound {
    FastEnough,
    TooSlow,
}

impl Expectation {
    pub fn any_of(verdicts: &[Verdict]) -> Self {
        Self {
            verdicts: verdicts.into(),
            ..Self::default()
        }
    }

    pub fn accepted() -> Self {
        Self::any_of(&[Verdict::Ac])
    }

    /// For a program that the user names and says no more about: it should be accepted.
    pub fn assumed() -> Self {
        Self {
            is_assumed: true,
            ..Self::accepted()
        }
    }

    /// What a folder's name says of the solutions in it.
    pub fn from_folder_name(name: &str) -> Option<Self> {
        let verdicts: &[Verdict] = match &*name.to_lowercase().replace(['-', ' '], "_") {
            "accepted" => &[Verdict::Ac],
            "wrong_answer" => &[Verdict::Wa],
            "time_limit_exceeded" => &[Verdict::Tle],
            "memory_limit_exceeded" => &[Verdict::Mle],
            "output_limit_exceeded" => &[Verdict::Ole],
            "run_time_error" | "runtime_error" => &[Verdict::Rte],
            "compile_error" | "compiler_error" | "compilation_error" => &[Verdict::Ce],
            "rejected" => &Verdict::REJECTIONS,
            "partially_accepted" => {
                return Some(Self {
                    is_partial: true,
                    ..Self::default()
                });
            }
            _ => return None,
        };

        Some(Self::any_of(verdicts))
    }

    /// Whether it demands AC on each of a problem's `test_count` tests. `best_score` is the highest
    /// that the problem gives, if it has one.
    pub fn demands_a_right_solution(&self, test_count: usize, best_score: Option<f64>) -> bool {
        if self.is_partial {
            return false;
        }
        if let Some(rule) = self.rules.first() {
            let permits_only_ac = !rule.permitted.is_empty()
                && rule.permitted.iter().all(|&verdict| verdict == Verdict::Ac);
            return permits_only_ac && rule.tests.len() == test_count;
        }

        // With scores, a solution may be AC as a whole and wrong on some tests.
        let allows = |best: f64| {
            self.scores
                .iter()
                .all(|range| best <= range.end() + SCORE_ROUNDING)
        };
        self.verdicts == [Verdict::Ac] && best_score.is_none_or(allows)
    }

    /// Whether a solution that passes every test breaks it.
    pub fn demands_a_failure(&self) -> bool {
        let lacks_ac =
            |verdicts: &[Verdict]| !verdicts.is_empty() && !verdicts.contains(&Verdict::Ac);
        lacks_ac(&self.verdicts)
            || self
                .rules
                .iter()
                .any(|rule| lacks_ac(rule.headline_verdicts()))
    }

    /// Whether it says what the solution scores, as a whole or in some group.
    pub fn states_scores(&self) -> bool {
        !self.scores.is_empty() || self.rules.iter().any(|rule| !rule.scores.is_empty())
    }

    /// The rule that stands for all, apart from those for single groups.
    fn headline_rule(&self) -> Option<&Rule> {
        self.rules.iter().find(|rule| rule.group.is_none())
    }

    /// The form that a report holds.
    pub fn summary(&self) -> ExpectationSummary {
        let verdicts = self
            .headline_rule()
            .map_or(&self.verdicts[..], Rule::headline_verdicts);
        let distinct: BTreeSet<_> = verdicts.iter().copied().collect();

        ExpectationSummary {
            verdicts: distinct.into_iter().collect(),
            partial: self.is_partial,
            // JSON has no infinity.
            scores: self
                .scores
                .iter()
                .map(|range| [range.start().max(f64::MIN), range.end().min(f64::MAX)])
                .collect(),
        }
    }

    /// The sets of tests, among `test_count`, that bound the time limit from one side.
    pub fn bounds(&self, side: TimeBound, test_count: usize) -> Vec<Vec<usize>> {
        let verdict = if side == TimeBound::FastEnough {
            Verdict::Ac
        } else {
            Verdict::Tle
        };
        let mut bounds = Vec::new();
        let expects_only_that = self.headline_rule().is_none()
            && self.verdicts == [verdict]
            && !self.is_partial
            && self.scores.is_empty();
        if expects_only_that {
            bounds.push((0..test_count).collect());
        }

        let rules = self.rules.iter().filter(|rule| rule.bound == Some(side));
        bounds.extend(rules.map(|rule| rule.tests.clone()));
        bounds
    }
}

impl Rule {
    /// The verdicts that it requires, or else those that it permits.
    fn headline_verdicts(&self) -> &[Verdict] {
        if self.required.is_empty() {
            &self.permitted
        } else {
            &self.required
        }
    }
}

/// Such as "WA or TLE".
pub fn either(verdicts: &[Verdict]) -> String {
    let mut seen = BTreeSet::new();
    let codes: Vec<_> = verdicts
        .iter()
        .filter(|verdict| seen.insert(**verdict))
        .map(|verdict| verdict.code())
        .collect();
    codes.join(" or ")
}

impl fmt::Display for Expectation {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut parts = Vec::new();
        if !self.verdicts.is_empty() {
            parts.push(either(&self.verdicts));
        }
        if self.is_partial {
            parts.push("a partial score".into());
        }

        for range in &self.scores {
            let low = range.start();
            let high = range.end();
            parts.push(if low == high {
                format!("a score of {low}")
            } else {
                format!("a score from {low} to {high}")
            });
        }

        match self.headline_rule().map(Rule::headline_verdicts) {
            Some([]) => parts.push("any verdict".into()),
            Some(verdicts) if verdicts != self.verdicts => parts.push(either(verdicts)),
            _ => {}
        }

        let of_groups = self.rules.iter().filter_map(|rule| {
            let group = rule.group.as_ref()?;
            Some(format!("{} in {group}", either(rule.headline_verdicts())))
        });
        let of_groups: Vec<_> = of_groups.collect();
        if !of_groups.is_empty() {
            parts.push(of_groups.join(", "));
        }

        formatter.write_str(&parts.join(" with "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Verdict::{Ac, Wa};

    #[test]
    fn only_a_solution_that_may_fail_no_test_is_meant_to_be_right() {
        let with_rule =
            |tests: &[usize], permitted: &[Verdict], required: &[Verdict]| Expectation {
                rules: vec![Rule {
                    tests: tests.into(),
                    permitted: permitted.into(),
                    required: required.into(),
                    ..Rule::default()
                }],
                ..Expectation::default()
            };
        let with_score = |score: f64| Expectation {
            scores: vec![score..=score],
            ..Expectation::accepted()
        };
        let partial = Expectation {
            is_partial: true,
            ..Expectation::accepted()
        };

        for (expectation, is_right) in [
            (Expectation::accepted(), true),
            (with_score(100.0), true),
            (with_rule(&[0, 1], &[Ac], &[]), true),
            (Expectation::any_of(&[Ac, Wa]), false),
            (partial, false),
            (with_score(30.0), false),
            (with_rule(&[0], &[Ac], &[]), false),
            (with_rule(&[0, 1], &[Ac, Wa], &[Ac]), false),
            (with_rule(&[0, 1], &[], &[Ac]), false),
        ] {
            let demands = expectation.demands_a_right_solution(2, Some(100.0));
            assert_eq!(demands, is_right, "{expectation:?}");
        }
    }
}
