//! Tries the suspects that pass the tests on new inputs, in rounds.
//!
//! A round's inputs are made first, and then each suspect meets them in turn. So a suspect keeps its
//! sandbox, and the result does not depend on the number of workers.

use super::inputs::InputMaker;
use super::pace::{Cost, Pace, Round};
use super::probe::{self, Probe, Rejection};
use super::search::{Search, SlowInput};
use super::workbench::Worker;
use super::{leads, slow_inputs};

/// All trusted solutions meet the inputs of one round in this many, and every input that catches.
const ROUNDS_PER_CROSS_CHECK: usize = 8;
/// The share of the budget that this may take in one round, as some of them may be slow.
const CROSS_CHECK_SHARE: f64 = 0.04;

/// After this many tries in a row that gave no new input, there is none left to find.
const MAX_IDLE_TRIES: usize = 3000;

/// The shares of the budget after which no round starts, with and without inputs to shrink.
const ENDS_WITH_CATCHES: f64 = 0.7;
const ENDS_WITHOUT: f64 = 0.85;
/// The further share in which a round's leads may be confirmed.
const CONFIRMING: f64 = 0.1;
/// If nothing is found by this share, slow inputs go before new ones, so that the search can end
/// with all of them settled.
const SETTLING_STARTS: f64 = 0.5;

/// Goes on until the time or the tries are used up, or nothing is left to find.
pub(super) fn run<'a>(
    search: &mut Search<'_, 'a>,
    workers: &mut [Worker<'a>],
    seed: u64,
    tries: Option<usize>,
) {
    let bench = search.bench;
    let new_maker = |scope| InputMaker::new(bench, scope);
    let mut makers: Vec<_> = search.scopes.iter().map(new_maker).collect();
    let mut random = fastrand::Rng::with_seed(seed);
    let mut pace = Pace::new(tries.is_none());
    let mut idle_tries = 0;

    loop {
        let round = pace.next();
        let mut size = round.size(makers.len());
        if let Some(tries) = tries {
            size = size.min(tries - search.counts.tries);
        }
        bench.clock.end_step_at(last_start(search));
        let is_pointless = search.open_suspects() == 0 && bench.trusted.len() == 1;
        if bench.clock.must_stop() || size == 0 || is_pointless || idle_tries > MAX_IDLE_TRIES {
            break;
        }

        let seeds: Vec<_> = (0..size).map(|_| random.u64(..)).collect();
        let maker = &mut makers[round.scope(search.scopes.len())];
        let used = search.counts.used;
        run_round(search, workers, maker, &mut pace, round, &seeds);
        if search.counts.used == used {
            idle_tries += size;
        } else {
            idle_tries = 0;
        }

        if search.catchers.is_empty() && bench.clock.used() >= SETTLING_STARTS {
            bench.clock.end_step_at(1.0);
            slow_inputs::settle(search, workers);
        }
    }
}

/// The share of the budget after which no round starts.
fn last_start(search: &Search) -> f64 {
    if search.catchers.is_empty() {
        ENDS_WITHOUT
    } else {
        ENDS_WITH_CATCHES
    }
}

fn run_round<'a>(
    search: &mut Search<'_, 'a>,
    workers: &mut [Worker<'a>],
    maker: &mut InputMaker,
    pace: &mut Pace,
    round: Round,
    seeds: &[u64],
) {
    let bench = search.bench;
    let scope = round.scope(search.scopes.len());
    let end = last_start(search);
    let start = bench.clock.used();

    let inputs = maker.round(
        bench,
        workers,
        round,
        seeds,
        &mut search.counts,
        &mut search.notes,
    );
    let answered = answer(search, workers, pace, round, &inputs);

    let mut probes = Vec::new();
    for (input, result) in inputs.iter().zip(answered) {
        let slow = SlowInput {
            scope,
            input: input.clone(),
        };
        match &result {
            // Without a validator, a hang would only show that the input may be illegal.
            Err(Rejection::Slow) if bench.checks_legality() => {
                search.slow_inputs.insert(slow);
            }
            Ok(_) | Err(Rejection::TrustedFails(_)) => {
                search.slow_inputs.remove(&slow);
            }
            Err(_) => {}
        }

        match result {
            Ok(probe) => probes.push(probe),
            Err(rejection) => reject(search, maker, input, rejection),
        }
    }
    search.counts.used += probes.len();
    maker.learn_from(bench, &probes);

    let suspects_end = end.min(bench.clock.used() + pace.share_for(round));
    bench.clock.end_step_at(suspects_end);
    let found = leads::find(search, workers, pace, round, &probes);
    pace.record(round, bench.clock.used() - start);
    tracing::debug!(
        start,
        end = bench.clock.used(),
        inputs = probes.len(),
        "a round ended"
    );

    leads::run_tests(
        search,
        workers,
        scope,
        &found.concat(),
        pace,
        end + CONFIRMING,
    );
    for (probe, suspects) in probes.into_iter().zip(found) {
        if let Some(catcher) = leads::follow(search, workers, scope, probe, &suspects) {
            maker.remember_catch(&catcher.probe.input);
            search.catchers.push(catcher);
        }
    }
}

/// Each input as a test. Now and then, every trusted solution is run on them.
fn answer<'a>(
    search: &Search<'_, 'a>,
    workers: &mut [Worker<'a>],
    pace: &Pace,
    round: Round,
    inputs: &[Vec<u8>],
) -> Vec<Result<Probe, Rejection>> {
    let bench = search.bench;
    let scope = &search.scopes[round.scope(search.scopes.len())];
    let is_quick = round.cost == Cost::Quick;
    let mut limits = Vec::new();
    if is_quick && pace.is_timed {
        limits = search.tests.quick_limits();
    }

    let turn = round.turn(search.scopes.len());
    let is_due = is_quick && turn.is_multiple_of(ROUNDS_PER_CROSS_CHECK);
    let asks_all = is_due || search.open_suspects() == 0;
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

fn reject(search: &mut Search, maker: &mut InputMaker, input: &[u8], rejection: Rejection) {
    if matches!(rejection, Rejection::Refused(_)) {
        search.counts.refused += 1;
    } else {
        search.counts.set_aside += 1;
    }

    match rejection {
        Rejection::Slow => maker.remember_slow(input),
        Rejection::TrustedFails(failure) => search.record_fault(input, failure),
        Rejection::Fault(fault) if !search.bench.clock.is_interrupted() => {
            search
                .notes
                .push(format!("an input was set aside: {fault}"));
        }
        Rejection::Refused(_) | Rejection::Doubtful(_) | Rejection::Fault(_) => {}
    }
}
