//! `stress`: finding, shrinking and saving a failing input.

use super::{DOUBLE, adding, read};
use crate::workspace::{Workspace, has};

/// 200 numbers, of which two are equal from the third seed on.
const LIST: &str = "#!/bin/sh\necho 200; echo $(seq 1001 1150) $((1150 + $1 % 3 - 2 + 3 * ($1 < 3))) $(seq 2001 2049)";
const COUNT: &str = "#!/bin/sh\nread n; read all; set -- $all; echo $#";
const COUNT_DISTINCT: &str = "#!/bin/sh\nread n; tr ' ' '\\n' | sort -u | wc -l";
const VALIDATOR: &str =
    "#!/bin/sh\nread n; read all; set -- $all; [ $n = $# ] && [ $n -gt 0 ] || exit 1
for x; do [ $x -ge 1 ] || exit 1; done";
const PAIR: &str = "#!/bin/sh\necho $1 $(($1 * $1))";

fn listing() -> Workspace {
    Workspace::new(&[
        ("gen", LIST),
        ("right", COUNT),
        ("wrong", COUNT_DISTINCT),
        ("valid", VALIDATOR),
    ])
}

#[test]
fn a_long_list_shrinks_to_the_two_numbers_that_matter() {
    let workspace = listing();
    workspace.write(
        "problem.toml",
        "generator = 'gen'\nvalidator = 'valid'\nreference = 'right'",
    );

    let [alone, together] = [1, 3].map(|jobs| {
        workspace.accolade(&format!(
            "stress . -s wrong --shrink-time 600 --save found -j {jobs}"
        ))
    });
    assert_eq!((alone.code, together.code), (1, 1));
    assert_eq!(
        alone.stdout,
        together.stdout.replace("stress-3-2", "stress-3")
    );
    alone.assert_says("on seed 3");
    alone.assert_says("expected 2, got 1");

    for stem in ["found/stress-3", "found/stress-3-2"] {
        assert_eq!(
            [".in", ".ans"].map(|ending| read(&workspace, &format!("{stem}{ending}"))),
            ["2\n1 1\n", "2\n"]
        );
    }

    assert_eq!(workspace.run("found -s wrong").verdicts(), "WA");
}

#[test]
fn without_a_validator_the_original_is_kept_too() {
    let workspace = listing();
    let outcome = workspace
        .accolade("stress . -s wrong --against right --generator gen --shrink-time 600 --save .");
    outcome.assert_says("may be illegal");
    assert_eq!(read(&workspace, "stress-3.in"), "2\n0 0\n");
    assert!(read(&workspace, "stress-3-original.in").starts_with("200\n1001 "));
}

#[test]
fn shrinking_that_runs_out_of_time_says_so_and_gives_what_it_has() {
    let workspace = listing();
    let outcome = workspace.accolade(
        "stress . -s wrong --against right --generator gen --shrink-time 1ms --save found",
    );
    outcome.assert_says("cut short");
    assert_eq!(
        (
            outcome.code,
            workspace.run("found -s wrong --test stress-3").verdicts()
        ),
        (1, "WA".into())
    );
}

#[test]
fn a_knight_problem_needs_nothing_else() {
    if !has(&["cc"]) {
        return;
    }

    let workspace = Workspace::new(&[]);
    let root = env!("CARGO_MANIFEST_DIR");
    let solution = format!("{root}/solutions/knights-tour/wrong_answer/last_board_dropped.c");
    let outcome = workspace.accolade(&format!(
        "stress '{root}/problems/knights-tour' -s '{solution}' --shrink-time 600 --save ."
    ));
    assert_eq!(
        (outcome.code, read(&workspace, "stress-1.in")),
        (1, "K\n".into())
    );
}

#[test]
fn a_crash_stays_the_same_crash_and_is_saved_with_the_usual_ending() {
    let crash =
        "#!/bin/sh\nread a b; [ $b -ge 7 ] && exit 3; [ $b = 0 ] && exit 4; echo $((a + b))";
    let workspace = adding(&[("gen", PAIR), ("crash", crash)]);

    let outcome = workspace
        .accolade("stress p -s crash --against sum --generator gen --shrink-time 600 --save p");
    outcome.assert_says("exit code 3");
    assert_eq!(
        [
            read(&workspace, "p/stress-3.in"),
            read(&workspace, "p/stress-3.out")
        ],
        ["0 7\n", "7\n"]
    );
}

#[test]
fn an_interactor_judges_the_generated_inputs() {
    let interactor = "#!/bin/sh\nread a b < $1; echo $a $b; read got; [ \"$got\" = $((a + b)) ]";
    let settings = "interactor = '../talk'\ngenerator = '../gen'\nreference = '../sum'";
    let workspace = adding(&[
        ("gen", PAIR),
        ("wrong", DOUBLE),
        ("talk", interactor),
        ("p/problem.toml", settings),
    ]);

    let outcome = workspace.accolade("stress p -s wrong --shrink-time 600 --save found");
    assert_eq!(
        (outcome.code, read(&workspace, "found/stress-2.in")),
        (1, "0 1\n".into())
    );
}

#[test]
fn a_right_solution_passes() {
    let workspace = adding(&[("gen", PAIR), ("same", "#!/bin/sh\necho 1 2")]);
    workspace.write("copy", super::SUM);
    let outcome =
        workspace.accolade("stress p -s copy --against sum --generator gen --runs 5 --seed 10");
    assert_eq!(outcome.code, 0);
    outcome.assert_says("seeds 10 to 14, 5 different inputs");

    workspace
        .accolade("stress p -s copy --against sum --generator same --runs 3")
        .assert_says("the same input");
}

#[test]
fn the_solution_is_not_blamed_for_the_others_faults() {
    let workspace = adding(&[
        ("gen", PAIR),
        ("wrong", DOUBLE),
        ("broken", "#!/bin/sh\nexit 3"),
        ("harsh", "#!/bin/sh\nexit 1"),
    ]);

    for (flags, reason) in [
        ("--against sum", "has no generator"),
        (
            "--against sum --generator broken",
            "seed 1: the generator failed",
        ),
        (
            "--against broken --generator gen",
            "seed 1: the reference failed",
        ),
        (
            "--against sum --generator gen --validator broken",
            "seed 1: the input is refused",
        ),
        (
            "--against sum --generator gen --checker broken",
            "seed 1: the checker failed",
        ),
        (
            "--against sum --generator gen --checker harsh",
            "does not accept the reference's output",
        ),
    ] {
        let outcome = workspace.accolade(&format!("stress p -s wrong {flags}"));
        assert_eq!(outcome.code, 2);
        outcome.assert_says(reason);
    }
}

#[test]
fn the_answer_is_out_of_the_solutions_sight() {
    let workspace = adding(&[("gen", PAIR)]);
    workspace.write(
        "peek",
        format!(
            "#!/bin/sh\ncat {}/*/answer",
            workspace.path(".cache/tmp").display()
        ),
    );

    let line = "stress p -s peek --against sum --generator gen --runs 2 -j 1 --expose .";
    assert_eq!(workspace.accolade(&format!("{line} --sandbox off")).code, 0);
    assert_eq!(workspace.accolade(line).code, 1);
}

#[test]
fn nothing_is_compared_with_itself_or_under_a_guessed_limit() {
    let workspace = super::adding(&[
        ("p/problem.toml", "reference = '../sum'"),
        ("generate", "#!/bin/sh\necho $1 2"),
    ]);

    let outcome = workspace.accolade("stress p -s sum --generator generate");
    assert_eq!(outcome.code, 2);
    outcome.assert_says("is the reference itself");

    for (name, content) in [
        ("problem.yaml", ""),
        ("data/secret/1.in", "1 1"),
        ("data/secret/1.ans", "2"),
    ] {
        workspace.write(&format!("q/{name}"), content);
    }
    let outcome = workspace.accolade("stress q -s sum --against generate --generator generate");
    assert_eq!(outcome.code, 2);
    outcome.assert_says("give one with -t");
}

#[test]
fn the_exit_code_must_be_that_of_the_reference() {
    let groups = "[[group]]\nname = 'odd'\ntests = '1'\nexit_code = 10\n\
                  [[group]]\nname = 'even'\ntests = '2'\nexit_code = 20";
    let right = "#!/bin/sh\nread n; exit $((20 - n % 2 * 10))";
    let workspace = adding(&[
        ("p/problem.toml", groups),
        ("gen", "#!/bin/sh\necho $1"),
        ("right", right),
        ("same", &format!("{right}\n")),
        ("wrong", "#!/bin/sh\nexit 20"),
        ("broken", "#!/bin/sh\nexit 3"),
    ]);

    for (arguments, code, text) in [
        ("-s same --against 'sh right'", 0, "no failure in 4 runs"),
        ("-s same", 0, "no crash"),
        (
            "-s wrong --against right --save found",
            1,
            "exit code 20, where 10 is expected",
        ),
        ("-s same --against broken", 2, "the reference failed"),
    ] {
        let outcome = workspace.accolade(&format!("stress p --generator gen --runs 4 {arguments}"));
        outcome.assert_says(text);
        assert_eq!(outcome.code, code);
    }
    assert_eq!(read(&workspace, "found/stress-1.rc"), "10\n");

    workspace.write("p/problem.toml", "exit_code = [10, 20]");
    workspace
        .accolade("stress p --generator gen --runs 4 -s wrong --against right")
        .assert_says("exit code 20, where 10 is expected");
}

#[test]
fn a_failing_test_is_shrunk_without_a_generator() {
    let workspace = adding(&[
        ("double", DOUBLE),
        ("q/1.in", "2 2\n"),
        ("q/1.out", "4\n"),
        (
            "q/problem.toml",
            "time_limit = '1ms'\n[[group]]\nname = 'a'\ntests = '1'\ntime_limit = 10",
        ),
        (
            "slow",
            "#!/bin/sh\nfor i in $(seq 20000); do :; done; echo 4",
        ),
    ]);
    let within_its_limit = workspace.accolade("stress q -s slow --against sum --from 1");
    within_its_limit.assert_says("nothing to shrink");

    for (arguments, code, text) in [
        ("--against sum --from p/2.in", 1, "shrunk to 4 bytes"),
        ("--against sum --from 1", 2, "nothing to shrink"),
        ("--from 2", 2, "without a reference"),
        ("--from 3", 2, "p has no test 3"),
    ] {
        let outcome = workspace.accolade(&format!("stress p -s double {arguments}"));
        outcome.assert_says(text);
        assert_eq!(outcome.code, code);
    }
}

#[test]
fn a_shrunk_test_keeps_its_command_its_kinds_of_result_and_its_extension() {
    let workspace = crate::workspace::Workspace::new(&[
        ("p/tests/1.in", "a\n"),
        ("p/tests/1.run", "{program} tests/1.in"),
        ("p/tests/1.out", "a\n"),
        ("p/tests/1.err", "done\n"),
        ("p/tests/1.outfiles/log", "a\n"),
        ("q/1.cnf", "a\n"),
        ("q/1.out", "a\n"),
        ("right.sh", "cat $1 | tee log; echo done >&2"),
        ("quiet.sh", "cat $1 | tee log"),
        ("wrong.sh", "echo no"),
    ]);

    for (problem, folder, wrong) in [
        ("p", "p/tests", "quiet.sh"),
        ("q --inputs '*.cnf'", "q", "wrong.sh"),
    ] {
        let input = if problem == "p" { "1.in" } else { "1.cnf" };
        let outcome = workspace.accolade(&format!(
            "stress {problem} -s {wrong} --against right.sh --from {folder}/{input} --shrink-time 0.001s --save {folder}"
        ));
        assert_eq!(outcome.code, 1);

        let outcome = workspace.run(&format!(
            "{problem} -s right.sh -s {wrong} --test '*stress*1'"
        ));
        assert_eq!(outcome.test_verdicts("right.sh").matches("AC").count(), 1);
        assert!(outcome.test_verdicts(wrong).contains("WA"));
    }
}

#[test]
fn a_saved_answer_has_the_extension_of_the_others() {
    let workspace = adding(&[
        ("q/big.txt", "1 2\n"),
        ("q/big.expected", "3\n"),
        ("wrong", DOUBLE),
    ]);

    workspace.accolade("stress q --inputs '*.txt' -s wrong --against sum --from big --save q");
    assert!(workspace.path("q/stress-big.expected").exists());
    let outcome = workspace.run("q --inputs '*.txt' -s sum");
    assert_eq!(outcome.test_verdicts("sum"), "AC AC");
}
