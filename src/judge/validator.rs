//! Programs that say whether an input is legal.

use std::io::Read;
use std::sync::Arc;

use super::{BuildError, Case, Executable, Judge, Runner};
use crate::checker::protocol;
use crate::knight::Puzzle;
use crate::model::{Limits, Problem, Program, Test};
use crate::sandbox::{Fault, Step};

pub enum Validator {
    Builtin(Puzzle),
    Program(String, Arc<Executable>),
}

impl Judge<'_> {
    pub fn build_validator(&self, program: &Program) -> Result<Validator, BuildError> {
        match program {
            Program::Builtin(name) => Ok(Validator::Builtin(Puzzle::named(name).expect("packages know our names"))),
            Program::Source(source) => {
                Ok(Validator::Program(source.file_name(), self.build_jury_program("validator", source)?))
            }
            Program::Command(_) => unreachable!("a validator is never a command"),
        }
    }
}

impl Validator {
    /// Why it refuses the input, if it does.
    pub fn refusal(&self, runner: &mut Runner, problem: &Problem, test: &Test) -> Result<Option<String>, Fault> {
        let case = Case { problem, test };
        match self {
            Self::Builtin(puzzle) => {
                let mut input = Vec::new();
                case.input()?.read_to_end(&mut input).step("read the input")?;
                Ok(puzzle.validate(&input).err().map(|error| format!("the built-in validator: {error}")))
            }
            Self::Program(name, executable) => {
                let names = [name.as_str(), name.split('.').next().unwrap_or(name), ""];
                let own = names.iter().find_map(|name| test.validator_arguments.get(*name));
                let arguments: Vec<_> = own.into_iter().flatten().chain(&test.solution_arguments).cloned().collect();
                // A package's limits are meant for its checker, so they only ever give a validator more.
                let (usual, stated) = (Limits::JURY, problem.judging.jury_limits.unwrap_or(Limits::JURY));
                let limits = Limits {
                    time: usual.time.max(stated.time),
                    memory: usual.memory.max(stated.memory),
                    output: usual.output.max(stated.output),
                };
                let reply = runner.ask(executable, &arguments, limits, test.files.as_deref(), &|| case.input())?;
                if reply.was_cut_short {
                    return Err(Fault::Permanent(format!(
                        "{name} did not decide: {}",
                        reply.failure.unwrap_or_default()
                    )));
                }
                let is_valid =
                    reply.exit_code.is_some_and(|code| protocol::is_valid(problem.self_checks.protocol, code));
                Ok((!is_valid)
                    .then(|| format!("{name}: {}", reply.failure.unwrap_or("exit code 0, where 42 accepts".into()))))
            }
        }
    }
}
