//! What one contestant handed in for an output-only problem.

use std::collections::HashSet;
use std::path::PathBuf;

use super::fit::{Fit, Target};
use super::kinds::Kind;
use super::upload::HandedFile;
use crate::model::{
    Attempt, Candidate, Likelihood, OutputName, OutputNames, Source, usual_output_name,
};

/// The attempt made of these files. None of them may be for another problem.
pub fn attempt(files: &[&HandedFile], target: &Target) -> Option<Attempt> {
    let names = target.output_names?;
    let blocked = |why: String| Some(Attempt::blocked(why));

    let possible = files.iter().copied();
    let (outputs, others): (Vec<&HandedFile>, Vec<_>) =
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
    let Some(first) = outputs.first() else {
        let example = usual_output_name(names.tests().next()?);
        return blocked(format!(
            "{} is not an output file, and there is none such as {example}",
            own.next()?.name
        ));
    };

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
        ..Attempt::default()
    })
}

/// Gives an attempt the outputs that it lacks from the latest one before it, as CMS does.
pub fn fill_gaps(attempt: &mut Attempt, earlier: &[Attempt], names: &OutputNames) {
    let latest = earlier.iter().rev().find_map(|it| it.candidates.first());
    let (Some(own), Some(latest)) = (attempt.candidates.first_mut(), latest) else {
        return;
    };

    let test_of = |path: &PathBuf| match names.find(path)? {
        OutputName::Marked(test) | OutputName::Bare(test) => Some(test),
        OutputName::Stray => None,
    };
    // A file that is for no known test may be meant to replace an earlier output.
    let Some(given) = files_of(own).map(test_of).collect::<Option<HashSet<_>>>() else {
        return;
    };

    // An earlier such file stays too, as it may be the output that is still missing.
    let is_lacking = |path: &&PathBuf| test_of(path).is_none_or(|test| !given.contains(test));
    let lacking = files_of(latest).filter(is_lacking).cloned();
    own.source.companions.extend(lacking);
}

fn files_of(outputs: &Candidate) -> impl Iterator<Item = &PathBuf> {
    let source = &outputs.source;
    [&source.path].into_iter().chain(&source.companions)
}
