//! Finds the answers that are in an output only because it repeats the input, as the largest number
//! is in "You entered 3 9".

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::contains;
use crate::model::Comparison;

type Word = Vec<u8>;

/// What an output holds besides a copy of its input.
#[derive(Clone, Serialize, Deserialize)]
pub struct Echo {
    /// The answer is among the input's words, and not in the rest of the output.
    supplies_answer: bool,
    /// The answer is the whole input, which a right program must then print.
    is_answer: bool,
    /// The input's words that are printed once more.
    repeated: BTreeSet<Word>,
    /// The numbers in the rest of the output.
    numbers: BTreeSet<Word>,
    has_numeric_answer: bool,
}

/// What is known of a test whose answer is only in the echo.
#[derive(Clone, Copy, PartialEq)]
pub enum Finding {
    /// The program gives another of the input's numbers as its result.
    OtherResult,
    /// It may give none, or give it as in "8 is larger than 2".
    Unclear,
}

fn is_number(word: &[u8]) -> bool {
    word.iter().any(u8::is_ascii_digit)
}

fn without_punctuation(words: &[Word]) -> Vec<&Word> {
    let is_mark = |word: &Word| word.len() == 1 && word[0].is_ascii_punctuation();
    words.iter().filter(|word| !is_mark(word)).collect()
}

impl Echo {
    /// Gives nothing unless the output has the input's words in their order.
    pub fn find(
        input: &[Word],
        answer: &[Word],
        output: &[Word],
        rules: Comparison,
    ) -> Option<Self> {
        let mut input = without_punctuation(input);
        let answer = without_punctuation(answer);
        // Programs seldom repeat the length that comes before a list.
        if input.len() > 2 && *input[0] == (input.len() - 1).to_string().as_bytes() {
            input.remove(0);
        }

        let mut awaited = input.iter().peekable();
        let mut rest = without_punctuation(output);
        rest.retain(|word| awaited.next_if(|next| *next == word).is_none());
        if awaited.peek().is_some() {
            return None;
        }

        let rest_text = bstr::join("\n", &rest);
        let is_in_rest =
            |word: &&Word| matches!(contains(&word[..], &rest_text[..], rules), Ok(Ok(_)));
        let supplies_answer =
            answer.iter().all(|word| input.contains(word)) && !answer.iter().all(is_in_rest);

        let rest_where = |is_wanted: &dyn Fn(&Word) -> bool| {
            let wanted = rest.iter().filter(|word| is_wanted(word));
            wanted.map(|word| word.to_vec()).collect()
        };
        Some(Self {
            supplies_answer,
            is_answer: answer == input,
            repeated: rest_where(&|word| input.contains(&word)),
            numbers: rest_where(&|word| is_number(word)),
            has_numeric_answer: answer.iter().all(|word| is_number(word)),
        })
    }
}

/// For each test of a program that echoes on all of them, whether its answer is in doubt.
pub fn findings(echoes: &[&Echo]) -> Vec<Option<Finding>> {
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
    let finding = if doubted.len() > 1 && doubted.iter().all(repeats_a_number) {
        Finding::OtherResult
    } else {
        Finding::Unclear
    };
    echoes
        .iter()
        .map(|echo| is_in_doubt(echo).then_some(finding))
        .collect()
}
