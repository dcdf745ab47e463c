//! JUnit XML: a suite for each solution, and a case for each test.

use std::collections::HashSet;
use std::io::{self, Write};
use std::time::Duration;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::{changes, summary, terminal};
use crate::class::grading::{StandingsCell, cells};
use crate::model::{Run, SolutionResult, TestResult, Verdict};
use crate::text::{excerpt, visible};

// The bounds of a failure's text.
const BODY_LINES: usize = 100;
const BODY_WIDTH: usize = 400;

pub fn write(run: &Run, out: &mut dyn Write) -> io::Result<()> {
    let mut report = Report::new("accolade");
    report.set_time(duration(run.duration_ms));

    let mut classes = HashSet::new();
    for cell in cells(run) {
        report.add_test_suite(solution_suite(cell, &mut classes));
    }
    for (name, cases) in [("baseline", regressions(run)), ("accolade", faults(run))] {
        if !cases.is_empty() {
            report.add_test_suite(suite(name, name, cases));
        }
    }

    if !run.warnings.is_empty()
        && let Some(first) = report.test_suites.first_mut()
    {
        let warnings: Vec<_> = run
            .warnings
            .iter()
            .map(|warning| format!("warning: {}", visible(warning)))
            .collect();
        first.set_system_err(warnings.join("\n"));
    }

    report.serialize(out).map_err(io::Error::other)
}

/// `classes` has the names that are taken.
fn solution_suite(cell: StandingsCell, classes: &mut HashSet<String>) -> TestSuite {
    let problem = &cell.problem.name;
    let result = cell.result;
    let owner = result
        .person()
        .map_or(result.solution.clone(), |person| person.to_string());

    // Jenkins splits a class's name at its last dot, and GitLab drops cases whose names repeat.
    let mut class = visible(format!(
        "{}.{}",
        problem.replace('.', "_"),
        owner.replace('.', "_")
    ));
    while !classes.insert(class.clone()) {
        class.push('_');
    }

    let mut suite = suite(&visible(format!("{problem}/{owner}")), &class, cases(cell));
    let hosts = visible(result.hosts().join(", "));
    if !hosts.is_empty() {
        suite.extra.insert("hostname".into(), hosts.into());
    }
    suite
}

fn regressions(run: &Run) -> Vec<TestCase> {
    let regression = |row: changes::Row| {
        let [kind, problem, solution, test, readings] = &row.cells;
        let subject = format!("{problem} {solution} {test}");
        let text = format!("{kind}: {readings}");
        let failure = status(Some(NonSuccessKind::Failure), "regression", &text);
        case(&format!("{}: {kind}", subject.trim_end()), failure, 0.0)
    };

    let rows = run.baseline.iter().flat_map(changes::rows);
    rows.filter(|row| row.is_regression)
        .map(regression)
        .collect()
}

/// The errors of the run itself.
fn faults(run: &Run) -> Vec<TestCase> {
    let mut faults: Vec<_> = run.errors.iter().map(String::as_str).collect();
    if !run.complete {
        faults.push(summary::INTERRUPTED);
    }

    let mut cases = Vec::new();
    for (number, fault) in (1..).zip(faults) {
        let error = status(Some(NonSuccessKind::Error), "JE", fault);
        cases.push(case(&format!("error {number}"), error, 0.0));
    }
    cases
}

fn suite(name: &str, class: &str, mut cases: Vec<TestCase>) -> TestSuite {
    let mut suite = TestSuite::new(name);
    suite.set_time(
        cases
            .iter()
            .filter_map(|case| case.time)
            .fold(Duration::ZERO, Duration::saturating_add),
    );
    for case in &mut cases {
        case.set_classname(class);
    }
    suite.add_test_cases(cases);
    suite
}

fn cases(cell: StandingsCell) -> Vec<TestCase> {
    let result = cell.result;
    if result.count(Verdict::Skip) == result.tests.len() {
        return vec![whole_solution(cell)];
    }

    // One excerpt for each solution keeps a large class within what GitLab accepts.
    let first_failure = result.failures().next().map(|test| &test.name);
    let mut cases: Vec<_> = result
        .tests
        .iter()
        .map(|test| test_case(result, test, first_failure == Some(&test.name)))
        .collect();

    let is_untold = match result.verdict() {
        Verdict::Skip => true,
        Verdict::Je => result.count(Verdict::Je) == 0,
        _ => result.as_expected == Some(false) && first_failure.is_none(),
    };
    if is_untold {
        cases.push(whole_solution(cell));
    }
    cases
}

fn test_case(result: &SolutionResult, test: &TestResult, in_detail: bool) -> TestCase {
    let verdict = test.verdict.to_string();
    let message = test
        .message
        .as_ref()
        .map_or(verdict.clone(), |message| format!("{verdict}: {message}"));
    let mut text = message + &missed_expectation(result);
    if in_detail {
        text = format!("{text}\n{}", terminal::plain_evidence(test));
    }

    let status = match test.verdict {
        Verdict::Ac => TestCaseStatus::success(),
        Verdict::Skip if test.unchecked => status(None, &verdict, "unchecked"),
        Verdict::Skip => status(None, &verdict, "not run"),
        Verdict::Je => status(Some(NonSuccessKind::Error), &verdict, &text),
        _ if result.as_expected == Some(true) || test.known_failure => {
            return expected_failure(&test.name, test.verdict, test.cpu_ms);
        }
        _ => status(Some(NonSuccessKind::Failure), &verdict, &text),
    };
    case(&test.name, status, test.cpu_ms)
}

/// The case for an outcome that no test shows.
fn whole_solution(cell: StandingsCell) -> TestCase {
    const NAME: &str = "(solution)";
    let result = cell.result;
    let kind = match result.verdict() {
        Verdict::Skip => None,
        Verdict::Je => Some(NonSuccessKind::Error),
        verdict if result.as_expected == Some(true) => return expected_failure(NAME, verdict, 0.0),
        _ => Some(NonSuccessKind::Failure),
    };

    let message = result
        .message
        .as_ref()
        .map(|message| format!(": {message}"))
        .unwrap_or_default();
    let text = cell.outcome() + &missed_expectation(result) + &message;
    case(
        NAME,
        status(kind, &result.verdict().to_string(), &text),
        0.0,
    )
}

fn missed_expectation(result: &SolutionResult) -> String {
    match (&result.expected, result.as_expected) {
        (Some(expected), Some(false)) if result.has_stated_expectation() => {
            format!(" (expected {expected})")
        }
        _ => String::new(),
    }
}

fn expected_failure(name: &str, verdict: Verdict, milliseconds: f64) -> TestCase {
    let mut case = case(name, TestCaseStatus::success(), milliseconds);
    case.set_system_out(format!("{verdict}, as expected"));
    case
}

/// The status of a case that did not succeed: skipped, if it has no kind. The message is repeated,
/// as GitLab shows only the body.
fn status(kind: Option<NonSuccessKind>, verdict: &str, text: &str) -> TestCaseStatus {
    let mut status = kind.map_or_else(TestCaseStatus::skipped, TestCaseStatus::non_success);
    let body = excerpt(text.as_bytes(), BODY_LINES, 0, BODY_WIDTH);
    status
        .set_type(verdict)
        .set_message(body.lines().next().unwrap_or_default())
        .set_description(body);
    status
}

fn case(name: &str, status: TestCaseStatus, milliseconds: f64) -> TestCase {
    let mut case = TestCase::new(visible(name), status);
    case.set_time(duration(milliseconds));
    case
}

fn duration(milliseconds: f64) -> Duration {
    Duration::try_from_secs_f64(milliseconds / 1000.0).unwrap_or_default()
}
