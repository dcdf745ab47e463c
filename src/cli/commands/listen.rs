//! `accolade listen`.

use crate::cli::options::LanguageOptions;
use crate::event::Observer;
use crate::model::Diagnostic;
use crate::pipeline::{self, Status};

#[derive(clap::Args)]
#[command(after_help = "Example:
  accolade listen     then send a contest from the browser
  accolade run b.cpp  test this on problem B, which was saved in tests/b/")]
pub struct Arguments {
    /// The port on localhost. The extension sends to the default one without any setup
    #[arg(long, value_name = "N", default_value = "4244")]
    port: u16,
    #[command(flatten)]
    languages: LanguageOptions,
}

pub fn run(arguments: &Arguments, observer: Observer) -> Result<Status, Diagnostic> {
    pipeline::listen(arguments.port, &arguments.languages.config(), observer)
}
