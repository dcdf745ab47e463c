//! The results so far of every entry, wherever its tests run.

use std::collections::BTreeMap;
use std::sync::mpsc::Sender;

use super::Observer;
use super::progress::{EntryProgress, EntryResult};
use crate::judge::{Judge, Outcome};
use crate::plan::Entry;

pub struct ResultCollector<'a> {
    judge: &'a Judge<'a>,
    entries: &'a [Entry<'a>],
    observer: Observer<'a>,
    started: usize,
    tests_unstarted: usize,
    active: BTreeMap<usize, EntryProgress<'a>>,
    /// Results that wait for earlier ones.
    finished: BTreeMap<usize, EntryResult>,
    sent: usize,
    sender: Option<Sender<EntryResult>>,
}

impl<'a> ResultCollector<'a> {
    /// Each entry's result is sent once, in the order of the entries.
    pub fn new(
        judge: &'a Judge<'a>,
        entries: &'a [Entry<'a>],
        observer: Observer<'a>,
        sender: Sender<EntryResult>,
    ) -> Self {
        let (active, finished) = Default::default();
        let tests_unstarted = entries.iter().map(|entry| entry.problem.tests.len()).sum();
        Self { judge, entries, observer, started: 0, tests_unstarted, active, finished, sent: 0, sender: Some(sender) }
    }

    /// The next entry that needs judging.
    pub fn start_next(&mut self) -> Option<usize> {
        loop {
            let (index, entry) = (self.started, self.entries.get(self.started)?);
            self.started += 1;
            self.tests_unstarted -= entry.problem.tests.len();
            let Some(judged) = (self.observer.settled)(entry) else {
                self.active.insert(index, EntryProgress::new(entry));
                return Some(index);
            };
            (self.observer.advanced)(entry.problem.tests.len() as u64);
            self.deliver(index, judged);
        }
    }

    /// At most this many tests are yet to be handed out, if entries are taken one after another.
    pub fn tests_untaken(&self) -> usize {
        self.tests_unstarted + self.active.values().next_back().map_or(0, EntryProgress::untaken)
    }

    pub fn progress(&mut self, entry: usize) -> &mut EntryProgress<'a> {
        self.active.get_mut(&entry).expect("an entry with open tasks is active")
    }

    /// With no outcome, the test was not run after all.
    pub fn record(&mut self, entry: usize, test: usize, outcome: Option<Outcome>) {
        (self.observer.advanced)(outcome.is_some().into());
        self.progress(entry).record(test, outcome);
    }

    /// Concludes the entry if nothing of it is left to do, and says whether it did.
    pub fn settle(&mut self, entry: usize) -> bool {
        self.progress(entry).is_finished().then(|| self.finish(entry)).is_some()
    }

    fn finish(&mut self, entry: usize) {
        let progress = self.active.remove(&entry).unwrap_or_else(|| EntryProgress::new(&self.entries[entry]));
        (self.observer.advanced)(progress.not_run() as u64);
        self.deliver(entry, progress.conclude(self.judge));
    }

    fn deliver(&mut self, entry: usize, judged: EntryResult) {
        self.finished.insert(entry, judged);
        while let (Some(result), Some(sender)) = (self.finished.remove(&self.sent), &self.sender) {
            sender.send(result).expect("results are received until the ledger closes");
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
