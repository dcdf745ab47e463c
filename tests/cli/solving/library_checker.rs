//! A library whose tests name their problems in a checkout of Library Checker.

use crate::workspace::{Outcome, Workspace, has};

const INFO: &str = "timelimit = 5.0\n[[tests]]\nname = \"example.in\"\nnumber = 1\n";
const CHECKER: &str = r#"#include <cstdio>
int main(int, char **files) {
    int output, answer;
    if (fscanf(fopen(files[2], "r"), "%d", &output) != 1) return 1;
    return fscanf(fopen(files[3], "r"), "%d", &answer) != 1 || output != answer;
}"#;

fn program(head: &str, result: &str) -> String {
    format!(
        "{head}\n#include <stdio.h>\n\
         int main() {{ int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", {result}); }}\n"
    )
}

fn library_test(name: &str) -> String {
    let head = format!(
        "#define PROBLEM \"https://judge.yosupo.jp/problem/{name}\"\n#include \"../{name}.h\""
    );
    program(&head, "RESULT")
}

fn checkout_and_library() -> Workspace {
    let workspace = Workspace::new(&[("checkout/common/random.h", "")]);
    for (name, result) in [("sum", "a + b"), ("product", "a * b"), ("unused", "a")] {
        let write =
            |file, text: &str| workspace.write(&format!("checkout/math/{name}/{file}"), text);
        write("info.toml", INFO);
        write("checker.cpp", CHECKER);
        write("verifier.cpp", "int main() {}");
        write("gen/example_00.in", "3 4\n");
        write("sol/correct.cpp", &program("", result));
    }

    for (name, result) in [("sum", "a + b"), ("product", "a * b")] {
        workspace.write(
            &format!("lib/{name}.h"),
            format!("#define RESULT {result}\n"),
        );
        workspace.write(&format!("lib/test/{name}.test.c"), library_test(name));
    }
    workspace
}

fn is_reused(outcome: &Outcome, solution: &str) -> bool {
    outcome.result(solution)["tests"][0]["reused"] == true
}

#[test]
fn a_library_is_tested_and_only_what_changed_runs_again() {
    if !has(&["g++"]) {
        return;
    }
    let workspace = checkout_and_library();
    let other = program("#define PROBLEM \"https://example.com/1\"", "a");
    workspace.write("lib/test/other.test.c", other);

    let outcome = workspace.run("checkout lib --reuse");
    assert_eq!((outcome.code, &*outcome.verdicts()), (0, "AC AC"));
    assert_eq!(outcome.result("sum.test.c")["problem"], "sum");
    outcome.assert_says("other.test.c: is for https://example.com/1, outside Library Checker");

    workspace.write("lib/sum.h", "#define RESULT a - b\n");
    let outcome = workspace.run("checkout -s lib --reuse");
    assert_eq!((outcome.code, &*outcome.verdicts()), (1, "AC WA"));
    assert!(is_reused(&outcome, "product.test.c"));
    assert!(!is_reused(&outcome, "sum.test.c"));
    outcome.assert_says("run checkout/math/sum -s lib/test/sum.test.c");
}

#[test]
fn a_source_without_a_problem_is_reported() {
    let workspace = checkout_and_library();
    workspace.write("lib/test/new.test.c", library_test("new"));
    workspace.write("lib/test/plain.c", program("", "a"));
    workspace.write(
        "lib/test/off.c",
        format!("#define IGNORE\n{}", library_test("unused")),
    );
    workspace.write(
        "lib/test/two.c",
        library_test("sum") + &library_test("product"),
    );

    let outcome = workspace.accolade("list checkout lib");
    assert_eq!(outcome.code, 2);
    outcome.assert_says("error: lib/test/new.test.c: the checkout has no problem `new`");
    outcome.assert_says("error: lib/test/two.c: names several problems");
    outcome.assert_says("warning: lib/test/plain.c: has no `#define PROBLEM`");
    outcome.assert_says("warning: lib/test/off.c: is marked with IGNORE");
    assert!(!outcome.stdout.contains("unused"));

    let outcome = workspace.accolade("list checkout lib/test/plain.c lib/test/sum.test.c");
    assert_eq!(outcome.code, 2);
    outcome.assert_says("error: lib/test/plain.c: has no `#define PROBLEM`");
}
