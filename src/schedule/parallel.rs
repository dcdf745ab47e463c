//! Numbered pieces of work, spread over workers, with results that do not depend on their timing.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use crate::judge::Judge;

/// Gives the results for `0..count` in order, up to the first for which `is_last` holds.
/// Each thread has one of `workers` to itself.
pub fn in_parallel<W: Send, R: Send>(
    judge: &Judge,
    workers: &mut [W],
    count: usize,
    work: impl Fn(&mut W, usize) -> R + Sync,
    is_last: impl Fn(&R) -> bool + Sync,
) -> Vec<R> {
    let (next, end) = (AtomicUsize::new(0), AtomicUsize::new(count));
    let take_turns = |worker: &mut W| {
        let mut results = Vec::new();
        while !judge.cancel.is_set() {
            let index = next.fetch_add(1, Ordering::Relaxed);
            if index >= end.load(Ordering::Relaxed) {
                break;
            }
            let result = work(worker, index);
            if is_last(&result) {
                end.fetch_min(index + 1, Ordering::Relaxed);
            }
            results.push((index, result));
        }
        results
    };
    let mut results: Vec<_> = thread::scope(|scope| {
        let threads: Vec<_> = workers.iter_mut().map(|worker| scope.spawn(|| take_turns(worker))).collect();
        threads.into_iter().flat_map(|thread| thread.join().expect("no worker panics")).collect()
    });
    results.sort_by_key(|(index, _)| *index);
    results.into_iter().take(end.into_inner()).map(|(_, result)| result).collect()
}
