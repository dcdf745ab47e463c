//! The ways in which a run can fail.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::model::{ExpectedExit, Verdict, show_size, show_time};
use crate::sandbox::ExitStatus;

/// Why a run did not pass. A number is the limit that was broken. `Display` gives the message for
/// the user.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
pub enum Failure {
    /// The output was rejected, in these words of the comparison or the checker.
    #[error("{0}")]
    WrongAnswer(String),
    /// Stderr or a file that the solution wrote is not what the test expects.
    #[error("{name}: {why}")]
    WrongResult { name: String, why: String },
    #[error("did not write the file {0}")]
    NoOutputFile(String),
    #[error("{0} was not handed in")]
    NotHandedIn(String),
    #[error("used more than {} of CPU time", show_time(*.0))]
    CpuTime(Duration),
    #[error("still running after {} of wall time, asleep or waiting for input", show_time(*.0))]
    WallTime(Duration),
    /// A case of a suite broke a time limit of its own, as these words say.
    #[error("{0}")]
    OwnTimeout(String),
    #[error("used more than {}", show_size(*.0))]
    Memory(u64),
    #[error("asked at once for far more than {}", show_size(*.0))]
    HugeAllocation(u64),
    #[error("its global variables need far more than {}", show_size(*.0))]
    HugeGlobals(u64),
    /// A runtime ran out of its own heap, and printed `sign`.
    #[error("needed more than {} ({sign})", show_size(*limit))]
    HeapFull { limit: u64, sign: String },
    #[error("wrote more than {}", show_size(*.0))]
    Output(u64),
    #[error("filled its scratch folder")]
    ScratchFull,
    #[error("broke the limit on processes and threads")]
    TooManyTasks,
    #[error("{0}")]
    Crash(ExitStatus),
    /// A case of a suite ended in an exception, or in no result at all.
    #[error("{0}")]
    Raised(String),
    #[error("exit code {code}, where {expected} is expected")]
    WrongExitCode { code: i32, expected: ExpectedExit },
    #[error("it needs `{0}`, which is neither on this host nor among its files")]
    LacksLibrary(String),
    /// The checker, the package, the host or the harness is at fault, for this reason.
    #[error("{0}")]
    JudgeError(String),
}

impl Failure {
    /// Its message, followed by what the program printed, if anything.
    pub fn quoting(&self, printed: &str) -> String {
        if printed.is_empty() {
            self.to_string()
        } else {
            format!("{self}: {printed}")
        }
    }

    pub fn verdict(&self) -> Verdict {
        match self {
            Self::WrongAnswer(_)
            | Self::WrongResult { .. }
            | Self::NoOutputFile(_)
            | Self::NotHandedIn(_) => Verdict::Wa,
            Self::CpuTime(_) | Self::WallTime(_) | Self::OwnTimeout(_) => Verdict::Tle,
            Self::Memory(_)
            | Self::HugeAllocation(_)
            | Self::HugeGlobals(_)
            | Self::HeapFull { .. } => Verdict::Mle,
            Self::Output(_) | Self::ScratchFull => Verdict::Ole,
            Self::TooManyTasks | Self::Crash(_) | Self::Raised(_) | Self::WrongExitCode { .. } => {
                Verdict::Rte
            }
            Self::LacksLibrary(_) | Self::JudgeError(_) => Verdict::Je,
        }
    }
}
