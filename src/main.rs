//! An offline judge. `docs/architecture.md` shows how a job passes through these modules.

#![deny(unsafe_code)]
#![cfg_attr(
    not(feature = "queue"),
    allow(unused, reason = "other modules keep the parts that `remote` calls")
)]

mod atomic;
mod build;
mod cache;
mod checker;
mod class;
mod cli;
mod driver;
mod event;
mod execute;
mod export;
mod generate;
mod harden;
mod judge;
mod knight;
mod language;
mod launch;
mod listen;
mod model;
mod package;
mod pipeline;
mod plan;
mod platform;
mod private_folder;
mod regression;
#[cfg(feature = "queue")]
mod remote;
mod report;
mod sandbox;
mod schema;
mod similar;
mod stress;
mod suite;
mod syntax;
mod text;
mod verify;
mod watch;

use std::process::ExitCode;

fn main() -> ExitCode {
    // Before anything else, so that the helper stays small.
    if std::env::args_os()
        .nth(1)
        .is_some_and(|word| word == sandbox::HELPER_ARGUMENT)
    {
        sandbox::serve();
        return ExitCode::SUCCESS;
    }

    sandbox::ignore_file_size_signal();
    cli::main()
}
