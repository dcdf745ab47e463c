use super::host::{HostOptions, Resources};
use super::problems::ProblemOptions;
use super::session::Session;
use super::{Exit, output};
use crate::model::{Problem, Solution, Verdict};
use crate::plan::{Entry, Selection, Stopping};
use crate::report::terminal::paint::{BAD, BOLD, DIM, GOOD, PLAIN, WARN, paint};
use crate::text::counted;
use crate::verify::{self, Finding, Severity, solutions};

/// Of one topic's findings of one standing, the rest are only counted.
const MAX_ALIKE: usize = 25;

/// Check the problems themselves: tests, validators, checker, solutions and time limit
#[derive(clap::Args)]
#[command(after_help = "Example:\n  accolade verify problems/knights-tour")]
pub struct Arguments {
    #[command(flatten)]
    problems: ProblemOptions,
    #[command(flatten)]
    host: HostOptions,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Exit> {
    let languages = arguments.host.languages.load()?;
    let mut found = arguments.problems.find(&languages);
    let workers = arguments.host.workers_after_notices(&found);
    if found.problems.is_empty() {
        return Ok(Exit::CouldNotJudge);
    }
    let resources = Resources::new(languages)?;
    let judge = arguments.host.judge(&resources, &found.problems, arguments.problems.paths())?;
    let mut session = Session::new(&judge, workers);
    let mut severities = Vec::new();
    let mut problems = std::mem::take(&mut found.problems);
    for problem in &mut problems {
        output::print(&format!("{}  {}\n", paint(BOLD, &problem.name), paint(DIM, &problem.format)));
        let mut findings = verify::tests_and_jury(&judge, problem, workers);
        findings.extend(by_solutions(&mut session, problem));
        anyhow::ensure!(!resources.cancel.is_set(), "interrupted");
        findings.iter_mut().for_each(|finding| finding.text = found.shown(&finding.text));
        output::print(&(lines(&findings) + "\n"));
        severities.extend(findings.iter().map(|finding| finding.severity));
    }
    let count = |wanted| severities.iter().filter(|&&severity| severity == wanted).count();
    let (faults, unknown) = (count(Severity::Fault), count(Severity::Unknown) + found.errors.len());
    let unchecked =
        if unknown > 0 { paint(BAD, format!(", {unknown} that could not be checked")) } else { String::new() };
    let verdict = if faults > 0 { paint(BAD, counted(faults, "fault")) } else { paint(GOOD, "no faults found") };
    let sandbox = paint(DIM, format!("sandbox: {}", judge.isolation));
    output::print(&format!("{}, {verdict}{unchecked}  {sandbox}\n", counted(problems.len(), "problem")));
    Ok(match (unknown, faults) {
        (0, 0) => Exit::Success,
        (0, _) => Exit::ExpectationFailed,
        _ => Exit::CouldNotJudge,
    })
}

fn by_solutions(session: &mut Session, problem: &mut Problem) -> Vec<Finding> {
    let selection = Selection { stopping: Stopping::Never, ..Selection::default() };
    let unlimited = session.infer_time_limits(std::slice::from_mut(problem), &selection).into_iter();
    let unlimited = unlimited.map(|text| Finding { severity: Severity::Unknown, topic: "time limit", text });
    let problem = &*problem;
    let entries: Vec<_> =
        problem.solutions.iter().map(|solution| Entry { problem, solution, selection: &selection }).collect();
    let run = session.judge(&[], &entries, |_, _| String::new());
    let results: Vec<_> = problem.solutions.iter().zip(&run.results).collect();

    let slow = results.iter().filter(|(_, result)| result.count(Verdict::Tle) > 0);
    let stretched = slow
        .flat_map(|&judged| solutions::stretched(problem, judged).into_iter().map(move |problem| (problem, judged.0)));
    let stretched: Vec<_> =
        stretched.map(|(problem, solution)| (problem, Solution { expectation: None, ..solution.clone() })).collect();
    let until_failure = Selection { stopping: Stopping::AtFirstFailure, ..Selection::default() };
    let entries: Vec<_> =
        stretched.iter().map(|(problem, solution)| Entry { problem, solution, selection: &until_failure }).collect();
    let too_slow: Vec<_> = session.quietly(&entries).into_iter().map(|judged| judged.result).collect();
    let findings = [
        solutions::verdicts(&results),
        unlimited.collect(),
        solutions::margins(problem, &results, &too_slow),
        solutions::tolerance(problem, session.float_errors.get(&problem.name).copied()),
        solutions::catches(&results),
    ];
    findings.into_iter().flatten().collect()
}

fn lines(findings: &[Finding]) -> String {
    let mut text = String::new();
    for alike in findings.chunk_by(|left, right| (left.topic, left.severity) == (right.topic, right.severity)) {
        let label = match alike[0].severity {
            Severity::Good => paint(GOOD, "ok   "),
            Severity::Note => paint(WARN, "note "),
            Severity::Fault => paint(BAD.bold(), "FAULT"),
            Severity::Unknown => paint(BAD.invert(), "ERROR"),
        };
        let rest = (alike.len() > MAX_ALIKE).then(|| format!("and {} more", alike.len() - MAX_ALIKE));
        for line in alike.iter().take(MAX_ALIKE).map(|finding| &finding.text).chain(&rest) {
            text += &format!("  {label} {:10}  {}\n", alike[0].topic, paint(PLAIN, line));
        }
    }
    text
}
