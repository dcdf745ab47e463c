//! Fills in what saved runs of earlier releases lack.

use std::collections::{BTreeMap, HashSet};

use crate::model::{ExpectationSummary, Refusal, Run, SolutionResult, Standing, Timeout, Verdict};

/// The reason for a skipped test whose run does not say which of the two it was.
const UNKNOWN_SKIP_REASON: &str =
    "not run: judging stopped at an earlier failure, or the test was not chosen";

pub fn migrate(run: &mut Run) {
    add_expectations(run);
    separate_advice_from_hints(run);
    add_group_tests(run);
    count_tests_left_out(run);
    add_skip_reasons(run);
    mark_unjudged_errors(run);
    add_causes_of_timeouts(run);
}

/// Earlier releases saved the cause only in the message.
fn add_causes_of_timeouts(run: &mut Run) {
    for test in run.results.iter_mut().flat_map(|result| &mut result.tests) {
        if test.verdict == Verdict::Tle && test.timeout.is_none() {
            test.timeout = test.message.as_deref().and_then(parse_timeout);
        }
    }
}

fn parse_timeout(message: &str) -> Option<Timeout> {
    if message.ends_with(" of CPU time") {
        Some(Timeout::Cpu)
    } else if message.ends_with(" of wall time, asleep or waiting for input") {
        Some(Timeout::Wall)
    } else {
        None
    }
}

/// Earlier releases tied an error to the work that it is about only by its first words.
fn mark_unjudged_errors(run: &mut Run) {
    if !run.unjudged_errors.is_empty() {
        return;
    }

    let mut beginnings = HashSet::new();
    for result in &run.results {
        if let Some(person) = result.person()
            && matches!(result.standing, Standing::NotJudged(_))
        {
            beginnings.insert(format!("{person}: {} is", result.problem));
            beginnings.insert(format!("{person}: {} was", result.solution));
        }
    }

    for (index, error) in run.errors.iter().enumerate() {
        let mut places = error.match_indices(" not judged: ");
        if places.any(|(end, _)| beginnings.contains(&error[..end])) {
            run.unjudged_errors.push(index);
        }
    }
}

fn add_expectations(run: &mut Run) {
    for result in &mut run.results {
        if result.expectation.is_none() {
            result.expectation = result.expected.as_deref().map(parse_expectation);
        }
    }
}

/// Contestants see hints too, so advice that only the judge can follow must not be in one.
fn separate_advice_from_hints(run: &mut Run) {
    let tests = run.results.iter_mut().flat_map(|result| &mut result.tests);
    for detail in tests.filter_map(|test| test.detail.as_mut()) {
        let hint = detail.hint.as_deref().unwrap_or_default();
        if hint.contains("--expose") {
            let refusal = Refusal::in_text(&detail.stderr).unwrap_or(Refusal::File);
            detail.hint = Some(refusal.hint().into());
            detail.advice = Some(Refusal::ADVICE.into());
        }
    }
}

fn add_group_tests(run: &mut Run) {
    for problem in &mut run.problems {
        if problem.group_tests.is_empty() {
            let mut results = run.results.iter();
            let grouped =
                results.find(|result| result.problem == problem.name && !result.groups.is_empty());
            problem.group_tests = grouped.map(group_tests).unwrap_or_default();
        }
    }
}

/// An accepted solution cannot have stopped early, so the tests that it skipped were not chosen.
fn count_tests_left_out(run: &mut Run) {
    for problem in &mut run.problems {
        if problem.tests_left_out.is_none() {
            let mut results = run.results.iter();
            let accepted = results
                .find(|result| result.problem == problem.name && result.verdict() == Verdict::Ac);
            problem.tests_left_out = Some(accepted.map_or(0, |result| result.count(Verdict::Skip)));
        }
    }
}

/// Version 0.1 did not always save why a test was skipped. Later versions omit the reason only if
/// the solution never reached its tests, which its own message explains, so they are left alone.
fn add_skip_reasons(run: &mut Run) {
    if !run.version.starts_with("0.1.") {
        return;
    }

    for test in run.results.iter_mut().flat_map(|result| &mut result.tests) {
        if test.verdict == Verdict::Skip && test.message.is_none() {
            test.message = Some(UNKNOWN_SKIP_REASON.into());
        }
    }
}

/// The tests of each group, as far as their names show it.
fn group_tests(result: &SolutionResult) -> BTreeMap<String, Vec<usize>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for (index, test) in result.tests.iter().enumerate() {
        let folder = test.name.rsplit_once('/').map(|(folder, _)| folder);
        if let Some(group) = result
            .groups
            .iter()
            .find(|group| Some(&*group.name) == folder)
        {
            groups.entry(group.name.clone()).or_default().push(index);
        }
    }
    groups
}

/// Reads an expectation in the words of the first release, which saved it in no other form.
fn parse_expectation(words: &str) -> ExpectationSummary {
    let mut expectation = ExpectationSummary::default();
    let without_reason = words
        .split_once(", but ")
        .map_or(words, |(before, _)| before);
    let number = |text: &str| {
        text.parse::<f64>()
            .unwrap_or_default()
            .clamp(f64::MIN, f64::MAX)
    };

    for part in without_reason.split(" with ") {
        if part == "a partial score" {
            expectation.partial = true;
        } else if let Some(score) = part.strip_prefix("a score of ") {
            expectation.scores.push([number(score); 2]);
        } else if let Some((low, high)) = part
            .strip_prefix("a score from ")
            .and_then(|range| range.split_once(" to "))
        {
            expectation.scores.push([number(low), number(high)]);
        } else {
            let verdicts = part
                .split(" or ")
                .filter_map(|code| serde_json::from_value::<Verdict>(code.into()).ok());
            expectation.verdicts.extend(verdicts);
        }
    }

    expectation.verdicts.sort();
    expectation.verdicts.dedup();
    expectation
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Verdict::{Ac, Ole, Skip, Tle, Wa};
    use crate::model::{Expectation, Person, Rule, TestResult};

    /// The messages of these tests, once a run of this version that holds them is migrated.
    fn migrated_messages(version: &str, tests: &[(Verdict, Option<&str>)]) -> Vec<Option<String>> {
        let saved = include_str!("../../tests/fixtures/run-schema-1.json");
        let mut run = Run::from(serde_json::from_str::<crate::schema::Run>(saved).unwrap());
        run.version = version.into();
        run.results[0].tests = tests
            .iter()
            .map(|&(verdict, message)| {
                TestResult::unmeasured("a", verdict, message.map(String::from))
            })
            .collect();

        migrate(&mut run);

        let tests = &run.results[0].tests;
        tests.iter().map(|test| test.message.clone()).collect()
    }

    #[test]
    fn an_old_run_gets_a_reason_for_each_skipped_test_that_lacks_one() {
        let tests = [(Skip, None), (Skip, Some("its own")), (Ac, None)];
        let reason = "not run: judging stopped at an earlier failure, or the test was not chosen";
        assert_eq!(
            migrated_messages("0.1.0", &tests),
            [Some(reason.into()), Some("its own".into()), None]
        );
    }

    #[test]
    fn an_earlier_releases_error_is_tied_to_its_unjudged_work() {
        let saved = include_str!("../../tests/fixtures/run-schema-1.json");
        let mut run = Run::from(serde_json::from_str::<crate::schema::Run>(saved).unwrap());
        let person = Person {
            name: "Ada".into(),
            id: None,
        };
        run.results
            .push(SolutionResult::new("sum", "Ada/sum".into(), Some(&person)));
        run.errors = vec![
            "Bob: sum is not judged: he has no such result".into(),
            "Ada: sum is not judged: a.c or b.c could be the program".into(),
        ];

        migrate(&mut run);
        assert_eq!(run.unjudged_errors, [1]);
    }

    #[test]
    fn an_old_message_gives_the_cause_of_a_timeout() {
        let messages = [
            "pass 2: used more than 1 s of CPU time",
            "still running after 3 s of wall time, asleep or waiting for input",
            "test timed out after 100 milliseconds",
        ];
        assert_eq!(
            messages.map(parse_timeout),
            [Some(Timeout::Cpu), Some(Timeout::Wall), None]
        );
    }

    #[test]
    fn a_current_run_gets_no_reason_for_a_skipped_test() {
        let version = env!("CARGO_PKG_VERSION");
        assert_eq!(migrated_messages(version, &[(Skip, None)]), [None]);
    }

    #[test]
    fn the_first_releases_words_give_what_a_new_run_holds() {
        let rule = |required: &[Verdict]| {
            vec![Rule {
                required: required.into(),
                ..Rule::default()
            }]
        };

        for (words, expectation) in [
            ("AC", Expectation::accepted()),
            (
                "AC with a partial score, but it scored 100",
                Expectation {
                    is_partial: true,
                    ..Expectation::accepted()
                },
            ),
            ("TLE or AC", Expectation::any_of(&[Tle, Ac])),
            (
                "any verdict",
                Expectation {
                    rules: rule(&[]),
                    ..Expectation::default()
                },
            ),
            (
                "a score of 30 with a score from 1.5 to inf with WA or OLE or OLE",
                Expectation {
                    scores: vec![30.0..=30.0, 1.5..=f64::INFINITY],
                    rules: rule(&[Wa, Ole, Ole]),
                    ..Expectation::default()
                },
            ),
        ] {
            assert_eq!(parse_expectation(words), expectation.summary(), "{words}");
        }
    }
}
