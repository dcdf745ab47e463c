//! The manual's page for teachers, run as it is written.

use std::path::Path;
use std::process::Command;

use crate::workspace::{Workspace, has};

const PAGE: &str = include_str!("../../../docs/exercises.md");

#[test]
fn each_block_prints_what_the_page_shows() {
    if !has(&["python3"]) {
        return;
    }
    let workspace = Workspace::new(&[]);
    let programs = Path::new(env!("CARGO_BIN_EXE_accolade")).parent().unwrap();
    let path = format!("{}:{}", programs.display(), std::env::var("PATH").unwrap());
    let blocks: Vec<_> = PAGE.split("```").skip(1).step_by(2).collect();
    assert_eq!(blocks.len(), 6);
    for pair in blocks.chunks(2) {
        let mut shell = Command::new("sh");
        shell.args(["-ec", pair[0].strip_prefix("sh\n").unwrap()]).current_dir(workspace.path(""));
        shell
            .envs(workspace.command("").get_envs().filter_map(|(name, value)| Some((name, value?))))
            .env("PATH", &path);
        let outcome = workspace.finish(shell);
        assert_eq!((outcome.code, &*outcome.stderr), (0, ""));
        outcome.assert_says(pair[1].strip_prefix("text\n").unwrap());
    }
    assert!(["grades.csv", "report.html", "feedback/ben.html"].iter().all(|name| workspace.path(name).is_file()));
}
