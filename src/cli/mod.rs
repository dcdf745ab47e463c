//! The command line: parses the arguments, calls one function, and maps its status to an exit code.

mod commands;
mod logging;
mod options;
mod piped_input;
mod short_help;

use std::io::Write;
use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{ColorChoice, CommandFactory, Parser, Subcommand};

use crate::event::Observer;
use crate::model::Diagnostic;
use crate::pipeline::{Status, status_of};
use crate::report::terminal::Console;
#[cfg(feature = "queue")]
use commands::worker;
use commands::{
    bless, compare, completions, doctor, export, generate, harden, list, listen, man, report, run,
    similar, solve, stress, verify,
};

/// An offline judge: runs programs on tests, isolated and under time and memory limits
#[derive(Parser)]
#[command(version, max_term_width = 100)]
#[command(after_help = "Examples:
  accolade run b.cpp                        test a file on b1.in, b1.out, ...
  accolade run tests -c ./solver            test a program on a folder of tests
  accolade run lab --submissions class.zip  grade a class
  accolade verify problems/sum              check a problem that you wrote

Exit codes:
  0  everything was judged, and nothing failed that should pass
  1  a solution or a check failed, or a comparison found a regression
  2  something could not be judged")]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// When to use colours; NO_COLOR also turns them off
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    color: ColorChoice,
}

// Deferred, since setting up the options of all commands would be a twentieth of a small run.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Run solutions on tests, and show their verdicts
    Run(Box<run::Arguments>),
    /// Show the problems, tests, limits and solutions that a run would use
    List(Box<list::Arguments>),
    /// Show a saved run, or write it in other formats
    Report(report::Arguments),
    /// Find an input on which a solution fails, and shrink it
    Stress(Box<stress::Arguments>),
    /// Show what changed between two saved runs
    Compare(compare::Arguments),
    /// Show which submissions are alike, without running them
    Similar(Box<similar::Arguments>),
    /// Check a problem's tests, validators, checker, solutions and time limit
    Verify(Box<verify::Arguments>),
    /// Write the tests' answers with a solution that you trust
    Bless(Box<bless::Arguments>),
    /// Run a problem's generators, and save the tests in its folder
    Generate(Box<generate::Arguments>),
    /// Find wrong programs that pass every test, and new tests that catch them
    Harden(Box<harden::Arguments>),
    /// Write a problem as a package for Kattis, DOMjudge or CMS
    Export(Box<export::Arguments>),
    /// Receive problems from the browser extension Competitive Companion
    Listen(listen::Arguments),
    /// Solve a built-in problem: read an input on stdin, and print its answer
    Solve(solve::Arguments),
    /// Show which isolation and languages work here, and how to fix the rest
    Doctor(doctor::Arguments),
    /// Judge for `run --queue` on another machine, until you press Ctrl-C
    #[cfg(feature = "queue")]
    Worker(worker::Arguments),
    /// Print the script that lets a shell complete commands and options
    Completions(completions::Arguments),
    /// Print the manual page
    Man(man::Arguments),
}

const USAGE_ERROR: u8 = 2;

pub fn main() -> ExitCode {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error) => return show_help_or_error(&error),
    };
    match cli.color {
        ColorChoice::Auto => {}
        ColorChoice::Always => anstream::ColorChoice::Always.write_global(),
        ColorChoice::Never => anstream::ColorChoice::Never.write_global(),
    }

    let console = Console::default();
    let observer: Observer = &|event| console.show(event);
    logging::start(observer);
    let mut status = match &cli.command {
        Command::Run(arguments) if arguments.watch => run::watch(arguments, observer),
        command => status_of(observer, |observer| execute(command, &console, observer)),
    };
    if let Some(failure) = console.write_failure() {
        status = status_of(observer, |_| Err(failure.clone()));
    }

    ExitCode::from(match status {
        Status::Success => 0,
        Status::ExpectationFailed => 1,
        Status::CouldNotJudge => 2,
    })
}

/// Leaves it to clap, apart from the pages of `-h`. As there, a failure to write is ignored.
fn show_help_or_error(error: &clap::Error) -> ExitCode {
    let words: Vec<_> = std::env::args_os().skip(1).collect();
    if words.is_empty() {
        let page = short_help::overview(&Cli::command());
        let _ = std::io::stderr().write_all(page.as_bytes());
        return ExitCode::from(USAGE_ERROR);
    }

    if error.kind() == ErrorKind::DisplayHelp
        && let Some(flag) = words.iter().position(|word| word == "-h")
    {
        let mut earlier = words[..flag].iter().filter_map(|word| word.to_str());
        let name = earlier.find(|word| Command::has_subcommand(word));
        let page = name.and_then(|name| short_help::page(Cli::command(), name));
        let page = page.unwrap_or_else(|| short_help::overview(&Cli::command()));
        let _ = std::io::stdout().write_all(page.as_bytes());
        return ExitCode::SUCCESS;
    }
    error.exit()
}

fn execute(command: &Command, console: &Console, observer: Observer) -> Result<Status, Diagnostic> {
    let print = |text: String| {
        console.print(&text);
        Ok(Status::Success)
    };

    match command {
        Command::Run(arguments) => run::run(arguments, observer),
        Command::List(arguments) => list::run(arguments, observer),
        Command::Report(arguments) => report::run(arguments, observer),
        Command::Stress(arguments) => stress::run(arguments, observer),
        Command::Compare(arguments) => compare::run(arguments, observer),
        Command::Similar(arguments) => similar::run(arguments, observer),
        Command::Verify(arguments) => verify::run(arguments, observer),
        Command::Bless(arguments) => bless::run(arguments, observer),
        Command::Generate(arguments) => generate::run(arguments, observer),
        Command::Harden(arguments) => harden::run(arguments, observer),
        Command::Export(arguments) => export::run(arguments, observer),
        Command::Listen(arguments) => listen::run(arguments, observer),
        Command::Solve(arguments) => print(solve::answer(arguments)?),
        Command::Doctor(arguments) => doctor::run(arguments, observer),
        #[cfg(feature = "queue")]
        Command::Worker(arguments) => worker::run(arguments, observer),
        Command::Completions(arguments) => print(completions::script(arguments, Cli::command())),
        Command::Man(_) => print(man::page(Cli::command()).map_err(Diagnostic::general)?),
    }
}
