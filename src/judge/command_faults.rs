//! What can go wrong with a test's command itself: the shell cannot carry it out, or the solution
//! changes one of its tools.

use std::io::{self, Read};
use std::path::Path;

use bstr::ByteSlice;

use super::Case;
use super::batch::start_of;
use super::command::{SETUP_EXITED, SHELL_NAME, content_of};
use crate::launch::{Contents, Failure};
use crate::sandbox::{Cancel, Command, ExitStatus, Fault, Finished, Input, Sandbox, Step};
use crate::text;

/// The shell's exit code for a program that is not there.
const NOT_FOUND: i32 = 127;

/// The judge error for a command that the shell could not carry out, whatever the solution did.
/// `output` is the stdout or file to which `2>&1` may have sent the shell's messages.
pub fn own_fault(case: Case, finished: &Finished, output: &[u8]) -> Option<Failure> {
    case.test.command.as_ref()?;
    complaint(finished, output, SHELL_NAME)
}

/// [`own_fault`] of a further run, in an empty sandbox.
///
/// The shell shares its streams with the solution, which can print a line like the shell's. So this
/// shell has a random name. The run that is judged has not, as expected results may quote the name.
pub fn confirmed_fault(
    mut shell: Command,
    stdin: &Input,
    sandbox: &Sandbox,
    cancel: &Cancel,
) -> Result<Option<Failure>, Fault> {
    let name = format!("{:032x}", fastrand::u128(..));
    *shell.argv.last_mut().expect("a shell has a name") = name.clone().into();

    let mut running = sandbox.start(shell, stdin, cancel)?;
    let output = start_of(&mut running).step("read the output")?;
    Ok(complaint(&running.finish()?, &output, &name))
}

/// The first fatal message of the shell that has this name.
fn complaint(finished: &Finished, output: &[u8], name: &str) -> Option<Failure> {
    let lacks_program = finished.stats.status == ExitStatus::Exited(NOT_FOUND);
    let is_complaint = |message: &&[u8]| {
        let line = message.to_ascii_lowercase();
        // A file with a relative path may be one that the solution failed to make.
        let lacks_absolute_path =
            line.contains_str(": /") && line.ends_with(b"no such file or directory");
        let is_fatal = line.ends_with(b"not found")
            || lacks_absolute_path
            || line.contains_str("syntax error")
            || line.ends_with(SETUP_EXITED.as_bytes());
        is_fatal || lacks_program
    };

    // A message may follow a line that the solution did not end.
    let start = format!("{name}:");
    let lines = finished.stderr.lines().chain(output.lines());
    let mut messages = lines.filter_map(|line| Some(&line[line.find(&start)?..]));
    let line = messages.find(is_complaint)?;
    let line = line.replace(name, SHELL_NAME);
    Some(Failure::JudgeError(text::inline_excerpt(&line, 1, 0)))
}

/// The failure of a run that has changed or removed a tool, whose output then cannot be trusted.
pub fn changed_tool(case: Case, sandbox: &Sandbox) -> Result<Option<Failure>, Fault> {
    let Some(command) = &case.test.command else {
        return Ok(None);
    };

    let digest = |file: &mut dyn Read| {
        let mut hasher = blake3::Hasher::new();
        io::copy(file, &mut hasher).step("read a tool of the test")?;
        Ok::<_, Fault>(hasher.finalize())
    };
    for name in &command.tools {
        let given = Contents::of(&case.test.files)?;
        let path = given.files.get(Path::new(name));
        let Some(path) = path.or(command.files.get(name)) else {
            continue;
        };

        let original = digest(&mut content_of(name.as_ref(), path, case)?)?;
        let is_intact = match sandbox.scratch().open(name.as_ref())? {
            Some(mut copy) => digest(&mut copy)? == original,
            None => false,
        };
        if !is_intact {
            return Ok(Some(Failure::WrongResult {
                name: format!("the test's tool {}", text::visible(name)),
                why: "it was changed or removed during the run".into(),
            }));
        }
    }
    Ok(None)
}
