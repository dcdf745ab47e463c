//! Which of the problem's tests are quick, and in which order suspects meet them.

use std::collections::BTreeSet;
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use super::scope::usable_tests;
use super::workbench::{Workbench, Worker, input_size};
use crate::judge::{Rerun, TimeBudget};
use crate::model::Diagnostic;

/// The tests that a suspect meets at once are no larger than this, and take its original no longer
/// than this in all. The others wait until a new input has caught the suspect.
const CHEAP_TEST_BYTES: u64 = 64 << 10;
const CHEAP_TESTS_TIME: Duration = Duration::from_millis(100);
const MAX_TIMED_TESTS: usize = 60;

/// An input is quick if it takes a trusted solution this many times its usual time, plus the slack.
const QUICK_FACTOR: u32 = 2;
const QUICK_SLACK: Duration = Duration::from_millis(10);
/// What a solution may take on top of `QUICK_FACTOR` times the quickest one's time, without a stride.
const STRIDE_SLACK: Duration = Duration::from_millis(1);

pub(super) struct Tests {
    /// For each trusted solution.
    cheap: Vec<Cheap>,
    /// The cheap ones come first. Within both parts, a test that catches a suspect moves to the
    /// front.
    order: Mutex<Vec<usize>>,
    /// The time of each trusted solution on each test, if it passes.
    times: Vec<Vec<OnceLock<Option<Duration>>>>,
}

/// The tests that are quickest for one trusted solution.
#[derive(Clone, Default)]
struct Cheap {
    tests: BTreeSet<usize>,
    /// The median of its times on them.
    usual_time: Duration,
}

impl Cheap {
    fn among(mut costs: Vec<(Duration, usize)>) -> Self {
        costs.sort_unstable();
        let mut spent = Duration::ZERO;
        let mut tests = BTreeSet::new();
        for &(cost, index) in &costs {
            spent += cost;
            if spent <= CHEAP_TESTS_TIME || tests.is_empty() {
                tests.insert(index);
            }
        }

        let median = costs.get(tests.len() / 2);
        Self {
            usual_time: median.map(|(cost, _)| *cost).unwrap_or_default(),
            tests,
        }
    }
}

impl Tests {
    /// Times the reference and the originals of mutants on the small tests. Fails if the reference
    /// does not pass them.
    pub fn new<'a>(bench: &Workbench<'a>, workers: &mut [Worker<'a>]) -> Result<Self, Diagnostic> {
        let all = &bench.problem.tests;
        let mut order: Vec<_> = usable_tests(bench.problem).collect();
        order.sort_by_key(|&index| input_size(&all[index]));
        let small = order.partition_point(|&index| input_size(&all[index]) <= CHEAP_TEST_BYTES);

        let timed = &order[..small.clamp(1, MAX_TIMED_TESTS)];
        let halfway = (bench.clock.used() + bench.clock.step_end()) / 2.0;
        let cheap = Cheap::among(time_reference(bench, workers, timed, halfway)?);
        order.sort_by_key(|index| !cheap.tests.contains(index));

        let unknown_times = |_| vec![OnceLock::new(); all.len()];
        let mut tests = Self {
            cheap: vec![cheap; bench.trusted.len()],
            order: Mutex::new(order),
            times: bench.trusted.iter().map(unknown_times).collect(),
        };
        tests.time_originals(bench, workers);
        Ok(tests)
    }

    /// A test that is quick for the reference may be slow for another solution, and for its mutants.
    fn time_originals<'a>(&mut self, bench: &Workbench<'a>, workers: &mut [Worker<'a>]) {
        let is_original = |index: &usize| bench.trusted[*index].is_mutated;
        let originals: Vec<_> = (1..bench.trusted.len()).filter(is_original).collect();
        let mut candidates = self.order();
        candidates.truncate(self.cheap[0].tests.len());

        let found = bench.map(workers, &originals, |worker, &original| {
            let mut costs = Vec::new();
            for &test in &candidates {
                if bench.clock.must_stop() && !costs.is_empty() {
                    break;
                }
                let time = self.time(bench, worker, original, test);
                costs.extend(time.map(|time| (time, test)));
            }
            (Cheap::among(costs), Rerun::Never)
        });
        for (original, cheap) in originals.into_iter().zip(found) {
            self.cheap[original] = cheap;
        }
    }

    pub fn cheap_for(&self, trusted: usize) -> &BTreeSet<usize> {
        &self.cheap[trusted].tests
    }

    /// For each trusted solution, the most time that a quick input takes it.
    pub fn quick_limits(&self) -> Vec<Duration> {
        let limit = |cheap: &Cheap| cheap.usual_time * QUICK_FACTOR + QUICK_SLACK;
        self.cheap.iter().map(limit).collect()
    }

    /// The mutants of a solution that is slow to start meet one quick input in this many, so that
    /// they leave time for the others.
    pub fn stride(&self, bench: &Workbench, original: usize) -> usize {
        let mutated = bench
            .trusted
            .iter()
            .zip(&self.cheap)
            .filter(|(it, _)| it.is_mutated);
        let quickest = mutated.map(|(_, cheap)| cheap.usual_time).min();
        let fair = quickest.unwrap_or_default() * QUICK_FACTOR + STRIDE_SLACK;
        (self.cheap[original].usual_time.div_duration_f64(fair) as usize).max(1)
    }

    pub fn order(&self) -> Vec<usize> {
        self.order.lock().expect("no thread panics").clone()
    }

    pub fn move_to_front(&self, test: usize) {
        let mut order = self.order.lock().expect("no thread panics");
        order.sort_by_key(|other| (!self.cheap_for(0).contains(other), *other != test));
    }

    /// The CPU time of a trusted solution on a test, if it passes. It is measured once.
    pub fn time(
        &self,
        bench: &Workbench,
        worker: &mut Worker,
        trusted: usize,
        test: usize,
    ) -> Option<Duration> {
        *self.times[trusted][test].get_or_init(|| {
            let outcome = bench.judge(
                &mut worker.trusted[trusted],
                &bench.trusted[trusted].programs,
                &bench.problem.tests[test],
                TimeBudget::Normal,
            )?;
            outcome.failure.is_none().then_some(outcome.cpu)
        })
    }
}

/// The reference's time on each of these tests, until the clock has reached `end`.
fn time_reference<'a>(
    bench: &Workbench<'a>,
    workers: &mut [Worker<'a>],
    timed: &[usize],
    end: f64,
) -> Result<Vec<(Duration, usize)>, Diagnostic> {
    let tests = &bench.problem.tests;
    let reference = &bench.trusted[0];
    let outcomes = bench.map(workers, timed, |worker, &index| {
        if bench.clock.used() >= end {
            return (None, Rerun::Never);
        }
        let runner = &mut worker.trusted[0];
        let outcome = bench.judge(
            runner,
            &reference.programs,
            &tests[index],
            TimeBudget::Normal,
        );
        let rerun = outcome.as_ref().map_or(Rerun::Never, |it| it.rerun);
        (outcome, rerun)
    });

    let mut costs = Vec::new();
    for (&index, outcome) in timed.iter().zip(outcomes) {
        let Some(outcome) = outcome else { continue };
        if let Some(failure) = &outcome.failure {
            let name = &reference.name;
            let test = &tests[index].name;
            let message = format!("{name} is trusted, but fails test {test}: {failure}");
            return Err(Diagnostic::general(message).with_help("`accolade verify` shows more"));
        }
        costs.push((outcome.cpu, index));
    }
    Ok(costs)
}
