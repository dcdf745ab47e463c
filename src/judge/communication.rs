//! A pass of a communication task: a manager talks through FIFOs with one or more processes of the
//! solution.

use super::check::Check;
use super::checker_process::CheckerProcess;
use super::interactive;
use super::pass::{Pass, PassResult};
use crate::checker::protocol;
use crate::launch::{Failure, store};
use crate::model::{Processes, Stream};
use crate::sandbox::{Fault, Fifos, Finished, Input, Party, Sandbox, Step};

/// The name under which a manager finds the input, which is also its stdin.
const INPUT: &str = "input.txt";
/// The most that a manager may print. A checker may be given all of it.
const MAX_PRINTED_BYTES: usize = 256 << 20;

pub fn run(pass: &Pass, processes: Processes) -> Result<PassResult, Fault> {
    let sandboxes = [&pass.sandboxes.solution]
        .into_iter()
        .chain(pass.sandboxes.further);

    let mut solutions = Vec::new();
    for (index, sandbox) in sandboxes.enumerate() {
        let mut solution = Party {
            sandbox,
            command: pass.prepare_solution(sandbox)?,
            stderr_copy: None,
            fifos: None,
        };
        if index == 0 {
            solution.stderr_copy = pass.recorder(Stream::Stderr)?;
        }
        if processes.use_fifos {
            add_fifos(&mut solution, 1, Input::empty()?, 0);
        }
        if processes.count > 1 {
            solution.command.argv.push(index.to_string().into());
        }
        solutions.push(solution);
    }

    interactive::talk(pass, solutions, manager(pass, processes.count)?, decide)
}

/// The manager's decision. In a task with a checker it gives no score, and what it printed is kept
/// as the output that is to be checked.
fn decide(manager: CheckerProcess, finished: Finished, stdout: &[u8]) -> Result<Check, Fault> {
    if manager.case.spec.task.checker_program().is_none() {
        return manager.parse_result(finished, stdout);
    }
    if stdout.len() == MAX_PRINTED_BYTES {
        return Ok(Failure::JudgeError("the manager printed too much to check".into()).into());
    }

    store(manager.sandbox, protocol::OUTPUT, stdout)?;
    // It has done its part if it ended well, as if it had given the full score.
    manager.parse_result(finished, b"1")
}

fn manager<'a>(pass: &Pass<'a>, processes: usize) -> Result<Party<'a>, Fault> {
    let program = pass.sandboxes.interactor.expect("a manager has a sandbox");
    let sandbox: &Sandbox = program.sandbox;
    store(sandbox, INPUT, pass.input()?)?;

    let command = program
        .executable
        .command(pass.job.case.spec.jury_limits, sandbox.working_folder());
    let mut manager = Party {
        sandbox,
        command,
        stderr_copy: pass.recorder(Stream::InteractorStderr)?,
        fifos: None,
    };

    let stdin = Input::copy(pass.input()?).step("read the input")?;
    add_fifos(&mut manager, processes, stdin, MAX_PRINTED_BYTES);
    Ok(manager)
}

/// Gives a program pairs of FIFOs, and their paths as arguments.
fn add_fifos(party: &mut Party, pairs: usize, stdin: Input, stdout_kept: usize) {
    let names: Vec<_> = (0..pairs)
        .map(|pair| ["a", "b"].map(|end| format!("fifo{pair}{end}")))
        .collect();

    let folder = party.sandbox.working_folder();
    let paths = names.iter().flatten().map(|name| folder.join(name).into());
    party.command.argv.extend(paths);
    party.fifos = Some(Fifos {
        names,
        stdin,
        stdout_kept,
    });
}
