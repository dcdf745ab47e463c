//! Tests that are made from `problem.toml`: in the cache, and by `generate`.

use std::fs;

use crate::workspace::Workspace;

const SETTINGS: &str = "reference = 'right.sh'\nvalidator = 'valid.sh'\n\
    [[group]]\nname = 'small'\ngenerate = 'gen.sh 10 {seed}'\ncount = 3\npoints = 40\n\
    [[group]]\nname = 'large'\ngenerate = ['big.sh 1000', 'big.sh 2000']\npoints = 60\n";

pub fn problem() -> Workspace {
    Workspace::new(&[
        ("p/problem.toml", SETTINGS),
        ("p/gen.sh", "echo $(($2 % $1)) $2\n"),
        ("p/big.sh", "echo $1 1\n"),
        (
            "p/valid.sh",
            "read a b; [ $a -ge 0 ] || { echo 'a is negative' >&2; exit 1; }\n",
        ),
        ("p/right.sh", "read a b; echo $((a + b))\n"),
        ("small.sh", "read a b; echo $((a % 100 + b))\n"),
    ])
}

fn read(workspace: &Workspace, name: &str) -> String {
    fs::read_to_string(workspace.path(name)).unwrap()
}

#[test]
fn a_run_makes_only_what_a_change_affects_and_leaves_the_package_alone() {
    let workspace = problem().with_own_cache();
    workspace
        .accolade("list p")
        .assert_says("5 of these, when they are needed");

    let first = workspace.run("p -s small.sh");
    assert_eq!(
        (
            first.test_verdicts("small.sh"),
            &first.result("small.sh")["score"]
        ),
        ("AC AC AC WA WA".into(), &40.0.into())
    );
    first.assert_says("made 10 files");
    assert_eq!(fs::read_dir(workspace.path("p")).unwrap().count(), 5);

    assert!(!workspace.run("p -s small.sh").stdout.contains("made"));

    // The same inputs keep their answers.
    workspace.write("p/big.sh", "echo $1 1 # again\n");
    workspace.run("p").assert_says("made 2 files");

    workspace.write("p/right.sh", "read a b; echo $((b + a))\n");
    workspace.run("p --test large").assert_says("made 2 files");
}

#[test]
fn a_damaged_cache_is_made_again() {
    let workspace = problem().with_own_cache();
    workspace.run("p");
    for file in fs::read_dir(workspace.path(".cache/files")).unwrap() {
        fs::write(file.unwrap().path(), "7\n").unwrap();
    }

    let outcome = workspace.run("p");
    assert_eq!(outcome.verdicts(), "AC");
    outcome.assert_says("made 10 files");
}

#[test]
fn a_test_that_cannot_be_made_is_named_and_nothing_passes() {
    for (file, content, message) in [
        (
            "p/big.sh",
            "echo oops >&2; exit 3",
            "test large/1 cannot be made: `big.sh 1000` failed: exit code 3: oops",
        ),
        (
            "p/big.sh",
            "n=0; while [ $n -le 2000 ]; do : > $n; n=$((n + 1)); done; echo 1 1",
            "`big.sh 1000` failed: it left more than 2000 files",
        ),
        (
            "p/big.sh",
            "echo -1 1",
            "test large/2 cannot be made: the input from `big.sh 2000` is refused by valid.sh",
        ),
        (
            "p/right.sh",
            "read a b; [ $a != 2000 ] && echo $((a + b))",
            "test large/2 cannot be made: right.sh failed on the input from `big.sh 2000`",
        ),
        (
            "p/problem.toml",
            SETTINGS.split_once('\n').unwrap().1,
            "there is no `reference` or accepted solution",
        ),
    ] {
        let workspace = problem();
        workspace.write("sum.sh", "read a b; echo $((a + b))");
        workspace.write(file, content);

        let outcome = workspace.run("p -s sum.sh");
        assert_eq!((outcome.verdicts(), outcome.code), ("JE".into(), 2));
        outcome.assert_says(message);
    }
}

#[test]
fn verify_claims_nothing_of_inputs_that_were_not_made() {
    let workspace = problem();
    workspace.write("p/big.sh", "echo -1 1");
    workspace
        .accolade("verify p")
        .assert_says("all that could be made pass 1 validator");

    workspace.write("p/gen.sh", "echo -1 1");
    workspace
        .accolade("verify p")
        .assert_says("not checked, as no test could be made");
}

#[test]
fn a_mistake_in_the_keys_has_its_line() {
    for (keys, message) in [
        (
            "generate = 'absent.py'",
            "problem.toml:3: `absent.py` is not a file",
        ),
        (
            "generate = 'big.sh 1'\ncount = 2",
            "problem.toml:3: `big.sh 1` has no {seed}",
        ),
        (
            "generate = 'gen.sh 1 {seed}'\ncount = 999999999999",
            "problem.toml:4: `999999999999` is not a count",
        ),
        (
            "tests = '*'\ncount = 2",
            "problem.toml:4: `count` needs `generate`",
        ),
    ] {
        let workspace = problem();
        workspace.write("p/problem.toml", format!("[[group]]\nname = 'g'\n{keys}"));
        workspace.accolade("list p").assert_says(message);
    }
}

#[test]
fn generate_writes_the_tests_and_keeps_a_file_that_differs() {
    let workspace = problem().with_own_cache();
    workspace
        .accolade("generate p")
        .assert_says("10 files written, 0 unchanged");
    assert_eq!(
        [
            read(&workspace, "p/large/2.in"),
            read(&workspace, "p/large/2.ans")
        ],
        ["2000 1\n", "2001\n"]
    );

    let start = blake3::hash(b"small\ngen.sh 10 {seed}");
    let seed = (u32::from_le_bytes(*start.as_bytes().first_chunk().unwrap()) % (1 << 31)) + 1;
    assert_eq!(
        read(&workspace, "p/small/2.in"),
        format!("{} {seed}\n", seed % 10)
    );

    fs::remove_dir_all(workspace.path(".cache")).unwrap();
    assert!(!workspace.run("p").stdout.contains("made"));

    workspace.write("p/large/1.in", "5 5\n");
    fs::remove_file(workspace.path("p/large/1.ans")).unwrap();
    assert_eq!(
        workspace.run("p -s small.sh").test_verdicts("small.sh"),
        "AC AC AC AC WA"
    );

    let kept = workspace.accolade("generate p");
    assert_eq!(
        (kept.code, read(&workspace, "p/large/1.in")),
        (1, "5 5\n".into())
    );
    assert!(!workspace.path("p/large/1.ans").exists());

    assert_eq!(
        (
            workspace.accolade("generate p --overwrite").code,
            read(&workspace, "p/large/1.ans")
        ),
        (0, "1001\n".into())
    );
}

#[test]
fn verify_finds_a_stale_test_and_a_generator_that_varies() {
    let workspace = problem();
    workspace
        .accolade("verify p")
        .assert_says("5 inputs made the same way twice");

    workspace.write("p/large/1.in", "999 1\r\n");
    workspace.write("p/large/2.in", "2000 1\r\n");
    workspace.write("p/gen.sh", "echo 1 $(date +%N | tr -d 0)\n");

    let outcome = workspace.accolade("verify p");
    assert_eq!(outcome.code, 1);
    outcome.assert_says(
        "p/large/1.in differs from what is made now, and no record says what wrote it",
    );
    outcome.assert_says("gives different bytes each time");
    assert!(!outcome.stdout.contains("large/2:"));
}

#[test]
fn verify_finds_a_written_test_that_was_edited() {
    let workspace = problem();
    assert_eq!(workspace.accolade("generate p").code, 0);
    workspace.write("p/large/1.in", "999 1\n");
    workspace.write("p/large/1.ans", "1000\n");

    let outcome = workspace.accolade("verify p");
    assert_eq!(outcome.code, 1);
    outcome.assert_says("large/1: the stored test is no longer the input from `big.sh 1000`");
}

#[test]
fn a_generator_is_confined_and_no_solution_sees_a_made_answer() {
    let workspace = problem().with_own_cache();
    workspace.write(
        "p/big.sh",
        format!("touch {}; echo $1 1", workspace.path("p/trace").display()),
    );
    workspace.write(
        "peek.sh",
        format!(
            "cat {}/* | head -1",
            workspace.path(".cache/files").display()
        ),
    );

    let outcome = workspace.run("p -s peek.sh --show");
    assert!(!workspace.path("p/trace").exists());
    assert_eq!(outcome.stdout.matches("output: empty").count(), 5);
}

#[test]
fn a_pipe_is_refused_and_a_quoted_one_is_an_argument() {
    let workspace = problem();
    let with_command = |command: &str| {
        let settings =
            format!("reference = 'cat.sh'\n[[group]]\nname = 'g'\ngenerate = '{command}'");
        workspace.write("p/problem.toml", settings);
        workspace.run("p --show")
    };
    workspace.write("p/cat.sh", "cat");

    let refused = with_command("big.sh 2|gen.sh 10");
    assert_eq!(refused.code, 2);
    refused.assert_says("problem.toml:4: `big.sh 2|gen.sh 10` has `|`");
    with_command(r#"big.sh "a|b""#).assert_says("a|b 1");
    workspace
        .accolade("stress p -s small.sh --generator 'p/big.sh 2 > x'")
        .assert_says("has `>`");
}

#[test]
fn the_reference_answers_an_input_that_was_written_by_hand() {
    let workspace = problem();
    workspace.write(
        "p/problem.toml",
        format!("{SETTINGS}[[group]]\nname = 'hand'\ntests = 'hand'"),
    );
    workspace.write("p/hand/1.in", "500 1\n");
    assert_eq!(workspace.accolade("verify p").code, 0);

    workspace
        .accolade("generate p --test hand")
        .assert_says("1 file written");
    assert_eq!(read(&workspace, "p/hand/1.ans"), "501\n");

    // The written answer follows the input, as a generated test's does.
    workspace.write("p/hand/1.in", "5 1\n");
    let outcome = workspace.run("p -s small.sh --test hand");
    assert_eq!(outcome.verdicts(), "AC");
    outcome.assert_says("out of date");
}
