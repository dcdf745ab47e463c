//! Suites of unit tests: what a suite needs of a solution, how the two are laid out for a build,
//! and how the harness talks with a framework's runner.
//!
//! Each framework has one file here, and one runner in `runners/`.

mod framework;
mod hidden_data;
mod java;
mod junit4;
mod junit5;
mod layout;
pub mod protocol;
mod pytest;
mod python;
mod reading;
mod secrecy;
mod support;
mod unittest;

pub use framework::support;
pub use layout::{Parts, read_with_suite};
pub use reading::{language_of, read, suite_files};
pub use secrecy::{CODE_LACKS, source_of, without_source};
