//! Other people's programs run without isolation only if the user asks for that.

use super::{IS_MACOS, lacking, run};
use crate::workspace::{Outcome, Workspace};

/// A problem, and a class whose one program leaves the file `ran`.
fn class() -> Workspace {
    let workspace = Workspace::new(&[("p/1.in", ""), ("p/1.ans", "done\n")]);
    workspace.write(
        "class/ada/p.sh",
        format!("touch {}; echo done", workspace.path("ran").display()),
    );
    workspace
}

fn unasked(workspace: &Workspace, line: &str) -> Outcome {
    workspace.finish(lacking("newer", workspace, &[], line))
}

#[test]
fn a_class_is_judged_only_once_the_choice_is_made() {
    let workspace = class();
    let refused = unasked(&workspace, "run p --submissions class -r run.json");
    assert!(refused.code == 2 && refused.json.is_null() && !workspace.path("ran").exists());
    refused.assert_says("`--sandbox off` runs the submissions with all your rights");

    let chosen = run(&workspace, "p --submissions class");
    assert_eq!(
        (&chosen.json["sandbox"], chosen.verdicts()),
        (&"off".into(), "AC".into())
    );
    assert!(workspace.path("ran").exists());
}

#[test]
fn own_solutions_go_without_isolation_only_on_macos_and_say_so() {
    let outcome = unasked(&class(), "run p -s class/ada/p.sh -r run.json");
    let (code, says) = if IS_MACOS {
        (0, "programs run without isolation")
    } else {
        (2, "`--sandbox off` runs")
    };
    assert_eq!(outcome.code, code);
    outcome.assert_says(says);
}

#[test]
#[cfg(feature = "queue")]
fn a_worker_refuses_before_it_connects() {
    let workspace = class();
    let own_port = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let outcome = unasked(
        &workspace,
        &format!("worker --queue nats://{}", own_port.local_addr().unwrap()),
    );
    assert_eq!(outcome.code, 2);
    outcome.assert_says("start the worker on another host, as it never runs without isolation");
}
