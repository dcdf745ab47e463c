//! Who earned what. Every format takes its figures from here, so that all agree.

use std::cmp::Ordering;
use std::collections::{HashMap, HashSet};

use crate::model::{ProblemSummary, Run, SolutionResult, Verdict, rounded};

pub struct Standings<'a> {
    /// False if the run has no contestants, and a row is a solution.
    pub is_class: bool,
    pub problems: Vec<&'a ProblemSummary>,
    /// A class has its best first.
    pub rows: Vec<Row<'a>>,
}

pub struct Row<'a> {
    pub name: &'a str,
    /// In the order of the problems.
    pub cells: Vec<Option<StandingsCell<'a>>>,
    pub rank: Option<usize>,
    objective: Objective,
}

/// Which total is the best.
#[derive(Clone, Copy, PartialEq)]
enum Objective {
    Highest,
    Lowest,
    /// The problems differ, so their points do not add up.
    Mixed,
}

/// What one solution earned.
#[derive(Clone, Copy)]
pub struct StandingsCell<'a> {
    pub problem: &'a ProblemSummary,
    pub result: &'a SolutionResult,
    /// Among the run's results.
    pub index: usize,
    /// False if an interruption may have cost it tests.
    is_finished: bool,
    has_scoring_rules: bool,
}

pub fn cells(run: &Run) -> impl Iterator<Item = StandingsCell<'_>> {
    let problems: HashMap<_, _> = run.problems.iter().map(|problem| (&problem.name, problem)).collect();
    let scored: HashSet<_> = run.results.iter().filter_map(|result| result.score.and(Some(&result.problem))).collect();
    run.results.iter().enumerate().filter_map(move |(index, result)| {
        let is_finished = run.complete || result.count(Verdict::Skip) == 0;
        let problem = *problems.get(&result.problem)?;
        let has_scoring_rules = problem.max_score.is_some() || scored.contains(&problem.name);
        Some(StandingsCell { problem, result, index, is_finished, has_scoring_rules })
    })
}

impl<'a> Standings<'a> {
    /// Only a class gets rows.
    pub fn from_run(run: &'a Run) -> Self {
        Self::new(run, false)
    }

    /// Without contestants, each solution's name gets a row.
    pub fn with_solutions(run: &'a Run) -> Self {
        Self::new(run, true)
    }

    fn new(run: &'a Run, with_solutions: bool) -> Self {
        let is_class = run.results.iter().any(|result| result.contestant.is_some());
        let cells: Vec<_> = cells(run).filter(|cell| cell.result.contestant.is_some() == is_class).collect();
        let judged: HashSet<_> = cells.iter().map(|cell| &cell.problem.name).collect();
        let problems: Vec<_> = run.problems.iter().filter(|problem| judged.contains(&problem.name)).collect();
        let mut rows = Vec::new();
        if !is_class && !with_solutions {
            return Self { is_class, problems, rows };
        }
        let objective = match problems.iter().filter(|problem| problem.lower_is_better).count() {
            0 => Objective::Highest,
            count if count == problems.len() => Objective::Lowest,
            _ => Objective::Mixed,
        };
        let columns: HashMap<_, _> = problems.iter().map(|problem| &problem.name).zip(0..).collect();
        let mut places = HashMap::new();
        for cell in cells {
            let name = cell.result.contestant.as_ref().unwrap_or(&cell.result.solution);
            let place = *places.entry(name).or_insert_with(|| {
                rows.push(Row { name, cells: vec![None; problems.len()], rank: None, objective });
                rows.len() - 1
            });
            rows[place].cells[columns[&cell.problem.name]] = Some(cell);
        }
        if is_class {
            rows.sort_by(|left, right| left.cost().partial_cmp(&right.cost()).unwrap_or(Ordering::Equal));
            let costs: Vec<_> = rows.iter().filter(|row| row.total().is_some()).map(Row::cost).collect();
            for row in rows.iter_mut().filter(|row| row.total().is_some()) {
                let cost = row.cost();
                row.rank = Some(costs.partition_point(|&other| other < cost) + 1);
            }
        }
        Self { is_class, problems, rows }
    }

    /// What a reader must know about the totals.
    pub fn notes(&self) -> Vec<&'static str> {
        let mut notes = Vec::new();
        match self.rows.first().map(|row| row.objective) {
            Some(Objective::Mixed) => {
                return vec!["There are no totals or ranks, as a lower score is better in only some of the problems."];
            }
            Some(Objective::Lowest) => {
                notes.push("A lower score is better. Ranks go by accepted problems, then by the total.")
            }
            _ => {}
        }
        if self.rows.iter().any(|row| row.total().is_none()) {
            notes.push("A total with +? lacks work that could not be judged, and has no rank.");
        }
        notes
    }
}

impl Row<'_> {
    /// The points that are known. Rounded, so that equal totals tie in whatever order they add up.
    fn earned(&self) -> f64 {
        rounded(self.cells.iter().flatten().filter_map(StandingsCell::points).sum())
    }

    /// The lower, the better: how many problems to be minimised it lacks, and its points with the sign for that.
    fn cost(&self) -> (usize, f64) {
        let rejected = self.cells.iter().flatten().filter(|cell| cell.result.verdict != Verdict::Ac);
        match self.objective {
            Objective::Highest => (0, -self.earned()),
            Objective::Lowest => (rejected.count(), self.earned()),
            Objective::Mixed => (0, 0.0),
        }
    }

    /// Nothing while some of the work is not judged, or if the problems' points do not add up.
    pub fn total(&self) -> Option<f64> {
        let is_known = self.cells.iter().flatten().all(|cell| cell.points().is_some());
        (is_known && self.objective != Objective::Mixed).then(|| self.earned())
    }

    pub fn total_text(&self) -> String {
        match self.total() {
            Some(total) => total.to_string(),
            None if self.objective == Objective::Mixed => "-".into(),
            None => format!("{}+?", self.earned()),
        }
    }

    pub fn rank_text(&self) -> String {
        self.rank.map_or("-".into(), |rank| rank.to_string())
    }
}

impl StandingsCell<'_> {
    /// The score, else the number of tests passed. Nothing if the fault is not the solution's.
    pub fn points(&self) -> Option<f64> {
        let result = self.result;
        match result.verdict {
            _ if result.missing => Some(0.0),
            Verdict::Skip => None,
            _ if result.has_judge_error() => None,
            Verdict::Ce => Some(result.score.map_or(0.0, rounded)),
            _ if !self.is_finished => None,
            _ if result.score.is_some() => result.score.map(rounded),
            // Tests passed are not the points of a problem that has scoring rules.
            _ if self.has_scoring_rules => None,
            _ => Some(result.count(Verdict::Ac) as f64),
        }
    }

    /// A number that is lower for the better of two marks on one problem. Nothing for one that comes last.
    pub fn order(&self) -> Option<f64> {
        if !self.problem.lower_is_better {
            self.points().map(|points| -points)
        } else if self.result.verdict == Verdict::Ac {
            self.points()
        } else {
            None
        }
    }

    /// The verdict, or why there is none. A later judge error is named too, as it puts the points in doubt.
    pub fn outcome(&self) -> String {
        match self.result.verdict {
            _ if self.result.missing => "missing".into(),
            Verdict::Skip => "not judged".into(),
            verdict if verdict != Verdict::Je && self.result.has_judge_error() => format!("{verdict}, JE"),
            verdict => verdict.to_string(),
        }
    }

    /// The verdict whose colour it takes.
    pub fn colour(&self) -> Verdict {
        if self.result.has_judge_error() { Verdict::Je } else { self.result.verdict }
    }

    /// Such as "3/5", for a solution that ran.
    pub fn fraction(&self) -> Option<String> {
        let Self { problem, result, .. } = self;
        let points = self.points().filter(|_| !result.missing && result.verdict != Verdict::Ce)?;
        let most = if result.score.is_some() { problem.max_score } else { Some(result.tests.len() as f64) };
        Some(most.map_or(points.to_string(), |most| format!("{points}/{}", rounded(most))))
    }

    /// Says if tests were left out that might have earned points.
    pub fn caveat(&self) -> String {
        let not_run = self.result.count(Verdict::Skip);
        let could_earn_more = self.result.score.is_none() && (1..self.result.tests.len()).contains(&not_run);
        if could_earn_more { format!(" ({not_run} not run)") } else { String::new() }
    }

    /// Such as "WA 3/5".
    pub fn label(&self) -> String {
        self.outcome() + &self.fraction().map(|fraction| format!(" {fraction}")).unwrap_or_default() + &self.caveat()
    }
}
