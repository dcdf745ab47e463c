//! New inputs in the shape of a problem's tests.
//!
//! `format` finds the lines and counts that all tests share, `fields` what their tokens are like, and
//! `writer` writes cases that follow both, with the help of `numbers`, `words` and `graphs`. `tokens`
//! edits what has no format.

mod chance;
mod fields;
mod format;
mod graphs;
mod numbers;
#[cfg(test)]
mod tests;
mod tokens;
mod words;
mod writer;

use std::collections::BTreeMap;

use fastrand::Rng;

use chance::one_in;
use fields::Field;
use format::{Case, Cases, Count, Format};
use writer::{Pattern, Plan, Writer};

/// The most bytes of a test that is edited, unless it is the smallest.
pub const SMALL_TEST: usize = 4096;
/// The patterns of the first seeds, each of which is tried at the smallest sizes.
const FIRST_PATTERNS: [Pattern; 4] = [
    Pattern::Lowest,
    Pattern::Highest,
    Pattern::Small(2),
    Pattern::Bounds,
];
pub const FIRST_SEEDS: u64 = 12;
/// How many inputs of ten are written afresh. The others are edits of a test.
const FRESH_OF_TEN: u8 = 6;
/// The most that the sizes of an input's cases aim at together.
const MAX_SIZE: i128 = 1000;
/// The sizes that a large input aims at, until one can be written. A grid has the square of it.
const LARGE_SIZES: [i128; 4] = [400_000, 200_000, 2000, 400];
/// The most bytes of an input that is written afresh.
const MAX_BYTES: usize = 4 << 20;

pub struct Editor {
    /// The tests to edit.
    tests: Vec<Vec<u8>>,
    format: Option<Format>,
    fields: Vec<Field>,
    /// The fewest and most cases of a test.
    cases: (usize, usize),
    is_validated: bool,
}

impl Editor {
    /// `tests` are the problem's inputs, or a spread of them.
    pub fn new(tests: &[Vec<u8>], is_validated: bool) -> Self {
        let mut tests: Vec<_> = tests
            .iter()
            .filter(|test| !test.trim_ascii().is_empty())
            .collect();
        tests.sort_by_key(|test| test.len());
        let lines: Vec<_> = tests.iter().map(|test| format::lines(test)).collect();
        let mut format = Format::infer(&lines);
        if let Some(format) = &format {
            tests.retain(|test| format.read(&format::lines(test)).is_some());
        }

        let mut fields = Vec::new();
        let mut counts = Vec::new();
        if let Some(format) = &format {
            let mut cases = Vec::new();
            for test in lines.iter().filter_map(|test| format.read(test)) {
                counts.push(test.len());
                cases.extend(test);
            }
            fields = fields::learn(format, &cases);
        }
        counts.sort_unstable();
        if format
            .as_ref()
            .is_some_and(|format| has_hidden_syntax(format, &fields))
        {
            format = None;
            fields.clear();
        }

        let small = tests.partition_point(|test| test.len() <= SMALL_TEST);
        Self {
            tests: tests.into_iter().take(small.max(1)).cloned().collect(),
            format,
            fields,
            cases: (*counts.first().unwrap_or(&1), *counts.last().unwrap_or(&1)),
            is_validated,
        }
    }

    /// The input for a seed. Early seeds give the simplest edge cases.
    pub fn input(&self, seed: u64) -> Vec<u8> {
        let mut rng = Rng::with_seed(seed);
        let mut plan = self.plan(&mut rng);
        if seed < FIRST_SEEDS {
            plan.size = 1 << (seed as usize / FIRST_PATTERNS.len());
            plan.pattern = Some(FIRST_PATTERNS[seed as usize % FIRST_PATTERNS.len()]);
            plan.is_bold = false;
        }

        let is_afresh = seed < FIRST_SEEDS || rng.u8(..10) < FRESH_OF_TEN;
        if is_afresh && let Some(input) = self.fresh(&plan, &mut rng) {
            return input;
        }
        match rng.choice(&self.tests) {
            Some(test) => self.edit(test, rng.u64(..)),
            None => Vec::new(),
        }
    }

    /// An input of the largest size that the tests show, as overflows and small arrays need. The
    /// ways to fill it take turns.
    pub fn large(&self, turn: usize, seed: u64) -> Vec<u8> {
        let mut rng = Rng::with_seed(seed);
        let patterns = [
            Some(Pattern::NearTop),
            Some(Pattern::Any),
            Some(Pattern::Highest),
            None,
        ];
        let pattern = patterns[turn % patterns.len()];

        let large = LARGE_SIZES.into_iter().find_map(|size| {
            let count = self.cases.0;
            let plan = Plan {
                size: (size / count as i128).max(1),
                is_bold: false,
                is_validated: self.is_validated,
                pattern,
            };
            self.cases_of(&plan, count, &mut rng)
        });
        large.unwrap_or_else(|| self.input(seed))
    }

    /// A small edit of a legal input.
    pub fn edit(&self, input: &[u8], seed: u64) -> Vec<u8> {
        let mut rng = Rng::with_seed(seed);
        // A line of a few values has no counts to break, and its fields are worth exchanging.
        let is_plain = !self.fields.iter().any(|field| {
            field.is_count
                || field.is_keyword
                || field.names_from.is_some()
                || !field.orders.is_empty()
        });
        let is_plain = is_plain && self.cases.1 == 1;
        let is_by_token = (is_plain && rng.bool()) || (self.is_validated && one_in(8, &mut rng));
        if !is_by_token && let Some(changed) = self.changed(input, &mut rng) {
            return changed;
        }
        tokens::edit(input, self.is_validated, &mut rng)
    }

    /// A small edit that ignores the format.
    pub fn edit_tokens(&self, input: &[u8], seed: u64) -> Vec<u8> {
        tokens::edit(input, self.is_validated, &mut Rng::with_seed(seed))
    }

    /// Of 40 plans, 34 are for a tiny input, five for a small one, and one for a larger one.
    fn plan(&self, rng: &mut Rng) -> Plan {
        Plan {
            size: match rng.u8(..40) {
                0 => rng.i128(100..=MAX_SIZE),
                1..=5 => rng.i128(15..=60),
                _ => rng.i128(2..=12),
            },
            is_bold: self.is_validated && one_in(6, rng),
            is_validated: self.is_validated,
            pattern: rng.bool().then(|| Pattern::random(rng)),
        }
    }

    fn fresh(&self, plan: &Plan, rng: &mut Rng) -> Option<Vec<u8>> {
        let (fewest, most) = self.cases;
        let count = rng
            .usize(1..=4)
            .clamp(if self.is_validated { 1 } else { fewest }, most);
        let size = plan.size.min(MAX_SIZE / count as i128).max(1);
        self.cases_of(&Plan { size, ..*plan }, count, rng)
    }

    fn cases_of(&self, plan: &Plan, count: usize, rng: &mut Rng) -> Option<Vec<u8>> {
        let mut cases = Vec::new();
        let mut room = MAX_BYTES;
        for _ in 0..count {
            let case = self.write(plan, None, rng)?;
            room = room.checked_sub(case.len())?;
            cases.push(case);
        }
        self.join(&cases)
    }

    /// The input with one field of one case changed, and what depends on it.
    fn changed(&self, input: &[u8], rng: &mut Rng) -> Option<Vec<u8>> {
        let format = self.format.as_ref()?;
        let cases = format.read(&format::lines(input))?;
        let plan = self.plan(rng);
        let chosen = rng.usize(..cases.len());
        let field = rng.choice(0..self.fields.len())?;

        let mut texts = Vec::new();
        for (index, case) in cases.iter().enumerate() {
            let changed = (index == chosen).then_some(field);
            texts.push(self.write(&plan, Some((case, changed)), rng)?);
        }
        self.join(&texts)
    }

    fn write(
        &self,
        plan: &Plan,
        base: Option<(&Case, Option<usize>)>,
        rng: &mut Rng,
    ) -> Option<Vec<u8>> {
        let writer = Writer {
            fields: &self.fields,
            plan,
            rng,
            base,
            values: Vec::new(),
            names: BTreeMap::new(),
        };
        writer.write(&self.format.as_ref()?.parts)
    }

    /// Gives nothing if a case would be taken for the end of the input.
    fn join(&self, cases: &[Vec<u8>]) -> Option<Vec<u8>> {
        let mut text = cases.concat();
        match &self.format.as_ref()?.cases {
            Cases::One => {}
            Cases::Counted => text = [format!("{}\n", cases.len()).into(), text].concat(),
            Cases::Until(last) => {
                let last = [&last[..], b"\n"].concat();
                if cases.iter().any(|case| case.starts_with(&last)) {
                    return None;
                }
                text.extend(last);
            }
        }

        if !self.tests.iter().any(|test| test.ends_with(b"\n")) {
            text.pop();
        }
        Some(text)
    }
}

/// Whether a list that nothing counts is more than a list, as `8 + 1` and `"two words"` are.
fn has_hidden_syntax(format: &Format, fields: &[Field]) -> bool {
    let mut lists = format
        .parts
        .iter()
        .filter(|part| part.list == Some(Count::Rest));
    lists.any(|part| {
        let field = &fields[part.end() - 1];
        let has_digits_and_others = field.alphabet.iter().any(u8::is_ascii_digit)
            && !field.alphabet.iter().all(u8::is_ascii_digit);
        has_digits_and_others || field.alphabet.iter().any(|byte| b"\"([{".contains(byte))
    })
}
