//! `accolade stress`.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use crate::cli::options::{
    HostOptions, OneSolution, ProblemOptions, command_words, program_at, trusted_program,
};
use crate::event::Observer;
use crate::model::{Diagnostic, InvalidValue, Program, SEED, parse_time};
use crate::pipeline::{self, GIT_PREFIX, Reference, Status, StressConfig};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  Compare a fast solution with a slow one, on inputs from a generator:
    accolade stress a.cpp --against slow.py --generator 'gen.py 50 {seed}'
  Compare a solution of a built-in problem with its built-in solver:
    accolade stress mine.cpp --against knights-tour")]
#[command(mut_arg("paths", |argument| argument.help("The solution's file, or the problem's folder; neither needs tests")))]
pub struct Arguments {
    #[command(flatten)]
    solution: OneSolution,
    /// The solution that you trust: a file, a command line, a built-in problem's name, or the
    /// solution as it was in a git revision. Without one, wrong answers may go unnoticed [default:
    /// the problem's reference]
    #[arg(long, value_name = "FILE|CMD|git:REV", value_parser = parse_reference)]
    against: Option<Reference>,
    /// Shrink this failing test, given by its name or its input file, and use no generator
    #[arg(long, value_name = "TEST", conflicts_with_all = ["generator", "runs", "seed"])]
    from: Option<String>,
    /// A program that prints an input for a seed. It gets the seed in place of {seed}, or as its
    /// last argument [default: the problem's]
    #[arg(long, value_name = "FILE [ARG]...", value_parser = parse_generator)]
    generator: Option<(Program, Vec<String>)>,
    /// A program that reads an input, and exits with 0 if it is valid [default: the problem's]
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

/// A file or a built-in solver, or else a revision or a command line.
fn parse_reference(line: &str) -> Result<Reference, InvalidValue> {
    let no_file = match trusted_program(line) {
        Ok(program) => return Ok(Reference::Program(program)),
        Err(error) => error,
    };
    if let Some(revision) = line.strip_prefix(GIT_PREFIX) {
        return Ok(Reference::Revision(revision.into()));
    }

    let words = command_words(line)?;
    if words.len() == 1 && which::which(&words[0]).is_err() {
        return Err(InvalidValue::new(no_file));
    }
    Ok(Reference::Program(Program::Command(words)))
}

/// A file with its arguments, or else a command line, whose arguments start with the first that
/// holds the seed.
fn parse_generator(line: &str) -> Result<(Program, Vec<String>), InvalidValue> {
    if let Ok(program) = program_at(line) {
        return Ok((program, Vec::new()));
    }

    crate::model::refuse_operators(line)?;
    let mut words = command_words(line)?;
    let is_tool = which::which(&words[0]).is_ok() && !words[0].contains('/');
    match program_at(&words[0]) {
        Ok(program) => Ok((program, words.split_off(1))),
        Err(error) if !is_tool => Err(InvalidValue::new(format!("{}: {error}", words[0]))),
        Err(_) => {
            let seed_index = words.iter().position(|word| word.contains(SEED));
            let arguments = words.split_off(seed_index.unwrap_or(words.len()));
            Ok((Program::Command(words), arguments))
        }
    }
}

pub fn run(arguments: &Arguments, observer: Observer) -> Result<Status, Diagnostic> {
    let as_tool = |program: &Program| match program {
        Program::Source(source) => Program::Source(arguments.problems.tool_at(&source.path)),
        other => other.clone(),
    };

    let mut problems = arguments.problems.config();
    if let Some(Reference::Program(Program::Builtin(name))) = &arguments.against
        && !arguments.problems.has_paths()
    {
        problems.paths = vec![name.into()];
    }

    let config = StressConfig {
        problems,
        host: arguments.host.config(),
        solution: arguments.solution.program(),
        reference: arguments.against.clone(),
        from_test: arguments.from.clone(),
        generator: arguments
            .generator
            .as_ref()
            .map(|(program, _)| as_tool(program)),
        generator_arguments: arguments
            .generator
            .iter()
            .flat_map(|(_, words)| words.clone())
            .collect(),
        validator: arguments.validator.as_ref().map(as_tool),
        first_seed: arguments.seed,
        runs: arguments.runs.get(),
        shrink_time: arguments.shrink_time,
        save_in: arguments.save.clone(),
    };
    pipeline::stress(&config, observer)
}
