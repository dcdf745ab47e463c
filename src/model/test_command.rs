//! A shell command that a test runs in place of the solution.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// Stands for the name of the input file, in a command or an argument.
pub const INPUT_PLACEHOLDER: &str = "{input}";
/// Stands for the solution, in a test's command.
pub const PROGRAM_PLACEHOLDER: &str = "{program}";

/// A command, and what it finds in its working folder. All names start from that folder.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TestCommand {
    pub text: String,
    /// The file that holds it, if it has one to itself.
    #[serde(skip)]
    pub file: Option<PathBuf>,
    pub setup: Option<Setup>,
    /// The names under which the solution can be started.
    pub program_names: Vec<String>,
    /// The names under which the test's input is stored.
    pub input_names: Vec<String>,
    /// It names the input file, so the input does not come on stdin.
    pub names_input: bool,
    /// The package's other files, by their names.
    pub files: BTreeMap<String, PathBuf>,
    /// The names of those files that a sample gets only because they are in its folder. They may
    /// belong to hidden tests.
    #[serde(default)]
    pub stray_files: Vec<String>,
    /// The names of those files that it starts, and that must therefore stay as they are.
    pub tools: Vec<String>,
    /// The test's own folder, which is there even if it gets no file.
    pub folder: String,
    /// An empty folder that it takes for granted.
    #[serde(default)]
    pub output_folder: Option<String>,
}

impl TestCommand {
    /// Whether its setup starts the solution, and so cannot run without it.
    pub fn setup_calls_program(&self) -> bool {
        let text = self.setup.as_ref().map_or("", |setup| &setup.text);
        let is_called = |name: &String| text.contains(&format!("./{name}"));
        text.contains(PROGRAM_PLACEHOLDER) || self.program_names.iter().any(is_called)
    }
}

/// A command that runs first, in the same shell. Its output and exit code do not count.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    pub text: String,
    /// The name under which it may write the test's answer anew, for this host.
    pub answer: Option<String>,
    /// The same for the expected stderr.
    pub stderr: Option<String>,
    /// The files that only it names, such as a model solution. They are gone when the command starts.
    pub private: Vec<String>,
}

impl Setup {
    /// The names of the expected results that it may write.
    pub fn results(&self) -> impl Iterator<Item = &String> {
        self.answer.iter().chain(&self.stderr)
    }
}
