//! Finds answer files that are more likely to be wrong than the solutions that they reject.

use std::collections::HashMap;

use crate::model::{Detail, Diagnostic, Problem, Run, SolutionResult, Verdict};

/// A warning for each test that no solution passes, and on which most that answer give the same
/// wrong answer.
pub fn warnings(run: &Run, problems: &[&Problem]) -> Vec<Diagnostic> {
    let by_problem = run.results_by_problem();
    let mut warnings = Vec::new();
    for problem in problems {
        let Some(results) = by_problem.get(&*problem.name) else {
            continue;
        };
        let witnesses: Vec<_> = results
            .iter()
            .copied()
            .filter(|result| is_witness(result))
            .collect();

        for (index, test) in problem.tests.iter().enumerate() {
            let passes = |result: &&SolutionResult| {
                result
                    .tests
                    .get(index)
                    .is_some_and(|test| test.verdict == Verdict::Ac)
            };
            if !results.iter().any(passes)
                && let Some(answer) = &test.answer
                && let Some(agreeing) = majority(&witnesses, index)
            {
                let why = format!(
                    "this answer may be stale: no solution passes, and {agreeing} solutions fail \
                     in the same way"
                );
                warnings.push(Diagnostic::new(answer, why));
            }
        }
    }
    warnings
}

/// Whether a solution's failure says something about an answer. It does not if the solution is
/// meant to be wrong, or is wrong everywhere.
fn is_witness(result: &SolutionResult) -> bool {
    match &result.expectation {
        Some(expectation) => expectation.verdicts == [Verdict::Ac] && !expectation.partial,
        None => result.count(Verdict::Ac) > 0 || result.tests.len() == 1,
    }
}

/// How many give the same wrong answer on a test, if those are several and more than half of all
/// wrong answers.
fn majority(witnesses: &[&SolutionResult], test: usize) -> Option<usize> {
    let mut counts = HashMap::<_, usize>::new();
    for test in witnesses
        .iter()
        .filter_map(|result| result.tests.get(test))
        .filter(|test| test.verdict == Verdict::Wa)
    {
        let answer = match test.detail.as_deref() {
            Some(Detail {
                result_hash: Some(hash),
                ..
            }) => (None, Some(hash.as_str())),
            // A comparison's message holds the first wrong token. A checker's need not, so the
            // output counts too.
            detail => (
                test.message.as_ref(),
                detail.map(|detail| detail.output.trim()),
            ),
        };
        *counts.entry(answer).or_default() += 1;
    }

    let most = *counts.values().max()?;
    if most > 1 && most * 2 > counts.values().sum() {
        Some(most)
    } else {
        None
    }
}
