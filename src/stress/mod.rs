//! Finds an input on which a solution fails, and makes it small.

mod bench;
mod search;
mod shrink;

use std::sync::Arc;

pub use bench::{Bench, Failure};
pub use search::{Search, is_repeatable, search};
pub use shrink::shrink;

use crate::judge::{Executable, Judge, Jury, Validator};
use crate::knight::Puzzle;
use crate::model::Problem;

/// All that takes part, built.
pub struct Cast<'a> {
    pub judge: &'a Judge<'a>,
    pub problem: &'a Problem,
    pub generator: Generator,
    pub validators: Vec<Validator>,
    pub reference: Arc<Executable>,
    pub solution: Arc<Executable>,
    pub jury: Jury,
}

pub enum Generator {
    Builtin(Puzzle),
    Program(Arc<Executable>),
}
