//! Finds answer files that are more likely to be wrong than the solutions that they reject.

use std::collections::HashMap;

use crate::model::{SolutionResult, TestResult, Verdict};

/// The names of the tests on which no solution passes, and most that answer give the same wrong
/// answer, each with the number of those that agree.
pub fn stale_answers<'a>(results: &[&'a SolutionResult]) -> HashMap<&'a str, usize> {
    let witnesses: Vec<_> = results.iter().filter(|result| is_witness(result)).collect();
    let tests = witnesses.first().map_or(&[][..], |result| &result.tests);
    let suspect = |(index, test): (usize, &'a TestResult)| {
        if results.iter().filter_map(|result| result.tests.get(index)).any(|test| test.verdict == Verdict::Ac) {
            return None;
        }
        let mut answers = HashMap::<_, usize>::new();
        let attempts = witnesses.iter().filter_map(|result| result.tests.get(index));
        attempts
            .filter(|test| test.verdict == Verdict::Wa)
            .for_each(|test| *answers.entry(answer(test)).or_default() += 1);
        let agreeing = *answers.values().max()?;
        (agreeing > 1 && agreeing * 2 > answers.values().sum()).then_some((test.name.as_str(), agreeing))
    };
    tests.iter().enumerate().filter_map(suspect).collect()
}

/// One that is meant to be wrong, or that is wrong everywhere, says nothing about an answer.
fn is_witness(result: &SolutionResult) -> bool {
    // After a comma, an expectation says how it was missed.
    let expected = result.expected.as_deref().and_then(|expected| expected.split(',').next());
    let is_meant_to_pass = expected.is_some_and(|expected| expected.starts_with("AC") && !expected.contains(" or "));
    let passes_elsewhere = result.expected.is_none() && (result.count(Verdict::Ac) > 0 || result.tests.len() == 1);
    is_meant_to_pass || passes_elsewhere
}

/// A comparison's message holds the first wrong token. A checker's need not, so the output counts too.
fn answer(test: &TestResult) -> (Option<&str>, Option<&str>) {
    (test.message.as_deref(), test.detail.as_ref().map(|detail| detail.output.trim()))
}
