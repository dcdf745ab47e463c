//! Gives entries to an executor, and reports what is wrong in their results.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::witnesses::{Judged, Witnesses};
use crate::build::BuildError;
use crate::event::{Activity, Event, Observer, Progress};
use crate::execute::{EntryResult, Executor};
use crate::model::{Diagnostic, Reason, Standing};
use crate::plan::{Entry, Selection, Stopping};
use crate::sandbox::Cancel;

/// The results of jury solutions that need not be judged again, by problem and name.
pub type KnownResults = HashMap<(String, String), EntryResult>;

/// An executor, with the observer of its work and the switch that stops it.
#[derive(Clone, Copy)]
pub struct Judging<'a> {
    pub executor: &'a dyn Executor,
    pub cancel: &'a Cancel,
    pub observer: Observer<'a>,
}

impl Judging<'_> {
    /// The entries' results. Only their progress is reported, and a crash that may be the driver's
    /// is left as it is.
    pub fn results(&self, entries: &[Entry]) -> Vec<EntryResult> {
        let mut results = Vec::new();
        self.run_unknown(entries, &KnownResults::new(), |_, judged| {
            results.push(judged)
        });
        results
    }

    /// Calls `finished` with each entry's result, in order. Then reports the errors and warnings
    /// that they call for.
    pub fn judge<'e>(
        &self,
        entries: &[Entry<'e>],
        known: &KnownResults,
        mut finished: impl FnMut(&Entry<'e>, EntryResult),
    ) {
        let mut notes = Notes::default();
        let mut deliver = |settled: Vec<Judged<'e>>| {
            for Judged { entry, judged } in settled {
                notes.add(&entry, &judged);
                finished(&entry, judged);
            }
        };

        let mut witnesses = Witnesses::default();
        self.run_unknown(entries, known, |&entry, judged| {
            deliver(witnesses.add(Judged { entry, judged }));
        });
        self.run_trusted_solutions(&mut witnesses);
        deliver(witnesses.finish());

        let warnings: Vec<_> = notes.inexact_integers.into_values().collect();
        (self.observer)(Event::Warnings(&warnings));

        if !self.cancel.is_set() {
            // Skipping a solution is an error if the user named it, or if no other was judged.
            let skipped = if notes.has_judged {
                notes.skipped_named
            } else {
                notes.skipped
            };
            let errors: Vec<_> = skipped.into_iter().collect();
            (self.observer)(Event::Errors(&errors));
        }
    }

    /// Runs the trusted solutions on the tests on which a driver is still in doubt.
    fn run_trusted_solutions(&self, witnesses: &mut Witnesses) {
        for (problem, tests) in witnesses.tests_in_doubt() {
            let selection = &Selection::named(tests, Stopping::Never).unwrap_or_default();
            let entries = Entry::of_solutions(problem.trusted_solutions(), problem, selection);
            for (entry, judged) in entries.iter().zip(self.results(&entries)) {
                witnesses.note(entry, &judged);
            }
        }
    }

    /// Runs the entries whose results are not known, and puts the known ones in their places among
    /// them.
    fn run_unknown<'e>(
        &self,
        entries: &[Entry<'e>],
        known: &KnownResults,
        mut finished: impl FnMut(&Entry<'e>, EntryResult),
    ) {
        let mut unknown = Vec::new();
        let mut results = Vec::new();
        for entry in entries {
            let result = known_result(entry, known);
            if result.is_none() {
                unknown.push(*entry);
            }
            results.push(result);
        }
        let _progress = self.start_progress(&unknown);

        // Each new result is followed by the known ones that come next, which keeps the order.
        let mut rest = entries.iter().zip(results).peekable();
        let mut deliver = |judged: Option<EntryResult>| {
            if let Some(judged) = judged {
                finished(rest.next().expect("each result has its entry").0, judged);
            }
            while let Some((entry, Some(judged))) = rest.next_if(|(_, known)| known.is_some()) {
                finished(entry, judged);
            }
        };

        deliver(None);
        self.executor
            .run(&unknown, self.observer, &mut |judged| deliver(Some(judged)));
    }

    fn start_progress(&self, entries: &[Entry]) -> Progress<'_> {
        let tests = entries.iter().map(|entry| entry.problem.tests.len()).sum();
        Progress::start(self.observer, Activity::Judging { tests })
    }
}

/// The result that an entry gets without being run.
fn known_result(entry: &Entry, known: &KnownResults) -> Option<EntryResult> {
    let Entry {
        problem, solution, ..
    } = entry;
    if solution.contestant.is_some() {
        let obstacle = problem.class_obstacle.clone()?;
        let error = if obstacle.is_judge_error {
            BuildError::Fault(obstacle.why)
        } else {
            BuildError::Unavailable(obstacle.why)
        };
        return Some(EntryResult::unbuilt(entry, &error));
    }

    if solution.named {
        return None;
    }
    known
        .get(&(problem.name.clone(), solution.name.clone()))
        .cloned()
}

/// The warnings and errors that the results so far call for.
#[derive(Default)]
struct Notes {
    /// The first integer that passed for another, in each problem.
    inexact_integers: BTreeMap<String, Diagnostic>,
    has_judged: bool,
    skipped: BTreeSet<Diagnostic>,
    skipped_named: BTreeSet<Diagnostic>,
}

impl Notes {
    fn add(&mut self, entry: &Entry, judged: &EntryResult) {
        let result = &judged.result;
        let problem = &result.problem;
        let solution = &result.solution;

        if let Some((answer, output)) = &judged.deviation.inexact_integer {
            let message = format!(
                "{problem}: the package's tolerance applies to integers too, so {output} from \
                 {solution} passed for {answer}"
            );
            self.inexact_integers
                .entry(problem.clone())
                .or_insert(Diagnostic::general(message));
        }

        let Standing::NotJudged(reason) = result.standing else {
            self.has_judged = true;
            return;
        };
        if reason == Reason::Unchecked && entry.problem.runs_unanswered {
            return;
        }
        // Whether skipping a contestant's work is an error depends on their other attempts, and on
        // the overrides.
        if result.contestant.is_some() {
            return;
        }

        let why = result.message.as_deref().unwrap_or_default();
        let what = if reason == Reason::Unchecked {
            "is not fully judged"
        } else {
            "was not judged"
        };
        let error = Diagnostic::general(format!("{solution} {what}: {why}"));
        if entry.solution.named || reason == Reason::Unchecked {
            self.skipped_named.insert(error.clone());
        }
        self.skipped.insert(error);
    }
}
