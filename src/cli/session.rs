//! Judges a list of entries while showing the results, and gives the run.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::time::{Instant, SystemTime};

use super::host::this_host;
use super::output;
use super::venue::Venue;
use crate::judge::Judge;
use crate::model::{Problem, ProblemSummary, Run, SCHEMA, SolutionResult, Verdict, show_time};
use crate::plan::{Entry, Selection, Stopping};
use crate::report::Progress;
use crate::report::terminal::paint::{DIM, paint};
use crate::schedule::{EntryResult, inference};

pub struct Session<'a> {
    pub judge: &'a Judge<'a>,
    pub venue: Venue<'a>,
    started: SystemTime,
    clock: Instant,
    /// Jury solutions that have been judged already, by problem and name.
    settled: HashMap<(String, String), EntryResult>,
    /// The largest error that a tolerance let through in an accepted solution, by problem.
    pub float_errors: BTreeMap<String, f64>,
}

impl<'a> Session<'a> {
    pub fn new(judge: &'a Judge<'a>, workers: usize) -> Self {
        let (settled, float_errors) = Default::default();
        Self {
            judge,
            venue: Venue::Here(judge, workers),
            started: SystemTime::now(),
            clock: Instant::now(),
            settled,
            float_errors,
        }
    }

    /// The tests that the user chose have no bearing on the limit.
    ///
    /// Gives an error for each problem whose limit cannot be inferred. It keeps the default.
    #[must_use]
    pub fn infer_time_limits(&mut self, problems: &mut [Problem], selection: &Selection) -> Vec<String> {
        let mut errors = Vec::new();
        let stopping = if selection.stopping == Stopping::Never { Stopping::Never } else { Stopping::WhenSettled };
        let is_reusable = selection.tests.is_empty() && selection.stopping == stopping;
        for problem in problems
            .iter_mut()
            .filter(|problem| problem.timing.infer_in_steps_of.is_some() && selection.touches(problem))
        {
            problem.limits.time = inference::PROVISIONAL_LIMIT;
            let bounding: Vec<_> = problem
                .solutions
                .iter()
                .filter_map(|solution| Some((solution, inference::selection(problem, solution, stopping)?)))
                .collect();
            let entries: Vec<_> =
                bounding.iter().map(|(solution, selection)| Entry { problem, solution, selection }).collect();
            let judged = self.quietly(&entries);
            if self.judge.cancel.is_set() {
                break;
            }
            let results = entries.iter().zip(&judged).map(|(entry, judged)| (entry.solution, &judged.result));
            let slowest = inference::slowest(problem, results).map(|(time, name)| (time, name.to_owned()));
            let were_whole: Vec<_> = bounding.iter().map(|(_, selection)| selection.tests.is_empty()).collect();
            let is_inferred = inference::set_limit(problem, slowest);
            let (name, limit) = (&problem.name, show_time(problem.limits.time));
            if is_inferred {
                let origin = &problem.origins["time_limit"];
                output::print(&(paint(DIM, format!("{name}: the time limit is inferred as {limit}: {origin}")) + "\n"));
            } else {
                errors.push(format!(
                    "{name} states no time limit, and no accepted solution runs here to infer one from; give one with -t"
                ));
            }
            let standing = judged
                .into_iter()
                .zip(were_whole)
                .filter(|&(_, was_whole)| is_reusable && was_whole)
                .filter_map(|(judged, _)| inference::under_real_limit(problem, judged));
            self.settled
                .extend(standing.map(|judged| ((problem.name.clone(), judged.result.solution.clone()), judged)));
        }
        errors
    }

    /// Shows only a progress bar.
    pub fn quietly(&self, entries: &[Entry]) -> Vec<EntryResult> {
        let mut results = Vec::new();
        let progress = progress(entries);
        self.venue.run(entries, &|_| None, &progress, |_, judged| results.push(judged));
        results
    }

    /// `show` may add to a result, and gives the text to print for it.
    pub fn judge(
        &mut self,
        problems: &[Problem],
        entries: &[Entry],
        mut show: impl FnMut(&Entry, &mut SolutionResult) -> String,
    ) -> Run {
        let (mut results, mut warnings) = (Vec::new(), BTreeMap::new());
        let progress = progress(entries);
        let settled = |entry: &Entry| {
            self.settled
                .get(&(entry.problem.name.clone(), entry.solution.name.clone()))
                .filter(|_| !entry.solution.named)
                .cloned()
        };
        self.venue.run(entries, &settled, &progress,
            |index, judged| {
                let EntryResult { mut result, deviation } = judged;
                if result.verdict == Verdict::Ac {
                    let largest = self.float_errors.entry(result.problem.clone()).or_default();
                    *largest = largest.max(deviation.largest);
                }
                if let Some((answer, output)) = deviation.inexact_integer {
                    let (problem, solution) = (&result.problem, &result.solution);
                    let warning = format!(
                        "{problem}: the package's tolerance applies to integers too, so {output} from {solution} passed for {answer}"
                    );
                    warnings.entry(problem.clone()).or_insert(warning);
                }
                let text = show(&entries[index], &mut result);
                progress.above(|| output::print(&text));
                results.push(result);
            },
        );
        drop(progress);
        let complete = !self.judge.cancel.is_set();
        let unjudged = if complete { unjudged(&results, entries) } else { Vec::new() };
        let mut warnings: Vec<_> = warnings.into_values().collect();
        output::warnings(&warnings);
        let (sandbox, misgivings) = self.venue.conditions();
        warnings.extend(misgivings);
        output::errors(&unjudged);
        Run {
            schema: SCHEMA,
            version: env!("CARGO_PKG_VERSION").into(),
            started: humantime::format_rfc3339_seconds(self.started).to_string(),
            duration_ms: self.clock.elapsed().as_micros() as f64 / 1000.0,
            host: this_host(),
            sandbox,
            complete,
            problems: problems.iter().map(ProblemSummary::from).collect(),
            results,
            errors: unjudged,
            warnings,
            baseline: None,
        }
    }
}

fn progress(entries: &[Entry]) -> Progress {
    Progress::new(entries.iter().map(|entry| entry.problem.tests.len() as u64).sum())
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
