//! Runs a job, in as many passes as its checker asks for.

use std::sync::Arc;

use super::pass::{JobSandboxes, Pass, PassResult};
use super::{
    Job, Outcome, Rerun, batch, command_faults, communication, crash, detail, early_exit,
    interactive, output_only,
};
use crate::launch::{Failure, Quota, SandboxFactory, diagnosis};
use crate::model::{Isolation, Stream, TaskType, Verdict};
use crate::sandbox::Fault;

/// `factory` and `quota` give the solution a new sandbox for each later pass.
pub fn run(
    job: &Job,
    first: JobSandboxes,
    factory: &SandboxFactory,
    quota: Quota,
) -> Result<Outcome, Fault> {
    let task = &job.case.spec.task;
    let mut outcome = Outcome::default();
    let mut later_input = None;
    let mut later_sandbox = None;
    let mut number = 1;

    loop {
        let sandboxes = JobSandboxes {
            solution: later_sandbox.as_ref().unwrap_or(first.solution),
            ..first
        };
        let pass = Pass {
            job,
            sandboxes,
            later_input: later_input.as_deref(),
        };
        if let Some(recording) = sandboxes.recording {
            recording.copy(Stream::Input, pass.input()?)?;
        }

        let mut result = if job.programs.solution.is_outputs {
            output_only::run(&pass)?
        } else {
            match task {
                TaskType::Batch { .. } => batch::run(&pass)?,
                TaskType::Communication { processes, .. } => communication::run(&pass, *processes)?,
                TaskType::Interactive { .. } => interactive::run(&pass)?,
                TaskType::Suite(_) => unreachable!("a suite has no passes"),
            }
        };

        if let Some(failure) = failure_of_command(&pass, &result, factory, quota)? {
            result.check = failure.into();
        }
        if let Some(failure) = early_exit::failure(&pass, &result, factory, quota)? {
            result.check = failure.into();
        }
        if result.has_ignored_input
            && let Some(passed) = run_without_own_data(job, first, factory, quota)?
        {
            return Ok(passed);
        }

        let stats = result.finished.stats;
        outcome.cpu = outcome.cpu.max(stats.cpu);
        outcome.wall = outcome.wall.max(stats.wall);
        outcome.memory = outcome.memory.max(stats.memory);

        let next_input = result.check.next_input.take();
        if next_input.is_none() {
            outcome.summary = batch::summary(&pass, &result)?.map(Box::new);
            return Ok(conclude(outcome, &pass, number, result, factory.isolation));
        }
        if number > task.extra_passes() {
            let message = format!("the checker asked for more passes than the {number} allowed");
            result.check = Failure::JudgeError(message).into();
            return Ok(conclude(outcome, &pass, number, result, factory.isolation));
        }

        later_input = next_input;
        number += 1;
        // An emptied sandbox would still tell the next pass how many files and processes this one
        // made.
        later_sandbox = Some(factory.create_ready(&job.programs.solution, quota)?);
    }
}

/// What went wrong with a test's command itself. That beats whatever its results say.
fn failure_of_command(
    pass: &Pass,
    result: &PassResult,
    factory: &SandboxFactory,
    quota: Quota,
) -> Result<Option<Failure>, Fault> {
    let case = pass.job.case;
    if let Some(failure) = command_faults::changed_tool(case, pass.sandboxes.solution)? {
        return Ok(Some(failure));
    }
    if result.check.failure.is_none()
        || command_faults::own_fault(case, &result.finished, &result.output).is_none()
    {
        return Ok(None);
    }

    let solution = &pass.job.programs.solution;
    let sandbox = factory.create_ready(solution, quota)?;
    let shell = pass.prepare_solution(&sandbox)?;
    let stdin = batch::provide_input(solution, case, &sandbox, pass.input()?)?;
    command_faults::confirmed_fault(shell, &stdin, &sandbox, pass.sandboxes.cancel)
}

/// Many programs read a file such as `input.txt` in place of their input if it exists, and their
/// authors may hand it in too. Gives the outcome without the program's own data, if it passes then.
fn run_without_own_data(
    job: &Job,
    sandboxes: JobSandboxes,
    factory: &SandboxFactory,
    quota: Quota,
) -> Result<Option<Outcome>, Fault> {
    if job.programs.solution.own_folder.data.is_empty() {
        return Ok(None);
    }

    let mut programs = job.programs.clone();
    Arc::make_mut(&mut programs.solution)
        .own_folder
        .remove_data();
    let sandbox = factory.create_ready(&programs.solution, quota)?;

    let job = Job {
        programs: &programs,
        ..*job
    };
    let sandboxes = JobSandboxes {
        solution: &sandbox,
        ..sandboxes
    };
    let outcome = run(&job, sandboxes, factory, quota)?;
    Ok(outcome.failure.is_none().then_some(outcome))
}

/// Completes an outcome from its last pass, which has this `number`.
fn conclude(
    mut outcome: Outcome,
    pass: &Pass,
    number: u32,
    mut result: PassResult,
    isolation: Isolation,
) -> Outcome {
    let job = pass.job;
    let spec = job.case.spec;

    let true_cause = match result.check.verdict() {
        Verdict::Ac => None,
        _ if result.finished.stats.was_refused_tmp => diagnosis::refused_tmp(&result.finished),
        Verdict::Wa => {
            diagnosis::out_of_memory(&result.finished, &job.programs.solution, spec.limits)
        }
        Verdict::Rte => diagnosis::refused_by_landlock(&result.finished, isolation),
        _ => None,
    };
    let solution = &job.programs.solution;
    let lack = || crash::lacking_library(result.check.verdict(), &result.finished, solution);
    if let Some(failure) = true_cause.or_else(lack) {
        result.check = failure.into();
    }

    if let Some(failure) = &result.check.failure {
        outcome.rerun = Rerun::after(failure, &result.finished, job.case, job.budget);
        outcome.driver_doubt = crash::driver_doubt(failure, &result.finished, solution);
        outcome.detail = Some(Box::new(detail::collect(pass, &result, isolation)));
        if spec.task.extra_passes() > 0 {
            outcome.failed_pass = Some(number);
        }
    }

    let check = result.check;
    Outcome {
        is_unchecked: job.case.test.is_unchecked && check.failure.is_none(),
        failure: check.failure,
        remark: check.remark,
        checker_score: check.checker_score,
        feedback: check.feedback,
        deviation: check.deviation,
        ..outcome
    }
}
