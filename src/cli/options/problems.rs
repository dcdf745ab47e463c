//! The options that choose problems and override their settings.

use std::path::{Path, PathBuf};
use std::time::Duration;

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
    /// The files that are the tests' inputs, such as '*.cnf'; each PATH is then one problem;
    /// repeatable
    #[arg(long, value_name = "GLOB", help_heading = "Judging")]
    inputs: Vec<String>,
    /// CPU time per test: 2, 1.5s, 500ms [default: the problem's, else 2s]
    #[arg(short, long, value_name = "TIME", value_parser = parse_time, help_heading = "Judging")]
    time_limit: Option<Duration>,
    /// Memory per test: 256, 256M and 256MB all mean 256 MiB [default: the problem's, else 1G]
    #[arg(short, long, value_name = "SIZE", value_parser = parse_size, help_heading = "Judging")]
    memory_limit: Option<u64>,
    /// Output per test [default: the problem's, else 64M]
    #[arg(long, value_name = "SIZE", value_parser = parse_size, help_heading = "Judging")]
    output_limit: Option<u64>,
    /// tokens, lines, exact, contains, regex, unordered, or the path of a testlib-style checker
    /// [default: the problem's, else tokens]
    #[arg(long, value_parser = parse_checker, help_heading = "Judging")]
    checker: Option<Checker>,
    /// A testlib-style program that talks to the solution [default: the problem's]
    #[arg(long, value_name = "FILE", value_parser = existing_path, help_heading = "Judging")]
    interactor: Option<PathBuf>,
    /// Let numbers differ by E, absolute or relative
    #[arg(short = 'e', long, value_name = "E", value_parser = Tolerance::parse, help_heading = "Judging")]
    tolerance: Option<Tolerance>,

    /// Take the letters A to Z for a to z
    #[arg(long, help_heading = "Judging")]
    ignore_case: bool,
    /// The code with which a solution must exit, several such as 10,20, or any [default: the
    /// problem's, else 0]
    #[arg(long, value_name = "CODES", value_parser = parse_exit_code, help_heading = "Judging")]
    exit_code: Option<ExpectedExit>,
    /// A folder with headers for C and C++; repeatable
    #[arg(short = 'I', value_name = "DIR", value_parser = parse_folder, help_heading = "Building")]
    include_folders: Vec<PathBuf>,
    /// A macro for solutions in C and C++; repeatable
    #[arg(short = 'D', value_name = "NAME[=VALUE]", value_parser = parse_define, help_heading = "Building")]
    defines: Vec<String>,
    /// Leave a macro undefined, such as ONLINE_JUDGE or the LOCAL of --debug; repeatable
    #[arg(short = 'U', value_name = "NAME", value_parser = parse_macro, help_heading = "Building")]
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

        let Self {
            time_limit,
            memory_limit,
            output_limit,
            tolerance,
            ..
        } = *self;
        let checker = match self.checker.clone() {
            Some(Checker::Program(program)) => {
                Some(Checker::Program(self.jury_program(&program.source.path)))
            }
            other => other,
        };
        let settings = Settings {
            time_limit,
            memory_limit,
            output_limit,
            checker,
            interactor: self
                .interactor
                .as_deref()
                .map(|path| self.jury_program(path)),
            tolerance,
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
        let checker = self.checker.as_ref().map(|checker| match checker {
            Checker::Program(program) => program.source.path.display().to_string(),
            built_in => built_in.to_string(),
        });
        let size = |bytes| show_size(bytes).replace(' ', "");
        let flags = [
            (
                "-t",
                self.time_limit.map(|time| time.as_secs_f64().to_string()),
            ),
            ("-m", self.memory_limit.map(size)),
            ("--output-limit", self.output_limit.map(size)),
            ("--checker", checker),
            (
                "--exit-code",
                self.exit_code
                    .map(|codes| codes.to_string().replace(" or ", ",")),
            ),
            (
                "--interactor",
                self.interactor
                    .as_ref()
                    .map(|path| path.display().to_string()),
            ),
            (
                "-e",
                self.tolerance
                    .map(|tolerance| format!("{:e}", tolerance.absolute)),
            ),
        ];

        let mut words: Vec<_> = flags
            .into_iter()
            .filter_map(|(flag, value)| Some([flag.into(), value?]))
            .flatten()
            .collect();
        for pattern in &self.inputs {
            words.extend(["--inputs".into(), pattern.clone()]);
        }
        if self.ignore_case {
            words.push("--ignore-case".into());
        }
        words.extend(
            self.include_folders
                .iter()
                .flat_map(|folder| ["-I".into(), folder.display().to_string()]),
        );
        words.extend(self.defines.iter().map(|define| format!("-D{define}")));
        words.extend(self.undefines.iter().map(|name| format!("-U{name}")));
        words
    }
}
