//! Pairs inputs with their answers by name.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::naming::{Role, Style, classify};
use crate::model::{Diagnostic, Test};
use crate::package::folder::natural_order;

type Candidates<'a> = Vec<(Role, String, &'a Path)>;

fn by_name(files: &[PathBuf]) -> BTreeMap<(Style, String), Candidates<'_>> {
    let mut groups = BTreeMap::<_, Candidates>::new();
    for (path, file) in files.iter().filter_map(|path| Some((path, classify(path)?))) {
        groups.entry((file.style, file.name.to_lowercase())).or_default().push((file.role, file.name, path));
    }
    groups.values_mut().for_each(|group| group.sort());
    // A name such as `input1.txt` or `01` could be anything, until some such file has an answer.
    let styles: BTreeSet<_> = groups.iter().filter(|(_, group)| is_pair(group)).map(|((style, _), _)| *style).collect();
    groups.retain(|(style, _), _| *style == Style::Ending || styles.contains(style));
    groups
}

fn is_pair(group: &Candidates) -> bool {
    group[0].0 == Role::Input && group[group.len() - 1].0 != Role::Input
}

/// Inputs without any answer make a problem only if `alone`: if no folder below holds tests.
pub fn holds_tests(files: &[PathBuf], alone: bool) -> bool {
    by_name(files).values().any(|group| is_pair(group) || (alone && group[0].0 == Role::Input))
}

pub fn pair(root: &Path, files: &[PathBuf], warnings: &mut Vec<Diagnostic>) -> Result<Vec<Test>, Diagnostic> {
    let mut tests = Vec::new();
    for group in by_name(files).values() {
        let (inputs, answers) = group.split_at(group.partition_point(|(role, ..)| *role == Role::Input));
        if inputs.is_empty() && !answers[0].2.ends_with("a.out") {
            warnings.push(Diagnostic::new(&root.join(answers[0].2), "has no input, so it is not a test"));
        }
        for (_, name, input) in inputs {
            let same_case: Vec<_> = answers.iter().filter(|(_, other, _)| other == name).collect();
            let answers = if same_case.is_empty() && inputs.len() == 1 { answers.iter().collect() } else { same_case };
            let twin = inputs.iter().find(|(_, other, path)| other == name && path != input);
            let twin = twin.or(answers.windows(2).find(|two| two[0].0 == two[1].0).map(|two| two[1]));
            if let Some((.., twin)) = twin {
                return Err(Diagnostic::new(
                    &root.join(twin),
                    format!("test {name} has two files in this role; remove one"),
                ));
            }
            if let [(.., used), (.., unused), ..] = answers[..] {
                warnings
                    .push(Diagnostic::new(&root.join(unused), format!("is ignored; the answer is {}", used.display())));
            }
            let answer = answers.first().map(|(.., path)| root.join(path));
            let is_sample = ["sample", "example", "dummy"].iter().any(|word| name.to_lowercase().contains(word));
            tests.push(Test { name: name.clone(), input: root.join(input), answer, is_sample, ..Test::default() });
        }
    }
    tests.sort_by(|left, right| natural_order(&left.name, &right.name));
    match tests.windows(2).find(|two| two[0].name == two[1].name) {
        Some(two) => Err(Diagnostic::new(
            &two[1].input,
            format!("gives a test the same name as {}; rename one", two[0].input.display()),
        )),
        None => Ok(tests),
    }
}
