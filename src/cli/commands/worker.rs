//! `accolade worker`.

use crate::cli::options::{HostOptions, queue_address};
use crate::event::Observer;
use crate::model::Diagnostic;
use crate::pipeline::{self, Status};

#[derive(clap::Args)]
#[command(after_help = "Example:
  accolade worker --queue nats://judge:4222

Whoever can publish to the server can run programs here, in the sandbox, and
read the tests.

Environment variables, here and for `run --queue`:
  NATS_USER and NATS_PASSWORD, NATS_TOKEN, NATS_CREDS or NATS_NKEY
    the credentials, if they are not in the URL
  NATS_CA, NATS_CERT and NATS_KEY
    the files for TLS")]
pub struct Arguments {
    /// The server, started with `nats-server -js`
    #[arg(long, value_name = "URL")]
    queue: String,
    #[command(flatten)]
    host: HostOptions,
}

pub fn run(arguments: &Arguments, observer: Observer) -> Result<Status, Diagnostic> {
    pipeline::worker(
        &queue_address(&arguments.queue)?,
        &arguments.host.config(),
        observer,
    )
}
