//! Fills in what saved runs of earlier releases lack.

use crate::model::{ExpectationSummary, Run, Verdict};

pub fn migrate(run: &mut Run) {
    for result in run.results.iter_mut().filter(|result| result.expectation.is_none()) {
        result.expectation = result.expected.as_deref().map(parse_expectation);
    }
    for problem in run.problems.iter_mut().filter(|problem| problem.tests_left_out.is_none()) {
        // Only a result without a failure cannot have stopped early.
        let mut results = run.results.iter().filter(|result| result.problem == problem.name);
        let accepted = results.find(|result| result.verdict == Verdict::Ac);
        problem.tests_left_out = Some(accepted.map_or(0, |result| result.count(Verdict::Skip)));
    }
}

/// Reads an expectation in the words of the first release, which saved it in no other form.
fn parse_expectation(words: &str) -> ExpectationSummary {
    let mut expectation = ExpectationSummary::default();
    let without_reason = words.split_once(", but ").map_or(words, |(before, _)| before);
    let number = |text: &str| text.parse::<f64>().unwrap_or_default().clamp(f64::MIN, f64::MAX);
    for part in without_reason.split(" with ") {
        if part == "a partial score" {
            expectation.partial = true;
        } else if let Some(score) = part.strip_prefix("a score of ") {
            expectation.scores.push([number(score); 2]);
        } else if let Some((low, high)) = part.strip_prefix("a score from ").and_then(|range| range.split_once(" to "))
        {
            expectation.scores.push([number(low), number(high)]);
        } else {
            let verdicts = part.split(" or ").filter_map(|code| serde_json::from_value::<Verdict>(code.into()).ok());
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
    use crate::model::Verdict::{Ac, Ole, Tle, Wa};
    use crate::model::{Expectation, Rule};

    #[test]
    fn the_first_releases_words_give_what_a_new_run_holds() {
        let rule = |required: &[Verdict]| vec![Rule { required: required.into(), ..Rule::default() }];
        for (words, expectation) in [
            ("AC", Expectation::accepted()),
            ("AC with a partial score, but it scored 100", Expectation { is_partial: true, ..Expectation::accepted() }),
            ("TLE or AC", Expectation::any_of(&[Tle, Ac])),
            ("any verdict", Expectation { rules: rule(&[]), ..Expectation::default() }),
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
