//! Inputs that the user names after a source. They take the place of its tests.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::embedded::Embedded;
use super::{is_source_file, lone_test, own_outputs, sources_in};
use crate::language::Languages;
use crate::model::{Diagnostic, Package, STDIN, Test, TestPoints};
use crate::package::{Archive, plain};

#[derive(Default)]
pub struct GivenInputs<'a> {
    pub paths: Vec<PathBuf>,
    /// The input for [`STDIN`].
    pub piped: Option<&'a [u8]>,
}

/// Where sources are named with other files, as in `b.cpp my.in`, those files are their inputs.
/// Gives the other paths, and the inputs.
pub fn take_out_inputs<'a>(
    paths: &[PathBuf],
    languages: &Languages,
    piped: Option<&'a [u8]>,
) -> (Vec<PathBuf>, GivenInputs<'a>) {
    let is_source = |path: &PathBuf| is_source_file(path, languages);
    let is_input = |path: &PathBuf| {
        let is_piped = path == STDIN && piped.is_some();
        is_piped || (path.is_file() && !is_source(path) && !Archive::is_zip(path))
    };
    let (mut inputs, others): (Vec<_>, Vec<_>) = paths.iter().cloned().partition(is_input);

    let are_sources = others.iter().all(|path| is_source(path) || !path.exists());
    if !are_sources || !others.iter().any(is_source) {
        return (paths.into(), GivenInputs::default());
    }

    let mut seen = HashSet::new();
    inputs.retain(|path| seen.insert(path.clone()));
    let given = GivenInputs {
        paths: inputs,
        piped,
    };
    (others, given)
}

impl GivenInputs<'_> {
    /// Makes these the only tests of a source's problem, which keeps its limits and its checker.
    pub fn replace_tests(
        &self,
        problem: &mut Package,
        source: &Path,
        languages: &Languages,
        embedded: &mut Embedded,
    ) -> Result<(), Diagnostic> {
        if problem.overlay.suite.is_some() {
            let message = "is tested by a suite, which takes no input";
            return Err(Diagnostic::new(source, message));
        }

        // Those are about tests that are not run now.
        problem.warnings.clear();
        let mut tests: Vec<Test> = Vec::new();
        let mut paths = Vec::new();
        for path in &self.paths {
            // As in `b.cpp 1.in 1.out`.
            let mut answers = tests.iter().flat_map(|test| &test.answer);
            if answers.any(|answer| is_same_file(answer, path)) {
                continue;
            }

            let test = match self.piped {
                Some(bytes) if path == STDIN => {
                    let test = embedded.test(path, "stdin".into(), bytes, None)?;
                    with_rules_of(problem, test)
                }
                _ => Test {
                    name: path.to_string_lossy().into(),
                    ..test_of_file(problem, path, source, languages)?
                },
            };
            tests.push(test);
            paths.push(path.clone());
        }

        problem.set_tests(tests);
        problem.given_inputs = paths;
        problem.runs_unanswered = true;

        // These follow from all tests.
        problem.scoring = None;
        problem.worth = None;
        problem.group_scorer = None;
        problem.timing.infer_in_steps_of = None;
        problem.known_failures.clear();
        Ok(())
    }
}

/// The problem's own test with this input, or else the input with the files that are beside it.
fn test_of_file(
    problem: &mut Package,
    input: &Path,
    source: &Path,
    languages: &Languages,
) -> Result<Test, Diagnostic> {
    let is_it = |test: &Test| is_same_file(&test.input, input);
    let mut answered = problem.tests.iter().filter(|test| test.answer.is_some());
    let root = Path::new(".").join(input).with_file_name("");
    let lone = lone_test::find(&root).filter(is_it);
    if lone.is_none()
        && let Some(own) = answered.find(|test| is_it(test))
    {
        return Ok(Test {
            points: TestPoints::default(),
            same_as: None,
            copy_of: None,
            ..own.clone()
        });
    }

    let mut beside = Package {
        root,
        ..Package::default()
    };
    let mut sources = vec![source.into()];
    match lone {
        Some(test) => {
            sources.extend(sources_in(&beside.root, languages));
            lone_test::take(&mut beside, test, &sources, languages);
        }
        None => plain::read_one(&mut beside, input, languages)?,
    }
    own_outputs::discard_with_siblings(&mut beside, source, languages);

    problem.warnings.append(&mut beside.warnings);
    Ok(with_rules_of(problem, beside.tests.remove(0)))
}

fn is_same_file(one: &Path, other: &Path) -> bool {
    matches!((one.canonicalize(), other.canonicalize()), (Ok(one), Ok(other)) if one == other)
}

/// A new test, with the rules that some formats keep with each of their tests.
fn with_rules_of(problem: &Package, mut test: Test) -> Test {
    if !test.expected.has_exit_code {
        test.exit_code = problem.exit_code;
    }
    if let Some(model) = problem.tests.first() {
        test.comparison = model.comparison;
        test.checker_arguments.clone_from(&model.checker_arguments);
    }
    test
}
