//! Tests that `generate` wrote are never judged on once they are out of date.

use std::fs;
use std::process::Command;

use crate::workspace::{Workspace, has};

const ADDS: &str = "read a b; echo $((a + b))";
const SUBTRACTS: &str = "read a b; echo $((a - b))";
const RUN: &str = "p -s adds.sh -s subtracts.sh";

fn settings(commands: &str) -> String {
    format!("reference = 'reference.sh'\n[[group]]\nname = 'g'\ngenerate = [{commands}]")
}

/// A problem with two tests, which a reference that subtracts has written.
fn generated() -> Workspace {
    let workspace = Workspace::new(&[
        ("p/problem.toml", &settings("'gen.sh 5', 'gen.sh 6'")),
        ("p/gen.sh", "echo $1 2"),
        ("p/reference.sh", SUBTRACTS),
        ("adds.sh", ADDS),
        ("subtracts.sh", SUBTRACTS),
    ])
    .with_own_cache();
    assert_eq!(workspace.accolade("generate p").code, 0);
    workspace
}

#[test]
fn a_changed_reference_or_generator_makes_the_tests_again() {
    let workspace = generated().with_own_cache();
    fs::remove_dir_all(workspace.path(".cache")).unwrap();
    let outcome = workspace.run(RUN);
    assert!(
        outcome.verdicts() == "WA AC"
            && outcome.stderr.is_empty()
            && !outcome.stdout.contains("made")
    );

    // Git on Windows changes line ends, which does not count as an edit by the user.
    workspace.write("p/g/1.ans", "3\r\n");
    workspace.write("p/reference.sh", "echo 0");
    workspace
        .accolade("bless p --overwrite")
        .assert_says("the answers that `generate` wrote are kept");
    workspace.write("p/reference.sh", ADDS);
    let outcome = workspace.run(RUN);
    assert_eq!(
        [
            outcome.test_verdicts("adds.sh"),
            outcome.test_verdicts("subtracts.sh")
        ],
        ["AC AC", "WA WA"]
    );
    outcome.assert_says("the stored files of test g/1 and 1 other are out of date");

    let outcome = workspace.accolade("verify p");
    assert!(
        outcome.code == 1
            && outcome
                .stdout
                .contains("g/1: the stored files are out of date (likewise g/2)")
    );

    workspace.write("p/gen.sh", "echo $1 0");
    assert_eq!(workspace.run(RUN).verdicts(), "AC AC");
    assert_eq!(workspace.accolade("generate p --overwrite").code, 0);
    assert_eq!(
        (
            workspace.accolade("verify p").code,
            workspace.run(RUN).stderr
        ),
        (0, String::new())
    );
}

#[test]
fn without_the_record_a_stored_test_must_be_what_is_made() {
    let workspace = generated();
    fs::remove_file(workspace.path("p/.accolade-generated.json")).unwrap();
    assert_eq!(workspace.run(RUN).verdicts(), "WA AC");

    workspace.write("p/reference.sh", ADDS);
    let outcome = workspace.run(RUN);
    outcome.assert_says("g/1.ans differs from what is made now");
    assert_eq!((outcome.code, outcome.verdicts()), (2, "JE JE".into()));
}

#[test]
fn a_file_that_was_edited_is_the_users_own() {
    let workspace = generated();
    workspace.write("p/g/1.in", "9 0\n");
    workspace.write("p/g/2.ans", "8\n");

    let outcome = workspace.run(RUN);
    assert_eq!(
        [
            outcome.test_verdicts("adds.sh"),
            outcome.test_verdicts("subtracts.sh")
        ],
        ["AC AC", "AC WA"]
    );
}

#[test]
fn a_test_whose_command_is_gone_is_refused_until_it_is_removed() {
    let workspace = generated();
    workspace.write("p/problem.toml", settings("'gen.sh 5'"));

    let outcome = workspace.run(RUN);
    assert_eq!(
        (outcome.code, outcome.test_verdicts("subtracts.sh")),
        (2, "AC JE".into())
    );
    outcome.assert_says("it was written for `gen.sh 6`, which no longer makes it");

    assert_eq!(
        (
            workspace.accolade("generate p").code,
            workspace.path("p/g/2.in").exists()
        ),
        (1, true)
    );
    assert_eq!(
        (
            workspace.accolade("generate p --overwrite").code,
            workspace.path("p/g/2.in").exists()
        ),
        (0, false)
    );
    assert_eq!(workspace.run(RUN).verdicts(), "WA AC");

    // Without a record nobody can tell who wrote the test, so it stays.
    workspace.write("p/g/2.in", "1 1");
    workspace.write("p/g/2.ans", "0");
    for command in ["generate p --overwrite", "run p"] {
        let outcome = workspace.accolade(command);
        outcome.assert_says("the group g has no command for it");
        assert!(outcome.code == 2 && workspace.path("p/g/2.in").exists());
    }
}

#[test]
fn a_host_without_the_toolchain_goes_by_the_sources() {
    let workspace = generated();
    workspace.write(
        "p/.accolade-generated.json",
        include_str!("../../fixtures/generated-1.json"),
    );
    workspace.write("absent.toml", "[shell]\nrun = 'absent-shell {main}'");
    let run = || workspace.run("p --languages absent.toml -c 'echo 3'");
    assert_eq!(run().test_verdicts("echo 3"), "AC WA");

    workspace.write("p/reference.sh", ADDS);
    assert_eq!(run().test_verdicts("echo 3"), "JE JE");
}

#[test]
fn a_changed_library_of_python_counts_as_a_change() {
    if !has(&["python3"]) {
        return;
    }

    let workspace = Workspace::new(&[
        (
            "p/problem.toml",
            "reference = 'reference.sh'\n[[group]]\nname = 'g'\ngenerate = 'gen.py'",
        ),
        ("p/gen.py", "import installed"),
        ("p/reference.sh", "cat"),
        ("q/1.in", ""),
        ("q/1.ans", "2"),
    ])
    .with_own_cache();
    let shell = |script: &str| {
        assert!(
            Command::new("sh")
                .args(["-c", script])
                .current_dir(workspace.path(""))
                .status()
                .unwrap()
                .success()
        );
    };
    shell("python3 -m venv --without-pip venv");
    let path = format!(
        "{}:{}",
        workspace.path("venv/bin").display(),
        std::env::var("PATH").unwrap()
    );

    for (number, verdict) in [(2, "AC"), (33, "WA")] {
        shell(&format!(
            "cd venv/lib/python*/site-packages && echo 'print({number})' > installed.py"
        ));
        for arguments in ["p -c 'echo 2'", "q -s p/gen.py --reuse"] {
            let mut command = workspace.command(&format!("run {arguments} -r run.json"));
            command.env("PATH", &path);
            assert_eq!(workspace.finish(command).verdicts(), verdict);
        }
    }
}

#[test]
fn renumbered_tests_of_bapctools_are_all_written_again_at_once() {
    let workspace = Workspace::new(&[
        (
            "p/problem.yaml",
            "problem_format_version: 2025-09\nlimits: {time_limit: 2}",
        ),
        ("p/submissions/accepted/cat.sh", "cat"),
    ]);
    let generate = |names: &[&str]| {
        let entries: String = names
            .iter()
            .map(|name| format!("      - {name}: {{in: {name}}}\n"))
            .collect();
        workspace.write(
            "p/generators/generators.yaml",
            format!("data:\n  secret:\n    data:\n{entries}"),
        );
        workspace.accolade("generate p --overwrite")
    };

    generate(&["old"]);
    generate(&["new", "old"]).assert_says("4 files written, 0 unchanged, 2 removed");
    assert_eq!(workspace.run("p").test_verdicts("cat.sh"), "AC AC");
}
