//! What makes an input from a seed.

use std::io::{self, Read};
use std::sync::Arc;

use crate::judge::{GeneratorRun, Runner};
use crate::knight::Puzzle;
use crate::launch::Executable;
use crate::model::{GeneratorCall, Limits, SEED, Test};
use crate::sandbox::{Fault, Step};

/// What makes an input from a seed.
pub enum Generator {
    Builtin(Puzzle),
    /// A program with its arguments, of which at least one contains `{seed}`.
    Program(Arc<Executable>, Vec<String>),
    /// A package's command that has `seeded_arguments`, with its built program.
    Command(Arc<Executable>, Box<GeneratorCall>),
    /// At least one generator, each with the test whose settings its inputs get. The seed chooses
    /// among them.
    InTurn(Vec<(Generator, Test)>),
}

impl Generator {
    pub fn generate(&self, runner: &mut Runner, seed: u64) -> Result<Vec<u8>, Fault> {
        match self {
            Self::Builtin(puzzle) => Ok(puzzle.generate(seed).into()),
            Self::Program(program, arguments) => run_program(runner, program, arguments, seed),
            Self::Command(program, call) => run_command(runner, program, call, seed),
            Self::InTurn(turns) => turn_of(turns, seed).0.generate(runner, seed),
        }
    }

    /// The test whose settings a seed's input gets, if that depends on the seed.
    pub fn model(&self, seed: u64) -> Option<&Test> {
        match self {
            Self::InTurn(turns) => Some(&turn_of(turns, seed).1),
            _ => None,
        }
    }
}

fn turn_of<T>(turns: &[T], seed: u64) -> &T {
    &turns[(seed.wrapping_sub(1) % turns.len() as u64) as usize]
}

fn with_seed(arguments: &[String], seed: u64) -> Vec<String> {
    let fill = |word: &String| word.replace(SEED, &seed.to_string());
    arguments.iter().map(fill).collect()
}

/// A generator may print as much as a solution.
fn generator_limits() -> Limits {
    Limits {
        output: Limits::default().output,
        ..Limits::JURY
    }
}

fn run_program(
    runner: &mut Runner,
    program: &Arc<Executable>,
    arguments: &[String],
    seed: u64,
) -> Result<Vec<u8>, Fault> {
    let reply = runner.capture(
        program,
        &with_seed(arguments, seed),
        generator_limits(),
        &[],
        &|| Ok(Box::new(io::empty())),
    )?;

    match reply.failure_message() {
        Some(why) => Err(Fault::Permanent(format!("the generator failed: {why}"))),
        None => Ok(reply.stdout),
    }
}

/// A command that the package lets fail gets as many tries here, each with another seed.
fn run_command(
    runner: &mut Runner,
    program: &Arc<Executable>,
    call: &GeneratorCall,
    seed: u64,
) -> Result<Vec<u8>, Fault> {
    /// Keeps the seeds of further tries apart from those that a search comes to next.
    const RETRY_STEP: u64 = 1_000_003;

    let seeded = call.seeded_arguments.as_deref().unwrap_or_default();
    let mut last_failure = String::new();
    for retry in 0..call.tries.len() as u64 {
        let arguments = with_seed(seeded, seed.wrapping_add(retry * RETRY_STEP));
        let run = GeneratorRun {
            arguments: &arguments,
            files: &call.given_files,
            limits: generator_limits(),
        };

        // Its stdout comes first, and a file that holds the input replaces that.
        let mut input = Vec::new();
        let mut store = |name: &str, content: &mut dyn Read| {
            if name.is_empty() || call.input_files.iter().any(|file| file == name) {
                input.clear();
                content.read_to_end(&mut input).step("read an input")?;
            }
            Ok(())
        };
        let Some(why) = runner.generate(program, run, &mut store)? else {
            return Ok(input);
        };
        let name = call.generator.file_name();
        last_failure = format!("`{name} {}` failed: {why}", arguments.join(" "));
    }
    Err(Fault::Permanent(last_failure))
}
