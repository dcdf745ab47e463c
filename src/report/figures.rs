//! Measurements in words, the same in every report.

use std::time::Duration;

use crate::model::{ProblemSummary, show_size, show_time};
use crate::text::counted;

pub fn time(milliseconds: f64) -> String {
    if milliseconds < 9_999.5 {
        format!("{milliseconds:.0} ms")
    } else {
        format!("{:.1} s", milliseconds / 1000.0)
    }
}

pub fn memory(kib: u64) -> String {
    format!("{:.1} MiB", kib as f64 / 1024.0)
}

/// A problem's number of tests, limits and checker, on one line.
pub fn conditions(problem: &ProblemSummary) -> String {
    let time = show_time(Duration::from_millis(problem.time_limit_ms));
    let memory = show_size(problem.memory_limit_kib.saturating_mul(1024));

    let mut tests = counted(problem.test_count, "test");
    if let Some(left_out @ 1..) = problem.tests_left_out {
        tests = format!("{} of {tests}", problem.test_count.saturating_sub(left_out));
    }
    format!("{tests}, {time}, {memory}, checker: {}", problem.checker)
}
