//! `accolade doctor`.

use crate::cli::options::LanguageOptions;
use crate::event::Observer;
use crate::model::Diagnostic;
use crate::pipeline::{self, Status};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  accolade doctor")]
pub struct Arguments {
    #[command(flatten)]
    languages: LanguageOptions,
}

pub fn run(arguments: &Arguments, observer: Observer) -> Result<Status, Diagnostic> {
    pipeline::doctor(&arguments.languages.config(), observer)
}
