//! The manual's pages for teachers and setters, run as they are written.

use std::path::Path;
use std::process::Command;

use crate::workspace::{Workspace, has, search_path};

/// Runs each shell block, which must exit with its code and print the block that follows it.
fn follow(page: &str, codes: &[i32]) -> Workspace {
    let workspace = Workspace::new(&[]);
    let programs = Path::new(env!("CARGO_BIN_EXE_accolade")).parent().unwrap();
    let path = format!("{}:{}", programs.display(), search_path());

    let blocks: Vec<_> = page.split("```").skip(1).step_by(2).collect();
    assert_eq!(blocks.len(), 2 * codes.len());
    for (pair, &code) in blocks.chunks(2).zip(codes) {
        let mut shell = Command::new("sh");
        shell
            .args(["-ec", pair[0].strip_prefix("sh\n").unwrap()])
            .current_dir(workspace.path(""));
        shell
            .envs(
                workspace
                    .command("")
                    .get_envs()
                    .filter_map(|(name, value)| Some((name, value?))),
            )
            .env("PATH", &path);

        let outcome = workspace.finish(shell);
        assert_eq!((outcome.code, &*outcome.stderr), (code, ""));
        outcome.assert_says(pair[1].strip_prefix("text\n").unwrap());
    }
    workspace
}

#[test]
fn a_teacher_gets_grades() {
    if has(&["python3"]) {
        let workspace = follow(
            include_str!("../../docs/guides/teaching.md"),
            &[0, 0, 0, 0, 1],
        );
        assert!(
            ["grades.csv", "report.html", "feedback/ben.html"]
                .iter()
                .all(|name| workspace.path(name).is_file())
        );
    }
}

#[test]
fn a_setter_gets_tests() {
    if has(&["python3"]) {
        let workspace = follow(
            include_str!("../../docs/guides/setting.md"),
            &[0, 1, 1, 0, 1, 0],
        );
        assert!(workspace.path("problems/largest/random/5.ans").is_file());
    }
}

#[test]
fn a_solver_is_tested_by_the_first_command_of_its_page() {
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
