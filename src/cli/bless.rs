use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use anyhow::{Context, bail};

use super::host::{HostOptions, Resources};
use super::problems::ProblemOptions;
use super::solutions::OneSolution;
use super::test_filter::{self, TestFilter};
use super::{Exit, output};
use crate::cache::Cache;
use crate::judge::{Case, Judge, Runner};
use crate::model::{Limits, Problem, Program, Spacing, Test, Verdict};
use crate::package::{self, Archive};
use crate::plan::Stopping;
use crate::report::Progress;
use crate::report::terminal::paint::{BAD, BOLD, DIM, GOOD, PLAIN, WARN, paint};
use crate::sandbox::Fault;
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
    Interrupted,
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
        match bless(&judge, &resources.cache, workers, problem, named.as_ref(), &tests) {
            Ok(blessings) => {
                let lines: String =
                    tests.iter().zip(blessings).map(|(test, blessing)| totals.add(test, blessing)).collect();
                output::print(&format!("{}\n{lines}", paint(BOLD, &problem.name)));
            }
            Err(_) if resources.cancel.is_set() => {}
            Err(error) => {
                output::error(format!("{}: {error:#}", problem.name));
                totals.has_errors = true;
            }
        }
        if resources.cancel.is_set() {
            bail!("interrupted; the answers that are not listed are as they were");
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
    cache: &Cache,
    workers: usize,
    problem: &Problem,
    named: Option<&Program>,
    tests: &[&Test],
) -> anyhow::Result<Vec<Blessing>> {
    if Archive::containing(&problem.location).is_some() {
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
    let try_one = |runner: &mut Runner, test: &Test| {
        let (case, output) = (Case { problem, test }, cache.draft_file()?);
        match runner.answer(&executable, case, output.path()) {
            Ok(Ok(())) => write(case, output.path()),
            Ok(Err((verdict, why))) => Ok(Blessing::Failed(verdict, why)),
            Err(Fault::Cancelled) => Ok(Blessing::Interrupted),
            Err(fault) => Err(fault.into()),
        }
    };
    let bless_one = |runner: &mut Runner, test: &Test| {
        try_one(runner, test).unwrap_or_else(|error| Blessing::Failed(Verdict::Je, error.to_string()))
    };
    let progress = Progress::new(tests.len() as u64);
    let mut runners: Vec<_> = (0..workers).map(|_| Runner::new(judge)).collect();
    let work = |runner: &mut Runner, index: usize| {
        let blessing = bless_one(runner, tests[index]);
        progress.advance(1);
        blessing
    };
    let mut blessings = in_parallel(judge, &mut runners, tests.len(), work, |_| false);
    for (blessing, test) in blessings.iter_mut().zip(tests) {
        // Load must not decide, so it runs again with the host to itself.
        if matches!(blessing, Blessing::Failed(Verdict::Tle, _)) && workers.min(tests.len()) > 1 {
            *blessing = bless_one(&mut runners[0], test);
        }
    }
    Ok(blessings)
}

fn write(case: Case, output: &Path) -> anyhow::Result<Blessing> {
    let Case { problem, test } = case;
    let Some(path) = &test.answer else {
        let path = package::answer_path(problem, &test.input);
        package::write_test_file(&path, File::open(output)?, false)?;
        return Ok(Blessing::Written(path.display().to_string()));
    };
    // An old answer that cannot be read differs from the start.
    let differs = |old: io::Result<Box<dyn Read>>| {
        old.and_then(|old| first_differing_line(old, File::open(output)?)).unwrap_or(Some(1))
    };
    let mut line = differs(File::open(path).map(|file| Box::new(file) as _));
    // An answer that differs only by having been saved on Windows is the same, unless line ends are compared.
    let is_exact = case.comparison().is_some_and(|rules| rules.spacing == Spacing::Exact);
    if line.is_some() && !is_exact && !problem.judging.raw_input {
        line = differs(File::open(path).map(|file| Box::new(text::clean(file)) as _));
    }
    let Some(line) = line else { return Ok(Blessing::Unchanged) };
    package::write_test_file(path, File::open(output)?, true)?;
    Ok(Blessing::Changed(format!("{}, from line {line}", path.display())))
}

/// Nothing if the two are equal.
fn first_differing_line(old: impl Read, new: impl Read) -> io::Result<Option<usize>> {
    let (mut old, mut new, mut line) = (BufReader::new(old), BufReader::new(new), 1);
    loop {
        let (left, right) = (old.fill_buf()?, new.fill_buf()?);
        let same = left.iter().zip(right).take_while(|(left, right)| left == right).count();
        if same == 0 {
            return Ok(if left.is_empty() && right.is_empty() { None } else { Some(line) });
        }
        line += memchr::memchr_iter(b'\n', &left[..same]).count();
        old.consume(same);
        new.consume(same);
    }
}

impl Totals {
    /// Gives the line to show.
    fn add(&mut self, test: &Test, blessing: Blessing) -> String {
        let (count, label, text) = match blessing {
            Blessing::Unchanged => {
                self.kept += 1;
                return String::new();
            }
            Blessing::Interrupted => return String::new(),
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
