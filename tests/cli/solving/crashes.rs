//! The line of a crash, and `--debug`.

use std::fs;

use super::with_one_test;
use crate::workspace::{Outcome, Workspace, has, skip};

const EMPTY_VECTOR: &str = "#include <vector>\n#include <cstdio>\nint at(std::vector<int> &v, int i) {\n  return v[i];\n}\n\
    int main() { int n; scanf(\"%d\", &n); std::vector<int> v; printf(\"%d\\n\", at(v, n)); }\n";
const OVERFLOW: &str = "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n);\n  volatile int big = 2147483647 + n;\n  puts(\"0\"); }\n";

fn has_sanitizers() -> bool {
    let workspace = Workspace::new(&[("a.c", "int main(void) { return 0; }")]);
    let mut build = std::process::Command::new("sh");
    build
        .args([
            "-c",
            "gcc -fsanitize=address,undefined a.c && ASAN_OPTIONS=detect_leaks=0 ./a.out",
        ])
        .current_dir(workspace.path(""));

    let works = build.output().is_ok_and(|output| output.status.success());
    if !works {
        skip("the sanitizers do not work on this host");
    }
    works
}

/// The crash of a solution's first test, as "a.c:3: cause".
fn crash(outcome: &Outcome, solution: &str) -> String {
    let crash = &outcome.result(solution)["tests"][0]["detail"]["crash"];
    format!(
        "{}:{}: {}",
        crash["file"].as_str().unwrap_or("none"),
        crash["line"],
        crash["cause"].as_str().unwrap_or_default()
    )
}

#[test]
fn a_crash_gets_its_line_unasked_and_keeps_its_verdict() {
    if !has(&["g++"]) || !has_sanitizers() {
        return;
    }

    let outcome = with_one_test(&[("my a.cpp", EMPTY_VECTOR)]).run("'my a.cpp'");
    assert_eq!(
        crash(&outcome, "a.cpp"),
        "my a.cpp:4: index 5 is out of range: the container's size is 0"
    );
    assert_eq!(
        outcome.result("a.cpp")["tests"][0]["message"],
        "killed by signal 11 (SIGSEGV)"
    );
    assert_eq!(
        (outcome.code, &outcome.json["problems"][0]["time_limit_ms"]),
        (1, &2000.into())
    );
    outcome.assert_says("4 │ return v[i];");
}

#[test]
fn a_host_without_sanitizers_only_lacks_the_line() {
    let compiler = "#!/bin/sh\ncase \"$*\" in *sanitize*) echo 'cannot find -lasan' >&2; exit 1;; esac\nexec cc \"$@\"\n";
    let workspace = with_one_test(&[
        ("a.c", "int main(void) { *(volatile int *)0 = 1; }"),
        ("tools/bin/plaincc", compiler),
    ]);
    workspace.write(
        "own.toml",
        format!(
            "[c]\nbuild = '{} -o program {{sources}}'",
            workspace.path("tools/bin/plaincc").display()
        ),
    );

    let outcome = workspace.run("a.c --languages own.toml");
    assert_eq!(
        (outcome.verdicts(), outcome.code, &*outcome.stderr),
        ("RTE".into(), 1, "")
    );

    let outcome = workspace.run("a.c --languages own.toml --debug");
    assert_eq!((outcome.verdicts(), outcome.code), ("SKIP".into(), 2));
}

#[test]
fn a_crash_that_sanitizers_do_not_repeat_gets_its_line_from_a_plain_build() {
    if !cfg!(target_os = "linux") || !has(&["addr2line"]) {
        return;
    }

    // The second read ends with SIGBUS on x86-64.
    for read in ["*(volatile int *)4000", "near[far]"] {
        let wild = format!(
            "#include <stdio.h>\nint main(void) {{\n\
             volatile int near[2] = {{0}}; volatile long far = 1L << 50;\n\
             #ifndef __SANITIZE_ADDRESS__\nprintf(\"%d\", {read});\n#endif\nputs(\"0\"); }}"
        );
        let outcome = with_one_test(&[("a.c", &wild)]).run("a.c");
        assert_eq!(
            crash(&outcome, "a.c"),
            "a.c:5: access to memory that is not the program's, through a bad pointer or index"
        );
        assert_eq!(outcome.verdicts(), "RTE");
    }
}

#[test]
fn debug_says_when_local_changed_the_result() {
    if !has_sanitizers() {
        return;
    }

    let chatty = "#include <stdio.h>\nint main(void) {\n#ifdef LOCAL\nputs(\"start\");\n#endif\nputs(\"0\"); }";
    let after_a_template = "// A long template.\n".repeat(2000) + chatty;
    let workspace = with_one_test(&[
        ("a.c", &after_a_template),
        ("b.c", &chatty.replace("start", "")),
    ]);
    let outcome = workspace.run("a.c --debug");
    assert_eq!(outcome.verdicts(), "WA");
    outcome.assert_says("because --debug defines LOCAL; without that it gets AC");

    for line in ["a.c --debug -ULOCAL", "b.c --debug"] {
        let outcome = workspace.run(line);
        assert_eq!(outcome.verdicts(), "AC");
        assert!(!outcome.stderr.contains("LOCAL"), "{}", outcome.stderr);
    }
}

#[test]
fn debug_says_when_it_can_do_nothing() {
    let outcome = with_one_test(&[]).run(". -c 'echo 0' --debug");
    assert_eq!(outcome.verdicts(), "AC");
    outcome.assert_says("--debug changes nothing for echo 0");
}

#[test]
fn debug_makes_a_finding_a_crash_whatever_the_exit_code() {
    if !has_sanitizers() {
        return;
    }

    let past_the_end = "#include <stdlib.h>\n#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); int *volatile p = malloc(4 * n);\np[n] = 1; puts(\"0\"); }";
    let leak = "#include <stdlib.h>\n#include <stdio.h>\nint main(void) { int unused; void *volatile p = malloc(9); p = 0;\n#ifdef LOCAL\nputs(\"0\");\n#endif\n}";
    let workspace = with_one_test(&[
        ("big.c", OVERFLOW),
        ("end.c", past_the_end),
        ("leak.c", leak),
        ("problem.toml", "exit_code = 'any'\nmemory_limit = 32"),
    ]);

    assert_eq!(workspace.run("big.c end.c leak.c").verdicts(), "AC AC WA");

    for _cached in 0..2 {
        let outcome = workspace.run("big.c end.c leak.c --debug");
        assert_eq!(outcome.verdicts(), "RTE RTE AC");
        assert!(crash(&outcome, "big.c").starts_with("big.c:3: integer overflow: "));
        assert_eq!(
            crash(&outcome, "end.c"),
            "end.c:4: write outside the bounds of an array"
        );
        outcome.assert_says("unused variable");
    }
}

#[test]
fn rust_gets_overflow_checks_and_the_line_of_a_panic() {
    let source = "fn main() {\n    let n = std::env::args().count() as u8;\n    println!(\"{}\", n + 255);\n}\n";
    let workspace = with_one_test(&[("a.rs", source)]);
    assert_eq!(workspace.run("a.rs").verdicts(), "AC");
    assert_eq!(
        crash(&workspace.run("a.rs --debug"), "a.rs"),
        "a.rs:3: attempt to add with overflow"
    );
}

#[test]
fn a_runtimes_trace_gives_the_innermost_line_of_the_solution() {
    if !has(&["python3", "javac", "node"]) {
        return;
    }

    let python = "import random\nprint('a.py:1', file=__import__('sys').stderr)\ndef pick():\n    return random.choice([])\npick()\n";
    let java = "public class Main {\n  public static void main(String[] words) {\n    new java.util.ArrayList<Integer>().get(2);\n  }\n}\n";
    let outcome = with_one_test(&[
        ("a.py", python),
        ("Main.java", java),
        ("a.js", "const a = null;\na.b;\n"),
    ])
    .run("a.py Main.java a.js");

    assert!(crash(&outcome, "a.py").starts_with("a.py:4: IndexError"));
    assert!(crash(&outcome, "Main.java").starts_with("Main.java:3: IndexOutOfBoundsException"));
    assert!(crash(&outcome, "a.js").starts_with("a.js:2: TypeError"));
}

#[test]
fn debug_explains_a_classs_samples_and_changes_no_grade() {
    if !has_sanitizers() {
        return;
    }

    let files = [
        ("p/sample.in", "5"),
        ("p/sample.out", "0"),
        ("p/secret.in", "77777"),
        ("p/secret.out", "0"),
        ("class/Ann/p.c", OVERFLOW),
    ];
    let workspace = Workspace::new(&files);

    let outcome = workspace.run("p --submissions class --debug --feedback pages");
    assert_eq!(
        (outcome.test_verdicts("p.c"), outcome.code),
        ("AC AC".into(), 0)
    );
    let page = fs::read_to_string(workspace.path("pages/Ann.html")).unwrap();
    assert!(page.contains("integer overflow") && !page.contains("77777"));
}

#[test]
fn the_example_that_crashes_gets_its_line() {
    if !has_sanitizers() {
        return;
    }

    let workspace = Workspace::new(&[]);
    let mut command = workspace.command("run examples/contest/b.c");
    command.current_dir(env!("CARGO_MANIFEST_DIR"));

    let outcome = workspace.finish(command);
    outcome.assert_says("b.c:12: index 10 is out of range for int *[10]");
    outcome.assert_says("12 │ if (scanf(\"%d\", slots[i]) != 1) return 1;");
}

#[test]
fn a_harmless_overflow_is_not_taken_for_the_crash() {
    if !has_sanitizers() {
        return;
    }

    let source = "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n);\nvolatile int hash = 2147483647 + n;\nreturn hash / (n - 5); }\n";
    assert_eq!(
        crash(&with_one_test(&[("a.c", source)]).run("a.c"), "a.c"),
        "a.c:4: division by zero"
    );
}

#[test]
fn an_exception_counts_if_it_is_uncaught_in_any_thread() {
    if !has(&["python3", "javac"]) {
        return;
    }

    let thread =
        "import threading\ndef main():\n    [][1]\nthreading.Thread(target=main).start()\n";
    let caught =
        "import traceback\ntry: [][1]\nexcept IndexError: traceback.print_exc()\nexit(3)\n";
    let wrapped = "public class A { public static void main(String[] words) {\ntry { int none = 1 / words.length; }\ncatch (Exception error) { throw new RuntimeException(error); } } }";
    let outcome = with_one_test(&[
        ("thread.py", thread),
        ("caught.py", caught),
        ("A.java", wrapped),
    ])
    .run("thread.py caught.py A.java");

    assert_eq!(
        crash(&outcome, "thread.py"),
        "thread.py:3: IndexError: list index out of range"
    );
    assert!(crash(&outcome, "caught.py").starts_with("none"));
    assert_eq!(
        crash(&outcome, "A.java"),
        "A.java:2: ArithmeticException: / by zero"
    );
}
