//! What is known so far of the suspects and of the inputs that catch them.

use std::collections::{BTreeMap, BTreeSet};

use super::probe::{self, Probe, Rejection, TrustedFailure};
use super::scope::Scope;
use super::suspects::{Passing, Suspect};
use super::test_order::Tests;
use super::workbench::{Workbench, Worker};
use crate::judge::{Outcome, Rerun};
use crate::model::{InputCounts, Verdict};

/// A suspect is given up after this many failures that did not repeat.
const MAX_FALSE_LEADS: usize = 3;

pub(super) struct Search<'s, 'a> {
    pub bench: &'s Workbench<'a>,
    pub tests: &'s Tests,
    pub scopes: &'s [Scope<'a>],
    pub suspects: &'s [Suspect],
    /// One for each suspect.
    pub records: Vec<Record>,
    pub catchers: Vec<Catcher>,
    /// The shortest input on which each trusted solution fails.
    pub faults: BTreeMap<String, (Vec<u8>, TrustedFailure)>,
    /// The legal inputs that have yet to be tried under the problem's own time limit.
    pub slow_inputs: BTreeSet<SlowInput>,
    pub counts: InputCounts,
    pub notes: Vec<String>,
}

#[derive(Clone, Default)]
pub(super) struct Record {
    pub passed_inputs: usize,
    pub false_leads: usize,
    /// It failed on a new input, and time ran out or judging failed before that was settled.
    pub has_open_lead: bool,
    /// It failed on a new input that a trusted solution fails too.
    pub has_disputed_lead: bool,
    pub is_caught: bool,
}

/// An input that was too slow for a quick round.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct SlowInput {
    pub scope: usize,
    pub input: Vec<u8>,
}

/// An input that all trusted solutions pass, with the confirmed failures of suspects.
pub(super) struct Catcher {
    pub scope: usize,
    pub probe: Probe,
    pub failures: BTreeMap<usize, Outcome>,
}

impl<'s, 'a> Search<'s, 'a> {
    pub fn new(
        bench: &'s Workbench<'a>,
        tests: &'s Tests,
        scopes: &'s [Scope<'a>],
        suspects: &'s [Suspect],
        notes: Vec<String>,
    ) -> Self {
        Self {
            bench,
            tests,
            scopes,
            suspects,
            records: vec![Record::default(); suspects.len()],
            catchers: Vec::new(),
            faults: BTreeMap::new(),
            slow_inputs: BTreeSet::new(),
            counts: InputCounts::default(),
            notes,
        }
    }

    /// Runs every suspect on the tests that are cheap for its original, or else for the reference.
    pub fn screen(&self, workers: &mut [Worker<'a>]) {
        let everyone = 0..self.suspects.len();
        for trusted in 0..self.bench.trusted.len() {
            let is_like = |&index: &usize| self.suspects[index].original.unwrap_or(0) == trusted;
            let alike: Vec<_> = everyone.clone().filter(is_like).collect();
            for scope in self.scopes {
                let cheap = &scope.must_pass & self.tests.cheap_for(trusted);
                self.run_tests(workers, &alike, &cheap);
            }
        }
    }

    /// Runs the costly tests for the suspects that nothing has caught.
    pub fn run_remaining_tests(&self, workers: &mut [Worker<'a>]) {
        // Those that are known to be wrong come first, as the search is open until each has failed.
        for must_fail in [true, false] {
            for scope in self.scopes {
                let mut open = self.open_in(scope);
                open.retain(|&index| self.suspects[index].name.must_fail() == must_fail);
                self.run_tests(workers, &open, &scope.must_pass);
            }
        }
    }

    /// Runs those of the `wanted` tests that these suspects have yet to meet.
    pub fn run_tests(
        &self,
        workers: &mut [Worker<'a>],
        suspects: &[usize],
        wanted: &BTreeSet<usize>,
    ) {
        let mut undecided = suspects.to_vec();
        undecided.retain(|&index| self.suspects[index].known(wanted) == Passing::Unknown);
        self.bench.map(workers, &undecided, |worker, &index| {
            self.suspects[index].passes(self.bench, worker, self.tests, wanted)
        });
    }

    /// The suspects that are not caught, and pass a scope's tests as far as is known.
    pub fn open_in(&self, scope: &Scope) -> Vec<usize> {
        let is_open = |&index: &usize| {
            let record = &self.records[index];
            let known = self.suspects[index].known(&scope.must_pass);
            !record.is_caught
                && record.false_leads < MAX_FALSE_LEADS
                && matches!(known, Passing::Yes | Passing::Unknown)
        };
        (0..self.suspects.len()).filter(is_open).collect()
    }

    pub fn open_suspects(&self) -> usize {
        let open = self.scopes.iter().flat_map(|scope| self.open_in(scope));
        open.collect::<BTreeSet<_>>().len()
    }

    pub fn record_fault(&mut self, input: &[u8], failure: TrustedFailure) {
        // On an input that may be illegal, only two different answers are worth a look.
        let is_disagreement =
            failure.verdict == Verdict::Wa && failure.solution != self.bench.trusted[0].name;
        if !self.bench.checks_legality() && !is_disagreement {
            return;
        }

        let known = self.faults.get(&failure.solution);
        if known.is_none_or(|(shortest, _)| input.len() < shortest.len()) {
            self.faults
                .insert(failure.solution.clone(), (input.into(), failure));
        }
    }

    /// Whether all trusted solutions pass. If one does not, that is recorded as a fault.
    pub fn is_agreed(&mut self, workers: &mut [Worker<'a>], probe: &Probe) -> bool {
        let bench = self.bench;
        let mut results = bench.map(workers, &[probe], |worker, probe| {
            probe::with_rerun(probe::cross_check(bench, worker, probe))
        });
        match results.pop() {
            Some(Ok(())) => true,
            Some(Err(Rejection::TrustedFails(failure))) => {
                self.record_fault(&probe.input, failure);
                false
            }
            Some(Err(_)) | None => false,
        }
    }

    /// The confirmed failures of these suspects on a probe.
    pub fn confirm(
        &self,
        workers: &mut [Worker<'a>],
        probe: &Probe,
        suspects: &[usize],
    ) -> BTreeMap<usize, Outcome> {
        let results = self.bench.map(workers, suspects, |worker, &index| {
            if self.bench.clock.must_stop() {
                return (None, Rerun::Never);
            }
            let failure = self.suspects[index].confirm(self.bench, worker, probe);
            (failure.map(|failure| (index, failure)), Rerun::Never)
        });
        results.into_iter().flatten().collect()
    }
}
