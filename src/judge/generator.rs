//! Runs a generator, and passes on what it makes as streams.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::PathBuf;

use crate::launch::{self, Executable, diagnosis};
use crate::model::Limits;
use crate::sandbox::{Cancel, Fault, Input, Sandbox};
use crate::text;

/// Takes a generator's stdout, under the empty name, and then each file that it wrote.
pub type Store<'a> = &'a mut dyn FnMut(&str, &mut dyn Read) -> Result<(), Fault>;

/// The most files that one call may write.
const MAX_FILES: usize = 2000;

/// What one run of a generator gets.
#[derive(Clone, Copy)]
pub struct GeneratorRun<'a> {
    pub arguments: &'a [String],
    /// The host's files for its working folder, by their names there.
    pub files: &'a BTreeMap<PathBuf, PathBuf>,
    pub limits: Limits,
}

/// Runs the generator. Returns how it failed, if it did.
pub fn run(
    program: &Executable,
    run: GeneratorRun,
    sandbox: &Sandbox,
    cancel: &Cancel,
    store: Store,
) -> Result<Option<String>, Fault> {
    for (name, path) in run.files {
        launch::store(sandbox, name, launch::open(path)?)?;
    }

    let mut command = program.command(run.limits, sandbox.working_folder());
    command.argv.extend(run.arguments.iter().map(Into::into));
    let mut running = sandbox.start(command, &Input::empty()?, cancel)?;
    store("", &mut running)?;
    let finished = running.finish()?;

    if let Some(failure) = diagnosis::failure(&finished, program, run.limits) {
        return Ok(Some(failure.quoting(&text::last_line(&finished.stderr))));
    }

    let mut names = sandbox.scratch().files()?;
    names.retain(|name| name.iter().count() == 1);
    if names.len() > MAX_FILES {
        return Ok(Some(format!("it left more than {MAX_FILES} files")));
    }

    for name in names {
        store(
            &name.to_string_lossy(),
            &mut sandbox.scratch().open_existing(&name)?,
        )?;
    }
    Ok(None)
}
