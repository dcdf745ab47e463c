//! The evidence of a failed test.

use serde::{Deserialize, Serialize};

use super::Explanation;

/// Excerpts that show a failure. Each is bounded, and has its invisible bytes escaped.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Detail {
    pub input: String,
    /// The solution's command-line arguments, as a shell would take them.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub arguments: String,
    /// The shell command that the test runs in place of the solution.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub command: String,
    /// The start of the output, where there is no difference to show.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub output: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub stderr: String,
    /// The lines that a unit test's exception has passed, and its message if that is long.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub trace: String,
    /// How the solution fails when it is imported without the suite, if a hidden case has failed in
    /// the same way. It can hold nothing of that case.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub import_failure: Option<String>,
    /// The last lines of an interaction: `<` from the judge, `>` from the solution.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub dialogue: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub difference: Option<Difference>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub explanation: Option<Explanation>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub crash: Option<Crash>,
    /// A likely cause that the message does not show.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    /// A setting under which the output would pass. It is for the problem's author, so feedback
    /// pages lack it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub advice: Option<String>,
    /// A hash of the words of a wrong output.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output_hash: Option<String>,
    /// A hash of that output without its prompts, if `contains` searched it and they are known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result_hash: Option<String>,
}

/// The line of the solution at which a runtime or a sanitizer stopped it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Crash {
    pub file: String,
    /// Counted from 1.
    pub line: usize,
    /// The text of that line.
    pub code: String,
    pub cause: String,
}

/// The first place where an output departs from the answer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Difference {
    pub expected: Window,
    pub actual: Window,
}

/// The lines around a place in a text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Window {
    /// Counted from 1.
    pub line: u64,
    pub column: u64,
    pub before: Vec<String>,
    /// The line itself and those that follow. Empty at the end of the text.
    pub lines: Vec<String>,
    /// How many characters of the first of `lines` precede the place.
    pub offset: usize,
}

/// Something that a program seems to have been refused by its sandbox.
#[derive(Clone, Copy)]
pub enum Refusal {
    Module,
    File,
}

impl Refusal {
    /// The remedy, which only the person who runs the judge can apply.
    pub const ADVICE: &str = "`--expose PATH` lets it read more";

    /// The refusal that a program's stderr reports, if any.
    pub fn in_text(stderr: &str) -> Option<Self> {
        let modules = [
            "No module named",
            "Cannot find module",
            "Could not find or load main class",
        ];
        let files = [
            "Permission denied",
            "Operation not permitted",
            "Read-only file system",
            "No such file",
            "not found",
            "Function not implemented",
        ];

        if modules.iter().any(|sign| stderr.contains(sign)) {
            Some(Self::Module)
        } else if files.iter().any(|sign| stderr.contains(sign)) {
            Some(Self::File)
        } else {
            None
        }
    }

    /// The hint for the program's author.
    pub fn hint(self) -> &'static str {
        match self {
            Self::Module => {
                "a module that it imports is not there where it is judged: use the standard \
                 library, or hand in the module's file too"
            }
            Self::File => {
                "the sandbox may be the cause: a program writes only in its working folder, has no \
                 network, and reads only its own and the system's files"
            }
        }
    }
}
