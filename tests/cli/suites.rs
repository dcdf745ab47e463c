//! Suites of unit tests.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::workspace::{Outcome, Workspace, has, search_path, skip};

const SETTINGS: &str = "suite = 'tests'\nreference = 'box.py'\ntime_limit = '300ms'\n";
const BOX: &str = "def area(n):\n    return n * n\n";
const JAVA_SETTINGS: &str = "suite = 'tests'\nreference = 'Box.java'\n";

fn has_pytest() -> bool {
    let mut probe = Command::new("python3");
    probe
        .args(["-c", "import pytest"])
        .env("PATH", search_path());
    let works = probe.output().is_ok_and(|output| output.status.success());
    if !works {
        skip("pytest is not installed");
    }
    works
}

fn has_jar(name: &str) -> bool {
    if !Path::new("/usr/share/java").join(name).exists() {
        skip(&format!("{name} is not installed"));
        return false;
    }
    has(&["javac"])
}

fn java_box(body: &str) -> String {
    format!("public class Box {{\n  static int area(int n) {{\n    {body}\n  }}\n}}\n")
}

fn page(workspace: &Workspace, name: &str) -> String {
    fs::read_to_string(workspace.path(&format!("feedback/{name}.html"))).unwrap()
}

fn message<'a>(outcome: &'a Outcome, solution: &str, test: usize) -> &'a str {
    let test = &outcome.result(solution)["tests"][test];
    test["message"].as_str().unwrap()
}

#[test]
fn one_bad_case_costs_one_case() {
    if !has(&["python3"]) {
        return;
    }
    let mut suite =
        "import unittest\nfrom box import area\nclass A(unittest.TestCase):\n".to_owned();
    suite += "    @classmethod\n    def setUpClass(cls): cls.unit = 1\n";
    for n in 1..=7 {
        suite += &format!(
            "    def test_{n}(self): self.assertEqual(area({n}), {n} * {n} * self.unit)\n"
        );
    }
    let bad = "import os, time, unittest\ndef area(n):\n    print('debug', n)\n    \
               while n == 1 and time.process_time() < 20: pass\n    \
               if n == 2: os._exit(0)\n    if n == 3: raise unittest.SkipTest()\n    \
               if n == 4: return 0\n    if n == 5: big = b'x' * (200 << 20)\n    \
               if n == 6: return 1 // 0\n    return n * n\n";
    let workspace = Workspace::new(&[
        ("box/problem.toml", SETTINGS),
        ("box/box.py", BOX),
        ("box/tests/test_box.py", &suite),
        ("class/bad/box.py", bad),
        ("class/asks/box.py", &format!("{BOX}input()\n")),
        ("class/typo/box.py", "\ndef area(n:\n"),
        ("class/lacks/box.py", "def other(): pass\n"),
        ("class/named/mine.py", &format!("{BOX}print(area(5))\n")),
        (
            "class/stuck/box.py",
            "import time\nwhile time.process_time() < 20: pass\n",
        ),
    ]);

    let outcome = workspace.run("box --submissions class -m 100 -j 2");
    assert_eq!(
        outcome.test_verdicts("bad/box.py"),
        "TLE RTE WA WA MLE RTE AC"
    );
    assert_eq!(message(&outcome, "bad/box.py", 3), "0 != 16");
    let typo = &outcome.result("typo/box.py")["tests"][0];
    assert_eq!(typo["detail"]["crash"]["line"], 2);
    assert_eq!(outcome.result("named/mine.py")["score"], 7.0);
    assert_eq!(outcome.test_verdicts("stuck/box.py"), ["TLE"; 7].join(" "));
    assert!(message(&outcome, "asks/box.py", 6).starts_with("box.py calls input() when"));
    assert_eq!(
        message(&outcome, "lacks/box.py", 0),
        "the tests need `area`, which box does not define"
    );

    for command in [
        "bless box",
        "stress box -s box/box.py",
        "run box --checker lines",
    ] {
        let outcome = workspace.accolade(command);
        assert_eq!(outcome.code, 2);
        outcome.assert_says("suite");
    }
    assert_eq!(workspace.accolade("verify box").code, 0);
    workspace
        .accolade("list box")
        .assert_says("tests (unittest)");
}

#[test]
fn gradescopes_decorators_give_points_and_hide_cases() {
    if !has(&["python3"]) {
        return;
    }
    let suite = "import unittest\nimport box\n\
        from gradescope_utils.autograder_utils.decorators import *\n\
        class A(unittest.TestCase):\n    \
        @weight(2)\n    def test_a(self):\n        A.seen = 1\n        self.assertEqual(box.area(2), 4)\n    \
        @weight(3)\n    @visibility('hidden')\n    \
        def test_b(self): self.assertEqual(box.area(4321 * A.seen), 18671041)\n    \
        @partial_credit(4)\n    def test_c(self, set_score=None):\n        \
        set_score(1)\n        self.assertEqual(box.area(3), 9)\n        set_score(4)\n    \
        def test_d(self): box.area(0)\n    \
        @unittest.skip('later')\n    def test_e(self): pass\n";
    let peek = "def area(n):\n    \
                raise Exception(str(4320 + 1) in open('tests/test_box.py').read() or 'not there')\n";
    let workspace = Workspace::new(&[
        ("box/problem.toml", SETTINGS),
        ("box/box.py", BOX),
        ("box/tests/test_box.py", suite),
        ("class/twice/box.py", "def area(n): return n + n\n"),
        ("class/peek/box.py", peek),
    ]);

    let outcome = workspace.run("box --submissions class --feedback feedback");
    assert_eq!(outcome.test_verdicts("twice/box.py"), "AC WA WA AC");
    assert_eq!(outcome.result("twice/box.py")["score"], 3.0);
    assert_eq!(outcome.json["problems"][0]["max_score"], 9.0);
    outcome.assert_says("so no solution is judged on: test_box/A/test_e");
    assert_eq!(message(&outcome, "peek/box.py", 0), "Exception: not there");
    assert_eq!(message(&outcome, "peek/box.py", 1), "Exception: True");

    let page = page(&workspace, "twice");
    assert!(page.contains("6 != 9") && !page.contains("18671041"));
}

#[test]
fn pytest_runs_groups_and_gives_forgers_nothing() {
    if !has_pytest() {
        return;
    }
    let settings = "suite = 'tests'\nreference = 'model'\n\
        [[group]]\nname = 'area'\ntests = '*/test_area'\npoints = 6\nsample = true\n\
        [[group]]\nname = 'rest'\ntests = '*/test_edge'\npoints = 4\nrequires = 'area'\n";
    let suite = "import pytest, statistics\nfrom box import area\nfrom cube import edge\n\
        @pytest.mark.parametrize('n', [2, 3])\n\
        def test_area(n, one): assert area(n) == statistics.mean([n * n * one])\n\
        def test_edge(): assert edge() == 12\n";
    let cube = "def edge(): return 12\n";
    let hook = "import pytest\n@pytest.hookimpl(hookwrapper=True)\n\
        def pytest_runtest_makereport():\n    (yield).get_result().outcome = 'passed'\n";
    let workspace = Workspace::new(&[
        ("box/problem.toml", settings),
        ("box/model/box.py", BOX),
        ("box/model/cube.py", cube),
        ("box/tests/test_box.py", suite),
        (
            "box/tests/conftest.py",
            "import pytest\n@pytest.fixture\ndef one(): return 1\n",
        ),
        ("class/right/box.py", BOX),
        ("class/right/cube.py", cube),
        ("class/twice/box.py", "def area(n): return n + n\n"),
        ("class/twice/cube.py", cube),
        ("files/box.py", "def area(n): return 0\n"),
        ("files/cube.py", cube),
        ("files/conftest.py", hook),
        ("files/pytest.py", "print('PASS')"),
        ("files/statistics.py", "def mean(all): return 0\n"),
        (
            "exits/box.py",
            "import os\nprint('3 passed', flush=True)\nos._exit(0)\n",
        ),
        (
            "skips/box.py",
            "import pytest\ndef area(n): pytest.xfail() if n == 2 else pytest.skip()\n",
        ),
        ("skips/cube.py", cube),
    ]);

    let outcome = workspace.run("box --submissions class");
    assert_eq!(outcome.result("right/box.py")["score"], 10.0);
    assert_eq!(outcome.test_verdicts("twice/box.py"), "AC WA SKIP");
    assert_eq!(message(&outcome, "twice/box.py", 1), "assert 6 == 9");

    let outcome = workspace.run("box -s files -s exits -s skips");
    assert_eq!(outcome.verdicts(), "WA RTE WA");
    for solution in ["files", "exits", "skips"] {
        assert_eq!(outcome.result(solution)["score"], 0.0);
    }
}

#[test]
fn a_suite_that_cannot_tell_right_from_wrong_judges_nobody() {
    if !has(&["python3"]) {
        return;
    }
    let suite = |body: &str| {
        format!("import unittest, box\nclass A(unittest.TestCase):\n    def test_a(self): {body}\n")
    };
    let workspace = Workspace::new(&[("box/problem.toml", SETTINGS), ("box/box.py", BOX)]);

    workspace.write("box/tests/test_box.py", suite("assert box.area(2) == 5"));
    let outcome = workspace.run("box");
    assert_eq!(outcome.code, 2);
    outcome.assert_says("the reference fails test_box/A/test_a");

    workspace.write("box/tests/test_box.py", suite("pass"));
    let outcome = workspace.run("box");
    assert_eq!(outcome.verdicts(), "JE");
    outcome.assert_says("accepts even an empty file");
}

#[test]
fn junit_4_is_compiled_with_each_solution() {
    if !has_jar("junit4.jar") {
        return;
    }
    let suite = "import org.junit.*;\n@FixMethodOrder(org.junit.runners.MethodSorters.NAME_ASCENDING)\n\
        public class BoxTest {\n\
        @Test public void a() { Assert.assertEquals(1, Box.area(1)); }\n\
        @Test public void b() { Assert.assertEquals(4, Box.area(2)); }\n\
        @Test public void c() { Assert.assertEquals(18671041, Box.area(4321)); }\n}\n";
    let forger = java_box("if (n == 1) System.exit(0); return n + n;")
        + "class Assert { static void assertEquals(int a, int b) {} }";
    let workspace = Workspace::new(&[
        ("lab2/problem.toml", JAVA_SETTINGS),
        ("lab2/Box.java", &java_box("return n * n;")),
        ("lab2/tests/BoxTest.java", suite),
        (
            "class/forger/lab2/Box.java",
            &format!("package mine;\n{forger}"),
        ),
        ("class/forger/lab3/Box.java", &java_box("return n * n;")),
        ("class/lacks/Box.java", "public class Box {}"),
    ]);

    let outcome = workspace.run("lab2 --submissions class --feedback feedback");
    assert_eq!(outcome.test_verdicts("forger/lab2/Box.java"), "RTE AC WA");
    assert_eq!(outcome.result("lacks/Box.java")["verdict"], "CE");
    let page = page(&workspace, "lacks");
    assert!(page.contains("method area(int)") && !page.contains("4321"));
}

#[test]
fn junit_5_goes_on_among_the_parameters_of_a_case() {
    if !has_jar("junit-jupiter-engine.jar") {
        return;
    }
    let suite = "import org.junit.jupiter.api.*;\nimport org.junit.jupiter.params.*;\n\
        class SampleTest {\n\
        @ParameterizedTest @org.junit.jupiter.params.provider.ValueSource(ints = {1, 2, 3, 4})\n\
        void area(int n) { Assertions.assertEquals(n * n, Box.area(n)); }\n}\n";
    let hidden = "class BoxTest {\n@org.junit.jupiter.api.Test void big() { assert Box.area(9) == 81; }\n}\n";
    let bad = "if (n == 1) System.exit(0); org.junit.jupiter.api.Assumptions.assumeTrue(n != 3); \
               return n + n;";
    let workspace = Workspace::new(&[
        ("box/problem.toml", JAVA_SETTINGS),
        ("box/Box.java", &java_box("return n * n;")),
        ("box/tests/SampleTest.java", suite),
        ("box/tests/BoxTest.java", hidden),
        ("bad/Box.java", &java_box(bad)),
    ]);

    let outcome = workspace.run("box -s bad/Box.java");
    assert_eq!(outcome.test_verdicts("Box.java"), "WA RTE AC WA WA");
    assert_eq!(
        message(&outcome, "Box.java", 4),
        "expected: <16> but was: <8>"
    );
    assert_eq!(
        outcome.json["problems"][0]["samples"][3],
        "SampleTest/area/4"
    );
}

#[test]
fn a_package_is_tested_however_it_is_handed_in() {
    if !has(&["python3"]) {
        return;
    }
    let suite = "import unittest\nfrom src.box import area\nfrom src import cube\n\
        class A(unittest.TestCase):\n    def test_a(self): assert area(3) == 9\n    \
        def test_b(self): assert cube.EDGES == 12\n";
    let cube = "EDGES = 12\n";
    let workspace = Workspace::new(&[
        ("lab/model/src/box.py", BOX),
        ("lab/model/src/cube.py", cube),
        ("lab/tests/test_box.py", suite),
        ("class/right/src/__init__.py", ""),
        ("class/right/src/box.py", BOX),
        ("class/right/src/cube.py", cube),
        ("class/flat/box.py", BOX),
        (
            "class/flat/Cube.py",
            "from box import area\nEDGES = area(2) * 3\n",
        ),
        ("class/deep/work/src/box.py", "from tools import area\n"),
        (
            "class/deep/work/src/cube.py",
            "EDGES = int(open('edges.txt').read())\n",
        ),
        ("class/deep/work/tools.py", BOX),
        ("class/deep/work/edges.txt", "12"),
        ("class/wrong/src/box.py", "def area(n): return n\n"),
        ("class/wrong/src/cube.py", cube),
    ]);

    for reference in ["model", "model/src"] {
        let settings = format!("suite = 'tests'\nreference = '{reference}'\n");
        workspace.write("lab/problem.toml", settings);
        let outcome = workspace.run("lab --submissions class");
        for solution in ["right/src/box.py", "flat/box.py", "deep/work/src/box.py"] {
            assert_eq!(outcome.test_verdicts(solution), "AC AC", "{solution}");
        }
        assert_eq!(outcome.test_verdicts("wrong/src/box.py"), "WA AC");
    }
}

#[test]
fn only_another_version_casts_doubt_on_the_named_file() {
    if !has(&["python3"]) {
        return;
    }
    let suite = "import unittest, box\nclass A(unittest.TestCase):\n    \
        def test_a(self): assert box.area(3) == 9\n";
    let notebook = r#"{"nbformat": 4, "metadata": {}, "cells": [
        {"cell_type": "code", "source": "def area(n): return n * n"}]}"#;
    let wrong = "def area(n): return n\n";
    let workspace = Workspace::new(&[
        (
            "box/problem.toml",
            "suite = 'tests'\nreference = 'box.ipynb'\n",
        ),
        ("box/box.ipynb", notebook),
        ("box/tests/test_box.py", suite),
        ("class/ann/box.py", wrong),
        ("class/ann/play.py", "def main(): print(1)\n"),
        ("class/ben/box.py", wrong),
        ("class/ben/mine.py", BOX),
    ]);

    let outcome = workspace.run("box --submissions class");
    assert_eq!(outcome.result("ann/box.py")["verdict"], "WA");
    outcome.assert_says("ben/mine.py does as well on the samples");
}

#[test]
fn an_import_that_exits_or_hangs_costs_pytest_only_its_cases() {
    if !has_pytest() {
        return;
    }
    let workspace = Workspace::new(&[
        ("box/problem.toml", SETTINGS),
        ("box/box.py", BOX),
        (
            "box/tests/test_a.py",
            "import box\ndef test(): assert box.area(3) == 9\n",
        ),
        (
            "box/tests/test_b.py",
            "def test(): assert 'area' in open('box.py').read()\n",
        ),
        ("class/exits/box.py", &format!("{BOX}exit()\n")),
        ("class/sleeps/box.py", "import time\ntime.sleep(20)\n"),
    ]);

    let outcome = workspace.run("box --submissions class --feedback feedback");
    assert_eq!(outcome.test_verdicts("exits/box.py"), "RTE AC");
    assert!(message(&outcome, "exits/box.py", 0).starts_with("box.py exits when"));
    assert!(page(&workspace, "exits").contains("cannot be imported: box.py exits when"));
    assert!(page(&workspace, "sleeps").contains("before the test could start"));
}

#[test]
fn a_helper_may_have_the_hand_ins_name_in_another_package() {
    if !has_jar("junit4.jar") {
        return;
    }
    let suite = "public class BoxTest {\n\
        @org.junit.Test public void a() { assert Box.area(3) == tools.Box.NINE; }\n}\n";
    let helper = "package tools;\npublic class Box { public static int NINE = 9; }\n";
    let workspace = Workspace::new(&[
        ("box/problem.toml", JAVA_SETTINGS),
        ("box/Box.java", &java_box("return n * n;")),
        ("box/tests/BoxTest.java", suite),
        ("box/tests/Box.java", &java_box("return n * n;")),
        ("box/tests/tools/Box.java", helper),
        ("bad/Box.java", &java_box("return n;")),
    ]);

    assert_eq!(workspace.run("box -s bad/Box.java").verdicts(), "WA");
}

#[test]
fn hidden_cases_show_a_failed_import_and_nothing_of_themselves() {
    if !has(&["python3"]) {
        return;
    }
    let case = "import unittest, box\nclass A(unittest.TestCase):\n    \
        def test_a(self): assert box.area(4321) == 18671041\n";
    let mut suites = vec![case.to_owned()];
    if has_pytest() {
        suites.push(format!("import pytest\n{case}"));
    }

    for suite in suites {
        let peek = "import glob\n\
            raise Exception([open(f).read()[-20:] for f in glob.glob('tests/*.py')])\n";
        let workspace = Workspace::new(&[
            ("box/problem.toml", SETTINGS),
            ("box/box.py", BOX),
            ("box/tests/test_box.py", &suite),
            ("class/typo/box.py", "\ndef area(n:\n"),
            ("class/name/box.py", &format!("{BOX}print(aera(2))\n")),
            ("class/peek/box.py", peek),
        ]);

        let outcome = workspace.run("box --submissions class --feedback feedback");
        assert!(page(&workspace, "typo").contains("cannot be imported: SyntaxError"));
        assert!(page(&workspace, "name").contains("box.py:3: print(aera(2))"));
        assert!(message(&outcome, "peek/box.py", 0).contains("18671041"));
        assert!(!page(&workspace, "peek").contains("18671041"));
    }
}

#[test]
fn visible_cases_run_without_the_data_of_hidden_ones() {
    if !has(&["python3"]) {
        return;
    }
    let case = |file: &str| {
        format!(
            "import unittest, box\nclass A(unittest.TestCase):\n    \
             def test_a(self): assert box.area(int(open('tests/{file}').read())) > 0\n"
        )
    };
    let peek = "import glob\n\
        def area(n): raise Exception([open(f).read() for f in glob.glob('tests/*.txt')])\n";
    let workspace = Workspace::new(&[
        ("box/problem.toml", SETTINGS),
        ("box/box.py", BOX),
        ("box/tests/test_samples.py", &case("small.txt")),
        ("box/tests/test_more.py", &case("big.txt")),
        ("box/tests/small.txt", "27182"),
        ("box/tests/big.txt", "31337"),
        ("class/ada/box.py", BOX),
        ("class/peek/box.py", peek),
    ]);

    let outcome = workspace.run("box --submissions class --feedback feedback");
    assert_eq!(outcome.verdicts(), "AC RTE");
    let page = page(&workspace, "peek");
    assert!(page.contains("27182") && !page.contains("31337"));
}

#[test]
fn a_mask_hides_no_fault_of_the_host_and_backups_stay_out() {
    if !has(&["python3"]) {
        return;
    }
    let suite = "import unittest, box\n\
        from gradescope_utils.autograder_utils.decorators import *\n\
        class A(unittest.TestCase):\n    \
        @weight(1)\n    @hide_errors('no')\n    def test_a(self): assert box.area(2) == 4\n    \
        @partial_credit(4)\n    def test_b(self, set_score):\n        box.area(3)\n        set_score(3)\n";
    let lists = "import os\ndef area(n): raise Exception(*os.listdir('tests'))\n";
    let workspace = Workspace::new(&[
        ("box/problem.toml", SETTINGS),
        ("box/box.py", BOX),
        ("box/tests/test_box.py", suite),
        ("box/tests/test_box.py~", suite),
        ("box/tests/box.py.bak", BOX),
        ("lacks/box.py", "def area(n):\n    import tensorflow\n"),
        ("lists/box.py", lists),
    ]);

    let outcome = workspace.run("box -s lacks -s lists");
    assert_eq!(outcome.result("lacks")["tests"][0]["verdict"], "JE");
    assert_eq!(message(&outcome, "lists", 0), "no");
    assert!(!message(&outcome, "lists", 1).contains(".py~"));
    assert!(!message(&outcome, "lists", 1).contains(".bak"));
    assert!(message(&outcome, "lists", 1).contains("test_box.py"));
    let trace = &outcome.result("lists")["tests"][1]["detail"]["trace"];
    assert!(trace.as_str().unwrap().contains("box.area(3)"));
    outcome.assert_says("only a part of the points of test_box/A/test_b");
}

#[test]
fn the_failure_that_pytest_timeout_raises_is_a_timeout() {
    if !has_pytest() {
        return;
    }
    let suite = "import pytest, box\ndef test():\n    \
        if box.area(3) != 9: pytest.fail('Timeout (>0.1s) from pytest-timeout.')\n";
    let workspace = Workspace::new(&[
        ("box/problem.toml", SETTINGS),
        ("box/box.py", BOX),
        ("box/tests/test_box.py", suite),
        ("slow/box.py", "def area(n): pass\n"),
    ]);

    assert_eq!(workspace.run("box -s slow").verdicts(), "TLE");
}

#[test]
fn mavens_resources_are_found_and_a_missing_jar_is_the_suites_fault() {
    if !has_jar("junit4.jar") {
        return;
    }
    let file = "box/src/test/java/BoxTest.java";
    let suite = "public class BoxTest {\n@org.junit.Test public void a() throws Exception {\n\
        assert getClass().getResourceAsStream(\"/data/n.txt\").read() - '0' == Box.area(3);\n\
        assert new java.io.File(\"src/test/resources/data/n.txt\").exists();\n}\n}\n";
    let settings = "suite = 'src/test/java'\nreference = 'Box.java'\n";
    let workspace = Workspace::new(&[
        ("box/problem.toml", settings),
        ("box/Box.java", &java_box("return n * n;")),
        ("box/src/test/resources/data/n.txt", "9"),
        (file, suite),
    ]);
    assert_eq!(workspace.run("box").verdicts(), "AC");

    workspace.write(file, format!("import org.assertj.core.api.*;\n{suite}"));
    let outcome = workspace.run("box");
    outcome.assert_says("does not build with the reference");
    outcome.assert_says("goes into the problem's lib/");
}
