//! What is kept of a search, as some facts show only across all of a solution's tests.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::words::{Word, has_digit, is_punctuation, words_of};
use super::{NotFound, contains, lines_of};
use crate::checker::word_hash::hash;
use crate::model::Comparison;

/// The longest text that is kept whole.
const MAX_KEPT_BYTES: usize = 4096;

/// What is kept of a test that was searched, to compare it with the solution's other tests.
#[derive(Clone, Serialize, Deserialize)]
pub struct OutputSummary {
    pub(super) input: Hash,
    pub(super) answer: Hash,
    /// The output contains the answer, even if only within a count.
    pub(super) holds_answer: bool,
    pub(super) output: Hash,
    /// The output without what it repeats of the input.
    pub(super) output_without_echo: Hash,
    /// The answer, if it is one short line without digits.
    pub(super) choice: Option<Vec<u8>>,
    pub(super) short_output: Option<Vec<u8>>,
    pub(super) input_start: Vec<u8>,
    pub(super) answer_start: Vec<u8>,
}

pub type Hash = [u8; 32];

impl OutputSummary {
    /// `input` is all that the program was given. Of long texts, these may be only the starts, so
    /// `is_accepted` says what the search through the whole output found.
    pub fn new(
        input: &[u8],
        answer: &[u8],
        output: &[u8],
        is_accepted: bool,
        rules: Comparison,
    ) -> Self {
        let [input_words, answer_words, output_words] =
            [input, answer, output].map(|text| words_of(text, rules));
        let is_counted = || {
            matches!(
                contains(answer, output, rules),
                Ok(Err(NotFound::OnlyInASequence(_)))
            )
        };
        let holds_answer = !answer_words.is_empty() && (is_accepted || is_counted());

        let given: HashSet<_> = input_words.iter().collect();
        let wanted: HashSet<_> = answer_words.iter().collect();
        let is_echo = |word: &&Word| {
            // Within a tolerance, a number of the input may be the answer in another spelling.
            let may_be_answer =
                wanted.contains(word) || (rules.tolerance.is_some() && has_digit(word));
            !may_be_answer && (given.contains(word) || is_punctuation(word))
        };

        let is_choice =
            answer.len() <= MAX_KEPT_BYTES && lines_of(answer).count() == 1 && !has_digit(answer);

        Self {
            input: blake3::hash(input).into(),
            answer: hash(&answer_words).into(),
            holds_answer,
            output: hash(&output_words).into(),
            output_without_echo: hash(output_words.iter().filter(|word| !is_echo(word))).into(),
            choice: is_choice.then(|| answer_words.join(&b' ')),
            short_output: (output.len() <= MAX_KEPT_BYTES).then(|| output.into()),
            input_start: input[..input.len().min(MAX_KEPT_BYTES)].into(),
            answer_start: answer[..answer.len().min(MAX_KEPT_BYTES)].into(),
        }
    }

    pub(super) fn short_input(&self) -> Option<&[u8]> {
        (self.input_start.len() < MAX_KEPT_BYTES).then_some(&self.input_start)
    }
}
