//! `accolade similar`.

use std::path::PathBuf;

use crate::cli::options::LanguageOptions;
use crate::event::Observer;
use crate::model::Diagnostic;
use crate::pipeline::{self, SimilarConfig, Status};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  accolade similar --submissions download.zip -r similar.html
  accolade similar problems --submissions class --starter handout -r pairs.csv")]
pub struct Arguments {
    /// The problems, or folders that hold them [default: all work is for one problem]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The folder or zip with everybody's work
    #[arg(long, value_name = "DIR")]
    submissions: PathBuf,
    /// A folder, zip or file with code that you handed out, which is not compared; can be repeated
    #[arg(long, value_name = "DIR")]
    starter: Vec<PathBuf>,
    /// Who worked together: Moodle's grading worksheet, or a class list with a column `team`
    #[arg(long, value_name = "FILE.csv")]
    roster: Option<PathBuf>,
    /// Write a report, as .html, .csv or .json; can be repeated
    #[arg(short, long = "report", value_name = "FILE")]
    reports: Vec<PathBuf>,
    #[command(flatten)]
    languages: LanguageOptions,
}

pub fn run(arguments: &Arguments, observer: Observer) -> Result<Status, Diagnostic> {
    let config = SimilarConfig {
        problems: arguments.paths.clone(),
        host: arguments.languages.config(),
        submissions: arguments.submissions.clone(),
        starter: arguments.starter.clone(),
        roster: arguments.roster.clone(),
        reports: arguments.reports.clone(),
    };
    pipeline::similar(&config, observer)
}
