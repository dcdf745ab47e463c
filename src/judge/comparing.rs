//! Turns the result of a built-in comparison into a decision.

use std::io::{self, Read};

use super::check::Check;
use crate::checker::{
    PatternError, compare, contains, includes, matches_js_pattern, matches_pattern, same_lines,
    trimmed,
};
use crate::launch::Failure;
use crate::model::{Comparison, Difference, Method};

/// The decision of a built-in comparison.
pub fn compare_by(
    rules: Comparison,
    answer: Box<dyn Read>,
    output: &mut dyn Read,
) -> io::Result<Check> {
    Ok(match rules.method {
        Method::Tokens | Method::TokensByLine | Method::Lines | Method::Exact => {
            compare(answer, output, rules)?.into()
        }
        Method::Contains => match contains(answer, output, rules)? {
            Ok(deviation) => Check {
                deviation,
                ..Check::default()
            },
            Err(not_found) => Failure::WrongAnswer(not_found.to_string()).into(),
        },
        Method::Unordered => match same_lines(answer, output, rules.ignores_case)? {
            Ok(()) => Check::default(),
            Err(difference) => Failure::WrongAnswer(difference.to_string()).into(),
        },
        Method::Regex => of_pattern(matches_pattern(answer, output, rules.ignores_case)?),
        Method::JsRegex => of_pattern(matches_js_pattern(answer, output, rules.ignores_case)?),
        Method::Included => match includes(answer, output, rules.ignores_case)? {
            Ok(()) => Check::default(),
            Err(absent) => Failure::WrongAnswer(absent.to_string()).into(),
        },
        Method::Trimmed => of_trimmed(&trimmed(answer)?, &trimmed(output)?, rules.ignores_case)?,
    })
}

fn of_pattern(result: Result<(), PatternError>) -> Check {
    match result {
        Ok(()) => Check::default(),
        Err(error @ PatternError::NoMatch(_)) => Failure::WrongAnswer(error.to_string()).into(),
        Err(error @ PatternError::Invalid(_)) => Failure::JudgeError(error.to_string()).into(),
    }
}

fn of_trimmed(answer: &str, output: &str, ignores_case: bool) -> io::Result<Check> {
    if ignores_case && answer.eq_ignore_ascii_case(output) {
        return Ok(Check::default());
    }

    Ok(compare(answer.as_bytes(), output.as_bytes(), plain(Method::Exact))?.into())
}

/// A method without any option.
pub fn plain(method: Method) -> Comparison {
    Comparison {
        method,
        ..Comparison::default()
    }
}

/// The place at which a new result first departs from the old one.
pub fn first_difference(old: impl Read, new: impl Read) -> io::Result<Option<Difference>> {
    let mismatch = compare(old, new, plain(Method::Exact))?.err();
    Ok(mismatch.map(|mismatch| mismatch.difference))
}
