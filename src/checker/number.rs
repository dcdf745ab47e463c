//! Numbers under a tolerance.

use crate::model::Tolerance;

/// Below this a double holds every integer.
const EXACT_INTEGERS: f64 = (1u64 << 53) as f64;

/// A sign, digits with a point anywhere, and an exponent. `nan`, `inf` and overflow are text.
fn parse(token: &[u8]) -> Option<f64> {
    str::from_utf8(token).ok()?.parse().ok().filter(|number: &f64| number.is_finite())
}

fn is_integer(token: &[u8]) -> bool {
    !token.iter().any(|byte| matches!(byte, b'.' | b'e' | b'E'))
}

pub fn is_close(answer: &[u8], output: &[u8], tolerance: Tolerance) -> bool {
    let (Some(expected), Some(actual)) = (parse(answer), parse(output)) else { return false };
    if is_integer(answer) {
        let is_zero_fraction = |rest: &[u8]| rest.starts_with(b".") && rest[1..].iter().all(|&digit| digit == b'0');
        return expected == actual
            && (expected.abs() < EXACT_INTEGERS || output.strip_prefix(answer).is_some_and(is_zero_fraction));
    }
    // Reading decimals as doubles must not push an error of exactly the tolerance over it.
    let rounding = 2.0 * f64::EPSILON * expected.abs().max(actual.abs());
    (expected - actual).abs() <= tolerance.absolute.max(tolerance.relative * expected.abs()) + rounding
}

/// Why two numbers that are not close enough were told apart.
pub fn remark(answer: &[u8], output: &[u8]) -> Option<String> {
    let error = (parse(answer)? - parse(output)?).abs();
    Some(if is_integer(answer) { "an integer answer is exact".into() } else { format!("off by {error:.1e}") })
}
