//! The `[[test]]` tables of `problem.toml`.

use std::collections::{HashMap, HashSet};

use serde::Deserialize;
use toml::Spanned;

use super::naming::is_sample;
use crate::model::{Diagnostic, InvalidValue, Package, Scoring, TestCommand, parse_exit_code};
use crate::package::own_tests::Embedded;
use crate::package::points::{scale_to, worth};
use crate::package::stays_within;
use crate::package::toml_file::{Entry, TomlFile, parse_points};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TestKeys {
    pub name: Spanned<String>,
    input: Entry,
    answer: Entry,
    run: Option<String>,
    pub points: Entry,
    exit_code: Entry,
    sample: Option<bool>,
}

/// Adds the tests, after those that are in files.
pub fn add(
    file: &TomlFile,
    tables: &[TestKeys],
    problem: &mut Package,
    embedded: &mut Embedded,
) -> Result<(), Diagnostic> {
    if tables.is_empty() {
        return Ok(());
    }

    let mut tests = std::mem::take(&mut problem.tests);
    let mut names: HashSet<_> = tests.iter().map(|test| test.name.clone()).collect();
    for keys in tables {
        let name = keys.name.get_ref();
        let refuse = |why| Err(file.fault(Some(keys.name.span()), why));
        if !stays_within(name.as_ref()) {
            return refuse(format!("`{name}` cannot be the name of a test"));
        }
        if !names.insert(name.clone()) {
            return refuse(format!("two tests are named `{name}`"));
        }

        let input = file.parse(&keys.input, as_lines)?.unwrap_or_default();
        let answer = file.parse(&keys.answer, as_lines)?;
        let mut test = embedded.test(file.path, name.clone(), &input, answer.as_deref())?;
        test.is_sample = keys.sample.unwrap_or(is_sample(name));
        if let Some(code) = file.parse(&keys.exit_code, parse_exit_code)? {
            test.exit_code = code;
            test.expected.has_exit_code = true;
        }
        if let Some(text) = &keys.run {
            test.command = Some(Box::new(TestCommand {
                text: text.replace("\r\n", "\n"),
                ..TestCommand::default()
            }));
        }
        tests.push(test);
    }

    problem.set_tests(tests);
    Ok(())
}

/// A text as a file would hold it, with its last line ended.
fn as_lines(text: &str) -> Result<String, InvalidValue> {
    if text.is_empty() || text.ends_with('\n') {
        Ok(text.into())
    } else {
        Ok(format!("{text}\n"))
    }
}

/// Gives the tests their own points, and one to each that has none. The sum is scaled to `total`,
/// if that is given.
pub fn give_points(
    file: &TomlFile,
    tables: &[TestKeys],
    total: Option<f64>,
    problem: &mut Package,
) -> Result<(), Diagnostic> {
    let mut stated = HashMap::new();
    for keys in tables {
        if let Some(points) = file.parse(&keys.points, parse_points)? {
            stated.insert(keys.name.get_ref().as_str(), points);
        }
    }
    let points_of = |name: &str| stated.get(name).copied().unwrap_or(1.0);

    let sum: f64 = problem.tests.iter().map(|test| points_of(&test.name)).sum();
    let scale = scale_to(total, sum)
        .ok_or_else(|| file.fault(None, "the problem has points, but all its tests have 0"))?;

    for test in &mut problem.tests {
        test.points = worth(points_of(&test.name) * scale);
    }
    problem.scoring = Some(Scoring {
        best: Some(sum * scale),
        lower_is_better: false,
    });
    Ok(())
}
