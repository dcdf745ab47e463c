//! A class's figures in words, the same in every report.

use crate::class::grading::{Likeness, Overview, SharedMistake};
use crate::text::{counted, shortened, visible};

/// How many tests a line names.
const TESTS_NAMED: usize = 3;
const MISTAKES_NAMED: usize = 3;
const MAX_MESSAGE_WIDTH: usize = 100;
const MAX_OUTPUT_WIDTH: usize = 40;

impl Overview<'_> {
    /// Such as "solved by 17 of 25 students, 2 missing; points: lowest 0, median 8, highest 8".
    pub fn headline(&self) -> String {
        let mut text = format!(
            "solved by {} of {}",
            self.solved,
            self.people(self.contestants)
        );
        for (count, what) in [
            (self.not_compiled, "did not compile"),
            (self.missing, "missing"),
            (self.not_judged, "not judged"),
        ] {
            if count > 0 {
                text += &format!(", {count} {what}");
            }
        }

        if !self.problem.pass_fail
            && let Some([lowest, median, highest]) = self.spread()
        {
            text += &format!("; points: lowest {lowest}, median {median}, highest {highest}");
        }
        text
    }

    /// The most failed tests, and the commonest mistakes.
    pub fn lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        if !self.failed_tests.is_empty() {
            let tests = self.failed_tests.iter();
            let tests = tests.map(|test| format!("{} ({})", test.name, self.people(test.failed)));
            lines.push(format!("failed tests: {}", first_tests(tests.collect())));
        }

        for mistake in self.mistakes.iter().take(MISTAKES_NAMED) {
            let example = &mistake.cells[0].result.solution;
            lines.push(mistake.title());
            lines.push(format!("example: {example}, {}", mistake.evidence()));
        }
        if self.mistakes.len() > MISTAKES_NAMED {
            let rest = self.mistakes.len() - MISTAKES_NAMED;
            lines.push(format!("and {}", counted(rest, "more shared mistake")));
        }
        lines
    }

    fn people(&self, count: usize) -> String {
        counted(count, self.class.person_noun())
    }
}

impl SharedMistake<'_> {
    /// Such as "2 students fail test 23 with the same output".
    pub fn title(&self) -> String {
        let people = counted(self.cells.len(), self.cells[0].rules.person_noun());
        let noun = if self.tests.len() == 1 {
            "test"
        } else {
            "tests"
        };
        let names = first_tests(self.tests.iter().map(|test| test.name.clone()).collect());
        let likeness = match self.likeness() {
            Likeness::Output => "with the same output",
            Likeness::OutputWithoutPrompts => "with the same output, apart from prompts",
            Likeness::Message => "with the same message",
            Likeness::Mixed => "in the same way",
        };
        format!("{people} fail {noun} {names} {likeness}")
    }

    /// The example's first failure, such as "wrong answer: line 1: expected 3, got 4".
    pub fn evidence(&self) -> String {
        let test = self.tests[0];
        let detail = test.detail.as_deref();
        let mut text = test.verdict.meaning().to_owned();

        let crash = detail.and_then(|detail| detail.crash.as_ref());
        if let Some(cause) = crash.map(|crash| &crash.cause).or(test.message.as_ref()) {
            text += &format!(": {}", shortened(cause.as_bytes(), MAX_MESSAGE_WIDTH));
        }

        // Two wrong outputs may have one message, which then names only the answer.
        if let Some(detail) = detail
            && detail.output_hash.is_some()
            && !detail.output.is_empty()
        {
            text += &format!("; it printed `{}`", ending(&detail.output));
        }
        text
    }
}

/// The end of an output on one line, as prompts come before the result.
fn ending(output: &str) -> String {
    let characters: Vec<_> = output.replace('\n', " ").chars().collect();
    let start = characters.len().saturating_sub(MAX_OUTPUT_WIDTH);
    let end = visible(String::from_iter(&characters[start..]));
    if start > 0 { format!("…{end}") } else { end }
}

fn first_tests(mut names: Vec<String>) -> String {
    let rest = names.len().saturating_sub(TESTS_NAMED);
    names.truncate(TESTS_NAMED);

    let named = names.join(", ");
    if rest > 0 {
        format!("{named} and {}", counted(rest, "more test"))
    } else {
        named
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_example_shows_the_result_after_a_long_prompt() {
        let output = "Please enter 3 numbers separated by spaces:\n4 is the médian";
        assert_eq!(ending(output), "…ers separated by spaces: 4 is the médian");
        assert_eq!(ending("Sum?\n25"), "Sum? 25");
    }
}
