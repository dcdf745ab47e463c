//! Which result and test each change since a baseline belongs to.

use std::collections::HashMap;

use crate::model::{Change, ChangeKind, Reading, Run, SolutionResult};
use crate::report::changes::{self, Row, Subject};

/// A change, with the indices of its result and its test, as far as this run has them.
pub struct LinkedRow<'a> {
    pub row: Row<'a>,
    pub result: Option<usize>,
    pub test: Option<usize>,
}

/// The indices of a result and a test, and the old and the new milliseconds.
type Point = (usize, usize, f64, f64);

pub fn rows(run: &Run) -> Vec<LinkedRow<'_>> {
    let Some(baseline) = &run.baseline else {
        return Vec::new();
    };

    let mut by_solution = HashMap::new();
    let mut by_person = HashMap::new();
    for (index, result) in run.results.iter().enumerate() {
        let name = result.contestant.as_ref();
        by_solution.insert((&result.problem, name, &result.solution), index);
        by_person.insert((&result.problem, name, &result.contestant_id), index);
    }

    let mut linked = Vec::new();
    for row in changes::rows(baseline) {
        let result = match row.subject {
            Subject::Grade(change) => by_person.get(&(
                &change.problem,
                Some(&change.contestant),
                &change.contestant_id,
            )),
            Subject::Result(change) => by_solution.get(&(
                &change.problem,
                change.contestant.as_ref(),
                &change.solution,
            )),
        };
        let result = result.copied();
        let test = result.and_then(|index| test_index(&run.results[index], row.subject));
        linked.push(LinkedRow { row, result, test });
    }
    linked
}

fn test_index(result: &SolutionResult, subject: Subject) -> Option<usize> {
    let Subject::Result(change) = subject else {
        return None;
    };
    let name = change.test.as_ref()?;
    result.tests.iter().position(|test| test.name == *name)
}

/// The points of the plot of times.
pub fn times(run: &Run, rows: &[LinkedRow]) -> Vec<Point> {
    let mut points = Vec::new();
    for earlier in run.baseline.iter().flat_map(|baseline| &baseline.times) {
        let is_same = |result: &SolutionResult| {
            result.contestant.is_none()
                && result.problem == earlier.problem
                && result.solution == earlier.solution
        };
        let Some(index) = run.results.iter().position(is_same) else {
            continue;
        };

        for (place, test) in run.results[index].tests.iter().enumerate() {
            if let Some(&old_ms) = earlier.cpu_ms.get(&test.name) {
                points.push((index, place, old_ms, test.cpu_ms));
            }
        }
    }

    // A class, and a run of the first release, keep only the times that changed.
    if points.is_empty() {
        return rows.iter().filter_map(changed_time).collect();
    }
    points
}

fn changed_time(linked: &LinkedRow) -> Option<Point> {
    match linked.row.subject {
        Subject::Result(&Change {
            kind: ChangeKind::Time,
            old: Some(Reading::Number(old_ms)),
            new: Some(Reading::Number(new_ms)),
            ..
        }) => Some((linked.result?, linked.test?, old_ms, new_ms)),
        _ => None,
    }
}
