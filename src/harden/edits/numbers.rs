//! Writes the fields that are numbers.

use std::collections::HashSet;

use super::chance::one_of;
use super::fields::{Field, Number};
use super::tokens;
use super::writer::{Pattern, REDRAWS, Writer};

impl Writer<'_> {
    pub(super) fn numbers(&mut self, index: usize, number: Number, amount: usize) -> Vec<i128> {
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

        self.follow_rules(field, &mut values, low, high);
        values
    }

    /// Moves the values into their range, and into the orders that the tests show.
    fn follow_rules(&mut self, field: &Field, values: &mut [i128], low: i128, high: i128) {
        let amount = values.len();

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
}
