use super::hedging::Hedge;
use super::*;
use crate::model::Tolerance;

fn holds(answer: &str, output: &str, rules: Comparison) -> bool {
    contains(answer.as_bytes(), output.as_bytes(), rules)
        .unwrap()
        .is_ok()
}

#[test]
fn a_number_or_word_is_found_only_whole() {
    for output in [
        "7",
        "Sum:7",
        "Sum is 7.",
        "a? b? 7\r\n",
        "3-7",
        "is...7",
        "→7€",
        "17 7",
        "合計は7です",
    ] {
        assert!(holds("7\n", output, Comparison::default()), "{output}");
    }

    for output in [
        "", "17", "-7", "Sum-7", "7.5", "0.7", ".7", "-.7", "x7", "7th", "7é", "1e-7", "1.2.7",
        "−7",
    ] {
        assert!(!holds("7\n", output, Comparison::default()), "{output}");
    }
}

#[test]
fn lines_are_found_in_order_and_each_within_one_line() {
    for (answer, output, expected) in [
        ("a = 1\n\nb\n", "x a=1, b", true),
        ("1\n1\n", "1", false),
        ("1\n2\n", "2 1", false),
        ("1 2\n", "1\n2", false),
        ("1 2\n", "1 x 2", false),
        ("0 0 1\n", "0 0 0 0 1", true),
    ] {
        assert_eq!(
            holds(answer, output, Comparison::default()),
            expected,
            "{answer} in {output}"
        );
    }
}

#[test]
fn case_and_tolerance_are_honoured() {
    let tolerance = Some(Tolerance::parse("0.01").unwrap());
    let lenient = Comparison {
        ignores_case: true,
        tolerance,
        ..Comparison::default()
    };

    assert!(
        holds("Mean 2.33", "the MEAN 2.3333.", lenient) && !holds("Mean 2.33", "Mean 2.4", lenient)
    );
    assert!(
        !holds("Mean 2.33", "Mean 2.3333", Comparison::default())
            && !holds("a", "A", Comparison::default())
    );
}

#[test]
fn it_agrees_with_a_naive_search() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..3000 {
        let mut words = |most| {
            (0..random.usize(1..most))
                .map(|_| ["a", "b"][random.usize(..2)])
                .collect::<Vec<_>>()
                .join(" ")
        };

        let answer = words(5);
        let output = words(12);

        assert_eq!(
            holds(&answer, &output, Comparison::default()),
            output.contains(&answer),
            "{answer} in {output}"
        );
    }
}

#[test]
fn a_part_of_a_number_is_not_found() {
    let cases = [
        ("Total: 4", "Total: 4,000"),
        ("000", "4,000"),
        ("7", "Media: 7,5"),
        ("4", "Total (4,000)"),
        ("7", "(mean 7,5)"),
        ("5", "Media: -7,5."),
        ("3", "3/4"),
        ("4", "3/4"),
        ("234.50", "$1,234.50"),
        ("$1", "$1,250.00"),
        ("50", "1.234,50"),
        ("12", "12,34,567"),
        ("4", "4'000"),
        ("4", "4\u{202f}000"),
        ("1, 2", "1, 2,5"),
        ("3\n4", "3,5 and 4"),
    ];

    for (answer, output) in cases {
        assert!(
            !holds(answer, output, Comparison::default()),
            "{answer} in {output}"
        );
    }
}

#[test]
fn the_items_of_a_list_are_found() {
    let cases = [
        ("2", "1, 2, 3"),
        ("7", "3,4,7"),
        ("1\n2\n3", "[1,2,3]"),
        ("1, 2, 3", "1,2,3"),
        ("1,2", "1, 2"),
        ("3\n4", "(3,4)"),
        ("100\n200\n300", "100,200,300"),
        ("2.5", "1.5,2.5"),
        ("4", "8/2=4"),
        ("14\n2", "14/2/2024"),
        ("4,000", "Total: 4,000"),
        ("3/4", "1/2,3/4"),
        ("7", "7,5 is wrong, 7 is right"),
        ("4", "(4,6)"),
        ("6", "At [-4,6]"),
        ("7", "7, said it"),
    ];

    for (answer, output) in cases {
        assert!(
            holds(answer, output, Comparison::default()),
            "{answer} in {output}"
        );
    }
}

#[test]
fn escape_codes_are_no_text() {
    for (answer, output, expected) in [
        ("0", "\x1b[0;31m5\x1b[m", false),
        ("1", "\x1b[1;32m 9", false),
        ("7", "1\x1b[1m7", false),
        ("Sum: 7", "\x1b[2J\x1b[HSum: \x1b[1;32m7\x1b[0m", true),
        ("é 7", "\x1b]0;5\x07é \x1b[38;5;208m7", true),
        ("\x1b[1m7", "7", true),
    ] {
        assert_eq!(
            holds(answer, output, Comparison::default()),
            expected,
            "{answer:?} in {output:?}"
        );
    }
}

fn count(numbers: impl Iterator<Item = i32>, separator: &str) -> String {
    numbers
        .map(|number| format!("{number}{separator}"))
        .collect()
}

#[test]
fn a_number_within_a_long_count_is_no_result() {
    let cases = [
        ("7", count(-1000..=1000, "\n"), false),
        ("-3", count((-1000..=1000).rev(), ", "), false),
        ("6", count((0..1000).step_by(2), " "), false),
        ("7", count(-1000..=1000, "\n") + "7", true),
        ("7", "7 ".to_owned() + &count(0..=1000, "\n"), true),
        ("1000", count(1..=1000, "\n"), true),
        ("7", count(1..=100, "\n"), true),
        ("7", count(-1000..=1000, " is the sum\n"), false),
        (
            "500",
            count(1..=1000, " tried\n").replace("500 tried", "500 found"),
            true,
        ),
        ("1\n500\n1000", count(1..=1000, "\n"), true),
    ];

    for (answer, output, expected) in cases {
        assert_eq!(
            holds(answer, &output, Comparison::default()),
            expected,
            "{answer} in {output:.20}"
        );
    }
}

/// The verdicts of a program, given as a function of its input, on tests that are pairs of input
/// and answer.
fn verdicts(tests: &[(&str, &str)], program: impl Fn(&str) -> String) -> String {
    let rules = Comparison::default();
    let summary = |(input, answer): &(&str, &str)| {
        OutputSummary::new(
            input.as_bytes(),
            answer.as_bytes(),
            program(input).as_bytes(),
            holds(answer, &program(input), rules),
            rules,
        )
    };
    let summaries: Vec<_> = tests.iter().map(summary).collect();

    let hedges = find_hedges(&summaries.iter().collect::<Vec<_>>(), rules);
    let verdict = |((input, answer), hedge): (&(&str, &str), Option<Hedge>)| match hedge {
        Some(hedge) if !hedge.is_wrong() => "JE",
        None if holds(answer, &program(input), rules) => "AC",
        _ => "WA",
    };
    tests
        .iter()
        .zip(hedges)
        .map(verdict)
        .collect::<Vec<_>>()
        .join(" ")
}

const PARITIES: [(&str, &str); 4] = [("7", "odd"), ("4", "even"), ("-3", "odd"), ("0", "even")];

fn parity(input: &str) -> &'static str {
    if input.parse::<i32>().unwrap() % 2 == 0 {
        "even"
    } else {
        "odd"
    }
}

#[test]
fn an_output_that_ignores_the_input_earns_nothing_for_several_answers() {
    assert_eq!(verdicts(&PARITIES, |_| "odd\neven".into()), "WA WA WA WA");

    let says_both = |input: &str| format!("{input} is odd\n{input} is even");
    assert_eq!(verdicts(&PARITIES, says_both), "WA WA WA WA");

    let sums = [("3 4", "7"), ("0 0", "0"), ("9 90", "99")];
    assert_eq!(verdicts(&sums, |_| count(0..50, " ")), "WA WA WA");
    assert_eq!(verdicts(&sums[..2], |_| count(0..1000, " ")), "WA WA");

    assert_eq!(
        verdicts(&PARITIES, |input| format!("{input}1 / 2\nodd\neven")),
        "WA WA WA WA"
    );

    // One answer, as with any other comparison, passes the tests that have it.
    assert_eq!(verdicts(&PARITIES, |_| "odd".into()), "AC WA AC WA");
}

#[test]
fn two_words_for_two_inputs_may_be_choices_or_fixed_texts() {
    assert_eq!(verdicts(&PARITIES[..2], |_| "odd\neven".into()), "JE JE");
    let fixed = [("Ann", "Welcome"), ("Ben", "Goodbye")];
    assert_eq!(
        verdicts(&fixed, |name| format!("Welcome\nHello, {name}\nGoodbye")),
        "JE JE"
    );
}

#[test]
fn a_prompt_that_names_the_choices_neither_helps_nor_harms() {
    for prompt in [
        "",
        "odd or even? ",
        "odd\neven\n",
        "Is it even? ",
        "1) odd or even 2) even more 3) quit\n",
    ] {
        let right = |input: &str| format!("{prompt}{input} is {}", parity(input));
        assert_eq!(verdicts(&PARITIES, right), "AC AC AC AC");

        let inverted = |input: &str| {
            if parity(input) == "odd" {
                "even"
            } else {
                "odd"
            }
        };
        assert_eq!(
            verdicts(&PARITIES, |input| format!("{prompt}{}", inverted(input))),
            "WA WA WA WA"
        );

        let wrong_below_zero = |input: &str| if input == "7" { "odd" } else { "even" };
        assert_eq!(
            verdicts(&PARITIES, |input| format!(
                "{prompt}{}",
                wrong_below_zero(input)
            )),
            "AC AC WA AC"
        );

        let only_positive = |input: &str| {
            if ["7", "4"].contains(&input) {
                parity(input)
            } else {
                "invalid"
            }
        };
        assert_eq!(
            verdicts(&PARITIES, |input| format!(
                "{prompt}{}",
                only_positive(input)
            )),
            "AC AC WA WA"
        );
    }
}

#[test]
fn a_longer_choice_does_not_say_the_shorter() {
    let tests = [("7", "prime"), ("8", "not prime"), ("2", "prime")];

    let right = |input: &str| if input == "8" { "not prime" } else { "prime" };
    assert_eq!(verdicts(&tests, |input| right(input).into()), "AC AC AC");

    let always_not = |input: &str| "not prime\n".repeat(input.parse().unwrap());
    assert_eq!(verdicts(&tests, always_not), "WA AC WA");

    let wrong_on_two = |input: &str| if input == "7" { "prime" } else { "not prime" };
    assert_eq!(
        verdicts(&tests, |input| wrong_on_two(input).into()),
        "AC AC WA"
    );
}

#[test]
fn tests_may_look_for_fixed_texts_and_for_parts_of_one_output() {
    let tests = [
        ("5", "Welcome"),
        ("6", "Goodbye"),
        ("5", "odd"),
        ("6", "even"),
    ];
    assert_eq!(
        verdicts(&tests, |input| format!(
            "Welcome\n{}\nGoodbye",
            parity(input)
        )),
        "AC AC AC AC"
    );
    assert_eq!(
        verdicts(&[("", "Hello"), ("", "World")], |_| "Hello World".into()),
        "AC AC"
    );

    let greetings = [("Ann", "Hello, Ann"), ("Ben", "Hello, Ben")];
    assert_eq!(
        verdicts(&greetings, |input| format!("Name? Hello, {input}!")),
        "AC AC"
    );

    let maxima = [("3 5", "5"), ("9 3", "9"), ("3 2", "3")];
    assert_eq!(
        verdicts(&maxima, |input| format!(
            "max({input}) = {}",
            input.split(' ').max().unwrap()
        )),
        "AC AC AC"
    );

    let sessions = [
        ("in out", "paid in"),
        ("in out out", "paid out"),
        ("", "bye"),
    ];
    let bank = |input: &str| {
        input
            .split_whitespace()
            .map(|word| format!("paid {word}\n"))
            .collect::<String>()
            + "bye"
    };
    assert_eq!(verdicts(&sessions, bank), "AC AC AC");
}

#[test]
fn the_message_names_a_longer_number() {
    let message = |output: &str| {
        contains(&b"2"[..], output.as_bytes(), Comparison::default())
            .unwrap()
            .unwrap_err()
            .to_string()
    };
    assert_eq!(
        message("Score: 2/3"),
        "found `2` only as part of a longer number"
    );
    assert_eq!(message("Score: 1/3"), "did not find `2` in the output");
}

#[test]
fn an_echo_of_the_input_is_no_answer() {
    let maxima = [("3 9", "9"), ("8 2", "8"), ("4 2", "4")];
    let with = |form: &str| {
        verdicts(&maxima, |input| {
            let numbers = || input.split(' ');
            form.replace("INPUT", input)
                .replace("MAX", numbers().max().unwrap())
                .replace("MIN", numbers().min().unwrap())
        })
    };

    for (form, expected) in [
        ("You entered INPUT\nLargest: MIN", "WA WA WA"),
        ("You entered INPUT\nLargest: 0", "JE JE JE"),
        ("Enter 2 numbers: INPUT", "JE JE JE"),
        ("You entered INPUT\nLargest: MAX", "AC AC AC"),
        ("MAX is the largest of INPUT", "AC AC AC"),
        ("INPUT: MAX is larger than MIN", "AC AC AC"),
        ("MAX is larger than MIN", "AC AC AC"),
        ("Enter 2 numbers: MAX", "AC AC AC"),
    ] {
        assert_eq!(with(form), expected, "{form}");
    }

    let lists = [("3\n4 9 2", "9"), ("3\n1 2 5", "5")];
    let first = |input: &str| format!("{} gives {}", &input[2..], &input[2..3]);
    assert_eq!(verdicts(&lists, first), "WA WA");
}

#[test]
fn an_answer_may_be_the_input_itself() {
    let factors = [("7", "7"), ("12", "2 2 3")];
    let right = |input: &str| {
        let text = if input == "7" { "is prime" } else { "= 2 2 3" };
        format!("From 1 to 100? {input} {text}")
    };
    assert_eq!(verdicts(&factors, right), "AC AC");

    let people = [("Ann 20", "Ann"), ("Ben 31", "Ben")];
    assert_eq!(verdicts(&people, |it| format!("Hello, {it}")), "AC AC");

    let absolute = [("5", "5"), ("-3", "3")];
    let negates = |input: &str| format!("{input} gives {}", -input.parse::<i32>().unwrap());
    assert_eq!(verdicts(&absolute, negates), "JE AC");
}

#[test]
fn a_choice_beside_one_that_is_always_printed_is_not_judged() {
    let without_else = |input: &str| match parity(input) {
        "even" => "even\nodd".into(),
        _ => "odd".into(),
    };
    assert_eq!(verdicts(&PARITIES, without_else), "AC JE AC JE");

    let greets = |input: &str| format!("Welcome\n{}", if input == "-1" { "Error" } else { "" });
    assert_eq!(
        verdicts(&[("1", "Welcome"), ("-1", "Error")], greets),
        "AC JE"
    );
    let tests = [("1", "Welcome"), ("-1", "Welcome"), ("-1", "Error")];
    assert_eq!(verdicts(&tests, greets), "AC AC AC");
}

#[test]
fn a_choice_that_only_the_prompt_names_is_not_made() {
    let tests = [("9", "A"), ("7", "B"), ("5", "C"), ("4", "C")];
    let with = |tests: &[(&str, &str)], grades: [&str; 4]| {
        verdicts(tests, |input| {
            let index = "9754".find(input).unwrap();
            format!("Limits for A, B, C? {}", grades[index])
        })
    };

    for (grades, expected) in [
        (["A", "B", "C", "C"], "AC AC AC AC"),
        (["A", "B", "B", "B"], "AC AC WA WA"),
        (["A", "B", "B", ""], "AC AC WA WA"),
        (["A", "A", "C", "C"], "AC JE AC AC"),
    ] {
        assert_eq!(with(&tests, grades), expected, "{grades:?}");
    }
}

fn sorted(input: &str) -> Vec<&str> {
    let mut numbers: Vec<_> = input.split(' ').collect();
    numbers.sort_unstable();
    numbers
}

#[test]
fn a_failed_test_needs_no_echo() {
    let medians = [("3 6 8", "6"), ("8 2 6", "6"), ("9 9 9", "9")];
    let smallest = |input: &str| match input {
        "9 9 9" => "All equal".into(),
        _ => format!("The median of {input} is {}", sorted(input)[0]),
    };
    assert_eq!(verdicts(&medians, smallest), "WA WA WA");
}

#[test]
fn the_answer_must_be_in_order_beside_the_echo() {
    let tests = [
        ("1 3 2", "1\n2\n3"),
        ("3 1 2", "1\n2\n3"),
        ("6 4 5", "4\n5\n6"),
    ];
    let with = |form: &str| {
        verdicts(&tests, |input| {
            form.replace("INPUT", input)
                .replace("SORTED", &sorted(input).join(" "))
        })
    };

    assert_eq!(with("INPUT gives SORTED"), "AC AC AC");
    assert_eq!(with("SORTED comes from INPUT"), "AC AC AC");
    assert_eq!(with("INPUT gives INPUT"), "WA WA WA");
}

#[test]
fn a_first_number_is_a_length_only_if_it_is_one_on_every_test() {
    let maxima = [("1 2 3", "3"), ("6 2 1", "6"), ("2 1 0", "2")];
    let smallest = |input: &str| format!("You entered {input}. Largest: {}", sorted(input)[0]);
    assert_eq!(verdicts(&maxima, smallest), "WA WA WA");
}

#[test]
fn a_result_may_look_like_an_echo_if_the_answer_is_always_in_one_position() {
    let maxima = [("9 3", "9"), ("8 2", "8"), ("7 7", "7")];
    let right = |input: &str| {
        let numbers = sorted(input);
        format!(
            "{1} beats {0}, as {0} is not above it",
            numbers[0], numbers[1]
        )
    };
    assert_eq!(verdicts(&maxima, right), "JE JE AC");
}
