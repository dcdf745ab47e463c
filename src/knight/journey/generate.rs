//! Random legal inputs.

use fastrand::Rng;

use super::MAX_SQUARES;

pub fn generate(rng: &mut Rng) -> String {
    let count = rng.u8(1..=5);
    let sizes: String = (0..count).map(|_| size(rng)).collect();
    format!("{count}\n{sizes}")
}

fn size(rng: &mut Rng) -> String {
    // Most legal boards are too narrow for a tour, so an even choice would test little.
    let shortest = if rng.bool() { 3 } else { 1 };
    let short = rng.usize(shortest..=MAX_SQUARES.isqrt());
    let mut sides = [short, rng.usize(short..=MAX_SQUARES / short)];
    rng.shuffle(&mut sides);
    format!("{} {}\n", sides[0], sides[1])
}
