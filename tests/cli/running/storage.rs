//! A cache or a disk that fails is the host's fault.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use super::setting::{Setting, levels, settings, staged};
use crate::workspace::{Outcome, Workspace, has_private_mounts};

const PROGRAM: &str = include_str!("programs/streams.c");

#[test]
fn an_unwritable_cache_is_a_clear_error() {
    for setting in settings() {
        let workspace = staged(PROGRAM, &["nothing"]).with_own_cache();
        // Permissions do not stop root, but a file in a folder's place does.
        workspace.write(".cache/builds", "");
        fs::set_permissions(workspace.path(".cache"), Permissions::from_mode(0o555)).unwrap();
        let outcome = setting.run(&workspace, "p -s a.c");
        fs::set_permissions(workspace.path(".cache"), Permissions::from_mode(0o755)).unwrap();

        assert_eq!(outcome.code, 2);
        outcome.assert_says("cannot write the cache");
        outcome.assert_says("ACCOLADE_CACHE_DIR");
    }
}

/// Judges with the cache on a small file system that nothing else can see.
fn run_with_cache_on(
    mount_options: &str,
    setting: Setting,
    workspace: &Workspace,
    arguments: &str,
) -> Outcome {
    let script =
        format!("mkdir .cache && mount -t tmpfs -o {mount_options} small .cache && exec \"$@\"");
    workspace.finish(setting.command(
        workspace,
        &["unshare", "-Urm", "sh", "-c", &script, "sh"],
        arguments,
    ))
}

/// The same for one act, at both levels.
fn with_cache_on(mount_options: &str, program: &str, act: &str) -> Vec<(&'static str, Outcome)> {
    if !has_private_mounts() {
        return Vec::new();
    }
    let judge = |setting| {
        run_with_cache_on(
            mount_options,
            setting,
            &staged(program, &[act]).with_own_cache(),
            "p -s a.c",
        )
    };
    levels()
        .map(|setting| (setting.level, judge(setting)))
        .collect()
}

#[test]
fn a_program_that_fills_the_disk_with_removed_files_harms_only_itself() {
    if !has_private_mounts() {
        return;
    }

    let hog = "for i in $(seq 10 29); do eval \"exec $i> a\"; rm a; head -c 50M /dev/zero >&$i; done; sleep 2";
    for setting in levels().filter(|setting| setting.level == "landlock") {
        for size in ["size=400m", "size=700m"] {
            let victim = "sleep 1; cat > a && cat a";
            let workspace = Workspace::new(&[
                ("p/1.in", "7"),
                ("p/1.ans", "7"),
                ("hog.sh", hog),
                ("victim.sh", victim),
            ])
            .with_own_cache();

            let outcome = run_with_cache_on(
                size,
                setting,
                &workspace,
                "p -s hog.sh -s victim.sh -j 2 -t 10",
            );
            assert_eq!(outcome.verdicts(), "OLE AC");
        }
    }
}

#[test]
fn a_disk_that_fills_during_a_build_is_no_compile_error() {
    // An empty program fits, and a linker removes what it could not finish.
    let large =
        "char table[12 << 20] = {1}; int main(int count, char **words) { return table[count]; }";
    for (_, outcome) in with_cache_on("size=8m", large, "nothing") {
        assert_eq!((outcome.code, outcome.verdicts()), (2, "JE".into()));
        outcome.assert_says("ACCOLADE_CACHE_DIR");
    }
}

#[test]
fn a_disk_that_fills_during_a_test_is_not_the_solutions_fault() {
    // It ignores the failed write, cleans up, and gives a wrong answer.
    let careless = r#"#include "act.h"
        int main(void) {
            static char data[100 * MIB];
            int file = creat("data", 0600);
            puts(write(file, data, sizeof data) == sizeof data ? "done" : "short");
            unlink("data");
        }"#;
    for (level, outcome) in with_cache_on("size=80m", careless, "nothing") {
        // Under namespaces the scratch folder is in memory.
        assert_eq!(
            outcome.verdicts(),
            if level == "namespaces" { "AC" } else { "JE" }
        );
    }
}

#[test]
fn a_cache_that_cannot_hold_programs_is_a_judge_error() {
    for (_, outcome) in with_cache_on("noexec", PROGRAM, "nothing") {
        assert_eq!((outcome.code, outcome.verdicts()), (2, "JE".into()));
    }
}

#[test]
fn a_cap_on_the_size_of_files_is_the_hosts_fault() {
    let launcher = ["bash", "-c", "ulimit -f 3072 && exec \"$@\"", "bash"];
    for setting in levels() {
        let workspace = staged("", &[]).with_own_cache();
        for (name, bytes) in [("fits", 5 << 19), ("large", 4 << 20), ("small", 1)] {
            workspace.write(&format!("p/{name}.in"), vec![b'1'; bytes]);
            workspace.write(&format!("p/{name}.ans"), "done");
        }
        workspace.write(
            "a.sh",
            "if [ $(wc -c) = 1 ]; then exec head -c 4000000 /dev/zero > file; fi; echo done",
        );

        let outcome = workspace.finish(setting.command(&workspace, &launcher, "p -s a.sh"));
        assert_eq!(outcome.test_verdicts("a.sh"), "AC JE JE");
        outcome.assert_says("larger than `ulimit -f` lets its copy be");
        outcome.assert_says("caps files at 3 MiB");

        workspace.write(
            "a.c",
            "char table[4 << 20] = {1}; int main(int count, char **words) { return table[count]; }",
        );
        let command = setting.command(&workspace, &launcher, "p -s a.c");
        assert_eq!(workspace.finish(command).verdicts(), "JE");
    }
}

#[test]
fn a_program_that_outlives_the_cap_on_files_is_not_blamed() {
    let launcher = ["bash", "-c", "ulimit -f 3072 && exec \"$@\"", "bash"];
    let write = "trap '' XFSZ; head -c 4000000 /dev/zero > file";
    for setting in levels() {
        let workspace = staged("", &["none"]).with_own_cache();
        workspace.write("says.sh", format!("{write} && echo done; rm file"));
        workspace.write("leaves.sh", format!("{write} 2> /dev/null && echo done"));
        workspace.write(
            "hides.sh",
            format!("{write} 2> /dev/null && echo done; rm file"),
        );

        let arguments = "p -s says.sh -s leaves.sh -s hides.sh --reuse";
        let capped = workspace.finish(setting.command(&workspace, &launcher, arguments));
        assert_eq!(
            ["says.sh", "leaves.sh", "hides.sh"].map(|name| capped.test_verdicts(name)),
            ["JE", "JE", "JE"]
        );
        let within_cap = "p -c true --output-limit 3M";
        let capped = workspace.finish(setting.command(&workspace, &launcher, within_cap));
        assert_eq!(capped.verdicts(), "WA");

        assert_eq!(setting.run(&workspace, arguments).verdicts(), "AC AC AC");
    }
}

#[test]
fn a_cap_on_files_above_the_scratch_folders_size_excuses_nothing() {
    let launcher = ["bash", "-c", "ulimit -f 1000000 && exec \"$@\"", "bash"];
    for setting in levels() {
        let workspace = staged("", &["none"]).with_own_cache();
        workspace.write("a.sh", "exec head -c 100000000 /dev/zero > file");
        let outcome =
            workspace.finish(setting.command(&workspace, &launcher, "p -s a.sh --output-limit 1"));
        assert_eq!(outcome.verdicts(), "OLE");
    }
}

#[test]
fn a_cap_on_files_kills_no_command() {
    let workspace = Workspace::new(&[("p/1.in", ""), ("p/1.ans", "")]).with_own_cache();
    assert_eq!(workspace.accolade("run p -c true -r saved.json").code, 0);

    let launcher = ["bash", "-c", "ulimit -f 1 && exec \"$@\"", "bash"];
    let outcome = workspace.finish(Setting::OFF.accolade(
        &workspace,
        &launcher,
        "report saved.json -r run.html",
    ));
    assert_eq!(outcome.code, 2);
    outcome.assert_says("run.html: cannot write the report: file too large");
}
