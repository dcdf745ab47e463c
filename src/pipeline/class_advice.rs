//! Tells the teacher which setting stands between contestants and a pass. The terminal shows none of
//! a class's failed tests, where that advice is.

use std::collections::BTreeMap;

use crate::model::{Diagnostic, Refusal, Run, SolutionResult, Verdict};
use crate::text::first_few;

/// A warning for each problem and setting, which names those who fail only by that.
pub fn warnings(run: &Run) -> Vec<Diagnostic> {
    let mut affected = BTreeMap::<_, Vec<_>>::new();
    for result in &run.results {
        if result.contestant.is_some()
            && let Some(advice) = advice_for_all_failures(result)
        {
            let names = affected.entry((&result.problem, advice)).or_default();
            names.push(&result.solution);
        }
    }

    let mut warnings = Vec::new();
    for ((problem, advice), names) in affected {
        let who = first_few(&names, 1);
        warnings.push(Diagnostic::general(format!(
            "{problem}: in {who}, {advice}"
        )));
    }
    warnings
}

fn advice_for_all_failures(result: &SolutionResult) -> Option<&str> {
    let tests = result.tests.iter();
    let failed = tests.filter(|test| test.has_run() && test.verdict != Verdict::Ac);
    let mut advice = failed.map(|test| test.detail.as_ref()?.advice.as_deref());

    // That one is a guess, and no setting of the problem.
    let first = advice.next()?.filter(|text| *text != Refusal::ADVICE)?;
    advice.all(|other| other == Some(first)).then_some(first)
}
