use std::path::PathBuf;

use anyhow::bail;

use super::baseline::{self, ThresholdOptions};
use super::host::{HostOptions, Resources};
use super::problems::ProblemOptions;
use super::report_files::ReportOptions;
use super::session::Session;
use super::solutions::{self, SolutionOptions};
use super::test_filter::{self, TestFilter};
use super::watch::{self, Failures};
use super::{Exit, output, roster, source_text};
use crate::cache::Cache;
use crate::judge::Judge;
use crate::language::Languages;
use crate::model::{Diagnostic, Problem, Run, Solution};
use crate::plan::{Entry, Selection, Stopping};
use crate::report::terminal::Terminal;
use crate::sandbox::Cancel;
use crate::submissions::{self, Class};
use crate::watch::Watched;
use crate::{package, report};

/// Judge solutions against problems
#[derive(clap::Args)]
#[command(after_help = "Examples:
  accolade run                          every problem, with the solutions that belong to it
  accolade run tests/ -s a.cpp -t 1s    one program on a folder of .in and .out files
  accolade run -c 'python3 a.py' -r run.json
  accolade run problems --submissions class/ -r grades.csv -r report.html")]
#[command(mut_arg("threshold", |argument| argument.requires("baseline")))]
pub struct Arguments {
    #[command(flatten)]
    solutions: SolutionOptions,
    #[command(flatten)]
    problems: ProblemOptions,
    #[command(flatten)]
    tests: TestFilter,
    /// Stop each solution at its first failure
    #[arg(long, conflicts_with = "all_tests", help_heading = "Judging")]
    fail_fast: bool,
    /// Never stop a solution early
    #[arg(long, help_heading = "Judging")]
    all_tests: bool,
    /// Compare with a run that was saved with -r FILE.json, and exit with 1 on a regression
    #[arg(long, value_name = "RUN.json", help_heading = "Regression")]
    baseline: Option<PathBuf>,
    #[command(flatten)]
    thresholds: ThresholdOptions,
    /// Keep results, and run only the tests for which something has changed
    #[arg(long, help_heading = "Regression")]
    reuse: bool,
    /// Judge again whenever a solution or a test is saved
    #[arg(long, help_heading = "Regression")]
    watch: bool,
    #[command(flatten)]
    host: HostOptions,
    /// Judge on the workers of this NATS server; see `accolade worker --help`
    #[cfg(feature = "queue")]
    #[arg(long, value_name = "URL", conflicts_with_all = ["reuse", "expose"], help_heading = "Host")]
    queue: Option<String>,
    #[command(flatten)]
    reports: ReportOptions,
}

/// What a round of --watch has, that a single run has not.
type Round<'a> = (Cancel, &'a mut Failures);

pub fn run(arguments: &Arguments) -> anyhow::Result<Exit> {
    if !arguments.watch {
        return judge_once(arguments, None);
    }
    let languages = arguments.host.languages.load()?;
    watch::repeat(&|| arguments.watched(&languages), |cancel, failures| judge_once(arguments, Some((cancel, failures))))
}

fn judge_once(arguments: &Arguments, round: Option<Round>) -> anyhow::Result<Exit> {
    #[cfg(feature = "queue")]
    let address = arguments.queue.as_deref().map(super::queue::address).transpose()?;
    if arguments.reports.wants_feedback() && arguments.solutions.submissions.is_none() {
        bail!("--feedback needs contestants; name their work with --submissions");
    }
    let languages = arguments.host.languages.load()?;
    let selection = arguments.selection()?;
    let earlier = arguments.baseline.as_deref().map(report::load).transpose()?;
    let mut found = arguments.problems.find(&languages);
    let named = arguments.solutions.solutions(&found)?;
    let (errors, mut warnings) = (found.error_messages(), found.warning_messages());
    output::errors(&errors);
    if found.problems.is_empty() {
        return Ok(Exit::CouldNotJudge);
    }
    let problems = &found.problems;
    let chosen = test_filter::chosen(problems, &selection)?;
    let class = arguments.solutions.submissions.as_ref().map(|path| submissions::read(path, &chosen)).transpose()?;
    if named.is_empty() && class.is_none() {
        warn_of_idle_problems(&chosen, &mut warnings)?;
    }
    let mut files = arguments.reports.check()?;
    if let Some(set) = package::set_folder(&problems[0].root) {
        files.default_to_latest(&set.join("reports"), &mut warnings);
    }
    let workers = arguments.host.workers(problems, &mut warnings);
    warnings.extend(class.iter().flat_map(|class| class.warnings.clone()));
    let unclear: Vec<_> = class.iter().flat_map(|class| roster::errors(class, &chosen)).collect();
    output::warnings(&warnings);
    output::errors(&unclear);

    let (resources, failures) = match round {
        Some((cancel, failures)) => (Resources { languages, cache: Cache::open()?, cancel }, Some(failures)),
        None => (Resources::new(languages)?, None),
    };
    let mut private = arguments.problems.paths();
    private.extend(class.iter().flat_map(Class::folders));
    private.extend(arguments.baseline.clone());
    let mut judge = arguments.host.judge(&resources, problems, private)?;
    judge.reuses_results = arguments.reuse;
    let mut session = Session::new(&judge, workers);
    #[cfg(feature = "queue")]
    if let Some(address) = address {
        session.venue = super::venue::Venue::queue(&address, &judge, arguments.host.asked_isolation())?;
    }
    let unlimited = session.infer_time_limits(&mut found.problems, &selection);
    output::errors(&unlimited);
    let problems = &found.problems;
    let chosen = test_filter::chosen(problems, &selection)?;
    let named_for: Vec<_> = chosen.iter().map(|problem| as_described_by(problem, &named)).collect();
    let entries = entries(&chosen, &named_for, class.as_ref(), &selection);
    failures.iter().for_each(|failures| failures.try_first(&session, &entries));
    let mut terminal = Terminal::new(entries.iter().map(|entry| entry.solution.name.as_str()), !named.is_empty());
    let mut run = session.judge(problems, &entries, |entry, result| {
        result.rerun = shell_words::join(arguments.rerun(entry, class.as_ref()).map(|word| found.shown(word)));
        result.source = source_text::of(&entry.solution.program, &resources.languages);
        terminal.solution(&entry.problem.into(), result)
    });
    run.errors.splice(..0, errors.into_iter().chain(unclear).chain(unlimited));
    if let Some(class) = &class {
        roster::complete(&mut run, class, &chosen);
    }
    let stale: Vec<_> = stale_answers(&run, problems).iter().map(|warning| found.shown(warning)).collect();
    output::warnings(&stale);
    run.warnings.splice(..0, stale.into_iter().chain(warnings));
    if run.complete && (earlier.is_some() || !files.is_empty()) {
        add_fingerprints(&judge, &mut run, problems, &selection);
    }
    if let Some(earlier) = &earlier {
        baseline::compare(&session, &entries, earlier, &mut run, arguments.thresholds.resolve());
    }
    match failures {
        // A cancelled round leaves the reports of the last whole one.
        Some(_) if !run.complete => return Ok(Exit::CouldNotJudge),
        Some(failures) => failures.update(&run),
        None => {}
    }

    let is_saved = files.conclude(&run);
    Ok(if run.could_not_judge() || !is_saved {
        Exit::CouldNotJudge
    } else if run.unexpected().next().is_some() || run.baseline.is_some_and(|baseline| baseline.regressions() > 0) {
        Exit::ExpectationFailed
    } else {
        Exit::Success
    })
}

fn add_fingerprints(judge: &Judge, run: &mut Run, problems: &[Problem], selection: &Selection) {
    for (summary, problem) in run.problems.iter_mut().zip(problems) {
        let tests = problem.tests.iter().filter(|test| selection.includes(&test.name));
        summary.fingerprints = tests.filter_map(|test| Some((test.name.clone(), judge.fingerprint(test)?))).collect();
    }
}

fn stale_answers(run: &Run, problems: &[Problem]) -> Vec<String> {
    let (mut warnings, results) = (Vec::new(), run.results_by_problem());
    for problem in problems {
        let stale = report::stale_answers(results.get(&*problem.name).map_or(&[], Vec::as_slice));
        for test in &problem.tests {
            if let (Some(agreeing), Some(answer)) = (stale.get(&*test.name), &test.answer) {
                let why = format!("this answer may be stale: no solution passes, and {agreeing} fail in the same way");
                warnings.push(Diagnostic::new(answer, why).to_string());
            }
        }
    }
    warnings
}

/// What a problem says of its own solution also holds when the user names it.
fn as_described_by(problem: &Problem, named: &[Solution]) -> Vec<Solution> {
    let mut solutions = named.to_vec();
    for solution in &mut solutions {
        if let Some(own) = package::own_solution(problem, &solution.program) {
            solution.program = own.program.clone();
            solution.expectation = own.expectation.clone().or(solution.expectation.take());
        }
    }
    solutions
}

fn entries<'a>(
    problems: &[&'a Problem],
    named_for: &'a [Vec<Solution>],
    class: Option<&'a Class>,
    selection: &'a Selection,
) -> Vec<Entry<'a>> {
    let mut entries = Vec::new();
    for (index, (&problem, named)) in problems.iter().zip(named_for).enumerate() {
        let solutions = if named.is_empty() && class.is_none() { &problem.solutions } else { named };
        let solutions = solutions.iter().chain(class.iter().flat_map(|class| class.submissions(index)));
        entries.extend(solutions.map(|solution| Entry { problem, solution, selection }));
    }
    entries
}

fn warn_of_idle_problems(problems: &[&Problem], warnings: &mut Vec<String>) -> anyhow::Result<()> {
    let idle: Vec<_> = problems.iter().filter(|problem| problem.solutions.is_empty()).collect();
    if idle.len() == problems.len() {
        bail!("nothing to run: name a solution with -s FILE or -c COMMAND");
    }
    warnings.extend(idle.iter().map(|problem| format!("{}: has no solutions to judge", problem.name)));
    Ok(())
}

impl Arguments {
    fn watched(&self, languages: &Languages) -> Watched {
        let (mut watched, programs) = (Watched::default(), self.solutions.programs());
        self.problems.paths().iter().for_each(|path| watched.add_place(path));
        programs.iter().for_each(|program| watched.add_program(program, languages));
        for problem in &self.problems.find(languages).problems {
            watched.add_problem(problem, programs.is_empty(), languages);
        }
        watched
    }

    fn selection(&self) -> anyhow::Result<Selection> {
        let stopping = match (self.fail_fast, self.all_tests) {
            (true, _) => Stopping::AtFirstFailure,
            (_, true) => Stopping::Never,
            _ => Stopping::WhenSettled,
        };
        self.tests.selection(stopping)
    }

    fn rerun(&self, entry: &Entry, class: Option<&Class>) -> impl Iterator<Item = String> {
        let start = [solutions::own_name(), "run".into(), entry.problem.location.display().to_string()];
        let program = match class.filter(|_| entry.solution.contestant.is_some()) {
            Some(class) => match class.file_of(entry.solution) {
                Some(path) => ["-s".into(), path.display().to_string()],
                None => ["--submissions".into(), class.path.display().to_string()],
            },
            None => solutions::flags(&entry.solution.program),
        };
        start.into_iter().chain(program).chain(self.problems.flags()).chain(self.host.flags())
    }
}
