//! The repository's own problems and solutions.

use crate::workspace::{Outcome, Workspace, has};

fn in_the_repository(line: &str) -> Outcome {
    let workspace = Workspace::new(&[]);
    let mut command = workspace.command(line);
    if line.starts_with("run") {
        command.arg("-r").arg(workspace.path("run.json"));
    }
    command.current_dir(env!("CARGO_MANIFEST_DIR"));
    workspace.finish(command)
}

#[test]
fn the_default_run_meets_every_expectation() {
    let outcome = in_the_repository("run");
    assert_eq!(outcome.code, 0);
    for name in ["reference/knights-journey", "reference/knights-tour"] {
        assert_eq!(outcome.result(name)["verdict"], "AC");
    }

    if has(&["g++", "python3"]) {
        let results = outcome.json["results"].as_array().unwrap();
        assert!(results.iter().all(|result| result["as_expected"] == true));
        assert!(
            ["WA", "TLE", "MLE", "RTE"]
                .iter()
                .all(|verdict| outcome.verdicts().contains(verdict))
        );
    }
}

#[test]
fn list_shows_tests_limits_and_expectations() {
    let outcome = in_the_repository("list -m 77");
    assert_eq!(outcome.code, 0);
    let line_with = |text: &str| {
        outcome
            .stdout
            .lines()
            .find(|line| line.contains(text))
            .unwrap()
    };
    assert!(line_with("time limit").contains("from problem.toml"));
    assert!(line_with("77 MiB").contains("from the command line"));
    assert!(line_with("output limit").contains("default"));
    assert!(line_with("wrong_answer/greedy.py").contains("expected WA"));
    outcome.assert_says("7 tests, including 1 sample; --tests shows the names");
    assert!(!outcome.stdout.contains("test-5-all-boards"));
    in_the_repository("list --tests").assert_says("test-5-all-boards");
}
