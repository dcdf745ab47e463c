//! A file for each command: its arguments, and the one call that they lead to.

pub mod bless;
pub mod compare;
pub mod completions;
pub mod doctor;
pub mod export;
pub mod generate;
pub mod harden;
pub mod list;
pub mod listen;
pub mod man;
pub mod report;
pub mod run;
pub mod similar;
pub mod solve;
pub mod stress;
pub mod verify;
#[cfg(feature = "queue")]
pub mod worker;
