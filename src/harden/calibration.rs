//! Tries the set-up on each kind of test, before any new input is trusted.

use std::time::Duration;

use super::probe::{self, Probe, Rejection};
use super::scope::{
    Scope, is_run_alike, is_validated_alike, kinds, tests_needed_for, usable_tests,
};
use super::workbench::{Workbench, Worker, input_size};
use crate::judge::Rerun;
use crate::model::{Diagnostic, Method, Test};
use crate::text::counted;

const MAX_SCOPES: usize = 16;

/// How many of the largest tests outside a subtask its validator is tried on.
const OUTSIDERS: usize = 6;

/// How many of the smallest tests of a kind are answered anew, to try the set-up.
const CONTROLS: usize = 3;

/// The kinds of test that new inputs can be made for, and notes on the others.
pub(super) fn scopes<'a>(
    bench: &Workbench<'a>,
    workers: &mut [Worker<'a>],
) -> Result<(Vec<Scope<'a>>, Vec<String>), Diagnostic> {
    let mut kinds = kinds(bench.problem);
    let mut notes = Vec::new();
    if kinds.len() > MAX_SCOPES {
        let left_out = counted(kinds.split_off(MAX_SCOPES).len(), "further set");
        notes.push(format!(
            "the tests have {left_out} of arguments or files, with which no input was tried"
        ));
    }

    let mut scopes = Vec::new();
    for tried in bench.map(workers, &kinds, |worker, kind| scope(bench, worker, kind)) {
        match tried {
            Ok(scope) => scopes.push(scope),
            Err(why) => notes.push(why),
        }
    }

    if bench.clock.is_interrupted() {
        return Err(Diagnostic::general("interrupted"));
    }
    if scopes.is_empty() {
        let why = notes.pop().unwrap_or("no test has an input".into());
        return Err(Diagnostic::general(why).with_help("`accolade verify` checks the problem"));
    }
    Ok((scopes, notes))
}

fn scope<'a>(
    bench: &Workbench<'a>,
    worker: &mut Worker,
    kind: &[usize],
) -> (Result<Scope<'a>, String>, Rerun) {
    let problem = bench.problem;
    let mut sources: Vec<_> = kind.iter().map(|&index| &problem.tests[index]).collect();
    sources.sort_by_key(|test| input_size(test));

    let mut scope = Scope {
        model: sources[0],
        sources,
        group: None,
        must_pass: usable_tests(problem).collect(),
        ignores_extra_text: false,
        usual_time: None,
    };
    if let Err(rejection) = calibrate(bench, worker, &mut scope) {
        let name = &scope.model.name;
        let why = format!("no input like test {name} can be tried: {rejection}");
        return (Err(why), rejection.rerun());
    }

    if let Some(group) = subtask_of(bench, worker, kind) {
        scope.group = Some(&problem.groups[group].name);
        let needed = tests_needed_for(problem, group);
        scope.must_pass.retain(|test| needed.contains(test));
    }

    let is_further_source = |test: &&Test| {
        test.is_sample && is_run_alike(test, scope.model) && !is_validated_alike(test, scope.model)
    };
    let samples: Vec<_> = problem.tests.iter().filter(is_further_source).collect();
    scope.sources.extend(samples);
    (Ok(scope), Rerun::Never)
}

/// Treats the smallest tests as new inputs. A failure here is the set-up's, not an input's.
fn calibrate(bench: &Workbench, worker: &mut Worker, scope: &mut Scope) -> Result<(), Rejection> {
    let mut ignores_extra_text = !bench.checks_legality();
    let mut slowest = Duration::ZERO;
    for test in scope.sources.iter().take(CONTROLS) {
        let input = bench.read_input(test, u64::MAX).unwrap_or_default();
        let probe = probe::answer(bench, worker, scope, &input, None)?;
        check_form_of_answer(bench, worker, test, &probe)?;
        slowest = slowest.max(probe.times[0]);
        ignores_extra_text = ignores_extra_text && !probe::reads_past_end(bench, worker, &probe)?;
    }

    scope.ignores_extra_text = ignores_extra_text;
    scope.usual_time = Some(slowest);
    Ok(())
}

/// Where an answer is only what an output must contain, the reference may print nothing besides. Its
/// prompts would otherwise be demanded of everybody.
fn check_form_of_answer(
    bench: &Workbench,
    worker: &mut Worker,
    test: &Test,
    probe: &Probe,
) -> Result<(), Rejection> {
    let method = bench.case(test).comparison().map(|rules| rules.method);
    if !matches!(method, Some(Method::Contains | Method::Included)) {
        return Ok(());
    }

    let jury = &bench.trusted[0].programs.jury;
    let stored = || bench.case(test).answer();
    let check = worker.trusted[0].check(bench.case(&probe.test), jury, &stored)?;
    if check.failure.is_some() {
        return Err(Rejection::Doubtful(
            "the reference prints more than the answer, so its output cannot be one",
        ));
    }
    Ok(())
}

/// The subtask that holds just this kind of test, if the validators can tell its inputs. A validator
/// may ignore its arguments, so it must refuse some test from outside.
fn subtask_of(bench: &Workbench, worker: &mut Worker, kind: &[usize]) -> Option<usize> {
    let problem = bench.problem;
    if problem.scoring.is_none() || !bench.checks_legality() {
        return None;
    }

    let holds_kind = |group: &usize| {
        let tests = problem.tests_below(*group);
        let mut hidden = kind.iter().filter(|&&test| !problem.tests[test].is_sample);
        hidden.all(|test| tests.contains(test))
    };
    let group = problem.subtasks().into_iter().find(holds_kind)?;

    let inside = problem.tests_below(group);
    let mut outside: Vec<_> = usable_tests(problem)
        .filter(|test| !inside.contains(test))
        .map(|test| &problem.tests[test])
        .collect();
    outside.sort_by_key(|test| std::cmp::Reverse(input_size(test)));

    for outsider in outside.into_iter().take(OUTSIDERS) {
        let test = Test {
            input: outsider.input.clone(),
            ..problem.tests[kind[0]].clone()
        };
        if let Err(Rejection::Refused(_)) = probe::validate(bench, worker, &test) {
            return Some(group);
        }
    }
    None
}
