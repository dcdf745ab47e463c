//! Which solution meets which tests, and what its results add up to.

use globset::GlobSet;

use crate::model::{Problem, Solution, TestResult, Verdict};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Stopping {
    /// Only a solution that is meant to fail stops at its first failure.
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
    /// A pattern that matches a folder chooses the tests in it.
    pub fn includes(&self, test_name: &str) -> bool {
        let folders = test_name.match_indices('/').map(|(end, _)| &test_name[..end]);
        self.tests.is_empty() || folders.chain([test_name]).any(|name| self.tests.is_match(name))
    }
}

impl Entry<'_> {
    pub fn chosen_tests(&self) -> impl Iterator<Item = bool> {
        self.problem.tests.iter().map(|test| self.selection.includes(&test.name))
    }

    pub fn stops_at(&self, verdict: Verdict) -> bool {
        let is_meant_to_fail =
            self.solution.expectation.as_ref().is_some_and(|expected| !expected.verdicts.contains(&Verdict::Ac));
        verdict.is_failure()
            && match self.selection.stopping {
                Stopping::WhenSettled => is_meant_to_fail && !self.solution.named,
                Stopping::AtFirstFailure => true,
                Stopping::Never => false,
            }
    }

    /// Gives the verdict and a result for every test. What ran beyond a stop is dropped, so
    /// that the outcome does not depend on how many workers there were.
    pub fn conclude(&self, results: Vec<Option<TestResult>>) -> (Verdict, Vec<TestResult>) {
        let (mut verdict, mut stopped) = (None, false);
        let mut tests = Vec::new();
        for ((test, result), chosen) in self.problem.tests.iter().zip(results).zip(self.chosen_tests()) {
            let result =
                result.filter(|_| !stopped).unwrap_or_else(|| TestResult::unmeasured(&test.name, Verdict::Skip, None));
            if chosen && result.verdict != Verdict::Ac {
                verdict.get_or_insert(result.verdict);
            }
            stopped |= self.stops_at(result.verdict);
            tests.push(result);
        }
        (verdict.unwrap_or(Verdict::Ac), tests)
    }

    pub fn is_as_expected(&self, verdict: Verdict) -> Option<bool> {
        let holds = self.solution.expectation.as_ref()?.verdicts.contains(&verdict);
        // The test that was meant to catch it may be among those left out.
        let is_open = verdict == Verdict::Ac && !holds && self.chosen_tests().any(|chosen| !chosen);
        (!is_open && !matches!(verdict, Verdict::Je | Verdict::Skip)).then_some(holds)
    }
}
