//! `accolade solve`.

use std::io::Read;

use clap::builder::PossibleValuesParser;

use crate::knight::Puzzle;
use crate::model::{Diagnostic, MIB};
use crate::text;

const MAX_INPUT: u64 = 64 * MIB;

#[derive(clap::Args)]
#[command(after_help = "Example:
  accolade solve knights-tour < problems/knights-tour/sample.in")]
pub struct Arguments {
    /// The problem to solve
    #[arg(value_parser = PossibleValuesParser::new(Puzzle::ALL.map(Puzzle::name)))]
    name: String,
}

/// The answer to the input on stdin.
pub fn answer(arguments: &Arguments) -> Result<String, Diagnostic> {
    let puzzle = Puzzle::named(&arguments.name).expect("only these names are parsed");

    let mut input = Vec::new();
    let read = text::decode(std::io::stdin())
        .take(MAX_INPUT + 1)
        .read_to_end(&mut input);
    read.map_err(|error| Diagnostic::general(format!("cannot read stdin: {error}")))?;
    if input.len() as u64 > MAX_INPUT {
        return Err(Diagnostic::new(
            "stdin".as_ref(),
            format!("the input is larger than {} MiB", MAX_INPUT / MIB),
        ));
    }

    puzzle
        .solve(&input)
        .map_err(|error| Diagnostic::new("stdin".as_ref(), error))
}
