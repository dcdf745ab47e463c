//! Gives every contestant a result for every problem, also where there was nothing to judge.

use std::collections::HashMap;

use crate::model::{Problem, Run, SolutionResult, Verdict};
use crate::submissions::{Class, Work};

/// `problems` are those that the class was read for.
pub fn errors(class: &Class, problems: &[&Problem]) -> Vec<String> {
    let unclear = unjudged(class, problems).filter(|result| !result.missing);
    let error = |result: SolutionResult| {
        let (contestant, why) = (result.contestant.unwrap_or_default(), result.message.unwrap_or_default());
        format!("{contestant}: {} is not judged: {why}", result.problem)
    };
    unclear.map(error).collect()
}

pub fn complete(run: &mut Run, class: &Class, problems: &[&Problem]) {
    run.results.extend(unjudged(class, problems));
    let columns: HashMap<_, _> = problems.iter().map(|problem| &problem.name).zip(0..).collect();
    let rows: HashMap<_, _> = class.contestants.iter().map(|contestant| &contestant.name).zip(0..).collect();
    run.results.sort_by_key(|result| (columns[&result.problem], result.contestant.as_ref().map(|name| rows[name])));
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
                as_expected: None,
                score: None,
                groups: Vec::new(),
                message: Some(message),
                toolchain: None,
                rerun: String::new(),
                missing: matches!(work, Work::Missing(_)),
                package_is_at_fault: false,
                source: Vec::new(),
                tests: Vec::new(),
            })
        })
    })
}
