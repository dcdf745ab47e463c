//! `stress` on a file.

use std::fs;

use crate::workspace::Workspace;

#[test]
fn a_generator_takes_arguments_and_a_saved_test_is_the_files_own() {
    let workspace = Workspace::new(&[
        ("a.sh", "read n; echo $((n % 103))\n"),
        ("a1.in", "1\n"),
        ("a1.out", "1\n"),
        ("slow.sh", "read n; echo $n\n"),
        ("gen.sh", "echo $(($1 + ${2#seed=}))\n"),
    ]);

    let outcome = workspace
        .accolade("stress a.sh --against slow.sh --generator 'gen.sh 100 seed={seed}' --save . --shrink-time 1ms");
    assert_eq!(outcome.code, 1);
    outcome.assert_says("on seed 3");
    assert_eq!(workspace.run("a.sh").verdicts(), "WA");

    workspace
        .accolade("stress a.sh --against slow.sh --generator 'bash gen.sh 99' --shrink-time 1ms")
        .assert_says("on seed 4");
}

#[test]
fn without_a_reference_only_crashes_are_found() {
    let workspace = Workspace::new(&[("a.sh", "read n; [ $n != 7 ]\n"), ("gen.sh", "echo $1\n")]);

    let passed = workspace.accolade("stress a.sh --generator gen.sh --runs 6");
    assert_eq!(passed.code, 0);
    passed.assert_says("no output was checked");

    let failed = workspace.accolade("stress a.sh --generator gen.sh --save found");
    assert_eq!(failed.code, 1);
    assert_eq!(
        fs::read_to_string(workspace.path("found/stress-7.in")).unwrap(),
        "7\n"
    );
    assert_eq!(fs::read_dir(workspace.path("found")).unwrap().count(), 1);
}

#[test]
fn an_interactor_needs_no_reference() {
    let talk = "read n < \"$1\"; echo $n; read reply; [ $reply = $n ]\n";
    let workspace = Workspace::new(&[
        ("a.sh", "read n; echo $((n % 4))\n"),
        ("gen.sh", "echo $1\n"),
        ("talk.sh", talk),
    ]);

    workspace
        .accolade("stress a.sh --generator gen.sh --interactor talk.sh --runs 3")
        .assert_says("no failure");

    workspace
        .accolade("stress a.sh --generator gen.sh --interactor talk.sh --shrink-time 1ms")
        .assert_says("wrong answer on seed 4");
}

#[test]
fn a_generator_with_few_inputs_gets_a_warning() {
    let workspace = Workspace::new(&[
        ("a.sh", "echo YES\n"),
        ("b.sh", "echo yes\n"),
        ("gen.sh", "echo $(($1 / 15))\n"),
    ]);
    let outcome =
        workspace.accolade("stress a.sh --against b.sh --generator gen.sh --runs 20 --ignore-case");
    assert_eq!(outcome.code, 0);
    outcome.assert_says("only 2 different inputs in 20 runs");
}
