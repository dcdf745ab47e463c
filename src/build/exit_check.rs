//! Builds the probes for a solution that may end the program in its driver's place.

use std::sync::Arc;

use regex_lite::Regex;

use super::{BuildOptions, Builder};
use crate::driver::{Control, ControlKind, both_print, may_exit, probe};
use crate::language::Project;
use crate::launch::ExitCheck;

impl Builder<'_> {
    /// There is no check if the solution never exits.
    pub(super) fn exit_check(
        &self,
        project: &Project,
        options: BuildOptions,
        control: &Control,
    ) -> Option<ExitCheck> {
        let driver_files = &control.driver_files;
        if !may_exit(project, driver_files) {
            return None;
        }

        let probe_of = |project| probe(project, driver_files, ExitCheck::STATUS, ExitCheck::MARK);
        let build = |project| {
            self.finish_project(project, options, None)
                .ok()
                .map(Arc::new)
        };

        let own = probe_of(project);
        let trusted_probe = match control.kind {
            ControlKind::Empty { .. } => None,
            ControlKind::Trusted => build(probe_of(&control.project).project),
        };
        let mut driver_lines = None;
        if !own.lines.is_empty() {
            driver_lines = Regex::new(&own.lines.join("|")).ok();
        }
        Some(ExitCheck {
            driver_lines,
            both_print: both_print(project, driver_files),
            probe: build(own.project),
            trusted_probe,
        })
    }
}
