//! Plain owned data that every other module shares. No I/O.

mod change;
mod checker;
mod diagnostic;
mod expectation;
mod explanation;
mod group;
mod limits;
mod problem;
mod run;
mod solution;
mod verdict;

pub use change::{Baseline, Change, ChangeKind, Reading};
pub use checker::{Checker, Comparison, Protocol, Spacing, Tolerance};
pub use diagnostic::Diagnostic;
pub use expectation::{Expectation, Rule, TimeBound, either};
pub use explanation::{Drawing, Explanation, Square};
pub use group::{
    Aggregation, CheckerScore, CheckerScoreRule, Group, Item, SCORE_ROUNDING, TestPoints, VerdictRule, rounded,
};
pub use limits::{Limits, MIB, parse_size, parse_time, show_size, show_time};
pub use problem::{Judging, KnownOutput, Problem, Scoring, Settings, Test, Timing};
pub use run::{
    Detail, Difference, GroupResult, Host, Isolation, ProblemSummary, Run, SCHEMA, SolutionResult, SourceFile,
    TestResult, Window,
};
pub use solution::{Overlay, Program, Solution, Source};
pub use verdict::Verdict;
