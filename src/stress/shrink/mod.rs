//! Makes a failing input smaller, one step at a time, for as long as it fails in the same way.
//!
//! Steps are tried in a fixed order and the first that works is taken, so the result does not
//! depend on the number of workers. Each makes the text shorter or earlier in byte order, so the
//! shrinking always ends.

mod layout;
mod lists;
mod simpler;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::time::Instant;

use super::worker::{FailingInput, StressWorker, Trial};
use crate::event::{Event, Observer};
use crate::execute::LocalExecutor;
use crate::judge::{Outcome, Rerun, TimeBudget};
use crate::model::Verdict;
pub use layout::integer;
use layout::{Edit, Layout};

const CANDIDATES_PER_WORKER: usize = 8;

type Steps<'a> = Box<dyn Iterator<Item = Vec<Edit>> + 'a>;
type Pass = for<'a> fn(&'a Layout<'a>) -> Steps<'a>;

const PASSES: [Pass; 7] = [
    lists::without_cases,
    lists::without_lines,
    lists::without_columns,
    lists::without_anything,
    simpler::equal_numbers,
    simpler::single_numbers,
    simpler::characters,
];

/// The smallest failing input that was found.
pub struct Shrunk {
    pub failure: FailingInput,
    /// False if time ran out, or the user interrupted.
    pub is_finished: bool,
}

/// Time ran out, or the user interrupted.
pub struct Stopped;

/// Tries smaller inputs on several threads.
pub struct Shrinker<'a> {
    pub executor: &'a LocalExecutor<'a>,
    /// A validator refuses illegal inputs, so steps that may break the format are tried too.
    pub is_validated: bool,
    pub must_stop: &'a (dyn Fn() -> bool + Sync),
}

pub fn shrink(
    workers: &mut [StressWorker],
    original: &FailingInput,
    deadline: Instant,
    observer: Observer,
) -> Shrunk {
    let programs = workers[0].programs;
    let must_stop = || Instant::now() > deadline || programs.executor.builder.cancel.is_set();

    // A timeout counts only if it is far over the limit, or the result would be a borderline case.
    // So no candidate is run again.
    let budget = if original.outcome.verdict() == Verdict::Tle {
        TimeBudget::Extended
    } else {
        TimeBudget::Normal
    };
    let still_fails =
        |outcome: &Outcome| outcome.rerun == Rerun::Never && is_alike(outcome, &original.outcome);
    let try_candidate = |worker: &mut StressWorker, input: &[u8]| {
        observer(Event::Advanced(1));
        match worker.try_input(input, budget) {
            Ok(Trial::Failed(failure)) if still_fails(&failure.outcome) => Some(*failure),
            _ => None,
        }
    };

    let shrinker = Shrinker {
        executor: programs.executor,
        is_validated: !programs.validators.is_empty(),
        must_stop: &must_stop,
    };
    let (smallest, end) = shrinker.smallest(workers, &original.input, try_candidate);
    Shrunk {
        failure: smallest.unwrap_or_else(|| original.clone()),
        is_finished: end.is_ok(),
    }
}

impl Shrinker<'_> {
    /// What `try_input` gives for the smallest input that still fails, if any smaller one does, and
    /// whether all steps were tried.
    pub fn smallest<W: Send, T: Send>(
        &self,
        workers: &mut [W],
        original: &[u8],
        try_input: impl Fn(&mut W, &[u8]) -> Option<T> + Sync,
    ) -> (Option<T>, Result<(), Stopped>) {
        let must_stop = self.must_stop;
        let batch = workers.len() * CANDIDATES_PER_WORKER;
        let mut smallest = None;

        let end = reduce(original, self.is_validated, batch, |candidates| {
            let work = |worker: &mut W, index: usize| {
                if must_stop() {
                    return (Err(Stopped), Rerun::Never);
                }
                (Ok(try_input(worker, &candidates[index])), Rerun::Never)
            };
            let is_last = |result: &Result<_, _>| !matches!(result, Ok(None));
            let mut results = self
                .executor
                .map_until(workers, candidates.len(), work, is_last);

            match results.pop().transpose()?.flatten() {
                Some(found) => {
                    smallest = Some(found);
                    Ok(Some(results.len()))
                }
                None if must_stop() => Err(Stopped),
                None => Ok(None),
            }
        });
        (smallest, end)
    }
}

/// Whether two runs failed in the same way. A crash must have the same signal or exit code, and a
/// timeout the same clock.
fn is_alike(one: &Outcome, other: &Outcome) -> bool {
    match one.verdict() {
        Verdict::Rte | Verdict::Tle => {
            (&one.failure, one.failed_pass) == (&other.failure, other.failed_pass)
        }
        verdict => verdict == other.verdict(),
    }
}

/// Applies every kind of step until none works. `first_failing` gives the index of the first of
/// some inputs that still fails.
fn reduce(
    original: &[u8],
    is_validated: bool,
    batch: usize,
    mut first_failing: impl FnMut(&[Vec<u8>]) -> Result<Option<usize>, Stopped>,
) -> Result<(), Stopped> {
    let style = layout::Style::new(original, is_validated);
    let mut text = original.to_vec();
    let mut rejected = HashSet::new();

    loop {
        let before = text.clone();
        for pass in PASSES {
            // After a step that worked, the earlier ones would mostly fail again, so they are left
            // for the next round.
            let mut position = 0;
            'restart: loop {
                let layout = Layout::new(&text, &style);
                let mut steps = pass(&layout).enumerate().skip(position).peekable();
                while steps.peek().is_some() {
                    let candidates = steps
                        .by_ref()
                        .take(batch)
                        .map(|(index, edits)| (index, layout.edited(edits)));
                    let (positions, mut candidates): (Vec<_>, Vec<_>) = candidates
                        .filter(|(_, new)| {
                            (new.len(), new) < (text.len(), &text)
                                && !rejected.contains(&blake3::hash(new))
                        })
                        .unzip();

                    let found = first_failing(&candidates)?;
                    let tried_in_vain = &candidates[..found.unwrap_or(candidates.len())];
                    rejected.extend(tried_in_vain.iter().map(|new| blake3::hash(new)));
                    if let Some(index) = found {
                        drop(steps);
                        text = candidates.swap_remove(index);
                        position = positions[index];
                        continue 'restart;
                    }
                }
                break;
            }
        }

        if text == before {
            return Ok(());
        }
    }
}
