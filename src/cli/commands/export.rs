//! `accolade export`.

use std::path::PathBuf;

use crate::cli::options::{HostOptions, ProblemOptions};
use crate::event::Observer;
use crate::export::Target;
use crate::model::Diagnostic;
use crate::pipeline::{self, ExportConfig, Status};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  Write a zip for DOMjudge's importer:
    accolade export problems/sum --to domjudge -o sum.zip
  Write a folder for cmsImportTask:
    accolade export polygon.zip --to cms -o sum")]
pub struct Arguments {
    /// kattis (the 2025-09 format), domjudge or cms
    #[arg(long, value_name = "JUDGE", value_parser = Target::parse)]
    to: Target,
    /// The new folder, or the new zip if it ends in .zip
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    problems: ProblemOptions,
    #[command(flatten)]
    host: HostOptions,
}

pub fn run(arguments: &Arguments, observer: Observer) -> Result<Status, Diagnostic> {
    let config = ExportConfig {
        problems: arguments.problems.config(),
        host: arguments.host.config(),
        target: arguments.to,
        output: arguments.output.clone(),
    };
    pipeline::export(&config, observer)
}
