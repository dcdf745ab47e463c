//! `run FILE`, and a bare `run` in a contest folder.

use super::{PRODUCT, SUM, test_names};
use crate::workspace::Workspace;

fn contest(files: &[(&str, &str)]) -> Workspace {
    let usual = [
        ("a.sh", SUM),
        ("a1.in", "2 5\n"),
        ("a1.out", "7\n"),
        ("b.sh", PRODUCT),
    ];
    Workspace::new(&[&usual, files].concat())
}

#[test]
fn a_file_finds_its_own_tests_in_each_layout() {
    for (input, answer, name) in [
        ("b1.in", "b1.out", "b1"),
        ("B_2.IN", "B_2.ans", "B_2"),
        ("b_input0.txt", "b_output0.txt", "b_0"),
        ("b/1.in", "b/1.out", "b/1"),
        ("tests/b/in/x.txt", "tests/b/out/x.txt", "tests/b/x"),
        (
            "tests/b-sample-1.in",
            "tests/b-sample-1.out",
            "tests/b-sample-1",
        ),
    ] {
        let outcome = contest(&[(input, "2 5\r\n"), (answer, "10\r\n")]).run("b.sh");
        assert_eq!(
            (
                outcome.verdicts(),
                test_names(&outcome, "b.sh"),
                outcome.code
            ),
            ("AC".into(), name.into(), 0)
        );
    }
}

#[test]
fn a_bare_run_pairs_each_source_with_its_tests() {
    let workspace = contest(&[
        ("b1.in", "2 5\n"),
        ("b1.out", "10\n"),
        ("c.sh", SUM),
        ("gen.sh", SUM),
    ]);

    let outcome = workspace.run("");
    assert_eq!((outcome.verdicts(), outcome.code), ("AC AC".into(), 0));
    assert_eq!(
        [test_names(&outcome, "a.sh"), test_names(&outcome, "b.sh")],
        ["a1", "b1"]
    );
    outcome.assert_says("c.sh: has no tests of its own");
    assert!(!outcome.stderr.contains("gen.sh"));

    workspace
        .run("-s b.sh")
        .assert_says("`accolade run b.sh` takes only those");
}

#[test]
fn a_bare_run_takes_the_only_source_in_each_problems_folder() {
    let files = [
        ("a/main.sh", SUM),
        ("a/test/1.in", "2 5"),
        ("a/test/1.out", "7"),
        ("b/main.sh", SUM),
        ("b/test/1.in", "2 5"),
        ("b/test/1.out", "10"),
    ];

    let outcome = Workspace::new(&files).run("");
    assert_eq!(outcome.verdicts(), "AC WA");
    outcome.assert_says("run b/main.sh --test test/1 --show");
}

#[test]
fn a_file_is_never_judged_on_another_problems_tests() {
    let outcome = contest(&[("c1.in", "2 5\n"), ("c1.out", "1\n")]).run("b.sh");
    assert_eq!((outcome.code, outcome.json.is_null()), (2, true));
    outcome.assert_says("b.sh: has no tests");
}

#[test]
fn another_try_gets_the_problems_tests() {
    let workspace = contest(&[
        ("a2.in", "1 1"),
        ("a2.out", "2"),
        ("a2.sh", SUM),
        ("a_slow.sh", SUM),
    ]);

    let outcome = workspace.run("a.sh a2.sh a_slow.sh");
    assert_eq!(outcome.json["problems"].as_array().unwrap().len(), 1);
    assert_eq!(
        ["a.sh", "a2.sh", "a_slow.sh"].map(|name| test_names(&outcome, name)),
        ["a1 a2"; 3]
    );
}

#[test]
fn numbered_problems_keep_their_tests_apart() {
    let files = [
        ("1.sh", SUM),
        ("1.in", "2 5"),
        ("1.out", "7"),
        ("12.sh", PRODUCT),
        ("12.in", "2 5"),
        ("12.out", "10"),
        ("3.in", ""),
        ("3.out", ""),
    ];

    let outcome = Workspace::new(&files).run("1.sh");
    assert_eq!(test_names(&outcome, "1.sh"), "1");
    outcome.assert_says("is not judged on the test 3");
}

#[test]
fn a_file_without_tests_of_its_own_gets_the_folders() {
    let workspace = Workspace::new(&[
        ("sol.sh", SUM),
        ("input.txt", "2 5\n"),
        ("output.txt", "7\n"),
    ]);
    assert_eq!(workspace.run("sol.sh").verdicts(), "AC");
    assert_eq!(workspace.run("").verdicts(), "AC");

    workspace.write("samples/1.in", "1 1\n");
    workspace.write("samples/1.out", "3\n");
    assert_eq!(workspace.run("sol.sh").verdicts(), "WA");
}

#[test]
fn a_solution_beside_a_problem_set_gets_its_problem() {
    let files = [
        ("problems/sum/1.in", "2 5"),
        ("problems/sum/1.out", "7"),
        ("solutions/sum/accepted/x.sh", SUM),
        ("solutions/sum/y.sh", PRODUCT),
    ];
    assert_eq!(
        Workspace::new(&files)
            .run("solutions/sum/accepted/x.sh")
            .verdicts(),
        "AC"
    );
}

#[test]
fn cph_gives_tests_and_limits() {
    let keys = r#"{"name":"B. Product","memoryLimit":200,"timeLimit":1500,"srcPath":"/elsewhere/b.sh","interactive":false,
        "tests":[{"input":"2 5\n","output":"10\n","id":1},{"input":"","output":"","id":2}]}"#;
    let workspace = contest(&[
        (".cph/.b.sh_0a1b.prob", keys),
        ("b1.in", "1 1"),
        ("b1.out", "1"),
    ]);

    let outcome = workspace.run("b.sh");
    assert_eq!(
        (outcome.verdicts(), test_names(&outcome, "b.sh")),
        ("AC".into(), "cph/1 b1".into())
    );
    let problem = &outcome.json["problems"][0];
    assert_eq!(
        [&problem["time_limit_ms"], &problem["memory_limit_kib"]],
        [1500, 200 * 1024]
    );

    workspace.write(".cph/.b.sh_0a1b.prob", keys.replace("false", "true"));
    let outcome = workspace.run("b.sh");
    assert_eq!(outcome.code, 2);
    outcome.assert_says("--interactor FILE");

    workspace.write(".cph/.b.sh_0a1b.prob", "{\n\"tests\": 3}");
    workspace.run("b.sh").assert_says(".prob:2:");
}

#[test]
fn cargo_compete_gives_tests_a_limit_and_a_tolerance() {
    let suite = "---\ntype: Batch\ntimelimit: 2s 500ms\nmatch:\n  Float:\n    relative_error: 1e-3\n    absolute_error: ~\n\
        cases:\n  - name: sample1\n    in: |\n      1\n    out: |\n      0.5001\nextend:\n  - type: Text\n    path: \"./a\"\n    in: /in/*.txt\n    out: /out/*.txt\n";
    let files = [
        ("testcases/a.yml", suite),
        ("testcases/a/in/big.txt", ""),
        ("testcases/a/out/big.txt", "0.5"),
        ("src/bin/a.rs", r#"fn main() { println!("0.5") }"#),
    ];
    let workspace = Workspace::new(&files);

    let outcome = workspace.run("src/bin/a.rs");
    assert_eq!(
        (outcome.verdicts(), test_names(&outcome, "a.rs")),
        ("AC".into(), "sample1 testcases/a/big".into())
    );
    assert_eq!(outcome.json["problems"][0]["time_limit_ms"], 2500);
    assert_eq!(workspace.run("").verdicts(), "AC");

    workspace.write(
        "testcases/a.yml",
        "type: Batch\nmatch:\n  Checker:\n    cmd: cmp\n    shell: Bash\n",
    );
    workspace.run("src/bin/a.rs").assert_says("--checker FILE");

    workspace.write(
        "testcases/a.yml",
        "cases:\n  - in: ''\n    out: '1'\n    match:\n      Checker:\n        cmd: cmp\n",
    );
    workspace.run("src/bin/a.rs").assert_says("--checker FILE");
}

#[test]
fn names_that_are_alike_keep_their_tests_apart() {
    let test = |name: &str| [(format!("{name}.in"), "2 5"), (format!("{name}.out"), "7")];
    for (sources, tests, expected) in [
        (["c2.sh", "c.sh"], ["c2_1", "c_1"], Some("c2_1")),
        (["p1.sh", "p11.sh"], ["p1", "p11"], Some("p1")),
        (
            ["test_of_love.sh", "a.sh"],
            ["test_of_love_1", "a1"],
            Some("test_of_love_1"),
        ),
        (["1850B.sh", "notes.sh"], ["1850C_1", "1850A_1"], None),
        (["two_sum.sh", "two.sh"], ["two1", "two2"], None),
    ] {
        let workspace = Workspace::new(&sources.map(|name| (name, SUM)));
        for (name, text) in tests.into_iter().flat_map(test) {
            workspace.write(&name, text);
        }

        let tests_used = |arguments: &str| {
            let outcome = workspace.run(arguments);
            outcome
                .json
                .is_object()
                .then(|| test_names(&outcome, sources[0]))
        };
        assert_eq!(tests_used(sources[0]).as_deref(), expected);
        if expected.is_some() {
            assert_eq!(tests_used("").as_deref(), expected);
        }
    }
}

#[test]
fn a_test_that_may_be_the_files_own_is_never_left_out_in_silence() {
    for (files, left_out) in [
        (
            [("b1.in", ""), ("b1.out", "0"), ("input.txt", "")],
            "input.txt",
        ),
        (
            [("1.in", ""), ("1.out", "0"), ("input.txt", "")],
            "input.txt",
        ),
        (
            [("b/problem.toml", ""), ("b/1.in", ""), ("b1.in", "")],
            "b1",
        ),
        ([("1.in", ""), ("big.sh", ""), ("big.in", "")], "big"),
    ] {
        let outcome = Workspace::new(&[&files[..], &[("b.sh", SUM)]].concat()).run("b.sh");
        outcome.assert_says(&format!("b.sh: is not judged on the test {left_out}\n"));
    }
}

#[test]
fn scraps_in_a_shared_folder_are_no_tests_that_are_left_out() {
    let workspace = Workspace::new(&[
        ("a.sh", PRODUCT),
        ("sum.sh", SUM),
        ("sum1.in", "2 5"),
        ("sum1.out", "7"),
        ("f_out.txt", "1"),
        ("in1.txt", "1"),
        ("input.txt", "1"),
        ("output.txt", "1"),
    ]);
    let outcome = workspace.run("sum.sh");
    assert_eq!((&*outcome.verdicts(), &*outcome.stderr), ("AC", ""));

    workspace.write("expected.txt", "1");
    workspace.run("sum.sh").assert_says("on the test input.txt");
    workspace.write("out1.txt", "1");
    workspace.run("sum.sh").assert_says("on the test 1");
}

/// The file in which Competitive Programming Helper keeps a test whose answer is 7.
const CPH_TEST: &str = r#"{"tests": [{"input": "2 5", "output": "7"}]}"#;

#[test]
fn a_bare_run_goes_into_every_folder() {
    let workspace = contest(&[
        ("round2/.cph/.c.sh_0a.prob", CPH_TEST),
        ("round2/c.sh", PRODUCT),
        ("old/round3/d.sh", SUM),
        ("old/round3/d1.in", "1 1"),
        ("old/round3/d1.out", "2"),
        ("drafts/e.sh", SUM),
        ("tests/f/1.in", ""),
    ]);

    let outcome = workspace.run("");
    assert_eq!((outcome.code, &*outcome.verdicts()), (1, "AC AC WA"));
    outcome.assert_says("drafts: is part of no problem, so it is left out; likewise ./tests/f");
    assert_eq!(workspace.run("round2 old").verdicts(), "WA AC");
}

#[test]
fn a_stray_test_of_another_problem_is_not_used() {
    let stray = [("fence.in", "2 5"), ("fence.out", "7"), ("reverse.sh", SUM)];
    let with_cph = Workspace::new(&stray);
    with_cph.write("paint.sh", SUM);
    with_cph.write(".cph/.paint.sh_0a.prob", CPH_TEST);

    assert!(!with_cph.run("paint.sh").stderr.contains("fence"));
    for workspace in [with_cph, contest(&stray)] {
        let outcome = workspace.run("reverse.sh");
        assert_eq!(outcome.code, 2);
        outcome.assert_says("reverse.sh: has no tests");
    }
}

#[test]
fn a_programs_own_last_output_is_no_answer() {
    let workspace = Workspace::new(&[
        ("a.sh", PRODUCT),
        ("input.txt", "2 5"),
        ("output.txt", "10"),
    ]);
    workspace
        .run("a.sh")
        .assert_says("output.txt: is taken for the answer");

    workspace.write("a.sh", "read a b; echo $((a * b)) | tee 'output.txt'");
    let outcome = workspace.run("a.sh");
    assert_eq!(outcome.verdicts(), "SKIP");
    outcome.assert_says("output.txt: is opened by a.sh");

    workspace.write("expected_output.txt", "7");
    assert_eq!(workspace.run("a.sh").verdicts(), "WA");

    let named = contest(&[("a.sh", "echo 7 | tee 'a1.out'")]);
    assert_eq!(named.run("a.sh").verdicts(), "SKIP");

    let lone = [
        ("main.sh", "echo 7 | tee 'sum.out'"),
        ("sum.in", ""),
        ("sum.out", "7"),
    ];
    assert_eq!(Workspace::new(&lone).run("").verdicts(), "JE");
}
