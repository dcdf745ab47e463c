//! A trusted solution's whole output and its other results, to serve as the expected ones.

use std::collections::BTreeMap;
use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::further_results::WholeStderr;
use super::working_folder::{self, open_output_file, place_of};
use super::{Case, DriverDoubt, Rerun, TimeBudget, batch, command_faults, crash, offered_files};
use crate::launch::{Executable, Failure, diagnosis, open};
use crate::sandbox::{Cancel, ExitStatus, Fault, Sandbox, Step};
use crate::text;

/// The results of a trusted solution's run, besides its output.
pub struct Observed {
    pub exit_code: i32,
    /// Its stderr, unless that broke the output limit.
    pub stderr: Result<Vec<u8>, Failure>,
    /// The files that the test expects. If its folder for those is empty, all new files.
    pub files: BTreeMap<String, Vec<u8>>,
}

/// How a trusted solution failed to give an answer.
pub struct AnswerFailure {
    pub failure: Failure,
    pub rerun: Rerun,
    /// The last line of its stderr.
    pub last_line: String,
}

impl From<Failure> for AnswerFailure {
    fn from(failure: Failure) -> Self {
        Self {
            failure,
            rerun: Rerun::Never,
            last_line: String::new(),
        }
    }
}

impl fmt::Display for AnswerFailure {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.failure.quoting(&self.last_line))
    }
}

/// Runs the program, and replaces the file `output` with what it wrote.
pub fn write(
    program: &Executable,
    case: Case,
    sandbox: &Sandbox,
    cancel: &Cancel,
    output: &Path,
) -> Result<Result<Observed, AnswerFailure>, Fault> {
    let store = |source: &mut dyn Read| {
        File::create(output)
            .and_then(|mut file| io::copy(source, &mut file))
            .step("write an answer to the cache")
    };

    let limits = case.limits();
    let command = working_folder::prepare(program, case, sandbox)?;
    let stdin = batch::provide_input(program, case, sandbox, case.input()?)?;
    let expected = &case.test.expected;
    let mut given = None;
    if expected.folder.is_some() && expected.files.is_empty() {
        given = Some(sandbox.scratch().files()?);
    }

    let stderr = WholeStderr::default();
    let mut running = sandbox.start(command, &stdin, cancel)?;
    running.copy_stderr_to(Some(stderr.writer(case, None)));
    store(&mut running)?;
    let finished = running.finish()?;

    let printed = batch::start_of(open(output)?).step("read an answer from the cache")?;
    let failure = command_faults::own_fault(case, &finished, &printed)
        .or_else(|| case.run_failure(&finished, program))
        .or_else(|| diagnosis::out_of_memory(&finished, program, limits));
    if let Some(mut failure) = failure {
        if let Some(lack) = crash::lacking_library(failure.verdict(), &finished, program) {
            failure = lack;
        }
        if crash::driver_doubt(&failure, &finished, program) == Some(DriverDoubt::TracedToDriver) {
            failure = Failure::JudgeError("the driver crashed".into());
        }

        let rerun = Rerun::after(&failure, &finished, case, TimeBudget::Normal);
        let last_line = text::last_line(&finished.stderr);
        return Ok(Err(AnswerFailure {
            failure,
            rerun,
            last_line,
        }));
    }

    let chosen_file = offered_files::written_output(program, case, sandbox, &stdin, &printed)?;
    let output_file = case.spec.task.output_file().or(chosen_file);
    if let Some(name) = output_file {
        match open_output_file(program, case, sandbox, name)? {
            Ok(mut file) => store(&mut file)?,
            Err(failure) => return Ok(Err(failure.into())),
        };
    }

    let names = match given {
        Some(given) => new_files(program, case, sandbox, &given, output_file)?,
        None => expected.files.keys().cloned().collect(),
    };
    let mut files = BTreeMap::new();
    for name in names {
        let mut content = Vec::new();
        match open_output_file(program, case, sandbox, &name)? {
            Ok(mut file) => file.read_to_end(&mut content).step("read a written file")?,
            Err(failure) => return Ok(Err(failure.into())),
        };
        files.insert(name, content);
    }

    Ok(match finished.stats.status {
        ExitStatus::Exited(exit_code) => Ok(Observed {
            exit_code,
            stderr: stderr.take(case),
            files,
        }),
        status @ ExitStatus::Signalled(_) => Err(Failure::Crash(status).into()),
    })
}

/// The names of the files that a program has made, apart from its output and its runtime's caches.
fn new_files(
    program: &Executable,
    case: Case,
    sandbox: &Sandbox,
    given: &[PathBuf],
    output_file: Option<&str>,
) -> Result<Vec<String>, Fault> {
    let start = place_of("", program, case);
    let is_cache = |part: &str| part.starts_with('.') || part == "__pycache__";

    let mut names = Vec::new();
    for path in sandbox.scratch().files()? {
        if let Some(name) = path.strip_prefix(&start).ok().and_then(Path::to_str)
            && !given.contains(&path)
            && !name.split('/').any(is_cache)
            && output_file != Some(name)
        {
            names.push(name.into());
        }
    }
    Ok(names)
}
