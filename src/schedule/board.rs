//! Decides what each worker does next.
//!
//! Load must not decide a verdict, so a test that ran out of time beside other work runs again
//! with the host to itself.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use super::{Built, ResultCollector};
use crate::judge::{BuildError, Executable, Jury, Outcome, RERUNS_BEFORE_PATIENCE, Rerun};

pub struct Programs {
    pub solution: Arc<Executable>,
    pub jury: Jury,
}

pub enum Next {
    Task(Task, RunningTask),
    Wait,
    Done,
}

pub enum Task {
    Build,
    Test { index: usize, programs: Arc<Programs>, patient: bool },
}

pub struct RunningTask {
    pub entry: usize,
    number: u64,
    joined_others: bool,
    is_rerun: bool,
}

pub struct TaskQueue<'a> {
    pub collector: ResultCollector<'a>,
    /// Of the entries that are built and not yet finished.
    programs: BTreeMap<usize, Arc<Programs>>,
    tickets: u64,
    running: usize,
    /// Entry and test.
    reruns: VecDeque<(usize, usize)>,
    is_rerunning: bool,
}

impl<'a> TaskQueue<'a> {
    pub fn new(collector: ResultCollector<'a>) -> Self {
        Self {
            collector,
            programs: BTreeMap::new(),
            tickets: 0,
            running: 0,
            reruns: VecDeque::new(),
            is_rerunning: false,
        }
    }

    /// A worker stays with its entry, whose sandbox it has, and shares another's only at the end.
    pub fn next(&mut self, current: Option<usize>) -> Next {
        if self.is_rerunning || (!self.reruns.is_empty() && self.running > 0) {
            return Next::Wait;
        }
        while let Some((entry, test)) = self.reruns.pop_front() {
            if self.collector.progress(entry).wants(test) {
                self.is_rerunning = true;
                return self.test_task(entry, test);
            }
            self.collector.record(entry, test, None);
            self.settle(entry);
        }
        if let Some(entry) = current.filter(|entry| self.programs.contains_key(entry))
            && let Some(test) = self.collector.progress(entry).take_test_after_samples()
        {
            return self.test_task(entry, test);
        }
        if let Some(entry) = self.collector.start_next() {
            return Next::Task(Task::Build, self.ticket(entry));
        }
        match self
            .programs
            .keys()
            .find_map(|&entry| Some((entry, self.collector.progress(entry).take_test_after_samples()?)))
        {
            Some((entry, test)) => self.test_task(entry, test),
            None if self.running == 0 => Next::Done,
            None => Next::Wait,
        }
    }

    fn test_task(&mut self, entry: usize, index: usize) -> Next {
        let patient = !self.is_rerunning && self.collector.progress(entry).confirmed_timeouts >= RERUNS_BEFORE_PATIENCE;
        Next::Task(Task::Test { index, programs: self.programs[&entry].clone(), patient }, self.ticket(entry))
    }

    fn ticket(&mut self, entry: usize) -> RunningTask {
        self.tickets += 1;
        self.running += 1;
        RunningTask { entry, number: self.tickets, joined_others: self.running > 1, is_rerun: self.is_rerunning }
    }

    pub fn built(&mut self, RunningTask { entry, .. }: RunningTask, programs: Result<Programs, BuildError>) {
        self.running -= 1;
        self.collector.progress(entry).built = Some(programs.map(|programs| {
            let built = Built {
                toolchain: programs.solution.toolchain.clone(),
                group_scorer: programs.jury.group_scorer.clone(),
            };
            self.programs.insert(entry, Arc::new(programs));
            built
        }));
        self.settle(entry);
    }

    pub fn needs_rerun(&self, ticket: &RunningTask, doubt: Rerun) -> bool {
        !ticket.is_rerun && doubt.calls_for_rerun(ticket.joined_others || ticket.number != self.tickets)
    }

    pub fn tested(&mut self, ticket: RunningTask, test: usize, mut outcome: Option<Outcome>) {
        self.running -= 1;
        self.is_rerunning = false;
        if let Some(Outcome { result, doubt, .. }) = &mut outcome {
            if self.needs_rerun(&ticket, *doubt) {
                return self.reruns.push_back((ticket.entry, test));
            }
            result.rerun_alone = ticket.is_rerun;
        }
        self.collector.record(ticket.entry, test, outcome);
        self.settle(ticket.entry);
    }

    fn settle(&mut self, entry: usize) {
        if self.collector.settle(entry) {
            self.programs.remove(&entry);
        }
    }
}
