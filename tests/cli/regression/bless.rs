//! `bless`: answers from a trusted solution.

use std::fs;

use super::{DOUBLE, SUM, adding};
use crate::background::{Background, wait_until};
use crate::workspace::Workspace;

fn answer(workspace: &Workspace, name: &str) -> Option<String> {
    fs::read_to_string(workspace.path(name)).ok()
}

#[test]
fn missing_answers_are_written_and_others_change_only_when_asked() {
    let workspace = adding(&[
        ("p/problem.toml", "reference = '../sum'"),
        ("p/3.in", "1 2\r\n"),
        ("p/1.out", "4\r\n"),
        ("p/2.out", "0\n"),
    ]);

    assert_eq!(workspace.accolade("bless p").code, 0);
    assert_eq!(
        ["p/3.out", "p/2.out"].map(|name| answer(&workspace, name).unwrap()),
        ["3\n", "0\n"]
    );

    let outcome = workspace.accolade("bless p --overwrite");
    outcome.assert_says("changed p/2.out, from line 1");
    outcome.assert_says("0 answers written, 1 changed, 2 kept");
    assert_eq!(
        ["p/1.out", "p/2.out"].map(|name| answer(&workspace, name).unwrap()),
        ["4\r\n", "42\n"]
    );
    assert_eq!(workspace.run("p").code, 0);
}

#[test]
fn a_run_that_fails_writes_nothing() {
    let picky =
        "#!/bin/sh\nread a b; echo 5; [ $a = 20 ] && exit 1; [ $a = 1 ] && seq 2000; exit 0";
    let workspace = adding(&[("picky", picky), ("p/3.in", "1 2\n")]);

    let outcome = workspace.accolade("bless p -s picky --overwrite --output-limit 1k");
    assert_eq!(outcome.code, 1);
    outcome.assert_says("test 3: output limit exceeded");
    let answers = ["p/1.out", "p/2.out", "p/3.out"].map(|name| answer(&workspace, name));
    assert_eq!(answers, [Some("5\n".into()), Some("42\n".into()), None]);
}

#[test]
fn inputs_alone_are_enough_but_a_solution_is_needed() {
    let workspace = Workspace::new(&[
        ("p/a.in", "1 2\n"),
        ("p/b.in", "3 4\n"),
        ("sum", SUM),
        ("double", DOUBLE),
    ]);

    let outcome = workspace.accolade("bless p");
    assert_eq!(outcome.code, 2);
    outcome.assert_says("has no reference");

    workspace.accolade("bless p -s double --test b");
    workspace.accolade("bless p -c 'sh ./sum'");
    assert_eq!(
        ["p/a.ans", "p/b.ans"].map(|name| answer(&workspace, name).unwrap()),
        ["3\n", "6\n"]
    );
}

#[test]
fn named_files_take_the_place_of_the_streams() {
    let solution = "#!/bin/sh\nread a b < sum.in; echo noise; echo $((a + b)) > sum.out";
    let settings = "input_file = 'sum.in'\noutput_file = 'sum.out'";
    let workspace = adding(&[
        ("p/problem.toml", settings),
        ("p/3.in", "1 2\n"),
        ("sum", solution),
    ]);

    workspace.accolade("bless p -s sum");
    assert_eq!(answer(&workspace, "p/3.out").unwrap(), "3\n");
}

#[test]
fn line_ends_that_the_checker_would_reject_are_rewritten() {
    let workspace = adding(&[("p/1.out", "4\r\n")]);
    workspace
        .accolade("bless p -s sum --overwrite --checker exact")
        .assert_says("1 changed");
    assert_eq!(workspace.run("p -s sum --checker exact").code, 0);
}

#[test]
fn an_interruption_lists_what_was_written() {
    let workspace = Workspace::new(&[
        ("p/1.in", "0"),
        ("p/2.in", "50"),
        ("p/3.in", "50"),
        ("a.sh", "read time; sleep $time; echo up"),
    ]);

    let bless = Background::start(workspace.command("bless p -s a.sh -j 1 -t 60"));
    wait_until(|| workspace.path("p/1.ans").exists());
    let (code, said) = bless.interrupt();
    assert!(
        code == 2 && said.contains("wrote   p/1.ans") && !said.contains("2.ans"),
        "{said}"
    );
    assert_eq!(answer(&workspace, "p/2.ans"), None);
}

#[test]
fn a_compile_error_keeps_its_lines() {
    let workspace = adding(&[
        ("a.c", "int main(void) { return oops; }"),
        ("generate", "#!/bin/sh\necho 1 2"),
    ]);

    for line in [
        "bless p -s a.c --overwrite",
        "stress p -s a.c --against sum --generator generate",
    ] {
        let outcome = workspace.accolade(line);
        assert_eq!(outcome.code, 2);
        assert!(outcome.stderr.contains("\n    ./a.c:1") && !outcome.stderr.contains("\\n"));
    }
}

#[test]
fn an_error_replaces_no_result_and_is_never_recorded_silently() {
    let workspace = Workspace::new(&[
        ("t/a.x", "1"),
        ("t/b.x", "0"),
        ("broken.sh", "echo oops >&2; exit 1"),
        ("picky.sh", "grep 1 && exit; echo by zero >&2; exit 3"),
    ]);
    let bless = |solution: &str| {
        workspace.accolade(&format!("bless t --inputs '*.x' --overwrite -s {solution}"))
    };
    let files = || ["t/a.ans", "t/a.rc", "t/b.rc"].map(|name| answer(&workspace, name));

    assert_eq!(bless("broken.sh").code, 1);
    assert_eq!(files(), [None, None, None]);

    let outcome = bless("picky.sh");
    for text in [
        "test b now expects exit code 3",
        "by zero",
        "--expose",
        "2 answers written",
    ] {
        outcome.assert_says(text);
    }

    let outcome = bless("broken.sh");
    assert_eq!(outcome.code, 1);
    outcome.assert_says("if that is right, write 1 into t/a.rc\n          oops");
    assert_eq!(files(), [Some("1\n".into()), None, Some("3\n".into())]);
}

#[test]
fn a_failure_for_want_of_a_file_is_recorded_only_when_asked() {
    let workspace = Workspace::new(&[
        ("t/a.x", "plain"),
        ("t/b.x", "table"),
        ("t/c.x", "absent"),
        ("data/table", "7\n"),
        ("data/plain", "1\n"),
    ]);
    let data = workspace.path("data");
    workspace.write("a.sh", format!("read name; cat {}/$name", data.display()));
    let bless =
        |options: &str| workspace.accolade(&format!("bless t --inputs '*.x' -s a.sh {options}"));

    let outcome = bless("--expose data/plain");
    assert_eq!(outcome.code, 1);
    outcome.assert_says("write 1 into t/b.rc");
    assert_eq!(
        ["t/a.ans", "t/b.ans", "t/b.rc", "t/b.err"].map(|name| answer(&workspace, name)),
        [Some("1\n".into()), None, None, None]
    );

    workspace.write("t/c.rc", "1");
    assert_eq!(bless("--expose data").code, 0);
    assert_eq!(
        ["t/b.ans", "t/c.ans"].map(|name| answer(&workspace, name).unwrap()),
        ["7\n", ""]
    );
}
