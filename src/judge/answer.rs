//! A trusted solution's whole output, to serve as an answer.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::{Case, Executable, pass, verdict};
use crate::model::{Verdict, show_size};
use crate::sandbox::{Cancel, Fault, Sandbox, Step};
use crate::text;

/// How the run failed, if it did.
pub type Answer = Result<(), (Verdict, String)>;

pub(super) fn of(
    program: &Executable,
    case: Case,
    sandbox: &Sandbox,
    cancel: &Cancel,
    output: &Path,
) -> Result<Answer, Fault> {
    let store = |source: &mut dyn Read| {
        File::create(output).and_then(|mut file| io::copy(source, &mut file)).step("write an answer to the cache")
    };
    let limits = case.problem.limits;
    let command = pass::prepare(program, case, sandbox)?;
    let mut running = sandbox.start(command, &pass::feed(case, sandbox, case.input()?)?, cancel)?;
    store(&mut running)?;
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
        if store(&mut file.take(limits.output + 1))? > limits.output {
            return Ok(Err((Verdict::Ole, format!("wrote more than {}", show_size(limits.output)))));
        }
    }
    Ok(Ok(()))
}
