//! A quick parser of short decimals such as `-12.375`, which gives the same values as a full one.
//!
//! It takes eight bytes as one word, whose lowest byte is the first. In a word, a digit's byte
//! holds the digit's value.

use super::scanner::is_space;

const POWERS_OF_TEN: [i64; 15] = {
    let mut powers = [1; 15];
    let mut index = 1;
    while index < powers.len() {
        powers[index] = powers[index - 1] * 10;
        index += 1;
    }
    powers
};
const EACH_BYTE: u64 = u64::from_le_bytes([1; 8]);

/// Room for a point, a space and 15 digits, which a double holds exactly.
type Text = [u8; 17];

/// The length and the values of the decimals that two texts start with. They must have their sign,
/// digits and point in the same places, as outputs of one format have, and white space after them.
#[inline(always)]
pub fn leading_pair(left: &[u8], right: &[u8]) -> Option<(usize, f64, f64)> {
    let sign = usize::from(left.first() == Some(&b'-') && right.first() == Some(&b'-'));
    let left: &Text = left[sign..].first_chunk()?;
    let right: &Text = right[sign..].first_chunk()?;

    let point = count_digits(word(left, 0), word(right, 0));
    if point == 0 || point == 8 || (left[point], right[point]) != (b'.', b'.') {
        return None;
    }

    // The first eight digits of each number, and those after them.
    let before_point = (1 << (8 * point)) - 1;
    let without_point = |text| (word(text, 0) & before_point) | (word(text, 1) & !before_point);
    let left_first = without_point(left);
    let right_first = without_point(right);
    let left_rest = word(left, 9);
    let right_rest = word(right, 9);

    let mut count = count_digits(left_first, right_first);
    let mut left_digits = value(left_first, count);
    // Close numbers mostly start alike.
    let mut right_digits = if left_first == right_first {
        left_digits
    } else {
        value(right_first, count)
    };

    if count == 8 {
        let more = count_digits(left_rest, right_rest);
        if more == 8 {
            return None;
        }
        let shift = POWERS_OF_TEN[more];
        left_digits = left_digits * shift + value(left_rest, more);
        right_digits = right_digits * shift + value(right_rest, more);
        count += more;
    }

    if !is_space(left[count + 1]) || !is_space(right[count + 1]) {
        return None;
    }

    // Both numbers of the division are exact, so its result is the nearest double.
    let scale = POWERS_OF_TEN[count - point] as f64;
    let scale = if sign == 1 { -scale } else { scale };
    Some((
        sign + count + 1,
        left_digits as f64 / scale,
        right_digits as f64 / scale,
    ))
}

/// The eight bytes from `start` on, with each digit turned into its value.
#[inline(always)]
fn word(text: &Text, start: usize) -> u64 {
    u64::from_le_bytes(*text[start..].first_chunk().expect("a start is at most 9"))
        ^ (EACH_BYTE * u64::from(b'0'))
}

/// The count of the digits that both words start with.
#[inline(always)]
fn count_digits(left: u64, right: u64) -> usize {
    let above_nine =
        |word: u64| (word | word.wrapping_add(EACH_BYTE * (0x80 - 10))) & (EACH_BYTE * 0x80);
    (above_nine(left) | above_nine(right)).trailing_zeros() as usize / 8
}

/// The number that a word's first `count` digits make.
#[inline(always)]
fn value(word: u64, count: usize) -> i64 {
    // Each step joins neighbours: to numbers of two digits, of four, and of eight.
    let ones = word.unbounded_shl(64 - 8 * count as u32);
    let twos = (ones.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (twos.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    (fours.wrapping_mul(10_000 << 32 | 1) >> 32) as i64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_values_are_those_of_a_full_parser() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut read = 0;

        for _ in 0..60_000 {
            let sign = ["", "-"][random.usize(..2)];
            let whole = random.usize(..10);
            let decimals = random.usize(..17);
            let [left, right] = [(); 2].map(|()| {
                let mut digits = |count| (0..count).map(|_| random.digit(10)).collect::<String>();
                let mut text =
                    format!("{sign}{}.{}\n{:60}", digits(whole), digits(decimals), "").into_bytes();
                text[random.usize(..60)] = random.u8(..);
                text
            });

            let Some((length, left_value, right_value)) = leading_pair(&left, &right) else {
                continue;
            };
            for (text, value) in [(left, left_value), (right, right_value)] {
                let full: f64 = str::from_utf8(&text[..length]).unwrap().parse().unwrap();
                assert_eq!(
                    (value.to_bits(), is_space(text[length])),
                    (full.to_bits(), true)
                );
            }
            read += 1;
        }

        assert!(read > 10_000);
    }
}
