//! A pass of a batch task: the solution turns an input into an output, which is checked.

use std::io::{self, Read};

use super::check::Check;
use super::checker_process::CheckerProcess;
use super::comparing::compare_by;
use super::further_results::{self, WholeStderr};
use super::pass::{JobSandboxes, Pass, PassResult};
use super::working_folder::{open_output_file, place_of};
use super::{Case, marked_outputs, named_files, offered_files};
use crate::checker::{OutputSummary, protocol};
use crate::launch::{Executable, Failure, store};
use crate::model::{MarkedOutputs, Method, Stream};
use crate::sandbox::{Cancel, Fault, Input, Sandbox, Step};

/// How much of an output is kept, to explain it.
pub const OUTPUT_KEPT: usize = 1 << 20;

pub fn run(pass: &Pass) -> Result<PassResult, Fault> {
    let case = pass.job.case;
    let solution = &pass.job.programs.solution;
    let JobSandboxes {
        solution: sandbox,
        checker,
        cancel,
        recording,
        ..
    } = pass.sandboxes;
    let output_file = case.spec.task.output_file();

    let command = pass.prepare_solution(sandbox)?;
    if case.test.answer.is_none() && !case.test.is_unchecked && !case.ignores_output() {
        // A missing answer is a judge error, whatever the solution would do.
        case.answer()?;
    }

    let stdin = provide_input(solution, case, sandbox, pass.input()?)?;
    let mut running = sandbox.start(command, &stdin, cancel)?;
    let stdout_stream = if output_file.is_none() {
        Stream::Output
    } else {
        Stream::Stdout
    };
    running.copy_stdout_to(pass.recorder(stdout_stream)?);
    let stderr = WholeStderr::default();
    let mut stderr_copy = pass.recorder(Stream::Stderr)?;
    if case.test.expected.stderr.is_some() {
        stderr_copy = Some(stderr.writer(case, stderr_copy));
    }
    running.copy_stderr_to(stderr_copy);

    let mut check = None;
    let mut output = Vec::new();
    let has_printed = if output_file.is_none() {
        (check, output) = consume_and_keep(case, checker, &mut running)?;
        !output.is_empty()
    } else {
        running.read(&mut [0]).step("read the output")? > 0
    };
    let finished = running.finish()?;

    let chosen_file = offered_files::written_output(solution, case, sandbox, &stdin, &output)?;
    if let (Some(recording), Some(_)) = (recording, chosen_file) {
        recording.rename(Stream::Output, Stream::Stdout)?;
    }
    let output_file = output_file.or(chosen_file);

    let mut failure = case.run_failure(&finished, solution);
    if (failure.is_none() || chosen_file.is_some())
        && let Some(name) = output_file
    {
        match open_output_file(solution, case, sandbox, name)? {
            Ok(file) => (check, output) = consume_and_keep(case, checker, file)?,
            Err(unusable) => failure = failure.or(Some(unusable)),
        }
    }

    if let Some(recording) = recording
        && let Some(name) = output_file
        && let Some(file) = sandbox.scratch().open(&place_of(name, solution, case))?
    {
        recording.copy(Stream::Output, file)?;
    }

    let mut check = match (failure, check) {
        (Some(failure), _) => failure.into(),
        (None, Some(check)) => marked_outputs::reconsider(case, &output, check)?,
        (None, None) => marked_outputs::reconsider(case, &output, ask_checker(pass, &output)?)?,
    };
    output.truncate(OUTPUT_KEPT);

    let mut mix_up = None;
    if check.failure.is_some() {
        mix_up = named_files::find(pass, &stdin, has_printed);
    } else if let Some(wrong) = further_results::first_wrong(solution, case, sandbox, &stderr)? {
        check = wrong;
    }

    Ok(PassResult {
        has_ignored_input: check.failure.is_some() && stdin.is_unread(),
        finished,
        check,
        output,
        transcript: Vec::new(),
        both_waited: false,
        mix_up,
    })
}

/// The checker program's decision on the output that has been stored for it, and that starts so.
fn ask_checker(pass: &Pass, start: &[u8]) -> Result<Check, Fault> {
    let case = pass.job.case;
    let checker = pass
        .sandboxes
        .checker
        .expect("the output was stored for it");
    let check = || checker.check(pass.input()?, pass.sandboxes.cancel);

    let sees_only_this =
        start.len() < OUTPUT_KEPT && pass.later_input.is_none() && !case.spec.shows_submission;
    match pass.sandboxes.accepted {
        Some(accepted) if sees_only_this => accepted.check(case.test, start, check),
        _ => check(),
    }
}

/// What is kept of a pass whose output was searched for the answer.
pub fn summary(pass: &Pass, result: &PassResult) -> Result<Option<OutputSummary>, Fault> {
    let case = pass.job.case;
    let Some(rules) = case
        .comparison()
        .filter(|rules| rules.method == Method::Contains)
    else {
        return Ok(None);
    };
    let was_searched = matches!(result.check.failure, None | Some(Failure::WrongAnswer(_)))
        && !case.test.is_unchecked
        && !case.ignores_output();
    if !was_searched {
        return Ok(None);
    }

    let mut input = start_of(pass.input()?).step("read a test")?;
    for argument in &case.test.solution_arguments {
        input.extend(format!("\n{argument}").bytes());
    }
    if let Some(command) = &case.test.command {
        input.extend(format!("\n{}", command.text).bytes());
    }
    // Each of the test's own files counts as one word, a hash of its path, which no output repeats.
    for path in &case.test.files {
        let hash = blake3::hash(path.as_os_str().as_encoded_bytes());
        input.extend(format!("\n{hash}").bytes());
    }

    Ok(Some(OutputSummary::new(
        &input,
        &start_of(case.answer()?).step("read a test")?,
        &result.output,
        result.check.failure.is_none(),
        rules,
    )))
}

/// As much of a stream as is kept of an output.
pub fn start_of(stream: impl Read) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    stream.take(OUTPUT_KEPT as u64).read_to_end(&mut start)?;
    Ok(start)
}

/// Gives the solution's stdin. That is empty if it must read a named file.
pub fn provide_input(
    solution: &Executable,
    case: Case,
    sandbox: &Sandbox,
    input: impl Read,
) -> Result<Input, Fault> {
    match case.spec.task.input_file() {
        Some(name) => {
            store(sandbox, place_of(name, solution, case), input)?;
            Input::empty()
        }
        None if case.names_input(solution) => Input::empty(),
        None => {
            let input = offered_files::store_inputs(solution, case, sandbox, input)?;
            Input::copy(input).step(&format!("read {}", case.test.input.display()))
        }
    }
}

/// Checks a complete output, which no program is still writing.
pub fn check_output(
    case: Case,
    checker: Option<CheckerProcess>,
    output: impl Read,
    cancel: &Cancel,
) -> Result<Check, Fault> {
    match consume_output(case, checker, output)? {
        Some(check) => Ok(check),
        None => checker
            .expect("the output was stored for it")
            .check(case.input()?, cancel),
    }
}

/// Compares an output as it streams. If a checker program decides, stores the output for that
/// program and returns `None`.
fn consume_output(
    case: Case,
    checker: Option<CheckerProcess>,
    mut output: impl Read,
) -> Result<Option<Check>, Fault> {
    if let Some(rules) = case.comparison() {
        return compare_by(rules, case.answer()?, &mut output)
            .map(Some)
            .step("read the answer");
    }

    let checker = checker.expect("a checker program has a sandbox");
    store(checker.sandbox, protocol::OUTPUT, output)?;
    Ok(None)
}

/// [`consume_output`], which also gives the start of the output. It gives all of it if the test has
/// marked outputs to compare it with.
fn consume_and_keep(
    case: Case,
    checker: Option<CheckerProcess>,
    source: impl Read,
) -> Result<(Option<Check>, Vec<u8>), Fault> {
    let capacity = if case.test.marked_outputs == MarkedOutputs::default() {
        OUTPUT_KEPT
    } else {
        usize::MAX
    };
    let mut output = KeepStart {
        source,
        start: Vec::new(),
        capacity,
    };

    let check = if case.test.is_unchecked {
        Some(Check::default())
    } else if case.ignores_output() {
        Some(Check {
            remark: Some("stdout is not compared, as the test has no answer".into()),
            ..Check::default()
        })
    } else {
        consume_output(case, checker, &mut output)?
    };

    let room = capacity - output.start.len();
    io::copy(&mut output.by_ref().take(room as u64), &mut io::sink()).step("read the output")?;
    Ok((check, output.start))
}

/// A reader that keeps the start of what passes through it.
struct KeepStart<R> {
    source: R,
    start: Vec<u8>,
    capacity: usize,
}

impl<R: Read> Read for KeepStart<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.source.read(buffer)?;
        let room = self.capacity - self.start.len();
        self.start.extend(&buffer[..count.min(room)]);
        Ok(count)
    }
}
