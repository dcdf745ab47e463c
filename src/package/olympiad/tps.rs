//! Tasks of tps, as their authors keep them or as exported for CMS. `problem.json` describes both.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::expected::{self, Demand};
use super::programs::{self, has_stem};
use super::tps_tests;
use crate::model::{
    Diagnostic, Expectation, InvalidValue, NamedFiles, Package, Program, Settings, Solution,
    Source, TaskType, parse_size,
};
use crate::package::accounting::Ledger;
use crate::package::folder::{self, child, entries, is_no_program};
use crate::package::format::Format;
use crate::package::yaml::{self, Yaml, scalar};
use crate::package::{scratch_file_name, stays_within};
use crate::syntax::{Code, Family, c, java};
use crate::text;

const SETTINGS_FILE: &str = "problem.json";
/// The keys that change no result, and those that only some task types or only exports use.
const IRRELEVANT_KEYS: &str = "code cpp_enabled description feedback_level go_enabled java_enabled \
    name num_processes pascal_enabled python_enabled score_mode score_precision title tps_web_url \
    type";

pub const FORMAT: Format = Format {
    marker: SETTINGS_FILE,
    recognises: |folder| {
        (folder.join("subtasks.json").exists() || is_export(folder))
            && folder.join(SETTINGS_FILE).exists()
    },
    read: |problem, ledger, _, _| read(problem, ledger),
    keeps_tests_in: |folder| ["solution", "tests"].contains(&folder),
    settings_files: &[SETTINGS_FILE, "subtasks.json", "solutions.json"],
    may_lack_tests: true,
    has_scoring_rules: true,
};

fn is_export(folder: &Path) -> bool {
    let says_so = || {
        text::read_settings(&folder.join(SETTINGS_FILE))
            .is_ok_and(|text| text.contains("\"task_type\""))
    };
    folder.join("tests").is_dir() && says_so()
}

fn read(problem: &mut Package, ledger: &mut Ledger) -> Result<(), Diagnostic> {
    let file = Yaml::read_json(&problem.root.join(SETTINGS_FILE))?;
    let is_export = is_export(&problem.root);
    let format = if is_export {
        "tps, exported for CMS"
    } else {
        "tps"
    };
    problem.format = format.into();
    problem.title = file.text(if is_export { "name" } else { "title" })?;

    let in_bytes = |text: &str| parse_size(&format!("{}KiB", yaml::number(text)? / 1024.0));
    let memory_limit = if is_export {
        file.parse("memory_limit", in_bytes)?
    } else {
        file.size("memory_limit")?
    };
    let settings = Settings {
        time_limit: file.time("time_limit")?,
        memory_limit,
        ..Settings::default()
    };
    programs::set_limits(problem, settings, &file.path)
        .map_err(|why| Diagnostic::new(&file.path, why))?;

    programs::define_eval(problem);
    read_task_type(&file, is_export, problem)?;
    ledger.add_yaml(&file, IRRELEVANT_KEYS);

    if is_export {
        tps_tests::read_exported(problem, ledger)?;
        add_exported_solutions(problem);
        Ok(())
    } else {
        tps_tests::read_source(problem, ledger)?;
        add_listed_solutions(problem, ledger)
    }
}

fn read_task_type(file: &Yaml, is_export: bool, problem: &mut Package) -> Result<(), Diagnostic> {
    let root = &problem.root;
    let type_key = if is_export { "task_type" } else { "type" };
    let stated = file.text(type_key)?.unwrap_or_default();
    let kind = stated.to_lowercase();
    if !["batch", "communication", "outputonly"].contains(&kind.as_str()) {
        return Err(file.fault(
            type_key,
            format!("`{stated}` is not supported, only Batch, Communication and OutputOnly"),
        ));
    }

    let parameters = parameters(file)?;
    let value_of = |key| file.get(key).and_then(scalar);
    let is_off = |key| value_of(key).as_deref() == Some("false");
    let is_on = |key| value_of(key).as_deref() == Some("true");

    let folder = child(root, if is_export { "graders" } else { "grader" });
    let name = file
        .parse(if is_export { "code" } else { "name" }, scratch_file_name)?
        .unwrap_or(problem.name.clone());
    let own_name = file.text("grader_name")?;
    let stems = own_name
        .as_deref()
        .map_or(vec!["grader", "stub"], |name| vec![name]);

    let is_alone = is_off("has_grader")
        || parameters
            .text("compilation")?
            .is_some_and(|value| value == "alone");
    problem.overlay.driver = match &folder {
        Some(folder) if !is_alone => programs::driver(folder, 2, &stems, &name)?,
        _ => None,
    };
    if kind == "batch" && !is_alone && problem.overlay.driver.is_none() {
        return Err(file.fault("has_grader", "is not false, but the task has no grader"));
    }

    if is_on("has_manager") && kind != "communication" {
        return Err(file.fault("has_manager", "is supported only in a communication task"));
    }

    // Only a communication task does without a checker by default. CMS never runs one in those.
    let has_checker = if kind == "communication" {
        is_on("has_checker") && !is_export
    } else {
        !is_off("has_checker")
    };
    let checker = if has_checker {
        programs::find(root, &["checker"], &["checker"])?
    } else {
        None
    };
    if has_checker && checker.is_none() && !is_export {
        return Err(file.fault("has_checker", "is not false, but the task has no checker"));
    }

    problem.is_output_only = kind == "outputonly";
    problem.spec.task = if kind == "communication" {
        let manager = programs::find(root, &["grader", "graders"], &["manager"])?;
        let manager = manager.ok_or_else(|| {
            file.fault(
                type_key,
                "a communication task needs a manager beside its stubs",
            )
        })?;
        let count = file.parse("num_processes", programs::parse_processes)?;
        let count = count.or(parameters.parse("num_processes", programs::parse_processes)?);
        let use_fifos = parameters.parse("user_io", programs::parse_user_io)?;
        let use_fifos =
            use_fifos.unwrap_or_else(|| folder.is_some_and(|folder| opens_fifos(&folder, &stems)));
        programs::communication(manager, checker, count, use_fifos)
    } else {
        let named = |key| parameters.parse(key, programs::parse_stream_file);
        TaskType::Batch {
            checker: programs::checker(checker),
            files: NamedFiles {
                input: named("io_0_inputfile")?.flatten(),
                output: named("io_1_outputfile")?.flatten(),
            },
        }
    };
    Ok(())
}

/// An export's `task_type_params`, with keys such as `num_processes`.
fn parameters(file: &Yaml) -> Result<Yaml, Diagnostic> {
    let parse = |text: &str| match yaml::parse(text) {
        Some(Value::Object(map)) => Ok(map),
        _ if text.is_empty() => Ok(serde_json::Map::new()),
        _ => Err(InvalidValue::new("must hold a JSON object")),
    };

    let map = file
        .parse("task_type_params", parse)?
        .unwrap_or_default()
        .into_iter();
    let short = |key: String| key.splitn(5, '_').last().unwrap_or_default().to_owned();
    Ok(Yaml::within(
        &file.path,
        map.map(|(key, value)| (short(key), value)).collect(),
    ))
}

/// Whether a stub takes two FIFOs as arguments. Versions of tps differ in that, and their settings
/// do not say. On the standard streams, a stub has at most one argument.
fn opens_fifos(folder: &Path, stems: &[&str]) -> bool {
    let stubs = folder::files(folder, |_| true)
        .unwrap_or_default()
        .into_iter()
        .filter(|file| has_stem(file, stems));
    let mut texts = stubs.filter_map(|file| text::read_settings(&folder.join(file)).ok());

    texts.any(|text| {
        c::reads_second_argument(&Code::new(text.as_bytes(), Family::Cpp))
            || java::reads_second_argument(&Code::new(text.as_bytes(), Family::Java))
    })
}

fn add_solution(
    problem: &mut Package,
    name: String,
    path: PathBuf,
    is_model: bool,
    expectation: Expectation,
) {
    let program = Program::Source(Source::new(path));
    if is_model {
        problem.reference = Some(program.clone());
    }
    let position = if is_model { 0 } else { problem.solutions.len() };
    problem
        .solutions
        .insert(position, Solution::new(name, program, Some(expectation)));
}

/// Adds the solutions in `solutions/`, which has a folder for each verdict.
fn add_exported_solutions(problem: &mut Package) {
    for folder in entries(&problem.root.join("solutions")) {
        let verdict = folder.file_name().unwrap_or_default().to_string_lossy();
        let demand = match Demand::of_tps(&verdict) {
            Ok(demand) => demand,
            Err(why) => {
                problem
                    .warnings
                    .push(Diagnostic::new(&folder, format!("is not judged: {why}")));
                continue;
            }
        };

        for path in entries(&folder)
            .into_iter()
            .filter(|path| !is_no_program(path))
        {
            let name = format!(
                "{verdict}/{}",
                path.file_name().unwrap_or_default().display()
            );
            let expectation = expected::with_exceptions(problem, demand, &[]);
            let is_model = verdict == "model_solution";
            add_solution(problem, name, path, is_model, expectation);
        }
    }
}

/// Adds the solutions that `solutions.json` lists.
fn add_listed_solutions(problem: &mut Package, ledger: &mut Ledger) -> Result<(), Diagnostic> {
    let Some(path) = child(&problem.root, "solutions.json") else {
        return Ok(());
    };
    let file = Yaml::read_json(&path)?;

    for (name, entry) in file.root.as_object().into_iter().flatten() {
        ledger.add_entry(&file, entry, "except verdict");
        let fault = |why: &dyn std::fmt::Display| file.fault(name, why);
        let demand = |verdict: &Value| {
            Demand::of_tps(verdict.as_str().unwrap_or_default()).map_err(|why| fault(&why))
        };

        let mut exceptions = Vec::new();
        for (subtask, verdict) in entry["except"].as_object().into_iter().flatten() {
            let index = problem
                .groups
                .iter()
                .position(|group| group.name == *subtask);
            let index = index.ok_or_else(|| fault(&format!("there is no subtask `{subtask}`")))?;
            exceptions.push((index, demand(verdict)?));
        }

        let path = problem.root.join("solution").join(name);
        if !stays_within(name.as_ref()) || !path.exists() {
            return Err(fault(&"is not in solution/"));
        }
        let expectation =
            expected::with_exceptions(problem, demand(&entry["verdict"])?, &exceptions);
        let is_model = entry["verdict"] == "model_solution";
        add_solution(problem, name.clone(), path, is_model, expectation);
    }
    Ok(())
}
