//! `points` and the `[[group]]` tables of `problem.toml`.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::PathBuf;
use std::time::Duration;

use serde::Deserialize;
use toml::Spanned;

use super::test_patterns::TestPatterns;
use crate::model::{
    Aggregation, Diagnostic, ExpectedExit, Group, InvalidValue, Item, Package, Scoring, Test,
    parse_exit_code, parse_time,
};
use crate::package::points::{scale_to, worth};
use crate::package::toml_file::{Entry, TomlFile, parse_points};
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

impl GroupKeys {
    /// The keys that the cases of a suite cannot have, as they share a process.
    pub fn for_stored_tests(&self) -> [(&str, &Entry); 4] {
        [
            ("exit_code", &self.exit_code),
            ("files", &self.files),
            ("generate", &self.generate),
            ("count", &self.count),
        ]
    }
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
pub fn apply(
    file: &TomlFile,
    keys: &[GroupKeys],
    total: Option<f64>,
    problem: &mut Package,
) -> Result<(), Diagnostic> {
    let groups = in_order(file, read_all(file, keys, problem)?)?;
    let mut tests = std::mem::take(&mut problem.tests);
    mark_samples(file, &groups, &mut tests)?;
    add_ungrouped(file, &groups, &tests, problem);

    // Without any points, each test is worth its weight.
    let has_points = groups.iter().any(|group| group.points.is_some());
    let points = |group: &Declared| {
        if has_points {
            group.points.unwrap_or(0.0)
        } else {
            group.tests.iter().map(|&test| tests[test].weight()).sum()
        }
    };
    let sum: f64 = groups.iter().map(points).sum();
    let scale = scale_to(total, sum)
        .ok_or_else(|| file.fault(None, "the problem has points, but all its groups have 0"))?;

    let mut copies = HashMap::new();
    let indices: HashMap<_, _> = groups
        .iter()
        .map(|group| group.name)
        .zip(problem.groups.len()..)
        .collect();
    for group in &groups {
        let items = add_tests(group, points(group) * scale, &tests, &mut copies, problem);
        problem.add_group(Group {
            name: group.name.into(),
            items,
            requires: group
                .requires
                .iter()
                .map(|name| indices[name.as_str()])
                .collect(),
            stops_at_failure: group.is_all_or_nothing,
            aggregation: if group.is_all_or_nothing {
                Aggregation::Min
            } else {
                Aggregation::Sum
            },
            max_score: Some(points(group) * scale),
            ..Group::default()
        });
    }

    problem.counts_tests = !has_points && total.is_none() && problem.scoring.is_none();
    problem.scoring = Some(Scoring {
        best: Some(sum * scale),
        lower_is_better: false,
    });
    Ok(())
}

fn read_all<'a>(
    file: &TomlFile,
    groups: &'a [GroupKeys],
    problem: &Package,
) -> Result<Vec<Declared<'a>>, Diagnostic> {
    let mut patterns = Vec::new();
    for keys in groups {
        patterns.extend(file.parse_list(&keys.tests, |pattern| Ok(pattern.to_owned()))?);
    }
    let patterns = TestPatterns::new(&patterns, &problem.tests);

    let mut by_folder = HashMap::<_, Vec<_>>::new();
    for (index, test) in problem.tests.iter().enumerate() {
        if let Some((folder, _)) = test.name.rsplit_once('/') {
            by_folder.entry(folder).or_default().push(index);
        }
    }

    let mut declared = Vec::new();
    for keys in groups {
        let mut tests = file
            .parse_list(&keys.tests, |pattern| patterns.matching(pattern))?
            .concat();
        if keys.generate.is_some() {
            tests.extend(
                by_folder
                    .get(keys.name.get_ref().as_str())
                    .into_iter()
                    .flatten(),
            );
        }
        tests.sort();
        tests.dedup();
        declared.push(read(file, keys, tests, problem)?);
    }
    Ok(declared)
}

fn read<'a>(
    file: &TomlFile,
    keys: &'a GroupKeys,
    tests: Vec<usize>,
    problem: &Package,
) -> Result<Declared<'a>, Diagnostic> {
    let name = keys.name.get_ref();
    if name.is_empty() || tests.is_empty() {
        return Err(file.fault(
            Some(keys.name.span()),
            "a group needs a `name`, and `tests` or `generate`",
        ));
    }

    let scoring = |text: &str| match &*text.to_lowercase() {
        "all" => Ok(true),
        "each" => Ok(false),
        _ => Err(InvalidValue::new(format!(
            "`{text}` is not one of: each, all"
        ))),
    };
    if keys.exit_code.is_some() && problem.spec.task.interactor().is_some() {
        return Err(file.fault_at(
            &keys.exit_code,
            "an interactive problem cannot have an `exit_code`",
        ));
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
fn in_order<'a>(
    file: &TomlFile,
    groups: Vec<Declared<'a>>,
) -> Result<Vec<Declared<'a>>, Diagnostic> {
    let mut indices = HashMap::new();
    for (index, group) in groups.iter().enumerate() {
        if indices.insert(group.name, index).is_some() {
            return Err(file.fault(
                Some(group.keys.name.span()),
                format!("two groups are named `{}`", group.name),
            ));
        }
    }

    let mut dependents = vec![Vec::new(); groups.len()];
    for (index, group) in groups.iter().enumerate() {
        for name in &group.requires {
            let unknown =
                || file.fault_at(&group.keys.requires, format!("there is no group `{name}`"));
            dependents[*indices.get(name.as_str()).ok_or_else(unknown)?].push(index);
        }
    }

    let mut waits_for: Vec<_> = groups.iter().map(|group| group.requires.len()).collect();
    let mut ready: BTreeSet<_> = (0..groups.len())
        .filter(|&index| waits_for[index] == 0)
        .collect();
    let mut left: Vec<_> = groups.into_iter().map(Some).collect();
    let mut ordered = Vec::new();
    while let Some(next) = ready.pop_first() {
        ordered.extend(left[next].take());
        for &dependent in &dependents[next] {
            waits_for[dependent] -= 1;
            if waits_for[dependent] == 0 {
                ready.insert(dependent);
            }
        }
    }

    if let Some(stuck) = left.iter().flatten().next() {
        let message = format!(
            "`{}` can never run: the groups that it requires need each other, or it",
            stuck.name
        );
        return Err(file.fault_at(&stuck.keys.requires, message));
    }
    Ok(ordered)
}

fn mark_samples(
    file: &TomlFile,
    groups: &[Declared],
    tests: &mut [Test],
) -> Result<(), Diagnostic> {
    let mut marked = HashMap::new();
    for group in groups {
        let Some(sample) = &group.keys.sample else {
            continue;
        };

        for &index in &group.tests {
            tests[index].is_sample = *sample.get_ref();
            if marked
                .insert(index, sample.get_ref())
                .is_some_and(|earlier| earlier != sample.get_ref())
            {
                let message = format!(
                    "test {} is a sample in one group, and not in another",
                    tests[index].name
                );
                return Err(file.fault(Some(sample.span()), message));
            }
        }
    }
    Ok(())
}

/// Starts the problem anew with the tests that are in no group. They run first, and earn nothing.
fn add_ungrouped(file: &TomlFile, groups: &[Declared], tests: &[Test], problem: &mut Package) {
    let grouped: HashSet<_> = groups.iter().flat_map(|group| &group.tests).collect();
    let is_ungrouped = |index: &usize| !grouped.contains(index);
    let ungrouped = (0..tests.len()).filter(is_ungrouped).map(|index| Test {
        points: worth(0.0),
        ..tests[index].clone()
    });
    problem.set_tests(ungrouped.collect());

    let help = "list each test in a group, which may have `points = 0`";
    if let Some(first) = problem.tests.first() {
        let message = format!(
            "{} in no group, and so without points, such as {}",
            counted(problem.tests.len(), "test"),
            first.name
        );
        problem
            .warnings
            .push(file.fault(None, message).with_help(help));
    }

    // It is usual for samples to earn nothing.
    if let Some(test) = problem.tests.iter().find(|test| !test.is_sample) {
        let message = format!(
            "test {} is in no group, so the class is not graded",
            test.name
        );
        problem
            .class_refusals
            .push(file.fault(None, message).with_help(help));
    }
}

/// Adds a group's tests. `copies` holds the indices in the problem at which each of `tests` has
/// been added so far.
fn add_tests(
    group: &Declared,
    points: f64,
    tests: &[Test],
    copies: &mut HashMap<usize, Vec<usize>>,
    problem: &mut Package,
) -> Vec<Item> {
    let weights: f64 = group.tests.iter().map(|&test| tests[test].weight()).sum();
    let share = |test: &Test| {
        if group.is_all_or_nothing {
            points
        } else if weights > 0.0 {
            points * test.weight() / weights
        } else {
            points / group.tests.len() as f64
        }
    };

    let mut items = Vec::new();
    for &index in &group.tests {
        let mut test = Test {
            points: worth(share(&tests[index])),
            time_limit: group.time_limit,
            ..tests[index].clone()
        };
        if !test.expected.has_exit_code {
            test.exit_code = group.exit_code.unwrap_or(test.exit_code);
        }

        // The test's own folder stays last, so that its files win.
        let has_own = test.files.last() == Some(&test.input.with_extension("files"));
        let place = test.files.len() - usize::from(has_own);
        test.files.splice(place..place, group.files.clone());

        // These are the arguments that testlib's validators take.
        test.validator_arguments.insert(
            String::new(),
            ["--testset", "tests", "--group", group.name]
                .map(String::from)
                .into(),
        );

        let earlier = copies.entry(index).or_default();
        if !earlier.is_empty() {
            let runs_alike = |other: &Test| {
                (&other.files, other.exit_code, other.time_limit)
                    == (&test.files, test.exit_code, test.time_limit)
            };
            test.same_as = earlier
                .iter()
                .copied()
                .find(|&other| runs_alike(&problem.tests[other]));
            test.rename_as_copy(group.name);
        }
        earlier.push(problem.tests.len());
        items.push(problem.add_test(test));
    }
    items
}
