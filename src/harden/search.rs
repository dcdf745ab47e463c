//! Tries the suspects that pass the tests on new inputs, in rounds.
//!
//! A round's inputs are made first, and then each suspect meets all of them in turn. So a suspect
//! keeps its sandbox, and the result does not depend on the number of workers.

use std::collections::{BTreeMap, BTreeSet};

use super::inputs::InputMaker;
use super::pace::{Cost, Pace, Round};
use super::probe::{self, Probe, Rejection, TrustedFailure};
use super::scope::Scope;
use super::suspects::{Lead, Passing, Suspect};
use super::test_order::Tests;
use super::workbench::{Workbench, Worker};
use crate::judge::{Outcome, Rerun};
use crate::model::{InputCounts, Verdict};

/// All trusted solutions meet the inputs of one round in this many, and every input that catches.
const ROUNDS_PER_CROSS_CHECK: usize = 8;
/// The share of the budget that this may take in one round, as some of them may be slow.
const CROSS_CHECK_SHARE: f64 = 0.04;

/// After this many tries in a row that gave no new input, there is none left to find.
const MAX_IDLE_TRIES: usize = 3000;

/// A suspect is given up after this many failures that did not repeat.
const MAX_FALSE_LEADS: usize = 3;

/// The shares of the budget after which no round starts, with and without inputs to shrink.
const ENDS_WITH_CATCHES: f64 = 0.7;
const ENDS_WITHOUT: f64 = 0.85;
/// The further share in which a round's leads may be confirmed.
const CONFIRMING: f64 = 0.1;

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
        for scope in self.scopes {
            self.run_tests(workers, &self.open_in(scope), &scope.must_pass);
        }
    }

    fn run_tests(&self, workers: &mut [Worker<'a>], suspects: &[usize], wanted: &BTreeSet<usize>) {
        let mut undecided = suspects.to_vec();
        undecided.retain(|&index| self.suspects[index].known(wanted) == Passing::Unknown);
        self.bench.map(workers, &undecided, |worker, &index| {
            self.suspects[index].passes(self.bench, worker, self.tests, wanted)
        });
    }

    /// The suspects that are not caught, and pass a scope's tests as far as is known.
    fn open_in(&self, scope: &Scope) -> Vec<usize> {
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

    pub fn run(&mut self, workers: &mut [Worker<'a>], seed: u64, tries: Option<usize>) {
        let bench = self.bench;
        let new_maker = |scope| InputMaker::new(bench, scope);
        let mut makers: Vec<_> = self.scopes.iter().map(new_maker).collect();
        let mut random = fastrand::Rng::with_seed(seed);
        let mut pace = Pace::new(tries.is_none());
        let mut idle_tries = 0;

        loop {
            let round = pace.next();
            let mut size = round.size(makers.len());
            if let Some(tries) = tries {
                size = size.min(tries - self.counts.tries);
            }
            bench.clock.end_step_at(self.end());
            let is_pointless = self.open_suspects() == 0 && bench.trusted.len() == 1;
            if bench.clock.must_stop() || size == 0 || is_pointless || idle_tries > MAX_IDLE_TRIES {
                break;
            }

            let seeds: Vec<_> = (0..size).map(|_| random.u64(..)).collect();
            let maker = &mut makers[self.scope_of(round)];
            let used = self.counts.used;
            self.run_round(workers, maker, &mut pace, round, &seeds);
            if self.counts.used == used {
                idle_tries += size;
            } else {
                idle_tries = 0;
            }
        }
    }

    /// The share of the budget after which no round starts.
    fn end(&self) -> f64 {
        if self.catchers.is_empty() {
            ENDS_WITHOUT
        } else {
            ENDS_WITH_CATCHES
        }
    }

    fn scope_of(&self, round: Round) -> usize {
        round.number % self.scopes.len()
    }

    fn run_round(
        &mut self,
        workers: &mut [Worker<'a>],
        maker: &mut InputMaker,
        pace: &mut Pace,
        round: Round,
        seeds: &[u64],
    ) {
        let bench = self.bench;
        let (scope, end) = (self.scope_of(round), self.end());
        let start = bench.clock.used();

        let inputs = maker.round(
            bench,
            workers,
            round,
            seeds,
            &mut self.counts,
            &mut self.notes,
        );
        let mut probes = Vec::new();
        for (input, result) in inputs
            .iter()
            .zip(self.answer(workers, pace, round, &inputs))
        {
            match result {
                Ok(probe) => probes.push(probe),
                Err(rejection) => self.reject(maker, input, rejection),
            }
        }
        self.counts.used += probes.len();
        maker.learn_from(bench, &probes);

        bench
            .clock
            .end_step_at(end.min(bench.clock.used() + pace.share_for(round)));
        let leads = self.find_leads(workers, pace, round, &probes);
        pace.record(round, bench.clock.used() - start);
        tracing::debug!(
            start,
            end = bench.clock.used(),
            inputs = probes.len(),
            "a round ended"
        );

        self.test_leads(workers, scope, &leads.concat(), pace, end + CONFIRMING);
        for (probe, suspects) in probes.into_iter().zip(leads) {
            if let Some(catcher) = self.follow_leads(workers, scope, probe, &suspects) {
                maker.remember_catch(&catcher.probe.input);
                self.catchers.push(catcher);
            }
        }
    }

    /// Each input as a test. Now and then, every trusted solution is run on them.
    fn answer(
        &self,
        workers: &mut [Worker<'a>],
        pace: &Pace,
        round: Round,
        inputs: &[Vec<u8>],
    ) -> Vec<Result<Probe, Rejection>> {
        let bench = self.bench;
        let scope = &self.scopes[self.scope_of(round)];
        let is_quick = round.cost == Cost::Quick;
        let mut limits = Vec::new();
        if is_quick && pace.is_timed {
            limits = self.tests.quick_limits();
        }

        let turn = round.number / self.scopes.len();
        let is_due = is_quick && turn.is_multiple_of(ROUNDS_PER_CROSS_CHECK);
        let asks_all = is_due || self.open_suspects() == 0;
        let asking_ends = bench.clock.used() + CROSS_CHECK_SHARE;

        bench.map(workers, inputs, |worker, input| {
            if bench.clock.must_stop() {
                return probe::with_rerun(Err(Rejection::Doubtful("time ran out")));
            }
            let made = probe::make(bench, worker, scope, input, &limits);
            probe::with_rerun(made.and_then(|probe| {
                if asks_all && bench.clock.used() < asking_ends {
                    probe::cross_check(bench, worker, &probe)?;
                }
                Ok(probe)
            }))
        })
    }

    fn reject(&mut self, maker: &mut InputMaker, input: &[u8], rejection: Rejection) {
        if matches!(rejection, Rejection::Refused(_)) {
            self.counts.refused += 1;
        } else {
            self.counts.set_aside += 1;
        }

        match rejection {
            Rejection::Slow => maker.remember_slow(input),
            Rejection::TrustedFails(failure) => self.record_fault(input, failure),
            Rejection::Fault(fault) if !self.bench.clock.is_interrupted() => {
                self.notes.push(format!("an input was set aside: {fault}"));
            }
            Rejection::Refused(_) | Rejection::Doubtful(_) | Rejection::Fault(_) => {}
        }
    }

    fn record_fault(&mut self, input: &[u8], failure: TrustedFailure) {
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

    /// For each probe, the suspects that seem to fail on it and on no earlier one.
    fn find_leads(
        &mut self,
        workers: &mut [Worker<'a>],
        pace: &Pace,
        round: Round,
        probes: &[Probe],
    ) -> Vec<Vec<usize>> {
        let bench = self.bench;
        let mut open = self.open_in(&self.scopes[self.scope_of(round)]);
        if round.cost == Cost::Costly {
            // The round may end before all have had their turn.
            fastrand::Rng::with_seed(round.number as u64).shuffle(&mut open);
            open.sort_by_key(|&index| !self.suspects[index].may_depend_on_size());
        }

        let results = bench.map(workers, &open, |worker, &suspect| {
            let stride = match self.suspects[suspect].original {
                Some(original) if pace.is_timed => self.tests.stride(bench, original),
                _ => 1,
            };
            let first = (suspect + round.number) % stride.min(probes.len()).max(1);

            let mut passed = 0;
            for (index, probe) in probes.iter().enumerate().skip(first).step_by(stride) {
                if bench.clock.must_stop() {
                    break;
                }

                match self.suspects[suspect].try_probe(bench, worker, probe) {
                    Lead::Passes => passed += 1,
                    Lead::Fails(_) => return ((passed, Some(index)), Rerun::Never),
                    Lead::Unknown => {}
                }
            }
            ((passed, None), Rerun::Never)
        });

        let mut leads = vec![Vec::new(); probes.len()];
        for (suspect, (passed, failed)) in open.into_iter().zip(results) {
            self.records[suspect].passed_inputs += passed;
            if let Some(index) = failed {
                leads[index].push(suspect);
            }
        }
        leads
    }

    /// Runs the tests that the suspects with leads have yet to meet. The step goes on until `end`.
    fn test_leads(
        &mut self,
        workers: &mut [Worker<'a>],
        scope: usize,
        suspects: &[usize],
        pace: &Pace,
        end: f64,
    ) {
        let clock = self.bench.clock;
        let wanted = &self.scopes[scope].must_pass;
        let is_mutant = |index: &usize| self.suspects[*index].original.is_some();
        let (mut mutants, others): (Vec<_>, Vec<_>) = suspects.iter().copied().partition(is_mutant);
        clock.end_step_at(end);
        self.run_tests(workers, &others, wanted);

        // A slow solution's mutants could take the whole budget, so they go on after their next lead.
        mutants.sort_unstable();
        clock.end_step_at(end.min(clock.used() + pace.share_for_tests()));
        self.run_tests(workers, &mutants, wanted);
        let is_cut_short = clock.must_stop();
        clock.end_step_at(end);

        for &suspect in suspects {
            if self.suspects[suspect].known(wanted) == Passing::Unknown {
                let record = &mut self.records[suspect];
                record.has_open_lead = true;
                record.false_leads += usize::from(!is_cut_short);
            }
        }
    }

    /// The probe with those of the suspects that pass the tests and really fail on it, if any do.
    fn follow_leads(
        &mut self,
        workers: &mut [Worker<'a>],
        scope: usize,
        probe: Probe,
        suspects: &[usize],
    ) -> Option<Catcher> {
        let wanted = &self.scopes[scope].must_pass;
        let mut passing = suspects.to_vec();
        passing.retain(|&index| self.suspects[index].known(wanted) == Passing::Yes);
        if passing.is_empty() {
            return None;
        }
        if !self.is_agreed(workers, &probe) {
            for suspect in passing {
                self.records[suspect].has_disputed_lead = true;
            }
            return None;
        }

        let failures = self.confirm(workers, &probe, &passing);
        let is_cut_short = self.bench.clock.must_stop();
        for suspect in passing {
            let record = &mut self.records[suspect];
            record.is_caught = failures.contains_key(&suspect);
            if !record.is_caught {
                record.false_leads += 1;
                record.has_open_lead |= is_cut_short;
            }
        }
        (!failures.is_empty()).then_some(Catcher {
            scope,
            probe,
            failures,
        })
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
