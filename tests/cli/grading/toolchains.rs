//! What was right with the contestant's own tools is accepted or not judged.

use std::path::PathBuf;

use super::*;
use crate::workspace::{has, search_path, skip};

/// A problem `p` whose answer is 3, with these settings and files.
fn three(settings: &str, files: &[(&str, &str)]) -> Workspace {
    let settings = format!("time_limit = 10\n{settings}");
    let problem = [
        ("p/problem.toml", &*settings),
        ("p/sample.in", "1 2\n"),
        ("p/sample.ans", "3\n"),
    ];
    Workspace::new(&[&problem, files].concat())
}

fn judge(files: &[(&str, &str)]) -> Outcome {
    three("", files).run("p --submissions class")
}

fn judge_with_path(workspace: &Workspace, path: &str) -> Outcome {
    let mut command = workspace.command("run p --submissions class -r run.json");
    command.env("PATH", path);
    workspace.finish(command)
}

const PRINTS_THREE_IN_C: &str = "#include <stdio.h>\nint main(void) { puts(\"3\"); }";
const OLD_C: &str = "#include <stdio.h>\nmain() { printf(\"%d\\n\", abs(-3)); }";
const ONLY_C: &str = "#include <stdio.h>\n#include <stdlib.h>
    int main(void) { int *new = malloc(4); *new = 3; printf(\"%d\\n\", *new); }";

#[test]
fn what_built_on_windows() {
    if !has(&["g++"]) {
        return;
    }

    let includes = "#include <Stdio.h>\n#include \"lib\\three.H\"
        int main(void) { printf(\"%d\\n\", three()); }";
    let outcome = judge(&[
        ("class/a/p.c", includes),
        ("class/a/Lib/Three.h", "int three(void);"),
        ("class/a/Lib/Three.c", "int three(void) { return 3; }"),
        ("class/b/P.C", ONLY_C),
        (
            "class/c/p",
            "#!/bin/bash\r\nif true; then\r\necho 3\r\nfi\r\n",
        ),
        ("class/d/p.c", "#include <conio.h>\nint main(void) {}"),
        ("class/e/p.c", "#include \"Absent.h\"\nint main(void) {}"),
    ]);
    assert_eq!(outcome.verdicts(), "AC AC AC SKIP CE");
    outcome.assert_says("only Windows has");
    let message = outcome.result("e/p.c")["message"].as_str().unwrap();
    assert!(message.contains("Absent.h: No such file"));

    let only_c = three("languages = ['c']", &[("class/b/P.C", ONLY_C)]);
    assert_eq!(only_c.run("p --submissions class").verdicts(), "SKIP");
}

#[test]
fn modules_that_node_finds_on_windows() {
    if !has(&["node"]) {
        return;
    }

    let outcome = judge(&[
        ("class/a/p.js", "console.log(require('./lib/Three'))"),
        (
            "class/a/Lib/three.js",
            "module.exports = require('../N.JS')",
        ),
        ("class/a/n.js", "module.exports = require('./n.json')"),
        ("class/a/n.json", "3"),
    ]);
    assert_eq!(judged(&outcome), ["a/p.js AC"]);
}

#[test]
fn what_other_versions_of_gcc_build_by_default() {
    if !has(&["g++"]) {
        return;
    }

    let older_cpp = "#include <cstdio>\nint main() { int concept = 3; printf(\"%d\", concept); }";
    let newer_c = "#include <stdio.h>\nint main() { bool yes = true; printf(\"%d\", yes + 2); }";
    let shares = "#include <stdio.h>\n#include \"n.h\"\nint main() { set(); printf(\"%d\", n); }";
    let files = [
        ("class/a/p.cpp", older_cpp),
        ("class/b/p.c", newer_c),
        ("class/c/p.c", shares),
        ("class/c/n.h", "int n; void set(void);"),
        ("class/c/n.c", "#include \"n.h\"\nvoid set(void) { n = 3; }"),
    ];
    assert_eq!(judge(&files).verdicts(), "AC AC AC");

    let chosen = three("flags = { c = '-std=c99' }", &files[1..2]);
    assert_eq!(chosen.run("p --submissions class").verdicts(), "CE");
}

#[test]
fn a_newer_gcc_gives_the_same_verdicts() {
    let Some(gcc) = std::env::var_os("TEST_NEW_GCC").map(PathBuf::from) else {
        return skip("TEST_NEW_GCC does not name a `gcc` of version 14 or later");
    };
    let newer = format!("{}:{}", gcc.parent().unwrap().display(), search_path());

    for (settings, verdict) in [("", "AC"), ("flags = { c = '-Werror' }", "CE")] {
        let workspace = three(settings, &[("class/a/p.c", OLD_C)]);
        for path in [&newer, &search_path()] {
            assert_eq!(judge_with_path(&workspace, path).verdicts(), verdict);
        }
    }
}

const CSHARP_CLASS: [(&str, &str); 7] = [
    ("class/a/p/Program.cs", "Console.WriteLine(new[] { 1, Two.Value }.Sum());"),
    ("class/a/p/Two.cs", "static class Two { public const int Value = 2; }"),
    ("class/a/p/p.csproj", "<Project Sdk=\"Microsoft.NET.Sdk\"/>"),
    ("class/a/p/obj/Debug/p.GlobalUsings.g.cs", "global using global::System;"),
    (
        "class/b/p.cs",
        "using System; using System.Timers;
         class P { static Timer t; static void Main() { Console.WriteLine(3); Console.ReadKey(); } }",
    ),
    ("class/c/p.cs", "class P { static void Main() { int a = \"3\"; } }"),
    ("class/d/p.cs", "class P { static void Main() { throw new System.Exception(); } }"),
];

#[test]
fn current_csharp_is_built_with_dotnet() {
    if has(&["dotnet"]) {
        assert_eq!(judge(&CSHARP_CLASS).verdicts(), "AC AC CE RTE");
    }
}

#[test]
fn what_mono_may_be_too_old_for_is_not_judged() {
    if !has(&["mcs", "mono"]) {
        return;
    }

    let workspace = three("", &CSHARP_CLASS);
    let tools = workspace.path("tools");
    fs::create_dir(&tools).unwrap();
    for name in ["mcs", "mono"] {
        std::os::unix::fs::symlink(which::which(name).unwrap(), tools.join(name)).unwrap();
    }

    let outcome = judge_with_path(&workspace, tools.to_str().unwrap());
    assert_eq!(outcome.verdicts(), "SKIP AC CE RTE");
    outcome.assert_says("install the .NET SDK");
}

#[test]
fn go_modules() {
    if !has(&["go"]) {
        return;
    }

    let imports = |path: &str| {
        format!("package main\nimport (\"fmt\"; \"{path}\")\nfunc main() {{ fmt.Println(n.N) }}")
    };
    let outcome = judge(&[
        ("class/a/go.mod", "module hw\ngo 1.18\n"),
        ("class/a/cmd/p/main.go", &imports("hw/n")),
        ("class/a/n/n.go", "package n\nconst N = 3"),
        ("class/b/go.mod", "module hw\ngo 1.18\n"),
        ("class/b/main.go", &imports("example.com/n")),
        ("class/c/go.mod", "module hw\ngo 1.18\n"),
        ("class/c/main.go", "package main\nfunc main() { absent() }"),
    ]);
    assert_eq!(outcome.verdicts(), "AC SKIP CE");
}

#[test]
fn cargos_editions() {
    let manifest = |edition: &str| format!("[package]\nname = 'p'\nedition = '{edition}'");
    let chain = "fn main() { if let Some(n) = Some(3) && n > 0 { println!(\"{n}\") } }";
    // Before 2021, an array yields references.
    let by_edition = "fn main() {
        let item = [0u8].into_iter().next().unwrap();
        println!(\"{}\", 2 + (std::mem::size_of_val(&item) > 1) as u8);
    }";
    let outcome = judge(&[
        ("class/a/Cargo.toml", &manifest("2018")),
        ("class/a/src/main.rs", by_edition),
        ("class/b/p.rs", chain),
        ("class/c/Cargo.toml", &manifest("2099")),
        ("class/c/src/main.rs", chain),
    ]);
    assert_eq!(outcome.verdicts(), "AC AC SKIP");
}

#[test]
fn the_teacher_hears_which_setting_would_allow_a_failure() {
    let unoptimized = "#include <stdio.h>\nint main(void) {
        #ifndef __OPTIMIZE__\nputs(\"3\");\n#endif\n}";
    let workspace = three(
        "",
        &[
            (
                "class/a/p.c",
                "#include <stdio.h>\nint main(void) { puts(\"3\"); return 2; }",
            ),
            (
                "class/b/p.c",
                "#include <stdio.h>\nint main(void) { puts(\"4\"); return 2; }",
            ),
            ("class/c/p.c", unoptimized),
        ],
    );

    let outcome = workspace.run("p --submissions class");
    assert_eq!(outcome.verdicts(), "RTE RTE WA");
    let advice = |name| &outcome.result(name)["tests"][0]["detail"]["advice"];
    assert!(
        advice("a/p.c")
            .as_str()
            .unwrap()
            .contains("exit_code = \"any\"")
    );
    assert!(advice("b/p.c").is_null());
    outcome.assert_says("in a/p.c, the output is right, and only the exit code is not");
    outcome.assert_says("c/p.c passes its failed tests when it is built with -O0");
    assert_eq!(outcome.stderr.matches("passes its failed").count(), 1);

    workspace.write("p/problem.toml", "exit_code = 'any'\nflags = { c = '-O0' }");
    assert_eq!(
        workspace.run("p --submissions class").verdicts(),
        "AC WA AC"
    );
}

#[test]
fn a_makefiles_product_is_run_by_the_users_command() {
    if !has(&["make"]) {
        return;
    }

    let needs_wrapper = "#include <stdio.h>\n#include <stdlib.h>
        int main(void) { puts(getenv(\"WRAPPED\") ? \"4\" : \"3\"); }";
    let workspace = three(
        "",
        &[
            ("own.toml", "[c]\nrun = 'env WRAPPED=1 {folder}/program'"),
            ("class/a/Makefile", "p: p.c\n\tcc -o p p.c"),
            ("class/a/p.c", needs_wrapper),
            ("class/b/Makefile", "p: p.c\n\tcc -o p p.c"),
            ("class/b/p.c", PRINTS_THREE_IN_C),
        ],
    );
    let outcome = workspace.run("p --submissions class --languages own.toml");
    assert_eq!(judged(&outcome), ["a/Makefile WA", "b/Makefile AC"]);
}

#[test]
fn right_code_for_a_newer_python_or_java_gets_no_zero() {
    if !has(&["python3", "javac"]) {
        return;
    }

    let java = |head: &str, value: &str| {
        format!("public class P {{ {head} {{ System.out.println({value}); }} }}")
    };
    let usual = "public static void main(String[] words)";
    let outcome = judge(&[
        ("class/a/p.py", "type Number = int\nprint(3)"),
        ("class/b/p.py", "def same[T](x: T): return x\nprint(3)"),
        ("class/c/p.py", "from itertools import batched\nprint(3)"),
        ("class/d/p.py", "import math\nprint(math.sumprod([3], [1]))"),
        (
            "class/e/p.py",
            "class A:\n  def f(self) -> A: pass\nprint(3)",
        ),
        ("class/f/P.java", &java(usual, "Math.clamp(9, 0, 3)")),
        ("class/g/P.java", &java("void main()", "3")),
        ("class/x/p.py", "import math\nprint(math.squareroot(9))"),
        ("class/y/p.py", "def same[x]: return x"),
        ("class/z/P.java", &java(usual, "Math.limit(9, 0, 3)")),
    ]);

    // A host with the newest versions accepts them.
    let verdicts = outcome.verdicts().replace("AC", "SKIP");
    assert_eq!(verdicts, "SKIP ".repeat(7) + "RTE CE CE");
}

#[test]
fn an_answer_in_the_prompt_is_not_put_down_to_optimization() {
    let source = r#"#include <stdio.h>
        int main(void) { puts("odd or even?"); puts(getchar() < '5' ? "odd" : "even"); }"#;
    let workspace = Workspace::new(&[
        ("p/problem.toml", "checker = 'contains'"),
        ("p/1.in", "1"),
        ("p/1.ans", "odd"),
        ("p/2.in", "6"),
        ("p/2.ans", "even"),
        ("p/3.in", "7"),
        ("p/3.ans", "odd"),
        ("class/a/p.c", source),
    ]);

    let outcome = workspace.run("p --submissions class");
    assert_eq!(outcome.test_verdicts("a/p.c"), "AC AC WA");
    assert!(!outcome.stderr.contains("-O0"), "{}", outcome.stderr);
}
