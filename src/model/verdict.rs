//! What a test or a solution gets.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "UPPERCASE")]
pub enum Verdict {
    Ac,
    Wa,
    Tle,
    Mle,
    Ole,
    Rte,
    Ce,
    /// The checker, the package or the harness is at fault.
    Je,
    /// Not run.
    Skip,
}

impl Verdict {
    /// The ways in which a solution can fail a test.
    pub const REJECTIONS: [Self; 5] = [Self::Wa, Self::Tle, Self::Mle, Self::Ole, Self::Rte];

    /// The abbreviation that reports and group scorers use.
    pub fn code(self) -> &'static str {
        match self {
            Self::Ac => "AC",
            Self::Wa => "WA",
            Self::Tle => "TLE",
            Self::Mle => "MLE",
            Self::Ole => "OLE",
            Self::Rte => "RTE",
            Self::Ce => "CE",
            Self::Je => "JE",
            Self::Skip => "SKIP",
        }
    }

    /// What the abbreviation stands for.
    pub fn meaning(self) -> &'static str {
        match self {
            Self::Ac => "accepted",
            Self::Wa => "wrong answer",
            Self::Tle => "time limit exceeded",
            Self::Mle => "memory limit exceeded",
            Self::Ole => "output limit exceeded",
            Self::Rte => "run-time error",
            Self::Ce => "compile error",
            Self::Je => "judge error",
            Self::Skip => "not judged",
        }
    }

    pub fn is_failure(self) -> bool {
        !matches!(self, Self::Ac | Self::Skip)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.code())
    }
}
