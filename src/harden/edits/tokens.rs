//! Edits of tokens and lines, which need no format.

use bstr::ByteSlice;
use fastrand::Rng;

use super::chance::{one_in, one_of};
use super::fields::Number;
use super::format::integer;

/// With a validator, one edit in this many is of whole lines.
const EDITS_LINES: u8 = 4;
/// One in this many of the others moves an amount between two numbers that are close together.
const MOVES_AMOUNT: u8 = 4;

/// Puts items in a special order or repeats some of them, in 6 calls of 16.
pub fn rearrange<T: Copy + Ord>(items: &mut [T], rng: &mut Rng) {
    let length = items.len();
    if length < 2 {
        return;
    }
    match rng.u8(..16) {
        0 => items.sort_unstable(),
        1 => items.sort_unstable_by(|left, right| right.cmp(left)),
        2 => items.reverse(),
        3 => rng.shuffle(items),
        4 => items.fill(items[0]),
        5 => (0..length / 2).for_each(|index| items[length - 1 - index] = items[index]),
        _ => {}
    }
}

/// Changes a word's letters and digits, and leaves its punctuation and its length.
pub fn change_word(word: &mut [u8], rng: &mut Rng) {
    let mut letters: Vec<_> = word
        .iter()
        .copied()
        .filter(u8::is_ascii_alphanumeric)
        .collect();
    if letters.is_empty() {
        if word.is_ascii() {
            rng.shuffle(word);
        }
        return;
    }

    let place = rng.usize(..letters.len());
    letters[place] = letters[rng.usize(..letters.len())];
    rearrange(&mut letters, rng);
    let places = word.iter_mut().filter(|byte| byte.is_ascii_alphanumeric());
    for (place, letter) in places.zip(letters) {
        *place = letter;
    }
}

/// The word with a number from 1 to `most` in place of each of its own, as in `B7` or `2x3`.
pub fn with_small_numbers(word: &[u8], most: u8, rng: &mut Rng) -> Vec<u8> {
    let mut changed = Vec::new();
    for stretch in word.chunk_by(|left, right| left.is_ascii_digit() == right.is_ascii_digit()) {
        if stretch[0].is_ascii_digit() {
            changed.extend(rng.u8(1..=most).to_string().bytes());
        } else {
            changed.extend(stretch);
        }
    }
    changed
}

/// Changes a few tokens. Only with a validator does it add or remove any, or add a sign.
pub fn edit(input: &[u8], is_validated: bool, rng: &mut Rng) -> Vec<u8> {
    if is_validated && one_in(EDITS_LINES, rng) {
        return edit_lines(input, rng);
    }

    let pieces =
        input.chunk_by(|left, right| left.is_ascii_whitespace() == right.is_ascii_whitespace());
    let mut pieces: Vec<_> = pieces.map(<[u8]>::to_vec).collect();
    let (mut numbers, words): (Vec<_>, Vec<_>) = (0..pieces.len())
        .filter(|&index| !pieces[index][0].is_ascii_whitespace())
        .partition(|&index| Number::of(&[&pieces[index]]).is_some());

    // The numbers of a first line tend to count the other lines.
    if !is_validated && input.trim_ascii().contains(&b'\n') {
        let header = pieces.iter().position(|piece| piece.contains(&b'\n'));
        numbers.retain(|&index| Some(index) > header);
    }

    if is_validated && numbers.len() > 1 && one_in(MOVES_AMOUNT, rng) {
        let place = rng.usize(1..numbers.len());
        let other = place - rng.usize(1..=place.min(2));
        move_amount(&mut pieces, [numbers[place], numbers[other]], rng);
        return pieces.concat();
    }

    for _ in 0..rng.usize(1..=3) {
        let is_number = rng.usize(..=numbers.len() + words.len()) < numbers.len();
        let kind = if is_number { &numbers } else { &words };
        let (Some(&index), Some(&other)) = (rng.choice(kind), rng.choice(kind)) else {
            continue;
        };

        // Of four changes, one swaps two tokens, one copies a token, and two alter a token.
        let is_alike = is_number || role(&pieces[index]) == role(&pieces[other]);
        match rng.u8(..4) {
            0 if is_alike => pieces.swap(index, other),
            1 if is_alike => pieces[index] = pieces[other].clone(),
            _ if is_number => change_number(&mut pieces[index], is_validated, rng),
            _ => change_word(&mut pieces[index], rng),
        }
    }
    pieces.concat()
}

/// A word with `a` for each stretch of letters and digits. Words that agree in this can be exchanged.
fn role(word: &[u8]) -> Vec<u8> {
    let stretches =
        word.chunk_by(|left, right| left.is_ascii_alphanumeric() && right.is_ascii_alphanumeric());
    stretches
        .map(|stretch| {
            if stretch[0].is_ascii_alphanumeric() {
                b'a'
            } else {
                stretch[0]
            }
        })
        .collect()
}

fn change_number(token: &mut Vec<u8>, is_validated: bool, rng: &mut Rng) {
    let Some(number) = Number::of(&[token]) else {
        return;
    };
    let Some(value) = number.read(token) else {
        return;
    };
    let changed = one_of(
        [0, number.unit(), value - 1, value + 1, value / 2, -value],
        rng,
    );
    if is_validated || changed >= 0 || value < 0 {
        *token = number.write(changed);
    }
}

/// Moves an amount from one integer to another, which keeps any sum that an input must have.
fn move_amount(pieces: &mut [Vec<u8>], mut places: [usize; 2], rng: &mut Rng) {
    rng.shuffle(&mut places);
    let [from, to] = places;
    let (Some(giver), Some(taker)) = (integer(&pieces[from]), integer(&pieces[to])) else {
        return;
    };

    let evening_out = (giver - taker) / 2;
    let any_part = rng.i128(0..=giver.abs());
    let amount = one_of([1, giver, evening_out, any_part], rng);
    pieces[from] = (giver - amount).to_string().into();
    pieces[to] = (taker + amount).to_string().into();
}

/// Swaps, overwrites, repeats or removes a line, with equal chances.
fn edit_lines(input: &[u8], rng: &mut Rng) -> Vec<u8> {
    let mut lines: Vec<_> = input.lines_with_terminator().collect();
    if let (Some(index), Some(other)) = (rng.choice(0..lines.len()), rng.choice(0..lines.len())) {
        match rng.u8(..4) {
            0 => lines.swap(index, other),
            1 => lines[index] = lines[other],
            2 => lines.insert(index, lines[other]),
            _ => drop(lines.remove(index)),
        }
    }
    lines.concat()
}
