//! Finds an input on which a solution fails, and makes it small.

mod generator;
mod search;
mod shrink;
mod worker;

pub use generator::Generator;
pub use search::{Search, is_repeatable, search, try_test};
pub use shrink::{Shrinker, integer, shrink};
pub use worker::{FailingInput, StressWorker};

use crate::build::Programs;
use crate::execute::LocalExecutor;
use crate::judge::Validator;
use crate::model::{Problem, Test};

/// All programs that take part in a stress test, built, and where they run.
pub struct StressPrograms<'a> {
    pub executor: &'a LocalExecutor<'a>,
    /// Where the reference runs.
    pub reference_executor: &'a LocalExecutor<'a>,
    pub problem: &'a Problem,
    /// The test whose arguments and files every input gets.
    pub model: Option<&'a Test>,
    /// Absent if a test is shrunk.
    pub generator: Option<Generator>,
    pub validators: Vec<Validator>,
    pub reference: Option<Programs>,
    pub tested: Programs,
}

impl StressPrograms<'_> {
    /// The test whose settings a seed's input gets.
    pub fn model_for(&self, seed: u64) -> Option<&Test> {
        let own = self.generator.as_ref().and_then(|it| it.model(seed));
        own.or(self.model)
    }

    /// Whether anything can tell a wrong output: a reference's, an interactor, or a checker that
    /// needs no answer.
    pub fn checks_output(&self) -> bool {
        self.reference.is_some() || !self.problem.spec.needs_answers()
    }
}
