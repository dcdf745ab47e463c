//! What it takes to judge a solution on a test, apart from the solution and the test.

use std::fmt;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{Checker, Comparison, JuryProgram, Limits, Method, OfferedFiles, SuiteTask};

/// The part of a problem that decides a test's result. It is all that a worker gets of the problem.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct JobSpec {
    pub limits: Limits,
    pub task: TaskType,
    /// Present if no package says how a solution must read and write.
    pub offered_files: Option<OfferedFiles>,
    /// The solution's arguments on every test. A test's own come after them.
    pub arguments: Vec<String>,
    /// The limits of the checker and the interactor.
    pub jury_limits: Limits,
    /// Why the checker program or the suite cannot judge, if a control has shown that.
    pub checker_fault: Option<String>,
    /// A source that is named like a checker or an interactor, while no setting says what judges.
    pub unused_jury: Option<PathBuf>,
    /// Tests reach programs byte for byte.
    pub raw_input: bool,
    /// The checker and the interactor find the solution's files in their working folder.
    pub shows_submission: bool,
    /// The checker's points, whatever their value, measure the output, so no answers are needed.
    pub has_objective: bool,
    /// The name of the built-in solver that can explain a wrong answer.
    pub explainer: Option<String>,
    /// The user is solving the problem, and so is told of no setting that would allow a failure.
    pub is_being_solved: bool,
}

/// How a solution is run on a test, and what decides its verdict.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum TaskType {
    /// The solution reads an input and writes an output, which is then checked.
    Batch { checker: Checker, files: NamedFiles },
    /// The solution talks with an interactor. If that accepts, a checker judges the file that the
    /// interactor wrote.
    Interactive {
        interactor: Box<JuryProgram>,
        checker: Option<JuryProgram>,
    },
    /// A manager talks with the solution's processes, and gives the score. If there is a checker,
    /// that gives the score for what the manager printed.
    Communication {
        manager: Box<JuryProgram>,
        checker: Option<JuryProgram>,
        processes: Processes,
    },
    /// A framework runs unit tests that call the solution, and each case decides for itself.
    Suite(SuiteTask),
}

/// How a communication task runs the solution.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Processes {
    pub count: usize,
    /// Each gets two FIFOs as arguments, and does not talk on its standard streams.
    pub use_fifos: bool,
}

/// Files in the solution's working folder that take the place of stdin and stdout.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct NamedFiles {
    pub input: Option<String>,
    pub output: Option<String>,
}

/// A setting that the task type cannot take.
#[derive(Debug, thiserror::Error)]
pub enum TaskTypeError {
    #[error("an interactive problem with named input or output files is not supported")]
    InteractiveWithFiles,
    #[error("a suite's own cases decide, so it takes no {0}")]
    NotForSuite(&'static str),
    #[error("an interactive or multi-pass problem cannot be judged by the checker `{0}`")]
    CheckerIsFixed(String),
    #[error("only a problem whose outputs are checked by themselves can be output-only")]
    NoOutputs,
    #[error("a tolerance needs the checker `tokens`, `lines` or `contains`, not `{0}`")]
    NoPlaceForTolerance(String),
    #[error(
        "ignoring case needs the checker `tokens`, `lines`, `unordered`, `contains` or `regex`, \
         not `{0}`"
    )]
    NoPlaceForCase(String),
}

impl Default for JobSpec {
    fn default() -> Self {
        Self {
            limits: Limits::default(),
            task: TaskType::batch(Checker::default()),
            offered_files: None,
            arguments: Vec::new(),
            jury_limits: Limits::JURY,
            checker_fault: None,
            raw_input: false,
            shows_submission: false,
            has_objective: false,
            explainer: None,
            unused_jury: None,
            is_being_solved: false,
        }
    }
}

impl JobSpec {
    /// Whether a test cannot be checked without an answer.
    pub fn needs_answers(&self) -> bool {
        let checks_the_manager = matches!(
            self.task,
            TaskType::Communication {
                checker: Some(_),
                ..
            }
        );
        (self.task.has_answers() || checks_the_manager) && !self.has_objective
    }
}

impl TaskType {
    /// A batch task on stdin and stdout.
    pub fn batch(checker: Checker) -> Self {
        Self::Batch {
            checker,
            files: NamedFiles::default(),
        }
    }

    /// Makes the task interactive. A checker program is kept. In a communication task, the
    /// interactor replaces the manager.
    pub fn set_interactor(&mut self, interactor: JuryProgram) -> Result<(), TaskTypeError> {
        if let Self::Suite(_) = self {
            return Err(TaskTypeError::NotForSuite("interactor"));
        }
        if let Self::Communication { manager, .. } = self {
            manager.source = interactor.source;
            return Ok(());
        }
        if self.input_file().is_some() || self.output_file().is_some() {
            return Err(TaskTypeError::InteractiveWithFiles);
        }

        *self = Self::Interactive {
            interactor: Box::new(interactor),
            checker: self.checker_program().cloned(),
        };
        Ok(())
    }

    /// Sets the file names that are given, and keeps the others.
    pub fn set_files(&mut self, given: NamedFiles) -> Result<(), TaskTypeError> {
        match self {
            Self::Batch { files, .. } => {
                files.input = given.input.or(files.input.take());
                files.output = given.output.or(files.output.take());
                Ok(())
            }
            _ if given == NamedFiles::default() => Ok(()),
            Self::Suite(_) => Err(TaskTypeError::NotForSuite("input or output file")),
            Self::Interactive { .. } | Self::Communication { .. } => {
                Err(TaskTypeError::InteractiveWithFiles)
            }
        }
    }

    pub fn input_file(&self) -> Option<&str> {
        match self {
            Self::Batch { files, .. } => files.input.as_deref(),
            Self::Interactive { .. } | Self::Communication { .. } | Self::Suite(_) => None,
        }
    }

    pub fn output_file(&self) -> Option<&str> {
        match self {
            Self::Batch { files, .. } => files.output.as_deref(),
            Self::Interactive { .. } | Self::Communication { .. } | Self::Suite(_) => None,
        }
    }

    /// The built-in comparison, unless a program decides.
    pub fn comparison(&self) -> Option<Comparison> {
        match self {
            Self::Batch {
                checker: Checker::Compare(comparison),
                ..
            } => Some(*comparison),
            Self::Batch {
                checker: Checker::Program(_),
                ..
            }
            | Self::Interactive { .. }
            | Self::Communication { .. }
            | Self::Suite(_) => None,
        }
    }

    pub fn checker_program(&self) -> Option<&JuryProgram> {
        match self {
            Self::Batch {
                checker: Checker::Program(program),
                ..
            } => Some(program),
            Self::Batch {
                checker: Checker::Compare(_),
                ..
            }
            | Self::Suite(_) => None,
            Self::Interactive { checker, .. } | Self::Communication { checker, .. } => {
                checker.as_ref()
            }
        }
    }

    /// The program that talks with the solution: an interactor or a manager.
    pub fn interactor(&self) -> Option<&JuryProgram> {
        match self {
            Self::Batch { .. } | Self::Suite(_) => None,
            Self::Interactive { interactor, .. }
            | Self::Communication {
                manager: interactor,
                ..
            } => Some(interactor),
        }
    }

    /// How many times the solution is started for one pass.
    pub fn processes(&self) -> usize {
        if let Self::Communication { processes, .. } = self {
            processes.count
        } else {
            1
        }
    }

    /// The checker program and the interactor, if there are any.
    pub fn programs(&self) -> impl Iterator<Item = &JuryProgram> {
        self.checker_program().into_iter().chain(self.interactor())
    }

    pub fn programs_mut(&mut self) -> Vec<&mut JuryProgram> {
        match self {
            Self::Batch {
                checker: Checker::Program(program),
                ..
            } => vec![program],
            Self::Batch {
                checker: Checker::Compare(_),
                ..
            }
            | Self::Suite(_) => Vec::new(),
            Self::Interactive {
                interactor,
                checker,
            }
            | Self::Communication {
                manager: interactor,
                checker,
                ..
            } => checker.iter_mut().chain([&mut **interactor]).collect(),
        }
    }

    /// How many more times the solution may be run on one test.
    pub fn extra_passes(&self) -> u32 {
        self.programs()
            .map(|program| program.extra_passes)
            .max()
            .unwrap_or(0)
    }

    pub fn has_answers(&self) -> bool {
        match self {
            Self::Batch { .. } => true,
            Self::Interactive { .. } | Self::Communication { .. } | Self::Suite(_) => false,
        }
    }

    /// Whether the solution runs once on a test, by itself.
    pub fn is_single_run(&self) -> bool {
        self.interactor().is_none() && self.extra_passes() == 0
    }

    pub fn answers_are_patterns(&self) -> bool {
        self.comparison()
            .is_some_and(|rules| matches!(rules.method, Method::Regex | Method::JsRegex))
    }

    /// Whether one run of a right solution prints the answer.
    pub fn output_is_answer(&self) -> bool {
        self.has_answers() && self.extra_passes() == 0 && !self.answers_are_patterns()
    }
}

impl fmt::Display for TaskType {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let passes = if self.extra_passes() > 0 {
            ", multi-pass"
        } else {
            ""
        };

        match self {
            Self::Suite(suite) => write!(formatter, "{} ({})", suite.root, suite.framework),
            Self::Batch { checker, .. } => write!(formatter, "{checker}{passes}"),
            Self::Communication {
                manager, processes, ..
            } => {
                let count = if processes.count > 1 {
                    format!(" with {} processes", processes.count)
                } else {
                    String::new()
                };
                let way = if processes.use_fifos {
                    "FIFOs"
                } else {
                    "standard streams"
                };
                write!(
                    formatter,
                    "{} (communication{count} on {way})",
                    manager.source.file_name()
                )
            }
            Self::Interactive { interactor, .. } => {
                write!(
                    formatter,
                    "{} (interactive{passes})",
                    interactor.source.file_name()
                )
            }
        }
    }
}
