//! Builds the mutants of a trusted solution, most of them as one program.

mod builds;
mod subject;

use std::collections::BTreeMap;

pub use self::subject::NoMutants;
use self::subject::{Candidate, Subject};
use super::Clock;
use crate::build::{Builder, Programs};
use crate::model::{Mistake, Mutant, Problem, Program};

/// The most mutants that get a build of their own. Each costs as much as all the others together.
const MAX_OWN_BUILDS: usize = 6;

pub struct BuiltMutant {
    pub mutant: Mutant,
    pub programs: Programs,
}

pub struct Mutants {
    /// The likeliest mistakes come first.
    pub built: Vec<BuiltMutant>,
    /// How many the compiler rejected.
    pub unviable: usize,
    /// How many were not tried, to keep to the limits.
    pub left_out: usize,
    /// How many were not built because time ran out.
    pub late: usize,
}

/// Builds at most `limit` mutants, as far as the clock allows.
pub fn build(
    builder: &Builder,
    problem: &Problem,
    trusted: &Program,
    limit: usize,
    clock: &Clock,
) -> Result<Mutants, NoMutants> {
    let subject = Subject::find(builder, &problem.overlaid(trusted))?;
    let candidates = subject.candidates()?;
    let jury = builder.build_programs(trusted, problem)?.jury;

    let total = candidates.len();
    let chosen = likeliest(candidates, limit);
    let mut results = builds::build_all(builder, &subject, &chosen, clock)?;

    let mut built = Vec::new();
    for (index, candidate) in chosen.iter().enumerate() {
        if let Some(solution) = results.built.remove(&index) {
            built.push(BuiltMutant {
                mutant: candidate.mutant.clone(),
                programs: Programs {
                    solution,
                    jury: jury.clone(),
                },
            });
        }
    }
    Ok(Mutants {
        left_out: total - built.len() - results.unviable - results.late,
        late: results.late,
        unviable: results.unviable,
        built,
    })
}

/// The kinds of mistakes take turns, the usual ones more often, so that a limit leaves some of each.
fn likeliest(candidates: Vec<Candidate>, limit: usize) -> Vec<Candidate> {
    let mut counts = BTreeMap::new();
    let mut ranked = Vec::new();
    for candidate in candidates {
        let mistake = candidate.mutant.mistake;
        let kind = (mistake, candidate.mutation.needs_own_build());
        let count = counts.entry(kind).or_insert(0);
        *count += 1;
        ranked.push(((*count * rarity(mistake), mistake), candidate));
    }
    ranked.sort_by_key(|(rank, _)| *rank);

    let mut chosen = Vec::new();
    let mut own_builds = 0;
    for (_, candidate) in ranked {
        if candidate.mutation.needs_own_build() {
            own_builds += 1;
            if own_builds > MAX_OWN_BUILDS {
                continue;
            }
        }
        chosen.push(candidate);
    }
    chosen.truncate(limit);
    chosen
}

fn rarity(mistake: Mistake) -> usize {
    match mistake {
        Mistake::Boundary | Mistake::DroppedBranch | Mistake::NarrowerType => 2,
        Mistake::OffByOne
        | Mistake::DroppedCondition
        | Mistake::DroppedStatement
        | Mistake::MissingModulo
        | Mistake::SmallInfinity
        | Mistake::SmallerArray
        | Mistake::DroppedCall
        | Mistake::EarlyExit
        | Mistake::WrongTolerance => 3,
        Mistake::InitialValue | Mistake::WrongVariable | Mistake::Overwriting => 4,
        Mistake::WrongOperator => 6,
    }
}
