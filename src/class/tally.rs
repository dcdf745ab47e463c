//! Makes one result of each contestant's attempts at each problem, also where there was nothing to
//! judge.

use std::collections::HashMap;

use super::account::without_a_program;
use super::doubt::doubt;
use super::grading::{AttemptRule, attempt_points, counted_attempt};
use super::plan::{Chosen, Work};
use crate::model::{
    Attempt, AttemptId, AttemptResult, BuildCause, Candidate, CandidateSource, Diagnostic,
    Likelihood, Problem, ProblemSummary, Ranking, Reason, SCORE_ROUNDING, SolutionResult, Source,
    SourceFile, Stamp, Standing, Verdict, rounded,
};

/// What judging one attempt gave.
pub struct JudgedAttempt {
    pub result: SolutionResult,
    /// What the compiler objected to, if it rejected the program.
    pub build_causes: Vec<BuildCause>,
}

/// What decides which of a contestant's attempts counts.
#[derive(Clone, Copy)]
pub struct CountingRules {
    pub attempt: AttemptRule,
    pub ranking: Ranking,
}

/// Gives as much of a program's source as a report keeps.
pub type SourceReader<'a> = &'a dyn Fn(&Source) -> Vec<SourceFile>;

/// Collects the results of attempts, which may come in any order.
pub struct Tally<'a> {
    works: &'a [Work<'a>],
    problems: &'a [&'a Problem],
    summaries: Vec<ProblemSummary>,
    rules: CountingRules,
    read_source: SourceReader<'a>,
    /// The index of the work that each attempt with a program belongs to.
    work_of: HashMap<AttemptId, usize>,
    /// The results so far of each work that still lacks some, by its index.
    pending: HashMap<usize, HashMap<AttemptId, JudgedAttempt>>,
    /// How many programs each work has.
    program_counts: Vec<usize>,
}

impl<'a> Tally<'a> {
    /// `summaries` go with `problems`.
    pub fn new(
        works: &'a [Work<'a>],
        problems: &'a [&'a Problem],
        summaries: Vec<ProblemSummary>,
        rules: CountingRules,
        read_source: SourceReader<'a>,
    ) -> Self {
        let mut work_of = HashMap::new();
        for (index, work) in works.iter().enumerate() {
            work_of.extend(work.attempts.iter().map(|planned| (planned.id, index)));
        }

        let program_counts = works.iter().map(|work| work.solutions().count()).collect();
        Self {
            works,
            problems,
            summaries,
            rules,
            read_source,
            work_of,
            pending: HashMap::new(),
            program_counts,
        }
    }

    /// Takes an attempt's result. Gives the contestant's, once all their attempts at the problem
    /// have one.
    pub fn add(&mut self, id: AttemptId, judged: JudgedAttempt) -> Option<SolutionResult> {
        let index = self.work_of[&id];
        let pending = self.pending.entry(index).or_default();
        pending.insert(id, judged);
        if pending.len() < self.program_counts[index] {
            return None;
        }

        let judged = self.pending.remove(&index)?;
        Some(self.conclude(&self.works[index], judged))
    }

    /// The results for which no program ran.
    pub fn unjudged(&self) -> Vec<SolutionResult> {
        let idle = self
            .works
            .iter()
            .filter(|work| work.solutions().next().is_none());
        idle.map(|work| self.conclude(work, HashMap::new()))
            .collect()
    }

    fn conclude(
        &self,
        work: &Work,
        mut judged: HashMap<AttemptId, JudgedAttempt>,
    ) -> SolutionResult {
        let problem = self.problems[work.problem];
        let summary = &self.summaries[work.problem];
        if work.attempts.is_empty() {
            let result = work.leftover.result(&problem.name, work.person);
            return self.with_candidates(result, work, &[]);
        }

        let mut results = Vec::new();
        let mut attempts = Vec::new();
        for planned in &work.attempts {
            let result = match &planned.program {
                Ok(chosen) => {
                    let judged = judged
                        .remove(&planned.id)
                        .expect("each program has a result");
                    with_choice(judged, chosen, planned.attempt, work, problem)
                }
                Err(why) => without_a_program(&problem.name, work.person, why),
            };
            attempts.push(attempt_result(problem, summary, planned.attempt, &result));
            results.push(result);
        }

        let counted = self.counted(work, &attempts);
        attempts[counted].counted = true;
        if let [only] = &attempts[..]
            && has_only_a_label(&only.stamp)
        {
            attempts.clear();
        }

        let result = SolutionResult {
            attempts,
            ..results.swap_remove(counted)
        };
        self.with_candidates(result, work, &work.attempts[counted].attempt.candidates)
    }

    /// Adds the programs that may be the work to a result that is not judged. `own` are those of
    /// the attempt that counts.
    fn with_candidates(
        &self,
        mut result: SolutionResult,
        work: &Work,
        own: &[Candidate],
    ) -> SolutionResult {
        if !matches!(result.standing, Standing::NotJudged(_)) {
            return result;
        }

        let mut candidates: Vec<_> = own.iter().collect();
        if own.iter().any(|it| it.likelihood != Likelihood::Helper) {
            candidates.retain(|it| it.likelihood != Likelihood::Helper);
        }
        if let Some(leftover) = self.leftover_program(work)
            && candidates.iter().all(|it| it.name != leftover.name)
        {
            candidates.push(leftover);
        }

        // The program that was tried is no choice by itself.
        if candidates.iter().any(|it| it.name != result.solution) {
            let with_source = |candidate: &Candidate| CandidateSource {
                name: candidate.name.clone(),
                source: (self.read_source)(&candidate.source),
            };
            result.candidates = candidates.into_iter().map(with_source).collect();
        }
        result
    }

    /// The unused file that may be this work, if it is a candidate for any problem.
    fn leftover_program(&self, work: &Work) -> Option<&'a Candidate> {
        let name = work.leftover.name()?;
        self.works
            .iter()
            .filter(|other| other.person == work.person)
            .flat_map(|other| &other.attempts)
            .flat_map(|planned| &planned.attempt.candidates)
            .find(|candidate| candidate.name == name)
    }

    /// The index of the attempt that counts.
    fn counted(&self, work: &Work, attempts: &[AttemptResult]) -> usize {
        if let Some(index) = work
            .attempts
            .iter()
            .rposition(|planned| planned.attempt.is_overridden)
        {
            return index;
        }

        let summary = &self.summaries[work.problem];
        let mut most = summary.max_score;
        if most.is_none() && self.problems[work.problem].scoring.is_none() {
            most = Some(if summary.pass_fail {
                1.0
            } else {
                summary.test_count as f64
            });
        }
        counted_attempt(
            attempts,
            self.rules.attempt,
            self.rules.ranking,
            summary.lower_is_better,
            most,
        )
    }
}

fn has_only_a_label(stamp: &Stamp) -> bool {
    *stamp
        == Stamp {
            label: stamp.label.clone(),
            ..Stamp::default()
        }
}

fn attempt_result(
    problem: &Problem,
    summary: &ProblemSummary,
    attempt: &Attempt,
    result: &SolutionResult,
) -> AttemptResult {
    let has_scoring_rules = problem.scoring.is_some() || problem.worth.is_some();
    let points = attempt_points(summary, has_scoring_rules, result);
    let verdict = if result.has_judge_error() {
        Verdict::Je
    } else {
        result.verdict()
    };

    AttemptResult {
        stamp: attempt.stamp.clone(),
        solution: result.solution.clone(),
        verdict,
        points,
        subtask_points: points
            .map(|points| subtask_points(problem, result, points))
            .unwrap_or_default(),
        counted: false,
    }
}

/// Adds how the program was chosen. A failure that our choice of files may have caused is not held
/// against it.
fn with_choice(
    judged: JudgedAttempt,
    chosen: &Chosen,
    attempt: &Attempt,
    work: &Work,
    problem: &Problem,
) -> SolutionResult {
    let mut result = judged.result;
    result.choice.clone_from(&chosen.choice);
    if !result.verdict().is_failure() || result.has_judge_error() {
        return result;
    }

    if let Some(why) = doubt(
        &result,
        &judged.build_causes,
        chosen,
        attempt,
        work,
        problem,
    ) {
        result.message = Some(match result.message {
            Some(message) => format!("{why}:\n{message}"),
            None => why,
        });
        result.standing = Standing::NotJudged(Reason::Undecided);
        result.score = None;
    }
    result
}

/// The points of each subtask, and then those of the tests that are in none.
fn subtask_points(problem: &Problem, result: &SolutionResult, total: f64) -> Vec<f64> {
    // The results leave out the root of the groups.
    let groups = problem
        .subtasks()
        .into_iter()
        .filter_map(|index| result.groups.get(index - 1));
    let mut points: Vec<_> = groups.map(|group| group.score).collect();
    let rest = total - points.iter().sum::<f64>();

    // A rule of the package has taken the groups' points away.
    if points.is_empty() || rest < -SCORE_ROUNDING * points.len() as f64 {
        return Vec::new();
    }
    points.push(rounded(rest).max(0.0));
    points
}

/// The error for work that was handed in and not judged.
pub fn unjudged_error(result: &SolutionResult) -> Option<Diagnostic> {
    let Standing::NotJudged(reason) = result.standing else {
        return None;
    };
    let person = result.person()?;
    let why = result.message.as_deref().unwrap_or_default();

    let message = if reason == Reason::NoProgram {
        format!("{person}: {} is not judged: {why}", result.problem)
    } else {
        format!("{person}: {} was not judged: {why}", result.solution)
    };
    Some(
        Diagnostic::general(message)
            .with_help("--overrides can name the file to judge, or give the points"),
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::class::plan::PlannedAttempt;
    use crate::model::{Package, Person, Program, Solution, Test, TestResult};

    fn candidate(has_unused_sources: bool) -> Candidate {
        Candidate {
            name: "ada/a.c".into(),
            source: Source::new("a.c"),
            likelihood: Likelihood::Plain,
            needs_sample: false,
            has_unused_sources,
            has_added_sources: false,
        }
    }

    fn id(attempt: usize) -> AttemptId {
        AttemptId {
            contestant: 0,
            problem: 0,
            attempt,
        }
    }

    /// The result of a person whose attempts get these verdicts, which arrive in the given order.
    fn tally(
        rule: AttemptRule,
        candidate: &Candidate,
        arrivals: &[(usize, Verdict, &[BuildCause])],
    ) -> SolutionResult {
        let mut package = Package::default();
        package.set_tests(vec![Test::default()]);
        let problem = Problem::new(package);
        let person = Person {
            name: "Ada".into(),
            id: None,
        };

        let attempt = Attempt::default();
        let planned = |index| {
            let solution = Solution::new(
                "a.c".into(),
                Program::Source(candidate.source.clone()),
                None,
            );
            let chosen = Chosen {
                candidate,
                solution,
                choice: None,
                equal: None,
            };
            PlannedAttempt {
                id: id(index),
                attempt: &attempt,
                program: Ok(chosen),
            }
        };
        let works = [Work {
            problem: 0,
            person: &person,
            attempts: (0..arrivals.len()).map(planned).collect(),
            leftover: crate::class::Account::default().leftover(0),
            files: &[],
        }];

        let problems = [&problem];
        let no_source = |_: &Source| Vec::new();
        let rules = CountingRules {
            attempt: rule,
            ranking: Ranking::Points,
        };
        let mut tally = Tally::new(
            &works,
            &problems,
            vec![(&*problem).into()],
            rules,
            &no_source,
        );
        let mut results = Vec::new();
        for &(index, verdict, causes) in arrivals {
            let result = SolutionResult {
                standing: Standing::Judged(verdict),
                tests: vec![TestResult::unmeasured("1", verdict, None)],
                ..SolutionResult::new("p", format!("attempt {index}"), Some(&person))
            };
            results.extend(tally.add(
                id(index),
                JudgedAttempt {
                    result,
                    build_causes: causes.into(),
                },
            ));
        }

        assert_eq!(results.len(), 1);
        results.remove(0)
    }

    #[test]
    fn the_same_attempt_counts_in_whatever_order_the_results_come() {
        let first = (0, Verdict::Ac, &[][..]);
        let second = (1, Verdict::Wa, &[][..]);

        for arrivals in [[first, second], [second, first]] {
            let counted = |rule| tally(rule, &candidate(false), &arrivals).solution;
            assert_eq!(counted(AttemptRule::Last), "attempt 1");
            assert_eq!(counted(AttemptRule::Best), "attempt 0");
        }
    }

    #[test]
    fn a_link_error_is_not_held_against_work_of_which_a_source_was_left_out() {
        let compile_error = Standing::Judged(Verdict::Ce);
        let undecided = Standing::NotJudged(Reason::Undecided);

        for (has_unused_sources, cause, standing) in [
            (true, BuildCause::UndefinedSymbol, undecided),
            (true, BuildCause::DuplicateSymbol, compile_error),
            (false, BuildCause::UndefinedSymbol, compile_error),
        ] {
            let result = tally(
                AttemptRule::Last,
                &candidate(has_unused_sources),
                &[(0, Verdict::Ce, &[cause])],
            );
            assert_eq!(result.standing, standing, "{has_unused_sources} {cause:?}");
        }
    }
}
