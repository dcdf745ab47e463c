//! A Knight's Journey: the first path, by name, that covers a small board.

mod explain;
mod generate;
mod parse;
mod search;
mod validate;

use super::InputError;
use crate::model::Square;
use search::FirstTours;

pub use explain::explain;
pub use generate::generate;
pub use validate::validate;

const MAX_SQUARES: usize = 26;
const IMPOSSIBLE: &str = "impossible";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Board {
    rows: usize,
    columns: usize,
}

impl Board {
    /// Every square, in the order of their names.
    fn squares(self) -> impl Iterator<Item = Square> {
        (0..self.columns).flat_map(move |column| (0..self.rows).map(move |row| (row, column)))
    }
}

pub fn solve(input: &[u8]) -> Result<String, InputError> {
    let mut tours = FirstTours::default();
    let mut output = String::new();
    for (board, scenario) in parse::boards(input)?.into_iter().zip(1..) {
        let answer: String = match tours.find(board) {
            Some(tour) => tour.iter().copied().map(square_name).collect(),
            None => IMPOSSIBLE.into(),
        };
        output += &format!("{}\n{answer}\n\n", header(scenario));
    }
    Ok(output)
}

fn header(scenario: usize) -> String {
    format!("Scenario #{scenario}:")
}

fn square_name((row, column): Square) -> String {
    format!("{}{}", char::from(b'A' + column as u8), row + 1)
}
