//! Makes few small tests of the inputs that caught suspects.
//!
//! Each step only adds confirmed catches to those of the search, so none is lost when time runs out.

use super::cover::{self, Candidate};
use super::probe::{self, Probe};
use super::search::{Catcher, Search};
use super::suspects::{Lead, Passing};
use super::workbench::Worker;
use crate::judge::Rerun;
use crate::model::Verdict;
use crate::stress::Shrinker;

/// The share of the time for choosing in which each input meets the other inputs' suspects.
const CROSSING_SHARE: f64 = 0.3;
/// The share of an input's time that is for shrinking. The rest is for confirming the result.
const SHRINKING_SHARE: f64 = 0.7;

/// The indices of the catchers that become tests.
pub(super) fn choose<'a>(search: &mut Search<'_, 'a>, workers: &mut [Worker<'a>]) -> Vec<usize> {
    let clock = search.bench.clock;
    let end = clock.step_end();
    let allow = |share: f64| clock.end_step_at(clock.used() + (end - clock.used()) * share);

    allow(CROSSING_SHARE);
    cross(search, workers);

    let chosen = smallest_set(&search.catchers);
    let mut is_cut_short = false;
    for (place, &index) in chosen.iter().enumerate() {
        allow(SHRINKING_SHARE / (chosen.len() - place) as f64);
        let smaller = shrink(search, workers, &search.catchers[index]);
        is_cut_short |= clock.must_stop();

        clock.end_step_at(end);
        if let Some(probe) = smaller {
            add_catcher(search, workers, search.catchers[index].scope, probe);
        }
    }

    if is_cut_short {
        let note = "shrinking was cut short, so smaller inputs may catch as much";
        search.notes.push(note.into());
    }
    smallest_set(&search.catchers)
}

fn smallest_set(catchers: &[Catcher]) -> Vec<usize> {
    let candidate = |catcher: &Catcher| Candidate {
        catches: catcher.failures.keys().copied().collect(),
        size: catcher.probe.input.len(),
    };
    cover::smallest(&catchers.iter().map(candidate).collect::<Vec<_>>())
}

/// The caught suspects that are known to pass the tests of a scope.
fn caught_in(search: &Search, scope: usize) -> Vec<usize> {
    let wanted = &search.scopes[scope].must_pass;
    let counts = |&index: &usize| {
        search.records[index].is_caught && search.suspects[index].known(wanted) == Passing::Yes
    };
    (0..search.suspects.len()).filter(counts).collect()
}

/// Tries each caught suspect on the other inputs. Timeouts are left out, as they are slow to confirm.
fn cross<'a>(search: &mut Search<'_, 'a>, workers: &mut [Worker<'a>]) {
    let bench = search.bench;
    for scope in 0..search.scopes.len() {
        let suspects = caught_in(search, scope);
        let results = bench.map(workers, &suspects, |worker, &index| {
            let suspect = &search.suspects[index];
            let mut failures = Vec::new();
            for (place, catcher) in search.catchers.iter().enumerate() {
                if catcher.scope == scope
                    && !catcher.failures.contains_key(&index)
                    && !bench.clock.must_stop()
                    && let Lead::Fails(verdict) = suspect.try_probe(bench, worker, &catcher.probe)
                    && verdict != Verdict::Tle
                    && let Some(failure) = suspect.confirm(bench, worker, &catcher.probe)
                {
                    failures.push((place, failure));
                }
            }
            (failures, Rerun::Never)
        });

        for (suspect, failures) in suspects.into_iter().zip(results) {
            for (place, failure) in failures {
                search.catchers[place].failures.insert(suspect, failure);
            }
        }
    }
}

/// A smaller input on which all of a catcher's suspects seem to fail as before.
fn shrink<'a>(
    search: &Search<'_, 'a>,
    workers: &mut [Worker<'a>],
    catcher: &Catcher,
) -> Option<Probe> {
    let bench = search.bench;
    let try_candidate = |worker: &mut Worker<'a>, input: &[u8]| {
        let probe = probe::make(bench, worker, &search.scopes[catcher.scope], input, &[]).ok()?;
        let keeps_all = catcher.failures.iter().all(|(&index, failure)| {
            !bench.clock.must_stop()
                && search.suspects[index].try_probe(bench, worker, &probe)
                    == Lead::Fails(failure.verdict())
        });
        keeps_all.then_some(probe)
    };

    let shrinker = Shrinker {
        executor: bench.executor,
        is_validated: bench.checks_legality(),
        must_stop: &|| bench.clock.must_stop(),
    };
    // The result so far is useful even if time ran out.
    let (smallest, _) = shrinker.smallest(workers, &catcher.probe.input, try_candidate);
    smallest
}

/// Adds a shrunk input, with all caught suspects that really fail on it.
fn add_catcher<'a>(
    search: &mut Search<'_, 'a>,
    workers: &mut [Worker<'a>],
    scope: usize,
    probe: Probe,
) {
    if search.is_agreed(workers, &probe) {
        let failures = search.confirm(workers, &probe, &caught_in(search, scope));
        search.catchers.push(Catcher {
            scope,
            probe,
            failures,
        });
    }
}
