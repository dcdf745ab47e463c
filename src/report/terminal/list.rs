//! The view of `list`.

use std::collections::BTreeSet;
use std::path::Path;

use super::paint::{BOLD, DIM, PLAIN, padded, paint};
use crate::model::{ExpectedExit, Package, Setting, Test, rounded, show_size, show_time};

const LINE_WIDTH: usize = 80;
const LABEL_WIDTH: usize = 13;

pub fn problems(problems: &[Package]) -> String {
    problems.iter().map(describe).collect::<Vec<_>>().join("\n")
}

fn describe(problem: &Package) -> String {
    let title = problem
        .title
        .as_ref()
        .map(|title| format!("  {}", paint(PLAIN, title)))
        .unwrap_or_default();

    let mut text = format!("{}{title}\n", paint(BOLD, &problem.name));
    text += &field("folder", [paint(PLAIN, problem.location.to_string_lossy())]);
    text += &field("format", [paint(PLAIN, &problem.format)]);
    text += &settings(problem);
    text += &field(
        "input file",
        problem
            .spec
            .task
            .input_file()
            .map(|name| paint(PLAIN, name)),
    );
    text += &field(
        "output file",
        problem
            .spec
            .task
            .output_file()
            .map(|name| paint(PLAIN, name)),
    );
    if let Some(offered) = &problem.spec.offered_files {
        text += &field("may read", offered.inputs.iter().map(|it| paint(PLAIN, it)));
        text += &field(
            "may write",
            offered.outputs.iter().map(|it| paint(PLAIN, it)),
        );
    }
    text += &building(problem);
    text += &test_settings(problem);

    text += &field(
        "worth",
        problem
            .max_score()
            .map(|most| format!("{} points", rounded(most))),
    );
    if problem.scoring.is_some() {
        let named = problem.groups.iter().filter(|group| !group.name.is_empty());
        let groups = named.filter_map(|group| {
            Some(paint(
                PLAIN,
                format!("{} ({})", group.name, rounded(group.max_score?)),
            ))
        });
        text += &field("points", wrapped(groups));
    }

    let tests = wrapped(problem.tests.iter().map(|test| paint(PLAIN, &test.name)));
    text += &field(&format!("tests ({})", problem.tests.len()), tests);
    let generated = problem
        .tests
        .iter()
        .filter(|test| test.is_unmade() && test.copy_of.is_none())
        .count();
    if generated > 0 {
        text += &field(
            "generated",
            [format!("{generated} of these, when they are needed")],
        );
    }
    text += &field(
        "not made",
        problem
            .tests
            .iter()
            .filter_map(|test| Some(paint(PLAIN, &test.why_missing()?))),
    );

    let solutions = problem.to_judge().iter().map(|solution| {
        let expected = solution
            .expectation
            .as_ref()
            .map_or("no expectation".into(), |expected| {
                format!("expected {expected}")
            });
        format!("{}  {}", paint(PLAIN, &solution.name), paint(DIM, expected))
    });
    text + &field("solutions", solutions)
}

/// The limits and the checker, each with where it came from.
fn settings(problem: &Package) -> String {
    let origin = |setting| {
        problem
            .origins
            .get(&setting)
            .map_or("default".into(), |origin| format!("from {origin}"))
    };
    let line = |label, value: &str, origin: &str| {
        field(
            label,
            [format!("{} {}", padded(value, 9), paint(DIM, origin))],
        )
    };

    let limits = problem.spec.limits;
    let mut text = if problem.timing.infer_in_steps_of.is_some() {
        line(
            "time limit",
            "unstated",
            "a run infers it from the accepted solutions",
        )
    } else {
        line(
            "time limit",
            &show_time(limits.time),
            &origin(Setting::TimeLimit),
        )
    };
    text += &line(
        "memory limit",
        &show_size(limits.memory),
        &origin(Setting::MemoryLimit),
    );
    text += &line(
        "output limit",
        &show_size(limits.output),
        &origin(Setting::OutputLimit),
    );

    let has_own_interactor = problem.origins.contains_key(&Setting::Interactor);
    let mut checker_origin = origin(if has_own_interactor {
        Setting::Interactor
    } else {
        Setting::Checker
    });
    if problem.origins.contains_key(&Setting::Tolerance) {
        checker_origin += &format!("; tolerance {}", origin(Setting::Tolerance));
    }
    if problem.origins.contains_key(&Setting::IgnoreCase) {
        checker_origin += &format!("; letter case {}", origin(Setting::IgnoreCase));
    }
    text + &line("checker", &problem.spec.task.to_string(), &checker_origin)
}

/// What the problem demands of solutions, and adds to them.
fn building(problem: &Package) -> String {
    let overlay = &problem.overlay;
    let driver = overlay.driver.as_ref();
    let flags = overlay
        .flags
        .iter()
        .map(|(code, words)| paint(PLAIN, format!("{code}: {}", shell_words::join(words))));

    [
        field(
            "hand in",
            problem
                .is_output_only
                .then(|| paint(PLAIN, "outputs, in a folder or zip")),
        ),
        field(
            "languages",
            wrapped(overlay.languages.iter().map(|code| paint(PLAIN, code))),
        ),
        field("flags", flags),
        field(
            "driver",
            driver.map(|driver| paint(PLAIN, within(problem, &driver.path))),
        ),
        field("hand in", problem.hand_in().map(|name| paint(PLAIN, name))),
    ]
    .concat()
}

/// The data files and the exit codes that any test has.
fn test_settings(problem: &Package) -> String {
    let files: BTreeSet<_> = problem.tests.iter().flat_map(|test| &test.files).collect();
    let show = |test: &Test| test.exit_code.to_string();
    let mut codes: BTreeSet<_> = problem.tests.iter().map(show).collect();
    if problem
        .tests
        .iter()
        .all(|test| test.exit_code == ExpectedExit::default())
    {
        codes.clear();
    }
    field(
        "files",
        wrapped(files.iter().map(|path| paint(PLAIN, within(problem, path)))),
    ) + &field("exit code", wrapped(codes.into_iter()))
}

fn within(problem: &Package, path: &Path) -> String {
    path.strip_prefix(&problem.root)
        .unwrap_or(path)
        .to_string_lossy()
        .into()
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
            Some(line) if LABEL_WIDTH + line.len() + word.len() + 5 <= LINE_WIDTH => {
                *line += &format!(", {word}")
            }
            _ => lines.push(word),
        }
    }
    lines
}
