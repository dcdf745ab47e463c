//! `known_failures`.

use super::{DOUBLE, SUM, adding};

#[test]
fn a_known_failure_hides_no_other_and_is_reported_when_it_passes() {
    let workspace = adding(&[
        ("p/problem.toml", "known_failures = ['2*']"),
        ("p/3.in", "5 5\n"),
        ("p/3.out", "10\n"),
        ("a", DOUBLE),
        ("class/ann/p.sh", DOUBLE),
    ]);
    let known = workspace.run("p -s a --fail-fast");
    assert_eq!(
        (known.code, known.test_verdicts("a")),
        (0, "AC WA AC".into())
    );
    known.assert_says("1 known failure");
    workspace.write("old.json", known.json.to_string());

    workspace.write("a", "#!/bin/sh\necho 4");
    let worse = workspace.run("p -s a --baseline old.json --threshold 100s,1G");
    assert_eq!(worse.code, 1);
    worse.assert_says("wrong answer on test 3");
    worse.assert_says("1 regression");

    workspace.write("a", SUM);
    let fixed = workspace.run("p -s a");
    assert_eq!(fixed.code, 0);
    fixed.assert_says("a passes test 2, which is a known failure");

    let class = workspace.run("p --submissions class");
    assert_eq!(class.test_verdicts("p.sh"), "AC WA AC");
    assert!(!class.json.to_string().contains("known_failure"));

    workspace.write("p/problem.toml", "known_failures = 'gone'");
    workspace
        .run("p -s a")
        .assert_says("`gone` matches no test");
}
