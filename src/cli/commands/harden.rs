//! `accolade harden`.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use crate::cli::options::{HostOptions, ProblemOptions, trusted_program};
use crate::event::Observer;
use crate::model::{Diagnostic, Program, parse_time};
use crate::pipeline::{self, HardenConfig, Status};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  accolade harden problems/knights-tour
  accolade harden problems/sum --submissions class --save problems/sum")]
#[command(mut_arg("paths", |argument| argument.help("The problem's folder or zip")))]
pub struct Arguments {
    /// Also look for bugs in the submissions in this folder or zip that pass every test. No grade
    /// changes
    #[arg(long, value_name = "DIR")]
    submissions: Option<PathBuf>,
    /// The trusted solution that gives the answers [default: the problem's]
    #[arg(long, value_name = "FILE", value_parser = trusted_program)]
    against: Option<Program>,
    /// How long to search, after the problem's tests and its own programs are ready
    #[arg(long, value_name = "TIME", default_value = "60s", value_parser = parse_time)]
    budget: Duration,
    /// How many inputs to make [default: as many as the budget allows]
    #[arg(long, value_name = "N")]
    tries: Option<NonZeroUsize>,
    /// The seed for the random inputs
    #[arg(long, value_name = "N", default_value = "1")]
    seed: u64,
    /// Write the inputs that it finds and their answers into this folder, as new tests
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
    /// Write a report, as .json or .md; can be repeated
    #[arg(short, long = "report", value_name = "FILE")]
    reports: Vec<PathBuf>,
    #[command(flatten)]
    problems: ProblemOptions,
    #[command(flatten)]
    host: HostOptions,
}

pub fn run(arguments: &Arguments, observer: Observer) -> Result<Status, Diagnostic> {
    let config = HardenConfig {
        problems: arguments.problems.config(),
        host: arguments.host.config(),
        reference: arguments.against.clone(),
        submissions: arguments.submissions.clone(),
        budget: arguments.budget,
        seed: arguments.seed,
        tries: arguments.tries.map(usize::from),
        save_in: arguments.save.clone(),
        reports: arguments.reports.clone(),
    };
    pipeline::harden(&config, observer)
}
