//! Applies `problem.toml` to a problem, part by part.

use std::path::Path;

use toml::Spanned;

use super::building;
use super::expect;
use super::groups::{self, GroupKeys};
use super::inline_tests;
use super::keys::Keys;
use super::test_patterns::TestPatterns;
use super::{generated, judging, scoring, suite, unanswered};
use crate::language::Languages;
use crate::model::{Diagnostic, InvalidValue, Package, parse_exit_code};
use crate::package::Known;
use crate::package::own_tests::Embedded;
use crate::package::toml_file::{Entry, TomlFile, parse_points};
use crate::suite::protocol::Started;

/// The settings that decide which files are tests.
#[derive(Default)]
pub struct Layout {
    pub input_patterns: Vec<String>,
    pub has_objective: bool,
    pub has_suite: bool,
    /// The file itself names or holds tests.
    pub has_tests: bool,
}

pub fn read_layout(path: &Path) -> Result<Layout, Diagnostic> {
    let (file, keys): (_, Keys) = TomlFile::read(path)?;
    let input_patterns = file.parse_list(&keys.inputs, |pattern| {
        globset::Glob::new(pattern).map_err(InvalidValue::new)?;
        Ok(pattern.to_owned())
    })?;
    if keys.inputs.is_some() && input_patterns.is_empty() {
        return Err(file.fault_at(&keys.inputs, "`inputs` has no pattern"));
    }

    Ok(Layout {
        input_patterns,
        has_objective: keys.objective.is_some(),
        has_suite: keys.suite.is_some(),
        has_tests: keys.suite.is_some()
            || keys.inputs.is_some()
            || !keys.test.is_empty()
            || !keys.group.is_empty(),
    })
}

/// Applies the file's settings to a problem. If the problem's format `has_scoring_rules`, the file
/// can only scale the score.
pub fn read(
    path: &Path,
    problem: &mut Package,
    known: Known,
    has_scoring_rules: bool,
    embedded: &mut Embedded,
) -> Result<(), Diagnostic> {
    let (file, keys): (_, Keys) = TomlFile::read(path)?;
    judging::read(&file, &keys, problem, known.builtins)?;
    if keys.suite.is_some() {
        return read_suite(&file, &keys, problem, known.languages);
    }
    if has_scoring_rules {
        refuse_other_tests(&file, &keys)?;
    } else {
        generated::add_tests(&file, &keys.group, problem)?;
        inline_tests::add(&file, &keys.test, problem, embedded)?;
        unanswered::add_recipes(problem)?;
    }
    read_test_settings(&file, &keys, problem)?;

    building::read_languages(&file, &keys.languages, known.languages, problem)?;
    building::read_flags(&file, &keys.flags, known.languages, problem)?;
    building::read_driver(&file, &keys.driver, &keys.hand_in, known.languages, problem)?;

    scoring::read(&file, &keys, problem, has_scoring_rules)?;
    read_known_failures(&file, &keys.known_failures, problem)?;
    problem.title = keys.title.or(problem.title.take());
    Ok(())
}

/// The settings of a problem with a suite, apart from those that need its cases.
fn read_suite(
    file: &TomlFile,
    keys: &Keys,
    problem: &mut Package,
    table: &Languages,
) -> Result<(), Diagnostic> {
    if problem.format != "plain" {
        let why = "a contest package has its own tests, and takes no `suite`";
        return Err(file.fault_at(&keys.suite, why));
    }
    refuse_keys_beside_suite(file, keys)?;

    building::read_languages(file, &keys.languages, table, problem)?;
    building::read_flags(file, &keys.flags, table, problem)?;
    building::read_driver(file, &keys.driver, &keys.hand_in, table, problem)?;
    problem.suite_data = file.data_files(&keys.files)?;
    problem.title.clone_from(&keys.title);
    suite::read(file, &keys.suite, table, problem)
}

fn refuse_keys_beside_suite(file: &TomlFile, keys: &Keys) -> Result<(), Diagnostic> {
    let entries = [
        ("args", &keys.args),
        ("checker", &keys.checker),
        ("driver", &keys.driver),
        ("exit_code", &keys.exit_code),
        ("generator", &keys.generator),
        ("input_file", &keys.input_file),
        ("inputs", &keys.inputs),
        ("interactor", &keys.interactor),
        ("objective", &keys.objective),
        ("output_file", &keys.output_file),
        ("tolerance", &keys.tolerance),
        ("validator", &keys.validator),
    ];
    let of_groups = keys.group.iter().flat_map(GroupKeys::for_stored_tests);
    let mut places: Vec<_> = entries
        .into_iter()
        .chain(of_groups)
        .map(|(name, entry)| (name, entry.as_ref().map(Spanned::span)))
        .collect();
    places.extend([
        ("ignore_case", keys.ignore_case.as_ref().map(Spanned::span)),
        ("output_only", keys.output_only.as_ref().map(Spanned::span)),
        ("[[test]]", keys.test.first().map(|test| test.name.span())),
    ]);

    match places.into_iter().find(|(_, place)| place.is_some()) {
        Some((name, place)) => {
            Err(file.fault(place, format!("`{name}` does not apply to a suite here")))
        }
        None => Ok(()),
    }
}

/// Gives a problem the cases of its suite as tests, and applies the settings that name tests. Unless
/// it `keeps_limits`, groups have no time limits of their own.
pub fn add_cases(
    path: &Path,
    problem: &mut Package,
    cases: &[Started],
    keeps_limits: bool,
    table: &Languages,
    embedded: &mut Embedded,
) -> Result<(), Diagnostic> {
    let (file, keys): (_, Keys) = TomlFile::read(path)?;
    suite::add_tests(cases, table, problem, embedded)?;
    read_test_settings(&file, &keys, problem)?;

    let points = file.parse(&keys.points, parse_points)?;
    if keys.group.is_empty() {
        suite::give_points(path, points, problem)?;
    } else {
        groups::apply(&file, &keys.group, points, problem)?;
    }
    if !keeps_limits {
        for test in &mut problem.tests {
            test.time_limit = None;
        }
    }

    read_known_failures(&file, &keys.known_failures, problem)?;
    expect::apply(&file, &keys.expect, problem)?;
    suite::plan(cases, problem)
}

/// Applies `[expect]`, once the problem has its groups and its solutions.
pub fn read_expectations(path: &Path, problem: &mut Package) -> Result<(), Diagnostic> {
    let (file, keys): (_, Keys) = TomlFile::read(path)?;
    expect::apply(&file, &keys.expect, problem)
}

fn read_known_failures(
    file: &TomlFile,
    entry: &Entry,
    problem: &mut Package,
) -> Result<(), Diagnostic> {
    let patterns = file.parse_list(entry, |pattern| Ok(pattern.to_owned()))?;
    if patterns.is_empty() {
        return Ok(());
    }

    let tests = TestPatterns::new(&patterns, &problem.tests);
    let matches = file.parse_list(entry, |pattern| tests.matching(pattern))?;
    let name = |index: usize| problem.tests[index].name.clone();
    problem.known_failures = matches.into_iter().flatten().map(name).collect();
    Ok(())
}

fn refuse_other_tests(file: &TomlFile, keys: &Keys) -> Result<(), Diagnostic> {
    let of_table = keys.test.first().map(|test| test.name.span());
    match keys.inputs.as_ref().map(Spanned::span).or(of_table) {
        Some(place) => Err(file.fault(
            Some(place),
            "a contest package has its own tests, and takes no `inputs` or `[[test]]`",
        )),
        None => Ok(()),
    }
}

/// What every test gets: arguments, data files and an exit code.
fn read_test_settings(
    file: &TomlFile,
    keys: &Keys,
    problem: &mut Package,
) -> Result<(), Diagnostic> {
    let split = |text: &str| shell_words::split(text).map_err(InvalidValue::new);
    problem.spec.arguments = if keys.args.as_ref().is_some_and(|it| it.get_ref().is_array()) {
        file.parse_list(&keys.args, |word| Ok(word.to_owned()))?
    } else {
        file.parse(&keys.args, split)?.unwrap_or_default()
    };

    let files = file.data_files(&keys.files)?;
    let exit_code = file.parse(&keys.exit_code, parse_exit_code)?;
    if exit_code.is_some() && problem.spec.task.interactor().is_some() {
        return Err(file.fault_at(
            &keys.exit_code,
            "an interactive problem cannot have an `exit_code`",
        ));
    }

    for test in &mut problem.tests {
        test.files.splice(..0, files.clone());
        if !test.expected.has_exit_code {
            test.exit_code = exit_code.unwrap_or_default();
        }
    }
    problem.exit_code = exit_code.unwrap_or_default();
    Ok(())
}
