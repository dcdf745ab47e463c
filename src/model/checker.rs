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
    pub ignores_case: bool,
    pub tolerance: Option<Tolerance>,
}

/// How a checker, interactor or validator is called, and how it answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Protocol {
    #[default]
    Testlib,
    Kattis,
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
    /// Integer answers get the tolerance too, and rounding gets no allowance, as the Kattis format has it.
    pub is_literal: bool,
}

impl Default for Checker {
    fn default() -> Self {
        Self::Compare(Comparison::default())
    }
}

impl Checker {
    pub fn named(name: &str) -> Option<Self> {
        let all = [Spacing::Tokens, Spacing::Lines, Spacing::Exact];
        let mut all = all.map(|spacing| Self::Compare(Comparison { spacing, ..Comparison::default() })).into_iter();
        all.find(|checker| checker.to_string().eq_ignore_ascii_case(name))
    }

    pub fn program(&self) -> Option<&Source> {
        if let Self::Program(source) = self { Some(source) } else { None }
    }

    pub fn comparison(&self) -> Option<Comparison> {
        if let Self::Compare(comparison) = self { Some(*comparison) } else { None }
    }
}

impl Tolerance {
    pub fn parse(text: &str) -> Result<Self, String> {
        match text.trim().parse() {
            Ok(bound @ 0.0..f64::INFINITY) => Ok(Self { absolute: bound, relative: bound, is_literal: false }),
            _ => Err(format!("`{text}` is not a tolerance; write it like 1e-6")),
        }
    }
}

impl fmt::Display for Checker {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Program(source) => formatter.write_str(&source.file_name()),
            Self::Compare(Comparison { spacing, ignores_case, tolerance }) => {
                formatter.write_str(&format!("{spacing:?}").to_lowercase())?;
                formatter.write_str(if *ignores_case { " in any case" } else { "" })?;
                match tolerance {
                    Some(tolerance) => write!(formatter, " within {:e}", tolerance.absolute.max(tolerance.relative)),
                    None => Ok(()),
                }
            }
        }
    }
}
