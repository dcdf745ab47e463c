//! `accolade verify`.

use std::path::PathBuf;

use crate::cli::options::{HostOptions, ProblemOptions, TestFilter, heading};
use crate::event::Observer;
use crate::model::Diagnostic;
use crate::pipeline::{self, Status, VerifyConfig};
use crate::plan::Stopping;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  accolade verify problems/knights-tour")]
pub struct Arguments {
    #[command(flatten)]
    problems: ProblemOptions,
    #[command(flatten)]
    tests: TestFilter,
    /// Write the findings and the solutions' results. The extension chooses the format: .html,
    /// .csv, .json, .md or .xml (JUnit); can be repeated
    #[arg(short, long = "report", value_name = "FILE", help_heading = heading::REPORTS)]
    reports: Vec<PathBuf>,
    #[command(flatten)]
    host: HostOptions,
}

pub fn run(arguments: &Arguments, observer: Observer) -> Result<Status, Diagnostic> {
    let config = VerifyConfig {
        problems: arguments.problems.config(),
        host: arguments.host.config(),
        selection: arguments.tests.selection(Stopping::Never)?,
        reports: arguments.reports.clone(),
    };
    pipeline::verify(&config, observer)
}
