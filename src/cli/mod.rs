//! The command line: parses the arguments, calls one function, and maps its status to an exit code.

mod commands;
mod logging;
mod options;
mod piped_input;

use std::process::ExitCode;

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

/// An offline judge: runs programs against problem folders, isolated and under limits.
#[derive(Parser)]
#[command(version, max_term_width = 100)]
#[command(after_help = "Examples:
  accolade run tests/ -s a.cpp    one program on a folder of .in and .out files
  accolade run contest.zip        a Kattis, DOMjudge or Polygon package, with its jury's solutions
  accolade doctor                 what works on this host

Exit codes:
  0  everything was judged, and every expectation holds
  1  an expectation failed, or a comparison found a regression
  2  something could not be judged")]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// When to use colours; NO_COLOR is honoured
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    color: ColorChoice,
}

// Deferred, since setting up the options of all commands would be a twentieth of a small run.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Judge solutions against problems
    Run(Box<run::Arguments>),
    /// Show the problems, tests, limits and solutions found, and where each setting came from
    List(Box<list::Arguments>),
    /// Show what changed between two saved runs
    Compare(compare::Arguments),
    /// Show a saved run, or write it in other formats
    Report(report::Arguments),
    /// Check the problems themselves: tests, validators, checker, solutions and time limit
    Verify(Box<verify::Arguments>),
    /// Write a package's generated tests into it, where its own tool would
    Generate(Box<generate::Arguments>),
    /// Write answer files from a trusted solution
    Bless(Box<bless::Arguments>),
    /// Find an input on which a solution fails, and shrink it
    Stress(Box<stress::Arguments>),
    /// Find wrong programs that pass all tests, and the few small tests that catch them
    Harden(Box<harden::Arguments>),
    /// Write a problem as a package for Kattis, DOMjudge or CMS
    Export(Box<export::Arguments>),
    /// Show which submissions are alike; nothing is run
    Similar(Box<similar::Arguments>),
    /// Receive problems and contests from the browser extension Competitive Companion
    Listen(listen::Arguments),
    /// Run a built-in solver from stdin to stdout
    Solve(solve::Arguments),
    /// Judge what `run --queue` hands out through a NATS server, until Ctrl-C
    #[cfg(feature = "queue")]
    Worker(worker::Arguments),
    /// Show which isolation and which languages work on this host, and how to fix the rest
    Doctor(doctor::Arguments),
    /// Print a shell's completions
    Completions(completions::Arguments),
    /// Print the manual page
    Man(man::Arguments),
}

pub fn main() -> ExitCode {
    let cli = Cli::parse();
    match cli.color {
        ColorChoice::Auto => {}
        ColorChoice::Always => anstream::ColorChoice::Always.write_global(),
        ColorChoice::Never => anstream::ColorChoice::Never.write_global(),
    }

    let console = Console::default();
    let observer: Observer = &|event| console.show(event);
    logging::start(observer);
    let mut status = run_command(&cli.command, &console, observer);
    if let Some(failure) = console.write_failure() {
        status = status_of(observer, |_| Err(failure.clone()));
    }

    ExitCode::from(match status {
        Status::Success => 0,
        Status::ExpectationFailed => 1,
        Status::CouldNotJudge => 2,
    })
}

fn run_command(command: &Command, console: &Console, observer: Observer) -> Status {
    let print = |text: Result<String, Diagnostic>| {
        status_of(observer, |_| {
            console.print(&text?);
            Ok(Status::Success)
        })
    };

    match command {
        Command::Run(arguments) => run::run(arguments, observer),
        Command::List(arguments) => status_of(observer, |observer| list::run(arguments, observer)),
        Command::Compare(arguments) => {
            status_of(observer, |observer| compare::run(arguments, observer))
        }
        Command::Report(arguments) => {
            status_of(observer, |observer| report::run(arguments, observer))
        }
        Command::Verify(arguments) => {
            status_of(observer, |observer| verify::run(arguments, observer))
        }
        Command::Generate(arguments) => {
            status_of(observer, |observer| generate::run(arguments, observer))
        }
        Command::Export(arguments) => {
            status_of(observer, |observer| export::run(arguments, observer))
        }
        Command::Bless(arguments) => {
            status_of(observer, |observer| bless::run(arguments, observer))
        }
        Command::Stress(arguments) => {
            status_of(observer, |observer| stress::run(arguments, observer))
        }
        #[cfg(feature = "queue")]
        Command::Worker(arguments) => {
            status_of(observer, |observer| worker::run(arguments, observer))
        }
        Command::Doctor(arguments) => {
            status_of(observer, |observer| doctor::run(arguments, observer))
        }
        Command::Harden(arguments) => {
            status_of(observer, |observer| harden::run(arguments, observer))
        }
        Command::Similar(arguments) => {
            status_of(observer, |observer| similar::run(arguments, observer))
        }
        Command::Listen(arguments) => {
            status_of(observer, |observer| listen::run(arguments, observer))
        }
        Command::Solve(arguments) => print(solve::answer(arguments)),
        Command::Completions(arguments) => {
            print(Ok(completions::script(arguments, Cli::command())))
        }
        Command::Man(_) => print(man::page(Cli::command()).map_err(Diagnostic::general)),
    }
}
