//! A solution's result as it is saved.

use serde::{Deserialize, Serialize};

use crate::model::{
    self, AttemptResult, CandidateSource, Choice, ExpectationSummary, GroupResult, Override,
    SourceFile, Standing, TestResult, Verdict,
};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct SolutionResult {
    problem: String,
    solution: String,
    /// The person's name.
    contestant: Option<String>,
    /// The id that the course system or the roster gives the person.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    contestant_id: Option<String>,
    verdict: Verdict,
    /// The expectation in words.
    expected: Option<String>,
    /// The expectation as data.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    expectation: Option<ExpectationSummary>,
    /// Nobody stated the expectation: a program that the user names should simply be accepted.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    expectation_assumed: bool,
    /// Null without an expectation, or when too little was judged to tell.
    as_expected: Option<bool>,
    /// Null unless the problem has scoring rules.
    score: Option<f64>,
    /// The groups of tests that make up the score.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    groups: Vec<GroupResult>,
    /// The compiler's message, or why the solution was not judged.
    message: Option<String>,
    /// What the compiler warned of, with `--debug`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    warnings: Option<String>,
    /// The language, and the version of its compiler or interpreter.
    toolchain: Option<String>,
    /// It is in Python, which the problem's package has PyPy run if that is installed.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    prefers_pypy: bool,
    /// The command that judges this solution again.
    rerun: String,
    /// The contestant handed in nothing for this problem. The verdict is then SKIP.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    missing: bool,
    /// The contestant's attempts, the oldest first, if there are several or the download says when
    /// one came.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    attempts: Vec<AttemptResult>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    choice: Option<Choice>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    overridden: Option<Override>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    source: Vec<SourceFile>,
    /// The programs that may be the work, if it is not judged and the choice is open.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    candidates: Vec<CandidateSource>,
    tests: Vec<TestResult>,
}

impl From<model::SolutionResult> for SolutionResult {
    fn from(result: model::SolutionResult) -> Self {
        Self {
            verdict: result.verdict(),
            missing: result.is_missing(),
            problem: result.problem,
            solution: result.solution,
            contestant: result.contestant,
            contestant_id: result.contestant_id,
            expected: result.expected,
            expectation: result.expectation,
            expectation_assumed: result.expectation_assumed,
            as_expected: result.as_expected,
            score: result.score,
            groups: result.groups,
            message: result.message,
            warnings: result.warnings,
            toolchain: result.toolchain,
            prefers_pypy: result.prefers_pypy,
            rerun: result.rerun,
            attempts: result.attempts,
            choice: result.choice,
            overridden: result.overridden,
            source: result.source,
            candidates: result.candidates,
            tests: result.tests,
        }
    }
}

impl From<SolutionResult> for model::SolutionResult {
    fn from(saved: SolutionResult) -> Self {
        let standing = if saved.missing {
            Standing::Missing
        } else {
            Standing::new(saved.verdict, &saved.tests)
        };

        Self {
            standing,
            problem: saved.problem,
            solution: saved.solution,
            contestant: saved.contestant,
            contestant_id: saved.contestant_id,
            expected: saved.expected,
            expectation: saved.expectation,
            expectation_assumed: saved.expectation_assumed,
            as_expected: saved.as_expected,
            score: saved.score,
            groups: saved.groups,
            message: saved.message,
            warnings: saved.warnings,
            toolchain: saved.toolchain,
            prefers_pypy: saved.prefers_pypy,
            rerun: saved.rerun,
            attempts: saved.attempts,
            choice: saved.choice,
            overridden: saved.overridden,
            source: saved.source,
            candidates: saved.candidates,
            tests: saved.tests,
        }
    }
}
