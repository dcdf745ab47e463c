//! Runs a program from stdin to stdout, and keeps all that it prints.

use std::io::Read;

use super::{Executable, Failure, diagnosis};
use crate::model::Limits;
use crate::sandbox::{Cancel, Fault, Input, Sandbox, Step};
use crate::text;

/// What a validator, generator or the like did.
pub struct Captured {
    pub stdout: Vec<u8>,
    pub failure: Option<Failure>,
    stderr: Vec<u8>,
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
    let stdin = Input::copy(input).step("read an input")?;
    let mut running = sandbox.start(command, &stdin, cancel)?;
    let mut stdout = Vec::new();
    running.read_to_end(&mut stdout).step("read a program's output")?;
    let finished = running.finish()?;
    Ok(Captured { stdout, failure: diagnosis::failure(&finished, program, limits), stderr: finished.stderr })
}

impl Captured {
    /// The failure in words, with the first and last line that the program printed.
    pub fn failure_message(&self) -> Option<String> {
        let failure = self.failure.as_ref()?;
        let printed = if self.stderr.is_empty() { &self.stdout } else { &self.stderr };
        let said = text::inline_excerpt(printed, 1, 1);
        Some(if said.is_empty() { failure.to_string() } else { format!("{failure}: {said}") })
    }
}
