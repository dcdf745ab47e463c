//! `accolade bless`.

use crate::cli::options::{HostOptions, OneSolution, ProblemOptions, TestFilter};
use crate::event::Observer;
use crate::model::Diagnostic;
use crate::pipeline::{self, BlessConfig, Status};
use crate::plan::Stopping;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  Write the missing answers with each problem's reference solution:
    accolade bless
  Write all answers again with this solution:
    accolade bless tests -s slow.py --overwrite")]
pub struct Arguments {
    #[command(flatten)]
    solution: OneSolution,
    /// Also replace answers that differ from the solution's output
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
    let config = BlessConfig {
        problems: arguments.problems.config(),
        host: arguments.host.config(),
        selection: arguments.tests.selection(Stopping::Never)?,
        solution: arguments.solution.program(),
        overwrites: arguments.overwrite,
    };
    pipeline::bless(&config, observer)
}
