//! The changes of one solution's scores.

use super::pair::Pair;
use crate::model::{Change, ChangeKind, Reading, SCORE_ROUNDING, Verdict};

/// The change of the total, and then those of the tests.
pub fn changes(pair: &Pair) -> Vec<Change> {
    let mut changes = Vec::from_iter(total_change(pair));

    // Where there is a total, it decides: a heuristic may give up a point here to win two there.
    let tests_count = !has_deciding_total(pair);
    for [old, new] in pair.passed_tests() {
        changes.extend(change(
            pair,
            Some(&new.name),
            [old.score, new.score],
            tests_count,
        ));
    }
    changes
}

/// An unbounded total moves with each test that fails, comes or goes. Then only the tests that both
/// runs pass are summed.
fn total_change(pair: &Pair) -> Option<Change> {
    let Pair { old, new, .. } = pair;
    if !has_deciding_total(pair) {
        // A contestant's lower grade matters whatever its cause.
        return change(pair, None, [old.score, new.score], new.contestant.is_some());
    }

    let both_pass = old.verdict() == Verdict::Ac && new.verdict() == Verdict::Ac;
    let is_like_for_like = both_pass && has_same_tests(pair);
    if is_like_for_like || !is_unbounded(pair) {
        return change(pair, None, [old.score, new.score], true);
    }
    change(pair, None, common_sums(pair).map(Some), true)
}

/// Whether a total shows a loss of score. In a total of points, an added test may hide one.
fn has_deciding_total(pair: &Pair) -> bool {
    let has_totals = pair.old.score.is_some() && pair.new.score.is_some();
    has_totals && (is_unbounded(pair) || has_same_tests(pair))
}

fn is_unbounded(pair: &Pair) -> bool {
    pair.problems[1].max_score.is_none()
}

/// Whether both results are of the same tests, with the same data.
fn has_same_tests(pair: &Pair) -> bool {
    let mut tests = pair.old.tests.iter().zip(&pair.new.tests);
    pair.old.tests.len() == pair.new.tests.len()
        && tests.all(|(old, new)| old.name == new.name && pair.has_same_data(&new.name))
}

/// The old and the new sum of scores over the tests that both runs pass.
fn common_sums(pair: &Pair) -> [f64; 2] {
    let mut sums = [0.0; 2];
    for [old, new] in pair.passed_tests() {
        if let Some((old_score, new_score)) = old.score.zip(new.score) {
            sums[0] += old_score;
            sums[1] += new_score;
        }
    }
    sums
}

/// A worse score is a regression only if it `counts`.
fn change(
    pair: &Pair,
    test: Option<&str>,
    scores: [Option<f64>; 2],
    counts: bool,
) -> Option<Change> {
    let old = scores[0]?;
    let new = scores[1]?;
    if (old - new).abs() <= SCORE_ROUNDING {
        return None;
    }

    let is_worse = if pair.problems[1].lower_is_better {
        new > old
    } else {
        new < old
    };
    let readings = [old, new].map(Reading::Number);
    Some(pair.change(test, ChangeKind::Score, readings, counts && is_worse))
}
