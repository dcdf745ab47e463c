//! The view of `list`.

use std::collections::BTreeSet;
use std::path::Path;

use super::paint::{self, BOLD, DIM, PLAIN, padded, paint};
use crate::model::{ExpectedExit, Package, Setting, rounded, show_size, show_time};
use crate::text::counted;

const LABEL_WIDTH: usize = 12;
const VALUE_WIDTH: usize = 8;
/// How many items a list has, unless the view is in full.
const MAX_ITEMS: usize = 8;

/// `in_full`, every test is named, and no list is cut.
pub fn problems(problems: &[Package], in_full: bool) -> String {
    let cards: Vec<_> = problems
        .iter()
        .map(|problem| Card::describe(problem, in_full))
        .collect();
    cards.join("\n")
}

/// What is shown of one problem: a heading, and fields that each have a label.
struct Card<'a> {
    problem: &'a Package,
    in_full: bool,
    text: String,
}

impl<'a> Card<'a> {
    fn describe(problem: &'a Package, in_full: bool) -> String {
        let mut text = paint(BOLD, &problem.name);
        if let Some(title) = &problem.title {
            text += &format!("  {}", paint(PLAIN, title));
        }
        let mut card = Self {
            problem,
            in_full,
            text: text + "\n",
        };

        card.field("folder", [problem.location.to_string_lossy()]);
        card.field("format", [&problem.format]);
        card.limits();
        card.checker();
        card.streams();
        card.building();
        card.test_settings();
        card.points();
        card.tests();
        card.solutions();
        card.text
    }

    fn limits(&mut self) {
        let limits = self.problem.spec.limits;
        if self.problem.timing.infer_in_steps_of.is_some() {
            let origin = "a run infers it from the accepted solutions";
            self.setting("time limit", "unstated", origin);
        } else {
            let origin = self.origin(Setting::TimeLimit);
            self.setting("time limit", &show_time(limits.time), &origin);
        }

        let origin = self.origin(Setting::MemoryLimit);
        self.setting("memory limit", &show_size(limits.memory), &origin);
        let origin = self.origin(Setting::OutputLimit);
        self.setting("output limit", &show_size(limits.output), &origin);
    }

    fn checker(&mut self) {
        let is_set = |setting| self.problem.origins.contains_key(&setting);
        let mut origin = if is_set(Setting::Interactor) {
            self.origin(Setting::Interactor)
        } else {
            self.origin(Setting::Checker)
        };
        if is_set(Setting::Tolerance) {
            origin += &format!("; tolerance {}", self.origin(Setting::Tolerance));
        }
        if is_set(Setting::IgnoreCase) {
            origin += &format!("; letter case {}", self.origin(Setting::IgnoreCase));
        }

        self.setting("checker", &self.problem.spec.task.to_string(), &origin);
    }

    /// The files that solutions use in place of stdin and stdout.
    fn streams(&mut self) {
        let spec = &self.problem.spec;
        self.field("input file", spec.task.input_file());
        self.field("output file", spec.task.output_file());
        if let Some(offered) = &spec.offered_files {
            self.field("may read", &offered.inputs);
            self.field("may write", &offered.outputs);
        }
    }

    /// What the problem demands of solutions, and adds to them.
    fn building(&mut self) {
        let problem = self.problem;
        let overlay = &problem.overlay;
        if problem.is_output_only {
            self.field("hand in", ["outputs, in a folder or zip"]);
        }
        self.field("languages", on_one_line(overlay.languages.clone()));

        let flags = overlay.flags.iter();
        let flags = flags.map(|(code, words)| format!("{code}: {}", shell_words::join(words)));
        self.field("flags", flags);

        if let Some(driver) = &overlay.driver {
            self.field("driver", [within(problem, &driver.path)]);
        }
        self.field("hand in", problem.hand_in());
    }

    /// The data files and the exit codes that any test has.
    fn test_settings(&mut self) {
        let problem = self.problem;
        let files: BTreeSet<_> = problem.tests.iter().flat_map(|test| &test.files).collect();
        let files = files.iter().map(|path| within(problem, path)).collect();
        self.field("files", on_one_line(self.cut(files, "file")));

        let codes = || problem.tests.iter().map(|test| test.exit_code);
        if codes().any(|code| code != ExpectedExit::default()) {
            let codes: BTreeSet<_> = codes().map(|code| code.to_string()).collect();
            self.field("exit code", on_one_line(Vec::from_iter(codes)));
        }
    }

    fn points(&mut self) {
        let problem = self.problem;
        self.field("worth", problem.max_score().map(points));
        if problem.scoring.is_none() {
            return;
        }

        let mut groups = Vec::new();
        for group in problem.groups.iter().filter(|it| !it.name.is_empty()) {
            if let Some(most) = group.max_score {
                groups.push(format!("{}: {}", group.name, points(most)));
            }
        }
        self.field("groups", self.cut(groups, "group"));
    }

    fn tests(&mut self) {
        let tests = &self.problem.tests;
        let mut summary = counted(tests.len(), "test");
        let samples = self.problem.samples().count();
        if samples > 0 {
            summary += &format!(", including {}", counted(samples, "sample"));
        }
        if !self.in_full && !tests.is_empty() {
            summary += "; --tests shows the names";
        }
        self.field("tests", [summary]);
        if self.in_full {
            self.field("test names", tests.iter().map(|test| &test.name));
        }

        let generated = tests
            .iter()
            .filter(|test| test.is_unmade() && test.copy_of.is_none())
            .count();
        if generated > 0 {
            let text = format!("{generated} of these, when they are needed");
            self.field("generated", [text]);
        }
        let missing = tests.iter().filter_map(|test| test.why_missing()).collect();
        self.field("not made", self.cut(missing, "test"));
    }

    fn solutions(&mut self) {
        let solutions = self.problem.to_judge();
        let width = paint::widest(solutions.iter().map(|solution| solution.name.as_str()));

        let lines = solutions
            .iter()
            .map(|solution| match &solution.expectation {
                Some(expected) if !expected.is_assumed => {
                    let expected = paint(DIM, format!("expected {expected}"));
                    format!("{}  {expected}", padded(&solution.name, width))
                }
                _ => paint(PLAIN, &solution.name),
            });
        self.painted_field("solutions", lines);
    }

    fn origin(&self, setting: Setting) -> String {
        match self.problem.origins.get(&setting) {
            Some(origin) => format!("from {origin}"),
            None => "default".into(),
        }
    }

    /// The first items, and the number of the others.
    fn cut(&self, mut items: Vec<String>, noun: &str) -> Vec<String> {
        if !self.in_full && items.len() > MAX_ITEMS {
            let rest = counted(items.len() - MAX_ITEMS, &format!("more {noun}"));
            items.truncate(MAX_ITEMS);
            items.push(format!("and {rest}; --tests shows all"));
        }
        items
    }

    /// A value, with where it came from.
    fn setting(&mut self, label: &str, value: &str, origin: &str) {
        let line = format!("{}  {}", padded(value, VALUE_WIDTH), paint(DIM, origin));
        self.painted_field(label, [line]);
    }

    /// Lines, with the label before the first. Without lines there is no field.
    fn field(&mut self, label: &str, lines: impl IntoIterator<Item = impl AsRef<str>>) {
        self.painted_field(label, lines.into_iter().map(|line| paint(PLAIN, line)));
    }

    fn painted_field(&mut self, mut label: &str, lines: impl IntoIterator<Item = String>) {
        for line in lines {
            self.text += &format!("  {label:LABEL_WIDTH$}  {line}\n");
            label = "";
        }
    }
}

fn on_one_line(items: Vec<String>) -> Option<String> {
    if items.is_empty() {
        None
    } else {
        Some(items.join(", "))
    }
}

fn points(amount: f64) -> String {
    if amount == 1.0 {
        "1 point".into()
    } else {
        format!("{} points", rounded(amount))
    }
}

fn within(problem: &Package, path: &Path) -> String {
    let inner = path.strip_prefix(&problem.root).unwrap_or(path);
    inner.to_string_lossy().into()
}
