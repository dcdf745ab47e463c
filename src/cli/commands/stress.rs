//! `accolade stress`.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use crate::cli::options::{HostOptions, OneSolution, ProblemOptions, program_at};
use crate::event::Observer;
use crate::model::{Diagnostic, Program, parse_time};
use crate::pipeline::{self, Status, StressConfig};

/// Find an input on which a solution fails, and shrink it
#[derive(clap::Args)]
#[command(after_help = "Examples:
  accolade stress problems/knights-tour -s mine.cpp
  accolade stress . -s fast.cpp --against slow.py --generator gen.py --save tests/")]
#[command(mut_group("OneSolution", |group| group.required(true)))]
#[command(mut_arg("paths", |argument| argument.help("The problem's folder, which need not hold tests")))]
pub struct Arguments {
    #[command(flatten)]
    solution: OneSolution,
    /// The trusted solution [default: the problem's reference]
    #[arg(long, value_name = "FILE", value_parser = program_at)]
    against: Option<Program>,
    /// Prints an input for the seed that it gets as its argument [default: the problem's]
    #[arg(long, value_name = "FILE", value_parser = program_at)]
    generator: Option<Program>,
    /// Reads an input, and exits with 0 if it is legal [default: the problem's]
    #[arg(long, value_name = "FILE", value_parser = program_at)]
    validator: Option<Program>,
    /// How many seeds to try
    #[arg(long, value_name = "N", default_value = "1000")]
    runs: NonZeroUsize,
    /// The first seed
    #[arg(long, value_name = "N", default_value = "1")]
    seed: u64,
    /// How long shrinking may take
    #[arg(long, value_name = "TIME", default_value = "30s", value_parser = parse_time)]
    shrink_time: Duration,
    /// Write the failing input and its answer into this folder, as a new test
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
    #[command(flatten)]
    problems: ProblemOptions,
    #[command(flatten)]
    host: HostOptions,
}

pub fn run(arguments: &Arguments, observer: Observer) -> Result<Status, Diagnostic> {
    let config = StressConfig {
        problems: arguments.problems.config(),
        host: arguments.host.config(),
        solution: arguments.solution.program().expect("the group is required"),
        reference: arguments.against.clone(),
        generator: arguments.generator.clone(),
        validator: arguments.validator.clone(),
        first_seed: arguments.seed,
        runs: arguments.runs.get(),
        shrink_time: arguments.shrink_time,
        save_in: arguments.save.clone(),
    };
    pipeline::stress(&config, observer)
}
