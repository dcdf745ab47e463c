//! What a failure looks like on the screen.

use std::process::Command;

use super::adding;
use crate::workspace::Workspace;

#[test]
fn a_thousand_failures_take_one_screen() {
    let workspace = Workspace::new(&[]);
    for number in 1..=1000 {
        workspace.write(&format!("{number}.in"), "1\n");
        workspace.write(&format!("{number}.ans"), "2\n");
    }

    let outcome = workspace.run("-c cat");
    assert_eq!(outcome.test_verdicts("cat"), ["WA"; 1000].join(" "));
    outcome.assert_says("0/1000");
    assert!(outcome.stdout.lines().count() < 30);
}

#[test]
fn fifty_megabytes_of_output_take_one_screen() {
    let outcome = adding(&[]).run("-c 'head -c 50000000 /dev/zero' -c 'seq 6000000' -t 10");
    assert_eq!(outcome.verdicts(), "WA WA");
    assert!(outcome.stdout.lines().count() < 50 && outcome.stdout.len() < 5000);
}

#[test]
fn the_printed_command_reruns_just_the_failed_test() {
    let workspace = Workspace::new(&[
        ("my tests/a 1.in", "1"),
        ("my tests/a 1.ans", "1"),
        ("my tests/a [1].in", "1  2"),
        ("my tests/a [1].ans", "1 2"),
        ("it's.sh", "cat"),
    ]);
    for solution in [r#"-s "it's.sh""#, r#"-c 'sed "s/a b//"'"#] {
        let first = workspace.run(&format!(
            "'my tests' {solution} --checker lines -t 1.5 -m 100"
        ));
        let line = first
            .stdout
            .lines()
            .find_map(|line| line.trim().strip_prefix("rerun: "))
            .unwrap();

        let mut shell = Command::new("sh");
        shell
            .args(["-c", &format!("{line} -r run.json")])
            .current_dir(workspace.path(""));
        shell.envs(
            workspace
                .command("")
                .get_envs()
                .filter_map(|(name, value)| Some((name, value?))),
        );

        let again = workspace.finish(shell);
        assert_eq!(again.test_verdicts(""), "SKIP WA");
        for setting in [
            "name",
            "time_limit_ms",
            "memory_limit_kib",
            "output_limit_kib",
            "checker",
        ] {
            assert_eq!(
                again.json["problems"][0][setting],
                first.json["problems"][0][setting]
            );
        }
    }
}

#[test]
fn a_failure_shows_the_input_and_stderr() {
    let outcome = adding(&[("a.sh", "echo 41; echo checking >&2")]).run("-s a.sh");
    for text in ["test 1", "line 1, column 2", "20 22", "checking"] {
        outcome.assert_says(text);
    }
}

#[test]
fn one_program_gets_its_verdict_in_words_and_no_expectation() {
    let workspace = adding(&[("a.sh", "echo 41"), ("accepted/b.sh", "echo 41")]);
    let judged = workspace.accolade("run -s a.sh -r saved.json").stdout;
    for shown in [judged, workspace.accolade("report saved.json").stdout] {
        assert!(shown.contains("\nwrong answer  "));
        assert!(!shown.contains("expected AC") && !shown.contains("as expected"));
    }

    let stated = workspace.run("-s accepted/b.sh");
    for text in ["expected AC", "1 not as expected", "WA = wrong answer"] {
        stated.assert_says(text);
    }
}

#[test]
fn long_lines_are_wrapped_and_what_is_cut_can_be_seen() {
    let workspace = Workspace::new(&[("sum/sample.in", "1"), ("sum/sample.ans", "1")]);
    for number in 1..=25 {
        workspace.write(&format!("class/{number}/sum.sh"), "cat");
        workspace.write(&format!("class/{number}/sum_v2.sh"), "cat -");
    }
    workspace.write("class/ann/sum.sh", "cat");
    for number in 1..=6 {
        workspace.write(&format!("class/ann/a_rather_long_name_{number}.sh"), "true");
    }

    let mut command = workspace.command("run sum --submissions class");
    command.env("COLUMNS", "60");
    let outcome = workspace.finish(command);
    let mut lines = outcome.stdout.lines().chain(outcome.stderr.lines());
    assert!(lines.all(|line| line.chars().count() <= 60));
    outcome.assert_says("and 5 more; set ACCOLADE_LOG=warn to see them");

    let mut command = workspace.command("run sum --submissions class");
    command.env("ACCOLADE_LOG", "warn");
    let logged = workspace.finish(command).stderr;
    assert_eq!(logged.matches("could be the program").count(), 25);
}

#[test]
fn colours_are_off_in_a_pipe_unless_asked_for() {
    let workspace = adding(&[]);
    assert!(!workspace.run("-c cat").stdout.contains('\x1b'));
    assert!(
        workspace
            .run("-c cat --color always")
            .stdout
            .contains("\x1b[31m")
    );
}

#[test]
fn a_closed_pipe_ends_quietly_but_a_full_disk_does_not() {
    let workspace = adding(&[]);
    let mut closed = workspace.command("run -c 'echo 42' -r run.json");
    closed.stdout(std::io::pipe().unwrap().1);
    let outcome = workspace.finish(closed);
    assert_eq!(
        (outcome.code, outcome.verdicts(), &*outcome.stderr),
        (0, "AC".into(), "")
    );

    let mut full = workspace.command("run -c 'echo 42' -r run.json");
    full.stdout(std::fs::File::create("/dev/full").unwrap());
    let outcome = workspace.finish(full);
    assert_eq!((outcome.code, outcome.verdicts()), (2, "AC".into()));
    outcome.assert_says("cannot write to stdout");
}
