//! Writes the fields that are not numbers.

use std::collections::HashSet;

use super::fields::Field;
use super::format::Part;
use super::tokens;
use super::writer::{REDRAWS, Writer};

/// The most characters of a field's new words.
const MAX_CHARACTERS: usize = 1_000_000;

impl Writer<'_> {
    pub(super) fn words(&mut self, index: usize, amount: usize) -> Option<Vec<Vec<u8>>> {
        let field = &self.fields[index];
        let words = match field.names_from {
            Some(source) => self.references(index, source, amount)?,
            None if field.is_distinct && !self.plan.is_bold => {
                self.distinct_words(index, amount)?
            }
            None => self.own_words(index, amount)?,
        };
        if field.is_distinct {
            self.names.insert(index, words.clone());
        }
        Some(words)
    }

    /// Words of the field `source`. Those of the base stay while that field has them.
    fn references(&mut self, index: usize, source: usize, amount: usize) -> Option<Vec<Vec<u8>>> {
        let (kept, is_changed) = self.kept(index);
        let mut names = self.names[&source].clone();
        if self.fields[index].is_distinct {
            self.rng.shuffle(&mut names);
            return Some(names.get(..amount)?.to_vec());
        }

        let known: HashSet<_> = names.iter().map(Vec::as_slice).collect();
        let changed = self.rng.choice(0..amount);
        let mut words = Vec::new();
        for place in 0..amount {
            let stays = !is_changed || changed != Some(place);
            words.push(match kept.get(place) {
                Some(word) if stays && known.contains(word) => word.to_vec(),
                _ => self.rng.choice(&names)?.clone(),
            });
        }
        Some(words)
    }

    /// Repeats are drawn again a few times. With too few possible words, some stay.
    fn distinct_words(&mut self, index: usize, amount: usize) -> Option<Vec<Vec<u8>>> {
        let mut words = Vec::new();
        let mut used = HashSet::new();
        for _ in 0..REDRAWS {
            let drawn = self.own_words(index, amount)?.into_iter();
            words.extend(drawn.filter(|word| used.insert(word.clone())));
            if words.len() >= amount {
                break;
            }
        }
        Some(words.iter().cycle().take(amount).cloned().collect())
    }

    /// In lines that start with two names of one list, no name meets itself and no pair repeats.
    pub(super) fn pair_names(&mut self, part: &Part, columns: &mut [Vec<Vec<u8>>]) {
        let [from, to, ..] = columns else { return };
        let ends = &self.fields[part.first..part.first + 2];
        let Some(source) = ends[0].names_from else {
            return;
        };
        if ends[1].names_from != Some(source) || ends.iter().any(|end| end.is_distinct) {
            return;
        }

        let names = &self.names[&source];
        let mut used = HashSet::new();
        for (from, to) in from.iter_mut().zip(to) {
            for _ in 0..REDRAWS {
                let mut pair = [from.clone(), to.clone()];
                pair.sort_unstable();
                if from != to && used.insert(pair) {
                    break;
                }
                from.clone_from(&names[self.rng.usize(..names.len())]);
                to.clone_from(&names[self.rng.usize(..names.len())]);
            }
        }
    }

    fn own_words(&mut self, index: usize, amount: usize) -> Option<Vec<Vec<u8>>> {
        let field = &self.fields[index];
        let (kept, is_changed) = self.kept(index);
        let length = field
            .length
            .map(|scalar| self.values[scalar][0].max(0) as usize);
        if length.is_some_and(|length| length.saturating_mul(amount) > MAX_CHARACTERS) {
            return None;
        }

        let fits = |word: &&[u8]| length.is_none_or(|length| word.len() == length);
        if kept.len() == amount && kept.iter().all(fits) {
            let mut words: Vec<_> = kept.iter().map(|word| word.to_vec()).collect();
            if is_changed && amount > 0 && !field.is_keyword && field.marks.is_empty() {
                tokens::change_word(&mut words[self.rng.usize(..amount)], self.rng);
            } else if is_changed {
                self.rng.shuffle(&mut words);
            }
            return Some(words);
        }

        self.new_words(field, length, amount)
    }

    /// Random words, all of `length` characters if that is given.
    fn new_words(
        &mut self,
        field: &Field,
        length: Option<usize>,
        amount: usize,
    ) -> Option<Vec<Vec<u8>>> {
        let mut alphabet = field.alphabet.clone();
        self.rng.shuffle(&mut alphabet);
        alphabet.truncate([1, 2, 2, 3, 256, 256][self.rng.usize(..6)]);

        // Punctuation among letters, as in `12:30` or `"word"`, is likely to be syntax.
        let has_letters = field.alphabet.iter().any(u8::is_ascii_alphanumeric);
        let has_syntax = length.is_none()
            && has_letters
            && !field
                .alphabet
                .iter()
                .chain(&field.marks)
                .all(u8::is_ascii_alphanumeric);

        if field.is_keyword || has_syntax || alphabet.is_empty() {
            return self.known_words(field, amount);
        }

        let mut words = Vec::new();
        let mut room = MAX_CHARACTERS;
        for _ in 0..amount {
            let length = length.unwrap_or_else(|| self.size(field.low, field.high).max(1) as usize);
            room = room.checked_sub(length)?;
            let mut word: Vec<_> = (0..length)
                .map(|_| alphabet[self.rng.usize(..alphabet.len())])
                .collect();
            tokens::rearrange(&mut word, self.rng);
            words.push(word);
        }

        if !field.marks.is_empty() {
            let mut places: Vec<_> = words.iter_mut().flatten().collect();
            self.rng.shuffle(&mut places);
            for (place, &mark) in places.into_iter().zip(&field.marks) {
                *place = mark;
            }
        }
        Some(words)
    }

    /// Words of the tests. Most lists keep them whole, as one bad word makes an input illegal.
    fn known_words(&mut self, field: &Field, amount: usize) -> Option<Vec<Vec<u8>>> {
        let may_change = !field.is_keyword;
        let changes_letters = may_change && self.rng.usize(..amount.clamp(2, 6)) == 0;
        let changes_numbers = may_change && self.plan.is_validated && self.rng.bool();
        let most = [2, 3, 5, 20][self.rng.usize(..4)];

        let mut words = Vec::new();
        let mut room = MAX_CHARACTERS;
        for _ in 0..amount {
            let mut word = self.rng.choice(&field.samples)?.clone();
            if changes_letters {
                tokens::change_word(&mut word, self.rng);
            }
            if changes_numbers {
                word = tokens::with_small_numbers(&word, most, self.rng);
            }
            room = room.checked_sub(word.len())?;
            words.push(word);
        }
        Some(words)
    }
}
