//! Joins what `generators.yaml` declares with what `data/` holds.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::Kattis;
use super::generators::{self, Declared, without_numbers};
use crate::model::{Diagnostic, InputOrigin, Package};
use crate::package::Record;
use crate::package::accounting::Ledger;
use crate::package::yaml::{self, Yaml};

/// The declarations, without the tests that `data/` holds under other numbers. `stored` are its
/// tests.
pub fn read(
    kattis: &Kattis,
    data: &Path,
    stored: &[PathBuf],
    problem: &mut Package,
    ledger: &mut Ledger,
) -> Result<Declared, Diagnostic> {
    let mut declared = match generators::read(kattis, &problem.root, data, ledger) {
        Err(error) if stored.iter().any(|test| test.starts_with("secret")) => {
            let message = format!("{}; so some tests may be missing", error.message);
            problem.warnings.push(Diagnostic { message, ..error });
            return Ok(Declared::default());
        }
        declared => declared?,
    };

    // A file that `generate` wrote under an old number does not replace a declared test.
    let record = Record::read(&problem.root)?;
    let is_ours = |test: &Path| {
        record
            .get(&data.join(format!("{}.in", test.display())))
            .is_some()
    };
    let mut others = HashMap::<_, usize>::new();
    for test in stored
        .iter()
        .filter(|test| !declared.tests.contains_key(*test) && !is_ours(test))
    {
        *others.entry(without_numbers(test)).or_default() += 1;
    }

    declared
        .tests
        .retain(|test, _| match others.get_mut(&without_numbers(test)) {
            Some(left @ 1..) if stored.binary_search(test).is_err() => {
                *left -= 1;
                false
            }
            _ => true,
        });
    problem.side_files = side_files(&declared, data);
    Ok(declared)
}

/// The files besides inputs and answers. A settings file is left out if the stored one has the same
/// meaning, however it is written.
fn side_files(declared: &Declared, data: &Path) -> Vec<(PathBuf, InputOrigin)> {
    let mut settings: Vec<_> = declared
        .groups
        .iter()
        .map(|(folder, (name, value))| (data.join(folder).join(name), value))
        .collect();

    let mut files = Vec::new();
    for (path, test) in &declared.tests {
        let place = |extension: &str| data.join(format!("{}.{extension}", path.display()));
        files.extend(
            test.others
                .iter()
                .map(|(extension, origin)| (place(extension), origin.clone())),
        );
        if test.settings.is_object() {
            settings.push((place("yaml"), &test.settings));
        }
    }

    settings.retain(|(path, value)| {
        !Yaml::read(path, |text| text).is_ok_and(|stored| stored.root == **value)
    });
    files.extend(
        settings
            .into_iter()
            .map(|(path, value)| (path, InputOrigin::Text(yaml::to_text(value)))),
    );
    files
}
