//! What every command shows in a terminal. [`Console`] prints; the views only make text.

mod bless;
mod board;
mod changes;
mod class;
mod console;
mod diff;
mod doctor;
mod failure;
mod groups;
mod harden;
mod list;
mod listen;
mod paint;
mod run;
mod similar;
mod standings;
mod streams;
mod stress;
mod times;
mod verify;
mod watch;

pub use console::Console;
pub use failure::{plain_detail, plain_evidence};
