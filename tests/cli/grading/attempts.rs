//! Several attempts at one problem.

use serde_json::json;

use super::*;
use crate::browser::evaluate;
use crate::workspace::has;

#[test]
fn the_last_attempt_counts_or_the_best() {
    let workspace = course(&[
        ("class/a/sub_9/sum.sh", ADDS),
        ("class/a/sub_10/sum.sh", PRINTS_THREE),
        ("class/b/sum.sh", ADDS),
        ("class/b/sum (1).sh", PRINTS_THREE),
        ("class/c/sum.sh", ADDS),
        ("class/c/sum-1.sh", PRINTS_THREE),
        ("class/d/sum_2026-09-30.sh", ADDS),
        ("class/d/sum_2026-10-01.sh", PRINTS_THREE),
        ("class/e.sh", ADDS),
        ("class/e (1).sh", PRINTS_THREE),
    ]);

    let last = workspace.run("problems/sum --submissions class -r report.html");
    assert_eq!(
        judged(&last),
        [
            "a/sub_10/sum.sh WA",
            "b/sum (1).sh WA",
            "c/sum-1.sh WA",
            "d/sum_2026-10-01.sh WA",
            "e (1).sh WA"
        ]
    );
    last.assert_says("attempt 2 of 2");
    last.assert_says("e (1).sh is taken to be an attempt by `e`");

    if has(&["chromium"]) {
        let script = "await click(one('#s0 .name')); return all('#s0 td').map(text)";
        assert_eq!(
            evaluate(&workspace, "report.html", script),
            json!([
                "1: a/sub_9/sum.sh",
                "AC",
                "2",
                "2: a/sub_10/sum.sh",
                "WA",
                "1 counts"
            ])
        );
    }

    assert_eq!(
        workspace
            .run("problems/sum --submissions class --attempt best")
            .verdicts(),
        "AC AC AC AC AC"
    );
}

#[test]
fn an_attempt_at_one_problem_does_not_replace_another_problems() {
    let workspace = course(&[
        ("class/a/attempt 1/negate.sh", NEGATES),
        ("class/a/attempt 2/sum.sh", ADDS),
    ]);
    assert_eq!(
        standings(&workspace.run("--submissions class")),
        ["1 a AC 1/1 AC 2/2 3"]
    );
}

#[test]
fn an_attempt_that_is_not_judged_matters_only_if_it_could_count() {
    let workspace = course(&[
        ("class/a/v1/sum.rar", ""),
        ("class/a/v2/sum.sh", PRINTS_THREE),
        ("class/b/v1/sum.sh", ADDS),
        ("class/b/v2/sum.rar", ""),
    ]);

    assert_eq!(
        workspace.run("problems/sum --submissions class").verdicts(),
        "WA SKIP"
    );
    assert_eq!(
        workspace
            .run("problems/sum --submissions class --attempt best")
            .verdicts(),
        "SKIP AC"
    );
}

#[test]
fn a_number_that_is_part_of_a_problems_name_is_no_attempt() {
    let workspace = Workspace::new(&[
        ("class/a/hw1.sh", "echo 1"),
        ("class/a/hw1-2.sh", "echo 12"),
        ("class/b/hw1-1.sh", "echo 1"),
    ]);
    for (problem, answer) in [("hw1", "1"), ("hw1-2", "12"), ("hw11", "11")] {
        workspace.write(&format!("problems/{problem}/1.in"), "");
        workspace.write(&format!("problems/{problem}/1.ans"), answer);
    }

    let expected = [
        "1 a AC 1/1 AC 1/1 missing 2",
        "2 b AC 1/1 missing missing 1",
    ];
    assert_eq!(standings(&workspace.run("--submissions class")), expected);
}

#[test]
fn a_baseline_lists_the_grades_that_changed() {
    let workspace = course(&[
        ("class/Ann_1_assignsubmission_file/a.sh", PRINTS_THREE),
        ("class/Ann_2_assignsubmission_file/a.sh", ADDS),
    ]);
    workspace.accolade("run problems/sum --submissions class -r old.json");
    workspace.write("class/Ann_1_assignsubmission_file/a (1).sh", ADDS);

    let outcome = workspace.run("problems/sum --submissions class --baseline old.json");
    let expected = json!([{"problem": "sum", "contestant": "Ann", "contestant_id": "1", "old": 1.0, "new": 2.0}]);
    assert_eq!(
        (outcome.code, &outcome.json["baseline"]["grades"]),
        (0, &expected)
    );
    assert!(outcome.stdout.lines().any(|line| {
        line.split_whitespace()
            .eq("better grade sum Ann (1) 1 to 2".split(' '))
    }));
}

#[test]
fn a_baseline_compares_shares_once_the_maximum_has_changed() {
    let workspace = course(&[
        ("class/ann/sum.sh", ADDS),
        ("class/bo/sum.sh", PRINTS_THREE),
    ]);
    workspace.accolade("run problems/sum --submissions class -r old.json");
    workspace.write("problems/sum/big.in", "1000 1000\n");
    workspace.write("problems/sum/big.ans", "2000\n");

    let outcome = workspace.run("problems/sum --submissions class --baseline old.json");
    let expected = json!([{
        "problem": "sum", "contestant": "bo", "contestant_id": null,
        "old": 1.0, "new": 1.0, "old_max": 2.0, "new_max": 3.0
    }]);
    assert_eq!(outcome.json["baseline"]["grades"], expected);
    outcome.assert_says("1 worse grade");
    outcome.assert_says("1/2 to 1/3");
}
