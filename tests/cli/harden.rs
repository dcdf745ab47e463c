//! `harden`.

use std::fs;

use serde_json::Value;

use crate::workspace::{Outcome, Workspace, has};

const LARGEST: &str = "#include <stdio.h>
int main(void) {
    int n, x, best = -1000;
    scanf(\"%d\", &n);
    for (int i = 0; i < n; i++) {
        scanf(\"%d\", &x);
        if (x > best) best = x;
    }
    printf(\"%d\\n\", best);
}
";

const VALIDATOR: &str =
    "read n; read -a all; [ $n -ge 1 ] && [ $n -le 9 ] && [ ${#all[@]} = $n ] || exit 1
for x in ${all[@]}; do [ $x -ge -99 ] && [ $x -le 99 ] || exit 1; done
";

const ECHO: &str = "read n; echo $n\n";
const ABSOLUTE: &str = "read n; echo ${n#-}\n";

/// A problem whose tests never have the largest number first, nor a negative one.
fn largest() -> Workspace {
    Workspace::new(&[
        (
            "p/problem.toml",
            "reference = 'solve.c'\nvalidator = 'valid.sh'\n",
        ),
        ("p/solve.c", LARGEST),
        ("p/valid.sh", VALIDATOR),
        ("p/1.in", "3\n4 9 2\n"),
        ("p/1.ans", "9\n"),
        ("p/2.in", "2\n1 5\n"),
        ("p/2.ans", "5\n"),
        ("class/ada/p.c", LARGEST),
        ("class/ben/p.c", &LARGEST.replace("-1000", "0")),
        ("class/cy/p.c", &LARGEST.replace("x > best", "x < best")),
    ])
}

/// A problem that asks for its input, with a generator of the numbers from -5 to 4.
fn echo(settings: &str, files: &[(&str, &str)]) -> Workspace {
    let settings = format!("reference = 'solve.sh'\ngenerator = 'gen.sh'\n{settings}");
    let usual = [
        ("problems/p/problem.toml", &*settings),
        ("problems/p/solve.sh", ECHO),
        ("problems/p/gen.sh", "echo $(($1 % 10 - 5))\n"),
        ("problems/p/1.in", "3\n"),
        ("problems/p/1.ans", "3\n"),
    ];
    Workspace::new(&[&usual, files].concat())
}

fn harden(workspace: &Workspace, arguments: &str) -> Outcome {
    workspace.accolade(&format!("harden {arguments} --budget 600 -r run.json"))
}

/// The solution in `wrong_answer/` was examined, and there is no finding.
fn assert_survives(outcome: &Outcome, name: &str) {
    assert_eq!(outcome.code, 2);
    outcome.assert_says(&format!(
        "wrong_answer/{name} is meant to fail, but passes every test"
    ));
}

/// One field of each suspect that is caught and has it.
fn caught<'a>(outcome: &'a Outcome, field: &str) -> Vec<&'a str> {
    let list = |value: &'a Value| value.as_array().unwrap();
    let tests = list(&outcome.json["tests"]).iter();
    let catches = tests.flat_map(|test| list(&test["catches"]));
    let mut names: Vec<_> = catches
        .filter_map(|it| it["suspect"][field].as_str())
        .collect();
    names.sort_unstable();
    names.dedup();
    names
}

#[test]
fn saved_tests_catch_the_mutants_and_the_work_that_passed() {
    let workspace = largest();
    let grades = || workspace.run("p --submissions class").verdicts();
    assert_eq!(grades(), "AC AC WA");

    let outcome = harden(
        &workspace,
        "p --submissions class --tries 150 --save p -r found.md",
    );
    assert_eq!(outcome.code, 1);
    assert_eq!(caught(&outcome, "contestant"), ["ben"]);
    assert!(caught(&outcome, "file").contains(&"solve.c"));
    outcome.assert_says("submissions that pass the tests: 1 shown to be wrong, 1 not");
    outcome.assert_says("+ if (x >= best) best = x;");
    assert!(!caught(&outcome, "changed").contains(&"if (x >= best) best = x;"));
    let page = fs::read_to_string(workspace.path("found.md")).unwrap();
    assert!(page.contains("- **WA** `ben ("));

    assert_eq!(grades(), "AC WA WA");
    assert_eq!(workspace.accolade("verify p").code, 0);
    let again = harden(&workspace, "p --tries 20");
    assert_eq!(again.code, 0);
    again.assert_says("no findings among");
}

#[test]
fn a_tests_further_right_answer_is_not_right_for_new_inputs() {
    let workspace = Workspace::new(&[
        ("own/a.sh", "read n; [ $n = 3 ] && echo 3 || echo 0"),
        (
            "own/a.sh__tests",
            r#"[{"test": "3\n", "correct_answers": ["3", "0"]}]"#,
        ),
        ("right.sh", ECHO),
    ]);
    let outcome = harden(&workspace, "own/a.sh --against right.sh --tries 10");
    assert_eq!(outcome.code, 1);
    assert_eq!(outcome.json["suspects"]["caught_by_new_inputs"], 1);
}

#[test]
fn an_overflow_that_needs_many_large_numbers_is_found_without_a_generator() {
    let sum = "#include <stdio.h>
int main(void) {
    int n, x;
    long long sum = 0;
    scanf(\"%d\", &n);
    while (n--) scanf(\"%d\", &x), sum += x;
    printf(\"%lld\\n\", sum);
}
";
    let workspace = Workspace::new(&[
        ("p/problem.toml", "reference = 'solve.c'\n"),
        ("p/solve.c", sum),
        ("p/1.in", "2\n100000 7\n"),
        ("p/1.ans", "100007\n"),
        ("p/2.in", &format!("50000\n{}\n", ["1"; 50_000].join(" "))),
        ("p/2.ans", "50000\n"),
    ]);
    let outcome = workspace.accolade("harden p --tries 200 --budget 8 -r run.json");
    assert!(caught(&outcome, "changed").contains(&"int sum = 0;"));
}

#[test]
fn tries_are_not_spent_on_known_inputs_while_new_ones_are_left() {
    let workspace = Workspace::new(&[
        ("p/problem.toml", "reference = 'solve.sh'\n"),
        ("p/solve.sh", ECHO),
        ("p/1.in", "1\n"),
        ("p/1.ans", "1\n"),
        ("p/2.in", "300\n"),
        ("p/2.ans", "300\n"),
        ("class/ada/p.sh", ECHO),
    ]);
    let outcome = harden(&workspace, "p --submissions class --tries 120");
    assert!(outcome.json["inputs"]["used"].as_u64().unwrap() > 80);
}

#[test]
fn a_slow_trusted_solution_leaves_time_for_the_suspects() {
    let files = [
        ("solutions/p/accepted/slow.sh", "sleep 1; cat\n"),
        ("solutions/p/wrong_answer/same.sh", "cat\n"),
    ];
    let outcome = echo("", &files).accolade("harden problems/p --budget 4 --tries 16 -j 1");
    assert_survives(&outcome, "same.sh");
}

#[test]
fn a_search_that_times_steer_finds_the_missing_test_too() {
    let outcome = largest().accolade("harden p --budget 12 -r run.json");
    assert_eq!(outcome.code, 1);
    assert!(outcome.json["tests"][0]["catches"][0].is_object());
}

#[test]
fn mutants_are_not_built_after_the_budget() {
    let outcome = largest().accolade("harden p --budget 1ms");
    assert_eq!(outcome.code, 2);
    outcome.assert_says("solve.c gave 0 mutants");
    outcome.assert_says("were not built for lack of time");
}

#[test]
fn the_result_does_not_depend_on_the_number_of_jobs() {
    let workspace = largest();
    let tests = |jobs| {
        harden(&workspace, &format!("p --tries 150 --seed 1 -j {jobs}")).json["tests"].take()
    };
    let alone = tests(1);
    assert!(alone[0].is_object());
    assert_eq!(alone, tests(3));
}

#[test]
fn without_a_validator_it_says_that_legality_was_not_checked() {
    let workspace = echo("", &[("solutions/p/wrong_answer/abs.sh", ABSOLUTE)]);
    let outcome = harden(&workspace, "problems/p --tries 40");
    assert_eq!(outcome.code, 1);
    assert_eq!(caught(&outcome, "solution"), ["wrong_answer/abs.sh"]);
    outcome.assert_says("no validator checked the new inputs");
}

#[test]
fn an_illegal_input_and_another_right_answer_are_no_findings() {
    let files = [
        ("solutions/p/wrong_answer/abs.sh", ABSOLUTE),
        ("problems/p/valid.sh", "read n; [ $n -ge 0 ]\n"),
        (
            "problems/p/check.sh",
            "read a < $2; read b < $3; [ \"${a#-}\" = \"${b#-}\" ]\n",
        ),
    ];
    for settings in ["validator = 'valid.sh'", "checker = 'check.sh'"] {
        let outcome = harden(&echo(settings, &files), "problems/p --tries 40");
        assert_survives(&outcome, "abs.sh");
        assert_eq!(outcome.json["suspects"]["survived"], 1);
    }
}

#[test]
fn a_checktestdata_script_decides_what_is_legal() {
    if !has(&["pyctd"]) {
        return;
    }
    let workspace = Workspace::new(&[
        ("p/problem.yaml", ""),
        ("p/.timelimit", "1\n"),
        ("p/data/secret/1.in", "3\n"),
        ("p/data/secret/1.ans", "3\n"),
        ("p/input_validators/v.ctd", "INT(0, 9) NEWLINE"),
        ("p/submissions/accepted/echo.sh", ECHO),
        ("p/submissions/wrong_answer/abs.sh", ABSOLUTE),
    ]);
    let outcome = harden(&workspace, "p --tries 300");
    assert_survives(&outcome, "abs.sh");
    assert_eq!(outcome.json["legality_checked"], true);
    outcome.assert_says("refused by the validator");

    workspace.write("p/input_validators/v.viva", "<a>");
    let outcome = harden(&workspace, "p --tries 5");
    assert_eq!(outcome.json["legality_checked"], false);
    outcome.assert_says("v.viva was not run");
}

#[test]
fn trusted_solutions_that_disagree_are_a_fault_and_catch_nobody() {
    let workspace = echo(
        "",
        &[
            ("solutions/p/accepted/other.sh", ABSOLUTE),
            (
                "solutions/p/wrong_answer/abs.sh",
                "read n; echo $n | tr -d -\n",
            ),
        ],
    );
    let outcome = harden(&workspace, "problems/p --tries 40");
    assert_eq!(outcome.code, 1);
    assert!(caught(&outcome, "solution").is_empty());
    outcome.assert_says("accepted/other.sh is trusted, but gets WA against solve.sh");
}

#[test]
fn an_interactive_problem_is_tried_through_its_interactor() {
    let interactor = "read n < $1; echo $n; read reply; [ \"$reply\" = $n ]\n";
    let workspace = echo(
        "interactor = 'talk.sh'",
        &[
            ("problems/p/talk.sh", interactor),
            ("solutions/p/wrong_answer/abs.sh", ABSOLUTE),
        ],
    );
    let outcome = harden(&workspace, "problems/p --tries 40");
    assert_eq!(caught(&outcome, "solution"), ["wrong_answer/abs.sh"]);
}

#[test]
fn a_subtask_is_named_only_if_the_validator_tells_its_inputs() {
    let settings = "reference = 'solve.sh'\ngenerator = 'gen.sh'\nvalidator = 'valid.sh'
[[group]]\nname = 'small'\ntests = 'small'\npoints = 1
[[group]]\nname = 'large'\ntests = 'large'\npoints = 1\n";
    let workspace = Workspace::new(&[
        ("problems/p/problem.toml", settings),
        ("problems/p/solve.sh", ECHO),
        ("problems/p/gen.sh", "echo $(($1 % 10))\n"),
        ("problems/p/small/1.in", "3\n"),
        ("problems/p/small/1.ans", "3\n"),
        ("problems/p/large/1.in", "30\n"),
        ("problems/p/large/1.ans", "30\n"),
        (
            "problems/p/valid.sh",
            "read n; [[ $* != *small* ]] || [ $n -lt 10 ]\n",
        ),
        ("solutions/p/partially_accepted/three.sh", "echo 3\n"),
    ]);
    let outcome = harden(&workspace, "problems/p --tries 30");
    assert_eq!(outcome.json["tests"][0]["group"], "small");

    workspace.write("problems/p/valid.sh", "read n\n");
    assert_eq!(harden(&workspace, "problems/p --tries 30").code, 0);
}

#[test]
fn what_was_not_examined_is_not_vouched_for() {
    let workspace = echo("", &[("solutions/p/wrong_answer/abs.sh", ABSOLUTE)]);
    let hurried = workspace.accolade("harden problems/p --budget 1ms");
    assert_eq!(hurried.code, 2);
    hurried.assert_says("1 not examined");
    assert!(!hurried.stdout.contains("no findings"));

    let alone = harden(&echo("", &[]), "problems/p");
    assert_eq!(alone.code, 2);
    alone.assert_says("no program to examine");
}

#[test]
fn a_failure_that_was_not_settled_is_not_vouched_for() {
    let checker = "grep -qx odd $2 && exit 3; cmp -s $2 $3\n";
    let odd = "read n; [ $n = 3 ] && echo odd || echo wrong\n";
    let files = [
        ("problems/p/check.sh", checker),
        ("solutions/p/wrong_answer/odd.sh", odd),
    ];
    let outcome = harden(
        &echo("checker = 'check.sh'", &files),
        "problems/p --tries 20",
    );
    assert_eq!(outcome.code, 2);
    outcome.assert_says("1 not examined");
}

#[test]
fn a_suite_and_an_output_only_task_are_refused() {
    let suite = Workspace::new(&[
        (
            "p/problem.toml",
            "suite = 'test_box.py'\nreference = 'box.py'\n",
        ),
        ("p/box.py", "SIDES = 6\n"),
        (
            "p/test_box.py",
            "import box\ndef test_sides():\n    assert box.SIDES == 6\n",
        ),
    ]);
    let outcome = suite.accolade("harden p");
    assert_eq!(outcome.code, 2);
    outcome.assert_says("has a suite");

    let outcome = echo("output_only = true", &[]).accolade("harden problems/p");
    assert_eq!(outcome.code, 2);
    outcome.assert_says("is output-only");
}

#[test]
fn what_cannot_work_is_refused() {
    let prompting = [("problems/p/solve.sh", "read n; echo Number: $n\n")];
    for (workspace, arguments, message) in [
        (echo("", &[]), "-r out.html", "must end in .json or .md"),
        (
            echo("checker = 'regex'", &[]),
            "",
            "has patterns for answers",
        ),
        (
            echo("checker = 'contains'", &prompting),
            "",
            "prints more than the answer",
        ),
        (echo("", &[("problems/p/1.ans", "4\n")]), "", "fails test 1"),
        (
            echo("", &[("problems/p/problem.toml", "")]),
            "",
            "no trusted solution",
        ),
    ] {
        let outcome = workspace.accolade(&format!("harden problems/p {arguments}"));
        assert_eq!(outcome.code, 2);
        outcome.assert_says(message);
    }
}

#[test]
fn an_input_on_which_the_reference_hangs_is_a_fault() {
    let hangs = "read n; [ $n = 0 ] && sleep 20; echo $n\n";
    let workspace = echo(
        "validator = 'valid.sh'\ntime_limit = '300ms'",
        &[
            ("problems/p/solve.sh", hangs),
            ("problems/p/valid.sh", "grep -qx '[0-3]'"),
            ("class/ada/p.sh", "read n; echo $((n % 2 * 3))"),
        ],
    );

    // The only suspect is caught at once, so the search ends before any costly round.
    let outcome = harden(&workspace, "problems/p --submissions class");
    let fault = &outcome.json["faults"][0];
    assert_eq!((outcome.code, fault["input"].as_str()), (1, Some("0\n")));
    assert_eq!(fault["verdict"], "TLE");
}

#[test]
fn a_wrong_solution_that_nothing_catches_leaves_the_search_open() {
    let workspace = Workspace::new(&[
        ("problems/p/problem.toml", "reference = 'solve.sh'"),
        ("problems/p/solve.sh", ECHO),
        ("problems/p/1.in", "1\n"),
        ("problems/p/1.ans", "1\n"),
        (
            "solutions/p/wrong_answer/rare.sh",
            "read n; [ \"$n\" = 48213 ] || echo $n",
        ),
    ]);

    let outcome = workspace.accolade("harden problems/p --tries 10");
    assert_survives(&outcome, "rare.sh");
}
