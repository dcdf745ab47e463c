//! Tries every path, with a word of open squares for each row.

const JUMPS: [(isize, isize); 8] = [
    (-2, -1),
    (-2, 1),
    (-1, -2),
    (-1, 2),
    (1, -2),
    (1, 2),
    (2, -1),
    (2, 1),
];
/// Closed squares on every side stand in for bounds checks.
const MARGIN: usize = 2;

fn longest(open: &mut [u32], row: usize, column: usize) -> u32 {
    let mut best = 0;
    for (down, right) in JUMPS {
        let row = row.wrapping_add_signed(down);
        let column = column.wrapping_add_signed(right);
        if open[row] >> column & 1 == 1 {
            open[row] ^= 1 << column;
            best = best.max(longest(open, row, column));
            open[row] ^= 1 << column;
        }
    }
    best + 1
}

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    for board in input.trim().split("\n\n") {
        let mut open = [0; 15 + 2 * MARGIN];
        let mut start = (0, 0);
        for (line, row) in board.lines().zip(MARGIN..) {
            for (symbol, column) in line.chars().zip(MARGIN..) {
                match symbol {
                    'O' => open[row] |= 1 << column,
                    'K' => start = (row, column),
                    _ => {}
                }
            }
        }
        println!("{}", longest(&mut open, start.0, start.1));
    }
}
