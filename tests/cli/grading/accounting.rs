//! Every file of a download is used, known to be irrelevant, or unexplained.

use super::*;

fn with_roster(workspace: &Workspace, problems: &str, download: &str, names: &str) -> Outcome {
    workspace.write("roster.csv", names);
    workspace.run(&format!(
        "{problems} --submissions {download} --roster roster.csv --gradebook out.csv"
    ))
}

#[test]
fn work_is_missing_only_if_no_file_may_be_it() {
    let cases: [(&str, &[&str], &str); 13] = [
        ("nothing", &[".DS_Store", "README.md"], "missing missing"),
        ("notes", &["sum.sh", "notes.pdf", "sum.sh~"], "missing AC"),
        ("pasted", &["sum.sh", "q2.docx"], "not judged AC"),
        ("report", &["sum.sh", "LabReport1.docx"], "missing AC"),
        ("backup", &["sum.sh", "negate.sh~"], "not judged AC"),
        (
            "litter",
            &["pyvenv.cfg", "Scripts/a.sh"],
            "not judged not judged",
        ),
        ("misfiled", &["sum/sum.sh", "sum/q2.sh"], "not judged AC"),
        ("draft", &["sum/sum.sh", "sum/old.sh"], "missing AC"),
        ("unknown", &["sum.sh", "work.xyz"], "not judged AC"),
        ("unused", &["sum.sh", "sum.xyz"], "missing AC"),
        ("copy", &["sum.sh", "q2.sh~"], "not judged AC"),
        ("misnamed", &["sum.sh", "sum - Copy.SH"], "not judged AC"),
        ("other", &["product.sh"], "not judged not judged"),
    ];
    let workspace = course(&[
        ("problems/product/1.in", ""),
        ("problems/product/1.ans", ""),
    ]);
    for (person, files, _) in cases {
        for file in files {
            let content = if file.ends_with("sum.sh") {
                ADDS
            } else {
                "true"
            };
            workspace.write(&format!("class/{person}/{file}"), content);
        }
    }

    let outcome = workspace.run("problems/negate problems/sum --submissions class");
    let rows = standings(&outcome).join("\n").replace(" 2/2", "");
    for (person, _, expected) in cases {
        assert!(
            rows.contains(&format!(" {person} {expected} ")),
            "{person}: {rows}"
        );
    }
    assert_eq!(outcome.code, 2);
}

#[test]
fn a_file_without_an_owner_is_an_error_and_holds_back_what_it_may_complete() {
    for stray in [
        "negate.sh",
        "Somebody.pdf",
        "negat/ann.sh",
        "bo.sh~",
        "cy/CACHEDIR.TAG",
    ] {
        let workspace = course(&[
            ("class/sum/ann.sh", ADDS),
            ("class/sum/di.sh", ADDS),
            ("class/negate/di.sh", NEGATES),
            ("class/README.md", ""),
            ("class/sum/di.sh~", ""),
        ]);

        workspace.write(&format!("class/{stray}"), NEGATES);

        let outcome = with_roster(&workspace, "", "class", "ann\ndi\n");
        let errors = outcome.json["errors"].as_array().unwrap();
        assert_eq!((outcome.code, errors.len()), (2, 1), "{stray}");
        outcome.assert_says(&format!(
            "error: class/{}: ",
            stray.split('/').next().unwrap()
        ));
        assert_eq!(read(&workspace, "out.csv"), "ann\ndi,3\n");
    }
}

#[test]
fn an_entry_whose_name_is_too_long_to_unpack_keeps_its_owner() {
    let workspace = course(&[]);
    let long = format!("kimbo_102_5002_{}.sh", "x".repeat(300));
    let files = [("leeann_101_5001_sum.sh", ADDS), (&long, ADDS)];
    workspace.write("class.zip", zip_of_texts(&files));

    let outcome = with_roster(&workspace, "problems/sum", "class.zip", "Ann Lee\nBo Kim\n");
    assert_eq!((outcome.code, outcome.verdicts()), (2, "SKIP AC".into()));
    assert_eq!(read(&workspace, "out.csv"), "Ann Lee,2\nBo Kim\n");
}

#[test]
fn a_failure_beside_a_damaged_file_is_not_judged() {
    let workspace = course(&[]);
    let files = [
        ("a/sum.sh", PRINTS_THREE),
        ("a/table.txt", "intact"),
        ("b/sum.sh", ADDS),
    ];
    let damaged = bstr::ByteSlice::replace(&zip_of_texts(&files)[..], "intact", "broken");
    workspace.write("class.zip", damaged);

    let outcome = workspace.run("problems/sum --submissions class.zip");
    assert_eq!(outcome.verdicts(), "SKIP AC");
    outcome.assert_says("a/table.txt cannot be unpacked");
}

#[test]
fn list_shows_the_state_of_every_file() {
    let workspace = course(&[
        ("class/Ann/sum.sh", ". ./add.sh"),
        ("class/Ann/add.sh", ""),
        ("class/Ann/notes.pdf", ""),
        ("class/Ann/work.xyz", ""),
        ("class/Ann/__pycache__/a.pyc", ""),
        ("class/README.md", ""),
        ("class/late.pdf", ""),
    ]);

    let outcome = workspace.accolade("list problems/sum --submissions class");
    let expected = "Ann
  sum  Ann/sum.sh
    used: Ann/add.sh
    ignored: Ann/notes.pdf is not a program
    unexplained: Ann/work.xyz is of an unknown kind
    ignored: Ann/__pycache__ looks like a backup or a tool's file
Files whose owner is unknown
    unexplained: late.pdf does not say whose it is, or which problem it is for
    ignored: README.md is a note or a tool's settings

1 student, 1 submission, 2 unexplained files
";
    assert_eq!((outcome.code, outcome.stdout.as_str()), (2, expected));
}

#[test]
fn no_file_of_one_student_changes_the_system_or_anothers_work() {
    for name in [
        "a_assignsubmission_file_sum.sh",
        "x_101_text.html",
        "x_attempt_2026-99-99-00-00-00_sum.sh",
    ] {
        let workspace = course(&[
            ("class/leeann_101_5001_sum.sh", ADDS),
            ("class/malmax_103_5003_sum.sh", ADDS),
            (&format!("class/malmax_103_5004_{name}"), ADDS),
        ]);

        let outcome = workspace.run("problems/sum --submissions class");
        assert_eq!(outcome.json["class"]["system"], "canvas", "{name}");
        assert_eq!(outcome.verdicts(), "AC AC", "{name}");
    }

    let own_folders = [
        ("class/ann/sum.sh", ADDS),
        ("class/bo/kimbo_102_5002_sum.sh", ADDS),
    ];
    let outcome = course(&own_folders).run("problems/sum --submissions class");
    assert_eq!(standings(&outcome), ["1 ann AC 2/2 2", "1 bo AC 2/2 2"]);
    assert!(outcome.json["class"]["system"].is_null());
}

#[test]
fn the_roster_tells_a_name_from_a_problem_in_it() {
    let workspace = course(&[("class/Ann Negate - sum.sh", ADDS)]);
    let outcome = with_roster(&workspace, "", "class", "Ann Negate\n");
    assert_eq!(standings(&outcome), ["1 Ann Negate missing AC 2/2 2"]);
}

#[test]
fn a_program_that_no_sample_tells_from_a_script_leaves_the_work_open() {
    let workspace = course(&[
        ("class/ann/work.sh", NEGATES),
        ("class/ann/test-negate.sh", "exit 1"),
        ("class/ann/sum.sh", ADDS),
    ]);

    let outcome = workspace.run("--submissions class");
    assert_eq!(outcome.verdicts(), "SKIP AC");
    outcome.assert_says("ann/work.sh does as well on the samples");
}

#[test]
fn hand_in_names_the_program_without_a_driver() {
    let workspace = course(&[
        ("problems/sum/problem.toml", "hand_in = 'adder'"),
        ("class/a/Adder.sh", PRINTS_THREE),
        ("class/a/sum.sh", ADDS),
        ("class/b/only.sh", ADDS),
        ("class/c/one.sh", ADDS),
        ("class/c/two.sh", "true"),
    ]);

    let outcome = workspace.run("problems/sum --submissions class");
    assert_eq!(
        judged(&outcome),
        ["a/Adder.sh WA", "b/only.sh AC", "c/sum SKIP"]
    );
    outcome.assert_says("neither c/one.sh nor c/two.sh is called `adder`");
}

#[test]
fn the_problems_own_folder_beats_the_others() {
    let workspace = Workspace::new(&[
        ("lab2/sample.in", "1 2"),
        ("lab2/sample.ans", "3"),
        ("lab2/problem.toml", "hand_in = 'box'"),
        ("class/ann/lab2/box.sh", "true"),
        ("class/ann/final/box.sh", ADDS),
        ("class/bo/lab2/box.sh", ADDS),
        ("class/bo/lab3/box.sh", PRINTS_THREE),
        ("class/cy/lab3/box.sh", ADDS),
        ("class/ed/lab2/main.sh", "true"),
        ("class/ed/final/box.sh", ADDS),
        ("class/di/000/box.sh", "true"),
        ("class/di/001/box.sh", PRINTS_THREE),
    ]);

    let outcome = workspace.run("lab2 --submissions class");
    assert_eq!(
        judged(&outcome),
        [
            "ann/lab2/box.sh WA",
            "bo/lab2/box.sh AC",
            "cy/lab2 SKIP",
            "di/001/box.sh AC",
            "ed/final/box.sh AC"
        ]
    );
    assert_eq!(outcome.result("001/box.sh")["attempts"][0]["verdict"], "WA");
    assert_eq!(outcome.code, 2);
}

#[test]
fn a_problem_that_is_refused_or_has_an_unused_checker_gives_no_gradebook() {
    for (file, reason) in [
        ("negate/1.run", "as a problem could not be read"),
        ("sum/check.sh", "is not used, so the class is not graded"),
    ] {
        let workspace = course(&[
            ("class/ann/sum.sh", ADDS),
            (&format!("problems/{file}"), "true"),
        ]);
        let outcome = with_roster(&workspace, "", "class", "ann\n");

        outcome.assert_says(reason);
        assert_eq!(
            (outcome.code, workspace.path("out.csv").exists()),
            (2, false)
        );
    }
}

#[test]
fn an_old_input_beside_a_program_does_not_take_the_place_of_the_tests() {
    let at_home = format!("[ -f input.txt ] && exec < input.txt\n{ADDS}");
    let workspace = course(&[
        ("class/ann/sum.sh", &at_home),
        ("class/ann/input.txt", "1 2\n"),
        (
            "class/bo/sum.sh",
            &format!("exec < input.txt || exit 1\n{ADDS}"),
        ),
        ("class/bo/input.txt", "1 2\n"),
    ]);
    assert_eq!(
        workspace.run("problems/sum --submissions class").verdicts(),
        "AC WA"
    );
}

#[test]
fn a_program_that_fails_beside_what_may_be_the_work_gets_no_zero() {
    let climbs = format!("cat ../../data.txt > /dev/null || exit 1\n{ADDS}");
    let workspace = course(&[
        ("class/a/sum/main.sh", "true"),
        ("class/a/sum final/main.sh", ADDS),
        ("class/b/sum/main.sh", "true"),
        ("class/b/final/work.sh", ADDS),
        ("class/c/2026-09-17/work.sh", ADDS),
        ("class/c/2026-09-24/loops.sh", "true"),
        ("class/d/main.sh", "true"),
        ("class/d/.venv/pyvenv.cfg", ""),
        ("class/d/.venv/work.sh", ADDS),
        ("class/e/sum.sh", &climbs),
        ("class/e/data.txt", ""),
        ("class/.venv/pyvenv.cfg", ""),
    ]);

    let outcome = workspace.run("problems/sum --submissions class");
    assert_eq!(outcome.verdicts(), "AC SKIP SKIP AC SKIP");
    outcome.assert_says("may need e/data.txt in another place");
}

#[test]
fn a_document_beside_a_program_for_every_problem_is_ignored() {
    let workspace = course(&[("class/ann/sum.sh", ADDS), ("class/ann/q2.docx", "")]);

    let outcome = workspace.accolade("list problems/sum --submissions class");
    assert_eq!(outcome.code, 0);
    assert!(outcome.stdout.contains("ignored: ann/q2.docx"));
}
