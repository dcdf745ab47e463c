//! Plain owned data that every other module shares. No I/O.

mod attempt;
mod attempt_id;
mod build_cause;
mod change;
mod checker;
mod class;
mod command_line;
mod control;
mod credits;
mod detail;
mod diagnostic;
mod expectation;
mod expected;
mod explanation;
mod group;
mod handed_in;
mod hardening;
mod job;
mod js_pattern;
mod limits;
mod mutant;
mod offered_files;
mod output_names;
mod person;
mod problem;
mod recipe;
mod result;
mod run;
mod scores;
mod settings;
mod similarity;
mod solution;
mod standing;
mod stream;
mod suite;
mod test;
mod test_command;
mod verdict;

pub use attempt::{
    AttemptResult, Choice, ChoiceBasis, ClassSummary, Override, Penalised, Ranking, Stamp,
};
pub use attempt_id::AttemptId;
pub use build_cause::BuildCause;
pub use change::{Baseline, Change, ChangeKind, EarlierTimes, GradeChange, Reading};
pub use checker::{Checker, Comparison, JuryProgram, Method, Protocol, Tolerance};
pub use class::{Attempt, Candidate, Contestant, Likelihood, ListedContestant};
pub use command_line::{refuse_operators, split_quoted_words};
pub use control::{ClassObstacle, TrustedTrial};
pub use credits::Credits;
pub use detail::{Crash, Detail, Difference, Refusal, Window};
pub use diagnostic::{Diagnostic, InvalidValue};
pub use expectation::{Expectation, Rule, TimeBound, either};
pub use expected::{ExpectedExit, ExpectedResults, parse_exit_code};
pub use explanation::{Drawing, Explanation, Square};
pub use group::{
    Aggregation, CheckerScore, CheckerScoreRule, Grade, Group, Item, SCORE_ROUNDING, ScoreError,
    TestPoints, VerdictRule, rounded,
};
pub use handed_in::{AccountedFiles, FileState, HandedIn, Nature};
pub use hardening::{Catch, Hardening, InputCounts, NewTest, Survivor, SuspectName, TrustedFault};
pub use job::{JobSpec, NamedFiles, Processes, TaskType, TaskTypeError};
pub use js_pattern::{is_js_space, js_regex};
pub use limits::{Limits, MIB, MIN_MEMORY_LIMIT, parse_size, parse_time, show_size, show_time};
pub use mutant::{Mistake, Mutant};
pub use offered_files::OfferedFiles;
pub use output_names::{OutputName, OutputNames, stored_output_name, usual_output_name};
pub use person::{CourseSystem, PLAIN_SPELLINGS, Person, name_words, without_accents};
pub use problem::{KnownOutput, Package, Problem, Scoring, Setting, Timing};
pub use recipe::{AnswerOrigin, GeneratorCall, InputOrigin, Provenance, Recipe, WrittenFile};
pub use result::{
    CandidateSource, ExpectationSummary, GroupResult, SolutionResult, SourceFile, TestResult,
    Timeout,
};
pub use run::{Host, Isolation, ProblemSummary, Run};
pub use scores::ScoreComparison;
pub use settings::Settings;
pub use similarity::{
    ComparedProgram, Excerpt, ProblemSimilarity, ProgramFile, SimilarPair, Similarity, Uncompared,
};
pub use solution::{DataFiles, Driver, Overlay, Program, SEED, Solution, Source, ToolchainName};
pub use standing::{Reason, Standing};
pub use stream::Stream;
pub use suite::{Definition, Framework, PlannedCase, Suite, SuiteCase, SuiteTask};
pub use test::{MarkedOutputs, STDIN, Test};
pub use test_command::{INPUT_PLACEHOLDER, PROGRAM_PLACEHOLDER, Setup, TestCommand};
pub use verdict::Verdict;
