//! `verify` on damaged files, bounds, groups, and the checks that a package ships.

use super::{SUM, SUM_OF_SMALL, add_test, package};
use crate::workspace::{Workspace, has};

const STRICT: &str = "[[ $(cat; echo .) =~ ^[1-9]\\ [1-9].\\.$ ]] && exit 42; exit 43";
const ACCEPTED: (&str, &str) = ("submissions/accepted/a.sh", SUM);

/// A problem with the groups `small` and `large`, whose answers are the inputs.
fn two_groups(settings: &str, small: &str, large: &str) -> Workspace {
    let settings = format!(
        "reference = 'right.sh'\n{settings}\n\
         [[group]]\nname = 'small'\ntests = 'small'\npoints = 30\n\
         [[group]]\nname = 'large'\ntests = 'large'\npoints = 70\n"
    );
    Workspace::new(&[
        ("problems/p/problem.toml", &settings),
        ("problems/p/right.sh", "read n; echo $n"),
        ("problems/p/small/1.in", small),
        ("problems/p/small/1.ans", small),
        ("problems/p/large/1.in", large),
        ("problems/p/large/1.ans", large),
    ])
}

#[test]
fn accepted_damage_is_a_warning_and_a_broken_checker_a_fault() {
    let workspace = Workspace::new(&[
        (
            "p/problem.toml",
            "checker = 'c.sh'\nvalidator = 'v.sh'\nreference = 'r.sh'",
        ),
        ("p/c.sh", "read a < $2; read b < $3; [ \"$a\" = \"$b\" ]"),
        ("p/v.sh", "exit 0"),
        ("p/r.sh", "echo 2; echo 5 6"),
        ("p/1.in", "2\n"),
        ("p/1.ans", "2\n5 6\n"),
    ]);
    let outcome = workspace.accolade("verify p");
    assert_eq!(outcome.code, 0);
    outcome.assert_says("accepts junk, and all");
    outcome.assert_says("accepts an answer without its last token (1), without its last line (1)");
    outcome.assert_says("2 warnings to look at");

    workspace.write("p/c.sh", "grep -q ' -9*$' $2 && exit 3; cmp -s $2 $3");
    let outcome = workspace.accolade("verify p");
    assert_eq!(outcome.code, 1);
    outcome.assert_says("breaks on the answer of 1 with a hugely negative last number");
}

#[test]
fn a_strict_validator_gives_no_warning() {
    let outcome = package("", &[ACCEPTED, ("input_validators/v.sh", STRICT)]).accolade("verify p");
    outcome.assert_says("damaged inputs");
    outcome.assert_says("no faults found  ");
}

#[test]
fn bounds_are_reported_for_each_group() {
    let workspace = two_groups("validator = 'v.sh'", "1\n", "9\n");
    workspace.write(
        "problems/p/v.sh",
        "read n; [ $n = 1 ] && hit=min || hit=max; set -- \"${@: -2}\"
         [ \"$1\" = --testOverviewLogFileName ] && echo \"\\\"n\\\": $hit-value-hit\" > $2; exit 0",
    );
    let outcome = workspace.accolade("verify");
    outcome.assert_says("no test of small reaches the greatest n\n");
    outcome.assert_says("no test of large reaches the least n\n");

    let reaches_nothing = "set -- \"${@: -2}\"; [ \"$1\" = --testOverviewLogFileName ] &&
         printf '\"a\":\\n\"b\":\\n' > $2; exit 0";
    workspace.write("problems/p/v.sh", reaches_nothing);
    let outcome = workspace.accolade("verify");
    outcome.assert_says("reaches the least a, the greatest a, the least b (likewise large)");
    outcome.assert_says("reaches the greatest b (likewise large)");
}

#[test]
fn answer_validators_get_the_input_and_read_the_answer() {
    let validator =
        "read a b < $1; read sum; [ $sum = $((a + b)) -a $sum -lt $2 ] && exit 42; exit 43";
    let workspace = package(
        "",
        &[
            ACCEPTED,
            ("answer_validators/v.sh", validator),
            ("data/testdata.yaml", "answer_validator_args: '8'"),
            ("data/invalid_answer/wrong.in", "1 1\n"),
            ("data/invalid_answer/wrong.ans", "3\n"),
        ],
    );
    add_test(&workspace, "p/data/invalid_answer/right", 1, 1);

    let outcome = workspace.accolade("verify p");
    outcome.assert_says("secret/2 is refused by v.sh");
    outcome.assert_says("invalid_answer/right is meant to be invalid");
    outcome.assert_says(", 2 faults");
}

#[test]
fn a_checktestdata_script_is_run_and_reports_its_bounds() {
    if !has(&["pyctd"]) {
        return;
    }
    let script = "INT(1, 5, a) SPACE INT(1, 2) NEWLINE";
    let outcome = package("", &[ACCEPTED, ("input_validators/v.ctd", script)]).accolade("verify p");
    assert_eq!(outcome.code, 1);
    outcome.assert_says("secret/2 is refused by v.ctd");
    outcome.assert_says("no test reaches the greatest a (5; the nearest is 2)");
}

#[test]
fn a_validator_that_cannot_be_run_leaves_the_problem_unchecked() {
    let outcome = package("", &[ACCEPTED, ("input_validators/v.viva", "<a>")]).accolade("verify p");
    assert_eq!(outcome.code, 2);
    outcome.assert_says("v.viva was not run");
}

#[test]
fn an_accepted_solution_must_get_full_points() {
    let workspace = two_groups("checker = 'c.sh'\nchecker_protocol = 'cms'", "1\n", "9\n");
    let checker = "cmp -s $2 $3 && echo 1 && exit; grep -qx half $2 $3 && echo 0.5 || echo 0";
    workspace.write("problems/p/c.sh", checker);
    workspace.write("solutions/p/accepted/half.sh", "echo half");

    let outcome = workspace.accolade("verify");
    assert_eq!(outcome.code, 1);
    outcome.assert_says("accepted/half.sh is meant to get full points, but scores 50 of 100");

    let outcome = workspace.accolade("run --test small");
    outcome.assert_says("partial credit on 1 test");
}

#[test]
fn a_wrong_solution_must_lose_points() {
    let workspace = two_groups("[[group]]\nname = 'free'\ntests = 'free'", "1\n", "9\n");
    workspace.write("problems/p/free/1.in", "5\n");
    workspace.write("problems/p/free/1.ans", "5\n");
    workspace.write(
        "solutions/p/wrong_answer/a.sh",
        "read n; [ $n = 5 ] || echo $n",
    );

    let outcome = workspace.accolade("verify");
    assert_eq!(outcome.code, 1);
    outcome.assert_says("wrong_answer/a.sh is meant to fail, but gets full points");
}

#[test]
fn expect_states_a_verdict_for_each_group() {
    for (table, code, says) in [
        ("a.sh' = { small = 'AC', large = 'WA' }", 0, "2 as expected"),
        ("a.sh' = { large = ['tle', 'wa'] }", 0, "2 as expected"),
        (
            "a.sh' = { small = 'WA' }",
            1,
            "WA in small, but no test of small is WA",
        ),
        ("a.sh' = { large = 'TLE' }", 1, "but test large/1 is WA"),
        (
            "a.sh' = { huge = 'AC' }",
            2,
            "`huge` is not one of the groups: small, large",
        ),
        ("a.sh' = { small = 'OK' }", 2, "`OK` is not AC, WA"),
        (
            "b.sh' = { small = 'AC' }",
            2,
            "[expect] names partially_accepted/b.sh",
        ),
    ] {
        let workspace = two_groups(
            &format!("[expect]\n'partially_accepted/{table}"),
            "1\n",
            "9\n",
        );
        workspace.write("solutions/p/partially_accepted/a.sh", "echo 1");

        let outcome = workspace.accolade("verify");
        assert_eq!(outcome.code, code, "{table}");
        outcome.assert_says(says);
    }
}

#[test]
fn time_margins_hold_in_each_group() {
    let workspace = two_groups("time_limit = '300ms'", "180\n", "380\n");
    workspace.write(
        "solutions/p/partially_accepted/spin.c",
        "#include <stdio.h>\n#include <time.h>\n\
         int main() { long n; scanf(\"%ld\", &n); while (clock() < n * 1000); printf(\"%ld\", n); }",
    );

    let outcome = workspace.accolade("verify");
    outcome.assert_says("in small; the limit of 0.3 s should be at least 2 times that");
    outcome.assert_says("in large; it should need more than 1.5 times");
    outcome.assert_says("no limit is safe");
    outcome.assert_says(", 2 faults");
}

#[test]
fn one_cause_is_one_fault_and_reaches_the_report() {
    let workspace = package(
        "",
        &[
            (
                "input_validators/v.sh",
                "read a b; echo bad $a >&2; exit 43",
            ),
            ("submissions/accepted/a.sh", SUM_OF_SMALL),
            ("submissions/accepted/b.sh", SUM_OF_SMALL),
        ],
    );
    let outcome = workspace.accolade("verify p -r run.json");
    outcome.assert_says("bad 1 (likewise secret/1, secret/2)");
    outcome.assert_says("the finding on accepted/a.sh also applies to accepted/b.sh");
    outcome.assert_says(", 2 faults");
    assert_eq!(outcome.verdicts(), "WA WA");
    let first = outcome.json["errors"][0].as_str().unwrap();
    assert!(first.starts_with("p: fault: inputs: test sample/1 is refused"));

    workspace.write("p/input_validators/v.sh", STRICT);
    let outcome = workspace.accolade("verify p --test sample");
    assert_eq!(outcome.code, 0);
    outcome.assert_says("2 tests left out");
    assert_eq!(workspace.accolade("verify p --test none").code, 2);
}

#[test]
fn stress_takes_the_seeded_commands_in_turn() {
    let workspace = Workspace::new(&[
        (
            "p/problem.toml",
            "reference = 'right.sh'\n\
             [[group]]\nname = 'a'\ngenerate = 'gen.sh small {seed}'\ncount = 3\n\
             [[group]]\nname = 'b'\ngenerate = 'gen.sh large {seed}'\n",
        ),
        ("p/gen.sh", "echo $1$2"),
        ("p/right.sh", "cat"),
        ("wrong.sh", "sed s/large4/x/"),
    ]);
    let outcome = workspace.accolade("stress p -s wrong.sh --runs 6");
    assert_eq!(outcome.code, 1);
    outcome.assert_says("--seed 4 finds it again");
}

#[test]
fn an_accepted_solution_that_cannot_run_here_is_no_fault() {
    let workspace = Workspace::new(&[
        ("p/problem.yaml", "name: p"),
        ("p/.timelimit", "1"),
        ("p/data/secret/1.in", "1 2\n"),
        ("p/data/secret/1.ans", "3\n"),
        ("p/submissions/accepted/a.cob", "STOP RUN."),
        ("p/submissions/wrong_answer/b.sh", "echo 4"),
    ]);

    let outcome = workspace.accolade("verify p");
    assert_eq!(outcome.code, 2);
    outcome.assert_says("no accepted solution can run here");
    assert!(!outcome.stdout.contains("FAULT"));
}
