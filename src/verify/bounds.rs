//! Which of the validators' bounds no test reaches.

use std::collections::HashMap;

use super::bounds_log::{LogFormat, Reached};
use super::validators::Validated;
use super::{Finding, Findings, Scope, Severity};
use crate::judge::{Rerun, Ruling, Runner, Validation, Validator};
use crate::model::Test;
use crate::sandbox::Fault;

const LOG_FILE: &str = "bounds.log";
/// How many unreached bounds one warning names.
const GAPS_PER_LINE: usize = 3;

pub fn check(scope: Scope, validated: &Validated) -> Vec<Finding> {
    let Some(&first) = validated.tests.first() else {
        return Vec::new();
    };

    // Only a trial shows which option a validator knows. It has passed without either.
    let mut findings = Findings::on("bounds");
    let mut runner = scope.executor.runner();
    let mut loggers = Vec::new();
    for validator in &validated.validators {
        let known = LogFormat::ALL.into_iter().find(|&format| {
            let log = log_of(scope, &mut runner, validator, format, first);
            matches!(log, Ok(Some(_)))
        });
        loggers.extend(known.map(|format| (validator, format)));
    }
    drop(runner);

    // Tests that repeat another with the same validation are not among the validated ones.
    let tests = &validated.tests;
    let logs = scope.executor.map(tests, |runner, test| {
        let logs = loggers.iter().map(|&(validator, format)| {
            let log = log_of(scope, runner, validator, format, test)?;
            Ok((format, log.unwrap_or_default()))
        });
        (logs.collect::<Result<Vec<_>, Fault>>(), Rerun::Never)
    });

    let mut by_test = HashMap::new();
    for (test, logs) in tests.iter().zip(logs) {
        match logs {
            Ok(logs) => {
                by_test.insert(identity(scope, test), logs);
            }
            Err(fault) => findings.undecided(&test.name, &fault),
        }
    }

    let mut has_bounds = false;
    for (group, tests) in parts(scope) {
        let mut reached = Reached::default();
        let logs = tests
            .iter()
            .filter_map(|test| by_test.get(&identity(scope, test)));
        for (format, log) in logs.flatten() {
            reached.add_log(*format, log);
        }
        has_bounds |= !reached.is_empty();

        let of_group = group.map(|name| format!(" of {name}")).unwrap_or_default();
        for gaps in reached.gaps().chunks(GAPS_PER_LINE) {
            let gaps = gaps.join(", ");
            let text = format!("no test{of_group} reaches {gaps}");
            findings.add_once(Severity::Warning, &gaps, group.unwrap_or_default(), text);
        }
    }

    if !has_bounds {
        findings.add(Severity::Note, "not checked, as no validator reports them");
        return findings.finish();
    }
    findings.or_good("the tests reach every bound that the validators report")
}

/// The same for tests with the same input and validation.
fn identity<'a>(scope: Scope<'a>, test: &'a Test) -> impl Eq + std::hash::Hash + use<'a> {
    let original = test
        .same_as
        .map_or(test, |index| &scope.problem.tests[index]);
    (&original.name, test.validator_settings())
}

/// The sets of chosen tests that should each reach the bounds: those of each subtask but the
/// samples, or else all.
fn parts(scope: Scope<'_>) -> Vec<(Option<&str>, Vec<&Test>)> {
    let problem = scope.problem;
    let mut parts = Vec::new();
    if problem.scoring.is_some() {
        for group in problem.subtasks() {
            let tests = problem.tests_below(group).into_iter();
            let mut tests: Vec<_> = tests.map(|index| &problem.tests[index]).collect();
            tests.retain(|test| scope.includes(test));
            if tests.iter().any(|test| !test.is_sample) {
                parts.push((Some(problem.groups[group].name.as_str()), tests));
            }
        }
    }

    if parts.is_empty() {
        parts.push((None, scope.tests().collect()));
    }
    parts
}

fn log_of(
    scope: Scope,
    runner: &mut Runner,
    validator: &Validator,
    format: LogFormat,
    test: &Test,
) -> Result<Option<String>, Fault> {
    if !validator.is_run_on(test) {
        return Ok(None);
    }

    let validation = Validation {
        further_arguments: &[format.option(), LOG_FILE],
        ..Validation::of_input(scope.case(test))
    };
    match validator.rule(runner, validation)? {
        Ruling::Valid => runner.captured_file(LOG_FILE),
        _ => Ok(None),
    }
}
