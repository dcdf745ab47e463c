//! Finding plain problems and reading their settings.

use super::{SUM_C, adding};
use crate::running::setting::settings;
use crate::workspace::Workspace;

#[test]
fn tests_are_paired_in_any_case_at_any_depth_in_natural_order() {
    let pairs = [
        ("t10.in", "t10.out"),
        ("t2.IN", "T2.Ans"),
        ("more/t1.in", "more/t1.OUT"),
    ];
    let files: Vec<_> = pairs
        .iter()
        .flat_map(|&(input, answer)| [(input, input), (answer, input)])
        .collect();

    let outcome = Workspace::new(&files).run("-c cat");
    let tests = outcome.result("cat")["tests"].as_array().unwrap();
    assert_eq!(
        tests.iter().map(|test| &test["name"]).collect::<Vec<_>>(),
        ["more/t1", "t2", "t10"]
    );
    assert_eq!((outcome.code, outcome.verdicts()), (0, "AC".into()));
}

#[test]
fn a_problem_may_be_named_like_a_folder_of_answers() {
    for (own, other, problems) in [
        ("output", "loops", 2),
        ("input/tests", "loops", 2),
        ("output", "samples", 1),
    ] {
        let workspace = Workspace::new(&[]);
        for file in ["1.in", "1.out"] {
            workspace.write(&format!("lab/{own}/{file}"), "7");
            workspace.write(&format!("lab/{other}/{file}"), "7");
        }

        let outcome = workspace.run("lab -c cat");
        assert_eq!(outcome.verdicts(), vec!["AC"; problems].join(" "));
        outcome.assert_says("2 tests in");
    }
}

#[test]
fn having_nothing_to_judge_is_an_error() {
    let empty = Workspace::new(&[("notes.txt", "")]);
    let unsolved = adding(&[]);
    let cases = [
        (&empty, "-c cat", "no tests"),
        (&empty, "absent -c cat", "absent"),
        (&unsolved, "", "nothing to run"),
        (&unsolved, "-s absent.c", "absent.c"),
        (&unsolved, "-c cat --test other", "no test matches"),
        (&unsolved, "-c cat --expose absent", "--expose absent"),
    ];

    for (workspace, arguments, message) in cases {
        let outcome = workspace.run(arguments);
        assert_eq!(outcome.code, 2);
        outcome.assert_says(message);
    }
}

#[test]
fn a_bad_setting_is_named_with_its_file_and_line_and_stops_no_other_problem() {
    let cases = [
        ("timelimit = 1", "timelimit"),
        ("time_limit = 'soon'", "`soon` is not a time"),
        ("memory_limit = -5", "-5"),
        ("checker = 'token'", "`token`"),
        ("tolerance = 'nan'", "nan"),
        ("reference = 'absent.c'", "absent.c"),
        ("time_limit = 1s", ""),
    ];
    for (line, message) in cases {
        let workspace = Workspace::new(&[
            ("bad/1.in", ""),
            ("bad/1.ans", ""),
            ("good/1.in", ""),
            ("good/1.ans", ""),
        ]);
        workspace.write("bad/problem.toml", format!("title = 'Bad'\n{line}\n"));

        let outcome = workspace.run("bad good -c cat");
        assert_eq!((outcome.code, outcome.verdicts()), (2, "AC".into()));
        outcome.assert_says("bad/problem.toml:2");
        outcome.assert_says(message);
    }
}

#[test]
fn a_flag_beats_the_problems_setting() {
    let workspace = Workspace::new(&[
        ("1.in", "a  b\n"),
        ("1.ans", "a b\n"),
        ("problem.toml", "checker = 'exact'"),
    ]);
    assert_eq!(workspace.run("-c cat").verdicts(), "WA");
    assert_eq!(workspace.run("-c cat --checker tokens").verdicts(), "AC");
}

#[test]
fn files_saved_on_windows_judge_like_clean_ones() {
    let utf8 = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes();
    let utf16 = |text: &str| {
        String::from_utf8(utf8(text))
            .unwrap()
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect()
    };

    for save in [&utf8 as &dyn Fn(&str) -> Vec<u8>, &utf16] {
        let workspace = Workspace::new(&[]);
        workspace.write("1.in", save("é\n1\n"));
        workspace.write("1.ans", save("5\n"));
        workspace.write("problem.toml", save("checker = 'lines'\ntime_limit = 3\n"));
        workspace.write("count.sh", save("wc -c\n"));

        let outcome = workspace.run("-s count.sh");
        assert_eq!(outcome.verdicts(), "AC");
        assert_eq!(outcome.json["problems"][0]["time_limit_ms"], 3000);

        workspace.write("problem.toml", "raw_input = true");
        workspace
            .run("-s count.sh")
            .assert_says(&format!("expected 5, got {}", save("é\n1\n").len()));
    }
}

#[test]
fn spaces_and_accents_in_names_change_no_verdict() {
    for setting in settings() {
        let workspace = Workspace::new(&[
            ("año 1/prüfung 1.in", "20 22"),
            ("año 1/prüfung 1.ans", "42"),
            ("Zoë's work/ma somme é.c", SUM_C),
            ("Zoë's work/-très faux.sh", "echo 41"),
        ]);

        let arguments = r#"'año 1' -s "Zoë's work/ma somme é.c" -s "Zoë's work/-très faux.sh""#;
        let mut command = setting.command(&workspace, &[], arguments);
        command.env("ACCOLADE_CACHE_DIR", workspace.path("mon caché"));
        assert_eq!(workspace.finish(command).verdicts(), "AC WA");
    }
}

#[test]
fn a_solutions_folder_gives_its_expectation() {
    let workspace = Workspace::new(&[
        ("problems/echo/1.in", "1"),
        ("problems/echo/1.ans", "1"),
        ("solutions/echo/right.sh", "cat"),
        ("solutions/echo/wrong_answer/off.sh", "echo 2"),
        ("reports/README.md", ""),
    ]);

    assert_eq!(workspace.accolade("run").code, 0);
    assert!(workspace.path("reports/latest.json").exists());

    workspace.write("solutions/echo/wrong_answer/off.sh", "cat");
    let outcome = workspace.run("");
    assert_eq!(
        (outcome.code, &outcome.result("off.sh")["as_expected"]),
        (1, &false.into())
    );
}

#[test]
fn solutions_sorted_inside_a_plain_problem_are_not_passed_over_in_silence() {
    let workspace = Workspace::new(&[
        ("p/1.in", ""),
        ("p/1.ans", ""),
        ("p/solutions/wrong_answer/a.sh", ""),
    ]);
    workspace
        .accolade("list p")
        .assert_says("p/solutions: is not searched for solutions");
}

#[test]
fn another_judges_settings_are_named_even_beside_a_problem_toml() {
    for name in ["task.yaml", "info.toml", "problem.json", ".timelimit"] {
        let workspace = Workspace::new(&[
            ("tests/1.in", ""),
            ("tests/1.out", ""),
            ("problem.toml", ""),
            (name, ""),
        ]);
        workspace
            .run("-c true")
            .assert_says(&format!("{name}: looks like settings"));
    }
}

#[test]
fn links_that_multiply_are_refused() {
    let workspace = Workspace::new(&[
        ("p/problem.toml", ""),
        ("p/28/1.in", ""),
        ("p/28/1.out", ""),
    ]);
    for level in 0..28 {
        workspace.write(&format!("p/{level}/notes"), "");
        for name in ["a", "b"] {
            std::os::unix::fs::symlink(
                format!("../{}", level + 1),
                workspace.path(&format!("p/{level}/{name}")),
            )
            .unwrap();
        }
    }

    let outcome = workspace.accolade("list p");
    assert_eq!(outcome.code, 2);
    outcome.assert_says("lead to one folder in more than 256 ways");
}
