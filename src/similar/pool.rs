//! Scores the programs for one problem in one language against each other.

use std::collections::HashMap;

use super::Program;
use super::fingerprints::{Fingerprint, Trait};
use crate::syntax::stream::Stream;

/// Each program is scored against this many others: those that share most of its rarest traits.
const NEIGHBOURS: usize = 100;
/// How many entries of the index are read to find them. Both limits keep the time linear.
const SEARCH_STEPS: usize = 20_000;

/// What a phrase weighs, where a flow weighs 1. Phrases overlap, so one token is in many.
const PHRASE_WEIGHT: f64 = 0.1;
/// What all words weigh together. So they decide in short programs, and fade in long ones.
const WORDS_WEIGHT: f64 = 15.0;
/// Weight that each program is taken to have and to share with nobody, so that a high score needs
/// much evidence.
const STRUCTURE_DOUBT: f64 = 10.0;
const WORDS_DOUBT: f64 = 0.3;

/// A program with fewer tokens, or less weight of structure, is too short to tell.
const MIN_TOKENS: usize = 60;
const MIN_STRUCTURE: f64 = 10.0;

/// A phrase that is less rare than this is not shown as evidence.
const MIN_EVIDENCE_RARITY: f64 = 0.2;

pub struct Member<'a> {
    /// Its place among the problem's programs.
    pub index: usize,
    pub program: &'a Program,
    pub stream: &'a Stream,
    pub fingerprints: &'a [Fingerprint],
    /// Its author's usual fingerprints, sorted.
    pub template: &'a [Fingerprint],
}

pub struct Pool<'a> {
    pub members: Vec<Member<'a>>,
    /// The fingerprints that several contestants have and that were not handed out, sorted.
    shared: Vec<Shared>,
    /// One for each member.
    profiles: Vec<Profile>,
}

/// The fingerprints that count for a member.
#[derive(Clone, Default)]
struct Profile {
    /// Those that others have too, as indices into the pool's `shared`.
    shared: Vec<u32>,
    /// The weight of all, shared or not.
    weight: Weight,
}

/// A fingerprint, and a member that has it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Holder {
    fingerprint: Fingerprint,
    contestant: u32,
    member: u32,
}

struct Shared {
    fingerprint: Fingerprint,
    rarity: f64,
    /// Those that have it, and not as part of their template.
    members: Vec<u32>,
}

#[derive(Clone, Copy, Default)]
struct Weight {
    words: f64,
    structure: f64,
}

impl Weight {
    fn new(fingerprint: Fingerprint, rarity: f64) -> Self {
        let mut weight = Self::default();
        match fingerprint.kind() {
            Trait::Word => weight.words = rarity,
            Trait::Flow => weight.structure = rarity,
            Trait::Phrase => weight.structure = rarity * PHRASE_WEIGHT,
        }
        weight
    }

    fn add(&mut self, other: Self) {
        self.words += other.words;
        self.structure += other.structure;
    }
}

impl Member<'_> {
    fn is_by_others_than(&self, other: &Self) -> bool {
        let mut people = self.program.people.iter();
        people.all(|person| !other.program.people.contains(person))
    }

    fn counts(&self, fingerprint: Fingerprint) -> bool {
        self.template.binary_search(&fingerprint).is_err()
    }
}

impl<'a> Pool<'a> {
    /// `starter` is sorted.
    pub fn new(members: Vec<Member<'a>>, starter: &[Fingerprint]) -> Self {
        let mut numbers = HashMap::new();
        let mut entries = Vec::new();
        for (position, member) in members.iter().enumerate() {
            let next = numbers.len() as u32;
            let contestant = *numbers.entry(&member.program.people).or_insert(next);
            entries.extend(member.fingerprints.iter().map(|&fingerprint| Holder {
                fingerprint,
                contestant,
                member: position as u32,
            }));
        }
        entries.sort_unstable();
        let contestants = numbers.len();

        let mut shared = Vec::new();
        let mut profiles = vec![Profile::default(); members.len()];
        for holders in entries.chunk_by(|one, other| one.fingerprint == other.fingerprint) {
            let fingerprint = holders[0].fingerprint;
            if starter.binary_search(&fingerprint).is_ok() {
                continue;
            }

            let by_contestant = holders.chunk_by(|one, other| one.contestant == other.contestant);
            let count = by_contestant.count();
            let rarity = rarity(count, contestants);

            let counting = holders.iter().map(|holder| holder.member);
            let counting = counting.filter(|&it| members[it as usize].counts(fingerprint));
            for member in counting.clone() {
                let profile = &mut profiles[member as usize];
                profile.weight.add(Weight::new(fingerprint, rarity));
                if count > 1 {
                    profile.shared.push(shared.len() as u32);
                }
            }

            if count > 1 {
                shared.push(Shared {
                    fingerprint,
                    rarity,
                    members: counting.collect(),
                });
            }
        }
        Self {
            members,
            shared,
            profiles,
        }
    }

    pub fn has_two_contestants(&self) -> bool {
        let mut members = self.members.iter();
        members.any(|member| member.program.people != self.members[0].program.people)
    }

    pub fn is_too_short(&self, member: usize) -> bool {
        self.members[member].stream.length() < MIN_TOKENS
            || self.profiles[member].weight.structure < MIN_STRUCTURE
    }

    /// Whether a phrase of two members is neither handed out, nor common, nor their template.
    pub fn is_evidence(&self, phrase: Fingerprint, pair: [usize; 2]) -> bool {
        let found = self
            .shared
            .binary_search_by_key(&phrase, |it| it.fingerprint);
        found.is_ok_and(|index| self.shared[index].rarity >= MIN_EVIDENCE_RARITY)
            && pair.iter().all(|&it| self.members[it].counts(phrase))
    }

    /// Pairs of the problem's programs, each with its score.
    pub fn scores(&self) -> Vec<([usize; 2], f64)> {
        let weigh = |shared: &Shared| Weight::new(shared.fingerprint, shared.rarity);
        // The weight of each fingerprint that the first of a pair has.
        let mut of_first = vec![Weight::default(); self.shared.len()];

        let mut scores = Vec::new();
        for pairs in self.candidates().chunk_by(|one, other| one[0] == other[0]) {
            let own = &self.profiles[pairs[0][0]].shared;
            for &index in own {
                of_first[index as usize] = weigh(&self.shared[index as usize]);
            }

            for &pair in pairs {
                let mut common = Weight::default();
                for &index in &self.profiles[pair[1]].shared {
                    common.add(of_first[index as usize]);
                }
                scores.push((
                    pair.map(|it| self.members[it].index),
                    self.score(pair, common),
                ));
            }

            for &index in own {
                of_first[index as usize] = Weight::default();
            }
        }
        scores
    }

    fn score(&self, pair: [usize; 2], common: Weight) -> f64 {
        let [one, other] = pair.map(|member| self.profiles[member].weight);
        let words = common.words / ((one.words + WORDS_DOUBT) * (other.words + WORDS_DOUBT)).sqrt();

        // Halfway between overlap and containment, so that padding a copy gains little.
        let smaller = one.structure.min(other.structure);
        let size = ((one.structure * other.structure).sqrt() + smaller) / 2.0;
        let likeness =
            (common.structure + WORDS_WEIGHT * words) / (size + WORDS_WEIGHT + STRUCTURE_DOUBT);

        // Very short programs are alike by chance.
        let [first, second] = pair.map(|member| self.members[member].stream.length());
        likeness * first.min(second).min(MIN_TOKENS) as f64 / MIN_TOKENS as f64
    }

    /// The pairs of members that are worth scoring, sorted.
    fn candidates(&self) -> Vec<[usize; 2]> {
        let mut pairs = Vec::new();
        let mut sums = vec![0.0; self.members.len()];
        for (first, member) in self.members.iter().enumerate() {
            let met = self.sum_shared(first, &mut sums);
            // Taking a sum leaves 0 for the next member.
            let sum_of = |other: usize| (std::mem::take(&mut sums[other]), other);
            let mut others: Vec<_> = met.into_iter().map(sum_of).collect();
            others.retain(|(_, other)| member.is_by_others_than(&self.members[*other]));

            if others.len() > NEIGHBOURS {
                others.select_nth_unstable_by(NEIGHBOURS, |one, other| other.0.total_cmp(&one.0));
                others.truncate(NEIGHBOURS);
            }
            pairs.extend(
                others
                    .iter()
                    .map(|&(_, other)| [first.min(other), first.max(other)]),
            );
        }

        pairs.sort_unstable();
        pairs.dedup();
        pairs
    }

    /// Adds up what each member shares of the rarest fingerprints of `member`. Gives those that
    /// share any.
    fn sum_shared(&self, member: usize, sums: &mut [f64]) -> Vec<usize> {
        let own = self.profiles[member].shared.iter();
        let mut own: Vec<_> = own.map(|&index| &self.shared[index as usize]).collect();
        own.sort_unstable_by_key(|shared| shared.members.len());

        let mut met = Vec::new();
        let mut steps = 0;
        for shared in own {
            for &other in &shared.members {
                if sums[other as usize] == 0.0 {
                    met.push(other as usize);
                }
                sums[other as usize] += shared.rarity;
            }
            steps += shared.members.len();
            if steps > SEARCH_STEPS {
                break;
            }
        }
        met
    }
}

/// 1 for what at most two contestants have, and just above 0 for what all of many have.
fn rarity(holders: usize, contestants: usize) -> f64 {
    if holders <= 2 {
        return 1.0;
    }
    let surprise = |count: usize| ((contestants + 1) as f64 / count as f64).ln();
    surprise(holders) / surprise(2)
}
