//! The options that name solutions.

use std::path::{Path, PathBuf};

use anyhow::Context;

use crate::model::{Expectation, Program, Solution, Source};
use crate::package::{self, Found};

#[derive(clap::Args)]
pub struct SolutionOptions {
    /// A source file, an executable, or a folder that is one program; repeatable
    #[arg(short, long = "solution", value_name = "PATH")]
    solutions: Vec<PathBuf>,
    /// A command line as the solution, such as 'python3 a.py'; repeatable
    #[arg(short, long = "command", value_name = "CMD", value_parser = parse_command)]
    commands: Vec<Program>,
    /// Contestants' work, as a folder or zip of CONTESTANT/PROBLEM.ext or PROBLEM/CONTESTANT.ext
    #[arg(long, value_name = "DIR")]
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
    pub fn solution(&self) -> Option<Solution> {
        Some(match self.solution.as_ref().or(self.command.as_ref())? {
            Program::Source(source) => package::named_solution(&source.path),
            program => named(program.name(), program),
        })
    }
}

pub fn program_at(path: &str) -> std::io::Result<Program> {
    Path::new(path).metadata().map(|_| Program::Source(Source::new(path)))
}

fn named(name: String, program: &Program) -> Solution {
    Solution { named: true, ..Solution::new(name, program.clone(), Some(Expectation::accepted())) }
}

fn parse_command(line: &str) -> Result<Program, String> {
    let words = shell_words::split(line).map_err(|error| error.to_string())?;
    let is_operator =
        |word: &str| ["|", "<", ">", "&&", "||", "2>&1"].contains(&word) && words.iter().any(|other| other == word);
    let is_assignment = |word: &str| word.split_once('=').is_some_and(|(name, _)| !name.contains('/'));
    match (words.first(), line.split_whitespace().find(|word| is_operator(word))) {
        (None, _) => Err("the command is empty".into()),
        (Some(first), _) if is_assignment(first) => {
            Err("no shell runs the command; to set a variable, start it with `env`".into())
        }
        (_, Some(operator)) => {
            Err(format!("no shell runs the command, so `{operator}` has no meaning; put it in a script"))
        }
        _ => Ok(Program::Command(words)),
    }
}

impl SolutionOptions {
    /// Whether they exist or not.
    pub fn programs(&self) -> Vec<Program> {
        let paths = self.solutions.iter().chain(&self.submissions);
        paths.map(|path| Program::Source(Source::new(path))).chain(self.commands.clone()).collect()
    }

    pub fn solutions(&self, found: &Found) -> anyhow::Result<Vec<Solution>> {
        let mut paths = Vec::new();
        let mut solutions = Vec::new();
        for path in &self.solutions {
            let (given, path) = (path, &found.unpacked(path));
            let real = path.metadata().and(std::path::absolute(path)).with_context(|| given.display().to_string())?;
            if !paths.contains(&real) {
                paths.push(real);
                solutions.push(package::named_solution(path));
            }
        }
        package::tell_apart(&mut solutions.iter_mut().map(|solution| &mut solution.name).collect::<Vec<_>>(), &paths);
        for program in &self.commands {
            let Program::Command(words) = program else { continue };
            let short = shell_words::join(words.iter().map(|word| without_folder(word)));
            let name = if solutions.iter().any(|other| other.name == short) { shell_words::join(words) } else { short };
            solutions.push(named(name, program));
        }
        Ok(solutions)
    }
}

/// A solution's name must be the same from any working folder.
fn without_folder(word: &str) -> &str {
    Some(Path::new(word)).filter(|path| path.exists()).and_then(|path| path.file_name()?.to_str()).unwrap_or(word)
}

/// The options that name a program, as words of a command line.
pub fn flags(program: &Program) -> [String; 2] {
    match program {
        Program::Source(source) => ["-s".into(), source.path.display().to_string()],
        Program::Command(words) => ["-c".into(), shell_words::join(words)],
        Program::Builtin(name) => ["-c".into(), shell_words::join([&own_name(), "solve", name])],
    }
}

/// As the user started it, since it need not be on the PATH.
pub fn own_name() -> String {
    std::env::args_os().next().map_or("accolade".into(), |name| name.to_string_lossy().into())
}
