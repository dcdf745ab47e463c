//! New tests and answers, named as a problem's others are.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::paths::with_ending;
use super::{Archive, folder, is_built_in};
use crate::atomic::AtomicFile;
use crate::model::{Diagnostic, Package, Test};
use crate::text::has_extension;

/// The most tests that are looked at to learn how answers are named.
const EXAMPLES: usize = 50;

/// Refuses a problem that is not a folder of the user's.
pub fn check_writable(problem: &Package) -> Result<(), Diagnostic> {
    let place = &problem.location;
    if is_built_in(place) {
        return Err(Diagnostic::new(
            place,
            "a built-in problem cannot be changed",
        ));
    }
    if Archive::containing(place).is_some() {
        let error = Diagnostic::new(place, "files cannot be written into a zip");
        return Err(error.with_help("unpack it first"));
    }
    Ok(())
}

/// Where the answer of a test that has none belongs.
pub fn answer_path(problem: &Package, input: &Path) -> PathBuf {
    let mut recipes = problem.tests.iter().filter_map(|test| test.recipe.as_ref());
    if let Some(recipe) = recipes.find(|recipe| recipe.input_place == input) {
        return recipe.answer_place.clone();
    }

    // Such a test shares its stem with another, so its name has the input's extension.
    let own = problem.tests.iter().find(|test| test.input == input);
    if let Some(test) = own
        && input.extension().is_some()
        && problem.root.join(&test.name) == input
    {
        return result_path(problem, test, "ans");
    }

    let relative = |path: &Path| Some(path.strip_prefix(&problem.root).ok()?.to_str()?.to_owned());
    let by_example = |test: &Test| {
        by_analogy(
            &relative(&test.input)?,
            &relative(test.answer.as_ref()?)?,
            &relative(input)?,
        )
        .map(|name| problem.root.join(name))
    };
    let alike = problem
        .tests
        .iter()
        .filter(|test| test.input.extension() == input.extension());
    let mut votes = BTreeMap::<_, usize>::new();
    for path in alike.filter_map(by_example).take(EXAMPLES) {
        *votes.entry(path).or_default() += 1;
    }

    if let Some((path, _)) = votes.into_iter().max_by_key(|(_, count)| *count) {
        return path;
    }
    let extension = if input.extension().is_some() {
        "ans"
    } else {
        "a"
    };
    input.with_extension(extension)
}

/// Where a test's file with this extension belongs.
pub fn result_path(problem: &Package, test: &Test, extension: &str) -> PathBuf {
    // A contestant keeps tests beside the source, outside the folder of a received problem.
    let is_stored = test.recipe.is_none() && test.embedded_in.is_none();
    if problem.runs_unanswered && is_stored && !test.input.starts_with(&problem.root) {
        return test.input.with_extension(extension);
    }
    with_ending(&problem.root.join(&test.name), extension)
}

/// Does to `other` what turns `input` into `answer`.
fn by_analogy(input: &str, answer: &str, other: &str) -> Option<String> {
    if let Some(extension) = answer.strip_prefix(input) {
        return Some(format!("{other}{extension}"));
    }

    let [input, answer, mut other] = [input, answer, other].map(|path| {
        path.as_bytes()
            .chunk_by(|left, right| left.is_ascii_alphabetic() == right.is_ascii_alphabetic())
            .collect::<Vec<_>>()
    });
    if input.len() != answer.len() {
        return None;
    }

    // From the end, since a test's own name may hold such a word too, as `log-in.in` does.
    let mut end = other.len();
    for (old, new) in input
        .iter()
        .zip(&answer)
        .rev()
        .filter(|(old, new)| old != new)
    {
        end = other[..end].iter().rposition(|word| word == old)?;
        other[end] = new;
    }
    String::from_utf8(other.concat()).ok()
}

/// Writes a file whole or not at all. Gives an error if it exists, unless `may_replace`.
pub fn write_test_file(
    path: &Path,
    mut content: impl Read,
    may_replace: bool,
) -> Result<(), Diagnostic> {
    let written = AtomicFile::create(path)
        .and_then(|file| file.write(may_replace, |out| io::copy(&mut content, out).map(drop)));
    written.map_err(|error| Diagnostic::new(path, format!("cannot be written: {}", error.kind())))
}

/// Writes a test under the first free name that starts with `stem`. Gives the input's path.
pub fn add_test(
    problem: &Package,
    folder: &Path,
    stem: &str,
    extension: &str,
    input: &[u8],
    answer: Option<&[u8]>,
) -> Result<PathBuf, Diagnostic> {
    let taken: Vec<_> = folder::entries(folder)
        .iter()
        .filter_map(|path| Some(path.file_stem()?.to_ascii_lowercase()))
        .collect();
    let mut names = [stem.to_owned()]
        .into_iter()
        .chain((2..).map(|number| format!("{stem}-{number}")));
    let name = names
        .find(|name| !taken.iter().any(|other| other == name.as_str()))
        .expect("names never run out");
    let path = if extension.is_empty() {
        folder.join(name)
    } else {
        folder.join(format!("{name}.{extension}"))
    };

    let usual = answer_path(problem, &problem.root.join("new").with_extension(extension));
    let answer_extension = ["out", "expected"]
        .into_iter()
        .find(|known| has_extension(&usual, &[known]))
        .unwrap_or("ans");

    // The answer first: an input without one would break the problem.
    if let Some(answer) = answer {
        write_test_file(&path.with_extension(answer_extension), answer, false)?;
    }
    write_test_file(&path, input, false).and(Ok(path))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_answer_is_named_like_the_others() {
        for (input, answer, other, expected) in [
            ("1.in", "1.out", "more/log-in.in", "more/log-in.out"),
            ("tests/01", "tests/01.a", "tests/12", "tests/12.a"),
            ("in/a.txt", "out/a.txt", "in/b-2.txt", "out/b-2.txt"),
            (
                "input/input3.txt",
                "output/output3.txt",
                "input/input10.txt",
                "output/output10.txt",
            ),
            ("task.in.1a", "task.out.1a", "task.in.2b", "task.out.2b"),
        ] {
            assert_eq!(by_analogy(input, answer, other).as_deref(), Some(expected));
        }
    }
}
