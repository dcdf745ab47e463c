//! What the tests show of each field: its kind, its range, and the relations that always hold.

use std::cmp::Ordering;
use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use bstr::ByteSlice;

use super::format::{Case, Count, Format, Part, integer};

/// The most different tokens that are kept of a field.
const SAMPLES: usize = 64;
/// The most decimals of a number.
const DECIMALS: usize = 18;
/// How often a relation must be seen before it is taken for a rule. A few tests by a teacher have
/// no ties by chance, and those are the inputs to try.
const EVIDENCE: usize = 12;

#[derive(Default)]
pub struct Field {
    /// Absent for words.
    pub number: Option<Number>,
    pub samples: Vec<Vec<u8>>,
    /// Whether only the samples are legal.
    pub is_keyword: bool,
    pub alphabet: Vec<u8>,
    /// Characters that every case has equally often, such as the start in a grid.
    pub marks: Vec<u8>,
    /// The range of a number, in units of its last decimal, or that of a word's length.
    pub low: i128,
    pub high: i128,
    /// The fewest and most tokens in a case.
    pub amount: (usize, usize),
    /// Whether it says how many there are of something.
    pub is_count: bool,
    /// Earlier fields, each with an offset, that it never exceeds.
    pub ceilings: Vec<(usize, i128)>,
    pub floors: Vec<(usize, i128)>,
    /// Earlier fields of its line, and the outcomes that comparing it with them has had.
    pub orders: Vec<(usize, BTreeSet<Ordering>)>,
    /// The earlier field that gives a word's length.
    pub length: Option<usize>,
    /// The earlier field that has all of its words, as a list of names has for pairs of them.
    pub names_from: Option<usize>,
    pub is_sorted: bool,
    pub is_distinct: bool,
}

#[derive(Clone, Copy)]
pub struct Number {
    pub decimals: usize,
    /// Whether zeros fill up the decimals.
    is_padded: bool,
}

impl Number {
    pub fn of(tokens: &[&[u8]]) -> Option<Self> {
        let decimals_of = |token: &&[u8]| token.split_once_str(".").map_or(0, |(_, end)| end.len());
        let decimals = tokens.iter().map(decimals_of).max()?;
        let is_padded = tokens.iter().all(|token| decimals_of(token) == decimals);
        let number = Self {
            decimals,
            is_padded,
        };
        let fits = decimals <= DECIMALS && tokens.iter().all(|token| number.read(token).is_some());
        fits.then_some(number)
    }

    pub fn unit(self) -> i128 {
        10_i128.pow(self.decimals as u32)
    }

    pub fn read(self, token: &[u8]) -> Option<i128> {
        let Some((whole, fraction)) = token.split_once_str(".") else {
            return Some(integer(token)? * self.unit());
        };
        if !fraction.iter().all(u8::is_ascii_digit) {
            return None;
        }

        let missing = self.decimals.checked_sub(fraction.len())?;
        let fraction = fraction.to_str().ok()?.parse::<i128>().ok()? * 10_i128.pow(missing as u32);
        match whole.strip_prefix(b"-") {
            Some(whole) => Some(-integer(whole)? * self.unit() - fraction),
            None => Some(integer(whole)? * self.unit() + fraction),
        }
    }

    pub fn write(self, value: i128) -> Vec<u8> {
        if self.decimals == 0 {
            return value.to_string().into();
        }
        let sign = if value < 0 { "-" } else { "" };
        let whole = value.abs() / self.unit();
        let fraction = value.abs() % self.unit();
        let text = format!("{sign}{whole}.{fraction:00$}", self.decimals);
        if self.is_padded {
            return text.into();
        }
        text.trim_end_matches('0').trim_end_matches('.').into()
    }
}

/// Each field's numbers, case by case. A field of words has none.
type Values = Vec<Vec<Vec<i128>>>;

pub fn learn(format: &Format, cases: &[Case]) -> Vec<Field> {
    let count = format.parts.last().map_or(0, Part::end);
    let mut fields: Vec<_> = (0..count).map(|index| Field::new(cases, index)).collect();
    let values: Values = (0..count)
        .map(|index| {
            cases
                .iter()
                .map(|case| fields[index].numbers(&case[index]))
                .collect()
        })
        .collect();

    for count in format
        .parts
        .iter()
        .flat_map(|part| [Some(part.lines), part.list])
    {
        if let Some(Count::Field(index, _)) = count {
            fields[index].is_count = true;
        }
    }

    let mut scalars = Vec::new();
    for part in &format.parts {
        for index in part.first..part.end() {
            let is_in_head = index < part.first + part.width;
            if fields[index].number.is_some() {
                find_order_and_bounds(&mut fields, &values, index, &scalars);
            } else {
                find_length(&mut fields, &values, cases, index, &scalars);
                find_names(&mut fields, cases, index);
            }

            if is_in_head {
                find_comparisons(&mut fields, &values, index, part.first..index);
            }
            if is_in_head && part.lines == Count::One && fields[index].decimals() == Some(0) {
                scalars.push(index);
            }
        }
    }
    fields
}

/// Finds the order within a field, and the single numbers that bound it.
fn find_order_and_bounds(fields: &mut [Field], values: &Values, index: usize, scalars: &[usize]) {
    let own = &values[index];
    let pairs: usize = own.iter().map(|list| list.len().saturating_sub(1)).sum();
    if pairs >= EVIDENCE {
        fields[index].is_sorted = own.iter().all(|list| list.is_sorted());
        fields[index].is_distinct = own
            .iter()
            .all(|list| list.iter().collect::<HashSet<_>>().len() == list.len());
    }
    if fields[index].decimals() != Some(0) {
        return;
    }

    for &scalar in scalars {
        let lists = own.iter().zip(&values[scalar]);
        let gaps: Vec<_> = lists
            .flat_map(|(list, bound)| list.iter().map(|value| value - bound[0]))
            .collect();
        let (Some(&least), Some(&most)) = (gaps.iter().min(), gaps.iter().max()) else {
            continue;
        };

        let is_evident = gaps.len() >= EVIDENCE;
        if most <= 0 && (is_evident || fields[scalar].is_count) {
            fields[index].ceilings.push((scalar, most.max(-1)));
            // A bound that a list reaches is the number of vertices, or the like.
            fields[scalar].is_count |= most >= -1 && pairs >= EVIDENCE;
        }
        if least >= -1 && is_evident {
            fields[index].floors.push((scalar, least.min(1)));
        }
    }
}

/// Finds the number that gives the length of a field's words.
fn find_length(
    fields: &mut [Field],
    values: &Values,
    cases: &[Case],
    index: usize,
    scalars: &[usize],
) {
    let length = scalars.iter().copied().rfind(|&scalar| {
        let mut cases = cases.iter().zip(&values[scalar]);
        cases.all(|(case, length)| {
            case[index]
                .iter()
                .all(|word| word.len() as i128 == length[0])
        })
    });
    if let Some(scalar) = length {
        fields[scalar].is_count = true;
        fields[index].length = length;
        fields[index].is_keyword = false;
    }
}

/// Finds whether a field's words are all different, or are taken from an earlier such field.
fn find_names(fields: &mut [Field], cases: &[Case], index: usize) {
    // The rows of a grid differ only by chance.
    let is_grid = fields[index].length.is_some() || !fields[index].marks.is_empty();
    let amounts = cases.iter().map(|case| case[index].len());
    if is_grid || amounts.map(|it| it.saturating_sub(1)).sum::<usize>() < EVIDENCE {
        return;
    }

    fields[index].is_distinct = cases.iter().all(|case| {
        let words: HashSet<_> = case[index].iter().collect();
        words.len() == case[index].len()
    });
    fields[index].names_from = (0..index).find(|&other| {
        let has_all = |case: &Case| {
            let names: HashSet<_> = case[other].iter().collect();
            case[index].iter().all(|word| names.contains(word))
        };
        fields[other].number.is_none() && fields[other].is_distinct && cases.iter().all(has_all)
    });
}

/// Finds how a field compares with the earlier ones of its line.
fn find_comparisons(fields: &mut [Field], values: &Values, index: usize, earlier: Range<usize>) {
    for other in earlier {
        let own = values[index].iter().flatten();
        if own.clone().count() < EVIDENCE || fields[other].decimals() != fields[index].decimals() {
            continue;
        }
        let pairs = own.zip(values[other].iter().flatten());
        let seen = pairs.map(|(own, other)| own.cmp(other)).collect();
        fields[index].orders.push((other, seen));
    }
}

impl Field {
    fn new(cases: &[Case], index: usize) -> Self {
        let tokens: Vec<_> = cases
            .iter()
            .flat_map(|case| &case[index])
            .copied()
            .collect();
        let amounts = cases.iter().map(|case| case[index].len());
        let mut samples = BTreeSet::new();
        for token in &tokens {
            if samples.len() < SAMPLES {
                samples.insert(*token);
            }
        }
        let mut field = Self {
            number: Number::of(&tokens),
            samples: samples.iter().map(|token| token.to_vec()).collect(),
            amount: (
                amounts.clone().min().unwrap_or(0),
                amounts.max().unwrap_or(0),
            ),
            ..Self::default()
        };

        let mut sizes = field.numbers(&tokens);
        if field.number.is_none() {
            sizes = tokens.iter().map(|word| word.len() as i128).collect();
            field.is_keyword = samples.len() < SAMPLES / 4 && samples.len() * 3 <= tokens.len();
            field.learn_characters(cases, index);
        }
        field.low = sizes.iter().copied().min().unwrap_or(1);
        field.high = sizes.iter().copied().max().unwrap_or(1);
        field
    }

    fn learn_characters(&mut self, cases: &[Case], index: usize) {
        let mut ranges = [(usize::MAX, 0); 256];
        for case in cases {
            let mut tally = [0; 256];
            for &byte in case[index].iter().copied().flatten() {
                tally[usize::from(byte)] += 1;
            }
            for (range, times) in ranges.iter_mut().zip(tally) {
                *range = (range.0.min(times), range.1.max(times));
            }
        }

        for (byte, (fewest, most)) in (0..=u8::MAX).zip(ranges) {
            if fewest == most && most <= 2 && cases.len() > 2 {
                self.marks.extend(vec![byte; most]);
            } else if most > 0 && byte.is_ascii() {
                self.alphabet.push(byte);
            }
        }
    }

    pub fn decimals(&self) -> Option<usize> {
        self.number.map(|number| number.decimals)
    }

    pub fn numbers(&self, tokens: &[&[u8]]) -> Vec<i128> {
        tokens
            .iter()
            .filter_map(|token| self.number?.read(token))
            .collect()
    }
}
