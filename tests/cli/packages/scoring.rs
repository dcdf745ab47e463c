use super::{SUM, SUM_OF_SMALL, add_test, link};
use crate::workspace::{Outcome, Workspace};

/// Group `small` has two tests; group `large` shares the first of them and has one of its own.
pub fn scored(settings: &str, more: &[(&str, &str)]) -> Workspace {
    let workspace = Workspace::new(&[
        ("p/problem.yaml", settings),
        ("p/.timelimit", "1"),
        ("all.sh", SUM),
        ("some.sh", SUM_OF_SMALL),
    ]);
    for (name, a) in [
        ("sample/1", 9),
        ("secret/a-small/1", 1),
        ("secret/a-small/2", 2),
        ("secret/b-large/2", 8),
    ] {
        add_test(&workspace, &format!("p/data/{name}"), a, 1);
    }

    for ending in ["in", "ans"] {
        link(
            &workspace,
            &format!("p/data/secret/a-small/1.{ending}"),
            &format!("p/data/secret/b-large/1.{ending}"),
        );
    }

    for (name, content) in more {
        workspace.write(&format!("p/{name}"), content);
    }
    workspace
}

fn scores(outcome: &Outcome) -> Vec<f64> {
    outcome.json["results"]
        .as_array()
        .unwrap()
        .iter()
        .map(|result| result["score"].as_f64().unwrap())
        .collect()
}

const BOTH: &str = "p -s all.sh -s some.sh";
const CURRENT: &str = "problem_format_version: 2025-09\ntype: scoring";
pub const LEGACY_GROUPS: [(&str, &str); 4] = [
    (
        "data/testdata.yaml",
        "on_reject: continue\nrange: 0 100\ngrader_flags: ignore_sample",
    ),
    (
        "data/secret/testdata.yaml",
        "grader_flags: first_error accept_if_any_accepted",
    ),
    (
        "data/secret/a-small/testdata.yaml",
        "on_reject: break\naccept_score: 30\ngrader_flags: min",
    ),
    (
        "data/secret/b-large/testdata.yaml",
        "on_reject: break\naccept_score: 70\ngrader_flags: min",
    ),
];

#[test]
fn legacy_groups_add_up_and_a_shared_test_runs_once() {
    let workspace = scored("type: scoring", &LEGACY_GROUPS);
    workspace.write("p/submissions/partially_accepted/all.sh", SUM);
    workspace.write("p/submissions/partially_accepted/some.sh", SUM_OF_SMALL);

    let outcome = workspace.run("p");
    assert_eq!(
        (&*outcome.verdicts(), scores(&outcome)),
        ("AC AC", vec![100.0, 30.0])
    );
    assert_eq!(
        ["all.sh", "some.sh"].map(|name| outcome.result(name)["as_expected"] == true),
        [false, true]
    );

    let tests = &outcome.result("all.sh")["tests"];
    assert_eq!(
        (&tests[1]["wall_ms"], &tests[1]["cpu_ms"]),
        (&tests[3]["wall_ms"], &tests[3]["cpu_ms"])
    );
    assert_eq!(
        [1, 3].map(|index| tests[index]["score"].as_f64().unwrap()),
        [30.0, 70.0]
    );

    let filtered = workspace.run("p -s all.sh --test secret/a-small");
    assert!(filtered.result("all.sh")["score"].is_null());
}

#[test]
fn a_custom_grader_gets_the_checkers_scores() {
    let workspace = scored("type: scoring\nvalidation: custom score", &LEGACY_GROUPS);
    workspace.write(
        "p/output_validators/v.sh",
        "read got; echo $got > $3/score.txt; exit 42",
    );
    workspace.write(
        "p/data/secret/b-large/testdata.yaml",
        "grading: custom\ngrader_flags: 3",
    );
    workspace.write(
        "p/graders/g.sh",
        "while read verdict score; do sum=$((sum + score)); done; echo AC $((sum * $1))",
    );

    // The small group has the least of 2 and 3; the large one has three times 2 + 9, or 2 + 0.
    assert_eq!(scores(&workspace.run(BOTH)), [35.0, 8.0]);

    workspace.write("p/graders/g.sh", "echo splendid");
    let outcome = workspace.run("p -s all.sh");
    assert_eq!((outcome.code, &*outcome.verdicts()), (2, "JE"));
    outcome.assert_says("the grader printed `splendid`");

    workspace.write("p/output_validators/v.sh", "exit 42");
    workspace
        .run("p -s all.sh")
        .assert_says("the checker gave no points");
}

#[test]
fn current_groups_have_their_aggregation_and_dependencies() {
    let small = ("data/secret/a-small/test_group.yaml", "max_score: 40");
    let large = "data/secret/b-large/test_group.yaml";
    let workspace = scored(
        CURRENT,
        &[small, (large, "max_score: 60\nscore_aggregation: sum")],
    );

    assert_eq!(scores(&workspace.run(BOTH)), [100.0, 70.0]);

    workspace.write(
        &format!("p/{large}"),
        "max_score: 60\nscore_aggregation: sum\nrequire_pass: sample",
    );
    let outcome = workspace.run(BOTH);
    assert_eq!(scores(&outcome), [100.0, 40.0]);
    assert_eq!(outcome.test_verdicts("some.sh"), "WA AC AC SKIP SKIP");
    assert_eq!(outcome.json["problems"][0]["max_score"], 100.0);
}

#[test]
fn a_checker_gives_a_share_of_a_tests_worth_but_never_more() {
    let workspace = scored(
        CURRENT,
        &[(
            "output_validator/v.sh",
            "echo 0.25 > $3/score_multiplier.txt; exit 42",
        )],
    );

    assert_eq!(scores(&workspace.run("p -s all.sh")), [25.0]);

    for broken in [
        "echo 26 > $3/score.txt; exit 42",
        "echo many > $3/score.txt; exit 42",
        "echo 1 > $3/score.txt; exit 43",
    ] {
        workspace.write("p/output_validator/v.sh", broken);
        let outcome = workspace.run("p -s all.sh");
        assert_eq!((outcome.code, &*outcome.verdicts()), (2, "JE"), "{broken}");
        assert!(outcome.result("all.sh")["score"].is_null());
    }
}

#[test]
fn what_a_legacy_package_rejects_scores_nothing() {
    let workspace = scored(
        "type: scoring",
        &[(
            "data/testdata.yaml",
            "on_reject: continue\naccept_score: 20",
        )],
    );

    assert_eq!(scores(&workspace.run(BOTH)), [100.0, 0.0]);

    workspace.write(
        "p/data/testdata.yaml",
        "on_reject: continue\naccept_score: 20\ngrader_flags: always_accept",
    );
    workspace.write("p/data/secret/b-large/testdata.yaml", "grader_flags: sum");
    assert_eq!(scores(&workspace.run(BOTH)), [100.0, 40.0]);
}

#[test]
fn a_score_that_the_package_does_not_allow_is_its_fault() {
    let [small, large] =
        ["a-small", "b-large"].map(|name| format!("data/secret/{name}/test_group.yaml"));
    let negative = ("output_validator/v.sh", "echo -5 > $3/score.txt; exit 42");

    for (settings, files, says) in [
        (
            CURRENT,
            &[(&*small, "max_score: 60"), (&large, "max_score: 60")][..],
            "secret adds up to 120",
        ),
        (
            CURRENT,
            &[
                ("data/secret/test_group.yaml", "max_score: unbounded"),
                negative,
            ],
            "cannot be negative",
        ),
        (
            "type: scoring",
            &[("data/testdata.yaml", "accept_score: 21\nrange: 0 100")],
            "allows at most 100",
        ),
        (
            "type: scoring",
            &[("data/secret/testdata.yaml", "range: 3 100")],
            "allows at least 3",
        ),
    ] {
        let workspace = scored(settings, files);
        workspace.write("p/submissions/accepted/all.sh", SUM);

        let outcome = workspace.run("p");
        assert_eq!((outcome.code, &*outcome.verdicts()), (2, "JE"));
        assert!(outcome.result("all.sh")["score"].is_null());
        outcome.assert_says(says);

        let verified = workspace.accolade("verify p");
        assert_eq!(verified.code, 1);
        verified.assert_says(says);
    }
}

#[test]
fn secret_may_be_pass_fail_over_groups_and_require_samples_that_are_not_there() {
    let secret = "score_aggregation: pass-fail\nmax_score: 90\nrequire_pass: sample";
    let workspace = scored(CURRENT, &[("data/secret/test_group.yaml", secret)]);
    for name in ["a-small", "b-large"] {
        workspace.write(
            &format!("p/data/secret/{name}/test_group.yaml"),
            "max_score: 50",
        );
    }
    std::fs::remove_dir_all(workspace.path("p/data/sample")).unwrap();

    assert_eq!(scores(&workspace.run(BOTH)), [90.0, 0.0]);
}

#[test]
fn every_pattern_that_demands_a_score_must_hold() {
    let workspace = scored(CURRENT, &[("submissions/partial/some.sh", SUM_OF_SMALL)]);
    for (range, code) in [("[80, 90]", 1), ("[70, 90]", 0)] {
        let rules = format!("partial/*:\n  score: {range}\npartial/some.sh:\n  score: 75");
        workspace.write("p/submissions/submissions.yaml", rules);
        assert_eq!(workspace.run("p").code, code);
    }
}

#[test]
fn tests_that_a_filter_left_out_are_counted_on_a_failure_too() {
    let outcome = scored(CURRENT, &[]).run("p -s some.sh --test secret/b-large/2");
    outcome.assert_says("4 tests left out by --test");
}
