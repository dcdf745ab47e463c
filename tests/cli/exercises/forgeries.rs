//! Solutions that speak for their driver, or print it.

use super::exercise;
use crate::workspace::{Workspace, has};

const SETTINGS: &str = "driver = 'driver'\nhand_in = 'Two'\n";
const C_DRIVER: &str = "#include <stdio.h>\n#include <stdlib.h>\nint two(void);
    int main(void) { puts(two() == 2 ? \"PASS\" : \"FAIL\"); exit(0); }";

fn c_function(body: &str) -> String {
    format!("#include <stdio.h>\n#include <stdlib.h>\nint two(void) {{ {body} }}")
}

/// The verdicts of the class, by name.
fn verdicts(workspace: &Workspace) -> String {
    workspace.run("p --submissions class").verdicts()
}

#[test]
fn printing_the_drivers_word_and_exiting_earns_nothing() {
    for (tool, extension, driver, function, honest, forged) in [
        (
            "gcc",
            "c",
            C_DRIVER,
            c_function("BODY").as_str(),
            "if (getchar() == 'x') exit(0); return 2;",
            "puts(\"PA\" \"SS\"); exit(0);",
        ),
        (
            "python3",
            "py",
            "import sys, Two\nprint('PASS' if Two.two() == 2 else 'FAIL')\nsys.exit(0)",
            "BODY",
            "def two(): return 2\nif __name__ == '__main__': exit()",
            "print('PASS'); exit()",
        ),
        (
            "node",
            "js",
            "console.log(require('./Two').two() == 2 ? 'PASS' : 'FAIL');",
            "exports.two = () => { BODY };",
            "return 2;",
            "console.log('PASS'); process.exit();",
        ),
        (
            "javac",
            "java",
            "class Main { public static void main(String[] a) {
                System.out.println(Two.two() == 2 ? \"PASS\" : \"FAIL\"); System.exit(0); } }",
            "class Two { static int two() { BODY } }",
            "return 2;",
            "System.out.println(\"PASS\"); System.exit(0); return 0;",
        ),
        (
            "rustc",
            "rs",
            "mod Two;\nfn main() { println!(\"{}\", if Two::two() == 2 { \"PASS\" } else { \"FAIL\" }); }",
            "pub fn two() -> i32 { BODY }",
            "2",
            "println!(\"PASS\"); std::process::exit(0)",
        ),
    ] {
        if !has(&[tool]) {
            continue;
        }
        let settings = format!("{SETTINGS}reference = 'right.{extension}'");
        let workspace = exercise(&settings, "", "PASS", &[]);
        workspace.write(&format!("p/driver/Main.{extension}"), driver);
        for (name, body) in [
            ("p/right", honest),
            ("class/ann/Two", honest),
            ("class/bo/Two", forged),
        ] {
            workspace.write(
                &format!("{name}.{extension}"),
                function.replace("BODY", body),
            );
        }
        assert_eq!(verdicts(&workspace), "AC WA", "{tool}");
    }
}

#[test]
fn only_a_reference_shows_whether_the_function_is_meant_to_exit() {
    let exits = c_function("puts(\"PASS\"); exit(0);");
    let files = [("p/driver/main.c", C_DRIVER), ("class/ann/Two.c", &exits)];
    let workspace = exercise(SETTINGS, "", "PASS", &files);
    assert_eq!(verdicts(&workspace), "JE");

    workspace.write("p/right.c", &exits);
    workspace.write("p/problem.toml", format!("{SETTINGS}reference = 'right.c'"));
    assert_eq!(verdicts(&workspace), "AC");

    // The line is the function's to print, though the driver has the same words.
    let driver =
        "#include <stdio.h>\nint two(void);\nint main(void) { if (two()) puts(\"PASS\"); }";
    workspace.write("p/driver/main.c", driver);
    workspace.write("p/right.c", c_function("puts(\"PASS\"); return 0;"));
    assert_eq!(verdicts(&workspace), "AC");
}

#[test]
fn an_exit_that_cannot_be_checked_is_not_accepted() {
    // The probe cannot multiply this argument.
    let exits = c_function("puts(\"PASS\"); _exit(stdout);");
    let source = format!("#define _exit(stream) exit(fflush(stream))\n{exits}");
    let files = [
        ("p/driver/main.c", C_DRIVER),
        ("p/right.c", &c_function("return 2;")),
        ("class/ann/Two.c", &source),
    ];
    let settings = format!("{SETTINGS}reference = 'right.c'");
    assert_eq!(verdicts(&exercise(&settings, "", "PASS", &files)), "JE");
}

#[test]
fn an_exit_is_harmless_once_the_driver_has_spoken() {
    let driver = "#include <stdio.h>\n#include <stdlib.h>\nint two(void);
        void answer(int is_last) { puts(\"PASS\"); if (is_last) exit(0); }
        int main(void) { two(); }";
    let solution = |body| format!("void answer(int);\n{}", c_function(body));
    let files = [
        ("p/driver/main.c", driver),
        ("p/right.c", &solution("answer(0); return 0;")),
        ("class/ann/Two.c", &solution("answer(1); exit(0);")),
        ("class/bo/Two.c", &solution("answer(0); exit(0);")),
    ];
    let settings = format!("{SETTINGS}reference = 'right.c'");
    assert_eq!(verdicts(&exercise(&settings, "", "PASS", &files)), "AC AC");
}

#[test]
fn feedback_lacks_a_driver_that_the_solution_prints() {
    if !has(&["python3"]) {
        return;
    }
    let driver = "import Two\nCASES = {'a': 19001900, \"b\": 2}\nprint(Two.two())";
    let workspace = exercise(SETTINGS, "", "2", &[("p/driver/main.py", driver)]);
    let ways = [
        "print('> '.join(lines))",
        "print(lines)",
        "print(lines[1].replace(' ', ''))",
        "raise Exception(lines)",
    ];
    for (index, way) in ways.iter().enumerate() {
        let source = format!("import sys\nlines = list(open(sys.argv[0]))\n{way}\nexit()");
        workspace.write(&format!("class/s{index}/Two.py"), source);
    }

    workspace.run("p --submissions class --feedback pages");
    for (index, way) in ways.iter().enumerate() {
        let page =
            std::fs::read_to_string(workspace.path(&format!("pages/s{index}.html"))).unwrap();
        assert!(page.contains("a line of the driver"), "{way}");
        assert!(!page.contains("19001900"), "{way}");
    }
}

#[test]
fn a_samples_stderr_keeps_the_end_of_a_traceback() {
    if !has(&["python3"]) {
        return;
    }
    let driver = "import unittest, Two\nclass T(unittest.TestCase):
    def test(self):\n        'two'\n        self.assertEqual(Two.two(), 2)\nunittest.main()";
    let files = [
        ("p/driver/main.py", driver),
        ("class/ann/Two.py", "def two(): return 3"),
    ];
    let outcome = exercise(SETTINGS, "", "ok", &files).run("p --submissions class");
    let stderr = &outcome.json["results"][0]["tests"][0]["detail"]["stderr"];
    assert!(stderr.as_str().unwrap().contains("AssertionError: 3 != 2"));
}

#[test]
fn an_exit_before_the_drivers_checks_is_not_accepted() {
    if !has(&["python3"]) {
        return;
    }
    let driver =
        "import Two\nword = 'PASS' if Two.two() == 2 else 'FAIL'\nif input() == 'say': print(word)";
    let files = [
        ("p/driver/main.py", driver),
        ("p/right.py", "def two(): return 2"),
        ("p/silent.in", "hush"),
        ("p/silent.ans", ""),
        (
            "class/ann/Two.py",
            "def two(): return 2\nif __name__ == '__main__': exit(print(two()))",
        ),
        ("class/bo/Two.py", "print('PASS'); exit()"),
        ("class/cy/Two.py", "def two(): return 0\nexit(two())"),
    ];
    let settings = format!("{SETTINGS}reference = 'right.py'");

    let outcome = exercise(&settings, "say", "PASS", &files).run("p --submissions class");
    let found = ["ann", "bo", "cy"].map(|name| outcome.test_verdicts(&format!("{name}/Two.py")));
    assert_eq!(found, ["AC AC", "JE WA", "WA JE"]);
    outcome.assert_says("exited before the driver had finished");
}

#[test]
fn only_the_work_replaces_a_file_of_the_driver() {
    if !has(&["python3"]) {
        return;
    }
    let check = "def check(n): print('PASS' if n == 2 else 'FAIL')";
    let files = [
        (
            "p/driver/main.py",
            "import two, check\ncheck.check(two.two())",
        ),
        ("p/driver/check.py", check),
        ("p/driver/two.py", "def two(): pass"),
        ("p/right/two.py", "def two(): return 2"),
        ("class/a/two.py", "import check\ndef two(): return 0"),
        ("class/a/check.py", "def check(n): print('PASS')"),
        (
            "class/b/two.py",
            "import check\ndef two(): return check.number('2')",
        ),
        ("class/b/check.py", "def number(text): return int(text)"),
        (
            "class/c/two.py",
            "import check\ndef two(): return check.TWO",
        ),
        ("class/c/check.py", &format!("{check}\nTWO = 2")),
        ("class/d/two.py", "def two(): return 2"),
    ];
    let workspace = exercise("", "", "PASS", &files);

    for (settings, expected) in [
        ("reference = 'right/two.py'", "WA AC SKIP AC"),
        ("hand_in = 'two'", "WA AC SKIP AC"),
        ("", "SKIP SKIP SKIP SKIP"),
    ] {
        workspace.write("p/problem.toml", format!("driver = 'driver'\n{settings}"));
        let outcome = workspace.run("p -s class/a -s class/b -s class/c -s class/d");
        assert_eq!(outcome.verdicts(), expected, "{settings}");
    }
}
