//! Writes a case in the tests' format, afresh or as a change of another.

use std::cmp::Ordering;
use std::collections::{BTreeMap, HashSet};

use fastrand::Rng;

use super::chance::{one_in, one_of};
use super::fields::{Field, Number};
use super::format::{Case, Count, Part};
use super::tokens;

/// The most tokens of a field, unless the case that is changed has more.
const MOST_TOKENS: usize = 200_000;
/// How often a value that breaks a relation is drawn again.
pub const REDRAWS: usize = 30;
/// The most lines among which repeats are drawn again.
const MOST_REDRAWN: usize = 1000;

/// One table in this many keeps its equal lines, in case they are legal.
const KEEPS_EQUAL_LINES: u8 = 4;
/// One graph in this many that is written afresh, and is no tree, is left as it was drawn.
const STAYS_UNCONNECTED: u8 = 4;
/// One edge in this many has its greater vertex first, if the tests have both orders.
const EDGE_FALLS: u8 = 4;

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
        let is_table = part.width > 1 && part.list.is_none() && (2..=MOST_REDRAWN).contains(&lines);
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
        kept.max(MOST_TOKENS)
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

    fn numbers(&mut self, index: usize, number: Number, amount: usize) -> Vec<i128> {
        let field = &self.fields[index];
        let (low, high) = self.range(field, number);
        let pattern = self
            .plan
            .pattern
            .unwrap_or_else(|| Pattern::random(self.rng));
        let (kept, is_changed) = self.kept(index);
        let mut values = field.numbers(kept);
        values.truncate(amount);

        if is_changed && !values.is_empty() {
            // One value goes up, goes down, copies another, or is drawn anew, with equal chances.
            let place = self.rng.usize(..values.len());
            values[place] = match self.rng.u8(..4) {
                0 => values[place] + 1,
                1 => values[place] - 1,
                2 if values.len() > 1 => values[self.rng.usize(..values.len())],
                _ => self.draw(field, number, pattern, low, high),
            };
        }
        while values.len() < amount {
            values.push(self.draw(field, number, pattern, low, high));
        }
        if is_changed {
            tokens::rearrange(&mut values, self.rng);
        }

        // Half of the bold fields ignore the orders and the lack of repeats that the tests show.
        let is_free = self.plan.is_bold && self.rng.bool();
        let mut used = HashSet::new();
        let mut spare = low..=high;
        for (line, value) in values.iter_mut().enumerate() {
            *value = (*value).clamp(low, high);
            for redraw in 0..REDRAWS {
                let is_repeated = field.is_distinct && used.contains(value);
                if is_free || (!is_repeated && self.is_in_order(field, line, *value)) {
                    break;
                }
                let reach = (amount as i128 + 2) << (redraw / 2);
                *value = self
                    .rng
                    .i128((*value - reach).max(low)..=(*value + reach).min(high));
            }
            if field.is_distinct && !is_free && used.contains(value) {
                *value = spare.find(|other| !used.contains(other)).unwrap_or(*value);
            }
            used.insert(*value);
        }

        if field.is_sorted && !is_free {
            values.sort_unstable();
        }
        values
    }

    fn is_in_order(&self, field: &Field, line: usize, value: i128) -> bool {
        let mut orders = field.orders.iter();
        orders.all(|(other, seen)| seen.contains(&value.cmp(&self.values[*other][line])))
    }

    /// The least and the greatest value that a field may have in this case.
    fn range(&mut self, field: &Field, number: Number) -> (i128, i128) {
        let mut low = field.low;
        let mut high = field.high;
        let is_plain = !field.is_count && field.ceilings.is_empty();

        // With no validator to ask, zero is allowed in half of the cases.
        if is_plain && !self.plan.is_validated && low < high && self.rng.bool() {
            low = low.min(0);
        }

        // A bold plan moves one bound outwards, or else ignores the bounds that other fields set.
        if self.plan.is_bold {
            match self.rng.u8(..6) {
                0 => low = low.min(0),
                1 => low = low.min(number.unit()),
                2 if is_plain => low = low.min(-high),
                3 => high = 10_i128.pow(high.max(1).ilog10() + 1),
                4 => high += 1,
                _ => return (low, high),
            }
        }

        for &(scalar, offset) in &field.floors {
            low = low.max(self.values[scalar][0] + offset);
        }
        for &(scalar, offset) in &field.ceilings {
            let ceiling = self.values[scalar][0] + offset;
            high = high.min(ceiling);
            if field.is_distinct && self.fields[scalar].is_count {
                high = ceiling;
            }
        }
        (low, high.max(low))
    }

    fn draw(
        &mut self,
        field: &Field,
        number: Number,
        pattern: Pattern,
        low: i128,
        high: i128,
    ) -> i128 {
        if field.is_count {
            return self.size(low, high);
        }
        let value = match pattern {
            Pattern::Lowest => low,
            Pattern::Highest => high,
            Pattern::NearTop => high - self.rng.i128(0..3),
            Pattern::Bounds => one_of([low, low + 1, 0, high - 1, high], self.rng),
            Pattern::Seen => {
                let sample = self.rng.choice(&field.samples);
                sample.and_then(|token| number.read(token)).unwrap_or(low)
            }
            Pattern::Any => self.rng.i128(low..=high),
            Pattern::AnyLength => {
                let bits = self.rng.u32(0..=high.max(-low).max(1).ilog2());
                self.rng.i128(low..=high) >> bits
            }
            Pattern::Small(values) => {
                let step = if high - low > values * number.unit() {
                    number.unit()
                } else {
                    1
                };
                let start = low.max(-values / 2 * step).min(high);
                start + step * self.rng.i128(0..values.min((high - start) / step + 1))
            }
        };
        value.clamp(low, high)
    }

    /// Makes a connected graph of lines that start with two vertices, which most such problems ask for.
    fn connect(&mut self, part: &Part, columns: &mut [Vec<Vec<u8>>]) {
        let [from, to, ..] = columns else { return };
        let ends = &self.fields[part.first..part.first + 2];
        let mut ceilings = ends[1].ceilings.iter();
        let Some(&(scalar, offset)) =
            ceilings.find(|(scalar, _)| ends[0].ceilings.iter().any(|(other, _)| other == scalar))
        else {
            return;
        };
        let first = ends[0].low.min(ends[1].low);
        let last = self.values[scalar][0] + offset;
        let is_tree = part.lines == Count::Field(scalar, -1);
        let is_graph = part.lines != Count::One && (0..=1).contains(&first) && last > first;
        let is_wanted = is_tree || (self.base.is_none() && !one_in(STAYS_UNCONNECTED, self.rng));
        if !is_graph || !is_wanted {
            return;
        }

        let has_seen = |order| ends[1].orders.iter().any(|(_, seen)| seen.contains(&order));
        let may_rise = has_seen(Ordering::Greater);
        let may_fall = has_seen(Ordering::Less);

        // How far back a parent may be: this gives a path, a thin tree, or any tree.
        let reach = one_of([1, 2, last], self.rng);
        let mut used = HashSet::new();
        for (line, (from, to)) in from.iter_mut().zip(to).enumerate() {
            let mut child = first + line as i128 + 1;
            let mut parent = (child - self.rng.i128(1..=reach)).max(first);
            for _ in 0..REDRAWS {
                if child <= last && used.insert((parent, child)) {
                    break;
                }
                child = self.rng.i128(first + 1..=last);
                parent = self.rng.i128(first..child);
            }
            *from = parent.to_string().into();
            *to = child.to_string().into();
            if may_fall && (!may_rise || one_in(EDGE_FALLS, self.rng)) {
                std::mem::swap(from, to);
            }
        }
    }
}
