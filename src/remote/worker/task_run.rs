//! One task: build its programs, then judge its tests in order.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;

use async_nats::jetstream::Message;
use futures_util::{StreamExt, stream};
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tokio::task::JoinHandle;

use super::CacheSession;
use super::inbox::FetchError;
use super::lease::Lease;
use super::runs::TaskState;
use crate::build::{BuildError, Jury, Programs, Role};
use crate::cache::stays_inside;
use crate::event::{Event, WorkerEvent};
use crate::judge::{Case, Job, Outcome, Runner, TimeBudget};
use crate::launch::Executable;
use crate::model::{JuryProgram, Limits, Test};
use crate::remote::message::{Report, SentTest, Task, Update};
use crate::remote::packed_program;
use crate::sandbox::{Cancel, name_and_kernel};

/// How many workers may go silent with a task before it is given up.
const MAX_TRIES: i64 = 3;
const TESTS_FETCHED_AT_ONCE: usize = 8;

/// A task that this worker has taken.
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
    /// Takes a lease on the task, so that the server knows that it is being worked on.
    pub fn new(session: &'a CacheSession<'a>, task: Task, message: Message) -> io::Result<Self> {
        let worker = session.worker;
        let task = Arc::new(task);
        let deliveries = message.info().map_or(1, |info| info.delivered);
        let (cancel, stop) = Cancel::with_switch()?;
        let (reports, receiver) = unbounded_channel();

        let lease = Lease {
            link: worker.link.clone(),
            runs: worker.runs.clone(),
            message,
            task: task.clone(),
        };
        let lease =
            worker
                .runtime
                .spawn(lease.hold(receiver, session.builder.cancel.watcher(), stop));

        Ok(Self {
            session,
            task,
            deliveries,
            cancel,
            reports,
            lease,
            missing: RefCell::default(),
        })
    }

    pub fn is_last_try(&self) -> bool {
        self.deliveries == MAX_TRIES
    }

    pub fn run(self) {
        let worker = self.session.worker;
        let task = &self.task;
        let offered = task.spec.offered_files.iter().flat_map(|it| it.names());
        let mut files = task
            .spec
            .task
            .input_file()
            .into_iter()
            .chain(task.spec.task.output_file())
            .chain(offered);

        // A worker that is stopping may get back the task that it has just handed back.
        let is_stopping = self.session.builder.cancel.is_set();

        if self.deliveries > MAX_TRIES {
            self.report(Update::Failed(format!(
                "given up: {MAX_TRIES} workers in a row died or were cut off while on it"
            )));
        } else if !files.all(|name| stays_inside(name.as_ref())) {
            self.report(Update::Failed(
                "the input or output file is outside the working folder".into(),
            ));
        } else if worker.runs.task_state(task) == TaskState::Wanted && !is_stopping {
            tracing::debug!(
                task = task.number,
                label = ?task.label,
                deliveries = self.deliveries,
                "took a task"
            );
            let tests = self.build_and_judge();
            (worker.observer)(Event::Worker(WorkerEvent::TaskEnded {
                label: &task.label,
                tests,
            }));
        }

        self.report(Update::Ended {
            missing: self.missing.take(),
        });
        drop(self.reports);
        // The slot stays taken until then, so that a worker that dies holds no more tasks than it
        // has slots.
        let _ = worker.runtime.block_on(self.lease);
    }

    /// Sends an update, unless the cache has failed: this host may then be the cause of a failure.
    fn report(&self, update: Update) {
        if self.session.builder.cache.write_failure().is_some() {
            return;
        }

        let _ = self.reports.send(Report {
            task: self.task.number,
            host: name_and_kernel().0,
            isolation: self.session.builder.sandboxes.isolation,
            update,
        });
    }

    /// Returns the number of tests judged.
    fn build_and_judge(&self) -> usize {
        let Self {
            session,
            task,
            cancel,
            ..
        } = self;
        let built = self.build();
        if !matches!(built, Err(BuildError::Cancelled)) {
            let toolchain = built
                .as_ref()
                .map(|programs| programs.solution.toolchain.clone());
            self.report(Update::Built(toolchain.map_err(Clone::clone)));
        }
        let Ok(programs) = &built else { return 0 };

        let mut runner = Runner::new(session.builder, cancel);
        let mut judged = 0;
        let mut timeouts = task.confirmed_timeouts;
        let fetched = session.worker.runtime.block_on(self.fetch_tests());
        for ((index, _), test) in task.tests.iter().zip(fetched) {
            let test = test.map_err(|error| self.permanent_reason(error));
            if cancel.is_set() || session.builder.cache.write_failure().is_some() {
                break;
            }

            let outcome = match &test {
                Err(None) => continue,
                Err(Some(why)) => Some(Outcome::judge_error(why)),
                Ok(test) => {
                    let case = Case {
                        spec: &task.spec,
                        test,
                    };
                    self.judge(&mut runner, case, programs, timeouts)
                }
            };
            let Some(outcome) = outcome else { break };

            let is_last = task.ends_at_failure && outcome.failure.is_some();
            judged += 1;
            timeouts += usize::from(outcome.is_confirmed_timeout());
            self.report(Update::Tested(*index, Box::new(outcome)));
            if is_last {
                break;
            }
        }
        judged
    }

    fn build(&self) -> Result<Programs, BuildError> {
        let task = &self.task;
        let build_jury_program =
            |role: Role, digest: &Option<String>, program: Option<&JuryProgram>| {
                let (Some(digest), Some(program)) = (digest, program) else {
                    return Ok(None);
                };
                self.build_packed(digest)
                    .map(Some)
                    .map_err(|error| role.blame(&program.source, error))
            };

        let jury = Jury {
            checker: build_jury_program(
                Role::Checker,
                &task.checker,
                task.spec.task.checker_program(),
            )?,
            interactor: build_jury_program(
                Role::of_interactor(&task.spec.task),
                &task.interactor,
                task.spec.task.interactor(),
            )?,
            group_scorer: None,
        };
        Ok(Programs {
            solution: self.build_packed(&task.solution)?,
            jury,
        })
    }

    fn build_packed(&self, digest: &str) -> Result<Arc<Executable>, BuildError> {
        let session = self.session;
        let file = session
            .worker
            .runtime
            .block_on(session.fetch(digest, &self.cancel));
        let file = file.map_err(|error| {
            self.permanent_reason(error)
                .map_or(BuildError::Cancelled, BuildError::Fault)
        })?;

        let build = || {
            session.builds.get(file.clone(), || {
                packed_program::build(session.builder, &file)
            })
        };
        session.slot_pool.shared(Limits::JURY.memory, build)
    }

    /// Why the file can never be fetched, or `None` if the coordinator should try again.
    fn permanent_reason(&self, error: FetchError) -> Option<String> {
        match error {
            FetchError::Abandoned => None,
            FetchError::Missing { digest, why } => {
                self.missing.borrow_mut().insert(digest, why);
                None
            }
            FetchError::Unusable(why) => Some(why),
        }
    }

    async fn fetch_tests(&self) -> Vec<Result<Test, FetchError>> {
        let fetch = async |(_, test): &(usize, SentTest)| match test {
            SentTest::Ready(test) => {
                self.session
                    .fetch_test(Test::clone(test), &self.cancel)
                    .await
            }
            SentTest::Unusable(why) => Err(FetchError::Unusable(why.clone())),
        };
        stream::iter(&self.task.tests)
            .map(fetch)
            .buffered(TESTS_FETCHED_AT_ONCE)
            .collect()
            .await
    }

    /// `timeouts` is how often the solution has been too slow even alone.
    fn judge(
        &self,
        runner: &mut Runner,
        case: Case,
        programs: &Programs,
        timeouts: usize,
    ) -> Option<Outcome> {
        let slot_pool = &self.session.slot_pool;
        let mut run = |budget| {
            runner.judge(&Job {
                case,
                programs,
                budget,
            })
        };

        if self.task.alone {
            return slot_pool.alone(|| run(TimeBudget::Normal));
        }
        slot_pool.judge(case.spec.limits.memory, |attempt| {
            run(attempt.budget(timeouts))
        })
    }
}
