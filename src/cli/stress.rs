use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, anyhow, bail};

use super::host::{HostOptions, Resources};
use super::problems::ProblemOptions;
use super::session::Session;
use super::solutions::{OneSolution, program_at};
use super::{Exit, output};
use crate::judge::{BuildError, Executable, Judge};
use crate::knight::Puzzle;
use crate::model::{Problem, Program, Protocol, parse_time};
use crate::package;
use crate::plan::Selection;
use crate::report::Progress;
use crate::report::terminal::evidence;
use crate::report::terminal::paint::{self, BAD, BOLD, DIM, GOOD, PLAIN, paint};
use crate::stress::{self, FailingInput, Generator, Search, StressPrograms, StressWorker};
use crate::text::{counted, excerpt};

const SHOWN_LINES: usize = 40;
const SHOWN_WIDTH: usize = 200;

/// Find an input on which a solution fails, and shrink it
#[derive(clap::Args)]
#[command(after_help = "Examples:
  accolade stress problems/knights-tour -s mine.cpp
  accolade stress . -s fast.cpp --against slow.py --generator gen.py --save tests/")]
#[command(mut_group("OneSolution", |group| group.required(true)))]
#[command(mut_arg("paths", |argument| argument.help("The problem's folder, which need not hold tests")))]
pub struct Arguments {
    #[command(flatten)]
    solution: OneSolution,
    /// The trusted solution [default: the problem's reference]
    #[arg(long, value_name = "FILE", value_parser = program_at)]
    against: Option<Program>,
    /// Prints an input for the seed that it gets as its argument [default: the problem's]
    #[arg(long, value_name = "FILE", value_parser = program_at)]
    generator: Option<Program>,
    /// Reads an input, and exits with 0 if it is legal [default: the problem's]
    #[arg(long, value_name = "FILE", value_parser = program_at)]
    validator: Option<Program>,
    /// How many seeds to try
    #[arg(long, value_name = "N", default_value = "1000")]
    runs: NonZeroUsize,
    /// The first seed
    #[arg(long, value_name = "N", default_value = "1")]
    seed: u64,
    /// How long shrinking may take
    #[arg(long, value_name = "TIME", default_value = "30s", value_parser = parse_time)]
    shrink_time: Duration,
    /// Write the failing input and its answer into this folder, as a new test
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
    #[command(flatten)]
    problems: ProblemOptions,
    #[command(flatten)]
    host: HostOptions,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Exit> {
    let languages = arguments.host.languages.load()?;
    let solution = arguments.solution.solution().context("name a solution with -s FILE")?;
    let mut found = arguments.problems.find_even_without_tests(&languages);
    if !found.errors.is_empty() {
        output::errors(&found.error_messages());
        return Ok(Exit::CouldNotJudge);
    }
    let [problem] = &mut found.problems[..] else {
        bail!("there are {}; name the folder of one", counted(found.problems.len(), "problem"));
    };
    arguments.apply_to(problem)?;
    let workers = arguments.host.workers_after_notices(&found);
    let resources = Resources::new(languages)?;
    let private = arguments.problems.paths().into_iter().chain(arguments.save.clone()).collect();
    let judge = arguments.host.judge(&resources, &found.problems, private)?;
    if let Some(error) =
        Session::new(&judge, workers).infer_time_limits(&mut found.problems, &Selection::default()).pop()
    {
        bail!(error);
    }

    let problem = &found.problems[0];
    let tested = built(&judge, problem, &solution.name, &solution.program)?;
    let (reference_name, reference) = reference(&judge, problem, arguments.against.as_ref(), &tested)?;
    if reference.is_same_program(&tested) {
        bail!("{} is the reference itself; name another trusted solution with --against FILE", solution.name);
    }
    let validators = problem.self_checks.validators.iter().map(|program| judge.build_validator(program));
    let programs = StressPrograms {
        judge: &judge,
        problem,
        generator: generator(&judge, problem)?,
        validators: validators.collect::<Result<_, _>>()?,
        reference,
        solution: tested,
        jury: judge.build_jury(problem)?,
    };
    let benches = (0..workers).map(|_| StressWorker::new(&programs, &resources.cache));
    let mut benches: Vec<_> = benches.collect::<Result<_, _>>().context("cannot write the cache")?;
    let title = format!("{} against {reference_name}, sandbox: {}", solution.name, judge.isolation);
    output::print(&format!("{}  {}\n", paint(BOLD, &problem.name), paint(DIM, title)));
    arguments.search(&programs, &mut benches)
}

impl Arguments {
    fn apply_to(&self, problem: &mut Problem) -> anyhow::Result<()> {
        problem.generator = self.generator.clone().or(problem.generator.take());
        if problem.generator.is_none() {
            bail!("{} has no generator; name one with --generator FILE, or in problem.toml", problem.name);
        }
        if let Some(validator) = self.validator.clone() {
            let checks = &mut problem.self_checks;
            (checks.validators, checks.protocol, checks.not_run) = (vec![validator], Protocol::Testlib, Vec::new());
        }
        if let Some(folder) = self.save.as_ref().filter(|folder| folder.exists()) {
            tempfile::tempfile_in(folder).with_context(|| format!("--save {}", folder.display()))?;
        }
        Ok(())
    }

    fn search(&self, programs: &StressPrograms, benches: &mut [StressWorker]) -> anyhow::Result<Exit> {
        let runs = self.runs.get();
        let progress = Progress::new(runs as u64);
        let search = stress::search(benches, self.seed, runs, &|| progress.advance(1));
        drop(progress);
        match search {
            Search::Failed { seed, failure } => self.shrink(programs, benches, seed, &failure),
            Search::Passed { distinct_inputs } => {
                if distinct_inputs == 1 && runs > 1 {
                    output::warnings(&[
                        "the generator gave the same input for every seed; it gets the seed as its first argument",
                    ]);
                }
                let seeds = format!("seeds {} to {}", self.seed, self.seed.wrapping_add(runs as u64 - 1));
                let inputs = counted(distinct_inputs, "different input");
                output::print(&format!(
                    "{} in {}: {seeds}, {inputs}\n",
                    paint(GOOD, "no failure"),
                    counted(runs, "run")
                ));
                Ok(Exit::Success)
            }
            Search::Stuck { seed, why, input } => {
                output::print(&block("input:", &input));
                bail!("seed {seed}: {why}")
            }
            Search::Interrupted { passed } => bail!("interrupted, with no failure in {}", counted(passed, "run")),
        }
    }

    fn shrink(
        &self,
        programs: &StressPrograms,
        benches: &mut [StressWorker],
        seed: u64,
        original: &FailingInput,
    ) -> anyhow::Result<Exit> {
        let size = |failure: &FailingInput| counted(failure.input.len(), "byte");
        let verdict = paint::verdict(original.result.verdict, 0);
        output::print(&format!("  {verdict} on seed {seed}, an input of {}\n", size(original)));
        if !stress::is_repeatable(&mut benches[0], seed, &original.input) {
            output::warnings(&[
                "the generator gives another input for the same seed, so the seed will not repeat this",
            ]);
        }
        let progress = Progress::shrinking();
        let shrunk = stress::shrink(benches, original, Instant::now() + self.shrink_time, &|| progress.advance(1));
        drop(progress);
        let small = &shrunk.failure;
        let is_smaller = small.input != original.input;
        let is_unchecked =
            is_smaller && (programs.validators.is_empty() || !programs.problem.self_checks.not_run.is_empty());
        if is_unchecked {
            output::print(&block("original input:", &original.input));
        }
        output::print(&shown(small, if is_smaller { format!("shrunk to {}:", size(small)) } else { "input:".into() }));
        if !shrunk.is_finished {
            output::warnings(&[
                "shrinking was cut short, so a smaller input may fail too; --shrink-time gives it longer",
            ]);
        }
        if is_unchecked {
            output::warnings(&[
                "without a validator the small input may be illegal; --validator FILE checks each step",
            ]);
        }
        output::print(&format!("\n{}; --seed {seed} finds it again\n", paint(BAD, "found a failing input")));
        let tests = [("", small)].into_iter().chain(is_unchecked.then_some(("-original", original)));
        for (folder, (suffix, test)) in self.save.iter().cycle().zip(tests) {
            let stem = format!("stress-{seed}{suffix}");
            let path = package::add_test(programs.problem, folder, &stem, &test.input, &test.answer)?;
            output::print(&(paint(DIM, format!("saved {} and its answer", path.display())) + "\n"));
        }
        Ok(Exit::ExpectationFailed)
    }
}

fn block(title: &str, text: &[u8]) -> String {
    let shown = excerpt(text, SHOWN_LINES, 0, SHOWN_WIDTH);
    let lines: String = shown.lines().map(|line| format!("{}\n", paint(PLAIN, line))).collect();
    if text.is_empty() { String::new() } else { format!("\n{}\n{lines}", paint(BOLD, title)) }
}

/// The input is not indented, so that it can be copied.
fn shown(failure: &FailingInput, title: String) -> String {
    let mut result = failure.result.clone();
    result.detail.iter_mut().for_each(|detail| detail.input.clear());
    let input = block(&title, if failure.input.is_empty() { b"\n" } else { &failure.input });
    let message = paint(PLAIN, result.message.as_deref().unwrap_or_default());
    let evidence: String = evidence(&result).iter().map(|line| format!("  {line}\n")).collect();
    format!("{input}\n{}: {message}\n{evidence}", paint::verdict(result.verdict, 0))
}

fn built(judge: &Judge, problem: &Problem, name: &str, program: &Program) -> anyhow::Result<Arc<Executable>> {
    let program = package::own_solution(problem, program).map_or(program, |own| &own.program);
    judge.build_solution(program, problem).with_context(|| format!("cannot run {name}"))
}

/// A contest package names no reference, but its accepted solutions serve as well.
fn reference(
    judge: &Judge,
    problem: &Problem,
    against: Option<&Program>,
    tested: &Executable,
) -> anyhow::Result<(String, Arc<Executable>)> {
    if let Some(program) = against.or(problem.reference.as_ref()) {
        return Ok((program.name(), built(judge, problem, &program.name(), program)?));
    }
    let accepted = problem.solutions.iter().filter(|other| other.name.starts_with("accepted/"));
    let mut usable =
        accepted.filter_map(|other| Some((other.name.clone(), judge.build_solution(&other.program, problem).ok()?)));
    usable
        .find(|(_, other)| !other.is_same_program(tested))
        .ok_or(anyhow!("{} has no reference; name a trusted solution with --against FILE", problem.name))
}

fn generator(judge: &Judge, problem: &Problem) -> Result<Generator, BuildError> {
    match &problem.generator {
        Some(Program::Builtin(name)) => Ok(Generator::Builtin(Puzzle::named(name).expect("packages know our names"))),
        Some(Program::Source(source)) => judge.build_jury_program("generator", source).map(Generator::Program),
        Some(Program::Command(_)) | None => unreachable!("there is a generator, and it is no command"),
    }
}
