//! The standings in words, the same in every report.

use super::remarks;
use crate::class::grading::{Objective, Row, Standings, StandingsCell};
use crate::model::{Ranking, Standing, Verdict, rounded};

/// A group of tests in IOI standings, with its best points over all attempts.
pub struct BestGroup {
    pub name: String,
    pub points: f64,
    /// The number of the attempt that earned them, counted from 1.
    pub attempt: usize,
}

impl Standings<'_> {
    /// What a reader must know about the totals.
    pub fn notes(&self) -> Vec<&'static str> {
        let mut notes = Vec::new();
        match self.rows.first().map(|row| row.objective) {
            Some(Objective::Mixed) => {
                return vec![
                    "There are no totals or ranks, as a lower score is better in only some of the \
                     problems.",
                ];
            }
            Some(Objective::Lowest) => notes
                .push("A lower score is better. Ranks go by accepted problems, then by the total."),
            _ => {}
        }

        if self.rows.iter().any(|row| row.total().is_none()) {
            notes.push("A total with +? lacks work that could not be judged, and has no rank.");
        }
        if self.ranking == Ranking::Ioi {
            notes.push("Each group of tests counts with its best points over all attempts.");
        }
        notes
    }

    /// "Student" or "Contestant".
    pub fn person_heading(&self) -> String {
        let (initial, rest) = self.person_noun.split_at(1);
        initial.to_uppercase() + rest
    }

    pub fn total_heading(&self) -> &'static str {
        if self.ranking == Ranking::Icpc {
            "Solved"
        } else {
            "Total"
        }
    }

    /// The remarks of all cells, each with its contestant and problem.
    pub fn remarks(&self) -> Vec<String> {
        let mut all = Vec::new();
        for row in &self.rows {
            for cell in row.cells.iter().flatten() {
                for remark in cell.remarks() {
                    all.push(format!("{}, {}: {remark}", row.label(), cell.problem.name));
                }
            }
        }
        all
    }
}

impl Row<'_> {
    /// The name, with the id if another row has that name.
    pub fn label(&self) -> String {
        if self.has_namesake {
            self.person().to_string()
        } else {
            self.name.into()
        }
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
    /// The verdict, or why there is none. A later judge error is named too, as it puts the points
    /// in doubt.
    pub fn outcome(&self) -> String {
        if self.is_solved_by_an_attempt() {
            return Verdict::Ac.to_string();
        }

        let verdict = match self.result.standing {
            Standing::Judged(verdict) => verdict,
            Standing::Missing => return "missing".into(),
            Standing::NotJudged(_) if self.is_settled_by_override() => return "overridden".into(),
            Standing::NotJudged(_) => return "not judged".into(),
        };
        if verdict != Verdict::Je && self.result.has_judge_error() {
            format!("{verdict}, JE")
        } else {
            verdict.to_string()
        }
    }

    /// Whether it has no verdict, and the overrides give its points.
    pub fn is_settled_by_override(&self) -> bool {
        matches!(self.result.standing, Standing::NotJudged(_))
            && self.result.given_points().is_some()
    }

    /// Whether ICPC standings count it as solved, whichever attempt the result shows.
    fn is_solved_by_an_attempt(&self) -> bool {
        self.rules.standings == Ranking::Icpc
            && self.result.given_points().is_none()
            && self.points() == Some(1.0)
    }

    /// The verdict whose colour it takes.
    pub fn colour(&self) -> Verdict {
        if self.is_solved_by_an_attempt() {
            Verdict::Ac
        } else if self.result.has_judge_error() {
            Verdict::Je
        } else {
            self.result.verdict()
        }
    }

    /// The class that gives it its colour on a page.
    pub fn style(&self) -> &'static str {
        if self.is_partial() {
            "partial"
        } else if self.is_settled_by_override() {
            "overridden"
        } else {
            self.colour().code()
        }
    }

    /// Its points out of the most, such as "3/5", for a solution that ran. In a timed contest, when
    /// it was solved.
    pub fn fraction(&self) -> Option<String> {
        let result = self.result;
        if result.given_points().is_none() && result.adjustment().is_none() {
            if self.is_pass_fail() {
                return self.solve_time();
            }
            if result.is_missing()
                || (result.verdict() == Verdict::Ce && self.points() == Some(0.0))
            {
                return None;
            }
        }

        let points = self.points()?;
        Some(match self.denominator() {
            Some(most) => format!("{points}/{}", rounded(most)),
            None => points.to_string(),
        })
    }

    /// Such as "25 min +1", for a problem that was solved after one rejection.
    fn solve_time(&self) -> Option<String> {
        let solve = self.solve()?;
        if self.rules.standings != Ranking::Icpc || !solve.is_solved {
            return None;
        }

        let minute = solve.minute?;
        Some(match solve.rejections {
            0 => format!("{minute} min"),
            rejections => format!("{minute} min +{rejections}"),
        })
    }

    /// What its points are out of.
    fn denominator(&self) -> Option<f64> {
        let result = self.result;
        if self.is_pass_fail() || result.tests.is_empty() || result.verdict() == Verdict::Skip {
            self.max_points()
        } else if result.score.is_some() || self.problem.max_score.is_some() {
            self.problem.max_score
        } else {
            Some(result.tests.len().saturating_sub(self.tests_left_out()) as f64)
        }
    }

    /// A remark if the points were overridden or adjusted, or judging stopped before tests that
    /// might have earned some.
    pub fn caveat(&self) -> String {
        if self.is_settled_by_override() {
            return String::new();
        }
        if self.result.given_points().is_some() {
            return " (overridden)".into();
        }
        if self.result.adjustment().is_some() && self.points().is_some() {
            return " (adjusted)".into();
        }

        // The summary counts those that `--test` left out.
        match self.tests_not_run().saturating_sub(self.tests_left_out()) {
            0 => String::new(),
            count => format!(" ({count} not run)"),
        }
    }

    /// How many of the skipped tests might have earned points.
    pub fn tests_not_run(&self) -> usize {
        let skipped = self.result.count(Verdict::Skip);
        let counts_tests = !self.is_pass_fail() && self.result.score.is_none();
        if counts_tests && skipped < self.result.tests.len() {
            skipped
        } else {
            0
        }
    }

    /// Such as "3 attempts", unless there is one, or the time of a solve counts them already.
    pub fn attempts_mark(&self) -> Option<String> {
        let count = self.result.attempt_count();
        if count <= 1 || self.solve_time().is_some() {
            None
        } else if self.best_groups().is_empty() {
            Some(format!("{count} attempts"))
        } else {
            Some(format!("{count} attempts combined"))
        }
    }

    /// The whole cell, such as "WA 3/5, late, 2 attempts".
    pub fn label(&self) -> String {
        let mut label = self.outcome();
        if let Some(fraction) = self.fraction() {
            label += &format!(" {fraction}");
        }
        label += &self.caveat();

        if self.result.is_late() {
            label += ", late";
        }
        if let Some(attempts) = self.attempts_mark() {
            label += &format!(", {attempts}");
        }
        label
    }

    /// The groups that add up to its points, if those come from several attempts.
    pub fn best_groups(&self) -> Vec<BestGroup> {
        let bests = self.combined_subtasks();
        let mut groups = Vec::new();
        for (index, best) in bests.iter().enumerate() {
            let is_rest = index + 1 == bests.len();
            let name = match self.problem.subtasks.get(index) {
                Some(name) => name.clone(),
                None if is_rest && best.points == 0.0 => continue,
                None if is_rest => "other".into(),
                // Earlier releases did not save the names.
                None => format!("group {}", index + 1),
            };
            groups.push(BestGroup {
                name,
                points: rounded(best.points),
                attempt: best.attempt + 1,
            });
        }
        groups
    }

    /// What the overrides say, which attempts its points come from, and the verdicts that differ
    /// from a contest's own.
    fn remarks(&self) -> Vec<String> {
        let result = self.result;
        let mut all = Vec::from_iter(result.overridden.as_ref().and_then(remarks::on_override));

        let earned: Vec<_> = self
            .best_groups()
            .iter()
            .filter(|group| group.points > 0.0)
            .map(|group| {
                format!(
                    "{} for {} (attempt {})",
                    group.points, group.name, group.attempt
                )
            })
            .collect();
        if !earned.is_empty() {
            all.push(earned.join(" + "));
        }

        all.extend(
            result
                .attempts
                .iter()
                .filter_map(remarks::on_original_verdict),
        );
        all
    }
}
