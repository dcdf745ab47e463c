//! Which tests of a run are run without an answer, and which have their output shown unasked.

use super::RunConfig;
use super::problems::{lacks_answer, let_exit_codes_decide};
use crate::model::Package;

pub fn mark_tests(package: &mut Package, config: &RunConfig) {
    if !package.runs_unanswered && !config.records_streams() {
        return;
    }

    let_exit_codes_decide(package);
    let are_given = !package.given_inputs.is_empty();
    for test in &mut package.tests {
        test.is_unchecked = lacks_answer(&package.spec, test);
        // Workers send no streams.
        test.is_shown = (test.is_unchecked || are_given) && !config.uses_a_queue();
    }
}
