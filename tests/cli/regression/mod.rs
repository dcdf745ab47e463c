//! What the author of a solver does after changing it.

mod cache;
mod compare;
mod reuse;

use crate::workspace::Workspace;

const SUM: &str = "#!/bin/sh\nread a b; echo $((a + b))\n";
/// Right on the first test only.
const DOUBLE: &str = "#!/bin/sh\nread a b; echo $((a + a))\n";

/// The files, beside the problem `p` of adding two numbers and its solution `sum`.
fn adding(files: &[(&str, &str)]) -> Workspace {
    let tests = [("p/1.in", "2 2\n"), ("p/1.out", "4\n"), ("p/2.in", "20 22\n"), ("p/2.out", "42\n"), ("sum", SUM)];
    Workspace::new(&[&tests, files].concat())
}
