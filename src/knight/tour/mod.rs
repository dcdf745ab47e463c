//! Knight's Tour: the longest path from a given square, around obstacles.

mod bitboard;
mod bound;
mod explain;
mod generate;
mod parse;
mod search;
mod validate;

use super::InputError;
use crate::model::Square;
use bitboard::Squares;
use search::Search;

pub use explain::explain;
pub use generate::generate;
pub use validate::validate;

const MAX_SIDE: usize = 15;

#[derive(Debug)]
struct Board {
    /// The input line of the first row.
    line: usize,
    rows: usize,
    columns: usize,
    start: Square,
    /// The free squares, without `start`.
    open: Squares,
}

impl Board {
    fn squares(&self) -> impl Iterator<Item = Square> + use<> {
        let columns = self.columns;
        (0..self.rows).flat_map(move |row| (0..columns).map(move |column| (row, column)))
    }
}

pub fn solve(input: &[u8]) -> Result<String, InputError> {
    let boards = parse::boards(input)?;
    let answer = |board| format!("{}\n", Search::new(board).path_up_to(usize::MAX).len());
    Ok(boards.iter().map(answer).collect())
}
