//! The progress bar.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::event::Activity;

/// A progress bar on stderr, which is hidden unless that is a terminal.
pub fn bar(activity: Activity) -> ProgressBar {
    let (bar, template) = match activity {
        Activity::Judging { tests } => (
            ProgressBar::new(tests as u64),
            "{spinner} judging [{bar:30}] {pos}/{len} tests, {elapsed}",
        ),
        Activity::Making { tests } => (
            ProgressBar::new(tests as u64),
            "{spinner} generating [{bar:30}] {pos}/{len} tests, {elapsed}",
        ),
        Activity::Hardening { seconds } => (
            ProgressBar::new(seconds as u64),
            "{spinner} searching [{bar:30}] {pos}/{len} s",
        ),
        Activity::Shrinking => (
            ProgressBar::no_length(),
            "{spinner} shrinking: {pos} inputs tried, {elapsed}",
        ),
    };

    let bar = bar.with_style(
        ProgressStyle::with_template(template)
            .expect("the template is valid")
            .progress_chars("=> "),
    );
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(120));
    }
    bar
}
