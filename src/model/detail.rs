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
    /// The start of the output, where there is no difference to show.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub output: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub stderr: String,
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
    /// A setting under which the output would pass. It is for the problem's author, so feedback pages lack it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub advice: Option<String>,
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
