//! The teacher's own decisions.

use super::*;

const RUN: &str = "problems/sum --submissions class";

fn class() -> Workspace {
    course(&[
        ("class/Ann_1_assignsubmission_file/one.sh", PRINTS_THREE),
        ("class/Ann_1_assignsubmission_file/two.sh", ADDS),
        ("class/Ann_2_assignsubmission_file/sum.rar", ""),
        ("class/Bo Kim_3_assignsubmission_file/sum.sh", ADDS),
    ])
}

#[test]
fn overrides_settle_what_was_not_judged_and_show_their_reason() {
    let workspace = class();
    let overrides = "\u{feff}Contestant;PROBLEM;Points;File;Reason\r\n;;;;\r\n1;Sum;;Two.sh;\r\nAnn (2);sum;1,5;;=seen in class\r\nbo_kim;negate;1;;\r\n";
    workspace.write("overrides.csv", overrides);

    let outcome = workspace.run(&format!(
        "{RUN} --overrides overrides.csv -r grades.csv -r a.md -r a.html --feedback pages"
    ));
    let rows = [
        "Ann,2,2,1,AC,1,2,100",
        "Bo Kim,2,2,1,AC,3,2,100",
        "Ann,1.5,1.5,3,overridden to 1.5: =seen in class,2,2,75",
    ];
    assert_eq!(
        (outcome.code, sheet(&workspace)),
        (0, rows.map(String::from).into())
    );
    outcome.assert_says("Ann (2), sum: overridden to 1.5: =seen in class");

    for report in ["a.md", "a.html", "pages/Ann 2.html"] {
        assert!(
            read(&workspace, report).contains("seen in class"),
            "{report}"
        );
    }
    assert!(!read(&workspace, "pages/Ann 1.html").contains("seen in class"));
}

#[test]
fn a_saved_run_takes_points_but_not_another_file() {
    let workspace = class();
    workspace.accolade(&format!("run {RUN} -r saved.json"));

    workspace.write(
        "overrides.csv",
        "contestant,problem,points\n2,sum,1\n3,sum,0\n",
    );
    let outcome = workspace.accolade("report saved.json --overrides overrides.csv -r run.json");
    assert_eq!(
        standings(&outcome)[..2],
        ["1 Ann (2) overridden 1/2 1", "- Ann (1) not judged 0+?"]
    );
    assert_eq!(outcome.json["errors"].as_array().unwrap().len(), 1);

    workspace.write("overrides.csv", "contestant,problem,file\n1,sum,two.sh\n");
    workspace
        .accolade("report saved.json --overrides overrides.csv")
        .assert_says("overrides.csv:2: this run did not judge");
}

#[test]
fn a_mistake_in_the_overrides_is_an_error_with_its_line_before_any_judging() {
    let workspace = class();
    for (rows, error) in [
        ("Ann,sum,1,", ":2: `Ann` could be `Ann (1)` or `Ann (2)`"),
        ("Cy,sum,1,", ":2: `Cy` is not in this class"),
        ("1,summ,1,", ":2: `summ` is not a problem of this run"),
        ("1,sum,many,", ":2: `many` is not a number"),
        (
            "1,sum,,three.sh",
            ":2: `Ann (1)` handed in no program called `three.sh`",
        ),
        (
            "1,sum,1,\n\n1,sum,2,",
            ":4: an earlier row is for `Ann (1)` and sum too",
        ),
        (
            "1,sum,1,5,",
            ":2: `Ann (1)` handed in no program called `5`",
        ),
        ("1,sum,1,,x", ":2: has more cells than headings"),
    ] {
        workspace.write(
            "overrides.csv",
            format!("contestant,problem,points,file\n{rows}\n"),
        );
        let outcome = workspace.run(&format!("{RUN} --overrides overrides.csv"));
        outcome.assert_says(&format!("overrides.csv{error}"));
        assert_eq!((outcome.code, outcome.stdout.as_str()), (2, ""));
    }
}

#[test]
fn adjust_adds_to_the_judged_points_and_a_signed_number_never_replaces_them() {
    let workspace = course(&[
        ("class/ann/sum.sh", ADDS),
        ("class/ben/sum.sh", ADDS),
        ("class/cy/sum.rar", ""),
    ]);
    let run_with = |rows: &str, options: &str| {
        workspace.write(
            "overrides.csv",
            format!("Week 3,,\ncontestant,problem,points,adjust,reason\n{rows}"),
        );
        workspace.run(&format!(
            "{RUN} --overrides overrides.csv -r grades.csv {options}"
        ))
    };

    let outcome = run_with("ann,sum,,+2,\nben,sum,,-0.5,late\ncy,sum,,1,", "");
    let rows = [
        "ann,4,4,1,AC (adjusted by +2),,2,200",
        "ben,1.5,1.5,2,AC (adjusted by -0.5: late),,2,75",
        "cy,,,,not judged (adjusted by +1),,2,",
    ];
    assert_eq!(
        (outcome.code, sheet(&workspace)),
        (2, rows.map(String::from).into())
    );
    outcome.assert_says("overrides.csv:3: gives 4 points, and sum has at most 2");
    outcome.assert_says("overrides.csv:5: adjusts work that has no points");
    run_with("cy,sum,100,,", "")
        .assert_says("overrides.csv:3: gives 100 points, and sum has at most 2");

    for (rows, options, cause) in [
        ("ann,sum,+2,,", "", "`+2` has a sign"),
        (
            "ann,sum,,-1,",
            "--standings icpc",
            "have no points to adjust",
        ),
    ] {
        let outcome = run_with(rows, options);
        outcome.assert_says(cause);
        assert!(outcome.code == 2 && outcome.json.is_null());
    }
}

#[test]
fn adjust_replaces_no_grade_of_somebody_who_handed_in_nothing() {
    let workspace = course(&[
        ("class/ann/sum.sh", ADDS),
        ("roster.csv", "name,points\nann,\ncy,7\n"),
        ("overrides.csv", "contestant,problem,adjust\ncy,sum,1\n"),
    ]);

    let outcome = workspace.run(&format!(
        "{RUN} --roster roster.csv --overrides overrides.csv --gradebook upload.csv"
    ));
    outcome.assert_says("adjusts work that was not handed in");
    assert_eq!(read(&workspace, "upload.csv"), "name,points\nann,2\ncy,7\n");
}
