//! A cache or a disk that fails is the host's fault.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use super::setting::{Setting, levels, settings, staged};
use crate::workspace::{Outcome, Workspace, has, skip};

const PROGRAM: &str = include_str!("programs/streams.c");

#[test]
fn an_unwritable_cache_is_a_clear_error() {
    for setting in settings() {
        let workspace = staged(PROGRAM, &["nothing"]);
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

/// Judges at both levels with the cache on a small file system that nothing else can see.
fn with_cache_on(mount_options: &str, program: &str, act: &str) -> Vec<(&'static str, Outcome)> {
    let probe = || Command::new("unshare").args(["-Urm", "mount", "-t", "tmpfs", "small", "/tmp"]).output().unwrap();
    if !has(&["unshare"]) {
        return Vec::new();
    } else if !probe().status.success() {
        skip("this host forbids private mounts");
        return Vec::new();
    }
    let script = format!("mkdir .cache && mount -t tmpfs -o {mount_options} small .cache && exec \"$@\"");
    let launcher = ["unshare", "-Urm", "sh", "-c", &script, "sh"];
    let judged = levels().map(|setting| {
        let workspace = staged(program, &[act]);
        (setting.level, workspace.finish(setting.command(&workspace, &launcher, "p -s a.c")))
    });
    judged.collect()
}

#[test]
fn a_disk_that_fills_during_a_build_is_no_compile_error() {
    // An empty program fits, and a linker removes what it could not finish.
    let large = "char table[12 << 20] = {1}; int main(int count, char **words) { return table[count]; }";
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
        assert_eq!(outcome.verdicts(), if level == "namespaces" { "AC" } else { "JE" });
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
        let workspace = staged("", &[]);
        for (name, bytes) in [("fits", 5 << 19), ("large", 4 << 20), ("small", 1)] {
            workspace.write(&format!("p/{name}.in"), vec![b'1'; bytes]);
            workspace.write(&format!("p/{name}.ans"), "done");
        }
        workspace.write("a.sh", "if [ $(wc -c) = 1 ]; then exec head -c 4000000 /dev/zero > file; fi; echo done");
        let outcome = workspace.finish(setting.command(&workspace, &launcher, "p -s a.sh"));
        assert_eq!(outcome.test_verdicts("a.sh"), "AC JE JE");
        outcome.assert_says("larger than `ulimit -f` lets its copy be");
        outcome.assert_says("caps files at 3 MiB");
        workspace.write("a.c", "char table[4 << 20] = {1}; int main(int count, char **words) { return table[count]; }");
        assert_eq!(workspace.finish(setting.command(&workspace, &launcher, "p -s a.c")).verdicts(), "JE");
    }
}

#[test]
fn a_program_that_outlives_the_cap_on_files_is_not_blamed() {
    let launcher = ["bash", "-c", "ulimit -f 3072 && exec \"$@\"", "bash"];
    let write = "trap '' XFSZ; head -c 4000000 /dev/zero > file";
    for setting in levels() {
        let workspace = staged("", &["none"]);
        workspace.write("says.sh", format!("{write} && echo done; rm file"));
        workspace.write("leaves.sh", format!("{write} 2> /dev/null && echo done"));
        workspace.write("hides.sh", format!("{write} 2> /dev/null && echo done; rm file"));
        let arguments = "p -s says.sh -s leaves.sh -s hides.sh --reuse";
        let capped = workspace.finish(setting.command(&workspace, &launcher, arguments));
        assert_eq!(["says.sh", "leaves.sh", "hides.sh"].map(|name| capped.test_verdicts(name)), ["JE", "JE", "WA"]);
        assert_eq!(setting.run(&workspace, arguments).verdicts(), "AC AC AC");
    }
}

#[test]
fn a_cap_on_files_above_the_scratch_folders_size_excuses_nothing() {
    let launcher = ["bash", "-c", "ulimit -f 1000000 && exec \"$@\"", "bash"];
    for setting in levels() {
        let workspace = staged("", &["none"]);
        workspace.write("a.sh", "exec head -c 100000000 /dev/zero > file");
        let outcome = workspace.finish(setting.command(&workspace, &launcher, "p -s a.sh --output-limit 1"));
        assert_eq!(outcome.verdicts(), "OLE");
    }
}

#[test]
fn a_cap_on_files_kills_no_command() {
    let workspace = Workspace::new(&[("p/1.in", ""), ("p/1.ans", "")]);
    assert_eq!(workspace.accolade("run p -c true -r saved.json").code, 0);
    let launcher = ["bash", "-c", "ulimit -f 1 && exec \"$@\"", "bash"];
    let outcome = workspace.finish(Setting::OFF.accolade(&workspace, &launcher, "report saved.json -r run.html"));
    assert_eq!(outcome.code, 2);
    outcome.assert_says("run.html: cannot write the report: file too large");
}
