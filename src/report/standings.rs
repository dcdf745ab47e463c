//! The standings in words, the same in every report.

use crate::grading::{Objective, Row, Standings, StandingsCell};
use crate::model::{Verdict, rounded};

impl Standings<'_> {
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

    /// Its points out of the most, such as "3/5", for a solution that ran.
    pub fn fraction(&self) -> Option<String> {
        let Self { problem, result, .. } = self;
        if result.missing || result.verdict == Verdict::Ce {
            return None;
        }
        let points = self.points()?;
        let most = if result.score.is_some() { problem.max_score } else { Some(result.tests.len() as f64) };
        Some(most.map_or(points.to_string(), |most| format!("{points}/{}", rounded(most))))
    }

    /// A remark if tests were left out that might have earned points.
    pub fn caveat(&self) -> String {
        let not_run = self.result.count(Verdict::Skip);
        let could_earn_more = self.result.score.is_none() && (1..self.result.tests.len()).contains(&not_run);
        if could_earn_more { format!(" ({not_run} not run)") } else { String::new() }
    }

    /// The whole cell, such as "WA 3/5".
    pub fn label(&self) -> String {
        self.outcome() + &self.fraction().map(|fraction| format!(" {fraction}")).unwrap_or_default() + &self.caveat()
    }
}
