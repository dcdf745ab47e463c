//! The grades that differ between two runs.

use std::collections::HashMap;

use super::cells;
use crate::model::{GradeChange, Ranking, Run};

/// The changes for the contestants and problems that both runs have.
pub fn changed_grades(old: &Run, new: &Run) -> Vec<GradeChange> {
    let earlier = cells(old).filter_map(|cell| {
        Some((
            (&cell.problem.name, cell.result.person()?.key().to_owned()),
            cell.points(),
        ))
    });
    let earlier: HashMap<_, _> = earlier.collect();

    let mut changes = Vec::new();
    for cell in cells(new) {
        if let Some(person) = cell.result.person()
            && let Some(&old) = earlier.get(&(&cell.problem.name, person.key().to_owned()))
            && old != cell.points()
        {
            let problem = cell.problem.name.clone();
            changes.push(GradeChange {
                problem,
                contestant: person.name,
                contestant_id: person.id,
                old,
                new: cell.points(),
                lower_is_better: cell.problem.lower_is_better
                    && cell.rules.standings != Ranking::Icpc,
            });
        }
    }
    changes
}
