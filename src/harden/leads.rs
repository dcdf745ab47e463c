//! Finds leads, and settles them. A lead is a suspect's failure in one quick run on a new input.
//!
//! It becomes a catch if the suspect passes the tests, all trusted solutions pass the input, and the
//! failure repeats under the real limits.

use super::pace::{Cost, Pace, Round};
use super::probe::Probe;
use super::search::{Catcher, Search};
use super::suspects::{Lead, Passing};
use super::workbench::Worker;
use crate::judge::Rerun;

/// For each probe, the suspects that seem to fail on it and on no earlier one.
pub(super) fn find<'a>(
    search: &mut Search<'_, 'a>,
    workers: &mut [Worker<'a>],
    pace: &Pace,
    round: Round,
    probes: &[Probe],
) -> Vec<Vec<usize>> {
    let bench = search.bench;
    let mut open = search.open_in(&search.scopes[round.scope(search.scopes.len())]);
    if round.cost == Cost::Costly {
        // The round may end before all have had their turn.
        fastrand::Rng::with_seed(round.number as u64).shuffle(&mut open);
        open.sort_by_key(|&index| !search.suspects[index].may_depend_on_size());
    }

    let results = bench.map(workers, &open, |worker, &suspect| {
        let stride = match search.suspects[suspect].original {
            Some(original) if pace.is_timed => search.tests.stride(bench, original),
            _ => 1,
        };
        // Which of the probes are skipped differs between suspects and between rounds.
        let first = (suspect + round.number) % stride.min(probes.len()).max(1);

        let mut passed = 0;
        for (index, probe) in probes.iter().enumerate().skip(first).step_by(stride) {
            if bench.clock.must_stop() {
                break;
            }

            match search.suspects[suspect].try_probe(bench, worker, probe) {
                Lead::Passes => passed += 1,
                Lead::Fails(_) => return ((passed, Some(index)), Rerun::Never),
                Lead::Unknown => {}
            }
        }
        ((passed, None), Rerun::Never)
    });

    let mut leads = vec![Vec::new(); probes.len()];
    for (suspect, (passed, failed)) in open.into_iter().zip(results) {
        search.records[suspect].passed_inputs += passed;
        if let Some(index) = failed {
            leads[index].push(suspect);
        }
    }
    leads
}

/// Runs the tests that the suspects with leads have yet to meet. The step goes on until `end`.
pub(super) fn run_tests<'a>(
    search: &mut Search<'_, 'a>,
    workers: &mut [Worker<'a>],
    scope: usize,
    suspects: &[usize],
    pace: &Pace,
    end: f64,
) {
    let clock = search.bench.clock;
    let wanted = &search.scopes[scope].must_pass;
    let is_mutant = |index: &usize| search.suspects[*index].original.is_some();
    let (mut mutants, others): (Vec<_>, Vec<_>) = suspects.iter().copied().partition(is_mutant);
    clock.end_step_at(end);
    search.run_tests(workers, &others, wanted);

    // A slow solution's mutants could take the whole budget, so they go on after their next lead.
    mutants.sort_unstable();
    clock.end_step_at(end.min(clock.used() + pace.share_for_tests()));
    search.run_tests(workers, &mutants, wanted);
    let is_cut_short = clock.must_stop();
    clock.end_step_at(end);

    for &suspect in suspects {
        if search.suspects[suspect].known(wanted) == Passing::Unknown {
            let record = &mut search.records[suspect];
            record.has_open_lead = true;
            record.false_leads += usize::from(!is_cut_short);
        }
    }
}

/// The probe with those of the suspects that pass the tests and really fail on it, if any do.
pub(super) fn follow<'a>(
    search: &mut Search<'_, 'a>,
    workers: &mut [Worker<'a>],
    scope: usize,
    probe: Probe,
    suspects: &[usize],
) -> Option<Catcher> {
    let wanted = &search.scopes[scope].must_pass;
    let mut passing = suspects.to_vec();
    passing.retain(|&index| search.suspects[index].known(wanted) == Passing::Yes);
    if passing.is_empty() {
        return None;
    }
    if !search.is_agreed(workers, &probe) {
        for suspect in passing {
            search.records[suspect].has_disputed_lead = true;
        }
        return None;
    }

    let failures = search.confirm(workers, &probe, &passing);
    let is_cut_short = search.bench.clock.must_stop();
    for suspect in passing {
        let record = &mut search.records[suspect];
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
