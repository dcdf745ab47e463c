//! The changes of one solution's verdicts.

use std::collections::HashSet;

use super::pair::{Pair, added, removed};
use crate::model::{Change, ChangeKind, Reading, Verdict};

/// How many results are compared: the tests, or else whether the solution builds.
pub fn compared(pair: &Pair) -> usize {
    let verdicts = [pair.old.verdict(), pair.new.verdict()];
    let compares_builds = verdicts.into_iter().all(is_judged) && verdicts.contains(&Verdict::Ce);
    match pair.judged_tests().count() {
        0 if compares_builds => 1,
        count => count,
    }
}

pub fn test_changes(pair: &Pair) -> Vec<Change> {
    let mut changes = Vec::new();
    for [old, new] in pair.judged_tests() {
        if old.verdict != new.verdict {
            let kind = kind_of(old.verdict, new.verdict);
            let is_allowed = new.known_failure || pair.still_fails_as_meant();
            let is_worse = kind == ChangeKind::Broke && !is_allowed;
            let verdicts = [old.verdict, new.verdict].map(Reading::Verdict);
            changes.push(pair.change(Some(&new.name), kind, verdicts, is_worse));
        }
    }

    let common: HashSet<_> = pair
        .common_tests
        .iter()
        .map(|[test, _]| &test.name)
        .collect();
    for test in &pair.new.tests {
        if !common.contains(&test.name) {
            changes.push(added(pair.new, Some(test)));
        }
    }
    for test in &pair.old.tests {
        if !common.contains(&test.name) {
            changes.push(removed(pair.new, Some(test)));
        }
    }
    changes
}

/// The change of the whole solution, unless the changes `of_tests` show it already.
pub fn whole_change(pair: &Pair, of_tests: &[Change]) -> Option<Change> {
    let old = pair.old.verdict();
    let new = pair.new.verdict();
    let has_lost_expectation = has_lost_expectation(pair);
    let is_shown = pair.judged_tests().next().is_some() && !of_tests.is_empty();
    if !has_lost_expectation && (old == new || is_shown) {
        return None;
    }

    let stopped_building = new == Verdict::Ce && is_judged(old);
    let has_other_tests = of_tests
        .iter()
        .any(|change| matches!(change.kind, ChangeKind::Appeared | ChangeKind::Went));
    let kind = match kind_of(old, new) {
        _ if has_lost_expectation || stopped_building => ChangeKind::Broke,
        // Tests that only one run has judged say nothing about the solution.
        ChangeKind::Broke if has_other_tests || pair.old.count(Verdict::Skip) > 0 => {
            ChangeKind::Verdict
        }
        ChangeKind::Fixed if pair.new.count(Verdict::Skip) > 0 => ChangeKind::Verdict,
        kind => kind,
    };

    let verdicts = [old, new].map(Reading::Verdict);
    Some(pair.change(None, kind, verdicts, kind == ChangeKind::Broke))
}

/// Whether a solution that was meant to fail, or to score less, no longer does so. No test's change
/// shows that.
fn has_lost_expectation(pair: &Pair) -> bool {
    let Pair { old, new, .. } = pair;
    let was_meant_to_fail = old.as_expected == Some(true)
        && old.known_failures() == 0
        && (old.verdict() != Verdict::Ac || new.verdict() == Verdict::Ac);
    was_meant_to_fail && new.as_expected == Some(false) && old.expectation == new.expectation
}

fn is_judged(verdict: Verdict) -> bool {
    !matches!(verdict, Verdict::Skip | Verdict::Je)
}

fn kind_of(old: Verdict, new: Verdict) -> ChangeKind {
    match (old, new) {
        (Verdict::Ac, new) if is_judged(new) => ChangeKind::Broke,
        (old, Verdict::Ac) if is_judged(old) => ChangeKind::Fixed,
        _ => ChangeKind::Verdict,
    }
}
