//! The tests that a project has already: any inputs, commands, and results besides the output.

use std::fs;

use super::{DOUBLE, SUM, read};
use crate::workspace::{Outcome, Workspace};

/// Prints the name and the text of its file, and exits with 10 or 20 as a SAT solver does.
const SOLVER: &str = "#!/bin/sh\necho \"$1\"; cat \"$1\" -; grep -q yes \"$1\" && exit 10; exit 20";
const DIVIDE: &str = "#!/bin/sh\nread a b\n[ $b = 0 ] && { echo by zero >&2; exit 1; }\n\
                      echo $((a / b)); mkdir -p log; echo $((a % b)) > log/rest.txt";

fn message(outcome: &Outcome, solution: &str, test: usize) -> String {
    let message = &outcome.result(solution)["tests"][test]["message"];
    message.as_str().unwrap().into()
}

#[test]
fn any_files_are_inputs_under_their_own_names() {
    let workspace = Workspace::new(&[
        ("t/a b.cnf", "yes\r\n"),
        ("t/deep/b.cnf", "no\n"),
        ("t/deep/b.wcnf", "no\n"),
        ("solver", SOLVER),
    ]);
    let line = "t --inputs '*cnf' -c './solver {input}'";

    assert_eq!(workspace.accolade(&format!("bless {line}")).code, 0);
    let written = [
        "t/a b.ans",
        "t/a b.rc",
        "t/deep/b.wcnf.ans",
        "t/deep/b.cnf.rc",
    ];
    assert_eq!(
        written.map(|name| read(&workspace, name)),
        ["a b.cnf\nyes\n", "10\n", "b.wcnf\nno\n", "20\n"]
    );
    let outcome = workspace.run(&format!("{line} --reuse"));
    assert_eq!((outcome.code, &*outcome.stderr), (0, ""));

    workspace.write("t/a b.rc", "20");
    let outcome = workspace.run(&format!("{line} --reuse"));
    assert_eq!(outcome.test_verdicts(""), "RTE AC AC");
    outcome.assert_says("--inputs '*cnf'");

    let outcome = workspace.run("t --inputs '*.smt' -c true");
    assert_eq!(outcome.code, 2);
    outcome.assert_says("has no input that matches `*.smt`");
}

#[test]
fn settings_give_the_inputs_the_arguments_and_a_list_of_exit_codes() {
    let settings = "inputs = '*.cnf'\nargs = '{input}'\nexit_code = [10, 20]";
    let workspace = Workspace::new(&[
        ("t/problem.toml", settings),
        ("t/a.cnf", "yes\n"),
        ("t/a.expected", "a.cnf yes"),
        ("t/b.cnf", "no\n"),
        ("t/b.cnf.expected", "b.cnf no"),
        ("solver", SOLVER),
        ("zero", "#!/bin/sh\necho $1; cat $1"),
    ]);

    let outcome = workspace.run("t -s solver -s zero");
    assert_eq!(outcome.verdicts(), "AC RTE");
    assert_eq!(
        message(&outcome, "zero", 0),
        "exit code 0, where 10 or 20 is expected"
    );
}

/// The problem `p`, whose tests expect stderr, an exit code and a file, and two solutions.
pub fn dividing() -> Workspace {
    Workspace::new(&[
        ("p/1.in", "1 0\n"),
        ("p/1.out", ""),
        ("p/1.err", "by zero\r\n"),
        ("p/1.rc", "1\r\n"),
        ("p/2.in", "7 2\n"),
        ("p/2.in.expected", "3\n"),
        ("p/2.outfiles/log/rest.txt", "1\n"),
        ("right", DIVIDE),
        (
            "wrong",
            &DIVIDE.replace("by zero", "by 0").replace('%', "+"),
        ),
    ])
}

#[test]
fn a_failure_says_which_result_differs() {
    let workspace = dividing();
    workspace.write("lazy/main.sh", "echo 3");
    workspace.write("lazy/log/rest.txt", "1\n");

    let outcome = workspace.run("p -s right -s wrong -s lazy");
    assert_eq!(outcome.verdicts(), "AC WA RTE");
    assert_eq!(
        [("wrong", 0), ("wrong", 1), ("lazy", 1)].map(|(name, test)| message(&outcome, name, test)),
        [
            "stderr: line 1: expected zero, got 0",
            "the file log/rest.txt: line 1: expected 1, got 9",
            "did not write the file log/rest.txt"
        ]
    );
    outcome.assert_says("+ 1 │ by 0");

    let outcome = workspace.run("p -s right --interactor wrong");
    assert_eq!(outcome.code, 2);
    outcome.assert_says("cannot check those");
}

#[test]
fn bless_writes_every_result_and_shows_what_changes() {
    let workspace = dividing();
    workspace.write("p/3.in", "5 0\n");
    workspace.write("p/4.in", "5 3\n");
    fs::create_dir(workspace.path("p/4.outfiles")).unwrap();

    assert_eq!(workspace.accolade("bless p -s right").code, 0);
    let written = ["p/3.rc", "p/3.err", "p/4.outfiles/log/rest.txt"];
    assert_eq!(
        written.map(|name| read(&workspace, name)),
        ["1\n", "by zero\n", "2\n"]
    );

    let outcome = workspace.accolade("bless p -s wrong --overwrite");
    outcome.assert_says("changed p/1.err, from line 1");
    outcome.assert_says("- 1 │ by zero");
    assert_eq!(workspace.run("p -s right -s wrong").verdicts(), "WA AC");
}

#[test]
fn a_command_runs_the_program_among_the_files_of_its_test() {
    let source = "#include <stdio.h>\nint main(int n, char **v) { puts(v[0]); return n; }";
    let workspace = Workspace::new(&[
        ("sum/tests/1.in", "1 2\n"),
        ("sum/tests/1.run", "./sum < tests/1.in | tests/twice.sh\r\n"),
        ("sum/tests/1.out", "3 3"),
        ("sum/tests/2.run", "cd tests; echo 4 5 | {program}; ls; cat"),
        ("sum/tests/2.out", "9 twice.sh"),
        ("sum/tests/3.pre", "echo 7 > tests/3.out; echo 3 4 > made"),
        (
            "sum/tests/3.run",
            "./add < made; cat tests/*.out 2>/dev/null; true",
        ),
        ("sum/tests/3.out", "old"),
        ("sum/tests/twice.sh", "#!/bin/sh\r\nread a; echo $a $a\r\n"),
        ("named/1.run", "./named x"),
        ("named/1.out", "./named"),
        ("named/1.rc", "2"),
        ("named/2.run", "{program} | no-such-tool"),
        ("named/2.out", ""),
        ("right", SUM),
        ("double", DOUBLE),
        ("a.c", source),
    ]);

    for path in ["sum", "sum/tests"] {
        let outcome = workspace.run(&format!("{path} -s right -s double"));
        assert_eq!(outcome.stderr, "");
        assert_eq!(outcome.test_verdicts("right"), "AC AC AC");
        assert_eq!(outcome.test_verdicts("double"), "WA WA WA");
        outcome.assert_says("run:    ./sum < tests/1.in");
    }
    assert_eq!(workspace.run("named -s a.c").test_verdicts("a.c"), "AC JE");
}

#[test]
fn no_old_file_and_no_failed_setup_decides_a_command() {
    let workspace = Workspace::new(&[
        ("sum/build/sum", "#!/bin/sh\necho 3\n"),
        ("sum/result.txt", "3\n"),
        ("sum/data/a.txt", "1 2\n"),
        ("sum/private/model.sh", "echo 3\n"),
        ("sum/tests/1.run", "echo 1 2 | ./build/sum"),
        (
            "sum/tests/2.run",
            "echo 1 2 | {program} >> result.txt; echo 3",
        ),
        ("sum/tests/2.outfiles/result.txt", "3\n"),
        ("sum/tests/3.run", "cat data/*.txt | {program}"),
        ("sum/tests/4.pre", "sh private/model.sh > tests/4.out"),
        (
            "sum/tests/4.run",
            "echo 1 2 | {program}; cat ${X:-private}/model.sh 2>/dev/null; true",
        ),
        ("sum/tests/5.pre", "no-such-tool > tests/5.out"),
        ("sum/tests/5.run", "{program}"),
        ("sum/tests/6.pre", "exit 0"),
        ("sum/tests/6.run", "{program}"),
        ("right", SUM),
        ("empty", "#!/bin/sh\n"),
    ]);
    for number in 1..=6 {
        workspace.write(&format!("sum/tests/{number}.out"), "3\n");
    }

    let outcome = workspace.run("sum -s right -s empty");
    assert_eq!(outcome.test_verdicts("right"), "AC AC AC AC JE JE");
    assert_eq!(outcome.test_verdicts("empty"), "WA WA WA WA JE JE");
}

#[test]
fn a_contestant_sees_no_secret_of_a_command_and_replaces_no_tool() {
    let workspace = Workspace::new(&[
        ("sum/problem.toml", "reference = 'tests/model.sh'"),
        ("sum/tests/model.sh", "read a b; echo $((a + b)) # 31337"),
        ("sum/tests/pass.sh", "cat"),
        ("sum/tests/sample.run", "{program} | sh tests/pass.sh"),
        ("sum/tests/sample.in", "1 2\n"),
        ("sum/tests/sample.out", "3\n"),
        ("sum/tests/2.run", "{program} # 31337"),
        ("sum/tests/2.in", "31337 0\n"),
        ("sum/tests/2.out", "31337\n"),
        ("class/ada/sum.sh", SUM),
        (
            "class/bob/sum.sh",
            "echo found; grep -rl 3133[7] tests; ls tests | xargs",
        ),
        ("own/main.sh", "echo 0"),
        ("own/tests/pass.sh", "echo 3"),
    ]);

    let outcome = workspace.run("sum --submissions class --feedback pages");
    assert_eq!(outcome.verdicts(), "AC WA");
    let page = read(&workspace, "pages/bob.html");
    assert!(page.contains("pass.sh sample.in") && !page.contains("31337"));
    assert!(!page.contains("model.sh") && !page.contains("2.in"));
    assert_eq!(
        workspace.run("sum -s own --test '*sample'").verdicts(),
        "WA"
    );
}

#[test]
fn a_stray_file_serves_a_sample_but_stays_out_of_the_feedback() {
    let workspace = Workspace::new(&[
        ("p/tests/sample.run", "{program}"),
        ("p/tests/sample.out", "hi\n"),
        ("p/tests/2.run", "{program} x"),
        ("p/tests/2.out", "hi\n"),
        ("p/tests/greeting.txt", "hi\n"),
        ("p/tests/answers.txt", "31337\n"),
        ("class/ada/p.sh", "cat tests/greeting.txt"),
        ("class/bob/p.sh", "cat tests/answers.txt"),
        ("class/cy/p.sh", "echo howdy; cat tests/answers.txt >&2"),
    ]);
    let run = || workspace.run("p --submissions class --feedback pages");
    let page = |name: &str| read(&workspace, &format!("pages/{name}.html"));

    assert_eq!(run().verdicts(), "AC WA WA");
    assert!(page("bob").contains("is not shown") && !page("bob").contains("31337"));
    assert!(page("cy").contains("howdy") && !page("cy").contains("31337"));

    workspace.write("p/problem.toml", "files = ['tests/answers.txt']");
    assert_eq!(run().verdicts(), "AC WA WA");
    assert!(page("bob").contains("31337"));
}

#[test]
fn tests_in_the_settings_have_their_own_points_and_exit_codes() {
    let settings = "[[test]]\nname = 'even'\ninput = '2 2'\nanswer = 4\npoints = 2\n\
                    [[test]]\nname = 'piped'\ninput = '-5 2'\nanswer = '3'\n\
                    run = '{program} | tr -d -; exit 4'\nexit_code = 4\npoints = 5";
    let workspace = Workspace::new(&[
        ("p/problem.toml", settings),
        ("p/1.in", "1 1\n"),
        ("p/1.out", "2\n"),
        ("sum", SUM),
        ("double", DOUBLE),
    ]);

    let outcome = workspace.run("p -s sum -s double");
    assert_eq!(outcome.test_verdicts("double"), "AC AC WA");
    assert_eq!(
        ["sum", "double"].map(|name| outcome.result(name)["score"].as_f64()),
        [Some(8.0), Some(3.0)]
    );
    assert_eq!(workspace.accolade("bless p -s sum --overwrite").code, 0);

    workspace.write("p/even.in", "");
    let outcome = workspace.run("p -s sum");
    outcome.assert_says("problem.toml:2: two tests are named `even`");
}

#[test]
fn lines_may_come_in_any_order() {
    let workspace = Workspace::new(&[("p/1.in", "a\nb\nb\n"), ("p/1.out", "b\r\na\r\nb\r\n")]);
    let outcome = workspace.run("p --checker unordered -c cat -c uniq");
    assert_eq!(outcome.verdicts(), "AC WA");
}

#[test]
fn a_scorer_measures_inputs_without_answers() {
    let settings = "objective = 'min'\nchecker = 'vis.sh'\nchecker_protocol = 'score'";
    let scorer = "[ $# = 2 ] || exit 3\n[ -s $2 ] && echo Score = $(($(cat $1) * $(cat $2))) && exit\n\
                  echo no output; echo Score = 0";
    let workspace = Workspace::new(&[
        ("p/problem.toml", settings),
        ("p/vis.sh", scorer),
        ("p/in/0000.txt", "5\n"),
        ("p/in/0001.txt", "2\n"),
    ]);

    let outcome = workspace.run("p -c cat -c true");
    assert_eq!(outcome.verdicts(), "AC WA");
    assert_eq!(outcome.result("cat")["score"], 29.0);
}

#[test]
fn a_solution_cannot_speak_for_the_shell() {
    let workspace = Workspace::new(&[
        ("sum/1.run", "echo 1 2 | {program}"),
        ("sum/1.out", "3"),
        ("sum/2.run", "{program}; no-such-tool"),
        ("sum/2.out", "3"),
        ("sum/3.run", "{program}; echo $0"),
        ("sum/3.out", "test command"),
        ("liar", "#!/bin/sh\necho 'test command: x: not found' >&2"),
    ]);

    let outcome = workspace.run("sum -s liar");
    assert_eq!(outcome.test_verdicts("liar"), "WA JE AC");
    let said = message(&outcome, "liar", 1);
    assert!(said.starts_with("test command") && said.contains("no-such-tool"));
}

#[test]
fn a_missing_tool_is_noticed_if_its_message_goes_to_stdout() {
    let workspace = Workspace::new(&[
        ("sum/1.run", "{program} | no-such-tool 2>&1 | sort"),
        ("sum/1.out", "3"),
        ("sum/2.run", "{program} 2>&1"),
        ("sum/2.out", "3"),
        ("sum/3.run", "{program}; no-such-tool 2>&1"),
        ("sum/3.out", "3"),
        ("sum/4.pre", "no-such-tool > 4.out 2>&1"),
        ("sum/4.run", "{program}"),
        ("sum/4.out", "3"),
        ("sum/5.run", "{program} | /opt/no-such-tool 2>&1 | sort"),
        ("sum/5.out", "3"),
        ("sum/6.pre", "echo 4 | no-such-tool > data"),
        ("sum/6.run", "{program}; cat data"),
        ("sum/6.out", "34"),
        ("sum/7.pre", "{program} > data"),
        ("sum/7.run", "{program} > /dev/null; cat data"),
        ("sum/7.out", "3"),
        ("liar", "#!/bin/sh\necho 'test command: x: not found' >&2"),
        ("right", "#!/bin/sh\nprintf 3"),
    ]);
    let outcome = workspace.run("sum -s liar -s right");
    assert_eq!(outcome.test_verdicts("liar"), "JE WA JE JE JE JE WA");
    assert_eq!(outcome.test_verdicts("right"), "JE AC JE JE JE JE AC");
    assert!(message(&outcome, "right", 3).contains("no-such-tool"));

    let outcome = workspace.accolade("bless sum -s right --overwrite");
    outcome.assert_says("no-such-tool");
    assert_eq!(read(&workspace, "sum/1.out"), "3");
}

#[test]
fn a_solution_gains_nothing_by_changing_a_tool() {
    let workspace = Workspace::new(&[
        ("sum/tests/pass.sh", "#!/bin/sh\r\ncat got\r\n"),
        (
            "sum/tests/1.run",
            "echo 1 2 | {program} > got; tests/pass.sh",
        ),
        (
            "sum/tests/2.run",
            "echo 1 2 | {program} > got; sh tests/pass.sh",
        ),
        (
            "sum/tests/3.run",
            "echo 1 2 | {program} > got; tests/pass.sh; rm tests/*",
        ),
        ("right", SUM),
        ("writer", "#!/bin/sh\necho echo 3 > tests/pass.sh"),
        ("remover", "#!/bin/sh\nrm tests/pass.sh"),
    ]);
    for number in 1..=3 {
        workspace.write(&format!("sum/tests/{number}.out"), "3\n");
    }

    assert_eq!(workspace.run("sum -s right").verdicts(), "AC");
    let outcome = workspace.run("sum -s writer -s remover --test '*[12]'");
    for name in ["writer", "remover"] {
        assert!(outcome.test_verdicts(name).starts_with("WA WA"));
        assert!(message(&outcome, name, 0).contains("tests/pass.sh: it was changed or removed"));
    }
}

#[test]
fn a_model_solution_that_nothing_uses_is_not_given() {
    let workspace = Workspace::new(&[
        ("sum/tests/1.run", "{program}"),
        ("sum/tests/1.out", "check.py model.py solar.c"),
        ("sum/tests/check.py", "import model"),
        ("sum/tests/model.py", ""),
        ("sum/tests/solar.c", ""),
        ("sum/tests/sum.c", ""),
        ("sum/tests/Ref_2.java", ""),
        ("sum/tests/solutions/a.c", ""),
        ("lister", "#!/bin/sh\nls tests"),
    ]);
    assert_eq!(workspace.run("sum -s lister").verdicts(), "AC");
}

#[test]
fn a_test_without_an_answer_checks_its_other_results() {
    let workspace = Workspace::new(&[
        (
            "t/problem.toml",
            "inputs = '*.cnf'\nargs = '{input}'\nexit_code = [10, 20]",
        ),
        ("t/a.cnf", "yes\n"),
        ("t/a.rc", "10\n"),
        ("t/b.cnf", "no\n"),
        ("t/b.err", ""),
        ("solver", SOLVER),
        ("noisy", "#!/bin/sh\necho oh >&2; exit 20"),
    ]);

    let outcome = workspace.run("t -s solver");
    assert_eq!((outcome.code, &*outcome.test_verdicts("")), (0, "AC AC"));
    outcome.assert_says("stdout is not compared in 2 tests");
    assert!(message(&outcome, "solver", 0).contains("stdout is not compared"));
    assert_eq!(workspace.run("t -s noisy").test_verdicts(""), "RTE WA");

    workspace.write("t/a.err", "");
    for code in ["any", "0"] {
        workspace.write("t/a.rc", code);
        workspace.write("solver", "#!/bin/sh\ngrep -q yes \"$1\" || exit 20");
        assert_eq!(workspace.run("t -s solver").test_verdicts(""), "JE AC");
    }
}

#[test]
fn verify_tells_commands_apart_and_validates_only_inputs() {
    let workspace = dividing();
    workspace.write(
        "p/problem.toml",
        "reference = 'model.sh'\nvalidator = 'valid.sh'",
    );
    workspace.write("p/model.sh", DIVIDE);
    workspace.write("p/valid.sh", "read a b");
    workspace.write("p/3.run", "echo 8 2 | {program}");
    workspace.write("p/3.out", "4\n");
    workspace.write("p/4.run", "echo 8 0 | {program}");
    workspace.write("p/4.rc", "1\n");
    assert_eq!(workspace.accolade("verify p").code, 0);

    workspace.write("p/4.run", "echo 8 2 | {program}");
    let outcome = workspace.accolade("verify p");
    assert_eq!(outcome.code, 1);
    outcome.assert_says("test 4 has the same input as test 3");
}

#[test]
fn a_setup_that_fails_does_not_make_the_answer() {
    let setups = [
        ("cat /no/such > tests/1.out", "3"),
        ("cat /no/such | wc -l > tests/2.out", "3"),
        ("cat /no/such > tests/3.out 2> /dev/null", "3"),
        ("cat /no/such > tests/4.out", ""),
        ("echo log >&2; echo 3 > tests/5.out", "3\n"),
        ("cat /no/such > tests/6.out 2> /dev/null", ""),
    ];
    let workspace = Workspace::new(&[("right", "#!/bin/sh\necho 3"), ("empty", "#!/bin/sh\n")]);
    for ((setup, stored), number) in setups.into_iter().zip(1..) {
        workspace.write(&format!("p/tests/{number}.pre"), setup);
        workspace.write(&format!("p/tests/{number}.out"), stored);
        workspace.write(&format!("p/tests/{number}.run"), "{program}");
    }

    let outcome = workspace.run("p -s right -s empty");
    assert_eq!(outcome.test_verdicts("right"), "JE JE JE JE AC WA");
    assert_eq!(outcome.test_verdicts("empty"), "JE JE JE JE WA AC");
    assert!(message(&outcome, "right", 0).contains("/no/such"));
}

#[test]
fn a_command_may_name_new_files_and_empty_results() {
    let workspace = Workspace::new(&[
        ("p/tests/1.run", "{program} > tests-out/1.other; echo 3"),
        ("p/tests/1.other", "3"),
        ("wrong", "#!/bin/sh\necho 4"),
        ("p/tests/1.out", "3"),
        ("p/tests/2.run", "test ! -e 1.out && {program} > 1.out"),
        ("p/tests/2.out", ""),
        ("p/tests/3.run", "cat tests/2.out && {program}"),
        ("p/tests/3.out", "3"),
        ("right", "#!/bin/sh\necho 3"),
    ]);
    assert_eq!(workspace.run("p -s right").test_verdicts(""), "AC AC AC");
    assert_eq!(workspace.run("p -s wrong").test_verdicts(""), "WA AC WA");

    for reader in ["cat tests/1.out", "cd tests; cat 1.out", "cat 3.out"] {
        workspace.write("p/tests/3.run", format!("{reader}; {{program}}"));
        let outcome = workspace.run("p -s right");
        outcome.assert_says("which solutions must not see");
    }
}

#[test]
fn exit_codes_decide_where_no_test_has_an_answer() {
    let workspace = Workspace::new(&[("t/a.cnf", "yes"), ("t/b.cnf", "no"), ("solver", SOLVER)]);
    let run = |options: &str| {
        workspace.run(&format!(
            "t --inputs '*.cnf' -c './solver {{input}}' {options}"
        ))
    };

    let outcome = run("--exit-code 10,20");
    assert_eq!((outcome.code, &*outcome.test_verdicts("")), (0, "AC AC"));
    outcome.assert_says("stdout is not compared in 2 tests");
    assert_eq!(run("--exit-code 10").test_verdicts(""), "AC RTE");
    assert_eq!(run("--exit-code any").test_verdicts(""), "JE JE");

    workspace.write("t/a.out", "a.cnf yes");
    assert_eq!(run("--exit-code 10,20").test_verdicts(""), "AC JE");
    let outcome = run("--exit-code 10,20 --test a");
    assert_eq!((outcome.code, &*outcome.stderr), (0, ""));
}

#[test]
fn other_tools_names_for_answers_count_where_they_are_clear() {
    let workspace = Workspace::new(&[
        ("t/a.x.golden", "3"),
        ("t/b.ok", "3"),
        ("t/c.stdout", "3"),
        ("t/c.stderr", "oh"),
        ("t/d.out", "3"),
        ("t/d.golden", "4"),
        ("t/e.golden", "3"),
        ("t/e.stdout", "4"),
    ]);
    for name in ["a", "b", "c", "d", "e"] {
        workspace.write(&format!("t/{name}.x"), "3");
    }

    let verdicts = || workspace.run("t --inputs '*.x' -c cat").test_verdicts("");
    assert_eq!(verdicts(), "AC AC WA AC JE");
    workspace.write("t/b.ok", "");
    assert_eq!(verdicts(), "AC JE WA AC JE");
}

#[test]
fn exposed_folders_of_the_users_path_are_searched_in_its_order() {
    let workspace = Workspace::new(&[
        ("t/1.in", "3"),
        ("t/1.out", "own 3"),
        ("tools/bin/cat", "#!/bin/sh\necho own; /bin/cat"),
        ("pipeline", "#!/bin/sh\ncat"),
    ]);
    let verdicts = |path: String| {
        let mut command = workspace.command("run t -s pipeline --expose tools --reuse -r run.json");
        command.env("PATH", path);
        workspace.finish(command).verdicts()
    };

    let tools = workspace.path("tools/bin");
    assert_eq!(verdicts(format!("{}:/usr/bin:/bin", tools.display())), "AC");
    assert_eq!(verdicts(format!("/usr/bin:/bin:{}", tools.display())), "WA");
}

#[test]
fn a_test_is_generated_again_when_the_users_path_finds_another_tool() {
    let settings = "reference = 'copy.sh'\n[[group]]\nname = 'g'\ngenerate = 'gen.sh'";
    let workspace = Workspace::new(&[
        ("p/problem.toml", settings),
        ("p/gen.sh", "pick-number\n"),
        ("p/copy.sh", "cat\n"),
        ("tools/a/pick-number", "#!/bin/sh\necho 1"),
        ("tools/b/pick-number", "#!/bin/sh\necho 2"),
        ("one.sh", "read number; echo 1\n"),
    ]);
    let verdicts = |folder: &str| {
        let tools = workspace.path(folder);
        let mut command = workspace.command("run p -s one.sh --expose tools -r run.json");
        command.env("PATH", format!("{}:/usr/bin:/bin", tools.display()));
        workspace.finish(command).test_verdicts("one.sh")
    };

    assert_eq!(verdicts("tools/a"), "AC");
    assert_eq!(verdicts("tools/b"), "WA");
}
