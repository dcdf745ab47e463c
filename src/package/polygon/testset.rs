//! A package's limits and tests.

use std::collections::BTreeMap;
use std::path::PathBuf;

use roxmltree::Node;

use super::xml::{Reader, SETTINGS_FILE, all, first};
use crate::model::{
    AnswerOrigin, CheckerScoreRule, Diagnostic, InputOrigin, InvalidValue, NamedFiles, Package,
    Recipe, Setting, Test, TestPoints, parse_size, parse_time,
};
use crate::package::{recipes, scratch_file_name};

impl<'a> Reader<'a> {
    pub fn read_judging(&self, problem: &mut Package) -> Result<(), Diagnostic> {
        let judging = self.required(self.top, "judging")?;
        if judging
            .attribute("run-count")
            .is_some_and(|count| count != "1")
        {
            return Err(self.fault(
                judging,
                "problems that run a solution twice (run-count) are not supported",
            ));
        }

        self.read_named_files(judging, problem)?;

        let testset = all(judging, "testset")
            .into_iter()
            .find(|testset| testset.attribute("name") == Some("tests"));
        let testset =
            testset.ok_or_else(|| self.fault(judging, "there is no testset named `tests`"))?;
        self.read_limits(testset, problem)?;

        let count: usize = self.value(testset, "test-count", |text| {
            text.parse()
                .map_err(|_| InvalidValue::new(format!("`{text}` is not a count")))
        })?;
        let described = all(testset, "tests/test");
        let is_percent = judging.attribute("treat-points-from-checker-as-percent") == Some("true");
        let mut tests = Vec::new();
        for number in 1..=count {
            let node = described.get(number - 1);
            let recipe = self.recipe(testset, node.copied(), number)?;
            let stem = recipe.input_place.file_stem().unwrap_or_default();
            let name = stem.to_string_lossy().into();

            let points = node.map(|&node| self.points(node)).transpose()?.flatten();
            tests.push(Test {
                is_sample: node.is_some_and(|node| node.attribute("sample") == Some("true")),
                points: TestPoints {
                    accepted: points.unwrap_or(0.0),
                    rejected: 0.0,
                    checker_score: if is_percent {
                        CheckerScoreRule::Percent
                    } else {
                        CheckerScoreRule::Optional
                    },
                },
                validator_arguments: node.copied().map(group_arguments).unwrap_or_default(),
                ..recipes::test(name, recipe)
            });
        }

        // A full package of an interactive problem need not have answers.
        if first(self.top, "assets/interactor").is_some()
            && !tests.iter().any(|test| test.is_generated)
        {
            for recipe in tests
                .iter_mut()
                .filter(|test| test.answer.is_none())
                .filter_map(|test| test.recipe.as_mut())
            {
                recipe.answer = AnswerOrigin::Absent;
            }
        }

        problem.set_tests(tests);
        self.read_groups(testset, &described, problem)
    }

    fn read_named_files(
        &self,
        judging: Node<'a, 'a>,
        problem: &mut Package,
    ) -> Result<(), Diagnostic> {
        let named_file = |attribute| {
            judging
                .attribute(attribute)
                .filter(|name| !["", "stdin", "stdout"].contains(name))
                .map(scratch_file_name)
                .transpose()
                .map_err(|why| self.fault(judging, why))
        };
        let files = NamedFiles {
            input: named_file("input-file")?,
            output: named_file("output-file")?,
        };
        problem
            .spec
            .task
            .set_files(files)
            .map_err(|why| self.fault(judging, why))
    }

    fn read_limits(&self, testset: Node<'a, 'a>, problem: &mut Package) -> Result<(), Diagnostic> {
        problem.spec.limits.time = self.value(testset, "time-limit", |text| {
            parse_time(&format!("{text}ms"))
        })?;

        let bytes = |text: &str| {
            let kib = text.parse::<f64>().map_err(InvalidValue::new)? / 1024.0;
            parse_size(&format!("{kib}k"))
        };
        problem.spec.limits.memory = self.value(testset, "memory-limit", bytes)?;

        problem.origins.extend(
            [Setting::TimeLimit, Setting::MemoryLimit].map(|key| (key, SETTINGS_FILE.into())),
        );
        Ok(())
    }

    /// How a test is made. `node` describes it, if any does.
    fn recipe(
        &self,
        testset: Node<'a, 'a>,
        node: Option<Node<'a, 'a>>,
        number: usize,
    ) -> Result<Recipe, Diagnostic> {
        let input = self.numbered_file(testset, "input-path-pattern", number)?;
        let call = node.map_or(Ok(None), |node| self.generator_call(node, number));
        let origin = match call {
            Ok(Some(call)) => InputOrigin::Command(Box::new(call)),
            _ if input.is_file() => InputOrigin::File(input.clone()),
            Ok(None) => {
                let message = "is missing, and problem.xml has no command that makes it";
                return Err(Diagnostic::new(&input, message));
            }
            Err(error) => return Err(error),
        };

        let answer = self.numbered_file(testset, "answer-path-pattern", number)?;
        Ok(Recipe::new(
            origin,
            AnswerOrigin::Solution(None),
            [input, answer],
        ))
    }

    /// The file that one of a testset's patterns gives for a test.
    pub fn numbered_file(
        &self,
        testset: Node<'a, 'a>,
        pattern: &str,
        number: usize,
    ) -> Result<PathBuf, Diagnostic> {
        let name = self.value(testset, pattern, |pattern| numbered(pattern, number))?;
        self.file(testset, &name)
    }
}

/// The arguments that tell all validators the group of a test, if it has one.
pub fn group_arguments(test: Node) -> BTreeMap<String, Vec<String>> {
    let Some(group) = test.attribute("group").filter(|group| !group.is_empty()) else {
        return BTreeMap::new();
    };
    let words = ["--testset", "tests", "--group", group].map(String::from);
    [(String::new(), words.into())].into()
}

/// Fills in the `%d` or `%02d` of a path pattern.
fn numbered(pattern: &str, number: usize) -> Result<String, InvalidValue> {
    let parts = pattern
        .split_once('%')
        .and_then(|(before, rest)| Some((before, rest.split_once('d')?)));
    let filled = parts.and_then(|(before, (width, after))| {
        let width = if width.is_empty() {
            0
        } else {
            usize::from(width.parse::<u8>().ok()?)
        };
        Some(format!("{before}{number:0width$}{after}"))
    });
    filled.ok_or(InvalidValue::new(format!(
        "`{pattern}` has no place for the test's number"
    )))
}
