//! `--watch`, and a killed run that resumes.

use std::fs;

use super::{DOUBLE, SUM, adding};
use crate::background::{Background, wait_until};
use crate::workspace::Workspace;

const IDLE: &str = "watching for changes";
const SLEEPER: &str = "#!/bin/sh\nread a b; [ $a = 20 ] && sleep 200; echo $((a + b))";

fn save_by_renaming(workspace: &Workspace, name: &str, content: &str) {
    workspace.write("draft", content);
    fs::rename(workspace.path("draft"), workspace.path(name)).unwrap();
}

fn wait_for_a_result(workspace: &Workspace) {
    wait_until(|| {
        fs::read_dir(workspace.path(".cache/results")).is_ok_and(|mut all| all.next().is_some())
    });
}

#[test]
fn each_save_is_judged_with_earlier_failures_first() {
    let workspace = adding(&[("sum", DOUBLE)]);
    let watch = Background::start(workspace.command("run p -s sum --watch -r p/run.json"));
    watch.until(&["1/2", IDLE]);

    save_by_renaming(&workspace, "sum", SUM);
    watch.until(&["earlier failures", "they pass now", "2/2", IDLE]);

    save_by_renaming(&workspace, "p/3.out", "2\n");
    save_by_renaming(&workspace, "p/3.in", "1 1\n");
    watch.until(&["3/3", IDLE]);

    assert_eq!(
        watch.interrupt(),
        (0, String::new()),
        "its own report is no change"
    );
}

#[test]
fn every_settings_file_of_a_format_is_watched_and_an_old_error_is_forgotten() {
    let test = [
        ("k/data/secret/1.in", "1 1\n"),
        ("k/data/secret/1.ans", "2\n"),
    ];
    let workspace = adding(
        &[
            &test[..],
            &[("k/.timelimit", "soon"), ("k/domjudge-problem.ini", "")],
        ]
        .concat(),
    );

    let watch = Background::start(workspace.command("run k -s sum --watch"));
    watch.until(&["is not a time", IDLE]);

    save_by_renaming(&workspace, "k/.timelimit", "7");
    watch.until(&["7 s", IDLE]);

    save_by_renaming(&workspace, "k/domjudge-problem.ini", "timelimit = 9");
    watch.until(&["says 9 s", IDLE]);
    assert_eq!(watch.interrupt().0, 0);
}

#[test]
fn a_run_that_is_out_of_date_is_cancelled() {
    let workspace = adding(&[("sum", SLEEPER)]);
    let watch = Background::start(workspace.command("run p -s sum -t 100 -j 1 --watch --reuse"));
    wait_for_a_result(&workspace);
    save_by_renaming(&workspace, "sum", SUM);
    assert_eq!(watch.until(&["2/2", IDLE]).matches("sandbox:").count(), 1);
}

#[test]
fn a_killed_run_resumes() {
    let workspace = adding(&[("sum", SLEEPER)]);
    let killed = Background::start(workspace.command("run p -s sum -t 100 -j 1 --reuse"));
    wait_for_a_result(&workspace);
    drop(killed);

    workspace.write("p/2.in", "21 21\n");
    let outcome = workspace.run("p -s sum -t 100 --reuse");
    assert_eq!(outcome.verdicts(), "AC");
    outcome.assert_says("1 reused");
}

#[test]
fn every_part_of_a_command_test_and_the_known_failures_are_watched() {
    let workspace = adding(&[("p/2.run", "{program} | sh pass.sh"), ("p/pass.sh", "cat")]);
    let watch = Background::start(workspace.command("run p -s sum --watch --reuse"));
    watch.until(&["2/2", IDLE]);

    for (name, content, shown) in [
        ("p/pass.sh", "echo 0", "1/2"),
        ("p/problem.toml", "known_failures = '2'", "1 known failure"),
        ("p/2.run", "{program}; echo $X", "which is a known failure"),
        ("p/2.pre", "X=1", "1 known failure"),
        ("p/1.outfiles/a.txt", "a", "did not write the file a.txt"),
        ("p/1.err", "oh", "stderr: "),
        ("p/1.rc", "3", "where 3 is expected"),
    ] {
        let folder = workspace.path(name).with_file_name("");
        fs::create_dir_all(folder).unwrap();
        save_by_renaming(&workspace, name, content);
        watch.until(&[shown, IDLE]);
    }
    assert_eq!(watch.interrupt().0, 1);
}
