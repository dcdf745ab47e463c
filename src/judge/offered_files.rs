//! Lets a solution choose between its standard streams and the files that are offered to it.

use std::io::Read;

use super::Case;
use super::working_folder::place_of;
use crate::launch::{Executable, store};
use crate::sandbox::{Fault, Input, Sandbox};

/// Stores the input under each offered name, and gives it back for stdin.
pub fn store_inputs<'a>(
    solution: &Executable,
    case: Case,
    sandbox: &Sandbox,
    input: impl Read + 'a,
) -> Result<Box<dyn Read + 'a>, Fault> {
    let names = case.offered_files().into_iter().flat_map(|it| &it.inputs);

    let mut source: Box<dyn Read> = Box::new(input);
    for name in names {
        let place = place_of(name, solution, case);
        store(sandbox, &place, source)?;
        source = Box::new(sandbox.scratch().open_existing(&place)?);
    }
    Ok(source)
}

/// The offered file that holds the output of a finished run, unless its stdout does. `printed` is
/// the start of that.
pub fn written_output<'a>(
    solution: &Executable,
    case: Case<'a>,
    sandbox: &Sandbox,
    stdin: &Input,
    printed: &[u8],
) -> Result<Option<&'a str>, Fault> {
    let Some(offered) = case.offered_files() else {
        return Ok(None);
    };

    let has_printed = !printed.trim_ascii().is_empty();
    for name in offered.outputs_of_run(has_printed, !stdin.is_unread()) {
        let Some(file) = sandbox.scratch().open(&place_of(name, solution, case))? else {
            continue;
        };

        // The problem's judge reads its file even if that is empty.
        let is_stated = offered.stated_output.as_deref() == Some(name);
        if is_stated || file.metadata().is_ok_and(|found| found.len() > 0) {
            return Ok(Some(name));
        }
    }
    Ok(None)
}
