//! A worker's sandboxes. Each serves one program, and lasts while that program has work.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use walkdir::WalkDir;

use super::case::store_folder;
use super::pass::{Stage, take_in};
use super::referee::{Check, Referee};
use super::{Answer, Case, Executable, Job, Judge, Jury, Outcome, answer, verdict};
use crate::cache::{files_of_build, is_intact};
use crate::checker::protocol;
use crate::model::{Limits, MIB, Verdict};
use crate::sandbox::{Cancel, Ending, Fault, Input, Sandbox, Spec, Step};
use crate::text;

const TRIES: usize = 3;
const TASKS: u64 = 128;
/// On top of the output limit and the test's own files.
const SOLUTION_SCRATCH: u64 = 64 * MIB;
/// A referee's folder holds a test's three files.
const JURY_ROOM: Room = Room { scratch_bytes: 8192 * MIB, tasks: TASKS };

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Room {
    pub scratch_bytes: u64,
    pub tasks: u64,
}

pub struct Station<'a> {
    judge: &'a Judge<'a>,
    cancel: &'a Cancel,
    solution: Option<Seat>,
    checker: Option<Seat>,
    interactor: Option<Seat>,
    /// Its sandboxes have run a test that is no sample.
    has_run_hidden_test: bool,
}

struct Seat {
    executable: Arc<Executable>,
    room: Room,
    sandbox: Sandbox,
}

/// What a validator, grader or generator did.
pub struct Reply {
    /// Nothing if it was killed.
    pub exit_code: Option<i32>,
    /// It broke a limit, or the host could not run it.
    pub was_cut_short: bool,
    pub stdout: Vec<u8>,
    /// Unless it exited with 0 within its limits: how it ended, and the start of its stderr.
    pub failure: Option<String>,
}

impl<'a> Station<'a> {
    pub fn new(judge: &'a Judge<'a>) -> Self {
        Self::with_cancel(judge, judge.cancel)
    }

    /// One that can be stopped apart from the judge's other work.
    pub fn with_cancel(judge: &'a Judge<'a>, cancel: &'a Cancel) -> Self {
        Self { judge, cancel, solution: None, checker: None, interactor: None, has_run_hidden_test: false }
    }

    /// Gives nothing if the run was cancelled.
    pub fn judge(&mut self, job: &Job) -> Option<Outcome> {
        match self.with_retries(|station| station.attempt(job)) {
            Ok(outcome) => Some(outcome),
            Err(Fault::Cancelled) => None,
            Err(fault) => Some(Outcome::judge_error(job.case.test, fault)),
        }
    }

    /// Checks an output that no solution wrote.
    pub fn check(
        &mut self,
        case: Case,
        jury: &Jury,
        output: &dyn Fn() -> Result<Box<dyn Read>, Fault>,
    ) -> Result<Check, Fault> {
        self.with_retries(|station| {
            let checker = referee("checker", &mut station.checker, station.judge, jury.checker.as_ref(), case, None)?;
            match take_in(case, checker, output()?)? {
                Some(check) => Ok(check),
                None => checker.expect("the output was stored for it").check(case.input()?, station.cancel),
            }
        })
    }

    /// Runs one of the jury's programs from stdin to stdout, with a test's `files` in its working folder.
    pub fn ask(
        &mut self,
        program: &Arc<Executable>,
        arguments: &[String],
        limits: Limits,
        files: Option<&Path>,
        input: &dyn Fn() -> Result<Box<dyn Read>, Fault>,
    ) -> Result<Reply, Fault> {
        self.with_retries(|station| {
            let sandbox = seat(&mut station.checker, station.judge, program, JURY_ROOM, None)?;
            store_folder(sandbox, files)?;
            let mut command = program.command(limits, sandbox.working_folder());
            command.words.extend(arguments.iter().map(Into::into));
            let stdin = Input::copy(input()?).step("read an input")?;
            let mut running = sandbox.start(command, &stdin, station.cancel)?;
            let mut stdout = Vec::new();
            running.read_to_end(&mut stdout).step("read a program's output")?;
            let finished = running.finish()?;
            let said = text::excerpt(if finished.stderr.is_empty() { &stdout } else { &finished.stderr }, 1, 1, 200)
                .replace('\n', " ");
            let failure = verdict::of_run(&finished, program, limits);
            let was_cut_short = failure.as_ref().is_some_and(|(verdict, _)| *verdict != Verdict::Rte);
            let failure = failure.map(|(_, why)| if said.is_empty() { why } else { format!("{why}: {said}") });
            let exit_code = match (finished.facts.stopped, finished.facts.ending) {
                (None, Ending::Exited(code)) => Some(code),
                _ => None,
            };
            Ok(Reply { exit_code, was_cut_short, stdout, failure })
        })
    }

    /// Runs a trusted solution on a test, and checks only that it ends well. Its output replaces the file `output`.
    pub fn answer(&mut self, program: &Arc<Executable>, case: Case, output: &Path) -> Result<Answer, Fault> {
        self.with_retries(|station| {
            let sandbox = seat(&mut station.solution, station.judge, program, room_for(case), None)?;
            answer::of(program, case, sandbox, station.cancel, output)
        })
    }

    fn with_retries<T>(&mut self, mut attempt: impl FnMut(&mut Self) -> Result<T, Fault>) -> Result<T, Fault> {
        retrying(|| attempt(self).inspect_err(|_| *self = Self::with_cancel(self.judge, self.cancel)))
    }

    fn attempt(&mut self, job: &Job) -> Result<Outcome, Fault> {
        // Whatever one contestant's output did to a referee must not reach the next. Nor may a hidden test
        // leave a message for a sample, as it could in the numbers of the next file and process.
        let is_other_solution = self.solution.as_ref().is_some_and(|seat| !Arc::ptr_eq(&seat.executable, job.solution));
        if is_other_solution || (self.has_run_hidden_test && job.case.test.is_sample) {
            *self = Self::with_cancel(self.judge, self.cancel);
        }
        self.has_run_hidden_test |= !job.case.test.is_sample;
        let (judge, case) = (self.judge, job.case);
        let shown = if case.problem.judging.shows_submission { job.solution.folder.as_deref() } else { None };
        let outcome = job.run(&Stage {
            judge,
            cancel: self.cancel,
            solution: seat(&mut self.solution, judge, job.solution, room_for(case), None)?,
            checker: referee("checker", &mut self.checker, judge, job.jury.checker.as_ref(), case, shown)?,
            interactor: referee("interactor", &mut self.interactor, judge, job.jury.interactor.as_ref(), case, shown)?,
        })?;
        let programs = [job.solution].into_iter().chain(&job.jury.checker).chain(&job.jury.interactor);
        let mut builds = programs.filter_map(|program| program.folder.as_deref());
        if outcome.result.verdict.is_failure() && !builds.all(is_intact) {
            return Err(Fault::Lasting("a build was changed or removed in the cache during the run".into()));
        }
        Ok(outcome)
    }
}

pub(super) fn room_for(case: Case) -> Room {
    let Case { problem, test } = case;
    let placed = test.files.iter().chain(problem.judging.input_file.as_ref().and(Some(&test.input)));
    let placed = placed
        .flat_map(|path| WalkDir::new(path).follow_links(true))
        .filter_map(|entry| Some(entry.ok()?.metadata().ok()?.len()));
    // Rounded, so that tests of about the same size can share a sandbox.
    let scratch_bytes =
        problem.limits.output + SOLUTION_SCRATCH + placed.sum::<u64>().next_multiple_of(SOLUTION_SCRATCH);
    Room { scratch_bytes, tasks: TASKS }
}

fn referee<'a>(
    role: &'static str,
    place: &'a mut Option<Seat>,
    judge: &Judge,
    executable: Option<&'a Arc<Executable>>,
    case: Case<'a>,
    submission: Option<&Path>,
) -> Result<Option<Referee<'a>>, Fault> {
    let Some(executable) = executable else { return Ok(None) };
    Ok(Some(Referee { role, case, executable, sandbox: seat(place, judge, executable, JURY_ROOM, submission)? }))
}

/// The referee, with the files of a submission's build in its working folder. None may take the place of the
/// referee's own files, its feedback, or the settings that a runtime looks for in its home.
fn beside_submission(referee: &Executable, build: &Path) -> Executable {
    let top = |name: &Path| name.iter().next().unwrap_or_default().to_owned();
    let reserved = [protocol::INPUT, protocol::OUTPUT, protocol::ANSWER, protocol::FEEDBACK].map(Path::new);
    let taken: HashSet<_> = referee.links.iter().map(|(name, _)| &**name).chain(reserved).map(top).collect();
    // A script may start Python in a way that imports from the working folder, as `python3 -m` does.
    let may_import =
        taken.contains(OsStr::new("run")) && referee.links.iter().any(|(name, _)| text::has_ending(name, &["py"]));
    let is_free = |name: &Path| {
        let is_module = may_import && text::has_ending(name, &["py", "pyc", "so"]);
        !is_module && !taken.contains(&top(name)) && !name.to_string_lossy().starts_with('.')
    };
    let mut referee = referee.clone();
    referee.links.extend(files_of_build(build).filter(|(name, _)| is_free(name)));
    referee.files.push(build.into());
    referee
}

/// Gives a sandbox for the program, with its scratch folder empty but for links to the build `submission`.
fn seat<'a>(
    place: &'a mut Option<Seat>,
    judge: &Judge,
    executable: &Arc<Executable>,
    room: Room,
    submission: Option<&Path>,
) -> Result<&'a Sandbox, Fault> {
    let seat = match place.take().filter(|seat| Arc::ptr_eq(&seat.executable, executable) && seat.room == room) {
        Some(seat) => seat,
        None => {
            let sandbox = match submission {
                Some(build) => judge.sandbox_for(&beside_submission(executable, build), room)?,
                None => judge.sandbox_for(executable, room)?,
            };
            Seat { executable: executable.clone(), room, sandbox }
        }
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
        let (temporary, links) = (&self.cache.temporary(), executable.links.clone());
        Sandbox::new(Spec { isolation: self.isolation, view, temporary, scratch_bytes, links, tasks })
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
