//! The keys of `problem.toml` that say how a problem is scored: `points` and `objective`.

use super::groups;
use super::inline_tests::{self, TestKeys};
use super::keys::Keys;
use crate::model::{CheckerScoreRule, Diagnostic, InvalidValue, Package, Protocol, Scoring};
use crate::package::points::share_equally;
use crate::package::toml_file::{TomlFile, parse_points};

/// If the problem's format `has_scoring_rules`, the file can only scale the score.
pub fn read(
    file: &TomlFile,
    keys: &Keys,
    problem: &mut Package,
    has_scoring_rules: bool,
) -> Result<(), Diagnostic> {
    if keys.objective.is_some() {
        read_objective(file, keys, problem, has_scoring_rules)
    } else if has_scoring_rules {
        read_worth(file, keys, problem)
    } else {
        read_points(file, keys, problem)
    }
}

/// The first `[[test]]` that has points of its own.
fn test_with_points(keys: &Keys) -> Option<&TestKeys> {
    keys.test.iter().find(|test| test.points.is_some())
}

fn read_points(file: &TomlFile, keys: &Keys, problem: &mut Package) -> Result<(), Diagnostic> {
    let points = file.parse(&keys.points, parse_points)?;
    let gives_shares = problem
        .spec
        .task
        .programs()
        .any(|program| program.protocol == Protocol::Cms);
    if let Some(test) = test_with_points(keys) {
        if !keys.group.is_empty() {
            let why = "the groups give the points, so a `[[test]]` can have none of its own";
            return Err(file.fault_at(&test.points, why));
        }
        inline_tests::give_points(file, &keys.test, points, problem)?;
    } else if !keys.group.is_empty() {
        groups::apply(file, &keys.group, points, problem)?;
    } else if points.is_some() || gives_shares {
        share_equally(problem, points.unwrap_or(problem.tests.len() as f64));
    }
    Ok(())
}

/// Makes the checker's points the score.
fn read_objective(
    file: &TomlFile,
    keys: &Keys,
    problem: &mut Package,
    has_scoring_rules: bool,
) -> Result<(), Diagnostic> {
    let lower_is_better = file.parse(&keys.objective, |text| match &*text.to_lowercase() {
        "min" => Ok(true),
        "max" => Ok(false),
        _ => Err(InvalidValue::new(format!(
            "`{text}` is not one of: min, max"
        ))),
    })?;

    let refuse = |why: &str| Err(file.fault_at(&keys.objective, why));
    let has_points = keys.points.is_some() || test_with_points(keys).is_some();
    if has_scoring_rules || has_points || !keys.group.is_empty() {
        return refuse(
            "with an `objective` the checker's points are the score, so there can be no other \
             points or groups",
        );
    }
    if problem
        .spec
        .task
        .programs()
        .all(|program| program.protocol == Protocol::Cms)
    {
        return refuse(
            "an `objective` needs a `checker` or an `interactor` that gives points, as testlib's \
             `quitp` does",
        );
    }

    for test in &mut problem.tests {
        test.points.checker_score = CheckerScoreRule::Always;
    }
    problem.scoring = Some(Scoring {
        best: None,
        lower_is_better: lower_is_better == Some(true),
    });
    problem.spec.has_objective = true;
    Ok(())
}

/// The points of a contest package.
fn read_worth(file: &TomlFile, keys: &Keys, problem: &mut Package) -> Result<(), Diagnostic> {
    if let Some(group) = keys.group.first() {
        return Err(file.fault(
            Some(group.name.span()),
            "a contest package has its own groups, and takes no `[[group]]`",
        ));
    }

    let worth = file.parse(&keys.points, parse_points)?;
    let has_maximum = problem
        .max_score()
        .is_some_and(|most| most > 0.0 && most.is_finite());
    if worth.is_some() && problem.scoring.is_some() && !has_maximum {
        return Err(file.fault_at(
            &keys.points,
            "the package's score has no maximum, so it cannot be scaled to `points`",
        ));
    }
    problem.worth = worth;
    Ok(())
}
