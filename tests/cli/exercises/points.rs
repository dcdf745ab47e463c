//! Points, groups and partial credit.

use serde_json::Value;

use super::assert_refused;
use crate::workspace::{Outcome, Workspace};

const GROUPS: &str = "
[[group]]
name = 'large'
tests = ['1', '3', '4']
points = 60
scoring = 'all'
requires = ['small']

[[group]]
name = 'small'
tests = '[12]'
points = 40
sample = true
";

/// Four tests whose answer is their input, and solutions `failsN.sh` that are wrong on test N.
fn echoing(settings: &str) -> Workspace {
    let workspace = Workspace::new(&[("p/problem.toml", settings)]);
    for test in 0..=4 {
        workspace.write(
            &format!("fails{test}.sh"),
            format!("read n; [ $n = {test} ] || echo $n"),
        );
    }
    for test in 1..=4 {
        workspace.write(&format!("p/{test}.in"), format!("{test}\n"));
        workspace.write(&format!("p/{test}.ans"), format!("{test}\n"));
    }
    workspace
}

fn scores(outcome: &Outcome) -> Vec<Option<f64>> {
    outcome.json["results"]
        .as_array()
        .unwrap()
        .iter()
        .map(|result| result["score"].as_f64())
        .collect()
}

#[test]
fn points_alone_are_shared_equally() {
    let outcome = echoing("points = 10").run("p -s fails0.sh -s fails1.sh");
    assert_eq!(scores(&outcome), [Some(10.0), Some(7.5)]);
    assert_eq!(outcome.json["problems"][0]["max_score"], 10.0);
}

#[test]
fn groups_score_each_or_all_and_wait_for_those_they_require() {
    let workspace = echoing(GROUPS);

    let outcome = workspace.run("p -s fails0.sh -s fails2.sh -s fails3.sh");
    assert_eq!(scores(&outcome), [Some(100.0), Some(20.0), Some(40.0)]);
    assert_eq!(
        outcome.json["problems"][0]["samples"],
        Value::from(["1", "2", "1 (large)"])
    );
    outcome.assert_says("fails2.sh  WA 20/40  not run");

    let mut logged = workspace.command("run p -s fails0.sh");
    logged.env("ACCOLADE_LOG", "debug");
    assert!(
        !workspace.finish(logged).stderr.contains("1 (large)"),
        "a shared test runs once"
    );

    workspace.write("p/problem.toml", format!("points = 5\n{GROUPS}"));
    assert_eq!(scores(&workspace.run("p -s fails3.sh")), [Some(2.0)]);
    workspace
        .accolade("list p")
        .assert_says("small: 2 points\n                large: 3 points");
}

#[test]
fn a_validator_is_told_the_group() {
    let workspace = echoing(&format!("validator = 'valid.sh'\n{GROUPS}"));
    workspace.write("p/valid.sh", "read n; [ $4 = large ] || [ $n = 1 ]");
    let outcome = workspace.accolade("verify p");
    assert_eq!(outcome.code, 1);
    assert!(outcome.stdout.contains("2 is refused") && !outcome.stdout.contains("3 is refused"));
}

#[test]
fn a_partially_accepted_solution_gets_some_points_but_not_all() {
    let workspace = Workspace::new(&[
        ("problems/p/problem.toml", "points = 2"),
        ("problems/p/1.in", "1"),
        ("problems/p/1.ans", "1"),
        ("problems/p/2.in", "2"),
        ("problems/p/2.ans", "2"),
        ("solutions/p/partially_accepted/all.sh", "cat"),
        ("solutions/p/partially_accepted/none.sh", "echo 0"),
        ("solutions/p/partially_accepted/some.sh", "echo 2"),
    ]);

    let outcome = workspace.run("");
    assert_eq!(
        ["all.sh", "none.sh", "some.sh"].map(|name| outcome.result(name)["as_expected"] == true),
        [false, false, true]
    );
}

#[test]
fn a_checker_of_each_protocol_gives_partial_credit() {
    for (protocol, checker) in [
        ("cms", "cmp -s $2 $3 && echo 0.5 || echo 0"),
        (
            "kattis",
            "cmp -s $2 - || exit 43; echo 0.5 > $3/score_multiplier.txt; exit 42",
        ),
        (
            "testlib",
            "cmp -s $2 $3 || exit 1; echo points 1 >&2; exit 7",
        ),
    ] {
        let workspace = echoing(&format!(
            "points = 8\nchecker = 'check.sh'\nchecker_protocol = '{protocol}'"
        ));
        workspace.write("p/check.sh", checker);

        assert_eq!(
            scores(&workspace.run("p -s fails1.sh")),
            [Some(3.0)],
            "{protocol}"
        );
    }
}

#[test]
fn a_contest_package_is_scaled_to_its_points() {
    let workspace = Workspace::new(&[
        ("k/problem.toml", "points = 30"),
        (
            "k/problem.yaml",
            "problem_format_version: 2025-09\nlimits: {time_limit: 5}",
        ),
        ("k/data/secret/1.in", "1"),
        ("k/data/secret/1.ans", "1"),
        ("k/data/secret/2.in", "2"),
        ("k/data/secret/2.ans", "2"),
        ("all.sh", "cat"),
        ("half.sh", "echo 1"),
    ]);

    assert_eq!(
        scores(&workspace.run("k -s all.sh -s half.sh")),
        [Some(30.0), Some(0.0)]
    );
    assert_eq!(
        scores(&workspace.run("k -s half.sh --test secret/1")),
        [None]
    );

    workspace.write(
        "k/problem.yaml",
        "problem_format_version: 2025-09\ntype: scoring\nlimits: {time_limit: 5}",
    );
    let outcome = workspace.run("k -s all.sh -s half.sh");
    assert_eq!(scores(&outcome), [Some(30.0), Some(15.0)]);
    outcome.assert_says("score 15/30");
}

#[test]
fn mistakes_in_groups_get_a_clear_message() {
    let workspace = echoing("[[group]]\nname = 'a'\ntests = '[123]'");
    workspace
        .accolade("list p")
        .assert_says("1 test in no group");

    let cases = [
        (
            "[[group]]\nname = 'a'\ntests = 'big*'",
            3,
            "`big*` matches no test",
        ),
        (
            "[[group]]\nname = 'a'\ntests = '*'\nrequires = 'b'",
            4,
            "there is no group `b`",
        ),
        (
            &*format!("{GROUPS}requires = ['large']"),
            7,
            "need each other",
        ),
        (
            "[[group]]\nname = 'a'\ntests = '*'\nscoring = 'some'",
            4,
            "each, all",
        ),
        ("\npoints = -1", 2, "not a number of points"),
        ("checker_protocol = 'cms'", 1, "needs a program"),
    ];
    assert_refused(&workspace, &cases);
}
