//! The commands agree with each other on what a problem is, and on whom it trusts.

use crate::workspace::Workspace;

const RIGHT: &str = "read a b; echo $((a + b))";
const WRONG: &str = "read a b; echo $((a - b))";
const DRIVER: &str = ". $(dirname $0)/twice.sh; read n; twice $n";
const TWICE: &str = "twice() { echo $(($1 * 2)); }";

#[test]
fn run_judges_with_the_driver_that_verify_passes_and_with_no_other() {
    let settings = "driver = 'driver'\nhand_in = 'twice'\nreference = 'right.sh'";
    let workspace = Workspace::new(&[
        ("p/problem.toml", settings),
        ("p/sample.in", "21"),
        ("p/sample.ans", "42"),
        ("p/driver/main.sh", DRIVER),
        ("p/right.sh", TWICE),
        ("class/ada.sh", TWICE),
        ("generator.sh", "echo $1"),
    ]);
    assert_eq!(workspace.accolade("verify p").code, 0);
    assert_eq!(workspace.run("p --submissions class").verdicts(), "AC");

    workspace.write("p/driver/main.sh", ". $(dirname $0)/twice.sh; echo 42");
    let fault = "driver accepts even an empty file";
    let verified = workspace.accolade("verify p");
    assert_eq!(verified.code, 1);
    verified.assert_says("FAULT driver");
    verified.assert_says(fault);

    let run = workspace.run("p --submissions class");
    assert_eq!((run.code, &*run.verdicts()), (2, "SKIP"));
    run.assert_says(fault);

    let stressed = workspace.accolade("stress p -s class/ada.sh --generator generator.sh");
    assert_eq!(stressed.code, 2);
    stressed.assert_says(fault);
}

#[test]
fn a_partial_solution_is_not_held_against_the_driver() {
    let workspace = Workspace::new(&[
        ("p/problem.yaml", "type: scoring\n"),
        ("p/problem.toml", "driver = 'driver'\nhand_in = 'twice'"),
        ("p/driver/main.sh", DRIVER),
        ("p/data/secret/1.in", "2"),
        ("p/data/secret/1.ans", "4"),
        ("p/data/secret/2.in", "3"),
        ("p/data/secret/2.ans", "6"),
        (
            "p/submissions/partially_accepted/four.sh",
            "twice() { echo 4; }",
        ),
        ("class/ada.sh", TWICE),
    ]);

    let outcome = workspace.run("p -t 2 --submissions class");
    assert_eq!((outcome.code, &*outcome.verdicts()), (0, "AC"));
}

#[test]
fn stress_trusts_the_solution_that_bless_trusts() {
    let workspace = Workspace::new(&[
        ("problems/sum/1.in", "1 2"),
        ("solutions/sum/right.sh", RIGHT),
        ("wrong.sh", WRONG),
        ("generator.sh", "echo $1 1"),
    ]);
    assert_eq!(workspace.accolade("bless problems/sum").code, 0);
    assert_eq!(workspace.run("problems/sum -s wrong.sh").verdicts(), "WA");

    let outcome = workspace.accolade("stress problems/sum -s wrong.sh --generator generator.sh");
    assert_eq!(outcome.code, 1);
    outcome.assert_says("right.sh");
    outcome.assert_says("wrong answer");
}

#[test]
fn an_override_settles_a_saved_error_whatever_its_wording() {
    let workspace = Workspace::new(&[
        ("sum/1.in", "1 2"),
        ("sum/1.ans", "3"),
        ("class/ada/sum.sh", RIGHT),
        ("class/bob/one.sh", RIGHT),
        ("class/bob/two.sh", "read a b; echo $((b + a))"),
        ("overrides.csv", "contestant,problem,points\nbob,sum,1\n"),
    ]);
    let mut saved = workspace.run("sum --submissions class").json;
    assert_eq!(saved["errors"].as_array().unwrap().len(), 1);

    saved["errors"][0] = "in other words".into();
    saved["errors"]
        .as_array_mut()
        .unwrap()
        .push("another error".into());
    workspace.write("saved.json", saved.to_string());
    workspace.accolade("report saved.json --overrides overrides.csv -r settled.json");

    let settled = std::fs::read(workspace.path("settled.json")).unwrap();
    let settled: serde_json::Value = serde_json::from_slice(&settled).unwrap();
    assert_eq!(settled["errors"], serde_json::json!(["another error"]));
}
