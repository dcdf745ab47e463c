//! The option that says which changes are too small to count.

use super::heading;
use crate::regression::{Threshold, Thresholds};

#[derive(clap::Args)]
pub struct ThresholdOptions {
    /// Count a change in time or memory only if it is more than both this percentage and this
    /// amount [default: 30%,20ms,4M]
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = Threshold::parse, help_heading = heading::REGRESSIONS)]
    threshold: Vec<Threshold>,
}

impl ThresholdOptions {
    pub fn resolve(&self) -> Thresholds {
        Thresholds::new(&self.threshold)
    }
}
