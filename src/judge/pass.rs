//! What all task types have in common in one run of a solution.

use std::io::{Read, Write};
use std::path::PathBuf;

use super::check::Check;
use super::checker_process::CheckerProcess;
use super::job::EXTENDED_TIME_FACTOR;
use super::{AcceptedOutputs, Job, Recording, TimeBudget, working_folder};
use crate::model::Stream;
use crate::sandbox::{Cancel, Command, Fault, Finished, Sandbox};

/// A run of a solution that is yet to be made. A job has one, unless its checker asks for more.
#[derive(Clone, Copy)]
pub struct Pass<'a> {
    pub job: &'a Job<'a>,
    pub sandboxes: JobSandboxes<'a>,
    /// The input that the previous pass asked for. The first pass uses the test's input.
    pub later_input: Option<&'a [u8]>,
}

/// The sandboxes in which a job takes place.
#[derive(Clone, Copy)]
pub struct JobSandboxes<'a> {
    pub solution: &'a Sandbox,
    /// Those of the solution's further processes, in a communication task.
    pub further: &'a [&'a Sandbox],
    pub checker: Option<CheckerProcess<'a>>,
    pub interactor: Option<CheckerProcess<'a>>,
    pub cancel: &'a Cancel,
    pub recording: Option<&'a Recording>,
    pub accepted: Option<&'a AcceptedOutputs>,
}

/// What happened in a pass, and what was decided of it.
pub struct PassResult {
    pub finished: Finished,
    pub check: Check,
    /// The start of the output.
    pub output: Vec<u8>,
    /// The end of an interaction.
    pub transcript: Vec<u8>,
    /// The solution and the interactor waited for each other.
    pub both_waited: bool,
    pub mix_up: Option<MixUp>,
    /// The solution failed without reading any of its standard input.
    pub has_ignored_input: bool,
}

/// A way of reading or writing that the problem does not use. `Display` gives the hint.
#[derive(Debug, thiserror::Error)]
pub enum MixUp {
    #[error("the input is in the file {0} and not on stdin, but the program never names that file")]
    ReadsStdin(String),
    #[error("the program printed to stdout, but the output must go to the file {0}")]
    WritesStdout(String),
    #[error("the input comes on stdin, which the program did not read; there is no file {0}")]
    ReadsFile(String),
    #[error("the program wrote the file {}, but the output must go to stdout", .0.display())]
    WritesFile(PathBuf),
}

impl<'a> Pass<'a> {
    pub fn input(&self) -> Result<Box<dyn Read + 'a>, Fault> {
        match self.later_input {
            Some(bytes) => Ok(Box::new(bytes)),
            None => Ok(self.job.case.input()?),
        }
    }

    /// The writer for a copy of one of the solution's streams, if they are recorded.
    pub fn recorder(&self, stream: Stream) -> Result<Option<Box<dyn Write>>, Fault> {
        self.sandboxes
            .recording
            .map(|recording| recording.writer(stream))
            .transpose()
    }

    /// [`working_folder::prepare`], within the job's time budget.
    pub fn prepare_solution(&self, sandbox: &Sandbox) -> Result<Command, Fault> {
        let Job {
            case,
            programs,
            budget,
        } = *self.job;
        let mut command = working_folder::prepare(&programs.solution, case, sandbox)?;
        if budget == TimeBudget::Extended {
            command.cpu = case.limits().time.mul_f64(EXTENDED_TIME_FACTOR);
        }
        Ok(command)
    }
}
