//! The command line: a file for each command, and for each group of options that they share.

mod baseline;
mod bless;
mod compare;
mod completions;
mod doctor;
mod host;
mod list;
mod man;
mod output;
mod problems;
#[cfg(feature = "queue")]
mod queue;
mod report;
mod report_files;
mod roster;
mod run;
mod session;
mod solutions;
mod solve;
mod source_text;
mod stress;
mod test_filter;
mod venue;
mod verify;
mod watch;
#[cfg(feature = "queue")]
mod worker;

use std::process::ExitCode;

use clap::{ColorChoice, Parser, Subcommand};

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
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto", help_heading = "Output")]
    color: ColorChoice,
}

#[derive(Subcommand)]
enum Command {
    Run(Box<run::Arguments>),
    List(Box<list::Arguments>),
    Compare(compare::Arguments),
    Report(report::Arguments),
    Verify(Box<verify::Arguments>),
    Bless(Box<bless::Arguments>),
    Stress(Box<stress::Arguments>),
    Solve(solve::Arguments),
    #[cfg(feature = "queue")]
    Worker(worker::Arguments),
    Doctor(doctor::Arguments),
    Completions(completions::Arguments),
    Man(man::Arguments),
}

#[derive(Clone, Copy, PartialEq)]
enum Exit {
    Success = 0,
    ExpectationFailed = 1,
    CouldNotJudge = 2,
}

pub fn main() -> ExitCode {
    let cli = Cli::parse();
    output::choose_colors(cli.color);
    let result = match cli.command {
        Command::Run(arguments) => run::run(&arguments),
        Command::List(arguments) => list::run(&arguments),
        Command::Compare(arguments) => compare::run(&arguments),
        Command::Report(arguments) => report::run(&arguments),
        Command::Verify(arguments) => verify::run(&arguments),
        Command::Bless(arguments) => bless::run(&arguments),
        Command::Stress(arguments) => stress::run(&arguments),
        Command::Solve(arguments) => solve::run(&arguments),
        #[cfg(feature = "queue")]
        Command::Worker(arguments) => worker::run(&arguments),
        Command::Doctor(arguments) => doctor::run(&arguments),
        Command::Completions(arguments) => completions::run(&arguments),
        Command::Man(_) => man::run(),
    };
    let exit = result.and_then(|exit| output::finish().and(Ok(exit))).unwrap_or_else(|error| {
        output::error(format!("{error:#}"));
        Exit::CouldNotJudge
    });
    ExitCode::from(exit as u8)
}
