//! Which result of an earlier run belongs to each of a later one.

use std::collections::HashMap;

use crate::model::SolutionResult;

/// The results of one problem.
pub struct Matches<'a> {
    /// Each new result, with the old one if there is any.
    pub present: Vec<(&'a SolutionResult, Option<&'a SolutionResult>)>,
    pub gone: Vec<&'a SolutionResult>,
}

pub fn find<'a>(old: &[&'a SolutionResult], new: &[&'a SolutionResult]) -> Matches<'a> {
    let old_identities = identities(old);
    let new_identities = match (old, new) {
        // One solution is compared with one, whatever their names.
        ([before], [after]) if owner(before) == owner(after) => old_identities.clone(),
        _ => identities(new),
    };

    let mut unmatched: HashMap<_, _> = old_identities.iter().zip(old.iter().copied()).collect();
    let mut present = Vec::new();
    for (&result, identity) in new.iter().zip(&new_identities) {
        present.push((result, unmatched.remove(identity)));
    }

    let mut gone = Vec::new();
    for (&result, identity) in old.iter().zip(&old_identities) {
        if unmatched.contains_key(identity) {
            gone.push(result);
        }
    }
    Matches { present, gone }
}

/// The id of a result's contestant, or else the name.
fn owner(result: &SolutionResult) -> Option<&str> {
    result
        .contestant_id
        .as_deref()
        .or(result.contestant.as_deref())
}

/// Each result's contestant and name. A contestant's only submission is the same one under any file
/// name.
fn identities<'a>(results: &[&'a SolutionResult]) -> Vec<(Option<&'a str>, &'a str)> {
    let mut counts = HashMap::<_, usize>::new();
    for result in results {
        *counts.entry(owner(result)).or_default() += 1;
    }

    let identity = |result: &&'a SolutionResult| {
        let is_only = result.contestant.is_some() && counts[&owner(result)] == 1;
        (owner(result), if is_only { "" } else { &*result.solution })
    };
    results.iter().map(identity).collect()
}
