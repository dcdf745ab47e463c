//! One solution's results in two runs.

use std::collections::HashMap;

use crate::model::{
    Change, ChangeKind, ProblemSummary, Reading, SolutionResult, TestResult, Verdict,
};

pub struct Pair<'a> {
    pub old: &'a SolutionResult,
    pub new: &'a SolutionResult,
    /// The old problem and the new one.
    pub problems: [&'a ProblemSummary; 2],
    /// The old and the new result of each test that both have.
    pub common_tests: Vec<[&'a TestResult; 2]>,
}

impl<'a> Pair<'a> {
    pub fn new(
        old: &'a SolutionResult,
        new: &'a SolutionResult,
        problems: [&'a ProblemSummary; 2],
    ) -> Self {
        let earlier: HashMap<_, _> = old.tests.iter().map(|test| (&test.name, test)).collect();
        let with_earlier = |test: &'a TestResult| Some([*earlier.get(&test.name)?, test]);
        let common_tests = new.tests.iter().filter_map(with_earlier).collect();

        Self {
            old,
            new,
            problems,
            common_tests,
        }
    }

    /// The tests that both runs judged.
    pub fn judged_tests(&self) -> impl Iterator<Item = [&'a TestResult; 2]> {
        let both_ran =
            |tests: &[&TestResult; 2]| tests.iter().all(|test| test.verdict != Verdict::Skip);
        self.common_tests.iter().copied().filter(both_ran)
    }

    /// The tests whose figures can be compared: they passed in both runs, with the same data.
    pub fn passed_tests(&self) -> impl Iterator<Item = [&'a TestResult; 2]> {
        self.judged_tests().filter(|[old, new]| {
            old.verdict == Verdict::Ac
                && new.verdict == Verdict::Ac
                && self.has_same_data(&new.name)
        })
    }

    pub fn has_same_data(&self, test: &str) -> bool {
        !has_other_data(self.problems, test)
    }

    /// Whether it is meant to fail, and still does. Then it cannot get worse by failing more.
    pub fn still_fails_as_meant(&self) -> bool {
        [self.old, self.new].iter().all(|result| {
            result.as_expected == Some(true)
                && result.verdict() != Verdict::Ac
                && result.known_failures() == 0
        })
    }

    /// A change of a test, or without one of the whole solution.
    pub fn change(
        &self,
        test: Option<&str>,
        kind: ChangeKind,
        readings: [Reading; 2],
        regression: bool,
    ) -> Change {
        Change {
            test: test.map(String::from),
            old: Some(readings[0]),
            new: Some(readings[1]),
            regression,
            ..bare_change(self.new, kind)
        }
    }
}

/// The change for a solution, or for one of its tests, that only the later run has.
pub fn added(result: &SolutionResult, test: Option<&TestResult>) -> Change {
    let verdict = test.map_or(result.verdict(), |test| test.verdict);
    Change {
        test: test.map(|test| test.name.clone()),
        new: Some(Reading::Verdict(verdict)),
        ..bare_change(result, ChangeKind::Appeared)
    }
}

/// The same for what only the earlier run has.
pub fn removed(result: &SolutionResult, test: Option<&TestResult>) -> Change {
    let change = added(result, test);
    Change {
        kind: ChangeKind::Went,
        old: change.new,
        new: None,
        ..change
    }
}

fn bare_change(result: &SolutionResult, kind: ChangeKind) -> Change {
    Change {
        problem: result.problem.clone(),
        solution: result.solution.clone(),
        contestant: result.contestant.clone(),
        test: None,
        kind,
        old: None,
        new: None,
        regression: false,
    }
}

/// Whether a test is in both runs, with different data.
pub fn has_other_data(problems: [&ProblemSummary; 2], test: &str) -> bool {
    let fingerprints = problems.map(|problem| problem.fingerprints.get(test));
    matches!(fingerprints, [Some(old), Some(new)] if old != new)
}
