//! The order in which a page of feedback tells of a result's tests.

use crate::class::grading::StandingsCell;
use crate::model::{TestResult, Verdict, rounded};
use crate::text::counted;

/// What can be acted on comes first.
pub struct Tests<'a> {
    /// The tests that are shown in full. Failures come first, in the order of the samples.
    pub shown: Vec<&'a TestResult>,
    /// Failures come first here too.
    pub hidden: Vec<HiddenTests<'a>>,
}

/// The hidden tests that ended in the same way.
pub struct HiddenTests<'a> {
    pub verdict: Verdict,
    pub message: Option<&'a str>,
    tests: Vec<&'a TestResult>,
}

impl<'a> Tests<'a> {
    pub fn of(cell: &StandingsCell<'a>) -> Self {
        Self::new(&cell.result.tests, &cell.problem.samples)
    }

    fn new(tests: &'a [TestResult], samples: &[String]) -> Self {
        let mut tests: Vec<_> = tests.iter().collect();
        let place = |test: &TestResult| samples.iter().position(|name| *name == test.name);
        tests.sort_by_cached_key(|test| (!test.verdict.is_failure(), place(test)));

        let mut shown = Vec::new();
        let mut hidden = Vec::<HiddenTests>::new();
        for test in tests {
            let message = test.message.as_deref();
            let is_alike =
                |set: &&mut HiddenTests| set.verdict == test.verdict && set.message == message;
            if samples.contains(&test.name) {
                shown.push(test);
            } else if let Some(set) = hidden.iter_mut().find(is_alike) {
                set.tests.push(test);
            } else {
                hidden.push(HiddenTests {
                    verdict: test.verdict,
                    message,
                    tests: vec![test],
                });
            }
        }
        Self { shown, hidden }
    }
}

impl HiddenTests<'_> {
    /// Such as "5 hidden tests".
    pub fn title(&self) -> String {
        counted(self.tests.len(), "hidden test")
    }

    /// Such as "Tests big, huge (score 2)".
    pub fn names(&self) -> String {
        let name = |test: &&TestResult| match test.score {
            Some(score) if score != 0.0 => format!("{} (score {})", test.name, rounded(score)),
            _ => test.name.clone(),
        };
        let names: Vec<_> = self.tests.iter().map(name).collect();

        let noun = if names.len() == 1 { "Test" } else { "Tests" };
        format!("{noun} {}", names.join(", "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Verdict::{Ac, Tle, Wa};

    #[test]
    fn failures_come_first_and_hidden_tests_that_end_alike_are_told_once() {
        let results = [
            ("1", Ac, ""),
            ("2", Tle, "too slow"),
            ("3", Tle, "asleep"),
            ("4", Tle, "too slow"),
            ("right", Ac, ""),
            ("wrong", Wa, ""),
        ]
        .map(|(name, verdict, why)| TestResult::unmeasured(name, verdict, Some(why.into())));
        let tests = Tests::new(&results, &["right".into(), "wrong".into()]);

        let shown: Vec<_> = tests.shown.iter().map(|test| &test.name).collect();
        assert_eq!(shown, ["wrong", "right"]);
        let hidden: Vec<_> = tests.hidden.iter().map(HiddenTests::names).collect();
        assert_eq!(hidden, ["Tests 2, 4", "Test 3", "Test 1"]);
    }
}
