//! Applies the outputs that a user has marked as right or wrong on a test.

use std::io::Cursor;

use bstr::ByteSlice;

use super::Case;
use super::check::Check;
use super::comparing::compare_by;
use crate::launch::Failure;
use crate::sandbox::{Fault, Step};

/// The decision on a whole output, given the one that the test's answer or its checker led to.
pub fn reconsider(case: Case, output: &[u8], check: Check) -> Result<Check, Fault> {
    let check = match check.failure {
        Some(Failure::WrongAnswer(_)) => match_further_answer(case, output)?.unwrap_or(check),
        _ => check,
    };

    if check.failure.is_none() && is_marked_wrong(case, output) {
        return Ok(Failure::WrongAnswer("this output is marked as wrong".into()).into());
    }
    Ok(check)
}

/// The comparison with the first of the test's other answers that accepts the output.
fn match_further_answer(case: Case, output: &[u8]) -> Result<Option<Check>, Fault> {
    let Some(rules) = case.comparison() else {
        return Ok(None);
    };

    for answer in &case.test.marked_outputs.right {
        let answer = Box::new(Cursor::new(answer.clone()));
        let check = compare_by(rules, answer, &mut &*output).step("read the answer")?;
        if check.failure.is_none() {
            return Ok(Some(check));
        }
    }
    Ok(None)
}

fn is_marked_wrong(case: Case, output: &[u8]) -> bool {
    let is_same = |marked: &String| {
        let lines = marked.trim().as_bytes().lines();
        lines.eq(output.trim_ascii().lines())
    };
    case.test.marked_outputs.wrong.iter().any(is_same)
}
