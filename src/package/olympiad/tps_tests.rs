//! The tests and subtasks of a tps task: from `subtasks.json` with `gen/data` or `tests/mapping`,
//! or from an export's folders.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::programs;
use super::subtasks::{self, Subtask};
use crate::model::{
    Aggregation, Diagnostic, InputOrigin, Package, Program, Recipe, Source, Test,
    split_quoted_words,
};
use crate::package::accounting::Ledger;
use crate::package::folder::entries;
use crate::package::points::share_equally;
use crate::package::recipes::{self, MAX_DECLARED_TESTS};
use crate::package::stays_within;
use crate::package::text_file::read_text;
use crate::package::yaml::{self, Yaml, scalar};
use crate::text::has_extension;

/// The list of the commands that make the tests.
const DATA: &str = "gen/data";
/// The subtasks of the tests that tps has made.
const MAPPING: &str = "tests/mapping";

/// The indices of the tests in each subtask or other set, by its name.
type Sets = BTreeMap<String, BTreeSet<usize>>;
/// Runs of validators: the file's name and the arguments of each.
type Calls = Vec<(String, Vec<String>)>;

/// The set that the lines of `gen/data` are being added to.
struct CurrentSet {
    name: String,
    /// The start of its tests' names.
    prefix: String,
    /// The number of its own tests, without those that it includes.
    count: usize,
}

/// A test with this origin, or else one that is stored whole.
fn test(problem: &Package, name: String, input: Option<InputOrigin>) -> Test {
    let places = ["in", "out"].map(|extension| {
        problem
            .root
            .join("tests")
            .join(format!("{name}.{extension}"))
    });
    let answer = recipes::trusted_answer(problem.spec.needs_answers());
    let Some(input) = input else {
        let stored = InputOrigin::File(places[0].clone());
        return recipes::test(name, Recipe::new(stored, answer, places));
    };

    let part = |name| Some(problem.root.join("gen").join(name)).filter(|path| path.is_file());
    let recipe = Recipe {
        header: part("input.header"),
        footer: part("input.footer"),
        ..Recipe::new(input, answer, places)
    };
    recipes::test(name, recipe)
}

fn points(entry: &Value) -> Option<f64> {
    yaml::number(&scalar(&entry["score"])?)
        .ok()
        .filter(|points| *points >= 0.0)
}

pub fn read_exported(problem: &mut Package, ledger: &mut Ledger) -> Result<(), Diagnostic> {
    let stem = |path: &Path| {
        path.file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned()
    };
    let inputs = entries(&problem.root.join("tests"))
        .into_iter()
        .filter(|path| has_extension(path, &["in"]));
    let mut names: Vec<_> = inputs.map(|path| stem(&path)).collect();
    let mut indices: BTreeMap<_, _> = names.iter().cloned().zip(0..).collect();

    let mut subtasks = Vec::new();
    for path in entries(&problem.root.join("subtasks")) {
        let file = Yaml::read_json(&path)?;
        let listed = file
            .words("testcases")?
            .ok_or_else(|| file.fault("testcases", "is missing"))?;
        let mut tests = Vec::new();
        for name in listed {
            // A listed test is added even if its file is lost, so that the loss is reported.
            tests.push(*indices.entry(name.clone()).or_insert_with(|| {
                names.push(name);
                names.len() - 1
            }));
        }

        let points =
            points(&file.root).ok_or_else(|| file.fault("score", "must be a number of points"))?;
        ledger.add_yaml(&file, "score");
        let name = stem(&path);
        subtasks.push(Subtask {
            name: name.split_once('-').map_or(&*name, |(_, rest)| rest).into(),
            points,
            tests,
            threshold: None,
        });
    }

    if let Some(name) = names.iter().find(|name| !stays_within(name.as_ref())) {
        return Err(Diagnostic::new(
            &problem.root.join("subtasks"),
            format!("`{name}` is not a test's name"),
        ));
    }

    let tests = names
        .into_iter()
        .map(|name| test(problem, name, None))
        .collect();
    if subtasks.is_empty() {
        problem.set_tests(tests);
        share_equally(problem, 100.0);
    } else {
        subtasks::apply(problem, tests, &subtasks, Aggregation::Min, |_, _| {});
    }
    Ok(())
}

pub fn read_source(problem: &mut Package, ledger: &mut Ledger) -> Result<(), Diagnostic> {
    let file = Yaml::read_json(&problem.root.join("subtasks.json"))?;
    ledger.add_yaml(
        &file,
        "global_validators subtask_sensitive_validators subtasks",
    );

    let list = test_list(&problem.root)?;
    let (mut tests, sets) = if list == DATA {
        read_data(problem, &file.root["subtasks"])?
    } else {
        read_mapping(problem, &file.root["subtasks"])?
    };
    let mut listed: Vec<_> = file.root["subtasks"]
        .as_object()
        .into_iter()
        .flatten()
        .collect();
    listed.sort_by_key(|(_, entry)| {
        scalar(&entry["index"]).and_then(|index| index.parse::<usize>().ok())
    });

    let global = validators(&file, &file.root["global_validators"], "", problem)?;
    let mut subtasks = Vec::new();
    let mut calls = Vec::new();
    for (name, entry) in listed {
        ledger.add_entry(&file, entry, "description index score text validators");
        let tests = sets
            .get(name)
            .filter(|tests| !tests.is_empty())
            .ok_or_else(|| file.fault(name, format!("has no tests in {list}")))?;
        let points = points(entry).ok_or_else(|| file.fault(name, "needs a `score`"))?;
        subtasks.push(Subtask {
            name: name.clone(),
            points,
            tests: tests.iter().copied().collect(),
            threshold: None,
        });

        let mut own = validators(
            &file,
            &file.root["subtask_sensitive_validators"],
            name,
            problem,
        )?;
        own.extend(validators(&file, &entry["validators"], name, problem)?);
        calls.push(own);
    }

    for test in &mut tests {
        test.validator_calls = Some(global.clone());
    }
    subtasks::apply(
        problem,
        tests,
        &subtasks,
        Aggregation::Min,
        |test, index| test.validator_calls = Some([&global[..], &calls[index]].concat()),
    );
    Ok(())
}

/// The calls in a list of validators. Their programs are added to the problem's.
fn validators(
    file: &Yaml,
    list: &Value,
    subtask: &str,
    problem: &mut Package,
) -> Result<Calls, Diagnostic> {
    let mut calls = Calls::new();
    for command in list.as_array().into_iter().flatten().filter_map(scalar) {
        let words: Vec<_> = command
            .split_whitespace()
            .map(|word| word.replace("{subtask}", subtask))
            .collect();
        let Some((name, arguments)) = words.split_first() else {
            continue;
        };

        let path = problem.root.join("validator").join(name);
        if !stays_within(name.as_ref()) || !path.is_file() {
            return Err(file.fault(
                "validators",
                format!(
                    "`{name}` is not a file in validator/, and other commands are not supported"
                ),
            ));
        }

        let source = Source::new(path);
        calls.push((source.file_name(), arguments.to_vec()));
        let program = Program::Source(source);
        if !problem.self_checks.validators.contains(&program) {
            problem.self_checks.validators.push(program);
        }
    }
    Ok(calls)
}

/// The file that lists the tests. Some tasks keep only a script that prints `gen/data`.
fn test_list(root: &Path) -> Result<&'static str, Diagnostic> {
    let found = [DATA, MAPPING]
        .into_iter()
        .find(|name| root.join(name).exists());
    found.ok_or_else(|| {
        Diagnostic::new(root, format!("has neither {DATA} nor {MAPPING}")).with_help(format!(
            "if a script prints {DATA}, run it, or run `tps gen`"
        ))
    })
}

/// Reads `tests/mapping`, where each line has a subtask and one of its tests.
fn read_mapping(problem: &Package, subtasks: &Value) -> Result<(Vec<Test>, Sets), Diagnostic> {
    let path = &problem.root.join(MAPPING);
    let text = read_text(path)?;

    let mut tests = Vec::new();
    let mut indices = BTreeMap::new();
    let mut sets = Sets::new();
    for (line, number) in text.lines().zip(1..) {
        let fault = |message: String| Diagnostic::new(path, message).at(Some(number));
        let (subtask, name) = match line.split_whitespace().collect::<Vec<_>>()[..] {
            [] => continue,
            [subtask, name] if stays_within(name.as_ref()) => (subtask, name),
            _ => {
                return Err(fault(format!(
                    "`{line}` is not a subtask and a test's name"
                )));
            }
        };
        if subtasks.get(subtask).is_none() {
            return Err(fault(format!("subtasks.json has no subtask `{subtask}`")));
        }

        let index = *indices.entry(name).or_insert(tests.len());
        if index == tests.len() {
            tests.push(test(problem, name.into(), None));
        }
        sets.entry(subtask.into()).or_default().insert(index);
    }
    Ok((tests, sets))
}

/// Reads `gen/data`.
fn read_data(problem: &Package, subtasks: &Value) -> Result<(Vec<Test>, Sets), Diagnostic> {
    let path = &problem.root.join(DATA);
    let text = read_text(path)?;

    let mut tests = Vec::new();
    let mut sets = Sets::new();
    let mut subtask_count = 0;
    let mut current: Option<CurrentSet> = None;
    for (line, number) in text
        .lines()
        .zip(1..)
        .filter(|(line, _)| !line.trim_start().starts_with('#'))
    {
        let fault = |message: String| Diagnostic::new(path, message).at(Some(number));
        let words: Vec<_> = line.split_whitespace().collect();
        match (&words[..], &mut current) {
            ([], _) => {}
            (["@subtask", name, ..], _) if subtasks.get(*name).is_none() => {
                return Err(fault(format!("subtasks.json has no subtask `{name}`")));
            }
            ([kind @ ("@subtask" | "@testset"), name, ..], _) => {
                let prefix = if *kind == "@subtask" {
                    subtask_count.to_string()
                } else {
                    name.replace('/', "_")
                };
                subtask_count += usize::from(*kind == "@subtask");
                if sets.insert((*name).into(), BTreeSet::new()).is_some() {
                    return Err(fault(format!("there are two sets named `{name}`")));
                }
                current = Some(CurrentSet {
                    name: (*name).into(),
                    prefix,
                    count: 0,
                });
            }
            (_, None) => {
                return Err(fault(
                    "`@subtask NAME` or `@testset NAME` must come first".into(),
                ));
            }
            (["@include", names @ ..], Some(set)) => {
                for name in names {
                    let included = sets
                        .get(*name)
                        .cloned()
                        .ok_or_else(|| fault(format!("there is no set `{name}` above")))?;
                    sets.entry(set.name.clone()).or_default().extend(included);
                }
            }
            ([command, ..], _) if command.starts_with('@') => {
                return Err(fault(format!("`{line}` is not a known command")));
            }
            (_, Some(set)) => {
                if tests.len() == MAX_DECLARED_TESTS {
                    return Err(fault(format!(
                        "there may be at most {MAX_DECLARED_TESTS} tests"
                    )));
                }

                set.count += 1;
                let name = if problem.is_output_only {
                    format!("{:02}", tests.len() + 1)
                } else {
                    format!("{}-{:02}", set.prefix, set.count)
                };
                sets.entry(set.name.clone())
                    .or_default()
                    .insert(tests.len());
                let input = origin(&problem.root, line).map_err(fault)?;
                tests.push(test(problem, name, Some(input)));
            }
        }
    }
    Ok((tests, sets))
}

/// The input that a line of `gen/data` stands for.
fn origin(root: &Path, line: &str) -> Result<InputOrigin, String> {
    let file = |path: PathBuf| match path.strip_prefix("gen/..").unwrap_or(&path) {
        inner if stays_within(inner) => Ok(InputOrigin::File(root.join(inner))),
        _ => Err(format!("`{line}` leads out of the task")),
    };

    match &split_quoted_words(line).map_err(|why| format!("`{line}`: {why}"))?[..] {
        [command, name] if command == "manual" => file(Path::new("gen/manual").join(name)),
        [command, name] if command == "copy" => file(Path::new("gen").join(name)),
        [name, arguments @ ..] => {
            let named = Some(root.join("gen").join(name)).filter(|path| {
                stays_within(name.as_ref()) && path.extension().is_some() && path.is_file()
            });
            let found = programs::find(root, &["gen"], &[name]).map_err(|why| why.to_string())?;
            let generator = named
                .map(Source::new)
                .or(found)
                .ok_or(format!("gen/ has no generator `{name}`"))?;
            let call = programs::generator_call(generator, arguments, &root.join("gen"));
            Ok(InputOrigin::Command(Box::new(call)))
        }
        [] => Err("the command is empty".into()),
    }
}
