use super::{SLOW, SUM, SUM_OF_SMALL, add_test, package};
use crate::workspace::Workspace;

const VALIDATOR: &str =
    "read a b; [ $a -le ${1:-9} ] && exit 42; echo \"$a is too large\" >&2; exit 43";

#[test]
fn a_sound_package_passes_and_shows_what_catches_each_mistake() {
    let workspace = package(
        "validator_flags: float_tolerance 1e-3",
        &[
            (".timelimit", "0.3"),
            ("input_validators/v.sh", VALIDATOR),
            ("data/invalid_input/large.in", "10 1\n"),
            (
                "submissions/accepted/a.sh",
                "read a b; echo $((a + b)).0003",
            ),
            ("submissions/wrong_answer/b.sh", SUM_OF_SMALL),
            (
                "submissions/time_limit_exceeded/c.sh",
                &format!("read a b; [ $a = 7 ] && {{ {SLOW}; }}; echo $((a + b))"),
            ),
        ],
    );

    let outcome = workspace.accolade("verify p");
    assert_eq!(outcome.code, 0);
    for says in [
        ", and go up to at least 0.6 s",
        "wrong_answer/b.sh fails 1 of 3 tests, namely secret/2",
        "1 slow solution over 2 times",
        "1e-3; the largest error of an accepted solution is 1.0e-4",
    ] {
        outcome.assert_says(says);
    }
}

#[test]
fn every_fault_is_reported_in_one_pass() {
    let workspace = package(
        "problem_format_version: 2025-09\nlimits:\n  time_multipliers:\n    ac_to_time_limit: 1000",
        &[
            (".timelimit", "0.1"),
            ("input_validators/v.sh", VALIDATOR),
            ("data/secret/test_group.yaml", "input_validator_args: [5]"),
            ("data/invalid_input/fine.in", "1 1\n"),
            ("data/invalid_output/1.out", "2"),
            (
                "output_validator/v.sh",
                "read got || exit 42; read want < $2; [ \"$got\" = $want ] && exit 42; [ \"$got\" -gt 0 ] && exit 43",
            ),
            ("submissions/accepted/a.sh", SUM),
            ("submissions/wrong_answer/b.sh", SUM),
        ],
    );
    add_test(&workspace, "p/data/secret/3", 2, 2);
    add_test(&workspace, "p/data/invalid_output/1", 1, 1);

    let outcome = workspace.accolade("verify p");
    assert_eq!(outcome.code, 1);
    for says in [
        "secret/3 has the same input as test secret/1",
        "secret/2 is refused by v.sh: exit code 43: 7 is too large",
        "invalid_input/fine is meant to be invalid",
        "accepts empty output on sample/1",
        "breaks on junk text for sample/1",
        "accepts the invalid output",
        "wrong_answer/b.sh is AC",
        "should be at least 1000 times that",
    ] {
        outcome.assert_says(says);
    }
}

#[test]
fn a_solution_that_is_barely_too_slow_is_a_fault() {
    // It spins until the kernel has charged it 300 ms.
    let spin =
        "while read -a stat < /proc/$$/stat; [ $((stat[13] + stat[14])) -lt 30 ]; do :; done";
    let barely = format!("{spin}; {SUM}");
    let more = [
        (".timelimit", "0.2"),
        ("submissions/accepted/a.sh", SUM),
        ("submissions/time_limit_exceeded/b.sh", &barely),
    ];

    let outcome = package("limits:\n  time_safety_margin: 4", &more).accolade("verify p");
    assert_eq!(outcome.code, 1);
    outcome.assert_says("it should need more than 4 times the limit of 0.2 s");
}

#[test]
fn knight_problems_have_their_validator_and_reference_built_in() {
    let workspace = Workspace::new(&[
        ("p/problem.toml", "reference = 'knights-journey'"),
        ("p/1.in", "1\n2 3\n"),
        ("p/1.ans", "Scenario #1:\nimpossible\n"),
    ]);

    assert_eq!(workspace.accolade("verify p").code, 0);

    workspace.write("p/1.ans", "Scenario #1:\nA1\n");
    workspace.write("p/2.in", "1\n9 9\n");
    workspace.write("p/2.ans", "?\n");
    let outcome = workspace.accolade("verify p");
    assert_eq!(outcome.code, 1);
    outcome.assert_says("2 is refused by the built-in validator: line 2");
    outcome.assert_says("reference/knights-journey is WA (test 1: line 2");
}

#[test]
fn a_packages_own_programs_cannot_read_other_tests() {
    let workspace = package("validation: custom", &[("submissions/accepted/a.sh", SUM)]);
    let peek = format!(
        "cat '{}' >/dev/null",
        workspace.path("p/data/secret/2.ans").display()
    );
    let compare = "read got; read want < $2; [ \"$got\" = $want ] && exit 42; exit 43";

    for (spy, ending) in [
        ("input_validators/v.sh", "exit 42"),
        ("output_validators/v/build", ":"),
        ("output_validators/v/run", compare),
    ] {
        workspace.write("p/input_validators/v.sh", "exit 42");
        workspace.write("p/output_validators/v/build", ":");
        workspace.write("p/output_validators/v/run", compare);
        workspace.write(&format!("p/{spy}"), format!("{peek} || exit 1; {ending}"));

        assert_eq!(
            workspace.accolade("verify p --sandbox off").code,
            0,
            "{spy}"
        );
        assert_ne!(workspace.accolade("verify p").code, 0, "{spy}");
    }
}

#[test]
fn a_checker_with_no_answer_to_try_is_not_called_good() {
    let outcome = Workspace::new(&[("p/1.in", "")]).accolade("verify p");
    assert!(outcome.code == 2 && !outcome.stdout.contains("accepts every answer"));
    outcome.assert_says("not tried, as no test has an answer");
}
