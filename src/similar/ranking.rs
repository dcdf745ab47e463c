//! Turns the scores of programs into one ranked list of contestants' pairs.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use crate::model::{ComparedProgram, Person, ProblemSimilarity, SimilarPair};

/// The least score of a pair that stands out.
const STANDS_OUT_FROM: f64 = 0.5;

/// The most pairs that are listed for a problem.
const MAX_PAIRS: usize = 10_000;

const SPREAD_STEPS: usize = 20;

pub fn rank(
    name: &str,
    programs: Vec<ComparedProgram>,
    scores: Vec<([usize; 2], f64)>,
) -> ProblemSimilarity {
    let pair = |(indices, score): ([usize; 2], f64)| {
        let score = (score * 10_000.0).round() / 10_000.0;
        let is_too_short = indices.iter().any(|&index| programs[index].is_too_short);
        SimilarPair {
            programs: indices,
            score,
            is_too_short,
            stands_out: score >= STANDS_OUT_FROM && !is_too_short,
            parts: None,
        }
    };
    let mut pairs: Vec<_> = scores.into_iter().map(pair).collect();
    pairs.retain(|pair| pair.score > 0.0);

    // Two short attempts must not hide the same people's attempts that stand out.
    let by_score = |one: &SimilarPair, other: &SimilarPair| other.score.total_cmp(&one.score);
    pairs.sort_by(by_score);
    pairs.sort_by_key(|pair| !pair.stands_out);
    keep_closest_attempts(&mut pairs, &programs);
    pairs.sort_by(by_score);

    let mut spread = vec![0; SPREAD_STEPS];
    for pair in &pairs {
        spread[((pair.score * SPREAD_STEPS as f64) as usize).min(SPREAD_STEPS - 1)] += 1;
    }

    let clusters = clusters(&pairs, &programs);
    let omitted_pairs = pairs.len().saturating_sub(MAX_PAIRS);
    pairs.truncate(MAX_PAIRS);
    ProblemSimilarity {
        name: name.into(),
        programs,
        pairs,
        omitted_pairs,
        spread,
        clusters,
    }
}

/// Keeps the first pair of each two contestants.
fn keep_closest_attempts(pairs: &mut Vec<SimilarPair>, programs: &[ComparedProgram]) {
    let mut first_programs = HashMap::new();
    let contestants: Vec<_> = (0..programs.len())
        .map(|index| {
            *first_programs
                .entry(&programs[index].contestant)
                .or_insert(index)
        })
        .collect();

    let mut seen = HashSet::new();
    pairs.retain(|pair| {
        let [one, other] = pair.programs.map(|index| contestants[index]);
        seen.insert((one.min(other), one.max(other)))
    });
}

/// The largest first.
fn clusters(pairs: &[SimilarPair], programs: &[ComparedProgram]) -> Vec<Vec<String>> {
    let mut links = BTreeMap::<_, Vec<_>>::new();
    for pair in pairs.iter().filter(|pair| pair.stands_out) {
        let [one, other] = pair.programs.map(|index| &programs[index].contestant);
        links.entry(one).or_default().push(other);
        links.entry(other).or_default().push(one);
    }

    let mut clusters: Vec<Vec<_>> = Vec::new();
    while let Some((start, mut queue)) = links.pop_first() {
        let mut cluster = BTreeSet::from([start]);
        while let Some(next) = queue.pop() {
            cluster.insert(next);
            queue.extend(links.remove(next).unwrap_or_default());
        }
        if cluster.len() > 2 {
            let mut names: Vec<String> = cluster.into_iter().cloned().collect();
            names
                .sort_by(|one, other| Person::named(one).alphabetical_order(&Person::named(other)));
            clusters.push(names);
        }
    }
    clusters.sort_by_key(|cluster| std::cmp::Reverse(cluster.len()));
    clusters
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn attempts_that_stand_out_beat_closer_ones_that_are_too_short() {
        let program = |(contestant, is_too_short): (&str, bool)| ComparedProgram {
            contestant: contestant.into(),
            name: String::new(),
            files: Vec::new(),
            is_too_short,
        };
        let programs = [("a", true), ("b", true), ("a", false), ("b", false)].map(program);

        let ranked = rank("p", programs.into(), vec![([0, 1], 0.6), ([2, 3], 0.55)]);
        let kept: Vec<_> = ranked.pairs.iter().map(|pair| pair.programs).collect();
        assert_eq!(kept, [[2, 3]]);
    }
}
