//! What the jury's solutions show of a problem: verdicts, points and rounding errors.

use super::findings::some_of;
use super::{Finding, Findings, Severity};
use crate::execute::EntryResult;
use crate::model::{
    CheckerScoreRule, Problem, SCORE_ROUNDING, Solution, SolutionResult, Verdict, rounded,
};
use crate::text::counted;

/// How many lines of a failure's message a finding quotes.
const MESSAGE_LINES: usize = 2;
const TOPIC: &str = "solutions";

/// Compares the solutions' results with what is expected of them, as they come.
#[derive(Default)]
pub struct Verdicts {
    causes: Vec<SharedCause>,
    as_expected: usize,
    has_accepted: bool,
    has_skipped_trusted: bool,
    has_findings: bool,
}

/// A failure that several solutions may meet, as they do if an answer is wrong.
struct SharedCause {
    reason: String,
    first: String,
    further: Vec<String>,
}

impl Verdicts {
    /// What is new in one more result.
    pub fn add(
        &mut self,
        problem: &Problem,
        solution: &Solution,
        judged: &EntryResult,
    ) -> Vec<Finding> {
        let result = &judged.result;
        let name = &result.solution;
        let verdict = result.verdict();
        let why = reason_in_parentheses(result);
        self.has_accepted |= verdict == Verdict::Ac;
        self.has_skipped_trusted |= verdict == Verdict::Skip && is_trusted(problem, solution);

        let (severity, text) = if result.has_judge_error() {
            let severity = if only_lacks_tests(problem, result) {
                Severity::Note
            } else if judged.package_is_at_fault {
                Severity::Fault
            } else {
                Severity::Unknown
            };
            (severity, format!("{name} met a judge error{why}"))
        } else if verdict == Verdict::Skip {
            (Severity::Note, format!("{name} was not judged{why}"))
        } else if result.as_expected == Some(false) {
            let expected = result.expected.as_deref().unwrap_or_default();
            let text = format!("{name} is {verdict}{why}; expected {expected}");
            (Severity::Fault, text)
        } else if let Some((severity, what)) = shortfall(problem, solution, result) {
            (severity, format!("{name} {what}{why}"))
        } else if fails_at_no_cost(problem, solution, result) {
            let text = format!(
                "{name} is meant to fail, but gets full points: it fails only tests that earn none"
            );
            (Severity::Fault, text)
        } else {
            self.as_expected += usize::from(result.as_expected == Some(true));
            return Vec::new();
        };
        self.has_findings |= severity > Severity::Note || result.has_judge_error();

        // A solution that is meant to fail has a cause of its own for failing in another way.
        let may_share = result.has_judge_error() || is_trusted(problem, solution);
        if may_share && !why.is_empty() && self.is_known(why, name) {
            return Vec::new();
        }
        let mut findings = Findings::on(TOPIC);
        findings.add(severity, text);
        findings.finish()
    }

    /// Records the solution under its reason, and says whether another has had that.
    fn is_known(&mut self, reason: String, name: &str) -> bool {
        if let Some(cause) = self.causes.iter_mut().find(|it| it.reason == reason) {
            cause.further.push(name.into());
            return true;
        }

        self.causes.push(SharedCause {
            reason,
            first: name.into(),
            further: Vec::new(),
        });
        false
    }

    /// What only all results together show.
    pub fn finish(self) -> Vec<Finding> {
        let mut findings = Findings::on(TOPIC);
        for cause in self.causes.iter().filter(|it| !it.further.is_empty()) {
            let further = some_of(&cause.further);
            let text = format!("the finding on {} also applies to {further}", cause.first);
            findings.add(Severity::Note, text);
        }
        if self.has_findings {
            return findings.finish();
        }

        if !self.has_accepted && self.has_skipped_trusted {
            let text = "no accepted solution can run here, so the answers are not checked";
            findings.add(Severity::Unknown, text);
        } else if !self.has_accepted {
            let text = "no solution is accepted, so nothing confirms the answers";
            findings.add(Severity::Fault, text);
        }
        findings.or_good(format!(
            "{} as expected, and the accepted solutions confirm the answers",
            self.as_expected
        ))
    }
}

fn is_trusted(problem: &Problem, solution: &Solution) -> bool {
    let mut trusted = problem.trusted_solutions();
    trusted.any(|other| other.name == solution.name)
}

/// Whether all judge errors are on tests that cannot be made, which is a finding of its own.
fn only_lacks_tests(problem: &Problem, result: &SolutionResult) -> bool {
    let mut tests = problem.tests.iter().zip(&result.tests);
    result.count(Verdict::Je) > 0
        && tests.all(|(test, judged)| judged.verdict != Verdict::Je || test.missing.is_some())
}

/// How a solution that is meant to be right falls short, although its verdict is AC.
fn shortfall(
    problem: &Problem,
    solution: &Solution,
    result: &SolutionResult,
) -> Option<(Severity, String)> {
    let expected = solution.expectation.as_ref()?;
    if expected.states_scores() || !is_trusted(problem, solution) {
        return None;
    }

    let has_failed = result.failures().next().is_some();
    if let (Some(score), Some(most)) = (result.score, problem.max_score())
        && score < most - SCORE_ROUNDING
    {
        // Where the checker measures quality, the highest score may be out of anybody's reach.
        let is_open_ended = problem.tests.iter().any(|test| {
            let rule = test.points.checker_score;
            rule == CheckerScoreRule::Always || rule == CheckerScoreRule::NonNegative
        });
        let severity = if is_open_ended && !has_failed {
            Severity::Warning
        } else {
            Severity::Fault
        };
        let text = format!(
            "is meant to get full points, but scores {} of {}",
            rounded(score),
            rounded(most)
        );
        return Some((severity, text));
    }

    has_failed.then(|| (Severity::Warning, "is accepted, but fails a test".into()))
}

/// Whether a wrong solution would score as a right one does.
fn fails_at_no_cost(problem: &Problem, solution: &Solution, result: &SolutionResult) -> bool {
    let (Some(expected), Some(score), Some(most)) =
        (&solution.expectation, result.score, problem.max_score())
    else {
        return false;
    };

    expected.demands_a_failure()
        && !expected.states_scores()
        && most > 0.0
        && score >= most - SCORE_ROUNDING
}

/// Why a solution failed, such as ` (test 3: ...)`, or else an empty string. A judge error is
/// preferred to other failures.
fn reason_in_parentheses(result: &SolutionResult) -> String {
    let mut failure = result.failures().find(|test| test.verdict == Verdict::Je);
    if result.verdict() != Verdict::Je {
        failure = failure.or(result.failures().next());
    }

    let reason = match (failure, &result.message) {
        (Some(test), _) => {
            let message = test.message.as_deref().unwrap_or_default();
            format!("test {}: {message}", test.name)
        }
        (None, Some(message)) => message.clone(),
        (None, None) => return String::new(),
    };
    let lines: Vec<_> = reason.lines().take(MESSAGE_LINES).collect();
    format!(" ({})", lines.join(" "))
}

/// Which tests catch each wrong solution.
pub fn catches(results: &[EntryResult]) -> Vec<Finding> {
    let mut findings = Findings::on("caught");
    for EntryResult { result, .. } in results {
        if result.as_expected == Some(false) || result.has_judge_error() {
            continue;
        }
        let names: Vec<_> = result.failures().map(|test| test.name.as_str()).collect();
        if names.is_empty() {
            continue;
        }

        let text = format!(
            "{} fails {} of {}, namely {}",
            result.solution,
            names.len(),
            counted(result.tests_run(), "test"),
            some_of(&names)
        );
        findings.add(Severity::Good, text);
    }
    findings.finish()
}

/// How much of the tolerance the accepted solutions need.
pub fn tolerance(problem: &Problem, results: &[EntryResult]) -> Vec<Finding> {
    let accepted = results
        .iter()
        .filter(|judged| judged.result.verdict() == Verdict::Ac);
    let largest_error = accepted
        .map(|judged| judged.deviation.largest)
        .reduce(f64::max);

    let comparisons = problem
        .tests
        .iter()
        .filter_map(|test| test.comparison.or(problem.spec.task.comparison()));
    let allowed = comparisons
        .filter_map(|rules| rules.tolerance)
        .map(|bound| bound.absolute.max(bound.relative))
        .reduce(f64::max);

    let (Some(allowed), Some(largest)) = (allowed, largest_error) else {
        return Vec::new();
    };
    Findings::on("tolerance").or_good(format!(
        "{allowed:e}; the largest error of an accepted solution is {largest:.1e}"
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Expectation, Package, Program, Rule, Source};

    #[test]
    fn a_wrong_solution_may_get_full_points_if_a_rule_states_its_score() {
        let problem = Problem::new(Package {
            worth: Some(100.0),
            ..Package::default()
        });
        let result = SolutionResult {
            score: Some(100.0),
            ..SolutionResult::new("p", "a.c".into(), None)
        };

        for (scores, is_fault) in [
            (Vec::new(), true),
            (vec![("secret".into(), 100.0..=100.0)], false),
        ] {
            let expectation = Expectation {
                rules: vec![Rule {
                    required: vec![Verdict::Wa],
                    scores,
                    ..Rule::default()
                }],
                ..Expectation::default()
            };
            let program = Program::Source(Source::new("a.c"));
            let solution = Solution::new("a.c".into(), program, Some(expectation));
            assert_eq!(fails_at_no_cost(&problem, &solution, &result), is_fault);
        }
    }
}
