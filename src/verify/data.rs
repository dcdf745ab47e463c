//! Every test can be read, has an answer, and differs from the others.

use std::collections::HashMap;
use std::hash::Hash;
use std::io;

use super::{Finding, Findings, Scope, Severity};
use crate::judge::Case;
use crate::text::counted;

pub fn check(scope: Scope) -> Vec<Finding> {
    let problem = scope.problem;
    let mut findings = Findings::on("tests");
    let mut seen = HashMap::new();
    for (group_index, group) in problem.groups.iter().enumerate() {
        for test in group.tests().map(|index| &problem.tests[index]) {
            if !scope.includes(test) {
                continue;
            }

            let case = scope.case(test);
            if !case.ignores_output()
                && let Err(fault) = case.answer()
            {
                let cause = test.missing.as_deref().unwrap_or("no answer");
                let text = test.why_missing().unwrap_or(fault.to_string());
                findings.add_once(Severity::Fault, cause, &test.name, text);
            }
            if test.same_as.is_some() || test.missing.is_some() {
                continue;
            }

            let input = match hash_of_input(case) {
                Ok(hash) => hash,
                Err(error) => {
                    findings.add(Severity::Fault, error.to_string());
                    continue;
                }
            };

            // Groups with their own scores may repeat a test.
            let own_group = problem.scoring.and(Some(group_index));
            let key = (input, own_group, other_data(case));
            let first = *seen.entry(key).or_insert(&test.name);
            if *first != test.name {
                let text = format!("test {} has the same input as test {first}", test.name);
                findings.add_once(Severity::Fault, first, &test.name, text);
            }
        }
    }

    findings.or_good(format!(
        "{}, none a duplicate",
        counted(scope.tests().count(), "test")
    ))
}

fn hash_of_input(case: Case) -> io::Result<blake3::Hash> {
    let mut input = case.input().map_err(io::Error::other)?;
    let mut hasher = blake3::Hasher::new();
    io::copy(&mut input, &mut hasher)?;
    Ok(hasher.finalize())
}

/// All that makes two tests with the same input differ.
fn other_data(case: Case<'_>) -> impl Eq + Hash + use<'_> {
    let test = case.test;

    // An interactor may keep its secret in the answer.
    let secret = match &test.answer {
        Some(path) if !case.spec.task.has_answers() => {
            std::fs::read(path).ok().map(|bytes| blake3::hash(&bytes))
        }
        _ => None,
    };
    let command = test.command.as_deref().map(|command| {
        let setup = command.setup.as_ref().map(|setup| &setup.text);
        (&command.text, setup, &command.files)
    });

    let arguments = [&test.solution_arguments, &test.checker_arguments];
    (secret, arguments, &test.files, command)
}
