//! Finds the programs of a class that are alike. Nothing is read or run here.
//!
//! `fingerprints` turns a program into small traits. `pool` weighs those by how rare they are, and
//! scores pairs. `ranking` makes one list for a problem, and `parts` finds the evidence for a pair.

mod fingerprints;
mod parts;
mod pool;
mod ranking;
#[cfg(test)]
mod tests;

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use crate::model::{ComparedProgram, ProblemSimilarity, ProgramFile, Similarity, Uncompared};
use crate::syntax::Family;
use crate::syntax::stream::Stream;
use fingerprints::{Fingerprint, fingerprints};
use pool::{Member, Pool};

/// How many of a problem's pairs get their matching parts.
const PAIRS_WITH_PARTS: usize = 200;
/// The share of a program's fingerprints from which the rest is only a small change.
const NEARLY_ALL: f64 = 0.8;

/// All programs for one problem.
pub struct Exercise {
    pub name: String,
    pub programs: Vec<Program>,
    /// The texts that were handed out.
    pub starter: Vec<String>,
    /// A driver or a suite may call any function.
    pub calls_programs: bool,
}

pub struct Program {
    /// A person, or the members of a group.
    pub contestant: String,
    /// A number for each of those people, the same in all problems.
    pub people: Vec<usize>,
    pub name: String,
    /// Where its main file is. Unlike the name, this tells it from every other program.
    pub path: PathBuf,
    pub family: Family,
    pub files: Vec<ProgramFile>,
}

/// What is compared of a program.
struct Digest {
    stream: Stream,
    /// Sorted, each once.
    fingerprints: Vec<Fingerprint>,
}

/// Each contestant's usual code.
type Templates = HashMap<String, Template>;

struct Template {
    /// Sorted.
    fingerprints: Vec<Fingerprint>,
    /// At least two problems have it beside much other code, so it is not a solution itself.
    is_proven: bool,
}

impl Template {
    fn fills(&self, program: &Digest) -> bool {
        let all = program.fingerprints.iter();
        let usual = all.filter(|it| self.fingerprints.binary_search(it).is_ok());
        usual.count() as f64 >= NEARLY_ALL * program.fingerprints.len() as f64
    }

    /// What does not count in a program. One that was handed in again, with small changes or as a
    /// part of a larger one, counts whole.
    fn ignored_in(&self, program: &Digest) -> &[Fingerprint] {
        if self.is_proven || !self.fills(program) {
            &self.fingerprints
        } else {
            &[]
        }
    }
}

/// Compares the programs of each exercise. With `finds_parts`, the closest pairs get their evidence.
pub fn compare(exercises: Vec<Exercise>, finds_parts: bool) -> Similarity {
    let digests: Vec<_> = exercises.iter().map(digests).collect();
    let templates = templates(&exercises, &digests);

    let mut uncompared = Vec::new();
    let mut problems = Vec::new();
    for (exercise, digests) in exercises.into_iter().zip(&digests) {
        let pools = pools(&exercise, digests, &templates);
        for pool in pools.iter().filter(|pool| !pool.has_two_contestants()) {
            uncompared.extend(pool.members.iter().map(|member| Uncompared {
                file: member.program.name.clone(),
                reason: "nobody else has a program in its language for the problem".into(),
            }));
        }

        let mut problem = rank(&exercise, &pools, finds_parts);
        for (shown, program) in problem.programs.iter_mut().zip(exercise.programs) {
            shown.files = program.files;
        }
        problems.push(problem);
    }
    Similarity {
        problems,
        uncompared,
    }
}

fn digests(exercise: &Exercise) -> Vec<Digest> {
    let stream = |program: &Program, is_called: &dyn Fn(&str) -> bool| {
        let texts: Vec<_> = program.files.iter().map(|file| &*file.text).collect();
        Stream::new(&texts, program.family, is_called)
    };
    let programs = exercise.programs.iter();
    let streams: Vec<_> = programs
        .map(|program| stream(program, &|_| exercise.calls_programs))
        .collect();

    // A function that most of the class defines was asked for, even if no `main` calls it.
    let mut counts = HashMap::<_, usize>::new();
    for name in streams.iter().flat_map(|stream| &stream.defined) {
        *counts.entry(name.clone()).or_default() += 1;
    }
    counts.retain(|_, count| 2 * *count > streams.len());
    let is_asked_for = |name: &str| counts.contains_key(name);

    let digest = |(mut own, program): (Stream, &Program)| {
        if !exercise.calls_programs && own.unreached.iter().any(|name| is_asked_for(name)) {
            own = stream(program, &is_asked_for);
        }
        Digest {
            fingerprints: fingerprints(&own),
            stream: own,
        }
    };
    streams
        .into_iter()
        .zip(&exercise.programs)
        .map(digest)
        .collect()
}

/// A template is what somebody has in more than half of their problems, and in at least two.
fn templates(exercises: &[Exercise], digests: &[Vec<Digest>]) -> Templates {
    // A program that may be for several problems, or was sent for a wrong one, counts for the first.
    let mut seen = HashSet::new();
    let mut by_contestant = HashMap::<_, HashMap<_, Vec<_>>>::new();
    for (index, (exercise, digests)) in exercises.iter().zip(digests).enumerate() {
        for (program, digest) in exercise.programs.iter().zip(digests) {
            let texts: Vec<_> = program.files.iter().map(|file| &file.text).collect();
            if seen.insert((&program.contestant, texts)) {
                let problems = by_contestant.entry(&program.contestant).or_default();
                problems.entry(index).or_default().push(digest);
            }
        }
    }

    let mut templates = Templates::new();
    for (contestant, problems) in by_contestant {
        if problems.len() < 2 {
            continue;
        }

        let mut all: Vec<&Fingerprint> = Vec::new();
        for attempts in problems.values() {
            let mut own: Vec<_> = attempts.iter().flat_map(|it| &it.fingerprints).collect();
            own.sort_unstable();
            own.dedup();
            all.extend(own);
        }
        all.sort_unstable();

        let repeats = all.chunk_by(|one, other| one == other);
        let usual = repeats.filter(|repeat| 2 * repeat.len() > problems.len());
        let mut template = Template {
            fingerprints: usual.map(|repeat| *repeat[0]).collect(),
            is_proven: false,
        };

        let has_own_code = |attempts: &&Vec<&Digest>| attempts.iter().any(|it| !template.fills(it));
        template.is_proven = problems.values().filter(has_own_code).count() >= 2;
        templates.insert(contestant.clone(), template);
    }
    templates
}

/// A pool for each language. Otherwise all that is usual in a rare language would look rare.
fn pools<'a>(
    exercise: &'a Exercise,
    digests: &'a [Digest],
    templates: &'a Templates,
) -> Vec<Pool<'a>> {
    let mut languages: Vec<(Family, Vec<Member>)> = Vec::new();
    for (index, (program, digest)) in exercise.programs.iter().zip(digests).enumerate() {
        let member = Member {
            index,
            program,
            stream: &digest.stream,
            fingerprints: &digest.fingerprints,
            template: templates
                .get(&program.contestant)
                .map_or(&[], |template| template.ignored_in(digest)),
        };
        let family = match program.family {
            Family::C => Family::Cpp,
            other => other,
        };
        match languages.iter_mut().find(|(known, _)| *known == family) {
            Some((_, members)) => members.push(member),
            None => languages.push((family, vec![member])),
        }
    }

    let starter: Vec<_> = exercise.starter.iter().map(String::as_str).collect();
    let pool = |(family, members)| {
        let handed_out = fingerprints(&Stream::new(&starter, family, &|_| true));
        Pool::new(members, &handed_out)
    };
    languages.into_iter().map(pool).collect()
}

/// The result for a problem, as yet without the programs' files.
fn rank(exercise: &Exercise, pools: &[Pool], finds_parts: bool) -> ProblemSimilarity {
    let mut places = Vec::new();
    for pool in pools {
        places.extend((0..pool.members.len()).map(|member| (pool, member)));
    }
    places.sort_by_key(|(pool, member)| pool.members[*member].index);

    let programs = exercise.programs.iter().zip(&places);
    let programs = programs.map(|(program, (pool, member))| ComparedProgram {
        contestant: program.contestant.clone(),
        name: program.name.clone(),
        files: Vec::new(),
        is_too_short: pool.is_too_short(*member),
    });
    let scores = pools.iter().flat_map(Pool::scores).collect();
    let mut problem = ranking::rank(&exercise.name, programs.collect(), scores);

    if finds_parts {
        for pair in problem.pairs.iter_mut().take(PAIRS_WITH_PARTS) {
            let [(pool, first), (_, second)] = pair.programs.map(|index| places[index]);
            let is_evidence = |fingerprint| pool.is_evidence(fingerprint, [first, second]);
            let streams = [first, second].map(|member| pool.members[member].stream);
            pair.parts = Some(parts::matching(streams, &is_evidence));
        }
    }
    problem
}
