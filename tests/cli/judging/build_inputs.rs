//! What a build reads besides its sources, and which toolchain it gets.

use std::fs;
use std::process::Command;

use super::{SUM_C, adding};
use crate::running::setting::cc;
use crate::workspace::{Workspace, has, has_private_mounts};

const USERS_FILE: &str = ".config/accolade/languages.toml";
const PRINTS_VALUE: &str =
    "#include <stdio.h>\n#include <value.h>\nint main(void) { printf(\"%d\", VALUE); }";

#[test]
fn a_header_from_outside_the_program_is_part_of_its_build() {
    for (folder, flags) in [
        ("library", "--expose library"),
        ("library", "--sandbox off"),
        ("tools/include", ""),
    ] {
        let workspace = adding(&[
            ("a.c", PRINTS_VALUE),
            ("tools/bin/mycc", "#!/bin/sh\nexec cc \"$@\""),
        ])
        .with_own_cache();
        let build = format!(
            "tools/bin/mycc -I{} -o program {{sources}}",
            workspace.path(folder).display()
        );
        workspace.write(USERS_FILE, format!("[c]\nbuild = '{build}'"));

        for (value, verdict) in [(42, "AC"), (43, "WA"), (42, "AC")] {
            workspace.write(
                &format!("{folder}/value.h"),
                format!("#define VALUE {value}"),
            );
            assert_eq!(
                workspace.run(&format!("-s a.c --reuse {flags}")).verdicts(),
                verdict,
                "{flags}"
            );
        }
    }
}

#[test]
fn an_upgrade_of_the_system_is_part_of_a_build() {
    if !has_private_mounts() {
        return;
    }
    let source = PRINTS_VALUE.replace("value.h", "sysexits.h");
    let workspace = adding(&[("a.c", &source)]).with_own_cache();

    let run = workspace.command("run -s a.c --reuse -r run.json");
    let run_after_upgrade = |value: u32| {
        workspace.write("header", format!("#define VALUE {value}"));
        let script = format!(
            "mount --bind header /usr/include/sysexits.h && mount -t tmpfs none /var/lib && \
             mkdir /var/lib/dpkg && touch -d @{value} /var/lib/dpkg/status && exec \"$@\""
        );
        let mut command = Command::new("unshare");
        command.args(["-Urm", "sh", "-c", &script, "sh"]);
        command.arg(run.get_program()).args(run.get_args());
        command.envs(
            run.get_envs()
                .filter_map(|(name, value)| Some((name, value?))),
        );
        command.current_dir(workspace.path(""));
        workspace.finish(command)
    };

    assert_eq!(run_after_upgrade(43).verdicts(), "WA");
    assert_eq!(run_after_upgrade(42).verdicts(), "AC");
    run_after_upgrade(42).assert_says("1 reused");
}

#[test]
fn a_build_that_is_made_again_keeps_its_results() {
    let workspace = adding(&[("a.c", SUM_C)]).with_own_cache();
    workspace.run("-s a.c --reuse --sandbox off");
    workspace
        .run("-s a.c --reuse --sandbox off")
        .assert_says("1 reused");
}

#[test]
fn a_program_sees_the_libraries_of_its_compiler() {
    let source =
        "#include <stdio.h>\nint value(void);\nint main(void) { printf(\"%d\", value()); }";
    let workspace = adding(&[
        ("a.c", source),
        ("tools/lib/value.c", "int value(void) { return 42; }"),
    ]);
    cc(
        &workspace,
        "-shared -fPIC -o tools/lib/libvalue.so tools/lib/value.c",
    );
    workspace.write(
        USERS_FILE,
        "[c]\nbuild = 'tools/bin/mycc -o program {sources}'",
    );

    let lib = workspace.path("tools/lib").display().to_string();
    workspace.write(
        "tools/bin/mycc",
        format!("#!/bin/sh\nexec cc \"$@\" -L{lib} -lvalue -Wl,-rpath,{lib}"),
    );
    assert_eq!(workspace.run("-s a.c").verdicts(), "AC");

    workspace.write(
        "tools/bin/mycc",
        format!("#!/bin/sh\nexec cc \"$@\" -L{lib} -lvalue"),
    );
    assert_eq!(workspace.run("-s a.c").verdicts(), "JE");
}

#[test]
fn a_build_command_whose_programs_crash_gives_way_to_the_next() {
    let table =
        "[c]\nbuild = ['cc -o program {sources} -include crash.h', 'cc -o program {sources}']";
    let workspace = adding(&[("a.c", SUM_C)]);
    workspace.write(
        "lib/crash.h",
        "__attribute__((constructor)) static void crash(void) { __builtin_trap(); }",
    );
    workspace.write(
        USERS_FILE,
        table.replace("crash.h", workspace.path("lib/crash.h").to_str().unwrap()),
    );

    assert_eq!(workspace.run("-s a.c --expose lib").verdicts(), "AC");
}

#[test]
fn a_compiler_that_knows_only_cpp_17_is_used() {
    if !has(&["g++"]) {
        return;
    }

    let old = format!(
        "#!/bin/sh\ncase \"$*\" in *gnu++2*) exit 1;; esac\nexec {} \"$@\"",
        which::which("g++").unwrap().display()
    );
    let source = "#include <cstdio>\nint main() { printf(\"%ld\", __cplusplus / 100 - 1975); }";
    let workspace = adding(&[("old/g++", &old), ("old/c++", &old), ("a.cpp", source)]);

    let mut command = workspace.command("run -s a.cpp -r run.json");
    command.env("PATH", workspace.path("old"));
    assert_eq!(workspace.finish(command).verdicts(), "AC");
}

/// A language whose compiler is slow unless it finds its library in its cache.
fn with_slow_compiler(more_keys: &str) -> Workspace {
    let compiler = "#!/bin/bash\nif [ ! -e .kept/library ]; then
        while [ \"$(ulimit -t)\" -lt 10 ] && [ $SECONDS -lt 20 ]; do :; done; mkdir .kept; echo $1 > .kept/library; fi";
    let table = "[toy]\nendings = ['toy']\nbuild = 'tools/toyc {main}'\nrun = 'sh {main}'\nempty_program = ':'";
    Workspace::new(&[
        (
            "p/problem.yaml",
            "limits: {time_limit: 1, compilation_time: 0.3}",
        ),
        ("p/data/secret/1.in", ""),
        ("p/data/secret/1.ans", "42"),
        ("tools/toyc", compiler),
        ("a.toy", "echo 42"),
        (USERS_FILE, &format!("{table}\n{more_keys}")),
    ])
}

#[test]
fn a_compilers_own_cache_is_filled_once_outside_the_packages_limits() {
    let workspace = with_slow_compiler("build_cache = '.kept'").with_own_cache();
    assert_eq!(workspace.run("p -s a.toy").verdicts(), "AC");

    let builds = fs::read_dir(workspace.path(".cache/builds")).unwrap();
    let kept: Vec<_> = builds
        .flat_map(|build| fs::read_to_string(build.unwrap().path().join(".kept/library")))
        .collect();
    assert_eq!(kept, ["./main.toy\n"]);
}

#[test]
fn limits_that_no_program_could_be_built_in_are_no_compile_error() {
    let outcome = with_slow_compiler("").run("p -s a.toy");
    assert_eq!((outcome.code, outcome.verdicts()), (2, "SKIP".into()));
    outcome.assert_says("within the package's limits");
}

#[test]
fn a_compact_java_file_gets_a_name_that_is_an_identifier() {
    // The commands stand in for a JDK that knows such files.
    let table = "[toy]\nendings = ['java']\nbuild = 'test {sources} = ./_my_sol.java'\nrun = 'echo {class}'";
    let workspace = adding(&[
        (USERS_FILE, table),
        ("my-sol.java", "void main() {}"),
        ("1.ans", "_my_sol"),
    ]);
    assert_eq!(workspace.run("-s my-sol.java").verdicts(), "AC");
}

#[test]
fn the_search_for_imports_stays_in_a_contestants_folder_and_within_the_limits() {
    let workspace = Workspace::new(&[
        ("p/1.in", "20 22"),
        ("p/1.ans", "42"),
        ("class/ann/unused.h", ""),
    ]);
    // The search can reach `unused.h` only by reading this header, which is outside the folder.
    workspace.write("outside/a.h", "#include \"../class/ann/unused.h\"");
    workspace.write(
        "class/ann/p.c",
        format!("#if 0\n#include \"../../outside\"\n#endif\n{SUM_C}"),
    );
    workspace.write(
        "class/bob/p.c",
        format!("#if 0\n#include \"many\"\n#endif\n{SUM_C}"),
    );
    for index in 0..4001 {
        workspace.write(&format!("class/bob/many/{index}.h"), "#include \"many\"");
    }

    let outcome = workspace.run("p --submissions class");
    assert_eq!(outcome.verdicts(), "AC SKIP");
    let sources = outcome.result("ann/p.c")["source"].as_array().unwrap();
    assert_eq!(sources.len(), 1);
    outcome.assert_says("at most 4000 files");
}
