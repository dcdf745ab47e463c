//! Output among prompts, in another case, or by a pattern.

use super::{assert_refused, exercise};

/// The verdicts of programs that print these texts.
fn verdicts(settings: &str, answer: &str, outputs: &[&str]) -> String {
    let workspace = exercise(settings, "", answer, &[]);
    let mut arguments = String::from("p");
    for (index, output) in outputs.iter().enumerate() {
        workspace.write(&format!("{index}.sh"), format!("printf -- '{output}'"));
        arguments += &format!(" -s {index}.sh");
    }
    workspace.run(&arguments).verdicts()
}

#[test]
fn contains_finds_whole_numbers_in_order() {
    let outputs = [
        "Sum:7\\nMax 4",
        "Sum is 7. Max is 4.",
        "17 4",
        "-7 4",
        "7.5 4",
        "4 7",
        "",
    ];
    assert_eq!(
        verdicts("checker = 'contains'", "7\r\n\r\n4\r\n", &outputs),
        "AC AC WA WA WA WA WA"
    );

    let settings = "checker = 'contains'\ntolerance = 0.01\nignore_case = true";
    assert_eq!(
        verdicts(settings, "Mean: 2.50", &["? MEAN:2.504!", "mean: 2.6"]),
        "AC WA"
    );
}

#[test]
fn contains_gives_nothing_for_printing_every_candidate() {
    let parity = "words=(even odd); read n; word=${words[n % 2]}";
    let workspace = exercise(
        "checker = 'contains'",
        "7",
        "odd",
        &[
            ("p/2.in", "4"),
            ("p/2.ans", "even"),
            ("p/3.in", "0"),
            ("p/3.ans", "even"),
            ("both.sh", "read n; echo $n is odd; echo $n is even"),
            (
                "menu.sh",
                &format!("echo 'odd or even?'; {parity}; printf \"$n is \\e[1;32m$word\\e[0m\""),
            ),
            (
                "inverted.sh",
                &format!("echo 'odd or even?'; {parity}; echo ${{words[1 - n % 2]}}"),
            ),
        ],
    );

    let outcome = workspace.run("p -s both.sh -s menu.sh -s inverted.sh");
    assert_eq!(
        ["both.sh", "menu.sh", "inverted.sh"].map(|name| outcome.test_verdicts(name)),
        ["WA WA WA", "AC AC AC", "WA WA WA"]
    );
    outcome.assert_says("prints the answers of several tests, whatever the input");
    outcome.assert_says("run p -s both.sh --show");

    let workspace = exercise(
        "checker = 'contains'",
        "3 4",
        "7",
        &[("seq.sh", "seq -1000 1000")],
    );
    assert_eq!(workspace.run("p -s seq.sh").verdicts(), "WA");

    let files = [
        ("p/2.in", "1 1"),
        ("p/2.ans", "Sum: 2"),
        ("long.sh", "seq -f 'Sum: %g' -100000 10"),
    ];
    let workspace = exercise("checker = 'contains'", "3 4", "Sum: 7", &files);
    assert_eq!(
        workspace.run("p -s long.sh").test_verdicts("long.sh"),
        "WA WA"
    );
}

#[test]
fn contains_takes_no_echo_for_the_answer() {
    let prints =
        |sign: &str| format!("read a b; echo You entered $a $b; echo $((a {sign} b ? a : b))");
    let files = [
        ("p/2.in", "8 2"),
        ("p/2.ans", "8"),
        ("max.sh", &prints(">")),
        ("min.sh", &prints("<")),
        ("none.sh", "read a b; echo You entered $a $b"),
    ];
    let workspace = exercise("checker = 'contains'", "3 9", "9", &files);

    let outcome = workspace.run("p -s max.sh -s min.sh -s none.sh");
    assert_eq!(outcome.verdicts(), "AC WA JE");
}

#[test]
fn regex_searches_and_a_bad_pattern_blames_no_solution() {
    assert_eq!(
        verdicts(
            "checker = 'regex'",
            "^(yes|y)$\n",
            &["Well?\\nyes\\n", "eyes", "YES"]
        ),
        "AC WA WA"
    );
    assert_eq!(
        verdicts("checker = 'regex'\nignore_case = true", "yes", &["YES"]),
        "AC"
    );
    assert_eq!(verdicts("checker = 'regex'", "(yes", &["yes"]), "JE");
}

#[test]
fn ignore_case_works_with_tokens_and_lines() {
    assert_eq!(
        verdicts("ignore_case = true", "Yes 1", &["YES  1", "No 1"]),
        "AC WA"
    );

    assert_eq!(
        verdicts(
            "ignore_case = true\nchecker = 'lines'",
            "Yes 1",
            &["yes 1", "yes  1"]
        ),
        "AC WA"
    );

    assert_refused(
        &exercise("", "", "", &[]),
        &[(
            "\nchecker = 'exact'\nignore_case = true",
            2,
            "ignoring case",
        )],
    );
}

#[test]
fn only_the_author_hears_of_a_setting_that_would_allow_an_output() {
    let class = [
        ("class/a/p.sh", "echo YES 0.5"),
        ("class/b/p.sh", "echo yes 0.50001"),
        ("class/c/p.sh", "echo Well: yes 0.5"),
    ];
    let workspace = exercise("", "", "yes 0.5", &class);

    let outcome = workspace.run("p --submissions class --feedback pages");
    for (name, setting) in [
        ("a", "ignore_case = true"),
        ("b", "tolerance = 1e-4"),
        ("c", "checker = "),
    ] {
        let advice = &outcome.result(&format!("{name}/p.sh"))["tests"][0]["detail"]["advice"];
        assert!(advice.as_str().unwrap().contains(setting));
        let page = workspace.path(&format!("pages/{name}.html"));
        assert!(!std::fs::read_to_string(page).unwrap().contains(setting));
    }

    workspace
        .run("p -s class/a/p.sh")
        .assert_says("ignore_case = true");
    assert_eq!(
        workspace.run("p -s class/a/p.sh --ignore-case").verdicts(),
        "AC"
    );
}
