use std::path::PathBuf;

use anyhow::bail;

use super::report_files::ReportOptions;
use super::{Exit, output};
use crate::report::{self, terminal};

/// Show a saved run, or write it in other formats
#[derive(clap::Args)]
#[command(after_help = "Examples:
  accolade report run.json
  accolade report run.json -r grades.csv -r report.html --feedback feedback/")]
pub struct Arguments {
    /// A run saved with -r FILE.json
    #[arg(value_name = "RUN.json")]
    run: PathBuf,
    #[command(flatten)]
    reports: ReportOptions,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Exit> {
    let run = report::load(&arguments.run)?;
    if arguments.reports.wants_feedback() && run.results.iter().all(|result| result.contestant.is_none()) {
        bail!("--feedback needs contestants, and {} was judged without --submissions", arguments.run.display());
    }
    let files = arguments.reports.check()?;
    output::errors(&run.errors);
    output::warnings(&run.warnings);
    if files.is_empty() {
        output::print(&terminal::solutions(&run));
    }
    Ok(if files.conclude(&run) { Exit::Success } else { Exit::CouldNotJudge })
}
