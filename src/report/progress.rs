//! A progress bar on stderr, if that is a terminal.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

pub struct Progress(ProgressBar);

impl Progress {
    pub fn new(tests: u64) -> Self {
        let style = ProgressStyle::with_template("{spinner} judging [{bar:30}] {pos}/{len} tests, {elapsed}");
        let bar = ProgressBar::new(tests).with_style(style.expect("the template is valid").progress_chars("=> "));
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
