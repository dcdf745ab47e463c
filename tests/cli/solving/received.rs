//! A problem that `listen` has written, with what its contestant adds.

use super::{SUM, test_names};
use crate::workspace::Workspace;

const SETTINGS: &str = "title = 'B. Sum'\nurl = 'https://example.com/b'\n";

fn received(more_settings: &str, source: &str) -> Workspace {
    Workspace::new(&[
        (
            "tests/b/problem.toml",
            &format!("{SETTINGS}{more_settings}"),
        ),
        ("tests/b/1.in", "1 2\n"),
        ("tests/b/1.ans", "3\n"),
        ("b.sh", source),
    ])
}

#[test]
fn a_test_without_an_answer_is_unchecked_unless_the_folder_is_named() {
    let workspace = received("", SUM);
    workspace.write("tests/b/2.in", "20 22\n");

    for paths in ["b.sh", ""] {
        let outcome = workspace.run(paths);
        assert_eq!(outcome.test_verdicts("b.sh"), "AC SKIP");
        assert_eq!(outcome.code, 0);
    }
    assert_eq!(workspace.run("tests/b -s b.sh").code, 2);

    workspace.write("tests/b/problem.toml", format!("{SETTINGS}points = 10"));
    assert_eq!(workspace.run("b.sh").code, 2);
}

#[test]
fn tests_beside_the_source_are_judged_by_the_received_rules() {
    let workspace = received("tolerance = 0.1", SUM);
    for (name, content) in [
        ("b1.in", "2 2\n"),
        ("b1.out", "4.01\n"),
        ("b_2.in", "2 3\n"),
        ("b_2.out", "6\n"),
    ] {
        workspace.write(name, content);
    }

    let outcome = workspace.run("b.sh");
    assert_eq!(test_names(&outcome, "b.sh"), "1 b1 b_2");
    assert_eq!(outcome.test_verdicts("b.sh"), "AC AC WA");
}

#[test]
fn what_stress_saves_beside_the_source_is_judged() {
    let workspace = received("", "echo 3");
    workspace.write("brute.sh", SUM);
    workspace.write("gen.sh", "echo 5 5");

    let line = "stress b.sh --against brute.sh --generator gen.sh --runs 1 --save .";
    assert_eq!(workspace.accolade(line).code, 1);
    assert_eq!(workspace.run("b.sh").verdicts(), "WA");
}

#[test]
fn named_files_are_offered() {
    let source = "read a b < 'input.txt'; echo $((a + b)) > 'output.txt'";
    assert_eq!(received("", source).run("b.sh").verdicts(), "AC");

    let files = "input_file = 'input.txt'\noutput_file = 'output.txt'";
    let workspace = received(files, source);
    workspace.write("brute.sh", SUM);
    assert_eq!(workspace.run("b.sh -s brute.sh").verdicts(), "AC AC");
    assert_eq!(workspace.run("tests/b -s brute.sh").verdicts(), "WA");

    workspace.write("b.sh", SUM);
    workspace.run("b.sh").assert_says("never names input.txt");
}
