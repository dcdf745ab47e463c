//! One solution's results. The types that can be serialized are part of the public schema.

use std::collections::BTreeSet;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{
    AttemptResult, Choice, Detail, Override, Package, Person, Reason, Solution, Standing, Verdict,
};

/// The share of the time limit above which a test is near it.
const NEAR_LIMIT: f64 = 0.8;

/// What one solution got on one problem.
#[derive(Clone, Debug)]
pub struct SolutionResult {
    pub problem: String,
    pub solution: String,
    /// The person's name.
    pub contestant: Option<String>,
    /// The id that the course system or the roster gives the person.
    pub contestant_id: Option<String>,
    pub standing: Standing,
    /// The expectation in words.
    pub expected: Option<String>,
    /// The expectation as data.
    pub expectation: Option<ExpectationSummary>,
    /// Nobody stated the expectation: a program that the user names should simply be accepted.
    pub expectation_assumed: bool,
    /// Nothing without an expectation, or when too little was judged to tell.
    pub as_expected: Option<bool>,
    /// Nothing unless the problem has scoring rules.
    pub score: Option<f64>,
    /// The groups of tests that make up the score.
    pub groups: Vec<GroupResult>,
    /// The compiler's message, or why the solution was not judged.
    pub message: Option<String>,
    /// What the compiler warned of, with `--debug`.
    pub warnings: Option<String>,
    /// The language, and the version of its compiler or interpreter.
    pub toolchain: Option<String>,
    /// It is in Python, which the problem's package has PyPy run if that is installed.
    pub prefers_pypy: bool,
    /// The command that judges this solution again.
    pub rerun: String,
    /// The contestant's attempts, the oldest first, if there are several or the download says when
    /// one came.
    pub attempts: Vec<AttemptResult>,
    pub choice: Option<Choice>,
    pub overridden: Option<Override>,
    pub source: Vec<SourceFile>,
    /// The programs that may be the work, if it is not judged and the choice is open.
    pub candidates: Vec<CandidateSource>,
    pub tests: Vec<TestResult>,
}

/// What a solution is meant to get, without a package's rules on single tests.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct ExpectationSummary {
    /// One of these verdicts. Empty allows any.
    pub verdicts: Vec<Verdict>,
    /// A score short of the best.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub partial: bool,
    /// A score within each of these pairs of bounds.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub scores: Vec<[f64; 2]>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct SourceFile {
    pub name: String,
    /// With its invisible bytes escaped. Ends in an ellipsis if there is more.
    pub text: String,
}

/// A program that the overrides can name as the one to judge.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct CandidateSource {
    /// The path of its main file among the submissions.
    pub name: String,
    pub source: Vec<SourceFile>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct GroupResult {
    pub name: String,
    pub verdict: Verdict,
    pub score: f64,
    pub max_score: Option<f64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct TestResult {
    pub name: String,
    pub verdict: Verdict,
    pub cpu_ms: f64,
    pub wall_ms: f64,
    pub memory_kib: u64,
    pub message: Option<String>,
    /// Which time ran out, if the verdict is TLE.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub timeout: Option<Timeout>,
    /// The points that the checker gave, if it gives any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
    /// It ran within its limits, but has no answer to check the output with. The verdict is then
    /// SKIP.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unchecked: bool,
    /// Passed, but with more than four fifths of the time limit.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub near_limit: bool,
    /// Passed, but the checker gave less than the test is worth.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub partial_credit: bool,
    /// The problem's `known_failures` allows this solution to fail it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub known_failure: bool,
    /// Too slow beside other tests, so this is the result of a second run, alone.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub rerun_alone: bool,
    /// Taken from the cache, with the time and memory of the run that made it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub reused: bool,
    /// The machine of the worker that ran it, in a run with `--queue`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub host: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<Box<Detail>>,
}

/// The cause of a TLE. The times do not show it, as a busy host adds to wall time.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Timeout {
    Cpu,
    /// The program slept or waited.
    Wall,
    /// A limit that a unit test sets for itself.
    Own,
    /// An import or a fixture took too long, so the unit test never started.
    Setup,
}

impl Standing {
    /// The standing of work that exists, from its tests and the verdict that they add up to.
    pub fn new(verdict: Verdict, tests: &[TestResult]) -> Self {
        if verdict != Verdict::Skip {
            Self::Judged(verdict)
        } else if tests.is_empty() {
            Self::NotJudged(Reason::NoProgram)
        } else if tests.iter().any(|test| test.unchecked) {
            Self::NotJudged(Reason::Unchecked)
        } else {
            Self::NotJudged(Reason::Undecided)
        }
    }
}

impl SolutionResult {
    /// The result of a solution that has not been judged.
    pub fn new(problem: &str, solution: String, person: Option<&Person>) -> Self {
        Self {
            problem: problem.into(),
            solution,
            contestant: person.map(|person| person.name.clone()),
            contestant_id: person.and_then(|person| person.id.clone()),
            standing: Standing::NotJudged(Reason::NoProgram),
            expected: None,
            expectation: None,
            expectation_assumed: false,
            as_expected: None,
            score: None,
            groups: Vec::new(),
            message: None,
            warnings: None,
            toolchain: None,
            prefers_pypy: false,
            rerun: String::new(),
            attempts: Vec::new(),
            choice: None,
            overridden: None,
            source: Vec::new(),
            candidates: Vec::new(),
            tests: Vec::new(),
        }
    }

    /// The verdict as it is shown: SKIP for all that is not judged.
    pub fn verdict(&self) -> Verdict {
        self.standing.verdict()
    }

    pub fn is_missing(&self) -> bool {
        self.standing == Standing::Missing
    }

    /// Whether its package or its folder says what it should get.
    pub fn has_stated_expectation(&self) -> bool {
        self.expected.is_some() && !self.expectation_assumed
    }

    pub fn is_of(&self, problem: &Package, solution: &Solution) -> bool {
        self.problem == problem.name
            && self.solution == solution.name
            && self.person() == solution.contestant
    }

    pub fn person(&self) -> Option<Person> {
        Some(Person {
            name: self.contestant.clone()?,
            id: self.contestant_id.clone(),
        })
    }

    /// Whether the course system marks the attempt that counts as late.
    pub fn is_late(&self) -> bool {
        self.attempts
            .iter()
            .any(|attempt| attempt.counted && attempt.stamp.late)
    }

    pub fn attempt_count(&self) -> usize {
        if self.is_missing() {
            0
        } else {
            self.attempts.len().max(1)
        }
    }

    /// The points that the overrides give it.
    pub fn given_points(&self) -> Option<f64> {
        self.overridden.as_ref()?.points
    }

    /// The points that the overrides add to the judged ones.
    pub fn adjustment(&self) -> Option<f64> {
        self.overridden.as_ref()?.adjust
    }

    pub fn count(&self, verdict: Verdict) -> usize {
        self.tests
            .iter()
            .filter(|test| test.verdict == verdict)
            .count()
    }

    /// How many of its tests it was run on.
    pub fn tests_run(&self) -> usize {
        self.tests.iter().filter(|test| test.has_run()).count()
    }

    pub fn unchecked(&self) -> usize {
        self.tests.iter().filter(|test| test.unchecked).count()
    }

    pub fn reused(&self) -> usize {
        self.tests.iter().filter(|test| test.reused).count()
    }

    /// The workers' machines on which its tests ran.
    pub fn hosts(&self) -> Vec<&str> {
        Vec::from_iter(
            self.tests
                .iter()
                .filter_map(|test| test.host.as_deref())
                .collect::<BTreeSet<_>>(),
        )
    }

    pub fn has_judge_error(&self) -> bool {
        self.verdict() == Verdict::Je || self.count(Verdict::Je) > 0
    }

    /// The tests that it fails, apart from known failures.
    pub fn failures(&self) -> impl Iterator<Item = &TestResult> {
        self.tests
            .iter()
            .filter(|test| test.verdict.is_failure() && !test.fails_as_known())
    }

    /// How many tests it fails as it is known to.
    pub fn known_failures(&self) -> usize {
        self.tests
            .iter()
            .filter(|test| test.fails_as_known())
            .count()
    }

    pub fn worst_cpu_ms(&self) -> f64 {
        self.tests
            .iter()
            .map(|test| test.cpu_ms)
            .fold(0.0, f64::max)
    }

    pub fn worst_memory_kib(&self) -> u64 {
        self.tests
            .iter()
            .map(|test| test.memory_kib)
            .max()
            .unwrap_or(0)
    }
}

impl TestResult {
    pub fn has_run(&self) -> bool {
        self.verdict != Verdict::Skip || self.unchecked
    }

    /// Whether it failed by the solution's own fault.
    pub fn is_rejected(&self) -> bool {
        Verdict::REJECTIONS.contains(&self.verdict)
    }

    /// A judge error is never the failure that was known.
    pub fn fails_as_known(&self) -> bool {
        self.known_failure && self.verdict.is_failure() && self.verdict != Verdict::Je
    }

    /// Sets `near_limit`, for a pass that a slower host might fail.
    pub fn mark_if_near(&mut self, time_limit: Duration) {
        self.near_limit = self.verdict == Verdict::Ac
            && self.cpu_ms > time_limit.as_secs_f64() * 1000.0 * NEAR_LIMIT;
    }

    /// A result for which no program ran.
    pub fn unmeasured(name: &str, verdict: Verdict, message: Option<String>) -> Self {
        Self {
            name: name.into(),
            verdict,
            cpu_ms: 0.0,
            wall_ms: 0.0,
            memory_kib: 0,
            message,
            timeout: None,
            score: None,
            unchecked: false,
            near_limit: false,
            partial_credit: false,
            known_failure: false,
            rerun_alone: false,
            reused: false,
            host: None,
            detail: None,
        }
    }
}
