//! An assignment of GitHub Classroom, whose tests are in `.github/classroom/autograding.json`.

mod commands;
mod files;
mod makefile;
mod shell;
mod template;
#[cfg(test)]
mod tests;
mod tools;

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use self::commands::{Commands, Start, Use};
use self::files::Files;
use super::accounting::Ledger;
use super::format::{Format, IsPackage};
use super::own_tests::Embedded;
use super::points::worth;
use super::{plain, stays_within, yaml};
use crate::model::{
    Checker, Comparison, Diagnostic, InvalidValue, Method, PROGRAM_PLACEHOLDER, Package, Scoring,
    Setting, TaskType, Test, TestCommand, js_regex,
};
use crate::text;

const SETTINGS_FILE: &str = ".github/classroom/autograding.json";
/// A day.
const MAX_MINUTES: f64 = 1440.0;
const INSTEAD: &str = "a problem.toml with tests of its own takes the place of this file; \
    for pytest, unittest or JUnit, name the tests there with `suite`";

pub const FORMAT: Format = Format {
    marker: SETTINGS_FILE,
    recognises: |folder| folder.join(SETTINGS_FILE).exists() && !plain::states_tests(folder),
    read,
    keeps_tests_in: |_| false,
    settings_files: &[".github", "autograding.json"],
    may_lack_tests: false,
    has_scoring_rules: true,
};

#[derive(Deserialize)]
struct Keys {
    tests: Vec<TestKeys>,
    #[serde(flatten)]
    others: BTreeMap<String, IgnoredAny>,
}

/// GitHub treats a key that is absent, null or empty alike.
#[derive(Deserialize)]
struct TestKeys {
    name: Option<Value>,
    setup: Option<String>,
    run: Option<String>,
    input: Option<String>,
    output: Option<String>,
    comparison: Option<String>,
    timeout: Option<Value>,
    points: Option<Value>,
    #[serde(flatten)]
    others: BTreeMap<String, IgnoredAny>,
}

fn or_empty(text: &Option<String>) -> &str {
    text.as_deref().unwrap_or_default()
}

impl TestKeys {
    fn expects_text(&self) -> bool {
        !or_empty(&self.output).trim().is_empty()
    }

    /// Whether the program gets any text or arguments from this test.
    fn gives_input(&self, found: &Use) -> bool {
        let passes_more = |start: &Start| {
            !start.before.is_empty()
                || start.program.stdin.is_some()
                || !start.program.words.is_empty()
        };
        !or_empty(&self.input).trim().is_empty() || found.start.as_ref().is_some_and(passes_more)
    }

    fn method(&self) -> Method {
        let is_compared = !or_empty(&self.input).is_empty() || !or_empty(&self.output).is_empty();
        match or_empty(&self.comparison) {
            "exact" if is_compared => Method::Trimmed,
            "regex" if is_compared => Method::JsRegex,
            _ => Method::Included,
        }
    }

    fn time_limit(&self) -> Result<Duration, InvalidValue> {
        match number("timeout", &self.timeout)? {
            0.0 => Ok(Duration::from_secs(60)),
            minutes @ 0.0001..=MAX_MINUTES => Ok(Duration::from_secs_f64(minutes * 60.0)),
            _ => Err(InvalidValue::new(
                "its `timeout` is not between 0.0001 minutes and a day",
            )),
        }
    }
}

/// The value of a key that is 0 when it is absent.
fn number(key: &str, value: &Option<Value>) -> Result<f64, InvalidValue> {
    let number = match value {
        None => Some(0.0),
        Some(Value::String(text)) if text.is_empty() => Some(0.0),
        Some(Value::String(text)) => text.trim().parse().ok(),
        Some(other) => other.as_f64(),
    };
    match number {
        Some(number @ 0.0..1e15) => Ok(number),
        _ => Err(InvalidValue::new(format!(
            "its `{key}` is not a number of at least 0"
        ))),
    }
}

fn read(
    problem: &mut Package,
    ledger: &mut Ledger,
    is_package: IsPackage,
    embedded: &mut Embedded,
) -> Result<(), Diagnostic> {
    let root = problem.root.clone();
    let path = root.join(SETTINGS_FILE);
    let keys = read_keys(&path, ledger)?;
    let files = Files::read(&root, is_package)?;
    let mut commands = Commands::new(&root);

    let mut tests = Vec::new();
    let mut has_input = false;
    for (keys, name) in keys.iter().zip(names(&keys)) {
        let about = |what: &str| Diagnostic::new(&path, format!("test `{name}`: {what}"));
        let output = Some(or_empty(&keys.output));
        let mut test = embedded.test(&path, name.clone(), or_empty(&keys.input), output)?;

        commands
            .add(or_empty(&keys.setup), or_empty(&keys.run))
            .inspect(|found| has_input |= keys.gives_input(found))
            .and_then(|found| complete(&mut test, keys, found, &files))
            .map_err(|why| about(&why.to_string()).with_help(INSTEAD))?;
        let comparison = or_empty(&keys.comparison);
        if !["", "exact", "included", "regex"].contains(&comparison) {
            let what = format!("the comparison `{comparison}` counts as `included`, as on GitHub");
            problem.warnings.push(about(&what));
        }
        tests.push(test);
    }

    let refusal = |why: InvalidValue| Diagnostic::new(&path, why).with_help(INSTEAD);
    let expected = Vec::from_iter(keys.iter().map(|test| or_empty(&test.output).trim()));
    problem.possible_driver = template::possible_driver(&commands, &files, &expected, has_input);
    set_program(problem, commands, &files).map_err(refusal)?;
    if !keys.iter().any(TestKeys::expects_text) {
        return Err(refusal(InvalidValue::new(
            "no test expects any output, so a program that does nothing would pass",
        )));
    }
    set_tests(problem, tests);
    Ok(())
}

fn read_keys(path: &Path, ledger: &mut Ledger) -> Result<Vec<TestKeys>, Diagnostic> {
    let text = text::read_settings(path)
        .map_err(|error| Diagnostic::new(path, format!("cannot be read: {error}")))?;
    let keys: Keys = serde_json::from_str(&text).map_err(|error| Diagnostic::new(path, error))?;
    if keys.tests.is_empty() {
        return Err(Diagnostic::new(path, "has no tests").with_help(INSTEAD));
    }

    ledger.add_file(path);
    let of_tests = keys.tests.iter().flat_map(|test| test.others.keys());
    for name in keys.others.keys().chain(of_tests) {
        ledger.add_key(path, None, name, "$schema");
    }
    Ok(keys.tests)
}

/// A name for each test that no other has, and that can be a file's.
fn names(tests: &[TestKeys]) -> Vec<String> {
    let mut taken = HashSet::new();
    let mut names = Vec::new();
    for (number, keys) in (1..).zip(tests) {
        let stated = keys
            .name
            .as_ref()
            .and_then(yaml::scalar)
            .unwrap_or_default();
        let mut name = stated.trim().replace('/', "-");
        if !stays_within(name.as_ref()) {
            name = format!("{number}");
        }
        while !taken.insert(name.clone()) {
            name = format!("{name} ({number})");
        }
        names.push(name);
    }
    names
}

/// Gives a test its rules, and its way of calling the program.
fn complete(
    test: &mut Test,
    keys: &TestKeys,
    found: Use,
    files: &Files,
) -> Result<(), InvalidValue> {
    let method = keys.method();
    if method == Method::JsRegex {
        js_regex(or_empty(&keys.output), false)
            .map_err(|why| InvalidValue::new(format!("its pattern cannot be used: {why}")))?;
    }
    let checks_build = found.start.is_none() && keys.expects_text();
    if checks_build || (found.runs_make && method == Method::Trimmed) {
        return Err(InvalidValue::new(
            "it checks what a build prints, which is not supported",
        ));
    }

    let time_limit = keys.time_limit()?;
    test.time_limit = Some(time_limit);
    test.points = worth(number("points", &keys.points)?);
    test.comparison = Some(Comparison {
        method,
        ..Comparison::default()
    });

    let Some(start) = found.start else {
        // A solution that gets as far as a test has been built.
        test.command = Some(Box::new(TestCommand {
            text: format!(": {PROGRAM_PLACEHOLDER}"),
            ..TestCommand::default()
        }));
        return Ok(());
    };
    if let Some(own) = start.time_limit {
        test.time_limit = Some(own.min(time_limit));
    }

    // Only a command's files can be in folders.
    let data = files.data_for(&start)?;
    if start.needs_shell() || data.keys().any(|name| name.contains('/')) {
        test.command = Some(Box::new(TestCommand {
            text: start.text(),
            files: data,
            ..TestCommand::default()
        }));
    } else {
        test.solution_arguments = start.program.words;
        test.files = data.into_values().collect();
    }
    Ok(())
}

/// Makes the problem ask for the program that the commands build and start.
fn set_program(
    problem: &mut Package,
    commands: Commands,
    files: &Files,
) -> Result<(), InvalidValue> {
    let Some(build) = commands.build.filter(|build| !build.sources.is_empty()) else {
        return Err(InvalidValue::new("no command names a source"));
    };
    let mut sources = build.sources.iter().chain(&commands.main);
    if let Some(test) = sources.find_map(|source| files.test_among(source)) {
        return Err(InvalidValue::new(format!(
            "the commands use {}, which looks like a test that a student's copy would replace",
            test.display()
        )));
    }

    let stem = |source: &String| Some(PathBuf::from(source).file_stem()?.to_str()?.to_owned());
    let mut stems: Vec<_> = match &commands.main {
        Some(main) => stem(main).into_iter().collect(),
        None => build.sources.iter().filter_map(stem).collect(),
    };
    if stems.len() > 1 {
        stems.retain(|stem| stem == "main");
    }
    problem.hand_in = stems.pop().filter(|stem| !stem.contains(['*', '?', '[']));

    let mut flags = build.flags;
    if matches!(build.language, "c" | "cpp") {
        // These undo the language table's. With any flags, a student's Makefile is not used.
        flags.splice(..0, ["-O0", "-UONLINE_JUDGE"].map(String::from));
    }
    if !flags.is_empty() {
        problem.overlay.flags.insert(build.language.into(), flags);
    }
    problem.overlay.languages = vec![build.language.into()];
    Ok(())
}

/// Gives the problem its tests, and the settings that follow from theirs.
fn set_tests(problem: &mut Package, mut tests: Vec<Test>) {
    let longest = tests.iter().filter_map(|test| test.time_limit).max();
    for test in &mut tests {
        test.time_limit.take_if(|own| Some(*own) == longest);
    }
    problem.spec.limits.time = longest.expect("there is a test");

    // Reports name one checker, so that is the one which most tests have.
    let comparisons = || tests.iter().filter_map(|test| test.comparison);
    let usual = comparisons().max_by_key(|own| comparisons().filter(|it| it == own).count());
    problem.spec.task = TaskType::batch(Checker::Compare(usual.expect("there is a test")));
    for setting in [Setting::TimeLimit, Setting::Checker] {
        problem.origins.insert(setting, "autograding.json".into());
    }

    let points: f64 = tests.iter().map(|test| test.points.accepted).sum();
    if points > 0.0 {
        problem.scoring = Some(Scoring {
            best: Some(points),
            lower_is_better: false,
        });
    } else {
        for test in &mut tests {
            test.points = Default::default();
        }
    }

    problem.format = "GitHub Classroom".into();
    problem.is_from_contest = false;
    problem.is_in_each_work = true;
    problem.spec.raw_input = true;
    problem.set_tests(tests);
}
