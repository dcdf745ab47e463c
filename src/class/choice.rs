//! Chooses among an attempt's programs, by how they do on the samples.

use std::collections::BTreeSet;

use crate::language::{Languages, Project};
use crate::model::{Attempt, Candidate, Choice, ChoiceBasis, Likelihood};
use crate::text::counted;

/// How many candidates a message names, if there are several more.
const MAX_NAMED: usize = 2;

/// How a candidate did on the samples.
#[derive(Clone, Copy, Default)]
pub struct Trial {
    pub passed: usize,
    /// The host or the package kept it from being tried on them all.
    pub was_hindered: bool,
}

pub enum Decision<'a> {
    Judge {
        candidate: &'a Candidate,
        /// How it was chosen, if that was in doubt.
        choice: Option<Choice>,
        /// The others that do as well on the samples, and that only their names put behind it.
        equals: Vec<&'a Candidate>,
    },

    /// No candidate is tied to the problem by its name or by a sample.
    Unmatched,
    /// The reason why there is no choice.
    Unclear(String),
}

pub fn needs_trial(attempt: &Attempt) -> bool {
    attempt.candidates.len() > 1
        || attempt
            .candidates
            .iter()
            .any(|candidate| candidate.needs_sample)
}

/// `trials` go with the attempt's candidates. The problem has `samples` samples.
pub fn decide<'a>(
    attempt: &'a Attempt,
    trials: &[Trial],
    samples: usize,
    languages: &Languages,
) -> Decision<'a> {
    let tried: Vec<_> = attempt.candidates.iter().zip(trials).collect();
    let most = trials.iter().map(|trial| trial.passed).max().unwrap_or(0);
    let is_hindered = |(candidate, trial): &&(&Candidate, &Trial)| {
        trial.was_hindered && candidate.likelihood < Likelihood::Unlikely
    };
    let best: Vec<_> = tried
        .iter()
        .filter(|(candidate, trial)| trial.passed == most && (most > 0 || !candidate.needs_sample))
        .map(|(candidate, _)| *candidate)
        .collect();

    if most < samples
        && let Some((hindered, _)) = tried.iter().find(is_hindered)
        && best.first() != Some(hindered)
    {
        return Decision::Unclear(format!(
            "{} may be the program, and could not be tried on the samples",
            hindered.name
        ));
    }

    let Some(&first) = best.first() else {
        return Decision::Unmatched;
    };
    let likeliest: Vec<_> = best
        .iter()
        .copied()
        .filter(|other| other.likelihood == first.likelihood)
        .collect();
    let by = if attempt.is_overridden && likeliest.len() == 1 {
        ChoiceBasis::Override
    } else if best.len() == 1 && most > 0 {
        ChoiceBasis::Samples
    } else if likeliest.len() == 1 {
        ChoiceBasis::Name
    } else if likeliest[1..]
        .iter()
        .all(|other| are_copies(first, other, languages))
    {
        ChoiceBasis::Copies
    } else {
        return Decision::Unclear(why_unclear(&likeliest, most, samples));
    };

    let others: Vec<_> = attempt
        .rivals_of(first)
        .map(|other| other.name.clone())
        .collect();
    let was_in_doubt = !others.is_empty() || first.needs_sample || by == ChoiceBasis::Override;

    let is_equal = |(other, trial): &&(&Candidate, &Trial)| {
        let is_plausible =
            other.likelihood < Likelihood::Unlikely || other.likelihood <= first.likelihood;
        *other != first
            && trial.passed == most
            && is_plausible
            && !are_copies(first, other, languages)
    };
    let mut equals = Vec::new();
    if matches!(by, ChoiceBasis::Name | ChoiceBasis::Copies) {
        equals.extend(tried.iter().filter(is_equal).map(|(other, _)| *other));
    }
    Decision::Judge {
        candidate: first,
        choice: was_in_doubt.then_some(Choice { by, others }),
        equals,
    }
}

/// The reason why none of the candidates is chosen. Each has `passed` of the `samples`.
fn why_unclear(candidates: &[&Candidate], passed: usize, samples: usize) -> String {
    let mut names: Vec<_> = candidates.iter().map(|one| one.name.clone()).collect();
    if names.len() > MAX_NAMED + 1 {
        let others = names.split_off(MAX_NAMED).len();
        names.push(format!("one of {others} other files"));
    }

    let evidence = match (samples, passed) {
        (0, _) => "there is no sample to tell".into(),
        (_, 0) => "none passes a sample".into(),
        _ => format!("each passes {passed} of {}", counted(samples, "sample")),
    };
    format!(
        "{} could be the program, and {evidence}",
        names.join(" or ")
    )
}

fn are_copies(one: &Candidate, other: &Candidate, languages: &Languages) -> bool {
    let contents = |candidate: &Candidate| {
        let project = Project::read(&candidate.source, languages, &|_| false).ok()?;
        let main = project.files.get(&project.main)?.clone();
        Some((
            project.languages[0].id.clone(),
            main,
            project.files.into_values().collect::<BTreeSet<_>>(),
        ))
    };
    one.source.entry == other.source.entry
        && contents(one).is_some_and(|own| Some(own) == contents(other))
}
