//! One run of a solution, and the check of what it wrote or said.

use std::io::{self, Read};
use std::path::Path;

use super::case::{store, store_folder};
use super::process::{Check, CheckerProcess};
use super::{Case, Executable, Job, Judge, verdict};
use crate::checker::{compare, protocol};
use crate::model::{Verdict, show_size, show_time};
use crate::sandbox::{Cancel, Command, Fault, Finished, Input, Interaction, Party, Sandbox, Silence, Step, Stop};

/// How much of an output is kept, to explain it.
const OUTPUT_KEPT: usize = 1 << 20;
const PATIENCE: f64 = 1.5;

/// Where a job takes place.
pub struct JobSandboxes<'a> {
    pub judge: &'a Judge<'a>,
    pub cancel: &'a Cancel,
    pub solution: &'a Sandbox,
    pub checker: Option<CheckerProcess<'a>>,
    pub interactor: Option<CheckerProcess<'a>>,
}

pub struct Pass {
    pub finished: Finished,
    pub check: Check,
    /// The start of the output.
    pub output: Vec<u8>,
    pub transcript: Vec<u8>,
    pub both_waited: bool,
}

/// A later pass reads what the one before it asked for.
pub fn input_of<'a>(case: Case, later_input: Option<&'a [u8]>) -> Result<Box<dyn Read + 'a>, Fault> {
    match later_input {
        Some(bytes) => Ok(Box::new(bytes)),
        None => case.input().map(|input| input as _),
    }
}

/// Puts the test's own files in the sandbox, and gives the command that runs the solution there.
pub fn prepare(solution: &Executable, Case { problem, test }: Case, sandbox: &Sandbox) -> Result<Command, Fault> {
    store_folder(sandbox, test.files.as_deref())?;
    let mut command = solution.command(problem.limits, sandbox.working_folder());
    command.argv.extend(test.solution_arguments.iter().map(Into::into));
    Ok(command)
}

/// Gives the solution's stdin, which is empty if it reads a named file.
pub fn feed(case: Case, sandbox: &Sandbox, input: impl Read) -> Result<Input, Fault> {
    match &case.problem.judging.input_file {
        Some(name) => store(sandbox, name, input).and_then(|()| Input::empty()),
        None => Input::copy(input).step(&format!("read {}", case.test.input.display())),
    }
}

/// Compares the output as it streams, or stores it for the checker and gives nothing yet.
pub fn take_in(case: Case, checker: Option<CheckerProcess>, output: impl Read) -> Result<Option<Check>, Fault> {
    match (case.comparison(), checker) {
        (Some(rules), _) => Ok(Some(compare(case.answer()?, output, rules).step("read the answer")?.into())),
        (None, checker) => {
            store(checker.expect("a checker program has a sandbox").sandbox, protocol::OUTPUT, output).and(Ok(None))
        }
    }
}

impl Pass {
    pub fn run(job: &Job, stage: &JobSandboxes, later_input: Option<&[u8]>) -> Result<Self, Fault> {
        let mut command = prepare(job.solution, job.case, stage.solution)?;
        if job.patient {
            command.cpu = job.case.problem.limits.time.mul_f64(PATIENCE);
        }
        match stage.interactor {
            Some(interactor) => Self::converse(job, stage, interactor, command, later_input),
            None => Self::filter(job, stage, command, later_input),
        }
    }

    fn filter(job: &Job, stage: &JobSandboxes, command: Command, later_input: Option<&[u8]>) -> Result<Self, Fault> {
        let (case, sandbox, cancel) = (job.case, stage.solution, stage.cancel);
        let (judging, limits) = (&case.problem.judging, case.problem.limits);
        if case.test.answer.is_none() {
            // No failure of the solution counts on a test that cannot be passed.
            case.answer()?;
        }
        let stdin = feed(case, sandbox, input_of(case, later_input)?)?;
        let mut running = sandbox.start(command, &stdin, cancel)?;
        let (mut check, mut output) = (None, Vec::new());
        if judging.output_file.is_none() {
            (check, output) = take_in_and_keep(case, stage.checker, &mut running)?;
        }
        let finished = running.finish()?;
        let mut failure = verdict::of_run(&finished, job.solution, limits);
        if let Some(name) = judging.output_file.as_ref().filter(|_| failure.is_none()) {
            match sandbox.scratch().open(Path::new(name))? {
                None => failure = Some((Verdict::Wa, format!("did not write the file {name}"))),
                Some(file) if file.metadata().is_ok_and(|found| found.len() > limits.output) => {
                    failure = Some((Verdict::Ole, format!("wrote more than {}", show_size(limits.output))));
                }
                Some(file) => (check, output) = take_in_and_keep(case, stage.checker, file)?,
            }
        }
        let check = match failure.map(Check::from).or(check) {
            Some(check) => check,
            None => stage.checker.expect("the output was stored for it").check(input_of(case, later_input)?, cancel)?,
        };
        Ok(Self { finished, check, output, transcript: Vec::new(), both_waited: false })
    }

    fn converse(
        job: &Job,
        stage: &JobSandboxes,
        interactor: CheckerProcess,
        mut command: Command,
        later_input: Option<&[u8]>,
    ) -> Result<Self, Fault> {
        let (case, cancel) = (job.case, stage.cancel);
        let limits = case.problem.limits;
        let mut their_command = interactor.prepare(input_of(case, later_input)?)?;
        // Waiting for the other costs neither of them, so only time when both sleep is limited closely.
        command.wall += their_command.wall;
        their_command.wall = command.wall + limits.wall();
        (command.output, their_command.output) = (u64::MAX, u64::MAX);
        let parties =
            [Party { sandbox: stage.solution, command }, Party { sandbox: interactor.sandbox, command: their_command }];
        let is_accepting = |code| protocol::accepts(case.problem.judging.protocol, code);
        let interaction = Interaction::run(parties, limits.wall(), is_accepting, cancel)?;

        let was_cut_short = interaction.interactor.stats.stopped == Some(Stop::Asked);
        let ruling = (!was_cut_short).then(|| interactor.ruling(interaction.interactor, &[])).transpose()?;
        let failure = verdict::of_run(&interaction.solution, job.solution, limits);
        let check = match (ruling, failure) {
            (Some(ruling), _) if ruling.verdict != Verdict::Ac && !interaction.saw_the_end => ruling,
            _ if interaction.silence == Some(Silence::OfTheInteractor) => {
                (Verdict::Je, format!("the interactor left its input unread for {}", show_time(limits.wall()))).into()
            }
            (_, Some(failure)) => failure.into(),
            (Some(ruling), None) => match stage.checker.filter(|_| ruling.verdict == Verdict::Ac) {
                Some(checker) => {
                    let written = interactor.sandbox.scratch().open(Path::new(protocol::OUTPUT))?;
                    store(
                        checker.sandbox,
                        protocol::OUTPUT,
                        written.map_or(Box::new(io::empty()) as Box<dyn Read>, |file| Box::new(file)),
                    )?;
                    let check = checker.check(case.input()?, cancel)?;
                    Check { checker_score: check.checker_score.or(ruling.checker_score), ..check }
                }
                None => ruling,
            },
            (None, None) => return Err(Fault::Transient("the interactor was stopped before it had decided".into())),
        };
        let both_waited = interaction.silence == Some(Silence::OfTheSolution);
        Ok(Self {
            finished: interaction.solution,
            check,
            output: Vec::new(),
            transcript: interaction.transcript,
            both_waited,
        })
    }
}

fn take_in_and_keep(
    case: Case,
    checker: Option<CheckerProcess>,
    source: impl Read,
) -> Result<(Option<Check>, Vec<u8>), Fault> {
    let mut output = Keeping { source, start: Vec::new() };
    let check = take_in(case, checker, &mut output)?;
    let room = OUTPUT_KEPT - output.start.len();
    io::copy(&mut output.by_ref().take(room as u64), &mut io::sink()).step("read the output")?;
    Ok((check, output.start))
}

/// Keeps the start of what passes through.
struct Keeping<R> {
    source: R,
    start: Vec<u8>,
}

impl<R: Read> Read for Keeping<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.source.read(buffer)?;
        self.start.extend(&buffer[..count.min(OUTPUT_KEPT - self.start.len())]);
        Ok(count)
    }
}
