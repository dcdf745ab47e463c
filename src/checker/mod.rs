//! Decides whether an output is right: built-in comparisons, and the protocols of checker programs.

mod compare;
mod number;
mod scanner;
pub mod testlib;

pub use compare::{Mismatch, compare};
