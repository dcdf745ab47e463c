//! Failures that may come from our choice of files, and grades that may go to the wrong place.

use crate::workspace::{Outcome, Workspace};

const RIGHT: &str = "read a b; echo $((a + b))\n";
const WRONG: &str = "echo 0\n";

fn class(files: &[(&str, &str)]) -> Workspace {
    let tests = [
        ("hw1/sample.in", "1 2\n"),
        ("hw1/sample.out", "3\n"),
        ("hw1/2.in", "2 2\n"),
        ("hw1/2.out", "4\n"),
    ];
    Workspace::new(&[&tests, files].concat())
}

fn grade(files: &[(&str, &str)]) -> Outcome {
    class(files).run("hw1 --submissions class")
}

#[test]
fn a_name_alone_does_not_choose_the_program_that_fails() {
    let outcome = grade(&[
        ("class/Ann/hw1.sh", "echo 3\n"),
        ("class/Ann/mine.sh", RIGHT),
        ("class/Bo/hw1.sh", RIGHT),
        ("class/Bo/mine.sh", "echo 3\n"),
    ]);
    assert_eq!((outcome.verdicts(), outcome.code), ("SKIP AC".into(), 2));
    outcome.assert_says("Ann/mine.sh does as well on the samples");
}

#[test]
fn work_that_cannot_be_opened_is_not_replaced_by_a_stub() {
    for (name, content) in [
        ("hw1.ipynb", "{}"),
        ("solution.rar", "Rar!"),
        ("mine.txt", "print(3)\n"),
        ("mine", "#include <stdio.h>\n"),
    ] {
        let outcome = grade(&[
            ("class/Ann/hw1.sh", WRONG),
            (&format!("class/Ann/{name}"), content),
            ("class/Bo/hw1.sh", WRONG),
        ]);
        assert_eq!(outcome.verdicts(), "SKIP WA", "{name}");
        outcome.assert_says(name);
    }
}

#[test]
fn a_later_upload_may_only_add_to_an_earlier_one() {
    let outcome = grade(&[
        (
            "class/1-77 - Ann Lee - Oct 14, 2026 915 PM - main.sh",
            RIGHT,
        ),
        (
            "class/1-77 - Ann Lee - Oct 14, 2026 916 PM - helper.sh",
            "true\n",
        ),
        ("class/2-77 - Bo Kim - Oct 14, 2026 915 PM - main.sh", RIGHT),
        ("class/2-77 - Bo Kim - Oct 14, 2026 916 PM - main.sh", WRONG),
    ]);
    assert_eq!(outcome.verdicts(), "SKIP WA");
    outcome.assert_says("lacks main.sh of an earlier one");
}

#[test]
fn a_numbered_file_may_be_a_further_part() {
    assert_eq!(
        grade(&[("class/Ann/hw1.sh", RIGHT), ("class/Ann/hw1-2.sh", WRONG)]).verdicts(),
        "SKIP"
    );
}

#[test]
fn a_folder_for_one_problem_may_hold_a_file_for_another() {
    let files = [
        ("hw2/sample.in", ""),
        ("hw2/sample.out", "9\n"),
        ("class/Ann/hw1/hw1_ann.sh", RIGHT),
        ("class/Ann/hw1/hw2_ann.sh", "echo 9\n"),
    ];
    assert_eq!(
        class(&files).run("hw1 hw2 --submissions class").verdicts(),
        "AC AC"
    );
}

#[test]
fn a_shared_student_id_merges_nobody() {
    let entry = |number, name| {
        format!(
            "submission_{number}:\n  :submitters:\n  - :name: {name}\n    :sid: N/A\n    :email: {name}@example.org\n"
        )
    };
    let metadata = entry(1, "ann") + &entry(2, "bo");
    let files = [
        ("class/submission_metadata.yml", &*metadata),
        ("class/submission_1/hw1.sh", RIGHT),
        ("class/submission_2/hw1.sh", WRONG),
    ];
    assert_eq!(grade(&files).verdicts(), "AC WA");
}

#[test]
fn a_gradebook_warns_of_what_it_changes_and_reads_a_thousand() {
    let roster = "Student,ID,SIS User ID,SIS Login ID,Section,Midterm (77)\n    Points Possible,,,,,\"1,000\"\n\"Lee, Ann\",101,,,,55\n";
    let workspace = class(&[
        ("class/leeann_101_5001_hw1.sh", RIGHT),
        ("roster.csv", roster),
    ]);

    workspace
        .run("hw1 --submissions class --roster roster.csv --gradebook out.csv")
        .assert_says("changes 1 grade that the column `Midterm` had");
    assert!(
        std::fs::read_to_string(workspace.path("out.csv"))
            .unwrap()
            .ends_with(",101,,,,1000\n")
    );
}

#[test]
fn work_that_the_download_lacks_gets_no_zero() {
    let roster = "Identifier,Full name,Status,Grade,Maximum Grade\nParticipant 1,Ann Lee,Submitted for grading,,10\n\
        Participant 2,Bo Kim,Submitted for grading,,10\nParticipant 3,Cy Day,No submission,,10\n";
    let workspace = class(&[
        ("class/Ann Lee_1_assignsubmission_file/hw1.sh", RIGHT),
        ("roster.csv", roster),
    ]);

    workspace.run("hw1 --submissions class --roster roster.csv --gradebook out.csv --missing zero");
    let written = std::fs::read_to_string(workspace.path("out.csv")).unwrap();
    let grades: Vec<_> = written
        .lines()
        .skip(1)
        .map(|line| line.split(',').nth(3).unwrap())
        .collect();
    assert_eq!(grades, ["10", "", "0"]);
}

#[test]
fn a_bare_number_gives_no_zero_as_it_may_number_the_exercises() {
    let outcome = grade(&[
        ("class/a/001/main.sh", RIGHT),
        ("class/a/002/main.sh", WRONG),
        ("class/b/main.sh", RIGHT),
        ("class/b/main (1).sh", WRONG),
        // These say that they are attempts, name the problem, or are all that there is.
        ("class/c/attempt 1/main.sh", RIGHT),
        ("class/c/attempt 2/main.sh", WRONG),
        ("class/d/hw1.sh", RIGHT),
        ("class/d/hw1 (1).sh", WRONG),
        ("class/e/main (1).sh", WRONG),
    ]);

    assert_eq!(outcome.verdicts(), "SKIP SKIP WA WA WA");
    outcome.assert_says("002 may be a further part, and not a new attempt");
}

#[test]
fn only_the_first_of_many_possible_programs_are_named() {
    let workspace = class(&[]);
    for name in ["a", "b", "c", "d", "e"] {
        workspace.write(&format!("class/Ann/{name}.sh"), format!("echo {name}"));
    }

    let outcome = workspace.run("hw1 --submissions class");
    outcome.assert_says("Ann/a.sh or Ann/b.sh or one of 3 other files could be the program");
}
