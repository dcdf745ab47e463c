//! `accolade list`.

use std::path::PathBuf;

use crate::cli::options::{LanguageOptions, ProblemOptions};
use crate::event::Observer;
use crate::model::Diagnostic;
use crate::pipeline::{self, ProblemConfig, Status};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  accolade list knights-tour
  accolade list problems --submissions download.zip")]
pub struct Arguments {
    /// Name every test, group and data file
    #[arg(long, conflicts_with = "submissions")]
    tests: bool,
    /// Show who handed in what in this folder or zip, without judging
    #[arg(long, value_name = "DIR")]
    submissions: Option<PathBuf>,
    #[command(flatten)]
    problems: ProblemOptions,
    #[command(flatten)]
    languages: LanguageOptions,
}

pub fn run(arguments: &Arguments, observer: Observer) -> Result<Status, Diagnostic> {
    pipeline::list(
        &ProblemConfig {
            pairs_sources: arguments.submissions.is_none(),
            ..arguments.problems.config()
        },
        arguments.submissions.as_deref(),
        arguments.tests,
        &arguments.languages.config(),
        observer,
    )
}
