//! The changes since a baseline in words, the same in every report.

use std::collections::BTreeMap;

use super::change_category::Category;
use super::figures;
use super::tone::Tone;
use crate::model::{Baseline, Change, ChangeKind, GradeChange, Person, Reading, rounded};
use crate::text::counted;

pub const HEADINGS: [&str; 5] = ["Change", "Problem", "Solution", "Test", "Before and after"];

pub struct Row<'a> {
    pub subject: Subject<'a>,
    pub tone: Tone,
    pub is_regression: bool,
    pub cells: [String; 5],
}

/// What a row is about.
#[derive(Clone, Copy)]
pub enum Subject<'a> {
    Grade(&'a GradeChange),
    Result(&'a Change),
}

/// The rows, the gravest first.
pub fn rows(baseline: &Baseline) -> impl Iterator<Item = Row<'_>> {
    let mut subjects: Vec<_> = subjects(baseline).collect();
    subjects.sort_by_key(|subject| subject.category());
    subjects.into_iter().map(row)
}

pub fn count(baseline: &Baseline) -> usize {
    subjects(baseline).count()
}

/// How many changes there are of each kind, such as "1 broke" and "19 slower". A single change
/// needs no count.
pub fn counts(baseline: &Baseline) -> Vec<(Tone, String)> {
    if count(baseline) < 2 {
        return Vec::new();
    }

    let mut counts = BTreeMap::<_, usize>::new();
    for subject in subjects(baseline) {
        *counts
            .entry((subject.category(), subject.is_total()))
            .or_default() += 1;
    }

    let mut phrases = Vec::new();
    for ((category, is_total), count) in counts {
        let scope = if is_total { " in total" } else { "" };
        phrases.push((category.tone(), category.counted(count) + scope));
    }
    phrases
}

pub fn conclusion(baseline: &Baseline) -> (Tone, String) {
    let grades = baseline.grades.iter().map(Category::of_grade);
    let worse_grades = grades.filter(|it| *it == Category::WorseGrade).count();

    match baseline.regressions() {
        0 if baseline.compared == 0 => (Tone::Bad, "nothing to compare".into()),
        // A new test or an override can lower a grade without any regression.
        0 if worse_grades > 0 => (Tone::Bad, Category::WorseGrade.counted(worse_grades)),
        0 => (Tone::Good, "no regressions".into()),
        count => (Tone::Bad, counted(count, "regression")),
    }
}

/// Such as "2 changes in 14 results compared".
pub fn extent(baseline: &Baseline) -> String {
    format!(
        "{} in {} compared",
        counted(count(baseline), "change"),
        counted(baseline.compared, "result")
    )
}

/// The changes to list. A test's score is left out if a comparison of scores covers it, unless it
/// is a regression.
fn subjects(baseline: &Baseline) -> impl Iterator<Item = Subject<'_>> {
    let is_listed = |change: &&Change| {
        let mut scores = baseline.scores.iter();
        let is_summed_up = scores.any(|scores| change.is_of(&scores.problem, &scores.new, &None));
        let is_test_score = change.kind == ChangeKind::Score && change.test.is_some();
        change.regression || !(is_summed_up && is_test_score)
    };

    let grades = baseline.grades.iter().map(Subject::Grade);
    let results = baseline.changes.iter().filter(is_listed);
    grades.chain(results.map(Subject::Result))
}

impl Subject<'_> {
    fn category(self) -> Category {
        match self {
            Self::Grade(change) => Category::of_grade(change),
            Self::Result(change) => Category::of_result(change),
        }
    }

    /// Whether it is a sum of the tests' times.
    fn is_total(self) -> bool {
        matches!(
            self,
            Self::Result(Change {
                test: None,
                kind: ChangeKind::Time | ChangeKind::Wall,
                ..
            })
        )
    }
}

fn row(subject: Subject<'_>) -> Row<'_> {
    let category = subject.category();
    let [problem, solution, mut test, readings] = match subject {
        Subject::Grade(change) => grade_cells(change),
        Subject::Result(change) => result_cells(change),
    };
    if subject.is_total() {
        test = "(total)".into();
    }

    Row {
        subject,
        tone: category.tone(),
        is_regression: matches!(subject, Subject::Result(change) if change.regression),
        cells: [category.label().into(), problem, solution, test, readings],
    }
}

fn grade_cells(change: &GradeChange) -> [String; 4] {
    let person = Person {
        name: change.contestant.clone(),
        id: change.contestant_id.clone(),
    };
    let shown = |points: Option<f64>, max: Option<f64>| match (points, max) {
        (None, _) => "not judged".into(),
        (Some(points), None) => points.to_string(),
        (Some(points), Some(max)) => format!("{points}/{max}"),
    };
    let old = shown(change.old, change.old_max);
    let readings = format!("{old} to {}", shown(change.new, change.new_max));

    [
        change.problem.clone(),
        person.to_string(),
        String::new(),
        readings,
    ]
}

fn result_cells(change: &Change) -> [String; 4] {
    let solution = match &change.contestant {
        Some(name) => format!("{name}: {}", change.solution),
        None => change.solution.clone(),
    };

    let shown = |reading: &Reading| match (*reading, change.kind) {
        (Reading::Verdict(verdict), _) => verdict.to_string(),
        (Reading::Number(milliseconds), ChangeKind::Time | ChangeKind::Wall) => {
            figures::time(milliseconds)
        }
        (Reading::Number(kib), ChangeKind::Memory) => figures::memory(kib as u64),
        (Reading::Number(points), _) => rounded(points).to_string(),
    };
    let readings: Vec<_> = change.old.iter().chain(&change.new).map(shown).collect();

    let test = change.test.clone().unwrap_or_default();
    [
        change.problem.clone(),
        solution,
        test,
        readings.join(" to "),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_gravest_change_comes_first_and_each_kind_is_counted() {
        let change = |(kind, test, regression): (ChangeKind, Option<&str>, bool)| Change {
            problem: "p".into(),
            solution: "a.c".into(),
            contestant: None,
            test: test.map(String::from),
            kind,
            old: None,
            new: None,
            regression,
        };
        let changes = [
            (ChangeKind::Time, None, true),
            (ChangeKind::Memory, Some("1"), true),
            (ChangeKind::Time, Some("1"), true),
            (ChangeKind::Time, Some("2"), true),
            (ChangeKind::Broke, Some("3"), true),
            (ChangeKind::Broke, Some("4"), false),
        ];
        let baseline = Baseline {
            changes: changes.map(change).into(),
            ..Baseline::default()
        };

        let tests: Vec<_> = rows(&baseline).map(|row| row.cells[3].clone()).collect();
        assert_eq!(tests, ["3", "(total)", "1", "2", "1", "4"]);

        let described = |(tone, phrase): (Tone, String)| format!("{}: {phrase}", tone.name());
        let phrases: Vec<_> = counts(&baseline).into_iter().map(described).collect();
        let expected = [
            "bad: 1 broke",
            "doubtful: 2 slower",
            "doubtful: 1 slower in total",
            "doubtful: 1 with more memory",
            "plain: 1 broke as allowed",
        ];
        assert_eq!(phrases, expected);
    }
}
