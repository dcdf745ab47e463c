//! The option that chooses tests by name.

use anyhow::{Context, ensure};
use globset::{Glob, GlobSet};

use crate::model::Problem;
use crate::plan::{Selection, Stopping};

#[derive(clap::Args)]
pub struct TestFilter {
    /// Only the tests, or folders of tests, whose name matches; repeatable
    #[arg(long = "test", value_name = "GLOB", help_heading = "Judging")]
    tests: Vec<Glob>,
}

impl TestFilter {
    pub fn selection(&self, stopping: Stopping) -> anyhow::Result<Selection> {
        Ok(Selection { tests: GlobSet::new(&self.tests).context("--test")?, stopping })
    }
}

/// The problems that have a chosen test.
pub fn chosen<'a>(problems: &'a [Problem], selection: &Selection) -> anyhow::Result<Vec<&'a Problem>> {
    let chosen: Vec<_> = problems.iter().filter(|problem| selection.touches(problem)).collect();
    ensure!(!chosen.is_empty(), "no test matches --test; `accolade list` shows the tests' names");
    Ok(chosen)
}
