//! Finds a solution that passed a test by ending the program before its driver had finished.

use std::sync::Arc;

use bstr::ByteSlice;

use super::pass::{JobSandboxes, Pass, PassResult};
use super::{Job, batch};
use crate::launch::{Executable, ExitCheck, Failure, Quota, SandboxFactory};
use crate::model::TaskType;
use crate::sandbox::{ExitStatus, Fault};

const FORGED: &str =
    "the solution printed the driver's last line itself, and exited before the driver had finished";
const EXITED: &str = "the solution exited before the driver had finished, so it may be untested";
const UNCHECKED: &str = "the solution may have exited before the driver had finished; \
                         the build that would show that has failed, so read its calls of `exit`";

pub fn failure(
    pass: &Pass,
    result: &PassResult,
    factory: &SandboxFactory,
    quota: Quota,
) -> Result<Option<Failure>, Fault> {
    let Some(check) = &pass.job.programs.solution.exit_check else {
        return Ok(None);
    };
    let case = pass.job.case;
    let has_passed = matches!(case.spec.task, TaskType::Batch { .. })
        && result.check.failure.is_none()
        && result.finished.stats.status == ExitStatus::Exited(0);
    if !has_passed {
        return Ok(None);
    }

    // Output that only one of the two can have printed shows that the driver did its part.
    let line = last_line(&result.output);
    let mut patterns = check.driver_lines.iter();
    let has_drivers_words = patterns.any(|lines| lines.is_match(&line.to_str_lossy()));
    let may_be_untested = if line.is_empty() {
        case.test.expected.is_empty()
    } else {
        check.both_print
    };
    if !has_drivers_words && !may_be_untested {
        return Ok(None);
    }

    let Some(probe) = &check.probe else {
        return Ok(Some(Failure::JudgeError(UNCHECKED.into())));
    };
    let own = run_probe(pass, probe, factory, quota)?;
    if !has_exited_itself(&own) || last_line(&own.output) != line {
        return Ok(None);
    }

    let Some(trusted) = &check.trusted_probe else {
        let finding = if has_drivers_words { FORGED } else { EXITED };
        return Ok(Some(Failure::JudgeError(format!(
            "{finding}; a `reference` in this language would show whether it may"
        ))));
    };

    // The function may be meant to exit, or to print the same words.
    let trusted = run_probe(pass, trusted, factory, quota)?;
    if has_exited_itself(&trusted) {
        return Ok(None);
    }
    if !has_drivers_words {
        let message = format!("{EXITED}; read its calls of `exit`");
        return Ok(Some(Failure::JudgeError(message)));
    }
    if !last_line(&trusted.output).starts_with_str(ExitCheck::MARK) {
        return Ok(None);
    }
    Ok(Some(Failure::WrongResult {
        name: "early exit".into(),
        why: FORGED.into(),
    }))
}

fn last_line(output: &[u8]) -> &[u8] {
    let line = output.trim_ascii_end().lines().next_back();
    line.unwrap_or_default().trim_ascii()
}

fn has_exited_itself(probed: &PassResult) -> bool {
    probed.finished.stats.status == ExitStatus::Exited(ExitCheck::STATUS)
}

fn run_probe(
    pass: &Pass,
    probe: &Arc<Executable>,
    factory: &SandboxFactory,
    quota: Quota,
) -> Result<PassResult, Fault> {
    let mut programs = pass.job.programs.clone();
    programs.solution = probe.clone();
    let sandbox = factory.create_ready(probe, quota)?;

    batch::run(&Pass {
        job: &Job {
            programs: &programs,
            ..*pass.job
        },
        sandboxes: JobSandboxes {
            solution: &sandbox,
            recording: None,
            ..pass.sandboxes
        },
        ..*pass
    })
}
