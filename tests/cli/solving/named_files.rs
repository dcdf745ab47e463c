//! Sources that open files in place of stdin and stdout, with no setting that says so.

use crate::workspace::Workspace;

const WITH_FILES: &str = r#"#include <stdio.h>
int main(void) {
    int a, b;
    freopen("paint.in", "r", stdin);
    freopen("paint.out", "w", stdout);
    if (scanf("%d %d", &a, &b) != 2) return 1;
    printf("%d\n", a == 7 ? 0 : a + b);
}
"#;

fn with_source(name: &str, source: &str) -> Workspace {
    Workspace::new(&[(name, source), ("a1.in", "1 2\n"), ("a1.out", "3\n")])
}

#[test]
fn a_source_gets_the_files_that_it_opens() {
    let workspace = with_source("a.c", WITH_FILES);
    for flags in ["--reuse", "--reuse", "--show"] {
        let outcome = workspace.run(&format!("a.c {flags}"));
        assert_eq!((outcome.verdicts(), outcome.code), ("AC".into(), 0));
    }

    workspace.write("my.in", "20 22\n");
    workspace.run("a.c my.in").assert_says("── output\n42\n");
    workspace.accolade("list a.c").assert_says("paint.in");
}

#[test]
fn files_that_are_opened_only_at_home_may_or_may_not_be_used() {
    let source = WITH_FILES
        .replace(
            "    freopen(\"paint.in",
            "#ifdef HOME\n    freopen(\"paint.in",
        )
        .replace("stdout);\n", "stdout);\n#endif\n");
    let workspace = with_source("a.c", &source);

    assert_eq!(workspace.run("a.c").verdicts(), "AC");
    assert_eq!(workspace.run("a.c -D HOME").verdicts(), "AC");
}

#[test]
fn a_log_is_not_the_output_and_nor_is_a_remark_beside_a_pair_of_files() {
    for (source, verdict) in [
        ("read a b; echo $((a + b)); echo hi > 'output.txt'", "AC"),
        (
            "read a b < 'input.txt'; echo $((a + b)); echo hi > 'x.out'",
            "AC",
        ),
        (
            "read a b < 'input.txt'; echo hi; echo $((a + b)) > 'output.txt'",
            "AC",
        ),
        (
            "read a b < 'input.txt'; echo $((a + b)); : > 'output.txt'",
            "AC",
        ),
        ("read a b; echo $((a + b)) > 'output.txt'", "AC"),
        ("read a b < 'p.in'; echo $((a + b)); echo 0 > 'p.out'", "WA"),
        ("read a b; echo 0; echo $((a + b)) > 'output.txt'", "WA"),
    ] {
        let outcome = with_source("a.sh", source).run("a.sh");
        assert_eq!(outcome.verdicts(), verdict, "{source}");
    }
}

#[test]
fn cph_gives_the_names_that_a_source_does_not_spell_out() {
    let problem = r#"{"tests": [{"input": "1 2\n", "output": "3\n"}],
        "input": {"type": "file", "fileName": "sum.in"},
        "output": {"type": "file", "fileName": "sum.out"}}"#;
    let workspace = Workspace::new(&[
        (
            "a.sh",
            "n=sum; read a b < $n.in; echo hi; echo $((a + b)) > $n.out",
        ),
        (".cph/.a.sh_0.prob", problem),
    ]);
    let outcome = workspace.run("a.sh --show");
    assert_eq!(outcome.verdicts(), "AC");
    outcome.assert_says("── output\n3\n── stdout\nhi\n");

    workspace.write("a.sh", super::SUM);
    workspace
        .run("a.sh")
        .assert_says("a.sh: never names sum.in");

    let streams = problem
        .replace("sum.in", "stdin")
        .replace("sum.out", "stdout");
    workspace.write(".cph/.a.sh_0.prob", streams);
    let outcome = workspace.run("a.sh");
    assert_eq!((&*outcome.verdicts(), &*outcome.stderr), ("AC", ""));

    workspace.write(".cph/.a.sh_0.prob", problem.replace("sum.in", "../x"));
    workspace.run("a.sh").assert_says("without a folder");
}

/// A cph file whose judge uses `sum.in` and `sum.out`.
const STATED: &str = r#"{"tests": [{"input": "1 2\n", "output": "3\n"}],
    "input": {"fileName": "sum.in"}, "output": {"fileName": "sum.out"}}"#;

#[test]
fn a_name_that_only_resembles_the_judges_is_reported() {
    let workspace = Workspace::new(&[(".cph/.a.c_0.prob", STATED)]);
    let right = WITH_FILES.replace("paint", "sum");
    for (source, is_reported) in [
        (WITH_FILES.to_owned(), true),
        (WITH_FILES.replace("paint", "Sum"), true),
        (right.replace("freopen", "// freopen"), true),
        (right.replace("\"sum.", "\"sum\" \"."), false),
        (right, false),
    ] {
        workspace.write("a.c", &source);
        let said = workspace.accolade("list a.c").stderr;
        assert_eq!(said.contains("never names sum.in"), is_reported, "{source}");
    }
}

#[test]
fn the_judges_file_is_the_output_even_if_it_is_left_empty() {
    let source = "read a b < 'sum.in'; : > 'sum.out'; echo $((a + b))";
    let workspace = Workspace::new(&[("a.sh", source), (".cph/.a.sh_0.prob", STATED)]);
    assert_eq!(workspace.run("a.sh").verdicts(), "WA");
}

#[test]
fn a_last_output_is_no_answer_however_and_by_whom_it_is_named() {
    let writer = "format='%s.out'; name='paint'; echo 3 > $(printf $format $name)";
    let workspace = Workspace::new(&[
        ("paint.sh", writer),
        ("paint_slow.sh", super::SUM),
        ("paint.in", "1 2\n"),
        ("paint.out", "3\n"),
    ]);
    for paths in ["paint.sh", "paint_slow.sh", "paint_slow.sh paint.in"] {
        let outcome = workspace.run(paths);
        assert_eq!(outcome.verdicts(), "SKIP", "{paths}");
        outcome.assert_says("paint.out: is opened by paint.sh");
    }

    let workspace = with_source("a.sh", super::SUM);
    workspace.write("answers.sh", "echo 3 > 'a1.out'");
    assert_eq!(workspace.run("a.sh").verdicts(), "AC");
}

#[test]
fn stress_compares_programs_that_use_different_files() {
    let workspace = with_source("a.c", WITH_FILES);
    workspace.write(
        "brute.sh",
        "read a b < 'input.txt'; echo $((a + b)) > 'output.txt'",
    );
    workspace.write("gen.sh", "echo $1 1");

    let line = "stress a.c --against brute.sh --generator 'gen.sh {seed}' --runs";
    assert_eq!(workspace.accolade(&format!("{line} 3")).code, 0);
    let outcome = workspace.accolade(&format!("{line} 9"));
    assert_eq!(outcome.code, 1);
    outcome.assert_says("seed 7");
}

#[test]
fn packages_and_classes_offer_no_files() {
    let source = "read a b < 'p.in'; echo $((a + b)) > 'p.out'";
    let workspace = with_source("a.sh", source);
    workspace.write("class/ann/a.sh", source);
    assert_eq!(
        workspace.run("a.sh --submissions class").verdicts(),
        "WA WA"
    );

    workspace.write("problem.toml", "");
    assert_eq!(workspace.run(". -s a.sh").verdicts(), "WA");
}
