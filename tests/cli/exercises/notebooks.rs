//! Jupyter notebooks as solutions.

use serde_json::json;

use super::exercise;
use crate::workspace::has;

/// A notebook with a heading, and then these code cells.
fn notebook(code: &[&str]) -> String {
    let mut cells = vec![json!({"cell_type": "markdown", "source": "# Task"})];
    for source in code {
        cells.push(json!({"cell_type": "code", "source": source}));
    }
    json!({"nbformat": 4, "cells": cells}).to_string()
}

#[test]
fn a_notebook_is_run_and_its_errors_name_the_cell() {
    if !has(&["python3"]) {
        return;
    }
    let right = notebook(&[
        "%matplotlib inline\nimport random, helper",
        "random.seed(1)\nn = int(input())\nn",
        "display(helper.twice(n))",
    ]);
    let files = [
        ("random.ipynb", right.as_str()),
        ("helper.py", "def twice(n): return 2 * n"),
        ("crash.ipynb", &notebook(&["n = 0", "n\n1 / n"])),
        ("typo.ipynb", &notebook(&["n = = 0"])),
        ("cut.ipynb", "{\"cells\": ["),
    ];

    let outcome = exercise("", "21", "42", &files)
        .run("p -s random.ipynb -s crash.ipynb -s typo.ipynb -s cut.ipynb");
    assert_eq!(outcome.verdicts(), "AC RTE CE SKIP");
    outcome.assert_says("(cell 3, line 2)");
    outcome.assert_says("(cell 2, line 1)");
    outcome.assert_says("cut.ipynb is not a valid notebook");
}

#[test]
fn a_driver_imports_a_students_notebook() {
    if !has(&["python3"]) {
        return;
    }
    let right = notebook(&["!pip install numpy", "def twice(n): return 2 * n"]);
    let wrong = notebook(&["def twice(n): return n"]);
    let files = [
        ("p/driver/main.py", "import twice\nprint(twice.twice(21))"),
        ("class/ann/Untitled 1.ipynb", &right),
        (
            "class/ann/.ipynb_checkpoints/twice-checkpoint.ipynb",
            &wrong,
        ),
        ("class/bo/twice.ipynb", &wrong),
        ("class/bo/twice.py", "# In[1]:\n\ndef twice(n): return n\n"),
        ("class/cy/twice.ipynb", &notebook(&["%run other.py"])),
        ("class/di/twice.ipynb", &wrong),
        ("class/di/twice.py", "def twice(n): return n + n"),
    ];

    let workspace = exercise("driver = 'driver'\nhand_in = 'twice'", "", "42", &files);
    let outcome = workspace.run("p --submissions class");
    assert_eq!(outcome.verdicts(), "AC WA SKIP AC");
    outcome.assert_says("`%run other.py` in cell 2");
}

#[test]
fn a_notebook_that_only_shows_its_result_gets_no_zero() {
    if !has(&["python3"]) {
        return;
    }
    let files = [
        (
            "class/ann/p.ipynb",
            &*notebook(&["n = int(input())\n2 * n"]),
        ),
        ("class/bo/p.ipynb", &notebook(&["n = int(input())"])),
        ("class/cy/p.ipynb", &notebook(&["n = 1\nn", "print(n)"])),
    ];

    let outcome = exercise("", "21", "42", &files).run("p --submissions class");
    assert_eq!(outcome.verdicts(), "SKIP WA WA");
    outcome.assert_says("it never calls `print`");
}
