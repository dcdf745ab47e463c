//! The view of `list`.

use super::paint::{BOLD, DIM, PLAIN, padded, paint};
use crate::model::{Problem, Setting, show_size, show_time};

const LINE_WIDTH: usize = 80;
const LABEL_WIDTH: usize = 13;

pub fn problems(problems: &[Problem]) -> String {
    problems.iter().map(describe).collect::<Vec<_>>().join("\n")
}

fn describe(problem: &Problem) -> String {
    let title = problem.title.as_ref().map(|title| format!("  {}", paint(PLAIN, title))).unwrap_or_default();
    let mut text = format!("{}{title}\n", paint(BOLD, &problem.name));
    text += &field("folder", [paint(PLAIN, problem.location.to_string_lossy())]);
    text += &field("format", [paint(PLAIN, &problem.format)]);
    text += &settings(problem);
    text += &field("input file", problem.spec.task.input_file().map(|name| paint(PLAIN, name)));
    text += &field("output file", problem.spec.task.output_file().map(|name| paint(PLAIN, name)));
    if problem.scoring.is_some() {
        let named = problem.groups.iter().filter(|group| !group.name.is_empty());
        let groups = named.filter_map(|group| Some(paint(PLAIN, format!("{} ({})", group.name, group.max_score?))));
        text += &field("points", wrapped(groups));
    }
    let tests = wrapped(problem.tests.iter().map(|test| paint(PLAIN, &test.name)));
    text += &field(&format!("tests ({})", problem.tests.len()), tests);
    let solutions = problem.solutions.iter().map(|solution| {
        let expected =
            solution.expectation.as_ref().map_or("no expectation".into(), |expected| format!("expected {expected}"));
        format!("{}  {}", paint(PLAIN, &solution.name), paint(DIM, expected))
    });
    text + &field("solutions", solutions)
}

/// The limits and the checker, each with where it came from.
fn settings(problem: &Problem) -> String {
    let origin = |setting| problem.origins.get(&setting).map_or("default".into(), |origin| format!("from {origin}"));
    let line =
        |label, value: &str, origin: &str| field(label, [format!("{} {}", padded(value, 9), paint(DIM, origin))]);
    let limits = problem.spec.limits;
    let mut text = if problem.timing.infer_in_steps_of.is_some() {
        line("time limit", "unstated", "a run infers it from the accepted solutions")
    } else {
        line("time limit", &show_time(limits.time), &origin(Setting::TimeLimit))
    };
    text += &line("memory limit", &show_size(limits.memory), &origin(Setting::MemoryLimit));
    text += &line("output limit", &show_size(limits.output), &origin(Setting::OutputLimit));
    let mut checker_origin = origin(Setting::Checker);
    if problem.origins.contains_key(&Setting::Tolerance) {
        checker_origin += &format!("; tolerance {}", origin(Setting::Tolerance));
    }
    text + &line("checker", &problem.spec.task.to_string(), &checker_origin)
}

/// Lines, with the label before the first.
fn field(label: &str, lines: impl IntoIterator<Item = String>) -> String {
    let mut text = String::new();
    for line in lines {
        let label = if text.is_empty() { label } else { "" };
        text += &format!("  {label:LABEL_WIDTH$} {line}\n");
    }
    text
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
