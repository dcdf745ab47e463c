//! A problem's set-up is tried before it judges or grades anybody.

use crate::workspace::{Outcome, Workspace, has};

const RIGHT: &str = "read n; echo $((2 * n))";
const GRADE: &str = "p --submissions class --roster roster.txt --gradebook out.csv";
const DRIVEN: &str = "driver = 'driver'\nhand_in = 'twice'";

/// A problem `p` that doubles a number, with these settings and further files.
fn doubling(settings: &str, files: &[(&str, &str)]) -> Workspace {
    let problem = [
        ("p/problem.toml", settings),
        ("p/1.in", "1"),
        ("p/1.ans", "2"),
        ("p/2.in", "21"),
        ("p/2.ans", "42"),
        ("roster.txt", "ann\nbob\n"),
    ];
    Workspace::new(&[&problem[..], files].concat())
}

#[track_caller]
fn assert_ends(outcome: &Outcome, code: i32, verdicts: &str) {
    assert_eq!((outcome.code, &*outcome.verdicts()), (code, verdicts));
}

#[test]
fn no_command_trusts_a_checker_that_only_prints_its_usage() {
    let checker = "[ $# = 2 ] || { echo 'usage: score INPUT OUTPUT' >&2; exit 0; }";
    let workspace = doubling(
        "checker = 'score.sh'\nreference = 'right.sh'",
        &[
            ("p/score.sh", checker),
            ("p/right.sh", RIGHT),
            ("junk.sh", "echo garbage"),
            ("generator.sh", "echo $1"),
        ],
    );

    let run = workspace.run("p -s junk.sh -c false");
    assert_ends(&run, 2, "JE RTE");
    run.assert_says("it says: usage: score INPUT OUTPUT");

    let assert_refuses = |command: &str, code: i32| {
        let outcome = workspace.accolade(command);
        assert_eq!(outcome.code, code, "{command}");
        outcome.assert_says("score.sh gives junk output full credit");
    };
    let stress = "stress p -s junk.sh --generator generator.sh";
    assert_refuses("verify p", 1);
    assert_refuses(stress, 2);

    for answer in ["p/1.ans", "p/2.ans"] {
        std::fs::remove_file(workspace.path(answer)).unwrap();
    }
    assert_refuses(stress, 2);
    assert_refuses("bless p", 2);
}

#[test]
fn a_checker_may_accept_much_so_long_as_it_checks() {
    let cms = "points = 10\nchecker_protocol = 'cms'";
    for (settings, checker) in [
        ("", "[ $(cat $1) = 1 ] || cmp -s $2 $3"),
        ("", "[ $(wc -l < $2) -le 1 ]"),
        (cms, "cmp -s $2 $3 && echo 1 || echo 0.1"),
        ("objective = 'max'", "echo points 1 >&2; exit 7"),
        ("interactor = 'talk.sh'", "exit 0"),
    ] {
        let workspace = doubling(
            &format!("checker = 'check.sh'\n{settings}"),
            &[
                ("p/check.sh", checker),
                ("p/talk.sh", "cat $1; echo; read got; echo $got > $2"),
                ("a.sh", "read n; printf $((2 * n))"),
            ],
        );
        assert_ends(&workspace.run("p -s a.sh --test 1"), 0, "AC");
    }
}

#[test]
fn a_class_is_graded_only_once_a_trusted_solution_passes() {
    let workspace = doubling(
        "reference = 'right.sh'",
        &[
            ("p/right.sh", RIGHT),
            ("p/2.ans", "43"),
            ("class/ann.sh", RIGHT),
        ],
    );
    let outcome = workspace.run(GRADE);
    assert_eq!(outcome.code, 2);
    assert_eq!(outcome.result("ann.sh")["verdict"], "SKIP");
    outcome.assert_says("reference/right.sh gets WA on test 2");
    assert!(!workspace.path("out.csv").exists());

    // Once it passes, a class in which nobody does is graded too.
    workspace.write("p/2.ans", "42");
    workspace.write("class/ann.sh", "echo 0");
    let outcome = workspace.run(GRADE);
    assert_eq!(outcome.code, 0);
    assert_eq!(outcome.result("ann.sh")["verdict"], "WA");
    assert!(workspace.path("out.csv").exists());

    // Its pass is not remembered for other answers.
    workspace.write("p/2.ans", "44");
    assert_eq!(workspace.run(GRADE).code, 2);
}

#[test]
fn a_trusted_solution_that_cannot_run_here_is_named_and_stops_nothing() {
    let table = "[rare]\nendings = ['rare']\nrun = 'absent-tool {main}'";
    let workspace = doubling(
        "reference = 'right.rare'",
        &[
            (".config/accolade/languages.toml", table),
            ("p/right.rare", ""),
            ("class/ann.sh", RIGHT),
        ],
    );

    let outcome = workspace.run("p --submissions class");
    assert_ends(&outcome, 0, "AC");
    outcome.assert_says("reference/right.rare was not checked");
}

#[test]
fn a_warm_run_repeats_no_control_and_still_says_what_doing_nothing_earns() {
    let workspace = doubling(
        "reference = 'right.sh'\nchecker = 'check.sh'",
        &[
            ("p/check.sh", "[ \"$(cat $2)\" = \"$(cat $3)\" ]"),
            ("p/right.sh", "read n; [ $n = 1 ] || echo $((2 * n))"),
            ("p/1.ans", ""),
            ("class/ann.sh", RIGHT),
        ],
    )
    .with_own_cache();

    // The reference, the program that does nothing and Ann's each have two tests.
    for tests_run in [6, 2] {
        let mut command = workspace.command("run p --submissions class -r run.json");
        command.env("ACCOLADE_LOG", "debug");
        let outcome = workspace.finish(command);

        assert_ends(&outcome, 0, "WA");
        outcome.assert_says("a program that does nothing would earn 1 of 2 points");
        assert_eq!(outcome.stderr.matches("ran a test").count(), tests_run);
    }
}

#[test]
fn a_problem_that_nothing_passes_gets_no_gradebook_until_overrides_settle_it() {
    let workspace = doubling(
        "",
        &[
            ("class/ann.sh", "echo 0"),
            ("class/bob.sh", "exit 1"),
            (
                "points.csv",
                "contestant,problem,points\nann,p,1\nbob,p,0\n",
            ),
        ],
    );
    let outcome = workspace.run(&format!("{GRADE} -r saved.json"));
    assert_ends(&outcome, 2, "WA RTE");
    outcome.assert_says("no submission passes any test");

    let report = "report saved.json --roster roster.txt --gradebook out.csv";
    assert_eq!(workspace.accolade(report).code, 2);
    assert!(!workspace.path("out.csv").exists());

    let settled = workspace.accolade(&format!("{report} --overrides points.csv"));
    assert_eq!((settled.code, &*settled.stderr), (0, ""));
    assert!(workspace.path("out.csv").exists());
}

#[test]
fn a_library_that_the_host_lacks_costs_no_points_and_a_slip_does() {
    if !has(&["python3"]) {
        return;
    }

    let workspace = doubling(
        "",
        &[
            ("class/a.sh", RIGHT),
            ("class/b.py", "import absent_library"),
            ("class/c.py", "import maths"),
            (
                "class/d.c",
                "#include <absent_library.h>\nint main(void) {}",
            ),
            ("class/e.c", "#include \"forgotten.h\"\nint main(void) {}"),
        ],
    );
    let outcome = workspace.run("p --submissions class");
    assert_ends(&outcome, 2, "AC JE RTE SKIP CE");
    outcome.assert_says("it needs `absent_library.h`");
}

#[test]
fn a_library_that_the_driver_lacks_is_a_judge_error() {
    if !has(&["python3", "javac"]) {
        return;
    }

    let main = "class Main { public static void main(String[] words) { new TwiceTest(); } }";
    let workspace = doubling(
        "driver = 'driver'\nhand_in = 'Twice'",
        &[
            ("p/driver/main.py", "import absent_library\nimport Twice"),
            ("p/driver/Main.java", main),
            (
                "p/driver/TwiceTest.java",
                "import org.absent.Test;\nclass TwiceTest { @Test Twice twice; }",
            ),
            ("class/ann/Twice.java", "class Twice {}"),
            ("class/bob/Twice.py", "def of(n): return 2 * n"),
        ],
    );

    let outcome = workspace.run(GRADE);
    assert_ends(&outcome, 2, "JE JE");
    let message = outcome.result("Twice.java")["message"].as_str().unwrap();
    assert!(message.contains("driver needs `org.absent`"));
    assert!(!workspace.path("out.csv").exists());
}

#[test]
fn a_crash_in_the_driver_counts_only_where_another_solution_gets_through() {
    if !has(&["python3"]) {
        return;
    }

    let driver = "import twice\nn = twice.of(int(input()))\nassert n != 0\nprint(n + 0)";
    let workspace = doubling(
        DRIVEN,
        &[
            ("p/driver/main.py", driver),
            ("p/right.py", "def of(n): return 2 * n"),
            ("class/a.py", "def of(n): pass"),
            ("class/b.py", "def of(n): return 0"),
            ("class/c.py", "def other(n): pass"),
            ("class/d.py", "def of(): pass"),
            ("class/e.py", "def of(n): return n // 0"),
        ],
    );
    let run = || workspace.run("p --submissions class");
    assert_ends(&run(), 2, "JE RTE RTE RTE RTE");

    workspace.write("class/f.py", "def of(n): return 2 * n");
    assert_ends(&run(), 0, "RTE RTE RTE RTE RTE AC");

    workspace.write("p/2.in", "not a number");
    let outcome = run();
    assert_eq!(outcome.code, 2);
    assert_eq!(outcome.test_verdicts("f.py"), "AC JE");

    workspace.write("p/2.in", "21");
    workspace.write(
        "p/problem.toml",
        format!("{DRIVEN}\nreference = 'right.py'"),
    );
    assert_ends(&workspace.run("p -s class/a.py"), 1, "RTE");
}

#[test]
fn a_signal_is_not_held_against_anybody_while_the_driver_has_never_worked() {
    let driver = "#include <signal.h>\n#include <stdio.h>\nint twice(int);\n\
        int main(void) { int n = twice(1); if (n != 2) raise(SIGSEGV); printf(\"%d\", n); }";
    let workspace = doubling(
        DRIVEN,
        &[
            ("p/driver/main.c", driver),
            ("class/ann.c", "int twice(int n) { return n; }"),
        ],
    );
    assert_ends(&workspace.run("p --submissions class"), 2, "JE");

    workspace.write("class/bob.c", "int twice(int n) { return 2 * n; }");
    assert_ends(&workspace.run("p --submissions class"), 0, "RTE WA");
}

#[test]
fn stress_tries_the_driver_of_a_problem_without_tests() {
    let workspace = Workspace::new(&[
        ("p/problem.toml", DRIVEN),
        ("p/driver/main.sh", ". $(dirname $0)/twice.sh; echo 42"),
        ("right.sh", "twice() { echo $(($1 * 2)); }"),
        ("wrong.sh", "twice() { :; }"),
        ("generator.sh", "echo $1"),
    ]);

    let outcome =
        workspace.accolade("stress p -s wrong.sh --against right.sh --generator generator.sh");
    assert_eq!(outcome.code, 2);
    outcome.assert_says("driver accepts even an empty file");
}

#[test]
fn a_test_that_would_not_count_stops_a_class() {
    let grade = |settings: &str, names: &[&str]| {
        let workspace = doubling(settings, &[("class/ann.sh", RIGHT)]);
        for name in names {
            workspace.write(&format!("p/{name}"), "1");
        }
        workspace.run("p --submissions class")
    };

    let only_first = "[[group]]\nname = 'a'\ntests = '1'\npoints = 10";
    for (settings, names, cause) in [
        (
            "",
            &["3.in.gz", "3.ans"][..],
            "may be a test that is left out",
        ),
        ("", &["hidden/3.out"], "3.out: may be a test"),
        ("", &["tests.zip"], "tests.zip: may be a test"),
        ("", &["tests.zip"], "if it is already unpacked, move it"),
        (only_first, &[], "test 2 is in no group"),
    ] {
        let outcome = grade(settings, names);
        assert_eq!((outcome.code, outcome.json.is_null()), (2, true), "{cause}");
        outcome.assert_says(cause);
    }

    let both = format!("{only_first}\n[[group]]\nname = 'b'\ntests = '2'\npoints = 0");
    for (settings, names) in [
        ("", &["1.in.gz", "task.tex", "task.out"][..]),
        ("", &["tests.zip", "tests/notes.md"]),
        ("inputs = '1.in'", &[]),
        (&both, &[]),
    ] {
        assert_ends(&grade(settings, names), 0, "AC");
    }

    let with_sample = grade(&both, &["sample.in", "sample.ans"]);
    assert_eq!(with_sample.result("ann.sh")["score"], 10.0);
}

#[test]
fn no_class_is_graded_where_doing_nothing_earns_all_points() {
    let workspace = doubling(
        "checker = 'check.sh'",
        &[
            ("p/check.sh", "[ ! -s $2 ] || [ \"$(cat $2)\" = $(cat $3) ]"),
            ("class/ann.sh", RIGHT),
            ("class/bob.sh", "true"),
        ],
    );
    for options in ["", "--test 1"] {
        let outcome = workspace.run(&format!("p --submissions class {options}"));
        assert_ends(&outcome, 2, "SKIP SKIP");
        outcome.assert_says("make the checker reject an empty output");
    }

    // It may be right on the chosen tests.
    workspace.write("p/check.sh", "[ \"$(cat $2)\" = \"$(cat $3)\" ]");
    workspace.write("p/1.ans", "");
    assert_ends(&workspace.run("p --submissions class --test 1"), 0, "WA AC");

    workspace.write("p/2.ans", "");
    workspace.write("p/problem.toml", format!("{DRIVEN}\nchecker = 'tokens'"));
    workspace.write("p/driver/main.sh", ". ./twice.sh; [ \"$(twice 1)\" = 2 ]");
    let outcome = workspace.run("p --submissions class");
    assert_ends(&outcome, 2, "SKIP SKIP");
    outcome.assert_says("let the driver print a line at its end");
}

#[test]
fn a_tool_that_the_host_lacks_costs_no_points_and_a_typo_does() {
    let workspace = doubling(
        "",
        &[
            ("class/a.sh", RIGHT),
            ("class/b.sh", "absent-tool 2"),
            ("class/c/p", "#!/bin/sh\nabsent-tool 2 | cat"),
            ("class/d.sh", "ehco 2"),
            ("class/e.sh", "twice = 2; echo 0"),
        ],
    );
    let outcome = workspace.run("p --submissions class");
    assert_ends(&outcome, 2, "AC JE JE RTE WA");
    outcome.assert_says("it needs `absent-tool`");
}

#[test]
fn a_command_that_the_driver_lacks_counts_only_where_another_solution_gets_through() {
    let driver = ". ./twice.sh; read n; [ $n = 1 ] || n=$(absent-tool); twice $n";
    let workspace = doubling(
        DRIVEN,
        &[
            ("p/driver/main.sh", driver),
            ("class/ann.sh", "twice() { echo $((2 * ${1:-0})); }"),
            ("class/bob.sh", "double() { :; }"),
        ],
    );
    let outcome = workspace.run("p --submissions class");
    assert_eq!(outcome.test_verdicts("ann.sh"), "AC JE");
    assert_eq!(outcome.test_verdicts("bob.sh"), "RTE JE");
    outcome.assert_says("the driver calls a command that is not found");

    workspace.write("p/driver/main.sh", driver.replace("absent-tool", "echo $n"));
    assert_ends(&workspace.run("p --submissions class"), 0, "AC RTE");
}
