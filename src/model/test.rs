//! One test of a problem.

use std::collections::BTreeMap;
use std::hash::Hash;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{
    AnswerOrigin, Comparison, ExpectedExit, ExpectedResults, Recipe, SuiteCase, TestCommand,
    TestPoints,
};

/// The path that stands for the input on accolade's own stdin.
pub const STDIN: &str = "-";

/// One input, with its answer and its own settings.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Test {
    pub name: String,
    pub input: PathBuf,
    /// The name of the input's file, for when `input` is a copy with another name.
    pub original_input_name: Option<String>,
    pub answer: Option<PathBuf>,
    pub marked_outputs: MarkedOutputs,
    pub expected: ExpectedResults,
    pub command: Option<Box<TestCommand>>,
    /// The case of the problem's suite that it stands for. No program then reads `input`.
    pub case: Option<Box<SuiteCase>>,
    /// How its files are made. Until then `input` may not exist, and `answer` is only one that is
    /// stored.
    #[serde(skip)]
    pub recipe: Option<Box<Recipe>>,
    /// Its input is generated, since the package holds none.
    pub is_generated: bool,
    /// The files in its package are out of date, so it uses newly generated ones.
    pub is_outdated: bool,
    /// The settings file that holds its text, if its files are temporary copies.
    pub embedded_in: Option<PathBuf>,
    /// It is run although it has no answer, and its output is not checked.
    pub is_unchecked: bool,
    /// Its output is recorded and shown, even without `--show`.
    pub is_shown: bool,
    /// Why it has no files, if the package declares a test that is not there.
    pub missing: Option<String>,
    pub is_sample: bool,
    pub points: TestPoints,
    /// The index of an earlier test that is the same in all but name and points.
    pub same_as: Option<usize>,
    /// The name of the original test, if this one only repeats it in another group.
    pub copy_of: Option<String>,
    /// The comparison that takes the place of the problem's.
    pub comparison: Option<Comparison>,
    pub checker_arguments: Vec<String>,
    /// The arguments for each validator, by its name. The empty name stands for all.
    pub validator_arguments: BTreeMap<String, Vec<String>>,
    /// The same, for the validators of its answer.
    pub answer_validator_arguments: BTreeMap<String, Vec<String>>,
    /// The only runs of validators that it gets, each as a name and arguments, if its package lists
    /// them.
    pub validator_calls: Option<Vec<(String, Vec<String>)>>,
    /// The variables that its validators get, and the files in their working folder.
    pub validator_environment: BTreeMap<String, String>,
    pub validator_files: Vec<PathBuf>,
    /// A CMS checker's number is an amount that was used, and the test passes with at most this.
    pub threshold: Option<f64>,
    pub solution_arguments: Vec<String>,
    /// What the solution finds in its working folder: each of these files, and all that is in each
    /// of these folders. Of two files with one name, the later wins.
    pub files: Vec<PathBuf>,
    pub exit_code: ExpectedExit,
    /// The CPU time limit that takes the place of the problem's.
    pub time_limit: Option<Duration>,
}

/// The outputs, besides a test's answer, that a user has marked in an editor.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MarkedOutputs {
    pub right: Vec<String>,
    pub wrong: Vec<String>,
}

impl Test {
    /// What it is worth, relative to the other tests with which it shares some points.
    pub fn weight(&self) -> f64 {
        self.case.as_ref().map_or(1.0, |case| case.weight)
    }

    /// The name under which a solution gets its input as a file.
    pub fn input_name(&self) -> String {
        if let Some(name) = &self.original_input_name {
            return name.clone();
        }

        match self.input.file_name() {
            Some(name) if !self.is_generated && self.embedded_in.is_none() => {
                name.to_string_lossy().into()
            }
            _ => "input".into(),
        }
    }

    /// What decides how its input is validated, apart from the input itself.
    pub fn validator_settings(&self) -> impl Eq + Hash + use<'_> {
        (
            &self.validator_arguments,
            &self.validator_calls,
            &self.validator_environment,
        )
    }

    /// Whether it is only a command. The command's file then stands in for `input`, and the
    /// solution's input is empty.
    pub fn lacks_input(&self) -> bool {
        let command = self.command.as_ref();
        command.is_some_and(|command| command.file.as_ref() == Some(&self.input))
    }

    /// Whether it has no answer, nor is to get one, but expects some other result. Files that only
    /// ask for a silent success do not count, as they are what a lost answer leaves behind.
    pub fn has_only_other_results(&self) -> bool {
        let expected = &self.expected;
        let has_code = match self.exit_code {
            ExpectedExit::Any => false,
            ExpectedExit::Code(0) => expected.has_exit_code && self.embedded_in.is_some(),
            ExpectedExit::Code(_) | ExpectedExit::OneOf(_) => expected.has_exit_code,
        };

        self.answer.is_none()
            && self.missing.is_none()
            && !self.is_unmade()
            && (has_code || expected.has_stderr_text || !expected.files.is_empty())
    }

    /// The paths of all single files that it takes to judge it. Its `files` may be folders, and are
    /// not among them.
    pub fn paths_mut(&mut self) -> Vec<&mut PathBuf> {
        let mut paths = vec![&mut self.input];
        paths.extend(&mut self.answer);
        paths.extend(&mut self.expected.stderr);
        paths.extend(self.expected.files.values_mut());
        if let Some(command) = &mut self.command {
            paths.extend(command.files.values_mut());
        }
        paths
    }

    /// The message for a test that has no files.
    pub fn why_missing(&self) -> Option<String> {
        let reason = self.missing.as_ref()?;
        Some(format!("test {} cannot be made: {reason}", self.name))
    }

    /// Whether its input or its answer is yet to be made.
    pub fn is_unmade(&self) -> bool {
        let lacks_answer =
            |recipe: &Recipe| self.answer.is_none() && recipe.answer != AnswerOrigin::Absent;
        self.missing.is_none()
            && self
                .recipe
                .as_deref()
                .is_some_and(|recipe| self.is_generated || lacks_answer(recipe))
    }

    /// Whether its files are yet to be made, or were written by `generate` and may be out of date.
    pub fn needs_its_recipe(&self) -> bool {
        let may_be_ours = |recipe: &Recipe| {
            recipe.needs_record || recipe.written_input.is_some() || recipe.written_answer.is_some()
        };
        self.is_unmade()
            || (self.missing.is_none() && self.recipe.as_deref().is_some_and(may_be_ours))
    }

    /// Marks it as a copy for another group, and adds that group to its name.
    pub fn rename_as_copy(&mut self, group: &str) {
        let name = format!("{} ({group})", self.name);
        self.copy_of = Some(std::mem::replace(&mut self.name, name));
    }
}
