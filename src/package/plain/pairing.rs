//! Pairs inputs with their answers by name.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::model::{Diagnostic, Test};
use crate::package::folder::natural_order;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Input,
    /// Of two answers, the one with the lower rank is used.
    Answer(u8),
}

/// A file's role, and the name of its test.
fn classify(file: &Path) -> Option<(Role, String)> {
    let role = match &*file.extension()?.to_str()?.to_lowercase() {
        "in" => Role::Input,
        "ans" => Role::Answer(0),
        "out" => Role::Answer(1),
        _ => return None,
    };
    let name = file.with_extension("");
    let is_template =
        ["Makefile", "MANIFEST", "configure", "requirements", "config.h"].iter().any(|known| name.ends_with(known));
    (!is_template).then(|| (role, name.to_string_lossy().into()))
}

type Candidates<'a> = Vec<(Role, String, &'a Path)>;

fn by_name(files: &[PathBuf]) -> BTreeMap<String, Candidates<'_>> {
    let mut groups = BTreeMap::<_, Candidates>::new();
    for (file, (role, name)) in files.iter().filter_map(|file| Some((file, classify(file)?))) {
        groups.entry(name.to_lowercase()).or_default().push((role, name, file));
    }
    groups.values_mut().for_each(|group| group.sort());
    groups
}

/// Inputs without any answer make a problem only if `alone`: if no folder below holds tests.
pub fn holds_tests(files: &[PathBuf], alone: bool) -> bool {
    by_name(files).values().any(|group| group[0].0 == Role::Input && (alone || group.len() > 1))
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
            tests.push(Test { name: name.clone(), input: root.join(input), answer, is_sample });
        }
    }
    tests.sort_by(|left, right| natural_order(&left.name, &right.name));
    Ok(tests)
}
