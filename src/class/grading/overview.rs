//! How a whole class did on each problem.

use std::cmp::Reverse;

use super::mistakes::{SharedMistake, shared_mistakes};
use super::{Standings, StandingsCell};
use crate::model::{ClassSummary, ProblemSummary, Verdict, rounded};

/// The figures of one problem.
pub struct Overview<'a> {
    pub problem: &'a ProblemSummary,
    pub class: ClassSummary,
    pub contestants: usize,
    pub solved: usize,
    pub missing: usize,
    pub not_judged: usize,
    pub not_compiled: usize,
    /// The points for the work that was handed in and judged, the lowest first.
    pub points: Vec<f64>,
    /// The tests that anybody fails, the most failed first.
    pub failed_tests: Vec<FailedTest<'a>>,
    /// The commonest first.
    pub mistakes: Vec<SharedMistake<'a>>,
}

pub struct FailedTest<'a> {
    pub name: &'a str,
    pub failed: usize,
    /// How many were run on it.
    pub tried: usize,
}

impl<'a> Standings<'a> {
    /// An overview of each problem, if there are contestants to compare.
    pub fn overviews(&self) -> Vec<Overview<'a>> {
        if !self.is_class || self.rows.len() <= 1 {
            return Vec::new();
        }

        let column = |(index, problem): (usize, &&'a ProblemSummary)| {
            let cells = self.rows.iter().filter_map(|row| row.cells[index]);
            Overview::new(problem, &cells.collect::<Vec<_>>())
        };
        self.problems.iter().enumerate().map(column).collect()
    }
}

impl<'a> Overview<'a> {
    fn new(problem: &'a ProblemSummary, cells: &[StandingsCell<'a>]) -> Self {
        let count = |has: fn(&StandingsCell) -> bool| cells.iter().filter(|cell| has(cell)).count();
        let mut points: Vec<_> = cells
            .iter()
            .filter(|cell| !cell.result.is_missing())
            .filter_map(StandingsCell::points)
            .collect();
        points.sort_by(f64::total_cmp);

        // What was not judged may have run the wrong file.
        let judged: Vec<_> = cells
            .iter()
            .copied()
            .filter(|cell| cell.result.verdict() != Verdict::Skip)
            .collect();

        Self {
            problem,
            class: cells.first().map(|cell| cell.rules).unwrap_or_default(),
            contestants: cells.len(),
            solved: count(|cell| cell.is_solved()),
            missing: count(|cell| cell.result.is_missing()),
            not_judged: count(|cell| cell.points().is_none()),
            not_compiled: count(|cell| cell.result.verdict() == Verdict::Ce),
            points,
            failed_tests: failed_tests(&judged),
            mistakes: shared_mistakes(&judged),
        }
    }

    /// The lowest, the median and the highest points.
    pub fn spread(&self) -> Option<[f64; 3]> {
        let points = &self.points;
        let count = points.len();
        Some([
            *points.first()?,
            rounded(f64::midpoint(points[(count - 1) / 2], points[count / 2])),
            points[count - 1],
        ])
    }
}

fn failed_tests<'a>(cells: &[StandingsCell<'a>]) -> Vec<FailedTest<'a>> {
    let mut tests = Vec::new();
    for (index, test) in cells
        .iter()
        .flat_map(|cell| cell.result.tests.iter().enumerate())
    {
        if index == tests.len() {
            tests.push(FailedTest {
                name: &test.name,
                failed: 0,
                tried: 0,
            });
        }
        tests[index].failed += usize::from(test.is_rejected());
        tests[index].tried += usize::from(test.is_rejected() || test.verdict == Verdict::Ac);
    }

    tests.retain(|test| test.failed > 0);
    tests.sort_by_key(|test| Reverse(test.failed));
    tests
}
