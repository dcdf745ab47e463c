//! The checker accepts the answers, rejects empty and junk output without crashing, and passes the
//! package's own tests of it.

use std::io::Read;

use super::damage::JUNK_TEXT;
use super::findings::without_numbers;
use super::{Finding, Findings, Scope, Severity};
use crate::build::Jury;
use crate::judge::{Case, Check, Rerun};
use crate::launch::open;
use crate::model::{CheckerScore, KnownOutput, Test, Verdict};
use crate::text::{self, counted};

/// The number of tests on which junk is tried.
const JUNK_TESTS: usize = 5;
const JUNK: [(&str, &[u8]); 3] = [
    ("empty output", b""),
    ("junk text", JUNK_TEXT),
    ("binary junk", b"\0\xff\xfe\x01\n\x80\n"),
];

/// How much of an answer is read to see whether it is blank.
const BLANK_PROBE_BYTES: u64 = 4096;
/// The most characters that are quoted from the checker's last line on stderr.
const QUOTE_WIDTH: usize = 120;

/// A test whose answer the checker accepts as output, and the score that it gives.
pub struct AcceptedAnswer<'a> {
    pub test: &'a Test,
    pub score: Option<CheckerScore>,
}

/// An output that the checker is tried on.
#[derive(Clone, Copy)]
enum Output<'a> {
    Answer,
    Junk {
        name: &'static str,
        bytes: &'static [u8],
    },
    Known(&'a KnownOutput),
}

impl Output<'_> {
    fn name(self) -> &'static str {
        match self {
            Self::Answer => "the answer",
            Self::Junk { name, .. } => name,
            Self::Known(known) if known.verdict == Verdict::Ac => "the valid output",
            Self::Known(_) => "the invalid output",
        }
    }

    fn expected(self) -> Verdict {
        match self {
            Self::Answer => Verdict::Ac,
            Self::Junk { .. } => Verdict::Wa,
            Self::Known(known) => known.verdict,
        }
    }
}

/// Gives the answers on which it is worth trying damage. There are none if the checker has already
/// failed on junk, as that would show the same cause again.
pub fn check<'a>(scope: Scope<'a>, report: &dyn Fn(Vec<Finding>)) -> Vec<AcceptedAnswer<'a>> {
    let mut findings = Findings::on("checker");
    let jury = match scope.executor.builder.build_jury(scope.problem) {
        Ok(jury) => jury,
        Err(error) => {
            findings.unbuilt(&error);
            report(findings.finish());
            return Vec::new();
        }
    };

    let mut trials = answers_and_junk(scope, &mut findings);
    let has_answers = !trials.is_empty();
    let known = known_outputs(scope, &jury, &mut findings);
    trials.extend(known.iter().map(|&it| (&it.test, Output::Known(it))));

    let checks = scope.executor.map(&trials, |runner, (test, output)| {
        let case = scope.case(test);
        let check = runner.check(case, &jury, &|| match *output {
            Output::Answer => case.answer(),
            Output::Junk { bytes, .. } => Ok(Box::new(bytes)),
            Output::Known(known) => Ok(Box::new(open(&known.output)?)),
        });
        (check, Rerun::Never)
    });

    let mut accepted = Vec::new();
    let mut notes = 0;
    let mut fails_on_junk = scope.checker_accepts_anything;
    for (&(test, output), check) in trials.iter().zip(checks) {
        let check = match check {
            Ok(check) => check,
            Err(fault) => {
                findings.undecided(&test.name, &fault);
                continue;
            }
        };

        let may_be_a_note = scope.problem.self_checks.answers_may_be_notes && !test.is_sample;
        match (output, check.verdict()) {
            (Output::Answer, Verdict::Ac) => accepted.push(AcceptedAnswer {
                test,
                score: check.checker_score,
            }),
            (Output::Answer, Verdict::Wa) if may_be_a_note => notes += 1,
            (_, verdict) if verdict == output.expected() => {}
            _ => {
                fails_on_junk |= matches!(output, Output::Junk { .. });
                add_fault(&test.name, output, &check, &mut findings);
            }
        }
    }

    let mut good = Vec::new();
    if notes > 0 {
        let answers = counted(notes, "secret answer");
        let text = format!("rejects {answers} as output, which the format allows");
        findings.add(Severity::Note, text);
        good.push("rejects empty and junk output".into());
    } else if has_answers {
        good.push("accepts every answer, and rejects empty and junk output".into());
    }
    if !known.is_empty() {
        good.push(format!(
            "passes {} of its own",
            counted(known.len(), "test")
        ));
    }

    if good.is_empty() || scope.checker_accepts_anything {
        report(findings.finish());
    } else {
        report(findings.or_good(good.join("; ")));
    }
    if fails_on_junk { Vec::new() } else { accepted }
}

fn answers_and_junk<'a>(scope: Scope<'a>, findings: &mut Findings) -> Vec<(&'a Test, Output<'a>)> {
    let task = &scope.problem.spec.task;
    let answered = scope.answered_tests();
    let obstacle = if task.answers_are_patterns() {
        Some("tried only through the solutions, as the answers are patterns")
    } else if !task.output_is_answer() {
        Some("tried only through the solutions, as the problem is interactive or multi-pass")
    } else if answered.is_empty() {
        Some("not tried, as no test has an answer")
    } else {
        None
    };
    if let Some(text) = obstacle {
        findings.add(Severity::Note, text);
        return Vec::new();
    }

    let mut trials: Vec<_> = answered.iter().map(|&it| (it, Output::Answer)).collect();
    if scope.checker_accepts_anything {
        return trials;
    }
    for test in answered.into_iter().take(JUNK_TESTS) {
        for (name, bytes) in JUNK {
            // Empty output is right if the answer is blank.
            if !bytes.is_empty() || !has_blank_answer(scope.case(test)) {
                trials.push((test, Output::Junk { name, bytes }));
            }
        }
    }
    trials
}

/// The package's own tests of its checker, as far as they can be run.
fn known_outputs<'a>(
    scope: Scope<'a>,
    jury: &Jury,
    findings: &mut Findings,
) -> Vec<&'a KnownOutput> {
    let checks = &scope.problem.self_checks;
    for test in scope.chosen(&checks.unwritten_outputs) {
        let text = format!("{} was not run, as it has no `.out` file", test.name);
        findings.add_once(Severity::Unknown, "unwritten", &test.name, text);
    }

    let outputs = checks.outputs.iter();
    let outputs: Vec<_> = outputs.filter(|it| scope.includes(&it.test)).collect();
    let task = &scope.problem.spec.task;
    let runs_alone =
        task.output_is_answer() || (jury.checker.is_some() && task.extra_passes() == 0);
    if runs_alone || outputs.is_empty() {
        return outputs;
    }

    let tests = counted(outputs.len(), "test");
    let text = format!("{tests} of its own cannot be run without a solution");
    findings.add(Severity::Unknown, text);
    Vec::new()
}

fn add_fault(name: &str, output: Output, check: &Check, findings: &mut Findings) {
    let what = output.name();
    let said = complaint(check);
    let verdict = check.verdict();
    let text = match verdict {
        _ if output.expected() == Verdict::Je => {
            format!("gives {verdict} on {name}, where it is meant to report a failure")
        }
        Verdict::Ac => format!("accepts {what} on {name}"),
        Verdict::Wa => format!("rejects {what} of {name}: {said}"),
        _ => format!("breaks on {what} for {name}: {said}"),
    };

    // All kinds of junk that it treats alike have one cause.
    let (cause, subject) = match output {
        Output::Junk { .. } => (format!("junk {verdict}"), format!("{what} on {name}")),
        _ => (format!("{what} {}", without_numbers(&said)), name.into()),
    };
    findings.add_once(Severity::Fault, &cause, &subject, text);
}

/// Why the checker did not accept an output, with its last line on stderr.
pub fn complaint(check: &Check) -> String {
    let failure = check.failure.as_ref();
    let mut said = failure.map(ToString::to_string).unwrap_or_default();

    let stderr = check.checker_errors.as_deref().unwrap_or_default();
    let last_line = text::excerpt(stderr, 0, 1, QUOTE_WIDTH);
    if !last_line.is_empty() {
        said += &format!(": {}", last_line.replace('\n', " "));
    }
    said
}

fn has_blank_answer(case: Case) -> bool {
    let Ok(answer) = case.answer() else {
        return false;
    };
    let mut start = Vec::new();
    answer
        .take(BLANK_PROBE_BYTES)
        .read_to_end(&mut start)
        .is_ok()
        && start.trim_ascii().is_empty()
}
