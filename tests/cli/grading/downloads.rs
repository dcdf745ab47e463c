//! Each course system's download, as it comes.

use serde_json::json;

use super::*;

const USES_HELPER: &str = ". \"$(dirname \"$0\")/helper.sh\"\nread a b\nadd $a $b\n";
const HELPER: &str = "add() { echo $(($1 + $2)); }\n";

/// Judges `sum` on a zip of these files.
fn judge(files: &[(&str, &str)]) -> (Workspace, Outcome) {
    let workspace = course(&[]);
    workspace.write("download.zip", zip_of_texts(files));
    let outcome =
        workspace.run("problems/sum --submissions download.zip -r grades.csv --feedback pages");
    (workspace, outcome)
}

#[test]
fn moodle_gives_a_row_for_each_id() {
    for separator in ["/", "_/", "_"] {
        let names = [
            ("Ann Lee_101_assignsubmission_file", "main.sh", USES_HELPER),
            ("Ann Lee_101_assignsubmission_file", "helper.sh", HELPER),
            (
                "Ann Lee_101_assignsubmission_onlinetext",
                "onlinetext.html",
                "<p>Hello</p>",
            ),
            ("Bo Kim_102_assignsubmission_file", "sum_final(2).sh", ADDS),
            ("Bo Kim_102_assignsubmission_file", "report.pdf", ""),
            ("Bo Kim_103_assignsubmission_file", "sum.sh", PRINTS_THREE),
            (
                "Cy_104_assignsubmission_onlinetext",
                "onlinetext.html",
                "<p>echo 3</p>",
            ),
        ]
        .map(|(prefix, file, content)| (format!("{prefix}{separator}{file}"), content));
        let files = names
            .each_ref()
            .map(|(name, content)| (name.as_str(), *content));
        let (workspace, outcome) = judge(&files);

        let rows = [
            "Ann Lee,2,2,1,AC,101,2,100",
            "Bo Kim,2,2,1,AC,102,2,100",
            "Bo Kim,1,1,3,WA,103,2,50",
            "Cy,,,,not judged,104,2,",
        ];
        assert_eq!(
            (outcome.code, sheet(&workspace)),
            (2, rows.map(String::from).into()),
            "{separator}"
        );
        assert_eq!(
            standings(&outcome)[1..3],
            ["1 Bo Kim (102) AC 2/2 2", "3 Bo Kim (103) WA 1/2 1"]
        );
        assert_eq!(
            file_names(&workspace, "pages"),
            [
                "Ann Lee 101.html",
                "Bo Kim 102.html",
                "Bo Kim 103.html",
                "Cy 104.html"
            ]
        );
        outcome.assert_says("Cy (104) typed text");
    }
}

#[test]
fn the_download_of_one_late_student_is_one_student() {
    let (_, outcome) = judge(&[
        ("Bo_7_assignsubmission_file/main.sh", USES_HELPER),
        ("Bo_7_assignsubmission_file/helper.sh", HELPER),
    ]);
    assert_eq!(
        (outcome.code, judged(&outcome)),
        (0, vec!["Bo (7)/main.sh AC".into()])
    );
}

#[test]
fn two_moodle_assignments_are_refused() {
    let workspace = course(&[
        ("class/sum/Bo_7_assignsubmission_file/a.sh", ADDS),
        ("class/negate/Bo_9_assignsubmission_file/a.sh", NEGATES),
    ]);
    let outcome = workspace.run("--submissions class");
    outcome.assert_says("several Moodle assignments");
    assert_eq!(outcome.code, 2);
}

#[test]
fn canvas_files_get_their_names_back() {
    let (_, outcome) = judge(&[
        ("leeann_1001_5001_main-2.sh", USES_HELPER),
        ("leeann_1001_5002_helper-1.sh", HELPER),
        ("kimbo_LATE_1002_5003_sum.sh", ADDS),
        ("kimbo_1003_5004_sum.sh", PRINTS_THREE),
        ("team_1_1004_5005_2_sum.sh", ADDS),
        ("zed_1009_text.html", ""),
    ]);

    let expected = [
        "kimbo (1002)/sum.sh AC",
        "kimbo (1003)/sum.sh WA",
        "leeann (1001)/main.sh AC",
        "team_1 (1004)/2_sum.sh AC",
        "zed (1009)/sum SKIP",
    ];
    assert_eq!(judged(&outcome), expected);
    assert_eq!(outcome.result("(1002)/sum.sh")["attempts"][0]["late"], true);
    assert_eq!(outcome.result("(1009)/sum")["missing"], json!(null));
}

#[test]
fn names_with_numbers_are_not_taken_for_canvas() {
    let (_, outcome) = judge(&[
        ("cs_101_2026_ann.sh", ADDS),
        ("cs_101_2026_bo.sh", PRINTS_THREE),
        ("hw_1_2_cy.sh", ADDS),
    ]);
    assert_eq!(outcome.verdicts(), "AC WA AC");
}

#[test]
fn blackboard_attempts_belong_to_the_person_on_the_receipt() {
    let receipt = "\u{feff}Name: Ann Lee (a_lee)\r\nAssignment: HW_1\r\n";
    let (_, outcome) = judge(&[
        ("HW_1_a_lee_attempt_2026-10-01-09-00-00.txt", receipt),
        (
            "HW_1_a_lee_attempt_2026-10-01-09-00-00_sum.sh",
            PRINTS_THREE,
        ),
        ("HW_1_a_lee_attempt_2026-10-01-23-10-00.txt", receipt),
        ("HW_1_a_lee_attempt_2026-10-01-23-10-00_main.sh", ADDS),
        ("HW_1_a_lee_attempt_2026-10-02-08-00-00.txt", receipt),
        ("HW_1_a_lee_attempt_2026-10-02-08-00-00_report.pdf", ""),
        (
            "HW_1_bk_attempt_2026-10-01-11-00-00.txt",
            "Name: Bo Kim (bk)\nSubmission Field: echo 3\n",
        ),
    ]);

    assert_eq!(
        judged(&outcome),
        [
            "Ann Lee (a_lee)/2026-10-01 23:10:00/main.sh AC",
            "Bo Kim (bk)/sum SKIP"
        ]
    );
    assert_eq!(
        outcome.result("main.sh")["attempts"][0]["time"],
        "2026-10-01 09:00:00"
    );
}

#[test]
fn brightspace_attempts_are_in_the_order_of_their_times() {
    for separator in ["/", " - "] {
        let names = [
            (
                "21-900 - Ann Lee-Park - Oct 1, 2026 915 AM",
                "sum.sh",
                "echo 0",
            ),
            (
                "21-900 - Ann Lee-Park - Oct 1, 2026 1159 PM",
                "sum - 2026 edition.sh",
                ADDS,
            ),
            (
                "21-900 - Ann Lee-Park - Sep 30, 2026 1200 PM",
                "sum.sh",
                PRINTS_THREE,
            ),
            ("22-900 - Bo Kim- Oct 1, 2026 200 PM", "main.sh", ADDS),
        ]
        .map(|(prefix, file, content)| (format!("{prefix}{separator}{file}"), content));
        let files: Vec<_> = names
            .iter()
            .map(|(name, content)| (name.as_str(), *content))
            .chain([("index.html", "")])
            .collect();

        let (workspace, outcome) = judge(&files);
        assert_eq!(
            sheet(&workspace),
            [
                "Ann Lee-Park,2,2,1,AC,21,2,100,3",
                "Bo Kim,2,2,1,AC,22,2,100,1"
            ]
        );
        let attempts = outcome.result("edition.sh")["attempts"]
            .as_array()
            .unwrap()
            .iter();
        assert!(
            attempts
                .map(|attempt| attempt["points"].as_f64().unwrap())
                .eq([1.0, 0.0, 2.0])
        );
        assert_eq!(outcome.stderr, "");
    }
}

#[test]
fn gradescope_names_come_from_the_metadata() {
    let metadata = "---\nsubmission_1:\n  :submitters:\n  - :name: Ann Lee\n    :sid: '007'\n    :email: a@example.edu\n  \
        - :name: Bo Kim\n    :sid: \n    :email: b@example.edu\n  :created_at: 2026-10-01 09:30:00.123000000 Z\n  \
        :results:\n    output: !binary |-\n      AAAA\n...\nsubmission_2:\n  :submitters: []\n";

    let (_, outcome) = judge(&[
        ("assignment_5_export/submission_metadata.yml", metadata),
        ("assignment_5_export/submission_1/sum.sh", ADDS),
        ("assignment_5_export/submission_2/sum.sh", PRINTS_THREE),
    ]);
    assert_eq!(
        judged(&outcome),
        [
            "Ann Lee (007)/sum.sh AC",
            "Bo Kim (b@example.edu)/sum.sh AC",
            "submission_2/sum.sh WA"
        ]
    );
    assert_eq!(
        outcome.result("(007)/sum.sh")["attempts"][0]["time"],
        "2026-10-01 09:30:00"
    );
}

#[test]
fn github_classroom_repositories_are_named_after_users() {
    let workspace = course(&[
        ("sum-task-submissions/sum-task-ann-lee/main.sh", ADDS),
        (
            "sum-task-submissions/sum-task-ann-lee/.git/hooks/pre-commit.sh",
            "",
        ),
        ("sum-task-submissions/sum-task-bo/README.md", "The task"),
        (
            "roster.csv",
            "identifier,github_username,github_id,name\ns1,Ann-Lee,5,\ns2,bo,6,\ns3,,,\n",
        ),
    ]);

    workspace
        .run("problems/sum --submissions sum-task-submissions --roster roster.csv -r grades.csv");
    assert_eq!(
        sheet(&workspace),
        [
            "ann-lee,2,2,1,AC,ann-lee,2,100",
            "bo,0,0,2,missing,bo,2,0",
            "s3,0,0,2,missing,s3,2,0"
        ]
    );
}

#[test]
fn classroom_50_repositories_are_named_after_users_in_any_folder() {
    let scores = "username,first_name,last_name,submission_tag\nAnn-Lee,Ann,Lee,\nlee,Bo,Lee,\n";
    for folder in ["cs-1-sum_submissions_2026_10_01_T_09_30_00", "chosen"] {
        let workspace = course(&[
            (&format!("{folder}/cs-1-sum-ann-lee/main.sh"), ADDS),
            (&format!("{folder}/cs-1-sum-ann-lee/result.json"), "{}"),
            (&format!("{folder}/cs-1-sum-lee/main.sh"), ADDS),
            (&format!("{folder}/scores.csv"), scores),
        ]);

        let outcome = workspace.run(&format!("problems/sum --submissions {folder}"));
        assert_eq!((outcome.verdicts(), outcome.code), ("AC AC".into(), 0));
        assert_eq!(outcome.json["results"][0]["contestant_id"], "ann-lee");
        assert_eq!(outcome.json["results"][1]["contestant_id"], "lee");
    }
}

#[test]
fn list_shows_people_attempts_and_doubts_without_running_anything() {
    let workspace = course(&[
        ("class/Ann_1_assignsubmission_file/sum.sh", ADDS),
        ("class/Ann_1_assignsubmission_file/sum (1).sh", ADDS),
        ("class/Bo_2_assignsubmission_file/a.sh", ADDS),
        ("class/Bo_2_assignsubmission_file/b.sh", ADDS),
        ("class/Cy_3_assignsubmission_file/sum.rar", ""),
    ])
    .with_own_cache();

    let outcome = workspace.accolade("list problems/sum --submissions class");
    let expected = "Ann (1)\n  sum  Ann (1)/sum.sh  attempt 1 of 2\n       Ann (1)/sum (1).sh  attempt 2 of 2\n\
        Bo (2)\n  sum  Bo (2)/a.sh  or b.sh; the samples will decide\n\
        Cy (3)\n  sum  not judged: Cy (3)/sum.rar is an archive, and only zips are opened; unpack it\n    \
        unexplained: Cy (3)/sum.rar is an archive, and only zips are opened; unpack it\n\n\
        3 students, 3 submissions, 1 whose program the samples will choose, 1 unexplained file\n";
    assert_eq!((outcome.code, outcome.stdout.as_str()), (2, expected));
    assert!(!workspace.path(".cache").exists());
}

#[test]
fn a_date_that_does_not_exist_is_refused() {
    let metadata =
        "submission_1:\n  :submitters:\n  - :name: Ann\n  :created_at: 2026-09-31 09:00:00 Z\n";
    let blackboard = [("HW_ann_attempt_2026-09-31-09-00-00_sum.sh", ADDS)];
    let gradescope = [
        ("submission_metadata.yml", metadata),
        ("submission_1/sum.sh", ADDS),
    ];

    for download in [&blackboard[..], &gradescope] {
        let (_, outcome) = judge(download);
        assert_eq!(outcome.code, 2);
        outcome.assert_says("so the order of attempts is unknown");
    }
}
