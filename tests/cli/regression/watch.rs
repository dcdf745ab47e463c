//! `--watch`, and a killed run that resumes. They wait for output, not for time.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use super::{DOUBLE, SUM, adding};
use crate::workspace::Workspace;

const PATIENCE: Duration = Duration::from_secs(120);
const IDLE: &str = "watching for changes";
const SLEEPER: &str = "#!/bin/sh\nread a b; [ $a = 20 ] && sleep 200; echo $((a + b))";

struct Running(Child, Receiver<String>);

impl Running {
    fn start(workspace: &Workspace, line: &str) -> Self {
        let mut child = workspace.command(line).stdout(Stdio::piped()).spawn().unwrap();
        let (stdout, (sender, lines)) = (child.stdout.take().unwrap(), mpsc::channel());
        thread::spawn(move || {
            BufReader::new(stdout).lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Self(child, lines)
    }

    /// All that it prints up to the last of these texts, which come in this order.
    fn until(&self, texts: &[&str]) -> String {
        let mut said = String::new();
        for text in texts {
            let start = said.len();
            while !said[start..].contains(text) {
                said += &(self.1.recv_timeout(PATIENCE).unwrap_or_else(|_| panic!("no `{text}` in:\n{said}")) + "\n");
            }
        }
        said
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

fn save_by_renaming(workspace: &Workspace, name: &str, content: &str) {
    workspace.write("draft", content);
    fs::rename(workspace.path("draft"), workspace.path(name)).unwrap();
}

fn wait_for_a_result(workspace: &Workspace) {
    let has_one = || fs::read_dir(workspace.path(".cache/results")).is_ok_and(|mut all| all.next().is_some());
    let mut looks = (0..PATIENCE.as_millis() / 20).inspect(|_| thread::sleep(Duration::from_millis(20)));
    assert!(looks.any(|_| has_one()));
}

#[test]
fn each_save_is_judged_with_earlier_failures_first() {
    let workspace = adding(&[("sum", DOUBLE)]);
    let mut watch = Running::start(&workspace, "run p -s sum --watch -r p/run.json");
    watch.until(&["1/2", IDLE]);
    save_by_renaming(&workspace, "sum", SUM);
    watch.until(&["earlier failures", "they pass now", "2/2", IDLE]);
    save_by_renaming(&workspace, "p/3.out", "2\n");
    save_by_renaming(&workspace, "p/3.in", "1 1\n");
    watch.until(&["3/3", IDLE]);
    kill_process(Pid::from_child(&watch.0), Signal::INT).unwrap();
    assert_eq!(watch.0.wait().unwrap().code(), Some(0));
    assert_eq!(watch.1.iter().count(), 0, "its own report is no change");
}

#[test]
fn a_run_that_is_out_of_date_is_cancelled() {
    let workspace = adding(&[("sum", SLEEPER)]);
    let watch = Running::start(&workspace, "run p -s sum -t 100 -j 1 --watch --reuse");
    wait_for_a_result(&workspace);
    save_by_renaming(&workspace, "sum", SUM);
    assert_eq!(watch.until(&["2/2", IDLE]).matches("1 solution").count(), 1);
}

#[test]
fn a_killed_run_resumes() {
    let workspace = adding(&[("sum", SLEEPER)]);
    let killed = Running::start(&workspace, "run p -s sum -t 100 -j 1 --reuse");
    wait_for_a_result(&workspace);
    drop(killed);
    workspace.write("p/2.in", "21 21\n");
    let outcome = workspace.run("p -s sum -t 100 --reuse");
    assert_eq!(outcome.verdicts(), "AC");
    outcome.assert_says("1 reused");
}
