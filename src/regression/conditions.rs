//! What, apart from the solutions, may explain a change.

use std::time::Duration;

use super::pair::{Pair, has_other_data};
use crate::model::{Host, ProblemSummary, Run, TestResult, Verdict, show_size, show_time};
use crate::text::{counted, first_few};

const TESTS_NAMED: usize = 5;

/// Notes on how the conditions of two runs differ.
pub fn compare_runs(old: &Run, new: &Run) -> Vec<String> {
    let host = |host: &Host| {
        let cores = counted(host.cores, "core");
        format!("{} (kernel {}, {cores})", host.name, host.kernel)
    };
    let mut notes = differences([
        ("the host", host(&old.host), host(&new.host)),
        (
            "the sandbox",
            old.sandbox.to_string(),
            new.sandbox.to_string(),
        ),
        (
            "accolade's version",
            old.version.clone(),
            new.version.clone(),
        ),
    ]);

    if !old.complete {
        notes.push("the earlier run was interrupted".into());
    }
    notes
}

/// Notes on how a problem's limits, checker and tests differ between two runs.
pub fn compare_problems(old: &ProblemSummary, new: &ProblemSummary) -> Vec<String> {
    let time = |milliseconds| show_time(Duration::from_millis(milliseconds));
    let size = |kib: u64| show_size(kib.saturating_mul(1024));
    let mut notes = differences([
        (
            "the time limit",
            time(old.time_limit_ms),
            time(new.time_limit_ms),
        ),
        (
            "the memory limit",
            size(old.memory_limit_kib),
            size(new.memory_limit_kib),
        ),
        (
            "the output limit",
            size(old.output_limit_kib),
            size(new.output_limit_kib),
        ),
        ("the checker", old.checker.clone(), new.checker.clone()),
    ]);

    let changed: Vec<_> = new
        .fingerprints
        .keys()
        .filter(|test| has_other_data([old, new], test))
        .cloned()
        .collect();
    if !changed.is_empty() {
        notes.push(format!(
            "the test data differs in {}: {}",
            counted(changed.len(), "test"),
            first_few(&changed, TESTS_NAMED)
        ));
    }

    of_problem(&new.name, &notes)
}

/// Notes on what limits the comparison of one solution's two results.
pub fn compare_solutions(pair: &Pair) -> Vec<String> {
    let Pair { old, new, .. } = pair;
    let mut notes = Vec::new();
    if old.solution != new.solution {
        notes.push(format!(
            "{} is compared with {}",
            new.solution, old.solution
        ));
    } else if let (Some(before), Some(now)) = (&old.toolchain, &new.toolchain)
        && before != now
    {
        let whose = if new.contestant.is_some() {
            "some submissions"
        } else {
            &new.solution
        };
        notes.push(format!(
            "the toolchain of {whose} differs: it was {before} and is {now}"
        ));
    }

    let passed_nothing = old.count(Verdict::Ac) == 0 && old.as_expected != Some(true);
    if new.contestant.is_none() && passed_nothing && pair.judged_tests().next().is_some() {
        notes.push(format!(
            "{} passed no test in the earlier run, so no test could regress",
            old.solution
        ));
    }

    let is_left_out = |[before, now]: &&[&TestResult; 2]| {
        before.verdict != Verdict::Skip && now.verdict == Verdict::Skip
    };
    let left_out = pair.common_tests.iter().filter(is_left_out).count();
    if left_out > 0 && new.verdict() == Verdict::Ac {
        let tests = counted(left_out, "test");
        notes.push(format!(
            "{} did not run {tests} of the earlier run",
            new.solution
        ));
    }

    of_problem(&new.problem, &notes)
}

fn of_problem(name: &str, notes: &[String]) -> Vec<String> {
    notes.iter().map(|note| format!("{name}: {note}")).collect()
}

fn differences<const N: usize>(facts: [(&str, String, String); N]) -> Vec<String> {
    let differing = facts.iter().filter(|(_, old, new)| old != new);
    differing
        .map(|(what, old, new)| format!("{what} differs: it was {old} and is {new}"))
        .collect()
}
