//! Spares a checker program the outputs that it has accepted before.
//!
//! Most mutants print what their original does, and a checker in Python takes far longer than they do.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Mutex;

use super::check::Check;
use crate::model::{CheckerScore, Test};
use crate::sandbox::Fault;

/// A test's name, the path of its input, and the hash of an output. A path must never come to hold
/// another input.
type Key = (String, PathBuf, blake3::Hash);

/// The outputs that one checker has accepted, each with its score.
#[derive(Default)]
pub struct AcceptedOutputs(Mutex<HashMap<Key, Option<CheckerScore>>>);

impl AcceptedOutputs {
    /// What `check` gives for a whole output. An output that was not accepted is checked every time.
    pub(super) fn check(
        &self,
        test: &Test,
        output: &[u8],
        check: impl FnOnce() -> Result<Check, Fault>,
    ) -> Result<Check, Fault> {
        let known = || self.0.lock().expect("no thread panics");
        let key = (test.name.clone(), test.input.clone(), blake3::hash(output));
        if let Some(&checker_score) = known().get(&key) {
            return Ok(Check {
                checker_score,
                ..Check::default()
            });
        }

        let check = check()?;
        if check.failure.is_none() && check.next_input.is_none() {
            known().insert(key, check.checker_score);
        }
        Ok(check)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::launch::Failure;

    #[test]
    fn only_an_accepted_output_of_the_same_test_is_not_checked_again() {
        let accepted = AcceptedOutputs::default();
        let is_asked = |name: &str, output: &str| {
            let test = Test {
                name: name.into(),
                ..Test::default()
            };
            let mut is_asked = false;
            let check = || {
                is_asked = true;
                if output == "wrong" {
                    return Ok(Failure::WrongAnswer(String::new()).into());
                }
                Ok(Check::default())
            };
            accepted.check(&test, output.as_bytes(), check).unwrap();
            is_asked
        };

        assert!(is_asked("1", "right") && !is_asked("1", "right"));
        assert!(is_asked("1", "other") && is_asked("2", "right"));
        assert!(is_asked("1", "wrong") && is_asked("1", "wrong"));
    }
}
