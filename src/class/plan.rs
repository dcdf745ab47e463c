//! Settles which program each attempt of a class is. Nothing runs here: where names leave a doubt,
//! the caller tries the candidates on the samples first.

use std::collections::{HashMap, HashSet};

use super::account::{Account, Leftover, Usage};
use super::choice::{Decision, Trial, decide, needs_trial};
use super::submissions::Class;
use crate::language::Languages;
use crate::model::{
    Attempt, AttemptId, Candidate, Choice, Contestant, HandedIn, Likelihood, Person, Problem,
    Program, Solution,
};

/// How each attempt's candidates did on the samples, in the order of the candidates.
pub type Trials = HashMap<AttemptId, Vec<Trial>>;

/// One contestant's attempts at one problem.
pub struct Work<'a> {
    /// The index of the problem, among those that the class was read for.
    pub problem: usize,
    pub person: &'a Person,
    pub attempts: Vec<PlannedAttempt<'a>>,

    pub leftover: Leftover<'a>,
    /// All that they handed in, for any problem.
    pub files: &'a [HandedIn],
}

pub struct PlannedAttempt<'a> {
    pub id: AttemptId,
    pub attempt: &'a Attempt,
    /// The program to judge, or why there is none.
    pub program: Result<Chosen<'a>, String>,
}

pub struct Chosen<'a> {
    pub candidate: &'a Candidate,
    pub solution: Solution,
    pub choice: Option<Choice>,
    /// A program that does as well on the samples.
    pub equal: Option<&'a Candidate>,
}

/// An attempt, with what its names and trials say.
struct Decided<'a> {
    id: AttemptId,
    attempt: &'a Attempt,
    decision: Decision<'a>,
}

impl Work<'_> {
    pub fn solutions(&self) -> impl Iterator<Item = &Solution> {
        self.attempts
            .iter()
            .flat_map(|planned| &planned.program)
            .map(|chosen| &chosen.solution)
    }
}

/// The candidates that must be tried on their problem's samples. `problems` are those that the
/// class was read for.
pub fn candidates_to_try(class: &Class, problems: &[&Problem]) -> Vec<(AttemptId, Solution)> {
    let mut solutions = Vec::new();
    for (index, contestant) in class.contestants.iter().enumerate() {
        for (id, attempt) in contestant.attempts_with_ids(index) {
            if !needs_trial(attempt) || problems[id.problem].samples().next().is_none() {
                continue;
            }

            for candidate in &attempt.candidates {
                solutions.push((id, solution(&contestant.person, id, candidate)));
            }
        }
    }
    solutions
}

/// Everybody's work, by problem and then by contestant.
pub fn plan<'a>(
    class: &'a Class,
    problems: &[&Problem],
    trials: &Trials,
    languages: &Languages,
) -> Vec<Work<'a>> {
    let mut works = Vec::new();
    for (index, contestant) in class.contestants.iter().enumerate() {
        let mut decided = Vec::new();
        for (id, attempt) in contestant.attempts_with_ids(index) {
            let samples = problems[id.problem].samples().count();
            let untried = vec![Trial::default(); attempt.candidates.len()];
            let decision = decide(
                attempt,
                trials.get(&id).unwrap_or(&untried),
                samples,
                languages,
            );
            decided.push(Decided {
                id,
                attempt,
                decision,
            });
        }

        let attempts = settle(&contestant.person, decided, problems);
        let usage = usage(contestant, index, &attempts, trials);
        let account = Account::new(&contestant.files, &usage);
        for (problem, attempts) in attempts.into_iter().enumerate() {
            works.push(Work {
                problem,
                person: &contestant.person,
                attempts,
                leftover: account.leftover(problem),
                files: &contestant.files,
            });
        }
    }

    works.sort_by_key(|work| work.problem);
    works
}

/// The files that are explained by being judged, or by passing a sample. `index` is the contestant's
/// place in the class.
fn usage<'a>(
    contestant: &'a Contestant,
    index: usize,
    attempts: &[Vec<PlannedAttempt<'a>>],
    trials: &Trials,
) -> Usage<'a> {
    let mut usage = Usage::new(attempts.len());
    for planned in attempts.iter().flatten() {
        let chosen = planned.program.as_ref().ok().map(|chosen| chosen.candidate);
        usage.add_attempt(planned.id.problem, planned.attempt, chosen);
    }

    for (id, attempt) in contestant.attempts_with_ids(index) {
        let own = trials.get(&id).into_iter().flatten();
        for (candidate, trial) in attempt.candidates.iter().zip(own) {
            if trial.passed > 0 {
                usage.add_program(candidate);
            }
        }
    }
    usage
}

fn solution(person: &Person, id: AttemptId, candidate: &Candidate) -> Solution {
    let program = Program::Source(candidate.source.clone());
    Solution {
        contestant: Some(person.clone()),
        attempt: Some(id),
        named: true,
        ..Solution::new(candidate.name.clone(), program, None)
    }
}

/// One contestant's attempts at each problem. Files that are another problem's program are not an
/// attempt at this one.
fn settle<'a>(
    person: &Person,
    decided: Vec<Decided<'a>>,
    problems: &[&Problem],
) -> Vec<Vec<PlannedAttempt<'a>>> {
    let mut used = HashSet::new();
    for Decided { decision, .. } in &decided {
        if let Decision::Judge { candidate, .. } = decision {
            used.insert(&candidate.source.path);
            used.extend(&candidate.source.companions);
        }
    }
    let is_spare = |candidate: &&Candidate| {
        !used.contains(&candidate.source.path)
            && (candidate.likelihood != Likelihood::Helper || used.is_empty())
    };

    let mut works: Vec<Vec<PlannedAttempt>> = problems.iter().map(|_| Vec::new()).collect();
    for Decided {
        id,
        attempt,
        decision,
    } in decided
    {
        let spare = attempt.candidates.iter().find(is_spare);
        let program = match (decision, &attempt.obstacle, spare) {
            (
                Decision::Judge {
                    candidate,
                    choice,
                    equals,
                },
                ..,
            ) => Ok(Chosen {
                candidate,
                solution: solution(person, id, candidate),
                choice,
                equal: equals
                    .into_iter()
                    .find(|other| !other.needs_sample || is_spare(other)),
            }),
            (Decision::Unclear(why), ..) => Err(why),
            (Decision::Unmatched, Some(why), _) => Err(why.clone()),
            (Decision::Unmatched, None, Some(spare)) => {
                Err(why_unmatched(spare, problems[id.problem]))
            }
            (Decision::Unmatched, None, None) => continue,
        };

        // An attempt whose chosen program is the same as the previous one's is skipped.
        let attempts = &mut works[id.problem];
        if let Some(PlannedAttempt {
            program: Ok(previous),
            ..
        }) = attempts.last()
            && let Ok(chosen) = &program
            && previous.candidate.source == chosen.candidate.source
        {
            continue;
        }
        attempts.push(PlannedAttempt {
            id,
            attempt,
            program,
        });
    }
    works
}

fn why_unmatched(candidate: &Candidate, problem: &Problem) -> String {
    let evidence = if problem.samples().next().is_some() {
        "passes none of its samples"
    } else {
        "it has no samples"
    };
    format!(
        "{} is not named after the problem, and {evidence}",
        candidate.name
    )
}
