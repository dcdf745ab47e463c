//! Decides whether an output is right: built-in comparisons, and the protocols of checker programs.

mod compare;
mod contains;
mod decimal;
mod number;
mod pattern;
pub mod protocol;
mod scanner;
mod unordered;
mod whole_text;
mod word_hash;

pub use compare::{Mismatch, compare};
pub use contains::{OutputSummary, contains, find_hedges, result_hashes};
pub use number::Deviation;
pub use pattern::{PatternError, matches_pattern};
pub use unordered::same_lines;
pub use whole_text::{includes, matches_js_pattern, trimmed};
pub use word_hash::short_hash;
