//! Runs a suspect on the problem's tests and on new inputs.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;
use std::time::Duration;

use super::probe::Probe;
use super::test_order::Tests;
use super::workbench::{Workbench, Worker};
use crate::build::Programs;
use crate::judge::{Outcome, Rerun, TimeBudget};
use crate::model::{Mistake, SCORE_ROUNDING, SuspectName, Test, Verdict};

/// How often a failure must repeat under the real limits. A timeout is run only once, for longer.
const CONFIRMATIONS: usize = 3;

pub struct Suspect {
    pub name: SuspectName,
    programs: Programs,
    /// The index of the trusted solution that it is a mutant of.
    pub(super) original: Option<usize>,
    /// How it did on the tests that it has met.
    results: Mutex<BTreeMap<usize, Passing>>,
}

/// Whether a suspect passes a test, or several.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Passing {
    Yes,
    No,
    /// It broke a limit that is shorter than the real one.
    TooSlow,
    /// Time ran out, or it could not be judged.
    Unknown,
}

impl Suspect {
    pub fn new(name: SuspectName, programs: Programs, original: Option<usize>) -> Self {
        Self {
            name,
            programs,
            original,
            results: Mutex::default(),
        }
    }

    /// Whether its mistake may be one that only large inputs show.
    pub(super) fn may_depend_on_size(&self) -> bool {
        let SuspectName::Mutant(mutant) = &self.name else {
            return true;
        };
        matches!(
            mutant.mistake,
            Mistake::NarrowerType
                | Mistake::SmallerArray
                | Mistake::SmallInfinity
                | Mistake::MissingModulo
        )
    }

    /// What the runs so far say of these tests.
    pub(super) fn known(&self, wanted: &BTreeSet<usize>) -> Passing {
        let results = self.results.lock().expect("no thread panics");
        let mut known = Passing::Yes;
        for test in wanted {
            match results.get(test) {
                Some(Passing::Yes) => {}
                None | Some(Passing::Unknown) => known = Passing::Unknown,
                Some(failed) => return *failed,
            }
        }
        known
    }

    /// Runs those of the tests that it has not passed yet, up to the first that it does not pass.
    pub(super) fn passes(
        &self,
        bench: &Workbench,
        worker: &mut Worker,
        tests: &Tests,
        wanted: &BTreeSet<usize>,
    ) -> (Passing, Rerun) {
        let results = || self.results.lock().expect("no thread panics");
        for test in tests
            .order()
            .into_iter()
            .filter(|test| wanted.contains(test))
        {
            if results().get(&test) == Some(&Passing::Yes) {
                continue;
            }
            if bench.clock.must_stop() {
                return (Passing::Unknown, Rerun::Never);
            }

            let (passing, rerun) = self.run_test(bench, worker, tests, test);
            results().insert(test, passing);
            if passing != Passing::Yes {
                tests.move_to_front(test);
                return (passing, rerun);
            }
        }
        (Passing::Yes, Rerun::Never)
    }

    fn run_test(
        &self,
        bench: &Workbench,
        worker: &mut Worker,
        tests: &Tests,
        index: usize,
    ) -> (Passing, Rerun) {
        let real = &bench.problem.tests[index];
        let needed = self
            .original
            .and_then(|original| tests.time(bench, worker, original, index));
        let Some(outcome) = self.run(bench, worker, real, needed) else {
            return (Passing::Unknown, Rerun::Never);
        };

        let loses_points = real
            .points
            .score(outcome.checker_score)
            .is_ok_and(|score| score + SCORE_ROUNDING < real.points.accepted);
        match outcome.verdict() {
            Verdict::Ac if !loses_points => (Passing::Yes, Rerun::Never),
            Verdict::Je | Verdict::Skip => (Passing::Unknown, outcome.rerun),
            Verdict::Tle if needed.is_some() => (Passing::TooSlow, Rerun::Never),
            _ => (Passing::No, outcome.rerun),
        }
    }

    /// One run, under a short limit if it is known what its original `needed`.
    fn run(
        &self,
        bench: &Workbench,
        worker: &mut Worker,
        test: &Test,
        needed: Option<Duration>,
    ) -> Option<Outcome> {
        let short = needed.map(|needed| bench.with_short_limit(test, needed));
        let test = short.as_ref().unwrap_or(test);
        bench.judge(
            &mut worker.suspect,
            &self.programs,
            test,
            TimeBudget::Normal,
        )
    }

    /// One quick run on a new input. A failure is only a lead.
    pub(super) fn try_probe(&self, bench: &Workbench, worker: &mut Worker, probe: &Probe) -> Lead {
        let needed = self.original.map(|original| probe.times[original]);
        let outcome = self.run(bench, worker, &probe.test, needed);
        match outcome.map(|outcome| outcome.verdict()) {
            Some(Verdict::Ac) => Lead::Passes,
            Some(Verdict::Je | Verdict::Skip) | None => Lead::Unknown,
            Some(verdict) => Lead::Fails(verdict),
        }
    }

    /// Its failure on a new input, if that repeats under the real limits and cannot be due to the
    /// host's load or to a driver.
    pub(super) fn confirm(
        &self,
        bench: &Workbench,
        worker: &mut Worker,
        probe: &Probe,
    ) -> Option<Outcome> {
        let mut last = None;
        for _ in 0..CONFIRMATIONS {
            let runner = &mut worker.suspect;
            let outcome = bench.judge(runner, &self.programs, &probe.test, TimeBudget::Extended)?;
            let verdict = outcome.verdict();
            let may_be_the_drivers = outcome.driver_doubt.is_some() && self.original.is_none();
            if matches!(verdict, Verdict::Ac | Verdict::Je | Verdict::Skip)
                || outcome.rerun != Rerun::Never
                || may_be_the_drivers
            {
                return None;
            }

            last = Some(outcome);
            if verdict == Verdict::Tle {
                break;
            }
        }
        last
    }
}

/// What one quick run suggests.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Lead {
    Passes,
    Fails(Verdict),
    Unknown,
}
