//! `accolade list`.

use crate::cli::options::{LanguageOptions, ProblemOptions};
use crate::event::Observer;
use crate::model::Diagnostic;
use crate::pipeline::{self, Status};

/// Show the problems, tests, limits and solutions found, and where each setting came from
#[derive(clap::Args)]
#[command(after_help = "Example:\n  accolade list problems/knights-tour")]
pub struct Arguments {
    #[command(flatten)]
    problems: ProblemOptions,
    #[command(flatten)]
    languages: LanguageOptions,
}

pub fn run(arguments: &Arguments, observer: Observer) -> Result<Status, Diagnostic> {
    pipeline::list(&arguments.problems.config(), &arguments.languages.config(), observer)
}
