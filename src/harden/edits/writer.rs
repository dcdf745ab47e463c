//! Writes a case in the tests' format, afresh or as a change of another.

use std::collections::{BTreeMap, HashSet};

use fastrand::Rng;

use super::chance::{one_in, one_of};
use super::fields::Field;
use super::format::{Case, Count, Part};

/// The most tokens of a field, unless the case that is changed has more.
const MAX_TOKENS: usize = 200_000;
/// How often a value that breaks a relation is drawn again.
pub const REDRAWS: usize = 30;
/// The most lines among which repeats are drawn again.
const MAX_REDRAWN: usize = 1000;

/// One table in this many keeps its equal lines, in case they are legal.
const KEEPS_EQUAL_LINES: u8 = 4;

pub struct Plan {
    /// The size that counts aim at.
    pub size: i128,
    /// Whether to go past what the tests show, for a validator to decide.
    pub is_bold: bool,
    pub is_validated: bool,
    /// How all fields get their values, unless each has its own way.
    pub pattern: Option<Pattern>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Pattern {
    Lowest,
    Highest,
    /// One of so many small values, which gives ties.
    Small(i128),
    NearTop,
    Bounds,
    Seen,
    Any,
    /// Every number of digits is as likely as another.
    AnyLength,
}

impl Pattern {
    /// Two in five are `Small`, as ties show the most mistakes. Each arm has its share of 20.
    pub fn random(rng: &mut Rng) -> Self {
        match rng.u8(..20) {
            0 => Self::Lowest,
            1 => Self::Highest,
            2 => Self::NearTop,
            3..=4 => Self::Bounds,
            5..=6 => Self::Seen,
            7..=9 => Self::Any,
            10..=11 => Self::AnyLength,
            _ => Self::Small(one_of([2, 3, 3, 5, 10, 10, 30, 100], rng)),
        }
    }
}

pub struct Writer<'a> {
    pub fields: &'a [Field],
    pub plan: &'a Plan,
    pub rng: &'a mut Rng,
    /// The case whose values are kept, except those of one field.
    pub base: Option<(&'a Case<'a>, Option<usize>)>,
    /// The numbers written so far, field by field.
    pub values: Vec<Vec<i128>>,
    /// The words written so far for the fields whose words are all different.
    pub names: BTreeMap<usize, Vec<Vec<u8>>>,
}

impl<'a> Writer<'a> {
    /// Gives nothing if the case would be too large.
    pub fn write(mut self, parts: &[Part]) -> Option<Vec<u8>> {
        let mut text = Vec::new();
        for part in parts {
            let mut lines = self.count(part.lines, 0, part.first)?;
            if part.lines == Count::Rest && part.width == 0 {
                lines = lines.min(self.rng.usize(1..=4));
            }

            let mut columns = self.columns(part, lines)?;
            self.avoid_equal_lines(part, &mut columns)?;
            self.connect(part, &mut columns);
            self.pair_names(part, &mut columns);

            let mut lengths = vec![0; lines];
            let mut list = Vec::new();
            if let Some(count) = part.list {
                for (line, length) in lengths.iter_mut().enumerate() {
                    *length = self.count(count, line, part.end() - 1)?;
                }
                list = self.column(part.end() - 1, lengths.iter().sum())?;
            }

            let mut list = list.iter();
            for (line, length) in lengths.into_iter().enumerate() {
                let head = columns.iter().map(|column| &column[line]);
                text.extend(bstr::join(" ", head.chain(list.by_ref().take(length))));
                text.push(b'\n');
            }
        }
        Some(text)
    }

    /// The tokens of a part's lines that come before any list, field by field.
    fn columns(&mut self, part: &Part, lines: usize) -> Option<Vec<Vec<Vec<u8>>>> {
        // The part may be drawn more than once.
        self.values.truncate(part.first);
        let fields = part.first..part.first + part.width;
        fields.map(|index| self.column(index, lines)).collect()
    }

    /// Mostly draws repeated lines again, as many validators refuse two equal points or cards.
    fn avoid_equal_lines(&mut self, part: &Part, columns: &mut [Vec<Vec<u8>>]) -> Option<()> {
        let lines = columns.first().map_or(0, Vec::len);
        let fields = &self.fields[part.first..part.first + part.width];
        let has_own_rule = fields.iter().any(|it| it.is_distinct || it.is_sorted);
        let is_table = part.width > 1 && part.list.is_none() && (2..=MAX_REDRAWN).contains(&lines);
        if !is_table
            || has_own_rule
            || !self.plan.is_validated
            || one_in(KEEPS_EQUAL_LINES, self.rng)
        {
            return Some(());
        }

        let line_of = |columns: &[Vec<Vec<u8>>], line: usize| -> Vec<Vec<u8>> {
            columns.iter().map(|column| column[line].clone()).collect()
        };
        let mut used = HashSet::new();
        let mut repeats: Vec<_> = (0..lines).collect();
        repeats.retain(|&line| !used.insert(line_of(columns, line)));

        for _ in 0..REDRAWS {
            if repeats.is_empty() {
                break;
            }
            let others = self.columns(part, lines)?;
            for other in (0..lines).map(|line| line_of(&others, line)) {
                if !used.contains(&other)
                    && let Some(line) = repeats.pop()
                {
                    for (column, token) in columns.iter_mut().zip(&other) {
                        column[line].clone_from(token);
                    }
                    used.insert(other);
                }
            }
        }
        Some(())
    }

    /// The value of a count in a line, for the tokens of the field `counted`.
    fn count(&mut self, count: Count, line: usize, counted: usize) -> Option<usize> {
        let (fewest, most) = self.fields.get(counted)?.amount;
        let amount = match count {
            Count::One => 1,
            Count::Field(index, offset) => {
                let values = &self.values[index];
                (values.get(line).or(values.first())? + offset)
                    .try_into()
                    .ok()?
            }
            Count::Rest => self.size(fewest as i128, most as i128) as usize,
        };
        (amount <= self.room(counted)).then_some(amount)
    }

    fn room(&self, index: usize) -> usize {
        let kept = self.base.map_or(0, |(case, _)| case[index].len());
        kept.max(MAX_TOKENS)
    }

    /// A count near the plan's size, within the bounds. A bold plan may go below them.
    pub(super) fn size(&mut self, low: i128, high: i128) -> i128 {
        let size = self.plan.size;
        let low = if self.plan.is_bold {
            low.min(self.rng.i128(0..=3))
        } else {
            low
        };
        self.rng.i128(size / 2..=size).min(high).max(low)
    }

    fn column(&mut self, index: usize, amount: usize) -> Option<Vec<Vec<u8>>> {
        if amount > self.room(index) {
            return None;
        }
        let Some(number) = self.fields[index].number else {
            self.values.push(Vec::new());
            return self.words(index, amount);
        };

        let values = self.numbers(index, number, amount);
        let column = values.iter().map(|&value| number.write(value)).collect();
        self.values.push(values);
        Some(column)
    }

    /// The base's tokens that a field starts from, and whether to change them.
    pub(super) fn kept(&self, index: usize) -> (&'a [&'a [u8]], bool) {
        match self.base {
            Some((case, changed)) => (&case[index], changed == Some(index)),
            None => (&[], true),
        }
    }
}
