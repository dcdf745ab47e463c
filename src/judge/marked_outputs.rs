//! Applies the outputs that a user has marked as right or wrong on a test.

use bstr::ByteSlice;

use super::Case;
use super::checker_process::Check;
use super::comparing::compare_by;
use crate::launch::Failure;
use crate::sandbox::{Fault, Step};

/// The decision on an output, given the one that the test's answer led to. `output` is absent if it
/// was too long to be kept.
pub fn reconsider(case: Case, output: Option<&[u8]>, check: Check) -> Result<Check, Fault> {
    let marked = &case.test.marked_outputs;
    let is_marked_wrong = |output: &[u8]| {
        let mut wrong = marked.wrong.iter();
        wrong.any(|text| {
            text.trim()
                .as_bytes()
                .lines()
                .eq(output.trim_ascii().lines())
        })
    };
    if case.test.is_unchecked && output.is_some_and(is_marked_wrong) {
        return Ok(Failure::WrongAnswer("this output is marked as wrong".into()).into());
    }

    let (Some(rules), Some(Failure::WrongAnswer(_))) = (case.comparison(), &check.failure) else {
        return Ok(check);
    };
    for answer in &marked.right {
        let mut output = output
            .ok_or("it is too long")
            .step("compare the output with several answers")?;
        let answer = Box::new(std::io::Cursor::new(answer.clone()));
        let other = compare_by(rules, answer, &mut output).step("read the answer")?;
        if other.failure.is_none() {
            return Ok(other);
        }
    }
    Ok(check)
}
