//! What every command shows in a terminal. [`Console`] prints; the views only make text.

mod bless;
mod board;
mod changes;
mod class;
mod conclusion;
mod console;
mod diagnostics;
mod diff;
mod doctor;
mod failure;
mod files;
mod groups;
mod harden;
mod list;
mod listen;
mod paint;
mod progress;
mod run;
mod similar;
mod standings;
mod streams;
mod stress;
mod times;
mod verify;
mod watch;
mod window;
mod worker;

pub use console::Console;
pub use failure::{plain_detail, plain_evidence};
