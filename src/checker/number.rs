//! Numbers under a tolerance.

use serde::{Deserialize, Serialize};

use super::scanner::{MAX_PIECE_BYTES, is_space};
use crate::model::Tolerance;
use crate::text::shortened;

/// The bound below which a double holds every integer.
const EXACT_INTEGERS: f64 = (1u64 << 53) as f64;

/// A number's text and its value.
type Number<'a> = (&'a [u8], f64);

/// The value of a token with a sign, digits with a point anywhere, and an exponent. `nan`, `inf` and overflow are text.
fn parse(token: &[u8]) -> Option<f64> {
    fast_float2::parse(token).ok().filter(|number: &f64| number.is_finite())
}

/// The number that a text starts with, if white space follows it there.
fn leading(text: &[u8]) -> Option<Number<'_>> {
    let (value, length): (f64, _) = fast_float2::parse_partial(text).ok()?;
    (value.is_finite() && length < MAX_PIECE_BYTES && is_space(*text.get(length)?)).then(|| (&text[..length], value))
}

/// The numbers that two texts start with, if they have their digits, sign and point in the same places, as outputs of
/// one format have. Reading both at once is quicker, and gives the same values.
fn leading_alike<'a>(answer: &'a [u8], output: &'a [u8]) -> Option<(Number<'a>, Number<'a>)> {
    const POWERS: [f64; WIDTH] =
        [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16];
    /// With a point and a space, this leaves 15 digits, which a double holds exactly.
    const WIDTH: usize = 17;
    let start = usize::from(answer.first() == Some(&b'-') && output.first() == Some(&b'-'));
    let (left, right) = (answer[start..].first_chunk::<WIDTH>()?, output[start..].first_chunk::<WIDTH>()?);
    let (mut index, mut digits) = (0, (0i64, 0i64));
    let mut read_digits = |index: &mut usize| {
        while *index < WIDTH - 1 && left[*index].is_ascii_digit() && right[*index].is_ascii_digit() {
            digits = (digits.0 * 10 + i64::from(left[*index] - b'0'), digits.1 * 10 + i64::from(right[*index] - b'0'));
            *index += 1;
        }
    };
    read_digits(&mut index);
    let point = index;
    if point == 0 || point == WIDTH - 1 || (left[point], right[point]) != (b'.', b'.') {
        return None;
    }
    index += 1;
    read_digits(&mut index);
    if !is_space(left[index]) || !is_space(right[index]) {
        return None;
    }
    let scale = if start == 1 { -POWERS[index - point - 1] } else { POWERS[index - point - 1] };
    Some(((&answer[..start + index], digits.0 as f64 / scale), (&output[..start + index], digits.1 as f64 / scale)))
}

fn is_integer(token: &[u8]) -> bool {
    !token.iter().any(|byte| matches!(byte, b'.' | b'e' | b'E'))
}

/// The distance of the accepted numbers from their answers.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Deviation {
    /// The largest error: absolute or relative, whichever the tolerance allowed more of.
    pub largest: f64,
    /// The first integer that was accepted for another: answer and output.
    pub inexact_integer: Option<(String, String)>,
}

impl Deviation {
    /// Whether the output is close enough. Its error is recorded if so.
    pub(super) fn admit(&mut self, answer: &[u8], output: &[u8], tolerance: Tolerance) -> bool {
        let numbers = parse(answer).zip(parse(output));
        numbers.is_some_and(|(expected, actual)| self.is_close((answer, expected), (output, actual), tolerance))
    }

    /// The fast path: admits numbers for as long as the same one space follows both. Returns the bytes consumed of
    /// each.
    pub(super) fn admit_run(&mut self, answer: &[u8], output: &[u8], tolerance: Tolerance) -> (usize, usize) {
        let mut consumed = (0, 0);
        let both = |answer, output| leading_alike(answer, output).or_else(|| leading(answer).zip(leading(output)));
        while let Some((expected, actual)) = both(&answer[consumed.0..], &output[consumed.1..]) {
            let ends = (consumed.0 + expected.0.len(), consumed.1 + actual.0.len());
            if answer[ends.0] != output[ends.1] || !self.is_close(expected, actual, tolerance) {
                break;
            }
            consumed = (ends.0 + 1, ends.1 + 1);
        }
        consumed
    }

    #[inline]
    fn is_close(&mut self, (answer, expected): Number, (output, actual): Number, tolerance: Tolerance) -> bool {
        let error = (expected - actual).abs();
        let is_whole = is_integer(answer);
        if is_whole && !tolerance.is_literal {
            let is_zero_fraction = |rest: &[u8]| rest.starts_with(b".") && rest[1..].iter().all(|&digit| digit == b'0');
            return error == 0.0
                && (expected.abs() < EXACT_INTEGERS || output.strip_prefix(answer).is_some_and(is_zero_fraction));
        }
        // Reading decimals as doubles must not push an error of exactly the tolerance over it.
        let rounding = if tolerance.is_literal { 0.0 } else { 2.0 * f64::EPSILON * expected.abs().max(actual.abs()) };
        let relative = tolerance.relative * expected.abs();
        if error > tolerance.absolute.max(relative) + rounding {
            return false;
        }
        let deviation = if relative > tolerance.absolute { error / expected.abs() } else { error };
        // JSON has no infinity.
        self.largest = self.largest.max(deviation.min(f64::MAX));
        if is_whole && error > 0.0 && self.inexact_integer.is_none() && is_integer(output) {
            self.inexact_integer = Some((shortened(answer, 24), shortened(output, 24)));
        }
        true
    }
}

/// The reason why two numbers that are not close enough were told apart.
pub fn remark(answer: &[u8], output: &[u8], tolerance: Tolerance) -> Option<String> {
    let error = (parse(answer)? - parse(output)?).abs();
    Some(if is_integer(answer) && !tolerance.is_literal {
        "an integer answer is exact".into()
    } else {
        format!("off by {error:.1e}")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_that_are_read_together_have_the_same_values() {
        let (mut random, mut read) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..20_000 {
            let (sign, whole, decimals) = (["", "-"][random.usize(..2)], random.usize(..10), random.usize(..12));
            let mut digits = |count| (0..count).map(|_| random.digit(10)).collect::<String>();
            let [answer, output] = [(); 2].map(|()| format!("{sign}{}.{}\n{:20}", digits(whole), digits(decimals), ""));
            if let Some((expected, actual)) = leading_alike(answer.as_bytes(), output.as_bytes()) {
                assert_eq!((Some(expected), Some(actual)), (leading(answer.as_bytes()), leading(output.as_bytes())));
                read += 1;
            }
        }
        assert!(read > 10_000);
    }
}
