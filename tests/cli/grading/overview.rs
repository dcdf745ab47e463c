//! What reports say of a whole class, and of one failure.

use super::*;

#[test]
fn the_class_gets_figures_and_each_mistake_once() {
    let workspace = course(&[
        ("class/ann/sum.sh", ADDS),
        ("class/bo/sum.sh", PRINTS_THREE),
        ("class/cy/sum.sh", "printf '3\\n'"),
        ("class/di/sum.sh", "echo 4"),
    ]);
    fs::create_dir(workspace.path("class/ed")).unwrap();

    let outcome = workspace.run("problems/sum --submissions class -r summary.md -r report.html");
    for text in [
        outcome.stdout,
        read(&workspace, "summary.md"),
        read(&workspace, "report.html"),
    ] {
        assert!(text.contains(
            "solved by 1 of 5 students, 1 missing; points: lowest 0, median 1, highest 2"
        ));
        assert!(
            text.contains("2 students fail test secret with the same output")
                && text.contains("bo/sum.sh")
        );
        assert!(
            text.contains("secret (3 students), sample (1 student)") || text.contains(">3 of 4<")
        );
        assert_eq!(text.matches("with the same output").count(), 1);
    }
}

#[test]
fn a_problem_that_nobody_handed_in_has_no_chart() {
    let workspace = course(&[
        ("class/ann/sum.sh", ADDS),
        ("class/bo/sum.sh", ADDS),
        ("problems/other/1.in", "1"),
        ("problems/other/1.ans", "1"),
    ]);

    workspace.run("problems/sum problems/other --submissions class -r report.html");
    assert_eq!(
        read(&workspace, "report.html")
            .matches("students by points")
            .count(),
        1
    );
}

#[test]
fn markdown_fits_into_a_comment() {
    let workspace = saved_run(|run| {
        let results = run["results"].as_array().unwrap().clone();
        let copy = |number: usize| {
            let mut result = results[number % 10].clone();
            result["contestant"] =
                format!("Contestant with quite a long name, number {number}").into();
            result
        };
        run["results"] = (0..2000).map(copy).collect();
    });

    workspace.accolade("report saved.json -r summary.md");
    let text = read(&workspace, "summary.md");
    assert!((50_000..=65_536).contains(&text.chars().count()) && text.contains("more students"));
}

#[test]
fn feedback_gives_reasons_that_a_student_can_act_on() {
    let workspace = course(&[(
        "class/ann/sum.sh",
        "read a b; [ $a = 1 ] || sleep 3; echo 'No module named numpy' >&2; exit 1",
    )]);

    workspace.run("problems/sum --submissions class -t 100ms --feedback pages -r report.html");
    let page = read(&workspace, "pages/ann.html");
    assert!(
        page.contains("asleep or waiting for input") && page.contains("use the standard library")
    );
    assert!(!page.contains("--expose") && read(&workspace, "report.html").contains("--expose"));

    let old = saved_run(|run| {
        run["results"][8]["tests"][0]["detail"]["hint"] =
            "the sandbox may be the cause. `--expose PATH` lets it read more".into()
    });
    old.accolade("report saved.json --feedback pages");
    assert!(!read(&old, "pages/Team Pawn.html").contains("--expose"));
}

#[test]
fn one_line_too_few_or_too_many_is_the_only_one_marked() {
    for (program, marked) in [
        ("seq 6 | grep -v 3", vec!["- 3 │ 3"]),
        ("seq 6 | sed '3i 9'", vec!["+ 3 │ 9"]),
        (
            "seq 6 | grep -v 3 | tr 5 0",
            vec!["- 3 │ 3", "- 5 │ 5", "+ 4 │ 0"],
        ),
        ("seq 6 | tr 3 4", vec!["- 3 │ 3", "+ 3 │ 4"]),
    ] {
        let outcome = Workspace::new(&[
            ("1.in", ""),
            ("1.out", "1\n2\n3\n4\n5\n6\n"),
            ("a.sh", program),
        ])
        .run("a.sh");

        let lines = outcome.stdout.lines().map(str::trim);
        let differences: Vec<_> = lines.filter(|line| line.starts_with(['-', '+'])).collect();
        assert_eq!(differences, marked);
    }
}

#[test]
fn crashes_are_one_mistake_only_if_they_end_with_the_same_words() {
    let files = [
        ("class/a/sum.sh", "ehco"),
        ("class/b/sum.sh", "\n\nehco"),
        ("class/c/sum.sh", "exit 127"),
    ];

    course(&files)
        .run("problems/sum --submissions class")
        .assert_says("2 students fail tests sample, secret with the same message");
}
