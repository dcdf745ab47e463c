use std::collections::HashSet;

use super::Editor;

fn inputs(tests: &[&str]) -> Vec<String> {
    let tests: Vec<_> = tests.iter().map(|test| test.as_bytes().to_vec()).collect();
    let editor = Editor::new(&tests, false);
    (0..500)
        .map(|seed| String::from_utf8(editor.input(seed)).unwrap())
        .collect()
}

fn numbers(text: &str) -> Vec<i64> {
    text.split_whitespace()
        .map(|token| token.parse().unwrap())
        .collect()
}

#[test]
fn three_numbers_get_every_order_and_tie() {
    let mut orders = HashSet::new();
    for input in inputs(&["1 2 3", "6 2 1", "-1 3 1", "7 9 8"]) {
        let [a, b, c] = numbers(&input)[..] else {
            panic!("{input}")
        };
        orders.insert([a.cmp(&b), b.cmp(&c), a.cmp(&c)]);
    }
    assert_eq!(orders.len(), 13);
}

#[test]
fn counts_stay_right_and_no_sign_is_added() {
    for input in inputs(&["2\n1\n50\n3\n7 8 90\n", "1\n4\n10 20 5 5\n"]) {
        let lines: Vec<_> = input.lines().map(numbers).collect();
        assert_eq!(lines.len() as i64, 1 + 2 * lines[0][0], "{input}");
        assert!(
            lines[1..]
                .chunks(2)
                .all(|case| case[0] == [case[1].len() as i64]),
            "{input}"
        );
        assert!(!input.contains('-'), "{input}");
    }
}

#[test]
fn one_malformed_test_does_not_spoil_the_format() {
    let tests = [
        "1\n5\n",
        "2\n4 9\n",
        "5\n1 2 3\n",
        "3\n7 1 8\n",
        "4\n2 6 6 3\n",
    ];
    for input in inputs(&tests) {
        let numbers = numbers(&input);
        assert_eq!(numbers[0], numbers.len() as i64 - 1, "{input}");
    }
}

#[test]
fn large_inputs_join_the_largest_count_with_the_largest_values() {
    let many = format!("50000\n{}\n", ["1"; 50_000].join(" "));
    let editor = Editor::new(&[many.into(), "2\n1000000 7\n".into()], false);
    let large = |turn| numbers(str::from_utf8(&editor.large(turn, 20)).unwrap());

    let inputs: Vec<_> = (0..4).map(large).collect();
    assert!(
        inputs
            .iter()
            .all(|it| it[0] == 50_000 && it.len() == 50_001)
    );
    assert!(
        inputs
            .iter()
            .any(|it| it[1..].iter().all(|&value| value > 999_990))
    );
}

#[test]
fn many_words_and_long_words_give_no_huge_input() {
    let many = format!("50000\n{}", "a\nb\nc\nd\ne\n".repeat(10_000));
    let long = (1..20).map(|length| format!("1\n{}\n", "ab".repeat(length * 1000)));
    let tests: Vec<_> = long.chain([many]).map(String::into_bytes).collect();
    assert!(Editor::new(&tests, false).large(0, 20).len() <= super::MAX_BYTES);
}

#[test]
fn a_grid_keeps_its_size_and_its_start() {
    for input in inputs(&["2 3\nS.#\n...\n", "3 2\n##\n.S\n..\n", "1 4\n..S.\n"]) {
        let (header, grid) = input.split_once('\n').unwrap();
        let size = numbers(header);
        let widths: Vec<_> = grid.lines().map(|row| row.len() as i64).collect();
        assert_eq!(widths, vec![size[1]; size[0] as usize], "{input}");
        assert_eq!(grid.matches('S').count(), 1, "{input}");
    }
}

#[test]
fn operators_stay_between_their_numbers() {
    for input in inputs(&["4 + 7\n", "20 - 3 + 11\n", "1 + 2 - 3 - 40\n"]) {
        for (place, token) in input.split_whitespace().enumerate() {
            assert_eq!(token.parse::<u32>().is_ok(), place % 2 == 0, "{input}");
        }
    }
}

#[test]
fn lists_of_words_with_syntax_mostly_stay_legal_and_get_new_numbers() {
    let tests = [
        "2\nx=70 y=81\n",
        "8\ny=90 x=77 x=89 y=78 x=79 y=97 x=98 y=87\n",
    ];
    let editor = Editor::new(&tests.map(Vec::from), true);
    let legal = regex::Regex::new(r"^\d+\n([xy]=[1-9]\d*\s)+$").unwrap();

    let inputs = (0..400).map(|seed| String::from_utf8(editor.input(seed)).unwrap());
    let inputs: Vec<_> = inputs.filter(|input| legal.is_match(input)).collect();
    assert!(inputs.len() > 200, "{}", inputs.len());
    assert!(inputs.iter().any(|input| input.contains("x=1 ")));
}

#[test]
fn pairs_use_the_names_that_the_input_lists() {
    let test = "5 7\nann\nbo\ncy\ndee\ned\nann bo\nann cy\nbo cy\ned bo\ned ann\ndee ed\ndee cy\n";
    let other = "6 4\nfay\ngus\nhal\nivy\njo\nkim\nfay gus\nfay jo\nkim jo\nhal jo\n";
    let third = "5 5\nuz\nvw\nwx\nzz\nqu\nuz qu\nvw zz\nwx uz\nzz qu\nvw wx\n";
    for input in inputs(&[test, other, third]) {
        let mut words = input.split_whitespace();
        let count = words.next().unwrap().parse().unwrap();
        let names: HashSet<_> = words.by_ref().skip(1).take(count).collect();
        assert_eq!(names.len(), count, "{input}");

        let ends: Vec<_> = words.collect();
        assert!(ends.iter().all(|end| names.contains(end)), "{input}");
        assert!(ends.chunks(2).all(|pair| pair[0] != pair[1]), "{input}");
    }
}

#[test]
fn most_tables_for_a_validator_have_no_equal_lines() {
    let cells = (1..=4).flat_map(|row| (1..=4).map(move |column| format!("{row} {column}\n")));
    let full = format!("16\n{}", cells.rev().collect::<String>());
    let editor = Editor::new(&[full.into(), "2\n1 2\n1 1\n".into()], true);

    let inputs = (0..400).map(|seed| String::from_utf8(editor.input(seed)).unwrap());
    let is_distinct = |input: &String| {
        input.lines().count() > 6
            && input.lines().collect::<HashSet<_>>().len() == input.lines().count()
    };
    let distinct = inputs.filter(is_distinct).count();
    assert!(distinct > 100, "{distinct}");
}

#[test]
fn some_edits_keep_a_sum() {
    let editor = Editor::new(&["10 3 7\n".into()], true);
    let edits = (0..200).map(|seed| editor.edit_tokens(b"10 3 7\n", seed));
    let edits: HashSet<_> = edits
        .map(|it| numbers(str::from_utf8(&it).unwrap()))
        .collect();
    let kept = edits
        .iter()
        .filter(|it| it.iter().sum::<i64>() == 20 && !it.contains(&10));
    assert!(kept.count() > 8);
}

#[test]
fn free_text_is_edited() {
    let inputs = inputs(&["good morning\n", "level\n", "Is it late?\n"]);
    assert!(inputs.iter().collect::<HashSet<_>>().len() > 100);
}

#[test]
fn any_bytes_give_the_same_input_for_a_seed() {
    let pieces: Vec<_> =
        b"0|1|2|3|-1|0.5|-|.|a|\xff|9223372036854775807|0.000000000000000001| | | |\n|\n|\r\n"
            .split(|&byte| byte == b'|')
            .collect();
    let mut rng = fastrand::Rng::with_seed(1);
    for round in 0..1500 {
        let mut text = || -> Vec<u8> {
            (0..rng.usize(..12))
                .flat_map(|_| pieces[rng.usize(..pieces.len())])
                .copied()
                .collect()
        };
        let tests: Vec<_> = (0..round % 3).map(|_| text()).collect();
        let editor = Editor::new(&tests, round % 2 == 0);
        for seed in round % 20..round % 20 + 10 {
            assert_eq!(editor.input(seed), editor.input(seed));
            editor.edit(&text(), seed);
        }
    }
}
