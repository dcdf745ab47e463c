//! One task: build its programs, then judge its tests in order.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;

use async_nats::jetstream::Message;
use futures_util::{StreamExt, stream};
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tokio::task::JoinHandle;

use super::inbox::FetchError;
use super::lease::Lease;
use super::runs::TaskState;
use super::{CacheSession, Notice};
use crate::cache::stays_inside;
use crate::judge::{BuildError, Case, Executable, Job, Jury, Outcome, RERUNS_BEFORE_PATIENCE, Runner};
use crate::model::{Limits, Problem, Program, Source, Test};
use crate::remote::message::{Report, Task, Update};
use crate::sandbox::{Cancel, name_and_kernel};
use crate::text::counted;

/// A task is given up once this many workers have gone silent with it.
const MAX_TRIES: i64 = 3;
const TESTS_FETCHED_AT_ONCE: usize = 8;

pub struct TaskRun<'a> {
    session: &'a CacheSession<'a>,
    task: Arc<Task>,
    deliveries: i64,
    cancel: Cancel,
    reports: UnboundedSender<Report>,
    lease: JoinHandle<()>,
    /// The digests of files that did not come, each with the reason.
    missing: RefCell<BTreeMap<String, String>>,
}

impl<'a> TaskRun<'a> {
    /// From here on the server knows that the task is in hand.
    pub fn new(session: &'a CacheSession<'a>, task: Task, message: Message) -> io::Result<Self> {
        let (worker, task) = (session.worker, Arc::new(task));
        let deliveries = message.info().map_or(1, |info| info.delivered);
        let (cancel, stop) = Cancel::with_switch()?;
        let (reports, receiver) = unbounded_channel();
        let lease = Lease { link: worker.link.clone(), runs: worker.runs.clone(), message, task: task.clone() };
        let lease = worker.runtime.spawn(lease.hold(receiver, session.judge.cancel.watcher(), stop));
        Ok(Self { session, task, deliveries, cancel, reports, lease, missing: RefCell::default() })
    }

    pub fn is_last_try(&self) -> bool {
        self.deliveries == MAX_TRIES
    }

    pub fn run(self) {
        let (worker, task) = (self.session.worker, &self.task);
        let mut files = task.judging.input_file.iter().chain(&task.judging.output_file);
        if self.deliveries > MAX_TRIES {
            self.report(Update::Failed(format!(
                "given up: {MAX_TRIES} workers in a row died or were cut off while on it"
            )));
        } else if !files.all(|name| stays_inside(name.as_ref())) {
            self.report(Update::Failed("the input or output file lies outside the working folder".into()));
        } else if worker.runs.task_state(task) == TaskState::Wanted {
            let judged = self.build_and_judge();
            (worker.notify)(Notice::Progress(format!("{}: {}", task.label, counted(judged, "test"))));
        }
        self.report(Update::Ended { missing: self.missing.take() });
        drop(self.reports);
        // The slot stays taken until then, so that a worker that dies holds no more tasks than it has slots.
        let _ = worker.runtime.block_on(self.lease);
    }

    /// Once the cache has failed, any bad news may be this host's doing.
    fn report(&self, update: Update) {
        if self.session.cache.write_failure().is_some() {
            return;
        }
        let (host, isolation) = (name_and_kernel().0, self.session.judge.isolation);
        let _ = self.reports.send(Report { task: self.task.number, host, isolation, update });
    }

    /// Gives the number of tests judged.
    fn build_and_judge(&self) -> usize {
        let Self { session, task, cancel, .. } = self;
        let built = self.build();
        if !matches!(built, Err(BuildError::Cancelled)) {
            self.report(Update::Built(
                built.as_ref().map(|(solution, _)| solution.toolchain.clone()).map_err(Clone::clone),
            ));
        }
        let Ok((solution, jury)) = &built else { return 0 };
        let reference = task.explainer.clone().map(Program::Builtin);
        let problem = &Problem { limits: task.limits, judging: task.judging.clone(), reference, ..Problem::default() };
        let mut runner = Runner::with_cancel(session.judge, cancel);
        let (mut judged, mut timeouts) = (0, task.confirmed_timeouts);
        for ((index, _), test) in task.tests.iter().zip(session.worker.runtime.block_on(self.fetch_tests())) {
            let outcome = match &test.map_err(|error| self.permanent_reason(error)) {
                _ if cancel.is_set() || session.cache.write_failure().is_some() => None,
                Err(None) => continue,
                Err(Some(why)) => Some(Outcome::judge_error(&Test::default(), why)),
                Ok(test) => {
                    let patient = timeouts >= RERUNS_BEFORE_PATIENCE;
                    self.judge(&mut runner, Job { case: Case { problem, test }, solution, jury, patient })
                }
            };
            let Some(outcome) = outcome else { break };
            let is_last = task.ends_at_failure && outcome.result.verdict.is_failure();
            (judged, timeouts) = (judged + 1, timeouts + usize::from(outcome.is_confirmed_timeout()));
            self.report(Update::Tested(*index, Box::new(outcome)));
            if is_last {
                break;
            }
        }
        judged
    }

    fn build(&self) -> Result<(Arc<Executable>, Jury), BuildError> {
        let Self { session, task, cancel, .. } = self;
        let build = |digest: &str| {
            let file = session.worker.runtime.block_on(session.fetch(digest, cancel));
            let file =
                file.map_err(|error| self.permanent_reason(error).map_or(BuildError::Cancelled, BuildError::Fault))?;
            session.slot_pool.beside_others(Limits::JURY.memory, || session.judge.build_packed(&file)).0
        };
        let jury_source = |role, digest: &Option<String>, source: Option<&Source>| {
            let built = digest
                .as_ref()
                .zip(source)
                .map(|(digest, source)| build(digest).map_err(|error| error.in_jury_program(role, source)));
            built.transpose()
        };
        let checker = jury_source("checker", &task.checker, task.judging.checker.program())?;
        let interactor = jury_source("interactor", &task.interactor, task.judging.interactor.as_ref())?;
        Ok((build(&task.solution)?, Jury { checker, interactor, group_scorer: None }))
    }

    /// Why there will never be such a file. Nothing if the coordinator is to try again.
    fn permanent_reason(&self, error: FetchError) -> Option<String> {
        match error {
            FetchError::Abandoned => None,
            FetchError::Missing { digest, why } => self.missing.borrow_mut().insert(digest, why).and(None),
            FetchError::Unusable(why) => Some(why),
        }
    }

    async fn fetch_tests(&self) -> Vec<Result<Test, FetchError>> {
        let fetch = async |(_, test): &(usize, Result<Test, String>)| {
            self.session.fetch_test(test.clone().map_err(FetchError::Unusable)?, &self.cancel).await
        };
        stream::iter(&self.task.tests).map(fetch).buffered(TESTS_FETCHED_AT_ONCE).collect().await
    }

    fn judge(&self, runner: &mut Runner, job: Job) -> Option<Outcome> {
        let slot_pool = &self.session.slot_pool;
        if self.task.alone {
            return slot_pool.alone(|| runner.judge(&job));
        }
        let (outcome, was_crowded) = slot_pool.beside_others(self.task.limits.memory, || runner.judge(&job));
        if !outcome.as_ref()?.doubt.calls_for_rerun(was_crowded) {
            return outcome;
        }
        let mut again = slot_pool.alone(|| runner.judge(&Job { patient: false, ..job }))?;
        again.result.rerun_alone = true;
        Some(again)
    }
}
