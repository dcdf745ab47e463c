//! What `testdata.yaml` and `test_group.yaml` say of a group's verdict and score.

use std::rc::Rc;

use super::Kattis;
use crate::model::{
    Aggregation, CheckerScoreRule, Diagnostic, Group, InvalidValue, Item, Package, TestPoints,
    VerdictRule,
};
use crate::package::yaml::{Yaml, number};

pub const LEGACY_KEYS: [&str; 6] = [
    "on_reject",
    "grading",
    "grader_flags",
    "accept_score",
    "reject_score",
    "range",
];

/// The settings files from the outermost to the nearest.
#[derive(Clone, Default)]
pub struct Inherited(pub Vec<Rc<Yaml>>);

impl Inherited {
    /// Reads the first of `keys` from the nearest file that has one.
    pub fn nearest<T>(
        &self,
        keys: &[&str],
        read: impl Fn(&Yaml, &str) -> Result<Option<T>, Diagnostic>,
    ) -> Result<Option<T>, Diagnostic> {
        // Every file is asked, since a key that a nearer one overrides is not left over.
        let mut setter = None;
        for file in &self.0 {
            for key in keys.iter().rev().filter(|key| file.get(key).is_some()) {
                setter = Some((file, key));
            }
        }
        setter.map_or(Ok(None), |(file, key)| read(file, key))
    }
}

pub fn one_of<T: Copy>(text: &str, choices: &[(&str, T)]) -> Result<T, InvalidValue> {
    let found = choices
        .iter()
        .find(|(name, _)| *name == text)
        .map(|&(_, value)| value);
    found.ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|choice| choice.0).collect();
        InvalidValue::new(format!("`{text}` is not one of: {}", names.join(", ")))
    })
}

fn range(text: &str) -> Result<[Option<f64>; 2], InvalidValue> {
    let bounds: Result<Vec<f64>, _> = text.split_whitespace().map(str::parse).collect();
    match bounds.as_deref() {
        Ok(&[low, high]) if low <= high => {
            Ok([low, high].map(|bound| bound.is_finite().then_some(bound)))
        }
        _ => Err(InvalidValue::new(format!(
            "`{text}` is not two numbers in rising order"
        ))),
    }
}

/// Fills in a group whose items are known, and the worth of the tests directly in it.
pub fn apply_legacy(
    kattis: &Kattis,
    inherited: &Inherited,
    index: usize,
    problem: &mut Package,
) -> Result<(), Diagnostic> {
    // Before there were group files, these keys were under `grading` in problem.yaml.
    fn setting<T>(
        kattis: &Kattis,
        inherited: &Inherited,
        key: &str,
        parse: impl Fn(&str) -> Result<T, InvalidValue>,
    ) -> Result<Option<T>, Diagnostic> {
        let nearest = inherited.nearest(&[key], |file, key| file.parse(key, &parse))?;
        let usual = kattis.settings.parse(&format!("grading.{key}"), &parse);
        nearest.map_or(usual, |value| Ok(Some(value)))
    }

    let stops = [
        ("break", true),
        ("first_error", true),
        ("continue", false),
        ("grade", false),
    ];
    let flags = inherited
        .nearest(&["grader_flags"], Yaml::words)?
        .unwrap_or_default();
    let is_custom = setting(kattis, inherited, "grading", |text| {
        one_of(text, &[("default", false), ("custom", true)])
    })? == Some(true);
    let [low, high] = setting(kattis, inherited, "range", range)?.unwrap_or_default();
    let sample = problem
        .groups
        .iter()
        .position(|group| group.name == "sample")
        .map(Item::Group);

    let group = &mut problem.groups[index];
    group.stops_at_failure =
        setting(kattis, inherited, "on_reject", |text| one_of(text, &stops))?.unwrap_or(true);
    group.min_score = low;
    group.max_score = high;
    group.verdict = VerdictRule::WorstFailure;

    if !is_custom {
        apply_grader_flags(&flags, inherited, index == 0, sample, group)?;
    }

    if is_custom {
        group.scorer_arguments = Some(flags);
        problem.group_scorer = kattis.only_program(&problem.root, "grader")?;
        if problem.group_scorer.is_none() {
            return Err(Diagnostic::new(
                &problem.root,
                "a group has `grading: custom`, but the package has no grader",
            ));
        }
    }

    if index == 0
        && let Some(scoring) = &mut problem.scoring
    {
        scoring.best = if scoring.lower_is_better { low } else { high };
    }
    let points = TestPoints {
        accepted: setting(kattis, inherited, "accept_score", number)?.unwrap_or(1.0),
        rejected: setting(kattis, inherited, "reject_score", number)?.unwrap_or(0.0),
        checker_score: if kattis.is("score") {
            CheckerScoreRule::Always
        } else {
            CheckerScoreRule::Never
        },
    };
    // The format ignores the score of what is rejected.
    problem.groups[index].rejected_score = Some(if index == 0 { 0.0 } else { points.rejected });
    set_points(problem, index, points);
    Ok(())
}

/// Applies the flags of the default grader. `sample` is the group of the samples.
fn apply_grader_flags(
    flags: &[String],
    inherited: &Inherited,
    is_root: bool,
    sample: Option<Item>,
    group: &mut Group,
) -> Result<(), Diagnostic> {
    for flag in flags {
        match flag.as_str() {
            "worst_error" | "no_errors" => group.verdict = VerdictRule::WorstFailure,
            "first_error" => group.verdict = VerdictRule::FirstFailure,
            "always_accept" => group.verdict = VerdictRule::AlwaysAccept,
            "sum" => group.aggregation = Aggregation::Sum,
            "avg" => group.aggregation = Aggregation::Average,
            "min" => group.aggregation = Aggregation::Min,
            "max" => group.aggregation = Aggregation::Max,
            "accept_if_any_accepted" => group.accepts_if_any_does = true,
            "ignore_sample" if is_root => {
                group.unscored = sample;
                group.ignores_unscored = true;
            }
            "ignore_sample" => {}
            _ => {
                let file = inherited
                    .0
                    .iter()
                    .rfind(|file| file.get("grader_flags").is_some())
                    .expect("it has the flag");
                return Err(file.fault(
                    "grader_flags",
                    format!("`{flag}` is not a flag of the default grader"),
                ));
            }
        }
    }
    Ok(())
}

/// A warning if a legacy package goes on after a failure, as if for partial points, although no
/// group that counts can be accepted with one.
pub fn warning_of_lost_points(problem: &Package) -> Option<Diagnostic> {
    let may_accept_failures = |group: &Group| {
        let is_lenient = group.scorer_arguments.is_some()
            || group.accepts_if_any_does
            || group.verdict == VerdictRule::AlwaysAccept;
        is_lenient && !group.name.starts_with("sample")
    };
    if problem.scoring.is_none()
        || problem.groups[0].stops_at_failure
        || problem.groups.iter().any(may_accept_failures)
    {
        return None;
    }

    let message = "a solution that fails any test scores 0, as the format says, though other \
                   judges give it points";
    let help = "`grader_flags: accept_if_any_accepted` in each testdata.yaml keeps them";
    Some(Diagnostic::new(&problem.root, message).with_help(help))
}

/// As [`apply_legacy`], by the rules of 2025-09. Scoring keys are not inherited.
pub fn apply_current(file: &Yaml, index: usize, problem: &mut Package) -> Result<(), Diagnostic> {
    if let Some(key) = ["scoring", "static_validation_score"]
        .into_iter()
        .find(|key| file.get(key).is_some())
    {
        return Err(file.fault(key, "is not supported"));
    }

    let group_named = |name: &str| problem.groups.iter().position(|group| group.name == name);
    let sample = group_named("sample");
    let secret = group_named("secret");
    let mut requires = Vec::new();
    for name in file.words("require_pass")?.unwrap_or_default() {
        if name == "sample" && sample.is_none() {
            continue;
        }
        let earlier =
            group_named(&name).filter(|&other| other < index && Some(other) != secret && other > 0);
        requires.push(earlier.ok_or_else(|| {
            file.fault("require_pass", format!("`{name}` is not an earlier group"))
        })?);
    }
    problem.groups[index].requires = requires;

    let Some(scoring) = &mut problem.scoring else {
        return Ok(());
    };
    if index == 0 {
        problem.groups[0].unscored = sample.map(Item::Group);
        return Ok(());
    }
    if Some(index) == sample {
        problem.groups[index].max_score = Some(0.0);
        let points = TestPoints {
            checker_score: CheckerScoreRule::Ignored,
            ..TestPoints::default()
        };
        set_points(problem, index, points);
        return Ok(());
    }

    let is_secret = Some(index) == secret;
    let bound = |text: &str| {
        if text == "unbounded" {
            Ok(None)
        } else {
            number(text).map(Some)
        }
    };
    let max_score = file
        .parse("max_score", bound)?
        .unwrap_or(is_secret.then_some(100.0));
    let kinds = [
        ("pass-fail", None),
        ("sum", Some(Aggregation::Sum)),
        ("min", Some(Aggregation::Min)),
    ];
    let aggregation = file
        .parse("score_aggregation", |text| one_of(text, &kinds))?
        .unwrap_or(is_secret.then_some(Aggregation::Sum));
    if is_secret {
        scoring.best = max_score;
    }

    let group: &mut Group = &mut problem.groups[index];
    let holds_groups = group
        .items
        .iter()
        .any(|item| matches!(item, Item::Group(_)));
    if holds_groups && group.tests().next().is_some() {
        return Err(Diagnostic::new(
            &problem.root,
            "data/secret holds either tests or groups of them, not both",
        ));
    }
    group.aggregation = aggregation.unwrap_or(Aggregation::PassFail);
    group.max_score = max_score;
    // A failed subgroup may still have points, so a later subgroup can still lower the minimum.
    group.stops_at_failure =
        aggregation.is_none() || (group.aggregation == Aggregation::Min && !holds_groups);

    let (accepted, checker_score) = match (max_score, aggregation) {
        (None, None) => return Err(file.fault("max_score", "a pass-fail group needs one")),
        (None, Some(_)) => (0.0, CheckerScoreRule::NonNegative),
        (Some(most), None) => (most, CheckerScoreRule::Never),
        (Some(most), Some(Aggregation::Sum)) => {
            (most / group.items.len() as f64, CheckerScoreRule::Optional)
        }
        (Some(most), Some(_)) => (most, CheckerScoreRule::Optional),
    };
    let points = TestPoints {
        accepted,
        rejected: 0.0,
        checker_score,
    };
    set_points(problem, index, points);
    Ok(())
}

fn set_points(problem: &mut Package, group: usize, points: TestPoints) {
    for test in problem.groups[group].tests() {
        problem.tests[test].points = points;
    }
}
