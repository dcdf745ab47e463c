//! What `harden` found, and what it tried.

use std::fmt;
use std::path::PathBuf;

use serde::Serialize;

use super::{Mutant, Verdict};

/// The result of `harden`. Its JSON report has these fields, so none may be renamed.
#[derive(Debug, Default, Serialize)]
pub struct Hardening {
    pub problem: String,
    pub seed: u64,
    /// A validator accepted every input that is shown.
    pub legality_checked: bool,
    /// A smallest set of inputs that catches every suspect that was found.
    pub tests: Vec<NewTest>,
    pub faults: Vec<TrustedFault>,
    pub suspects: SuspectCounts,
    /// The suspects that no test and no input caught.
    pub survivors: Vec<Survivor>,
    pub inputs: InputCounts,
    /// How many legal inputs a trusted solution was stopped on early, and never finished.
    pub unchecked_slow_inputs: usize,
    /// What was left out, and why.
    pub notes: Vec<String>,
    pub interrupted: bool,
}

/// A program that may be wrong although it passes the tests.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum SuspectName {
    Mutant(Mutant),
    Jury {
        solution: String,
        /// Its package says that it is wrong.
        must_fail: bool,
    },
    Submission {
        contestant: String,
        solution: String,
    },
}

/// An input that catches suspects which pass the tests.
#[derive(Debug, Serialize)]
pub struct NewTest {
    pub input: String,
    pub answer: String,
    /// The subtask that it belongs to, and whose tests its suspects pass. Without one they pass all.
    pub group: Option<String>,
    pub catches: Vec<Catch>,
    pub saved_as: Option<PathBuf>,
}

#[derive(Debug, Serialize)]
pub struct Catch {
    pub suspect: SuspectName,
    pub verdict: Verdict,
    pub message: String,
}

/// An input on which a trusted solution fails, or differs from the one that gives the answers.
#[derive(Debug, Serialize)]
pub struct TrustedFault {
    pub solution: String,
    pub reference: String,
    pub input: String,
    pub verdict: Verdict,
    pub message: String,
}

#[derive(Debug, Serialize)]
pub struct Survivor {
    pub suspect: SuspectName,
    /// How many new inputs it passed.
    pub inputs: usize,
    /// If not, time ran out before the costly tests.
    pub ran_all_tests: bool,
}

/// What became of the suspects. Each is counted once.
#[derive(Debug, Default, Serialize)]
pub struct SuspectCounts {
    pub caught_by_tests: usize,
    /// Mutants that were stopped on a test, as they took many times as long as their original.
    pub too_slow: usize,
    pub caught_by_new_inputs: usize,
    pub survived: usize,
    /// They failed on new inputs, but not again under the problem's limits.
    pub unconfirmed: usize,
    /// Time ran out before their turn or before a failure was settled, or they could not be judged.
    pub not_examined: usize,
}

/// What became of the new inputs. Each try is counted once.
#[derive(Debug, Default, Serialize)]
pub struct InputCounts {
    pub tries: usize,
    pub used: usize,
    pub repeated: usize,
    pub refused: usize,
    /// They were too large or too slow for their turn, or no answer to them could be trusted.
    pub set_aside: usize,
}

impl Hardening {
    pub fn has_findings(&self) -> bool {
        !self.tests.is_empty() || !self.faults.is_empty()
    }

    /// A solution that is meant to fail, but passed every test and input. It shows that a test is
    /// missing which the search did not find.
    pub fn uncaught_wrong_solution(&self) -> Option<&SuspectName> {
        let mut names = self.survivors.iter().map(|survivor| &survivor.suspect);
        names.find(|name| name.must_fail())
    }

    /// Whether every suspect and slow input was examined, so that a lack of findings means something.
    pub fn is_conclusive(&self) -> bool {
        !self.interrupted
            && self.suspects.not_examined == 0
            && self.unchecked_slow_inputs == 0
            && self.suspects.total() > 0
            && self.uncaught_wrong_solution().is_none()
    }
}

impl SuspectName {
    pub fn must_fail(&self) -> bool {
        matches!(
            self,
            Self::Jury {
                must_fail: true,
                ..
            }
        )
    }
}

impl SuspectCounts {
    pub fn total(&self) -> usize {
        self.caught_by_tests
            + self.too_slow
            + self.caught_by_new_inputs
            + self.survived
            + self.unconfirmed
            + self.not_examined
    }
}

impl fmt::Display for SuspectName {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Mutant(mutant) => write!(
                formatter,
                "{}:{}, {}",
                mutant.file, mutant.line, mutant.mistake
            ),
            Self::Jury { solution, .. } => formatter.write_str(solution),
            Self::Submission {
                contestant,
                solution,
            } => write!(formatter, "{contestant} ({solution})"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unchecked_slow_input_leaves_the_search_open() {
        let mut report = Hardening::default();
        report.suspects.survived = 1;
        assert!(report.is_conclusive());

        report.unchecked_slow_inputs = 1;
        assert!(!report.is_conclusive());
    }
}
