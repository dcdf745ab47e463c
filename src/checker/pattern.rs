//! Matches an output against an answer that is a regular expression.

use std::io::{self, Read};

use bstr::ByteSlice;
use regex::bytes::RegexBuilder;

use crate::text::{last_line, shortened};

/// The most characters of a pattern that a message quotes.
pub(super) const QUOTED_WIDTH: usize = 60;

/// Why an output does not pass a pattern. Only the first is the solution's fault.
#[derive(Debug, thiserror::Error)]
pub enum PatternError {
    #[error("nothing in the output matches `{0}`")]
    NoMatch(String),
    #[error("the answer is not a regular expression: {0}")]
    Invalid(String),
}

/// The pattern is the answer without its last line ends. `^` and `$` match at each line.
pub fn matches_pattern(
    mut answer: impl Read,
    mut output: impl Read,
    ignores_case: bool,
) -> io::Result<Result<(), PatternError>> {
    let mut pattern = Vec::new();
    answer.read_to_end(&mut pattern)?;
    let pattern = pattern.to_str_lossy();
    let pattern = pattern.trim_end_matches('\n');

    let regex = match RegexBuilder::new(pattern)
        .multi_line(true)
        .case_insensitive(ignores_case)
        .build()
    {
        Ok(regex) => regex,
        Err(error) => {
            let cause = last_line(error.to_string().as_bytes());
            return Ok(Err(PatternError::Invalid(cause)));
        }
    };

    let mut text = Vec::new();
    output.read_to_end(&mut text)?;
    if regex.is_match(&text.replace("\r\n", "\n")) {
        return Ok(Ok(()));
    }

    let quoted = shortened(pattern.as_bytes(), QUOTED_WIDTH);
    Ok(Err(PatternError::NoMatch(quoted)))
}
