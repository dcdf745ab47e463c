//! Numbers under a tolerance.

use serde::{Deserialize, Serialize};

use super::scanner::{MAX_PIECE_BYTES, is_space};
use crate::model::Tolerance;
use crate::text::shortened;

/// The bound below which a double holds every integer.
const EXACT_INTEGERS: f64 = (1u64 << 53) as f64;

const POWERS_OF_TEN: [i64; 16] = {
    let (mut powers, mut index) = ([1; 16], 1);
    while index < powers.len() {
        powers[index] = powers[index - 1] * 10;
        index += 1;
    }
    powers
};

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

/// [`leading`] for a short decimal such as `-12.375`. It is several times quicker, and gives the same value.
#[inline(always)]
fn leading_decimal(text: &[u8]) -> Option<Number<'_>> {
    let sign = usize::from(text.first() == Some(&b'-'));
    let bytes = text[sign..].first_chunk::<32>()?;
    let (whole, point) = digits_at(bytes, 0);
    if point == 0 || bytes[point] != b'.' {
        return None;
    }
    let (first, first_count) = digits_at(bytes, point + 1);
    let (rest, rest_count) = if first_count == 8 { digits_at(bytes, point + 9) } else { (0, 0) };
    let decimals = first_count + rest_count;
    // With no more digits than these, both numbers of the division are exact.
    if point + decimals >= POWERS_OF_TEN.len() || !is_space(bytes[point + 1 + decimals]) {
        return None;
    }
    let digits = whole * POWERS_OF_TEN[decimals] + first * POWERS_OF_TEN[rest_count] + rest;
    let value = digits as f64 / POWERS_OF_TEN[decimals] as f64;
    Some((&text[..sign + point + 1 + decimals], if sign == 1 { -value } else { value }))
}

/// The value and the count of the digits from `start` on, eight at most. They are read at once, as one word.
#[inline(always)]
fn digits_at(bytes: &[u8; 32], start: usize) -> (i64, usize) {
    const EACH_BYTE: u64 = u64::from_le_bytes([1; 8]);
    let word = u64::from_le_bytes(*bytes[start..].first_chunk().expect("a start is at most 17"));
    let values = word ^ (EACH_BYTE * u64::from(b'0'));
    let above_nine = (values | values.wrapping_add(EACH_BYTE * (0x80 - 10))) & (EACH_BYTE * 0x80);
    let count = above_nine.trailing_zeros() / 8;
    // Each step joins neighbours: to numbers of two digits, of four, and of eight.
    let ones = values.unbounded_shl(64 - 8 * count);
    let twos = (ones * 10 + (ones >> 8)) & 0x00ff_00ff_00ff_00ff;
    let fours = (twos * 100 + (twos >> 16)) & 0x0000_ffff_0000_ffff;
    let all = (fours.wrapping_mul(10_000) + (fours >> 32)) & 0xffff_ffff;
    (all as i64, count as usize)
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
        let (Some(expected), Some(actual)) = (parse(answer), parse(output)) else { return false };
        self.is_close((answer, expected), (output, actual), is_integer(answer), tolerance)
    }

    /// The fast path: admits numbers for as long as the same one space follows both. Returns the bytes consumed of
    /// each.
    pub(super) fn admit_run(&mut self, answer: &[u8], output: &[u8], tolerance: Tolerance) -> (usize, usize) {
        let mut consumed = (0, 0);
        loop {
            let (answer, output) = (&answer[consumed.0..], &output[consumed.1..]);
            let (expected, actual, is_whole) = match (leading_decimal(answer), leading_decimal(output)) {
                (Some(expected), Some(actual)) => (expected, actual, false),
                _ => match (leading(answer), leading(output)) {
                    (Some(expected), Some(actual)) => (expected, actual, is_integer(expected.0)),
                    _ => return consumed,
                },
            };
            let ends = (expected.0.len(), actual.0.len());
            if answer[ends.0] != output[ends.1] || !self.is_close(expected, actual, is_whole, tolerance) {
                return consumed;
            }
            consumed = (consumed.0 + ends.0 + 1, consumed.1 + ends.1 + 1);
        }
    }

    /// `is_whole` says that the answer is written as an integer.
    #[inline(always)]
    fn is_close(
        &mut self,
        (answer, expected): Number,
        (output, actual): Number,
        is_whole: bool,
        tolerance: Tolerance,
    ) -> bool {
        let error = (expected - actual).abs();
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
    fn the_quick_reading_of_a_decimal_gives_the_same_value() {
        let (mut random, mut read) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..40_000 {
            let (sign, whole, decimals) = (["", "-"][random.usize(..2)], random.usize(..11), random.usize(..19));
            let mut digits = |count| (0..count).map(|_| random.digit(10)).collect::<String>();
            let mut text = format!("{sign}{}.{}\n{:32}", digits(whole), digits(decimals), "").into_bytes();
            text[random.usize(..33)] = random.u8(..);
            if let Some(number) = leading_decimal(&text) {
                assert_eq!(Some(number), leading(&text));
                read += 1;
            }
        }
        assert!(read > 10_000);
    }
}
