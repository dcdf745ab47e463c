//! Disguises, and what must not count.

use super::*;
use crate::syntax::Family::{C, Cpp, Java, Python};

const RUNS: &str = include_str!("../../tests/fixtures/similar/runs.py");
const OTHER: &str = include_str!("../../tests/fixtures/similar/other.py");

/// In each, the second and third paragraphs are functions.
const ORIGINALS: [(Family, &str); 4] = [
    (C, include_str!("../../tests/fixtures/similar/runs.c")),
    (Cpp, include_str!("../../tests/fixtures/similar/runs.cpp")),
    (Java, include_str!("../../tests/fixtures/similar/Runs.java")),
    (Python, RUNS),
];

fn exercise(name: &str, family: Family, texts: &[&str]) -> Exercise {
    let program = |(person, text): (usize, &&str)| Program {
        contestant: person.to_string(),
        people: vec![person],
        name: format!("{person}/{name}"),
        path: format!("{person}/{name}").into(),
        family,
        files: vec![ProgramFile {
            name: name.into(),
            text: text.to_string(),
        }],
    };
    Exercise {
        name: name.into(),
        programs: texts.iter().enumerate().map(program).collect(),
        starter: Vec::new(),
        calls_programs: false,
    }
}

fn findings(exercise: Exercise) -> ProblemSimilarity {
    compare(vec![exercise], true).problems.remove(0)
}

fn score(family: Family, one: &str, other: &str) -> f64 {
    findings(exercise("p", family, &[one, other])).pairs[0].score
}

fn standing_out(problem: &ProblemSimilarity) -> Vec<[usize; 2]> {
    let pairs = problem.pairs.iter().filter(|pair| pair.stands_out);
    pairs.map(|pair| pair.programs).collect()
}

fn renamed(text: &str, _: Family) -> String {
    let names = [
        "values", "longest", "checksum", "count", "best", "start", "total", "Runs",
    ];
    let rename = |text: String, (number, name)| text.replace(name, &format!("v{number}"));
    names.into_iter().enumerate().fold(text.into(), rename)
}

fn reformatted(text: &str, family: Family) -> String {
    let text = text.replace(" = ", "=").replace("    ", "\t");
    match family {
        Python => text.replace("(", "(\n"),
        _ => text.replace(" {", "\n{").replace(";\n\t", "; "),
    }
}

fn commented(text: &str, family: Family) -> String {
    match family {
        Python => text
            .replace("):\n    ", "):\n    # if x: y\n    ")
            .replace("    return", "    'a note'\n    return"),
        _ => text.replace(";\n", "; // x = 1;\n/* if (y) { */\n"),
    }
}

fn reordered(text: &str, _: Family) -> String {
    let mut paragraphs: Vec<_> = text.split("\n\n").collect();
    paragraphs.swap(1, 2);
    paragraphs.join("\n\n")
}

fn with_dead_code(text: &str, family: Family) -> String {
    let (functions, statements) = match family {
        Python => (
            "def spare(x):\n    return idle(x) ** 3\ndef idle(y):\n    return spare(y >> 2)",
            "    unused = 42\n    if False:\n        print(spare(5))\n    return",
        ),
        _ => (
            "int spare(int x) { return idle(x) ^ 3; } int idle(int y) { return spare(y >> 2); }",
            "    int unused = 42; if (false) { spare(5); } return",
        ),
    };
    let text = text.replacen("    return", statements, 1);
    text.replacen("\n\n", &format!("\n{functions}\n\n"), 1)
}

#[test]
fn no_disguise_changes_the_score() {
    let disguises = [with_dead_code, reordered, commented, renamed, reformatted];
    for (family, original) in ORIGINALS {
        let plain = score(family, original, original);
        assert!(plain > 0.8, "{family:?}: {plain}");

        let mut with_all = original.to_owned();
        for disguise in disguises {
            let copy = disguise(original, family);
            assert_ne!(copy, original);
            assert_eq!(score(family, original, &copy), plain, "{copy}");
            with_all = disguise(&with_all, family);
        }
        assert_eq!(score(family, original, &with_all), plain, "{with_all}");
    }
}

#[test]
fn padding_that_runs_does_not_hide_a_copy() {
    let found = findings(exercise("p", Python, &[RUNS, &format!("{RUNS}{OTHER}")]));
    assert_eq!(standing_out(&found), [[0, 1]]);
}

#[test]
fn independent_solutions_of_a_small_exercise_are_too_short_to_tell() {
    let solutions = [
        "a, b = map(int, input().split())\nprint(a + b)",
        "x, y = map(int, input().split())\nprint(x + y)",
        "print(sum(map(int, input().split())))",
        "words = input().split()\nprint(int(words[0]) + int(words[1]))",
        "def main():\n    a, b = [int(w) for w in input().split()]\n    print(a + b)\nmain()",
    ];
    for size in 2..=solutions.len() {
        let found = findings(exercise("p", Python, &solutions[..size]));
        assert!(found.programs.iter().all(|program| program.is_too_short));
        assert!(found.pairs[0].score < 0.3, "{}", found.pairs[0].score);
    }
}

#[test]
fn copies_form_a_cluster_and_other_work_stays_out() {
    let mut texts = vec![RUNS, OTHER, RUNS, RUNS];
    texts.extend(["print(1)"; 8]);
    let found = findings(exercise("p", Python, &texts));
    assert_eq!(standing_out(&found), [[0, 2], [0, 3], [2, 3]]);
    assert_eq!(found.clusters, [["0", "2", "3"]]);
}

#[test]
fn a_copy_is_found_among_more_programs_than_each_is_scored_against() {
    let mut texts = vec![OTHER; 300];
    texts[7] = RUNS;
    texts[290] = RUNS;
    assert_eq!(
        standing_out(&findings(exercise("p", Python, &texts))),
        [[7, 290]]
    );
}

#[test]
fn starter_code_counts_for_nothing() {
    let texts = ["print(count ** 2)", "assert values"].map(|own| format!("{RUNS}{own}"));
    let mut class = exercise("p", Python, &[&texts[0], &texts[1]]);
    class.starter = vec![RUNS.into()];
    assert!(findings(class).pairs.iter().all(|pair| pair.score < 0.05));
}

#[test]
fn a_template_counts_for_nothing() {
    let with_template = |own: &str| format!("{RUNS}{own}");
    let first = || {
        exercise(
            "a",
            Python,
            &[&with_template(OTHER), &with_template("print(1)")],
        )
    };
    let second = exercise("b", Python, &[&with_template("x = -count"), "print(2)"]);

    assert_eq!(standing_out(&findings(first())), [[0, 1]]);
    let found = compare(vec![first(), second], false);
    assert!(found.problems[0].pairs.iter().all(|pair| pair.score < 0.1));
}

#[test]
fn a_program_that_was_also_sent_for_a_wrong_problem_is_no_template() {
    let exercises = vec![
        exercise("a", Python, &[RUNS, RUNS]),
        exercise("b", Python, &[RUNS, OTHER]),
    ];
    assert_eq!(
        standing_out(&compare(exercises, false).problems[0]),
        [[0, 1]]
    );
}

#[test]
fn a_program_that_was_handed_in_again_with_changes_is_no_template() {
    for addition in ["print(-count)", OTHER] {
        let again = format!("{RUNS}{addition}");
        let exercises = vec![
            exercise("a", Python, &[RUNS, RUNS]),
            exercise("b", Python, &[&again, "print(2)"]),
        ];
        let found = compare(exercises, false);
        assert_eq!(standing_out(&found.problems[0]), [[0, 1]]);
    }
}

#[test]
fn a_proven_template_counts_for_nothing_in_a_tiny_solution() {
    let with_template = |own: &str| format!("{RUNS}{own}");
    let other_work: String = (0..20)
        .map(|n| format!("while count % {n} > values[{n}]:\n    count -= abs(count) // {n}\n"))
        .collect();
    let exercises = vec![
        exercise("a", Python, &[&with_template("print(1)"), RUNS]),
        exercise("b", Python, &[&with_template(OTHER)]),
        exercise("c", Python, &[&with_template(&other_work)]),
    ];
    assert!(standing_out(&compare(exercises, false).problems[0]).is_empty());
}

#[test]
fn a_function_that_most_define_counts_though_nothing_calls_it() {
    let functions = RUNS.split("count = int").next().unwrap();
    let text = format!("{functions}input()");
    assert!(score(Python, &text, &text) > 0.7);
}

#[test]
fn two_people_are_one_pair_whatever_their_attempts() {
    let mut class = exercise("p", Python, &[RUNS, RUNS, OTHER, RUNS]);
    for program in &mut class.programs[..3] {
        program.contestant = "0".into();
        program.people = vec![0];
    }
    let found = findings(class);
    assert_eq!((found.pairs.len(), standing_out(&found)), (1, vec![[0, 3]]));
}

#[test]
fn the_parts_link_a_moved_function_to_its_place() {
    let found = findings(exercise("p", Python, &[RUNS, &reordered(RUNS, Python)]));
    let parts = found.pairs[0].parts.as_ref().unwrap();
    let starts: Vec<_> = parts
        .iter()
        .map(|[one, other]| [one.lines[0], other.lines[0]])
        .collect();
    assert_eq!(starts, [[2, 9], [11, 2], [18, 18]]);
}
