//! A pass of an output-only task: an output that was handed in is checked, and nothing runs.

use super::batch::{check_output, start_of};
use super::pass::{Pass, PassResult};
use crate::launch::{Failure, open};
use crate::model::{Stream, stored_output_name, usual_output_name};
use crate::sandbox::{Fault, Finished, Step};
use crate::text;

pub fn run(pass: &Pass) -> Result<PassResult, Fault> {
    let case = pass.job.case;
    let checker = pass.sandboxes.checker;

    // A missing answer is a judge error, even if the output is missing too.
    case.answer()?;

    let test = case.test.copy_of.as_ref().unwrap_or(&case.test.name);
    let folder = pass.job.programs.solution.folder.as_ref();
    let folder = folder.expect("outputs are in the cache");
    let path = folder.join(stored_output_name(test));

    let mut output = Vec::new();
    let check = if path.exists() {
        // Contestants make outputs on their own machines, with any encoding and line ends.
        output = start_of(text::clean(open(&path)?)).step("read an output")?;
        if let Some(recording) = pass.sandboxes.recording {
            recording.copy(Stream::Output, open(&path)?)?;
        }
        check_output(case, checker, case.as_input(&path)?, pass.sandboxes.cancel)?
    } else {
        Failure::NotHandedIn(usual_output_name(test)).into()
    };

    Ok(PassResult {
        finished: Finished::without_a_run(),
        check,
        output,
        transcript: Vec::new(),
        both_waited: false,
        mix_up: None,
        has_ignored_input: false,
    })
}
