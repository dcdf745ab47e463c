//! Settles the legal inputs on which a trusted solution was stopped early.
//!
//! Only a run under the problem's own limit tells a slow input from one that it hangs on.

use super::probe::{self, Rejection};
use super::search::{Search, SlowInput};
use super::workbench::Worker;

/// Runs the trusted solutions on the waiting inputs, the shortest first, until the step ends or one
/// of them fails. The other inputs go on waiting.
pub(super) fn settle<'a>(search: &mut Search<'_, 'a>, workers: &mut [Worker<'a>]) {
    let bench = search.bench;
    let scopes = search.scopes;
    let mut waiting = Vec::from_iter(search.slow_inputs.clone());
    waiting.sort_by_key(|slow| slow.input.len());

    for batch in waiting.chunks(workers.len()) {
        if bench.clock.must_stop() || !search.faults.is_empty() {
            return;
        }

        let results = bench.map(workers, batch, |worker, SlowInput { scope, input }| {
            probe::with_rerun(probe::make(bench, worker, &scopes[*scope], input, &[]))
        });
        for (slow, result) in batch.iter().zip(results) {
            match result {
                Err(Rejection::Fault(_)) => continue,
                Err(Rejection::TrustedFails(failure)) => search.record_fault(&slow.input, failure),
                _ => {}
            }
            search.slow_inputs.remove(slow);
        }
    }
}
