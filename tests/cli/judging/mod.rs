//! From files on disk to verdicts, as a user meets them.

mod build_inputs;
mod builds;
mod checkers;
mod comparing;
mod discovery;
mod everyday;
mod executables;
mod help;
mod languages;
mod scheduling;
mod shipped;
mod solve;
mod terminal;

use crate::workspace::Workspace;

const SUM_C: &str = include_str!("programs/sum.c");

/// The files, beside one test of adding two numbers.
fn adding(files: &[(&str, &str)]) -> Workspace {
    Workspace::new(&[&[("1.in", "20 22\n"), ("1.ans", "42\n")], files].concat())
}
