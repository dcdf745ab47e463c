//! A trusted solution's whole output, to serve as an answer.

use std::io::Read;
use std::path::Path;

use super::{Case, Executable, pass, verdict};
use crate::model::{Verdict, show_size};
use crate::sandbox::{Cancel, Fault, Sandbox, Step};
use crate::text;

/// The output, or how the run failed.
pub type Answer = Result<Vec<u8>, (Verdict, String)>;

pub(super) fn of(program: &Executable, case: Case, sandbox: &Sandbox, cancel: &Cancel) -> Result<Answer, Fault> {
    let limits = case.problem.limits;
    let command = pass::prepare(program, case, sandbox)?;
    let mut running = sandbox.start(command, &pass::feed(case, sandbox, case.input()?)?, cancel)?;
    let mut output = Vec::new();
    running.read_to_end(&mut output).step("read the output")?;
    let finished = running.finish()?;
    let failure = verdict::of_run(&finished, program, limits);
    if let Some((verdict, why)) = failure.or_else(|| verdict::out_of_memory(&finished, program, limits)) {
        let said = text::excerpt(&finished.stderr, 0, 1, 200).replace("…\n", "");
        return Ok(Err((verdict, if said.is_empty() { why } else { format!("{why}: {said}") })));
    }
    if let Some(name) = &case.problem.judging.output_file {
        let Some(file) = sandbox.scratch().open(Path::new(name))? else {
            return Ok(Err((Verdict::Wa, format!("did not write the file {name}"))));
        };
        output.clear();
        if file.take(limits.output + 1).read_to_end(&mut output).step("read the output")? as u64 > limits.output {
            return Ok(Err((Verdict::Ole, format!("wrote more than {}", show_size(limits.output)))));
        }
    }
    Ok(Ok(output))
}
