//! The table of who earned what.

use std::cmp::Ordering;
use std::collections::{HashMap, HashSet};

use super::attempts::Solve;
use super::{StandingsCell, cells};
use crate::model::{Person, ProblemSummary, Ranking, Run, Verdict, rounded};

/// A row for each contestant, and a column for each problem.
pub struct Standings<'a> {
    /// False if the run has no contestants, and a row is a solution.
    pub is_class: bool,
    /// What its people are called.
    pub person_noun: &'static str,
    pub ranking: Ranking,
    /// Ties are broken by penalty.
    pub has_penalties: bool,
    pub problems: Vec<&'a ProblemSummary>,
    /// The rows. A class has its best first, and equals in alphabetical order.
    pub rows: Vec<Row<'a>>,
}

pub struct Row<'a> {
    pub name: &'a str,
    pub id: Option<&'a str>,
    /// Another row has the same name.
    pub has_namesake: bool,
    /// Its cells, in the order of the problems.
    pub cells: Vec<Option<StandingsCell<'a>>>,
    pub rank: Option<usize>,
    pub objective: Objective,
}

/// Which total is the best.
#[derive(Clone, Copy, PartialEq)]
pub enum Objective {
    Highest,
    Lowest,
    /// The problems differ, so their points do not add up.
    Mixed,
}

impl<'a> Standings<'a> {
    /// The standings of a class. A run without contestants has no rows.
    pub fn from_run(run: &'a Run) -> Self {
        Self::new(run, false)
    }

    /// The same, except that without contestants each solution's name gets a row.
    pub fn with_solutions(run: &'a Run) -> Self {
        Self::new(run, true)
    }

    fn new(run: &'a Run, with_solutions: bool) -> Self {
        let is_class = run.results.iter().any(|result| result.contestant.is_some());
        let cells: Vec<_> = cells(run)
            .filter(|cell| cell.result.contestant.is_some() == is_class)
            .collect();
        let judged: HashSet<_> = cells.iter().map(|cell| &cell.problem.name).collect();
        let problems: Vec<_> = run
            .problems
            .iter()
            .filter(|problem| judged.contains(&problem.name))
            .collect();

        let class = run.class.unwrap_or_default();
        let ranking = class.standings;
        let mut attempts = cells.iter().flat_map(|cell| &cell.result.attempts);
        let has_penalties = ranking == Ranking::Icpc
            && attempts.any(|attempt| attempt.stamp.contest_time_ms.is_some());

        let mut rows = Vec::new();
        if is_class || with_solutions {
            rows = into_rows(cells, &problems, Objective::of(&problems, ranking));
        }
        if is_class {
            rank(&mut rows);
        }

        Self {
            is_class,
            person_noun: class.person_noun(),
            ranking,
            has_penalties,
            problems,
            rows,
        }
    }
}

impl Objective {
    fn of(problems: &[&ProblemSummary], ranking: Ranking) -> Self {
        let minimised = problems
            .iter()
            .filter(|problem| problem.lower_is_better)
            .count();
        if ranking == Ranking::Icpc || minimised == 0 {
            Self::Highest
        } else if minimised == problems.len() {
            Self::Lowest
        } else {
            Self::Mixed
        }
    }
}

/// A row for each contestant, or else for each solution's name.
fn into_rows<'a>(
    cells: Vec<StandingsCell<'a>>,
    problems: &[&ProblemSummary],
    objective: Objective,
) -> Vec<Row<'a>> {
    let columns: HashMap<_, _> = problems
        .iter()
        .map(|problem| &problem.name)
        .zip(0..)
        .collect();

    let mut rows = Vec::new();
    let mut places = HashMap::new();
    for cell in cells {
        let name = cell
            .result
            .contestant
            .as_ref()
            .unwrap_or(&cell.result.solution);
        let id = cell.result.contestant_id.as_deref();
        let place = *places.entry((name, id)).or_insert_with(|| {
            rows.push(Row {
                name,
                id,
                has_namesake: false,
                cells: vec![None; problems.len()],
                rank: None,
                objective,
            });
            rows.len() - 1
        });
        rows[place].cells[columns[&cell.problem.name]] = Some(cell);
    }

    let mut uses = HashMap::<_, usize>::new();
    for row in &rows {
        *uses.entry(row.name).or_default() += 1;
    }
    for row in &mut rows {
        row.has_namesake = uses[row.name] > 1;
    }
    rows
}

/// Puts the best row first, and gives a rank to each that has a total.
fn rank(rows: &mut [Row]) {
    rows.sort_by(|left, right| {
        let by_cost = left.cost().partial_cmp(&right.cost());
        by_cost
            .unwrap_or(Ordering::Equal)
            .then_with(|| left.person().alphabetical_order(&right.person()))
    });

    let costs: Vec<_> = rows
        .iter()
        .filter(|row| row.total().is_some())
        .map(Row::cost)
        .collect();
    for row in rows.iter_mut().filter(|row| row.total().is_some()) {
        let cost = row.cost();
        row.rank = Some(costs.partition_point(|&other| other < cost) + 1);
    }
}

impl Row<'_> {
    pub fn person(&self) -> Person {
        Person {
            name: self.name.into(),
            id: self.id.map(String::from),
        }
    }

    /// The points that are known. Rounded, so that equal totals tie in whatever order they add up.
    pub fn earned(&self) -> f64 {
        rounded(
            self.cells
                .iter()
                .flatten()
                .filter_map(StandingsCell::points)
                .sum(),
        )
    }

    /// The key to sort by, the best first: how many problems to be minimised it lacks, its points,
    /// its penalty, and the minute of its last solve.
    fn cost(&self) -> (usize, f64, u64, u64) {
        let rejected = self
            .cells
            .iter()
            .flatten()
            .filter(|cell| cell.result.verdict() != Verdict::Ac);
        let last_solve = self
            .solves()
            .filter_map(|(solve, _)| solve.minute)
            .max()
            .unwrap_or(0);

        match self.objective {
            Objective::Highest => (0, -self.earned(), self.penalty(), last_solve),
            Objective::Lowest => (rejected.count(), self.earned(), 0, 0),
            Objective::Mixed => (0, 0.0, 0, 0),
        }
    }

    /// The problems solved, in ICPC standings, each with the minutes that a rejection costs.
    fn solves(&self) -> impl Iterator<Item = (Solve, u64)> {
        let cells = self
            .cells
            .iter()
            .flatten()
            .filter(|cell| cell.rules.standings == Ranking::Icpc);
        cells
            .filter_map(|cell| Some((cell.solve()?, cell.rules.penalty_minutes)))
            .filter(|(solve, _)| solve.is_solved)
    }

    /// The penalty in minutes.
    pub fn penalty(&self) -> u64 {
        self.solves()
            .map(|(solve, minutes)| solve.penalty(minutes))
            .fold(0, u64::saturating_add)
    }

    /// The highest possible total, if every problem has one.
    pub fn max_total(&self) -> Option<f64> {
        self.cells
            .iter()
            .flatten()
            .map(StandingsCell::max_points)
            .sum::<Option<f64>>()
            .map(rounded)
    }

    /// The total's share of the highest possible one.
    pub fn share(&self) -> Option<f64> {
        Some(self.total()? / self.max_total().filter(|most| *most > 0.0)?)
    }

    /// The total, or nothing while some of the work is not judged, or if the problems' points do
    /// not add up.
    pub fn total(&self) -> Option<f64> {
        let is_known = self
            .cells
            .iter()
            .flatten()
            .all(|cell| cell.points().is_some());
        if is_known && self.objective != Objective::Mixed {
            Some(self.earned())
        } else {
            None
        }
    }
}
