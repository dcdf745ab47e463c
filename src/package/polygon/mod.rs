//! Polygon packages, as `problem.xml` describes them.

use std::path::{Path, PathBuf};

use roxmltree::{Document, Node};

use super::folder::child;
use super::format::Format;
use super::recipes;
use crate::model::Verdict::{self, Ac, Mle, Rte, Tle, Wa};
use crate::model::{
    Aggregation, AnswerOrigin, Checker, CheckerScoreRule, Diagnostic, Expectation, GeneratorCall, Group, InputOrigin,
    InvalidValue, Item, JuryProgram, NamedFiles, Overlay, Problem, Program, Recipe, Scoring, Setting, Settings,
    Solution, Source, Test, TestPoints, parse_size, parse_time,
};
use crate::text;

const SETTINGS_FILE: &str = "problem.xml";

pub const FORMAT: Format = Format {
    marker: SETTINGS_FILE,
    recognises: |folder| child(folder, SETTINGS_FILE).is_some(),
    read: |problem, _| read(problem),
    settings_files: &[SETTINGS_FILE],
    may_lack_tests: false,
    has_scoring_rules: true,
};

struct Reader<'a> {
    path: &'a Path,
    top: Node<'a, 'a>,
}

/// The elements at the end of a path of names.
fn all<'a>(node: Node<'a, 'a>, path: &str) -> Vec<Node<'a, 'a>> {
    path.split('/').fold(vec![node], |nodes, name| {
        nodes.iter().flat_map(Node::children).filter(|child| child.has_tag_name(name)).collect()
    })
}

fn first<'a>(node: Node<'a, 'a>, path: &str) -> Option<Node<'a, 'a>> {
    all(node, path).into_iter().next()
}

fn read(problem: &mut Problem) -> Result<(), Diagnostic> {
    let path = &child(&problem.root, SETTINGS_FILE).unwrap_or(problem.root.join(SETTINGS_FILE));
    let text = text::read_settings(path).map_err(|error| Diagnostic::new(path, error))?;
    let document = Document::parse(text.trim_start())
        .map_err(|error| Diagnostic::new(path, &error).at(Some(error.pos().row as usize)))?;
    let reader = Reader { path, top: document.root_element() };
    problem.format = "Polygon".into();
    let names = all(reader.top, "names/name");
    let name = names.iter().find(|name| name.attribute("language") == Some("english")).or(names.first());
    problem.title = name.and_then(|name| name.attribute("value")).map(String::from);
    reader.read_judging(problem)?;
    reader.read_programs(problem)
}

impl<'a> Reader<'a> {
    fn fault(&self, node: Node, message: impl std::fmt::Display) -> Diagnostic {
        Diagnostic::new(self.path, message).at(Some(node.document().text_pos_at(node.range().start).row as usize))
    }

    fn required(&self, node: Node<'a, 'a>, path: &str) -> Result<Node<'a, 'a>, Diagnostic> {
        first(node, path).ok_or_else(|| self.fault(node, format!("<{}> lacks <{path}>", node.tag_name().name())))
    }

    fn value<T>(
        &self,
        node: Node<'a, 'a>,
        name: &str,
        parse: impl Fn(&str) -> Result<T, InvalidValue>,
    ) -> Result<T, Diagnostic> {
        let node = self.required(node, name)?;
        parse(node.text().unwrap_or_default().trim()).map_err(|why| self.fault(node, format!("<{name}>: {why}")))
    }

    fn points(&self, node: Node) -> Result<Option<f64>, Diagnostic> {
        let parse = |text: &str| text.trim().parse().ok().filter(|points: &f64| points.is_finite() && *points >= 0.0);
        node.attribute("points")
            .map(|text| parse(text).ok_or_else(|| self.fault(node, format!("`{text}` is not a number of points"))))
            .transpose()
    }

    fn file(&self, node: Node, name: &str) -> Result<PathBuf, Diagnostic> {
        let name = PathBuf::from(name.replace('\\', "/"));
        if !super::stays_within(&name) {
            return Err(self.fault(node, format!("`{}` is not a path within the package", name.display())));
        }
        Ok(self.path.with_file_name(name))
    }

    fn read_judging(&self, problem: &mut Problem) -> Result<(), Diagnostic> {
        let judging = self.required(self.top, "judging")?;
        if judging.attribute("run-count").is_some_and(|count| count != "1") {
            return Err(self.fault(judging, "problems that run a solution twice (run-count) are not supported"));
        }
        let named_file =
            |attribute| judging.attribute(attribute).filter(|name| !["", "stdin", "stdout"].contains(name));
        let named_file = |attribute| {
            named_file(attribute).map(super::scratch_file_name).transpose().map_err(|why| self.fault(judging, why))
        };
        let files = NamedFiles { input: named_file("input-file")?, output: named_file("output-file")? };
        problem.spec.task.set_files(files).map_err(|why| self.fault(judging, why))?;
        let testset = all(judging, "testset").into_iter().find(|testset| testset.attribute("name") == Some("tests"));
        let testset = testset.ok_or_else(|| self.fault(judging, "there is no testset named `tests`"))?;
        problem.spec.limits.time = self.value(testset, "time-limit", |text| parse_time(&format!("{text}ms")))?;
        let bytes = |text: &str| parse_size(&format!("{}k", text.parse::<f64>().map_err(InvalidValue::new)? / 1024.0));
        problem.spec.limits.memory = self.value(testset, "memory-limit", bytes)?;
        problem.origins.extend([Setting::TimeLimit, Setting::MemoryLimit].map(|key| (key, SETTINGS_FILE.into())));

        let count: usize = self.value(testset, "test-count", |text| {
            text.parse().map_err(|_| InvalidValue::new(format!("`{text}` is not a count")))
        })?;
        let described = all(testset, "tests/test");
        let is_percent = judging.attribute("treat-points-from-checker-as-percent") == Some("true");
        let mut tests = Vec::new();
        for number in 1..=count {
            let path = |name| self.file(testset, &self.value(testset, name, |pattern| numbered(pattern, number))?);
            let (input, node) = (path("input-path-pattern")?, described.get(number - 1));
            let origin = match node.map(|&node| self.generator_call(node, number)).transpose() {
                Ok(Some(Some(call))) => InputOrigin::Command(Box::new(call)),
                _ if input.is_file() => InputOrigin::File(input.clone()),
                Ok(_) => {
                    return Err(Diagnostic::new(&input, "is missing, and problem.xml has no command that makes it"));
                }
                Err(error) => return Err(error),
            };
            let name = input.file_stem().unwrap_or_default().to_string_lossy().into();
            let recipe = Recipe::new(origin, AnswerOrigin::Solution(None), [input, path("answer-path-pattern")?]);
            let points = node.map(|&node| self.points(node)).transpose()?.flatten();
            let group = node
                .and_then(|node| node.attribute("group"))
                .map(|group| ["--testset", "tests", "--group", group].map(String::from));
            tests.push(Test {
                is_sample: node.is_some_and(|node| node.attribute("sample") == Some("true")),
                points: TestPoints {
                    accepted: points.unwrap_or(0.0),
                    rejected: 0.0,
                    checker_score: if is_percent { CheckerScoreRule::Percent } else { CheckerScoreRule::Optional },
                },
                validator_arguments: group.map(|words| (String::new(), words.into())).into_iter().collect(),
                ..recipes::test(name, recipe)
            });
        }
        // A full package of an interactive problem need not have answers.
        if first(self.top, "assets/interactor").is_some() && !tests.iter().any(|test| test.is_generated) {
            for recipe in tests.iter_mut().filter(|test| test.answer.is_none()).filter_map(|test| test.recipe.as_mut())
            {
                recipe.answer = AnswerOrigin::Absent;
            }
        }
        problem.set_tests(tests);
        self.read_groups(testset, &described, problem)
    }

    fn read_groups(&self, testset: Node<'a, 'a>, described: &[Node], problem: &mut Problem) -> Result<(), Diagnostic> {
        let declared = all(testset, "groups/group");
        let mut root = Vec::new();
        for index in 0..problem.tests.len() {
            let Some(name) = described.get(index).and_then(|node| node.attribute("group")) else {
                root.push(Item::Test(index));
                continue;
            };
            let known = problem.groups.iter().skip(1).position(|group| group.name == name);
            if known.is_none() {
                root.push(Item::Group(problem.groups.len()));
                problem.groups.push(Group { name: name.into(), ..Group::default() });
            }
            let group = known.map_or(problem.groups.len() - 1, |position| position + 1);
            problem.groups[group].items.push(Item::Test(index));
        }
        let total = |items: &[Item], problem: &Problem| {
            let most = |item: &Item| match *item {
                Item::Test(test) => problem.tests[test].points.accepted,
                Item::Group(group) => problem.groups[group].max_score.unwrap_or(0.0),
            };
            items.iter().map(most).sum::<f64>()
        };
        for index in 1..problem.groups.len() {
            let sum = total(&problem.groups[index].items, problem);
            problem.groups[index].max_score = Some(sum);
            let Some(&node) = declared.iter().find(|node| node.attribute("name") == Some(&problem.groups[index].name))
            else {
                continue;
            };
            for dependency in all(node, "dependencies/dependency") {
                let earlier =
                    (1..index).find(|&other| dependency.attribute("group") == Some(&problem.groups[other].name));
                let refusal = || self.fault(dependency, "a group can depend only on one whose tests come earlier");
                problem.groups[index].requires.push(earlier.ok_or_else(refusal)?);
            }
            match node.attribute("points-policy") {
                None | Some("each-test") => {}
                Some("complete-group") => {
                    let points = self.points(node)?.filter(|&points| points > 0.0).unwrap_or(sum);
                    let group = &mut problem.groups[index];
                    (group.aggregation, group.stops_at_failure, group.max_score) =
                        (Aggregation::Min, true, Some(points));
                    for item in &group.items {
                        if let Item::Test(test) = *item {
                            problem.tests[test].points.accepted = points;
                        }
                    }
                }
                Some(other) => return Err(self.fault(node, format!("the points policy `{other}` is not supported"))),
            }
        }
        let best = total(&root, problem);
        problem.scoring = (best > 0.0).then_some(Scoring { best: Some(best), lower_is_better: false });
        problem.groups[0].items = root;
        Ok(())
    }

    /// The program in an element, with the package's headers.
    fn source(&self, holder: Node<'a, 'a>) -> Result<Source, Diagnostic> {
        let path_of = |node: Node| self.file(node, node.attribute("path").unwrap_or_default());
        let mut resources: Vec<_> =
            all(self.top, "files/resources/file").into_iter().map(path_of).collect::<Result<_, _>>()?;
        resources.retain(|path| text::has_extension(path, &["h", "hpp"]) && path.is_file());
        let node = self.required(holder, "source")?;
        let kind = node.attribute("type").unwrap_or_default();
        let overlay = Box::new(Overlay { resources, ..Overlay::default() });
        Ok(Source {
            overlay,
            language: language(kind),
            cpp_standard: cpp_standard(kind),
            ..Source::new(path_of(node)?)
        })
    }

    /// The command that makes a test, if one does. A generator of several tests writes each into a file of its own.
    fn generator_call(&self, test: Node<'a, 'a>, number: usize) -> Result<Option<GeneratorCall>, Diagnostic> {
        let Some(line) = test.attribute("cmd").filter(|_| test.attribute("method") == Some("generated")) else {
            return Ok(None);
        };
        let words = shell_words::split(line).map_err(|why| self.fault(test, format!("`{line}`: {why}")))?;
        let is_meant = |holder: &Node| {
            let path = first(*holder, "source").and_then(|source| source.attribute("path")).unwrap_or_default();
            Path::new(&path.replace('\\', "/"))
                .file_stem()
                .is_some_and(|stem| Some(stem) == words.first().map(AsRef::as_ref))
        };
        let holder = all(self.top, "files/executables/executable").into_iter().find(is_meant);
        let holder = holder
            .ok_or_else(|| self.fault(test, format!("test {number}: the package lacks the generator of `{line}`")))?;
        let input_files =
            test.attribute("from-file").map(|name| ["", "0", "00"].map(|zeros| format!("{zeros}{name}")).into());
        Ok(Some(GeneratorCall {
            input_files: input_files.unwrap_or_default(),
            ..GeneratorCall::new(self.source(holder)?, words[1..].into())
        }))
    }

    fn read_programs(&self, problem: &mut Problem) -> Result<(), Diagnostic> {
        for node in all(self.top, "files/resources/file") {
            if all(node, "assets/asset").iter().any(|asset| asset.attribute("name") == Some("solution")) {
                return Err(self.fault(node, "graders that are compiled with the solution are not supported"));
            }
        }
        let source = |holder| self.source(holder);
        let node = self.required(self.top, "assets/checker")?;
        let settings =
            Settings { checker: Some(Checker::Program(JuryProgram::testlib(source(node)?))), ..Settings::default() };
        settings.apply(problem, SETTINGS_FILE).map_err(|why| self.fault(node, why))?;
        if let Some(node) = first(self.top, "assets/interactor") {
            problem
                .spec
                .task
                .set_interactor(JuryProgram::testlib(source(node)?))
                .map_err(|why| self.fault(node, why))?;
        }
        for node in all(self.top, "assets/validators/validator") {
            problem.self_checks.validators.push(Program::Source(source(node)?));
        }
        for node in all(self.top, "assets/solutions/solution") {
            let verdicts: &[Verdict] = match node.attribute("tag").unwrap_or_default() {
                "do-not-run" => continue,
                "main" | "accepted" => &[Ac],
                "wrong-answer" | "presentation-error" => &[Wa],
                "time-limit-exceeded" => &[Tle],
                "memory-limit-exceeded" => &[Mle],
                "runtime-error" => &[Rte],
                "time-limit-exceeded-or-accepted" => &[Tle, Ac],
                "time-limit-exceeded-or-memory-limit-exceeded" => &[Tle, Mle],
                "rejected" | "failed" => &Verdict::REJECTIONS,
                _ => &[],
            };
            let source = source(node)?;
            let expectation = (!verdicts.is_empty()).then(|| Expectation::any_of(verdicts));
            let solution = Solution::new(source.file_name(), Program::Source(source), expectation);
            if node.attribute("tag") == Some("main") {
                problem.reference = Some(solution.program.clone());
                problem.solutions.insert(0, solution);
            } else {
                problem.solutions.push(solution);
            }
        }
        Ok(())
    }
}

/// The language that a source's `type` demands, where its extension leaves a choice.
fn language(kind: &str) -> Option<String> {
    if kind.starts_with("python.2") || kind.starts_with("python.pypy2") {
        Some("python2".into())
    } else if kind.starts_with("python.pypy") {
        Some("pypy".into())
    } else {
        None
    }
}

/// The year of the C++ standard in a `type` such as `cpp.g++17`, `cpp.gcc13-64-winlibs-g++20` or `cpp.ms2017`. Those
/// without a year are compilers from before C++17.
fn cpp_standard(kind: &str) -> Option<u32> {
    match kind.strip_prefix("cpp.")? {
        "g++" | "ms" => Some(14),
        "ms2017" => Some(17),
        other => other.rsplit_once("g++")?.1.parse().ok(),
    }
}

/// Fills in the `%d` or `%02d` of a path pattern.
fn numbered(pattern: &str, number: usize) -> Result<String, InvalidValue> {
    let parts = pattern.split_once('%').and_then(|(before, rest)| Some((before, rest.split_once('d')?)));
    let filled = parts.and_then(|(before, (width, after))| {
        let width = if width.is_empty() { 0 } else { usize::from(width.parse::<u8>().ok()?) };
        Some(format!("{before}{number:0width$}{after}"))
    });
    filled.ok_or(InvalidValue::new(format!("`{pattern}` has no place for the test's number")))
}
