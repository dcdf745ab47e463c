//! Polygon packages, as `problem.xml` describes them.

mod groups;
mod known_keys;
mod programs;
mod self_tests;
mod testset;
mod xml;

use roxmltree::Document;
use xml::{Reader, SETTINGS_FILE, all};

use super::accounting::Ledger;
use super::folder::child;
use super::format::Format;
use super::text_file::read_text;
use crate::model::{Diagnostic, Package};

pub const FORMAT: Format = Format {
    marker: SETTINGS_FILE,
    recognises: |folder| child(folder, SETTINGS_FILE).is_some(),
    read: |problem, ledger, _, _| read(problem, ledger),
    // Each testset has a folder, such as `pretests`.
    keeps_tests_in: |folder| folder.contains("tests"),
    settings_files: &[SETTINGS_FILE],
    may_lack_tests: false,
    has_scoring_rules: true,
};

fn read(problem: &mut Package, ledger: &mut Ledger) -> Result<(), Diagnostic> {
    let path = &child(&problem.root, SETTINGS_FILE).unwrap_or(problem.root.join(SETTINGS_FILE));
    let text = read_text(path)?;
    let document = Document::parse(text.trim_start())
        .map_err(|error| Diagnostic::new(path, &error).at(Some(error.pos().row as usize)))?;
    let reader = Reader {
        path,
        top: document.root_element(),
    };

    problem.format = "Polygon".into();
    let names = all(reader.top, "names/name");
    let name = names
        .iter()
        .find(|name| name.attribute("language") == Some("english"))
        .or(names.first());
    problem.title = name
        .and_then(|name| name.attribute("value"))
        .map(String::from);

    reader.report_keys(ledger);
    reader.read_judging(problem)?;
    reader.read_self_tests(problem)?;
    reader.read_programs(problem)
}
