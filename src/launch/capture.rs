//! Runs a program from stdin to stdout, and keeps all that it prints.

use std::io::Read;

use super::{Executable, Failure, diagnosis};
use crate::model::Limits;
use crate::sandbox::{Cancel, Command, Fault, Input, Sandbox, Step};
use crate::text;

/// What a validator, generator or the like did.
pub struct Captured {
    pub stdout: Vec<u8>,
    pub failure: Option<Failure>,
    pub stderr: Vec<u8>,
}

pub fn capture(
    sandbox: &Sandbox,
    program: &Executable,
    arguments: &[String],
    limits: Limits,
    input: impl Read,
    cancel: &Cancel,
) -> Result<Captured, Fault> {
    let mut command = program.command(limits, sandbox.working_folder());
    command.argv.extend(arguments.iter().map(Into::into));
    capture_command(sandbox, program, command, limits, input, cancel)
}

/// [`capture`], for a command of the program's that the caller has made.
pub fn capture_command(
    sandbox: &Sandbox,
    program: &Executable,
    command: Command,
    limits: Limits,
    input: impl Read,
    cancel: &Cancel,
) -> Result<Captured, Fault> {
    let stdin = Input::copy(input).step("read an input")?;
    let mut running = sandbox.start(command, &stdin, cancel)?;
    let mut stdout = Vec::new();
    running
        .read_to_end(&mut stdout)
        .step("read a program's output")?;
    let finished = running.finish()?;

    let failure = diagnosis::failure(&finished, program, limits);
    let failure = failure.map(|failure| diagnosis::refused_tmp(&finished).unwrap_or(failure));
    Ok(Captured {
        stdout,
        failure,
        stderr: finished.stderr,
    })
}

impl Captured {
    /// The failure in words, with the first and last line that the program printed.
    pub fn failure_message(&self) -> Option<String> {
        let failure = self.failure.as_ref()?;
        let printed = if self.stderr.is_empty() {
            &self.stdout
        } else {
            &self.stderr
        };
        Some(failure.quoting(&text::inline_excerpt(printed, 1, 1)))
    }
}
