//! No output destroys an input, another output or a file of the user's.

use super::*;

const RUN: &str = "run problems/sum --submissions class";

fn class() -> Workspace {
    course(&[
        ("class/ann/sum.sh", ADDS),
        ("class/ann/notes.md", "my notes"),
        ("class/ben/sum.sh", PRINTS_THREE),
        ("roster.csv", "name\nann\nben\n"),
        ("overrides.csv", "contestant,problem,points\nben,sum,2\n"),
    ])
}

/// Checks that a command is refused before it judges anything, and that it leaves a file as it was.
#[track_caller]
fn assert_refused(workspace: &Workspace, command: &str, file: &str) {
    let before = fs::read(workspace.path(file)).ok();
    let outcome = workspace.accolade(command);
    assert_eq!(
        (outcome.code, outcome.stdout.as_str()),
        (2, ""),
        "{command}"
    );
    assert_eq!(fs::read(workspace.path(file)).ok(), before, "{command}");
}

#[test]
fn an_output_that_is_an_input_or_another_output_is_refused() {
    let workspace = class();
    workspace.write("download.zip", zip_of_texts(&[("ann/sum.sh", ADDS)]));
    workspace.write(
        "texts.zip",
        zip_of_texts(&[("ann/onlinetext.html", "my essay")]),
    );
    workspace.write("problems/sum/statement.md", "Add two numbers.");
    std::os::unix::fs::symlink("roster.csv", workspace.path("link.csv")).unwrap();
    assert_eq!(workspace.accolade(&format!("{RUN} -r saved.json")).code, 0);

    for (command, file) in [
        (
            "run problems/sum --submissions download.zip --feedback ./download.zip",
            "download.zip",
        ),
        (&format!("{RUN} --feedback texts.zip"), "texts.zip"),
        (
            &format!("{RUN} --expose saved.json -r saved.json"),
            "saved.json",
        ),
        (
            &format!("{RUN} --roster roster.csv --gradebook class/../roster.csv"),
            "roster.csv",
        ),
        (
            &format!("{RUN} --roster roster.csv -r link.csv"),
            "roster.csv",
        ),
        (
            &format!(
                "{RUN} --roster roster.csv --overrides overrides.csv --gradebook overrides.csv"
            ),
            "overrides.csv",
        ),
        (
            &format!("{RUN} --roster roster.csv --gradebook new.csv -r new.csv"),
            "new.csv",
        ),
        (
            &format!("{RUN} --roster roster.csv --gradebook problems/sum/secret.ans"),
            "problems/sum/secret.ans",
        ),
        (
            &format!("{RUN} --feedback pages -r pages/ann.html"),
            "pages/ann.html",
        ),
        (
            &format!("{RUN} -r class/ann/notes.md"),
            "class/ann/notes.md",
        ),
        (
            &format!("{RUN} -r problems/sum/statement.md"),
            "problems/sum/statement.md",
        ),
        (
            "report saved.json --overrides overrides.csv -r overrides.csv",
            "overrides.csv",
        ),
        ("report saved.json -r roster.csv", "roster.csv"),
        (
            &format!("{RUN} --feedback class/pages.zip"),
            "class/pages.zip",
        ),
        ("report saved.json -r saved.json", "saved.json"),
        ("compare saved.json saved.json -r saved.json", "saved.json"),
    ] {
        assert_refused(&workspace, command, file);
    }
}

#[test]
fn a_run_replaces_its_baseline_and_its_own_earlier_files_wherever_they_are() {
    let workspace = class();
    let reports = ["json", "html", "xml", "csv", "md"]
        .map(|extension| format!("-r problems/sum/a.{extension}"))
        .join(" ");
    let command = format!(
        "{RUN} {reports} --roster roster.csv --gradebook problems/sum/b.csv --feedback problems/sum/c.zip"
    );
    assert_eq!(workspace.accolade(&command).code, 0);

    let outcome = workspace.accolade(&format!(
        "{command} --baseline problems/sum/a.json --overrides overrides.csv"
    ));
    assert_eq!(
        (
            outcome.code,
            read(&workspace, "problems/sum/b.csv").as_str()
        ),
        (0, "name,points\nann,2\nben,2\n")
    );
    assert!(read(&workspace, "problems/sum/a.json").contains("\"baseline\""));
}

#[test]
fn feedback_replaces_and_removes_only_its_own_pages() {
    let workspace = class();
    workspace.write("pages/index.html", "the course's site");
    let outcome = workspace.accolade(&format!("{RUN} --feedback pages --reveal-tests"));
    assert_eq!(outcome.code, 0);

    fs::rename(
        workspace.path("class/ben"),
        workspace.path("class/benjamin"),
    )
    .unwrap();
    assert_eq!(
        workspace.accolade(&format!("{RUN} --feedback pages")).code,
        0
    );
    assert_eq!(
        file_names(&workspace, "pages"),
        ["ann.html", "benjamin.html", "index.html"]
    );

    workspace.write("class/index/sum.sh", ADDS);
    assert_refused(
        &workspace,
        &format!("{RUN} --feedback pages"),
        "pages/index.html",
    );
}

#[test]
fn keep_replaces_and_removes_only_its_own_files() {
    let workspace = course(&[
        ("loud.sh", "echo 3; echo noise >&2"),
        ("quiet.sh", ADDS),
        ("kept/notes", "mine"),
    ]);

    workspace.run("problems/sum -s loud.sh --test sample --keep kept");
    workspace.run("problems/sum -s quiet.sh --test sample --keep kept");
    assert_eq!(
        file_names(&workspace, "kept"),
        [".accolade-outputs", "notes", "sample.output"]
    );

    workspace.write("broken.c", "} ) ]");
    workspace.run("problems/sum -s broken.c --keep kept");
    assert_eq!(
        file_names(&workspace, "kept"),
        [".accolade-outputs", "notes"]
    );

    workspace.write("kept/secret.stderr", "mine too");
    assert_refused(
        &workspace,
        "run problems/sum -s quiet.sh --keep kept",
        "kept/secret.stderr",
    );
}

#[test]
fn a_report_replaces_only_an_earlier_one_or_an_empty_file() {
    let workspace = class();
    for (file, text) in [
        ("README.md", "# Course\n"),
        ("package.json", "{\n  \"schema\": \"api.graphql\"\n}\n"),
        ("index.html", "<!DOCTYPE html>\n"),
        ("pom.xml", "<project/>\n"),
    ] {
        workspace.write(file, text);
        let command = format!("{RUN} -r {file}");
        assert_refused(&workspace, &command, file);

        workspace.write(file, "");
        for _ in 0..2 {
            assert_eq!(workspace.accolade(&command).code, 0, "{file}");
        }
    }

    let released = include_str!("../../fixtures/run-0.1.0-class.json");
    workspace.write("old.json", released.replace('\n', "\r\n"));
    assert_eq!(workspace.accolade(&format!("{RUN} -r old.json")).code, 0);

    workspace.write("right.sh", ADDS);
    workspace.write("notes.md", "my notes");
    let command = "harden problems/sum --against right.sh -r notes.md";
    assert_refused(&workspace, command, "notes.md");
}
