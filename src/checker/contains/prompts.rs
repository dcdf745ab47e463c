//! Tells a wrong output's result from its prompts, so that one mistake is known in any wording.
//!
//! This decides no verdict. In doubt a word stays, so that two mistakes are not taken for one.

use std::collections::HashSet;

use super::summary::OutputSummary;
use super::words::{Word, has_digit, without, words_of};
use crate::checker::word_hash::short_hash;
use crate::model::Comparison;

/// The words of one test.
struct Texts {
    /// Its place among the summaries.
    index: usize,
    input: Vec<Word>,
    answer: Vec<Word>,
    output: Vec<Word>,
}

/// For each test of one solution, a hash of its wrong result. There is none if the result is right
/// and only the wording is wrong, or if no result is found.
pub fn result_hashes(summaries: &[&OutputSummary], rules: Comparison) -> Vec<Option<String>> {
    let mut hashes = vec![None; summaries.len()];
    if summaries.iter().all(|summary| summary.holds_answer) {
        return hashes;
    }

    let texts = |(index, summary): (usize, &&OutputSummary)| {
        Some(Texts {
            index,
            output: words_of(summary.short_output.as_ref()?, rules),
            input: words_of(&summary.input_start, rules),
            answer: words_of(&summary.answer_start, rules),
        })
    };
    let mut tests: Vec<_> = summaries.iter().enumerate().filter_map(texts).collect();
    remove_wording(&mut tests);
    remove_opening(&mut tests);
    remove_echo(&mut tests);

    let shortest = tests
        .iter()
        .map(|test| test.answer.len())
        .min()
        .unwrap_or(0);
    for test in &tests {
        if test.output.len() >= shortest && !test.has_answer() {
            hashes[test.index] = Some(short_hash(&test.output));
        }
    }
    hashes
}

impl Texts {
    fn has_answer(&self) -> bool {
        without(&self.output, &self.answer).is_some()
    }

    /// Shortens the output, unless too little would be left to stand for the answer.
    fn shorten_to(&mut self, rest: Vec<Word>) {
        if rest.len() >= self.answer.len() {
            self.output = rest;
        }
    }
}

/// Removes the words that every answer has, and those that every output has. Numbers stay, and so
/// do the words in which answers differ.
fn remove_wording(tests: &mut [Texts]) {
    let mut labels = in_all(tests.iter().map(|test| &test.answer));
    labels.retain(|word| !has_digit(word));
    for test in tests.iter_mut() {
        test.answer.retain(|word| !labels.contains(word));
    }

    let answered: HashSet<_> = tests.iter().flat_map(|test| &test.answer).collect();
    let mut wording = in_all(tests.iter().map(|test| &test.output));
    wording.retain(|word| !has_digit(word) && !answered.contains(word));
    for test in tests {
        test.input.retain(|word| !wording.contains(word));
        test.output.retain(|word| !wording.contains(word));
    }
}

/// Removes what every output starts with, such as the 2 of "Enter 2 numbers".
fn remove_opening(tests: &mut [Texts]) {
    let Some(first) = tests.first() else {
        return;
    };
    let is_shared = |&(place, word): &(usize, &Word)| {
        tests
            .iter()
            .all(|test| test.output.get(place) == Some(word))
    };
    let length = first
        .output
        .iter()
        .enumerate()
        .take_while(is_shared)
        .count();

    // If only pieces of the input follow, the opening may be a result that never changes.
    let has_later_result = tests.iter().any(|test| {
        let rest = &test.output[length..];
        without(rest, &test.answer).is_some() || rest.iter().any(|word| !test.input.contains(word))
    });
    if has_later_result {
        for test in tests {
            test.shorten_to(test.output[length..].to_vec());
        }
    }
}

/// Removes the input from the outputs, if each repeats the whole of it.
fn remove_echo(tests: &mut [Texts]) {
    let rests = tests.iter().map(|test| without(&test.output, &test.input));
    let Some(rests) = rests.collect::<Option<Vec<_>>>() else {
        return;
    };

    for (test, rest) in tests.iter_mut().zip(rests) {
        test.shorten_to(rest);
    }
}

/// The words that each of these texts has.
fn in_all<'a>(texts: impl Iterator<Item = &'a Vec<Word>>) -> HashSet<Word> {
    let sets = texts.map(|text| text.iter().cloned().collect::<HashSet<_>>());
    sets.reduce(|shared, own| &shared & &own)
        .unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::checker::contains;

    const SUMS: &[[&str; 2]] = &[["-5 20", "15"], ["1 3", "4"]];
    const PARITIES: &[[&str; 2]] = &[["8", "even"], ["7", "odd"]];
    const GREETINGS: &[[&str; 2]] = &[["Ann", "Hello, Ann"], ["Bo", "Hello, Bo"]];

    /// The hash on the first test. The outputs on all tests are divided by bars.
    fn hash(tests: &[[&str; 2]], outputs: &str) -> Option<String> {
        let rules = Comparison::default();
        let summary = |(test, output): (&[&str; 2], &str)| {
            let [input, answer] = test.map(str::as_bytes);
            let is_accepted = contains(answer, output.as_bytes(), rules).unwrap().is_ok();
            OutputSummary::new(input, answer, output.as_bytes(), is_accepted, rules)
        };
        let summaries: Vec<_> = tests.iter().zip(outputs.split('|')).map(summary).collect();
        result_hashes(&summaries.iter().collect::<Vec<_>>(), rules).remove(0)
    }

    #[test]
    fn one_wrong_result_is_the_same_in_any_wording() {
        for (tests, bare, worded) in [
            (SUMS, "25|4", "Numbers?\nSum: 25.|Numbers?\nSum: 4."),
            (SUMS, "25|4", "Enter 2 numbers: 25|Enter 2 numbers: 4"),
            (
                SUMS,
                "25|4",
                "No. 1: No. 2: -5 + 20 = 25|No. 1: No. 2: 1 + 3 = 4",
            ),
            (SUMS, "-25|-2", "Enter 2 numbers: -25|Enter 2 numbers: -2"),
            (SUMS, "0|0", "-5 and 20 make 0|1 and 3 make 0"),
            (&SUMS[..1], "25", "The sum of -5 and 20 is 25"),
            (
                &[["-5", "5"], ["7", "7"]],
                "-5|7",
                "Enter 1 number: -5|Enter 1 number: 7",
            ),
            (PARITIES, "odd|odd", "8 is odd|7 is odd"),
        ] {
            assert!(hash(tests, bare).is_some(), "{bare}");
            assert_eq!(hash(tests, bare), hash(tests, worded), "{worded}");
        }
    }

    #[test]
    fn two_wrong_results_are_never_the_same() {
        for (tests, one, other) in [
            (SUMS, "Sum: 25|Sum: 4", "Sum: 20|Sum: 4"),
            (SUMS, "Sum: -5|Sum: 1", "Sum: 20|Sum: 3"),
            (SUMS, "Sum: 0|Sum: 0", "Sum: 1|Sum: 1"),
            (SUMS, "From -5: 0|From 1: 0", "From -5: 9|From 1: 9"),
            (SUMS, "0 from -5|0 from 1", "9 from -5|9 from 1"),
            (SUMS, "error|error", "to do|to do"),
            (SUMS, "minus 25|4", "25|4"),
            (&[["a", "1\n17"], ["b", "2\n30"]], "0 17|0 30", "9 17|9 30"),
            (PARITIES, "evn|odd", "Even|odd"),
            (GREETINGS, "Helo, Ann|Helo, Bo", "Hi Ann|Hi Bo"),
        ] {
            let first = hash(tests, one);
            assert!(first.is_none() || first != hash(tests, other), "{one}");
        }
    }
}
