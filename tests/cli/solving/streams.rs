//! `--show` and `--keep`.

use std::fs;

use super::with_one_test;
use crate::workspace::Workspace;

const GUESS: [(&str, &str); 3] = [
    ("1.in", "3000\n"),
    (
        "talk.sh",
        "read n < \"$1\"; for i in $(seq $n); do echo $i; read reply; done; echo 'ok all replies' >&2\n",
    ),
    ("echo.sh", "while read line; do echo \"got $line\"; done\n"),
];

#[test]
fn show_prints_everything_escaped_on_a_pass_too() {
    let workspace = with_one_test(&[(
        "a.sh",
        "seq 100000 >&2; printf '\\033[2J\\xff\\n' >&2; echo 0\n",
    )]);
    let outcome = workspace.run("a.sh --show");
    let numbers: String = (1..=100_000).map(|number| format!("{number}\n")).collect();
    assert_eq!(outcome.code, 0);
    outcome.assert_says(&format!(
        "── input\n5\n── output\n0\n── stderr\n{numbers}\\x1B[2J\\xFF\n"
    ));
}

#[test]
fn a_character_survives_the_edge_of_a_chunk() {
    let workspace = with_one_test(&[(
        "a.sh",
        "printf x; for i in $(seq 40000); do printf é; done\n",
    )]);
    workspace
        .run("a.sh --show")
        .assert_says(&format!("x{}\n", "é".repeat(40000)));
}

#[test]
fn the_rerun_line_shows_the_rest_of_a_wrong_output() {
    let workspace = with_one_test(&[("a.sh", "seq 600\n")]);
    let first = workspace.run("a.sh");
    assert!(!first.stdout.contains("599"));

    let line = first
        .stdout
        .lines()
        .find_map(|line| line.split_once("rerun: "))
        .unwrap()
        .1;
    workspace
        .accolade(line.split_once(' ').unwrap().1)
        .assert_says("\n599\n600\n");
}

#[test]
fn an_input_without_an_answer_is_unchecked_and_never_accepted() {
    let workspace = with_one_test(&[
        ("2.in", "7\n"),
        ("a.sh", "read n; echo $((n - 5))\n"),
        ("b.sh", "exit 3\n"),
    ]);

    let outcome = workspace.run(". -s a.sh -s b.sh --show");
    assert_eq!((outcome.verdicts(), outcome.code), ("SKIP RTE".into(), 2));
    assert_eq!(
        [outcome.test_verdicts("a.sh"), outcome.test_verdicts("b.sh")],
        ["AC SKIP", "RTE RTE"]
    );
    assert_eq!(outcome.result("a.sh")["tests"][1]["unchecked"], true);
    outcome.assert_says("test 2: unchecked\n── input\n7\n── output\n2\n");
}

#[test]
fn a_whole_dialogue_and_the_interactors_remark_are_kept() {
    let outcome = Workspace::new(&GUESS).run("echo.sh --interactor talk.sh --show");
    let dialogue: String = (1..=3000)
        .map(|number| format!("< {number}\n> got {number}\n"))
        .collect();
    outcome.assert_says(&dialogue);
    assert_eq!(
        (
            outcome.verdicts(),
            &outcome.result("echo.sh")["tests"][0]["message"]
        ),
        ("AC".into(), &"ok all replies".into())
    );
}

#[test]
fn kept_outputs_never_become_answers() {
    let workspace = with_one_test(&[("a.sh", "echo 1; echo note >&2\n"), ("b.sh", "echo 0\n")]);
    for folder in [".", "out"] {
        assert_eq!(
            workspace.run(&format!("a.sh --keep {folder}")).verdicts(),
            "WA"
        );
        assert_eq!(
            fs::read_to_string(workspace.path(&format!("{folder}/1.stderr"))).unwrap(),
            "note\n"
        );

        assert_eq!(
            workspace.run(&format!("b.sh --keep {folder}")).verdicts(),
            "AC"
        );
        assert_eq!(
            fs::read_to_string(workspace.path(&format!("{folder}/1.output"))).unwrap(),
            "0\n"
        );
        assert!(!workspace.path(&format!("{folder}/1.stderr")).exists());
    }

    let outcome = workspace.run("a.sh b.sh --keep both");
    let problem = outcome.json["problems"][0]["name"].as_str().unwrap();
    assert_eq!(
        fs::read_to_string(workspace.path(&format!("both/{problem}/a.sh/1.output"))).unwrap(),
        "1\n"
    );
}

#[test]
fn a_named_output_file_is_shown_apart_from_stdout() {
    let files = [
        ("problem.toml", "output_file = 'o.txt'"),
        ("a.sh", "echo 0 > o.txt; echo debug\n"),
    ];
    with_one_test(&files)
        .run("a.sh --show")
        .assert_says("── output\n0\n── stdout\ndebug\n");
}
