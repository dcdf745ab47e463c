//! Divides the search's time between many quick inputs and a few costly ones.
//!
//! Most mistakes show on small inputs, and one input that takes a second costs as much as a thousand
//! of those. So the two kinds have rounds of their own.

/// The first quick rounds are short, as the most suspects are left then.
const FIRST_ROUND: usize = 8;
const LONGEST_ROUND: usize = 48;

/// Costly rounds take at most this much time for each second of the quick ones.
const COSTLY_PER_QUICK: f64 = 0.5;
/// The share of the budget after which the suspects of a costly round stop.
const COSTLY_ROUND_SHARE: f64 = 0.06;
/// The share of the budget in which the mutants with leads from one round meet the other tests.
const TESTING_SHARE: f64 = 0.08;
/// Where times must not decide, this many quick rounds come before a costly one.
const QUICK_ROUNDS_IN_A_ROW: usize = 2;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cost {
    /// Many small inputs.
    Quick,
    /// One input that is large, or that was too slow for a quick round.
    Costly,
}

#[derive(Clone, Copy)]
pub(super) struct Round {
    pub cost: Cost,
    /// How many rounds of this cost came before.
    pub number: usize,
}

#[derive(Default)]
struct Spent {
    rounds: usize,
    share: f64,
}

#[derive(Default)]
pub(super) struct Pace {
    /// Whether measured times steer the search. A search that is to be repeatable ignores them.
    pub is_timed: bool,
    quick: Spent,
    costly: Spent,
    quick_in_a_row: usize,
}

impl Round {
    /// The index of the scope that it is for, if this many take turns.
    pub fn scope(self, scopes: usize) -> usize {
        self.number % scopes
    }

    /// How many rounds of this cost its scope has had.
    pub fn turn(self, scopes: usize) -> usize {
        self.number / scopes
    }

    /// How many inputs it tries to make, if this many scopes take turns.
    pub fn size(self, scopes: usize) -> usize {
        match self.cost {
            Cost::Quick => (FIRST_ROUND * (self.turn(scopes) + 1)).min(LONGEST_ROUND),
            Cost::Costly => 1,
        }
    }
}

impl Pace {
    pub fn new(is_timed: bool) -> Self {
        Self {
            is_timed,
            ..Self::default()
        }
    }

    pub fn next(&self) -> Round {
        let is_due = if self.is_timed {
            self.quick_in_a_row > 0 && self.costly.share < self.quick.share * COSTLY_PER_QUICK
        } else {
            self.quick_in_a_row == QUICK_ROUNDS_IN_A_ROW
        };

        let (cost, spent) = if is_due {
            (Cost::Costly, &self.costly)
        } else {
            (Cost::Quick, &self.quick)
        };
        Round {
            cost,
            number: spent.rounds,
        }
    }

    /// The share of the budget that the suspects may take in a round.
    pub fn share_for(&self, round: Round) -> f64 {
        match round.cost {
            Cost::Quick => 1.0,
            Cost::Costly => self.capped_at(COSTLY_ROUND_SHARE),
        }
    }

    pub fn share_for_tests(&self) -> f64 {
        self.capped_at(TESTING_SHARE)
    }

    /// A repeatable search does not stop its suspects while the budget lasts.
    fn capped_at(&self, share: f64) -> f64 {
        if self.is_timed { share } else { 1.0 }
    }

    /// Records a round, and the share of the budget that it took.
    pub fn record(&mut self, round: Round, share: f64) {
        let spent = match round.cost {
            Cost::Quick => {
                self.quick_in_a_row += 1;
                &mut self.quick
            }
            Cost::Costly => {
                self.quick_in_a_row = 0;
                &mut self.costly
            }
        };
        spent.rounds += 1;
        spent.share += share;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The first rounds, if a costly one takes as long as this many quick ones.
    fn rounds(is_timed: bool, costly: f64) -> String {
        let mut pace = Pace::new(is_timed);
        let letter = |_| {
            let round = pace.next();
            let (letter, share) = match round.cost {
                Cost::Quick => ('q', 1.0),
                Cost::Costly => ('C', costly),
            };
            pace.record(round, share);
            letter
        };
        (0..9).map(letter).collect()
    }

    #[test]
    fn costly_rounds_get_a_third_of_the_time() {
        assert_eq!(rounds(true, 2.0), "qCqqqqCqq");
        assert_eq!(rounds(true, 0.0), "qCqCqCqCq");
    }

    #[test]
    fn a_repeatable_search_ignores_times() {
        assert_eq!(rounds(false, 100.0), "qqCqqCqqC");
        assert_eq!(rounds(false, 0.0), "qqCqqCqqC");
    }
}
