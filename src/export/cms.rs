//! A task with `task.yaml`, as CMS's `italy_yaml` loader reads it.

use std::collections::BTreeSet;
use std::io::Read;
use std::path::Path;

use serde_json::{Value, json};

use super::programs::{self, BUILD_SCRIPT_START};
use super::subtasks::{self, Rule};
use super::writer::plain_name;
use super::{Writer, credits, documents, entry_points, jury, solutions};
use crate::build::Role;
use crate::language::Files;
use crate::model::{
    CheckerScoreRule, Comparison, Diagnostic, JuryProgram, Method, Protocol, Source, TaskType, Test,
};
use crate::text::has_extension;

/// What a problem without points is worth.
const USUAL_POINTS: f64 = 100.0;
/// The comparison that CMS makes without a checker.
const WHITE_DIFF: Comparison = Comparison {
    method: Method::TokensByLine,
    ignores_case: false,
    tolerance: None,
};

pub fn write(writer: &mut Writer) -> Result<(), Diagnostic> {
    let problem = writer.problem;
    let checks = &problem.self_checks;
    if !checks.validators.is_empty() || !checks.scripts.is_empty() {
        writer.lose("the validators are left out, as CMS runs none");
    }
    writer.lose("the output limit is left out; CMS has one for all tasks");
    if problem.scoring.is_none() {
        writer.lose(format!(
            "it has no points, so passing every test gives {USUAL_POINTS}"
        ));
    }

    let numbers = add_tests(writer)?;
    let subtasks = score_parameters(writer, &numbers)?;
    add_jury(writer)?;
    add_drivers(writer)?;
    add_solutions(writer)?;
    add_settings(writer, &numbers, subtasks)
}

fn add_settings(
    writer: &mut Writer,
    numbers: &[usize],
    subtasks: Vec<Value>,
) -> Result<(), Diagnostic> {
    let problem = writer.problem;
    let task = &problem.spec.task;
    let tests = problem.tests.iter().zip(numbers);
    let samples: BTreeSet<_> = tests
        .filter(|(test, _)| test.is_sample)
        .map(|it| it.1)
        .collect();
    let samples: Vec<_> = samples.iter().map(ToString::to_string).collect();

    // CMS gives a solution the task's name.
    let name = match problem.overlay.driver.as_ref().and(problem.hand_in()) {
        Some(name) => name.to_owned(),
        None => plain_name(&writer.draft.name).replace('-', "_"),
    };
    let mut settings = json!({
        "name": if name.is_empty() { "task" } else { &name },
        "title": documents::title(writer),
        "time_limit": problem.spec.limits.time.as_secs_f64(),
        "memory_limit": writer.in_mib("memory", problem.spec.limits.memory),
        "infile": task.input_file().unwrap_or_default(),
        "outfile": task.output_file().unwrap_or_default(),
        "n_input": writer.placed.tests.len(),
        "public_testcases": samples.join(","),
        "score_type": "GroupMin",
        "score_type_parameters": subtasks,
        "score_precision": 2,
        "token_mode": "disabled",
        "primary_language": "en",
        "output_only": problem.is_output_only,
    });

    if task.interactor().is_some() {
        let uses_fifos =
            matches!(task, TaskType::Communication { processes, .. } if processes.use_fifos);
        settings["num_processes"] = json!(task.processes());
        settings["user_io"] = json!(if uses_fifos { "fifo_io" } else { "std_io" });
        if uses_fifos {
            writer
                .lose("the order in which the manager and the stub use their FIFOs is not checked");
        }
    }
    credits::add(writer, &mut settings);
    writer.draft.add_yaml("task.yaml", &settings)
}

/// Writes each distinct test once, and gives the number that each test has in the task.
fn add_tests(writer: &mut Writer) -> Result<Vec<usize>, Diagnostic> {
    let problem = writer.problem;
    let mut numbers: Vec<usize> = Vec::new();
    for (index, test) in problem.tests.iter().enumerate() {
        if let Some(first) = test.same_as {
            numbers.push(numbers[first]);
            continue;
        }

        let number = writer.placed.tests.len();
        numbers.push(number);
        let input = format!("input/input{number}.txt");
        let answer = format!("output/output{number}.txt");
        if let TaskType::Interactive { .. } = problem.spec.task {
            add_interactive_test(writer, index, &input)?;
            writer.draft.add(answer, std::io::empty())?;
        } else {
            writer.add_test(index, &input, &answer)?;
        }
    }
    Ok(numbers)
}

/// A manager gets no answer, so the adapter finds it in the input.
fn add_interactive_test(writer: &mut Writer, index: usize, name: &str) -> Result<(), Diagnostic> {
    let [mut input, answer] = writer.open_test(index)?;
    let mut text = Vec::new();
    input
        .read_to_end(&mut text)
        .map_err(|error| Diagnostic::new(&writer.problem.tests[index].input, error))?;

    let length = format!("{}\n", text.len());
    writer
        .draft
        .add(name, length.as_bytes().chain(&text[..]).chain(answer))?;
    writer.placed.tests.insert(name.into(), index);
    Ok(())
}

/// The subtasks for `GroupMin`, each as its points and a pattern for its tests. A subtask also has
/// the tests of those that it requires, and a test that scores by itself is a subtask.
fn score_parameters(writer: &Writer, numbers: &[usize]) -> Result<Vec<Value>, Diagnostic> {
    if writer.problem.scoring.is_none() {
        return Ok(vec![json!([USUAL_POINTS, ".*"])]);
    }
    let gives_points = jury::gives_points(writer);
    let subtasks =
        subtasks::flatten(writer.problem, gives_points).map_err(|it| writer.refusal(it))?;

    let may_get_points =
        |&test: &usize| writer.problem.tests[test].points.checker_score != CheckerScoreRule::Never;

    let mut parameters = Vec::new();
    for subtask in subtasks.iter().filter(|it| !it.tests.is_empty()) {
        let required = subtask.requires.iter().map(|&index| &subtasks[index]);
        if gives_points && required.clone().any(|it| it.rule != Rule::PassFail) {
            return Err(writer.refusal("partial credit in a group that another requires"));
        }
        let required: Vec<_> = required.flat_map(|it| &it.tests).collect();

        // `GroupMin` counts the checker's points on every test, also where a pass is all that matters.
        if gives_points && subtask.points > 0.0 {
            if subtask.rule == Rule::PassFail && subtask.tests.iter().any(may_get_points) {
                let name = &subtask.name;
                return Err(
                    writer.refusal(format!("partial credit in the pass-fail group `{name}`"))
                );
            }
            if required.iter().copied().any(may_get_points) {
                return Err(writer.refusal("partial credit in a group that another requires"));
            }
        }

        let is_shared = subtask.rule == Rule::Sum && subtask.points > 0.0;
        let parts = subtask
            .tests
            .chunks(if is_shared { 1 } else { subtask.tests.len() });
        let points = subtask.points / parts.len() as f64;
        for part in parts {
            let tests = part.iter().chain(required.iter().copied());
            let tests: BTreeSet<_> = tests.map(|&test| numbers[test]).collect();
            let names: Vec<_> = tests.iter().map(|number| format!("{number:03}")).collect();
            parameters.push(json!([points, format!("({})$", names.join("|"))]));
        }
    }
    Ok(parameters)
}

/// CMS takes a checker or a manager only as one executable. Its sources go beside it.
fn add_jury(writer: &mut Writer) -> Result<(), Diagnostic> {
    let problem = writer.problem;
    let task = &problem.spec.task;
    let (role, name) = if task.interactor().is_some() {
        (Role::Manager, "check/manager")
    } else {
        (Role::Checker, "check/checker")
    };
    // Those of a built-in comparison are part of its rules.
    let has_arguments = |test: &Test| !test.checker_arguments.is_empty();
    if task.programs().next().is_some() && problem.tests.iter().any(has_arguments) {
        return Err(writer.refusal("arguments for its checker"));
    }

    let files = match task.programs().collect::<Vec<_>>()[..] {
        [] => match jury::common_comparison(writer)? {
            rules if rules == WHITE_DIFF => return Ok(()),
            rules => jury::comparison(writer, rules)?,
        },
        [program] if program.protocol == Protocol::Cms => own_sources(writer, program)?,
        _ => jury::adapter(writer, jury::common_full_points(writer)?)?,
    };
    programs::add_files(writer, "check/src", &files)?;

    let source = Source {
        is_jury_program: true,
        ..Source::new(writer.draft.root().join("check/src"))
    };
    let built = writer.builder.build_jury_program(role, &source);
    let built = built.map_err(|error| Diagnostic::new(&problem.location, error.reason()))?;
    let path = &built.folder.clone().unwrap_or_default().join("run");
    let content = std::fs::read(path).map_err(|error| Diagnostic::new(path, error))?;
    if content.starts_with(b"\x7fELF") {
        writer.lose(format!(
            "{name} is built for Linux on {}; check/src/build makes it anew, as `run`",
            std::env::consts::ARCH
        ));
    }
    writer.draft.add_executable(name, &content)
}

/// The files of a program that speaks CMS's protocol, with a `build` script that makes it one file.
fn own_sources(writer: &mut Writer, program: &JuryProgram) -> Result<Files, Diagnostic> {
    let mut project = programs::read(writer, &program.source)?;
    let name = program.source.file_name();
    let step = if programs::is_python(&project) && project.files.len() == 1 {
        writer.lose(format!("{name} needs python3 on the judge's machines"));
        let main = programs::quoted(&project.main);
        format!("echo '#!/usr/bin/env python3' | cat - {main} > run\nchmod +x run\n")
    } else {
        programs::compile_line(&project, &jury::linked(writer, "run")).ok_or_else(|| {
            writer.refusal(format!(
                "{name}, which is neither C, C++ nor one file of Python"
            ))
        })?
    };

    let script = format!("{BUILD_SCRIPT_START}{step}");
    project.files.insert("build".into(), script.into());
    Ok(project.files)
}

fn add_drivers(writer: &mut Writer) -> Result<(), Diagnostic> {
    // The loader lists this folder.
    writer.draft.add_folder("sol")?;
    let Some(driver) = &writer.problem.overlay.driver else {
        return Ok(());
    };

    let stem = if writer.problem.spec.task.interactor().is_some() {
        "stub"
    } else {
        "grader"
    };
    let mut files = Files::new();
    for project in programs::drivers(writer, driver)? {
        entry_points::check_for_cms(writer, driver, &project, stem)?;
        let main = programs::with_stem(&project, stem);
        for (name, content) in programs::with_main_named(&project, stem) {
            let is_header = has_extension(&name, &["h"]);
            if name != main && !is_header {
                let name = name.display();
                return Err(writer.refusal(format!("a driver with the further file {name}")));
            }
            files.insert(name.file_name().unwrap_or_default().into(), content);
        }
    }
    programs::add_files(writer, "sol", &files)
}

/// CMS has no expectations, so each file's name says what the solution gets.
fn add_solutions(writer: &mut Writer) -> Result<(), Diagnostic> {
    let best = writer.problem.unscaled_max_score();
    let mut has_main = false;
    for solution in solutions::exportable(writer) {
        let is_right = solution.failures.is_empty() && solution.score >= best;
        let stem = if is_right && !has_main {
            "solution".into()
        } else {
            let score = solution
                .score
                .map(|it| format!("{it:.0}_"))
                .unwrap_or_default();
            format!("{}_{score}{}", solution.category(), solution.stem)
        };
        has_main |= is_right;

        let project = &solution.project;
        let name = Path::new("sol").join(programs::with_stem(project, &stem));
        writer.draft.add(&name, &project.files[&project.main][..])?;
        writer.placed.solutions.insert(name, solution.index);
    }
    Ok(())
}
