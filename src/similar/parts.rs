//! The parts of two programs that match, as evidence for a person to read.

use std::collections::{HashMap, VecDeque};

use super::fingerprints::{Fingerprint, PHRASE_LENGTH, hash_of_shapes};
use crate::model::Excerpt;
use crate::syntax::stream::{Element, Stream};

/// How many places of one phrase are tried. It keeps a long table from taking quadratic time.
const MAX_PLACES: usize = 8;

/// Long parts are matched first, so that a short one does not take their place.
const LEAST_LENGTHS: [usize; 4] = [96, 48, 24, PHRASE_LENGTH];

/// A passage, and a position in it.
type Place = (usize, usize);

/// The program in which parts are looked for. Each token is in at most one.
struct Haystack<'a> {
    stream: &'a Stream,
    places: HashMap<u64, VecDeque<Place>>,
    is_used: Vec<Vec<bool>>,
}

/// Runs of tokens with the same shapes, which start and end with a phrase that `is_evidence`.
pub fn matching(
    streams: [&Stream; 2],
    is_evidence: &dyn Fn(Fingerprint) -> bool,
) -> Vec<[Excerpt; 2]> {
    let counts = |phrase: &[Element]| is_evidence(Fingerprint::of_phrase(phrase));
    let mut haystack = Haystack::new(streams[1]);
    let passages = streams[0].passages.iter();
    let mut unmatched: Vec<_> = passages.map(|it| (it.file, &it.elements[..])).collect();

    let mut parts = Vec::new();
    for least in LEAST_LENGTHS {
        for (file, mut rest) in std::mem::take(&mut unmatched) {
            let mut start = 0;
            while start + least <= rest.len() {
                let run = &rest[start..];
                let Some((place, length)) = haystack.longest_match(run, least) else {
                    start += 1;
                    continue;
                };

                let phrases = || run[..length].windows(PHRASE_LENGTH);
                if let Some(first) = phrases().position(counts) {
                    let end = phrases().rposition(counts).unwrap_or(first) + PHRASE_LENGTH;
                    let other = haystack.take((place.0, place.1 + first), end - first);
                    parts.push([excerpt(file, &run[first..end]), other]);
                }
                unmatched.push((file, &rest[..start]));
                rest = &run[length..];
                start = 0;
            }
            unmatched.push((file, rest));
        }
    }

    parts.sort_by_key(|[own, _]| (own.file, own.lines[0]));
    parts
}

impl<'a> Haystack<'a> {
    fn new(stream: &'a Stream) -> Self {
        let mut places = HashMap::<_, VecDeque<_>>::new();
        let mut is_used = Vec::new();
        for (index, passage) in stream.passages.iter().enumerate() {
            for (position, phrase) in passage.elements.windows(PHRASE_LENGTH).enumerate() {
                let same = places.entry(hash_of_shapes(phrase)).or_default();
                same.push_back((index, position));
            }
            is_used.push(vec![false; passage.elements.len()]);
        }
        Self {
            stream,
            places,
            is_used,
        }
    }

    /// The place and length of the longest unused run that `wanted` starts with, if it has
    /// `least` tokens.
    fn longest_match(&mut self, wanted: &[Element], least: usize) -> Option<(Place, usize)> {
        let places = self
            .places
            .get_mut(&hash_of_shapes(&wanted[..PHRASE_LENGTH]))?;
        while places
            .front()
            .is_some_and(|&(passage, start)| self.is_used[passage][start])
        {
            places.pop_front();
        }

        let measure = |&(passage, start): &Place| {
            let elements = &self.stream.passages[passage].elements[start..];
            let pairs = elements
                .iter()
                .zip(wanted)
                .zip(&self.is_used[passage][start..]);
            let same = pairs.take_while(|((one, other), used)| one.shape == other.shape && !**used);
            ((passage, start), same.count())
        };

        // Of equal runs this gives the first, where `max_by_key` would give the last.
        let runs = places.iter().take(MAX_PLACES).map(measure);
        runs.filter(|(_, length)| *length >= least)
            .min_by_key(|(_, length)| std::cmp::Reverse(*length))
    }

    fn take(&mut self, place: Place, length: usize) -> Excerpt {
        let (index, start) = place;
        self.is_used[index][start..start + length].fill(true);
        let passage = &self.stream.passages[index];
        excerpt(passage.file, &passage.elements[start..start + length])
    }
}

fn excerpt(file: usize, elements: &[Element]) -> Excerpt {
    let mut lines: Vec<_> = elements.iter().map(|element| element.line).collect();
    lines.dedup();
    Excerpt { file, lines }
}
