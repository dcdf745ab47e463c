//! Turns a failure into a judge error if an unused checker or a cap on file sizes may have caused it.

use super::{Case, Outcome};
use crate::launch::Failure;
use crate::model::{Verdict, show_size};
use crate::sandbox::file_size_cap;

/// The evidence stays, so that the user can see what failed.
pub fn apply(mut outcome: Outcome, case: Case) -> Outcome {
    let Some(failure) = &outcome.failure else {
        return outcome;
    };

    if let Some(why) = unused_jury(failure, case).or_else(|| capped_files(failure, case)) {
        outcome.failure = Some(Failure::JudgeError(why));
        outcome.driver_doubt = None;
        outcome.checker_score = None;
    }
    outcome
}

fn unused_jury(failure: &Failure, case: Case) -> Option<String> {
    let path = case.spec.unused_jury.as_ref()?;
    if !matches!(failure, Failure::WrongAnswer(_)) || case.comparison().is_none() {
        return None;
    }

    Some(format!(
        "the output differs from the answer, but {} is not used and might accept it; name it with \
         --checker or --interactor, or use `--checker tokens`",
        path.display()
    ))
}

/// A program may catch the error of a write, and remove the file.
fn capped_files(failure: &Failure, case: Case) -> Option<String> {
    let cap = file_size_cap()?;
    if cap >= case.limits().output || !matches!(failure.verdict(), Verdict::Wa | Verdict::Rte) {
        return None;
    }

    Some(format!(
        "it failed, perhaps because `ulimit -f` caps files at {}; raise that, or lower \
         --output-limit to it",
        show_size(cap)
    ))
}
