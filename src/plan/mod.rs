//! Which solution meets which tests, and what its results add up to.

mod expectation;
pub mod inference;
mod pending;
mod scorer;
#[cfg(test)]
mod tests;
mod worth;

use globset::{Glob, GlobSet};

pub use pending::PendingTests;
pub use scorer::Scorer;

use crate::model::{
    Expectation, Package, Problem, ProblemSummary, Solution, SolutionResult, Standing, Verdict,
};

/// When a solution's remaining tests are left out.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Stopping {
    /// Where the problem's rules say, and at the first failure of a solution that is meant to fail.
    #[default]
    WhenSettled,
    AtFirstFailure,
    Never,
}

/// Which tests a solution is run on.
#[derive(Default)]
pub struct Selection {
    /// The patterns for the tests' names. An empty set chooses every test.
    pub tests: GlobSet,
    pub stopping: Stopping,
}

/// One solution on one problem.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub problem: &'a Problem,
    pub solution: &'a Solution,
    pub selection: &'a Selection,
}

impl Selection {
    pub fn all(stopping: Stopping) -> Self {
        Self {
            tests: GlobSet::empty(),
            stopping,
        }
    }

    /// The tests of exactly these names, unless there are too many for a set of patterns.
    pub fn named<'a>(names: impl IntoIterator<Item = &'a str>, stopping: Stopping) -> Option<Self> {
        let patterns = names
            .into_iter()
            .flat_map(|name| Glob::new(&globset::escape(name)));
        Some(Self {
            tests: GlobSet::new(patterns).ok()?,
            stopping,
        })
    }

    /// The same tests, with all that can earn points being run.
    pub fn without_failing_fast(&self) -> Self {
        let stopping = match self.stopping {
            Stopping::AtFirstFailure => Stopping::WhenSettled,
            other => other,
        };
        Self {
            tests: self.tests.clone(),
            stopping,
        }
    }

    /// Whether it chooses any of the problem's tests.
    pub fn touches(&self, problem: &Package) -> bool {
        problem.tests.iter().any(|test| self.includes(&test.name))
    }

    /// What a run with this selection records of a problem.
    pub fn summary(&self, problem: &Package) -> ProblemSummary {
        let left_out = problem
            .tests
            .iter()
            .filter(|test| !self.includes(&test.name))
            .count();
        let is_pass_fail =
            problem.is_from_contest && problem.scoring.is_none() && problem.worth.is_none();
        ProblemSummary {
            pass_fail: is_pass_fail && left_out == 0 && self.stopping != Stopping::Never,
            tests_left_out: Some(left_out),
            ..problem.into()
        }
    }

    /// Whether it chooses the test. A pattern that matches a folder chooses the tests in it.
    pub fn includes(&self, test_name: &str) -> bool {
        let folders = test_name
            .match_indices('/')
            .map(|(end, _)| &test_name[..end]);
        self.tests.is_empty()
            || folders
                .chain([test_name])
                .any(|name| self.tests.is_match(name))
    }
}

impl<'a> Entry<'a> {
    /// An entry for each of these solutions.
    pub fn of_solutions(
        solutions: impl IntoIterator<Item = &'a Solution>,
        problem: &'a Problem,
        selection: &'a Selection,
    ) -> Vec<Self> {
        let entry = |solution| Self {
            problem,
            solution,
            selection,
        };
        solutions.into_iter().map(entry).collect()
    }

    fn chosen_tests(&self) -> Vec<bool> {
        self.problem
            .tests
            .iter()
            .map(|test| self.selection.includes(&test.name))
            .collect()
    }

    fn expectation(&self) -> Option<&Expectation> {
        self.solution.expectation.as_ref()
    }

    /// Whether the problem's known failures apply: only to a solution that is meant to be right,
    /// and never to a contestant's.
    fn has_known_failures(&self) -> bool {
        let problem = self.problem;
        let is_right = |expected: &Expectation| {
            expected.demands_a_right_solution(problem.tests.len(), problem.unscaled_max_score())
        };
        !problem.known_failures.is_empty()
            && self.solution.contestant.is_none()
            && self.expectation().is_some_and(is_right)
    }

    /// The selection's rule, refined by the expectation. Here [`Stopping::WhenSettled`] means only
    /// the groups' rules.
    fn stopping(&self) -> Stopping {
        // A stop at a known failure would hide the new ones.
        if self.has_known_failures() {
            return Stopping::Never;
        }

        let (Some(expected), Stopping::WhenSettled) = (self.expectation(), self.selection.stopping)
        else {
            return self.selection.stopping;
        };

        let is_one_group = self.problem.groups.len() == 1 && self.problem.scoring.is_none();
        if !expected.rules.is_empty() && !expected.stops_with_groups {
            Stopping::Never
        } else if is_one_group
            && !self.solution.named
            && !expected.is_partial
            && !expected.verdicts.contains(&Verdict::Ac)
        {
            Stopping::AtFirstFailure
        } else {
            Stopping::WhenSettled
        }
    }

    /// Whether a failure can make later tests unnecessary.
    pub fn may_stop_early(&self) -> bool {
        match self.stopping() {
            Stopping::WhenSettled => self
                .problem
                .groups
                .iter()
                .any(|group| group.stops_at_failure || !group.requires.is_empty()),
            stopping => stopping == Stopping::AtFirstFailure,
        }
    }

    /// The entry's result, compared with its expectation. `feedback` is what the checker said of
    /// each test.
    pub fn result(&self, scorer: Scorer, feedback: &[&str]) -> SolutionResult {
        let mut result = SolutionResult {
            standing: Standing::new(scorer.verdict, &scorer.tests),
            expected: self.expectation().map(ToString::to_string),
            expectation: self.expectation().map(Expectation::summary),
            expectation_assumed: self.expectation().is_some_and(|it| it.is_assumed),
            score: scorer.score,
            groups: scorer.groups,
            message: scorer.message,
            tests: scorer.tests,
            ..SolutionResult::new(
                &self.problem.name,
                self.solution.name.clone(),
                self.solution.contestant.as_ref(),
            )
        };

        if self.has_known_failures() {
            for test in &mut result.tests {
                test.known_failure = self.problem.known_failures.contains(&test.name);
            }
        }
        if let Some(expected) = self.expectation()
            && !matches!(result.verdict(), Verdict::Je | Verdict::Skip)
        {
            expectation::assess(self, expected, feedback, &mut result);
        }

        // A package states its expectations in its own points.
        if let Some(points) = self.problem.worth {
            worth::scale(self, points, &mut result);
        }
        result
    }
}
