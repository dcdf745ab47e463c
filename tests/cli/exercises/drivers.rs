//! A function or class, tested by the author's program.

use super::exercise;
use crate::workspace::{Workspace, has};

const SETTINGS: &str = "driver = 'driver'\nhand_in = 'twice'";
const C_DRIVER: &str =
    "#include <stdio.h>\nint twice(int);\nint main(void) { printf(\"%d\\n\", twice(21)); }\n";
const C_RIGHT: &str = "int twice(int n) { return 2 * n; }\n";
const PYTHON_RIGHT: &str = "def twice(n): return 2 * n\n";

fn doubling(settings: &str, files: &[(&str, &str)]) -> Workspace {
    exercise(settings, "", "42", files)
}

#[test]
fn each_language_gets_its_driver_whatever_the_file_is_called() {
    let languages = [
        (
            "gcc",
            "c",
            C_DRIVER,
            "int twice(int n) { return N * n; }\nint main(void) { return 1; }",
        ),
        (
            "g++",
            "cpp",
            "#include <iostream>\nint twice(int);\nint main() { std::cout << twice(21); }",
            "int twice(int n) { return N * n; }\nint main() { return 1; }",
        ),
        (
            "python3",
            "py",
            "import twice\nprint(twice.twice(21))",
            "def twice(n): return N * n\nif __name__ == '__main__': exit(1)",
        ),
        (
            "rustc",
            "rs",
            "mod twice;\nfn main() { println!(\"{}\", twice::twice(21)); }",
            "pub fn twice(n: i32) -> i32 { N * n }\nfn main() {}",
        ),
        (
            "node",
            "js",
            "console.log(require('./twice').twice(21));",
            "exports.twice = n => N * n;",
        ),
    ];
    let workspace = doubling(SETTINGS, &[]);
    for (_, extension, driver, solution) in languages {
        workspace.write(&format!("p/driver/main.{extension}"), driver);
        // The author's own solution must never be what is tested.
        workspace.write(
            &format!("p/driver/twice.{extension}"),
            solution.replace('N', "2"),
        );
        workspace.write(&format!("main.{extension}"), solution.replace('N', "2"));
        workspace.write(&format!("Élan 2.{extension}"), solution.replace('N', "3"));
    }

    for (tool, extension, ..) in languages {
        if has(&[tool]) {
            assert_eq!(
                workspace
                    .run(&format!("p -s main.{extension} -s 'Élan 2.{extension}'"))
                    .verdicts(),
                "AC WA"
            );
        }
    }
}

#[test]
fn a_java_solution_may_have_its_own_main_and_package() {
    if !has(&["javac"]) {
        return;
    }

    let main = "public class Main { public static void main(String[] a) { System.out.println(Twice.of(21)); } }";
    let class = "class Twice { static int of(int n) { return 2 * n; } }";
    let one_file = format!("{}\n{class}", main.replace("21", "1"));
    let packaged = format!("package hw.one;\npublic {class}");
    let files = [
        ("p/driver/Main.java", main),
        ("class/a/Main.java", &one_file),
        ("class/b/src/hw/one/Twice.java", &packaged),
        (
            "class/b/src/hw/one/Main.java",
            "package hw.one; class Main { void test() { Twice.of(1); } }",
        ),
        ("class/c/Other.java", "public class Other {}"),
    ];

    let outcome =
        doubling("driver = 'driver'\nhand_in = 'Twice'", &files).run("p --submissions class");
    assert_eq!(outcome.verdicts(), "AC AC CE");
}

#[test]
fn a_driver_may_include_the_solution() {
    let files = [
        (
            "p/main.c",
            &*C_DRIVER.replace("int twice(int);", "#include \"twice.h\""),
        ),
        ("a.c", C_RIGHT),
        ("b.h", C_RIGHT),
        (
            "c.c",
            "int twice(int n) { return 2 * n; }\nint main(void) { return 0; }",
        ),
    ];

    let outcome =
        doubling("driver = 'main.c'\nhand_in = 'twice'", &files).run("p -s a.c -s b.h -s c.c");
    assert_eq!(outcome.verdicts(), "AC AC CE");
    outcome.assert_says("remove your own `main`");
}

#[test]
fn what_the_driver_cannot_test_is_never_accepted() {
    if !has(&["python3"]) {
        return;
    }

    let files = [
        (
            "p/driver/main.py",
            "from twice import twice\nprint(twice(21))",
        ),
        ("p/driver/twice.py", PYTHON_RIGHT),
        ("a.sh", "echo 42"),
        ("script", "#!/bin/sh\necho 42"),
        ("unclear/one.py", PYTHON_RIGHT),
        ("unclear/two.py", PYTHON_RIGHT),
        ("nested/src/Twice.py", "from helper import twice"),
        ("nested/src/helper.py", PYTHON_RIGHT),
        ("nested/src/main.py", "exit(1)"),
        ("empty.py", ""),
    ];
    let workspace = doubling(SETTINGS, &files);

    let outcome = workspace.run("p -s a.sh -s script -s unclear -s nested -s empty.py");
    assert_eq!(outcome.verdicts(), "CE SKIP SKIP AC RTE");
    outcome.assert_says("a driver only for: Python");
    outcome.assert_says("cannot tell which of one.py, two.py");

    workspace.write("p/problem.toml", "driver = 'driver'");
    workspace.write("twice.py", "def twice(n): return n");
    assert_eq!(
        workspace.run("p -s empty.py -s twice.py").verdicts(),
        "SKIP WA"
    );
}

#[test]
fn a_broken_driver_blames_no_solution() {
    let files = [
        ("p/driver/main.c", C_DRIVER),
        ("right.c", C_RIGHT),
        ("broken.c", "int twice("),
        ("other.c", "int f;"),
    ];
    let workspace = doubling(SETTINGS, &files);
    let verdicts = || {
        workspace
            .run("p -s right.c -s broken.c -s other.c")
            .verdicts()
    };

    assert_eq!(verdicts(), "AC CE CE");

    workspace.write("p/driver/main.c", C_DRIVER.replace("21", "absent"));
    assert_eq!(verdicts(), "JE JE JE");

    workspace.write("p/driver/main.c", "int twice(int);");
    assert_eq!(verdicts(), "JE CE JE");

    workspace.write("p/reference.c", C_RIGHT);
    workspace.write(
        "p/problem.toml",
        format!("{SETTINGS}\nreference = 'reference.c'"),
    );
    assert_eq!(verdicts(), "JE JE JE");

    workspace.write("p/driver/main.c", C_DRIVER);
    assert_eq!(verdicts(), "AC CE CE");

    workspace.write("p/driver/twice.c", C_RIGHT);
    workspace.write("p/problem.toml", "driver = 'driver'");
    assert_eq!(workspace.run("p -s right.c").verdicts(), "SKIP");
}

#[test]
fn feedback_never_quotes_the_driver() {
    if !has(&["python3"]) {
        return;
    }

    let files = [
        (
            "p/driver/main.py",
            "import twice\nprint(twice.twice(SECRET := 21))",
        ),
        (
            "p/driver/main.c",
            "#include <assert.h>\n#include \"twice.c\"\nint main(void) {\n\tint SECRET = 21;\n\tassert(twice(SECRET) == 42);\n}",
        ),
        ("class/a/p.py", "def twice(n):\n    return mine / n"),
        ("class/b/p.c", "int twice(int mine, int more) { return 0; }"),
        ("class/c/p.c", "int twice(int mine) { return 0; }"),
    ];
    let workspace = doubling(SETTINGS, &files);

    let outcome = workspace.run("p --submissions class --feedback pages");
    assert_eq!(outcome.verdicts(), "RTE CE RTE");
    let stderr = &outcome.result("a/p.py")["tests"][0]["detail"]["stderr"];
    assert!(stderr.as_str().unwrap().contains("return mine / n"));
    let message = outcome.result("b/p.c")["message"].as_str().unwrap();
    assert!(message.contains("int twice(int mine, int more)"));

    for name in ["a", "b", "c"] {
        let page = workspace.path(&format!("pages/{name}.html"));
        assert!(!std::fs::read_to_string(page).unwrap().contains("SECRET"));
    }

    workspace.run("p -s class/a/p.py").assert_says("SECRET");
}

#[test]
fn a_changed_driver_is_watched_and_not_reused() {
    let workspace =
        doubling(SETTINGS, &[("p/driver/main.c", C_DRIVER), ("a.c", C_RIGHT)]).with_own_cache();
    let watch =
        crate::background::Background::start(workspace.command("run p -s a.c --watch --reuse"));
    watch.until(&["1/1", "watching for changes"]);

    workspace.write("draft", C_DRIVER.replace("21", "1"));
    std::fs::rename(workspace.path("draft"), workspace.path("p/driver/main.c")).unwrap();
    watch.until(&["0/1", "watching for changes"]);
    assert_eq!(watch.interrupt().0, 1);
}

#[test]
fn a_driver_that_tests_nothing_or_crashes_judges_nobody() {
    let files = [
        ("p/driver/main.sh", "# twice\necho 42"),
        ("p/right.sh", "twice() { echo 42; }"),
        ("class/a.sh", "twice() { :; }"),
    ];
    let workspace = doubling(&format!("{SETTINGS}\nreference = 'right.sh'"), &files);

    let outcome = workspace.run("p --submissions class");
    assert_eq!((outcome.code, &*outcome.verdicts()), (2, "SKIP"));
    outcome.assert_says("accepts even an empty file");

    workspace.write("p/driver/main.sh", "twice; exit 1");
    let outcome = workspace.run("p --submissions class");
    assert_eq!((outcome.code, &*outcome.verdicts()), (2, "SKIP"));
    outcome.assert_says("rejects its trusted solution reference/right.sh (RTE)");

    workspace.write("p/sample.ans", "\n");
    workspace
        .accolade("list p")
        .assert_says("all answers are blank");
}

#[test]
fn a_library_class_is_not_tested_in_the_place_of_the_hand_in() {
    if !has(&["javac"]) {
        return;
    }

    let main = "import java.util.*;\nclass Main { public static void main(String[] a) { Stack stack = new Stack(); \
                System.out.println(stack.size() + 42); } }";
    let files = [
        ("p/driver/Main.java", main),
        ("other/Hello.java", "public class Hello {}"),
        (
            "own/Stack.java",
            "package stack;\npublic class Stack { int size() { return 1; } }",
        ),
        (
            "own/Use.java",
            "package app;\nimport stack.Stack;\nclass Use { Stack stack; }",
        ),
        (
            "own/StackTest.java",
            "import org.junit.Test;\nclass StackTest {}",
        ),
    ];

    let outcome = doubling("driver = 'driver'\nhand_in = 'stack'", &files).run("p -s other -s own");
    assert_eq!(outcome.verdicts(), "CE WA");
    outcome.assert_says("it has no class `Stack`");
}

#[test]
fn a_header_is_replaced_if_it_is_a_stub_and_kept_if_it_is_the_interface() {
    let driver = C_DRIVER.replace("int twice(int);", "#include \"twice.h\"");
    let files = [
        ("p/driver/main.c", &*driver),
        ("p/driver/twice.h", "static int twice(int n) { return 0; }"),
        ("a.c", C_RIGHT),
        ("own/twice.h", "int twice(int);"),
        (
            "own/main.c",
            "int twice(int n) { return 2 * n; }\nint main(void) { return 1; }",
        ),
    ];
    let workspace = doubling(SETTINGS, &files);
    assert_eq!(workspace.run("p -s a.c -s own").verdicts(), "AC AC");

    workspace.write("p/driver/twice.h", "int twice(int);");
    assert_eq!(workspace.run("p -s a.c -s own").verdicts(), "AC AC");
}

#[test]
fn a_rust_solution_keeps_its_modules() {
    let files = [
        (
            "p/driver/main.rs",
            "mod twice;\nfn main() { println!(\"{}\", twice::twice(21)); }",
        ),
        (
            "a.rs",
            "mod two;\npub fn twice(n: i32) -> i32 { two::TWO * n }\nfn main() {}",
        ),
        ("two.rs", "pub const TWO: i32 = 2;"),
    ];
    let workspace = doubling(
        &format!("{SETTINGS}\nflags = {{ rust = '-D warnings' }}"),
        &files,
    );
    assert_eq!(workspace.run("p -s a.rs").verdicts(), "AC");
}
