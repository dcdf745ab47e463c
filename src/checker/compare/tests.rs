//! The comparisons, on examples and on random texts.

use bstr::ByteSlice;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::model::Tolerance;

fn rules(method: Method, tolerance: Option<&str>) -> Comparison {
    Comparison {
        method,
        ignores_case: false,
        tolerance: tolerance.map(|text| Tolerance::parse(text).unwrap()),
    }
}

fn message(answer: &str, output: &str, rules: Comparison) -> Option<String> {
    compare(answer.as_bytes(), output.as_bytes(), rules)
        .unwrap()
        .err()
        .map(|found| found.message)
}

#[test]
fn lines_ignore_only_trailing_spacing() {
    let lines = rules(Method::Lines, None);
    assert_eq!(message("a b\n\nc\n", "a b \t\r\n \nc\n\n\n", lines), None);
    assert_eq!(message("a\n\n", "a", lines), None);

    for (answer, output, expected) in [
        ("a b", "a  b", "line 1: expected b, got a space"),
        ("a\n\nb", "a\nb", "line 2: expected an empty line, got b"),
        (
            "a\nb",
            "a\r\n\r\nb",
            "line 2: expected b, got an empty line",
        ),
        (
            "a\nb",
            "a b",
            "line 1: expected the end of the line, got a space",
        ),
        ("a", " a", "line 1: expected a, got a space"),
        ("5 1 0\n", "5\n", "line 1: expected 1, but the output ends"),
        ("a\nb\n", "a\n", "line 2: expected b, but the output ends"),
    ] {
        assert_eq!(message(answer, output, lines).as_deref(), Some(expected));
    }
}

#[test]
fn the_column_is_that_of_the_first_wrong_character() {
    let tokens = rules(Method::Tokens, None);
    let any_case = Comparison {
        ignores_case: true,
        ..tokens
    };
    for (answer, output, rules, column) in [
        (
            "A1B3C1A2B4C2A3B1C3A4B2C4",
            "A1B3C1A2B4C2A3B1C3A4B2\n",
            tokens,
            23,
        ),
        ("1 234", "1 235", tokens, 5),
        ("é1", "è1", tokens, 1),
        ("Yes", "YET", any_case, 3),
        ("1 0.199", "1 0.19", rules(Method::Tokens, Some("1e-6")), 3),
    ] {
        let found = compare(answer.as_bytes(), output.as_bytes(), rules).unwrap();
        assert_eq!(
            found.unwrap_err().difference.actual.column,
            column,
            "{output}"
        );
    }
}

#[test]
fn a_tolerance_is_absolute_or_relative_and_includes_its_bound() {
    let close = rules(Method::Tokens, Some("1e-6"));
    for (answer, output) in [
        ("0.1", "0.100001"),
        ("1e9", "1000000900"),
        ("5", "5.000"),
        ("0", "-0.0"),
        (".5", "+5e-1"),
    ] {
        assert_eq!(message(answer, output, close), None, "{answer} {output}");
    }

    let large = "123456789012345678901";
    for (answer, output) in [
        ("0.1", "0.1000011"),
        ("5", "5.0000001"),
        (large, "123456789012345678902"),
        ("1.0", "0x1"),
    ] {
        assert!(
            message(answer, output, close).is_some(),
            "{answer} {output}"
        );
    }
}

#[test]
fn a_difference_deep_in_a_long_token_has_its_column() {
    let answer = format!("first\n{}", "7".repeat(1_000_000));
    let mut output = answer.clone();
    output.replace_range(700_006..700_007, "8");
    let found = compare(answer.as_bytes(), output.as_bytes(), Comparison::default())
        .unwrap()
        .unwrap_err();

    let actual = found.difference.actual;
    assert_eq!((actual.line, actual.column), (2, 700_001));
    assert_eq!(actual.lines[0].chars().nth(actual.offset), Some('8'));
    assert!(actual.lines[0].len() < 100);
}

#[test]
fn the_tail_of_a_long_token_is_not_a_number() {
    let start = "x".repeat(MAX_PIECE_BYTES);
    let close = rules(Method::Tokens, Some("1"));
    assert!(message(&format!("{start}1.5"), &format!("{start}1.6"), close).is_some());
}

/// Hands out a few bytes at a time, as a pipe may.
struct Chunks<'a>(&'a [u8], usize);

impl Read for Chunks<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = buffer.len().min(self.1);
        self.0.read(&mut buffer[..length])
    }
}

fn naive(answer: &[u8], output: &[u8], method: Method) -> bool {
    let space = |character: char| character.is_ascii() && is_space(character as u8);
    let parts = |text: &[u8]| -> Vec<Vec<u8>> {
        match method {
            Method::Contains
            | Method::Regex
            | Method::Unordered
            | Method::Trimmed
            | Method::Included
            | Method::JsRegex => {
                unreachable!("these have code of their own")
            }
            Method::Exact => vec![text.into()],
            Method::Tokens => text.fields_with(space).map(Vec::from).collect(),
            Method::TokensByLine => {
                let lines = text.trim_end_with(space).split_str("\n");
                lines
                    .map(|line| line.fields_with(space).collect::<Vec<_>>().join(&b' '))
                    .collect()
            }
            Method::Lines => text
                .trim_end_with(space)
                .split_str("\n")
                .map(|line| line.trim_end_with(space).into())
                .collect(),
        }
    };

    parts(answer) == parts(output)
}

fn similar_texts() -> impl Strategy<Value = (Vec<u8>, Vec<u8>)> {
    let piece = || {
        prop::sample::select(vec![
            &b""[..],
            b" ",
            b"\n",
            b"\r\n",
            b"\x0b",
            b"a",
            b"1",
            b"\0",
            b"\xff",
        ])
    };

    let pair = (piece(), piece(), 0..5)
        .prop_map(|(left, right, same)| (left, if same > 0 { left } else { right }));
    prop::collection::vec(pair, 0..14).prop_map(|pairs| {
        let (left, right): (Vec<_>, Vec<_>) = pairs.into_iter().unzip();
        (left.concat(), right.concat())
    })
}

/// Numbers in several spellings, of which some are within 0.01 of others, and near misses of
/// numbers.
fn similar_numbers() -> impl Strategy<Value = (String, String)> {
    let word = || {
        prop::sample::select(vec![
            "1.5", "1.504", "+15e-1", "1.52", "2", "2.0", "2.001", "1.5e", "1.5x", "inf", "-",
        ])
    };
    let space = prop::sample::select(vec![
        (" ", " "),
        ("\n", "\n"),
        ("\n", "\n"),
        (" \n", "\n"),
        (" ", "\n"),
    ]);

    let pair = (word(), word(), 0..8, space).prop_map(|(left, other, kind, spaces)| {
        let right = match kind {
            0 => other,
            1 => left,
            _ if left == "1.5" => "1.504",
            _ => left,
        };
        (
            format!("{left}{}", spaces.0),
            format!("{right}{}", spaces.1),
        )
    });
    prop::collection::vec(pair, 0..8).prop_map(|pairs| pairs.into_iter().unzip())
}

fn naive_within(answer: &str, output: &str, method: Method) -> bool {
    let is_close =
        |(expected, actual): (&str, &str)| match [expected, actual].map(str::parse::<f64>) {
            _ if expected == actual => true,
            [Ok(left), Ok(right)] if expected.contains(['.', 'e']) => {
                (left - right).abs() <= 0.01 * left
            }
            [left, right] => left.is_ok() && left == right,
        };

    let shape = |text: &str| {
        text.split_inclusive([' ', '\n'])
            .map(|piece| match piece.split_at(piece.len() - 1) {
                ("", space) => space.to_owned(),
                (_, space) => format!("x{space}"),
            })
            .collect::<String>()
    };

    naive(shape(answer).as_bytes(), shape(output).as_bytes(), method)
        && answer
            .split_whitespace()
            .zip(output.split_whitespace())
            .all(is_close)
}

proptest! {
    #![proptest_config(Config {
        cases: 4000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn a_tolerance_agrees_with_a_naive_one_under_any_split(
        (answer, output) in similar_numbers(),
        answer_chunk in 1..40usize,
        output_chunk in 1..40usize,
    ) {
        for method in [Method::Tokens, Method::Lines, Method::Exact] {
            let expected = Chunks(answer.as_bytes(), answer_chunk);
            let actual = Chunks(output.as_bytes(), output_chunk);
            let result = compare(expected, actual, rules(method, Some("0.01")));

            let is_accepted = result.unwrap().is_ok();
            prop_assert_eq!(is_accepted, naive_within(&answer, &output, method), "{:?}", method);
        }
    }

    #[test]
    fn any_split_into_chunks_agrees_with_a_naive_comparison(
        (answer, output) in similar_texts(),
        answer_chunk in 1..20usize,
        output_chunk in 1..20usize,
    ) {
        for method in [Method::Tokens, Method::TokensByLine, Method::Lines, Method::Exact] {
            let rules = rules(method, None);
            let expected = Chunks(&answer, answer_chunk);
            let actual = Chunks(&output, output_chunk);
            let split = compare(expected, actual, rules).unwrap().err();
            let whole = compare(&answer[..], &output[..], rules).unwrap().err();

            prop_assert_eq!(split.is_none(), naive(&answer, &output, method), "{:?}", method);
            prop_assert_eq!(
                split.map(|found| found.difference),
                whole.map(|found| found.difference)
            );
        }
    }
}
