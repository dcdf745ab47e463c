//! What the program says of itself.

use std::process::Command;

use crate::workspace::{Workspace, has};

fn commands(workspace: &Workspace) -> Vec<String> {
    let help = workspace.accolade("--help").stdout;
    let listed = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    let names = listed
        .filter(|line| !line.starts_with("   "))
        .filter_map(|line| line.split_whitespace().next());
    names
        .filter(|name| *name != "help")
        .map(String::from)
        .collect()
}

#[test]
fn every_command_has_an_example_and_a_part_of_the_man_page() {
    let workspace = Workspace::new(&[]);
    let commands = commands(&workspace);
    let page = workspace.accolade("man").stdout;
    assert!(
        commands.len() >= 11
            && page.contains(".TH accolade 1")
            && page.contains(r"\-\-time\-limit")
    );

    for name in commands {
        let help = workspace.accolade(&format!("{name} --help")).stdout;
        let (_, examples) = help.split_once("\nExample").unwrap();
        assert!(examples.contains(&format!("  accolade {name}")), "{name}");
        assert!(page.contains(&format!(".SH \"accolade {name}\"")), "{name}");
    }
}

#[test]
fn each_short_help_fits_one_screen_and_names_only_options_that_exist() {
    let workspace = Workspace::new(&[]);
    let flag = regex_lite::Regex::new(r" --?[a-z][a-z-]*").unwrap();

    for name in commands(&workspace) {
        let short = workspace.accolade(&format!("{name} -h"));
        assert_eq!(short.code, 0);
        assert_fits_one_screen(&short.stdout);
        short.assert_says(&format!("Usage: accolade {name}"));

        let long = workspace.accolade(&format!("{name} --help")).stdout;
        let (long, _) = long.split_once("\nExample").unwrap();
        let options: Vec<_> = flag.find_iter(long).map(|it| it.as_str()).collect();
        // What follows a pipe is another program's command line.
        for line in short
            .stdout
            .lines()
            .filter_map(|line| line.split('|').next())
        {
            for option in flag.find_iter(line) {
                assert!(options.contains(&option.as_str()), "{name}: {line}");
            }
        }
    }
}

#[test]
fn the_bare_command_gives_an_overview_of_all_commands() {
    let workspace = Workspace::new(&[]);
    let bare = workspace.accolade("");
    assert_eq!(bare.code, 2);
    assert_eq!(bare.stderr, workspace.accolade("-h").stdout);
    assert_fits_one_screen(&bare.stderr);

    let (_, listed) = bare.stderr.split_once("Commands:").unwrap();
    let words: Vec<_> = listed.split([' ', ',', '\n']).collect();
    for name in commands(&workspace) {
        assert!(words.contains(&name.as_str()), "{name}");
    }
}

/// The last of the 24 rows is for the prompt.
#[track_caller]
fn assert_fits_one_screen(page: &str) {
    assert!(page.lines().count() < 24, "{page}");
    assert!(page.lines().all(|line| line.len() <= 80), "{page}");
}

#[test]
fn bash_completes_commands_and_options() {
    if !has(&["bash"]) {
        return;
    }

    let script = Workspace::new(&[]).accolade("completions bash").stdout;
    let offered = |words: &str, last: &str| {
        let ask = format!(
            "COMP_WORDS=({words} {last}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); _accolade accolade {last}"
        );
        let output = Command::new("bash")
            .arg("-c")
            .arg(format!("{script}\n{ask}; echo $COMPREPLY"))
            .output()
            .unwrap();
        String::from_utf8(output.stdout).unwrap()
    };

    assert_eq!(
        [
            offered("accolade", "ver"),
            offered("accolade run", "--fail")
        ],
        ["verify\n", "--fail-fast\n"]
    );
}

#[test]
fn the_log_says_what_is_built_and_run_and_only_when_asked() {
    let workspace = Workspace::new(&[("1.in", ""), ("1.ans", ""), ("a\x1b.sh", "exit 3")]);
    workspace.write(
        ".config/accolade/languages.toml",
        "[shell]\nbuild = 'sh -n {main}'",
    );
    let stderr = |level| {
        let mut command = workspace.command("run -s 'a\x1b.sh'");
        command.env("ACCOLADE_LOG", level);
        workspace.finish(command).stderr
    };

    let log = stderr("debug");
    assert!(
        ["compiling", "new sandbox", "Crash(Exited(3))"]
            .iter()
            .all(|text| log.contains(text))
    );
    assert!(!log.contains('\x1b') && !stderr("").contains("DEBUG"));
    assert!(stderr("loud").contains("ACCOLADE_LOG: is not a level"));
}
