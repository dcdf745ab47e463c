//! The checker accepts the answers, and rejects nothing and nonsense without crashing.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::{Finding, Findings, Severity, in_parallel};
use crate::judge::{Case, Judge};
use crate::model::{Problem, Test, Verdict};
use crate::sandbox::Step;
use crate::text;

/// Junk is tried on this many tests.
const JUNK_TESTS: usize = 5;
const JUNK: [(&str, &[u8]); 3] = [
    ("empty output", b""),
    ("junk text", b"%$#@ lorem -999999999999999999999 ipsum\n"),
    ("binary junk", b"\0\xff\xfe\x01\n\x80\n"),
];

enum Output<'a> {
    Answer,
    Junk(&'static str, &'static [u8]),
    Known(&'a Path, bool),
}

pub fn check(judge: &Judge, problem: &Problem, workers: usize) -> Vec<Finding> {
    let mut findings = Findings::on("checker");
    let jury = match judge.build_jury(problem) {
        Ok(jury) => jury,
        Err(error) => {
            findings.unbuilt(error);
            return findings.list;
        }
    };
    if problem.judging.interactor.is_some() || problem.judging.extra_passes > 0 {
        findings.add(Severity::Note, "tried only through the solutions, as the problem is interactive or multi-pass");
        return findings.list;
    }
    let answered =
        problem.tests.iter().filter(|test| test.same_as.is_none() && Case { problem, test }.answer().is_ok());
    if answered.clone().next().is_none() {
        findings.add(Severity::Note, "not tried, as no test has an answer");
        return findings.list;
    }
    let is_blank = |test: &Test| {
        let mut start = Vec::new();
        Case { problem, test }.answer().is_ok_and(|answer| answer.take(4096).read_to_end(&mut start).is_ok())
            && start.trim_ascii().is_empty()
    };
    let mut trials: Vec<_> = answered.clone().map(|test| (test, Output::Answer)).collect();
    for test in answered.take(JUNK_TESTS) {
        let junk = JUNK.into_iter().filter(|(_, bytes)| !bytes.is_empty() || !is_blank(test));
        trials.extend(junk.map(|(name, bytes)| (test, Output::Junk(name, bytes))));
    }
    trials.extend(
        problem.self_checks.outputs.iter().map(|known| (&known.test, Output::Known(&known.output, known.is_right))),
    );

    let checks = in_parallel(judge, workers, &trials, |runner, (test, output)| {
        let case = Case { problem, test };
        runner.check(case, &jury, &|| match *output {
            Output::Answer => case.answer(),
            Output::Junk(_, bytes) => Ok(Box::new(bytes)),
            Output::Known(path, _) => Ok(Box::new(File::open(path).step(&format!("read {}", path.display()))?)),
        })
    });
    let mut notes = 0;
    for ((test, output), check) in trials.iter().zip(checks) {
        let Ok(check) = check.map_err(|fault| findings.add(Severity::Unknown, format!("{}: {fault}", test.name)))
        else {
            continue;
        };
        let (what, is_right) = match *output {
            Output::Answer => ("the answer", true),
            Output::Junk(name, _) => (name, false),
            Output::Known(_, true) => ("the valid output", true),
            Output::Known(_, false) => ("the invalid output", false),
        };
        let said = check
            .message
            .into_iter()
            .chain(check.checker_errors.map(|errors| text::excerpt(&errors, 0, 1, 120).replace('\n', " ")));
        let said = said.filter(|part| !part.is_empty()).collect::<Vec<_>>().join(": ");
        match (check.verdict, is_right) {
            (Verdict::Ac, true) | (Verdict::Wa, false) => {}
            (Verdict::Wa, true)
                if matches!(output, Output::Answer) && problem.self_checks.answers_may_be_notes && !test.is_sample =>
            {
                notes += 1
            }
            (Verdict::Ac, false) => findings.add(Severity::Fault, format!("accepts {what} on {}", test.name)),
            (Verdict::Wa, true) => findings.add(Severity::Fault, format!("rejects {what} of {}: {said}", test.name)),
            _ => findings.add(Severity::Fault, format!("breaks on {what} for {}: {said}", test.name)),
        }
    }
    if notes > 0 {
        findings.add(
            Severity::Note,
            format!("rejects {} as output, which the format allows", text::counted(notes, "secret answer")),
        );
        return findings.or_good("rejects empty and junk output");
    }
    findings.or_good("accepts every answer, and rejects empty and junk output")
}
