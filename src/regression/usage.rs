//! The changes of one solution's time and memory.

use super::Thresholds;
use super::pair::Pair;
use super::thresholds::{Times, WallChange};
use crate::model::{Change, ChangeKind, EarlierTimes, Reading, SolutionResult};

pub struct Usage<'a> {
    pub pair: &'a Pair<'a>,
    pub thresholds: Thresholds,
}

/// Whether it is a contestant's program whose source shows no change. Its time and memory then tell
/// only of the host. Any other solution may have changed in a library, a flag or a compiler, which
/// its author wants to hear of.
pub fn is_same_submission(old: &SolutionResult, new: &SolutionResult) -> bool {
    let old_texts = old.source.iter().map(|file| &file.text);
    let new_texts = new.source.iter().map(|file| &file.text);
    let is_known = !old.source.is_empty() && !new.source.is_empty();
    new.contestant.is_some() && (!is_known || old_texts.eq(new_texts))
}

pub fn earlier_times(pair: &Pair) -> EarlierTimes {
    let times = pair
        .passed_tests()
        .map(|[old, _]| (old.name.clone(), old.cpu_ms));
    EarlierTimes {
        problem: pair.new.problem.clone(),
        solution: pair.new.solution.clone(),
        cpu_ms: times.collect(),
    }
}

impl Usage<'_> {
    /// The changes of the totals, and then those of the tests.
    pub fn changes(&self) -> Vec<Change> {
        let mut changes = self.total_changes();
        for [old, new] in self.pair.passed_tests() {
            let test = Some(new.name.as_str());
            if self.thresholds.times_differ(old.cpu_ms, new.cpu_ms) {
                changes.push(self.change(test, ChangeKind::Time, old.cpu_ms, new.cpu_ms));
            }

            let old_kib = old.memory_kib as f64;
            let new_kib = new.memory_kib as f64;
            if self.thresholds.memories_differ(old_kib, new_kib) {
                changes.push(self.change(test, ChangeKind::Memory, old_kib, new_kib));
            }

            changes.extend(self.wall_change(test, Times::of(old), Times::of(new)));
        }
        changes
    }

    /// Whether some wall time has grown, but by no more than a busy host may cause.
    pub fn has_doubtful_wall_time(&self) -> bool {
        let tests = self
            .pair
            .passed_tests()
            .map(|results| results.map(Times::of));
        let mut times = tests.chain([self.totals()]);
        times.any(|[old, new]| self.compare_wall_times(old, new) == WallChange::Doubtful)
    }

    /// The old and the new sums.
    fn totals(&self) -> [Times; 2] {
        let mut totals = [Times::default(); 2];
        for [old, new] in self.pair.passed_tests() {
            totals[0].add(old);
            totals[1].add(new);
        }
        totals
    }

    fn total_changes(&self) -> Vec<Change> {
        let [old, new] = self.totals();
        let mut changes = Vec::new();
        // The total of one test would only repeat that test's change.
        if new.tests < 2 {
            return changes;
        }

        if self.thresholds.totals_differ(old, new) {
            changes.push(self.change(None, ChangeKind::Time, old.cpu_ms, new.cpu_ms));
        }
        changes.extend(self.wall_change(None, old, new));
        changes
    }

    fn compare_wall_times(&self, old: Times, new: Times) -> WallChange {
        match self.thresholds.wall_change(old, new) {
            // The interactor waits for a core too, and its CPU time is not known.
            WallChange::Longer if self.pair.problems[1].interactive => WallChange::Doubtful,
            change => change,
        }
    }

    fn wall_change(&self, test: Option<&str>, old: Times, new: Times) -> Option<Change> {
        match self.compare_wall_times(old, new) {
            WallChange::Longer | WallChange::Shorter => {
                Some(self.change(test, ChangeKind::Wall, old.wall_ms, new.wall_ms))
            }
            WallChange::Same | WallChange::Doubtful => None,
        }
    }

    fn change(&self, test: Option<&str>, kind: ChangeKind, old: f64, new: f64) -> Change {
        self.pair
            .change(test, kind, [old, new].map(Reading::Number), new > old)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Person, SourceFile};

    /// A result whose one file has this text. An empty text stands for no source.
    fn result(person: Option<&Person>, name: &str, text: &str) -> SolutionResult {
        let mut result = SolutionResult::new("sum", name.into(), person);
        if !text.is_empty() {
            result.source.push(SourceFile {
                name: name.into(),
                text: text.into(),
            });
        }
        result
    }

    #[test]
    fn only_a_contestant_needs_a_changed_source_to_be_measured() {
        let ann = Person::named("Ann");
        for (person, old, new, expected) in [
            (Some(&ann), "cat", "cat", true),
            (Some(&ann), "", "cat", true),
            (Some(&ann), "cat", "tac", false),
            (None, "cat", "cat", false),
            (None, "", "", false),
        ] {
            let earlier = result(person, "a.sh", old);
            let later = result(person, "a (1).sh", new);
            assert_eq!(
                is_same_submission(&earlier, &later),
                expected,
                "{person:?}: {old} to {new}"
            );
        }
    }
}
