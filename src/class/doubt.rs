//! Says when a failure may come from our choice of files, and not from the contestant's work.

use super::plan::{Chosen, Work};
use super::surroundings;
use crate::language::cargo_manifest;
use crate::model::{
    Attempt, BuildCause, Candidate, Likelihood, Problem, SolutionResult, Source, Verdict,
};

/// Why a failure may not be the contestant's.
pub fn doubt(
    result: &SolutionResult,
    causes: &[BuildCause],
    chosen: &Chosen,
    attempt: &Attempt,
    work: &Work,
    problem: &Problem,
) -> Option<String> {
    let candidate = chosen.candidate;
    if let Some(why) = doubt_about_the_build(candidate, causes) {
        return Some(why.into());
    }

    let verdict = result.verdict();
    if let Some(damage) = &attempt.damage {
        return Some(format!("it gets {verdict}, and {damage}"));
    }

    if let Some(need) = surroundings::need(result, &candidate.source, work.files, problem) {
        return Some(format!("it gets {verdict}, and may need {need}"));
    }
    if let Some(other) = chosen.equal
        && (verdict == Verdict::Ce || !candidate.source.companions.contains(&other.source.path))
    {
        return Some(format!(
            "it gets {verdict}, and {} does as well on the samples",
            other.name
        ));
    }

    if attempt.is_overridden {
        return None;
    }
    if candidate.likelihood >= Likelihood::Unlikely
        && let Some(other) = work.leftover.name()
    {
        return Some(format!(
            "it gets {verdict} and looks like a test or a draft, so {other} may be the work"
        ));
    }

    if result.count(Verdict::Ac) > 0 {
        return None;
    }
    Some(format!(
        "it passes no test, and {}",
        attempt.doubt.as_ref()?
    ))
}

fn doubt_about_the_build(candidate: &Candidate, causes: &[BuildCause]) -> Option<&'static str> {
    let has_duplicates = causes.contains(&BuildCause::DuplicateSymbol)
        || causes.contains(&BuildCause::DuplicateClass);
    let may_lack_a_source =
        candidate.has_unused_sources && causes.contains(&BuildCause::UndefinedSymbol);
    if may_lack_a_source || (candidate.has_added_sources && has_duplicates) {
        return Some("it is unclear which of the sources beside it are part of it");
    }

    if causes.contains(&BuildCause::UnknownCrate)
        && cargo_manifest(&Source::named(&candidate.source.path)).is_some()
    {
        return Some(
            "it may need its Cargo project's dependencies, and Cargo is not run for contestants",
        );
    }
    None
}
