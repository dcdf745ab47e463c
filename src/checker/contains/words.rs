//! A short text as a list of words, for the checks that compare the outputs of several tests.

use super::lines_of;
use super::tokens::tokens;
use crate::model::Comparison;

/// A word, a number or any other single character.
pub type Word = Vec<u8>;

pub fn words_of(text: &[u8], rules: Comparison) -> Vec<Word> {
    let mut words = Vec::new();
    for mut line in lines_of(text).flatten() {
        if rules.ignores_case {
            line.make_ascii_lowercase();
        }
        words.extend(tokens(&line, 0).map(|span| line[span].to_vec()));
    }
    words
}

pub fn has_digit(word: &[u8]) -> bool {
    word.iter().any(u8::is_ascii_digit)
}

pub fn is_punctuation(word: &[u8]) -> bool {
    word.len() == 1 && word[0].is_ascii_punctuation()
}

/// The rest of a text, if it has all words of `part` in their order.
pub fn without<W: Clone + PartialEq>(text: &[W], part: &[W]) -> Option<Vec<W>> {
    let mut wanted = part.iter().peekable();
    let mut rest = Vec::new();
    for word in text {
        if wanted.next_if_eq(&word).is_none() {
            rest.push(word.clone());
        }
    }
    wanted.peek().is_none().then_some(rest)
}
