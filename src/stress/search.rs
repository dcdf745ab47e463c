//! Tries seeds in turn. The lowest that fails is the result, however many workers there are.

use std::collections::HashSet;

use super::worker::{FailingInput, StressWorker, Trial};
use crate::event::{Event, Observer};
use crate::judge::{Rerun, TimeBudget};

/// The most results that are held at once.
const BATCH: usize = 4096;

/// How a search ended.
pub enum Search {
    Passed,
    Failed {
        seed: u64,
        failure: Box<FailingInput>,
    },
    /// Something other than the solution failed.
    Stuck {
        seed: u64,
        why: String,
        input: Vec<u8>,
    },
    Interrupted,
}

/// A hash of the seed's input if that passes, or else the end of the search.
fn try_seed(worker: &mut StressWorker, seed: u64) -> (Result<blake3::Hash, Search>, Rerun) {
    let stuck = |why, input| Err(Search::Stuck { seed, why, input });
    let input = match worker.generate(seed) {
        Ok(input) => input,
        Err(fault) => return (stuck(fault.to_string(), Vec::new()), Rerun::Never),
    };

    let (result, rerun) = failure_on(worker, &input);
    let result = match result {
        Ok(None) => Ok(blake3::hash(&input)),
        Ok(Some(failure)) => Err(Search::Failed { seed, failure }),
        Err(why) => stuck(why, input),
    };
    (result, rerun)
}

/// The solution's failure on an input, if there is one, or why that cannot be told.
fn failure_on(
    worker: &mut StressWorker,
    input: &[u8],
) -> (Result<Option<Box<FailingInput>>, String>, Rerun) {
    match worker.try_input(input, TimeBudget::Normal) {
        Ok(Trial::Passed) => (Ok(None), Rerun::Never),
        Ok(Trial::Failed(failure)) => {
            let rerun = failure.outcome.rerun;
            (Ok(Some(failure)), rerun)
        }
        Ok(Trial::Unusable { why, rerun }) => (Err(why), rerun),
        Err(fault) => (Err(fault.to_string()), Rerun::Never),
    }
}

/// How the search ended, with the number of seeds that passed and of the different inputs among
/// them.
pub fn search(
    workers: &mut [StressWorker],
    first_seed: u64,
    runs: usize,
    observer: Observer,
) -> (Search, usize, usize) {
    let executor = workers[0].programs.executor;
    let cancel = executor.builder.cancel;
    let mut passed = 0;
    let mut inputs = HashSet::new();

    while passed < runs {
        let start = first_seed.wrapping_add(passed as u64);
        let work = |worker: &mut StressWorker, index| {
            let (result, rerun) = try_seed(worker, start.wrapping_add(index as u64));
            observer(Event::Advanced(result.is_ok().into()));
            (result, rerun)
        };

        for result in executor.map_until(workers, BATCH.min(runs - passed), work, Result::is_err) {
            match result {
                Ok(hash) => inputs.insert(hash),
                Err(_) if cancel.is_set() => break,
                Err(end) => return (end, passed, inputs.len()),
            };
            passed += 1;
        }

        if cancel.is_set() {
            return (Search::Interrupted, passed, inputs.len());
        }
    }

    (Search::Passed, passed, inputs.len())
}

/// [`failure_on`] for a test's input. Gives nothing if it was interrupted.
pub fn try_test(
    workers: &mut [StressWorker],
    input: &[u8],
) -> Option<Result<Option<Box<FailingInput>>, String>> {
    let executor = workers[0].programs.executor;
    let work = |worker: &mut StressWorker, _| failure_on(worker, input);
    executor.map_until(workers, 1, work, |_| true).pop()
}

/// Whether the generator gives the same input for the seed again.
pub fn is_repeatable(worker: &mut StressWorker, seed: u64, input: &[u8]) -> bool {
    !worker.generate(seed).is_ok_and(|again| again != input)
}
