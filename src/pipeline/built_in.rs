//! `stress FILE --against NAME`, where the name is that of a built-in problem.

use super::ProblemConfig;
use super::problems::{Required, find_problems};
use super::session::Startup;
use crate::model::{Diagnostic, Package};
use crate::package::Found;

/// Puts the built-in problem in the place of the one that a source's own tests make. Those tests
/// stay only if it `keeps_tests` for them. Gives what was replaced, which holds their files.
pub fn replace_own_problem(
    startup: &mut Startup,
    name: &str,
    config: &ProblemConfig,
    keeps_tests: impl Fn(&Package) -> bool,
) -> Result<Option<Found>, Diagnostic> {
    let own = match &startup.found.problems[..] {
        [own] if !own.requested.is_empty() => own,
        _ => return Ok(None),
    };

    let config = ProblemConfig {
        settings: config.settings.clone(),
        ..ProblemConfig::for_paths(vec![name.into()])
    };
    let mut found = find_problems(&config, Required::Nothing, &startup.languages);
    if let Some(error) = found.errors().pop() {
        return Err(error);
    }

    let problem = &mut found.problems[0];
    problem.requested.clone_from(&own.requested);
    if !own.tests.is_empty() {
        // A saved test is named after the problem, and must be found among the source's own.
        problem.name.clone_from(&own.name);
    }
    if keeps_tests(own) {
        problem.set_tests(own.tests.clone());
    }
    Ok(Some(std::mem::replace(&mut startup.found, found)))
}
