//! `export`.

use std::fs;
use std::process::Command;

use crate::workspace::{Workspace, has};

const TARGETS: [&str; 3] = ["kattis", "domjudge", "cms"];

const SUBTASKS: &str = r#"
checker = "check.py"
validator = "validate.py"

[[group]]
name = "small"
tests = "small"
points = 30
scoring = "all"

[[group]]
name = "large"
tests = "large"
points = 70
scoring = "all"
requires = "small"
"#;

const CHECKER: &str = "import sys
given, printed = (open(name, 'rb').read().split() for name in sys.argv[1:3])
sys.exit(0 if [word.lstrip(b'+') for word in printed] == given else 1)
";

/// A problem whose solutions must print their input.
fn echo() -> Workspace {
    Workspace::new(&[
        ("problems/echo/problem.toml", SUBTASKS),
        ("problems/echo/check.py", CHECKER),
        (
            "problems/echo/validate.py",
            "assert 0 < int(input()) <= 100\n",
        ),
        ("problems/echo/small/1.in", "1\r\n"),
        ("problems/echo/small/1.ans", "1\r\n"),
        ("problems/echo/large/1.in", "100\n"),
        ("problems/echo/large/1.ans", "100\n"),
        (
            "solutions/echo/accepted/signed.py",
            "print('+' + input())\n",
        ),
        ("solutions/echo/wrong_answer/small.py", "print(1)\n"),
        ("solutions/echo/wrong_answer/large.py", "print(100)\n"),
    ])
}

fn export(workspace: &Workspace, problem: &str, target: &str, solutions: &str) {
    let outcome = workspace.accolade(&format!("export {problem} --to {target} -o {target}"));
    assert_eq!(outcome.code, 0);
    outcome.assert_says(solutions);
}

#[test]
fn a_checker_and_subtasks_reach_every_target() {
    if !has(&["python3", "c++"]) {
        return;
    }
    let workspace = echo();
    for target in TARGETS {
        export(
            &workspace,
            "problems/echo",
            target,
            "the same results for 3 solutions",
        );
    }

    let read = |name| fs::read_to_string(workspace.path(name)).unwrap();
    assert_eq!(read("cms/input/input0.txt"), "1\n");
    assert!(read("kattis/data/secret/2-large/test_group.yaml").contains("secret/1-small"));
    let outcome = workspace.run("cms");
    assert_eq!(outcome.result("wrong_answer_30_small.py")["score"], 30.0);
    assert_eq!(outcome.result("wrong_answer_0_large.py")["score"], 0.0);
}

#[test]
fn problemtools_accepts_an_export() {
    if !has(&["python3", "pypy3", "c++", "verifyproblem"]) {
        return;
    }
    let workspace = echo();
    export(&workspace, "problems/echo", "domjudge", "3 solutions");

    let mut command = Command::new("verifyproblem");
    command.arg(workspace.path("domjudge"));
    command.args(["-p", "config", "data", "validators", "submissions"]);
    let outcome = workspace.finish(command);
    outcome.assert_says("without problem statements");
    outcome.assert_says("tested: 1 error,");
    assert_eq!(outcome.stdout.matches("OK: WA").count(), 2);
}

#[test]
fn an_interactor_reaches_every_target() {
    if !has(&["python3", "c++"]) {
        return;
    }
    let interactor = "import sys
print(open(sys.argv[1]).read().strip(), flush=True)
sys.exit(0 if sys.stdin.readline() == open(sys.argv[3]).read() else 1)
";
    let workspace = Workspace::new(&[
        ("problems/twice/problem.toml", "interactor = \"talk.py\""),
        ("problems/twice/talk.py", interactor),
        ("problems/twice/1.in", "4\n"),
        ("problems/twice/1.ans", "8\n"),
        (
            "solutions/twice/accepted/right.py",
            "print(2 * int(input()))\n",
        ),
        ("solutions/twice/wrong_answer/same.py", "print(input())\n"),
    ]);
    for target in TARGETS {
        export(
            &workspace,
            "problems/twice",
            target,
            "the same results for 2 solutions",
        );
    }
}

#[test]
fn a_driver_in_a_folder_for_its_language_meets_the_solution() {
    if !has(&["cc"]) {
        return;
    }
    let main =
        "#include <stdio.h>\n#include \"one.h\"\nint main(void) { printf(\"%d\", one()); }\n";
    let workspace = Workspace::new(&[
        ("problems/one/problem.toml", "driver = \"code\""),
        ("problems/one/code/c/grader.c", main),
        ("problems/one/code/c/one.h", "int one(void);\n"),
        ("problems/one/code/pas/grader.pas", "begin end.\n"),
        ("problems/one/1.in", "\n"),
        ("problems/one/1.ans", "1\n"),
        (
            "solutions/one/accepted/right.c",
            "int one(void) { return 1; }\n",
        ),
    ]);
    for target in ["kattis", "cms"] {
        export(
            &workspace,
            "problems/one",
            target,
            "the same results for 1 solution",
        );
    }
    assert!(workspace.path("kattis/include/c/one.h").is_file());
}

/// The exports have no solutions, so only these outputs show that the comparisons agree.
#[test]
fn comparisons_keep_their_corner_cases() {
    if !has(&["c++"]) {
        return;
    }
    let outputs = [
        "Yes 1000000\n0.5\n",
        "yes 1000000\n0.5\n",
        "Yes 1000001\n0.5\n",
        "Yes 1000000.0\n0.501\n",
        "Yes 1000000\n0.502\n",
        "Yes  1000000\n0.5\n",
        "Yes 1000000 \r\n0.5\n\n",
        "Yes 1000000 0.5",
        "0.5\nYes 1000000",
    ];
    let cases = [
        ("", "kattis", "AC WA WA WA WA AC AC AC WA"),
        ("tolerance = 1e-3", "domjudge", "AC WA WA AC WA AC AC AC WA"),
        (
            "checker = 'lines'\nignore_case = true",
            "cms",
            "AC AC WA WA WA WA AC WA WA",
        ),
        (
            "checker = 'unordered'",
            "kattis",
            "AC WA WA WA WA WA AC WA AC",
        ),
    ];

    for (settings, target, verdicts) in cases {
        let workspace = Workspace::new(&[("words/problem.toml", settings), ("echo.sh", "cat")]);
        for (number, output) in outputs.iter().enumerate() {
            workspace.write(&format!("words/{number}.in"), output);
            workspace.write(&format!("words/{number}.ans"), outputs[0]);
        }
        export(&workspace, "words", target, "it was not tried");

        for problem in ["words", target] {
            let outcome = workspace.run(&format!("{problem} -s echo.sh --all-tests"));
            assert_eq!(outcome.test_verdicts("echo.sh"), verdicts);
        }
    }
}

#[test]
fn a_zip_has_the_same_bytes_and_replaces_nothing() {
    let workspace = Workspace::new(&[("sum/1.in", "1 2\n"), ("sum/1.ans", "3\n")]);
    let export = |output| workspace.accolade(&format!("export sum --to domjudge -o {output}"));
    assert_eq!(export("a.zip").code, 0);
    assert_eq!(export("b.zip").code, 0);
    let read = |name| fs::read(workspace.path(name)).unwrap();
    assert_eq!(read("a.zip"), read("b.zip"));

    assert!(export("a.zip").stderr.contains("already exists"));
    assert!(export("sum/a.zip").stderr.contains("is inside the problem"));
}

#[test]
fn a_statement_brings_only_the_images_that_it_shows() {
    let statements = [
        ("md", "Print any solution.\n\n![A board](board.png)\n"),
        (
            "tex",
            "\\problemname{Sum}\nPrint any \\emph{solution}.\n\\includegraphics{board}\n",
        ),
    ];
    for (extension, text) in statements {
        let workspace = Workspace::new(&[
            ("sum/1.in", "1 2\n"),
            ("sum/1.ans", "3\n"),
            ("sum/statement/board.png", "shown"),
            ("sum/statement/solution.pdf", "secret"),
        ]);
        workspace.write(&format!("sum/statement/problem.{extension}"), text);
        export(&workspace, "sum", "kattis", "it was not tried");

        assert!(workspace.path("kattis/statement/board.png").exists());
        assert!(!workspace.path("kattis/statement/solution.pdf").exists());
    }
}

#[test]
fn a_checker_that_the_judges_python_cannot_parse_blames_no_solution() {
    if !has(&["python3", "c++"]) {
        return;
    }
    let workspace = echo();
    export(&workspace, "problems/echo", "domjudge", "3 solutions");
    workspace.write("domjudge/output_validators/validator/check.py", "if\n");
    workspace.write("echo.sh", "cat");

    let outcome = workspace.run("domjudge -s echo.sh");
    assert!(outcome.test_verdicts("echo.sh").starts_with("JE"));
}

#[test]
fn what_a_target_lacks_is_refused_by_name() {
    let cases = [
        ("exit_code = 3", "kattis", "an exit code other than 0"),
        ("args = '-q'", "cms", "arguments for solutions"),
        ("checker = 'contains'", "domjudge", "the checker `contains`"),
    ];
    for (settings, target, feature) in cases {
        let workspace = Workspace::new(&[
            ("sum/problem.toml", settings),
            ("sum/1.in", "1 2\n"),
            ("sum/1.ans", "3\n"),
        ]);
        let outcome = workspace.accolade(&format!("export sum --to {target} -o out"));
        assert_eq!(outcome.code, 2);
        assert!(outcome.stderr.contains(feature));
        assert!(!workspace.path("out").exists());
    }
}

const ONE_TEST: [(&str, &str); 2] = [
    ("sum/data/secret/1.in", "1 2\n"),
    ("sum/data/secret/1.ans", "3\n"),
];

fn read(workspace: &Workspace, name: &str) -> String {
    fs::read_to_string(workspace.path(name)).unwrap()
}

#[test]
fn a_name_of_dots_writes_nothing() {
    let workspace = Workspace::new(&ONE_TEST);
    for name in ["..zip", "...zip"] {
        let outcome = workspace.accolade(&format!("export sum --to kattis -o {name}"));
        assert!(outcome.stderr.contains("needs a name"));
    }
    assert!(!workspace.path("problem.yaml").exists());
}

#[test]
fn no_secret_test_becomes_an_attachment() {
    let workspace = Workspace::new(&[
        ("sum/problem.toml", ""),
        ("sum/public/1.in", "1 2\n"),
        ("sum/public/1.ans", "3\n"),
        ("sum/public/tool.txt", "shown"),
    ]);
    let link = workspace.path("sum/public/link.txt");
    std::os::unix::fs::symlink("1.ans", link).unwrap();
    export(&workspace, "sum", "kattis", "it was not tried");

    let attachments = fs::read_dir(workspace.path("kattis/attachments")).unwrap();
    let names: Vec<_> = attachments.map(|it| it.unwrap().file_name()).collect();
    assert_eq!(names, ["tool.txt"]);
}

#[test]
fn a_kattis_package_keeps_its_credits_title_and_shown_samples() {
    if !has(&["c++"]) {
        return;
    }
    let settings = "author: Ada\nlicense: cc0\nuuid: abc-1\nkeywords: easy\n\
        validator_flags: float_tolerance 1e-3\nlimits: {time_multiplier: 1.5, time_limit: 1}\n";
    let workspace = Workspace::new(&ONE_TEST);
    for (name, text) in [
        ("problem.yaml", settings),
        ("problem_statement/problem.tex", "\\problemname{A Sum}\n"),
        ("data/sample/a.in", "2 2\n"),
        ("data/sample/a.ans", "4\n"),
        ("data/sample/a.interaction", "<2 2\n"),
        ("data/sample/b.interaction", "<3 3\n"),
    ] {
        workspace.write(&format!("sum/{name}"), text);
    }

    for (target, own_line) in [
        ("kattis", "credits: Ada"),
        ("domjudge", "time_multiplier: 1.5"),
    ] {
        export(&workspace, "sum", target, "it was not tried");
        let file = |name| read(&workspace, &format!("{target}/{name}"));
        for line in [own_line, "license: cc0", "uuid: abc-1", "name: A Sum"] {
            assert!(file("problem.yaml").contains(line), "{line}");
        }
        assert_eq!(file("data/sample/1-a.interaction"), "<2 2\n");
        assert_eq!(file("data/sample/shown-b.interaction"), "<3 3\n");
    }

    let outcome = workspace.accolade("export sum --to cms -o cms");
    assert_eq!(outcome.code, 0);
    let printed = outcome.stdout + &outcome.stderr;
    assert!(printed.contains("left out: keywords, author, license"));
}

#[test]
fn groups_without_points_are_pass_fail_in_kattis() {
    let workspace = Workspace::new(&[
        (
            "problems/sum/problem.toml",
            "[[group]]\nname = 'all'\ntests = '*'",
        ),
        ("problems/sum/1.in", "1 2\n"),
        ("problems/sum/1.ans", "3\n"),
        ("solutions/sum/accepted/three.sh", "echo 3"),
    ]);
    export(&workspace, "problems/sum", "kattis", "for 1 solution");
    assert!(read(&workspace, "kattis/problem.yaml").contains("- pass-fail"));
}

#[test]
fn a_driver_in_an_unknown_language_is_a_loss() {
    if !has(&["c++"]) {
        return;
    }
    let workspace = Workspace::new(&[
        ("sum/problem.toml", "driver = 'code'"),
        ("sum/code/grader.c", "int main(void) {}\n"),
        ("sum/code/grader.pas", "begin end.\n"),
        ("sum/1.in", "1 2\n"),
        ("sum/1.ans", "3\n"),
    ]);
    let outcome = workspace.accolade("export sum --to cms -o cms");
    assert_eq!(outcome.code, 0);
    let printed = outcome.stdout + &outcome.stderr;
    assert!(printed.contains("the driver grader.pas is left out"));
}

#[test]
fn the_knight_problems_get_validators() {
    if !has(&["python3"]) {
        return;
    }
    let cases = [
        (
            "journey",
            "1\n2 13\n",
            ["1\n3 9\n", "2\n1 1\n", "1\n01 1\n"],
        ),
        ("tour", "KO\nO#\n\nK\n", ["KO\nO\n", "KK\n", "K\n\n"]),
    ];
    for (name, valid, invalid) in cases {
        let workspace = Workspace::new(&[("knight/1.in", valid), ("knight/1.ans", "\n")]);
        workspace.write(
            "knight/problem.toml",
            format!("validator = 'knights-{name}'"),
        );
        export(&workspace, "knight", "domjudge", "it was not tried");

        let code = |input| {
            workspace.write("input", input);
            let mut command = Command::new("sh");
            command.current_dir(workspace.path("domjudge"));
            command.args(["-c", "python3 input_validators/validate.py < ../input"]);
            workspace.finish(command).code
        };
        assert_eq!(code(valid), 42);
        assert_eq!(invalid.map(code), [43; 3]);
    }
}

#[test]
fn a_changed_verdict_stops_the_export() {
    if !has(&["cc"]) {
        return;
    }
    let source = "#include <stdio.h>\nint main(void) {\n#ifndef EVAL\nputs(\"3\");\n#endif\n}\n";
    let workspace = Workspace::new(&[
        ("problems/sum/1.in", "1 2\n"),
        ("problems/sum/1.ans", "3\n"),
        ("solutions/sum/accepted/shy.c", source),
    ]);
    let outcome = workspace.accolade("export problems/sum --to cms -o out");
    assert_eq!(outcome.code, 2);
    assert!(
        outcome
            .stderr
            .contains("gets AC on test 1, but WA in the export")
    );
    assert!(!workspace.path("out").exists());
}
