//! The options that ask for report files.

use std::path::PathBuf;

use super::heading;
use crate::pipeline::ReportConfig;

#[derive(clap::Args)]
pub struct ReportOptions {
    /// Write a report. Its extension chooses the format: .html, .csv, .json, .md or .xml (JUnit);
    /// can be repeated
    #[arg(short, long = "report", value_name = "FILE", help_heading = heading::REPORTS)]
    reports: Vec<PathBuf>,
    /// Show a table of each test's CPU time, wall time and memory for each solution
    #[arg(long, help_heading = heading::REPORTS)]
    times: bool,
    /// Write a page for each student into this folder or .zip, with only their own work
    #[arg(long, value_name = "DIR", help_heading = heading::REPORTS)]
    feedback: Option<PathBuf>,
    /// Let those pages show the contents, time and memory of all tests, not only of samples
    #[arg(long, requires = "feedback", help_heading = heading::REPORTS)]
    reveal_tests: bool,
}

impl ReportOptions {
    pub fn config(&self) -> ReportConfig {
        ReportConfig {
            files: self.reports.clone(),
            feedback: self.feedback.clone(),
            reveals_tests: self.reveal_tests,
            shows_times: self.times,
        }
    }
}
