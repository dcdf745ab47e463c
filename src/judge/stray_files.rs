//! Keeps the files that a sample does not name out of the evidence that students see.
//!
//! A solution may need such a file, so it stays in the run that is judged. The evidence comes from a
//! second run without it.

use super::pass::JobSandboxes;
use super::{Case, Job, Outcome, passes};
use crate::launch::{Failure, Quota, SandboxFactory};
use crate::model::{Detail, Verdict};
use crate::sandbox::Fault;

const WITHHELD: &str = "its output is not shown, as that depends on files which may be secret";

/// The outcome, with nothing in it that the solution can have read in a stray file.
pub fn conceal(
    outcome: Outcome,
    job: &Job,
    sandboxes: JobSandboxes,
    factory: &SandboxFactory,
    quota: Quota,
) -> Result<Outcome, Fault> {
    let command = job.case.test.command.as_ref();
    let stray = command.map_or(&[][..], |command| &command.stray_files);
    // Students see nothing of a test that passed, or of a judge error.
    if stray.is_empty() || outcome.failure.is_none() || outcome.verdict() == Verdict::Je {
        return Ok(outcome);
    }

    let mut test = job.case.test.clone();
    if let Some(command) = &mut test.command {
        command.files.retain(|name, _| !stray.contains(name));
    }
    let case = Case {
        test: &test,
        ..job.case
    };
    let sandbox = factory.create_ready(&job.programs.solution, quota)?;
    let sandboxes = JobSandboxes {
        solution: &sandbox,
        recording: None,
        ..sandboxes
    };
    let without = passes::run(&Job { case, ..*job }, sandboxes, factory, quota)?;

    if !fail_alike(&outcome, &without) {
        return Ok(withheld(outcome, &stray[0]));
    }
    Ok(Outcome {
        detail: without.detail,
        feedback: without.feedback,
        ..outcome
    })
}

fn fail_alike(one: &Outcome, other: &Outcome) -> bool {
    let (Some(first), Some(second)) = (&one.detail, &other.detail) else {
        return false;
    };
    one.failure == other.failure
        && first.crash == second.crash
        && first.difference == second.difference
}

/// The same verdict, without any of the solution's words.
fn withheld(outcome: Outcome, example: &str) -> Outcome {
    let failure = match outcome.verdict() {
        Verdict::Wa => Some(Failure::WrongAnswer(WITHHELD.into())),
        Verdict::Rte => Some(Failure::Raised(WITHHELD.into())),
        _ => outcome.failure,
    };

    let shown = outcome.detail.unwrap_or_default();
    let detail = Detail {
        input: shown.input,
        arguments: shown.arguments,
        command: shown.command,
        advice: Some(format!(
            "the sample gets files that it does not name, such as {example}; list those that \
             students may see as `files` in problem.toml"
        )),
        ..Detail::default()
    };
    Outcome {
        failure,
        detail: Some(Box::new(detail)),
        feedback: String::new(),
        ..outcome
    }
}
