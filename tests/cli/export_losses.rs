//! What `export` must refuse, note or keep, so that nothing changes silently.

use crate::workspace::{Workspace, has};

fn sum(files: &[(&str, &str)]) -> Workspace {
    let test = [
        ("problems/sum/1.in", "1 2\n"),
        ("problems/sum/1.ans", "3\n"),
    ];
    Workspace::new(&[&test[..], files].concat())
}

fn assert_export(workspace: &Workspace, target: &str, code: i32, texts: &[&str]) {
    let outcome = workspace.accolade(&format!("export problems/sum --to {target} -o {target}"));
    for text in texts {
        outcome.assert_says(text);
    }
    assert_eq!(outcome.code, code);
    assert_eq!(workspace.path(target).exists(), code == 0);
}

#[test]
fn a_trusted_solution_that_crashes_stops_the_export() {
    let workspace = sum(&[("solutions/sum/accepted/crash.sh", "exit 3")]);
    assert_export(&workspace, "kattis", 2, &["crash.sh gets RTE"]);
}

#[test]
fn partial_credit_on_required_samples_is_refused_for_cms() {
    if !has(&["python3"]) {
        return;
    }
    let settings = "checker = 'check.py'
[[group]]\nname = 'first'\ntests = '1'\npoints = 0\nscoring = 'all'
[[group]]\nname = 'rest'\ntests = '2'\npoints = 100\nrequires = 'first'";
    let workspace = sum(&[
        ("problems/sum/problem.toml", settings),
        ("problems/sum/check.py", "print('points 50')\nexit(7)\n"),
        ("problems/sum/2.in", "2 2\n"),
        ("problems/sum/2.ans", "4\n"),
    ]);
    assert_export(
        &workspace,
        "cms",
        2,
        &["partial credit in a group that another requires"],
    );
}

#[test]
fn a_driver_in_no_allowed_language_is_refused() {
    let workspace = sum(&[
        (
            "problems/sum/problem.toml",
            "driver = 'code'\nlanguages = ['java']",
        ),
        ("problems/sum/code/grader.c", "int main(void) {}\n"),
    ]);
    assert_export(
        &workspace,
        "kattis",
        2,
        &["no driver in a language that it allows"],
    );
}

#[test]
fn documents_that_are_left_out_or_moved_are_named() {
    let workspace = sum(&[
        (
            "problems/sum/statement/problem.html",
            "<img src='board.png'>",
        ),
        ("problems/sum/statement/problem.sv.html", ""),
        ("problems/sum/statement/board.png", ""),
        ("problems/sum/statement/other.png", ""),
        ("problems/sum/attachments/tools/try.txt", ""),
    ]);
    std::os::unix::fs::symlink("gone", workspace.path("problems/sum/attachments/link")).unwrap();

    let notes = [
        "problem.sv.html is left out",
        "left out: other.png",
        "tools/try.txt is moved",
        "link is neither a file",
    ];
    assert_export(&workspace, "domjudge", 0, &notes);
    assert!(
        workspace
            .path("domjudge/problem_statement/board.png")
            .exists()
    );
}

#[test]
fn an_interactor_can_end_the_solutions_input() {
    if !has(&["python3", "c++"]) {
        return;
    }
    let interactor = "import os, sys
os.write(1, b'3\\n')
os.close(1)
os._exit(0 if sys.stdin.readline() == '3\\n' else 1)
";
    let workspace = sum(&[
        ("problems/sum/problem.toml", "interactor = 'talk.py'"),
        ("problems/sum/talk.py", interactor),
        (
            "solutions/sum/accepted/all.py",
            "import sys\nprint(sys.stdin.read().strip())\n",
        ),
    ]);
    let texts = ["the same results for 1 solution", "limits are not applied"];
    assert_export(&workspace, "domjudge", 0, &texts);
}

#[test]
fn samples_with_different_arguments_are_a_loss_for_domjudge() {
    let settings = "validator = 'valid.sh'
[[group]]\nname = 'small'\ntests = '1'\nsample = true
[[group]]\nname = 'large'\ntests = '2'\nsample = true";
    let workspace = sum(&[
        ("problems/sum/problem.toml", settings),
        ("problems/sum/valid.sh", "read a b"),
        ("problems/sum/2.in", "2 2\n"),
        ("problems/sum/2.ans", "4\n"),
    ]);
    let loss = "all samples are validated with the arguments of the first";
    assert_export(&workspace, "domjudge", 0, &[loss]);
}
