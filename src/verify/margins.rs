//! The distance of the time limit from the runs that must pass, and from those that must not.

use std::collections::BTreeMap;
use std::time::Duration;

use super::{Finding, Findings, Severity};
use crate::model::{
    Limits, Package, Problem, Solution, SolutionResult, Test, TimeBound, Verdict, show_time,
};
use crate::plan::inference::bounds;
use crate::text::counted;

/// Slow solutions get this many times what the margin asks for, to show how far the limit can rise.
const HEADROOM: f64 = 2.0;

/// Tests on which one solution must be on one side of the time limit.
pub struct Demand<'a> {
    pub solution: &'a Solution,
    result: &'a SolutionResult,
    side: TimeBound,
    tests: Vec<usize>,
    group: Option<&'a str>,
    /// The severity of the finding if the margin is not kept.
    severity: Severity,
}

/// The run of a demand that uses most of its limit.
#[derive(Clone, Copy)]
struct Slowest<'a> {
    demand: &'a Demand<'a>,
    time: Duration,
    limit: Duration,
    /// It was stopped, so it needs more than `time`.
    is_cut_off: bool,
}

/// The runs that bound one time limit.
#[derive(Default)]
struct Sides<'a> {
    fast: Vec<Slowest<'a>>,
    slow: Vec<Slowest<'a>>,
}

/// What a solution's expectation demands, and what the points of a partial solution depend on.
pub fn demands<'a>(
    problem: &'a Problem,
    solution: &'a Solution,
    result: &'a SolutionResult,
) -> Vec<Demand<'a>> {
    let demand = |side, tests, group, severity| Demand {
        solution,
        result,
        side,
        tests,
        group,
        severity,
    };
    let subtasks: Vec<_> = problem
        .subtasks()
        .into_iter()
        .map(|index| (&problem.groups[index], problem.tests_below(index)))
        .collect();

    let mut demands = Vec::new();
    for side in [TimeBound::FastEnough, TimeBound::TooSlow] {
        for tests in bounds(problem, solution, side) {
            let group = subtasks.iter().find(|(_, own)| *own == tests);
            let group = group.filter(|(_, own)| own.len() < problem.tests.len());
            let name = group.map(|(group, _)| group.name.as_str());
            demands.push(demand(side, tests, name, Severity::Fault));
        }
    }

    let Some(expected) = &solution.expectation else {
        return demands;
    };
    let has_own_rules = expected.rules.iter().any(|rule| rule.group.is_none());
    if !expected.is_partial || has_own_rules || problem.scoring.is_none() {
        return demands;
    }

    // A contest package's own tools ask for no margin that the package does not state.
    let severity = if problem.is_from_contest {
        Severity::Warning
    } else {
        Severity::Fault
    };
    for (group, tests) in subtasks {
        let mut rules = expected.rules.iter();
        let is_stated = rules.any(|rule| rule.group.as_ref() == Some(&group.name));
        if !is_stated
            && group.max_score != Some(0.0)
            && let Some(side) = side_taken(result, &tests)
        {
            demands.push(demand(side, tests, Some(&group.name), severity));
        }
    }
    demands
}

/// The side of the limit that a solution is on, if only time decides whether it passes the tests.
fn side_taken(result: &SolutionResult, tests: &[usize]) -> Option<TimeBound> {
    let mut side = TimeBound::FastEnough;
    for &index in tests {
        match result.tests[index].verdict {
            Verdict::Ac | Verdict::Skip => {}
            Verdict::Tle => side = TimeBound::TooSlow,
            _ => return None,
        }
    }
    Some(side)
}

fn limit_of(problem: &Problem, test: &Test) -> Duration {
    test.time_limit.unwrap_or(problem.spec.limits.time)
}

fn from_millis(millis: f64) -> Duration {
    Duration::from_secs_f64(millis / 1000.0)
}

impl Demand<'_> {
    /// If it must be too slow, a copy of the problem with raised limits and only the tests on which
    /// it timed out.
    pub fn stretched(&self, problem: &Problem) -> Option<Problem> {
        let tests: Vec<_> = self
            .timeouts(problem)
            .map(|test| Test {
                same_as: None,
                time_limit: Some(stretch(problem, limit_of(problem, test))),
                ..test.clone()
            })
            .collect();
        if self.side != TimeBound::TooSlow || tests.is_empty() {
            return None;
        }

        let mut stretched = Package {
            scoring: None,
            group_scorer: None,
            ..Package::clone(problem)
        };
        stretched.set_tests(tests);
        stretched.spec.limits.time = stretch(problem, problem.spec.limits.time);
        Some(Problem::new(stretched))
    }

    fn timeouts<'p>(&self, problem: &'p Problem) -> impl Iterator<Item = &'p Test> {
        let tests = self.tests.iter();
        tests
            .filter(|&&index| self.result.tests[index].verdict == Verdict::Tle)
            .map(|&index| &problem.tests[index])
    }

    /// The slowest of the runs that ended in time.
    fn slowest_passing(&self, problem: &Problem) -> Option<Slowest<'_>> {
        let runs = self.tests.iter().filter_map(|&index| {
            let run = &self.result.tests[index];
            let is_measured =
                !matches!(run.verdict, Verdict::Skip | Verdict::Tle) && run.wall_ms > 0.0;
            is_measured.then(|| Slowest {
                demand: self,
                time: from_millis(run.cpu_ms),
                limit: limit_of(problem, &problem.tests[index]),
                is_cut_off: false,
            })
        });
        runs.max_by(Slowest::by_share)
    }

    /// The slowest run on the [`Self::stretched`] problem.
    fn slowest_stretched(&self, problem: &Problem, result: &SolutionResult) -> Option<Slowest<'_>> {
        let is_whole = result.count(Verdict::Skip) == 0;
        if result.has_judge_error() || !(is_whole || result.count(Verdict::Tle) > 0) {
            return None;
        }

        let runs = self
            .timeouts(problem)
            .zip(&result.tests)
            .map(|(test, run)| {
                let limit = limit_of(problem, test);
                let is_cut_off = run.verdict == Verdict::Tle;
                // A solution that waits is too slow by its wall time.
                let limits = Limits {
                    time: limit,
                    ..problem.spec.limits
                };
                let waited =
                    limit.mul_f64(from_millis(run.wall_ms).div_duration_f64(limits.wall()));
                let time = if is_cut_off {
                    stretch(problem, limit)
                } else {
                    from_millis(run.cpu_ms).max(waited)
                };
                Slowest {
                    demand: self,
                    time,
                    limit,
                    is_cut_off,
                }
            });
        runs.max_by(Slowest::by_share)
    }

    fn place(&self) -> String {
        let group = self.group.map(|name| format!(" in {name}"));
        group.unwrap_or_default()
    }
}

fn stretch(problem: &Problem, limit: Duration) -> Duration {
    limit.mul_f64(problem.timing.too_slow_margin * HEADROOM)
}

impl Slowest<'_> {
    fn share(&self) -> f64 {
        self.time.div_duration_f64(self.limit)
    }

    fn by_share(&self, other: &Self) -> std::cmp::Ordering {
        self.share().total_cmp(&other.share())
    }
}

/// Whether each time limit keeps its margins. `stretched` has the results on the
/// [`Demand::stretched`] problems.
pub fn check(
    problem: &Problem,
    demands: &[Demand],
    stretched: &[(&Demand, SolutionResult)],
) -> Vec<Finding> {
    let mut by_limit = BTreeMap::<_, Sides>::new();
    for demand in demands {
        if demand.side == TimeBound::FastEnough
            && let Some(run) = demand.slowest_passing(problem)
        {
            by_limit.entry(run.limit).or_default().fast.push(run);
        }
    }
    for (demand, result) in stretched {
        if let Some(run) = demand.slowest_stretched(problem, result) {
            by_limit.entry(run.limit).or_default().slow.push(run);
        }
    }

    let findings = by_limit
        .into_iter()
        .map(|(limit, sides)| check_limit(problem, limit, sides));
    findings.flatten().collect()
}

fn check_limit(problem: &Problem, limit: Duration, mut sides: Sides) -> Vec<Finding> {
    let timing = problem.timing;
    let shown = show_time(limit);
    sides.fast.sort_by(|left, right| right.by_share(left));
    sides.slow.sort_by(Slowest::by_share);

    let mut findings = Findings::on("time limit");
    let margin = timing.accepted_margin;
    for run in sides
        .fast
        .iter()
        .filter(|it| it.time.mul_f64(margin) > limit)
    {
        let name = &run.demand.solution.name;
        let place = run.demand.place();
        let text = format!(
            "{name} takes {}{place}; the limit of {shown} should be at least {margin} times that",
            show_time(run.time)
        );
        findings.add_once(run.demand.severity, &format!("fast{place}"), name, text);
    }

    let margin = timing.too_slow_margin;
    for run in sides.slow.iter().filter(|it| it.share() <= margin) {
        let name = &run.demand.solution.name;
        let place = run.demand.place();
        let text = format!(
            "{name} ends within {}{place}; it should need more than {margin} times the limit of \
             {shown}",
            show_time(run.time)
        );
        findings.add_once(run.demand.severity, &format!("slow{place}"), name, text);
    }

    let Some(slowest) = sides.fast.first() else {
        return findings.finish();
    };
    let from_above = match sides.slow.len() {
        0 => "no slow solution was measured".into(),
        count => format!(
            "{} over {margin} times the limit",
            counted(count, "slow solution")
        ),
    };

    let severity = if findings.are_clean() {
        Severity::Good
    } else {
        Severity::Note
    };
    findings.add(severity, safe_range(problem, slowest, sides.slow.first()));
    findings.or_good(format!(
        "{shown} is {:.1} times the slowest run of {}; {from_above}",
        limit.div_duration_f64(slowest.time.max(Duration::from_millis(1))),
        slowest.demand.solution.name
    ))
}

/// The limits that would keep both margins, from the nearest run on each side.
fn safe_range(problem: &Problem, fast: &Slowest, slow: Option<&Slowest>) -> String {
    let lowest_ms = (fast.time.as_secs_f64() * 1000.0 * problem.timing.accepted_margin).ceil();
    let lowest = Duration::from_millis(lowest_ms.max(1.0) as u64);
    let from = show_time(lowest);
    let Some(slow) = slow else {
        return format!("safe limits start at {from}");
    };

    let highest_ms = slow.time.as_secs_f64() * 1000.0 / problem.timing.too_slow_margin;
    let highest = Duration::from_millis(highest_ms.round() as u64);
    let to = show_time(highest);
    if slow.is_cut_off && highest < lowest {
        format!("safe limits start at {from}, if the slow solutions stay too slow")
    } else if slow.is_cut_off {
        format!("safe limits start at {from}, and go up to at least {to}")
    } else if highest < lowest {
        format!("no limit is safe: it would have to be at least {from} and at most {to}")
    } else {
        format!("safe limits start at {from}, and go up to {to}")
    }
}
