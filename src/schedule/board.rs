//! Decides what each worker does next.
//!
//! Load must not decide a verdict, so a test that ran out of time beside other work runs again
//! with the host to itself.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::sync::mpsc::Sender;

use super::Settled;
use super::progress::{Judged, Programs, Progress};
use crate::judge::{BuildError, Doubt, Judge, Outcome};
use crate::model::Verdict;
use crate::plan::Entry;

/// Reruns hold up every worker. After this many that changed nothing, a solution's tests get extra
/// time instead, and only those that end within it are run again.
const RERUNS_BEFORE_PATIENCE: usize = 3;

pub enum Next {
    Task(Task, Ticket),
    Wait,
    Done,
}

pub enum Task {
    Build,
    Test { index: usize, programs: Arc<Programs>, patient: bool },
}

pub struct Ticket {
    pub entry: usize,
    number: u64,
    joined_others: bool,
    is_rerun: bool,
}

pub struct Board<'a> {
    judge: &'a Judge<'a>,
    entries: &'a [Entry<'a>],
    started: usize,
    active: BTreeMap<usize, Progress<'a>>,
    /// Results that wait for earlier ones.
    finished: BTreeMap<usize, Judged>,
    sent: usize,
    sender: Option<Sender<Judged>>,
    settled: Settled<'a>,
    advanced: &'a (dyn Fn(u64) + Sync),
    tickets: u64,
    running: usize,
    /// Entry and test.
    reruns: VecDeque<(usize, usize)>,
    is_rerunning: bool,
}

impl<'a> Board<'a> {
    pub fn new(
        judge: &'a Judge<'a>,
        entries: &'a [Entry<'a>],
        sender: Sender<Judged>,
        settled: Settled<'a>,
        advanced: &'a (dyn Fn(u64) + Sync),
    ) -> Self {
        Self {
            judge,
            entries,
            started: 0,
            active: BTreeMap::new(),
            finished: BTreeMap::new(),
            sent: 0,
            sender: Some(sender),
            settled,
            advanced,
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
            if self.active[&entry].wants(test) {
                self.is_rerunning = true;
                return self.test_task(entry, test);
            }
            self.progress(entry).record(test, None);
            self.settle(entry);
        }
        if let Some(entry) = current
            && let Some(test) = self.active.get_mut(&entry).and_then(Progress::take_test)
        {
            return self.test_task(entry, test);
        }
        while let Some(entry) = self.entries.get(self.started) {
            let index = self.started;
            self.started += 1;
            let Some(judged) = (self.settled)(entry) else {
                self.active.insert(index, Progress::new(entry));
                return Next::Task(Task::Build, self.ticket(index));
            };
            (self.advanced)(entry.problem.tests.len() as u64);
            self.deliver(index, judged);
        }
        match self.active.iter_mut().find_map(|(&entry, progress)| Some((entry, progress.take_test()?))) {
            Some((entry, test)) => self.test_task(entry, test),
            None if self.running == 0 => Next::Done,
            None => Next::Wait,
        }
    }

    fn test_task(&mut self, entry: usize, index: usize) -> Next {
        let progress = &self.active[&entry];
        let Some(Ok(programs)) = progress.programs.clone() else { unreachable!("tests follow a good build") };
        let patient = !self.is_rerunning && progress.confirmed_timeouts >= RERUNS_BEFORE_PATIENCE;
        Next::Task(Task::Test { index, programs, patient }, self.ticket(entry))
    }

    fn ticket(&mut self, entry: usize) -> Ticket {
        self.tickets += 1;
        self.running += 1;
        Ticket { entry, number: self.tickets, joined_others: self.running > 1, is_rerun: self.is_rerunning }
    }

    fn progress(&mut self, entry: usize) -> &mut Progress<'a> {
        self.active.get_mut(&entry).expect("an entry with open tasks is active")
    }

    pub fn built(&mut self, ticket: Ticket, programs: Result<Programs, BuildError>) {
        self.running -= 1;
        self.progress(ticket.entry).programs = Some(programs.map(Arc::new));
        self.settle(ticket.entry);
    }

    pub fn needs_rerun(&self, ticket: &Ticket, doubt: Doubt) -> bool {
        let was_crowded = ticket.joined_others || ticket.number != self.tickets;
        !ticket.is_rerun && (doubt == Doubt::Always || (doubt == Doubt::IfCrowded && was_crowded))
    }

    pub fn tested(&mut self, ticket: Ticket, test: usize, mut outcome: Option<Outcome>) {
        self.running -= 1;
        self.is_rerunning = false;
        let doubt = outcome.as_ref().map_or(Doubt::None, |outcome| outcome.doubt);
        if self.needs_rerun(&ticket, doubt) {
            return self.reruns.push_back((ticket.entry, test));
        }
        if let Some(Outcome { result, .. }) = &mut outcome {
            result.rerun_alone = ticket.is_rerun;
            self.progress(ticket.entry).confirmed_timeouts +=
                usize::from(ticket.is_rerun && result.verdict == Verdict::Tle);
            (self.advanced)(1);
        }
        self.progress(ticket.entry).record(test, outcome);
        self.settle(ticket.entry);
    }

    fn settle(&mut self, entry: usize) {
        if self.progress(entry).is_finished() {
            self.finish(entry);
        }
    }

    fn finish(&mut self, entry: usize) {
        let progress = self.active.remove(&entry).unwrap_or_else(|| Progress::new(&self.entries[entry]));
        (self.advanced)(progress.not_run() as u64);
        self.deliver(entry, progress.conclude(self.judge));
    }

    fn deliver(&mut self, entry: usize, judged: Judged) {
        self.finished.insert(entry, judged);
        while let (Some(result), Some(sender)) = (self.finished.remove(&self.sent), &self.sender) {
            sender.send(result).expect("results are received until the board closes");
            self.sent += 1;
        }
    }

    /// Gives what there is of the entries that an interruption left unfinished.
    pub fn close(&mut self) {
        while self.sent < self.entries.len() {
            self.finish(self.sent);
        }
        self.sender = None;
    }
}
