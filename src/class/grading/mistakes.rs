//! Finds the contestants who fail the same tests in the same way.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::StandingsCell;
use crate::model::{Detail, TestResult, Verdict};

pub struct SharedMistake<'a> {
    /// At least two. The first is the example.
    pub cells: Vec<StandingsCell<'a>>,
    /// The example's failures. There is at least one.
    pub tests: Vec<&'a TestResult>,
}

/// What is known to be the same in a mistake's failures.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Likeness {
    Output,
    OutputWithoutPrompts,
    Message,
    /// The output on some tests, and the message on the others.
    Mixed,
}

/// The parts of a failure that are the same for the same mistake.
#[derive(Debug, PartialEq, Eq, Hash)]
struct Symptom<'a> {
    test: &'a str,
    verdict: &'a str,
    evidence: Vec<&'a str>,
}

/// The mistakes that several share, the commonest first.
pub fn shared_mistakes<'a>(cells: &[StandingsCell<'a>]) -> Vec<SharedMistake<'a>> {
    let mut places = HashMap::new();
    let mut mistakes = Vec::new();
    for &cell in cells {
        let tests: Vec<_> = failures(cell).collect();
        if tests.is_empty() {
            continue;
        }

        let symptoms: Vec<_> = tests.iter().map(|test| symptom(test)).collect();
        let place = *places.entry(symptoms).or_insert(mistakes.len());
        if place == mistakes.len() {
            mistakes.push(SharedMistake {
                cells: Vec::new(),
                tests,
            });
        }
        mistakes[place].cells.push(cell);
    }

    mistakes.retain(|mistake| mistake.cells.len() > 1);
    mistakes.sort_by_key(|mistake| Reverse(mistake.cells.len()));
    mistakes
}

impl SharedMistake<'_> {
    pub fn likeness(&self) -> Likeness {
        let example = output_hashes(self.cells[0]);
        if example.iter().all(Option::is_none) {
            Likeness::Message
        } else if example.contains(&None) {
            Likeness::Mixed
        } else if self
            .cells
            .iter()
            .all(|&cell| output_hashes(cell) == example)
        {
            Likeness::Output
        } else {
            Likeness::OutputWithoutPrompts
        }
    }
}

fn failures(cell: StandingsCell<'_>) -> impl Iterator<Item = &TestResult> {
    cell.result.tests.iter().filter(|test| test.is_rejected())
}

fn output_hashes(cell: StandingsCell<'_>) -> Vec<Option<&str>> {
    failures(cell)
        .map(|test| test.detail.as_ref()?.output_hash.as_deref())
        .collect()
}

fn symptom(test: &TestResult) -> Symptom<'_> {
    let mut evidence = Vec::new();
    match test.detail.as_deref() {
        // The message may name a line of the output, which prompts shift.
        Some(Detail {
            result_hash: Some(hash),
            ..
        }) => evidence.push(hash.as_str()),
        Some(detail) => {
            evidence.extend(test.message.as_deref());
            evidence.extend(evidence_in(detail, test.verdict));
        }
        None => evidence.extend(test.message.as_deref()),
    }

    Symptom {
        test: &test.name,
        verdict: test.verdict.code(),
        evidence,
    }
}

/// File names and line numbers vary, so they are left out.
fn evidence_in(detail: &Detail, verdict: Verdict) -> Vec<&str> {
    let mut evidence = Vec::from_iter(detail.output_hash.as_deref());
    if let Some(difference) = &detail.difference {
        evidence.extend(difference.actual.lines.iter().map(String::as_str));
    }

    match &detail.crash {
        Some(crash) => evidence.push(&crash.cause),
        None if verdict == Verdict::Rte => {
            let is_in_place =
                |character: char| character.is_ascii_digit() || "./".contains(character);
            let last_line = detail.stderr.lines().next_back().unwrap_or_default();
            evidence.extend(
                last_line
                    .split_whitespace()
                    .filter(|word| !word.contains(is_in_place)),
            );
        }
        None if verdict == Verdict::Wa => evidence.push(&detail.output),
        None => {}
    }
    evidence
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A wrong answer whose excerpt is always the same.
    fn wrong(message: &str, output: &str, result: Option<&str>) -> TestResult {
        let detail = Detail {
            output: "Welcome\n…".into(),
            output_hash: Some(output.into()),
            result_hash: result.map(String::from),
            ..Detail::default()
        };
        TestResult {
            detail: Some(Box::new(detail)),
            ..TestResult::unmeasured("23", Verdict::Wa, Some(message.into()))
        }
    }

    #[test]
    fn the_result_decides_where_it_is_known_and_else_the_whole_output() {
        for (one, other, is_same) in [
            (
                wrong("line 2", "a", Some("x")),
                wrong("line 5", "b", Some("x")),
                true,
            ),
            (
                wrong("line 2", "a", Some("x")),
                wrong("line 2", "b", Some("y")),
                false,
            ),
            (wrong("line 2", "a", None), wrong("line 2", "a", None), true),
            (
                wrong("line 2", "a", None),
                wrong("line 2", "b", None),
                false,
            ),
        ] {
            assert_eq!(symptom(&one) == symptom(&other), is_same, "{other:?}");
        }
    }
}
