//! One task: build its programs, then judge its tests in order.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;

use async_nats::jetstream::Message;
use futures_util::{StreamExt, stream};
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tokio::task::JoinHandle;

use super::custody::Custody;
use super::inbox::Unfetched;
use super::runs::Standing;
use super::{Notice, Shift};
use crate::cache::stays_inside;
use crate::judge::{BuildError, Case, Executable, Job, Jury, Outcome, RERUNS_BEFORE_PATIENCE, Station};
use crate::model::{Limits, Problem, Program, Source, Test};
use crate::remote::message::{News, Report, Task};
use crate::sandbox::{Cancel, name_and_kernel};
use crate::text::counted;

/// A task is given up once this many workers have gone silent with it.
const MOST_TRIES: i64 = 3;
const TESTS_FETCHED_AT_ONCE: usize = 8;

pub struct Performance<'a> {
    shift: &'a Shift<'a>,
    task: Arc<Task>,
    deliveries: i64,
    cancel: Cancel,
    reports: UnboundedSender<Report>,
    custody: JoinHandle<()>,
    /// The digests of files that did not come, each with the reason.
    missing: RefCell<BTreeMap<String, String>>,
}

impl<'a> Performance<'a> {
    /// From here on the server knows that the task is in hand.
    pub fn new(shift: &'a Shift<'a>, task: Task, message: Message) -> io::Result<Self> {
        let (worker, task) = (shift.worker, Arc::new(task));
        let deliveries = message.info().map_or(1, |info| info.delivered);
        let (cancel, stop) = Cancel::with_switch()?;
        let (reports, receiver) = unbounded_channel();
        let custody = Custody { link: worker.link.clone(), runs: worker.runs.clone(), message, task: task.clone() };
        let custody = worker.runtime.spawn(custody.hold(receiver, shift.judge.cancel.watcher(), stop));
        Ok(Self { shift, task, deliveries, cancel, reports, custody, missing: RefCell::default() })
    }

    pub fn is_last_try(&self) -> bool {
        self.deliveries == MOST_TRIES
    }

    pub fn give(self) {
        let (worker, task) = (self.shift.worker, &self.task);
        let mut files = task.judging.input_file.iter().chain(&task.judging.output_file);
        if self.deliveries > MOST_TRIES {
            self.report(News::Failed(format!(
                "given up: {MOST_TRIES} workers in a row died or were cut off while on it"
            )));
        } else if !files.all(|name| stays_inside(name.as_ref())) {
            self.report(News::Failed("the input or output file lies outside the working folder".into()));
        } else if worker.runs.standing(task) == Standing::Wanted {
            let judged = self.perform();
            (worker.notify)(Notice::Progress(format!("{}: {}", task.label, counted(judged, "test"))));
        }
        self.report(News::Ended { missing: self.missing.take() });
        drop(self.reports);
        // The slot stays taken until then, so that a worker that dies holds no more tasks than it has slots.
        let _ = worker.runtime.block_on(self.custody);
    }

    /// Once the cache has failed, any bad news may be this host's doing.
    fn report(&self, news: News) {
        if self.shift.cache.write_failure().is_some() {
            return;
        }
        let (host, isolation) = (name_and_kernel().0, self.shift.judge.isolation);
        let _ = self.reports.send(Report { task: self.task.number, host, isolation, news });
    }

    /// Gives the number of tests judged.
    fn perform(&self) -> usize {
        let Self { shift, task, cancel, .. } = self;
        let built = self.build();
        if !matches!(built, Err(BuildError::Cancelled)) {
            self.report(News::Built(
                built.as_ref().map(|(solution, _)| solution.toolchain.clone()).map_err(Clone::clone),
            ));
        }
        let Ok((solution, jury)) = &built else { return 0 };
        let reference = task.explainer.clone().map(Program::Builtin);
        let problem = &Problem { limits: task.limits, judging: task.judging.clone(), reference, ..Problem::default() };
        let mut station = Station::with_cancel(shift.judge, cancel);
        let (mut judged, mut timeouts) = (0, task.confirmed_timeouts);
        for ((index, _), test) in task.tests.iter().zip(shift.worker.runtime.block_on(self.fetch_tests())) {
            let outcome = match &test.map_err(|unfetched| self.excuse(unfetched)) {
                _ if cancel.is_set() || shift.cache.write_failure().is_some() => None,
                Err(None) => continue,
                Err(Some(why)) => Some(Outcome::judge_error(&Test::default(), why)),
                Ok(test) => {
                    let patient = timeouts >= RERUNS_BEFORE_PATIENCE;
                    self.judge(&mut station, Job { case: Case { problem, test }, solution, jury, patient })
                }
            };
            let Some(outcome) = outcome else { break };
            let is_last = task.ends_at_failure && outcome.result.verdict.is_failure();
            (judged, timeouts) = (judged + 1, timeouts + usize::from(outcome.is_confirmed_timeout()));
            self.report(News::Tested(*index, Box::new(outcome)));
            if is_last {
                break;
            }
        }
        judged
    }

    fn build(&self) -> Result<(Arc<Executable>, Jury), BuildError> {
        let Self { shift, task, cancel, .. } = self;
        let build = |digest: &str| {
            let file = shift.worker.runtime.block_on(shift.fetch(digest, cancel));
            let file =
                file.map_err(|unfetched| self.excuse(unfetched).map_or(BuildError::Cancelled, BuildError::Fault))?;
            shift.crowd.beside_others(Limits::JURY.memory, || shift.judge.build_parcel(&file)).0
        };
        let jurys = |role, digest: &Option<String>, source: Option<&Source>| {
            let built = digest
                .as_ref()
                .zip(source)
                .map(|(digest, source)| build(digest).map_err(|error| error.of_jurys(role, source)));
            built.transpose()
        };
        let checker = jurys("checker", &task.checker, task.judging.checker.program())?;
        let interactor = jurys("interactor", &task.interactor, task.judging.interactor.as_ref())?;
        Ok((build(&task.solution)?, Jury { checker, interactor, grader: None }))
    }

    /// Why there will never be such a file. Nothing if the coordinator is to try again.
    fn excuse(&self, unfetched: Unfetched) -> Option<String> {
        match unfetched {
            Unfetched::Abandoned => None,
            Unfetched::Missing { digest, why } => self.missing.borrow_mut().insert(digest, why).and(None),
            Unfetched::Unusable(why) => Some(why),
        }
    }

    async fn fetch_tests(&self) -> Vec<Result<Test, Unfetched>> {
        let fetch = async |(_, test): &(usize, Result<Test, String>)| {
            self.shift.fetch_test(test.clone().map_err(Unfetched::Unusable)?, &self.cancel).await
        };
        stream::iter(&self.task.tests).map(fetch).buffered(TESTS_FETCHED_AT_ONCE).collect().await
    }

    fn judge(&self, station: &mut Station, job: Job) -> Option<Outcome> {
        let crowd = &self.shift.crowd;
        if self.task.alone {
            return crowd.alone(|| station.judge(&job));
        }
        let (outcome, was_crowded) = crowd.beside_others(self.task.limits.memory, || station.judge(&job));
        if !outcome.as_ref()?.doubt.calls_for_rerun(was_crowded) {
            return outcome;
        }
        let mut again = crowd.alone(|| station.judge(&Job { patient: false, ..job }))?;
        again.result.rerun_alone = true;
        Some(again)
    }
}
