//! Inputs pass every validator, and each invalid one is refused by some.

use std::collections::HashSet;
use std::path::PathBuf;

use super::findings::without_numbers;
use super::{Finding, Findings, Scope, Severity};
use crate::judge::{Case, Rerun, Validation, Validator};
use crate::model::{Program, Test};
use crate::sandbox::Fault;
use crate::text::counted;

/// The input validators that could be built, and the tests that pass them.
pub struct Validated<'a> {
    pub validators: Vec<Validator>,
    /// The package has no further validator.
    pub has_all: bool,
    pub tests: Vec<&'a Test>,
}

pub fn check<'a>(scope: Scope<'a>, report: &dyn Fn(Vec<Finding>)) -> Validated<'a> {
    let mut findings = Findings::on("inputs");
    let checks = &scope.problem.self_checks;
    let validators = build(scope, &checks.validators, &checks.scripts, &mut findings);
    let mut validated = Validated {
        has_all: findings.are_clean(),
        validators,
        tests: Vec::new(),
    };

    let tests = distinct_inputs(scope);
    if validated.validators.is_empty() {
        if validated.has_all {
            let text = "not checked, as there is no validator to run";
            findings.add(Severity::Note, text);
        }
        report(findings.finish());
        return validated;
    }
    let lacks_all_tests = scope.tests().all(|test| test.missing.is_some());
    if lacks_all_tests {
        findings.add(Severity::Note, "not checked, as no test could be made");
    }

    let validators = &validated.validators;
    let of_inputs = |tests: &[&'a Test]| refusals(scope, validators, tests, Validation::of_input);
    for (test, refusal) in tests.iter().zip(of_inputs(&tests)) {
        if expect_valid(&test.name, refusal, &mut findings) {
            validated.tests.push(test);
        }
    }
    let valid: Vec<_> = scope.chosen(&checks.valid_inputs).collect();
    for (test, refusal) in valid.iter().zip(of_inputs(&valid)) {
        expect_valid(&test.name, refusal, &mut findings);
    }
    let invalid: Vec<_> = scope.chosen(&checks.invalid_inputs).collect();
    for (test, refusal) in invalid.iter().zip(of_inputs(&invalid)) {
        expect_invalid(&test.name, refusal, validated.has_all, &mut findings);
    }

    let checked = if scope.tests().any(|test| test.missing.is_some()) {
        "all that could be made"
    } else {
        "all"
    };
    let mut good = format!("{checked} pass {}", counted(validators.len(), "validator"));
    for (tests, noun) in [(valid, "valid input"), (invalid, "invalid input")] {
        if !tests.is_empty() {
            good += &format!("; {} tried", counted(tests.len(), noun));
        }
    }

    if lacks_all_tests {
        report(findings.finish());
    } else {
        report(findings.or_good(good));
    }
    validated
}

/// The validators that can run here. Each other one is a check that could not be made.
pub fn build(
    scope: Scope,
    programs: &[Program],
    scripts: &[PathBuf],
    findings: &mut Findings,
) -> Vec<Validator> {
    let builder = scope.executor.builder;
    let protocol = scope.problem.self_checks.protocol;
    let programs = programs
        .iter()
        .map(|program| Validator::build(builder, program, protocol));
    let scripts = scripts
        .iter()
        .map(|script| Validator::of_script(builder, script, &scope.problem.overlay));

    let built = programs.chain(scripts);
    built
        .filter_map(|built| built.inspect_err(|error| findings.unbuilt(error)).ok())
        .collect()
}

/// For each test, the reason of the first validator that refuses it.
pub fn refusals<'a>(
    scope: Scope<'a>,
    validators: &[Validator],
    tests: &[&'a Test],
    validation: fn(Case<'a>) -> Validation<'a>,
) -> Vec<Result<Option<String>, Fault>> {
    scope.executor.map(tests, |runner, test| {
        let first_refusal = validators.iter().find_map(|validator| {
            let ruling = validator.rule(runner, validation(scope.case(test)));
            ruling.and_then(|ruling| ruling.refusal()).transpose()
        });
        (first_refusal.transpose(), Rerun::Never)
    })
}

/// Whether the test was accepted. If not, that is a finding.
pub fn expect_valid(
    name: &str,
    refusal: Result<Option<String>, Fault>,
    findings: &mut Findings,
) -> bool {
    match refusal {
        Ok(None) => return true,
        Ok(Some(why)) => {
            let text = format!("test {name} is refused by {why}");
            findings.add_once(Severity::Fault, &without_numbers(&why), name, text);
        }
        Err(fault) => findings.undecided(name, &fault),
    }
    false
}

/// Unless the package `has_all` its validators running, another one might refuse the test.
pub fn expect_invalid(
    name: &str,
    refusal: Result<Option<String>, Fault>,
    has_all: bool,
    findings: &mut Findings,
) {
    match refusal {
        Ok(Some(_)) => {}
        Ok(None) if has_all => {
            let text = format!("{name} is meant to be invalid, but no validator refuses it");
            findings.add_once(Severity::Fault, "not refused", name, text);
        }
        Ok(None) => {
            let text = format!("{name} is refused by none of the validators that ran");
            findings.add_once(Severity::Note, "not refused", name, text);
        }
        Err(fault) => findings.undecided(name, &fault),
    }
}

/// The chosen tests that differ in their input, or in how it is validated.
fn distinct_inputs(scope: Scope<'_>) -> Vec<&Test> {
    let mut seen = HashSet::new();
    let tests = scope.problem.tests.iter().enumerate();
    let distinct = tests.filter(|(index, test)| {
        scope.includes(test)
            && test.missing.is_none()
            && !test.lacks_input()
            && seen.insert((test.same_as.unwrap_or(*index), test.validator_settings()))
    });
    distinct.map(|(_, test)| test).collect()
}
