//! What one contestant handed in for an output-only problem.

use std::collections::{HashMap, HashSet};

use super::fit::{Fit, Target};
use super::kinds::Kind;
use super::upload::{HandedFile, first_damage};
use crate::model::{
    Attempt, Candidate, Likelihood, OutputName, OutputNames, Source, usual_output_name,
};

/// The attempt made of these files, after the `earlier` uploads. No file may be for another problem.
pub fn attempt(
    files: &[&HandedFile],
    earlier: &[Vec<&HandedFile>],
    target: &Target,
) -> Option<Attempt> {
    let names = target.output_names?;
    let blocked = |why: String| Some(Attempt::blocked(why));

    let possible = files.iter().copied();
    let (mut outputs, others): (Vec<&HandedFile>, Vec<_>) =
        possible.partition(|file| names.find(&file.path).is_some());
    let mut own = others.into_iter().filter(|file| target.owns(file));
    if let Some(Kind::Unusable(why)) = own
        .clone()
        .map(|file| &file.kind)
        .find(|kind| matches!(kind, Kind::Unusable(_)))
        && outputs.is_empty()
    {
        return blocked(format!("a file {why}"));
    }
    let Some(&first) = outputs.first() else {
        let example = usual_output_name(names.tests().next()?);
        return blocked(format!(
            "{} is not an output file, and there is none such as {example}",
            own.next()?.name
        ));
    };

    let inherited = match inherited(&outputs, earlier, names) {
        Ok(inherited) => inherited,
        Err(why) => return blocked(why),
    };
    let damage = first_damage(&inherited);
    outputs.extend(inherited);

    if let Some(file) = outputs
        .iter()
        .find(|file| target.fit(file) == Fit::Open && !target.is_only_one_with_outputs)
    {
        return blocked(format!(
            "{} does not say which problem it is for; put it in a folder of that name",
            file.name
        ));
    }

    let is_outside = |file: &HandedFile| {
        !file
            .path
            .canonicalize()
            .is_ok_and(|real| real.starts_with(&file.boundary))
    };
    if let Some(file) = outputs.iter().find(|file| is_outside(file)) {
        return blocked(format!(
            "{} is a link to a file outside the submission",
            file.name
        ));
    }

    let companions = outputs[1..].iter().map(|file| file.path.clone()).collect();
    let candidate = Candidate {
        name: first
            .name
            .rsplit_once('/')
            .map_or(&*first.name, |(folder, _)| folder)
            .into(),
        source: Source {
            boundary: Some(first.boundary.clone()),
            companions,
            ..Source::new(&first.path)
        },
        likelihood: Likelihood::NamedAfterProblem,
        needs_sample: false,
        has_unused_sources: false,
        has_added_sources: false,
    };
    Some(Attempt {
        candidates: vec![candidate],
        damage,
        ..Attempt::default()
    })
}

/// The outputs of earlier uploads that no later one replaces, which CMS keeps too. Gives the reason
/// if it is unclear whether one was replaced.
fn inherited<'a, 'b>(
    own: &[&'a HandedFile<'b>],
    earlier: &[Vec<&'a HandedFile<'b>>],
    names: &OutputNames,
) -> Result<Vec<&'a HandedFile<'b>>, String> {
    let mut later = LaterUploads::default();
    later.add(own, names);

    let mut inherited = Vec::new();
    for upload in earlier.iter().rev() {
        for &file in upload {
            if let Some(name) = names.find(&file.path)
                && later.keeps(file, name)?
            {
                inherited.push(file);
            }
        }
        later.add(upload, names);
    }

    // An earlier file for no known test may be a missing output, which the build then reports.
    if let Some(stray) = later.stray
        && own.iter().all(|file| file.path != stray.path)
    {
        inherited.push(stray);
    }
    Ok(inherited)
}

/// What was handed in after some upload.
#[derive(Default)]
struct LaterUploads<'a, 'b, 'n> {
    /// The tests that have a file which is called an output.
    marked: HashSet<&'n str>,
    /// The files that have only a test's name, by that test.
    bare: HashMap<&'n str, &'a HandedFile<'b>>,
    /// A file that may be an output, for no known test.
    stray: Option<&'a HandedFile<'b>>,
}

impl<'a, 'b, 'n> LaterUploads<'a, 'b, 'n> {
    fn add(&mut self, upload: &[&'a HandedFile<'b>], names: &'n OutputNames) {
        for &file in upload {
            match names.find(&file.path) {
                Some(OutputName::Marked(test)) => _ = self.marked.insert(test),
                Some(OutputName::Bare(test)) => _ = self.bare.insert(test, file),
                Some(OutputName::Stray) => _ = self.stray.get_or_insert(file),
                None => {}
            }
        }
    }

    /// Whether an earlier file is an output that still counts, or why that is unclear.
    fn keeps(&self, file: &HandedFile, name: OutputName) -> Result<bool, String> {
        let (OutputName::Marked(test) | OutputName::Bare(test)) = name else {
            return Ok(false);
        };
        if self.marked.contains(test) {
            return Ok(false);
        }

        let older = &file.name;
        match (self.bare.get(test), self.stray) {
            (Some(_), _) if name == OutputName::Bare(test) => Ok(false),
            (Some(bare), _) => Err(format!("{} may be an input, or replace {older}", bare.name)),
            (None, Some(stray)) => Err(format!(
                "{} is for no test, and may replace {older}",
                stray.name
            )),
            (None, None) => Ok(true),
        }
    }
}
