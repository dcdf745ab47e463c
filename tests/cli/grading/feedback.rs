//! A contestant's page holds their own work, and nothing of hidden tests.

use super::*;
use crate::browser::evaluate;
use crate::running::setting::settings;
use crate::workspace::has;

/// Puts the input into its output, its stderr and its exit code.
const SPIES: &str =
    "read a b\necho \"out $b\"\necho \"err $b\" >&2\n[ $a = 1 ] || exit $((b % 100))\n";

#[test]
fn hidden_tests_and_other_contestants_are_left_out() {
    let workspace = course(&[
        ("class/spy/sum.sh", SPIES),
        ("class/rival/sum.sh", ADDS),
        ("class/rival/extra.sh", ""),
    ]);

    let outcome = workspace.run("--submissions class --feedback pages");
    assert_eq!(
        (outcome.code, file_names(&workspace, "pages")),
        (0, vec!["rival.html".into(), "spy.html".into()])
    );

    let page = read(&workspace, "pages/spy.html");
    assert!(page.contains("err 2") && page.contains("b % 100"));
    for secret in [
        "710000",
        "err 4242",
        "out 4242",
        "714242",
        "code 42",
        "rival",
        "a + b",
        "--submissions",
    ] {
        assert!(!page.contains(secret), "{secret}");
    }

    if has(&["chromium"]) {
        let script = "await click(all('.row .cell.RTE')[0]); return [text(one('h1')), text(one('.test .conditions')), ...all('.test p').map(text)]";
        let kind = "crashed, or ended with the wrong exit code";
        let shown = [
            "Feedback for spy",
            "run-time error",
            kind,
            "The contents of this test are not shown.",
        ];
        assert_eq!(
            evaluate(&workspace, "pages/spy.html", script),
            serde_json::json!(shown)
        );
    }

    workspace.write("saved.json", outcome.json.to_string());
    let outcome = workspace.accolade("report saved.json --feedback pages --reveal-tests");
    assert_eq!(outcome.code, 0);
    let page = read(&workspace, "pages/spy.html");
    assert!(page.contains("710000 4242") && page.contains("code 42") && !page.contains("rival"));
}

#[test]
fn explanations_hints_and_the_checkers_faults_are_left_out() {
    let workspace = saved_run(|run| {
        run["results"][1]["tests"][4]["detail"]["hint"] = "SECRET".into();
        run["results"][1]["tests"][4]["detail"]["dialogue"] = "SECRET".into();
        run["results"][1]["tests"][0]["verdict"] = "JE".into();
        run["results"][1]["tests"][0]["message"] = "SECRET".into();
        run["results"][6]["verdict"] = "JE".into();
        run["results"][6]["message"] = "SECRET".into();
    });

    workspace.accolade("report saved.json -r report.html --feedback pages");
    for secret in ["SECRET", "the tour is valid", "A1B3A5"] {
        assert!(read(&workspace, "report.html").contains(secret), "{secret}");
        assert!(
            !read(&workspace, "pages/Team Castle.html").contains(secret),
            "{secret}"
        );
    }
    assert!(read(&workspace, "pages/Team Pawn.html").contains("error: expected"));
}

#[test]
fn no_name_leads_out_of_the_folder_or_onto_anothers_page() {
    let long = "é".repeat(300);
    let names = [
        "../escaped",
        "..",
        "a/b",
        "a_b",
        "Kim",
        "kim",
        "",
        "-rf\n",
        &long,
        &format!("{long}2"),
    ];
    let workspace = saved_run(|run| {
        for (index, name) in names.iter().enumerate() {
            run["results"][index]["contestant"] = (*name).into();
        }
    });

    let outcome = workspace.accolade("report saved.json --feedback pages");
    assert_eq!(outcome.code, 0);
    assert_eq!(file_names(&workspace, "."), ["pages", "saved.json"]);
    let pages: std::collections::HashSet<_> = file_names(&workspace, "pages")
        .iter()
        .map(|name| name.to_lowercase())
        .collect();
    assert_eq!(pages.len(), names.len());
    assert!(
        pages
            .iter()
            .all(|name| name.ends_with(".html") && !name.starts_with(['.', '-']))
    );
}

#[test]
fn feedback_needs_contestants() {
    let workspace = course(&[("a.sh", ADDS)]);
    workspace.write(
        "saved.json",
        workspace.run("problems/sum -s a.sh").json.to_string(),
    );

    for command in ["run -s a.sh", "report saved.json"] {
        let outcome = workspace.accolade(&format!("{command} --feedback pages"));
        outcome.assert_says("--feedback needs the work of a class");
        assert_eq!(outcome.code, 2);
    }
}

#[test]
fn a_sample_finds_no_trace_of_a_hidden_test() {
    // The hidden test uses up inode numbers and process ids, and the sample checks how many are
    // gone.
    let script = "read hidden; for i in $(seq $hidden); do (: > $i); done; : > last
        [ $(($(stat -c %i last) + $$)) -lt 100 ] && echo clean || echo traces";
    for setting in settings().filter(|setting| setting.level == "namespaces") {
        let workspace = Workspace::new(&[
            ("p/1.in", "100"),
            ("p/sample.in", "0"),
            ("class/spy.sh", script),
        ]);
        workspace.write("p/1.ans", "clean");
        workspace.write("p/sample.ans", "clean");

        for solutions in ["--submissions class", "-s class/spy.sh"] {
            let outcome = setting.run(&workspace, &format!("p {solutions} -j 1"));
            assert_eq!(outcome.test_verdicts("spy.sh"), "WA AC");
        }
    }
}

#[test]
fn a_contestants_samples_end_before_a_hidden_test_starts() {
    let workspace = Workspace::new(&[("p/1.in", "hidden 0"), ("p/sample.in", "sample 0.3")]);
    workspace.write("p/1.ans", "done");
    workspace.write("p/sample.ans", "");
    let log = workspace.path("log");
    workspace.write(
        "class/spy.sh",
        format!(
            "read name time; sleep $time; echo $name >> {}",
            log.display()
        ),
    );

    workspace.run("p --submissions class -j 2 --sandbox off");
    assert_eq!(read(&workspace, "log"), "sample\nhidden\n");
}

#[test]
fn a_secret_folder_that_is_named_as_the_problem_has_no_samples() {
    let workspace = Workspace::new(&[("secret/example.in", ""), ("secret/example.ans", "")]);
    assert_eq!(
        workspace.run("secret -c true").json["problems"][0]["samples"],
        serde_json::json!([])
    );
}

#[test]
fn a_page_does_not_change_with_the_time_or_memory_of_a_hidden_test() {
    let page_with = |scale: f64| {
        let workspace = saved_run(|run| {
            for test in run["results"][1]["tests"].as_array_mut().unwrap() {
                if !test["name"].as_str().unwrap().contains("sample") {
                    test["cpu_ms"] = (137.0 * scale).into();
                    test["wall_ms"] = (137.0 * scale).into();
                    test["memory_kib"] = ((58_000.0 * scale) as u64).into();
                }
            }
        });

        let outcome = workspace.accolade("report saved.json --feedback pages");
        assert_eq!(outcome.code, 0);
        read(&workspace, "pages/Team Castle.html")
    };

    assert!(page_with(1.0) == page_with(3.0));
    assert!(page_with(1.0).contains("<p>the output is wrong</p>"));
}

#[test]
fn a_teacher_is_told_of_a_problem_whose_tests_are_all_hidden() {
    let workspace = course(&[("class/ann/sum.sh", ADDS)]);

    let outcome = workspace.run("--submissions class --feedback pages");
    outcome.assert_says("shows no input or output for negate, as");
    let outcome = workspace.run("--submissions class --feedback pages --reveal-tests");
    assert_eq!(outcome.stderr, "");
}
