//! What one contestant handed in for an output-only problem.

use std::collections::HashSet;

use super::fit::{Fit, Target};
use super::kinds::Kind;
use super::upload::HandedFile;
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
    let mut damaged = inherited.iter();
    let damage = damaged.find_map(|file| Some(format!("{} {}", file.name, file.damage.as_ref()?)));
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
    let is_stray = |file: &&HandedFile| names.find(&file.path) == Some(OutputName::Stray);
    let mut given = tests_given(own, names);
    let mut stray = own.iter().copied().find(is_stray);

    let mut inherited = Vec::new();
    for upload in earlier.iter().rev() {
        for &file in upload {
            let Some(OutputName::Marked(test) | OutputName::Bare(test)) = names.find(&file.path)
            else {
                continue;
            };
            if given.contains(test) {
                continue;
            }

            if let Some(stray) = stray {
                let (stray, older) = (&stray.name, &file.name);
                return Err(format!("{stray} is for no test, and may replace {older}"));
            }
            inherited.push(file);
        }
        given.extend(tests_given(upload, names));
        stray = stray.or(upload.iter().copied().find(is_stray));
    }

    // The build refuses it if an output is still missing.
    inherited.extend(stray.filter(|file| own.iter().all(|other| other.path != file.path)));
    Ok(inherited)
}

/// The tests for which an upload has an output. Beside names that say "output", a bare one may be
/// an input.
fn tests_given<'a>(upload: &[&HandedFile], names: &'a OutputNames) -> HashSet<&'a str> {
    let mut marked = HashSet::new();
    let mut bare = HashSet::new();
    for file in upload {
        match names.find(&file.path) {
            Some(OutputName::Marked(test)) => _ = marked.insert(test),
            Some(OutputName::Bare(test)) => _ = bare.insert(test),
            Some(OutputName::Stray) | None => {}
        }
    }
    if marked.is_empty() { bare } else { marked }
}
