//! The options that name solutions.

use std::path::{Path, PathBuf};

use super::heading;
use crate::knight::Puzzle;
use crate::model::{InvalidValue, Program, Source};

#[derive(clap::Args)]
pub struct SolutionOptions {
    /// A source file, an executable, or a folder that is one program; can be repeated
    #[arg(short, long = "solution", value_name = "PATH", help_heading = heading::SOLUTIONS)]
    solutions: Vec<PathBuf>,
    /// A command line as the solution, such as 'python3 a.py' or 'solver {input}'; can be repeated
    #[arg(short, long = "command", value_name = "CMD", value_parser = parse_command, help_heading = heading::SOLUTIONS)]
    commands: Vec<Program>,
    /// Everybody's work: a download from a course system, or a folder or zip with files named like
    /// PERSON/PROBLEM.py or PROBLEM/PERSON.py
    #[arg(long, value_name = "DIR", help_heading = heading::SOLUTIONS)]
    pub submissions: Option<PathBuf>,
}

#[derive(clap::Args)]
#[group(multiple = false)]
pub struct OneSolution {
    /// A source file, an executable, or a folder that is one program
    #[arg(short, long, value_name = "PATH", value_parser = program_at)]
    solution: Option<Program>,
    /// A command line as the solution, such as 'python3 a.py'
    #[arg(short, long, value_name = "CMD", value_parser = parse_command)]
    command: Option<Program>,
}

impl OneSolution {
    pub fn program(&self) -> Option<Program> {
        self.solution.clone().or(self.command.clone())
    }
}

/// The program in a file or folder, which must exist.
pub fn program_at(path: &str) -> std::io::Result<Program> {
    Path::new(path)
        .metadata()
        .map(|_| Program::Source(Source::named(path)))
}

/// A file, or else the solver of a built-in problem.
pub fn trusted_program(text: &str) -> std::io::Result<Program> {
    match Puzzle::named(text) {
        Some(puzzle) if Path::new(text).symlink_metadata().is_err() => {
            Ok(Program::Builtin(puzzle.name().into()))
        }
        _ => program_at(text),
    }
}

fn parse_command(line: &str) -> Result<Program, InvalidValue> {
    command_words(line).map(Program::Command)
}

/// The words of a command line that needs no shell. There is at least one.
pub fn command_words(line: &str) -> Result<Vec<String>, InvalidValue> {
    let words = shell_words::split(line).map_err(InvalidValue::new)?;
    let is_operator = |word: &str| {
        ["|", "<", ">", "&&", "||", "2>&1"].contains(&word)
            && words.iter().any(|other| other == word)
    };
    let is_assignment = |word: &str| {
        word.split_once('=')
            .is_some_and(|(name, _)| !name.contains('/'))
    };

    let Some(first) = words.first() else {
        return Err(InvalidValue::new("the command is empty"));
    };
    if is_assignment(first) {
        return Err(InvalidValue::new(
            "no shell runs the command; to set a variable, start it with `env`",
        ));
    }
    if let Some(operator) = line.split_whitespace().find(|word| is_operator(word)) {
        return Err(InvalidValue::new(format!(
            "no shell runs the command, so `{operator}` has no meaning; put it in a script, \
             and name the program that the script starts with --expose"
        )));
    }
    Ok(words)
}

impl SolutionOptions {
    /// The programs that are named, whether they exist or not.
    pub fn programs(&self) -> Vec<Program> {
        self.solutions
            .iter()
            .map(|path| Program::Source(Source::named(path)))
            .chain(self.commands.clone())
            .collect()
    }
}
