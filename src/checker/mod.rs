//! Decides whether an output is right: built-in comparisons, and the protocols of checker programs.

mod compare;
mod number;
pub mod protocol;
mod scanner;

pub use compare::{Mismatch, compare};
pub use number::Deviation;
