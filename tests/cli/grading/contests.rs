//! Standings by the rules of contests.

use super::*;

/// Two pass/fail Kattis packages, labelled A and B: `add` with three tests, and `neg` with one.
fn contest(files: &[(&str, &str)]) -> Workspace {
    let settings = "limits: {time_limit: 1}";
    let problems = [
        (
            "set/problems.yaml",
            "- {id: add, label: A}\n- {id: neg, label: B}\n",
        ),
        ("set/add/problem.yaml", settings),
        ("set/add/data/secret/1.in", "1 2"),
        ("set/add/data/secret/1.ans", "3"),
        ("set/add/data/secret/2.in", "2 2"),
        ("set/add/data/secret/2.ans", "4"),
        ("set/add/data/secret/3.in", "0 3"),
        ("set/add/data/secret/3.ans", "3"),
        ("set/neg/problem.yaml", settings),
        ("set/neg/data/secret/1.in", "5"),
        ("set/neg/data/secret/1.ans", "-5"),
    ];
    Workspace::new(&[&problems, files].concat())
}

#[test]
fn a_pass_fail_problem_is_solved_or_not() {
    let workspace = contest(&[
        ("class/near/A.sh", PRINTS_THREE),
        ("class/one/b.sh", NEGATES),
    ]);

    assert_eq!(
        standings(&workspace.run("set --submissions class")),
        ["1 one missing AC 1", "2 near WA missing 0"]
    );
    assert_eq!(
        standings(&workspace.run("set --submissions class --standings points"))[1],
        "2 near WA missing 0"
    );

    let with_all_tests = ["1 near WA 2/3 missing 2", "2 one missing AC 1/1 1"];
    assert_eq!(
        standings(&workspace.run("set --submissions class --all-tests")),
        with_all_tests
    );
}

#[test]
fn a_count_of_tests_that_was_cut_short_is_no_grade() {
    let workspace = course(&[("class/a.sh", "echo 714242"), ("class/b.sh", PRINTS_THREE)]);
    workspace.run("problems/sum --submissions class --fail-fast -r grades.csv");
    assert_eq!(
        sheet(&workspace),
        ["b,1,1,1,WA,,2,50", "a,,,,WA (1 not run),,2,"]
    );
}

#[test]
fn a_contest_package_is_ranked_by_problems_solved_and_penalty() {
    let submissions = [
        ("rook", "add", "0:10:00", PRINTS_THREE),
        ("rook", "add", "0:25:59.999", ADDS),
        ("rook", "add", "0:30:00", PRINTS_THREE),
        ("rook", "neg", "0:40:00", NEGATES),
        ("pawn", "add", "0:30:00", ADDS),
        ("pawn", "neg", "0:50:00", NEGATES),
        ("late", "neg", "1:00:00", NEGATES),
        ("jury", "neg", "0:01:00", NEGATES),
    ];
    let teams = r#"[{"id": "rook", "name": "Rook"}, {"id": "pawn", "name": "x", "display_name": "Pawn"},
        {"id": "late", "name": "Late"}, {"id": "jury", "name": "Jury", "hidden": true}]"#;
    let judgements = r#"[{"submission_id": "0", "judgement_type_id": "WA"}, {"submission_id": "4", "judgement_type_id": "TLE"},
        {"submission_id": "5", "judgement_type_id": "WA", "current": false}]"#;
    let workspace = contest(&[
        ("ccs/teams.json", teams),
        ("ccs/judgements.json", judgements),
        ("ccs/contest.yaml", "duration: 1:00:00\n"),
    ]);
    let mut list = Vec::new();
    for (id, (team, problem, time, source)) in submissions.into_iter().enumerate() {
        list.push(
            serde_json::json!({"id": id.to_string(), "team_id": team, "problem_id": problem, "contest_time": time}),
        );
        workspace.write(
            &format!("ccs/submissions/{id}/files.zip"),
            zip_of_texts(&[("a.sh", source)]),
        );
    }
    workspace.write(
        "ccs/submissions.json",
        serde_json::to_string(&list).unwrap(),
    );

    let outcome = workspace.accolade("run set --submissions ccs -r grades.csv -r saved.json");
    let expected = [
        "1 Pawn AC 30 min AC 50 min 2 80",
        "2 Rook AC 25 min +1 AC 40 min 2 85",
        "3 Late missing missing 0 0",
        "Pawn, add: submission 4 is AC here, and was TLE in the contest",
    ];
    assert_eq!(
        (outcome.code, standings(&outcome)),
        (0, expected.map(String::from).into())
    );
    assert_eq!(sheet(&workspace)[1], "Rook,1,1,2,2,AC,AC,rook,2,100,85,3,1");

    workspace.write(
        "ccs/contest.yaml",
        "duration: 1:00:00\npenalty_time: 0:05:00\n",
    );
    workspace
        .accolade("run set --submissions ccs --standings points -r saved.json")
        .assert_says("attempt 3 of 3");
    assert_eq!(
        standings(&workspace.accolade("report saved.json --standings icpc"))[0],
        "1 Rook AC 25 min +1 AC 40 min 2 70"
    );
}

#[test]
fn a_contest_package_says_who_is_ranked_and_what_costs_a_penalty() {
    let submissions = r#"[
        {"id": "1", "team_id": "a", "problem_id": "add", "contest_time": "0:01:00"},
        {"id": "2", "team_id": "a", "problem_id": "add", "contest_time": "0:05:00"},
        {"id": "3", "team_id": "staff", "problem_id": "add", "contest_time": "0:02:00"}]"#;
    let teams = r#"[{"id": "a", "group_ids": ["main"]}, {"id": "staff", "group_ids": ["other"]}]"#;
    let workspace = contest(&[
        (
            "ccs/contest.json",
            r#"{"main_scoreboard_group_id": "main"}"#,
        ),
        (
            "ccs/judgement-types.json",
            r#"[{"id": "CE", "penalty": true}]"#,
        ),
        ("ccs/teams.json", teams),
        ("ccs/submissions.json", submissions),
        ("ccs/submissions/1/a.c", "}"),
        ("ccs/submissions/2/a.sh", ADDS),
        ("ccs/submissions/3/a.sh", ADDS),
    ]);

    let outcome = workspace.run("set/add --submissions ccs");
    assert_eq!(
        (outcome.code, standings(&outcome)),
        (0, vec!["1 a AC 5 min +1 1 25".into()])
    );

    workspace.write("ccs/submissions/4/a.sh", ADDS);
    workspace
        .run("set/add --submissions ccs")
        .assert_says("error: ccs/submissions/4/a.sh: does not say whose");
}

#[test]
fn ioi_standings_take_each_groups_best() {
    let groups = "[[group]]\nname = 'small'\ntests = 'sample'\npoints = 30\n[[group]]\nname = 'large'\ntests = 'secret'\npoints = 70\n";
    let workspace = course(&[
        ("problems/sum/problem.toml", groups),
        ("class/a/v1/sum.sh", "echo 714242"),
        ("class/a/v2/sum.sh", PRINTS_THREE),
    ]);

    assert_eq!(
        standings(&workspace.accolade("run problems/sum --submissions class -r saved.json")),
        ["1 a WA 30/100, 2 attempts 30"]
    );

    assert_eq!(
        standings(&workspace.accolade("report saved.json --standings ioi"))[0],
        "1 a WA 100/100, 2 attempts combined 100"
    );
    assert_eq!(
        standings(&workspace.run("problems/sum --submissions class --standings ioi"))[0],
        "1 a WA 100/100, 2 attempts combined 100"
    );
}
