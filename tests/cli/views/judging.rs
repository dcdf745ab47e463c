//! What `run`, `list` and `doctor` show.

use super::{ADDS, CRASHES, DOUBLES, Transcript};

/// Its compiler's message is the same on every machine.
const CHECKED_LANGUAGE: &str = r#"[checked]
endings = ["chk"]
build = "sh -c 'if grep typo $0; then exit 1; fi' {main}"
run = "sh {main}"
empty_program = ":"
"#;

pub const SCORED_PACKAGE: [(&str, &str); 15] = [
    (
        "scored/problem.yaml",
        "problem_format_version: 2025-09\nname: Scored\ntype: scoring\ncolour: red\nlimits: {time_resolution: 5}",
    ),
    ("scored/data/sample/1.in", "2 2\n"),
    ("scored/data/sample/1.ans", "4\n"),
    ("scored/data/secret/equal/test_group.yaml", "max_score: 30"),
    ("scored/data/secret/equal/1.in", "3 3\n"),
    ("scored/data/secret/equal/1.ans", "6\n"),
    ("scored/data/secret/rest/test_group.yaml", "max_score: 70"),
    ("scored/data/secret/rest/1.in", "3 4\n"),
    ("scored/data/secret/rest/1.ans", "7\n"),
    (
        "scored/input_validators/v.sh",
        "read a b; [ $b = 4 ] && exit 43; exit 42",
    ),
    (
        "scored/submissions/submissions.yaml",
        "rejected/half.sh: {score: 30}",
    ),
    ("scored/submissions/accepted/a.sh", ADDS),
    ("scored/submissions/rejected/half.sh", DOUBLES),
    ("scored/submissions/wrong_answer/right.sh", ADDS),
    ("scored/submissions/run_time_error/crash.sh", CRASHES),
];

#[test]
fn each_verdict() {
    let mut transcript = Transcript::new(&[
        (".config/accolade/languages.toml", CHECKED_LANGUAGE),
        ("right.sh", ADDS),
        ("wrong.sh", DOUBLES),
        ("crash.sh", CRASHES),
        ("signal.sh", "kill -ABRT $$"),
        ("loud.sh", "seq 100000"),
        (
            "slow.sh",
            "i=0; while [ $i -lt 9000000 ]; do i=$((i + 1)); done",
        ),
        ("asleep.sh", "sleep 20"),
        ("large.sh", "head -c 200000000 /dev/zero | tail"),
        ("typo.chk", "a typo\n"),
        ("notes.xyz", "?"),
        ("broken-checker.sh", "echo no idea >&2; exit 3"),
    ]);

    transcript.run("run -s right.sh -s wrong.sh -s crash.sh -s signal.sh -s typo.chk -s notes.xyz");
    transcript.run("run -s slow.sh -s asleep.sh -t 200ms --test sample");
    transcript.run("run -s loud.sh -s large.sh -m 32 --output-limit 1k --fail-fast");
    transcript.run("run -s right.sh --checker broken-checker.sh --test t1");
    transcript.run("run -s right.sh -s wrong.sh --color always");
    transcript.run("run -s right.sh --reuse");
    transcript.run("run -s right.sh --reuse");
    transcript.assert_matches("each_verdict");
}

#[test]
fn packages() {
    let interactor = "read n < $1; echo $n; read reply; [ $reply = $((n * 2)) ] && exit 0; echo not double >&2; exit 1";
    let others = [
        ("talk/problem.toml", "interactor = 'judge.sh'"),
        ("talk/judge.sh", interactor),
        ("talk/1.in", "4\n"),
        (
            "files/problem.toml",
            "input_file = 'a.in'\noutput_file = 'a.out'\ntolerance = 1e-6\ntitle = 'Files'",
        ),
        ("files/1.in", "1\n"),
        ("files/1.ans", "1.0\n"),
        ("echo.sh", "read n; echo $n"),
    ];
    let mut transcript = Transcript::new(&[&SCORED_PACKAGE[..], &others].concat());

    transcript.run("run scored");
    transcript.run("run talk files -s echo.sh");
    transcript.run("list scored talk files problems -m 100");
    transcript.run("list files --tests --color always");
    transcript.assert_matches("packages");
}

#[test]
fn mistakes() {
    let mut transcript = Transcript::new(&[
        ("a.sh", ADDS),
        ("b.sh", ADDS),
        ("bad/problem.toml", "\ntime_limit = 'soon'"),
        ("bad/1.in", ""),
        ("unanswered/1.in", "1 1\n"),
        ("unanswered/task.yaml", ""),
        ("stale/1.in", "1 1\n"),
        ("stale/1.ans", "3\n"),
        ("empty/notes.txt", ""),
        ("languages.toml", "[perl]\nrun = 'perl'"),
    ]);

    for line in [
        "run",
        "run empty",
        "run a.sh",
        "run -s absent.sh",
        "run bad unanswered -s a.sh",
        "run stale -s a.sh -s b.sh",
        "run -s a.sh --test none",
        "run -s a.sh -r report.pdf",
        "run -s a.sh --feedback pages",
        "run -s a.sh --expose absent",
        "run -s a.sh --checker exact -e 1",
        "run -s a.sh --languages languages.toml",
        "run -s a.sh --baseline absent.json",
        "run -s a.sh -t soon",
        "run --submissions empty",
        "list bad",
        "stress -s a.sh",
        "bless unanswered",
        "verify empty",
    ] {
        transcript.run(line);
    }
    transcript.assert_matches("mistakes");
}

#[test]
fn doctor() {
    let mut transcript = Transcript::new(&[]);
    // No toolchain is found on an empty path, so the view is the same on every machine.
    let mut command = transcript.workspace.command("doctor");
    command.env("PATH", "");
    transcript.text = transcript.workspace.finish(command).stdout;
    transcript.assert_matches("doctor");
}

#[cfg(feature = "queue")]
#[test]
fn help() {
    let mut transcript = Transcript::new(&[]);
    for command in [
        "", "run", "list", "compare", "report", "verify", "bless", "stress", "solve", "worker",
        "doctor", "listen",
    ] {
        transcript.run(&format!("{command} --help"));
    }
    for line in ["-h", "run -h", "stress -h", "doctor -h"] {
        transcript.run(line);
    }
    transcript.assert_matches("help");
}
