//! Plain owned data that every other module shares. No I/O.

mod checker;
mod diagnostic;
mod explanation;
mod limits;
mod problem;
mod run;
mod solution;
mod verdict;

pub use checker::{Checker, Comparison, Spacing, Tolerance};
pub use diagnostic::Diagnostic;
pub use explanation::{Drawing, Explanation, Square};
pub use limits::{Limits, MIB, parse_size, parse_time, show_size, show_time};
pub use problem::{Problem, Settings, Test};
pub use run::{
    Detail, Difference, Host, Isolation, ProblemSummary, Run, SCHEMA, SolutionResult, SourceFile, TestResult, Window,
};
pub use solution::{Expectation, Program, Solution, Source};
pub use verdict::Verdict;
