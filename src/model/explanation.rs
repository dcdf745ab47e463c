//! A wrong answer told in the problem's own terms.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Explanation {
    /// One sentence on what is wrong and where.
    pub summary: String,
    pub drawings: Vec<Drawing>,
}

/// A chessboard with a knight's path on it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Drawing {
    pub caption: String,
    pub rows: usize,
    pub columns: usize,
    pub obstacles: Vec<Square>,
    pub path: Vec<Square>,
    /// The index in `path` of the step at fault.
    pub bad_step: Option<usize>,
}

/// Row and column, counted from 0 at the top left.
pub type Square = (usize, usize);
