//! `task.yaml`, `gen/GEN` and the score types.

use std::fs;

use super::{SUM, scores};
use crate::workspace::{Workspace, has};

const STREAMS: &str = "infile: ''\noutfile: ''\n";
/// Gives the output as the outcome.
const ECHOING_CHECKER: &str = "cat $3; echo translate:partial >&2; echo secret >&2\n";

/// A task whose tests are stored, each with the answer 1.
fn stored(settings: &str, inputs: &[&str]) -> Workspace {
    let workspace = Workspace::new(&[("t/task.yaml", settings), ("cat.sh", "cat\n")]);
    for (index, input) in inputs.iter().enumerate() {
        workspace.write(&format!("t/input/input{index}.txt"), input);
        workspace.write(&format!("t/output/output{index}.txt"), "1\n");
    }
    workspace
}

#[test]
fn a_source_task_is_generated_validated_and_scored_by_subtask() {
    let list = "\u{feff}# ST: 0\r\n#STNAME: examples\r\n#COPY: testo/one.txt\r\n\r\n#ST: 30\r\n#STNAME: small\r\n1 2 # easy\r\n\
        #ST: 70\r\n#STNAME: large\r\n#STDEP: small\r\n500 600\r\n";
    let workspace = Workspace::new(&[
        (
            "t/task.yaml.orig",
            "title: Sums\ntime_limit: 1.5\nmemory_limit: 64\n",
        ),
        ("t/gen/GEN", list),
        ("t/gen/generatore.sh", "echo $1 $2\n"),
        (
            "t/gen/valida.sh",
            "read a b < $1; [ $a -lt 100 ] || [ $2 = 3 ]\n",
        ),
        ("t/testo/one.txt", "4 4\n"),
        ("t/sol/soluzione.sh", SUM),
        (
            "t/sol/small.sh",
            "# @check-accepted: ex* small\n# @check-wrong-answer: large\nread a b; echo $((a % 9 + b))\n",
        ),
        (
            "t/sol/large.sh",
            "# @check-accepted: large\nread a b; echo 1100\n",
        ),
        ("t/sol/template.sh", "exit 1\n"),
    ]);

    let outcome = workspace.run("t");
    assert_eq!((outcome.code, &*outcome.verdicts()), (1, "AC WA WA"));
    assert_eq!(
        scores(&outcome, "small.sh"),
        (Some(30.0), vec![0.0, 30.0, 0.0])
    );
    assert_eq!(scores(&outcome, "large.sh"), (Some(0.0), vec![0.0; 3]));
    assert_eq!(
        (
            &outcome.result("small.sh")["as_expected"],
            &outcome.result("large.sh")["as_expected"]
        ),
        (&true.into(), &false.into())
    );
    let problem = &outcome.json["problems"][0];
    assert_eq!(
        (&problem["time_limit_ms"], &problem["samples"]),
        (&1500.into(), &vec!["0"].into())
    );

    assert_eq!(workspace.accolade("generate t").code, 0);
    assert_eq!(
        fs::read_to_string(workspace.path("t/output/output2.txt")).unwrap(),
        "1100\n"
    );

    workspace.write("t/gen/GEN", format!("{list}7 7\n"));
    workspace
        .run("t")
        .assert_says("has 3 of 4 tests, which may be stale");

    workspace.write("t/gen/GEN", list.replace("1 2 #", "2 2 #"));
    fs::remove_dir_all(workspace.path("t/input")).unwrap();
    assert_eq!(workspace.accolade("generate t").code, 1);
    assert!(!workspace.path("t/input/input1.txt").exists());

    workspace.write("t/gen/GEN", list.replace("1 2 #", "100 2 #"));
    workspace.run("t").assert_says(
        "test 1 cannot be made: the input from `generatore.sh 100 2` is refused by valida.sh",
    );
}

#[test]
fn old_names_default_files_and_white_diff() {
    let workspace = stored(
        "nome: Old\ntimeout: 3\nmemlimit: 32\ntotal_value: 50\n",
        &["1 2\n3\n", "1\n"],
    );
    workspace.write("t/output/output0.txt", "1 2\n3\n");
    workspace.write(
        "spaces.sh",
        "{ sed 's/^/  /; s/ /\t /g' input.txt; echo; } > output.txt\n",
    );
    workspace.write("one_line.sh", "echo $(cat input.txt) > output.txt\n");

    let outcome = workspace.run("t -s spaces.sh -s one_line.sh -s cat.sh");
    assert_eq!(
        ["spaces.sh", "one_line.sh", "cat.sh"].map(|name| scores(&outcome, name).0),
        [50.0, 25.0, 0.0].map(Some)
    );
    assert_eq!(outcome.json["problems"][0]["memory_limit_kib"], 32 * 1024);
}

#[test]
fn each_score_type_gives_its_points() {
    for (settings, expected) in [
        ("score_type: Sum\nscore_type_parameters: 10", 22.5),
        (
            "score_type: GroupMin\nscore_type_parameters: [[40, 2], [60, 2]]",
            40.0 * 0.5 + 60.0 * 0.25,
        ),
        (
            "score_type: GroupMul\nscore_type_parameters: [[40, '00[01]'], [60, '.*']]",
            40.0 * 0.25 + 60.0 / 16.0,
        ),
        (
            "score_type: GroupThreshold\nscore_type_parameters: [[40, '.*', 0.5], [60, '.*', 1]]",
            60.0,
        ),
        (
            "score_type: GroupMin\nscore_type_parameters: [{max_score: 8, testcases: ['001', '002']}]",
            4.0,
        ),
    ] {
        let workspace = stored(
            &format!("{STREAMS}{settings}"),
            &["0.5", "0.5", "1", "0.25"],
        );
        workspace.write("t/cor/correttore.sh", ECHOING_CHECKER);

        let outcome = workspace.run("t -s cat.sh");
        assert_eq!(scores(&outcome, "cat.sh").0, Some(expected), "{settings}");
        assert!(!outcome.json.to_string().contains("secret"));
    }
}

#[test]
fn a_checker_that_crashes_or_a_lost_test_gives_no_score() {
    let workspace = stored(STREAMS, &["1", "1", "1"]);
    workspace.write("t/check/checker.sh", "kill -SEGV $$\n");

    let outcome = workspace.run("t -s cat.sh");
    assert_eq!(
        (
            outcome.code,
            &*outcome.verdicts(),
            scores(&outcome, "cat.sh").0
        ),
        (2, "JE", None)
    );

    fs::remove_dir_all(workspace.path("t/check")).unwrap();
    fs::remove_file(workspace.path("t/input/input1.txt")).unwrap();
    let outcome = workspace.run("t -s cat.sh");
    assert_eq!((outcome.code, scores(&outcome, "cat.sh").0), (2, None));
    outcome.assert_says("there is no file t/input/input1.txt");
}

#[test]
fn a_grader_is_built_with_each_solution_and_the_others_are_not() {
    if !has(&["cc"]) {
        return;
    }

    let workspace = stored(&format!("{STREAMS}name: one"), &["5"]);
    workspace.write("t/sol/one.h", "int one(void);\n");
    workspace.write(
        "t/sol/grader.c",
        "#include <stdio.h>\n#include \"one.h\"\nint main(void) { printf(\"%d\\n\", one()); }\n",
    );
    workspace.write("t/sol/solution.c", "int one(void) { return 1; }\n");
    workspace.write(
        "t/sol/two.c",
        "#include \"one.h\"\nint one(void) { return 2; }\n",
    );

    let outcome = workspace.run("t");
    assert_eq!((outcome.code, &*outcome.verdicts()), (0, "AC WA"));
}

#[test]
fn a_lost_checker_is_refused_and_an_old_grader_is_not_used() {
    let workspace = stored(
        &format!("{STREAMS}score_type: GroupMin\nscore_type_parameters: [[100, 1]]"),
        &["1", "1"],
    );
    workspace.write("t/sol/old/grader.c", "");

    let outcome = workspace.run("t -s cat.sh");
    assert_eq!(outcome.verdicts(), "AC");
    outcome.assert_says("has 1 test in no subtask");

    workspace.write("t/check/notes.txt", "");
    std::os::unix::fs::symlink("gone.py", workspace.path("t/check/checker.py")).unwrap();
    workspace
        .run("t -s cat.sh")
        .assert_says("checker.py: is a link that leads nowhere");
}

#[test]
fn tests_that_are_all_empty_pass_nobody() {
    for (generator, solution, message) in [
        (
            "echo $1 > input.txt",
            "echo 1",
            "every generated input is empty",
        ),
        (
            "echo $1",
            "cat > output.txt",
            "every answer of the trusted solution is empty",
        ),
    ] {
        let files = [
            ("t/task.yaml", STREAMS),
            ("t/gen/GEN", "1\n2\n"),
            ("t/gen/generator.sh", generator),
            ("t/sol/solution.sh", solution),
        ];
        for arguments in ["t", "t --test '*1'"] {
            let outcome = Workspace::new(&files).run(arguments);
            assert_eq!(outcome.verdicts(), "JE");
            outcome.assert_says(message);
        }

        let workspace = Workspace::new(&files);
        workspace.write("t/input/input0.txt", "");
        workspace.write("t/output/output0.txt", "");
        workspace.accolade("generate t").assert_says(message);
        assert!(!workspace.path("t/output/output1.txt").exists());
    }
}

#[test]
fn one_empty_test_may_be_chosen() {
    let files = [
        ("t/task.yaml", STREAMS),
        ("t/gen/GEN", "1\n0\n"),
        ("t/gen/generator.sh", "seq $1"),
        ("t/sol/solution.sh", "cat"),
    ];
    assert_eq!(Workspace::new(&files).run("t --test '*1'").verdicts(), "AC");
}

#[test]
fn what_is_wrong_or_not_supported_is_named() {
    for (file, content, message) in [
        (
            "t/gen/GEN",
            "1\n#ST: 5\n",
            "GEN:2: there are tests before the first subtask",
        ),
        (
            "t/gen/GEN",
            "#ST: five\n1\n",
            "GEN:1: `five` is not a number of points",
        ),
        (
            "t/gen/GEN",
            "#COPY: ../cat.sh\n",
            "GEN:1: `../cat.sh` is not a path within the task",
        ),
        (
            "t/gen/GEN",
            "#ST 70\n1\n",
            "GEN:1: a subtask starts with `#ST: POINTS`",
        ),
        (
            "t/gen/GEN",
            "#COPY: input/input1.txt\n",
            "is where the tests are written",
        ),
        (
            "t/task.yaml",
            "title: a\nscore_type: Custom",
            "task.yaml:2: score_type: `Custom` is not supported",
        ),
        (
            "t/task.yaml",
            "output_only_testcases: '0'",
            "both a program and outputs is not supported",
        ),
        (
            "t/check/controller.sh",
            "",
            "with a controller are not supported",
        ),
    ] {
        let workspace = stored(STREAMS, &["1"]);
        workspace.write(file, content);
        let outcome = workspace.run("t -s cat.sh");
        assert_eq!(outcome.code, 2);
        outcome.assert_says(message);
    }

    let workspace = Workspace::new(&[
        ("t/task.yaml", STREAMS),
        ("t/gen/GEN", "1\n"),
        ("t/gen/generator.py", "#!/usr/bin/env python2\nprint 1\n"),
        ("t/sol/solution.sh", SUM),
    ]);

    let outcome = workspace.run("t");
    outcome.assert_says("generator.py");
    outcome.assert_says("Python 2");
}

#[test]
fn a_solution_is_built_with_eval_defined() {
    if has(&["cc"]) {
        let workspace = stored(STREAMS, &["1"]);
        let source = "#include <stdio.h>\nint main(void) {\n#ifdef EVAL\nputs(\"1\");\n#endif\n}";
        workspace.write("t/sol/solution.c", source);
        assert_eq!(workspace.run("t").verdicts(), "AC");
    }
}

#[test]
fn a_number_in_quotes_is_a_pattern_and_not_a_count() {
    let mut inputs = ["1"; 101];
    inputs[100] = "0";
    let scoring = "score_type: GroupMin\nscore_type_parameters: [[30, '000'], [70, '100']]";
    let outcome = stored(&format!("{STREAMS}{scoring}"), &inputs).run("t -s cat.sh");
    assert_eq!(scores(&outcome, "cat.sh").0, Some(30.0));
}

#[test]
fn task_maker_sums_the_tests_of_a_lone_subtask_and_cms_does_not() {
    let summed = "score_type: Sum\nscore_type_parameters:\n- - 100.0\n  - 000|001";
    for (file, settings, expected) in [
        ("t/task.yaml.orig", "", 50.0),
        ("t/task.yaml", summed, 50.0),
        ("t/task.yaml", "", 0.0),
    ] {
        let workspace = stored(STREAMS, &["1", "0"]);
        workspace.write("t/gen/GEN", "#ST: 100\n1\n2\n");
        workspace.write(file, format!("{STREAMS}{settings}"));

        let outcome = workspace.run("t -s cat.sh");
        assert_eq!(scores(&outcome, "cat.sh").0, Some(expected));
        assert!(!outcome.stderr.contains("task.yaml"));
    }
}

#[test]
fn the_generator_and_the_validator_get_what_task_maker_gives_them() {
    let validator =
        "[ \"$TM_SUBTASK $TM_TESTCASE $TM_SUBTASK_NAME\" = '0 0 small' ] && grep -q 5 limiti.yaml";
    let workspace = Workspace::new(&[
        ("t/task.yaml", STREAMS),
        ("t/gen/GEN", "#ST: 100\n#STNAME: small\ntesto/one.txt\n"),
        ("t/gen/limiti.yaml", "5\n"),
        ("t/gen/generator.sh", "echo $(cat limiti.yaml $1)"),
        ("t/gen/validator.sh", validator),
        ("t/testo/one.txt", "2\n"),
        ("t/sol/solution.sh", SUM),
        ("seven.sh", "echo 7"),
    ]);
    assert_eq!(workspace.run("t -s seven.sh").verdicts(), "AC");

    workspace.write("t/testo/one.txt", "3\n");
    assert_eq!(workspace.run("t -s seven.sh").verdicts(), "WA");

    workspace.write("t/gen/limiti.yaml", "4\n");
    workspace.run("t").assert_says("is refused by validator.sh");
}
