//! The hash by which a saved run and the caches recognise a test.

use walkdir::WalkDir;

use crate::cache::{Cache, Key};
use crate::model::{MarkedOutputs, Test};

/// The size of the largest tree that is hashed. A larger one would take longer than most tests take
/// to run.
pub const MAX_FILES: usize = 2000;
const FINGERPRINT_LENGTH: usize = 16;

/// A short hash of a test's data, which tells it from a test of the same name in another run.
pub fn fingerprint(cache: &Cache, test: &Test) -> Option<String> {
    let mut key = Key::timeless();
    key.add(cache.file_digest(&test.input).ok()?);
    match &test.answer {
        Some(path) => key.add(cache.file_digest(path).ok()?),
        None => key.add(""),
    };

    for place in &test.files {
        if place.is_file() {
            key.add(place.file_name()?.as_encoded_bytes());
        }
        let walk = WalkDir::new(place).follow_links(true);
        key.add(cache.tree_digest(walk, MAX_FILES, &|_| true).ok()?);
    }

    for argument in &test.solution_arguments {
        key.add(argument);
    }
    add_demands(&mut key, cache, test)?;
    Some(key.name()[..FINGERPRINT_LENGTH].into())
}

/// Adds a test's command and further results. A test without any keeps its hash of older runs.
fn add_demands(key: &mut Key, cache: &Cache, test: &Test) -> Option<()> {
    let expected = &test.expected;
    if expected.has_exit_code {
        key.add("exit code").add_value(&test.exit_code);
    }
    if let Some(path) = &expected.stderr {
        key.add("stderr").add(cache.file_digest(path).ok()?);
    }
    for (name, path) in &expected.files {
        key.add("file").add(name).add(cache.file_digest(path).ok()?);
    }

    if test.marked_outputs != MarkedOutputs::default() {
        key.add("marked").add_value(&test.marked_outputs);
    }

    if let Some(command) = &test.command {
        let mut by_content = command.clone();
        for path in by_content.files.values_mut() {
            *path = cache.file_digest(path).ok()?.into();
        }
        key.add("command").add_value(&by_content);
    }
    Some(())
}
