//! The grades that differ between two runs.

use std::collections::HashMap;

use super::cells;
use crate::model::{GradeChange, Ranking, Run, rounded};

/// The changes for the contestants and problems that both runs have.
pub fn changed_grades(old: &Run, new: &Run) -> Vec<GradeChange> {
    let earlier = cells(old).filter_map(|cell| {
        Some((
            (&cell.problem.name, cell.result.person()?.key().to_owned()),
            (cell.points(), cell.max_points()),
        ))
    });
    let earlier: HashMap<_, _> = earlier.collect();

    let mut changes = Vec::new();
    for cell in cells(new) {
        let Some(person) = cell.result.person() else {
            continue;
        };
        let key = (&cell.problem.name, person.key().to_owned());
        let Some(&(old, old_max)) = earlier.get(&key) else {
            continue;
        };

        let (old_max, new_max) = changed_maximum(old_max, cell.max_points()).unzip();
        let change = GradeChange {
            problem: cell.problem.name.clone(),
            contestant: person.name,
            contestant_id: person.id,
            old,
            new: cell.points(),
            old_max,
            new_max,
            lower_is_better: cell.problem.lower_is_better && cell.rules.standings != Ranking::Icpc,
        };
        let [before, after] = change.comparable();
        if before != after {
            changes.push(change);
        }
    }
    changes
}

/// Both maximums, if they differ and each has shares.
fn changed_maximum(old: Option<f64>, new: Option<f64>) -> Option<(f64, f64)> {
    let old = rounded(old?);
    let new = rounded(new?);
    (old != new && old > 0.0 && new > 0.0).then_some((old, new))
}
