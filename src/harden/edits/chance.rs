//! Random decisions.

use fastrand::Rng;

/// True once in this many times.
pub fn one_in(times: u8, rng: &mut Rng) -> bool {
    rng.u8(..times) == 0
}

/// Each entry is as likely as another, so one that is listed twice comes twice as often.
pub fn one_of<T: Copy, const N: usize>(entries: [T; N], rng: &mut Rng) -> T {
    entries[rng.usize(..N)]
}
