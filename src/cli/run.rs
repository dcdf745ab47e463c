use std::path::PathBuf;

use anyhow::{Context, bail};
use globset::{Glob, GlobSet};

use super::host::{HostOptions, Resources};
use super::problems::ProblemOptions;
use super::session::Session;
use super::solutions::{self, SolutionOptions};
use super::{Exit, output};
use crate::model::{Problem, Run, Solution};
use crate::package;
use crate::plan::{Entry, Selection, Stopping};
use crate::report::Destination;
use crate::report::terminal::paint::{DIM, paint};
use crate::report::terminal::{self, Terminal};

/// Judge solutions against problems
#[derive(clap::Args)]
#[command(after_help = "Examples:
  accolade run                          every problem, with the solutions that belong to it
  accolade run tests/ -s a.cpp -t 1s    one program on a folder of .in and .out files
  accolade run -c 'python3 a.py' -r run.json")]
pub struct Arguments {
    #[command(flatten)]
    solutions: SolutionOptions,
    #[command(flatten)]
    problems: ProblemOptions,
    /// Run only the tests, or folders of tests, whose name matches; repeatable
    #[arg(long = "test", value_name = "GLOB", help_heading = "Judging")]
    tests: Vec<Glob>,
    /// Stop each solution at its first failure
    #[arg(long, conflicts_with = "all_tests", help_heading = "Judging")]
    fail_fast: bool,
    /// Never stop a solution early
    #[arg(long, help_heading = "Judging")]
    all_tests: bool,
    #[command(flatten)]
    host: HostOptions,
    /// Write a report, in the format that its ending names: .json; repeatable
    #[arg(short, long = "report", value_name = "FILE", help_heading = "Output")]
    reports: Vec<PathBuf>,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Exit> {
    let languages = arguments.host.languages.load()?;
    let named = arguments.solutions.solutions()?;
    let selection = arguments.selection()?;
    let found = arguments.problems.find(&languages);
    output::errors(&found.errors);
    if found.problems.is_empty() {
        return Ok(Exit::CouldNotJudge);
    }
    let problems = &found.problems;
    let mut warnings: Vec<_> = problems.iter().flat_map(|problem| &problem.warnings).map(ToString::to_string).collect();
    let entries = entries(problems, &named, &selection, &mut warnings)?;
    let destinations = arguments.destinations(problems, &mut warnings)?;
    let workers = arguments.host.workers(problems, &mut warnings);
    output::warnings(&warnings);

    let resources = Resources::new(languages)?;
    let judge = arguments.host.judge(&resources, problems, arguments.problems.paths())?;
    let mut terminal = Terminal::new(entries.iter().map(|entry| entry.solution.name.as_str()), !named.is_empty());
    let mut run = Session::new(&judge, workers).judge(problems, &entries, |entry, result| {
        result.rerun = arguments.rerun(entry);
        terminal.solution(&entry.problem.into(), result)
    });
    run.errors.splice(..0, found.errors.iter().map(ToString::to_string));
    run.warnings = warnings;
    output::print(&terminal::summary(&run));

    let failures: Vec<_> = destinations.iter().filter_map(|destination| save(destination, &run).err()).collect();
    output::errors(&failures);
    Ok(if run.could_not_judge() || !failures.is_empty() {
        Exit::CouldNotJudge
    } else if run.unexpected().next().is_some() {
        Exit::ExpectationFailed
    } else {
        Exit::Success
    })
}

fn save(destination: &Destination, run: &Run) -> anyhow::Result<()> {
    destination.write(run)?;
    let path = destination.path.strip_prefix(".").unwrap_or(&destination.path);
    output::print(&(paint(DIM, format!("saved {}", path.display())) + "\n"));
    Ok(())
}

fn entries<'a>(
    problems: &'a [Problem],
    named: &'a [Solution],
    selection: &'a Selection,
    warnings: &mut Vec<String>,
) -> anyhow::Result<Vec<Entry<'a>>> {
    let chosen: Vec<_> =
        problems.iter().filter(|problem| problem.tests.iter().any(|test| selection.includes(&test.name))).collect();
    if chosen.is_empty() {
        bail!("no test matches --test; `accolade list` shows the tests' names");
    }
    let mut entries = Vec::new();
    for problem in chosen {
        let solutions = if named.is_empty() { &problem.solutions } else { named };
        if solutions.is_empty() {
            warnings.push(format!("{}: has no solutions to judge", problem.root.display()));
        }
        entries.extend(solutions.iter().map(|solution| Entry { problem, solution, selection }));
    }
    if entries.is_empty() {
        bail!("nothing to run: name a solution with -s FILE or -c COMMAND");
    }
    Ok(entries)
}

impl Arguments {
    fn selection(&self) -> anyhow::Result<Selection> {
        let stopping = match (self.fail_fast, self.all_tests) {
            (true, _) => Stopping::AtFirstFailure,
            (_, true) => Stopping::Never,
            _ => Stopping::WhenSettled,
        };
        Ok(Selection { tests: GlobSet::new(&self.tests).context("--test")?, stopping })
    }

    fn destinations(&self, problems: &[Problem], warnings: &mut Vec<String>) -> anyhow::Result<Vec<Destination>> {
        if !self.reports.is_empty() {
            return Ok(self.reports.iter().map(|path| Destination::check(path)).collect::<Result<_, _>>()?);
        }
        let folder =
            package::set_folder(&problems[0].root).map(|set| set.join("reports")).filter(|folder| folder.is_dir());
        // The user did not ask for these, so a read-only checkout can still be judged.
        let usual = folder.iter().map(|folder| Destination::check(&folder.join("latest.json")));
        Ok(usual.filter_map(|checked| checked.map_err(|error| warnings.push(error.to_string())).ok()).collect())
    }

    fn rerun(&self, entry: &Entry) -> String {
        let start = [solutions::own_name(), "run".into(), entry.problem.root.display().to_string()];
        let program = solutions::flags(&entry.solution.program);
        shell_words::join(start.into_iter().chain(program).chain(self.problems.flags()).chain(self.host.flags()))
    }
}
