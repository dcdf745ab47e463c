//! The options that choose problems and override their settings.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::heading;
use crate::model::{
    Checker, ExpectedExit, InvalidValue, JuryProgram, Overlay, Settings, Source, Tolerance,
    parse_exit_code, parse_size, parse_time, show_size,
};
use crate::pipeline::ProblemConfig;

#[derive(clap::Args)]
pub struct ProblemOptions {
    /// Problems, folders that hold them, or source files that have tests beside them [default:
    /// problems/ if it exists, else .]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Use the files that match, such as '*.cnf', as the tests' inputs. Each PATH is then one
    /// problem; can be repeated
    #[arg(long, value_name = "GLOB", help_heading = heading::TESTS)]
    inputs: Vec<String>,
    /// CPU time for each test, such as 2, 1.5s or 500ms [default: the problem's, else 2s]
    #[arg(short, long, value_name = "TIME", value_parser = parse_time, help_heading = heading::LIMITS)]
    time_limit: Option<Duration>,
    /// Memory for each test; 256, 256M and 256MB all mean 256 MiB [default: the problem's, else 1G]
    #[arg(short, long, value_name = "SIZE", value_parser = parse_size, help_heading = heading::LIMITS)]
    memory_limit: Option<u64>,
    /// How much a program may print in each test [default: the problem's, else 64M]
    #[arg(long, value_name = "SIZE", value_parser = parse_size, help_heading = heading::LIMITS)]
    output_limit: Option<u64>,
    /// How to compare the output with the answer: tokens, lines, exact, contains, regex, unordered,
    /// or the path of a testlib-style checker [default: the problem's, else tokens]
    #[arg(long, value_parser = parse_checker, help_heading = heading::CHECKING)]
    checker: Option<Checker>,
    /// A testlib-style program that talks to the solution [default: the problem's]
    #[arg(long, value_name = "FILE", value_parser = existing_path, help_heading = heading::CHECKING)]
    interactor: Option<PathBuf>,
    /// Accept numbers with an absolute or relative error of up to E, such as 1e-6
    #[arg(short = 'e', long, value_name = "E", value_parser = Tolerance::parse, help_heading = heading::CHECKING)]
    tolerance: Option<Tolerance>,
    /// Ignore upper and lower case in ASCII letters
    #[arg(long, help_heading = heading::CHECKING)]
    ignore_case: bool,
    /// The exit code that a solution must have: one, a list such as 10,20, or any [default: the
    /// problem's, else 0]
    #[arg(long, value_name = "CODES", value_parser = parse_exit_code, help_heading = heading::CHECKING)]
    exit_code: Option<ExpectedExit>,
    /// Look for headers in this folder too; can be repeated
    #[arg(short = 'I', value_name = "DIR", value_parser = parse_folder, help_heading = heading::BUILDING)]
    include_folders: Vec<PathBuf>,
    /// Define a macro for solutions; can be repeated
    #[arg(short = 'D', value_name = "NAME[=VALUE]", value_parser = parse_define, help_heading = heading::BUILDING)]
    defines: Vec<String>,
    /// Do not define this macro, such as ONLINE_JUDGE, or LOCAL with --debug; can be repeated
    #[arg(short = 'U', value_name = "NAME", value_parser = parse_macro, help_heading = heading::BUILDING)]
    undefines: Vec<String>,
}

fn existing_path(path: &str) -> std::io::Result<PathBuf> {
    Path::new(path).metadata().map(|_| path.into())
}

fn parse_folder(path: &str) -> std::io::Result<PathBuf> {
    Path::new(path).read_dir().map(|_| path.into())
}

fn parse_define(text: &str) -> Result<String, InvalidValue> {
    let name = text.split(['=', '(']).next().unwrap_or_default();
    match parse_macro(name) {
        Ok(_) => Ok(text.into()),
        Err(_) => Err(InvalidValue::new("it does not start with a macro's name")),
    }
}

fn parse_macro(name: &str) -> Result<String, InvalidValue> {
    let is_in_name = |character: char| character.is_alphanumeric() || character == '_';
    if name.starts_with(|first: char| !first.is_ascii_digit()) && name.chars().all(is_in_name) {
        Ok(name.into())
    } else {
        Err(InvalidValue::new("it is not a macro's name"))
    }
}

fn parse_checker(text: &str) -> Result<Checker, InvalidValue> {
    match Checker::named(text, Path::new(text).exists()) {
        Some(checker) => Ok(checker),
        None if Path::new(text).exists() => {
            Ok(Checker::Program(JuryProgram::testlib(Source::new(text))))
        }
        None => Err(InvalidValue::new(
            "it is neither a file nor one of: tokens, lines, exact, contains, regex, unordered",
        )),
    }
}

impl ProblemOptions {
    pub fn has_paths(&self) -> bool {
        !self.paths.is_empty()
    }

    pub fn config(&self) -> ProblemConfig {
        let paths = if self.has_paths() {
            self.paths.clone()
        } else if Path::new("problems").is_dir() {
            vec!["problems".into()]
        } else {
            vec![".".into()]
        };

        let checker = match self.checker.clone() {
            Some(Checker::Program(program)) => {
                Some(Checker::Program(self.jury_program(&program.source.path)))
            }
            other => other,
        };
        let settings = Settings {
            time_limit: self.time_limit,
            memory_limit: self.memory_limit,
            output_limit: self.output_limit,
            checker,
            interactor: self
                .interactor
                .as_deref()
                .map(|path| self.jury_program(path)),
            tolerance: self.tolerance,
            ignore_case: self.ignore_case.then_some(true),
            exit_code: self.exit_code,
            include_folders: self.include_folders(),
            defines: self.defines.clone(),
            undefines: self.undefines.clone(),
        };

        ProblemConfig {
            paths,
            input_patterns: self.inputs.clone(),
            settings,
            pairs_sources: false,
            piped_input: None,
        }
    }

    fn include_folders(&self) -> Vec<PathBuf> {
        self.include_folders
            .iter()
            .flat_map(|folder| folder.canonicalize())
            .collect()
    }

    /// A checker, generator or the like that the command line names. It may need a library too.
    pub fn tool_at(&self, path: &Path) -> Source {
        let overlay = Overlay {
            include_folders: self.include_folders(),
            ..Overlay::default()
        };
        Source {
            overlay: Box::new(overlay),
            ..Source::named(path)
        }
    }

    fn jury_program(&self, path: &Path) -> JuryProgram {
        JuryProgram::testlib(self.tool_at(path))
    }

    /// The options again, as words of a command line.
    pub fn flags(&self) -> Vec<String> {
        let mut words = Vec::new();
        let mut add = |flag: &str, value: String| words.extend([flag.to_owned(), value]);

        if let Some(time) = self.time_limit {
            add("-t", time.as_secs_f64().to_string());
        }
        if let Some(bytes) = self.memory_limit {
            add("-m", show_size(bytes).replace(' ', ""));
        }
        if let Some(bytes) = self.output_limit {
            add("--output-limit", show_size(bytes).replace(' ', ""));
        }

        match &self.checker {
            Some(Checker::Program(program)) => {
                add("--checker", program.source.path.display().to_string());
            }
            Some(built_in) => add("--checker", built_in.to_string()),
            None => {}
        }
        if let Some(codes) = self.exit_code {
            add("--exit-code", codes.to_string().replace(" or ", ","));
        }
        if let Some(path) = &self.interactor {
            add("--interactor", path.display().to_string());
        }
        if let Some(tolerance) = self.tolerance {
            add("-e", format!("{:e}", tolerance.absolute));
        }
        for pattern in &self.inputs {
            add("--inputs", pattern.clone());
        }
        if self.ignore_case {
            words.push("--ignore-case".into());
        }

        for folder in &self.include_folders {
            words.extend(["-I".into(), folder.display().to_string()]);
        }
        words.extend(self.defines.iter().map(|define| format!("-D{define}")));
        words.extend(self.undefines.iter().map(|name| format!("-U{name}")));
        words
    }
}
