//! Compares a run with a saved one, once its suspects have been measured again.

use super::output;
use super::session::Session;
use crate::judge::is_near_limit;
use crate::model::{Baseline, Change, ChangeKind, Run, TestResult, Verdict};
use crate::plan::Entry;
use crate::regression::{self, Threshold, Thresholds};
use crate::report::Progress;

const REMEASUREMENTS: usize = 3;

#[derive(clap::Args)]
pub struct ThresholdOptions {
    /// Time and memory change only by more than this share and this amount [default: 30%,20ms,4M]
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = Threshold::parse, help_heading = "Regression")]
    threshold: Vec<Threshold>,
}

impl ThresholdOptions {
    pub fn resolve(&self) -> Thresholds {
        Thresholds::new(&self.threshold)
    }
}

/// Having compared nothing is not the same as having found no regression.
pub fn attach(run: &mut Run, baseline: Baseline) {
    if baseline.compared == 0 && run.complete {
        let error = "the two runs have no result in common: problems and tests are matched by name";
        output::error(error);
        run.errors.push(error.into());
    }
    run.baseline = Some(baseline);
}

/// Noise only ever adds, so a suspect runs again, alone, and keeps the least that it needed.
pub fn compare(session: &Session, entries: &[Entry], old: &Run, run: &mut Run, thresholds: Thresholds) {
    let judge = session.judge;
    let mut baseline = regression::compare(old, run, thresholds);
    for _ in 0..REMEASUREMENTS {
        let is_suspect =
            |change: &&Change| change.regression && matches!(change.kind, ChangeKind::Time | ChangeKind::Memory);
        let mut suspects: Vec<_> = baseline.changes.iter().filter(is_suspect).collect();
        suspects.dedup_by(|one, other| (place(one), &one.test) == (place(other), &other.test));
        if suspects.is_empty() {
            break;
        }
        let progress = Progress::new(suspects.len() as u64);
        for suspect in suspects.into_iter().take_while(|_| !judge.cancel.is_set()) {
            let entry = entries.iter().find(|Entry { problem, solution, .. }| {
                (&problem.name, &solution.name, &solution.contestant) == place(suspect)
            });
            let results = run.results.iter_mut();
            let mut results =
                results.filter(|result| (&result.problem, &result.solution, &result.contestant) == place(suspect));
            let test = results
                .next()
                .and_then(|result| result.tests.iter_mut().find(|test| Some(&test.name) == suspect.test.as_ref()));
            if let (Some(entry), Some(test)) = (entry, test) {
                measure_again(session, entry, test);
            }
            progress.advance(1);
        }
        baseline = regression::compare(old, run, thresholds);
    }
    run.complete &= !judge.cancel.is_set();
    attach(run, baseline);
}

fn place(change: &Change) -> (&String, &String, &Option<String>) {
    (&change.problem, &change.solution, &change.contestant)
}

fn measure_again(session: &Session, entry: &Entry, result: &mut TestResult) -> Option<()> {
    let problem = entry.problem;
    let test = problem.tests.iter().position(|test| test.name == result.name)?;
    let again = session.venue.measure(entry, test).filter(|again| again.verdict == Verdict::Ac)?;
    if again.cpu_ms < result.cpu_ms {
        (result.cpu_ms, result.wall_ms, result.host) = (again.cpu_ms, again.wall_ms, again.host);
    }
    result.memory_kib = result.memory_kib.min(again.memory_kib);
    (result.near_limit, result.reused) = (is_near_limit(result, problem.limits.time), false);
    Some(())
}
