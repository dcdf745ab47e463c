//! Small changes that spoil an input or an answer.

use std::io::Read;
use std::ops::Range;

use bstr::ByteSlice;

use crate::text::counted;

pub const JUNK_TEXT: &[u8] = b"%$#@ lorem -999999999999999999999 ipsum\n";

/// Larger files are not damaged, which keeps the trials quick.
const MAX_BYTES: u64 = 256 << 10;
/// The number of tests whose files are damaged.
const TESTS_TRIED: usize = 3;
/// How many kinds of accepted damage a warning names.
const KINDS_NAMED: usize = 3;
/// It fits no integer type of 64 bits.
const HUGE_NUMBER: &str = "99999999999999999999999";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Damage {
    Emptied,
    Junk,
    LastTokenCut,
    LastLineCut,
    TokenAdded,
    FirstTokenChanged,
    LastTokenChanged,
    WordForNumber,
    HugeFirstNumber,
    HugeLastNumber,
    NegativeLastNumber,
    LeadingZero,
    TrailingSpace,
}

impl Damage {
    /// What the damaged text is like, after "an input" or "an answer".
    pub fn description(self) -> &'static str {
        match self {
            Self::Emptied => "that is empty",
            Self::Junk => "that is junk",
            Self::LastTokenCut => "without its last token",
            Self::LastLineCut => "without its last line",
            Self::TokenAdded => "with a token added",
            Self::FirstTokenChanged => "with its first token changed",
            Self::LastTokenChanged => "with its last token changed",
            Self::WordForNumber => "with a word for its first number",
            Self::HugeFirstNumber => "with a huge first number",
            Self::HugeLastNumber => "with a huge last number",
            Self::NegativeLastNumber => "with a hugely negative last number",
            Self::LeadingZero => "with a leading zero",
            Self::TrailingSpace => "with a space at the end of a line",
        }
    }

    /// The damaged text, unless this kind of damage does not apply to it.
    pub fn apply(self, text: &[u8]) -> Option<Vec<u8>> {
        let tokens = tokens(text);
        let first = tokens.first()?;
        let last = tokens.last()?;
        let mut numbers = tokens
            .iter()
            .filter(|token| is_number(&text[(*token).clone()]));

        let replace = |token: &Range<usize>, new: &[u8]| {
            [&text[..token.start], new, &text[token.end..]].concat()
        };
        let cut_at = |end: usize| {
            let rest = text[..end].trim_ascii_end();
            (!rest.is_empty()).then(|| [rest, b"\n"].concat())
        };

        match self {
            Self::Emptied => Some(Vec::new()),
            Self::Junk => Some(JUNK_TEXT.into()),
            Self::LastTokenCut => cut_at(last.start),
            Self::LastLineCut => cut_at(text[..last.start].rfind_byte(b'\n')?),
            Self::TokenAdded => Some([&text[..last.end], b"\n7\n"].concat()),
            Self::FirstTokenChanged => Some(replace(first, &changed(&text[first.clone()]))),
            Self::LastTokenChanged => Some(replace(last, &changed(&text[last.clone()]))),
            Self::WordForNumber => Some(replace(numbers.next()?, b"x?")),
            Self::HugeFirstNumber => Some(replace(numbers.next()?, HUGE_NUMBER.as_bytes())),
            Self::HugeLastNumber => Some(replace(numbers.next_back()?, HUGE_NUMBER.as_bytes())),
            Self::NegativeLastNumber => {
                let negative = format!("-{HUGE_NUMBER}");
                Some(replace(numbers.next_back()?, negative.as_bytes()))
            }
            Self::LeadingZero => {
                let start = numbers.find(|token| text[token.start] != b'-')?.start;
                Some(replace(&(start..start), b"0"))
            }
            Self::TrailingSpace => Some(replace(&(last.end..last.end), b" ")),
        }
    }
}

/// Each different text that these kinds of damage make of one.
pub fn variants(text: &[u8], kinds: &[Damage]) -> Vec<(Damage, Vec<u8>)> {
    let mut variants: Vec<(Damage, Vec<u8>)> = Vec::new();
    for &kind in kinds {
        if let Some(damaged) = kind.apply(text)
            && damaged != text
            && variants.iter().all(|(_, known)| *known != damaged)
        {
            variants.push((kind, damaged));
        }
    }
    variants
}

/// The first few kinds of damage, each with the first test on which it passed. The rest are counted.
pub fn list(accepted: &[(Damage, &str)]) -> String {
    let mut kinds = Vec::new();
    let mut parts = Vec::new();
    for (damage, test) in accepted {
        if !kinds.contains(&damage) {
            kinds.push(damage);
            parts.push(format!("{} ({test})", damage.description()));
        }
    }

    if parts.len() > KINDS_NAMED {
        let further = parts.split_off(KINDS_NAMED).len();
        parts.push(format!(
            "or with {} of damage",
            counted(further, "other kind")
        ));
    }
    parts.join(", ")
}

/// A few of the items whose text is small, spread over all, each with its text.
pub fn choose<T>(items: &[T], open: impl Fn(&T) -> Option<Box<dyn Read>>) -> Vec<(&T, Vec<u8>)> {
    let small_text = |item| {
        let mut text = Vec::new();
        let size = open(item)?.take(MAX_BYTES).read_to_end(&mut text).ok()?;
        let is_usable = (size as u64) < MAX_BYTES && !text.trim_ascii().is_empty();
        is_usable.then_some((item, text))
    };

    let parts = items.chunks(items.len().div_ceil(TESTS_TRIED).max(1));
    parts
        .filter_map(|part| part.iter().find_map(small_text))
        .collect()
}

fn tokens(text: &[u8]) -> Vec<Range<usize>> {
    let mut tokens = Vec::new();
    let mut start = 0;
    for word in text.split(u8::is_ascii_whitespace) {
        if !word.is_empty() {
            tokens.push(start..start + word.len());
        }
        start += word.len() + 1;
    }
    tokens
}

fn is_number(token: &[u8]) -> bool {
    let digits = token.strip_prefix(b"-").unwrap_or(token);
    digits.first().is_some_and(u8::is_ascii_digit)
        && digits.iter().all(|byte| b"0123456789.".contains(byte))
}

/// Another token of the same kind. A decimal moves further than any sensible tolerance.
fn changed(token: &[u8]) -> Vec<u8> {
    let text = token.to_str_lossy();
    if let Ok(integer) = text.parse::<i64>() {
        return (i128::from(integer) + 1).to_string().into();
    }
    if is_number(token)
        && let Ok(decimal) = text.parse::<f64>()
    {
        return format!("{:.6}", decimal + decimal.abs() / 2.0 + 1.0).into();
    }

    let other = if token[0].eq_ignore_ascii_case(&b'z') {
        b"y"
    } else {
        b"z"
    };
    [other, &token[1..]].concat()
}

#[cfg(test)]
mod tests {
    use super::Damage::*;

    #[test]
    fn a_long_list_of_damage_is_cut_short() {
        let kinds = [Junk, Junk, Emptied, TokenAdded, LastLineCut, LeadingZero];
        assert_eq!(
            super::list(&kinds.map(|kind| (kind, "1"))),
            "that is junk (1), that is empty (1), with a token added (1), \
             or with 2 other kinds of damage"
        );
    }

    #[test]
    fn each_damage_changes_one_place() {
        for (damage, text, damaged) in [
            (LastTokenCut, "2\n5 6\n", Some("2\n5\n")),
            (LastTokenCut, "2\n", None),
            (LastLineCut, "2\n5 6\n\n", Some("2\n")),
            (LastLineCut, "5 6\n", None),
            (TokenAdded, "5", Some("5\n7\n")),
            (FirstTokenChanged, "YES\n1\n", Some("zES\n1\n")),
            (LastTokenChanged, "a -1\n", Some("a 0\n")),
            (LastTokenChanged, "-2.0\n", Some("0.000000\n")),
            (WordForNumber, "a 3 4\n", Some("a x? 4\n")),
            (HugeLastNumber, "no\n", None),
            (LeadingZero, "-1 3\n", Some("-1 03\n")),
            (TrailingSpace, "1\n", Some("1 \n")),
            (Junk, " \n", None),
        ] {
            let expected = damaged.map(|text| text.as_bytes().to_vec());
            assert_eq!(damage.apply(text.as_bytes()), expected, "{damage:?}");
        }
    }
}
