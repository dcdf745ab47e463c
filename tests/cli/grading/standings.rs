//! Points, totals and ranks.

use serde_json::json;

use super::*;
use crate::browser::evaluate;
use crate::workspace::has;

#[test]
fn a_judge_error_is_not_a_zero() {
    let checker = "#!/bin/sh\ngrep -q boom \"$2\" && exit 3\ncmp -s \"$2\" \"$3\"\n";
    let wrong_then_fatal = "read a b\n[ $a = 1 ] && echo 0 || echo boom\n";
    let workspace = course(&[
        ("check.sh", checker),
        ("class/a.sh", "echo boom\n"),
        ("class/b.sh", wrong_then_fatal),
        ("class/c.sh", "echo 0\n"),
    ]);

    let outcome = workspace
        .run("problems/sum --checker check.sh --submissions class -r grades.csv -r junit.xml");
    assert_eq!(outcome.code, 2);
    assert_eq!(
        standings(&outcome)[..3],
        ["- a JE 0+?", "- b WA, JE 0+?", "1 c WA 0/2 0"]
    );
    assert_eq!(
        sheet(&workspace),
        ["a,,,,JE,,2,", "b,,,,\"WA, JE\",,2,", "c,0,0,1,WA,,2,0"]
    );
    assert_eq!(
        junit_faults(&workspace)[..2],
        ["sum.a sample error JE", "sum.a secret error JE"]
    );
}

#[test]
fn an_interrupted_solution_has_no_points() {
    let workspace = saved_run(|run| {
        run["complete"] = false.into();
        let tests = &mut run["results"][1]["tests"];
        assert_eq!(
            (&tests[4]["verdict"], &tests[6]["verdict"]),
            (&json!("WA"), &json!("AC"))
        );
        tests[6]["verdict"] = "SKIP".into();
    });

    workspace
        .accolade("report saved.json -r grades.csv -r junit.xml")
        .assert_says("this run is incomplete");
    assert_eq!(
        sheet(&workspace)[2],
        "Team Castle,,7,,,WA (1 not run),AC,,14,"
    );
    assert_eq!(
        junit_faults(&workspace).last().unwrap(),
        "accolade error 1 error JE"
    );
}

#[test]
fn scores_replace_tests_passed_and_equal_totals_tie() {
    let workspace = saved_run(|run| {
        run["problems"][0]["max_score"] = 100.into();
        for (index, score) in [
            (0, 0.1),
            (1, 0.3),
            (2, 62.5),
            (5, 0.2),
            (6, 0.0),
            (7, 1.0),
            (8, -2.0),
        ] {
            run["results"][index]["score"] = score.into();
        }
        run["results"][1]["groups"] =
            json!([{"name": "small", "verdict": "WA", "score": 0.3, "max_score": 40}]);
    });

    let outcome = workspace.accolade("report saved.json");
    outcome.assert_says("score 62.5/100");
    let expected = [
        "1 Team Gambit AC 62.5/100 TLE 1 63.5",
        "2 Team Bishop AC 0.1/100 AC 0.2 0.3",
        "2 Team Castle WA 0.3/100 AC 0 0.3",
        "- Team Rook missing RTE 0+?",
        "4 Team Pawn CE WA -2 -2",
    ];
    assert_eq!(standings(&outcome)[..5], expected);

    workspace.accolade("report saved.json -r grades.csv -r summary.md -r report.html");
    assert_eq!(sheet(&workspace)[0], "Team Gambit,62.5,1,63.5,1,AC,TLE,,,");
    assert!(
        read(&workspace, "summary.md")
            .contains("| 1 | Team Gambit | AC 62.5/100 | TLE 1 | **63.5** |")
    );

    if has(&["chromium"]) {
        let script = "await click(one('#s1 .name')); return [text(one('#s1 .result')), all('#s1 td').map(text)]";
        assert_eq!(
            evaluate(&workspace, "report.html", script),
            json!(["WA 0.3/100", ["small", "WA", "0.3 of 40"]])
        );
    }
}

#[test]
fn a_package_with_scoring_rules_gives_points() {
    let workspace = Workspace::new(&[
        (
            "sum/problem.yaml",
            "problem_format_version: 2025-09\nname: Sum\ntype: scoring\nlimits: {time_limit: 1}\n",
        ),
        ("sum/data/secret/1/test_group.yaml", "max_score: 30\n"),
        ("sum/data/secret/1/a.in", "1 2\n"),
        ("sum/data/secret/1/a.ans", "3\n"),
        ("sum/data/secret/2/test_group.yaml", "max_score: 70\n"),
        ("sum/data/secret/2/a.in", "4 5\n"),
        ("sum/data/secret/2/a.ans", "9\n"),
        ("class/a.sh", PRINTS_THREE),
        ("class/b.sh", ADDS),
        ("class/c/.keep", ""),
    ]);

    assert_eq!(
        workspace.run("sum --submissions class -r grades.csv").code,
        0
    );
    assert_eq!(
        sheet(&workspace),
        [
            "b,100,100,1,AC,,100,100",
            "a,30,30,2,WA,,100,30",
            "c,0,0,3,missing,,100,0"
        ]
    );
}

#[test]
fn the_standings_fit_the_window() {
    let workspace = saved_run(|run| {
        let results = run["results"].as_array_mut().unwrap().iter_mut();
        for result in results.filter(|result| result["contestant"] == "Team Bishop") {
            result["contestant"] = "名前がとても長いチームの名前 number 12".into();
        }
    });

    for (columns, tables) in [(100, 1), (60, 2), (40, 2)] {
        let mut command = workspace.command("report saved.json -r grades.csv");
        command.env("COLUMNS", columns.to_string());
        let stdout = workspace.finish(command).stdout;
        let rows: Vec<_> = stdout
            .lines()
            .filter(|line| line.starts_with('#') || line.contains("名"))
            .collect();
        assert_eq!(rows.len(), 2 * tables);
        assert!(
            rows.iter()
                .all(|row| unicode_width::UnicodeWidthStr::width(*row) <= columns)
        );
        assert!(rows[1].contains(" 12 ") && rows[2 * tables - 1].ends_with("14"));
    }
}

#[test]
fn where_a_lower_score_is_better_the_lowest_accepted_one_ranks_first() {
    let workspace = Workspace::new(&[
        (
            "low/problem.yaml",
            "type: scoring\nvalidation: custom score\ngrading: {objective: min}\nlimits: {time_limit: 1}",
        ),
        (
            "low/output_validators/v.sh",
            "read got; [ $got = no ] && exit 43; echo $got > $3/score.txt; exit 42",
        ),
        ("low/data/secret/1.in", ""),
        ("low/data/secret/1.ans", ""),
        ("class/ann/low.sh", "echo no"),
        ("class/bob/low.sh", "echo 500"),
        ("class/eve/low.sh", "echo 10"),
        ("high/1.in", ""),
        ("high/1.ans", ""),
    ]);

    workspace.accolade("run low --submissions class -r grades.csv");
    assert_eq!(
        sheet(&workspace),
        [
            "eve,10,10,1,AC,,,",
            "bob,500,500,2,AC,,,",
            "ann,0,0,3,WA,,,"
        ]
    );

    workspace
        .accolade("run low high --submissions class -r grades.csv")
        .assert_says("no totals or ranks");
    assert_eq!(sheet(&workspace)[1], "bob,500,0,,,AC,missing,,,");
}
