//! `--baseline git:REV`: a run's solutions as they were, judged on today's tests.

use super::judging::Judging;
use super::revision::Revision;
use crate::event::Event;
use crate::language::Languages;
use crate::launch::SandboxFactory;
use crate::model::{Diagnostic, Problem, Run, Solution, SolutionResult, Verdict};
use crate::plan::{Entry, Selection};
use crate::text::last_line;

pub struct OldSolutions {
    /// It holds the solutions' files.
    revision: Revision,
    by_problem: Vec<(Problem, Vec<Solution>)>,
}

impl OldSolutions {
    /// `by_problem` holds today's solutions for each of `problems`. One that the revision lacks is
    /// new, which is an error only if the user named it.
    pub fn check_out(
        name: &str,
        problems: &[&Problem],
        by_problem: &[Vec<Solution>],
        languages: &Languages,
    ) -> Result<Self, Diagnostic> {
        let mut revision = Revision::new(name);
        let mut found = Vec::new();
        for (problem, solutions) in problems.iter().zip(by_problem) {
            let mut old = Vec::new();
            for solution in solutions {
                match revision.program(&solution.program, languages)? {
                    Some(program) => old.push(Solution {
                        program,
                        ..solution.clone()
                    }),
                    None if solution.named => return Err(revision.lacks(&solution.name)),
                    None => {}
                }
            }
            found.push((revision.problem(problem), old));
        }

        Ok(Self {
            revision,
            by_problem: found,
        })
    }

    pub fn sandboxes(&self, today: &SandboxFactory) -> SandboxFactory {
        self.revision.sandboxes(today)
    }

    pub fn entries<'a>(&'a self, selection: &'a Selection) -> Vec<Entry<'a>> {
        let mut entries = Vec::new();
        for (problem, solutions) in &self.by_problem {
            entries.extend(Entry::of_solutions(solutions, problem, selection));
        }
        entries
    }

    /// The run of `entries`, under the conditions of `today`.
    pub fn judge(&self, judging: Judging, entries: &[Entry], today: Run) -> Run {
        let judged = judging.results(entries).into_iter();
        let mut results: Vec<_> = judged.map(|judged| judged.result).collect();

        let is_named = |old: &SolutionResult| {
            entries
                .iter()
                .any(|entry| entry.solution.named && entry.solution.name == old.solution)
        };
        let today_is = |old: &SolutionResult, wanted: fn(&SolutionResult) -> bool| {
            let is_same =
                |new: &&SolutionResult| new.problem == old.problem && new.solution == old.solution;
            today.results.iter().find(is_same).is_some_and(wanted)
        };

        // A build or every test may fail because git does not hold some file, so such a result is
        // not compared.
        let is_unjudged = |result: &SolutionResult| {
            let should_pass_some = result.tests_run() == 0
                || is_named(result)
                || today_is(result, |new| new.count(Verdict::Ac) > 0);
            let passes_none = result.count(Verdict::Ac) == 0 && result.as_expected != Some(true);
            result.has_judge_error() || (passes_none && should_pass_some)
        };
        let unjudged = results.extract_if(.., |result| is_unjudged(result));
        // What is skipped today too, as without its toolchain, has been reported.
        let is_skipped_today =
            |old: &SolutionResult| today_is(old, |new| new.verdict() == Verdict::Skip);
        let errors: Vec<_> = unjudged
            .filter(|result| is_named(result) || !is_skipped_today(result))
            .map(|result| self.error(&result))
            .collect();
        if !judging.cancel.is_set() {
            (judging.observer)(Event::Errors(&errors));
        }
        Run { results, ..today }
    }

    /// Why an old result cannot be compared with.
    fn error(&self, result: &SolutionResult) -> Diagnostic {
        let name = self.revision.label(&result.solution);
        let failed = result
            .tests
            .iter()
            .find(|test| test.verdict != Verdict::Skip);
        if let Some(test) = failed
            && !result.has_judge_error()
        {
            let detail = test.detail.as_deref().cloned().unwrap_or_default();
            let said = detail.stderr + &detail.trace;
            let message = format!(
                "{}: {name} passes no test, so nothing can be compared; test {} gets {}\n{}",
                result.problem,
                test.name,
                test.verdict,
                last_line(said.as_bytes())
            );
            return Diagnostic::general(message.trim_end())
                .with_help("it sees the revision's files, and none of today's work tree");
        }

        let of_test = || {
            result
                .tests
                .iter()
                .find(|test| test.verdict == Verdict::Je)?
                .message
                .clone()
        };
        let why = result.message.clone().or_else(of_test).unwrap_or_default();
        Diagnostic::general(format!("{}: cannot judge {name}: {why}", result.problem))
    }
}
