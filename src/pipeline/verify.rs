//! `verify`.

use std::cell::Cell;
use std::path::PathBuf;

use super::judging::Judging;
use super::prepare::controls::Part;
use super::prepare::{Prepared, Preparer, Purpose};
use super::problems::{Required, chosen};
use super::recorder::Recorder;
use super::report_files::ReportFiles;
use super::session::Startup;
use super::{HostConfig, ProblemConfig, ReportConfig, Status, source_text};
use crate::event::{Event, Finding, Observer, Severity, Tally, VerifyEvent};
use crate::execute::{EntryResult, Executor, LocalExecutor};
use crate::model::{Diagnostic, Problem, Solution};
use crate::package::Found;
use crate::plan::{Entry, Selection, Stopping};
use crate::verify::solutions::{self, Verdicts};
use crate::verify::{Scope, margins, tests_and_jury};

pub struct VerifyConfig {
    pub problems: ProblemConfig,
    pub host: HostConfig,
    pub selection: Selection,
    pub reports: Vec<PathBuf>,
}

/// Shows findings as they come, counts them, and keeps them for the reports.
struct Reporter<'a> {
    observer: Observer<'a>,
    recorder: &'a Recorder,
    found: &'a Found,
    tally: Cell<Tally>,
}

pub fn verify(config: &VerifyConfig, outer: Observer) -> Result<Status, Diagnostic> {
    let recorder = Recorder::new();
    let observer: Observer = &|event| {
        recorder.record(event);
        outer(event);
    };
    let selection = &config.selection;

    let required = Required::TestsWithAnswers;
    let startup = Startup::with_problems(&config.host, &config.problems, required, observer)?;
    let Some(mut startup) = startup else {
        return Ok(Status::CouldNotJudge);
    };
    if !selection.tests.is_empty() {
        chosen(&startup.found.problems, selection)?;
        let problems = &mut startup.found.problems;
        problems.retain(|problem| selection.touches(problem));
    }
    let files = report_files(config, &mut startup)?;

    let (session, mut found) = startup.open()?;
    let builder = session.builder();
    let executor = LocalExecutor::new(&builder, session.jobs);
    let preparer = Preparer::on_this_host(&executor, &session, observer);

    let packages = std::mem::take(&mut found.problems);
    let reporter = Reporter {
        observer,
        recorder: &recorder,
        found: &found,
        tally: Cell::new(Tally {
            unchecked: found.errors.len(),
            ..Tally::default()
        }),
    };
    let mut summaries = Vec::new();
    for package in packages {
        observer(Event::Verify(VerifyEvent::ProblemStarted(&package)));
        let prepared = preparer.prepare(package, Purpose::Verify(selection))?;
        check_problem(preparer, &prepared, selection, &reporter);
        if session.cancel.is_set() {
            return Err(Diagnostic::general("interrupted"));
        }

        observer(Event::Verify(VerifyEvent::ProblemDone));
        summaries.push(selection.summary(&prepared.problem));
    }

    let tally = reporter.tally.get();
    let isolation = executor.isolation();
    observer(Event::Verify(VerifyEvent::Ended {
        problems: summaries.len(),
        tests_left_out: summaries.iter().filter_map(|it| it.tests_left_out).sum(),
        tally,
        isolation,
    }));

    recorder.set_problems(summaries);
    recorder.record(Event::JudgingEnded {
        is_complete: true,
        isolation,
    });
    files.save(&recorder.read(Clone::clone), outer);
    Ok(match (tally.unchecked, tally.faults) {
        (0, 0) => Status::Success,
        (0, _) => Status::ExpectationFailed,
        _ => Status::CouldNotJudge,
    })
}

/// Checks the places of the reports before the long work.
fn report_files(config: &VerifyConfig, startup: &mut Startup) -> Result<ReportFiles, Diagnostic> {
    let reports = ReportConfig {
        files: config.reports.clone(),
        ..ReportConfig::default()
    };
    let files = ReportFiles::new(&reports, None, [])?;

    files.add_to(&mut startup.files);
    startup.files.check(&startup.found.problems)?;
    files.check_places()?;
    Ok(files)
}

impl Reporter<'_> {
    fn report(&self, problem: &Problem, mut findings: Vec<Finding>) {
        let mut tally = self.tally.get();
        for finding in &mut findings {
            finding.text = self.found.with_named_paths(&finding.text);
            tally.add(finding.severity);

            let line = [Diagnostic::general(format!("{}: {finding}", problem.name))];
            match finding.severity {
                Severity::Good => {}
                Severity::Note | Severity::Warning => self.recorder.record(Event::Warnings(&line)),
                Severity::Fault | Severity::Unknown => self.recorder.record(Event::Errors(&line)),
            }
        }

        self.tally.set(tally);
        (self.observer)(Event::Verify(VerifyEvent::Found(&findings)));
    }
}

fn check_problem(
    preparer: Preparer,
    prepared: &Prepared,
    selection: &Selection,
    reporter: &Reporter,
) {
    let problem = &prepared.problem;
    let judging = preparer.judging;
    // A check that was cut short shows nothing.
    let report = |findings| {
        if !judging.cancel.is_set() {
            reporter.report(problem, findings);
        }
    };

    // The package's own faults are among the findings below.
    let obstacles = prepared.findings.unmade.obstacles.iter();
    let errors: Vec<_> = obstacles.map(|it| reporter.found.relocated(it)).collect();
    (judging.observer)(Event::Errors(&errors));

    let mut control_faults = prepared.findings.control_faults.iter();
    let scope = Scope {
        executor: preparer.local,
        problem,
        selection,
        checker_accepts_anything: control_faults.any(|fault| fault.part == Part::Checker),
    };
    tests_and_jury(scope, &report);
    report(found_in_preparing(prepared));

    // Each solution would only repeat why the checker does not build.
    let has_reported_jury = problem.overlay.suite.is_none();
    if has_reported_jury && preparer.local.builder.build_jury(problem).is_err() {
        let text = "not judged, as the jury's programs are not built";
        report(vec![Finding::new(Severity::Note, "solutions", text)]);
        return;
    }

    let results = judge_solutions(judging, prepared, selection, &report);
    for (solution, judged) in problem.solutions.iter().zip(&results) {
        let mut result = judged.result.clone();
        result.source = source_text::read(&solution.program, preparer.languages);
        let summary = selection.summary(problem);
        reporter.recorder.record(Event::Judged(&summary, &result));
    }
    report(check_margins(judging, problem, &results));
    report(solutions::tolerance(problem, &results));
    report(solutions::catches(&results));
}

fn found_in_preparing(prepared: &Prepared) -> Vec<Finding> {
    let mut findings = Vec::new();
    for fault in &prepared.findings.control_faults {
        findings.push(Finding::new(
            Severity::Fault,
            fault.part.name(),
            &fault.message,
        ));
    }
    if let Some(error) = &prepared.findings.limit_error {
        findings.push(Finding::new(Severity::Unknown, "time limit", error));
    }
    for name in &prepared.problem.self_checks.absent_solutions {
        let text = format!("[expect] names {name}, which is not there");
        findings.push(Finding::new(Severity::Unknown, "solutions", text));
    }
    findings
}

/// Runs every solution on every chosen test.
fn judge_solutions(
    judging: Judging,
    prepared: &Prepared,
    selection: &Selection,
    report: &dyn Fn(Vec<Finding>),
) -> Vec<EntryResult> {
    let problem = &prepared.problem;
    let entries = Entry::of_solutions(&problem.solutions, problem, selection);

    let mut verdicts = Verdicts::default();
    let mut results = Vec::new();
    judging.judge(&entries, &prepared.findings.known, |entry, judged| {
        report(verdicts.add(problem, entry.solution, &judged));
        results.push(judged);
    });
    report(verdicts.finish());
    results
}

/// Runs the solutions that must be too slow under a raised limit, and checks both margins.
fn check_margins(judging: Judging, problem: &Problem, results: &[EntryResult]) -> Vec<Finding> {
    let mut demands = Vec::new();
    for (solution, judged) in problem.solutions.iter().zip(results) {
        demands.extend(margins::demands(problem, solution, &judged.result));
    }

    let mut slow = Vec::new();
    for demand in &demands {
        if let Some(stretched) = demand.stretched(problem) {
            let solution = Solution {
                expectation: None,
                ..demand.solution.clone()
            };
            slow.push((demand, stretched, solution));
        }
    }

    let selection = &Selection::all(Stopping::AtFirstFailure);
    let entries: Vec<_> = slow
        .iter()
        .map(|(_, problem, solution)| Entry {
            problem,
            solution,
            selection,
        })
        .collect();
    let judged = slow.iter().zip(judging.results(&entries));
    let stretched: Vec<_> = judged.map(|(slow, it)| (slow.0, it.result)).collect();
    margins::check(problem, &demands, &stretched)
}
