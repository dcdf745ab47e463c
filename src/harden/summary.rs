//! Accounts for every suspect at the end of a search.

use super::scope::usable_tests;
use super::search::{Catcher, Search};
use super::suspects::Passing;
use crate::judge::Outcome;
use crate::model::{Catch, Hardening, NewTest, Survivor, Test, TrustedFault};
use crate::stress::FailingInput;

pub struct Findings {
    pub report: Hardening,
    /// The files of each of the report's tests.
    pub files: Vec<TestFiles>,
}

pub struct TestFiles {
    pub content: FailingInput,
    /// The test whose arguments, files and command it was run with.
    pub model: Test,
}

pub(super) fn findings(search: Search, chosen: &[usize], seed: u64) -> Findings {
    let bench = search.bench;
    let mut report = Hardening {
        problem: bench.problem.name.clone(),
        seed,
        legality_checked: bench.checks_legality(),
        interrupted: bench.clock.is_interrupted(),
        unchecked_slow_inputs: search.slow_inputs.len(),
        ..Hardening::default()
    };
    for index in 0..search.suspects.len() {
        account_for(&search, index, &mut report);
    }

    let mut files = Vec::new();
    for catcher in chosen.iter().map(|&index| &search.catchers[index]) {
        report.tests.push(new_test(&search, catcher));
        let probe = &catcher.probe;
        let content = FailingInput {
            input: probe.input.clone(),
            answer: Some(probe.answer.clone()),
            exit_code: probe.test.exit_code,
            others: Default::default(),
            outcome: Outcome::default(),
        };
        let model = search.scopes[catcher.scope].model.clone();
        files.push(TestFiles { content, model });
    }

    for (solution, (input, failure)) in search.faults {
        report.faults.push(TrustedFault {
            solution,
            reference: bench.trusted[0].name.clone(),
            input: String::from_utf8_lossy(&input).into(),
            verdict: failure.verdict,
            message: failure.message,
        });
    }
    for note in search.notes {
        if !report.notes.contains(&note) {
            report.notes.push(note);
        }
    }
    report.inputs = search.counts;
    Findings { report, files }
}

fn account_for(search: &Search, index: usize, report: &mut Hardening) {
    let suspect = &search.suspects[index];
    let record = &search.records[index];
    let scopes = search.scopes.iter();
    let known: Vec<_> = scopes.map(|it| suspect.known(&it.must_pass)).collect();
    let may_pass = known.contains(&Passing::Yes) || known.contains(&Passing::Unknown);
    let all_tests = usable_tests(search.bench.problem).collect();
    let overall = suspect.known(&all_tests);
    let awaits_its_failure = overall == Passing::Unknown && suspect.name.must_fail();

    let counts = &mut report.suspects;
    if record.is_caught {
        counts.caught_by_new_inputs += 1;
    } else if may_pass && record.has_open_lead {
        counts.not_examined += 1;
    } else if may_pass && (record.false_leads > 0 || record.has_disputed_lead) {
        counts.unconfirmed += 1;
    } else if (may_pass && record.passed_inputs == 0) || awaits_its_failure {
        counts.not_examined += 1;
    } else if overall == Passing::TooSlow {
        counts.too_slow += 1;
    } else if overall == Passing::No {
        counts.caught_by_tests += 1;
    } else {
        counts.survived += 1;
        report.survivors.push(Survivor {
            suspect: suspect.name.clone(),
            inputs: record.passed_inputs,
            ran_all_tests: overall == Passing::Yes,
        });
    }
}

fn new_test(search: &Search, catcher: &Catcher) -> NewTest {
    let catch = |(&index, failure): (&usize, &Outcome)| Catch {
        suspect: search.suspects[index].name.clone(),
        verdict: failure.verdict(),
        message: failure.message().unwrap_or_default(),
    };
    NewTest {
        input: String::from_utf8_lossy(&catcher.probe.input).into(),
        answer: String::from_utf8_lossy(&catcher.probe.answer).into(),
        group: search.scopes[catcher.scope].group.map(String::from),
        catches: catcher.failures.iter().map(catch).collect(),
        saved_as: None,
    }
}
