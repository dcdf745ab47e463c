//! `gen/GEN`: a line for each test, and comments that start subtasks.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::subtasks::{Subtask, usual_name};
use crate::model::Diagnostic;
use crate::package::recipes::MAX_DECLARED_TESTS;
use crate::package::text_file::read_text;
use crate::package::{stays_within, yaml};

#[derive(Default)]
pub struct GenFile {
    pub tests: Vec<Line>,
    pub subtasks: Vec<Subtask>,
}

pub enum Line {
    /// The generator's arguments.
    Arguments(Vec<String>),
    /// A file, from the task's folder.
    Copy(PathBuf),
}

pub fn read(path: &Path) -> Result<GenFile, Diagnostic> {
    let text = read_text(path)?;

    let mut file = GenFile::default();
    let mut dependencies = Vec::new();
    for (line, number) in text.lines().zip(1..) {
        let fault = |message: String| Diagnostic::new(path, message).at(Some(number));
        let (command, comment) = line.split_once('#').unwrap_or((line, ""));
        let (keyword, value) = comment.trim_start().split_once(':').unwrap_or_default();
        let value = value.split('#').next().unwrap_or_default().trim();
        let has_command = !command.trim().is_empty();

        let test = match (keyword, file.subtasks.len().checked_sub(1)) {
            ("ST" | "COPY", _) if has_command => {
                return Err(fault(format!("`{keyword}:` needs a line of its own")));
            }
            _ if has_command => {
                Line::Arguments(command.split_whitespace().map(String::from).collect())
            }
            ("COPY", _)
                if Path::new(value).starts_with("input")
                    && value != format!("input/input{}.txt", file.tests.len()) =>
            {
                return Err(fault(format!(
                    "`{value}` is where the tests are written; move it"
                )));
            }
            ("COPY", _) if stays_within(value.as_ref()) => Line::Copy(value.into()),
            ("COPY", _) => return Err(fault(format!("`{value}` is not a path within the task"))),
            ("ST", None) if !file.tests.is_empty() => {
                return Err(fault("there are tests before the first subtask".into()));
            }
            ("ST", _) => {
                let points = yaml::number(value).ok().filter(|points| *points >= 0.0);
                let points =
                    points.ok_or_else(|| fault(format!("`{value}` is not a number of points")))?;
                file.subtasks.push(Subtask {
                    name: usual_name(file.subtasks.len() + 1),
                    points,
                    ..Subtask::default()
                });
                continue;
            }
            ("STNAME" | "STDEP", None) => {
                return Err(fault(format!("`{keyword}:` must follow `ST:`")));
            }
            ("STNAME", Some(_)) if file.subtasks.iter().any(|other| other.name == value) => {
                return Err(fault(format!("two subtasks are named `{value}`")));
            }
            ("STNAME", Some(last)) => {
                file.subtasks[last].name = value.into();
                continue;
            }
            ("STDEP", Some(last)) => {
                dependencies.extend(value.split_whitespace().map(|name| (last, name, number)));
                continue;
            }
            _ => {
                let after_keyword = comment.trim_start().strip_prefix("ST");
                if after_keyword.is_some_and(|rest| yaml::number(rest).is_ok()) {
                    return Err(fault(
                        "a subtask starts with `#ST: POINTS`, with the colon".into(),
                    ));
                }
                continue;
            }
        };

        if file.tests.len() == MAX_DECLARED_TESTS {
            return Err(fault(format!(
                "there may be at most {MAX_DECLARED_TESTS} tests"
            )));
        }
        if let Some(subtask) = file.subtasks.last_mut() {
            subtask.tests.push(file.tests.len());
        }
        file.tests.push(test);
    }

    let mut needs = vec![BTreeSet::new(); file.subtasks.len()];
    for (subtask, name, number) in dependencies {
        let named: Vec<_> = (0..needs.len())
            .filter(|&other| name == "*" || file.subtasks[other].name == name)
            .collect();
        if named.is_empty() {
            return Err(
                Diagnostic::new(path, format!("there is no subtask `{name}`")).at(Some(number)),
            );
        }
        needs[subtask].extend(named);
    }
    include_tests(&mut file.subtasks, &needs);
    Ok(file)
}

/// Adds to each subtask the tests of all that it depends on, directly or indirectly.
fn include_tests(subtasks: &mut [Subtask], needs: &[BTreeSet<usize>]) {
    let own: Vec<_> = subtasks
        .iter()
        .map(|subtask| subtask.tests.clone())
        .collect();

    for (index, subtask) in subtasks.iter_mut().enumerate() {
        let mut reached = BTreeSet::from([index]);
        let mut open = vec![index];
        while let Some(next) = open.pop() {
            open.extend(needs[next].iter().filter(|&&other| reached.insert(other)));
        }
        subtask.tests = reached
            .iter()
            .flat_map(|&other| own[other].clone())
            .collect();
    }
}
