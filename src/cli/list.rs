use super::host::LanguageOptions;
use super::problems::ProblemOptions;
use super::{Exit, output};
use crate::model::{Problem, show_size, show_time};
use crate::report::terminal::paint::{BOLD, DIM, PLAIN, padded, paint};

const LINE_WIDTH: usize = 80;
const LABEL_WIDTH: usize = 13;

/// Show the problems, tests, limits and solutions found, and where each setting came from
#[derive(clap::Args)]
#[command(after_help = "Example:\n  accolade list problems/knights-tour")]
pub struct Arguments {
    #[command(flatten)]
    problems: ProblemOptions,
    #[command(flatten)]
    languages: LanguageOptions,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Exit> {
    let found = arguments.problems.find(&arguments.languages.load()?);
    output::print(&found.problems.iter().map(describe).collect::<Vec<_>>().join("\n"));
    output::warnings(&found.warning_messages());
    output::errors(&found.error_messages());
    Ok(if found.errors.is_empty() { Exit::Success } else { Exit::CouldNotJudge })
}

fn describe(problem: &Problem) -> String {
    let title = problem.title.as_ref().map(|title| format!("  {}", paint(PLAIN, title))).unwrap_or_default();
    let mut text = format!("{}{title}\n", paint(BOLD, &problem.name));
    text += &field("folder", [paint(PLAIN, problem.location.to_string_lossy())]);
    text += &field("format", [paint(PLAIN, &problem.format)]);
    let settings = [
        ("time_limit", show_time(problem.limits.time)),
        ("memory_limit", show_size(problem.limits.memory)),
        ("output_limit", show_size(problem.limits.output)),
        ("checker", problem.judging.describe()),
    ];
    for (key, value) in settings {
        let mut origin = problem.origins.get(key).map_or("default".into(), |origin| format!("from {origin}"));
        if let Some(tolerance) = problem.origins.get("tolerance").filter(|_| key == "checker") {
            origin += &format!("; tolerance from {tolerance}");
        }
        let is_open = key == "time_limit" && problem.timing.infer_in_steps_of.is_some();
        let (value, origin) = if is_open {
            ("unstated".into(), "a run infers it from the accepted solutions".into())
        } else {
            (value, origin)
        };
        text += &field(&key.replace('_', " "), [format!("{} {}", padded(&value, 9), paint(DIM, origin))]);
    }
    let files = [("input file", &problem.judging.input_file), ("output file", &problem.judging.output_file)];
    text.extend(files.map(|(label, name)| field(label, name.iter().map(|name| paint(PLAIN, name)))));
    let groups =
        problem.groups.iter().filter(|_| problem.scoring.is_some()).filter_map(|group| Some((group, group.max_score?)));
    let groups = groups
        .filter(|(group, _)| !group.name.is_empty())
        .map(|(group, most)| paint(PLAIN, format!("{} ({most})", group.name)));
    text += &field("points", wrapped(groups));
    text += &field(
        &format!("tests ({})", problem.tests.len()),
        wrapped(problem.tests.iter().map(|test| paint(PLAIN, &test.name))),
    );
    let solutions = problem.solutions.iter().map(|solution| {
        let expected =
            solution.expectation.as_ref().map_or("no expectation".into(), |expected| format!("expected {expected}"));
        format!("{}  {}", paint(PLAIN, &solution.name), paint(DIM, expected))
    });
    text + &field("solutions", solutions)
}

fn field(label: &str, lines: impl IntoIterator<Item = String>) -> String {
    let labels = [label].into_iter().chain(std::iter::repeat(""));
    lines.into_iter().zip(labels).map(|(line, label)| format!("  {label:LABEL_WIDTH$} {line}\n")).collect()
}

fn wrapped(words: impl Iterator<Item = String>) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in words {
        match lines.last_mut() {
            Some(line) if LABEL_WIDTH + line.len() + word.len() + 5 <= LINE_WIDTH => *line += &format!(", {word}"),
            _ => lines.push(word),
        }
    }
    lines
}
