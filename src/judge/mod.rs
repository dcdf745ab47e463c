//! One job in, one typed outcome out: runs a built solution on a test, and checks what it wrote.
//!
//! A [`Runner`] takes a [`Job`]. `passes.rs` picks the code for the job's task type: `batch.rs`,
//! `interactive.rs` or `communication.rs`. `output_only.rs` checks outputs that are handed in.
//! `suite/` runs unit tests, many jobs to a process.

mod accepted_outputs;
mod advice;
mod answer;
mod batch;
mod cached_sandbox;
mod case;
mod check;
mod checker_process;
mod checktestdata;
mod command;
mod command_faults;
mod command_setup;
mod communication;
mod comparing;
mod crash;
mod detail;
mod early_exit;
mod excuses;
mod fingerprint;
mod further_results;
mod generator;
mod group_scorer;
mod interactive;
mod job;
mod marked_outputs;
mod named_files;
mod offered_files;
mod outcome;
mod output_only;
mod pass;
mod passes;
mod quota;
mod recording;
mod result_cache;
mod runner;
mod stray_files;
mod suite;
mod validator;
mod working_folder;

pub use accepted_outputs::AcceptedOutputs;
pub use answer::{AnswerFailure, Observed};
pub use case::Case;
pub use check::Check;
pub use comparing::first_difference;
pub use crash::DriverDoubt;
pub use fingerprint::fingerprint;
pub use generator::GeneratorRun;
pub use job::{Job, TimeBudget};
pub use outcome::{Outcome, Rerun};
pub use recording::Recording;
pub use result_cache::ResultCache;
pub use runner::Runner;
pub use suite::Listing;
pub use validator::{Ruling, Validation, Validator};
