//! What a contestant may see of a run. The rest is never put into their page.

use std::collections::BTreeMap;

use crate::class::grading::cells;
use crate::model::{
    Detail, Person, ProblemSummary, Run, SolutionResult, Standing, TestResult, Timeout, Verdict,
};

/// A run for each contestant, with only their own results. Its samples are the tests that are shown
/// in full: the problem's own samples, and then any that are revealed.
pub fn own_runs(run: &Run, reveals_tests: bool) -> BTreeMap<Person, Run> {
    let mut runs = BTreeMap::new();
    for cell in cells(run) {
        let Some(person) = cell.result.person() else {
            continue;
        };
        let own = runs.entry(person).or_insert_with(|| without_results(run));
        let mut problems = own.problems.iter_mut();
        let problem = problems.find(|problem| problem.name == cell.problem.name);
        let problem = problem.expect("a cell's problem is one of the run's");

        if reveals_tests {
            let tests = cell.result.tests.iter();
            problem.samples.extend(tests.map(|test| test.name.clone()));
        }
        own.results.push(censored(cell.result, problem));
    }
    runs
}

fn without_results(run: &Run) -> Run {
    Run {
        version: run.version.clone(),
        started: run.started.clone(),
        host: run.host.clone(),
        problems: run.problems.clone(),
        results: Vec::new(),
        errors: Vec::new(),
        unjudged_errors: Vec::new(),
        warnings: Vec::new(),
        baseline: None,
        ..*run
    }
}

/// What a contestant may see of their result. Each field is named here, so that a new one cannot
/// reach them unnoticed.
fn censored(result: &SolutionResult, problem: &ProblemSummary) -> SolutionResult {
    let message = match result.standing {
        Standing::Judged(Verdict::Ce) | Standing::Missing | Standing::NotJudged(_) => {
            result.message.clone()
        }
        // It may quote the checker, its source or a test.
        Standing::Judged(_) => None,
    };

    let censored_test = |test: &TestResult| {
        if problem.samples.contains(&test.name) && test.verdict != Verdict::Je {
            shown(test)
        } else {
            withheld(test, problem.suite)
        }
    };

    SolutionResult {
        standing: result.standing,
        message,
        rerun: String::new(),
        tests: result.tests.iter().map(censored_test).collect(),
        problem: result.problem.clone(),
        solution: result.solution.clone(),
        contestant: result.contestant.clone(),
        contestant_id: result.contestant_id.clone(),
        expected: result.expected.clone(),
        expectation: result.expectation.clone(),
        expectation_assumed: result.expectation_assumed,
        as_expected: result.as_expected,
        score: result.score,
        groups: result.groups.clone(),
        warnings: result.warnings.clone(),
        toolchain: result.toolchain.clone(),
        prefers_pypy: result.prefers_pypy,
        attempts: result.attempts.clone(),
        choice: result.choice.clone(),
        overridden: result.overridden.clone(),
        source: result.source.clone(),
        candidates: Vec::new(),
    }
}

/// What a contestant may know of a test that is not hidden: all but the advice for the author.
fn shown(test: &TestResult) -> TestResult {
    let evidence = |detail: &Detail| Detail {
        input: detail.input.clone(),
        arguments: detail.arguments.clone(),
        command: detail.command.clone(),
        output: detail.output.clone(),
        stderr: detail.stderr.clone(),
        trace: detail.trace.clone(),
        import_failure: None,
        dialogue: detail.dialogue.clone(),
        difference: detail.difference.clone(),
        explanation: detail.explanation.clone(),
        crash: detail.crash.clone(),
        hint: detail.hint.clone(),
        advice: None,
        output_hash: None,
        result_hash: None,
    };

    TestResult {
        name: test.name.clone(),
        message: test.message.clone(),
        host: test.host.clone(),
        detail: test.detail.as_deref().map(evidence).map(Box::new),
        verdict: test.verdict,
        timeout: test.timeout,
        cpu_ms: test.cpu_ms,
        wall_ms: test.wall_ms,
        memory_kib: test.memory_kib,
        score: test.score,
        unchecked: test.unchecked,
        near_limit: test.near_limit,
        partial_credit: test.partial_credit,
        known_failure: false,
        rerun_alone: test.rerun_alone,
        reused: test.reused,
    }
}

/// What a contestant may know of a hidden test: its verdict, its points and the kind of failure. A
/// program can put a piece of the input into anything finer, such as its exit code, its time or its
/// memory.
fn withheld(test: &TestResult, is_case: bool) -> TestResult {
    let detail = test.detail.as_ref();
    let import_failure = detail.and_then(|detail| detail.import_failure.as_deref());
    let message = match test.verdict {
        Verdict::Skip => test.message.as_deref(),
        Verdict::Ac | Verdict::Ce | Verdict::Je => None,
        Verdict::Wa if is_case => Some("did not pass its checks"),
        Verdict::Wa => Some("the output is wrong"),
        Verdict::Tle => Some(match test.timeout {
            Some(Timeout::Cpu) => "too slow: used too much CPU time",
            Some(Timeout::Wall) => "still running at the limit, asleep or waiting for input",
            Some(Timeout::Setup) => "ran out of time before the test could start",
            Some(Timeout::Own) | None => "did not finish in time",
        }),
        Verdict::Mle => Some("used too much memory"),
        Verdict::Ole => Some("wrote too much"),
        Verdict::Rte if is_case => import_failure.or(Some("raised an error, or ended the program")),
        Verdict::Rte => Some("crashed, or ended with the wrong exit code"),
    };

    TestResult {
        score: test.score,
        ..TestResult::unmeasured(&test.name, test.verdict, message.map(String::from))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hidden_timeout_is_told_by_its_cause_whatever_the_times() {
        for (timeout, words) in [
            (Some(Timeout::Cpu), "too slow: used too much CPU time"),
            (
                Some(Timeout::Wall),
                "still running at the limit, asleep or waiting for input",
            ),
            (
                Some(Timeout::Setup),
                "ran out of time before the test could start",
            ),
            (Some(Timeout::Own), "did not finish in time"),
            (None, "did not finish in time"),
        ] {
            for wall_ms in [0.0, 1000.0, 9000.0] {
                let test = TestResult {
                    timeout,
                    cpu_ms: 1000.0,
                    wall_ms,
                    ..TestResult::unmeasured("big", Verdict::Tle, None)
                };
                assert_eq!(withheld(&test, true).message.unwrap(), words);
            }
        }
    }
}
