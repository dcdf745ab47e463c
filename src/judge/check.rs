//! The decision on one output, whether a comparison or a program made it.

use crate::checker::{Deviation, Mismatch};
use crate::launch::Failure;
use crate::model::{CheckerScore, Difference, Verdict};

/// What was decided of one pass.
#[derive(Default)]
pub struct Check {
    pub failure: Option<Failure>,
    /// What the checker said of an output that it accepted.
    pub remark: Option<String>,
    pub difference: Option<Difference>,
    pub deviation: Deviation,
    pub checker_score: Option<CheckerScore>,
    /// All that the checker said.
    pub feedback: String,
    /// The stderr of a checker that failed.
    pub checker_errors: Option<Vec<u8>>,
    /// The input for another pass, if the checker asks for one.
    pub next_input: Option<Vec<u8>>,
}

impl Check {
    pub fn verdict(&self) -> Verdict {
        self.failure.as_ref().map_or(Verdict::Ac, Failure::verdict)
    }
}

impl From<Failure> for Check {
    fn from(failure: Failure) -> Self {
        Self {
            failure: Some(failure),
            ..Self::default()
        }
    }
}

impl From<Result<Deviation, Box<Mismatch>>> for Check {
    fn from(compared: Result<Deviation, Box<Mismatch>>) -> Self {
        match compared {
            Ok(deviation) => Self {
                deviation,
                ..Self::default()
            },
            Err(mismatch) => Self {
                difference: Some(mismatch.difference),
                ..Failure::WrongAnswer(mismatch.message).into()
            },
        }
    }
}
