//! A file for each group of options that commands share.

mod class;
pub mod heading;
mod host;
mod problems;
#[cfg(feature = "queue")]
mod queue;
mod reports;
mod solutions;
mod test_filter;
mod thresholds;

pub use class::ClassOptions;
pub use host::{HostOptions, LanguageOptions};
pub use problems::ProblemOptions;
#[cfg(feature = "queue")]
pub use queue::queue_address;
pub use reports::ReportOptions;
pub use solutions::{OneSolution, SolutionOptions, command_words, program_at, trusted_program};
pub use test_filter::TestFilter;
pub use thresholds::ThresholdOptions;
