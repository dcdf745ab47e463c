//! Finds the failures that a looser setting would allow.

use super::Case;
use super::batch::{OUTPUT_KEPT, check_output};
use super::comparing::compare_by;
use super::pass::{Pass, PassResult};
use super::working_folder::open_output_file;
use crate::model::{Comparison, ExpectedExit, Method, Protocol, TaskType, Tolerance};
use crate::sandbox::ExitStatus;

/// The tolerances that are tried, the tightest first.
const ROUNDINGS: [&str; 3] = ["1e-6", "1e-4", "1e-2"];

/// All that is wrong with a failed test. `Display` says what.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub enum NearMiss {
    #[error("only the letter case differs")]
    Case,
    /// With the tolerance that would allow it.
    #[error("only the rounding differs")]
    Rounding(&'static str),
    #[error("the answer is there among other text")]
    Prompts,
    #[error("the output is right, and only the exit code is not")]
    ExitCode,
}

impl NearMiss {
    /// For the problem's author.
    pub fn advice(self) -> String {
        let setting = match self {
            Self::Case => "ignore_case = true".into(),
            Self::Rounding(tolerance) => format!("tolerance = {tolerance}"),
            Self::Prompts => {
                return format!("{self}; `checker = \"contains\"` in problem.toml allows prompts");
            }
            Self::ExitCode => "exit_code = \"any\"".into(),
        };
        format!("{self}; `{setting}` in problem.toml would allow that")
    }
}

/// How a wrong output differs, if that is only in case, in a rounding or by prompts.
pub fn near_miss_of_output(case: Case, output: &[u8]) -> Option<NearMiss> {
    let rules = case.comparison()?;
    // The rest of a long output is not known. A test with a comparison of its own is from a contest
    // package.
    if output.len() >= OUTPUT_KEPT
        || rules.method == Method::Exact
        || case.test.comparison.is_some()
    {
        return None;
    }

    let passes = |rules| {
        case.answer().is_ok_and(|answer| {
            compare_by(rules, answer, &mut &*output).is_ok_and(|check| check.failure.is_none())
        })
    };

    let ignoring_case = Comparison {
        ignores_case: true,
        ..rules
    };
    if !rules.ignores_case && passes(ignoring_case) {
        return Some(NearMiss::Case);
    }

    let passes_within = |text: &&str| {
        passes(Comparison {
            tolerance: Tolerance::parse(text).ok(),
            ..rules
        })
    };
    if rules.method.takes_tolerance()
        && let Some(tolerance) = ROUNDINGS.into_iter().find(passes_within)
    {
        return Some(NearMiss::Rounding(tolerance));
    }

    // Extra numbers alone are not a prompt, and every output contains an empty answer.
    let searching = Comparison {
        method: Method::Contains,
        ..rules
    };
    let needs_output = case.answer().is_ok_and(|answer| {
        compare_by(searching, answer, &mut std::io::empty())
            .is_ok_and(|check| check.failure.is_some())
    });
    let differs_only_in_spacing = passes(Comparison {
        method: Method::Tokens,
        ..rules
    });
    if matches!(rules.method, Method::Tokens | Method::Lines)
        && !differs_only_in_spacing
        && output.iter().any(u8::is_ascii_alphabetic)
        && needs_output
        && passes(searching)
    {
        return Some(NearMiss::Prompts);
    }

    None
}

/// Whether a run's output is right, and only its exit code is not.
pub fn near_miss_of_exit(pass: &Pass, result: &PassResult) -> Option<NearMiss> {
    let case = pass.job.case;
    if !matches!(result.finished.stats.status, ExitStatus::Exited(_)) {
        return None;
    }

    // A test with a comparison of its own, or with another protocol, is from a contest package.
    let checker = pass.sandboxes.checker;
    let is_plain = matches!(case.spec.task, TaskType::Batch { .. })
        && case.test.comparison.is_none()
        && checker.is_none_or(|checker| checker.protocol == Protocol::Testlib);
    let is_uncaught = pass
        .job
        .programs
        .solution
        .has_crashed(&result.finished.stderr);
    if !is_plain
        || is_uncaught
        || case.test.is_unchecked
        || !case.test.expected.is_empty()
        || !matches!(case.test.exit_code, ExpectedExit::Code(0))
        || !is_output_right(pass, &result.output)
    {
        return None;
    }

    Some(NearMiss::ExitCode)
}

/// Checks the output of a run that has failed. `start` is the start of its stdout.
fn is_output_right(pass: &Pass, start: &[u8]) -> bool {
    let case = pass.job.case;
    let sandboxes = pass.sandboxes;
    let check = match case.spec.task.output_file() {
        Some(name) => {
            let solution = &pass.job.programs.solution;
            let Ok(Ok(file)) = open_output_file(solution, case, sandboxes.solution, name) else {
                return false;
            };
            check_output(case, sandboxes.checker, file, sandboxes.cancel)
        }
        None if start.len() >= OUTPUT_KEPT => return false,
        None => check_output(case, sandboxes.checker, start, sandboxes.cancel),
    };
    check.is_ok_and(|check| check.failure.is_none())
}
