//! `points` and the `[[group]]` tables of `problem.toml`.

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::Duration;

use globset::Glob;
use serde::Deserialize;
use toml::Spanned;

use crate::model::{Aggregation, Diagnostic, ExpectedExit, Group, InvalidValue, Problem, Scoring, Test, parse_time};
use crate::package::matches_name_or_folder;
use crate::package::points::worth;
use crate::package::toml_file::{Entry, TomlFile, parse_exit_code, parse_points};
use crate::text::counted;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GroupKeys {
    pub name: Spanned<String>,
    tests: Entry,
    points: Entry,
    scoring: Entry,
    sample: Option<Spanned<bool>>,
    requires: Entry,
    exit_code: Entry,
    files: Entry,
    time_limit: Entry,
    pub generate: Entry,
    pub count: Entry,
}

/// A group as the file declares it.
struct Declared<'a> {
    keys: &'a GroupKeys,
    name: &'a str,
    /// The indices of its tests among the problem's.
    tests: Vec<usize>,
    points: Option<f64>,
    is_all_or_nothing: bool,
    requires: Vec<String>,
    exit_code: Option<ExpectedExit>,
    files: Vec<PathBuf>,
    time_limit: Option<Duration>,
}

/// Sorts the tests into groups. The groups' points are scaled to `total`, if that is given.
pub fn apply(file: &TomlFile, keys: &[GroupKeys], total: Option<f64>, problem: &mut Problem) -> Result<(), Diagnostic> {
    let declared: Vec<_> = keys.iter().map(|keys| read(file, keys, problem)).collect::<Result<_, _>>()?;
    let groups = in_order(file, declared)?;
    let mut tests = std::mem::take(&mut problem.tests);
    mark_samples(file, &groups, &mut tests)?;
    add_ungrouped(file, &groups, &tests, problem);

    // Without any points, each test is worth one.
    let has_points = groups.iter().any(|group| group.points.is_some());
    let points = |group: &Declared| if has_points { group.points.unwrap_or(0.0) } else { group.tests.len() as f64 };
    let sum: f64 = groups.iter().map(points).sum();
    let scale = match total {
        Some(total) if sum > 0.0 => total / sum,
        Some(total) if total > 0.0 => return Err(file.fault(None, "the problem has points, but all its groups have 0")),
        _ => 1.0,
    };
    let mut copies = HashMap::new();
    for group in &groups {
        add_group(group, points(group) * scale, &tests, &mut copies, problem);
    }
    problem.scoring = Some(Scoring { best: Some(sum * scale), lower_is_better: false });
    Ok(())
}

fn read<'a>(file: &TomlFile, keys: &'a GroupKeys, problem: &Problem) -> Result<Declared<'a>, Diagnostic> {
    let name = keys.name.get_ref();
    let matching = |pattern: &str| {
        let glob = Glob::new(pattern.trim_end_matches('/')).map_err(InvalidValue::new)?.compile_matcher();
        let tests: Vec<_> = (0..problem.tests.len())
            .filter(|&index| matches_name_or_folder(&glob, &problem.tests[index].name))
            .collect();
        if tests.is_empty() {
            let example = problem.tests.first().map(|test| format!("; tests have names such as `{}`", test.name));
            return Err(InvalidValue::new(format!("`{pattern}` matches no test{}", example.unwrap_or_default())));
        }
        Ok(tests)
    };
    let mut tests = file.parse_list(&keys.tests, matching)?.concat();
    if keys.generate.is_some() {
        let is_its =
            |index: &usize| problem.tests[*index].name.rsplit_once('/').is_some_and(|(folder, _)| folder == name);
        tests.extend((0..problem.tests.len()).filter(is_its));
    }
    tests.sort();
    tests.dedup();
    if name.is_empty() || tests.is_empty() {
        return Err(file.fault(Some(keys.name.span()), "a group needs a `name`, and `tests` or `generate`"));
    }
    let scoring = |text: &str| match &*text.to_lowercase() {
        "all" => Ok(true),
        "each" => Ok(false),
        _ => Err(InvalidValue::new(format!("`{text}` is not one of: each, all"))),
    };
    if keys.exit_code.is_some() && problem.spec.task.interactor().is_some() {
        return Err(file.fault_at(&keys.exit_code, "an interactive problem cannot have an `exit_code`"));
    }
    Ok(Declared {
        keys,
        name,
        tests,
        points: file.parse(&keys.points, parse_points)?,
        is_all_or_nothing: file.parse(&keys.scoring, scoring)?.unwrap_or(false),
        requires: file.parse_list(&keys.requires, |name| Ok(name.into()))?,
        exit_code: file.parse(&keys.exit_code, parse_exit_code)?,
        files: file.data_files(&keys.files)?,
        time_limit: file.parse(&keys.time_limit, parse_time)?,
    })
}

/// The groups in the file's order, except that each comes after those that it requires.
fn in_order<'a>(file: &TomlFile, mut left: Vec<Declared<'a>>) -> Result<Vec<Declared<'a>>, Diagnostic> {
    for (index, group) in left.iter().enumerate() {
        if left[..index].iter().any(|other| other.name == group.name) {
            return Err(file.fault(Some(group.keys.name.span()), format!("two groups are named `{}`", group.name)));
        }
        if let Some(name) = group.requires.iter().find(|name| left.iter().all(|other| other.name != **name)) {
            return Err(file.fault_at(&group.keys.requires, format!("there is no group `{name}`")));
        }
    }
    let mut ordered: Vec<Declared> = Vec::new();
    while let Some(first) = left.first() {
        let is_ready =
            |group: &Declared| group.requires.iter().all(|name| ordered.iter().any(|done| done.name == name));
        let Some(next) = left.iter().position(is_ready) else {
            let message = format!("`{}` can never run: the groups that it requires need each other, or it", first.name);
            return Err(file.fault_at(&first.keys.requires, message));
        };
        ordered.push(left.remove(next));
    }
    Ok(ordered)
}

fn mark_samples(file: &TomlFile, groups: &[Declared], tests: &mut [Test]) -> Result<(), Diagnostic> {
    let mut marked = HashMap::new();
    for group in groups {
        let Some(sample) = &group.keys.sample else { continue };
        for &index in &group.tests {
            tests[index].is_sample = *sample.get_ref();
            if marked.insert(index, sample.get_ref()).is_some_and(|earlier| earlier != sample.get_ref()) {
                let message = format!("test {} is a sample in one group, and not in another", tests[index].name);
                return Err(file.fault(Some(sample.span()), message));
            }
        }
    }
    Ok(())
}

/// Starts the problem anew with the tests that are in no group. They run first, and earn nothing.
fn add_ungrouped(file: &TomlFile, groups: &[Declared], tests: &[Test], problem: &mut Problem) {
    let is_ungrouped = |index: &usize| groups.iter().all(|group| group.tests.binary_search(index).is_err());
    let ungrouped =
        (0..tests.len()).filter(is_ungrouped).map(|index| Test { points: worth(0.0), ..tests[index].clone() });
    problem.set_tests(ungrouped.collect());
    if let Some(first) = problem.tests.first() {
        let message = format!(
            "{} in no group, and so without points, such as {}",
            counted(problem.tests.len(), "test"),
            first.name
        );
        problem
            .warnings
            .push(file.fault(None, message).with_help("list each test in a group, which may have `points = 0`"));
    }
}

/// `copies` holds the indices in the problem at which each of `tests` has been added so far.
fn add_group(
    group: &Declared,
    points: f64,
    tests: &[Test],
    copies: &mut HashMap<usize, Vec<usize>>,
    problem: &mut Problem,
) {
    let share = if group.is_all_or_nothing { points } else { points / group.tests.len() as f64 };
    let mut items = Vec::new();
    for &index in &group.tests {
        let mut test = Test { points: worth(share), time_limit: group.time_limit, ..tests[index].clone() };
        test.exit_code = group.exit_code.unwrap_or(test.exit_code);
        // The test's own folder stays last, so that its files win.
        let own = usize::from(test.files.last() == Some(&test.input.with_extension("files")));
        test.files.splice(test.files.len() - own..test.files.len() - own, group.files.clone());
        // As testlib's validators take it.
        test.validator_arguments
            .insert(String::new(), ["--testset", "tests", "--group", group.name].map(String::from).into());
        let earlier = copies.entry(index).or_default();
        if !earlier.is_empty() {
            let runs_alike = |other: &Test| {
                (&other.files, other.exit_code, other.time_limit) == (&test.files, test.exit_code, test.time_limit)
            };
            test.same_as = earlier.iter().copied().find(|&other| runs_alike(&problem.tests[other]));
            test.rename_as_copy(group.name);
        }
        earlier.push(problem.tests.len());
        items.push(problem.add_test(test));
    }
    let position = |name: &String| (1..problem.groups.len()).find(|&other| problem.groups[other].name == *name);
    let requires = group.requires.iter().filter_map(position).collect();
    problem.add_group(Group {
        name: group.name.into(),
        items,
        requires,
        stops_at_failure: group.is_all_or_nothing,
        aggregation: if group.is_all_or_nothing { Aggregation::Min } else { Aggregation::Sum },
        max_score: Some(points),
        ..Group::default()
    });
}
