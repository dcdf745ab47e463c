//! Looks for the answer's lines in an output, in order, as whole words and numbers. Both are read a line at a time.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read};
use std::ops::Range;

use super::number::Deviation;
use super::scanner::is_space;
use crate::model::Comparison;
use crate::text::shortened;

const QUOTED_WIDTH: usize = 60;

/// A line of the answer that the output lacks.
#[derive(Debug, thiserror::Error)]
pub enum NotFound {
    #[error("did not find `{0}` in the output")]
    Anywhere(String),
    #[error("did not find `{wanted}` after `{found}`, which is in line {line} of the output")]
    After { wanted: String, found: String, line: u64 },
}

pub fn contains(answer: impl Read, output: impl Read, rules: Comparison) -> io::Result<Result<Deviation, NotFound>> {
    let mut search = Search { output: BufReader::new(output), line: Vec::new(), number: 0, position: 0, rules };
    let (mut deviation, mut last_found) = (Deviation::default(), None);
    let quoted = |line: &[u8]| shortened(line.trim_ascii(), QUOTED_WIDTH);
    for line in BufReader::new(answer).split(b'\n') {
        let line = line?;
        let wanted: Vec<_> = tokens(&line, 0).map(|span| &line[span]).collect();
        if wanted.is_empty() {
            continue;
        }
        if !search.find(&wanted, &mut deviation)? {
            return Ok(Err(match last_found {
                Some((found, number)) => {
                    NotFound::After { wanted: quoted(&line), found: quoted(Vec::as_slice(&found)), line: number }
                }
                None => NotFound::Anywhere(quoted(&line)),
            }));
        }
        last_found = Some((line, search.number));
    }
    Ok(Ok(deviation))
}

/// A place in the output.
struct Search<R> {
    output: BufReader<R>,
    line: Vec<u8>,
    /// The line's number, from 1.
    number: u64,
    position: usize,
    rules: Comparison,
}

impl<R: Read> Search<R> {
    /// Moves past the next place where these tokens stand side by side in one line. Says whether there is one.
    fn find(&mut self, wanted: &[&[u8]], deviation: &mut Deviation) -> io::Result<bool> {
        loop {
            if let Some(end) = self.find_in_line(wanted, deviation) {
                self.position = end;
                return Ok(true);
            }
            self.line.clear();
            (self.number, self.position) = (self.number + 1, 0);
            if self.output.read_until(b'\n', &mut self.line)? == 0 {
                return Ok(false);
            }
        }
    }

    fn find_in_line(&self, wanted: &[&[u8]], deviation: &mut Deviation) -> Option<usize> {
        let mut window = VecDeque::with_capacity(wanted.len());
        // Where the last try failed. Starting there keeps a long run of equal tokens from being compared each time.
        let mut failed_at: usize = 0;
        for span in tokens(&self.line, self.position) {
            if window.len() == wanted.len() {
                window.pop_front();
            }
            window.push_back(&self.line[span.clone()]);
            if window.len() < wanted.len() {
                continue;
            }
            let mut with_these = deviation.clone();
            let mut order = [failed_at, failed_at.saturating_sub(1)].into_iter().chain(0..wanted.len());
            match order.find(|&index| !self.is_same(wanted[index], window[index], &mut with_these)) {
                Some(index) => failed_at = index,
                None => {
                    *deviation = with_these;
                    return Some(span.end);
                }
            }
        }
        None
    }

    fn is_same(&self, wanted: &[u8], actual: &[u8], deviation: &mut Deviation) -> bool {
        wanted == actual
            || (self.rules.ignores_case && wanted.eq_ignore_ascii_case(actual))
            || self.rules.tolerance.is_some_and(|tolerance| deviation.admit(wanted, actual, tolerance))
    }
}

/// The words, numbers and other single characters of a line, from `start` on.
fn tokens(line: &[u8], mut start: usize) -> impl Iterator<Item = Range<usize>> {
    std::iter::from_fn(move || {
        start += line[start..].iter().position(|&byte| !is_space(byte))?;
        let span = start..token_end(line, start);
        start = span.end;
        Some(span)
    })
}

/// Whether a character joins its neighbours. Chinese, Japanese, Korean and Thai put no space around a number.
fn is_in_word(character: char) -> bool {
    let stands_alone = matches!(character, '\u{e00}'..='\u{eff}' | '\u{3040}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}');
    (character.is_alphanumeric() || character == '_') && !stands_alone
}

fn token_end(line: &[u8], start: usize) -> usize {
    let is_digit = |index: usize| line.get(index).is_some_and(u8::is_ascii_digit);
    let before = start.checked_sub(1).map_or(b' ', |index| line[index]);
    let starts_number = match line[start] {
        // In `3-7` it is no sign.
        b'-' => {
            !before.is_ascii_digit()
                && (is_digit(start + 1) || (line.get(start + 1) == Some(&b'.') && is_digit(start + 2)))
        }
        // In `is...7` and `No.7` it is no decimal point.
        b'.' => !before.is_ascii_alphanumeric() && before != b'.' && is_digit(start + 1),
        byte => byte.is_ascii_digit(),
    };
    let character = |index: usize| match bstr::decode_utf8(&line[index..]) {
        (Some(character), length) => (is_in_word(character), length),
        // A letter in an old encoding, most likely.
        (None, length) => (length > 0, length),
    };
    let starts_number = starts_number || (line[start..].starts_with("−".as_bytes()) && is_digit(start + "−".len()));
    let (is_word, length) = character(start);
    let mut end = start + length;
    if !is_word && !starts_number {
        return end;
    }
    while end < line.len() {
        let is_in_number = match line[end] {
            b'.' => starts_number && is_digit(end + 1),
            b'-' | b'+' => starts_number && matches!(line[end - 1], b'e' | b'E') && is_digit(end + 1),
            _ => false,
        };
        let (is_word, length) = character(end);
        if !is_word && !is_in_number {
            break;
        }
        end += length;
    }
    end
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Tolerance;

    fn holds(answer: &str, output: &str, rules: Comparison) -> bool {
        contains(answer.as_bytes(), output.as_bytes(), rules).unwrap().is_ok()
    }

    #[test]
    fn a_number_or_word_is_found_only_whole() {
        for output in ["7", "Sum:7", "Sum is 7.", "a? b? 7\r\n", "3-7", "is...7", "→7€", "17 7", "合計は7です"]
        {
            assert!(holds("7\n", output, Comparison::default()), "{output}");
        }
        for output in ["", "17", "-7", "Sum-7", "7.5", "0.7", ".7", "-.7", "x7", "7th", "7é", "1e-7", "1.2.7", "−7"]
        {
            assert!(!holds("7\n", output, Comparison::default()), "{output}");
        }
    }

    #[test]
    fn lines_are_found_in_order_and_each_within_one_line() {
        for (answer, output, expected) in [
            ("a = 1\n\nb\n", "x a=1, b", true),
            ("1\n1\n", "1", false),
            ("1\n2\n", "2 1", false),
            ("1 2\n", "1\n2", false),
            ("1 2\n", "1 x 2", false),
            ("0 0 1\n", "0 0 0 0 1", true),
        ] {
            assert_eq!(holds(answer, output, Comparison::default()), expected, "{answer} in {output}");
        }
    }

    #[test]
    fn case_and_tolerance_are_honoured() {
        let tolerance = Some(Tolerance::parse("0.01").unwrap());
        let lenient = Comparison { ignores_case: true, tolerance, ..Comparison::default() };
        assert!(holds("Mean 2.33", "the MEAN 2.3333.", lenient) && !holds("Mean 2.33", "Mean 2.4", lenient));
        assert!(!holds("Mean 2.33", "Mean 2.3333", Comparison::default()) && !holds("a", "A", Comparison::default()));
    }

    #[test]
    fn it_agrees_with_a_naive_search() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..3000 {
            let mut words =
                |most| (0..random.usize(1..most)).map(|_| ["a", "b"][random.usize(..2)]).collect::<Vec<_>>().join(" ");
            let (answer, output) = (words(5), words(12));
            assert_eq!(
                holds(&answer, &output, Comparison::default()),
                output.contains(&answer),
                "{answer} in {output}"
            );
        }
    }
}
