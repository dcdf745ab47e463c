//! The points of one solution.

use std::collections::{HashMap, HashSet};

use crate::model::{ProblemSummary, Run, SolutionResult, Verdict, rounded};

/// What one solution earned.
#[derive(Clone, Copy)]
pub struct StandingsCell<'a> {
    pub problem: &'a ProblemSummary,
    pub result: &'a SolutionResult,
    /// Its index among the run's results.
    pub index: usize,
    /// False if an interruption may have cost it tests.
    is_finished: bool,
    has_scoring_rules: bool,
}

/// A cell for each of the run's results.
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

impl StandingsCell<'_> {
    /// The score, else the number of tests passed; nothing if the fault is not the solution's.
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

    /// A number that is lower for the better of two cells on one problem; nothing for one that comes last.
    pub fn order(&self) -> Option<f64> {
        if !self.problem.lower_is_better {
            self.points().map(|points| -points)
        } else if self.result.verdict == Verdict::Ac {
            self.points()
        } else {
            None
        }
    }
}
