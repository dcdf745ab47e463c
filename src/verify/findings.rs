//! Collects the findings on one topic, with one line for each cause.

use crate::build::BuildError;
use crate::event::{Finding, Severity};
use crate::sandbox::Fault;
use crate::text::first_few;

/// How many lines of a build error a finding quotes.
const BUILD_ERROR_LINES: usize = 4;
/// How many items of a list are named.
const ITEMS_NAMED: usize = 4;

/// The findings on one topic.
pub struct Findings {
    topic: &'static str,
    list: Vec<Finding>,
    causes: Vec<Cause>,
}

/// Something that may show on many tests.
struct Cause {
    key: String,
    /// The index of the finding that tells of the first test.
    finding: usize,
    further_tests: Vec<String>,
}

impl Findings {
    pub fn on(topic: &'static str) -> Self {
        Self {
            topic,
            list: Vec::new(),
            causes: Vec::new(),
        }
    }

    pub fn add(&mut self, severity: Severity, text: impl Into<String>) {
        self.list.push(Finding {
            severity,
            topic: self.topic,
            text: text.into(),
        });
    }

    /// Adds a finding about a test. If an earlier one has the same cause, that names this test too.
    pub fn add_once(&mut self, severity: Severity, cause: &str, test: &str, text: String) {
        if let Some(known) = self.causes.iter_mut().find(|known| known.key == cause) {
            known.further_tests.push(test.into());
            return;
        }

        self.causes.push(Cause {
            key: cause.into(),
            finding: self.list.len(),
            further_tests: Vec::new(),
        });
        self.add(severity, text);
    }

    /// Adds a fault that kept a check from being made on a test.
    pub fn undecided(&mut self, test: &str, fault: &Fault) {
        let cause = without_numbers(&fault.to_string());
        self.add_once(Severity::Unknown, &cause, test, format!("{test}: {fault}"));
    }

    pub fn unbuilt(&mut self, error: &BuildError) {
        let lines: Vec<_> = error.reason().lines().take(BUILD_ERROR_LINES).collect();
        self.add(Severity::Unknown, lines.join(" "));
    }

    /// Whether nothing is doubtful, wrong or unknown so far.
    pub fn are_clean(&self) -> bool {
        self.list
            .iter()
            .all(|finding| finding.severity < Severity::Warning)
    }

    pub fn finish(mut self) -> Vec<Finding> {
        for cause in self.causes {
            let further = &cause.further_tests;
            if !further.is_empty() {
                let text = &mut self.list[cause.finding].text;
                *text += &format!(" (likewise {})", some_of(further));
            }
        }
        self.list
    }

    /// The findings, with `good` before them if they are clean.
    pub fn or_good(mut self, good: impl Into<String>) -> Vec<Finding> {
        if !self.are_clean() {
            return self.finish();
        }

        self.add(Severity::Good, good);
        let mut list = self.finish();
        list.rotate_right(1);
        list
    }
}

/// As many of the names as a finding lists.
pub fn some_of(names: &[impl AsRef<str>]) -> String {
    first_few(names, ITEMS_NAMED)
}

/// A message without its numbers, which differ from test to test while the cause is the same.
pub fn without_numbers(message: &str) -> String {
    message.replace(|letter: char| letter.is_ascii_digit(), "")
}
