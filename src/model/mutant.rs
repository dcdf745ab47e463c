//! A program with one mistake put in on purpose.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mutant {
    pub file: String,
    pub line: usize,
    /// The line of the source, trimmed. If the change spans lines, they are joined.
    pub original: String,
    /// The same line after the change.
    pub changed: String,
    pub mistake: Mistake,
}

/// A kind of mistake that people make.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mistake {
    /// `<` for `<=`, and the like.
    Boundary,
    DroppedBranch,
    NarrowerType,
    OffByOne,
    DroppedCondition,
    DroppedStatement,
    InitialValue,
    MissingModulo,
    SmallInfinity,
    SmallerArray,
    /// A call such as `abs` or `max` is replaced by its argument.
    DroppedCall,
    /// `min` for `max`, `||` for `&&`, and the like.
    WrongOperator,
    /// `n` for `m` as a bound, and the like.
    WrongVariable,
    /// `if` for `while`, `break` for `continue`, or a `break` after the first match.
    EarlyExit,
    /// `=` for `+=`, and the like.
    Overwriting,
    WrongTolerance,
}

impl fmt::Display for Mistake {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Boundary => "wrong boundary",
            Self::DroppedBranch => "dropped branch",
            Self::NarrowerType => "narrower type",
            Self::OffByOne => "off by one",
            Self::DroppedCondition => "dropped condition",
            Self::DroppedStatement => "dropped statement",
            Self::InitialValue => "wrong initial value",
            Self::MissingModulo => "missing modulo",
            Self::SmallInfinity => "too small an infinity",
            Self::SmallerArray => "smaller array",
            Self::DroppedCall => "dropped call",
            Self::WrongOperator => "wrong operator",
            Self::WrongVariable => "wrong variable",
            Self::EarlyExit => "loop that ends too early",
            Self::Overwriting => "overwritten value",
            Self::WrongTolerance => "wrong tolerance",
        })
    }
}
