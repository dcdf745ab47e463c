//! The Kattis problem package format, version 2025-09.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::{Map, Value, json};

use super::files::all_files_below;
use super::jury::FullPoints;
use super::output_validator::OutputValidator;
use super::subtasks::{self, Rule, Subtask};
use super::writer::{common, numbered};
use super::{Writer, credits, documents, entry_points, jury, programs, solutions, validators};
use crate::model::{Diagnostic, SCORE_ROUNDING, rounded};

type Settings = Map<String, Value>;

/// What decides the arguments of the validators.
struct Validation {
    output: OutputValidator,
    input_arguments: Vec<Option<String>>,
    gives_points: bool,
}

/// The groups in `data/secret` that the subtasks become.
struct Groups {
    /// Each with its name.
    groups: Vec<(String, Subtask)>,
    /// The name of the group that shows whether a subtask has passed, by the subtask's index.
    gates: BTreeMap<usize, String>,
}

impl Groups {
    fn new(subtasks: &[Subtask], samples: &[usize]) -> Self {
        let is_required = |index| subtasks.iter().any(|it| it.requires.contains(&index));

        let mut gates = BTreeMap::new();
        let mut groups = Vec::new();
        for (index, subtask) in subtasks.iter().enumerate() {
            if subtask.tests.is_empty() {
                continue;
            }
            if subtask.points == 0.0 && subtask.tests == samples && subtask.requires.is_empty() {
                gates.insert(index, "sample".to_owned());
                continue;
            }

            let mut add = |subtask: Subtask| {
                let name = numbered(groups.len(), 2 * subtasks.len(), &subtask.name);
                let name = format!("secret/{name}");
                groups.push((name.clone(), subtask));
                name
            };
            let mut gate = add(subtask.clone());
            // Only a pass-fail group can be required, so a copy without points stands in.
            if subtask.rule != Rule::PassFail && is_required(index) {
                gate = add(Subtask {
                    name: format!("{} passed", subtask.name),
                    points: 0.0,
                    rule: Rule::PassFail,
                    ..subtask.clone()
                });
            }
            gates.insert(index, gate);
        }

        Self { groups, gates }
    }
}

pub fn write(writer: &mut Writer) -> Result<(), Diagnostic> {
    let validation = Validation {
        output: OutputValidator::write(writer, "output_validator")?,
        input_arguments: validators::write(writer)?,
        gives_points: jury::gives_points(writer),
    };

    let samples = writer.distinct_tests(true);
    add_group(
        writer,
        &validation,
        "data/sample",
        &samples,
        Settings::new(),
    )?;
    if jury::keeps_points(writer) {
        add_subtasks(writer, &validation)?;
    } else {
        if writer.problem.counts_tests {
            writer.lose("the groups are left out: they have no points, so it is pass-fail");
        }
        let secret = writer.secret_tests();
        add_group(writer, &validation, "data/secret", &secret, Settings::new())?;
    }

    let languages = add_included_files(writer)?;
    add_solutions(writer)?;
    add_settings(writer, languages)
}

fn add_settings(writer: &mut Writer, languages: Vec<String>) -> Result<(), Diagnostic> {
    let problem = writer.problem;
    let spec = &problem.spec;
    let seconds = spec.limits.time.as_secs_f64();
    let mut limits = json!({
        "time_limit": seconds,
        "time_multipliers": {
            "ac_to_time_limit": problem.timing.accepted_margin,
            "time_limit_to_tle": problem.timing.too_slow_margin,
        },
        "memory": writer.in_mib("memory", spec.limits.memory),
        "output": writer.in_mib("output", spec.limits.output),
        "validation_time": spec.jury_limits.time.as_secs_f64().ceil() as u64,
        "validation_memory": writer.in_mib("checker's memory", spec.jury_limits.memory),
    });
    // The limit must be a multiple of this, which is otherwise a second.
    if seconds.fract() != 0.0 {
        limits["time_resolution"] = json!(seconds);
    }
    if let Some(bytes) = problem.overlay.code_bytes {
        limits["code"] = json!(bytes.div_ceil(1024));
    }

    let mut types = vec![if jury::keeps_points(writer) {
        "scoring"
    } else {
        "pass-fail"
    }];
    if spec.task.interactor().is_some() {
        types.push("interactive");
    }
    if spec.task.extra_passes() > 0 {
        types.push("multi-pass");
        limits["validation_passes"] = json!(spec.task.extra_passes() + 1);
    }

    let mut settings = json!({
        "problem_format_version": "2025-09",
        "name": documents::title(writer),
        "uuid": credits::uuid(writer)?,
        "type": types,
        "limits": limits,
    });
    if !languages.is_empty() {
        settings["languages"] = json!(languages);
    }
    credits::add(writer, &mut settings);
    writer.draft.add_yaml("problem.yaml", &settings)
}

fn add_subtasks(writer: &mut Writer, validation: &Validation) -> Result<(), Diagnostic> {
    let subtasks = subtasks::flatten(writer.problem, validation.gives_points)
        .map_err(|feature| writer.refusal(feature))?;
    let samples = writer.distinct_tests(true);
    let Groups { groups, gates } = Groups::new(&subtasks, &samples);

    let mut total = 0;
    for (name, subtask) in &groups {
        let points = subtask.points.round();
        if (points - subtask.points).abs() > SCORE_ROUNDING {
            let points = rounded(subtask.points);
            let feature = format!("a group of {points} points, which is not a whole number");
            return Err(writer.refusal(feature));
        }
        total += points as u64;

        let aggregation = match subtask.rule {
            Rule::PassFail => "pass-fail",
            Rule::Min => "min",
            Rule::Sum => "sum",
        };
        let mut settings = Settings::new();
        settings.insert("max_score".into(), json!(points as u64));
        settings.insert("score_aggregation".into(), json!(aggregation));
        let required: Vec<_> = subtask
            .requires
            .iter()
            .filter_map(|it| gates.get(it))
            .collect();
        if !required.is_empty() {
            settings.insert("require_pass".into(), json!(required));
        }
        add_group(
            writer,
            validation,
            &format!("data/{name}"),
            &subtask.tests,
            settings,
        )?;
    }

    let settings = json!({ "max_score": total, "score_aggregation": "sum" });
    writer
        .draft
        .add_yaml("data/secret/test_group.yaml", &settings)
}

/// Writes tests with their settings: in the group's file if all agree, and else beside each.
fn add_group(
    writer: &mut Writer,
    validation: &Validation,
    folder: &str,
    tests: &[usize],
    mut settings: Settings,
) -> Result<(), Diagnostic> {
    let stems = writer.add_tests(folder, tests)?;
    let takes_points = settings
        .get("score_aggregation")
        .is_some_and(|it| it != "pass-fail");
    let own: Vec<_> = tests
        .iter()
        .map(|&test| test_settings(writer, validation, test, takes_points))
        .collect();

    if let Some(shared) = common(&own) {
        settings.extend(shared.clone());
    } else {
        for (stem, own) in stems.iter().zip(&own).filter(|(_, own)| !own.is_empty()) {
            writer.draft.add_yaml(&format!("{stem}.yaml"), own)?;
        }
    }
    if !settings.is_empty() {
        writer
            .draft
            .add_yaml(&format!("{folder}/test_group.yaml"), &settings)?;
    }

    for (stem, &test) in stems.iter().zip(tests) {
        let mut files = BTreeMap::new();
        for path in &writer.problem.tests[test].files {
            files.extend(all_files_below(path)?);
        }
        for (name, path) in files {
            let case = writer.case(&writer.problem.tests[test]);
            let content = case
                .as_given(&name, &path)
                .map_err(|fault| Diagnostic::new(&path, fault))?;
            writer
                .draft
                .add(Path::new(&format!("{stem}.files")).join(name), content)?;
        }
    }
    Ok(())
}

fn test_settings(
    writer: &Writer,
    validation: &Validation,
    index: usize,
    takes_points: bool,
) -> Settings {
    let test = &writer.problem.tests[index];
    let full_points = match (validation.gives_points, takes_points) {
        (false, _) => FullPoints::Unknown,
        (true, true) => jury::full_points(test),
        (true, false) => FullPoints::Ignored,
    };

    let lists = [
        (
            "args",
            [&writer.problem.spec.arguments[..], &test.solution_arguments].concat(),
        ),
        (
            "input_validator_args",
            Vec::from_iter(validation.input_arguments[index].clone()),
        ),
        (
            "output_validator_args",
            validation.output.arguments(writer, test, full_points),
        ),
    ];
    let needed = lists.into_iter().filter(|(_, list)| !list.is_empty());
    needed
        .map(|(key, list)| (key.into(), json!(list)))
        .collect()
}

/// Writes `include/`, and gives the languages that are allowed. An empty list allows all.
fn add_included_files(writer: &mut Writer) -> Result<Vec<String>, Diagnostic> {
    let overlay = &writer.problem.overlay;
    for (language, folder) in &overlay.include {
        for (name, path) in all_files_below(folder)? {
            let text = std::fs::read(&path).map_err(|error| Diagnostic::new(&path, error))?;
            let name = Path::new("include").join(language).join(name);
            writer.draft.add(name, &overlay.fill_constants(&text)[..])?;
        }
    }
    let Some(driver) = &overlay.driver else {
        return Ok(overlay.languages.clone());
    };

    let mut languages = Vec::new();
    for project in programs::drivers(writer, driver)? {
        let language = programs::language(&project);
        let files = entry_points::for_kattis(writer, driver, &project)?;
        programs::add_files(writer, &format!("include/{language}"), &files)?;
        if overlay.languages.is_empty() || overlay.languages.iter().any(|it| it == language) {
            languages.push(language.into());
        }
    }
    if languages.is_empty() {
        return Err(writer.refusal("no driver in a language that it allows"));
    }
    if let Some(name) = &driver.hand_in {
        writer.lose(format!(
            "the judge does not rename a contestant's file; where the driver imports it, it must be named {name}"
        ));
    }
    Ok(languages)
}

fn add_solutions(writer: &mut Writer) -> Result<(), Diagnostic> {
    let best = writer.problem.unscaled_max_score().unwrap_or(0.0);
    let mut rules = Settings::new();
    let keeps_points = jury::keeps_points(writer);
    for mut solution in solutions::exportable(writer) {
        if !keeps_points {
            solution.score = None;
        }
        let is_partial = solution
            .score
            .is_some_and(|it| it > 0.0 && it < best - SCORE_ROUNDING);
        let category = if is_partial && solution.failures.is_empty() {
            "partially_accepted"
        } else if solution.fails_in_several_ways() {
            "rejected"
        } else {
            solution.category()
        };

        let name = solution.add_submission(writer, category)?;
        if let Some(score) = solution.score {
            let bounds = [(score * 1e4).floor() / 1e4, (score * 1e4).ceil() / 1e4];
            let score = common(bounds).map_or(json!(bounds), |exact| json!(exact));
            rules.insert(name, json!({ "score": score }));
        }
    }

    if !rules.is_empty() {
        writer
            .draft
            .add_yaml("submissions/submissions.yaml", &rules)?;
    }
    Ok(())
}
