//! Plain owned data that every other module shares. No I/O.

mod change;
mod checker;
mod detail;
mod diagnostic;
mod expectation;
mod explanation;
mod group;
mod job;
mod limits;
mod problem;
mod run;
mod settings;
mod solution;
mod verdict;

pub use change::{Baseline, Change, ChangeKind, Reading};
pub use checker::{Checker, Comparison, JuryProgram, Method, Protocol, Tolerance};
pub use detail::{Detail, Difference, Window};
pub use diagnostic::{Diagnostic, InvalidValue};
pub use expectation::{Expectation, Rule, TimeBound, either};
pub use explanation::{Drawing, Explanation, Square};
pub use group::{
    Aggregation, CheckerScore, CheckerScoreRule, Grade, Group, Item, SCORE_ROUNDING, ScoreError, TestPoints,
    VerdictRule, rounded,
};
pub use job::{JobSpec, NamedFiles, TaskType, TaskTypeError};
pub use limits::{Limits, MIB, parse_size, parse_time, show_size, show_time};
pub use problem::{ExpectedExit, KnownOutput, Problem, Scoring, Setting, Test, Timing};
pub use run::{
    ExpectationSummary, GroupResult, Host, Isolation, ProblemSummary, Run, SCHEMA, SolutionResult, SourceFile,
    TestResult,
};
pub use settings::Settings;
pub use solution::{Driver, Overlay, Program, Solution, Source, ToolchainName};
pub use verdict::Verdict;
