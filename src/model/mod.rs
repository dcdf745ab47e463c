//! Plain owned data that every other module shares. No I/O.

mod explanation;

pub use explanation::{Drawing, Explanation, Square};
