//! A pass in which the solution talks with an interactor, or with a communication task's manager.

use std::io;
use std::path::Path;

use super::check::Check;
use super::checker_process::CheckerProcess;
use super::pass::{Pass, PassResult};
use crate::build::Role;
use crate::checker::protocol;
use crate::launch::{Failure, diagnosis, store};
use crate::model::{Stream, show_time};
use crate::sandbox::{Fault, Finished, Interaction, Party, Silence, Stop};

/// A pass of an interactive task.
pub fn run(pass: &Pass) -> Result<PassResult, Fault> {
    let interactor = pass
        .sandboxes
        .interactor
        .expect("an interactor has a sandbox");

    let sandbox = pass.sandboxes.solution;
    let stderr_copy = pass.recorder(Stream::Stderr)?;
    let solution = Party {
        sandbox,
        command: pass.prepare_solution(sandbox)?,
        stderr_copy,
        fifos: None,
    };

    let stderr_copy = pass.recorder(Stream::InteractorStderr)?;
    let jury = Party {
        sandbox: interactor.sandbox,
        command: interactor.prepare(pass.input()?)?,
        stderr_copy,
        fifos: None,
    };

    talk(
        pass,
        vec![solution],
        jury,
        |interactor, finished, stdout| interactor.parse_result(finished, stdout),
    )
}

/// Runs the solution's processes with the jury's program, and decides the pass. `decide` reads
/// that program's decision from how it ended and what it printed.
pub fn talk(
    pass: &Pass,
    solutions: Vec<Party>,
    jury: Party,
    decide: fn(CheckerProcess, Finished, &[u8]) -> Result<Check, Fault>,
) -> Result<PassResult, Fault> {
    let interactor = pass
        .sandboxes
        .interactor
        .expect("an interactor has a sandbox");
    let interaction = interact(pass, solutions, jury, interactor)?;

    let decision = match interaction.interactor.stats.stopped {
        Some(Stop::Asked) => None,
        _ => Some(decide(
            interactor,
            interaction.interactor,
            &interaction.stdout,
        )?),
    };
    let (finished, failure, saw_the_end) = as_one(pass, interaction.solutions);

    let check = match (decision, failure) {
        (Some(decision), _) if decision.failure.is_some() && !saw_the_end => decision,
        _ if interaction.silence == Some(Silence::OfTheInteractor) => {
            let wall = show_time(pass.job.case.limits().wall());
            let why = match (interactor.role, interaction.transcript.is_empty()) {
                (Role::Manager, true) => {
                    format!("neither the manager nor the solution sent anything for {wall}")
                }
                (Role::Manager, false) => {
                    format!("the manager neither read the solution's messages nor ended for {wall}")
                }
                _ => format!("the interactor left its input unread for {wall}"),
            };
            Failure::JudgeError(why).into()
        }
        (_, Some(failure)) => failure.into(),
        (Some(decision), None) => check_what_it_wrote(pass, interactor, decision)?,
        (None, None) => {
            return Err(Fault::Transient(format!(
                "the {} was stopped before it had decided",
                interactor.role
            )));
        }
    };

    Ok(PassResult {
        finished,
        check,
        output: Vec::new(),
        transcript: interaction.transcript,
        both_waited: interaction.silence == Some(Silence::OfTheSolution),
        mix_up: None,
        has_ignored_input: false,
    })
}

fn interact(
    pass: &Pass,
    mut solutions: Vec<Party>,
    mut jury: Party,
    interactor: CheckerProcess,
) -> Result<Interaction, Fault> {
    let wall = pass.job.case.limits().wall();
    // A program is not charged for waiting for another. So each gets a generous wall limit, and the
    // usual one applies only to time in which all of them sleep.
    let longest = jury.command.wall + wall * solutions.len() as u32;
    for solution in &mut solutions {
        solution.command.wall = longest;
        solution.command.output = u64::MAX;
    }
    jury.command.wall = longest + wall;
    jury.command.output = u64::MAX;

    let is_accepting = |code| protocol::accepts(interactor.protocol, code);
    Interaction::run(
        solutions,
        jury,
        wall,
        is_accepting,
        pass.recorder(Stream::Dialogue)?,
        pass.sandboxes.cancel,
    )
}

/// The solution's processes as one run, how that failed, and whether the interactor saw the end of
/// the one that failed. As in CMS, their CPU times add up, and each has the memory limit to itself.
fn as_one(pass: &Pass, mut processes: Vec<(Finished, bool)>) -> (Finished, Option<Failure>, bool) {
    let failure = |finished: &Finished| {
        diagnosis::failure(
            finished,
            &pass.job.programs.solution,
            pass.job.case.limits(),
        )
    };

    let stats: Vec<_> = processes
        .iter()
        .map(|(finished, _)| finished.stats)
        .collect();

    let has_failed = |(finished, _): &(Finished, bool)| {
        finished.stats.stopped != Some(Stop::Asked) && failure(finished).is_some()
    };
    let failed = processes.iter().position(has_failed);
    let (mut finished, saw_the_end) = processes.swap_remove(failed.unwrap_or(0));
    let own_failure = failure(&finished);

    finished.stats.cpu = stats.iter().map(|stats| stats.cpu).sum();
    for other in stats {
        finished.stats.wall = finished.stats.wall.max(other.wall);
        finished.stats.memory = finished.stats.memory.max(other.memory);
        finished.stats.was_refused_tmp |= other.was_refused_tmp;
    }

    let failure = own_failure.or_else(|| failure(&finished));
    (finished, failure, saw_the_end && failed.is_some())
}

/// Lets the checker, if there is one, judge the file that an accepting interactor wrote.
fn check_what_it_wrote(
    pass: &Pass,
    interactor: CheckerProcess,
    decision: Check,
) -> Result<Check, Fault> {
    let Some(checker) = pass.sandboxes.checker else {
        return Ok(decision);
    };
    if decision.failure.is_some() {
        return Ok(decision);
    }

    let scratch = interactor.sandbox.scratch();
    match scratch.open(Path::new(protocol::OUTPUT))? {
        Some(file) => store(checker.sandbox, protocol::OUTPUT, file)?,
        None => store(checker.sandbox, protocol::OUTPUT, io::empty())?,
    }

    let check = checker.check(pass.job.case.input()?, pass.sandboxes.cancel)?;
    Ok(Check {
        checker_score: check.checker_score.or(decision.checker_score),
        ..check
    })
}
