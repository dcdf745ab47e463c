//! The steps of each command. Nothing here parses arguments or prints: a command takes its
//! configuration, and tells an observer what happens.

mod answers;
mod baseline;
mod bless;
mod built_in;
mod class;
mod class_advice;
mod class_files;
mod class_trials;
mod config;
mod crash_lines;
mod debugging;
mod doctor;
mod export;
mod file_list;
mod found_tests;
mod generate;
mod generators;
mod harden;
mod judging;
mod known_failures;
mod library;
mod list;
mod listen;
mod local_macro;
mod new_inputs;
mod old_solutions;
mod prepare;
mod problems;
mod recorder;
mod remeasuring;
mod report_files;
mod rerun_command;
mod retrials;
mod revision;
mod run;
mod run_inputs;
mod saved_runs;
mod session;
mod similar;
mod similar_starter;
mod similar_teams;
mod similar_works;
mod solutions;
mod source_text;
mod stale;
mod status;
mod streams;
mod stress;
mod stress_programs;
mod suites;
mod suspects;
mod unanswered;
mod unconfirmed;
mod unoptimized;
mod verify;
mod watch;
mod witnesses;
#[cfg(feature = "queue")]
mod worker;

pub use bless::{BlessConfig, bless};
pub use config::{
    BaselineSource, ClassConfig, HostConfig, ProblemConfig, Reference, ReportConfig, RerunTarget,
    RunConfig, StressConfig,
};
pub use doctor::doctor;
pub use export::{ExportConfig, export};
pub use generate::{GenerateConfig, generate};
pub use harden::{HardenConfig, harden};
pub use library::pair_library_sources;
pub use list::list;
pub use listen::listen;
pub use revision::GIT_PREFIX;
pub use run::run;
pub use saved_runs::{compare, report};
pub use similar::{SimilarConfig, similar};
pub use status::{Status, status_of};
pub use stress::stress;
pub use verify::{VerifyConfig, verify};
pub use watch::watch;
#[cfg(feature = "queue")]
pub use worker::worker;
