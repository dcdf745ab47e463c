use std::path::PathBuf;

use super::baseline::{self, ThresholdOptions};
use super::report_files::ReportFiles;
use super::{Exit, output};
use crate::regression;
use crate::report::{self, terminal};

/// Show what changed between two saved runs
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
    /// Write the later run with its changes, in the format that the ending names: .md .html .json; repeatable
    #[arg(short, long = "report", value_name = "FILE", help_heading = "Output")]
    reports: Vec<PathBuf>,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Exit> {
    let (old, mut new) = (report::load(&arguments.old)?, report::load(&arguments.new)?);
    let files = ReportFiles::at(&arguments.reports)?;
    let baseline = regression::compare(&old, &new, arguments.thresholds.resolve());
    output::print(&terminal::comparison(&baseline));
    if new.could_not_judge() {
        output::error(format!("{} has parts that could not be judged", arguments.new.display()));
    }
    let has_regressed = baseline.regressions() > 0;
    baseline::attach(&mut new, baseline);
    Ok(if !files.save(&new) || new.could_not_judge() {
        Exit::CouldNotJudge
    } else if has_regressed {
        Exit::ExpectationFailed
    } else {
        Exit::Success
    })
}
