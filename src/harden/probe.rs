//! Turns a new input into a test: it is validated, answered, and tried on the trusted solutions.

use std::fs;
use std::time::Duration;

use tempfile::TempDir;

use super::scope::Scope;
use super::workbench::{Workbench, Worker};
use crate::judge::{Rerun, TimeBudget};
use crate::model::{ExpectedExit, ExpectedResults, MarkedOutputs, Test, Verdict};
use crate::sandbox::{Fault, Step};

/// What is put after an input to see whether the reference reads on.
const EXTRA_TEXT: &[u8] = b"\n7 3 9 5 8 2 6 4\n97 13 59 31\n-41 -83\n";

/// Accepted outputs are remembered by the input's path, so no folder's name may come up twice.
const FOLDER_NAME_LENGTH: usize = 16;

/// A new input with its answer.
pub(super) struct Probe {
    pub input: Vec<u8>,
    pub answer: Vec<u8>,
    pub test: Test,
    /// The CPU time of each trusted solution. It is zero for those that have not run.
    pub times: Vec<Duration>,
    folder: TempDir,
}

/// Why an input cannot be a test.
#[derive(Debug, thiserror::Error)]
pub(super) enum Rejection {
    #[error("it is refused by {0}")]
    Refused(String),
    #[error("{}", .0.why())]
    TrustedFails(TrustedFailure),
    #[error("it is too slow for a quick round")]
    Slow,
    #[error("{0}")]
    Doubtful(&'static str),
    #[error("{0}")]
    Fault(#[from] Fault),
}

#[derive(Debug)]
pub(super) struct TrustedFailure {
    pub solution: String,
    pub verdict: Verdict,
    pub message: String,
    rerun: Rerun,
}

impl TrustedFailure {
    fn why(&self) -> String {
        format!("{} gets {}: {}", self.solution, self.verdict, self.message)
    }
}

impl Rejection {
    pub fn rerun(&self) -> Rerun {
        match self {
            Self::TrustedFails(failure) => failure.rerun,
            Self::Refused(_) | Self::Slow | Self::Doubtful(_) | Self::Fault(_) => Rerun::Never,
        }
    }
}

/// A result with the rule for trying it again alone.
pub(super) fn with_rerun<T>(result: Result<T, Rejection>) -> (Result<T, Rejection>, Rerun) {
    let rerun = result.as_ref().err().map_or(Rerun::Never, Rejection::rerun);
    (result, rerun)
}

/// The input as a test that the reference and the originals of all mutants pass. `quick_limits` has
/// the most time for each trusted solution, or is empty.
pub(super) fn make(
    bench: &Workbench,
    worker: &mut Worker,
    scope: &Scope,
    input: &[u8],
    quick_limits: &[Duration],
) -> Result<Probe, Rejection> {
    let mut probe = answer(bench, worker, scope, input, quick_limits.first().copied())?;
    if scope.ignores_extra_text && reads_past_end(bench, worker, &probe)? {
        return Err(Rejection::Doubtful("the reference reads past its end"));
    }

    for (index, trusted) in bench.trusted.iter().enumerate().skip(1) {
        if trusted.is_mutated {
            let limit = quick_limits.get(index).copied();
            probe.times[index] = within(bench, &mut probe.test.clone(), limit, |test| {
                run_trusted(bench, worker, index, test)
            })?;
        }
    }
    Ok(probe)
}

/// Does a run under a lower time limit, if one is given. A timeout is then nobody's fault.
fn within<T>(
    bench: &Workbench,
    test: &mut Test,
    limit: Option<Duration>,
    mut run: impl FnMut(&mut Test) -> Result<T, Rejection>,
) -> Result<T, Rejection> {
    let Some(limit) = limit else {
        return run(test);
    };

    let real_limit = test.time_limit;
    *test = bench.with_limit(test, limit);
    match run(test) {
        Err(Rejection::TrustedFails(failure)) if failure.verdict == Verdict::Tle => {
            Err(Rejection::Slow)
        }
        // The lower limit also shortens the time for which an interactor may be silent.
        Err(Rejection::TrustedFails(failure)) if failure.verdict == Verdict::Je => {
            test.time_limit = real_limit;
            run(test)
        }
        result => result,
    }
}

/// Checks that the remaining trusted solutions pass too. They may be slow, so this is not done for
/// every input.
pub(super) fn cross_check(
    bench: &Workbench,
    worker: &mut Worker,
    probe: &Probe,
) -> Result<(), Rejection> {
    for (index, trusted) in bench.trusted.iter().enumerate().skip(1) {
        if !trusted.is_mutated {
            run_trusted(bench, worker, index, &probe.test)?;
        }
    }
    Ok(())
}

/// The input as a test that the validators accept and the reference passes.
pub(super) fn answer(
    bench: &Workbench,
    worker: &mut Worker,
    scope: &Scope,
    input: &[u8],
    quick_limit: Option<Duration>,
) -> Result<Probe, Rejection> {
    let folder = tempfile::Builder::new()
        .rand_bytes(FOLDER_NAME_LENGTH)
        .tempdir_in(bench.folder)
        .step("make a folder for an input")?;
    let mut test = Test {
        input: folder.path().join("input"),
        answer: Some(folder.path().join("answer")),
        original_input_name: Some(scope.model.input_name()),
        marked_outputs: MarkedOutputs::default(),
        expected: ExpectedResults::default(),
        is_sample: false,
        recipe: None,
        same_as: None,
        ..scope.model.clone()
    };
    fs::write(&test.input, input).step("write an input to the cache")?;
    validate(bench, worker, &test)?;

    // An illegal input often sends the reference into an endless loop, which proves nothing.
    let mut first_run = match scope.usual_time {
        Some(time) if !bench.checks_legality() => bench.with_short_limit(&test, time * 2),
        _ => test.clone(),
    };
    let written = within(bench, &mut first_run, quick_limit, |test| {
        write_answer(bench, worker, test)
    });
    let answer = match written {
        Err(Rejection::TrustedFails(_))
            if scope.usual_time.is_some() && !bench.checks_legality() =>
        {
            return Err(Rejection::Doubtful("the reference fails on it"));
        }
        written => written?,
    };
    test.exit_code = first_run.exit_code;

    // The second run shows that the answer repeats, and that the checker takes it.
    let mut times = vec![Duration::ZERO; bench.trusted.len()];
    times[0] = run_trusted(bench, worker, 0, &test)?;
    Ok(Probe {
        input: input.into(),
        answer,
        test,
        times,
        folder,
    })
}

pub(super) fn validate(
    bench: &Workbench,
    worker: &mut Worker,
    test: &Test,
) -> Result<(), Rejection> {
    for (validator, runner) in bench.validators.iter().zip(&mut worker.validators) {
        if let Some(why) = validator.refusal(runner, bench.case(test))? {
            return Err(Rejection::Refused(why));
        }
    }
    Ok(())
}

/// Whether text after the input changes the reference's answer.
pub(super) fn reads_past_end(
    bench: &Workbench,
    worker: &mut Worker,
    probe: &Probe,
) -> Result<bool, Rejection> {
    let mut test = bench.with_short_limit(&probe.test, probe.times[0] * 2);
    test.input = probe.folder.path().join("longer");
    fs::write(&test.input, [&probe.input, EXTRA_TEXT].concat())
        .step("write an input to the cache")?;
    Ok(run_trusted(bench, worker, 0, &test).is_err())
}

/// Writes the test's answer and gives it, and sets its exit code. An interactive task has an empty
/// answer.
fn write_answer(
    bench: &Workbench,
    worker: &mut Worker,
    test: &mut Test,
) -> Result<Vec<u8>, Rejection> {
    let path = &test.answer.clone().expect("a probe has a place for it");
    if !bench.problem.spec.task.output_is_answer() {
        fs::write(path, "").step("write an answer to the cache")?;
        return Ok(Vec::new());
    }

    // Where tests differ in their exit codes, the reference says which one goes with this input.
    let tests = &bench.problem.tests;
    let has_several_codes = matches!(test.exit_code, ExpectedExit::OneOf(_))
        || tests.iter().any(|other| other.exit_code != test.exit_code);
    if has_several_codes {
        test.exit_code = ExpectedExit::Any;
    }

    let reference = &bench.trusted[0];
    let failure = |verdict, message, rerun| {
        Rejection::TrustedFails(TrustedFailure {
            solution: reference.name.clone(),
            verdict,
            message,
            rerun,
        })
    };
    let observed = worker.trusted[0]
        .observe(&reference.programs.solution, bench.case(test), path)?
        .map_err(|failed| failure(failed.failure.verdict(), failed.to_string(), failed.rerun))?;

    if has_several_codes {
        let code = observed.exit_code;
        if !tests.iter().any(|other| other.exit_code.allows(code)) {
            let message = format!("exit code {code}, which no test expects");
            return Err(failure(Verdict::Rte, message, Rerun::Never));
        }
        test.exit_code = ExpectedExit::Code(code);
    }
    Ok(fs::read(path).step("read an answer from the cache")?)
}

/// The CPU time of a trusted solution, if it passes.
fn run_trusted(
    bench: &Workbench,
    worker: &mut Worker,
    index: usize,
    test: &Test,
) -> Result<Duration, Rejection> {
    let trusted = &bench.trusted[index];
    let runner = &mut worker.trusted[index];
    let outcome = bench
        .judge(runner, &trusted.programs, test, TimeBudget::Normal)
        .ok_or(Fault::Cancelled)?;

    match outcome.verdict() {
        Verdict::Ac => Ok(outcome.cpu),
        verdict => Err(Rejection::TrustedFails(TrustedFailure {
            solution: trusted.name.clone(),
            verdict,
            message: outcome.message().unwrap_or_default(),
            rerun: outcome.rerun,
        })),
    }
}
