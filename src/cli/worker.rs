use anyhow::bail;

use super::host::{HostOptions, Resources, this_host};
use super::{Exit, output, queue};
use crate::cache::Cache;
use crate::model::Isolation;
use crate::remote::{self, Notice, Worker};
use crate::report::terminal::paint::{PLAIN, paint};
use crate::text::counted;

/// Judge what `run --queue` hands out through a NATS server, until Ctrl-C
#[derive(clap::Args)]
#[command(after_help = "Whoever can publish to the server can run programs here, in the sandbox, and read the tests.

Environment, here and for `run --queue`:
  NATS_USER and NATS_PASSWORD, NATS_TOKEN, NATS_CREDS or NATS_NKEY    credentials, if not in the URL
  NATS_CA, NATS_CERT and NATS_KEY                                     files for TLS

Example:
  accolade worker --queue nats://judge:4222")]
pub struct Arguments {
    /// The server, started with `nats-server -js`
    #[arg(long, value_name = "URL")]
    queue: String,
    #[command(flatten)]
    host: HostOptions,
}

pub fn run(Arguments { queue, host }: &Arguments) -> anyhow::Result<Exit> {
    if host.asked_isolation() == Some(Isolation::Off) {
        bail!("a worker runs other people's programs, so it always isolates them; leave out `--sandbox off`");
    }
    let address = queue::address(queue)?;
    let mut resources = Resources::new(host.languages.load()?)?;
    let slots = host.workers(&[], &mut Vec::new());
    let isolation = host.judge(&resources, &[], Vec::new())?.isolation;
    let worker = Worker::connect(&address, slots, tell).map_err(anyhow::Error::msg)?;
    let (name, slots) = (this_host().name, counted(slots, "slot"));
    tell(Notice::Progress(format!("{name} is ready for jobs from {address}: {slots}, sandbox: {isolation}")));
    while !resources.cancel.is_set() {
        let judge = host.judge_at(isolation, &resources, &[], remote::secret_files());
        let shift = worker.work_until_trim(&judge, &resources.cache);
        // A cache that was merely deleted can be made again.
        shift.or_else(|failure| if resources.cache.temporary().exists() { Err(failure) } else { Ok(()) })?;
        resources.cache = Cache::open()?;
    }
    Ok(Exit::Success)
}

fn tell(notice: Notice) {
    match notice {
        Notice::Warning(text) => output::warnings(&[text]),
        Notice::Progress(text) => output::print(&(paint(PLAIN, text) + "\n")),
    }
}
