use std::fs::File;
use std::io::Read;

use anyhow::{Context, bail};

use super::host::{HostOptions, Resources};
use super::problems::ProblemOptions;
use super::solutions::OneSolution;
use super::test_filter::{self, TestFilter};
use super::{Exit, output};
use crate::judge::{Case, Judge, Station};
use crate::model::{Limits, Problem, Program, Test, Verdict};
use crate::package::{self, Archive};
use crate::plan::Stopping;
use crate::report::Progress;
use crate::report::terminal::paint::{BAD, BOLD, DIM, GOOD, PLAIN, WARN, paint};
use crate::schedule::in_parallel;
use crate::text::{self, counted};

/// Write answer files from a trusted solution
#[derive(clap::Args)]
#[command(after_help = "Examples:
  accolade bless                                the missing answers, from each problem's reference
  accolade bless tests/ -s slow.py --overwrite  all answers, from this solution")]
pub struct Arguments {
    #[command(flatten)]
    solution: OneSolution,
    /// Also replace answers that differ from the solution's output
    #[arg(long)]
    overwrite: bool,
    #[command(flatten)]
    problems: ProblemOptions,
    #[command(flatten)]
    tests: TestFilter,
    #[command(flatten)]
    host: HostOptions,
}

enum Blessing {
    Written(String),
    Changed(String),
    Unchanged,
    Failed(Verdict, String),
}

#[derive(Default)]
struct Totals {
    written: usize,
    changed: usize,
    kept: usize,
    failed: usize,
    has_errors: bool,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Exit> {
    let languages = arguments.host.languages.load()?;
    let selection = arguments.tests.selection(Stopping::Never)?;
    let mut found = arguments.problems.find_even_without_answers(&languages);
    let workers = arguments.host.workers_after_notices(&found);
    if found.problems.is_empty() {
        return Ok(Exit::CouldNotJudge);
    }
    test_filter::chosen(&found.problems, &selection)?;
    // A limit cannot be inferred before there are answers.
    let unlimited = found.problems.iter_mut().filter(|problem| problem.timing.infer_in_steps_of.is_some());
    unlimited.for_each(|problem| problem.limits.time = Limits::JURY.time);
    let resources = Resources::new(languages)?;
    let judge = arguments.host.judge(&resources, &found.problems, arguments.problems.paths())?;
    let named = arguments.solution.solution().map(|solution| solution.program);

    let mut totals = Totals { has_errors: !found.errors.is_empty(), ..Totals::default() };
    for problem in found.problems.iter().filter(|problem| problem.needs_answers()) {
        let chosen = problem.tests.iter().filter(|test| selection.includes(&test.name));
        let (tests, kept): (Vec<_>, Vec<_>) = chosen.partition(|test| arguments.overwrite || test.answer.is_none());
        totals.kept += kept.len();
        if tests.is_empty() {
            continue;
        }
        match bless(&judge, workers, problem, named.as_ref(), &tests) {
            _ if resources.cancel.is_set() => bail!("interrupted; each answer is either whole or as it was"),
            Ok(blessings) => {
                let lines: String =
                    tests.iter().zip(blessings).map(|(test, blessing)| totals.add(test, blessing)).collect();
                output::print(&format!("{}\n{lines}", paint(BOLD, &problem.name)));
            }
            Err(error) => {
                output::error(format!("{}: {error:#}", problem.name));
                totals.has_errors = true;
            }
        }
    }
    let Totals { written, changed, kept, failed, has_errors } = totals;
    let failures = if failed > 0 { paint(BAD, format!(", {failed} failed")) } else { String::new() };
    let hint = if kept > 0 && !arguments.overwrite { paint(DIM, "  --overwrite renews those") } else { String::new() };
    output::print(&format!("{} written, {changed} changed{failures}, {kept} kept{hint}\n", counted(written, "answer")));
    Ok(match (has_errors, failed) {
        (true, _) => Exit::CouldNotJudge,
        (false, 0) => Exit::Success,
        (false, _) => Exit::ExpectationFailed,
    })
}

fn bless(
    judge: &Judge,
    workers: usize,
    problem: &Problem,
    named: Option<&Program>,
    tests: &[&Test],
) -> anyhow::Result<Vec<Blessing>> {
    if Archive::is_zip(&problem.location) {
        bail!("answers cannot be written into a zip; unpack it first");
    }
    if !problem.judging.is_one_pass() {
        bail!("one run of a solution does not give the answer of a multi-pass problem");
    }
    let program =
        named.or(problem.reference.as_ref()).context("has no reference; name a trusted solution with -s FILE")?;
    let program = package::own_solution(problem, program).map_or(program, |own| &own.program);
    let executable =
        judge.build_solution(program, problem).with_context(|| format!("cannot run {}", program.name()))?;
    let bless_one = |station: &mut Station, test: &Test| match station.answer(&executable, Case { problem, test }) {
        Ok(Ok(answer)) => {
            write(problem, test, &answer).unwrap_or_else(|error| Blessing::Failed(Verdict::Je, error.to_string()))
        }
        Ok(Err((verdict, why))) => Blessing::Failed(verdict, why),
        Err(fault) => Blessing::Failed(Verdict::Je, fault.to_string()),
    };
    let progress = Progress::new(tests.len() as u64);
    let mut stations: Vec<_> = (0..workers).map(|_| Station::new(judge)).collect();
    let work = |station: &mut Station, index: usize| {
        let blessing = bless_one(station, tests[index]);
        progress.advance(1);
        blessing
    };
    let mut blessings = in_parallel(judge, &mut stations, tests.len(), work, |_| false);
    for (blessing, test) in blessings.iter_mut().zip(tests) {
        // Load must not decide, so it runs again with the host to itself.
        if matches!(blessing, Blessing::Failed(Verdict::Tle, _)) && workers.min(tests.len()) > 1 {
            *blessing = bless_one(&mut stations[0], test);
        }
    }
    Ok(blessings)
}

fn write(problem: &Problem, test: &Test, answer: &[u8]) -> anyhow::Result<Blessing> {
    let Some(path) = &test.answer else {
        let path = package::answer_path(problem, &test.input);
        package::write_test_file(&path, answer, false)?;
        return Ok(Blessing::Written(path.display().to_string()));
    };
    // An answer that differs only by having been saved on Windows is the same answer.
    let (raw, mut cleaned) = (std::fs::read(path).ok(), Vec::new());
    let _ = File::open(path).and_then(|file| text::clean(file).read_to_end(&mut cleaned));
    if raw.is_some_and(|raw| raw == answer || (!problem.judging.raw_input && cleaned == answer)) {
        return Ok(Blessing::Unchanged);
    }
    package::write_test_file(path, answer, true)?;
    let same = cleaned.iter().zip(answer).take_while(|(old, new)| old == new);
    let line = same.filter(|(byte, _)| **byte == b'\n').count() + 1;
    Ok(Blessing::Changed(format!("{}, from line {line}", path.display())))
}

impl Totals {
    /// Gives the line to show.
    fn add(&mut self, test: &Test, blessing: Blessing) -> String {
        let (count, label, text) = match blessing {
            Blessing::Unchanged => {
                self.kept += 1;
                return String::new();
            }
            Blessing::Written(path) => (&mut self.written, paint(GOOD, "wrote  "), path),
            Blessing::Changed(place) => (&mut self.changed, paint(WARN, "changed"), place),
            Blessing::Failed(verdict, why) => {
                self.has_errors |= verdict == Verdict::Je;
                (&mut self.failed, paint(BAD, "failed "), format!("{}: {verdict}, {why}", test.name))
            }
        };
        *count += 1;
        format!("  {label} {}\n", paint(PLAIN, text))
    }
}
