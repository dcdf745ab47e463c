//! The option that says what is noise.

use crate::regression::{Threshold, Thresholds};

#[derive(clap::Args)]
pub struct ThresholdOptions {
    /// Time and memory change only by more than this share and this amount [default: 30%,20ms,4M]
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = Threshold::parse, help_heading = "Regression")]
    threshold: Vec<Threshold>,
}

impl ThresholdOptions {
    pub fn resolve(&self) -> Thresholds {
        Thresholds::new(&self.threshold)
    }
}
