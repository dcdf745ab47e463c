//! A worker's sandboxes. Each serves one program, and lasts while that program has work.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use walkdir::WalkDir;

use super::case::store_folder;
use super::pass::{JobSandboxes, take_in};
use super::process::{Check, CheckerProcess};
use super::{Answer, Case, Executable, Job, Judge, Jury, Outcome, answer, verdict};
use crate::cache::{files_of_build, is_intact};
use crate::checker::protocol;
use crate::model::{Limits, MIB, Verdict};
use crate::sandbox::{Cancel, ExitStatus, Fault, Input, Sandbox, Spec, Step};
use crate::text;

const TRIES: usize = 3;
const TASKS: u64 = 128;
/// On top of the output limit and the test's own files.
const SOLUTION_SCRATCH: u64 = 64 * MIB;
/// A referee's folder holds a test's three files.
const JURY_QUOTA: Quota = Quota { scratch_bytes: 8192 * MIB, tasks: TASKS };

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Quota {
    pub scratch_bytes: u64,
    pub tasks: u64,
}

pub struct Runner<'a> {
    judge: &'a Judge<'a>,
    cancel: &'a Cancel,
    solution: Option<CachedSandbox>,
    checker: Option<CachedSandbox>,
    interactor: Option<CachedSandbox>,
    /// Its sandboxes have run a test that is no sample.
    has_run_hidden_test: bool,
}

struct CachedSandbox {
    executable: Arc<Executable>,
    room: Quota,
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

impl<'a> Runner<'a> {
    pub fn new(judge: &'a Judge<'a>) -> Self {
        Self::with_cancel(judge, judge.cancel)
    }

    /// One that can be stopped apart from the judge's other work.
    pub fn with_cancel(judge: &'a Judge<'a>, cancel: &'a Cancel) -> Self {
        Self { judge, cancel, solution: None, checker: None, interactor: None, has_run_hidden_test: false }
    }

    /// Gives nothing if the run was cancelled.
    pub fn judge(&mut self, job: &Job) -> Option<Outcome> {
        match self.with_retries(|runner| runner.attempt(job)) {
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
        self.with_retries(|runner| {
            let checker = process("checker", &mut runner.checker, runner.judge, jury.checker.as_ref(), case, None)?;
            match take_in(case, checker, output()?)? {
                Some(check) => Ok(check),
                None => checker.expect("the output was stored for it").check(case.input()?, runner.cancel),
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
        self.with_retries(|runner| {
            let sandbox = cached(&mut runner.checker, runner.judge, program, JURY_QUOTA, None)?;
            store_folder(sandbox, files)?;
            let mut command = program.command(limits, sandbox.working_folder());
            command.argv.extend(arguments.iter().map(Into::into));
            let stdin = Input::copy(input()?).step("read an input")?;
            let mut running = sandbox.start(command, &stdin, runner.cancel)?;
            let mut stdout = Vec::new();
            running.read_to_end(&mut stdout).step("read a program's output")?;
            let finished = running.finish()?;
            let said = text::excerpt(if finished.stderr.is_empty() { &stdout } else { &finished.stderr }, 1, 1, 200)
                .replace('\n', " ");
            let failure = verdict::of_run(&finished, program, limits);
            let was_cut_short = failure.as_ref().is_some_and(|(verdict, _)| *verdict != Verdict::Rte);
            let failure = failure.map(|(_, why)| if said.is_empty() { why } else { format!("{why}: {said}") });
            let exit_code = match (finished.stats.stopped, finished.stats.status) {
                (None, ExitStatus::Exited(code)) => Some(code),
                _ => None,
            };
            Ok(Reply { exit_code, was_cut_short, stdout, failure })
        })
    }

    /// Runs a trusted solution on a test, and checks only that it ends well. Its output replaces the file `output`.
    pub fn answer(&mut self, program: &Arc<Executable>, case: Case, output: &Path) -> Result<Answer, Fault> {
        self.with_retries(|runner| {
            let sandbox = cached(&mut runner.solution, runner.judge, program, solution_quota(case), None)?;
            answer::of(program, case, sandbox, runner.cancel, output)
        })
    }

    fn with_retries<T>(&mut self, mut attempt: impl FnMut(&mut Self) -> Result<T, Fault>) -> Result<T, Fault> {
        retrying(|| attempt(self).inspect_err(|_| *self = Self::with_cancel(self.judge, self.cancel)))
    }

    fn attempt(&mut self, job: &Job) -> Result<Outcome, Fault> {
        // Whatever one contestant's output did to a referee must not reach the next. Nor may a hidden test
        // leave a message for a sample, as it could in the numbers of the next file and process.
        let is_other_solution =
            self.solution.as_ref().is_some_and(|cached| !Arc::ptr_eq(&cached.executable, job.solution));
        if is_other_solution || (self.has_run_hidden_test && job.case.test.is_sample) {
            *self = Self::with_cancel(self.judge, self.cancel);
        }
        self.has_run_hidden_test |= !job.case.test.is_sample;
        let (judge, case) = (self.judge, job.case);
        let shown = if case.problem.judging.shows_submission { job.solution.folder.as_deref() } else { None };
        let outcome = job.run(&JobSandboxes {
            judge,
            cancel: self.cancel,
            solution: cached(&mut self.solution, judge, job.solution, solution_quota(case), None)?,
            checker: process("checker", &mut self.checker, judge, job.jury.checker.as_ref(), case, shown)?,
            interactor: process("interactor", &mut self.interactor, judge, job.jury.interactor.as_ref(), case, shown)?,
        })?;
        let programs = [job.solution].into_iter().chain(&job.jury.checker).chain(&job.jury.interactor);
        let mut builds = programs.filter_map(|program| program.folder.as_deref());
        if outcome.result.verdict.is_failure() && !builds.all(is_intact) {
            return Err(Fault::Permanent("a build was changed or removed in the cache during the run".into()));
        }
        Ok(outcome)
    }
}

pub(super) fn solution_quota(case: Case) -> Quota {
    let Case { problem, test } = case;
    let placed = test.files.iter().chain(problem.judging.input_file.as_ref().and(Some(&test.input)));
    let placed = placed
        .flat_map(|path| WalkDir::new(path).follow_links(true))
        .filter_map(|entry| Some(entry.ok()?.metadata().ok()?.len()));
    // Rounded, so that tests of about the same size can share a sandbox.
    let scratch_bytes =
        problem.limits.output + SOLUTION_SCRATCH + placed.sum::<u64>().next_multiple_of(SOLUTION_SCRATCH);
    Quota { scratch_bytes, tasks: TASKS }
}

fn process<'a>(
    role: &'static str,
    place: &'a mut Option<CachedSandbox>,
    judge: &Judge,
    executable: Option<&'a Arc<Executable>>,
    case: Case<'a>,
    submission: Option<&Path>,
) -> Result<Option<CheckerProcess<'a>>, Fault> {
    let Some(executable) = executable else { return Ok(None) };
    Ok(Some(CheckerProcess {
        role,
        case,
        executable,
        sandbox: cached(place, judge, executable, JURY_QUOTA, submission)?,
    }))
}

/// The referee, with the files of a submission's build in its working folder. None may take the place of the
/// referee's own files, its feedback, or the settings that a runtime looks for in its home.
fn beside_submission(process: &Executable, build: &Path) -> Executable {
    let top = |name: &Path| name.iter().next().unwrap_or_default().to_owned();
    let reserved = [protocol::INPUT, protocol::OUTPUT, protocol::ANSWER, protocol::FEEDBACK].map(Path::new);
    let taken: HashSet<_> = process.links.iter().map(|(name, _)| &**name).chain(reserved).map(top).collect();
    // A script may start Python in a way that imports from the working folder, as `python3 -m` does.
    let may_import =
        taken.contains(OsStr::new("run")) && process.links.iter().any(|(name, _)| text::has_extension(name, &["py"]));
    let is_free = |name: &Path| {
        let is_module = may_import && text::has_extension(name, &["py", "pyc", "so"]);
        !is_module && !taken.contains(&top(name)) && !name.to_string_lossy().starts_with('.')
    };
    let mut process = process.clone();
    process.links.extend(files_of_build(build).filter(|(name, _)| is_free(name)));
    process.files.push(build.into());
    process
}

/// Gives a sandbox for the program, with its scratch folder empty but for links to the build `submission`.
fn cached<'a>(
    place: &'a mut Option<CachedSandbox>,
    judge: &Judge,
    executable: &Arc<Executable>,
    room: Quota,
    submission: Option<&Path>,
) -> Result<&'a Sandbox, Fault> {
    let cached = match place.take().filter(|cached| Arc::ptr_eq(&cached.executable, executable) && cached.room == room)
    {
        Some(cached) => cached,
        None => {
            let sandbox = match submission {
                Some(build) => judge.sandbox_for(&beside_submission(executable, build), room)?,
                None => judge.sandbox_for(executable, room)?,
            };
            CachedSandbox { executable: executable.clone(), room, sandbox }
        }
    };
    cached.sandbox.clear()?;
    Ok(&place.insert(cached).sandbox)
}

impl Judge<'_> {
    pub(super) fn sandbox_for(&self, executable: &Executable, room: Quota) -> Result<Sandbox, Fault> {
        let mut view = self.view.clone();
        executable.files.iter().for_each(|path| view.expose(path, &self.hidden));
        executable.listed.iter().for_each(|folder| view.list(folder));
        let Quota { scratch_bytes, tasks } = room;
        let (temporary, links) = (&self.cache.temporary(), executable.links.clone());
        Sandbox::new(Spec { isolation: self.isolation, view, temporary, scratch_bytes, links, tasks })
    }
}

pub(super) fn retrying<T>(mut attempt: impl FnMut() -> Result<T, Fault>) -> Result<T, Fault> {
    for _ in 1..TRIES {
        match attempt() {
            Err(Fault::Transient(_)) => {}
            result => return result,
        }
    }
    attempt()
}
