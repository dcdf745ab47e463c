//! The option that chooses tests by name.

use globset::{Glob, GlobSet};

use super::heading;
use crate::model::Diagnostic;
use crate::plan::{Selection, Stopping};

#[derive(clap::Args)]
pub struct TestFilter {
    /// Use only the tests, or folders of tests, whose names match; can be repeated
    #[arg(long = "test", value_name = "GLOB", help_heading = heading::TESTS)]
    tests: Vec<Glob>,
}

impl TestFilter {
    pub fn selection(&self, stopping: Stopping) -> Result<Selection, Diagnostic> {
        let tests = GlobSet::new(&self.tests)
            .map_err(|error| Diagnostic::general(format!("--test: {error}")))?;
        Ok(Selection { tests, stopping })
    }
}
