//! Inputs that the user names or pipes, and tests that have no answer.

use std::fs::File;

use super::{PRODUCT, SUM, test_names};
use crate::workspace::Workspace;

const CPH: &str = r#"{"tests": [{"input": "1 2\n", "output": "3\n"}, {"input": "7 8\n"}]}"#;

#[test]
fn a_named_input_takes_the_place_of_the_tests_and_has_its_output_shown() {
    let workspace = Workspace::new(&[
        ("b.sh", SUM),
        ("b1.in", "1 1\n"),
        ("b1.out", "9\n"),
        ("mine.txt", "20 22\n"),
    ]);

    let outcome = workspace.run("b.sh mine.txt");
    assert_eq!((outcome.verdicts(), outcome.code), ("SKIP".into(), 0));
    assert_eq!(test_names(&outcome, "b.sh"), "mine.txt");
    outcome.assert_says("test mine.txt: unchecked\n── output\n42\n");
    outcome.assert_says("no verdict, 1 unchecked test");
    assert_eq!(outcome.stderr, "");

    let outcome = workspace.run("b.sh b1.in b1.out");
    assert_eq!(
        (outcome.test_verdicts("b.sh"), outcome.code),
        ("WA".into(), 1)
    );
    let rerun = outcome.result("b.sh")["rerun"].as_str().unwrap();
    assert!(rerun.ends_with(" run b.sh b1.in"), "{rerun}");
}

#[test]
fn a_named_input_is_compared_only_with_its_own_answer() {
    let workspace = Workspace::new(&[
        ("b.sh", SUM),
        ("x/my.in", "1 2\r\n"),
        ("x/my.out", "3\r\n"),
        ("x/my.txt", "5 5\n"),
        ("x/big.dat", "2 2\n"),
        ("x/big.expected", "5\n"),
        ("x/input.txt", "3 3\n"),
        ("x/expected.txt", "6\n"),
        ("x/input2.txt", "4 4\n"),
        ("x/output2.txt", "8\n"),
    ]);

    let outcome = workspace.run("b.sh x/my.in x/my.txt x/big.dat x/input.txt x/input2.txt");
    assert_eq!(outcome.test_verdicts("b.sh"), "AC SKIP WA AC AC");
    assert_eq!(workspace.run("b.sh x/my.out").verdicts(), "SKIP");
}

#[test]
fn a_piped_input_is_run_under_the_limits_of_the_sources_problem() {
    let workspace = Workspace::new(&[
        ("b.sh", SUM),
        ("b/problem.toml", "time_limit = 7\n"),
        ("b/1.in", "1 1\n"),
        ("b/1.out", "2\n"),
        ("pasted", "30 12\n"),
    ]);
    let mut command = workspace.command("run b.sh - --reuse");
    command.stdin(File::open(workspace.path("pasted")).unwrap());

    let outcome = workspace.finish(command);
    assert_eq!((outcome.code, &*outcome.stderr), (0, ""));
    outcome.assert_says("test stdin: unchecked\n── output\n42\n");
    outcome.assert_says("1 test, 7 s");

    workspace.run("-").assert_says("needs a source file");
    assert_eq!(workspace.run("typo.sh -").code, 2);
}

#[test]
fn a_test_without_an_answer_is_shown_each_time_and_does_not_count_as_passed() {
    let workspace = Workspace::new(&[("a.sh", SUM), (".cph/.a.sh_0.prob", CPH)]);
    for _ in 0..2 {
        let outcome = workspace.run("a.sh --reuse");
        assert_eq!((outcome.verdicts(), outcome.code), ("AC".into(), 0));
        assert_eq!(outcome.test_verdicts("a.sh"), "AC SKIP");
        outcome.assert_says("test cph/2: unchecked\n── input\n7 8\n── output\n15\n");
        outcome.assert_says(" 1/1 ");
        outcome.assert_says("1 test passed, 1 unchecked test");
    }

    assert_eq!(workspace.accolade("list a.sh").code, 0);

    workspace.write("a.sh", "read a b; echo 3; [ $a = 1 ]\n");
    let outcome = workspace.run("a.sh");
    assert_eq!((outcome.verdicts(), outcome.code), ("RTE".into(), 1));
}

#[test]
fn an_output_that_was_not_asked_for_is_cut_short() {
    let workspace = Workspace::new(&[("a.sh", "seq 100\n"), ("a1.in", "1\n")]);
    workspace
        .run("a.sh")
        .assert_says("\n20\n… --show prints the rest\n");
    workspace.run("a.sh a1.in").assert_says("\n99\n100\n");
}

#[test]
fn packages_and_classes_still_need_every_answer() {
    let workspace = Workspace::new(&[
        ("a.sh", SUM),
        (".cph/.a.sh_0.prob", CPH),
        ("class/ann/a.sh", SUM),
        ("b.sh", SUM),
        ("b/problem.toml", ""),
        ("b/1.in", "1 1\n"),
    ]);

    for arguments in ["b.sh", "b -s a.sh", "a.sh --submissions class"] {
        let outcome = workspace.run(arguments);
        assert_eq!(outcome.code, 2, "{arguments}");
        outcome.assert_says("has no answer");
        assert!(!outcome.stdout.contains("accolade-private"));
    }
}

#[test]
fn sublimes_tests_have_any_number_of_right_and_wrong_answers() {
    let tests = r#"[
        {"test": "1 2\n", "correct_answers": ["3"]},
        {"test": "\n"},
        {"test": "2 3\n", "correct_answers": ["4", "5"], "uncorrect_answers": ["6"]},
        {"test": "3 4\n", "uncorrect_answers": ["12"]},
        {"test": "4 5\n"}
    ]"#;
    let workspace = Workspace::new(&[
        ("a.sh", SUM),
        ("a.sh__tests", tests),
        ("b.sh", PRODUCT),
        ("tests/b.sh:tests", tests),
    ]);

    let outcome = workspace.run("a.sh b.sh");
    assert_eq!(
        test_names(&outcome, "a.sh"),
        "sublime/1 sublime/2 sublime/3 sublime/4"
    );
    assert_eq!(outcome.test_verdicts("a.sh"), "AC AC SKIP SKIP");
    assert_eq!(outcome.test_verdicts("b.sh"), "WA WA WA SKIP");
    assert_eq!((outcome.code, &*outcome.stderr), (1, ""));

    workspace.write("a.sh__tests", "[\n{\"input\": 1}]");
    workspace
        .run("a.sh")
        .assert_says("a.sh__tests:2: missing field `test`");
}

#[test]
fn a_long_output_is_compared_with_each_of_sublimes_answers() {
    let tests = r#"[{"test": "1 2\n", "correct_answers": ["3", "4"]}]"#;
    let padded = |last: &str| format!("yes '' | head -n 1100000; echo {last}");
    let workspace = Workspace::new(&[
        ("a.sh", &padded("4")),
        ("a.sh__tests", tests),
        ("b.sh", &padded("5")),
        ("b.sh__tests", tests),
    ]);

    assert_eq!(workspace.run("a.sh b.sh").verdicts(), "AC WA");
}

#[test]
fn sublimes_declined_answer_is_wrong_whatever_the_checker_says() {
    let tests = r#"[
        {"test": "1 2\n", "correct_answers": ["4"], "uncorrect_answers": ["3"]},
        {"test": "2 3\n", "correct_answers": ["4"], "uncorrect_answers": ["3"]},
        {"test": "3 4\n", "correct_answers": ["7"], "uncorrect_answers": ["7"]}
    ]"#;
    let workspace = Workspace::new(&[
        ("a.sh", SUM),
        ("a.sh__tests", tests),
        ("digit.sh", "grep -qx '[0-9]' \"$2\""),
    ]);

    let outcome = workspace.run("a.sh --checker digit.sh");
    assert_eq!(outcome.test_verdicts("a.sh"), "WA AC AC");
    outcome.assert_says("this output is marked as wrong");
}
