//! Finds the answers that are in an output only because it repeats the input, as the largest number
//! is in "You entered 3 9".

use std::collections::BTreeSet;

use super::contains;
use super::summary::OutputSummary;
use super::words::{Word, has_digit, is_punctuation, without, words_of};
use crate::model::Comparison;

/// What an output holds besides a copy of its input.
struct Echo {
    /// The answer is among the input's words, and not in the rest of the output.
    supplies_answer: bool,
    /// The answer is the whole input, which a right program must then print.
    is_answer: bool,
    /// The input's words that are printed once more.
    repeated: BTreeSet<Word>,
    /// The numbers in the rest of the output.
    numbers: BTreeSet<Word>,
    has_numeric_answer: bool,
    /// Where the input has the answer's first word.
    positions: BTreeSet<usize>,
}

/// What is known of a test whose answer is only in the echo.
#[derive(Clone, Copy, PartialEq)]
pub enum Finding {
    /// The program gives another of the input's numbers as its result.
    OtherResult,
    /// It may give none, or give it as in "8 is larger than 2".
    Unclear,
}

fn without_punctuation(text: &[u8], rules: Comparison) -> Vec<Word> {
    let mut words = words_of(text, rules);
    words.retain(|word| !is_punctuation(word));
    words
}

impl Echo {
    /// Gives nothing unless the output is short, and has the input's words in their order.
    fn find(input: &[Word], test: &OutputSummary, rules: Comparison) -> Option<Self> {
        let output = without_punctuation(test.short_output.as_ref()?, rules);
        let answer = without_punctuation(&test.answer_start, rules);

        // The echo may come before the result or after it.
        let reversed = |words: &[Word]| words.iter().rev().cloned().collect::<Vec<_>>();
        let rest = without(&output, input)?;
        let without_last = reversed(&without(&reversed(&output), &reversed(input))?);

        let answer_text = bstr::join("\n", &answer);
        let has_answer = |words: &[Word]| {
            let text = bstr::join("\n", words);
            matches!(contains(&answer_text[..], &text[..], rules), Ok(Ok(_)))
        };
        let supplies_answer = test.holds_answer
            && answer.iter().all(|word| input.contains(word))
            && !has_answer(&rest)
            && !has_answer(&without_last);

        let rest_where = |is_wanted: &dyn Fn(&Word) -> bool| {
            let wanted = rest.iter().filter(|word| is_wanted(word));
            wanted.cloned().collect()
        };
        let starts_answer = |&position: &usize| input.get(position) == answer.first();
        Some(Self {
            supplies_answer,
            is_answer: answer == input,
            repeated: rest_where(&|word| input.contains(word)),
            numbers: rest_where(&|word| has_digit(word)),
            has_numeric_answer: answer.iter().all(|word| has_digit(word)),
            positions: (0..input.len()).filter(starts_answer).collect(),
        })
    }
}

/// The words of each short input. Programs seldom repeat the length that comes before a list, so a
/// first number that is the length on every test is left out.
fn inputs(tests: &[&OutputSummary], rules: Comparison) -> Vec<Option<Vec<Word>>> {
    let words = |test: &&OutputSummary| Some(without_punctuation(test.short_input()?, rules));
    let mut inputs: Vec<_> = tests.iter().map(words).collect();

    let starts_with_length = |input: &Vec<Word>| match input.split_first() {
        Some((first, list)) => first == list.len().to_string().as_bytes(),
        None => false,
    };
    if inputs.iter().flatten().all(starts_with_length) {
        for input in inputs.iter_mut().flatten() {
            input.remove(0);
        }
    }
    inputs
}

/// An output may have the input's words by chance. They are an echo only if it has them for two
/// inputs, and on every test whose answer it holds.
fn is_habit(tests: &[&OutputSummary], echoes: &[Option<Echo>]) -> bool {
    let mut echoed = BTreeSet::new();
    for (test, echo) in tests.iter().zip(echoes) {
        if echo.is_some() {
            echoed.insert(test.input);
        } else if test.holds_answer {
            return false;
        }
    }
    echoed.len() > 1
}

/// Whether no one position of the input has the answer on all tests. If one has, then a result
/// such as "9, and not 3" looks like an echo.
fn answer_moves(echoes: &[&Echo]) -> bool {
    let positions = echoes.iter().map(|echo| echo.positions.clone());
    positions
        .filter(|positions| !positions.is_empty())
        .reduce(|common, positions| &common & &positions)
        .is_some_and(|common| common.is_empty())
}

/// For each test of one solution, whether its answer is in doubt.
pub fn findings(tests: &[&OutputSummary], rules: Comparison) -> Vec<Option<Finding>> {
    let echo_in =
        |(test, input): (&&OutputSummary, Option<Vec<Word>>)| Echo::find(&input?, test, rules);
    let of_tests: Vec<_> = tests
        .iter()
        .zip(inputs(tests, rules))
        .map(echo_in)
        .collect();
    if !is_habit(tests, &of_tests) {
        return vec![None; tests.len()];
    }

    let echoes: Vec<_> = of_tests.iter().flatten().collect();
    let is_in_prompt = |word: &Word| echoes.iter().all(|echo| echo.numbers.contains(word));
    let varies = |words: &BTreeSet<Word>| words.iter().any(|word| !is_in_prompt(word));

    let is_in_doubt = |echo: &Echo| {
        let has_other_result = varies(&echo.repeated) || varies(&echo.numbers);
        let is_suspect = if echo.has_numeric_answer {
            !echo.is_answer || has_other_result
        } else {
            // A test may well check that a name is repeated.
            !echo.is_answer && varies(&echo.repeated)
        };
        echo.supplies_answer && is_suspect
    };

    // One repeated number may be a coincidence, as in "4 exceeds 2 by 2".
    let doubted: Vec<_> = echoes.iter().filter(|echo| is_in_doubt(echo)).collect();
    let repeats_a_number = |echo: &&&Echo| echo.has_numeric_answer && varies(&echo.repeated);
    let has_other_results = doubted.len() > 1 && doubted.iter().all(repeats_a_number);
    let finding = if has_other_results && answer_moves(&echoes) {
        Finding::OtherResult
    } else {
        Finding::Unclear
    };
    of_tests
        .iter()
        .map(|echo| is_in_doubt(echo.as_ref()?).then_some(finding))
        .collect()
}
