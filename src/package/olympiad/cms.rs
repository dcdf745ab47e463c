//! Tasks for CMS and task-maker, as `task.yaml` and the folders beside it describe them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::gen_file::{self, GenFile, Line};
use super::programs::{self, has_stem};
use super::{cms_scoring, expected};
use crate::model::{
    Diagnostic, InputOrigin, InvalidValue, NamedFiles, Package, Program, Protocol, Recipe,
    Settings, Solution, Source, TaskType, Test,
};
use crate::package::accounting::Ledger;
use crate::package::folder::{child, entries, is_no_program};
use crate::package::format::Format;
use crate::package::paths::lower_case_name;
use crate::package::recipes::{self, MAX_DECLARED_TESTS};
use crate::package::scratch_file_name;
use crate::package::yaml::Yaml;

const SETTINGS_FILE: &str = "task.yaml";
/// The file from which task-maker writes `task.yaml`. It has other defaults.
const ORIGINAL: &str = "task.yaml.orig";
const MAIN_SOLUTIONS: [&str; 2] = ["solution", "soluzione"];
const CHECK_FOLDERS: [&str; 2] = ["check", "cor"];
/// The folders from which a copied test is one of the statement's examples.
const STATEMENT_FOLDERS: [&str; 3] = ["statement", "testo", "att"];
/// The files in `gen/` that the generator and the validator find in their working folder.
const CONSTRAINTS_FILES: [&str; 2] = ["limiti.yaml", "constraints.yaml"];

/// The keys that only concern the contest's server, and those that only some task types use.
const IRRELEVANT_KEYS: &str = "controller_* diff difficulty feedback_level interactive_concurrent \
    max_submission_number max_user_test_number min_submission_interval min_user_test_interval \
    primary_language public_testcases risultati score_mode score_precision syllabuslevel token_* \
    version viz_testcases infile outfile num_processes user_io";

pub const FORMAT: Format = Format {
    marker: SETTINGS_FILE,
    recognises,
    read: |problem, ledger, _, _| read(problem, ledger),
    keeps_tests_in: |folder| ["input", "output", "tests"].contains(&folder),
    settings_files: &[SETTINGS_FILE, ORIGINAL, "gen"],
    may_lack_tests: true,
    has_scoring_rules: true,
};

fn recognises(folder: &Path) -> bool {
    let has = |name| folder.join(name).exists();
    let test_lists = ["gen/GEN", "gen/cases.gen", "input/input0.txt"];
    (has("gen/gen.toml") && has("task.toml"))
        || (test_lists.into_iter().any(has) && settings_file(folder).is_some())
}

fn settings_file(root: &Path) -> Option<PathBuf> {
    let in_the_contest = || {
        let real = root.canonicalize().ok()?;
        Some(real.with_file_name(format!("{}.yaml", real.file_name()?.display())))
            .filter(|path| path.is_file())
    };
    child(root, ORIGINAL)
        .or_else(|| child(root, SETTINGS_FILE))
        .or_else(in_the_contest)
}

/// The first of a setting's names that the file has.
fn key<'a>(file: &Yaml, [name, old_name]: [&'a str; 2]) -> &'a str {
    match [file.get(name), file.get(old_name)] {
        [None, Some(_)] => old_name,
        _ => name,
    }
}

fn read(problem: &mut Package, ledger: &mut Ledger) -> Result<(), Diagnostic> {
    let root = &problem.root.clone();
    let is_made = root.join("input/input0.txt").exists() && child(root, SETTINGS_FILE).is_some();
    let other_list = ["gen/gen.toml", "gen/cases.gen"]
        .map(|name| root.join(name))
        .into_iter()
        .find(|path| path.exists());
    let path = match &other_list {
        Some(list) if !is_made => {
            return Err(Diagnostic::new(list, "is not supported")
                .with_help("run task-maker once, so that it writes task.yaml and the tests"));
        }
        Some(_) => child(root, SETTINGS_FILE),
        None => settings_file(root),
    };
    let file = Yaml::read_map(path, |text| text)?;

    problem.format = "CMS".into();
    problem.title = file.text(key(&file, ["title", "nome"]))?;
    let settings = Settings {
        time_limit: file.time(key(&file, ["time_limit", "timeout"]))?,
        memory_limit: file.size(key(&file, ["memory_limit", "memlimit"]))?,
        ..Settings::default()
    };
    programs::set_limits(problem, settings, &file.path)
        .map_err(|why| Diagnostic::new(&file.path, why))?;
    programs::define_eval(problem);
    read_task_type(&file, problem)?;

    let list_path = root.join("gen/GEN");
    let list = if list_path.is_file() {
        gen_file::read(&list_path)?
    } else {
        GenFile::default()
    };
    // A `GEN` that task-maker wrote from another list only says which subtask each test is in.
    let has_commands = other_list.is_none();
    let tests = tests(&file, &list, has_commands, problem)?;
    let is_original = file.path.ends_with(ORIGINAL);
    cms_scoring::apply(&file, is_original, tests, list.subtasks, problem)?;

    let validator = programs::find(root, &["gen"], &["validator", "valida"])?;
    if has_commands && let Some(validator) = validator {
        problem.self_checks.validators = vec![Program::Source(validator)];
        problem.self_checks.protocol = Protocol::Cms;
    }
    add_solutions(problem);

    ledger.add_yaml(&file, IRRELEVANT_KEYS);
    // task-maker writes the one from the other, or from `task.toml`.
    for name in [SETTINGS_FILE, ORIGINAL, "task.toml"] {
        ledger.add_file(root.join(name));
    }
    Ok(())
}

fn read_task_type(file: &Yaml, problem: &mut Package) -> Result<(), Diagnostic> {
    let root = &problem.root;
    let is_original = file.path.ends_with(ORIGINAL);
    if let Some(controller) = programs::find(root, &CHECK_FOLDERS, &["controller"])? {
        return Err(Diagnostic::new(
            &controller.path,
            "task-maker's interactive tasks with a controller are not supported",
        ));
    }
    for key in ["output_only_testcases", "output_optional_testcases"] {
        if file.text(key)?.is_some_and(|tests| !tests.is_empty()) {
            return Err(file.fault(
                key,
                "a task that takes both a program and outputs is not supported",
            ));
        }
    }

    let parse_switch = |text: &str| {
        text.to_lowercase()
            .parse()
            .or(Err(InvalidValue::new("must be true or false")))
    };
    problem.is_output_only = file.parse("output_only", parse_switch)?.unwrap_or(false);
    let manager = programs::find(root, &CHECK_FOLDERS, &["manager"])?;
    let manager = if problem.is_output_only {
        None
    } else {
        manager
    };

    let name = file
        .text(key(file, ["name", "nome_breve"]))?
        .unwrap_or(problem.name.clone());
    let name = scratch_file_name(&name).map_err(|why| file.fault("name", why))?;
    if let Some(folder) = child(root, "sol") {
        // CMS has one name for each task type, and task-maker takes either for both.
        let driver = |stem| programs::driver(&folder, 1, &[stem], &name);
        let [usual, other] = if manager.is_some() {
            ["stub", "grader"]
        } else {
            ["grader", "stub"]
        };
        problem.overlay.driver = match driver(usual)? {
            Some(driver) => Some(driver),
            None => driver(other)?,
        };
    }

    let named_file = |key: &str, usual: &str| {
        let is_absent = file.root.get(key).is_none() && !is_original;
        Ok::<_, Diagnostic>(if is_absent {
            Some(usual.into())
        } else {
            file.parse(key, programs::parse_stream_file)?.flatten()
        })
    };

    problem.spec.task = match manager {
        Some(manager) => {
            let usual = problem.overlay.driver.is_some() && !is_original;
            let use_fifos = file
                .parse("user_io", programs::parse_user_io)?
                .unwrap_or(usual);
            let count = file.parse("num_processes", programs::parse_processes)?;
            programs::communication(manager, None, count, use_fifos)
        }
        None => {
            let checker = programs::find(root, &CHECK_FOLDERS, &["checker", "correttore"])?;
            TaskType::Batch {
                checker: programs::checker(checker),
                files: NamedFiles {
                    input: named_file("infile", "input.txt")?,
                    output: named_file("outfile", "output.txt")?,
                },
            }
        }
    };
    Ok(())
}

fn tests(
    file: &Yaml,
    list: &GenFile,
    has_commands: bool,
    problem: &mut Package,
) -> Result<Vec<Test>, Diagnostic> {
    let root = &problem.root;
    let places = |index: usize| {
        ["input", "output"].map(|role| root.join(role).join(format!("{role}{index}.txt")))
    };

    let parse_count = |text: &str| {
        let count = text
            .parse()
            .ok()
            .filter(|count| *count <= MAX_DECLARED_TESTS);
        count.ok_or(InvalidValue::new(format!(
            "must be a number up to {MAX_DECLARED_TESTS}"
        )))
    };

    let stored = entries(&root.join("input"));
    let number = |path: &PathBuf| {
        path.file_name()?
            .to_str()?
            .strip_prefix("input")?
            .strip_suffix(".txt")?
            .parse::<usize>()
            .ok()
    };
    let stored_count = stored
        .iter()
        .filter_map(number)
        .filter(|index| *index < MAX_DECLARED_TESTS)
        .max()
        .map_or(0, |last| last + 1);

    let count = match (file.parse("n_input", parse_count)?, list.tests.len()) {
        (Some(stated), listed @ 1..) if stated != listed => {
            return Err(file.fault(
                "n_input",
                format!("is {stated}, but gen/GEN has {listed} tests"),
            ));
        }
        (stated, 0) => stated.unwrap_or(stored_count),
        (_, listed) => listed,
    };

    let generator = programs::find(root, &["gen"], &["generator", "generatore"])?;
    // Tests are numbered by their place in the list, so a new line makes the stored files stale.
    if generator.is_some() && has_commands && stored_count > 0 && stored_count < count {
        let warning = Diagnostic::new(
            &root.join("input"),
            format!("has {stored_count} of {count} tests, which may be stale"),
        );
        problem
            .warnings
            .push(warning.with_help("`accolade generate --overwrite` makes them all again"));
    }

    let mut constraints = BTreeMap::new();
    for name in CONSTRAINTS_FILES {
        let path = root.join("gen").join(name);
        if path.is_file() {
            constraints.insert(PathBuf::from(name), path);
        }
    }

    let test = |index: usize| {
        let places = places(index);
        let line = if has_commands {
            list.tests.get(index)
        } else {
            None
        };
        let input = match (line, &generator) {
            (Some(Line::Copy(path)), _) => InputOrigin::File(root.join(path)),
            (Some(Line::Arguments(arguments)), Some(generator)) => {
                let mut call = programs::generator_call(generator.clone(), arguments, root);
                call.given_files.extend(constraints.clone());
                InputOrigin::Command(Box::new(call))
            }
            _ => InputOrigin::File(places[0].clone()),
        };
        let is_sample = match line {
            Some(Line::Copy(path)) => STATEMENT_FOLDERS
                .iter()
                .any(|folder| path.starts_with(folder)),
            _ => false,
        };
        let answer = recipes::trusted_answer(problem.spec.needs_answers());
        Test {
            is_sample,
            validator_files: constraints.values().cloned().collect(),
            validator_environment: [("TM_TESTCASE".into(), index.to_string())].into(),
            ..recipes::test(index.to_string(), Recipe::new(input, answer, places))
        }
    };
    Ok((0..count).map(test).collect())
}

/// Adds the solutions in `sol/`, the main ones first.
fn add_solutions(problem: &mut Package) {
    let is_solution = |path: &PathBuf| {
        let name = lower_case_name(path);
        let is_part = has_stem(path, &["grader", "stub"])
            || name.starts_with("template")
            || name.ends_with("lib.pas");
        path.is_file() && path.extension().is_some() && !is_no_program(path) && !is_part
    };

    let mut paths = child(&problem.root, "sol")
        .map(|folder| entries(&folder))
        .unwrap_or_default();
    paths.retain(is_solution);
    paths.sort_by_key(|path| !has_stem(path, &MAIN_SOLUTIONS));

    let mut warnings = Vec::new();
    for path in paths {
        let expectation = if has_stem(&path, &MAIN_SOLUTIONS) {
            Some(expected::full_score(problem))
        } else {
            expected::from_comments(problem, &path, &mut warnings)
        };
        let source = Source::new(path);
        problem.solutions.push(Solution::new(
            source.file_name(),
            Program::Source(source),
            expectation,
        ));
    }
    problem.warnings.append(&mut warnings);
}
