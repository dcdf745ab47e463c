//! `run CHECKOUT -s LIBRARY`, where each source names its own problem.

use super::RunConfig;
use super::session::Startup;
use crate::model::{Diagnostic, Program};
use crate::package;

/// Makes paths of the sources after `-s` if they name problems of a checkout, so that each is judged
/// only on its own.
pub fn pair_library_sources(config: &mut RunConfig) -> Result<(), Diagnostic> {
    let Some(checkout) = package::find_checkout(&config.problems.paths) else {
        return Ok(());
    };

    // The run itself gives the warnings about the languages.
    let languages = Startup::new(&config.host, &|_| {})?.languages;
    let mut sources = Vec::new();
    let mut commands = Vec::new();
    for program in &config.solutions {
        match program {
            Program::Source(source) => sources.push(source.path.clone()),
            other => commands.push(other.clone()),
        }
    }

    if sources
        .iter()
        .any(|path| package::names_a_problem(path, checkout, &languages))
    {
        config.problems.paths.extend(sources);
        config.solutions = commands;
    }
    Ok(())
}
