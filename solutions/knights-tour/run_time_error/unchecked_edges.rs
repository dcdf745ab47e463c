//! Mistake: checks the top and left edges of the board, but not the bottom and right ones.

fn longest(board: &mut [Vec<u8>], row: usize, column: usize) -> u32 {
    let mut best = 0;
    board[row][column] = b'#';
    for to_row in row.saturating_sub(2)..=row + 2 {
        for to_column in column.saturating_sub(2)..=column + 2 {
            let is_move = row.abs_diff(to_row) * column.abs_diff(to_column) == 2;
            if is_move && board[to_row][to_column] == b'O' {
                best = best.max(longest(board, to_row, to_column));
            }
        }
    }
    board[row][column] = b'O';
    best + 1
}

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    for text in input.trim().split("\n\n") {
        let mut board: Vec<Vec<u8>> = text.lines().map(Vec::from).collect();
        let (knight, stride) = (text.find('K').unwrap(), board[0].len() + 1);
        println!("{}", longest(&mut board, knight / stride, knight % stride));
    }
}
