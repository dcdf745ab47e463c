//! `listen`.

use std::io::ErrorKind;
use std::path::Path;
use std::sync::Mutex;

use super::session::{Startup, cancel_on_signals};
use super::{HostConfig, Status};
use crate::event::{Arrival, Event, ListenEvent, Observer};
use crate::knight::Puzzle;
use crate::listen::{Batch, Message, PORTS, Refusal, Server};
use crate::model::Diagnostic;
use crate::package::Known;

/// Saves the problems that arrive in the current folder, until Ctrl-C.
pub fn listen(port: u16, host: &HostConfig, observer: Observer) -> Result<Status, Diagnostic> {
    let languages = Startup::new(host, observer)?.languages;
    let cancel = cancel_on_signals()?;
    let server = bind(port)?;
    if !PORTS.contains(&server.port) {
        let message = "the extension sends to this port only if it is among its custom ports";
        observer(Event::Notice(&Diagnostic::general(message)));
    }
    observer(Event::Listen(ListenEvent::Ready { port: server.port }));

    // One problem is saved at a time, so that no two can take the same name.
    let builtins = Puzzle::ALL.map(Puzzle::name);
    let inbox = Mutex::new(Inbox {
        known: Known {
            builtins: &builtins,
            languages: &languages,
        },
        observer,
        batch: Batch::default(),
        arrived: 0,
    });
    let warn = |refusal: &Refusal| {
        let notice = Diagnostic::general(format!("refused a request: {refusal}"));
        observer(Event::Notice(&notice));
    };
    let handle = |body: Result<Vec<u8>, Refusal>| {
        let message = body
            .and_then(|body| Message::parse(&body))
            .inspect_err(warn)?;
        inbox.lock().expect("no thread panics").save(message)
    };

    server
        .serve(&cancel, &handle)
        .map_err(|error| Diagnostic::general(format!("cannot go on listening: {error}")))?;
    Ok(Status::Success)
}

fn bind(port: u16) -> Result<Server, Diagnostic> {
    Server::bind(port).map_err(|error| {
        let failure = Diagnostic::general(format!("cannot listen on port {port}: {error}"));
        if error.kind() != ErrorKind::AddrInUse {
            return failure;
        }

        let others = PORTS.iter().filter(|&&other| other != port);
        let others: Vec<_> = others.map(u16::to_string).collect();
        failure.with_help(format!(
            "end the program that has it, or give --port one of the extension's others: {}",
            others.join(", ")
        ))
    })
}

struct Inbox<'a> {
    known: Known<'a>,
    observer: Observer<'a>,
    /// The latest batch, and how many of its problems have come.
    batch: Batch,
    arrived: usize,
}

impl Inbox<'_> {
    fn save(&mut self, message: Message) -> Result<(), Refusal> {
        if message.batch != self.batch || self.arrived >= self.batch.size {
            self.batch = message.batch;
            self.arrived = 0;
        }
        self.arrived += 1;

        let problem = message.problem;
        let mut receipt = problem.save(Path::new("."), self.known).map_err(|error| {
            (self.observer)(Event::Errors(&[error]));
            Refusal::NotSaved
        })?;

        (self.observer)(Event::Listen(ListenEvent::Received(&Arrival {
            title: &problem.settings.title,
            number: self.arrived,
            batch_size: self.batch.size,
            tests: problem.tests.len(),
            folder: &receipt.folder,
            is_new: receipt.written > 0,
            is_interactive: problem.settings.interactive,
            input_file: problem.settings.input_file.as_deref(),
            output_file: problem.settings.output_file.as_deref(),
            source: &receipt.source,
            has_source: receipt.source.exists(),
        })));
        for warning in message.warnings {
            receipt
                .warnings
                .push(Diagnostic::new(&receipt.folder, warning));
        }
        (self.observer)(Event::Warnings(&receipt.warnings));
        Ok(())
    }
}
