use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::SUM;
use super::polygon::polygon;
use crate::workspace::Workspace;

/// A content that starts with `->` makes a link.
fn zipped(files: &[(impl AsRef<str>, impl AsRef<str>)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        let name = name.as_ref();
        let content = content.as_ref();
        if let Some(target) = content.strip_prefix("->") {
            zip.add_symlink(name, target, SimpleFileOptions::default())
                .unwrap();
        } else {
            zip.start_file(name, SimpleFileOptions::default()).unwrap();
            zip.write_all(content.as_bytes()).unwrap();
        }
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn a_zip_of_a_problem_or_of_several_is_judged_in_place() {
    let workspace = Workspace::new(&[("a.sh", SUM)]);
    workspace.write("sum.ZIP", zipped(&polygon(&[1, 9], "")));
    let outcome = workspace.run("sum.ZIP");
    assert_eq!(
        (outcome.code, outcome.json["problems"][0]["name"].as_str()),
        (0, Some("sum"))
    );

    let set = [
        ("été/1.in", "1 2"),
        ("été/1.out", "3"),
        ("b\\1.in", "1 1"),
        ("b/1.out", "->../été/1.out"),
        ("__MACOSX/b/._1.in", ""),
    ];
    workspace.write("set.zip", zipped(&set));
    let outcome = workspace.run("set.zip -s a.sh");
    assert_eq!(outcome.verdicts(), "WA AC");
    outcome.assert_says("run set.zip/b -s a.sh");
}

#[test]
fn the_rerun_line_of_a_solution_in_a_zip_runs_that_solution_alone() {
    let files = polygon(&[1, 9], "");
    let within = |folder| {
        files
            .iter()
            .map(move |(name, content)| (format!("{folder}/{name}"), content))
    };
    let workspace = Workspace::new(&[]);
    workspace.write(
        "my zips/set.zip",
        zipped(&within("a").chain(within("b")).collect::<Vec<_>>()),
    );

    let outcome = workspace.run("'my zips/set.zip'");
    let line = outcome.json["results"][3]["rerun"].as_str().unwrap();

    let again = workspace.run(line.split_once(" run ").unwrap().1);
    assert_eq!(
        (
            again.code,
            &*again.verdicts(),
            &again.json["problems"][0]["name"]
        ),
        (0, "WA", &"b".into())
    );
}

#[test]
fn a_zip_that_escapes_or_is_too_large_is_refused() {
    let workspace = Workspace::new(&[("a.sh", SUM), ("outside/kept", "")]);
    let outside = format!("->{}", workspace.path("outside").display());
    let mut huge = zipped(&[("1.in", ""), ("2.in", "")]);
    for start in memchr::memmem::find_iter(&huge.clone(), b"PK\x01\x02") {
        // The size that the central directory declares.
        huge[start + 24..start + 28].copy_from_slice(&3_000_000_000u32.to_le_bytes());
    }

    for (bytes, says) in [
        (
            zipped(&[("../1.in", "")]),
            "the entry ../1.in leads outside",
        ),
        (
            zipped(&[("1.in", ""), ("1.out", &*outside)]),
            "leads outside",
        ),
        (
            zipped(&[("door", &*outside), ("door/1.in", "")]),
            "cannot unpack",
        ),
        (zipped(&[("a/".repeat(40) + "1.in", "")]), "folders deep"),
        (huge, "holds more than 4096 MiB"),
        (b"not a zip".to_vec(), "p.zip: cannot unpack"),
    ] {
        workspace.write("p.zip", bytes);
        let outcome = workspace.run("p.zip -s a.sh");
        assert_eq!(outcome.code, 2);
        outcome.assert_says(says);
    }

    assert_eq!(
        std::fs::read_dir(workspace.path("outside"))
            .unwrap()
            .count(),
        1
    );
}

#[test]
fn a_contest_package_gives_its_zipped_problems_and_their_time_limits() {
    let problem = zipped(&[
        ("problem.yaml", "name: Add"),
        ("data/secret/1.in", "1 2"),
        ("data/secret/1.ans", "3"),
    ]);
    let listed = r#"[{"id": "add", "time_limit": 4.5}, {"id": "plain", "time_limit": 3}]"#;
    let files = [
        ("problems.json", listed.as_bytes()),
        ("problems/add/add.zip", &problem),
        ("problems/plain/1.in", b"1 2"),
        ("problems/plain/1.ans", b"3"),
        ("submissions/1/files.zip", &zipped(&[("a.sh", SUM)])),
    ];

    let workspace = Workspace::new(&[("a.sh", SUM)]);
    let mut whole = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        workspace.write(&format!("contest/{name}"), content);
        whole
            .start_file(name, SimpleFileOptions::default())
            .unwrap();
        whole.write_all(content).unwrap();
    }
    workspace.write("whole.zip", whole.finish().unwrap().into_inner());

    for (path, expected) in [
        ("contest", &[4500, 3000][..]),
        ("contest/problems/add/add.zip", &[4500]),
        ("whole.zip", &[4500, 3000]),
        ("whole.zip/problems/add/add.zip", &[4500]),
    ] {
        let outcome = workspace.run(&format!("{path} -s a.sh"));
        let problems = outcome.json["problems"].as_array().unwrap().iter();
        let limits: Vec<_> = problems.map(|problem| &problem["time_limit_ms"]).collect();
        assert!(
            outcome.code == 0 && limits.len() == expected.len(),
            "{path}"
        );
        assert!(
            limits
                .iter()
                .zip(expected)
                .all(|(limit, expected)| **limit == *expected)
        );
    }

    workspace.write("contest/problems/add/add.zip", "damaged");
    workspace
        .accolade("list contest")
        .assert_says("add.zip: cannot unpack");
}
