//! Finds a solution that passed by printing its driver's last line itself, and then exiting.

use std::sync::Arc;

use bstr::ByteSlice;

use super::pass::{JobSandboxes, Pass, PassResult};
use super::{Job, batch};
use crate::launch::{Executable, ExitCheck, Failure, Quota, SandboxFactory};
use crate::model::TaskType;
use crate::sandbox::{ExitStatus, Fault};

const FINDING: &str =
    "the solution printed the driver's last line itself, and exited before the driver had finished";
const UNCHECKED: &str = "the solution may have printed the driver's last line itself and exited; \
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
    let line = last_line(&result.output);
    let is_suspect = matches!(pass.job.case.spec.task, TaskType::Batch { .. })
        && result.check.failure.is_none()
        && result.finished.stats.status == ExitStatus::Exited(0)
        && check.driver_lines.is_match(&line.to_str_lossy());
    if !is_suspect {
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
        return Ok(Some(Failure::JudgeError(format!(
            "{FINDING}; a `reference` in this language would show whether it may"
        ))));
    };

    // The function may be meant to print the same words, or to exit.
    let trusted = run_probe(pass, trusted, factory, quota)?;
    let is_the_drivers = last_line(&trusted.output).starts_with_str(ExitCheck::MARK);
    if !is_the_drivers || has_exited_itself(&trusted) {
        return Ok(None);
    }
    Ok(Some(Failure::WrongResult {
        name: "early exit".into(),
        why: FINDING.into(),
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
