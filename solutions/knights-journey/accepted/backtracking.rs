//! Tries squares in the order of their names, so the first tour found is the answer.

/// Column and row offsets.
const JUMPS: [(i32, i32); 8] = [
    (-2, -1),
    (-2, 1),
    (-1, -2),
    (-1, 2),
    (1, -2),
    (1, 2),
    (2, -1),
    (2, 1),
];

fn extend(path: &mut Vec<(i32, i32)>, (x, y): (i32, i32), rows: i32, columns: i32) -> bool {
    if !(0..columns).contains(&x) || !(0..rows).contains(&y) || path.contains(&(x, y)) {
        return false;
    }
    path.push((x, y));
    let found = path.len() as i32 == rows * columns
        || JUMPS
            .iter()
            .any(|(dx, dy)| extend(path, (x + dx, y + dy), rows, columns));
    if !found {
        path.pop();
    }
    found
}

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<i32> = input.split_whitespace().flat_map(str::parse).collect();
    for (size, scenario) in numbers[1..].chunks(2).zip(1..) {
        let (rows, columns) = (size[0], size[1]);
        let mut path = Vec::new();
        let found =
            (0..rows * columns).any(|at| extend(&mut path, (at / rows, at % rows), rows, columns));
        let name = |&(x, y): &(i32, i32)| format!("{}{}", char::from(b'A' + x as u8), y + 1);
        let tour: String = path.iter().map(name).collect();
        let answer = if found { &tour } else { "impossible" };
        println!("Scenario #{scenario}:\n{answer}\n");
    }
}
