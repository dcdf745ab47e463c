//! Judges a list of entries while showing the results, and gives the run.

use std::collections::BTreeSet;
use std::time::{Instant, SystemTime};

use super::host::this_host;
use super::output;
use crate::judge::Judge;
use crate::model::{Problem, ProblemSummary, Run, SCHEMA, SolutionResult, Verdict};
use crate::plan::Entry;
use crate::report::Progress;
use crate::schedule;

pub struct Session<'a> {
    pub judge: &'a Judge<'a>,
    pub workers: usize,
    started: SystemTime,
    clock: Instant,
}

impl<'a> Session<'a> {
    pub fn new(judge: &'a Judge<'a>, workers: usize) -> Self {
        Self { judge, workers, started: SystemTime::now(), clock: Instant::now() }
    }

    /// `show` may add to a result, and gives the text to print for it.
    pub fn judge(
        &self,
        problems: &[Problem],
        entries: &[Entry],
        mut show: impl FnMut(&Entry, &mut SolutionResult) -> String,
    ) -> Run {
        let mut results = Vec::new();
        let progress = Progress::new(entries.iter().map(|entry| entry.problem.tests.len() as u64).sum());
        schedule::run(self.judge, entries, self.workers, &|tests| progress.advance(tests), |index, mut result| {
            let text = show(&entries[index], &mut result);
            progress.above(|| output::print(&text));
            results.push(result);
        });
        drop(progress);
        let complete = !self.judge.cancel.is_set();
        let errors = if complete { unjudged(&results, entries) } else { Vec::new() };
        output::errors(&errors);
        Run {
            schema: SCHEMA,
            version: env!("CARGO_PKG_VERSION").into(),
            started: humantime::format_rfc3339_seconds(self.started).to_string(),
            duration_ms: self.clock.elapsed().as_micros() as f64 / 1000.0,
            host: this_host(),
            sandbox: self.judge.isolation,
            complete,
            problems: problems.iter().map(ProblemSummary::from).collect(),
            results,
            errors,
            warnings: Vec::new(),
        }
    }
}

/// Skipping a solution is an error if the user named it, or if no other was judged.
fn unjudged(results: &[SolutionResult], entries: &[Entry]) -> Vec<String> {
    let skipped = results.iter().zip(entries).filter(|(result, _)| result.verdict == Verdict::Skip);
    let is_all = skipped.clone().count() == entries.len();
    let errors = skipped.filter(|(_, entry)| is_all || entry.solution.named).map(|(result, _)| {
        let owner = result.contestant.as_ref().map(|name| format!("{name}: ")).unwrap_or_default();
        format!("{owner}{} was not judged: {}", result.solution, result.message.as_deref().unwrap_or_default())
    });
    errors.collect::<BTreeSet<_>>().into_iter().collect()
}
