//! Finds wrong programs that pass a problem's tests, and the few small inputs that catch them.
//!
//! `suspects.rs` runs the suspects on the tests, `rounds.rs` tries those that pass on new inputs,
//! `leads.rs` settles their failures, and `selection.rs` makes few small tests of the inputs that
//! caught any. `search.rs` holds what they learn. Short time limits only steer the search: every
//! catch is confirmed under the problem's own limits.

mod calibration;
mod clock;
mod cover;
mod edits;
mod inputs;
mod leads;
mod methods;
pub mod mutants;
mod pace;
mod probe;
mod rounds;
mod scope;
mod search;
mod selection;
mod slow_inputs;
mod summary;
mod suspects;
mod test_order;
mod workbench;

pub use clock::Clock;
pub use summary::Findings;
pub use suspects::Suspect;
pub use workbench::{InputGenerator, Trusted, Workbench};

use crate::event::{Event, HardenEvent, Observer};
use crate::model::Diagnostic;
use search::Search;

/// The share of the budget for finding the tests that are quick for the trusted solutions.
const TIMING_SHARE: f64 = 0.08;
/// The shares of the budget after which a step ends.
const SCREENING_ENDS: f64 = 0.55;
const SELECTION_ENDS: f64 = 0.95;

/// Examines the suspects, with at most `tries` new inputs.
pub fn harden(
    bench: &Workbench,
    suspects: &[Suspect],
    seed: u64,
    tries: Option<usize>,
    observer: Observer,
) -> Result<Findings, Diagnostic> {
    let workers = &mut bench.workers();
    let (scopes, notes) = calibration::scopes(bench, workers)?;

    bench.clock.end_step_at(bench.clock.used() + TIMING_SHARE);
    let tests = test_order::Tests::new(bench, workers)?;

    bench.clock.end_step_at(SCREENING_ENDS);
    let mut search = Search::new(bench, &tests, &scopes, suspects, notes);
    search.screen(workers);
    observer(Event::Harden(HardenEvent::Screened {
        suspects: suspects.len(),
        left: search.open_suspects(),
    }));

    rounds::run(&mut search, workers, seed, tries);

    bench.clock.end_step_at(SELECTION_ENDS);
    let chosen = selection::choose(&mut search, workers);

    bench.clock.end_step_at(1.0);
    search.run_remaining_tests(workers);
    slow_inputs::settle(&mut search, workers);
    Ok(summary::findings(search, &chosen, seed))
}
