//! What a near miss says to a problem's author, and to somebody who is solving it.

use crate::workspace::Workspace;

#[test]
fn only_an_author_is_told_how_to_loosen_the_checker() {
    let workspace = Workspace::new(&[
        ("a/1.in", "1\n"),
        ("a/1.out", "YES\n\nNO\n"),
        (
            "a.c",
            "#include <stdio.h>\nint main(void) { puts(\"yes no\"); }",
        ),
    ]);

    let solving = workspace.run("a.c");
    solving.assert_says("hint: only the letter case differs\n");
    workspace
        .run("a -s a.c")
        .assert_says("`ignore_case = true` in problem.toml");

    let spacing = workspace.run("a -c 'printf \"YES\\nNO\"' --checker lines");
    spacing.assert_says("expected an empty line, got NO");
    assert!(!spacing.stdout.contains("hint"), "{}", spacing.stdout);
}
