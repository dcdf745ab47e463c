//! How far one entry has come.

use std::collections::HashMap;
use std::sync::Arc;

use crate::checker::Deviation;
use crate::judge::{BuildError, Executable, Judge, Outcome, Runner};
use crate::model::{SolutionResult, TestResult, Verdict};
use crate::plan::{Entry, PendingTests, Scorer};

/// What the tally needs to know of an entry's programs.
pub struct Built {
    pub toolchain: Option<String>,
    pub group_scorer: Option<Arc<Executable>>,
}

/// An entry's result, and how near its numbers were.
#[derive(Clone)]
pub struct EntryResult {
    pub result: SolutionResult,
    pub deviation: Deviation,
}

/// Tests that are the same run once, under the index of the first of them.
pub struct EntryProgress<'a> {
    entry: &'a Entry<'a>,
    /// Nothing while it is being built.
    pub built: Option<Result<Built, BuildError>>,
    pending: PendingTests<'a>,
    /// The tests, in the order in which they are handed out.
    order: Vec<usize>,
    /// The first place in that order that has not been looked at.
    cursor: usize,
    outcomes: Vec<Option<Outcome>>,
    /// The runs under way, with the tests that wait for each.
    open: HashMap<usize, Vec<usize>>,
    /// How many times it was too slow even alone.
    pub confirmed_timeouts: usize,
}

impl<'a> EntryProgress<'a> {
    pub fn new(entry: &'a Entry<'a>) -> Self {
        let outcomes = vec![None; entry.problem.tests.len()];
        let mut order: Vec<_> = (0..outcomes.len()).collect();
        if entry.solution.contestant.is_some() {
            // A contestant sees what the samples print, so no hidden test may have left a trace by then.
            order.sort_by_key(|&test| !entry.problem.tests[test].is_sample);
        }
        Self {
            entry,
            order,
            built: None,
            pending: PendingTests::new(entry),
            cursor: 0,
            outcomes,
            open: HashMap::new(),
            confirmed_timeouts: 0,
        }
    }

    fn run_of(&self, test: usize) -> usize {
        self.entry.problem.tests[test].same_as.unwrap_or(test)
    }

    pub fn take_test(&mut self) -> Option<usize> {
        if !self.has_tests_left() {
            return None;
        }
        let test = self.order[self.cursor];
        let run = self.run_of(test);
        self.open.insert(run, vec![test]);
        self.cursor += 1;
        Some(run)
    }

    /// As [`Self::take_test`], but a contestant's hidden test waits while a sample is under way.
    pub fn take_test_after_samples(&mut self) -> Option<usize> {
        let tests = &self.entry.problem.tests;
        let is_hidden_next = self.has_tests_left() && !tests[self.order[self.cursor]].is_sample;
        let has_open_sample = self.open.values().any(|waiting| tests[waiting[0]].is_sample);
        if self.entry.solution.contestant.is_some() && is_hidden_next && has_open_sample {
            return None;
        }
        self.take_test()
    }

    /// Moves the cursor to the next test that needs a run of its own.
    fn has_tests_left(&mut self) -> bool {
        while self.cursor < self.outcomes.len() {
            let test = self.order[self.cursor];
            let run = self.run_of(test);
            match (&self.outcomes[run], self.open.get_mut(&run)) {
                _ if !self.pending.contains(test) => {}
                (Some(outcome), _) if outcome.result.verdict.is_failure() => self.pending.note_failure(test),
                (Some(_), _) => {}
                (None, Some(waiting)) => waiting.push(test),
                (None, None) => return true,
            }
            self.cursor += 1;
        }
        false
    }

    pub fn untaken(&self) -> usize {
        self.outcomes.len() - self.cursor
    }

    pub fn wants(&self, run: usize) -> bool {
        self.open[&run].iter().any(|&test| self.pending.contains(test))
    }

    pub fn record(&mut self, run: usize, mut outcome: Option<Outcome>) {
        let waiting = self.open.remove(&run).unwrap_or_default();
        if let Some(outcome) = &mut outcome {
            self.confirmed_timeouts += usize::from(outcome.is_confirmed_timeout());
            if outcome.result.verdict.is_failure() {
                waiting.into_iter().for_each(|test| self.pending.note_failure(test));
            }
            let mut rules = self.entry.solution.expectation.iter().flat_map(|expected| &expected.rules);
            if rules.all(|rule| rule.message.is_none()) {
                outcome.feedback = String::new();
            }
        }
        self.outcomes[run] = outcome;
    }

    pub fn is_finished(&mut self) -> bool {
        matches!(self.built, Some(Err(_))) || (!self.has_tests_left() && self.open.is_empty())
    }

    /// How many of its tests had no run.
    pub fn not_run(&self) -> usize {
        self.outcomes.iter().filter(|outcome| outcome.is_none()).count()
    }

    pub fn conclude(mut self, judge: &Judge) -> EntryResult {
        let entry = self.entry;
        let (verdict, message) = match self.built.take() {
            Some(Ok(built)) => return self.tally(judge, built),
            Some(Err(BuildError::Rejected(message))) => (Verdict::Ce, message),
            Some(Err(BuildError::Unavailable(reason))) => (Verdict::Skip, reason),
            Some(Err(BuildError::Fault(reason))) => (Verdict::Je, reason),
            Some(Err(BuildError::Cancelled)) | None => (Verdict::Skip, "interrupted".into()),
        };
        EntryResult {
            result: entry.result(Scorer::unjudged(entry, verdict, message), &[]),
            deviation: Deviation::default(),
        }
    }

    fn tally(&self, judge: &Judge, built: Built) -> EntryResult {
        let outcome = |test| self.outcomes[self.run_of(test)].as_ref().filter(|_| self.pending.contains(test));
        let tests = 0..self.outcomes.len();
        let results = tests.clone().map(|test| Some(self.scored(test, outcome(test)?))).collect();
        let feedback: Vec<_> =
            tests.map(|test| outcome(test).map(|outcome| outcome.feedback.clone()).unwrap_or_default()).collect();
        let mut runner = Runner::new(judge);
        let tally = Scorer::new(self.entry, results, &mut |arguments, grades| {
            runner.grade(built.group_scorer.as_ref(), arguments, grades)
        });
        let mut deviation = Deviation::default();
        for outcome in self.outcomes.iter().flatten() {
            deviation.largest = deviation.largest.max(outcome.deviation.largest);
            deviation.inexact_integer = deviation.inexact_integer.or(outcome.deviation.inexact_integer.clone());
        }
        let mut result = SolutionResult { toolchain: built.toolchain, ..self.entry.result(tally, &feedback) };
        // A test that passed is a judge error only for its score.
        let is_the_packages = |test: usize| {
            self.entry.problem.tests[test].missing.is_some()
                || outcome(test).is_some_and(|outcome| outcome.result.verdict == Verdict::Ac)
        };
        let errors: Vec<_> =
            (0..result.tests.len()).filter(|&test| result.tests[test].verdict == Verdict::Je).collect();
        if !errors.is_empty() {
            result.package_is_at_fault = errors.into_iter().all(is_the_packages);
        }
        EntryResult { result, deviation }
    }

    /// One run may be worth different points in each group that shares it.
    fn scored(&self, test: usize, outcome: &Outcome) -> TestResult {
        let problem = self.entry.problem;
        let test = &problem.tests[test];
        let result = TestResult { name: test.name.clone(), ..outcome.result.clone() };
        match if result.verdict == Verdict::Ac {
            test.points.score(outcome.checker_score)
        } else {
            Ok(test.points.rejected)
        } {
            Ok(score) => TestResult { score: problem.scoring.and(Some(score)), ..result },
            Err(why) => TestResult { verdict: Verdict::Je, message: Some(why), ..result },
        }
    }
}
