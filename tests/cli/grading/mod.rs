//! Grading a class, and the report files.

mod accounting;
mod archives;
mod attempts;
mod contests;
mod diagnoses;
mod doubts;
mod downloads;
mod feedback;
mod formats;
mod gradebooks;
mod hostile;
mod independence;
mod interruptions;
mod layouts;
mod overrides;
mod overview;
mod overwriting;
pub mod own_folder;
mod page_standings;
mod page_use;
mod pages;
mod programs;
mod saved_runs;
mod secrecy;
mod standings;
mod toolchains;
mod untidy;

use std::fs;
use std::io::{Cursor, Write};

use crate::workspace::{Outcome, Workspace};

const ADDS: &str = "read a b\necho $((a + b))\n";
const NEGATES: &str = "read a\necho $((-a))\n";
/// Right on the sample only.
const PRINTS_THREE: &str = "echo 3\n";

/// Two problems, `negate` with one test and `sum` with a sample and a hidden test, and these files.
fn course(files: &[(&str, &str)]) -> Workspace {
    let problems = [
        ("problems/negate/1.in", "5\n"),
        ("problems/negate/1.ans", "-5\n"),
        ("problems/sum/sample.in", "1 2\n"),
        ("problems/sum/sample.ans", "3\n"),
        ("problems/sum/secret.in", "710000 4242\n"),
        ("problems/sum/secret.ans", "714242\n"),
    ];
    Workspace::new(&[&problems, files].concat())
}

/// The bytes of a zip.
pub fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options =
        zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, content) in files {
        zip.start_file(*name, options).unwrap();
        zip.write_all(content).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn zip_of_texts(files: &[(&str, &str)]) -> Vec<u8> {
    let files: Vec<_> = files
        .iter()
        .map(|(name, text)| (*name, text.as_bytes()))
        .collect();
    zip(&files)
}

/// Each result's name and verdict, as in "ann/sum.sh AC".
fn judged(outcome: &Outcome) -> Vec<String> {
    let results = outcome.json["results"].as_array().unwrap().iter();
    results
        .map(|result| {
            ["solution", "verdict"]
                .map(|key| result[key].as_str().unwrap())
                .join(" ")
        })
        .collect()
}

fn read(workspace: &Workspace, name: &str) -> String {
    fs::read_to_string(workspace.path(name)).unwrap()
}

/// The sorted names in a folder, without the list that accolade keeps of its feedback pages.
fn file_names(workspace: &Workspace, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(workspace.path(folder)).unwrap();
    let mut names: Vec<_> = entries
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.retain(|name| name != ".accolade-feedback");
    names.sort();
    names
}

/// The lines of a CSV report, without its header.
fn sheet(workspace: &Workspace) -> Vec<String> {
    read(workspace, "grades.csv")
        .lines()
        .skip(1)
        .map(String::from)
        .collect()
}

/// The rows of the terminal's standings, with single spaces.
fn standings(outcome: &Outcome) -> Vec<String> {
    let rows = outcome
        .stdout
        .lines()
        .skip_while(|line| !line.starts_with('#'))
        .skip(1);
    rows.take_while(|line| !line.is_empty())
        .map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "))
        .collect()
}

/// Each JUnit case that did not pass, as in "sum.bob secret failure WA".
fn junit_faults(workspace: &Workspace) -> Vec<String> {
    let text = read(workspace, "junit.xml");
    let document = roxmltree::Document::parse(&text).unwrap();
    let faults = document
        .descendants()
        .filter(|node| ["failure", "error", "skipped"].contains(&node.tag_name().name()));

    let describe = |fault: roxmltree::Node| {
        let [class, name] =
            ["classname", "name"].map(|key| fault.parent().unwrap().attribute(key).unwrap());
        format!(
            "{class} {name} {} {}",
            fault.tag_name().name(),
            fault.attribute("type").unwrap()
        )
    };
    faults.map(describe).collect()
}

/// A workspace that holds the saved run of schema 1 as `saved.json`, after `edit`.
fn saved_run(edit: impl FnOnce(&mut serde_json::Value)) -> Workspace {
    let mut run = serde_json::from_str(include_str!("../../fixtures/run-schema-1.json")).unwrap();
    edit(&mut run);
    Workspace::new(&[("saved.json", &run.to_string())])
}
