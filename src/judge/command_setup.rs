//! Runs the setup of a test's command by itself, for the results that it writes and its own faults.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::Case;
use super::batch::start_of;
use super::command::{shell, store_given};
use super::command_faults::own_fault;
use crate::launch::{Executable, open};
use crate::model::{Setup, Test};
use crate::sandbox::{Cancel, ExitStatus, Fault, Finished, Input, Sandbox, Step};
use crate::text;

/// Runs a setup without the solution, and gives the test with the expected results that it wrote.
/// Those are kept in `folder`.
pub fn run(
    setup: &Setup,
    solution: &Executable,
    case: Case,
    sandbox: &Sandbox,
    cancel: &Cancel,
    folder: &Path,
) -> Result<Test, Fault> {
    let command = case.test.command.as_ref().expect("a setup has a command");
    store_given(command, solution, case, sandbox)?;
    let shell = shell(&setup.text, solution, case, sandbox);
    let finished = sandbox.start(shell, &Input::empty()?, cancel)?.finish()?;
    if finished.stats.stopped.is_some() {
        return Err(Fault::Permanent("the test's setup broke a limit".into()));
    }
    let check_shell = |written: &[u8]| match own_fault(case, &finished, written) {
        Some(failure) => Err(Fault::Permanent(format!(
            "the test's setup failed: {failure}"
        ))),
        None => Ok(()),
    };
    check_shell(&[])?;

    let keep = |name: &Option<String>, copy: &str| {
        let Some(name) = name else { return Ok(None) };
        let Some(written) = sandbox.scratch().open(name.as_ref())? else {
            return Ok(None);
        };

        let path = folder.join(copy);
        File::create(&path)
            .and_then(|mut file| io::copy(&mut written.take(case.limits().output), &mut file))
            .step("keep what the test's setup wrote")?;
        check_shell(&start_of(open(&path)?).step("read what the test's setup wrote")?)?;
        Ok::<_, Fault>(Some(path))
    };

    let mut test = case.test.clone();
    test.answer = keep(&setup.answer, "answer")?.or(test.answer);
    test.expected.stderr = keep(&setup.stderr, "stderr")?.or(test.expected.stderr);
    refuse_doubtful_results(&finished, case.test, &test)?;
    Ok(test)
}

/// Fails if a setup's results may come from its own failure. Its exit code alone cannot tell, since
/// a setup may record how a tool fails.
fn refuse_doubtful_results(setup: &Finished, stored: &Test, made: &Test) -> Result<(), Fault> {
    let content = |path: &Option<PathBuf>| match path {
        Some(path) => fs::read(path).step("read an expected result"),
        None => Ok(Vec::new()),
    };
    let stored_answer = content(&stored.answer)?;
    let answer = content(&made.answer)?;

    // An empty stored answer confirms nothing, as it may only hold the place.
    let is_confirmed = answer == stored_answer
        && (!answer.is_empty() || made.answer == stored.answer)
        && content(&made.expected.stderr)? == content(&stored.expected.stderr)?;
    if !is_confirmed && !setup.stderr.trim().is_empty() {
        return Err(Fault::Permanent(format!(
            "the test's setup wrote to stderr, so its results are not trusted: {}",
            text::inline_excerpt(&setup.stderr, 1, 0)
        )));
    }

    let status = setup.stats.status;
    if status != ExitStatus::Exited(0) && answer.is_empty() && !stored_answer.is_empty() {
        return Err(Fault::Permanent(format!(
            "the test's setup failed ({status}) and left the answer empty"
        )));
    }
    Ok(())
}
