//! `accolade generate`.

use crate::cli::options::{HostOptions, ProblemOptions, TestFilter};
use crate::event::Observer;
use crate::model::Diagnostic;
use crate::pipeline::{self, GenerateConfig, Status};
use crate::plan::Stopping;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  accolade generate problems/sum              write the files that are missing
  accolade generate problems/sum --overwrite  also replace those that differ")]
pub struct Arguments {
    /// Also replace files that differ from the generated ones, and remove those that no command
    /// generates any more
    #[arg(long)]
    overwrite: bool,
    #[command(flatten)]
    problems: ProblemOptions,
    #[command(flatten)]
    tests: TestFilter,
    #[command(flatten)]
    host: HostOptions,
}

pub fn run(arguments: &Arguments, observer: Observer) -> Result<Status, Diagnostic> {
    let config = GenerateConfig {
        problems: arguments.problems.config(),
        host: arguments.host.config(),
        selection: arguments.tests.selection(Stopping::Never)?,
        overwrites: arguments.overwrite,
    };
    pipeline::generate(&config, observer)
}
