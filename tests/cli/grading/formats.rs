//! Every format tells the same story as the terminal.

use std::fs;
use std::os::unix::fs::MetadataExt;

use super::*;
use crate::browser::evaluate;
use crate::workspace::has;

const ALL_FORMATS: &str = "-r grades.csv -r junit.xml -r summary.md -r report.html";

#[test]
fn a_class_is_graded_alike_in_every_format() {
    if !has(&["gcc"]) {
        return;
    }

    let workspace = course(&[
        ("class/accepted/sum.sh", ADDS),
        ("class/accepted/negate.sh", NEGATES),
        ("class/wrong/sum.sh", PRINTS_THREE),
        ("class/wrong/negate.sh", "exit 3\n"),
        ("class/slow/sum.sh", ADDS),
        (
            "class/slow/negate.c",
            "#include <time.h>\nint main(void) { while (clock() < 5 * CLOCKS_PER_SEC); }",
        ),
        ("class/broken/sum.c", "int main( {"),
        ("class/absent/.keep", ""),
    ]);

    let outcome = workspace.run(&format!("--submissions class -t 0.5 {ALL_FORMATS}"));
    assert_eq!(outcome.code, 0);
    let expected = [
        "1 accepted AC 1/1 AC 2/2 3",
        "2 slow TLE 0/1 AC 2/2 2",
        "3 wrong RTE 0/1 WA 1/2 1",
        "4 absent missing missing 0",
        "4 broken missing CE 0",
    ];
    assert_eq!(standings(&outcome), expected);
    assert_eq!(outcome.verdicts(), "SKIP AC SKIP TLE RTE SKIP AC CE AC WA");
    assert_eq!(outcome.result("absent/sum")["missing"], true);
    assert!(outcome.result("wrong/sum.sh")["as_expected"].is_null());

    assert_eq!(
        read(&workspace, "grades.csv"),
        "\u{feff}contestant,negate,sum,total,rank,negate verdict,sum verdict,id,max,percent\r\n\
         accepted,1,2,3,1,AC,AC,,3,100\r\nslow,0,2,2,2,TLE,AC,,3,66.67\r\nwrong,0,1,1,3,RTE,WA,,3,33.33\r\n\
         absent,0,0,0,4,missing,missing,,3,0\r\nbroken,0,0,0,4,missing,CE,,3,0\r\n"
    );

    assert_eq!(
        junit_faults(&workspace),
        [
            "negate.absent (solution) skipped SKIP",
            "negate.broken (solution) skipped SKIP",
            "negate.slow 1 failure TLE",
            "negate.wrong 1 failure RTE",
            "sum.absent (solution) skipped SKIP",
            "sum.broken (solution) failure CE",
            "sum.wrong secret failure WA",
        ]
    );

    let markdown = read(&workspace, "summary.md")
        .replace("**", "")
        .replace(" | ", " ");
    let rows: Vec<_> = markdown
        .lines()
        .filter_map(|line| line.strip_prefix("| ")?.strip_suffix(" |"))
        .collect();
    assert_eq!(rows[1..], expected);

    fs::copy(workspace.path("run.json"), workspace.path("saved.json")).unwrap();
    let again = workspace.accolade(&format!(
        "report saved.json {}",
        ALL_FORMATS.replace("-r ", "-r again/")
    ));
    assert_eq!((again.code, standings(&again)), (0, standings(&outcome)));
    for name in ["grades.csv", "junit.xml", "summary.md", "report.html"] {
        assert!(
            read(&workspace, name) == read(&workspace, &format!("again/{name}")),
            "{name}"
        );
    }
    assert!(
        outcome
            .stdout
            .starts_with(&workspace.accolade("report saved.json").stdout)
    );

    if has(&["chromium"]) {
        let rows =
            "return all('#standings tbody tr').map((row) => [...row.cells].map(text).join(' '))";
        assert_eq!(
            evaluate(&workspace, "report.html", rows),
            serde_json::json!(expected)
        );
    }
}

#[test]
fn without_contestants_only_a_missed_expectation_is_a_failure() {
    let workspace = course(&[
        ("solutions/sum/accepted/three.sh", PRINTS_THREE),
        ("solutions/sum/wrong_answer/right.sh", ADDS),
        ("solutions/sum/wrong_answer/zero.sh", "echo 0\n"),
    ]);

    assert_eq!(
        workspace.run(&format!("problems/sum {ALL_FORMATS}")).code,
        1
    );

    assert_eq!(
        junit_faults(&workspace),
        [
            "sum.accepted/three_sh secret failure WA",
            "sum.wrong_answer/right_sh (solution) failure AC",
            "sum.wrong_answer/zero_sh secret skipped SKIP",
        ]
    );

    assert_eq!(
        sheet(&workspace),
        [
            "accepted/three.sh,1,1,WA",
            "wrong_answer/right.sh,2,2,AC",
            "wrong_answer/zero.sh,0,0,WA (1 not run)"
        ]
    );

    let markdown = read(&workspace, "summary.md");
    assert!(markdown.starts_with("## accolade: 3 solutions, 1 as expected, 2 not as expected\n"));
    assert!(markdown.contains("| sum | accepted/three.sh | WA 1/2 | ❌ AC |"));
    assert!(markdown.contains("714242"));
}

#[test]
fn tests_that_a_filter_leaves_out_are_not_shown_as_passed() {
    let workspace = course(&[
        ("class/a/sum.sh", "echo 0\n"),
        ("class/b/sum.sh", ADDS),
        ("class/b/negate.sh", NEGATES),
    ]);

    let options = format!("--submissions class --test secret --feedback pages {ALL_FORMATS}");
    let outcome = workspace.run(&options);
    assert_eq!(standings(&outcome), ["1 b AC 1/1 1", "2 a WA 0/1 0"]);
    outcome.assert_says("2 tests left out by --test");
    assert!(read(&workspace, "pages/b.html").contains("left out by --test"));
    assert_eq!(
        sheet(&workspace),
        ["b,1,1,1,AC (1 not run),,,", "a,0,0,2,WA (1 not run),,,"]
    );

    let faults = [
        "sum.a sample skipped SKIP",
        "sum.a secret failure WA",
        "sum.b sample skipped SKIP",
    ];
    assert_eq!(junit_faults(&workspace), faults);
    assert_eq!(outcome.stderr, "");
}

#[test]
fn a_stale_answer_file_is_pointed_at() {
    let workspace = course(&[
        ("class/a/sum.sh", ADDS),
        ("class/b/sum.sh", ADDS),
        ("class/c/sum.sh", PRINTS_THREE),
    ]);
    workspace.write("problems/sum/secret.ans", "9\n");

    let outcome = workspace.run(&format!("--submissions class {ALL_FORMATS}"));
    let warning = "problems/sum/secret.ans: this answer may be stale: no solution passes, and 2 solutions fail in the same way";
    outcome.assert_says(warning);
    assert_eq!(outcome.json["warnings"], serde_json::json!([warning]));
    assert!(
        ["summary.md", "report.html", "junit.xml"]
            .iter()
            .all(|name| read(&workspace, name).contains(warning))
    );
}

#[test]
fn a_jurys_accepted_solutions_point_at_a_stale_answer() {
    let workspace = Workspace::new(&[
        (
            "sum/problem.yaml",
            "problem_format_version: 2025-09\nname: Sum\nlimits: {time_limit: 1}\n",
        ),
        ("sum/data/secret/1.in", "1 2\n"),
        ("sum/data/secret/1.ans", "9\n"),
        ("sum/submissions/accepted/a.sh", ADDS),
        ("sum/submissions/accepted/b.sh", ADDS),
    ]);

    workspace
        .run("sum")
        .assert_says("sum/data/secret/1.ans: this answer may be stale");
}

#[test]
fn an_answer_is_not_doubted_on_poor_evidence() {
    let silent = "true\n";
    for (first, second, third) in [
        (PRINTS_THREE, PRINTS_THREE, ADDS),
        (silent, silent, PRINTS_THREE),
    ] {
        let workspace = course(&[
            ("class/a/sum.sh", first),
            ("class/b/sum.sh", second),
            ("class/c/sum.sh", third),
        ]);

        assert_eq!(
            workspace.run("--submissions class").json["warnings"],
            serde_json::json!([])
        );
    }
}

#[test]
fn report_paths_are_checked_before_judging() {
    let workspace = course(&[("class/a/sum.sh", ADDS), ("folder.csv/file", "")]);
    let too_long = format!("-r {}.csv", "n".repeat(300));
    for (option, cause) in [
        ("-r grades.xlsx", "must end in one of"),
        ("-r folder.csv", "is a directory"),
        ("-r folder.csv/file/a.md", "not a directory"),
        ("--feedback folder.csv/file", "not a directory"),
        (&too_long, "cannot write the report"),
    ] {
        let outcome = workspace.run(&format!("--submissions class {option}"));
        outcome.assert_says(cause);
        assert_eq!((outcome.code, outcome.stdout.as_str()), (2, ""));
    }
}

#[test]
fn the_latest_reports_replace_the_old_ones_in_one_step() {
    let workspace = course(&[("solutions/sum/a.sh", ADDS), ("reports/latest.html", "")]);
    let old = fs::File::open(workspace.path("reports/latest.html")).unwrap();

    assert_eq!(workspace.accolade("run problems/sum").code, 0);
    assert_eq!(
        file_names(&workspace, "reports"),
        ["latest.html", "latest.json"]
    );
    assert!(read(&workspace, "reports/latest.html").starts_with("<!DOCTYPE html>"));
    assert_eq!(
        old.metadata()
            .map(|file| (file.size(), file.nlink()))
            .unwrap(),
        (0, 0)
    );
}

#[test]
fn the_size_of_a_saved_run_does_not_follow_the_output_or_the_source() {
    let noisy = format!(
        "seq 200000\nseq 200000 >&2\nexit\n{}",
        "# padding\n".repeat(50_000)
    );
    let workspace = course(&[("class/a/sum.sh", &noisy)]);

    let outcome = workspace.run("--submissions class");
    let source = outcome.result("sum.sh")["source"][0]["text"]
        .as_str()
        .unwrap();
    assert!(source.starts_with("seq 200000\n") && source.ends_with('…'));
    assert!(read(&workspace, "run.json").len() < 50_000);
}

#[test]
fn a_replaced_report_keeps_its_mode() {
    use std::os::unix::fs::PermissionsExt;

    let workspace = saved_run(|_| {});
    workspace.write("grades.csv", "");
    fs::set_permissions(
        workspace.path("grades.csv"),
        fs::Permissions::from_mode(0o666),
    )
    .unwrap();

    assert_eq!(
        workspace.accolade("report saved.json -r grades.csv").code,
        0
    );
    let metadata = workspace.path("grades.csv").metadata().unwrap();
    assert_eq!(metadata.permissions().mode() & 0o777, 0o666);
}
