//! Outputs that are handed in, in place of a program.

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::{SUM, scores};
use crate::workspace::Workspace;

pub fn task() -> Workspace {
    Workspace::new(&[
        (
            "t/task.yaml",
            "output_only: True\ninfile: ''\noutfile: ''\n",
        ),
        ("t/gen/GEN", "#ST: 20\na\n#ST: 30\nb\n#ST: 50\nc\n"),
        ("t/input/input0.txt", "1 1\n"),
        ("t/input/input1.txt", "1 2\n"),
        ("t/input/input2.txt", "2 2\n"),
        ("t/sol/solution.sh", SUM),
        ("mine/output_000.txt", "\u{feff}2\r\n"),
        ("mine/Output1.txt", "4\n"),
        ("mine/input_002.txt", "2 2\n"),
        ("mine/solve.sh", SUM),
    ])
}

fn zip(files: &[(&str, &str)]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        writer
            .start_file(*name, SimpleFileOptions::default())
            .unwrap();
        writer.write_all(content.as_bytes()).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

#[test]
fn a_folder_or_zip_is_checked_and_a_missing_output_is_named() {
    let workspace = task();
    workspace.write(
        "all.zip",
        zip(&[
            ("out/0.out", "2"),
            ("out/1.out", "3"),
            ("out/2.out", "4"),
            ("__MACOSX/out/._2.out", "x"),
        ]),
    );

    let outcome = workspace.run("t -s mine -s all.zip -s t/sol/solution.sh");
    assert_eq!(outcome.test_verdicts("mine"), "AC WA WA");
    assert_eq!(
        outcome.result("mine")["tests"][2]["message"],
        "output_002.txt was not handed in"
    );
    assert_eq!(
        ["mine", "all", "solution.sh"].map(|name| scores(&outcome, name).0),
        [20.0, 100.0, 100.0].map(Some)
    );
}

#[test]
fn the_jurys_own_outputs_need_not_get_all_points() {
    let workspace = task();
    workspace.write("t/check/checker.sh", "echo 0.5\n");
    let outcome = workspace.run("t");
    assert_eq!(
        (outcome.code, scores(&outcome, "solution.sh").0),
        (0, Some(50.0))
    );
}

#[test]
fn a_class_gets_no_zero_on_a_guess() {
    let workspace = task();
    workspace.write(
        "class/ada.zip",
        zip(&[("output_000.txt", "2"), ("output_002.txt", "4")]),
    );
    for (name, content) in [
        ("bo/output_001.txt", "2"),
        ("bo/output_002.txt", "3"),
        ("bo/output_003.txt", "4"),
        ("cy/solve.sh", SUM),
        ("di/old/output_000.txt", "1"),
        ("di/new/output_000.txt", "2"),
    ] {
        workspace.write(&format!("class/{name}"), content);
    }

    let outcome = workspace.run("t --submissions class --standings ioi");
    let points: Vec<_> = outcome.json["results"]
        .as_array()
        .unwrap()
        .iter()
        .map(|result| result["score"].as_f64())
        .collect();
    assert_eq!(points, [Some(70.0), None, None, None]);
    outcome.assert_says("output_003.txt is for no test, and output_000.txt is missing");
    outcome.assert_says("solve.sh is not an output file");
    outcome.assert_says("are both for test 0");
}

#[test]
fn an_attempt_keeps_the_earlier_outputs_that_it_does_not_replace() {
    let workspace = task();
    for (name, content) in [
        ("ada/v1/output_000.txt", "2"),
        ("ada/v1/output_001.txt", "0"),
        ("ada/v2/1.out", "3"),
        ("ada/v3/output_002.txt", "4"),
        ("bo/v1/output_000.txt", "2"),
        ("bo/v1/output_001.txt", "3"),
        ("bo/v2/output_000.txt", "0"),
        ("cy/v1/output_000.txt", "0"),
        ("cy/v1/output_001.txt", "3"),
        ("cy/v2/output_002.txt", "4"),
        ("cy/v2/output_first.txt", "2"),
        ("di/v1/0.txt", "1 1"),
        ("di/v1/0.out", "2"),
        ("di/v2/1.out", "3"),
        ("ed/v1/outputs.rar", ""),
        ("ed/v2/1.out", "3"),
        ("fa/v1/0.out", "2"),
        ("fa/v2/0.txt", "1 1"),
        ("gu/v1/0.txt", "0"),
        ("gu/v2/0.txt", "2"),
        ("gu/v2/1.out", "3"),
    ] {
        workspace.write(&format!("class/{name}"), content);
    }

    let outcome = workspace.run("t --submissions class");
    let expected = [
        Some(100.0),
        Some(30.0),
        None,
        Some(50.0),
        None,
        None,
        Some(50.0),
    ];
    for (index, points) in expected.into_iter().enumerate() {
        let result = &outcome.json["results"][index];
        assert_eq!(result["score"].as_f64(), points, "{}", result["contestant"]);
    }
    outcome.assert_says("fa/v2/0.txt may be an input, or replace fa/v1/0.out");
    outcome.assert_says("output_first.txt is for no test");
}

#[test]
fn a_plain_problem_can_be_output_only_and_its_checker_can_crash() {
    let workspace = Workspace::new(&[
        (
            "p/problem.toml",
            "output_only = true\npoints = 10\nchecker = 'check.sh'\nchecker_protocol = 'cms'\n",
        ),
        (
            "p/check.sh",
            "[ $(cat $3) = boom ] && kill -SEGV $$; cat $3\n",
        ),
        ("p/a.in", "1"),
        ("p/a.ans", "1"),
        ("p/b.in", "1"),
        ("p/b.ans", "1"),
        ("fair/a.out", "1"),
        ("fair/b.out", "0.5"),
        ("odd/a.out", "boom"),
    ])
    .with_own_cache();

    for _ in 0..2 {
        let outcome = workspace.run("p -s fair -s odd --reuse");
        assert_eq!(
            (
                &*outcome.verdicts(),
                scores(&outcome, "fair").0,
                scores(&outcome, "odd").0
            ),
            ("AC JE", Some(7.5), None)
        );
    }

    workspace.write(
        "p/problem.toml",
        "interactor = 'check.sh'\noutput_only = true\n",
    );
    workspace
        .run("p -s fair")
        .assert_says("problem.toml:2: only a problem whose outputs are checked");
}
