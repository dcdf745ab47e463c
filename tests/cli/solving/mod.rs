//! A contestant's own loop: a file and its tests, whole outputs, crashes, libraries, stress tests
//! and scores.

mod built_in;
mod cargo;
mod crashes;
mod hints;
mod inputs;
mod libraries;
mod library_checker;
mod listen;
mod named_files;
mod objective;
mod own_tests;
mod received;
mod streams;
mod stress;

use crate::workspace::{Outcome, Workspace};

const SUM: &str = "read a b; echo $((a + b))\n";
const PRODUCT: &str = "read a b; echo $((a * b))\n";

/// A folder with one test, whose input is 5 and whose answer is 0.
fn with_one_test(files: &[(&str, &str)]) -> Workspace {
    Workspace::new(&[&[("1.in", "5\n"), ("1.out", "0\n")], files].concat())
}

/// The names of the tests that a solution was judged on.
fn test_names(outcome: &Outcome, solution: &str) -> String {
    let tests = outcome.result(solution)["tests"].as_array().unwrap();
    tests
        .iter()
        .map(|test| test["name"].as_str().unwrap())
        .collect::<Vec<_>>()
        .join(" ")
}
