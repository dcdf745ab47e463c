//! The README's examples and the guides, run as they are written.

use std::path::Path;
use std::process::Command;

use crate::workspace::{Workspace, has, search_path};

/// Runs each shell block that has a text block after it. It must exit with its code, and print
/// every line of that text.
fn follow(workspace: &Workspace, page: &str, codes: &[i32]) {
    let blocks: Vec<_> = page.split("```").skip(1).step_by(2).collect();
    let examples: Vec<_> = blocks
        .windows(2)
        .filter_map(|pair| {
            Some((
                pair[0].strip_prefix("sh\n")?,
                pair[1].strip_prefix("text\n")?,
            ))
        })
        .collect();
    assert_eq!(examples.len(), codes.len());

    for ((script, shown), &code) in examples.into_iter().zip(codes) {
        let outcome = workspace.finish(shell(workspace, script));
        assert_eq!(outcome.code, code, "{script}");

        let printed = without_measurements(&(outcome.stdout + &outcome.stderr));
        for line in without_measurements(shown).lines() {
            assert!(printed.contains(line), "{script}\ndid not print: {line}");
        }
    }
}

fn shell(workspace: &Workspace, script: &str) -> Command {
    let programs = Path::new(env!("CARGO_BIN_EXE_accolade")).parent().unwrap();
    let mut shell = Command::new("sh");
    shell.args(["-ec", script]).current_dir(workspace.path(""));

    for (name, value) in workspace.command("").get_envs() {
        if let Some(value) = value {
            shell.env(name, value);
        }
    }
    shell.env("PATH", format!("{}:{}", programs.display(), search_path()));
    shell
}

/// Times, memory and the level of isolation differ from host to host.
fn without_measurements(text: &str) -> String {
    let varying = regex_lite::Regex::new(r" +[\d.]+ (ms|s|MiB)\b|sandbox: \w+").unwrap();
    varying.replace_all(text, "").into_owned()
}

#[test]
fn the_readmes_examples_print_what_it_shows() {
    let workspace = Workspace::new(&[]);
    for folder in ["examples", "solutions"] {
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
        let mut copy = Command::new("cp");
        copy.arg("-r").arg(source).arg(workspace.path(""));
        assert!(copy.status().unwrap().success());
    }

    follow(&workspace, include_str!("../../README.md"), &[0, 1, 1]);
}

#[test]
fn a_teacher_gets_grades() {
    if has(&["python3"]) {
        let workspace = Workspace::new(&[]);
        let guide = include_str!("../../docs/guides/teaching.md");
        follow(&workspace, guide, &[0, 2, 0, 0, 1, 0, 0, 0]);
        for name in ["upload.csv", "report.html", "feedback/Ben.html"] {
            assert!(workspace.path(name).is_file());
        }
    }
}

#[test]
fn a_solvers_author_gets_a_small_failing_input() {
    if has(&["python3", "git"]) {
        let workspace = Workspace::new(&[]);
        let guide = include_str!("../../docs/guides/solvers.md");
        follow(&workspace, guide, &[0, 0, 1, 1]);
        assert!(workspace.path("tests/stress-mixed.nums").is_file());
        assert!(!workspace.path("tests/stress-mixed-original.nums").exists());
    }
}

#[test]
fn a_contestant_finds_a_bug() {
    if has(&["python3", "g++"]) {
        let guide = include_str!("../../docs/guides/contests.md");
        follow(&Workspace::new(&[]), guide, &[0, 0, 1, 0]);
    }
}

#[test]
fn a_setter_gets_tests() {
    if has(&["python3"]) {
        let workspace = Workspace::new(&[]);
        let guide = include_str!("../../docs/guides/setting.md");
        follow(&workspace, guide, &[0, 1, 1, 0, 1, 0]);
        assert!(workspace.path("problems/largest/random/5.ans").is_file());
    }
}

#[test]
fn the_first_command_on_regression_testing_works() {
    let page = include_str!("../../docs/reference/regression.md");
    let block = page.split("```").nth(1).unwrap();
    let line = block.trim().strip_prefix("sh\naccolade ").unwrap();
    let workspace = Workspace::new(&[
        ("solver", "#!/bin/sh\ntail -n 1 \"$1\"; exit 10"),
        ("tests/unit.cnf", "p cnf 1 1\n1 0\n"),
        ("tests/unit.expected", "1 0\n"),
        ("tests/unit.rc", "10\n"),
    ]);
    assert_eq!(workspace.accolade(line).code, 0);

    workspace.write("tests/unit.expected", "-1 0\n");
    let outcome = workspace.accolade(line);
    assert_eq!(outcome.code, 1);
    outcome.assert_says("expected -1, got 1");
}
