//! The validators refuse damaged inputs, and do not crash on them.

use std::fs;
use std::path::Path;
use std::time::Duration;

use super::damage::{self, Damage};
use super::validators::Validated;
use super::{Finding, Findings, Scope, Severity};
use crate::judge::{Case, Rerun, Ruling, Runner, Validation, Validator};
use crate::model::{JobSpec, Test};
use crate::sandbox::{Fault, Step};
use crate::text::counted;

const KINDS: [Damage; 9] = [
    Damage::Junk,
    Damage::Emptied,
    Damage::LastTokenCut,
    Damage::LastLineCut,
    Damage::TokenAdded,
    Damage::WordForNumber,
    Damage::HugeFirstNumber,
    Damage::HugeLastNumber,
    Damage::NegativeLastNumber,
];
/// Only contests promise their solutions an exact layout.
const LAYOUT_KINDS: [Damage; 2] = [Damage::LeadingZero, Damage::TrailingSpace];
/// The inputs are small, so a validator that needs more is stuck.
const TIME_LIMIT: Duration = Duration::from_secs(5);

pub fn check(scope: Scope, validated: &Validated) -> Vec<Finding> {
    // A validator that could not be built may be the one that refuses them.
    if !validated.has_all || validated.tests.is_empty() {
        return Vec::new();
    }

    let mut findings = Findings::on("validator");
    let mut kinds = KINDS.to_vec();
    if scope.problem.is_from_contest {
        kinds.extend(LAYOUT_KINDS);
    }
    let mut trials = Vec::new();
    for (&test, text) in damage::choose(&validated.tests, |test| scope.case(test).input().ok()) {
        let variants = damage::variants(&text, &kinds).into_iter();
        trials.extend(variants.map(|(damage, input)| (test, damage, input)));
    }
    if trials.is_empty() {
        let text = "not tried on damaged inputs, as all are blank or large";
        findings.add(Severity::Note, text);
        return findings.finish();
    }

    // Cleaning the input could undo the damage.
    let spec = JobSpec {
        raw_input: true,
        ..scope.problem.spec.clone()
    };
    let rulings = scope.executor.map(&trials, |runner, (test, _, input)| {
        let folder = scope.executor.builder.cache.draft_folder();
        let ruling = folder.step("make a folder").and_then(|folder| {
            let test = &with_input(test, input, folder.path())?;
            first_objection(runner, &validated.validators, Case { spec: &spec, test })
        });
        (ruling, Rerun::Never)
    });

    let mut accepted = Vec::new();
    for ((test, damage, _), ruling) in trials.iter().zip(rulings) {
        let name = &test.name;
        let what = format!("{name} {}", damage.description());
        match ruling {
            Ok(Ruling::Refused(_)) => {}
            Ok(Ruling::Valid) => accepted.push((*damage, name.as_str())),
            Ok(Ruling::Crashed(why) | Ruling::Undecided(why)) => {
                let text = format!("breaks on the input {what}: {why}");
                findings.add_once(Severity::Warning, "breaks", &what, text);
            }
            Err(fault) => findings.undecided(&what, &fault),
        }
    }

    if accepted.len() == trials.len() {
        let text = format!("accepts junk, and all {} damaged inputs", trials.len());
        findings.add(Severity::Warning, text);
    } else if !accepted.is_empty() {
        let list = damage::list(&accepted);
        let text = format!("accepts an input {list}; check that this is legal");
        findings.add(Severity::Warning, text);
    }
    findings.or_good(format!(
        "refuses {}",
        counted(trials.len(), "damaged input")
    ))
}

/// A copy of a test with another input, whose file has the same name.
fn with_input(test: &Test, input: &[u8], folder: &Path) -> Result<Test, Fault> {
    let path = folder.join(test.input.file_name().unwrap_or_default());
    fs::write(&path, input).step("write an input to the cache")?;
    Ok(Test {
        input: path,
        ..test.clone()
    })
}

fn first_objection(
    runner: &mut Runner,
    validators: &[Validator],
    case: Case,
) -> Result<Ruling, Fault> {
    let validation = Validation {
        time_limit: Some(TIME_LIMIT),
        ..Validation::of_input(case)
    };
    for validator in validators {
        let ruling = validator.rule(runner, validation)?;
        if !matches!(ruling, Ruling::Valid) {
            return Ok(ruling);
        }
    }
    Ok(Ruling::Valid)
}
