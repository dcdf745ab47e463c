//! How far one entry has come.

use std::sync::Arc;

use crate::judge::{BuildError, Executable};
use crate::model::{SolutionResult, TestResult, Verdict};
use crate::plan::Entry;

pub struct Programs {
    pub solution: Arc<Executable>,
    pub checker: Option<Arc<Executable>>,
}

pub struct Progress<'a> {
    entry: &'a Entry<'a>,
    /// Nothing while it is being built.
    pub programs: Option<Result<Arc<Programs>, BuildError>>,
    wanted: Vec<bool>,
    /// The first test that has not been handed out.
    cursor: usize,
    results: Vec<Option<TestResult>>,
    /// Tests handed out whose result is not in yet.
    open: usize,
    /// How many times it was too slow even alone.
    pub confirmed_timeouts: usize,
}

impl<'a> Progress<'a> {
    pub fn new(entry: &'a Entry<'a>) -> Self {
        let wanted: Vec<_> = entry.chosen_tests().collect();
        Self {
            entry,
            programs: None,
            results: vec![None; wanted.len()],
            wanted,
            cursor: 0,
            open: 0,
            confirmed_timeouts: 0,
        }
    }

    pub fn take_test(&mut self) -> Option<usize> {
        if !matches!(self.programs, Some(Ok(_))) || !self.has_tests_left() {
            return None;
        }
        self.cursor += 1;
        self.open += 1;
        Some(self.cursor - 1)
    }

    fn has_tests_left(&mut self) -> bool {
        self.cursor += self.wanted[self.cursor..].iter().take_while(|&&wanted| !wanted).count();
        self.cursor < self.wanted.len()
    }

    pub fn wants(&self, test: usize) -> bool {
        self.wanted[test]
    }

    pub fn record(&mut self, test: usize, result: Option<TestResult>) {
        if result.as_ref().is_some_and(|result| self.entry.stops_at(result.verdict)) {
            self.wanted[test + 1..].fill(false);
        }
        self.results[test] = result;
        self.open -= 1;
    }

    pub fn is_finished(&mut self) -> bool {
        match self.programs {
            None => false,
            Some(Err(_)) => true,
            Some(Ok(_)) => self.open == 0 && !self.has_tests_left(),
        }
    }

    /// How many of its tests have no result.
    pub fn not_run(&self) -> usize {
        self.results.iter().filter(|result| result.is_none()).count()
    }

    pub fn into_result(self) -> SolutionResult {
        let entry = self.entry;
        let (verdict, tests) = entry.conclude(self.results);
        let interrupted = || Some("interrupted".into());
        let (verdict, message, toolchain) = match self.programs {
            Some(Ok(programs)) => {
                (verdict, (verdict == Verdict::Skip).then(interrupted).flatten(), programs.solution.toolchain.clone())
            }
            Some(Err(BuildError::Rejected(message))) => (Verdict::Ce, Some(message), None),
            Some(Err(BuildError::Unavailable(reason))) => (Verdict::Skip, Some(reason), None),
            Some(Err(BuildError::Fault(reason))) => (Verdict::Je, Some(reason), None),
            Some(Err(BuildError::Cancelled)) | None => (Verdict::Skip, interrupted(), None),
        };
        SolutionResult {
            problem: entry.problem.name.clone(),
            solution: entry.solution.name.clone(),
            contestant: entry.solution.contestant.clone(),
            verdict,
            expected: entry.solution.expectation.as_ref().map(ToString::to_string),
            as_expected: entry.is_as_expected(verdict),
            score: None,
            groups: Vec::new(),
            message,
            toolchain,
            rerun: String::new(),
            missing: false,
            source: Vec::new(),
            tests,
        }
    }
}
