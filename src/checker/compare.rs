//! Compares an output with the answer as both stream past, and stops at the first difference.

use std::io::{self, Read};

use super::number::{self, Deviation};
use super::scanner::{MAX_PIECE_BYTES, Scanner, is_space};
use crate::model::{Comparison, Difference, Method};
use crate::text::shortened;

const TOKEN_WIDTH: usize = 24;

/// The first difference between an output and the answer: a description, and the text around it.
#[derive(Debug)]
pub struct Mismatch {
    pub message: String,
    pub difference: Difference,
}

/// Compares an output with the answer. The inner result is the deviation of a right output, or the
/// mismatch of a wrong one.
pub fn compare(
    answer: impl Read,
    output: impl Read,
    rules: Comparison,
) -> io::Result<Result<Deviation, Box<Mismatch>>> {
    let mut pair = Pair {
        answer: Scanner::new(answer),
        output: Scanner::new(output),
        rules,
        deviation: Deviation::default(),
    };

    loop {
        pair.skip_identical()?;
        pair.skip_close_numbers();
        if !pair.match_spacing()? {
            return pair.mismatch(true).map(Err);
        }
        if pair.answer.peek()?.is_none() && pair.output.peek()?.is_none() {
            return Ok(Ok(pair.deviation));
        }
        if !pair.match_token()? {
            return pair.mismatch(false).map(Err);
        }
    }
}

struct Pair<A, O> {
    answer: Scanner<A>,
    output: Scanner<O>,
    rules: Comparison,
    deviation: Deviation,
}

impl<A: Read, O: Read> Pair<A, O> {
    /// The fast path: most right outputs equal their answer byte for byte.
    fn skip_identical(&mut self) -> io::Result<()> {
        self.answer.peek()?;
        self.output.peek()?;
        let answer = self.answer.buffered();
        let same = &answer[..common_prefix(answer, self.output.buffered())];
        let whole_tokens = same
            .iter()
            .rposition(|&byte| is_space(byte))
            .map_or(0, |space| space + 1);

        self.advance(whole_tokens);
        Ok(())
    }

    fn skip_close_numbers(&mut self) {
        if let Some(tolerance) = self.rules.tolerance {
            let (answer_bytes, output_bytes) =
                self.deviation
                    .admit_run(self.answer.buffered(), self.output.buffered(), tolerance);
            self.answer.advance(answer_bytes);
            self.output.advance(output_bytes);
        }
    }

    fn advance(&mut self, count: usize) {
        self.answer.advance(count);
        self.output.advance(count);
    }

    /// Moves both sides to their next token, or to where their spacing differs. Returns whether it
    /// matches.
    fn match_spacing(&mut self) -> io::Result<bool> {
        if self.rules.method == Method::Tokens {
            self.skip_both(is_space)?;
            return Ok(true);
        }

        loop {
            if self.rules.method == Method::TokensByLine {
                self.skip_both(|byte| is_space(byte) && byte != b'\n')?;
            }
            let expected = self.answer.peek()?;
            let actual = self.output.peek()?;
            if !expected.is_some_and(is_space) && !actual.is_some_and(is_space) {
                return Ok(true);
            } else if expected == actual {
                self.advance(1);
            } else if self.rules.method == Method::Exact || !self.skip_trailing_spaces()? {
                return Ok(false);
            }
        }
    }

    /// Skips spacing that differs, if on both sides nothing else follows on the line. Returns
    /// whether it did.
    fn skip_trailing_spaces(&mut self) -> io::Result<bool> {
        let answer_start = self.answer.offset();
        let output_start = self.output.offset();

        self.skip_both(|byte| is_space(byte) && byte != b'\n')?;
        if (self.answer.peek()?, self.output.peek()?) == (Some(b'\n'), Some(b'\n')) {
            return Ok(true);
        }

        self.skip_both(is_space)?;
        // Where one side has ended, comparing tokens names what the other has left.
        if self.answer.peek()?.is_none() || self.output.peek()?.is_none() {
            return Ok(true);
        }

        self.answer.go_back(answer_start);
        self.output.go_back(output_start);
        Ok(false)
    }

    fn skip_both(&mut self, skipped: impl Fn(u8) -> bool + Copy) -> io::Result<()> {
        self.answer.skip_while(skipped)?;
        self.output.skip_while(skipped)
    }

    /// Moves both sides past their next token, if it matches. Returns whether it does.
    fn match_token(&mut self) -> io::Result<bool> {
        let mut tolerance = self.rules.tolerance;
        loop {
            let expected = self.answer.token()?;
            let actual = self.output.token()?;
            let expected_length = expected.len();
            let actual_length = actual.len();

            let is_whole = expected_length.max(actual_length) < MAX_PIECE_BYTES;
            let is_close =
                |tolerance| is_whole && self.deviation.admit(expected, actual, tolerance);
            let is_same = expected == actual
                || (self.rules.ignores_case && expected.eq_ignore_ascii_case(actual));
            if !is_same && !tolerance.is_some_and(is_close) {
                return Ok(false);
            }

            self.answer.advance(expected_length);
            self.output.advance(actual_length);
            if is_whole {
                return Ok(true);
            }
            // The rest of a long token is not a number.
            tolerance = None;
        }
    }

    fn mismatch(&mut self, in_spacing: bool) -> io::Result<Box<Mismatch>> {
        let what = if in_spacing {
            self.describe_spacing()?
        } else {
            self.describe_tokens()?
        };

        if !in_spacing {
            // Where one side has ended and the other goes on within a line, the difference is on
            // that line.
            let (answer_space, answer_has_newline) = self.answer.space_behind();
            let (output_space, output_has_newline) = self.output.space_behind();
            if self.output.peek()?.is_none() && !answer_has_newline {
                self.output.go_back(self.output.offset() - output_space);
            } else if self.answer.peek()?.is_none() && !output_has_newline {
                self.answer.go_back(self.answer.offset() - answer_space);
            }
        }

        let show_returns = self.rules.method == Method::Exact;
        let mut expected = self.answer.window(show_returns)?;
        let mut actual = self.output.window(show_returns)?;
        if self.rules.tolerance.is_some() || self.rules.ignores_case {
            // Later lines may differ and still be right.
            expected.lines.truncate(1);
            actual.lines.truncate(1);
        }

        let message = format!("line {}: {what}", actual.line);
        Ok(Box::new(Mismatch {
            message,
            difference: Difference { expected, actual },
        }))
    }

    fn describe_spacing(&mut self) -> io::Result<String> {
        let mut expected = describe_next(&mut self.answer)?;
        let mut actual = describe_next(&mut self.output)?;
        match (
            self.answer.is_at_empty_line(),
            self.output.is_at_empty_line(),
        ) {
            (true, false) => expected = "an empty line".into(),
            (false, true) => actual = "an empty line".into(),
            _ => {}
        }
        Ok(format!("expected {expected}, got {actual}"))
    }

    fn describe_tokens(&mut self) -> io::Result<String> {
        let has_started = self.output.offset() > 0;
        let expected = self.answer.token()?;
        let actual = self.output.token()?;
        let is_alike = |(left, right): &(&u8, &u8)| {
            left == right || (self.rules.ignores_case && left.eq_ignore_ascii_case(right))
        };
        let same = expected.iter().zip(actual).take_while(is_alike).count();
        let is_long = expected.len().max(actual.len()) > TOKEN_WIDTH;

        // A long token is shown from shortly before its first difference.
        let is_inside_character =
            |&index: &usize| expected.get(index).is_some_and(|byte| byte & 0xC0 == 0x80);
        let boundary = |index| {
            (0..=index)
                .rev()
                .find(|index| !is_inside_character(index))
                .unwrap_or(0)
        };
        let start = if is_long {
            boundary(same.saturating_sub(TOKEN_WIDTH / 3))
        } else {
            0
        };
        let ellipsis = if start > 0 { "…" } else { "" };
        let show = |token: &[u8]| format!("{ellipsis}{}", shortened(&token[start..], TOKEN_WIDTH));

        let what = match (expected, actual) {
            (_, []) if !has_started => {
                format!("expected {}, but there is no output", show(expected))
            }
            (_, []) => format!("expected {}, but the output ends", show(expected)),
            ([], _) => format!("extra output {} after the end of the answer", show(actual)),
            _ => {
                let remark = self
                    .rules
                    .tolerance
                    .and_then(|tolerance| number::remark(expected, actual, tolerance));
                let remark = remark
                    .map(|remark| format!(" ({remark})"))
                    .unwrap_or_default();
                format!("expected {}, got {}{remark}", show(expected), show(actual))
            }
        };

        // Within a tolerance, the first digit that differs need not be a wrong one.
        let starts_a_number = |byte: &u8| byte.is_ascii_digit() || b"+-.".contains(byte);
        let is_rounded =
            self.rules.tolerance.is_some() && expected.first().is_some_and(starts_a_number);
        if is_long || !is_rounded {
            let same = boundary(same);
            self.advance(same);
        }
        Ok(what)
    }
}

fn describe_next(scanner: &mut Scanner<impl Read>) -> io::Result<String> {
    Ok(match scanner.peek()? {
        None => "the end of the output".into(),
        Some(b'\n') => "the end of the line".into(),
        Some(b' ') => "a space".into(),
        Some(b'\t') => "a tab".into(),
        Some(b'\r') => "a carriage return".into(),
        Some(byte) if is_space(byte) => shortened(&[byte], 1),
        Some(_) => shortened(scanner.token()?, TOKEN_WIDTH),
    })
}

fn common_prefix(left: &[u8], right: &[u8]) -> usize {
    const BLOCK: usize = 32;

    let (left_blocks, _) = left.as_chunks::<BLOCK>();
    let (right_blocks, _) = right.as_chunks::<BLOCK>();
    let blocks = left_blocks.iter().zip(right_blocks);
    let start = blocks.take_while(|(left, right)| left == right).count() * BLOCK;

    let bytes = left[start..].iter().zip(&right[start..]);
    start + bytes.take_while(|(left, right)| left == right).count()
}

#[cfg(test)]
mod tests;
