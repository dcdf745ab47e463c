//! A checker program notices damage to an answer, and does not break on it.

use std::io::Cursor;

use super::checker::{AcceptedAnswer, complaint};
use super::damage::{self, Damage};
use super::{Finding, Findings, Scope, Severity};
use crate::judge::Rerun;
use crate::model::Verdict;
use crate::text::counted;

const KINDS: [Damage; 9] = [
    Damage::LastTokenCut,
    Damage::LastLineCut,
    Damage::TokenAdded,
    Damage::FirstTokenChanged,
    Damage::LastTokenChanged,
    Damage::WordForNumber,
    Damage::HugeFirstNumber,
    Damage::HugeLastNumber,
    Damage::NegativeLastNumber,
];

pub fn check(scope: Scope, answers: &[AcceptedAnswer]) -> Vec<Finding> {
    let problem = scope.problem;
    let Ok(jury) = scope.executor.builder.build_jury(problem) else {
        return Vec::new();
    };
    if jury.checker.is_none() || answers.is_empty() {
        return Vec::new();
    }

    let mut findings = Findings::on("checker");
    let mut trials = Vec::new();
    for (answer, text) in damage::choose(answers, |it| scope.case(it.test).answer().ok()) {
        let variants = damage::variants(&text, &KINDS).into_iter();
        trials.extend(variants.map(|(damage, output)| (answer, damage, output)));
    }
    if trials.is_empty() {
        let text = "not tried on damaged answers, as all are blank or large";
        findings.add(Severity::Note, text);
        return findings.finish();
    }

    let checks = scope.executor.map(&trials, |runner, (answer, _, output)| {
        let check = runner.check(scope.case(answer.test), &jury, &|| {
            Ok(Box::new(Cursor::new(output.clone())))
        });
        (check, Rerun::Never)
    });

    let mut accepted = Vec::new();
    for ((answer, damage, _), check) in trials.iter().zip(checks) {
        let name = &answer.test.name;
        let what = damage.description();
        let check = match check {
            Ok(check) => check,
            Err(fault) => {
                findings.undecided(name, &fault);
                continue;
            }
        };

        match check.verdict() {
            Verdict::Wa => {}
            // Other credit shows that it noticed, and under an objective any output may score.
            Verdict::Ac if check.checker_score != answer.score || problem.spec.has_objective => {}
            Verdict::Ac => accepted.push((*damage, name.as_str())),
            _ => {
                // A checker may stop on purpose when a plausible output beats the jury's.
                let (severity, cause) = match damage {
                    Damage::FirstTokenChanged | Damage::LastTokenChanged => {
                        (Severity::Warning, "plausible")
                    }
                    _ => (Severity::Fault, "malformed"),
                };
                let said = complaint(&check);
                let text = format!("breaks on the answer of {name} {what}: {said}");
                findings.add_once(severity, cause, &format!("{name} {what}"), text);
            }
        }
    }

    if !accepted.is_empty() {
        let list = damage::list(&accepted);
        let text = format!("accepts an answer {list}; check that such output can be right");
        findings.add(Severity::Warning, text);
    }
    findings.or_good(format!(
        "copes with {}",
        counted(trials.len(), "damaged answer")
    ))
}
