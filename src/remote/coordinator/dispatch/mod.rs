//! Keeps enough tasks in the queue, and gives each test the first result that comes for it.

mod watchdog;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::time::{Duration, Instant};

use super::packing::{Packed, TaskRequest};
use super::{Coordinator, SendError, TICK};
use crate::build::BuildError;
use crate::event::Observer;
use crate::execute::{Built, ResultCollector};
use crate::judge::Outcome;
use crate::model::Isolation;
use crate::plan::Entry;
use crate::remote::message::{Lane, Report, Update};

/// How many tasks are open for each slot: one to run and one to follow it. A short queue lets two
/// runs take turns.
const TASKS_PER_SLOT: usize = 2;
/// The size of a task until the work runs low. It is large, as each worker that gets a task must
/// build its solution.
const MAX_TESTS_PER_TASK: usize = 100;
const MAX_FILE_FAILURES: usize = 3;
const INSPECTION_INTERVAL: Duration = Duration::from_secs(1);

/// A task that is not over.
struct OpenTask {
    entry: usize,
    /// Its tests that have no result yet.
    tests: Vec<usize>,
    /// How often they came back because a file was missing.
    file_failures: usize,
}

/// The state of the tasks for one list of entries.
pub struct Dispatch<'a> {
    coordinator: &'a Coordinator<'a>,
    entries: &'a [Entry<'a>],
    alone: bool,
    collector: ResultCollector<'a>,
    observer: Observer<'a>,
    /// The programs of the entries under way.
    packed: BTreeMap<usize, Packed>,
    open: BTreeMap<u64, OpenTask>,
    /// What is left of tasks that ended early.
    returned: VecDeque<OpenTask>,
    inspected: Instant,
    heard: Instant,
    /// The lanes that have no worker, and of which the user has been warned.
    warned_lanes: BTreeSet<Lane>,
}

impl<'a> Dispatch<'a> {
    pub fn new(
        coordinator: &'a Coordinator<'a>,
        entries: &'a [Entry<'a>],
        alone: bool,
        collector: ResultCollector<'a>,
        observer: Observer<'a>,
    ) -> Self {
        Self {
            coordinator,
            entries,
            alone,
            collector,
            observer,
            packed: BTreeMap::new(),
            open: BTreeMap::new(),
            returned: VecDeque::new(),
            inspected: Instant::now(),
            heard: Instant::now(),
            warned_lanes: BTreeSet::new(),
        }
    }

    /// Handles the reports that have come, and issues a task. Returns whether there is more to do.
    pub fn step(&mut self) -> bool {
        let coordinator = self.coordinator;
        for report in coordinator.reports.try_iter() {
            self.take(report);
        }

        let room = coordinator.registry.slots().max(1) * TASKS_PER_SLOT;
        let is_cancelled = coordinator.builder.cancel.is_set();
        let has_issued = !is_cancelled && self.open.len() < room && self.issue(room);
        let is_over = is_cancelled || (!has_issued && self.open.is_empty());

        if is_over || self.inspected.elapsed() > INSPECTION_INTERVAL {
            self.inspect();
        }
        if is_over {
            self.collector.close();
        } else if !has_issued && let Ok(report) = coordinator.reports.recv_timeout(TICK) {
            self.take(report);
        }
        !is_over
    }

    /// Issues the next task, and returns whether there was one.
    fn issue(&mut self, room: usize) -> bool {
        if let Some(mut task) = self.returned.pop_front() {
            task.tests = self.still_wanted(task.entry, task.tests);
            self.send(task);
            return true;
        }

        let size = self
            .collector
            .tests_untaken()
            .div_ceil(room)
            .clamp(1, MAX_TESTS_PER_TASK);
        if let Some(&entry) = self.packed.keys().next_back() {
            let progress = self.collector.progress(entry);
            let tests: Vec<_> = std::iter::from_fn(|| progress.take_test())
                .take(size)
                .collect();
            let has_tests = !tests.is_empty();
            self.send(OpenTask {
                entry,
                tests,
                file_failures: 0,
            });
            if has_tests {
                return true;
            }
        }

        let Some(entry) = self.collector.start_next() else {
            return false;
        };
        match self.coordinator.pack(&self.entries[entry]) {
            Ok(packed) => {
                self.packed.insert(entry, packed);
            }
            Err(error) => self.fail_build(entry, error),
        }
        true
    }

    fn still_wanted(&mut self, entry: usize, tests: Vec<usize>) -> Vec<usize> {
        let progress = self.collector.progress(entry);
        let (wanted, needless): (Vec<_>, Vec<_>) =
            tests.into_iter().partition(|&test| progress.wants(test));
        for test in needless {
            progress.record(test, None);
        }
        wanted
    }

    fn send(&mut self, task: OpenTask) {
        let entry = task.entry;
        if task.tests.is_empty() {
            return self.finish_if_done(entry);
        }

        let coordinator = self.coordinator;
        let packed = &self.packed[&entry];
        let number = coordinator.registry.issue(&packed.lane);
        let confirmed_timeouts = self.collector.progress(entry).confirmed_timeouts;
        let request = TaskRequest {
            number,
            tests: &task.tests,
            confirmed_timeouts,
            alone: self.alone,
        };
        let sent = coordinator.runtime.block_on(async {
            tokio::select! {
                sent = coordinator.send_task(&self.entries[entry], packed, request) => sent,
                never = self.keep_reporting() => never,
            }
        });

        self.open.insert(number, task);
        if let Err(SendError::Fault(why)) = sent {
            self.fail_task(number, &why, None);
        }
        self.check_workers_for(number);
    }

    fn take(&mut self, report: Report) {
        let Report {
            task,
            host,
            isolation,
            update,
        } = report;
        self.heard = Instant::now();
        let Some(&OpenTask { entry, .. }) = self.open.get(&task) else {
            return;
        };

        let weakest = &self.coordinator.weakest_isolation;
        if matches!(weakest.get(), None | Some(Isolation::Namespaces)) {
            weakest.set(Some(isolation));
        }

        match update {
            Update::Built(Ok(toolchain)) => self.mark_built(entry, toolchain),
            Update::Built(Err(error)) if self.collector.progress(entry).built.is_some() => {
                self.fail_task(
                    task,
                    &format!("another worker built it, but on {host} {error}"),
                    Some(&host),
                );
            }
            Update::Built(Err(error)) => self.fail_build(entry, error),
            // A test's report may overtake the build's report, if that one is delivered again. The
            // test then runs again.
            Update::Tested(..) if self.collector.progress(entry).built.is_none() => {}
            Update::Tested(test, mut outcome) => {
                outcome.host = Some(host);
                self.take_outcome(task, test, *outcome);
            }
            Update::Ended { missing } => self.take_end(task, missing, &host),
            Update::Failed(why) => self.fail_task(task, &why, Some(&host)),
        }
    }

    /// Records a test's outcome, unless the task has already had one for that test.
    fn take_outcome(&mut self, task: u64, test: usize, outcome: Outcome) {
        let open = self.open.get_mut(&task).expect("the task is open");
        let entry = open.entry;
        let Some(position) = open.tests.iter().position(|&other| other == test) else {
            return;
        };

        open.tests.remove(position);
        if open.tests.is_empty() {
            self.close(task, false);
        }

        let has_failed = outcome.failure.is_some();
        self.collector.record(entry, test, Some(outcome));
        if has_failed {
            self.withdraw_unwanted(entry);
        }
        self.finish_if_done(entry);
    }

    /// Takes back the rest of a task that has ended. `missing` has the files that did not arrive.
    fn take_end(&mut self, task: u64, missing: BTreeMap<String, String>, host: &str) {
        let Some(why) = missing.values().next() else {
            return self.take_back(task, false);
        };

        let open = self.open.get_mut(&task).expect("the task is open");
        open.file_failures += 1;
        if open.file_failures > MAX_FILE_FAILURES {
            let why = format!("cannot send a file to the worker: {why}");
            self.fail_task(task, &why, Some(host));
        } else {
            self.take_back(task, false);
        }

        let mut outbox = self.coordinator.outbox.borrow_mut();
        outbox.mark_missing(missing.into_keys());
    }

    fn close(&mut self, task: u64, withdrawn: bool) -> OpenTask {
        self.coordinator.registry.close(task, withdrawn);
        self.open.remove(&task).expect("only open tasks are closed")
    }

    fn take_back(&mut self, task: u64, withdrawn: bool) {
        let rest = self.close(task, withdrawn);
        self.returned.push_back(rest);
    }

    fn tasks(&self, is_meant: impl Fn(&OpenTask) -> bool) -> Vec<u64> {
        self.open
            .iter()
            .filter(|(_, open)| is_meant(open))
            .map(|(&task, _)| task)
            .collect()
    }

    fn withdraw_unwanted(&mut self, entry: usize) {
        for task in self.tasks(|open| open.entry == entry) {
            let progress = self.collector.progress(entry);
            let tests = &self.open[&task].tests;
            if !tests.iter().any(|&test| progress.wants(test)) {
                for test in self.close(task, true).tests {
                    self.collector.record(entry, test, None);
                }
            }
        }
    }

    fn fail_build(&mut self, entry: usize, error: BuildError) {
        self.collector.progress(entry).built = Some(Err(error));
        self.finish_if_done(entry);
    }

    fn fail_task(&mut self, task: u64, why: &str, host: Option<&str>) {
        let OpenTask { entry, tests, .. } = self.close(task, true);
        self.mark_built(entry, None);

        for test in tests {
            let outcome = Outcome {
                host: host.map(Into::into),
                ..Outcome::judge_error(why)
            };
            self.collector.record(entry, test, Some(outcome));
        }
        self.finish_if_done(entry);
    }

    /// Records that an entry is built, unless a worker has already reported on its build.
    fn mark_built(&mut self, entry: usize, toolchain: Option<String>) {
        let built = Built {
            toolchain,
            warnings: None,
            group_scorer: self.packed[&entry].group_scorer.clone(),
        };
        self.collector
            .progress(entry)
            .built
            .get_or_insert(Ok(built));
    }

    fn finish_if_done(&mut self, entry: usize) {
        if self.collector.finish_if_done(entry) {
            for task in self.tasks(|open| open.entry == entry) {
                self.close(task, true);
            }
            self.returned.retain(|rest| rest.entry != entry);
            self.packed.remove(&entry);
        }
    }
}
