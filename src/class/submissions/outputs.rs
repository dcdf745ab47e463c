//! What one contestant handed in for an output-only problem.

use super::fit::{Fit, Target};
use super::kinds::Kind;
use super::upload::HandedFile;
use crate::model::{Attempt, Candidate, Likelihood, Source, usual_output_name};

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
