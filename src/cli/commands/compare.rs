//! `accolade compare`.

use std::path::PathBuf;

use crate::cli::options::{ThresholdOptions, heading};
use crate::event::Observer;
use crate::model::Diagnostic;
use crate::pipeline::{self, ReportConfig, Status};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  accolade compare before.json after.json
  accolade compare before.json after.json --threshold 50%,100ms -r changes.md")]
pub struct Arguments {
    /// The earlier run, saved with -r FILE.json
    #[arg(value_name = "OLD.json")]
    old: PathBuf,
    /// The later run
    #[arg(value_name = "NEW.json")]
    new: PathBuf,
    #[command(flatten)]
    thresholds: ThresholdOptions,
    /// Write the later run with its changes. The extension chooses the format: .md, .html or .json;
    /// can be repeated
    #[arg(short, long = "report", value_name = "FILE", help_heading = heading::REPORTS)]
    reports: Vec<PathBuf>,
}

pub fn run(arguments: &Arguments, observer: Observer) -> Result<Status, Diagnostic> {
    let reports = ReportConfig {
        files: arguments.reports.clone(),
        ..ReportConfig::default()
    };
    pipeline::compare(
        [&arguments.old, &arguments.new],
        arguments.thresholds.resolve(),
        &reports,
        observer,
    )
}
