//! Files, keys and folders that no reader uses. `package/accounting` has the table of cases.

use super::{SUM, add_test, package};
use crate::workspace::Workspace;

#[test]
fn settings_that_are_not_read_stop_their_problem_until_a_problem_toml_takes_their_place() {
    let foreign = [
        ("set/p/PROBLEM", "problem(time_limit=0.5)"),
        ("set/p/config", "[task]\n"),
        ("set/p/problem.rbx.yml", "timeLimit: 500"),
    ];
    let workspace = Workspace::new(&foreign);
    workspace.write("a.sh", SUM);
    add_test(&workspace, "set/p/static/1", 1, 2);
    add_test(&workspace, "set/q/1", 1, 2);

    let refused = workspace.run("set -s a.sh");
    assert_eq!((refused.code, &*refused.verdicts()), (2, "AC"));
    for tool in ["rime", "pisek", "rbx"] {
        refused.assert_says(&format!("holds settings of {tool}"));
    }

    workspace.write("set/p/problem.toml", "time_limit = 0.5");
    let judged = workspace.run("set -s a.sh");
    assert_eq!((judged.code, &*judged.verdicts()), (0, "AC AC"));
    for (name, _) in foreign {
        assert_eq!(judged.stderr.matches(name).count(), 1);
    }
}

#[test]
fn a_key_in_the_wrong_place_is_refused_with_its_line() {
    let outcome = package("name: P\nmemory_limit: 64", &[]).run("p -c true");
    assert_eq!((outcome.code, outcome.json.is_null()), (2, true));
    outcome.assert_says("problem.yaml:2: memory_limit: would change results");
}

#[test]
fn each_unused_file_of_a_test_is_named_beside_a_refusal() {
    let unused = ["p/1.in.rc", "p/1.post", "p/2.in.gz", "p/2.out.gz"];
    let workspace = Workspace::new(&unused.map(|name| (name, "1")));
    workspace.write("a.sh", SUM);
    // A test takes only one exit code.
    workspace.write("p/1.rc", "0");
    add_test(&workspace, "p/1", 1, 2);

    let outcome = workspace.run("p -s a.sh");
    assert_eq!((outcome.code, outcome.json.is_null()), (2, true));
    for name in unused {
        assert_eq!(outcome.stderr.matches(name).count(), 1, "{name}");
    }
}

#[test]
fn a_checker_is_named_only_while_it_is_not_used() {
    let workspace = Workspace::new(&[("p/checker.sh", "cmp -s $2 $3"), ("a.sh", SUM)]);
    add_test(&workspace, "p/1", 1, 2);

    workspace
        .run("p -s a.sh")
        .assert_says("p/checker.sh: looks like a checker");
    let outcome = workspace.run("p -s a.sh --checker p/checker.sh");
    assert!(outcome.code == 0 && !outcome.stderr.contains("looks like"));
}

#[test]
fn no_folder_vanishes_from_the_list() {
    let workspace = package("", &[("submissions/loose.sh", SUM)]);
    workspace.write("zipped/1.in.gz", "");
    workspace.write("terry/task.yaml", "name: terry\nmax_score: 10");
    workspace.write("terry/solutions/a.sh", SUM);
    workspace.write("template/problem.yaml", "limits: {time_limit: 1}");
    workspace.write("unknown/src/a.sh", SUM);
    workspace.write("papers/notes.txt", "");

    let outcome = workspace.accolade("list . --tests");
    assert!(outcome.code == 2 && outcome.stdout.contains("secret/2"));
    outcome.assert_says("terry/task.yaml: holds settings of Terry");
    outcome.assert_says(
        "template: is part of no problem, so it is left out; likewise ./unknown, ./zipped\n",
    );
    outcome.assert_says("loose.sh: is not among the package's solutions");
}

#[test]
fn a_problem_set_with_its_solutions_has_no_leftovers() {
    let workspace = Workspace::new(&[
        (
            "problems/sum/problem.toml",
            "reference = '../../shared/sum.sh'",
        ),
        ("shared/sum.sh", SUM),
        ("solutions/sum/a.sh", SUM),
        ("build.sh", ""),
    ]);
    add_test(&workspace, "problems/sum/1", 1, 2);

    let outcome = workspace.accolade("list .");
    assert_eq!((outcome.code, &*outcome.stderr), (0, ""));
}

#[test]
fn an_output_that_an_unused_checker_might_accept_is_not_judged() {
    let workspace = Workspace::new(&[
        ("p/checker.sh", "grep -qx -e 3 -e '1 + 2' $2"),
        ("a.sh", SUM),
        ("b.sh", "echo 1 + 2"),
    ]);
    add_test(&workspace, "p/1", 1, 2);

    for (options, verdicts) in [
        ("", "AC JE"),
        ("--checker p/checker.sh", "AC AC"),
        ("--checker tokens", "AC WA"),
    ] {
        let outcome = workspace.run(&format!("p -s a.sh -s b.sh {options}"));
        assert_eq!(outcome.verdicts(), verdicts, "{options}");
    }
}
