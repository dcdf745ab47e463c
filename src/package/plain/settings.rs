//! `problem.toml`.

use std::path::Path;

use serde::Deserialize;
use toml::Spanned;

use super::building::{self, Flags};
use super::expect::{self, ExpectKeys};
use super::groups::{self, GroupKeys};
use super::inline_tests::{self, TestKeys};
use super::test_patterns::TestPatterns;
use super::{generated, suite, unanswered};
use crate::language::Languages;
use crate::model::{
    Checker, CheckerScoreRule, Diagnostic, InvalidValue, JuryProgram, Method, NamedFiles, Package,
    Program, Protocol, Scoring, Setting, Settings, Tolerance, parse_exit_code, parse_size,
    parse_time,
};
use crate::package::own_tests::Embedded;
use crate::package::points::share_equally;
use crate::package::toml_file::{Entry, TomlFile, parse_points};
use crate::package::{Known, scratch_file_name};
use crate::suite::protocol::Started;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    title: Option<String>,
    /// Only `listen` reads it, to tell problems apart.
    #[serde(rename = "url")]
    _url: Option<String>,
    time_limit: Entry,
    memory_limit: Entry,
    output_limit: Entry,
    checker: Entry,
    tolerance: Entry,
    reference: Entry,
    generator: Entry,
    validator: Entry,
    interactor: Entry,
    interactive: Option<Spanned<bool>>,
    input_file: Entry,
    output_file: Entry,
    raw_input: Option<bool>,
    output_only: Option<Spanned<bool>>,
    ignore_case: Option<Spanned<bool>>,
    checker_protocol: Entry,
    inputs: Entry,
    args: Entry,
    files: Entry,
    exit_code: Entry,
    languages: Entry,
    #[serde(default)]
    flags: Flags,
    driver: Entry,
    suite: Entry,
    hand_in: Entry,
    points: Entry,
    objective: Entry,
    known_failures: Entry,
    #[serde(default)]
    group: Vec<GroupKeys>,
    #[serde(default)]
    test: Vec<TestKeys>,
    #[serde(default)]
    expect: ExpectKeys,
}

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
    read_judging(&file, &keys, problem)?;
    demand_interactor(&file, &keys, problem);
    read_programs(&file, &keys, problem, known.builtins)?;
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

    if keys.objective.is_some() {
        read_objective(&file, &keys, problem, has_scoring_rules)?;
    } else if has_scoring_rules {
        read_worth(&file, &keys, problem)?;
    } else {
        read_points(&file, &keys, problem)?;
    }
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

/// The first `[[test]]` that has points of its own.
fn test_with_points(keys: &Keys) -> Option<&TestKeys> {
    keys.test.iter().find(|test| test.points.is_some())
}

fn read_points(file: &TomlFile, keys: &Keys, problem: &mut Package) -> Result<(), Diagnostic> {
    let points = file.parse(&keys.points, parse_points)?;
    let gives_shares = problem
        .spec
        .task
        .programs()
        .any(|program| program.protocol == Protocol::Cms);
    if let Some(test) = test_with_points(keys) {
        if !keys.group.is_empty() {
            let why = "the groups give the points, so a `[[test]]` can have none of its own";
            return Err(file.fault_at(&test.points, why));
        }
        inline_tests::give_points(file, &keys.test, points, problem)?;
    } else if !keys.group.is_empty() {
        groups::apply(file, &keys.group, points, problem)?;
    } else if points.is_some() || gives_shares {
        share_equally(problem, points.unwrap_or(problem.tests.len() as f64));
    }
    Ok(())
}

/// Makes the checker's points the score.
fn read_objective(
    file: &TomlFile,
    keys: &Keys,
    problem: &mut Package,
    is_package: bool,
) -> Result<(), Diagnostic> {
    let lower_is_better = file.parse(&keys.objective, |text| match &*text.to_lowercase() {
        "min" => Ok(true),
        "max" => Ok(false),
        _ => Err(InvalidValue::new(format!(
            "`{text}` is not one of: min, max"
        ))),
    })?;

    let refuse = |why: &str| Err(file.fault_at(&keys.objective, why));
    let has_points = keys.points.is_some() || test_with_points(keys).is_some();
    if is_package || has_points || !keys.group.is_empty() {
        return refuse(
            "with an `objective` the checker's points are the score, so there can be no other \
             points or groups",
        );
    }
    if problem
        .spec
        .task
        .programs()
        .all(|program| program.protocol == Protocol::Cms)
    {
        return refuse(
            "an `objective` needs a `checker` or an `interactor` that gives points, as testlib's \
             `quitp` does",
        );
    }

    for test in &mut problem.tests {
        test.points.checker_score = CheckerScoreRule::Always;
    }
    problem.scoring = Some(Scoring {
        best: None,
        lower_is_better: lower_is_better == Some(true),
    });
    problem.spec.has_objective = true;
    Ok(())
}

/// The points of a contest package.
fn read_worth(file: &TomlFile, keys: &Keys, problem: &mut Package) -> Result<(), Diagnostic> {
    if let Some(group) = keys.group.first() {
        return Err(file.fault(
            Some(group.name.span()),
            "a contest package has its own groups, and takes no `[[group]]`",
        ));
    }

    let worth = file.parse(&keys.points, parse_points)?;
    let has_maximum = problem
        .max_score()
        .is_some_and(|most| most > 0.0 && most.is_finite());
    if worth.is_some() && problem.scoring.is_some() && !has_maximum {
        return Err(file.fault_at(
            &keys.points,
            "the package's score has no maximum, so it cannot be scaled to `points`",
        ));
    }
    problem.worth = worth;
    Ok(())
}

fn parse_protocol(text: &str) -> Result<Protocol, InvalidValue> {
    match &*text.to_lowercase() {
        "testlib" => Ok(Protocol::Testlib),
        "kattis" => Ok(Protocol::Kattis),
        "cms" => Ok(Protocol::Cms),
        "score" => Ok(Protocol::Score),
        _ => Err(InvalidValue::new(format!(
            "`{text}` is not one of: testlib, kattis, cms, score"
        ))),
    }
}

/// The task type, the checker and the limits.
fn read_judging(file: &TomlFile, keys: &Keys, problem: &mut Package) -> Result<(), Diagnostic> {
    let protocol = file
        .parse(&keys.checker_protocol, parse_protocol)?
        .unwrap_or_default();
    let jury_program = |source| JuryProgram {
        source,
        protocol,
        extra_passes: 0,
    };
    let checker = file.parse(&keys.checker, |name| {
        match Checker::named(name, file.beside(name).exists()) {
            Some(checker) => Ok(checker),
            None => Ok(Checker::Program(jury_program(
                file.program(name, &Method::ALL.map(Method::name))?,
            ))),
        }
    })?;

    if keys.checker_protocol.is_some()
        && keys.interactor.is_none()
        && !matches!(checker, Some(Checker::Program(_)))
    {
        return Err(file.fault_at(
            &keys.checker_protocol,
            "`checker_protocol` needs a program as `checker` or `interactor`",
        ));
    }
    if protocol == Protocol::Cms && keys.interactor.is_some() {
        return Err(file.fault_at(
            &keys.checker_protocol,
            "an interactor for CMS is not supported",
        ));
    }
    if protocol == Protocol::Score && (keys.interactor.is_some() || keys.objective.is_none()) {
        return Err(file.fault_at(
            &keys.checker_protocol,
            "the protocol `score` needs an `objective`, and is not for an interactor",
        ));
    }

    let task = &mut problem.spec.task;
    if let Some(interactor) = file.parse(&keys.interactor, |name| file.program(name, &[]))? {
        task.set_interactor(jury_program(interactor))
            .map_err(|why| file.fault_at(&keys.interactor, why))?;
    }
    let input = file.parse(&keys.input_file, scratch_file_name)?;
    let output = file.parse(&keys.output_file, scratch_file_name)?;
    task.set_files(NamedFiles { input, output })
        .map_err(|why| file.fault(None, why))?;
    if let Some(value) = &keys.output_only {
        problem.is_output_only = *value.get_ref();
        if problem.is_output_only && (!task.has_answers() || task.extra_passes() > 0) {
            return Err(file.fault(Some(value.span()), crate::model::TaskTypeError::NoOutputs));
        }
    }
    problem.spec.raw_input = keys.raw_input.unwrap_or(problem.spec.raw_input);

    let settings = Settings {
        time_limit: file.parse(&keys.time_limit, parse_time)?,
        memory_limit: file.parse(&keys.memory_limit, parse_size)?,
        output_limit: file.parse(&keys.output_limit, parse_size)?,
        checker,
        tolerance: file.parse(&keys.tolerance, Tolerance::parse)?,
        ignore_case: keys.ignore_case.as_ref().map(|value| *value.get_ref()),
        ..Settings::default()
    };

    let place = keys
        .tolerance
        .as_ref()
        .or(keys.checker.as_ref())
        .map(Spanned::span);
    let place = place.or(keys.ignore_case.as_ref().map(Spanned::span));
    settings
        .apply(problem, super::SETTINGS_FILE)
        .map_err(|why| file.fault(place, why))
}

/// A problem that is interactive and names no interactor needs one from the command line.
fn demand_interactor(file: &TomlFile, keys: &Keys, problem: &mut Package) {
    if let Some(value) = &keys.interactive
        && *value.get_ref()
        && problem.spec.task.interactor().is_none()
    {
        let why = file.fault(
            Some(value.span()),
            "the problem is interactive, and has no interactor",
        );
        problem.unmet = Some((Setting::Interactor, why));
    }
}

/// The reference, the generator and the validator.
fn read_programs(
    file: &TomlFile,
    keys: &Keys,
    problem: &mut Package,
    builtins: &[&str],
) -> Result<(), Diagnostic> {
    let builtin_or_file = |name: &str| match builtins
        .iter()
        .find(|known| known.eq_ignore_ascii_case(name))
    {
        Some(&known) => Ok(Program::Builtin(known.into())),
        None => file.program(name, builtins).map(Program::Source),
    };

    problem.reference = file
        .parse(&keys.reference, builtin_or_file)?
        .or(problem.reference.take());
    if let Some(Program::Builtin(name)) = &problem.reference {
        problem.spec.explainer = Some(name.clone());
    }

    let of_builtin = problem
        .reference
        .clone()
        .filter(|reference| matches!(reference, Program::Builtin(_)));
    problem.generator = file
        .parse(&keys.generator, builtin_or_file)?
        .or(of_builtin.clone());
    if let Some(validator) = file.parse(&keys.validator, builtin_or_file)?.or(of_builtin) {
        problem.self_checks.validators = vec![validator];
        problem.self_checks.protocol = Protocol::Testlib;
    }
    Ok(())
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
