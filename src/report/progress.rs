//! A progress bar on stderr, if that is a terminal.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

pub struct Progress(ProgressBar);

impl Progress {
    pub fn new(tests: u64) -> Self {
        Self::styled(ProgressBar::new(tests), "{spinner} judging [{bar:30}] {pos}/{len} tests, {elapsed}")
    }

    pub fn shrinking() -> Self {
        Self::styled(ProgressBar::no_length(), "{spinner} shrinking: {pos} inputs tried, {elapsed}")
    }

    fn styled(bar: ProgressBar, template: &str) -> Self {
        let style = ProgressStyle::with_template(template);
        let bar = bar.with_style(style.expect("the template is valid").progress_chars("=> "));
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(120));
        }
        Self(bar)
    }

    pub fn advance(&self, tests: u64) {
        self.0.inc(tests);
    }

    /// Keeps the bar out of the way of what `print` writes.
    pub fn above(&self, print: impl FnOnce()) {
        self.0.suspend(print);
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}
