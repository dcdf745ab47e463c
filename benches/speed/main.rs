//! Measures accolade, the floor and its peers in turns on the same work.
//! `docs/reference/speed.md` has the method.
//!
//! `cargo bench` runs every part, and `cargo bench -- tiny large` only those.

mod contest;
mod lab;
mod mutants;
mod overhead;
mod peers;
#[cfg(feature = "queue")]
mod queue;
mod scale;
mod similar;
mod suites;
mod turns;

use lab::Lab;

type Part = (&'static str, fn(&Lab));

const PARTS: &[Part] = &[
    ("tiny", overhead::tiny_tests),
    ("one", overhead::one_test),
    ("large", overhead::large_outputs),
    ("dialogue", contest::dialogue),
    ("jury", contest::jury),
    ("memory", contest::memory),
    ("failures", contest::failures),
    ("class", overhead::class),
    ("suite", suites::class),
    ("mutants", mutants::against_own_builds),
    ("tour", overhead::tour),
    ("similar", similar::in_proportion),
    ("scale", scale::in_proportion),
    #[cfg(feature = "queue")]
    ("queue", queue::cost_and_rate),
];

fn main() {
    let chosen: Vec<_> = std::env::args()
        .skip(1)
        .filter(|word| !word.starts_with('-'))
        .collect();
    let names: Vec<_> = PARTS.iter().map(|part| part.0).collect();
    assert!(
        chosen.iter().all(|name| names.contains(&name.as_str())),
        "the parts are {names:?}"
    );

    for (name, part) in PARTS {
        if chosen.is_empty() || chosen.iter().any(|one| one == name) {
            part(&Lab::new());
        }
    }
}
