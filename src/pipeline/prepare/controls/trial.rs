//! Judges one control, unless the cache knows how it does.

use serde::{Deserialize, Serialize};

use super::key;
use crate::class::grading::attempt_points;
use crate::execute::EntryResult;
use crate::model::{SolutionResult, Verdict};
use crate::pipeline::prepare::Preparer;
use crate::plan::Entry;
use crate::text::shortened;

/// How many lines and characters of a failure's message are quoted.
const MESSAGE_LINES: usize = 2;
const MESSAGE_WIDTH: usize = 160;

/// How a control did.
#[derive(Serialize, Deserialize)]
pub struct Trial {
    /// JE if any test got that, and SKIP if this host cannot judge it.
    pub verdict: Verdict,
    pub is_as_expected: bool,
    pub tests_passed: usize,
    /// What a contestant would get for it.
    pub points: Option<f64>,
    /// Where and how it failed, to follow its verdict in a message.
    pub reason: String,
}

/// Nothing if the run was interrupted.
pub fn judge(preparer: &Preparer, entry: Entry) -> Option<Trial> {
    let builder = preparer.local.builder;
    // Workers may be others in each run.
    let key = if preparer.judges_elsewhere {
        None
    } else {
        key::of_entry(builder, &entry)
    };
    let kept = key.as_ref().and_then(|key| builder.cache.result(key));
    if let Some(trial) = kept.and_then(|bytes| serde_json::from_slice(&bytes).ok()) {
        tracing::debug!(name = ?entry.solution.name, "control found in the cache");
        return Some(trial);
    }

    let judged = preparer.judging.results(&[entry]).pop()?;
    if preparer.judging.cancel.is_set() {
        return None;
    }

    let trial = Trial::new(&entry, &judged);
    if let Some(key) = key
        && trial.is_lasting(&judged.result)
        && let Ok(bytes) = serde_json::to_vec(&trial)
    {
        builder.cache.store_result(&key, &bytes);
    }
    Some(trial)
}

impl Trial {
    fn new(entry: &Entry, judged: &EntryResult) -> Self {
        let problem = entry.problem;
        let result = &judged.result;
        let verdict = if judged.lacks_library {
            Verdict::Skip
        } else if result.has_judge_error() {
            Verdict::Je
        } else {
            result.verdict()
        };

        let has_scoring_rules = problem.scoring.is_some() || problem.worth.is_some();
        let summary = entry.selection.summary(problem);
        Self {
            verdict,
            is_as_expected: result.as_expected != Some(false),
            tests_passed: result.count(Verdict::Ac),
            points: attempt_points(&summary, has_scoring_rules, result),
            reason: reason(result),
        }
    }

    /// Whether it would be the same next time. Load or a repair of the host may change a timeout, a
    /// judge error, and any failure of a solution that is meant to pass.
    fn is_lasting(&self, result: &SolutionResult) -> bool {
        self.is_as_expected
            && !matches!(self.verdict, Verdict::Je | Verdict::Skip)
            && result.count(Verdict::Tle) == 0
    }
}

fn reason(result: &SolutionResult) -> String {
    let error = result.tests.iter().find(|test| test.verdict == Verdict::Je);
    let (place, message) = match error.or(result.failures().next()) {
        Some(test) => (format!(" on test {}", test.name), &test.message),
        None => (String::new(), &result.message),
    };

    let Some(message) = message else {
        return place;
    };
    let lines: Vec<_> = message.lines().take(MESSAGE_LINES).collect();
    let quoted = shortened(lines.join(" ").as_bytes(), MESSAGE_WIDTH);
    format!("{place} ({quoted})")
}
