//! The solutions that are kept beside a problem set, and what their folders say of them.

use std::path::{Path, PathBuf};

use super::folder::{child, entries};
use super::real;
use crate::model::{Diagnostic, Expectation, Package, Program, Solution, Source};

/// The folder that has `problems/` in it, as the user would write it.
pub fn set_folder(problem: &Path) -> Option<PathBuf> {
    let find = |path: &Path| {
        let problems = path.ancestors().find(|folder| {
            folder
                .file_name()
                .is_some_and(|name| name.eq_ignore_ascii_case("problems"))
        })?;
        Some(problems.parent()?.to_owned())
    };
    let found = find(problem).or_else(|| find(&real(problem)))?;
    Some(if found.as_os_str().is_empty() {
        ".".into()
    } else {
        found
    })
}

/// The problem in `set/problems/` whose solutions a folder holds, if that is
/// `set/solutions/<problem>`.
pub fn problem_beside(set: &Path, folder: &Path) -> Option<PathBuf> {
    let folder = real(folder);
    if !folder.parent()?.ends_with("solutions") {
        return None;
    }

    let problems = child(&Path::new(".").join(set), "problems")?;
    child(&problems, folder.file_name()?.to_str()?)
}

pub fn add_reference_and_neighbours(problem: &mut Package) {
    let beside =
        set_folder(&problem.root).and_then(|set| child(&child(&set, "solutions")?, &problem.name));

    let misplaced = problem.root.join("solutions");
    if problem.solutions.is_empty()
        && entries(&misplaced)
            .iter()
            .any(|inner| category(inner).is_some())
    {
        let help = format!(
            "use -s, or problems/{0}/ with solutions/{0}/ beside it",
            problem.name
        );
        problem
            .warnings
            .push(Diagnostic::new(&misplaced, "is not searched for solutions").with_help(help));
    }

    let mut solutions = Vec::new();
    for path in beside.iter().flat_map(|folder| entries(folder)) {
        let paths = if category(&path).is_some() {
            entries(&path)
        } else {
            vec![path]
        };
        for path in paths {
            let Solution {
                name, expectation, ..
            } = named_solution(&path);
            solutions.push(Solution::new(
                name,
                Program::Source(Source::new(without_dot(&path))),
                expectation,
            ));
        }
    }

    let is_listed = |program: &Program| {
        problem
            .solutions
            .iter()
            .any(|solution| solution.program == *program)
    };
    if let Some(program) = problem.reference.clone()
        && !is_listed(&program)
    {
        let name = match &program {
            Program::Builtin(name) => name.clone(),
            Program::Source(source) => {
                let is_other = |other: &Source| {
                    other.path.canonicalize().ok() != source.path.canonicalize().ok()
                };
                solutions.retain(|solution| match &solution.program {
                    Program::Source(other) => is_other(other),
                    _ => false,
                });
                source.file_name()
            }
            Program::Command(words) => words.join(" "),
        };
        let expectation = Some(Expectation::accepted());
        solutions.insert(
            0,
            Solution::new(format!("reference/{name}"), program, expectation),
        );
    }

    problem.solutions.extend(solutions);
}

fn category(folder: &Path) -> Option<Expectation> {
    if folder.is_dir() {
        Expectation::from_folder_name(folder.file_name()?.to_str()?)
    } else {
        None
    }
}

fn without_dot(path: &Path) -> &Path {
    path.strip_prefix(".")
        .ok()
        .filter(|rest| rest.file_name().is_some())
        .unwrap_or(path)
}

/// A solution that the user names.
pub fn named_solution(path: &Path) -> Solution {
    let real = real(path);
    let expectation = real.parent().and_then(category);
    let parts: Vec<_> = real.iter().map(|part| part.to_string_lossy()).collect();
    let shown = if expectation.is_some() { 2 } else { 1 };
    Solution {
        name: parts[parts.len().saturating_sub(shown)..].join("/"),
        program: Program::Source(Source::named(without_dot(path))),
        expectation: Some(expectation.unwrap_or_else(Expectation::assumed)),
        contestant: None,
        attempt: None,
        named: true,
    }
}

/// The problem's own solution that a named program is, if any. That one has a language, an entry
/// point and constants.
pub fn own_solution<'a>(problem: &'a Package, program: &Program) -> Option<&'a Solution> {
    let Program::Source(named) = program else {
        return None;
    };

    // Two links to one file can be two solutions, so only the folders are resolved.
    let folder = |path: &Path| real(path).parent()?.canonicalize().ok();
    let named = real(&named.path);
    let is_same =
        |path: &Path| path.file_name() == named.file_name() && folder(path) == folder(&named);
    problem
        .solutions
        .iter()
        .find(|own| matches!(&own.program, Program::Source(source) if is_same(&source.path)))
}
