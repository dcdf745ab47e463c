//! What the page's script draws. Tests are bare lists and the parts of failures are stored once,
//! since a class has many of both.

use std::collections::HashMap;

use serde::Serialize;
use serde_json::{Value, json};

use super::changes::{self, LinkedRow};
use super::override_rows;
use crate::class::grading::{StandingsCell, cells};
use crate::model::{
    AttemptResult, CandidateSource, GroupResult, Person, ProblemSummary, Run, TestResult, Verdict,
};
use crate::report::standings::BestGroup;
use crate::report::{diff, figures, remarks};
use crate::text::visible;

#[derive(Default, Serialize)]
pub struct Data {
    problems: Vec<Problem>,
    /// Messages, excerpts, lines of diffs, and the failures that list them by index.
    parts: Vec<Value>,
    /// The points of the plot of times.
    times: Vec<(usize, usize, f64, f64)>,
    /// Each part's index, by its JSON.
    #[serde(skip)]
    seen: HashMap<String, usize>,
}

#[derive(Serialize)]
struct Problem {
    facts: Value,
    solutions: Vec<Solution>,
}

#[derive(Serialize)]
struct Solution {
    #[serde(flatten)]
    facts: Value,
    tests: Vec<Test>,
}

/// Verdict, CPU milliseconds, KiB, index in `parts`, and score.
type Test = (Verdict, u64, u64, Option<usize>, Option<f64>);

impl Data {
    pub fn new(run: &Run, rows: &[LinkedRow]) -> Self {
        let mut data = Self {
            times: changes::times(run, rows),
            ..Self::default()
        };

        let mut changes = HashMap::<_, Vec<_>>::new();
        for LinkedRow { row, result, test } in rows {
            let change = json!([
                test,
                row.tone.name(),
                format!("{}, {}", row.cells[0], row.cells[4])
            ]);
            changes.entry(*result).or_default().push(change);
        }

        let mut by_problem = HashMap::<_, Vec<_>>::new();
        for cell in cells(run) {
            by_problem.entry(&cell.problem.name).or_default().push(cell);
        }

        for problem in &run.problems {
            let cells = by_problem.remove(&problem.name).unwrap_or_default();
            if cells.is_empty() {
                continue;
            }

            let facts = problem_facts(problem, &cells);
            let solutions = cells
                .iter()
                .map(|cell| {
                    data.solution(cell, changes.remove(&Some(cell.index)).unwrap_or_default())
                })
                .collect();
            data.problems.push(Problem { facts, solutions });
        }
        data
    }

    fn solution(&mut self, cell: &StandingsCell, changes: Vec<Value>) -> Solution {
        let result = cell.result;
        let test = |test: &TestResult| {
            (
                test.verdict,
                test.cpu_ms.round_ties_even() as u64,
                test.memory_kib,
                self.failure(test),
                test.score,
            )
        };
        Solution {
            facts: solution_facts(cell, changes),
            tests: result.tests.iter().map(test).collect(),
        }
    }

    fn failure(&mut self, test: &TestResult) -> Option<usize> {
        if test.message.is_none() && test.detail.is_none() {
            return None;
        }

        let mut detail = test.detail.as_deref().cloned().unwrap_or_default();
        let rows = detail
            .difference
            .take()
            .map(|difference| diff::rows(&difference))
            .unwrap_or_default();

        let mut parts = vec![self.part(&test.message), self.part(&detail)];
        parts.extend(rows.iter().map(|row| self.part(row)));
        Some(self.part(&parts))
    }

    fn part(&mut self, part: &impl Serialize) -> usize {
        *self
            .seen
            .entry(serde_json::to_string(part).expect("plain data is JSON"))
            .or_insert_with(|| {
                self.parts.push(json!(part));
                self.parts.len() - 1
            })
    }
}

/// A run names tests and groups only in its results, so they are taken from the fullest of `cells`.
fn problem_facts(problem: &ProblemSummary, cells: &[StandingsCell]) -> Value {
    let results = cells.iter().map(|cell| cell.result);
    let tests = results
        .clone()
        .map(|result| &result.tests)
        .max_by_key(|tests| tests.len());
    let groups = results
        .map(|result| &result.groups)
        .max_by_key(|groups| groups.len());

    let test_names = tests.into_iter().flatten().map(|test| visible(&test.name));
    let group = |group: &GroupResult| {
        let tests = problem.group_tests.get(&group.name)?;
        Some(json!({ "name": group.name, "most": group.max_score, "tests": tests }))
    };

    json!({
        "name": visible(&problem.name),
        "title": problem.title.as_ref().map(visible),
        "conditions": visible(figures::conditions(problem)),
        "timeLimit": problem.time_limit_ms,
        "memoryLimit": problem.memory_limit_kib,
        "tests": test_names.collect::<Vec<_>>(),
        "samples": problem.samples.iter().map(visible).collect::<Vec<_>>(),
        "groups": groups.into_iter().flatten().filter_map(group).collect::<Vec<_>>(),
    })
}

fn solution_facts(cell: &StandingsCell, changes: Vec<Value>) -> Value {
    let result = cell.result;
    let decision = result.overridden.as_ref().and_then(remarks::on_override);
    let mut remarks = remarks::on_work(result);
    remarks.extend(decision.clone());

    let attempt = |attempt: &AttemptResult| {
        json!({
            "name": visible(&attempt.solution),
            "verdict": attempt.verdict,
            "points": attempt.points,
            "counted": attempt.counted,
        })
    };
    let best_group = |group: &BestGroup| {
        json!({
            "name": group.name,
            "score": group.points,
            "attempt": group.attempt,
        })
    };
    let candidate = |candidate: &CandidateSource| {
        json!({
            "name": visible(&candidate.name),
            "source": candidate.source,
            "row": override_rows::for_file(cell, &candidate.name),
        })
    };

    let as_expected = if result.has_stated_expectation() {
        result.as_expected
    } else {
        None
    };

    json!({
        "id": cell.index,
        "name": visible(&result.solution),
        "key": visible(result.person().as_ref().map_or(&*result.solution, Person::key)),
        "contestant": result.person().map(|person| visible(person.to_string())),

        "verdict": result.verdict(),
        "colour": cell.style(),
        "outcome": cell.outcome(),
        "order": cell.order(),
        "fraction": cell.fraction().unwrap_or_default() + &cell.caveat(),
        "expected": result.expected,
        "asExpected": as_expected,
        "groups": result.groups,
        "changes": changes,

        "isLate": result.is_late(),
        "attempts": result.attempts.iter().map(attempt).collect::<Vec<_>>(),
        "attemptsMark": cell.attempts_mark(),
        "bestGroups": cell.best_groups().iter().map(best_group).collect::<Vec<_>>(),
        "remarks": remarks.iter().map(visible).collect::<Vec<_>>(),
        "decision": decision.map(visible),
        "candidates": result.candidates.iter().map(candidate).collect::<Vec<_>>(),
        "pointsRow": override_rows::for_points(cell),

        "message": result.message,
        "warnings": result.warnings,
        "toolchain": result.toolchain,
        "hosts": visible(result.hosts().join(", ")),
        "source": result.source,
    })
}
