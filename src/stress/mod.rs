//! Finds an input on which a solution fails, and makes it small.

mod search;
mod shrink;
mod worker;

use std::sync::Arc;

pub use search::{Search, is_repeatable, search};
pub use shrink::shrink;
pub use worker::{FailingInput, StressWorker};

use crate::judge::{Executable, Judge, Jury, Validator};
use crate::knight::Puzzle;
use crate::model::Problem;

/// All that takes part, built.
pub struct StressPrograms<'a> {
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
