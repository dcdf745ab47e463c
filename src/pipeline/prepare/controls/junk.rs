//! Tries a checker program on output that cannot be right.

use std::time::Duration;

use bstr::ByteSlice;
use serde::{Deserialize, Serialize};

use super::key;
use crate::build::{BuildError, Jury};
use crate::event::Event;
use crate::judge::{Case, Runner};
use crate::language::lack_in_run;
use crate::model::{
    CheckerScore, CheckerScoreRule, Diagnostic, JobSpec, Package, SCORE_ROUNDING, Test,
};
use crate::pipeline::prepare::Preparer;
use crate::plan::{Selection, Stopping};
use crate::text::{counted, shortened};
use crate::verify::JUNK_TEXT;

/// How often the junk is repeated in each output. Where any one line is right, the long output is
/// still wrong. Empty output is not tried, as it may be right on every test.
const REPEATS: [usize; 2] = [1, 300];
/// The most tests that are tried, spread over all. Any output may be right on some.
const MAX_TESTS: usize = 20;
/// A checker that takes longer is at least reading the junk.
const TIME_LIMIT: Duration = Duration::from_secs(5);
/// The most characters of the checker's own words that the message quotes.
const REMARK_WIDTH: usize = 60;

/// What a checker made of the junk on one test.
#[derive(Serialize, Deserialize)]
enum Reply {
    FullCredit { remark: Option<String> },
    Less,
}

/// A checker that gives junk full credit wherever it was tried.
struct JunkAccepted {
    tests: usize,
    remark: Option<String>,
}

/// The checker behind an interactor judges what the interactor wrote, and an objective has no full
/// credit.
pub fn is_needed(package: &Package) -> bool {
    let spec = &package.spec;
    spec.task.checker_program().is_some() && spec.task.interactor().is_none() && !spec.has_objective
}

/// Whether all is there that it takes to judge a test.
pub fn has_files(spec: &JobSpec, test: &Test) -> bool {
    test.missing.is_none()
        && (test.answer.is_some() || !spec.needs_answers())
        && test.input.exists()
}

/// Why the checker cannot judge, if it gives junk full credit on every test that is tried.
pub fn checker_fault(preparer: &Preparer, package: &Package) -> Option<String> {
    if !is_needed(package) {
        return None;
    }
    let jury = match preparer.local.builder.build_jury(package) {
        Ok(jury) => jury,
        Err(error) => {
            warn_of_unbuilt(preparer, package, &error);
            return None;
        }
    };

    let mut found = try_tests(preparer, package, &jury)?;
    if let Some(whole) = with_all_tests_made(preparer, package) {
        found = try_tests(preparer, &whole, &jury)?;
    }

    let name = package.spec.task.checker_program()?.source.file_name();
    let tests = counted(found.tests, "test");
    let mut message = format!(
        "the checker {name} gives junk output full credit on every test that was tried ({tests}), \
         so it does not check the output"
    );
    if let Some(remark) = found.remark {
        message += &format!("; it says: {}", shortened(remark.as_bytes(), REMARK_WIDTH));
    }
    Some(message)
}

/// On this host, each solution's own result says that the checker does not build.
fn warn_of_unbuilt(preparer: &Preparer, package: &Package, error: &BuildError) {
    if preparer.judges_elsewhere && !matches!(error, BuildError::Cancelled) {
        let message = format!(
            "{}: the checker was not tried on junk output, as this host {error}",
            package.name
        );
        (preparer.judging.observer)(Event::Warnings(&[Diagnostic::general(message)]));
    }
}

/// A copy with the tests that the command did not need, if there are any. The chosen ones may be
/// just those on which any output is right.
fn with_all_tests_made(preparer: &Preparer, package: &Package) -> Option<Package> {
    let is_left_out = |test: &&Test| test.is_unmade() && !has_files(&package.spec, test);
    let left_out = package.tests.iter().filter(is_left_out);
    let names: Vec<_> = left_out.map(|test| test.name.as_str()).collect();
    if names.is_empty() {
        return None;
    }

    let mut whole = package.clone();
    preparer.make_tests(&mut whole, &Selection::named(names, Stopping::Never)?);
    Some(whole)
}

/// Stops at the first test on which junk gets less than full credit.
fn try_tests(preparer: &Preparer, package: &Package, jury: &Jury) -> Option<JunkAccepted> {
    let mut spec = package.spec.clone();
    spec.jury_limits.time = spec.jury_limits.time.min(TIME_LIMIT);

    let is_usable = |test: &&Test| test.same_as.is_none() && has_files(&spec, test);
    let mut tests = package.tests.iter().filter(is_usable);
    let first = tests.next()?;
    let mut runner = preparer.local.runner();
    let mut remark_on = |test| {
        let case = Case { spec: &spec, test };
        match cached_reply(preparer, &mut runner, case, jury)? {
            Reply::FullCredit { remark } => Some(remark),
            Reply::Less => None,
        }
    };

    let mut found = JunkAccepted {
        tests: 1,
        remark: remark_on(first)?,
    };
    let rest: Vec<_> = tests.collect();
    let step = rest.len().div_ceil(MAX_TESTS - 1).max(1);
    for test in rest.into_iter().rev().step_by(step) {
        remark_on(test)?;
        found.tests += 1;
    }
    Some(found)
}

fn cached_reply(
    preparer: &Preparer,
    runner: &mut Runner,
    case: Case,
    jury: &Jury,
) -> Option<Reply> {
    let builder = preparer.local.builder;
    let Some(key) = key::of_check(builder, case, jury) else {
        return reply(runner, case, jury);
    };

    let work_out = || serde_json::to_string(&reply(runner, case, jury)?).ok();
    serde_json::from_str(&builder.cache.note(&key, work_out)?).ok()
}

/// Nothing if the host kept the checker from replying. It then judges no solution either.
fn reply(runner: &mut Runner, case: Case, jury: &Jury) -> Option<Reply> {
    let mut remark = None;
    for repeats in REPEATS {
        let junk = || std::io::Cursor::new(JUNK_TEXT.repeat(repeats));
        let check = runner.check(case, jury, &|| Ok(Box::new(junk()))).ok()?;

        let stderr = check.checker_errors.unwrap_or_default();
        if lack_in_run(&stderr.to_str_lossy(), &[]).is_some() {
            return None;
        }
        let is_accepted = check.failure.is_none() && check.next_input.is_none();
        if !is_accepted || !is_full_credit(case.test, check.checker_score) {
            return Some(Reply::Less);
        }
        remark = check.remark;
    }
    Some(Reply::FullCredit { remark })
}

fn is_full_credit(test: &Test, score: Option<CheckerScore>) -> bool {
    let points = test.points;
    let is_unbounded = matches!(
        points.checker_score,
        CheckerScoreRule::Always | CheckerScoreRule::NonNegative
    );
    // On a test that is worth nothing, only the checker's own number shows less than full credit.
    let is_less = match score {
        Some(CheckerScore::Fraction(share)) => share < 1.0,
        Some(CheckerScore::Points(given)) => given <= 0.0,
        None => false,
    };

    let earned = points.score(score);
    !is_unbounded
        && !is_less
        && earned.is_ok_and(|earned| earned + SCORE_ROUNDING >= points.accepted)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::CheckerScore::{Fraction, Points};
    use crate::model::CheckerScoreRule::{Always, Never, Optional, Percent};
    use crate::model::TestPoints;

    #[test]
    fn only_all_of_a_bounded_worth_is_full_credit() {
        for (rule, worth, score, is_full) in [
            (Never, 0.0, None, true),
            (Optional, 5.0, None, true),
            (Optional, 5.0, Some(Points(5.0)), true),
            (Percent, 5.0, Some(Points(100.0)), true),
            (Optional, 5.0, Some(Points(4.0)), false),
            (Optional, 0.0, Some(Points(0.0)), false),
            (Optional, 0.0, Some(Fraction(0.5)), false),
            (Always, 1.0, Some(Points(1e9)), false),
        ] {
            let points = TestPoints {
                accepted: worth,
                rejected: 0.0,
                checker_score: rule,
            };
            let test = Test {
                points,
                ..Test::default()
            };
            assert_eq!(is_full_credit(&test, score), is_full, "{rule:?} {score:?}");
        }
    }
}
