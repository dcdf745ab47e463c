//! testlib's protocol: `checker input output answer`, with the verdict in the exit code.

use crate::model::Verdict;

pub const FILES: [&str; 3] = ["input", "output", "answer"];

pub fn verdict(exit_code: i32) -> Verdict {
    match exit_code {
        0 => Verdict::Ac,
        // Wrong, badly formed, with output left over, or ended early.
        1 | 2 | 4 | 8 => Verdict::Wa,
        _ => Verdict::Je,
    }
}
