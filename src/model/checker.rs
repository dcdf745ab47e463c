//! How an output is checked.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Source;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Checker {
    Compare(Comparison),
    Program(Source),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    pub spacing: Spacing,
    pub tolerance: Option<Tolerance>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Spacing {
    /// Only the tokens matter.
    #[default]
    Tokens,
    /// Spacing matters, except at the ends of lines and of the file.
    Lines,
    Exact,
}

/// A number passes if it is within either bound.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tolerance {
    pub absolute: f64,
    pub relative: f64,
}

impl Spacing {
    const NAMES: [(Self, &str); 3] = [(Self::Tokens, "tokens"), (Self::Lines, "lines"), (Self::Exact, "exact")];

    pub fn named(name: &str) -> Option<Self> {
        Self::NAMES.iter().find(|(_, known)| known.eq_ignore_ascii_case(name)).map(|&(spacing, _)| spacing)
    }
}

impl Tolerance {
    pub fn parse(text: &str) -> Result<Self, String> {
        match text.trim().parse() {
            Ok(bound @ 0.0..f64::INFINITY) => Ok(Self { absolute: bound, relative: bound }),
            _ => Err(format!("`{text}` is not a tolerance; write it like 1e-6")),
        }
    }
}

impl fmt::Display for Checker {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Program(source) => formatter.write_str(&source.file_name()),
            Self::Compare(Comparison { spacing, tolerance }) => {
                formatter.write_str(&format!("{spacing:?}").to_lowercase())?;
                match tolerance {
                    Some(tolerance) => write!(formatter, " within {:e}", tolerance.absolute),
                    None => Ok(()),
                }
            }
        }
    }
}
