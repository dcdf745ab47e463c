//! Tries seeds in turn. The lowest that fails is the result, however many workers there are.

use std::collections::HashSet;

use super::worker::{FailingInput, StressWorker, Trial};
use crate::schedule::in_parallel;

/// Bounds the results that are held at once.
const BATCH: usize = 4096;

pub enum Search {
    Passed {
        distinct_inputs: usize,
    },
    Failed {
        seed: u64,
        failure: Box<FailingInput>,
    },
    /// The fault is not the solution's.
    Stuck {
        seed: u64,
        why: String,
        input: Vec<u8>,
    },
    Interrupted {
        passed: usize,
    },
}

/// Gives a hash of the input that passed.
fn try_seed(worker: &mut StressWorker, seed: u64) -> Result<blake3::Hash, Search> {
    let stuck = |why, input| Search::Stuck { seed, why, input };
    let input = worker.generate(seed).map_err(|fault| stuck(fault.to_string(), Vec::new()))?;
    match worker.try_input(&input, false) {
        Ok(Trial::Passed) => Ok(blake3::hash(&input)),
        Ok(Trial::Failed(failure)) => Err(Search::Failed { seed, failure }),
        Ok(Trial::Void(why)) => Err(stuck(why, input)),
        Err(fault) => Err(stuck(fault.to_string(), input)),
    }
}

pub fn search(workers: &mut [StressWorker], first_seed: u64, runs: usize, advanced: &(dyn Fn() + Sync)) -> Search {
    let judge = workers[0].programs.judge;
    let (mut passed, mut inputs) = (0, HashSet::new());
    while passed < runs {
        let start = first_seed.wrapping_add(passed as u64);
        let work = |worker: &mut StressWorker, index| {
            try_seed(worker, start.wrapping_add(index as u64)).inspect(|_| advanced())
        };
        for result in in_parallel(judge, workers, BATCH.min(runs - passed), work, Result::is_err) {
            let result = match result {
                // Load must not decide, so it runs again with the host to itself.
                Err(Search::Failed { seed, failure }) if failure.is_in_doubt => try_seed(&mut workers[0], seed),
                result => result,
            };
            match result {
                Ok(hash) => drop(inputs.insert(hash)),
                Err(_) if judge.cancel.is_set() => break,
                Err(end) => return end,
            }
            passed += 1;
        }
        if judge.cancel.is_set() {
            return Search::Interrupted { passed };
        }
    }
    Search::Passed { distinct_inputs: inputs.len() }
}

/// Whether the generator gives the same input for the seed again.
pub fn is_repeatable(worker: &mut StressWorker, seed: u64, input: &[u8]) -> bool {
    !worker.generate(seed).is_ok_and(|again| again != input)
}
