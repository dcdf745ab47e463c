//! Gives every contestant a result for every problem, also where there was nothing to judge.

use std::collections::HashMap;

use super::recorder::Recorder;
use crate::model::{Diagnostic, Problem, SolutionResult, Verdict};
use crate::submissions::{Class, Work};

/// An error for each piece of work that cannot be judged. `problems` are those that the class was read for.
pub fn errors(class: &Class, problems: &[&Problem]) -> Vec<Diagnostic> {
    let unclear = unjudged(class, problems).filter(|result| !result.missing);
    let error = |result: SolutionResult| {
        let (contestant, why) = (result.contestant.unwrap_or_default(), result.message.unwrap_or_default());
        Diagnostic::general(format!("{contestant}: {} is not judged: {why}", result.problem))
    };
    unclear.map(error).collect()
}

/// Records the results that are lacking, in the order of the problems and then of the contestants.
pub fn complete(recorder: &Recorder, class: &Class, problems: &[&Problem]) {
    let columns: HashMap<_, _> = problems.iter().map(|problem| &problem.name).zip(0..).collect();
    let rows: HashMap<_, _> = class.contestants.iter().map(|contestant| &contestant.name).zip(0..).collect();
    recorder.add_unjudged(unjudged(class, problems).collect(), |result| {
        (columns[&result.problem], result.contestant.as_ref().map(|name| rows[name]))
    });
}

fn unjudged(class: &Class, problems: &[&Problem]) -> impl Iterator<Item = SolutionResult> {
    class.contestants.iter().flat_map(move |contestant| {
        contestant.work.iter().zip(problems).filter_map(|(work, problem)| {
            let message = match work {
                Work::Submitted(_) => return None,
                Work::Missing(unmatched) if unmatched.is_empty() => "nothing was handed in".into(),
                Work::Missing(unmatched) => {
                    let first = &unmatched[..unmatched.len().min(5)];
                    format!("nothing is named after this problem; not matched to any: {}", first.join(", "))
                }
                Work::Unclear(why) => why.clone(),
            };
            Some(SolutionResult {
                problem: problem.name.clone(),
                solution: format!("{}/{}", contestant.name, problem.name),
                contestant: Some(contestant.name.clone()),
                verdict: Verdict::Skip,
                expected: None,
                expectation: None,
                as_expected: None,
                score: None,
                groups: Vec::new(),
                message: Some(message),
                toolchain: None,
                prefers_pypy: false,
                rerun: String::new(),
                missing: matches!(work, Work::Missing(_)),
                source: Vec::new(),
                tests: Vec::new(),
            })
        })
    })
}
