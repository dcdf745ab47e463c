//! A test's files, in the form in which programs get them.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use bstr::ByteSlice;

use crate::launch::{Executable, Failure, diagnosis, open, replace};
use crate::model::{
    Comparison, ExpectedExit, INPUT_PLACEHOLDER, JobSpec, Limits, Method, OfferedFiles, Package,
    Test,
};
use crate::sandbox::{ExitStatus, Fault, Finished, Step};
use crate::text;

const INPUT_BUFFER_BYTES: usize = 64 << 10;
/// An input is binary if this much of its start has a zero byte, unless it is UTF-16.
const BINARY_PROBE_BYTES: usize = 8 << 10;
/// The data files that are cleaned as inputs are. Any other may be binary.
pub const TEXT_EXTENSIONS: [&str; 5] = ["txt", "csv", "tsv", "json", "in"];

/// A test, with the rules for judging it.
#[derive(Clone, Copy)]
pub struct Case<'a> {
    pub spec: &'a JobSpec,
    pub test: &'a Test,
}

impl<'a> Case<'a> {
    pub fn new(problem: &'a Package, test: &'a Test) -> Self {
        Self {
            spec: &problem.spec,
            test,
        }
    }

    /// The files that a solution may use in place of its streams. A test that has its own use for
    /// the working folder offers none.
    pub fn offered_files(&self) -> Option<&'a OfferedFiles> {
        let test = self.test;
        if test.command.is_some() || !test.files.is_empty() || !test.expected.files.is_empty() {
            return None;
        }
        self.spec.offered_files.as_ref()
    }

    /// The built-in comparison for this test, unless a program decides.
    pub fn comparison(&self) -> Option<Comparison> {
        let usual = self.spec.task.comparison()?;
        Some(self.test.comparison.unwrap_or(usual))
    }

    /// Whether the test is judged by its exit code, stderr and files alone.
    pub fn ignores_output(&self) -> bool {
        self.spec.needs_answers() && self.test.has_only_other_results()
    }

    /// The solution's limits on this test.
    pub fn limits(&self) -> Limits {
        Limits {
            time: self.test.time_limit.unwrap_or(self.spec.limits.time),
            ..self.spec.limits
        }
    }

    /// How a solution's run on this test failed, if it did, apart from its output.
    pub fn run_failure(&self, finished: &Finished, solution: &Executable) -> Option<Failure> {
        let failure = diagnosis::failure(finished, solution, self.limits());
        let (None | Some(Failure::Crash(_)), ExitStatus::Exited(code)) =
            (&failure, finished.stats.status)
        else {
            return failure;
        };

        // An uncaught exception exits with 1, and so may a right solution.
        if code != 0 && solution.has_crashed(&finished.stderr) {
            return failure;
        }

        match self.test.exit_code {
            ExpectedExit::Code(0) => failure,
            // A shell reports a signal as a code above 128.
            ExpectedExit::Any if self.test.command.is_some() && code > 128 => failure,
            expected if expected.allows(code) => None,
            expected => Some(Failure::WrongExitCode { code, expected }),
        }
    }

    /// The solution's arguments, with their placeholders.
    pub fn arguments(&self) -> impl Iterator<Item = &String> {
        let shared = self.spec.arguments.iter();
        shared.chain(&self.test.solution_arguments)
    }

    /// Completes the solution's command line.
    pub fn add_arguments(&self, argv: &mut Vec<OsString>) {
        argv.extend(self.arguments().map(Into::into));

        let input = self.input_argument();
        for word in argv {
            *word = replace(word, INPUT_PLACEHOLDER, &input);
        }
    }

    /// The name of the input file, in a form that is not taken for an option.
    pub fn input_argument(&self) -> String {
        let name = self.test.input_name();
        if name.starts_with('-') {
            format!("./{name}")
        } else {
            name
        }
    }

    /// The files that only the harness or this run may put in the working folder.
    pub fn reserved_names(&self) -> impl Iterator<Item = &str> {
        let named = [self.spec.task.input_file(), self.spec.task.output_file()];
        let expected = self.test.expected.files.keys().map(String::as_str);
        let offered = self.offered_files().into_iter().flat_map(|it| &it.outputs);
        let named = named.into_iter().flatten();
        named.chain(expected).chain(offered.map(String::as_str))
    }

    /// Whether the solution's command line, or the test's, has the placeholder for the input file.
    pub fn has_input_placeholder(&self, solution: &Executable) -> bool {
        let has_it = |text: &[u8]| text.contains_str(INPUT_PLACEHOLDER);
        let command = self.test.command.as_deref();
        let setup = command.and_then(|command| command.setup.as_ref());

        solution
            .argv
            .iter()
            .any(|word| has_it(word.as_encoded_bytes()))
            || self.arguments().any(|word| has_it(word.as_bytes()))
            || command.is_some_and(|command| has_it(command.text.as_bytes()))
            || setup.is_some_and(|setup| has_it(setup.text.as_bytes()))
    }

    /// Whether the solution is told the name of its input file, and so gets nothing on stdin.
    pub fn names_input(&self, solution: &Executable) -> bool {
        let command = self.test.command.as_deref();
        self.has_input_placeholder(solution) || command.is_some_and(|command| command.names_input)
    }

    fn require_files(&self) -> Result<(), Fault> {
        match &self.test.missing {
            Some(why) => Err(Fault::Permanent(format!("it cannot be made: {why}"))),
            None => Ok(()),
        }
    }

    pub fn input(&self) -> Result<Box<dyn Read>, Fault> {
        self.require_files()?;
        if self.test.lacks_input() {
            return Ok(Box::new(io::empty()));
        }
        self.as_input(&self.test.input)
    }

    /// A file in the form in which an input reaches a program.
    pub fn as_input(&self, path: &Path) -> Result<Box<dyn Read>, Fault> {
        let mut file = BufReader::with_capacity(INPUT_BUFFER_BYTES, open(path)?);
        let start = file.fill_buf().step(&format!("read {}", path.display()))?;

        Ok(if self.spec.raw_input || is_binary_data(start) {
            Box::new(file)
        } else {
            Box::new(text::clean(file))
        })
    }

    /// A data file, in the form in which a program finds it under `name`.
    pub fn as_given(&self, name: &Path, path: &Path) -> Result<Box<dyn Read>, Fault> {
        if text::has_extension(name, &TEXT_EXTENSIONS) {
            self.as_input(path)
        } else {
            Ok(Box::new(open(path)?))
        }
    }

    pub fn answer(&self) -> Result<Box<dyn Read>, Fault> {
        self.require_files()?;
        let file = match &self.test.answer {
            Some(path) => open(path)?,
            None if !self.spec.needs_answers() => return Ok(Box::new(io::empty())),
            None if self.test.embedded_in.is_some() => {
                return Err(Fault::Permanent("it has no answer".into()));
            }
            None => {
                return Err(Fault::Permanent(format!(
                    "{} has no answer file",
                    self.test.input.display()
                )));
            }
        };

        let method = self.comparison().map(|rules| rules.method);
        Ok(self.as_answer(file, method))
    }

    /// An expected text, in the form in which a method or else a checker program gets it.
    pub fn as_answer(&self, file: File, method: Option<Method>) -> Box<dyn Read> {
        match (method, self.spec.raw_input) {
            (Some(Method::Contains | Method::Regex), _) => Box::new(text::clean(file)),
            (Some(Method::Trimmed | Method::Included | Method::JsRegex), _)
            | (Some(Method::Exact) | None, true) => Box::new(file),
            (Some(Method::Exact | Method::Tokens | Method::TokensByLine), _) => {
                Box::new(text::decode(file))
            }
            (Some(Method::Lines | Method::Unordered), _) | (None, false) => {
                Box::new(text::clean(file))
            }
        }
    }
}

/// Whether a file that starts with these bytes is not text.
pub fn is_binary_data(start: &[u8]) -> bool {
    let is_utf16 = matches!(start, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]);
    start[..start.len().min(BINARY_PROBE_BYTES)].contains(&0) && !is_utf16
}
