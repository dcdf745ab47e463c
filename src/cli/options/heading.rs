//! The headings under which `--help` groups options, one for each job.

pub const SOLUTIONS: &str = "Choosing what to judge";
pub const TESTS: &str = "Choosing tests";
pub const LIMITS: &str = "Setting limits";
pub const CHECKING: &str = "Checking the output";
pub const BUILDING: &str = "Building C and C++";
pub const DEBUGGING: &str = "Finding a bug";
pub const CLASS: &str = "Grading a class or a contest";
pub const REGRESSIONS: &str = "Finding regressions";
pub const REPORTS: &str = "Writing reports";
pub const HOST: &str = "Running programs";
