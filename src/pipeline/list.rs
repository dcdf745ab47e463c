//! `list`.

use super::session::{Required, Startup, find_problems};
use super::{HostConfig, ProblemConfig, Status};
use crate::event::{Event, Observer};
use crate::model::Diagnostic;

pub fn list(problems: &ProblemConfig, host: &HostConfig, observer: Observer) -> Result<Status, Diagnostic> {
    let found = find_problems(problems, Required::TestsWithAnswers, &Startup::new(host, observer)?.languages);
    // What is amiss comes last, where a long list does not push it off the screen.
    observer(Event::Listed(&found.problems));
    observer(Event::Warnings(&found.warnings()));
    observer(Event::Errors(&found.errors()));
    Ok(Status::Success)
}
