//! Lets programs run side by side as far as memory allows, or one with the host to itself.

use std::sync::{Condvar, Mutex};

use crate::sandbox::available_memory;

pub struct SlotPool {
    slots: usize,
    memory: u64,
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    /// Turns are taken in order, so that one that needs every slot is not put off for ever.
    arrived: u64,
    admitted: u64,
    taken: usize,
}

impl SlotPool {
    pub fn new(slots: usize) -> Self {
        Self { slots, memory: available_memory().unwrap_or(u64::MAX), state: Mutex::default(), changed: Condvar::new() }
    }

    /// Also says whether anything else ran meanwhile.
    pub fn beside_others<T>(&self, memory_limit: u64, work: impl FnOnce() -> T) -> (T, bool) {
        let bearable = (self.memory / memory_limit.max(1)).clamp(1, self.slots as u64);
        self.occupy(self.slots.div_ceil(bearable as usize), work)
    }

    pub fn alone<T>(&self, work: impl FnOnce() -> T) -> T {
        self.occupy(self.slots, work).0
    }

    fn occupy<T>(&self, slots: usize, work: impl FnOnce() -> T) -> (T, bool) {
        let mut state = self.state.lock().expect("no thread panics");
        let turn = state.arrived;
        state.arrived += 1;
        let must_wait = |state: &mut State| state.admitted != turn || state.taken + slots > self.slots;
        state = self.changed.wait_while(state, must_wait).expect("no thread panics");
        let joined_others = state.taken > 0;
        (state.admitted, state.taken) = (turn + 1, state.taken + slots);
        drop(state);
        self.changed.notify_all();

        let result = work();
        let mut state = self.state.lock().expect("no thread panics");
        state.taken -= slots;
        self.changed.notify_all();
        (result, joined_others || state.admitted != turn + 1)
    }
}
