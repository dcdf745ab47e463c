//! A test's files, in the form in which programs get them.

use std::io::{self, BufRead, BufReader, Read};

use crate::launch::open;
use crate::model::{Comparison, JobSpec, Spacing, Test};
use crate::sandbox::{Fault, Step};
use crate::text;

/// A test, with the rules for judging it.
#[derive(Clone, Copy)]
pub struct Case<'a> {
    pub spec: &'a JobSpec,
    pub test: &'a Test,
}

impl Case<'_> {
    /// The built-in comparison for this test, unless a program decides.
    pub fn comparison(&self) -> Option<Comparison> {
        let usual = self.spec.task.comparison()?;
        Some(self.test.comparison.unwrap_or(usual))
    }

    fn require_files(&self) -> Result<(), Fault> {
        match &self.test.missing {
            Some(why) => Err(Fault::Permanent(why.clone())),
            None => Ok(()),
        }
    }

    pub fn input(&self) -> Result<Box<dyn Read>, Fault> {
        self.require_files()?;
        let mut file = BufReader::new(open(&self.test.input)?);
        let start = file.fill_buf().step(&format!("read {}", self.test.input.display()))?;
        let is_binary = start.contains(&0) && !matches!(start, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]);
        Ok(if self.spec.raw_input || is_binary { Box::new(file) } else { Box::new(text::clean(file)) })
    }

    pub fn answer(&self) -> Result<Box<dyn Read>, Fault> {
        self.require_files()?;
        let file = match &self.test.answer {
            Some(path) => open(path)?,
            None if !self.spec.task.needs_answers() => return Ok(Box::new(io::empty())),
            None => return Err(Fault::Permanent(format!("{} has no answer file", self.test.input.display()))),
        };
        Ok(match (self.comparison().map(|rules| rules.spacing), self.spec.raw_input) {
            (Some(Spacing::Exact) | None, true) => Box::new(file),
            (Some(Spacing::Exact | Spacing::Tokens), _) => Box::new(text::decode(file)),
            (Some(Spacing::Lines), _) | (None, false) => Box::new(text::clean(file)),
        })
    }
}
