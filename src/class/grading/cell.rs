//! The points of one solution.

use std::collections::{HashMap, HashSet};

use super::attempts::{Solve, SubtaskBest, best_of_each_subtask, subtask_bests};
use crate::model::{
    ClassSummary, ProblemSummary, Ranking, Run, SolutionResult, Standing, Verdict, rounded,
};

/// What one solution earned.
#[derive(Clone, Copy)]
pub struct StandingsCell<'a> {
    pub problem: &'a ProblemSummary,
    pub result: &'a SolutionResult,
    /// Its index among the run's results.
    pub index: usize,
    pub rules: ClassSummary,
    /// False if an interruption may have cost it tests.
    is_finished: bool,
    has_scoring_rules: bool,
}

/// A cell for each of the run's results.
pub fn cells(run: &Run) -> impl Iterator<Item = StandingsCell<'_>> {
    let problems: HashMap<_, _> = run
        .problems
        .iter()
        .map(|problem| (&problem.name, problem))
        .collect();
    let scored: HashSet<_> = run
        .results
        .iter()
        .filter_map(|result| result.score.and(Some(&result.problem)))
        .collect();

    run.results
        .iter()
        .enumerate()
        .filter_map(move |(index, result)| {
            let is_finished = run.complete || result.count(Verdict::Skip) == 0;
            let problem = *problems.get(&result.problem)?;
            let has_scoring_rules = problem.max_score.is_some() || scored.contains(&problem.name);
            let rules = if result.contestant.is_some() {
                run.class.unwrap_or_default()
            } else {
                ClassSummary::default()
            };
            Some(StandingsCell {
                problem,
                result,
                index,
                rules,
                is_finished,
                has_scoring_rules,
            })
        })
}

/// The points of one attempt by itself.
pub fn attempt_points(
    problem: &ProblemSummary,
    has_scoring_rules: bool,
    result: &SolutionResult,
) -> Option<f64> {
    let rules = ClassSummary::default();
    StandingsCell {
        problem,
        result,
        index: 0,
        rules,
        is_finished: true,
        has_scoring_rules,
    }
    .judged_points()
}

impl StandingsCell<'_> {
    /// The points that count in the standings; nothing if they are not known.
    pub fn points(&self) -> Option<f64> {
        let attempts = &self.result.attempts;
        let earned = match (self.rules.standings, self.result.given_points()) {
            (Ranking::Icpc, _) => {
                return self
                    .solve()
                    .map(|solve| if solve.is_solved { 1.0 } else { 0.0 });
            }
            (_, Some(points)) => return Some(points),
            (Ranking::Ioi, None) if self.combines_attempts() => {
                best_of_each_subtask(attempts, self.max_points())?
            }
            (Ranking::Ioi | Ranking::Points, None) => self.judged_points()?,
        };

        Some(
            self.result
                .adjustment()
                .map_or(earned, |adjustment| rounded(earned + adjustment)),
        )
    }

    fn combines_attempts(&self) -> bool {
        self.rules.standings == Ranking::Ioi
            && self.result.given_points().is_none()
            && self.result.attempts.len() > 1
            && !self.problem.lower_is_better
    }

    /// The parts of which IOI standings make its points, if they come from several attempts.
    pub fn combined_subtasks(&self) -> Vec<SubtaskBest> {
        if !self.combines_attempts() {
            return Vec::new();
        }

        let attempts = &self.result.attempts;
        let bests = subtask_bests(attempts);
        let sum = rounded(bests.iter().map(|best| best.points).sum());
        let adds_up = best_of_each_subtask(attempts, self.max_points()) == Some(sum);
        if adds_up && bests.iter().any(|best| !attempts[best.attempt].counted) {
            bests
        } else {
            Vec::new()
        }
    }

    /// The score, else the number of tests passed; nothing if the fault is not the solution's.
    fn judged_points(&self) -> Option<f64> {
        let result = self.result;
        let verdict = match result.standing {
            Standing::Judged(verdict) => verdict,
            Standing::Missing => return Some(0.0),
            Standing::NotJudged(_) => return None,
        };
        if result.has_judge_error() {
            return None;
        }
        if verdict == Verdict::Ce {
            return Some(result.score.map_or(0.0, rounded));
        }
        if !self.is_finished {
            return None;
        }

        if let Some(score) = result.score {
            return Some(rounded(score));
        }
        // Tests passed are not the points of a problem that has scoring rules.
        if self.has_scoring_rules {
            return None;
        }
        if self.is_pass_fail() {
            let is_accepted = verdict == Verdict::Ac;
            return Some(if is_accepted { 1.0 } else { 0.0 });
        }

        // A contestant who was stopped early might have passed more tests.
        if result.contestant.is_some() && result.count(Verdict::Skip) > self.tests_left_out() {
            return None;
        }
        Some(result.count(Verdict::Ac) as f64)
    }

    /// Whether it is accepted without all the points, as a package with partial scores may have it.
    pub fn is_partial(&self) -> bool {
        let result = self.result;
        let falls_short = result
            .score
            .zip(self.problem.max_score)
            .is_some_and(|(score, most)| rounded(score) < rounded(most));
        result.verdict() == Verdict::Ac
            && (falls_short
                || (self.problem.max_score.is_none() && result.failures().next().is_some()))
    }

    /// Whether the contestant has solved the problem in full.
    pub fn is_solved(&self) -> bool {
        match self.points().zip(self.max_points()) {
            Some((points, most)) if most > 0.0 => points >= rounded(most),
            _ => self.result.verdict() == Verdict::Ac && !self.is_partial(),
        }
    }

    /// Whether it earns one point or none.
    pub fn is_pass_fail(&self) -> bool {
        self.rules.standings == Ranking::Icpc
            || (self.problem.pass_fail && self.result.contestant.is_some())
    }

    /// How many of the problem's tests `--test` did not choose.
    pub fn tests_left_out(&self) -> usize {
        self.problem.tests_left_out.unwrap_or(0)
    }

    /// The most points that it could earn, if there is a bound and all tests were chosen.
    pub fn max_points(&self) -> Option<f64> {
        if self.tests_left_out() > 0 {
            None
        } else if self.is_pass_fail() {
            Some(1.0)
        } else if self.has_scoring_rules {
            self.problem.max_score
        } else {
            Some(self.problem.test_count as f64)
        }
    }

    /// Whether and when the problem was solved; nothing if that is not known.
    pub fn solve(&self) -> Option<Solve> {
        let result = self.result;
        let timed = Solve::from_attempts(&result.attempts, self.rules.penalised);
        if let Some(points) = result.given_points() {
            let last = result
                .attempts
                .last()
                .and_then(|attempt| attempt.stamp.contest_time_ms);
            let solve = timed
                .filter(|solve| solve.is_solved)
                .unwrap_or(Solve::at(last, 0));
            return Some(Solve {
                is_solved: points > 0.0,
                ..solve
            });
        }

        let has_times = result
            .attempts
            .iter()
            .any(|attempt| attempt.stamp.contest_time_ms.is_some());
        if has_times {
            return timed;
        }

        let is_known = match result.standing {
            Standing::Judged(_) => !result.has_judge_error(),
            Standing::Missing => true,
            Standing::NotJudged(_) => false,
        };
        is_known.then_some(Solve {
            is_solved: result.verdict() == Verdict::Ac,
            ..Solve::at(None, 0)
        })
    }

    /// A number that is lower for the better of two cells on one problem; nothing for one that
    /// comes last.
    pub fn order(&self) -> Option<f64> {
        if !self.problem.lower_is_better || self.rules.standings == Ranking::Icpc {
            self.points().map(|points| -points)
        } else if self.result.verdict() == Verdict::Ac {
            self.points()
        } else {
            None
        }
    }
}
