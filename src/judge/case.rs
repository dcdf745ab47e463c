//! A test's files, in the form in which programs get them.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use walkdir::WalkDir;

use crate::model::{Comparison, Problem, Spacing, Test};
use crate::sandbox::{Fault, Sandbox, Step};
use crate::text;

#[derive(Clone, Copy)]
pub struct Case<'a> {
    pub problem: &'a Problem,
    pub test: &'a Test,
}

impl Case<'_> {
    /// Nothing if a program decides.
    pub fn comparison(&self) -> Option<Comparison> {
        let judging = &self.problem.judging;
        let usual = judging.checker.comparison().filter(|_| judging.interactor.is_none())?;
        Some(self.test.comparison.unwrap_or(usual))
    }

    fn require_files(&self) -> Result<(), Fault> {
        self.test.missing.clone().map_or(Ok(()), |why| Err(Fault::Permanent(why)))
    }

    pub fn input(&self) -> Result<Box<dyn Read>, Fault> {
        self.require_files()?;
        let mut file = BufReader::new(open(&self.test.input)?);
        let start = file.fill_buf().step(&format!("read {}", self.test.input.display()))?;
        let is_binary = start.contains(&0) && !matches!(start, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]);
        Ok(if self.problem.judging.raw_input || is_binary { Box::new(file) } else { Box::new(text::clean(file)) })
    }

    pub fn answer(&self) -> Result<Box<dyn Read>, Fault> {
        self.require_files()?;
        let file = match &self.test.answer {
            Some(path) => open(path)?,
            None if !self.problem.needs_answers() => return Ok(Box::new(io::empty())),
            None => return Err(Fault::Permanent(format!("{} has no answer file", self.test.input.display()))),
        };
        Ok(match (self.comparison().map(|rules| rules.spacing), self.problem.judging.raw_input) {
            (Some(Spacing::Exact) | None, true) => Box::new(file),
            (Some(Spacing::Exact | Spacing::Tokens), _) => Box::new(text::decode(file)),
            (Some(Spacing::Lines), _) | (None, false) => Box::new(text::clean(file)),
        })
    }
}

fn open(path: &Path) -> Result<File, Fault> {
    File::open(path).step(&format!("read {}", path.display()))
}

/// Puts a file in a program's working folder.
pub(super) fn store(sandbox: &Sandbox, name: impl AsRef<Path>, mut content: impl Read) -> Result<(), Fault> {
    let name = name.as_ref();
    let copied = sandbox.scratch().create(name).and_then(|mut file| io::copy(&mut content, &mut file));
    copied.map(drop).step(&format!("write `{}` in a scratch folder", name.display()))
}

pub(super) fn store_folder(sandbox: &Sandbox, folder: Option<&Path>) -> Result<(), Fault> {
    for entry in folder.iter().flat_map(|folder| WalkDir::new(folder).follow_links(true)) {
        let entry = entry.step("read the test's files")?;
        if entry.file_type().is_file() {
            store(sandbox, entry.relative_path(), open(entry.path())?)?;
        }
    }
    Ok(())
}
