//! Pairs inputs with their answers by name.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::companions::has_command_with_result;
use super::naming::{Role, Style, classify, is_sample};
use crate::model::{Diagnostic, Test};
use crate::package::folder::natural_order;

type Candidates<'a> = Vec<(Role, String, &'a Path)>;

fn by_name(files: &[PathBuf]) -> BTreeMap<(Style, String), Candidates<'_>> {
    let mut groups = BTreeMap::<_, Candidates>::new();
    for (path, file) in files
        .iter()
        .filter_map(|path| Some((path, classify(path)?)))
    {
        groups
            .entry((file.style, file.name.to_lowercase()))
            .or_default()
            .push((file.role, file.name, path));
    }
    for group in groups.values_mut() {
        group.sort();
    }

    // A name such as `input1.txt` or `01` could be anything, until some such file has an answer.
    let styles: BTreeSet<_> = groups
        .iter()
        .filter(|(_, group)| is_pair(group))
        .map(|((style, _), _)| *style)
        .collect();
    groups.retain(|(style, _), _| *style == Style::Extension || styles.contains(style));
    groups
}

fn is_pair(group: &Candidates) -> bool {
    group[0].0 == Role::Input && group[group.len() - 1].0 != Role::Input
}

/// Whether there are tests among the files. Inputs without answers count only if `alone`: no folder
/// below has tests.
pub fn holds_tests(files: &[PathBuf], alone: bool) -> bool {
    by_name(files)
        .values()
        .any(|group| is_pair(group) || (alone && group[0].0 == Role::Input))
        || has_command_with_result(files)
}

/// The tests of a problem that needs no answers, so that none shows which files are inputs.
pub fn lone_inputs(root: &Path, files: &[PathBuf]) -> Result<Vec<Test>, Diagnostic> {
    let mut tests = Vec::new();
    for path in files {
        if let Some(file) = classify(path)
            && file.role == Role::Input
        {
            tests.push(unanswered(file.name, root.join(path)));
        }
    }
    in_order(tests)
}

/// A test that has only its input so far.
pub fn unanswered(name: String, input: PathBuf) -> Test {
    Test {
        is_sample: is_sample(&name),
        name,
        input,
        ..Test::default()
    }
}

pub fn pair(root: &Path, files: &[PathBuf]) -> Result<Vec<Test>, Diagnostic> {
    let mut tests = Vec::new();
    for group in by_name(files).values() {
        let (inputs, answers) =
            group.split_at(group.partition_point(|(role, ..)| *role == Role::Input));
        for (_, name, input) in inputs {
            let same_case: Vec<_> = answers
                .iter()
                .filter(|(_, other, _)| other == name)
                .collect();
            let answers = if same_case.is_empty() && inputs.len() == 1 {
                answers.iter().collect()
            } else {
                same_case
            };

            let twin = inputs
                .iter()
                .find(|(_, other, path)| other == name && path != input);
            let twin = twin.or(answers
                .windows(2)
                .find(|two| two[0].0 == two[1].0)
                .map(|two| two[1]));
            if let Some((.., twin)) = twin {
                return Err(Diagnostic::new(
                    &root.join(twin),
                    format!("test {name} has two files in this role"),
                )
                .with_help("remove one"));
            }

            tests.push(Test {
                answer: answers.first().map(|(.., path)| root.join(path)),
                ..unanswered(name.clone(), root.join(input))
            });
        }
    }

    in_order(tests)
}

/// Sorts tests by their names, which must differ.
pub fn in_order(mut tests: Vec<Test>) -> Result<Vec<Test>, Diagnostic> {
    tests.sort_by(|left, right| natural_order(&left.name, &right.name));
    match tests.windows(2).find(|two| two[0].name == two[1].name) {
        Some(two) => Err(Diagnostic::new(
            &two[1].input,
            format!("gives a test the same name as {}", two[0].input.display()),
        )
        .with_help("rename one")),
        None => Ok(tests),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LAYOUTS: [(&str, &str); 8] = [
        ("#.in", "#.out"),
        ("big é/#.IN", "big é/#.Ans"),
        ("task.in.#", "task.out.#"),
        ("input#.txt", "output#.txt"),
        ("in/#.txt", "out/#.txt"),
        ("input/input#.txt", "output/output#.txt"),
        ("tests/#", "tests/#.a"),
        ("I.#", "O.#"),
    ];

    #[test]
    fn each_input_gets_its_own_answer_in_any_order_of_files() {
        let mut random = fastrand::Rng::with_seed(1);
        for (input, answer) in LAYOUTS.into_iter().cycle().take(200) {
            let numbers: BTreeSet<_> = (0..random.usize(1..20))
                .map(|_| random.u32(..120))
                .collect();
            let named = |pattern: &str, number: u32| {
                PathBuf::from(pattern.replace('#', &number.to_string()))
            };
            let pairs = numbers.iter().enumerate().map(|(index, &number)| {
                (
                    named(input, number),
                    (index == 0 || random.u8(..4) > 0).then(|| named(answer, number)),
                )
            });
            let pairs: Vec<_> = pairs.collect();

            let mut files: Vec<_> = pairs
                .iter()
                .flat_map(|(input, answer)| [input].into_iter().chain(answer))
                .cloned()
                .collect();
            files.extend(["statement.md", "a.cpp", "Makefile.in"].map(PathBuf::from));
            random.shuffle(&mut files);

            let tests = pair(Path::new(""), &files).unwrap();
            assert_eq!(
                tests
                    .into_iter()
                    .map(|test| (test.input, test.answer))
                    .collect::<Vec<_>>(),
                pairs
            );
        }
    }

    #[test]
    fn any_names_give_an_error_or_tests_with_distinct_names_and_files() {
        let pieces = [
            "in", "OUT", "ans", "input", "a", "1", "01", ".", ".", "/", "_", " ", "é", ".txt",
            ".in", ".out",
        ];
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..1000 {
            let name = |_| {
                (0..random.usize(1..5))
                    .map(|_| pieces[random.usize(..pieces.len())])
                    .collect::<String>()
            };
            let names = (0..8).map(name).filter(|name| {
                name.split('/')
                    .all(|part| !part.is_empty() && !part.starts_with('.'))
            });
            let files: BTreeSet<_> = names.map(PathBuf::from).collect();
            let files: Vec<_> = files.into_iter().collect();

            let Ok(tests) = pair(Path::new(""), &files) else {
                continue;
            };

            let used: Vec<_> = tests
                .iter()
                .flat_map(|test| [&test.input].into_iter().chain(&test.answer))
                .collect();
            assert_eq!(
                used.iter().collect::<BTreeSet<_>>().len(),
                used.len(),
                "{files:?}"
            );
            assert_eq!(
                tests
                    .iter()
                    .map(|test| &test.name)
                    .collect::<BTreeSet<_>>()
                    .len(),
                tests.len(),
                "{files:?}"
            );
        }
    }
}
