//! Makes the [`Run`] while solutions are judged.

use std::cmp::Ordering;
use std::collections::{BTreeMap, HashSet};
use std::sync::{Mutex, MutexGuard};
use std::time::{Instant, SystemTime};

use super::session::this_host;
use crate::event::Event;
use crate::model::{
    ClassSummary, Diagnostic, Isolation, Override, ProblemSummary, Run, SolutionResult, TestResult,
};
use crate::plan::Entry;

/// Makes a run of the events that it gets, and of the results that are never shown as they come.
pub struct Recorder {
    run: Mutex<Run>,
    started: Mutex<Instant>,
}

impl Recorder {
    /// A recorder of a run that is yet to start.
    pub fn new() -> Self {
        Self::resume(Run {
            version: env!("CARGO_PKG_VERSION").into(),
            started: String::new(),
            duration_ms: 0.0,
            host: this_host(),
            sandbox: Isolation::Off,
            complete: false,
            problems: Vec::new(),
            results: Vec::new(),
            errors: Vec::new(),
            unjudged_errors: Vec::new(),
            warnings: Vec::new(),
            baseline: None,
            class: None,
            shows_times: false,
        })
    }

    /// A recorder that adds to a saved run.
    pub fn resume(run: Run) -> Self {
        Self {
            run: Mutex::new(run),
            started: Mutex::new(Instant::now()),
        }
    }

    pub fn record(&self, event: Event) {
        match event {
            Event::Errors(errors) => self
                .run()
                .errors
                .extend(errors.iter().map(ToString::to_string)),
            Event::Warnings(warnings) => self
                .run()
                .warnings
                .extend(warnings.iter().map(ToString::to_string)),
            Event::Started => {
                self.run().started =
                    humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
                *self.started.lock().expect("no thread panics") = Instant::now();
            }
            Event::Judged(_, result) => self.run().results.push(result.clone()),
            Event::Explained {
                problem,
                solution,
                test,
                crash,
            } => {
                let mut run = self.run();
                let tests = run
                    .results
                    .iter_mut()
                    .filter(|result| result.is_of(problem, solution))
                    .flat_map(|result| &mut result.tests);
                for test in tests.filter(|result| result.name == test) {
                    test.detail.get_or_insert_default().crash = Some(crash.clone());
                }
            }
            Event::JudgingEnded {
                is_complete,
                isolation,
            } => {
                let duration = self.started.lock().expect("no thread panics").elapsed();
                let mut run = self.run();
                run.duration_ms = duration.as_micros() as f64 / 1000.0;
                run.complete = is_complete;
                run.sandbox = isolation;
            }
            Event::Compared(baseline) => self.run().baseline = Some(baseline.clone()),
            _ => {}
        }
    }

    pub fn set_problems(&self, problems: Vec<ProblemSummary>) {
        self.run().problems = problems;
    }

    pub fn set_shows_times(&self, shows_times: bool) {
        self.run().shows_times = shows_times;
    }

    pub fn set_class(&self, class: ClassSummary) {
        self.run().class = Some(class);
    }

    /// Adds results for work that was not judged, and sorts all results.
    pub fn add_unjudged(
        &self,
        results: Vec<SolutionResult>,
        order: impl FnMut(&SolutionResult, &SolutionResult) -> Ordering,
    ) {
        let mut run = self.run();
        run.results.extend(results);
        run.results.sort_by(order);
    }

    pub fn set_overrides(&self, override_of: impl Fn(&SolutionResult) -> Option<Override>) {
        for result in &mut self.run().results {
            result.overridden = override_of(result);
        }
    }

    /// Records the errors about work that was not judged, in place of any earlier ones.
    pub fn set_unjudged_errors(&self, errors: &[Diagnostic]) {
        let mut run = self.run();
        let outdated: HashSet<_> = run.unjudged_errors.iter().copied().collect();
        let earlier = std::mem::take(&mut run.errors).into_iter().enumerate();
        let others = earlier.filter(|(index, _)| !outdated.contains(index));
        run.errors = others.map(|(_, error)| error).collect();

        let first = run.errors.len();
        run.errors.extend(errors.iter().map(ToString::to_string));
        run.unjudged_errors = (first..run.errors.len()).collect();
    }

    /// Sets the hashes of the tests of the problem with this index.
    pub fn set_fingerprints(&self, problem: usize, fingerprints: BTreeMap<String, String>) {
        self.run().problems[problem].fingerprints = fingerprints;
    }

    /// Keeps the least that a test needed, in its earlier runs or in this new one.
    pub fn remeasured(&self, entry: &Entry, again: TestResult, time_limit: std::time::Duration) {
        let mut run = self.run();
        let result = run
            .results
            .iter_mut()
            .find(|result| result.is_of(entry.problem, entry.solution));
        let Some(test) =
            result.and_then(|result| result.tests.iter_mut().find(|test| test.name == again.name))
        else {
            return;
        };

        if again.cpu_ms < test.cpu_ms {
            test.cpu_ms = again.cpu_ms;
            test.host = again.host;
        }
        test.wall_ms = test.wall_ms.min(again.wall_ms);
        test.memory_kib = test.memory_kib.min(again.memory_kib);
        test.reused = false;
        test.mark_if_near(time_limit);
    }

    /// Notes an interruption that came after the judging.
    pub fn interrupted(&self) {
        self.run().complete = false;
    }

    /// Reads the run so far. `read` must emit no event.
    pub fn read<T>(&self, read: impl FnOnce(&Run) -> T) -> T {
        read(&self.run())
    }

    pub fn finish(self) -> Run {
        self.run.into_inner().expect("no thread panics")
    }

    fn run(&self) -> MutexGuard<'_, Run> {
        self.run.lock().expect("no thread panics")
    }
}
