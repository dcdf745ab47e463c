//! Shares a host among programs, and holds the one rule for running a test again alone.
//!
//! Load must not decide a verdict. So a run that was too slow beside other work is made again with
//! the host to itself.

use std::sync::{Condvar, Mutex};

use crate::judge::{Outcome, Rerun, TimeBudget};

/// How often a solution must be too slow even alone before its tests get an extended budget. Reruns
/// hold up a whole host, and with that budget only a test that ends within it is run again.
const TIMEOUTS_BEFORE_EXTENDING: usize = 3;

/// A host's slots. Programs run side by side as far as slots and memory allow, or one with all
/// slots.
pub struct SlotPool {
    slots: usize,
    memory: u64,
    state: Mutex<State>,
    changed: Condvar,
}

/// Turns are taken in order, so that one that needs every slot is not put off forever.
#[derive(Default)]
struct State {
    turns_given: u64,
    turns_started: u64,
    slots_taken: usize,
    waiting: usize,
}

/// Which run of a piece of work this is.
#[derive(Clone, Copy, PartialEq)]
pub enum Try {
    First,
    /// The second and last, with the host to itself.
    Alone,
}

impl Try {
    /// The time budget for a solution that has been too slow alone this many times.
    pub fn budget(self, confirmed_timeouts: usize) -> TimeBudget {
        if self == Self::First && confirmed_timeouts >= TIMEOUTS_BEFORE_EXTENDING {
            TimeBudget::Extended
        } else {
            TimeBudget::Normal
        }
    }
}

impl SlotPool {
    /// `memory` is what the memory limits of all running programs may add up to.
    pub fn new(slots: usize, memory: u64) -> Self {
        Self {
            slots,
            memory,
            state: Mutex::default(),
            changed: Condvar::new(),
        }
    }

    pub fn slots(&self) -> usize {
        self.slots
    }

    /// Does work whose result cannot depend on load.
    pub fn shared<T>(&self, memory_limit: u64, work: impl FnOnce() -> T) -> T {
        self.occupy(self.slots_for(memory_limit), work).0
    }

    pub fn alone<T>(&self, work: impl FnOnce() -> T) -> T {
        self.occupy(self.slots, work).0
    }

    /// Does work beside other work, and again alone if its [`Rerun`] calls for that.
    pub fn timed<T>(&self, memory_limit: u64, mut work: impl FnMut(Try) -> (T, Rerun)) -> T {
        let ((result, rerun), was_shared) =
            self.occupy(self.slots_for(memory_limit), || work(Try::First));
        let must_rerun = match rerun {
            Rerun::Never => false,
            Rerun::IfHostWasShared => was_shared,
            Rerun::Always => true,
        };
        if !must_rerun {
            return result;
        }

        tracing::debug!(?rerun, "running again alone");
        self.alone(|| work(Try::Alone).0)
    }

    /// [`Self::timed`] for a test. Its outcome says whether it was run again.
    pub fn judge(
        &self,
        memory_limit: u64,
        mut run: impl FnMut(Try) -> Option<Outcome>,
    ) -> Option<Outcome> {
        self.timed(memory_limit, |this_try| match run(this_try) {
            Some(mut outcome) => {
                outcome.rerun_alone = this_try == Try::Alone;
                let rerun = outcome.rerun;
                (Some(outcome), rerun)
            }
            None => (None, Rerun::Never),
        })
    }

    fn slots_for(&self, memory_limit: u64) -> usize {
        let at_once = (self.memory / memory_limit.max(1)).clamp(1, self.slots as u64);
        self.slots.div_ceil(at_once as usize)
    }

    /// Does the work in this many slots. Also says whether anything else ran meanwhile.
    fn occupy<T>(&self, slots: usize, work: impl FnOnce() -> T) -> (T, bool) {
        let mut state = self.state.lock().expect("no thread panics");
        let turn = state.turns_given;
        state.turns_given += 1;
        state.waiting += 1;

        let must_wait = |state: &mut State| {
            state.turns_started != turn || state.slots_taken + slots > self.slots
        };
        state = self
            .changed
            .wait_while(state, must_wait)
            .expect("no thread panics");

        let joined_others = state.slots_taken > 0;
        state.waiting -= 1;
        state.turns_started += 1;
        state.slots_taken += slots;
        self.wake_others(&state);
        drop(state);

        let result = work();

        let mut state = self.state.lock().expect("no thread panics");
        state.slots_taken -= slots;
        self.wake_others(&state);
        (result, joined_others || state.turns_started != turn + 1)
    }

    /// A notification is a system call even when nobody waits, which is the usual case.
    fn wake_others(&self, state: &State) {
        if state.waiting > 0 {
            self.changed.notify_all();
        }
    }
}
