//! Which solution meets which tests, and what its results add up to.

mod expectation;
mod pending;
mod scorer;
#[cfg(test)]
mod tests;

use globset::GlobSet;

pub use pending::PendingTests;
pub use scorer::Scorer;

use crate::model::{Expectation, Problem, Solution, SolutionResult, Verdict};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Stopping {
    /// Where the problem's rules say, and at the first failure of a solution that is meant to fail.
    #[default]
    WhenSettled,
    AtFirstFailure,
    Never,
}

#[derive(Default)]
pub struct Selection {
    /// Empty chooses every test.
    pub tests: GlobSet,
    pub stopping: Stopping,
}

/// One solution on one problem.
pub struct Entry<'a> {
    pub problem: &'a Problem,
    pub solution: &'a Solution,
    pub selection: &'a Selection,
}

impl Selection {
    pub fn touches(&self, problem: &Problem) -> bool {
        problem.tests.iter().any(|test| self.includes(&test.name))
    }

    /// A pattern that matches a folder chooses the tests in it.
    pub fn includes(&self, test_name: &str) -> bool {
        let folders = test_name.match_indices('/').map(|(end, _)| &test_name[..end]);
        self.tests.is_empty() || folders.chain([test_name]).any(|name| self.tests.is_match(name))
    }
}

impl Entry<'_> {
    fn chosen_tests(&self) -> Vec<bool> {
        self.problem.tests.iter().map(|test| self.selection.includes(&test.name)).collect()
    }

    fn expectation(&self) -> Option<&Expectation> {
        self.solution.expectation.as_ref()
    }

    /// What is left of [`Stopping::WhenSettled`] is to follow the problem's groups.
    fn stopping(&self) -> Stopping {
        let Some(expected) = self.expectation().filter(|_| self.selection.stopping == Stopping::WhenSettled) else {
            return self.selection.stopping;
        };
        let is_one_group = self.problem.groups.len() == 1 && self.problem.scoring.is_none();
        if !expected.rules.is_empty() {
            Stopping::Never
        } else if is_one_group && !self.solution.named && !expected.verdicts.contains(&Verdict::Ac) {
            Stopping::AtFirstFailure
        } else {
            Stopping::WhenSettled
        }
    }

    /// Whether a failure can make later tests needless.
    pub fn may_stop_early(&self) -> bool {
        match self.stopping() {
            Stopping::WhenSettled => {
                self.problem.groups.iter().any(|group| group.stops_at_failure || !group.requires.is_empty())
            }
            stopping => stopping == Stopping::AtFirstFailure,
        }
    }

    /// `feedback` is what the checker said of each test.
    pub fn result(&self, scorer: Scorer, feedback: &[String]) -> SolutionResult {
        let mut result = SolutionResult {
            problem: self.problem.name.clone(),
            solution: self.solution.name.clone(),
            contestant: self.solution.contestant.clone(),
            verdict: scorer.verdict,
            expected: self.expectation().map(ToString::to_string),
            as_expected: None,
            score: scorer.score,
            groups: scorer.groups,
            message: scorer.message,
            toolchain: None,
            rerun: String::new(),
            tests: scorer.tests,
            missing: false,
            package_is_at_fault: scorer.is_out_of_bounds,
            source: Vec::new(),
        };
        if let Some(expected) = self.expectation().filter(|_| !matches!(result.verdict, Verdict::Je | Verdict::Skip)) {
            expectation::assess(self, expected, feedback, &mut result);
        }
        result
    }
}
