//! Makes tests by their recipes, in the cache. Each file is kept under a hash of the builds and the
//! data that decide it.

mod answer;
mod framing;
mod input;
mod programs;
mod provenance;
mod storage;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use input::Products;
use programs::Programs;

use crate::build::Memo;
use crate::cache::{Cache, Key};
use crate::event::{Event, Observer};
use crate::execute::LocalExecutor;
use crate::judge::{Case, Rerun, Runner};
use crate::model::{AnswerOrigin, Diagnostic, InputOrigin, Limits, MIB, Package, Recipe, Test};
use crate::sandbox::Fault;

/// The limits of a generator, and the minimum limits of a solution that writes an answer.
const LIMITS: Limits = Limits {
    time: Duration::from_secs(60),
    memory: 2048 * MIB,
    output: 2048 * MIB,
};

/// A test's files.
#[derive(Clone)]
pub struct Files {
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
    /// The test's own settings, if its generator wrote any.
    pub settings: Option<PathBuf>,
}

impl Files {
    fn of_input(input: PathBuf) -> Self {
        Self {
            input,
            answer: None,
            settings: None,
        }
    }
}

/// Changes a test as a file of settings says, which only the package's reader understands.
pub type ApplySettings = fn(&Package, &mut Test, &Path) -> Result<(), Diagnostic>;

/// A test that is ready to be judged on, or to be written into its package.
#[derive(Clone)]
pub struct MadeTest {
    pub files: Files,
    /// The test with the input that was made, and with the settings that its generator wrote.
    pub test: Test,
    /// The package holds other files for it, which `generate` wrote and which are out of date.
    pub is_stored_copy_outdated: bool,
    /// The generator wrote the answer too.
    is_answer_generated: bool,
}

/// Why a test was not made.
#[derive(Clone, thiserror::Error, Debug)]
pub enum MakeError {
    /// A program cannot be built or used here, so every test that needs it has this error.
    #[error("{0}")]
    Unbuilt(String),
    #[error("{0}")]
    Failed(String),
    #[error(transparent)]
    Fault(#[from] Fault),
}

/// What becomes of the files that a package holds for a test with a recipe.
#[derive(Clone, Copy, PartialEq)]
pub enum Stored {
    Used,
    Ignored,
}

/// How tests are made.
#[derive(Clone, Copy)]
pub struct Manner {
    pub stored: Stored,
    /// The validators must accept each input that is made.
    pub must_be_legal: bool,
    pub apply_settings: ApplySettings,
}

/// What is empty in all tests, so that anything passes them. A program has then written to a file
/// and not to stdout, or the other way round.
enum Empty {
    Inputs,
    Answers,
}

/// Makes the tests of one problem.
pub struct Maker<'a> {
    executor: &'a LocalExecutor<'a>,
    problem: &'a Package,
    programs: Programs<'a>,
    calls: Memo<String, Result<Products, MakeError>>,
    runs: AtomicUsize,
}

fn recipe_of(test: &Test) -> &Recipe {
    test.recipe
        .as_deref()
        .expect("only tests with recipes are made")
}

/// A test as the programs that make and check its answer get it.
fn with_input(test: &Test, input: &Path) -> Test {
    Test {
        input: input.into(),
        answer: None,
        time_limit: None,
        ..test.clone()
    }
}

impl<'a> Maker<'a> {
    pub fn new(executor: &'a LocalExecutor<'a>, problem: &'a Package) -> Self {
        let programs = Programs::new(executor.builder, problem);
        Self {
            executor,
            problem,
            programs,
            calls: Memo::default(),
            runs: AtomicUsize::new(0),
        }
    }

    /// How many programs have made a file that the cache lacked.
    pub fn runs(&self) -> usize {
        self.runs.load(Ordering::Relaxed)
    }

    /// The files of each test. After Ctrl-C there are fewer results than tests.
    pub fn make(
        &self,
        tests: &[&Test],
        manner: Manner,
        observer: Observer,
    ) -> Vec<Result<MadeTest, MakeError>> {
        let mut results = self.make_each(tests, manner, observer);
        if !manner.must_be_legal || self.emptiness(tests, &results).is_none() {
            return results;
        }

        // Some tests may rightly be empty, so it is an error only if all of the problem's are.
        let is_made = |test: &&Test| {
            test.needs_its_recipe() || (manner.stored == Stored::Ignored && test.recipe.is_some())
        };
        let all: Vec<_> = self.problem.tests.iter().filter(is_made).collect();
        let all_results = self.make_each(&all, manner, &|_| {});

        let why = match self.emptiness(&all, &all_results) {
            Some(Empty::Inputs) => {
                "every generated input is empty; a generator must print to stdout"
            }
            Some(Empty::Answers) if all.len() == self.problem.tests.len() => {
                "every answer of the trusted solution is empty; \
                 does it write where the problem says?"
            }
            _ => return results,
        };
        results.fill(Err(MakeError::Unbuilt(why.into())));
        results
    }

    fn make_each(
        &self,
        tests: &[&Test],
        manner: Manner,
        observer: Observer,
    ) -> Vec<Result<MadeTest, MakeError>> {
        self.programs
            .build_all(self.executor, tests, manner.stored, manner.must_be_legal);
        self.executor.map(tests, |runner, test| {
            let files = self.make_one(runner, test, manner);
            observer(Event::Advanced(1));
            (files, Rerun::Never)
        })
    }

    fn emptiness(&self, tests: &[&Test], results: &[Result<MadeTest, MakeError>]) -> Option<Empty> {
        let is_empty = |path: &PathBuf| path.metadata().is_ok_and(|file| file.len() == 0);
        let made = || {
            tests
                .iter()
                .zip(results)
                .filter_map(|(test, files)| Some((recipe_of(test), &files.as_ref().ok()?.files)))
        };

        let mut inputs = made()
            .filter(|(recipe, _)| matches!(recipe.input, InputOrigin::Command(_)))
            .peekable();
        if inputs.peek().is_some() && inputs.all(|(_, files)| is_empty(&files.input)) {
            return Some(Empty::Inputs);
        }

        let lacks_answer = |(recipe, files): (&Recipe, &Files)| {
            matches!(recipe.answer, AnswerOrigin::Solution(_))
                && files.answer.as_ref().is_some_and(is_empty)
        };
        let is_compared = self.problem.spec.task.comparison().is_some();
        if is_compared && made().count() == tests.len() && made().all(lacks_answer) {
            Some(Empty::Answers)
        } else {
            None
        }
    }

    fn make_one(
        &self,
        runner: &mut Runner,
        test: &Test,
        manner: Manner,
    ) -> Result<MadeTest, MakeError> {
        let recipe = recipe_of(test);
        let stored_input =
            (manner.stored == Stored::Used && !test.is_generated).then_some(&*test.input);

        let mut generated_answer = None;
        let mut settings = None;
        let input = self.stored_or_made(
            stored_input,
            |path| self.state_of_input(recipe, path),
            || {
                let files = self.input(runner, recipe)?;
                generated_answer = files.answer;
                settings = files.settings;
                Ok(Some(files.input))
            },
        )?;
        let input_path = input.path.expect("every test has an input");

        let mut made = with_input(test, &input_path);
        if let Some(path) = &settings {
            (manner.apply_settings)(self.problem, &mut made, path).map_err(|error| {
                MakeError::Failed(format!(
                    "in the settings that its generator wrote, {}",
                    error.message
                ))
            })?;
        }
        if stored_input != Some(&input_path) && manner.must_be_legal {
            self.validate(runner, &made)?;
        }

        // A stored answer counts only beside the input that it is for.
        let stored_answer = if stored_input.is_some() && !input.differs {
            test.answer.as_deref()
        } else {
            None
        };
        let is_answer_generated = generated_answer.is_some();
        let answer = self.stored_or_made(
            stored_answer,
            |path| self.state_of_answer(&made, path),
            || {
                if is_answer_generated {
                    Ok(generated_answer)
                } else {
                    self.answer(runner, &made)
                }
            },
        )?;

        Ok(MadeTest {
            files: Files {
                input: input_path,
                answer: answer.path,
                settings,
            },
            test: made,
            is_stored_copy_outdated: input.differs || answer.differs,
            is_answer_generated,
        })
    }

    fn validate(&self, runner: &mut Runner, test: &Test) -> Result<(), MakeError> {
        let case = Case {
            spec: &self.problem.spec,
            test,
        };

        for (validator, digest) in self.programs.validators()? {
            let mut key = self.key_of_input(test)?;
            key.add("valid")
                .add(digest)
                .add_value(&(&test.validator_arguments, &test.validator_calls))
                .add_value(&test.validator_environment);
            for path in &test.validator_files {
                key.add(self.digest_of(path)?);
            }

            self.cache()
                .until_it_works(&key, || match validator.refusal(runner, case)? {
                    Some(why) => Err(MakeError::Failed(format!(
                        "{} is refused by {why}",
                        describe_input(recipe_of(test))
                    ))),
                    None => Ok(()),
                })?;
        }
        Ok(())
    }

    /// A hash of all that a program gets of a test.
    fn key_of_input(&self, test: &Test) -> Result<Key, MakeError> {
        let data = crate::judge::fingerprint(self.cache(), test);
        let data = data
            .ok_or_else(|| MakeError::Failed(format!("{} cannot be read", test.input.display())))?;
        Ok(Key::new()
            .add(data)
            .add_value(&self.problem.spec.raw_input)
            .clone())
    }

    fn cache(&self) -> &Cache {
        self.executor.builder.cache
    }
}

/// Such as "the input from `gen.py 5`".
pub fn describe_input(recipe: &Recipe) -> String {
    match &recipe.input {
        InputOrigin::Command(call) => format!("the input from `{call}`"),
        InputOrigin::File(path) => format!("the input from {}", path.display()),
        InputOrigin::Text(_) => "the input".into(),
    }
}
