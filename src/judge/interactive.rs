//! A pass of an interactive task: the solution talks with the interactor.

use std::io;
use std::path::Path;

use super::checker_process::{Check, CheckerProcess};
use super::pass::{Pass, PassResult};
use crate::checker::protocol;
use crate::launch::{Failure, diagnosis, store};
use crate::model::{Stream, show_time};
use crate::sandbox::{Fault, Interaction, Party, Silence, Stop};

pub fn run(pass: &Pass) -> Result<PassResult, Fault> {
    let limits = pass.job.case.limits();
    let interactor = pass.sandboxes.interactor.expect("an interactor has a sandbox");
    let interaction = interact(pass, interactor)?;
    let decision = match interaction.interactor.stats.stopped {
        Some(Stop::Asked) => None,
        _ => Some(interactor.parse_result(interaction.interactor, &[])?),
    };
    let failure = diagnosis::failure(&interaction.solution, &pass.job.programs.solution, limits);
    let check = match (decision, failure) {
        (Some(decision), _) if decision.failure.is_some() && !interaction.saw_the_end => decision,
        _ if interaction.silence == Some(Silence::OfTheInteractor) => {
            let wall = show_time(limits.wall());
            Failure::JudgeError(format!("the interactor left its input unread for {wall}")).into()
        }
        (_, Some(failure)) => failure.into(),
        (Some(decision), None) => check_what_it_wrote(pass, interactor, decision)?,
        (None, None) => return Err(Fault::Transient("the interactor was stopped before it had decided".into())),
    };
    Ok(PassResult {
        finished: interaction.solution,
        check,
        output: Vec::new(),
        transcript: interaction.transcript,
        both_waited: interaction.silence == Some(Silence::OfTheSolution),
        mix_up: None,
    })
}

fn interact(pass: &Pass, interactor: CheckerProcess) -> Result<Interaction, Fault> {
    let wall = pass.job.case.limits().wall();
    let stderr_copy = pass.recorder(Stream::Stderr)?;
    let mut solution = Party { sandbox: pass.sandboxes.solution, command: pass.prepare_solution()?, stderr_copy };
    let stderr_copy = pass.recorder(Stream::InteractorStderr)?;
    let mut jury = Party { sandbox: interactor.sandbox, command: interactor.prepare(pass.input()?)?, stderr_copy };
    // Waiting for the other costs neither of them, so only time when both sleep is limited closely.
    solution.command.wall += jury.command.wall;
    jury.command.wall = solution.command.wall + wall;
    (solution.command.output, jury.command.output) = (u64::MAX, u64::MAX);
    let is_accepting = |code| protocol::accepts(interactor.protocol, code);
    Interaction::run([solution, jury], wall, is_accepting, pass.recorder(Stream::Dialogue)?, pass.sandboxes.cancel)
}

/// Lets the checker, if there is one, judge the file that an accepting interactor wrote.
fn check_what_it_wrote(pass: &Pass, interactor: CheckerProcess, decision: Check) -> Result<Check, Fault> {
    let (Some(checker), None) = (pass.sandboxes.checker, &decision.failure) else { return Ok(decision) };
    match interactor.sandbox.scratch().open(Path::new(protocol::OUTPUT))? {
        Some(file) => store(checker.sandbox, protocol::OUTPUT, file)?,
        None => store(checker.sandbox, protocol::OUTPUT, io::empty())?,
    }
    let check = checker.check(pass.job.case.input()?, pass.sandboxes.cancel)?;
    Ok(Check { checker_score: check.checker_score.or(decision.checker_score), ..check })
}
