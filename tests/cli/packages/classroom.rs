//! Assignments of GitHub Classroom.

use serde_json::json;

use crate::workspace::Workspace;

const SETTINGS: &str = ".github/classroom/autograding.json";
const SUM: &str = r#"#include <stdio.h>
int main(int count, char **words) {
    int a, b;
    if (scanf("%d %d", &a, &b) != 2) return 1;
    printf("\n%s: %d\r\n\n", count > 1 ? words[1] : "Sum", a + FACTOR * b);
    return 0;
}"#;

/// A teacher's folder `sum`, and four students.
fn assignment() -> Workspace {
    let tests = json!({"tests": [
        {"name": "builds", "run": "make", "comparison": "exact", "points": 1},
        {"name": "exact", "run": "./sum Total", "input": "1 2", "output": "Total: 3\r\n",
         "comparison": "exact", "points": 2},
        {"name": "included", "setup": "make", "run": "./sum", "input": "20\r\n-5",
         "output": "m: 1", "points": 4},
        {"name": "regex", "run": "cat numbers.txt | ./sum", "output": "^Sum: \\d{2}$",
         "comparison": "regex", "points": 8},
    ]});
    let workspace = Workspace::new(&[
        (
            "sum/Makefile",
            "sum: sum.c\n\tgcc -DFACTOR=1 sum.c -o sum\n",
        ),
        ("sum/numbers.txt", "30 12\n"),
        ("class/ann/sum.c", SUM),
        ("class/ben/sum.c", &SUM.replace("a + FACTOR", "a * a + 5")),
        ("class/ben/Makefile", "sum:\n\tcp /bin/true sum\n"),
        ("class/ben/numbers.txt", "3 4\n"),
        ("class/cat/sum.c", "int main(void) { return }"),
        ("class/dan/sum.c", &SUM.replace("return 0", "return 3")),
    ]);
    workspace.write(&format!("sum/{SETTINGS}"), tests.to_string());

    let easy = json!({"tests": [{"run": "gcc sum.c && ./a.out", "output": "S", "points": 99}]});
    workspace.write(&format!("class/ben/{SETTINGS}"), easy.to_string());
    workspace
}

#[test]
fn a_class_is_graded_by_the_teachers_file_alone() {
    let workspace = assignment();
    let outcome = workspace.run("sum --submissions class");

    let results = outcome.json["results"].as_array().unwrap().iter();
    let mut grades: Vec<_> = results
        .map(|it| format!("{} {} {}", it["contestant"], it["verdict"], it["score"]))
        .collect();
    grades.sort();
    assert_eq!(
        grades,
        [
            r#""ann" "AC" 15.0"#,
            r#""ben" "WA" 1.0"#,
            r#""cat" "CE" 0.0"#,
            r#""dan" "RTE" 1.0"#
        ]
    );

    let alone = workspace.run("sum -s class/ann/sum.c");
    assert_eq!(alone.test_verdicts("sum.c"), "AC AC AC AC");
    assert_eq!(alone.code, 0);
}

#[test]
fn a_students_file_is_never_a_problem_for_the_class() {
    let workspace = assignment();
    for problems in [".", "class/ben"] {
        let outcome = workspace.run(&format!("{problems} --submissions class"));
        outcome.assert_says("is among the submissions");
        assert_eq!(outcome.code, 2);
        assert!(outcome.json.is_null());
    }
}

#[test]
fn a_setup_that_needs_the_network_is_refused_by_name() {
    let workspace = assignment();
    let tests = json!({"tests": [{"name": "unit", "setup": "npm install", "run": "npm test"}]});
    workspace.write(&format!("sum/{SETTINGS}"), tests.to_string());

    let outcome = workspace.run("sum -s class/ann/sum.c");
    outcome.assert_says("test `unit`: its setup `npm install` needs the network");
    assert_eq!(outcome.code, 2);
}

#[test]
fn the_teacher_says_whose_main_runs_if_it_may_be_the_test() {
    let main = "#include <stdio.h>\nint f(int);\nint main(void) { puts(f(2) == 4 ? \"All passed\" : \"no\"); }";
    let tests =
        json!({"tests": [{"setup": "gcc main.c f.c", "run": "./a.out", "output": "All passed"}]});
    let workspace = Workspace::new(&[
        (&format!("t/{SETTINGS}"), &tests.to_string()),
        ("t/main.c", main),
        ("t/f.c", "int f(int x) { return 0; }"),
        ("class/ann/main.c", &main.replace("== 4", "== 0")),
        ("class/ann/f.c", "int f(int x) { return 0; }"),
        ("class/ben/main.c", main),
        ("class/ben/f.c", "int f(int x) { return x * x; }"),
    ]);
    let grade = || workspace.run("t --submissions class");

    let outcome = grade();
    assert_eq!((outcome.code, outcome.json.is_null()), (2, true));
    outcome.assert_says("write `driver = \"main.c\"`");

    workspace.write("t/problem.toml", "driver = 'main.c'\nhand_in = 'f'");
    assert_eq!(grade().verdicts(), "WA AC");
    workspace.write("t/problem.toml", "hand_in = 'main'");
    assert_eq!(grade().verdicts(), "AC AC");

    // A main that the students are yet to write is no test.
    workspace.write("t/problem.toml", "");
    workspace.write("t/main.c", "int main(void) {}");
    assert_eq!(grade().verdicts(), "AC AC");
}
