//! From two runs to their changes.

mod conditions;
mod matching;
mod pair;
mod scores;
mod thresholds;
mod usage;
mod verdicts;

use std::collections::{HashMap, HashSet};

pub use thresholds::{Threshold, Thresholds};

use crate::model::{Baseline, Run, ScoreComparison, SolutionResult};
use crate::text::counted;
use pair::{Pair, added, removed};
use usage::{Usage, is_same_submission};

pub fn compare(old: &Run, new: &Run, thresholds: Thresholds) -> Baseline {
    let mut baseline = Baseline {
        started: old.started.clone(),
        notes: conditions::compare_runs(old, new),
        ..Baseline::default()
    };

    let pairs = pair_up(old, new, &mut baseline);
    for pair in &pairs {
        add_results(pair, &mut baseline);
        baseline.notes.extend(conditions::compare_solutions(pair));
    }
    add_usage(&pairs, thresholds, &mut baseline);

    // A whole class may have the same note.
    let mut seen = HashSet::new();
    baseline.notes.retain(|note| seen.insert(note.clone()));
    baseline.changes.sort_by_key(|change| !change.regression);
    baseline
}

/// Gives the solutions that both runs have. Adds the others to the changes, and how their problems
/// differ to the notes.
fn pair_up<'a>(old: &'a Run, new: &'a Run, baseline: &mut Baseline) -> Vec<Pair<'a>> {
    let mut old_results = old.results_by_problem();
    let mut new_results = new.results_by_problem();
    let mut old_problems: HashMap<_, _> = old
        .problems
        .iter()
        .map(|problem| (&problem.name, problem))
        .collect();

    let mut pairs = Vec::new();
    for problem in &new.problems {
        let after = take_handed_in(&mut new_results, &problem.name);
        let Some(earlier) = old_problems.remove(&problem.name) else {
            baseline
                .changes
                .extend(after.iter().map(|result| added(result, None)));
            continue;
        };
        baseline
            .notes
            .extend(conditions::compare_problems(earlier, problem));

        let before = take_handed_in(&mut old_results, &problem.name);
        let matches = matching::find(&before, &after);
        for (result, partner) in matches.present {
            match partner {
                Some(partner) => pairs.push(Pair::new(partner, result, [earlier, problem])),
                None => baseline.changes.push(added(result, None)),
            }
        }
        baseline
            .changes
            .extend(matches.gone.iter().map(|result| removed(result, None)));
    }

    for earlier in &old.problems {
        let gone = take_handed_in(&mut old_results, &earlier.name);
        baseline
            .changes
            .extend(gone.iter().map(|result| removed(result, None)));
    }
    pairs
}

fn take_handed_in<'a>(
    results: &mut HashMap<&str, Vec<&'a SolutionResult>>,
    problem: &str,
) -> Vec<&'a SolutionResult> {
    let mut taken = results.remove(problem).unwrap_or_default();
    taken.retain(|result| !result.is_missing());
    taken
}

/// Compares the verdicts and the scores.
fn add_results(pair: &Pair, baseline: &mut Baseline) {
    let of_tests = verdicts::test_changes(pair);
    baseline.compared += verdicts::compared(pair);
    baseline
        .changes
        .extend(verdicts::whole_change(pair, &of_tests));
    baseline.changes.extend(scores::changes(pair));
    baseline.changes.extend(of_tests);

    if pair.new.contestant.is_none() {
        let has_same_data = |test: &str| pair.has_same_data(test);
        let scores =
            ScoreComparison::between(pair.problems[1], [pair.old, pair.new], has_same_data);
        baseline.scores.extend(scores);
    }
}

/// Compares time and memory.
fn add_usage(pairs: &[Pair], thresholds: Thresholds, baseline: &mut Baseline) {
    let mut unchanged = 0;
    for pair in pairs {
        let Pair { old, new, .. } = pair;
        if new.contestant.is_none() {
            baseline.times.push(usage::earlier_times(pair));
        }
        if is_same_submission(old, new) {
            unchanged += 1;
            continue;
        }
        if pair.still_fails_as_meant() {
            continue;
        }

        let usage = Usage { pair, thresholds };
        baseline.changes.extend(usage.changes());
        if usage.has_doubtful_wall_time() {
            baseline.notes.push(format!(
                "{}: the wall time of {} is not compared, as the host may have been busy",
                new.problem, new.solution
            ));
        }
    }

    if unchanged > 0 {
        baseline.notes.push(format!(
            "time and memory are not compared for {} whose source shows no change",
            counted(unchanged, "submission")
        ));
    }
}
