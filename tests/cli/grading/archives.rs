//! Zips that are damaged, odd or too large.

use super::*;

fn replaced(bytes: &[u8], old: &[u8], new: &[u8]) -> Vec<u8> {
    bstr::ByteSlice::replace(bytes, old, new)
}

/// A zip whose directory claims that its only entry has this size.
fn claiming(bytes: u32) -> Vec<u8> {
    let mut zip = zip_of_texts(&[("inner.zip", "x")]);
    let directory = bstr::ByteSlice::find(&zip[..], b"PK\x01\x02").unwrap();
    zip[directory + 24..][..4].copy_from_slice(&bytes.to_le_bytes());
    zip
}

#[test]
fn a_bad_entry_or_zip_affects_only_its_owner() {
    let workspace = course(&[]);
    let deep = (0..3).fold(zip_of_texts(&[("sum.sh", ADDS)]), |inner, _| {
        zip(&[("again.zip", &inner)])
    });
    let files: [(_, &[u8]); _] = [
        ("a/sum.sh", ADDS.as_bytes()),
        ("b/sum.sh", b"echo intact"),
        ("c/../../sum.sh", ADDS.as_bytes()),
        ("d.zip", &deep),
        ("e.zip", &zip(&[])),
        (
            "f.zip",
            &zip(&[("one.zip", b""), ("two.zip", &claiming(5))]),
        ),
    ];
    workspace.write("class.zip", replaced(&zip(&files), b"intact", b"broken"));

    let outcome = workspace.run("problems/sum --submissions class.zip");
    assert_eq!(outcome.verdicts(), "AC SKIP SKIP SKIP SKIP SKIP");
    assert_eq!(outcome.json["errors"].as_array().unwrap().len(), 5);
    for reason in [
        "b/sum.sh cannot be unpacked",
        "its path leads outside its folder",
        "is a zip within 3 others",
    ] {
        outcome.assert_says(reason);
    }
}

#[test]
fn the_limit_holds_for_all_zips_together() {
    let workspace = course(&[("class/z.sh", ADDS)]);
    for index in 0..5 {
        workspace.write(&format!("class/{index}.zip"), claiming(1000 << 20));
    }

    let outcome = workspace.accolade("list problems/sum --submissions class");
    assert_eq!((outcome.code, outcome.stdout.as_str()), (2, ""));
    outcome.assert_says("class: unpacks to more than 4096 MiB");
}

#[test]
fn a_virtual_environment_in_a_zip_is_not_unpacked() {
    let workspace = course(&[]);
    let files = [
        ("a/sum.sh", ADDS),
        ("a/env/pyvenv.cfg", ""),
        ("a/env/Scripts/sum.sh", "echo intact"),
        ("b/sum.sh", ADDS),
    ];
    workspace.write(
        "class.zip",
        replaced(&zip_of_texts(&files), b"intact", b"broken"),
    );

    let outcome = workspace.accolade("list problems/sum --submissions class.zip");
    assert_eq!(
        outcome.stdout,
        "a\n  sum  a/sum.sh\n    ignored: a/env/pyvenv.cfg is a note or a tool's settings\n    \
         ignored: a/env/Scripts looks like a backup or a tool's file\nb\n  sum  b/sum.sh\n\n2 students, 2 submissions\n"
    );
}

#[test]
fn names_in_an_old_encoding_are_warned_of() {
    let workspace = course(&[]);
    workspace.write(
        "class.zip",
        replaced(
            &zip_of_texts(&[("NAME.sh", ADDS)]),
            b"NAME",
            b"\xBC\xD7\xD2\xBB",
        ),
    );

    let outcome = workspace.run("problems/sum --submissions class.zip");
    outcome.assert_says("class.zip: has names in an old encoding");
    assert_eq!(outcome.verdicts(), "AC");
}
