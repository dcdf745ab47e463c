//! Who earned what. Every format takes its figures from here, so that all agree.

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
    pub cells: Vec<Option<Mark<'a>>>,
    pub rank: Option<usize>,
}

/// What one solution earned.
#[derive(Clone, Copy)]
pub struct Mark<'a> {
    pub problem: &'a ProblemSummary,
    pub result: &'a SolutionResult,
    /// Among the run's results.
    pub index: usize,
    /// False if an interruption may have cost it tests.
    is_finished: bool,
    has_scoring_rules: bool,
}

pub fn marks(run: &Run) -> impl Iterator<Item = Mark<'_>> {
    let problems: HashMap<_, _> = run.problems.iter().map(|problem| (&problem.name, problem)).collect();
    let scored: HashSet<_> = run.results.iter().filter_map(|result| result.score.and(Some(&result.problem))).collect();
    run.results.iter().enumerate().filter_map(move |(index, result)| {
        let is_finished = run.complete || result.count(Verdict::Skip) == 0;
        let problem = *problems.get(&result.problem)?;
        let has_scoring_rules = problem.max_score.is_some() || scored.contains(&problem.name);
        Some(Mark { problem, result, index, is_finished, has_scoring_rules })
    })
}

impl<'a> Standings<'a> {
    pub fn of(run: &'a Run) -> Self {
        let is_class = run.results.iter().any(|result| result.contestant.is_some());
        let marks: Vec<_> = marks(run).filter(|mark| mark.result.contestant.is_some() == is_class).collect();
        let judged: HashSet<_> = marks.iter().map(|mark| &mark.problem.name).collect();
        let problems: Vec<_> = run.problems.iter().filter(|problem| judged.contains(&problem.name)).collect();
        let mut rows = Vec::new();
        let mut places = HashMap::new();
        for mark in marks {
            let name = mark.result.contestant.as_ref().unwrap_or(&mark.result.solution);
            let place = *places.entry(name).or_insert_with(|| {
                rows.push(Row { name, cells: vec![None; problems.len()], rank: None });
                rows.len() - 1
            });
            let column = problems.iter().position(|problem| problem.name == mark.problem.name);
            rows[place].cells[column.expect("its problem was judged")] = Some(mark);
        }
        if is_class {
            rows.sort_by(|left, right| right.earned().total_cmp(&left.earned()));
            let totals: Vec<_> = rows.iter().filter_map(Row::total).collect();
            for row in &mut rows {
                row.rank = row.total().map(|total| totals.partition_point(|&other| other > total) + 1);
            }
        }
        Self { is_class, problems, rows }
    }

    pub fn has_open_totals(&self) -> bool {
        self.rows.iter().any(|row| row.total().is_none())
    }
}

pub const OPEN_TOTALS: &str = "A total with +? lacks work that could not be judged, and has no rank.";

impl Row<'_> {
    /// The points that are known. Rounded, so that equal totals tie in whatever order they add up.
    pub fn earned(&self) -> f64 {
        rounded(self.cells.iter().flatten().filter_map(Mark::points).sum())
    }

    /// Nothing while some of the work is not judged.
    pub fn total(&self) -> Option<f64> {
        self.cells.iter().flatten().all(|mark| mark.points().is_some()).then(|| self.earned())
    }

    pub fn total_text(&self) -> String {
        format!("{}{}", self.earned(), if self.total().is_some() { "" } else { "+?" })
    }

    pub fn rank_text(&self) -> String {
        self.rank.map_or("-".into(), |rank| rank.to_string())
    }
}

impl Mark<'_> {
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
