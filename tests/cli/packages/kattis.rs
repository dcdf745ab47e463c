use std::fs;

use super::{SLOW, SUM, SUM_OF_SMALL, add_test, link, package, test_names};
use crate::workspace::{Workspace, has};

const CURRENT: &str = "problem_format_version: 2025-09\n";
const CAT: &str = "cat";

#[test]
fn a_legacy_package_goes_by_the_overall_verdict_and_stops_at_a_failure() {
    let crash_later = "read a b; [ $a = 2 ] && echo 0 && exit; [ $a = 7 ] && exit 3; echo 3";
    let workspace = package(
        "name: Sum\nlicense: ours\ncolour: red\n",
        &[
            ("submissions/accepted/a.sh", SUM),
            ("submissions/accepted/a.out", "stale"),
            ("submissions/accepted/.gitkeep", ""),
            ("submissions/other/b.sh", SUM_OF_SMALL),
            ("submissions/wrong_answer/c.sh", crash_later),
            ("attachments/1.in", ""),
        ],
    );

    let outcome = workspace.run("p");
    assert_eq!((outcome.code, &*outcome.verdicts()), (0, "AC WA WA"));
    assert_eq!(outcome.test_verdicts("c.sh"), "AC WA SKIP");
    assert!(outcome.result("b.sh")["as_expected"].is_null());
    outcome.assert_says("problem.yaml:3: colour: is not a known key");

    let all = workspace.run("p --all-tests");
    assert_eq!(
        (&*all.verdicts(), &*all.test_verdicts("c.sh")),
        ("AC WA WA", "AC WA RTE")
    );

    workspace.write("p/problem.yaml", CURRENT);
    let strict = workspace.run("p");
    assert_eq!(strict.code, 1);
    strict.assert_says("but test secret/2 is RTE");
}

#[test]
fn tests_run_in_lexicographic_order_and_a_filter_leaves_the_rest_not_run() {
    let workspace = package("", &[("submissions/accepted/a.sh", SUM_OF_SMALL)]);
    add_test(&workspace, "p/data/secret/10", 1, 1);
    add_test(&workspace, "p/data/secret/1x/a.b", 9, 1);

    let outcome = workspace.run("p --test secret/1x");
    assert_eq!(
        test_names(&outcome),
        "sample/1 secret/1 secret/10 secret/1x/a.b secret/2"
    );
    assert_eq!(
        (outcome.code, &*outcome.test_verdicts("a.sh")),
        (1, "SKIP SKIP SKIP WA SKIP")
    );
}

#[test]
fn the_default_validator_follows_its_flags() {
    let cases = [
        ("", "Yes 1", "yES\x0b1\r\n", "AC"),
        ("", "1", "1.0", "WA"),
        ("case_sensitive", "Yes", "yes", "WA"),
        ("space_change_sensitive", "a b\n", "A b\n", "AC"),
        ("space_change_sensitive", "a b\n", "a b", "WA"),
        ("float_tolerance, 1E-6", "1000000007", "1000000008", "AC"),
        ("float_tolerance, 1E-6", "1.5", "nan", "WA"),
        ("float_absolute_tolerance, 0.5", "100", "101", "WA"),
        (
            "float_relative_tolerance, 0.5",
            "100 word",
            "1.4e2 WORD",
            "AC",
        ),
        ("float_relative_tolerance, 0.5", "0", "0.1", "WA"),
    ];
    let workspace = Workspace::new(&[("p/problem.yaml", CURRENT), ("cat.sh", CAT)]);
    for (index, (flags, answer, output, _)) in cases.iter().enumerate() {
        workspace.write(&format!("p/data/secret/{index}.in"), output);
        workspace.write(&format!("p/data/secret/{index}.ans"), answer);
        workspace.write(
            &format!("p/data/secret/{index}.yaml"),
            format!("output_validator_args: [{flags}]"),
        );
    }

    let outcome = workspace.run("p -s cat.sh -t 1");
    assert_eq!(
        outcome.test_verdicts("cat.sh"),
        cases.map(|case| case.3).join(" ")
    );
    outcome.assert_says("1000000008 from cat.sh passed for 1000000007");

    assert_eq!(
        workspace.run("p -s cat.sh -t 1 --checker exact").verdicts(),
        "WA"
    );
}

#[test]
fn a_custom_validator_gets_its_files_and_flags_and_only_42_accepts() {
    let validator = r#"read got; read want < "$2"; [ "$4 $5" = "top group" ] || exit 1
        [ $got = $want ] && exit 42; echo "wanted $want" > "$3judgemessage.txt"; exit 43"#;
    let workspace = package(
        "validation: custom\nvalidator_flags: top\n",
        &[
            ("output_validators/v/v.sh", validator),
            ("data/testdata.yaml", "output_validator_flags: group"),
        ],
    );
    workspace.write("a.sh", SUM_OF_SMALL);

    let outcome = workspace.run("p -s a.sh");
    assert_eq!(outcome.test_verdicts("a.sh"), "AC AC WA");
    outcome.assert_says("wanted 8");

    for (broken, sign) in [
        ("exit 0", "exit code 0"),
        ("echo oops >&2; kill -SEGV $$", "oops"),
    ] {
        workspace.write("p/output_validators/v/v.sh", broken);
        let outcome = workspace.run("p -s a.sh");
        assert_eq!((outcome.code, &*outcome.verdicts()), (2, "JE"), "{broken}");
        outcome.assert_says(sign);
    }
}

#[test]
fn scripts_constants_included_files_and_case_files_are_used() {
    let workspace = package(
        &format!("{CURRENT}constants:\n  OK: 42\n  SIGN:\n    value: '+'\n"),
        &[
            (
                "output_validator/build",
                "echo 'read a; read b < $2; [ $a = $b ] && exit {{OK}}; exit 43' > made",
            ),
            (
                "output_validator/run",
                "exec sh \"$(dirname \"$0\")/made\" \"$@\"",
            ),
            (
                "include/bash/main.sh",
                ". \"$(dirname \"$0\")/add.sh\"; read a b; echo $(( $(add $a $b) + ${1:-0} + $(cat extra 2>/dev/null || echo 0) ))",
            ),
            ("include/default/main.sh", "exit 1"),
            (
                "submissions/accepted/add.sh",
                "add() { echo $(($1 {{SIGN}} $2)); }",
            ),
            ("data/secret/1.yaml", "args: [10]"),
            ("data/secret/1.files/extra", "100"),
            ("data/secret/1.ans", "114"),
        ],
    );

    assert_eq!(workspace.run("p").test_verdicts("add.sh"), "AC AC AC");

    workspace.write("add.sh", "add() { echo $(($1 + $2)); }");
    assert_eq!(workspace.run("p -s add.sh").verdicts(), "AC");
}

#[test]
fn tags_and_submissions_yaml_set_expectations() {
    let rules = "mixed/{b,c}.sh:\n  sample:\n    permitted: [AC]\n  secret/2:\n    required: [WA]\nwrong_answer:\n  permitted: [AC, WA, RTE]\n";
    let tagged = format!("# @expected_results@: TIMELIMIT, WRONG-ANSWER\n{SUM_OF_SMALL}");
    let workspace = package(
        CURRENT,
        &[
            ("submissions/submissions.yaml", rules),
            ("submissions/mixed/a.sh", &tagged),
            ("submissions/mixed/b.sh", SUM_OF_SMALL),
            ("submissions/mixed/c.sh", SUM),
            (
                "submissions/wrong_answer/d.sh",
                "read a b; [ $a = 7 ] && exit 1; echo 0",
            ),
        ],
    );

    let outcome = workspace.run("p");
    let holds = ["a.sh", "b.sh", "c.sh", "d.sh"]
        .map(|name| outcome.result(name)["as_expected"].as_bool().unwrap());
    assert_eq!(holds, [true, true, false, true]);
}

#[test]
fn a_jury_solution_is_the_same_when_the_user_names_it() {
    let with_constant = "read a b; echo $((a {{SIGN}} b))";
    let workspace = package(
        &format!("{CURRENT}constants:\n  SIGN: '+'\n"),
        &[
            (
                "submissions/submissions.yaml",
                "accepted/entry:\n  entrypoint: y.sh\n",
            ),
            ("submissions/accepted/constant.sh", with_constant),
            ("submissions/accepted/entry/x.sh", "exit 1"),
            ("submissions/accepted/entry/y.sh", SUM),
            (
                "submissions/mixed/tagged.sh",
                &format!("# @EXPECTED_RESULTS@: WRONG-ANSWER\n{SUM_OF_SMALL}"),
            ),
            ("submissions/mixed/untagged.sh", SUM_OF_SMALL),
            ("generate.sh", "echo $1 1"),
        ],
    );

    let names = ["accepted/constant.sh", "accepted/entry", "mixed/tagged.sh"];
    let solutions = names
        .map(|name| format!(" -s ./p/../p/submissions/{name}"))
        .concat();
    let named = workspace.run(&format!("p{solutions}"));
    assert_eq!((named.code, &*named.verdicts()), (0, "AC AC WA"));

    assert_eq!(
        workspace.run("p -s p/submissions/mixed/untagged.sh").code,
        1
    );

    workspace.write("constant.sh", with_constant);
    assert_eq!(workspace.run("p -s constant.sh").verdicts(), "RTE");

    let pair = "-s p/submissions/accepted/entry --against p/submissions/accepted/constant.sh";
    let stress = format!("stress p {pair} --generator p/generate.sh --runs 3");
    assert_eq!(workspace.accolade(&stress).code, 0);

    fs::remove_file(workspace.path("p/data/secret/2.ans")).unwrap();
    let blessed = workspace.accolade("bless p -s p/submissions/accepted/constant.sh");
    assert_eq!(blessed.code, 0);
    assert_eq!(
        fs::read_to_string(workspace.path("p/data/secret/2.ans")).unwrap(),
        "8\n"
    );
}

#[test]
fn the_time_limit_is_found_wherever_it_is_stated_and_else_inferred() {
    let workspace = package("", &[("submissions/accepted/a.sh", SUM)]);
    let limit = || {
        workspace.run("p").json["problems"][0]["time_limit_ms"]
            .as_u64()
            .unwrap()
    };

    workspace.write("p/.timelimit", "\u{feff}2.5\r\n");
    assert_eq!(limit(), 2500);

    fs::remove_file(workspace.path("p/.timelimit")).unwrap();
    workspace.write("problems.yaml", "- id: p\n  time_limit: 4.0\n");
    assert_eq!(limit(), 4000);

    workspace.write("p/domjudge-problem.ini", "timelimit = '3'\n");
    assert_eq!(limit(), 3000);

    for name in ["problems.yaml", "p/domjudge-problem.ini"] {
        fs::remove_file(workspace.path(name)).unwrap();
    }
    workspace.write(
        "p/problem.yaml",
        format!("{CURRENT}limits:\n  time_resolution: 0.7\n"),
    );
    workspace.write("slow.sh", SLOW);
    let outcome = workspace.run("p -s slow.sh --test sample");
    assert_eq!(
        (
            &*outcome.verdicts(),
            outcome.json["problems"][0]["time_limit_ms"].as_u64()
        ),
        ("TLE", Some(700))
    );
    outcome.assert_says("inferred as 0.7 s");

    fs::remove_dir_all(workspace.path("p/submissions")).unwrap();
    workspace.write("a.sh", SUM);
    let outcome = workspace.run("p -s a.sh");
    assert_eq!(outcome.code, 2);
    outcome.assert_says("give one with -t");
}

#[test]
fn a_limit_is_inferred_only_from_the_tests_that_must_be_fast() {
    let slow_on_secret = format!("read a b; [ $a = 7 ] && {{ {SLOW}; }}; echo $((a + b))");
    let rules = "slow:\n  sample:\n    use_for_time_limit: lower";
    let settings = format!("{CURRENT}limits:\n  time_resolution: 0.5");
    let workspace = package(
        &settings,
        &[
            ("submissions/slow/a.sh", &slow_on_secret),
            ("submissions/submissions.yaml", rules),
        ],
    );
    fs::remove_file(workspace.path("p/.timelimit")).unwrap();

    let outcome = workspace.run("p");
    assert_eq!(outcome.test_verdicts("a.sh"), "AC AC TLE");
    assert_eq!(outcome.json["problems"][0]["time_limit_ms"], 500);
}

#[test]
fn what_is_not_supported_is_refused_by_name_and_spares_the_other_problems() {
    for (file, content, says) in [
        (
            "problem.yaml",
            "problem_format_version: 2025-09\ntype: submit-answer",
            "problem.yaml:2: type: `submit-answer`",
        ),
        (
            "problem.yaml",
            "problem_format_version: 2031-01",
            "`2031-01` is not supported",
        ),
        (
            "problem.yaml",
            "validation: custom",
            "`custom` needs an output validator",
        ),
        (
            "problem.yaml",
            "validator_flags: sorted",
            "`sorted` is not a flag",
        ),
        (
            "problem.yaml",
            "limits:\n  memory: lots",
            "problem.yaml:2: limits.memory",
        ),
        ("problem.yaml", "name: a\n  b: [", "problem.yaml:2"),
        (
            "static_validator/v.py",
            "",
            "static validators are not supported",
        ),
        (
            "domjudge-problem.ini",
            "special_compare = float",
            "special_compare",
        ),
        ("data/testdata.yaml", "grading: custom", "has no grader"),
    ] {
        let workspace = package("", &[(file, content)]);
        add_test(&workspace, "q/1", 1, 2);
        workspace.write("a.sh", SUM);

        let outcome = workspace.run("-s a.sh");
        assert_eq!((outcome.code, &*outcome.verdicts()), (2, "AC"), "{content}");
        outcome.assert_says(says);
    }
}

#[test]
fn a_lost_test_is_a_judge_error_and_a_loop_of_links_is_harmless() {
    let workspace = package(
        "",
        &[
            ("submissions/accepted/a.sh", SUM),
            ("data/secret/3.ans", "1"),
        ],
    );
    link(&workspace, "p/data", "p/data/secret/loop");
    link(&workspace, "nowhere", "p/data/secret/3.in");

    let outcome = workspace.run("p");
    assert_eq!(
        (outcome.code, &*outcome.test_verdicts("a.sh")),
        (2, "AC AC AC JE")
    );
}

#[test]
fn python_runs_under_pypy_and_python_2_is_skipped() {
    if !has(&["pypy3"]) {
        return;
    }

    let workspace = package(
        "",
        &[
            (
                "submissions/accepted/many/__main__.py",
                "import __pypy__, add\nprint(add.add(*map(int, input().split())))",
            ),
            (
                "submissions/accepted/many/add.py",
                "def add(a, b): return a + b",
            ),
            (
                "submissions/accepted/old.py",
                "#!/usr/bin/env python2\nprint 3",
            ),
        ],
    );

    let outcome = workspace.run("p -t 5");
    assert_eq!((outcome.code, &*outcome.verdicts()), (0, "AC SKIP"));
}

#[test]
fn a_package_can_restrict_languages_and_code_size() {
    for (settings, says) in [
        ("languages: [cpp]", "allows only: cpp"),
        ("limits:\n  code: 1", "at most 1 KiB"),
    ] {
        let workspace = package(settings, &[]);
        workspace.write("a.sh", format!("{SUM} #{}", "x".repeat(2000)));
        let outcome = workspace.run("p -s a.sh");
        assert_eq!(outcome.verdicts(), "CE");
        outcome.assert_says(says);
    }
}

#[test]
fn programs_find_their_own_files_in_the_working_folder_below_those_of_the_test() {
    let workspace = package(
        "problem_format_version: 2025-09",
        &[
            ("include/default/tables/offset", "0"),
            ("data/secret/2.files/tables/offset", "1"),
            ("submissions/accepted/two/main.sh", ". ./add.sh"),
            (
                "submissions/accepted/two/add.sh",
                "read a b; echo $((a + b + $(cat tables/offset)))",
            ),
            (
                "output_validator/v.sh",
                "read got; read want < $2; [ $got = $want ] && exit $(cat yes); exit 43",
            ),
            ("output_validator/yes", "42"),
            (
                "input_validators/v.sh",
                "[ -e tables/offset ] && exit 43; exit 42",
            ),
        ],
    );

    for setting in crate::running::setting::levels() {
        assert_eq!(
            setting.run(&workspace, "p").test_verdicts("two"),
            "AC AC WA"
        );
    }

    let verified = workspace.accolade("verify p");
    assert_eq!(verified.stdout.matches("is refused by").count(), 1);
    verified.assert_says("secret/2 is refused by");
}

#[test]
fn an_unknown_objective_is_not_taken_for_the_maximum() {
    let workspace = Workspace::new(&[
        (
            "p/problem.yaml",
            "type: scoring\ngrading:\n  objective: minimum\n",
        ),
        ("p/data/secret/1.in", ""),
        ("p/data/secret/1.ans", ""),
    ]);

    let outcome = workspace.accolade("list p");
    assert_eq!(outcome.code, 2);
    outcome.assert_says("grading.objective: `minimum` is not one of: min, max");
}
