//! A worker's sandboxes. Each serves one program, and lasts while that program has tests to run.

use std::sync::Arc;

use super::{Executable, Job, Judge, Outcome};
use crate::model::{MIB, TestResult, Verdict};
use crate::sandbox::{Fault, Sandbox, Spec};

const TRIES: usize = 3;
const TASKS: u64 = 128;
/// On top of the output limit.
const SOLUTION_SCRATCH: u64 = 64 * MIB;
/// A checker's folder holds a test's three files.
const JURY_SCRATCH: u64 = 8192 * MIB;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Room {
    pub scratch_bytes: u64,
    pub tasks: u64,
}

pub struct Station<'a> {
    judge: &'a Judge<'a>,
    solution: Option<Seat>,
    checker: Option<Seat>,
}

struct Seat {
    executable: Arc<Executable>,
    room: Room,
    sandbox: Sandbox,
}

impl<'a> Station<'a> {
    pub fn new(judge: &'a Judge<'a>) -> Self {
        Self { judge, solution: None, checker: None }
    }

    /// Gives nothing if the run was cancelled.
    pub fn judge(&mut self, job: &Job) -> Option<Outcome> {
        let outcome = retrying(|| self.attempt(job).inspect_err(|_| (self.solution, self.checker) = (None, None)));
        match outcome {
            Ok(outcome) => Some(outcome),
            Err(Fault::Cancelled) => None,
            Err(fault) => Some(TestResult::unmeasured(&job.test.name, Verdict::Je, Some(fault.to_string())).into()),
        }
    }

    fn attempt(&mut self, job: &Job) -> Result<Outcome, Fault> {
        let room = Room { scratch_bytes: job.problem.limits.output + SOLUTION_SCRATCH, tasks: TASKS };
        let changes_solution = self.solution.as_ref().is_none_or(|seat| !seat.serves(job.solution, room));
        if changes_solution {
            self.checker = None;
        }
        let solution = seat(&mut self.solution, self.judge, job.solution, room)?;
        let room = Room { scratch_bytes: JURY_SCRATCH, tasks: TASKS };
        let checker = job.checker.map(|checker| seat(&mut self.checker, self.judge, checker, room)).transpose()?;
        job.run(self.judge, solution, checker)
    }
}

impl Seat {
    fn serves(&self, executable: &Arc<Executable>, room: Room) -> bool {
        Arc::ptr_eq(&self.executable, executable) && self.room == room
    }
}

/// Gives a sandbox for the program, with its scratch folder empty.
fn seat<'a>(
    place: &'a mut Option<Seat>,
    judge: &Judge,
    executable: &Arc<Executable>,
    room: Room,
) -> Result<&'a Sandbox, Fault> {
    let seat = match place.take().filter(|seat| seat.serves(executable, room)) {
        Some(seat) => seat,
        None => Seat { executable: executable.clone(), room, sandbox: judge.sandbox_for(executable, room)? },
    };
    seat.sandbox.clear()?;
    Ok(&place.insert(seat).sandbox)
}

impl Judge<'_> {
    pub(super) fn sandbox_for(&self, executable: &Executable, room: Room) -> Result<Sandbox, Fault> {
        let mut view = self.view.clone();
        executable.files.iter().for_each(|path| view.expose(path, &self.hidden));
        executable.listed.iter().for_each(|folder| view.list(folder));
        let Room { scratch_bytes, tasks } = room;
        Sandbox::new(Spec { isolation: self.isolation, view, temporary: &self.cache.temporary(), scratch_bytes, tasks })
    }
}

pub(super) fn retrying<T>(mut attempt: impl FnMut() -> Result<T, Fault>) -> Result<T, Fault> {
    for _ in 1..TRIES {
        match attempt() {
            Err(Fault::Passing(_)) => {}
            result => return result,
        }
    }
    attempt()
}
