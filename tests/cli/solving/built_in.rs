//! The knight problems, in a folder that does not have them.

use super::{SUM, test_names};
use crate::workspace::Workspace;

const WRONG: &str = "echo 0\n";

#[test]
fn a_knight_problem_is_judged_by_its_name() {
    let workspace = Workspace::new(&[("mine.sh", WRONG)]);
    for name in ["knights-tour", "knights-journey"] {
        let outcome = workspace.run(&format!("{name} -s mine.sh"));
        assert_eq!((outcome.code, &*outcome.verdicts()), (1, "WA"));
        assert!(test_names(&outcome, "mine.sh").starts_with("sample test-1-one-square"));
        outcome.assert_says(&format!("run {name} -s mine.sh"));
        assert_eq!(workspace.run(name).verdicts(), "AC");
    }

    let outcome = workspace.accolade("bless knights-tour -s mine.sh --overwrite");
    assert_eq!(outcome.code, 2);
    outcome.assert_says("a built-in problem cannot be changed");
}

#[test]
fn a_path_of_that_name_comes_first() {
    let workspace = Workspace::new(&[
        ("mine.sh", SUM),
        ("knights-tour/own.in", "1 2\n"),
        ("knights-tour/own.ans", "3\n"),
    ]);
    let outcome = workspace.run("knights-tour -s mine.sh");
    assert_eq!(test_names(&outcome, "mine.sh"), "own");
}

#[test]
fn stress_against_a_knight_problem_needs_no_generator() {
    let workspace = Workspace::new(&[("mine.sh", WRONG)]);
    for arguments in [
        "-s mine.sh --against knights-tour",
        "knights-journey -s mine.sh",
        "mine.sh --against knights-journey --from sample",
        "mine.sh --against knights-journey --save .",
    ] {
        let outcome = workspace.accolade(&format!("stress {arguments} --shrink-time 100ms"));
        assert_eq!(outcome.code, 1, "{arguments}");
    }

    let outcome = workspace.run("mine.sh");
    assert_eq!(outcome.test_verdicts("mine.sh"), "WA");
    let saved = test_names(&outcome, "mine.sh");
    let line =
        format!("stress mine.sh --against knights-journey --from {saved} --shrink-time 100ms");
    assert_eq!(workspace.accolade(&line).code, 1);
}
