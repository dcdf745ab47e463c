use std::io::Read;

use anyhow::{Context, ensure};
use clap::builder::PossibleValuesParser;

use super::{Exit, output};
use crate::knight::Puzzle;
use crate::model::MIB;
use crate::text;

const MAX_INPUT: u64 = 64 * MIB;

/// Run a built-in solver from stdin to stdout
#[derive(clap::Args)]
#[command(after_help = "Example:\n  accolade solve knights-tour < problems/knights-tour/sample.in")]
pub struct Arguments {
    /// The problem to solve
    #[arg(value_parser = PossibleValuesParser::new(Puzzle::ALL.map(Puzzle::name)))]
    name: String,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Exit> {
    let puzzle = Puzzle::named(&arguments.name).context("no such solver")?;
    let mut input = Vec::new();
    text::decode(std::io::stdin()).take(MAX_INPUT + 1).read_to_end(&mut input).context("cannot read stdin")?;
    ensure!(input.len() as u64 <= MAX_INPUT, "stdin: the input is larger than {} MiB", MAX_INPUT / MIB);
    output::print(&puzzle.solve(&input).context("stdin")?);
    Ok(Exit::Success)
}
